//! UTC dates that are exact to the nanosecond. The time between two dates includes leap seconds.
//!
//! POSIX time, which this module converts to and from, is the number of seconds since 1970 began
//! if every day is taken to have 86,400.

pub(crate) mod parse;
#[cfg(test)]
mod tests;

use std::fmt;
use std::sync::LazyLock;

use flatsat_base::time::SECOND;
use hifitime::leap_seconds::LatestLeapSeconds;
use hifitime::{Duration, Epoch};
use serde::{Deserialize, Serialize};

const NANOSECONDS_PER_SECOND: i128 = SECOND as i128;

/// The length of a day that has no leap second.
const SECONDS_PER_DAY: i64 = 86_400;

/// hifitime counts from 1900, and POSIX from 1970.
const SECONDS_FROM_1900_TO_1970: i64 = 2_208_988_800;

/// The POSIX time of the midnight that ended each leap second, in order.
static LEAP_MIDNIGHTS: LazyLock<Vec<i64>> = LazyLock::new(|| {
    LatestLeapSeconds::default()
        .filter(|leap| leap.announced_by_iers)
        // The first entry is no leap second, but the offset with which UTC began in 1972.
        .skip(1)
        .map(|leap| leap.timestamp_tai_s as i64 - SECONDS_FROM_1900_TO_1970)
        .collect()
});

/// An instant of the years 0001 to 9999. It is parsed from `2024-123T04:05:06` or from
/// `2024-05-02T04:05:06`.
///
/// hifitime gives the calendar and the table of leap seconds. Its `Epoch` is not used in place of
/// this type, because an `Epoch` cannot name a second 60.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Date {
    /// The seconds that have elapsed since 1970 began, leap seconds included.
    seconds: i64,
    nanosecond: u32,
}

/// The whole second of a date, in POSIX time.
struct PosixSecond {
    seconds: i64,
    /// Whether the date lies in the leap second after `seconds`, which POSIX time cannot name.
    is_leap_second: bool,
}

impl Date {
    /// The nanoseconds from `earlier` to this date. They are negative if `earlier` is later.
    pub fn since(self, earlier: Date) -> i128 {
        self.nanoseconds_since_1970() - earlier.nanoseconds_since_1970()
    }

    /// The date that is so many nanoseconds later, clamped to the years 0001 to 9999.
    #[must_use]
    pub fn after(self, nanoseconds: i128) -> Date {
        const POSIX_START_OF_YEAR_1: i64 = -62_135_596_800;
        const POSIX_START_OF_YEAR_10000: i64 = 253_402_300_800;
        let earliest = Self::from_posix(POSIX_START_OF_YEAR_1, 0).nanoseconds_since_1970();
        let latest = Self::from_posix(POSIX_START_OF_YEAR_10000, 0).nanoseconds_since_1970() - 1;
        let elapsed = self
            .nanoseconds_since_1970()
            .saturating_add(nanoseconds)
            .clamp(earliest, latest);
        Self {
            seconds: elapsed.div_euclid(NANOSECONDS_PER_SECOND) as i64,
            nanosecond: elapsed.rem_euclid(NANOSECONDS_PER_SECOND) as u32,
        }
    }

    /// The date as POSIX time, in nanoseconds. POSIX has no leap seconds, so 23:59:60 gives the
    /// same number as the 00:00:00 that follows it.
    pub fn posix_nanoseconds(self) -> i128 {
        let posix = self.posix_second();
        let seconds = posix.seconds + i64::from(posix.is_leap_second);
        i128::from(seconds) * NANOSECONDS_PER_SECOND + i128::from(self.nanosecond)
    }

    fn nanoseconds_since_1970(self) -> i128 {
        i128::from(self.seconds) * NANOSECONDS_PER_SECOND + i128::from(self.nanosecond)
    }

    fn from_posix(posix_seconds: i64, nanosecond: u32) -> Self {
        let leap_seconds = LEAP_MIDNIGHTS.partition_point(|&midnight| midnight <= posix_seconds);
        Self {
            seconds: posix_seconds + leap_seconds as i64,
            nanosecond,
        }
    }

    fn posix_second(self) -> PosixSecond {
        let mut leap_seconds_begun = 0;
        let mut is_leap_second = false;
        for midnight in LEAP_MIDNIGHTS.iter() {
            let leap_second_start = midnight + leap_seconds_begun;
            if leap_second_start > self.seconds {
                break;
            }
            is_leap_second = leap_second_start == self.seconds;
            leap_seconds_begun += 1;
        }
        PosixSecond {
            seconds: self.seconds - leap_seconds_begun,
            is_leap_second,
        }
    }
}

/// The POSIX time at which a day begins, or `None` if the calendar has no such day.
fn posix_midnight(year: i32, month: u8, day: u8) -> Option<i64> {
    // hifitime walks through every year from 1900, which is slow for far years. The Gregorian
    // calendar repeats, so the year is first moved into the cycle that begins in 1900.
    const YEARS_PER_CYCLE: i32 = 400;
    const SECONDS_PER_CYCLE: i64 = 146_097 * SECONDS_PER_DAY;
    let cycles = (year - 1900).div_euclid(YEARS_PER_CYCLE);
    let near_year = year - YEARS_PER_CYCLE * cycles;
    let epoch = Epoch::maybe_from_gregorian_tai(near_year, month, day, 0, 0, 0, 0).ok()?;
    let seconds_since_1900 = epoch.to_tai_duration().total_nanoseconds() / NANOSECONDS_PER_SECOND;
    Some(
        seconds_since_1900 as i64 + i64::from(cycles) * SECONDS_PER_CYCLE
            - SECONDS_FROM_1900_TO_1970,
    )
}

fn year_of(posix_seconds: i64) -> i32 {
    let seconds_since_1900 = i128::from(posix_seconds + SECONDS_FROM_1900_TO_1970);
    let since_1900 = Duration::from_total_nanoseconds(seconds_since_1900 * NANOSECONDS_PER_SECOND);
    let (year, ..) = Epoch::from_tai_duration(since_1900).to_gregorian_tai();
    year
}

/// Writes the day-of-year form, cut to milliseconds. `{:#}` keeps every decimal that the date has.
impl fmt::Display for Date {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const MIN_DECIMALS: usize = 3;
        let posix = self.posix_second();
        let year = year_of(posix.seconds);
        let start_of_year = posix_midnight(year, 1, 1).ok_or(fmt::Error)?;
        let day = (posix.seconds - start_of_year) / SECONDS_PER_DAY + 1;
        let second_of_day = posix.seconds.rem_euclid(SECONDS_PER_DAY);
        let hour = second_of_day / 3600;
        let minute = second_of_day / 60 % 60;
        let second = second_of_day % 60 + i64::from(posix.is_leap_second);

        let mut decimals = format!("{:09}", self.nanosecond);
        if f.alternate() {
            decimals.truncate(decimals.trim_end_matches('0').len().max(MIN_DECIMALS));
        } else {
            decimals.truncate(MIN_DECIMALS);
        }
        f.pad(&format!(
            "{year:04}-{day:03}T{hour:02}:{minute:02}:{second:02}.{decimals}"
        ))
    }
}
