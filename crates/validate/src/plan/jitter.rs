//! Jitter: a random delay for each timed command, which shows whether a sequence is safe only with
//! exact timing.

use std::fmt;
use std::str::FromStr;

use flatsat_base::time::{MICROSECOND, parse_time, time_as_argument};
use flatsat_base::{Error, Result};
use sha2::{Digest, Sha256};

/// A range from which each timed command draws a delay of its own, uniformly. As text it is
/// `FROM..TO` or `FROM..TO,SEED`, such as `-1s..2s`.
// The `Debug` form is hashed into the checkpoints from which runs resume, so the names are fixed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Jitter {
    /// The smallest delay, in nanoseconds. A negative delay makes a command early.
    pub least: i64,
    /// The largest delay, in nanoseconds.
    pub most: i64,
    /// The seed of the delays, in place of the flight's.
    pub seed: Option<u64>,
}

impl Jitter {
    /// The delay of the command at `index` in `queue`: the smallest delay, plus a whole number of
    /// microseconds.
    pub(crate) fn delay(self, flight_seed: u64, queue: usize, index: usize) -> i64 {
        let seed = self.seed.unwrap_or(flight_seed);
        let hash = Sha256::digest(format!("jitter {seed} {queue} {index}"));
        let (words, _) = hash.as_chunks();
        let choices = self.least.abs_diff(self.most) / MICROSECOND + 1;
        let microseconds = u64::from_le_bytes(words[0]) % choices;
        self.least + (microseconds * MICROSECOND) as i64
    }

    fn parse(text: &str) -> Option<Self> {
        let (range, seed) = match text.split_once(',') {
            Some((range, seed)) => (range, Some(seed.trim().parse().ok()?)),
            None => (text, None),
        };
        let (least, most) = range.split_once("..")?;
        let least = parse_time(least).ok()?;
        let most = parse_time(most).ok()?;
        (least <= most).then_some(Self { least, most, seed })
    }
}

impl FromStr for Jitter {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let message =
            "expected two times in order, such as -1s..2s, and perhaps a comma and a seed";
        Self::parse(text).ok_or_else(|| Error::new(message))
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
        if let Some(seed) = self.seed {
            write!(f, ",{seed}")?;
        }
        Ok(())
    }
}
