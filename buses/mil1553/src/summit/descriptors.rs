//! The chip as a remote terminal: a table of descriptors in shared RAM says where the messages of
//! each subaddress and mode code lie.
//!
//! A descriptor is a control word and three addresses. Normally they are the addresses of buffer A,
//! buffer B and the broadcast buffer. If the chip is set to circular buffers, they are the buffer's
//! first address (its top), the position of the next message, and its last address (its bottom).
//!
//! A message in RAM is an information word, a time tag, and the data.
//!
//! The chip is a SuMMIT-style MIL-STD-1553 interface.

use super::SharedRam;
use super::registers::{Registers, control, interrupt, register};
use crate::Nanos;
use crate::command::{Command, mode, status};
use crate::terminal::{Refusal, Subsystem};

const DESCRIPTOR_WORDS: u16 = 4;

/// The offset of a circular buffer's current position in its descriptor.
const CURRENT_POSITION: u16 = 2;

/// The table has four sections of 32 descriptors: receive and transmit by subaddress, and then
/// receive and transmit by mode code.
const SECTION_LENGTH: u8 = 32;

// The bits of a descriptor's control word.
const INTERRUPT_ON_WRAP: u16 = 1 << 7;
const INTERRUPT_ON_ACCESS: u16 = 1 << 6;
const INTERRUPT_ON_BROADCAST: u16 = 1 << 5;
const ACCESSED: u16 = 1 << 4;
const USE_BUFFER_B: u16 = 1 << 2;

// The fields of a message's information word.
const COUNT_SHIFT: u32 = 11;
const WAS_BROADCAST: u16 = 1 << 5;

/// The words of a message before its data: the information word and the time tag.
const HEADER_WORDS: u16 = 2;

/// The chip's registers and RAM, acting as the [`Subsystem`] of its terminal. One is made for each
/// call that advances the terminal, and `now` is the time of that call.
pub(super) struct DescriptorTable<'a, R> {
    pub registers: &'a mut Registers,
    pub ram: &'a mut R,
    pub now: Nanos,
}

impl<R: SharedRam> DescriptorTable<'_, R> {
    fn descriptor_address(&self, command: Command) -> u16 {
        let mut index = match command.mode_code() {
            Some(code) => 2 * SECTION_LENGTH + code,
            None => command.subaddress(),
        };
        if command.is_transmit() {
            index += SECTION_LENGTH;
        }
        let table = self.registers.words[register::POINTER];
        table.wrapping_add(DESCRIPTOR_WORDS * u16::from(index))
    }

    /// Chooses the buffer for a message, updates the descriptor, writes the message's header and
    /// raises the descriptor's interrupts. Returns the address of the message's data.
    fn open_message(&mut self, command: Command) -> u16 {
        let descriptor = self.descriptor_address(command);
        let mut words = [0; DESCRIPTOR_WORDS as usize];
        self.ram.read_block(descriptor, &mut words);
        let [mut flags, addresses @ ..] = words;

        let mut causes = 0;
        if flags & INTERRUPT_ON_ACCESS != 0 {
            causes |= interrupt::SUBADDRESS_ACCESSED;
        }
        if flags & INTERRUPT_ON_BROADCAST != 0 && command.is_broadcast() {
            causes |= interrupt::BROADCAST_RECEIVED;
        }

        let message_address = if self.registers.has_control_bit(control::CIRCULAR) {
            let [top, current, bottom] = addresses;
            let message_words = HEADER_WORDS + command.data_words() as u16;
            let wraps = u32::from(current) + u32::from(message_words) > u32::from(bottom);
            if wraps && flags & INTERRUPT_ON_WRAP != 0 {
                causes |= interrupt::BUFFER_WRAPPED;
            }
            let next = if wraps { top } else { current + message_words };
            self.ram
                .write(descriptor.wrapping_add(CURRENT_POSITION), next);
            current
        } else {
            let [buffer_a, buffer_b, broadcast_buffer] = addresses;
            if command.is_broadcast() {
                broadcast_buffer
            } else {
                let buffer = if flags & USE_BUFFER_B != 0 {
                    buffer_b
                } else {
                    buffer_a
                };
                if self.registers.has_control_bit(control::PING_PONG) {
                    flags ^= USE_BUFFER_B;
                }
                buffer
            }
        };

        self.ram.write(descriptor, flags | ACCESSED);
        self.write_header(message_address, command);
        self.registers.words[register::COMMAND] = command.0;
        self.registers.raise(causes, descriptor, self.ram);
        message_address.wrapping_add(HEADER_WORDS)
    }

    fn write_header(&mut self, message_address: u16, command: Command) {
        let mut information = u16::from(command.count_field()) << COUNT_SHIFT;
        if command.is_broadcast() {
            information |= WAS_BROADCAST;
        }
        let time_tag = self.registers.time_tag(self.now);
        self.ram
            .write_block(message_address, &[information, time_tag]);
    }
}

impl<R: SharedRam> Subsystem for DescriptorTable<'_, R> {
    fn receive(&mut self, command: Command, data: &[u16]) {
        let data_address = self.open_message(command);
        self.ram.write_block(data_address, data);
    }

    fn transmit(&mut self, command: Command, data: &mut [u16]) {
        let data_address = self.open_message(command);
        self.ram.read_block(data_address, data);
    }

    fn mode(&mut self, command: Command, data: Option<u16>) -> u16 {
        if let Some(mode::SYNCHRONIZE | mode::SYNCHRONIZE_WITH_DATA) = command.mode_code() {
            self.registers.set_time_tag(data.unwrap_or(0), self.now);
        }
        let data_address = self.open_message(command);
        if let Some(word) = data {
            self.ram.write(data_address, word);
        }
        // The terminal sends the result only for the mode codes that ask for a word.
        match command.mode_code() {
            Some(mode::TRANSMIT_VECTOR) => self.ram.read(data_address),
            _ => self.registers.words[register::BUILT_IN_TEST],
        }
    }

    fn conditions(&mut self) -> u16 {
        let mut conditions = self.registers.words[register::STATUS] & status::CONDITIONS;
        if self.registers.has_control_bit(control::ACCEPT_CONTROL) {
            conditions |= status::CONTROL_ACCEPTED;
        }
        conditions
    }

    /// Looks the command up in the eight maps of illegal commands. A map is two registers, with a
    /// bit for each subaddress. The order is receive, transmit, broadcast receive and broadcast
    /// transmit, and then the same four with a bit for each mode code.
    fn is_legal(&mut self, command: Command) -> bool {
        let map = 4 * usize::from(command.mode_code().is_some())
            + 2 * usize::from(command.is_broadcast())
            + usize::from(command.is_transmit());
        let bit = command.mode_code().unwrap_or(command.subaddress());
        let register_number = register::ILLEGAL + 2 * map + usize::from(bit / 16);
        self.registers.words[register_number] & 1 << (bit % 16) == 0
    }

    fn refused(&mut self, command: Command, reason: Refusal) {
        self.registers.words[register::COMMAND] = command.0;
        let causes = match reason {
            Refusal::InvalidMessage => interrupt::MESSAGE_ERROR,
            Refusal::IllegalCommand => interrupt::MESSAGE_ERROR | interrupt::ILLEGAL_COMMAND,
        };
        self.registers
            .raise(causes, self.descriptor_address(command), self.ram);
    }
}
