//! Commands that come early or late by chance.

use std::fmt;
use std::str::FromStr;

use sha2::{Digest, Sha256};

use flatsat_base::refuse;
use flatsat_base::time::{MICROSECOND, parse_time, time_as_argument};
use flatsat_base::{Error, Result};

/// Each timed command is moved by a time of its own, drawn evenly from `least` to `most` nanoseconds.
#[derive(Clone, Copy, Debug)]
pub struct Jitter {
    pub least: i64,
    pub most: i64,
    /// In place of the craft's.
    pub seed: Option<u64>,
}

impl Jitter {
    /// That of the command at a position in a queue, in whole microseconds from the least.
    pub fn delay(self, usual_seed: u64, queue: usize, index: usize) -> i64 {
        let hash = Sha256::digest(format!(
            "jitter {} {queue} {index}",
            self.seed.unwrap_or(usual_seed)
        ));
        let steps = self.least.abs_diff(self.most) / MICROSECOND + 1;
        self.least + (u64::from_le_bytes(hash.as_chunks().0[0]) % steps * MICROSECOND) as i64
    }
}

impl FromStr for Jitter {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let (range, seed) = text.split_once(',').map_or((text, None), |(range, seed)| {
            (range, Some(seed.trim().parse()))
        });
        match (
            range
                .split_once("..")
                .map(|(least, most)| (parse_time(least), parse_time(most))),
            seed.transpose(),
        ) {
            (Some((Ok(least), Ok(most))), Ok(seed)) if least <= most => {
                Ok(Self { least, most, seed })
            }
            _ => refuse!(
                "expected two times in order, such as -1s..2s, and perhaps a comma and a seed"
            ),
        }
    }
}

impl fmt::Display for Jitter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{}..{}",
            time_as_argument(self.least),
            time_as_argument(self.most)
        )?;
        self.seed.iter().try_for_each(|seed| write!(f, ",{seed}"))
    }
}
