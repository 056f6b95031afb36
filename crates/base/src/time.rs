//! Instants, durations and clocks that never drift.

use serde::{Deserialize, Serialize};

use crate::refuse;
use crate::{Error, Result};

/// Nanoseconds: an instant counted from the craft's creation, or a duration.
pub type Nanos = u64;

/// The instant of what is not going to happen.
pub const NEVER: Nanos = u64::MAX;
pub const MICROSECOND: Nanos = 1_000;
pub const MILLISECOND: Nanos = 1_000_000;
pub const SECOND: Nanos = 1_000_000_000;
pub const DAY: Nanos = 86_400 * SECOND;

/// The longest duration, and the last instant to which a craft runs: ten years.
pub const MAX_TIME: Nanos = 3_653 * DAY;

const TIME_UNITS: [(&str, u64); 8] = [
    ("ns", 1),
    ("us", MICROSECOND),
    ("µs", MICROSECOND),
    ("ms", MILLISECOND),
    ("s", SECOND),
    ("min", 60 * SECOND),
    ("h", 3_600 * SECOND),
    ("d", DAY),
];
const FREQUENCY_UNITS: [(&str, u64); 4] = [
    ("Hz", 1),
    ("kHz", 1_000),
    ("MHz", 1_000_000),
    ("GHz", 1_000_000_000),
];

/// The time between a clock's ticks, as an exact ratio of nanoseconds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Period {
    numerator: u64,
    denominator: u64,
}

impl Period {
    /// Reads a frequency such as `1.6128 MHz` or a period such as `1/15 s`.
    pub fn parse(text: &str) -> Result<Self> {
        let (number, unit) = quantity(text)?;
        // Only the case of the prefix means anything: `mHz` is not `MHz`.
        let spelt = |name: &str| name.eq_ignore_ascii_case(unit) && !unit.starts_with('m');
        let (numerator, denominator) = match FREQUENCY_UNITS.iter().find(|(name, _)| spelt(name)) {
            Some(&(_, hertz)) => (number.1 * u128::from(SECOND), number.0 * u128::from(hertz)),
            None => (
                number.0 * u128::from(time_unit(text, unit, &FREQUENCY_UNITS)?),
                number.1,
            ),
        };
        Self::reduced(numerator, denominator).map_err(|error| error.about(format!("`{text}`")))
    }

    /// `count` ticks in `nanoseconds`.
    pub fn new(nanoseconds: Nanos, count: u64) -> Result<Self> {
        Self::reduced(nanoseconds.into(), count.into())
    }

    fn reduced(numerator: u128, denominator: u128) -> Result<Self> {
        if numerator == 0 || denominator == 0 {
            refuse!("a frequency or period must be above zero");
        }
        if numerator < denominator || numerator / denominator > MAX_TIME.into() {
            refuse!("a period must be from 1 ns (1 GHz) to {} d", MAX_TIME / DAY);
        }
        let (mut divisor, mut rest) = (numerator, denominator);
        while rest != 0 {
            (divisor, rest) = (rest, divisor % rest);
        }
        match (
            u64::try_from(numerator / divisor),
            u64::try_from(denominator / divisor),
        ) {
            (Ok(numerator), Ok(denominator)) => Ok(Self {
                numerator,
                denominator,
            }),
            _ => refuse!("too many digits"),
        }
    }

    /// The time of tick `n`, where tick 0 is at 0.
    #[inline]
    pub fn time_of(self, n: u64) -> Nanos {
        match n.checked_mul(self.numerator) {
            Some(product) => product / self.denominator,
            None => {
                narrow(u128::from(n) * u128::from(self.numerator) / u128::from(self.denominator))
            }
        }
    }

    /// The first tick at or after `time`, which is also the number of ticks before it.
    #[inline]
    pub fn ticks_before(self, time: Nanos) -> u64 {
        match time.checked_mul(self.denominator) {
            Some(product) => product.div_ceil(self.numerator),
            None => narrow(
                (u128::from(time) * u128::from(self.denominator)).div_ceil(self.numerator.into()),
            ),
        }
    }
}

fn narrow(wide: u128) -> u64 {
    wide.try_into().unwrap_or(NEVER)
}

/// Reads a duration such as `20 us`, `1/15 s` or `7 d`, rounded down to a nanosecond.
pub fn parse_duration(text: &str) -> Result<Nanos> {
    let ((numerator, denominator), unit) = quantity(text)?;
    let nanoseconds = narrow(numerator * u128::from(time_unit(text, unit, &[])?) / denominator);
    if nanoseconds > MAX_TIME {
        refuse!("`{text}` is longer than the limit of {} d", MAX_TIME / DAY);
    }
    Ok(nanoseconds)
}

/// A time as seconds, for people and for JSON.
pub fn seconds(time: Nanos) -> f64 {
    time as f64 / SECOND as f64
}

/// Nanoseconds as seconds, with every digit.
pub fn exact_seconds(nanoseconds: i64) -> String {
    let (sign, size) = (
        if nanoseconds < 0 { "-" } else { "" },
        nanoseconds.unsigned_abs(),
    );
    format!("{sign}{}.{:09}", size / SECOND, size % SECOND)
}

/// Reads a time from time zero, which is negative before it.
pub fn parse_time(text: &str) -> Result<i64> {
    let (sign, size) = text
        .trim()
        .strip_prefix('-')
        .map_or((1, text), |size| (-1, size));
    Ok(sign * parse_duration(size)? as i64)
}

/// As [`parse_time`] reads it, in one word.
pub fn time_as_argument(nanoseconds: i64) -> String {
    format!(
        "{}s",
        exact_seconds(nanoseconds)
            .trim_end_matches('0')
            .trim_end_matches('.')
    )
}

fn time_unit(text: &str, unit: &str, others: &[(&str, u64)]) -> Result<u64> {
    let known = TIME_UNITS.iter().chain(others).map(|(name, _)| name);
    match TIME_UNITS
        .iter()
        .find(|(name, _)| name.eq_ignore_ascii_case(unit))
    {
        Some(&(_, nanoseconds)) => Ok(nanoseconds),
        None if unit.is_empty() => refuse!("`{text}` needs a unit, as in `{} s`", text.trim()),
        None => Err(Error::unknown("unit", unit, known).about(format!("`{text}`"))),
    }
}

/// Splits text into an exact ratio, with both parts below 2^64, and a unit.
fn quantity(text: &str) -> Result<((u128, u128), &str)> {
    let number = text.trim().trim_end_matches(char::is_alphabetic);
    let unit = &text.trim()[number.len()..];
    let (above, below) = number.split_once('/').unwrap_or((number, "1"));
    let ratio = decimal(above)
        .zip(decimal(below))
        .and_then(|(a, b)| a.0.checked_mul(b.1).zip(a.1.checked_mul(b.0)));
    match ratio {
        Some((numerator, denominator)) if denominator > 0 => {
            Ok(((numerator.into(), denominator.into()), unit))
        }
        _ => refuse!(
            "`{text}` is not a positive number of at most 19 digits with a unit, such as `1.5 s` or `1/15 s`"
        ),
    }
}

fn decimal(text: &str) -> Option<(u64, u64)> {
    let text = text.trim().replace('_', "");
    let (mantissa, exponent) = text.split_once(['e', 'E']).unwrap_or((&text, "0"));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let digits: u64 = format!("{whole}{fraction}").parse().ok()?;
    let exponent = exponent
        .parse::<i32>()
        .ok()?
        .checked_sub(fraction.len().try_into().ok()?)?;
    let scale = 10u64.checked_pow(exponent.unsigned_abs())?;
    Some(if exponent < 0 {
        (digits, scale)
    } else {
        (digits.checked_mul(scale)?, 1)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn durations_are_read_exactly() {
        let cases = [
            ("0.123 s", 123_000_000),
            ("1/15 s", 66_666_666),
            ("7d", 7 * DAY),
            (" 1e3 US ", MILLISECOND),
        ];
        for (text, nanoseconds) in cases {
            assert_eq!(parse_duration(text), Ok(nanoseconds), "{text}");
        }
        for text in [
            "",
            "5",
            "-1 s",
            "1/0 s",
            "9999 d",
            "1e400 s",
            "3 parsecs",
            "15 Hz",
            "1,5 s",
        ] {
            assert!(parse_duration(text).is_err(), "{text}");
        }
    }

    #[test]
    fn clocks_do_not_drift() {
        for (text, hertz) in [
            ("1.6128 MHz", 1_612_800),
            ("1/15 s", 15),
            ("128 Hz", 128),
            ("300 hz", 300),
        ] {
            let period = Period::parse(text).unwrap();
            assert_eq!(
                period.time_of(hertz * 86_400 * 3_000),
                3_000 * DAY,
                "{text}"
            );
            for tick in [1, 7, hertz * 86_400 * 3_000 + 1] {
                assert_eq!(period.ticks_before(period.time_of(tick)), tick);
                assert_eq!(period.ticks_before(period.time_of(tick) + 1), tick + 1);
            }
        }
    }

    #[test]
    fn impossible_clocks_are_refused() {
        for text in ["0 Hz", "0 s", "2 GHz", "1 mHz", "1e-18 Hz"] {
            assert!(Period::parse(text).is_err(), "{text}");
        }
    }
}
