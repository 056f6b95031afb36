//! Words as they are on the wire (4.3.3.2 to 4.3.3.5), and the fields of commands and status words.

use serde::{Deserialize, Serialize};

use crate::{BIT_TIME, Nanos};

/// The address to which every terminal listens.
pub const BROADCAST: u8 = 31;

const BIT_TIMES: u8 = 20;
/// The first half of each of the 17 bits that follow the sync.
const FIRST_HALVES: u64 = 0x2_AAAA_AAAA;
const SYNC_SHIFT: u32 = 34;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sync {
    /// Commands and status words share it.
    Command = 0b111_000,
    Data = 0b000_111,
}

/// Why a word is not valid (4.4.1.1).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Defect {
    Sync,
    Manchester,
    BitCount,
    Parity,
}

/// A word as 40 half-bits of Manchester II, the first in the highest place, and the bit times that it lasts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Word {
    pub half_bits: u64,
    pub bit_times: u8,
}

/// Shifts and masks that put a zero before each bit.
const SPREAD: [(u32, u64); 5] = [
    (16, 0x0000_FFFF_0000_FFFF),
    (8, 0x00FF_00FF_00FF_00FF),
    (4, 0x0F0F_0F0F_0F0F_0F0F),
    (2, 0x3333_3333_3333_3333),
    (1, 0x5555_5555_5555_5555),
];

impl Word {
    /// A valid word, with odd parity.
    #[inline]
    pub fn new(sync: Sync, bits: u16) -> Self {
        let with_parity = u64::from(bits) << 1 | u64::from(bits.count_ones().is_multiple_of(2));
        let ones = SPREAD.iter().fold(with_parity, |bits, &(shift, mask)| {
            (bits | bits << shift) & mask
        }) << 1;
        // A one is high then low, and a zero low then high.
        Self {
            half_bits: (sync as u64) << SYNC_SHIFT | ones | (!ones & FIRST_HALVES) >> 1,
            bit_times: BIT_TIMES,
        }
    }

    pub fn command(bits: u16) -> Self {
        Self::new(Sync::Command, bits)
    }

    pub fn data(bits: u16) -> Self {
        Self::new(Sync::Data, bits)
    }

    pub fn duration(self) -> Nanos {
        Nanos::from(self.bit_times) * BIT_TIME
    }

    /// The 16 bits as a receiver would take them, valid or not.
    #[inline]
    pub fn bits(self) -> u16 {
        let mut bits = (self.half_bits & FIRST_HALVES) >> 3;
        for (&(shift, _), &(_, mask)) in SPREAD[1..].iter().zip(&SPREAD).rev() {
            bits = (bits | bits >> shift) & mask;
        }
        bits as u16
    }

    #[inline]
    pub fn decode(self) -> Result<(Sync, u16), Defect> {
        let sync = [Sync::Command, Sync::Data]
            .into_iter()
            .find(|&sync| sync as u64 == self.half_bits >> SYNC_SHIFT);
        let sync = sync.ok_or(Defect::Sync)?;
        if (self.half_bits ^ self.half_bits << 1) & FIRST_HALVES != FIRST_HALVES {
            Err(Defect::Manchester)
        } else if self.bit_times != BIT_TIMES {
            Err(Defect::BitCount)
        } else if (self.half_bits & FIRST_HALVES)
            .count_ones()
            .is_multiple_of(2)
        {
            Err(Defect::Parity)
        } else {
            Ok((sync, self.bits()))
        }
    }

    /// Its fields, if it is a valid command or status word.
    #[inline]
    pub fn as_command(self) -> Option<Command> {
        (self.half_bits >> SYNC_SHIFT == Sync::Command as u64)
            .then(|| self.decode().ok())
            .flatten()
            .map(|(_, bits)| Command(bits))
    }

    /// The same word, spoilt. A wrong sync is the other one, which is valid in itself.
    #[must_use]
    pub fn with(self, defect: Defect) -> Self {
        match defect {
            Defect::Sync => Self {
                half_bits: self.half_bits ^ 0b111_111 << SYNC_SHIFT,
                ..self
            },
            Defect::Manchester => Self {
                half_bits: self.half_bits | 0b11 << 2,
                ..self
            },
            Defect::BitCount => Self {
                bit_times: BIT_TIMES - 1,
                ..self
            },
            Defect::Parity => Self {
                half_bits: self.half_bits ^ 0b11,
                ..self
            },
        }
    }
}

/// A command word (4.3.3.5.1). A status word has its address in the same place.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Command(pub u16);

impl Command {
    /// `count` is a word count from 1 to 32, or a mode code.
    pub fn new(terminal: u8, transmit: bool, subaddress: u8, count: u8) -> Self {
        Self(
            u16::from(terminal & 31) << 11
                | u16::from(transmit) << 10
                | u16::from(subaddress & 31) << 5
                | u16::from(count & 31),
        )
    }

    pub fn terminal(self) -> u8 {
        (self.0 >> 11) as u8
    }

    pub fn is_broadcast(self) -> bool {
        self.terminal() == BROADCAST
    }

    /// The terminal is to send.
    pub fn is_transmit(self) -> bool {
        self.0 & 1 << 10 != 0
    }

    pub fn subaddress(self) -> u8 {
        (self.0 >> 5 & 31) as u8
    }

    /// Subaddresses 0 and 31 both mean a mode command (A.2.4.1).
    pub fn mode_code(self) -> Option<u8> {
        matches!(self.subaddress(), 0 | 31).then_some((self.0 & 31) as u8)
    }

    /// The data words that go with it, in either direction.
    pub fn data_words(self) -> usize {
        self.mode_code()
            .map_or(usize::from(self.0.wrapping_sub(1) & 31) + 1, |code| {
                usize::from(code >= 16)
            })
    }

    /// Whether `second`, coming straight after it, makes a transfer between terminals (4.3.3.6.3).
    pub fn pairs_with(self, second: Self) -> bool {
        let moves_data = self.mode_code().or(second.mode_code()).is_none();
        moves_data && !self.is_transmit() && second.is_transmit() && !second.is_broadcast()
    }

    /// Whether the standard gives it a meaning (table I).
    pub fn is_defined(self) -> bool {
        let (transmit, single) = (self.is_transmit(), !self.is_broadcast());
        match self.mode_code() {
            None => !transmit || single,
            Some(mode::SYNCHRONIZE | mode::SELF_TEST..=mode::RESET) => transmit,
            Some(
                mode::DYNAMIC_BUS_CONTROL
                | mode::TRANSMIT_STATUS
                | mode::TRANSMIT_VECTOR
                | mode::TRANSMIT_LAST_COMMAND
                | mode::TRANSMIT_BUILT_IN_TEST,
            ) => transmit && single,
            Some(
                mode::SYNCHRONIZE_WITH_DATA | mode::SHUT_DOWN_SELECTED | mode::OVERRIDE_SELECTED,
            ) => !transmit,
            Some(_) => false,
        }
    }
}

/// The mode codes (table I).
pub mod mode {
    pub const DYNAMIC_BUS_CONTROL: u8 = 0;
    pub const SYNCHRONIZE: u8 = 1;
    pub const TRANSMIT_STATUS: u8 = 2;
    pub const SELF_TEST: u8 = 3;
    pub const SHUT_DOWN_TRANSMITTER: u8 = 4;
    pub const OVERRIDE_SHUTDOWN: u8 = 5;
    pub const INHIBIT_TERMINAL_FLAG: u8 = 6;
    pub const OVERRIDE_INHIBIT: u8 = 7;
    pub const RESET: u8 = 8;
    pub const TRANSMIT_VECTOR: u8 = 16;
    pub const SYNCHRONIZE_WITH_DATA: u8 = 17;
    pub const TRANSMIT_LAST_COMMAND: u8 = 18;
    pub const TRANSMIT_BUILT_IN_TEST: u8 = 19;
    pub const SHUT_DOWN_SELECTED: u8 = 20;
    pub const OVERRIDE_SELECTED: u8 = 21;
}

/// The bits of a status word (4.3.3.5.3).
pub mod status {
    pub const MESSAGE_ERROR: u16 = 0x0400;
    pub const INSTRUMENTATION: u16 = 0x0200;
    pub const SERVICE_REQUEST: u16 = 0x0100;
    pub const BROADCAST_RECEIVED: u16 = 0x0010;
    pub const BUSY: u16 = 0x0008;
    pub const SUBSYSTEM_FLAG: u16 = 0x0004;
    pub const CONTROL_ACCEPTED: u16 = 0x0002;
    pub const TERMINAL_FLAG: u16 = 0x0001;

    /// Those that stand for conditions of the terminal and its subsystem.
    pub const CONDITIONS: u16 = SERVICE_REQUEST | BUSY | SUBSYSTEM_FLAG | TERMINAL_FLAG;
}
