//! The chip as a remote terminal: a table of four-word descriptors says where each subaddress's messages lie.
//!
//! A message in RAM is an information word, a time tag, and the data.

use super::{Registers, SharedRam, control, interrupt, register};
use crate::Nanos;
use crate::terminal::Subsystem;
use crate::word::{Command, mode, status};

// The bits of a descriptor's control word.
const INTERRUPT_ON_WRAP: u16 = 1 << 7;
const INTERRUPT_ON_ACCESS: u16 = 1 << 6;
const INTERRUPT_ON_BROADCAST: u16 = 1 << 5;
const ACCESSED: u16 = 1 << 4;
const USE_B: u16 = 1 << 2;

/// In a message's information word, whose top five bits are the command's count.
const WAS_BROADCAST: u16 = 1 << 5;

const HEADER_WORDS: u16 = 2;

pub(super) struct Subaddresses<'a, R> {
    pub registers: &'a mut Registers,
    pub ram: &'a mut R,
    pub now: Nanos,
}

impl<R: SharedRam> Subaddresses<'_, R> {
    /// The table has 32 descriptors each for receiving, sending, and mode codes that receive and send.
    fn descriptor(&self, command: Command) -> u16 {
        let entry = command
            .mode_code()
            .map_or(command.subaddress(), |code| 64 + code)
            + 32 * u8::from(command.is_transmit());
        self.registers.words[register::POINTER].wrapping_add(4 * u16::from(entry))
    }

    /// Notes an access in its descriptor, and writes the message's header. Gives where its data lies.
    fn access(&mut self, command: Command) -> u16 {
        let descriptor = self.descriptor(command);
        let mut words = [0; 4];
        self.ram.read_block(descriptor, &mut words);
        let [mut flags, first, second, third] = words;
        let mut events =
            INTERRUPT_ON_ACCESS | (u16::from(command.is_broadcast()) * INTERRUPT_ON_BROADCAST);
        let message = if self.registers.has(control::CIRCULAR) {
            // The words are the top, the current place and the bottom.
            let next = second
                .checked_add(HEADER_WORDS + command.data_words() as u16)
                .filter(|&next| next <= third);
            events |= u16::from(next.is_none()) * INTERRUPT_ON_WRAP;
            self.ram
                .write(descriptor.wrapping_add(2), next.unwrap_or(first));
            second
        } else if command.is_broadcast() {
            third
        } else {
            let buffer = if flags & USE_B != 0 { second } else { first };
            flags ^= u16::from(self.registers.has(control::PING_PONG)) * USE_B;
            buffer
        };
        self.ram.write(descriptor, flags | ACCESSED);
        let information = (command.0 << 11) | (u16::from(command.is_broadcast()) * WAS_BROADCAST);
        self.ram
            .write_block(message, &[information, self.registers.time_tag(self.now)]);
        self.registers.words[register::COMMAND] = command.0;
        let causes = [
            (INTERRUPT_ON_ACCESS, interrupt::SUBADDRESS),
            (INTERRUPT_ON_BROADCAST, interrupt::BROADCAST),
            (INTERRUPT_ON_WRAP, interrupt::INDEX_ZERO),
        ];
        let raised = causes
            .iter()
            .filter(|(event, _)| events & flags & event != 0)
            .map(|(_, cause)| cause)
            .sum();
        self.registers.interrupt(raised, descriptor, self.ram);
        message.wrapping_add(HEADER_WORDS)
    }
}

impl<R: SharedRam> Subsystem for Subaddresses<'_, R> {
    fn receive(&mut self, command: Command, data: &[u16]) {
        let at = self.access(command);
        self.ram.write_block(at, data);
    }

    fn transmit(&mut self, command: Command, data: &mut [u16]) {
        let at = self.access(command);
        self.ram.read_block(at, data);
    }

    fn mode(&mut self, command: Command, data: Option<u16>) -> u16 {
        if let Some(mode::SYNCHRONIZE | mode::SYNCHRONIZE_WITH_DATA) = command.mode_code() {
            self.registers.set_time_tag(data.unwrap_or(0), self.now);
        }
        let at = self.access(command);
        data.into_iter().for_each(|word| self.ram.write(at, word));
        match command.mode_code() {
            Some(mode::TRANSMIT_VECTOR) => self.ram.read(at),
            _ => self.registers.words[register::BUILT_IN_TEST],
        }
    }

    fn conditions(&mut self) -> u16 {
        let accepted =
            u16::from(self.registers.has(control::ACCEPT_CONTROL)) * status::CONTROL_ACCEPTED;
        self.registers.words[register::STATUS] & status::CONDITIONS | accepted
    }

    /// The maps come in pairs of registers: receive, transmit, then the same for broadcasts; then those four for
    /// mode codes.
    fn is_legal(&mut self, command: Command) -> bool {
        let map = 4 * usize::from(command.mode_code().is_some())
            + 2 * usize::from(command.is_broadcast())
            + usize::from(command.is_transmit());
        let number = command.mode_code().unwrap_or(command.subaddress());
        self.registers.words[register::ILLEGAL + 2 * map + usize::from(number / 16)]
            >> (number % 16)
            & 1
            == 0
    }

    fn refused(&mut self, command: Command, illegal: bool) {
        self.registers.words[register::COMMAND] = command.0;
        let causes = interrupt::MESSAGE_ERROR | (u16::from(illegal) * interrupt::ILLEGAL_COMMAND);
        self.registers
            .interrupt(causes, self.descriptor(command), self.ram);
    }
}
