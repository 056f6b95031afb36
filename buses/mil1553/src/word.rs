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
        let parity = bits.count_ones().is_multiple_of(2);
        let with_parity = u64::from(bits) << 1 | u64::from(parity);
        let first_halves = spread_bits(with_parity) << 1;
        let second_halves = (!first_halves & FIRST_HALVES) >> 1;
        Self {
            half_bits: (sync as u64) << SYNC_SHIFT | first_halves | second_halves,
            bit_times: BITS_PER_WORD,
        }
    }

    /// Creates a valid command word or status word.
    pub fn command(bits: u16) -> Self {
        Self::new(Sync::Command, bits)
    }

    /// Creates a valid data word.
    pub fn data(bits: u16) -> Self {
        Self::new(Sync::Data, bits)
    }

    /// Returns how long the word lasts.
    pub fn duration(self) -> Nanos {
        Nanos::from(self.bit_times) * BIT_TIME
    }

    /// Returns the 16 bits of content as a receiver would take them, whether valid or not.
    #[inline]
    pub fn bits(self) -> u16 {
        // The shift drops both halves of the parity bit, and the second half of the last bit.
        gather_bits((self.half_bits & FIRST_HALVES) >> 3) as u16
    }

    /// Returns the sync and content of a valid word, or the first defect of an invalid one.
    #[inline]
    pub fn decode(self) -> Result<(Sync, u16), Defect> {
        let sync = self.sync().ok_or(Defect::Sync)?;
        let transitions = (self.half_bits ^ self.half_bits << 1) & FIRST_HALVES;
        let ones = (self.half_bits & FIRST_HALVES).count_ones();
        if transitions != FIRST_HALVES {
            Err(Defect::Manchester)
        } else if self.bit_times != BITS_PER_WORD {
            Err(Defect::BitCount)
        } else if ones.is_multiple_of(2) {
            Err(Defect::Parity)
        } else {
            Ok((sync, self.bits()))
        }
    }

    #[inline]
    fn sync(self) -> Option<Sync> {
        let pattern = self.half_bits >> SYNC_SHIFT;
        [Sync::Command, Sync::Data]
            .into_iter()
            .find(|&sync| sync as u64 == pattern)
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

/// Moves bit n to bit 2n, for n below 32. Each step halves the groups of bits that stay together.
#[inline]
fn spread_bits(mut bits: u64) -> u64 {
    bits = (bits | bits << 16) & 0x0000_FFFF_0000_FFFF;
    bits = (bits | bits << 8) & 0x00FF_00FF_00FF_00FF;
    bits = (bits | bits << 4) & 0x0F0F_0F0F_0F0F_0F0F;
    bits = (bits | bits << 2) & 0x3333_3333_3333_3333;
    (bits | bits << 1) & 0x5555_5555_5555_5555
}

/// Moves bit 2n to bit n, for n below 16, which undoes [`spread_bits`]. Odd bits must be zero.
#[inline]
fn gather_bits(mut bits: u64) -> u64 {
    bits = (bits | bits >> 1) & 0x3333_3333;
    bits = (bits | bits >> 2) & 0x0F0F_0F0F;
    bits = (bits | bits >> 4) & 0x00FF_00FF;
    (bits | bits >> 8) & 0x0000_FFFF
}
