//! Turns the levels on a line into characters, as a UART does.
//!
//! A frame begins where the line goes from *mark*, its level at rest, to *space*. The receiver then
//! samples the middle of each bit, up to the first stop bit.

use flatsat_base::time::{NEVER, Nanos};
use serde::{Deserialize, Serialize};

use super::frame::{Character, Format};

#[derive(Clone, Serialize, Deserialize)]
pub struct Receiver {
    is_at_mark: bool,
    frame: Option<PartialFrame>,
}

/// A frame that is arriving.
#[derive(Clone, Serialize, Deserialize)]
struct PartialFrame {
    start: Nanos,
    /// The samples so far, with that of the start bit lowest.
    bits: u16,
    bit_count: u8,
}

impl Receiver {
    pub fn new(is_at_mark: bool) -> Self {
        Self {
            is_at_mark,
            frame: None,
        }
    }

    /// Drops any frame that is arriving.
    pub fn reset(&mut self) {
        self.frame = None;
    }

    pub fn set_level(&mut self, is_at_mark: bool, now: Nanos) {
        if self.frame.is_none() && self.is_at_mark && !is_at_mark {
            self.frame = Some(PartialFrame {
                start: now,
                bits: 0,
                bit_count: 0,
            });
        }
        self.is_at_mark = is_at_mark;
    }

    /// The instant at which [`Receiver::sample`] is next due.
    pub fn next_sample(&self, format: &Format) -> Nanos {
        let Some(frame) = &self.frame else {
            return NEVER;
        };
        let half_bits = 2 * u64::from(frame.bit_count) + 1;
        frame.start + format.half_bit.time_of(half_bits)
    }

    /// Samples the line, and gives the character if that has completed one.
    pub fn sample(&mut self, format: &Format) -> Option<Character> {
        let mut frame = self.frame.take()?;
        // A space that is over by the middle of the start bit was only noise.
        if frame.bit_count == 0 && self.is_at_mark {
            return None;
        }
        frame.bits |= u16::from(self.is_at_mark) << frame.bit_count;
        frame.bit_count += 1;
        if frame.bit_count == format.bit_count() {
            return Some(format.decode(frame.bits));
        }
        self.frame = Some(frame);
        None
    }
}
