//! Words as they are on the wire (4.3.3.2 to 4.3.3.5).
//!
//! A word lasts 20 bit times: a sync of three, 16 bits of content, and an odd parity bit. The bits
//! are in Manchester II code, in which a one is high and then low, and a zero is low and then
//! high. So a word's waveform is 40 *half-bits*, each high or low.
//!
//! Numbers such as 4.3.3 are paragraphs of MIL-STD-1553.

use serde::{Deserialize, Serialize};

use crate::command::Command;
use crate::{BIT_TIME, Nanos};

/// The bit times that a valid word lasts.
pub(crate) const BITS_PER_WORD: u8 = 20;

/// The duration of a valid word.
pub(crate) const WORD_TIME: Nanos = BITS_PER_WORD as Nanos * BIT_TIME;

/// A mask of the first half of each of the 17 bits that follow the sync. The level of a bit's first
/// half is the bit's value.
const FIRST_HALVES: u64 = 0x2_AAAA_AAAA;

/// The six half-bits of the sync lie above the 34 of the content and parity.
const SYNC_SHIFT: u32 = 34;
const SYNC_HALVES: u64 = 0b111_111 << SYNC_SHIFT;
const LAST_CONTENT_HALVES: u64 = 0b11 << 2;
const PARITY_HALVES: u64 = 0b11;

// The two half-bits of a one, and of a zero.
const ONE: u16 = 0b10;
const ZERO: u16 = 0b01;

/// The 16 half-bits of each value of a byte.
const BYTE_WAVEFORMS: [u16; 256] = {
    let mut waveforms = [0; 256];
    let mut byte = 1;
    waveforms[0] = 0x5555;
    while byte < waveforms.len() {
        // A byte is half its value, moved up by one bit, and then its last bit.
        let last_bit = if byte % 2 == 1 { ONE } else { ZERO };
        waveforms[byte] = waveforms[byte / 2] << 2 | last_bit;
        byte += 1;
    }
    waveforms
};

/// The pattern that begins a word. Each value is the pattern's six half-bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sync {
    /// Begins a command word or a status word.
    Command = 0b111_000,
    /// Begins a data word.
    Data = 0b000_111,
}

/// Why a word is not valid (4.4.1.1).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Defect {
    /// The word begins with neither sync pattern.
    Sync,
    /// A bit has no transition in its middle.
    Manchester,
    /// The word does not last 20 bit times.
    BitCount,
    /// The parity is even.
    Parity,
}

/// A word's waveform, which may be invalid.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Word {
    /// The 40 half-bits, with the first in bit 39. A set bit is a high level.
    pub half_bits: u64,
    /// How many bit times the word lasts.
    pub bit_times: u8,
}

impl Word {
    /// Creates a valid word.
    #[inline]
    pub fn new(sync: Sync, bits: u16) -> Self {
        let [high_byte, low_byte] = bits.to_be_bytes();
        let content = u64::from(BYTE_WAVEFORMS[usize::from(high_byte)]) << 16
            | u64::from(BYTE_WAVEFORMS[usize::from(low_byte)]);
        let parity = if has_odd_parity(bits) { ZERO } else { ONE };
        Self {
            half_bits: (sync as u64) << SYNC_SHIFT | content << 2 | u64::from(parity),
            bit_times: BITS_PER_WORD,
        }
    }

    /// Creates a valid command word or status word.
    #[inline]
    pub fn command(bits: u16) -> Self {
        Self::new(Sync::Command, bits)
    }

    /// Creates a valid data word.
    #[inline]
    pub fn data(bits: u16) -> Self {
        Self::new(Sync::Data, bits)
    }

    /// Returns how long the word lasts.
    #[inline]
    pub fn duration(self) -> Nanos {
        Nanos::from(self.bit_times) * BIT_TIME
    }

    /// Returns the 16 bits of content as a receiver would take them, whether valid or not.
    #[inline]
    pub fn bits(self) -> u16 {
        // The shift drops both halves of the parity bit, and the second half of the last bit.
        gather_bits(((self.half_bits & FIRST_HALVES) >> 3) as u32)
    }

    /// Returns the sync and content of a valid word, or the first defect of an invalid one.
    #[inline]
    pub fn decode(self) -> Result<(Sync, u16), Defect> {
        let sync = self.sync().ok_or(Defect::Sync)?;
        let transitions = (self.half_bits ^ self.half_bits << 1) & FIRST_HALVES;
        let bits = self.bits();
        let is_parity_bit_set = self.half_bits & u64::from(ONE) != 0;
        if transitions != FIRST_HALVES {
            Err(Defect::Manchester)
        } else if self.bit_times != BITS_PER_WORD {
            Err(Defect::BitCount)
        } else if has_odd_parity(bits) == is_parity_bit_set {
            Err(Defect::Parity)
        } else {
            Ok((sync, bits))
        }
    }

    #[inline]
    fn sync(self) -> Option<Sync> {
        let pattern = self.half_bits >> SYNC_SHIFT;
        if pattern == Sync::Data as u64 {
            Some(Sync::Data)
        } else if pattern == Sync::Command as u64 {
            Some(Sync::Command)
        } else {
            None
        }
    }

    /// Returns the word's fields, if it is a valid command word or status word.
    #[inline]
    pub fn as_command(self) -> Option<Command> {
        // Most words are data, and this test spares them the rest of the decoding.
        if self.half_bits >> SYNC_SHIFT != Sync::Command as u64 {
            return None;
        }
        let (_, bits) = self.decode().ok()?;
        Some(Command(bits))
    }

    /// Returns the word with a defect. [`Defect::Sync`] gives it the other sync, so the result is
    /// valid in itself and wrong only for its position in a message.
    #[must_use]
    pub fn with_defect(mut self, defect: Defect) -> Self {
        match defect {
            Defect::Sync => self.half_bits ^= SYNC_HALVES,
            Defect::Manchester => self.half_bits |= LAST_CONTENT_HALVES,
            Defect::BitCount => self.bit_times = BITS_PER_WORD - 1,
            Defect::Parity => self.half_bits ^= PARITY_HALVES,
        }
        self
    }
}

#[inline]
fn has_odd_parity(bits: u16) -> bool {
    bits.count_ones() & 1 != 0
}

/// Moves bit 2n to bit n. Odd bits must be zero. Each step doubles the groups of bits that lie
/// together.
#[inline]
fn gather_bits(mut bits: u32) -> u16 {
    bits = (bits | bits >> 1) & 0x3333_3333;
    bits = (bits | bits >> 2) & 0x0F0F_0F0F;
    bits = (bits | bits >> 4) & 0x00FF_00FF;
    (bits | bits >> 8) as u16
}
