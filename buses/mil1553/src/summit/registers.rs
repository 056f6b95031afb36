//! The chip's registers, with the time tag and the interrupts that both of its modes use.
//!
//! The chip is a SuMMIT-style MIL-STD-1553 interface. Its two modes are bus controller and remote
//! terminal.

use serde::{Deserialize, Serialize};

use super::{SharedRam, Summit};
use crate::Nanos;

/// The numbers of the registers.
pub(super) mod register {
    /// Holds the bits of [`control`](super::control).
    pub const CONTROL: usize = 0;
    /// Holds the fields of [`operation`](super::operation).
    pub const OPERATION: usize = 1;
    /// The last command word that was sent or received.
    pub const COMMAND: usize = 2;
    /// The [`interrupt`](super::interrupt) causes that are enabled.
    pub const MASK: usize = 3;
    /// The causes that have been raised since this register was last read.
    pub const PENDING: usize = 4;
    /// The address of the next entry of the interrupt log.
    pub const LOG: usize = 5;
    /// The result of the self test, which mode code 19 sends.
    pub const BUILT_IN_TEST: usize = 6;
    /// A counter that goes up by one each [`TICK`](super::TICK).
    pub const TIME_TAG: usize = 7;
    /// The address of a controller's next command block, or of a terminal's descriptor table.
    pub const POINTER: usize = 8;
    /// The conditions that a terminal reports in its status word.
    pub const STATUS: usize = 9;
    /// The first of the 16 registers that mark commands as illegal.
    pub const ILLEGAL: usize = 16;
}

/// The bits of the control register.
pub(super) mod control {
    pub const RUN: u16 = 1 << 15;
    pub const RESET: u16 = 1 << 13;
    /// A terminal listens to channel A.
    pub const ENABLE_A: u16 = 1 << 12;
    /// A terminal listens to channel B.
    pub const ENABLE_B: u16 = 1 << 11;
    /// A controller waits 30 us for a response, and not 14 us.
    pub const LONG_TIMEOUT: u16 = 1 << 9;
    /// A terminal's descriptors describe circular buffers.
    pub const CIRCULAR: u16 = 1 << 8;
    /// A terminal takes broadcasts.
    pub const BROADCASTS: u16 = 1 << 4;
    /// A terminal accepts an offer of bus control.
    pub const ACCEPT_CONTROL: u16 = 1 << 3;
    /// A terminal uses each subaddress's buffers A and B in turn.
    pub const PING_PONG: u16 = 1 << 2;
    /// Interrupts are written to the log.
    pub const LOG: u16 = 1 << 1;
}

/// The fields of the operation register.
pub(super) mod operation {
    /// A terminal's address is in bits 15-11.
    pub const ADDRESS_SHIFT: u32 = 11;
    /// Bit 10 gives the address odd parity.
    pub const PARITY_SHIFT: u32 = 10;
    pub const MODE_MASK: u16 = 0b11 << 8;
    pub const CONTROLLER_MODE: u16 = 0;
    pub const TERMINAL_MODE: u16 = 1 << 8;
}

/// The causes of an interrupt, as bits of the mask and pending registers.
pub(super) mod interrupt {
    /// The terminal's address has the wrong parity.
    pub const ADDRESS_PARITY: u16 = 1 << 13;
    pub const MESSAGE_ERROR: u16 = 1 << 11;
    pub const SUBADDRESS_ACCESSED: u16 = 1 << 10;
    pub const BROADCAST_RECEIVED: u16 = 1 << 9;
    pub const BUFFER_WRAPPED: u16 = 1 << 8;
    pub const ILLEGAL_COMMAND: u16 = 1 << 7;
    pub const END_OF_LIST: u16 = 1 << 5;
    /// A command block's two commands do not make a transfer between terminals.
    pub const ILLOGICAL_COMMAND: u16 = 1 << 4;
    pub const BAD_OPCODE: u16 = 1 << 3;
    pub const RETRIES_FAILED: u16 = 1 << 2;
    /// The controller has reached a command block whose opcode asks for an interrupt.
    pub const BLOCK_ACCESSED: u16 = 1 << 1;
}

/// One count of the time tag, and of a command block's timer.
pub(super) const TICK: Nanos = 64_000;

/// The interrupt log is a ring of 16 entries of two words, aligned to its size.
const LOG_ENTRY_WORDS: u16 = 2;
const LOG_OFFSET_MASK: u16 = 16 * LOG_ENTRY_WORDS - 1;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Registers {
    /// The registers by number. The time tag is not updated as it counts: its entry holds the value
    /// that it had at the time `time_tag_set`.
    pub words: [u16; Summit::REGISTERS],
    time_tag_set: Nanos,
}

impl Registers {
    /// Returns whether `bit` of the control register is set.
    pub fn has_control_bit(&self, bit: u16) -> bool {
        self.words[register::CONTROL] & bit != 0
    }

    /// Clears the run bit, which stops the chip.
    pub fn stop(&mut self) {
        self.words[register::CONTROL] &= !control::RUN;
    }

    pub fn time_tag(&self, now: Nanos) -> u16 {
        let ticks = now.saturating_sub(self.time_tag_set) / TICK;
        self.words[register::TIME_TAG].wrapping_add(ticks as u16)
    }

    pub fn set_time_tag(&mut self, value: u16, now: Nanos) {
        self.words[register::TIME_TAG] = value;
        self.time_tag_set = now;
    }

    /// Makes pending the `causes` that the mask enables, and returns them.
    pub fn raise_unlogged(&mut self, causes: u16) -> u16 {
        let enabled_causes = causes & self.words[register::MASK];
        self.words[register::PENDING] |= enabled_causes;
        enabled_causes
    }

    /// Makes pending the `causes` that the mask enables. If the log is on, they are logged with
    /// `source`, which is the address of the command block or descriptor that they came from.
    pub fn raise(&mut self, causes: u16, source: u16, ram: &mut impl SharedRam) {
        let enabled_causes = self.raise_unlogged(causes);
        if enabled_causes != 0 && self.has_control_bit(control::LOG) {
            let entry = self.words[register::LOG];
            ram.write(entry, enabled_causes);
            ram.write(entry.wrapping_add(1), source);
            let ring_start = entry & !LOG_OFFSET_MASK;
            let next_offset = entry.wrapping_add(LOG_ENTRY_WORDS) & LOG_OFFSET_MASK;
            self.words[register::LOG] = ring_start | next_offset;
        }
    }
}
