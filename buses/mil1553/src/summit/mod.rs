//! A SuMMIT-style interface chip, which software programs through registers, shared RAM and an interrupt, as a bus
//! controller or as a remote terminal.
//!
//! The layout of its registers, command blocks and descriptors follows open drivers for the UT69151 and its
//! successors. No data sheet was to hand, so what those leave open is this project's own definition.

mod list;
mod subaddresses;

use serde::{Deserialize, Serialize};

use self::list::List;
use self::subaddresses::Subaddresses;
use crate::terminal::{Terminal, TerminalOptions};
use crate::wire::{Channel, Transmission};
use crate::{NEVER, Nanos};

/// The memory that the chip shares with its processor.
pub trait SharedRam {
    fn read(&mut self, address: u16) -> u16;
    fn write(&mut self, address: u16, value: u16);

    /// Reads consecutive words, wrapping at the end of the addresses.
    fn read_block(&mut self, address: u16, words: &mut [u16]) {
        (0..)
            .zip(words)
            .for_each(|(offset, word)| *word = self.read(address.wrapping_add(offset)));
    }

    /// Writes consecutive words, wrapping at the end of the addresses.
    fn write_block(&mut self, address: u16, words: &[u16]) {
        (0..)
            .zip(words)
            .for_each(|(offset, &word)| self.write(address.wrapping_add(offset), word));
    }
}

mod register {
    pub const CONTROL: usize = 0;
    pub const OPERATION: usize = 1;
    pub const COMMAND: usize = 2;
    pub const MASK: usize = 3;
    pub const PENDING: usize = 4;
    pub const LOG: usize = 5;
    pub const BUILT_IN_TEST: usize = 6;
    pub const TIME_TAG: usize = 7;
    pub const POINTER: usize = 8;
    pub const STATUS: usize = 9;
    pub const ILLEGAL: usize = 16;
}

mod control {
    pub const RUN: u16 = 1 << 15;
    pub const RESET: u16 = 1 << 13;
    pub const ENABLE_A: u16 = 1 << 12;
    pub const ENABLE_B: u16 = 1 << 11;
    pub const LONG_TIMEOUT: u16 = 1 << 9;
    pub const CIRCULAR: u16 = 1 << 8;
    pub const BROADCASTS: u16 = 1 << 4;
    pub const ACCEPT_CONTROL: u16 = 1 << 3;
    pub const PING_PONG: u16 = 1 << 2;
    pub const LOG: u16 = 1 << 1;
}

mod interrupt {
    pub const ADDRESS_PARITY: u16 = 1 << 13;
    pub const MESSAGE_ERROR: u16 = 1 << 11;
    pub const SUBADDRESS: u16 = 1 << 10;
    pub const BROADCAST: u16 = 1 << 9;
    pub const INDEX_ZERO: u16 = 1 << 8;
    pub const ILLEGAL_COMMAND: u16 = 1 << 7;
    pub const END_OF_LIST: u16 = 1 << 5;
    pub const ILLOGICAL_COMMAND: u16 = 1 << 4;
    pub const BAD_OPCODE: u16 = 1 << 3;
    pub const RETRIES_FAILED: u16 = 1 << 2;
    pub const BLOCK_ACCESSED: u16 = 1 << 1;
}

/// One count of the time tag and of the minor-frame timer.
const TICK: Nanos = 64_000;

/// The registers, and what both modes do with them.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
struct Registers {
    words: [u16; Summit::REGISTERS],
    /// When the time tag was what its register says.
    time_tag_set: Nanos,
}

impl Registers {
    fn has(&self, bit: u16) -> bool {
        self.words[register::CONTROL] & bit != 0
    }

    fn time_tag(&self, now: Nanos) -> u16 {
        self.words[register::TIME_TAG]
            .wrapping_add((now.saturating_sub(self.time_tag_set) / TICK) as u16)
    }

    fn set_time_tag(&mut self, value: u16, now: Nanos) {
        (self.words[register::TIME_TAG], self.time_tag_set) = (value, now);
    }

    /// Raises those of `causes` that the mask allows, and logs them with the `block` that they came from.
    fn interrupt(&mut self, causes: u16, block: u16, ram: &mut impl SharedRam) {
        let causes = causes & self.words[register::MASK];
        self.words[register::PENDING] |= causes;
        if causes != 0 && self.has(control::LOG) {
            // A ring of 16 entries of two words.
            let entry = self.words[register::LOG];
            ram.write(entry, causes);
            ram.write(entry.wrapping_add(1), block);
            self.words[register::LOG] = entry & !31 | entry.wrapping_add(2) & 31;
        }
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Activity {
    #[default]
    Stopped,
    Controller(List),
    Terminal(Terminal),
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Summit {
    /// Its number among the senders on the bus.
    pub sender: u16,
    /// It is strapped so that it cannot start as a controller.
    pub is_terminal_only: bool,
    /// It is strapped so that it cannot start as a terminal.
    pub is_controller_only: bool,
    /// Its address is strapped, and the operation register's is ignored.
    pub address: Option<u8>,
    registers: Registers,
    activity: Activity,
}

impl Summit {
    pub const REGISTERS: usize = 32;

    pub fn reset(&mut self, now: Nanos) {
        (self.registers, self.activity) = (
            Registers {
                time_tag_set: now,
                ..Registers::default()
            },
            Activity::Stopped,
        );
    }

    /// The interrupt line.
    pub fn is_interrupting(&self) -> bool {
        self.registers.words[register::PENDING] != 0
    }

    /// A register, with none of the effects of reading it.
    pub fn peek(&self, number: usize, now: Nanos) -> u16 {
        match number % Self::REGISTERS {
            register::TIME_TAG => self.registers.time_tag(now),
            number => self.registers.words[number],
        }
    }

    /// Reading the pending interrupts clears them.
    pub fn read(&mut self, number: usize, now: Nanos) -> u16 {
        if number % Self::REGISTERS == register::PENDING {
            std::mem::take(&mut self.registers.words[register::PENDING])
        } else {
            self.peek(number, now)
        }
    }

    /// Whether reading a register changes nothing, and gives the same at any time.
    pub fn is_steady(&self, number: usize) -> bool {
        match number % Self::REGISTERS {
            register::PENDING => self.registers.words[register::PENDING] == 0,
            number => number != register::TIME_TAG,
        }
    }

    pub fn write(&mut self, number: usize, value: u16, now: Nanos) {
        let running = self.registers.has(control::RUN);
        match number % Self::REGISTERS {
            register::CONTROL if value & control::RESET != 0 => self.reset(now),
            register::CONTROL => {
                self.registers.words[register::CONTROL] = value;
                if running != self.registers.has(control::RUN) {
                    self.activity = if running {
                        Activity::Stopped
                    } else {
                        self.start(now)
                    };
                }
            }
            register::TIME_TAG => self.registers.set_time_tag(value, now),
            register::COMMAND | register::PENDING => {}
            register::OPERATION if running => {}
            number => self.registers.words[number] = value,
        }
    }

    fn start(&mut self, now: Nanos) -> Activity {
        let operation = self.registers.words[register::OPERATION];
        match operation >> 8 & 3 {
            0 if !self.is_terminal_only => Activity::Controller(List::new(self.sender, now)),
            1 if !self.is_controller_only => {
                let mut options =
                    TerminalOptions::new(self.address.unwrap_or((operation >> 11) as u8));
                options.address_is_valid =
                    self.address.is_some() || !(operation >> 10).count_ones().is_multiple_of(2);
                if !options.address_is_valid {
                    self.registers.words[register::PENDING] |=
                        interrupt::ADDRESS_PARITY & self.registers.words[register::MASK];
                }
                let mut terminal = Terminal::new(options);
                terminal.sender = self.sender;
                Activity::Terminal(terminal)
            }
            // The monitor modes are not modelled, and the chip does not start in them.
            _ => {
                self.registers.words[register::CONTROL] &= !control::RUN;
                Activity::Stopped
            }
        }
    }

    pub fn hear(&mut self, news: &Transmission) {
        let enable = if news.channel == Channel::A {
            control::ENABLE_A
        } else {
            control::ENABLE_B
        };
        match &mut self.activity {
            Activity::Controller(list) => list.controller.hear(news),
            Activity::Terminal(terminal) if self.registers.has(enable) => {
                terminal.options.takes_broadcasts = self.registers.has(control::BROADCASTS);
                terminal.hear(news);
            }
            _ => {}
        }
    }

    /// When to call [`Summit::advance`] next.
    pub fn next_event(&self) -> Nanos {
        match &self.activity {
            Activity::Stopped => NEVER,
            Activity::Controller(list) => list.next_event(),
            Activity::Terminal(terminal) => terminal.next_event(),
        }
    }

    /// Acts on all that has happened by `now`, and adds what it sends to `out`.
    pub fn advance(
        &mut self,
        now: Nanos,
        ram: &mut impl SharedRam,
        out: &mut impl Extend<Transmission>,
    ) {
        match &mut self.activity {
            Activity::Stopped => {}
            Activity::Controller(list) => list.advance(now, &mut self.registers, ram, out),
            Activity::Terminal(terminal) => terminal.advance(
                now,
                &mut Subaddresses {
                    registers: &mut self.registers,
                    ram,
                    now,
                },
                out,
            ),
        }
        if !self.registers.has(control::RUN) {
            self.activity = Activity::Stopped;
        }
    }
}
