//! UTC dates, exact to the nanosecond, between which time is counted with its leap seconds.

use std::fmt;
use std::str::FromStr;
use std::sync::LazyLock;

use hifitime::leap_seconds::LatestLeapSeconds;
use hifitime::{Duration, Epoch};

use super::text::shown;
use flatsat_base::refuse;
use flatsat_base::{Error, Result};

/// Nanoseconds in a second.
pub(super) const SECOND: u64 = 1_000_000_000;

/// Seconds in a day without a leap second.
const DAY: i64 = 86_400;

/// Seconds from 1900, where hifitime counts from, to 1970.
const POSIX_ORIGIN: i64 = 2_208_988_800;

/// The POSIX time of the midnight that ended each leap second.
static LEAP_MIDNIGHTS: LazyLock<Vec<i64>> = LazyLock::new(|| {
    // The first entry sets the offset with which UTC began in 1972.
    let leaps = LatestLeapSeconds::default()
        .filter(|leap| leap.announced_by_iers)
        .skip(1);
    leaps
        .map(|leap| leap.timestamp_tai_s as i64 - POSIX_ORIGIN)
        .collect()
});

/// An instant of the years 0001 to 9999.
///
/// hifitime gives the calendar and the table of leap seconds. Its own epochs cannot name a second 60.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, serde::Deserialize,
)]
pub struct Date {
    /// Elapsed since 1970 began, leap seconds included.
    seconds: i64,
    nanosecond: u32,
}

impl Date {
    /// Nanoseconds elapsed since `earlier`; negative if that is later.
    pub fn since(self, earlier: Date) -> i128 {
        self.elapsed() - earlier.elapsed()
    }

    /// The date when `nanoseconds` have elapsed, held within the years 0001 to 9999.
    #[must_use]
    pub fn after(self, nanoseconds: i128) -> Date {
        const YEAR_1: i64 = -62_135_596_800;
        const YEAR_10000: i64 = 253_402_300_800;
        let [first, end] = [YEAR_1, YEAR_10000].map(|posix| Self::from_posix(posix, 0).elapsed());
        let elapsed = self
            .elapsed()
            .saturating_add(nanoseconds)
            .clamp(first, end - 1);
        let second = i128::from(SECOND);
        Self {
            seconds: elapsed.div_euclid(second) as i64,
            nanosecond: elapsed.rem_euclid(second) as u32,
        }
    }

    /// Nanoseconds since 1970 without leap seconds. As in POSIX, a second 60 reads as the second after it.
    pub fn posix_nanoseconds(self) -> i128 {
        let (posix, leaping) = self.posix_second();
        i128::from(posix + i64::from(leaping)) * i128::from(SECOND) + i128::from(self.nanosecond)
    }

    fn elapsed(self) -> i128 {
        i128::from(self.seconds) * i128::from(SECOND) + i128::from(self.nanosecond)
    }

    fn from_posix(posix: i64, nanosecond: u32) -> Self {
        Self {
            seconds: posix + LEAP_MIDNIGHTS.partition_point(|&midnight| midnight <= posix) as i64,
            nanosecond,
        }
    }

    /// The POSIX second, and whether the date is really in the leap second that follows it.
    fn posix_second(self) -> (i64, bool) {
        let starts = LEAP_MIDNIGHTS
            .iter()
            .zip(0..)
            .map(|(midnight, earlier_leaps)| midnight + earlier_leaps);
        let begun = starts.take_while(|&start| start <= self.seconds);
        (
            self.seconds - begun.clone().count() as i64,
            begun.last() == Some(self.seconds),
        )
    }
}

/// The POSIX time at which a day begins, if the calendar has that day.
fn midnight(year: i32, month: u8, day: u8) -> Option<i64> {
    // hifitime walks through every year from 1900; the calendar repeats after 400.
    const CYCLE: i64 = 146_097 * DAY;
    let cycles = (year - 1900).div_euclid(400);
    let epoch =
        Epoch::maybe_from_gregorian_tai(year - 400 * cycles, month, day, 0, 0, 0, 0).ok()?;
    let seconds = epoch.to_tai_duration().total_nanoseconds() / i128::from(SECOND);
    Some(seconds as i64 + i64::from(cycles) * CYCLE - POSIX_ORIGIN)
}

fn year_of(posix: i64) -> i32 {
    let since_1900 =
        Duration::from_total_nanoseconds(i128::from(posix + POSIX_ORIGIN) * i128::from(SECOND));
    Epoch::from_tai_duration(since_1900).to_gregorian_tai().0
}

/// The value of so many decimal digits and nothing else.
pub(super) fn digits(text: &str, count: std::ops::RangeInclusive<usize>) -> Option<u64> {
    (count.contains(&text.len()) && text.bytes().all(|byte| byte.is_ascii_digit()))
        .then(|| text.parse().ok())?
}

/// Cuts the fraction of a second off a time, and gives it in nanoseconds.
pub(super) fn split_fraction(text: &str) -> Result<(&str, u64)> {
    let Some((whole, fraction)) = text.split_once('.') else {
        return Ok((text, 0));
    };
    if fraction.is_empty() || !fraction.bytes().all(|byte| byte.is_ascii_digit()) {
        refuse!("only digits may follow the decimal point");
    }
    if fraction.trim_end_matches('0').len() > 9 {
        refuse!("times are kept to the nanosecond, which is nine decimals");
    }
    let padded = fraction.bytes().chain(std::iter::repeat(b'0')).take(9);
    Ok((
        whole,
        padded.fold(0, |value, digit| value * 10 + u64::from(digit - b'0')),
    ))
}

/// The fields of `hh:mm:ss`, whatever their values.
pub(super) fn clock_fields(text: &str) -> Option<[u64; 3]> {
    let (hours, rest) = text.split_once(':')?;
    let (minutes, seconds) = rest.split_once(':')?;
    Some([
        digits(hours, 1..=2)?,
        digits(minutes, 2..=2)?,
        digits(seconds, 2..=2)?,
    ])
}

fn malformed() -> Error {
    Error::new("write a UTC date as 2024-123T04:05:06 or 2024-05-02T04:05:06")
}

fn parse_day(text: &str) -> Result<i64> {
    let field = |text, count| digits(text, count..=count).ok_or_else(malformed);
    let (year, rest) = text.split_once('-').ok_or_else(malformed)?;
    let year = field(year, 4)? as i32;
    let posix = match rest.split_once('-') {
        Some((month, day)) => midnight(year, field(month, 2)? as u8, field(day, 2)? as u8),
        None => {
            let day = field(rest, 3)? as i64;
            midnight(year, 1, 1)
                .map(|start| start + (day - 1) * DAY)
                .filter(|&posix| year_of(posix) == year)
        }
    };
    posix
        .filter(|_| year > 0)
        .ok_or_else(|| Error::new(format!("the year {year:04} has no day {rest}")))
}

fn parse(text: &str) -> Result<Date> {
    let text = text
        .strip_suffix(['Z', 'z'])
        .or_else(|| text.strip_suffix("+00:00"))
        .unwrap_or(text);
    let (day, time) = text
        .split_once(['T', 't', ' '])
        .unwrap_or((text, "00:00:00"));
    let midnight = parse_day(day)?;
    let (clock, nanosecond) = split_fraction(time)?;
    let [hour, minute, second] = clock_fields(clock).ok_or_else(malformed)?;
    if hour > 23 || minute > 59 || second > 60 {
        refuse!("hours go up to 23, and minutes and seconds to 59");
    }
    let posix = midnight + (hour * 3600 + minute * 60 + second) as i64;
    let date = Date::from_posix(posix, nanosecond as u32);
    match second {
        60 if LEAP_MIDNIGHTS.contains(&posix) => Ok(date.after(-i128::from(SECOND))),
        60 => refuse!("there was no leap second then, so seconds go up to 59"),
        _ => Ok(date),
    }
}

impl FromStr for Date {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        parse(text.trim_ascii()).map_err(|error| error.about(format!("date `{}`", shown(text))))
    }
}

/// The day-of-year form, cut to milliseconds. `{:#}` keeps every decimal that the date has.
impl fmt::Display for Date {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (posix, leaping) = self.posix_second();
        let year = year_of(posix);
        let day = (posix - midnight(year, 1, 1).ok_or(fmt::Error)?) / DAY + 1;
        let time = posix.rem_euclid(DAY);
        let (hour, minute, second) = (time / 3600, time / 60 % 60, time % 60 + i64::from(leaping));
        let decimals = format!("{:09}", self.nanosecond);
        let kept = if f.alternate() {
            decimals.trim_end_matches('0').len().max(3)
        } else {
            3
        };
        f.pad(&format!(
            "{year:04}-{day:03}T{hour:02}:{minute:02}:{second:02}.{}",
            &decimals[..kept]
        ))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::sequence::tests::seeded;

    const S: i128 = SECOND as i128;

    fn date(text: &str) -> Date {
        text.parse().unwrap()
    }

    #[test]
    fn every_form_names_the_same_instant() {
        for text in [
            "2024-123T00:00:00",
            "2024-05-02T00:00:00.000Z",
            "2024-05-02 00:00:00",
            "2024-05-02",
            "2024-123",
        ] {
            assert_eq!(date(text).posix_nanoseconds(), 1_714_608_000 * S, "{text}");
        }
        assert_eq!(
            date("2015-075T22:32:40.123").posix_nanoseconds(),
            1_426_545_160_123_000_000
        );
    }

    #[test]
    fn a_leap_second_is_counted_and_shown() {
        let before = date("2016-366T23:59:59.5");
        let shown = [0, 1, 2].map(|seconds| before.after(seconds * S).to_string());
        assert_eq!(
            shown,
            [
                "2016-366T23:59:59.500",
                "2016-366T23:59:60.500",
                "2017-001T00:00:00.500"
            ]
        );
        assert_eq!(date("2016-12-31T23:59:60.5Z"), before.after(S));
        assert_eq!(before.since(date("2017-001T00:00:00.5")), -2 * S);
        assert_eq!(
            date("2016-366T23:59:60").posix_nanoseconds(),
            date("2017-001").posix_nanoseconds()
        );
        assert_eq!(
            date("2017-001").since(date("1971-001")),
            (16_802 * 86_400 + 27) * S
        );
    }

    #[test]
    fn far_years_keep_the_gregorian_calendar() {
        assert_eq!(date("0001-001").posix_nanoseconds(), -62_135_596_800 * S);
        assert_eq!(
            date("9999-12-31T23:59:59").posix_nanoseconds(),
            253_402_300_799 * S
        );
        assert_eq!(date("1600-02-29").to_string(), "1600-060T00:00:00.000");
        assert_eq!(date("2500-03-01").to_string(), "2500-060T00:00:00.000");
        assert_eq!(
            date("2024-001").after(i128::MAX).to_string(),
            "9999-365T23:59:59.999"
        );
        assert_eq!(
            date("1924-001").after(i128::MIN).to_string(),
            "0001-001T00:00:00.000"
        );
    }

    #[test]
    fn a_date_that_never_was_is_refused() {
        for (text, cause) in [
            ("2023-366", "no day 366"),
            ("2024-000", "no day 000"),
            ("2100-02-29", "no day 02-29"),
            ("0000-001", "no day 001"),
            ("2015-365T23:59:60", "no leap second"),
            ("1971-365T23:59:60", "no leap second"),
            ("2016-366T23:58:60", "no leap second"),
            ("2024-001T24:00:00", "up to 23"),
            ("2024-001T00:00:00.0000000001", "nanosecond"),
            ("2024-05-02T04:05:06+02:00", "UTC"),
            ("01/02/2024", "2024-123T"),
        ] {
            let message = text.parse::<Date>().unwrap_err().to_string();
            assert!(message.contains(cause), "{message}");
        }
    }

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn elapsed_time_and_text_round_trip(step in prop_oneof![-3 * S..3 * S, -60_000_000_000 * S..250_000_000_000 * S]) {
            let start = date("2016-366T23:59:60");
            let end = start.after(step);
            prop_assert_eq!(end.since(start), step);
            prop_assert_eq!(date(&format!("{end:#}")), end);
        }
    }
}
