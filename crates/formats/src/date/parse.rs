//! Parses a date. The helpers for its fields also serve the durations of sequences and of XTCE.
//!
//! POSIX time is the number of seconds since 1970 began, if every day is taken to have 86,400.

use std::ops::RangeInclusive;
use std::str::FromStr;

use flatsat_base::{Error, Result, refuse};

use super::{
    Date, LEAP_MIDNIGHTS, NANOSECONDS_PER_SECOND, SECONDS_PER_DAY, posix_midnight, year_of,
};
use crate::text::shown;

/// The decimals of a second that make a nanosecond.
const MAX_DECIMALS: usize = 9;

/// The fields of `hh:mm:ss`. Their ranges have not been checked.
pub struct ClockTime {
    pub hours: u64,
    pub minutes: u64,
    pub seconds: u64,
}

impl ClockTime {
    pub fn parse(text: &str) -> Option<Self> {
        let (hours, rest) = text.split_once(':')?;
        let (minutes, seconds) = rest.split_once(':')?;
        Some(Self {
            hours: parse_digits(hours, 1..=2)?,
            minutes: parse_digits(minutes, 2..=2)?,
            seconds: parse_digits(seconds, 2..=2)?,
        })
    }

    pub fn total_seconds(&self) -> u64 {
        self.hours * 3600 + self.minutes * 60 + self.seconds
    }
}

/// Whether `text` is one or more decimal digits, and nothing else.
pub fn is_all_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// Parses a number that has no sign, and whose count of digits lies in `allowed_lengths`.
pub fn parse_digits(text: &str, allowed_lengths: RangeInclusive<usize>) -> Option<u64> {
    if !allowed_lengths.contains(&text.len()) || !is_all_digits(text) {
        return None;
    }
    text.parse().ok()
}

/// Splits a time at its decimal point, into the text before it and the nanoseconds after it.
pub fn split_fraction(text: &str) -> Result<(&str, u64)> {
    let Some((whole, fraction)) = text.split_once('.') else {
        return Ok((text, 0));
    };
    if !is_all_digits(fraction) {
        refuse!("only digits may follow the decimal point");
    }
    if fraction.trim_end_matches('0').len() > MAX_DECIMALS {
        refuse!("times are kept to the nanosecond, which is nine decimals");
    }
    let mut nanoseconds = 0;
    for digit in fraction
        .bytes()
        .chain(std::iter::repeat(b'0'))
        .take(MAX_DECIMALS)
    {
        nanoseconds = nanoseconds * 10 + u64::from(digit - b'0');
    }
    Ok((whole, nanoseconds))
}

impl FromStr for Date {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        parse_date(text.trim_ascii())
            .map_err(|error| error.about(format!("date `{}`", shown(text))))
    }
}

fn parse_date(text: &str) -> Result<Date> {
    let without_zone = text
        .strip_suffix(['Z', 'z'])
        .or_else(|| text.strip_suffix("+00:00"))
        .unwrap_or(text);
    let (day, time) = without_zone
        .split_once(['T', 't', ' '])
        .unwrap_or((without_zone, "00:00:00"));
    let midnight = parse_day(day)?;
    let (clock, nanosecond) = split_fraction(time)?;
    let clock = ClockTime::parse(clock).ok_or_else(malformed_date)?;
    if clock.hours > 23 || clock.minutes > 59 || clock.seconds > 60 {
        refuse!("hours go up to 23, and minutes and seconds to 59");
    }
    let posix_seconds = midnight + clock.total_seconds() as i64;
    let date = Date::from_posix(posix_seconds, nanosecond as u32);
    if clock.seconds < 60 {
        return Ok(date);
    }
    // `LEAP_MIDNIGHTS` has the POSIX time of each midnight that followed a leap second.
    if !LEAP_MIDNIGHTS.contains(&posix_seconds) {
        refuse!("there was no leap second then, so seconds go up to 59");
    }
    // Adding up the fields has turned 23:59:60 into the following midnight, so go back one second.
    Ok(date.after(-NANOSECONDS_PER_SECOND))
}

/// Parses `yyyy-mm-dd` or `yyyy-ddd`, and gives the POSIX time at which that day begins.
fn parse_day(text: &str) -> Result<i64> {
    let field = |text, length| parse_digits(text, length..=length).ok_or_else(malformed_date);
    let (year, day_in_year) = text.split_once('-').ok_or_else(malformed_date)?;
    let year = field(year, 4)? as i32;
    let midnight = match day_in_year.split_once('-') {
        Some((month, day)) => posix_midnight(year, field(month, 2)? as u8, field(day, 2)? as u8),
        None => midnight_of_numbered_day(year, field(day_in_year, 3)? as i64),
    };
    match midnight {
        Some(midnight) if year > 0 => Ok(midnight),
        _ => refuse!("the year {year:04} has no day {day_in_year}"),
    }
}

/// The POSIX time at which a day begins, where 1 January is day 1.
fn midnight_of_numbered_day(year: i32, day: i64) -> Option<i64> {
    let midnight = posix_midnight(year, 1, 1)? + (day - 1) * SECONDS_PER_DAY;
    if year_of(midnight) == year {
        Some(midnight)
    } else {
        None
    }
}

fn malformed_date() -> Error {
    Error::new("write a UTC date as 2024-123T04:05:06 or 2024-05-02T04:05:06")
}
