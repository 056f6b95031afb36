//! The frame of one character on an asynchronous serial line.
//!
//! A line at rest is at *mark*, which stands for 1. A frame is a start bit at *space*, which stands
//! for 0, then the data bits from the lowest up, then any parity bit, and then stop bits at mark.

use flatsat_base::time::{Period, SECOND};
use flatsat_base::{Result, refuse};
use flatsat_kernel::Options;
use serde::{Deserialize, Serialize};

/// At this rate half a bit still takes some nanoseconds.
const MAX_BAUD: u64 = 100_000_000;

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Parity {
    None,
    Even,
    Odd,
    Mark,
    Space,
}

/// The rate and the layout of frames. Time is counted in half bits, because a receiver samples the
/// middle of each bit, and a frame can have one and a half stop bits.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Format {
    pub half_bit: Period,
    data_bits: u8,
    parity: Parity,
    pub stop_half_bits: u8,
}

/// A frame as a receiver has understood it.
pub struct Character {
    pub byte: u8,
    pub has_parity_error: bool,
    /// The first stop bit was at space.
    pub has_framing_error: bool,
}

impl Format {
    pub fn read(options: &Options) -> Result<Self> {
        let baud = options.integer("baud", 1..=MAX_BAUD)?;
        let stop_bits: f64 = options.get("stop_bits")?;
        if ![1.0, 1.5, 2.0].contains(&stop_bits) {
            refuse!("option `stop_bits` must be 1, 1.5 or 2, not {stop_bits}");
        }
        Ok(Self {
            half_bit: Period::new(SECOND, 2 * baud)?,
            data_bits: options.integer("data_bits", 5..=8)?,
            parity: options.get("parity")?,
            stop_half_bits: (2.0 * stop_bits) as u8,
        })
    }

    /// The number of bits from the start bit to the first stop bit, counting both.
    pub fn bit_count(&self) -> u8 {
        match self.parity {
            Parity::None => self.data_bits + 2,
            _ => self.data_bits + 3,
        }
    }

    fn data_in(&self, bits: u16) -> u16 {
        bits & ((1 << self.data_bits) - 1)
    }

    /// The frame of the low bits of `byte`. The start bit is the lowest, and 1 is mark.
    pub fn encode(&self, byte: u8) -> u16 {
        let data = self.data_in(byte.into());
        let is_odd = !data.count_ones().is_multiple_of(2);
        let parity_bit = match self.parity {
            Parity::None | Parity::Space => false,
            Parity::Mark => true,
            Parity::Even => is_odd,
            Parity::Odd => !is_odd,
        };
        data << 1 | u16::from(parity_bit) << (1 + self.data_bits) | self.stop_bit()
    }

    /// The inverse of [`Format::encode`].
    pub fn decode(&self, frame: u16) -> Character {
        let byte = self.data_in(frame >> 1) as u8;
        Character {
            byte,
            has_parity_error: frame | self.stop_bit() != self.encode(byte),
            has_framing_error: frame & self.stop_bit() == 0,
        }
    }

    fn stop_bit(&self) -> u16 {
        1 << (self.bit_count() - 1)
    }
}
