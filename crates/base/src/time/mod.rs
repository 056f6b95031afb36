//! Simulated time: instants and durations in nanoseconds, and clocks that never drift.
//!
//! Users write a time as a number and a unit, such as `20 us`, `1/15 s` or `1.6128 MHz`. The number
//! is parsed as an exact ratio, and never passes through a float.

mod divider;
mod exact;
mod period;
mod quantity;
#[cfg(test)]
mod tests;

pub use self::exact::{ExactTime, Fraction};
pub use self::period::Period;
use crate::Result;

/// Nanoseconds: an instant counted from the craft's creation, or a duration.
pub type Nanos = u64;

/// The instant of something that is not going to happen. It is later than any other.
pub const NEVER: Nanos = u64::MAX;

/// One microsecond.
pub const MICROSECOND: Nanos = 1_000;

/// One millisecond.
pub const MILLISECOND: Nanos = 1_000_000;

/// One second.
pub const SECOND: Nanos = 1_000_000_000;

/// One day of 86,400 seconds.
pub const DAY: Nanos = 86_400 * SECOND;

/// The longest duration, and the last instant to which a craft runs: ten years.
pub const MAX_TIME: Nanos = 3_653 * DAY;

/// Parses a duration such as `20 us`, `1/15 s` or `7 d`, and rounds it down to a nanosecond.
pub fn parse_duration(text: &str) -> Result<Nanos> {
    Ok(ExactTime::parse(text)?.nanoseconds)
}

/// Parses a duration that may have a minus sign, such as a time before the start of a command
/// sequence.
pub fn parse_time(text: &str) -> Result<i64> {
    match text.trim().strip_prefix('-') {
        Some(magnitude) => Ok(-(parse_duration(magnitude)? as i64)),
        None => Ok(parse_duration(text)? as i64),
    }
}

/// A time in seconds, for people and for JSON. It may be rounded.
#[inline]
pub fn seconds(time: Nanos) -> f64 {
    time as f64 / SECOND as f64
}

/// Writes nanoseconds as seconds with all nine decimals, as in `-1.500000000`.
pub fn exact_seconds(nanoseconds: i64) -> String {
    let sign = if nanoseconds < 0 { "-" } else { "" };
    let magnitude = nanoseconds.unsigned_abs();
    format!("{sign}{}.{:09}", magnitude / SECOND, magnitude % SECOND)
}

/// Writes a time as one word of a command line, as in `-1.5s`. [`parse_time`] reads it back
/// exactly.
pub fn time_as_argument(nanoseconds: i64) -> String {
    let seconds = exact_seconds(nanoseconds);
    format!("{}s", seconds.trim_end_matches('0').trim_end_matches('.'))
}
