//! A SuMMIT-style interface chip, which software programs as a bus controller or as a remote
//! terminal, through registers, shared RAM and an interrupt.
//!
//! The layout of its registers, command blocks and descriptors follows open drivers for the UT69151
//! and its successors. It was not checked against a data sheet, so what those drivers leave open is
//! this project's own definition.
//!
//! The bus is MIL-STD-1553. An *update* from the wire announces, ahead of time, all the words that
//! will be on one channel from a given instant. The *time tag* is a counter with which the chip
//! stamps messages.

mod command_block;
mod command_list;
mod descriptors;
mod registers;

use serde::{Deserialize, Serialize};

use self::command_list::CommandList;
use self::descriptors::DescriptorTable;
use self::registers::{Registers, control, interrupt, operation, register};
use crate::run::Transmitter;
use crate::terminal::{Terminal, TerminalOptions};
use crate::transmission::Channel;
use crate::update::Update;
use crate::{NEVER, Nanos};

/// The memory that the chip shares with its processor. Addresses count 16-bit words.
pub trait SharedRam {
    /// Reads one word.
    fn read(&mut self, address: u16) -> u16;

    /// Writes one word.
    fn write(&mut self, address: u16, value: u16);

    /// Reads consecutive words, wrapping at the end of the addresses.
    fn read_block(&mut self, address: u16, words: &mut [u16]) {
        for (offset, word) in (0..).zip(words) {
            *word = self.read(address.wrapping_add(offset));
        }
    }

    /// Writes consecutive words, wrapping at the end of the addresses.
    fn write_block(&mut self, address: u16, words: &[u16]) {
        for (offset, &word) in (0..).zip(words) {
            self.write(address.wrapping_add(offset), word);
        }
    }
}

/// What the chip is running as.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Activity {
    #[default]
    Stopped,
    Controller(CommandList),
    Terminal(Terminal),
}

/// A SuMMIT-style interface chip. Register numbers are taken modulo [`Summit::REGISTERS`]. A
/// *strap* is a pin that the board wires high or low, to fix a setting that software cannot change.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Summit {
    /// The chip's number among the senders on the bus.
    pub sender: u16,
    /// Whether the chip is strapped so that it cannot start as a controller.
    pub is_terminal_only: bool,
    /// Whether the chip is strapped so that it cannot start as a terminal.
    pub is_controller_only: bool,
    /// A strapped terminal address, which overrides the one in the operation register.
    pub address: Option<u8>,
    registers: Registers,
    activity: Activity,
}

impl Summit {
    /// How many registers the chip has.
    pub const REGISTERS: usize = 32;

    /// Stops the chip and clears its registers. The time tag counts from `now`.
    pub fn reset(&mut self, now: Nanos) {
        self.registers = Registers::default();
        self.registers.set_time_tag(0, now);
        self.activity = Activity::Stopped;
    }

    /// Returns the level of the interrupt line, which is high while any interrupt is pending.
    pub fn is_interrupting(&self) -> bool {
        self.registers.words[register::PENDING] != 0
    }

    /// Returns a register's value, with none of the effects of reading it.
    pub fn peek(&self, number: usize, now: Nanos) -> u16 {
        match number % Self::REGISTERS {
            register::TIME_TAG => self.registers.time_tag(now),
            number => self.registers.words[number],
        }
    }

    /// Reads a register as software does. Reading the pending interrupts clears them.
    pub fn read(&mut self, number: usize, now: Nanos) -> u16 {
        if number % Self::REGISTERS == register::PENDING {
            std::mem::take(&mut self.registers.words[register::PENDING])
        } else {
            self.peek(number, now)
        }
    }

    /// Returns whether reading a register changes nothing, and gives the same value until the
    /// chip's next event. A loop that polls such a register can be skipped.
    pub fn is_steady(&self, number: usize) -> bool {
        match number % Self::REGISTERS {
            register::PENDING => !self.is_interrupting(),
            register::TIME_TAG => false,
            _ => true,
        }
    }

    /// Writes a register as software does.
    pub fn write(&mut self, number: usize, value: u16, now: Nanos) {
        let is_running = self.registers.has_control_bit(control::RUN);
        match number % Self::REGISTERS {
            register::CONTROL if value & control::RESET != 0 => self.reset(now),
            register::CONTROL => {
                self.registers.words[register::CONTROL] = value;
                let should_run = value & control::RUN != 0;
                if should_run && !is_running {
                    self.activity = self.start(now);
                } else if is_running && !should_run {
                    self.activity = Activity::Stopped;
                }
            }
            register::TIME_TAG => self.registers.set_time_tag(value, now),
            // `COMMAND` and `PENDING` are read-only. `OPERATION`, which holds the mode and the
            // address, is locked while the chip runs.
            register::COMMAND | register::PENDING => {}
            register::OPERATION if is_running => {}
            number => self.registers.words[number] = value,
        }
    }

    /// Starts in the mode that the operation register selects.
    fn start(&mut self, now: Nanos) -> Activity {
        match self.registers.words[register::OPERATION] & operation::MODE_MASK {
            operation::CONTROLLER_MODE if !self.is_terminal_only => {
                Activity::Controller(CommandList::new(self.sender, now))
            }
            operation::TERMINAL_MODE if !self.is_controller_only => {
                Activity::Terminal(self.start_terminal())
            }
            // The chip stays stopped if its straps forbid the selected mode, or if that is one of
            // the monitor modes, which are not modelled.
            _ => {
                self.registers.stop();
                Activity::Stopped
            }
        }
    }

    fn start_terminal(&mut self) -> Terminal {
        let settings = self.registers.words[register::OPERATION];
        let programmed_address = (settings >> operation::ADDRESS_SHIFT) as u8;
        let has_odd_parity = (settings >> operation::PARITY_SHIFT).count_ones() % 2 == 1;

        let mut options = TerminalOptions::new(self.address.unwrap_or(programmed_address));
        options.address_is_valid = self.address.is_some() || has_odd_parity;
        if !options.address_is_valid {
            self.registers.raise_unlogged(interrupt::ADDRESS_PARITY);
        }
        let mut terminal = Terminal::new(options);
        terminal.sender = self.sender;
        terminal
    }

    /// Takes in an update from the wire.
    #[inline]
    pub fn hear<'a>(&mut self, update: impl Into<Update<'a>>) {
        let update = update.into();
        let channel_enable = match update.channel {
            Channel::A => control::ENABLE_A,
            Channel::B => control::ENABLE_B,
        };
        match &mut self.activity {
            Activity::Controller(list) => list.controller.hear(update),
            Activity::Terminal(terminal) if self.registers.has_control_bit(channel_enable) => {
                terminal.options.takes_broadcasts =
                    self.registers.has_control_bit(control::BROADCASTS);
                terminal.hear(update);
            }
            _ => {}
        }
    }

    /// Returns when to call [`Summit::advance`] next.
    #[inline]
    pub fn next_event(&self) -> Nanos {
        match &self.activity {
            Activity::Stopped => NEVER,
            Activity::Controller(list) => list.next_event(),
            Activity::Terminal(terminal) => terminal.next_event(),
        }
    }

    /// Acts on all that has happened by `now`, and gives what the chip sends to `transmitter`.
    pub fn advance(
        &mut self,
        now: Nanos,
        ram: &mut impl SharedRam,
        transmitter: &mut impl Transmitter,
    ) {
        let registers = &mut self.registers;
        match &mut self.activity {
            Activity::Stopped => {}
            Activity::Controller(list) => list.advance(now, registers, ram, transmitter),
            Activity::Terminal(terminal) => {
                let mut table = DescriptorTable {
                    registers,
                    ram,
                    now,
                };
                terminal.advance(now, &mut table, transmitter);
            }
        }
        if !self.registers.has_control_bit(control::RUN) {
            self.activity = Activity::Stopped;
        }
    }
}
