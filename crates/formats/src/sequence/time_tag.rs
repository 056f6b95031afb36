//! The time tags of a sequence's steps: what each counts from, and how its time is written.
//!
//! A *time tag* is the word before a command that says when it is due, such as `R00:00:10`. SeqN
//! and F Prime are the two text formats of sequences. An *epoch* is a date from which times count.

use std::fmt;
use std::sync::Arc;

use flatsat_base::time::{DAY, SECOND};
use flatsat_base::{Error, Result, refuse};

use super::argument::quoted;
use crate::date::Date;
use crate::date::parse::{ClockTime, is_all_digits, parse_digits, split_fraction};
use crate::text::shown;

/// Durations are shorter than this, which is all that `dddThh:mm:ss` can write.
const DURATION_LIMIT_DAYS: u64 = 1000;

const SECONDS_PER_DAY: u64 = DAY / SECOND;

/// When a step is due. Offsets are in nanoseconds, and the letters are those of SeqN.
#[derive(Clone, Debug, PartialEq)]
pub enum TimeTag {
    /// A SeqN step that should have a tag has none.
    Missing,
    /// The step is carried out as soon as it is received.
    Immediate,
    /// The step is carried out by hardware as soon as it is received.
    Hardware,
    /// `A`: at a date.
    Absolute(Date),
    /// `R`: this long after the previous step started.
    PreviousStart(u64),
    /// `C`: this long after the previous step completed. In SeqN the wait is always zero.
    PreviousEnd(u64),
    /// `E`: at an offset from the sequence's epoch.
    Epoch(i64),
    /// `B`: at an offset from the start of the sequence.
    Block(i64),
    /// `G`: at an offset from an epoch that only the ground system knows.
    Ground(Box<GroundTime>),
}

#[derive(Clone, Debug, PartialEq)]
pub struct GroundTime {
    pub epoch_name: Arc<str>,
    pub offset: i64,
}

/// Parses the date of an absolute tag. A date without a time of day is refused, as it has more
/// likely been cut short than meant for midnight.
pub fn parse_date(text: &str) -> Result<Date> {
    let date = text.parse()?;
    if !text.contains(':') {
        refuse!(
            "the date `{}` needs a time of day, as in 2024-123T04:05:06",
            shown(text)
        );
    }
    Ok(date)
}

/// Parses the wait after a previous step, which has no sign, as nanoseconds.
pub fn parse_wait(text: &str) -> Result<u64> {
    if text.starts_with(['+', '-']) {
        refuse!(
            "the time `{}` counts from the previous command, so it takes no sign",
            shown(text)
        );
    }
    parse_offset(text).map(i64::unsigned_abs)
}

/// Parses a duration that may have a sign, as nanoseconds.
pub fn parse_offset(text: &str) -> Result<i64> {
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    let magnitude =
        parse_duration(unsigned).map_err(|error| error.about(format!("time `{}`", shown(text))))?;
    let magnitude = magnitude as i64;
    Ok(if text.starts_with('-') {
        -magnitude
    } else {
        magnitude
    })
}

/// Parses `hh:mm:ss`, `dddThh:mm:ss` or plain seconds, each with any decimals, as nanoseconds.
fn parse_duration(text: &str) -> Result<u64> {
    let (whole, nanoseconds) = split_fraction(text)?;
    let seconds = if is_all_digits(whole) {
        parse_plain_seconds(whole)?
    } else {
        parse_days_and_clock(whole)?
    };
    if seconds >= DURATION_LIMIT_DAYS * SECONDS_PER_DAY {
        refuse!("a duration must be shorter than {DURATION_LIMIT_DAYS} days");
    }
    Ok(seconds * SECOND + nanoseconds)
}

fn parse_plain_seconds(digits: &str) -> Result<u64> {
    // `0130` may well be a clock time that has lost its colons.
    if digits.len() > 1 && digits.starts_with('0') {
        refuse!("plain seconds take no leading zero; write hh:mm:ss if that is what is meant");
    }
    Ok(digits.parse().unwrap_or(u64::MAX))
}

/// Parses `hh:mm:ss` or `dddThh:mm:ss` as seconds.
fn parse_days_and_clock(text: &str) -> Result<u64> {
    let malformed = || {
        Error::new("write hh:mm:ss, dddThh:mm:ss or plain seconds, with any decimals after a point")
    };
    let (days, clock) = text.split_once(['T', 't']).unwrap_or(("0", text));
    let days = parse_digits(days, 1..=9).ok_or_else(malformed)?;
    let clock = ClockTime::parse(clock).ok_or_else(malformed)?;
    if clock.minutes > 59 || clock.seconds > 59 {
        refuse!("minutes and seconds go up to 59");
    }
    if days > 0 && clock.hours > 23 {
        refuse!("after a number of days, hours go up to 23");
    }
    Ok(days * SECONDS_PER_DAY + clock.total_seconds())
}

/// Writes `hh:mm:ss`, with days before it and decimals after it if the duration has any.
fn format_duration(nanoseconds: u64) -> String {
    let mut text = String::new();
    if nanoseconds >= DAY {
        text += &format!("{:03}T", nanoseconds / DAY);
    }
    let seconds = nanoseconds % DAY / SECOND;
    text += &format!(
        "{:02}:{:02}:{:02}",
        seconds / 3600,
        seconds / 60 % 60,
        seconds % 60
    );
    let fraction = nanoseconds % SECOND;
    if fraction > 0 {
        text += format!(".{fraction:09}").trim_end_matches('0');
    }
    text
}

fn format_offset(nanoseconds: i64) -> String {
    let sign = if nanoseconds < 0 { '-' } else { '+' };
    format!("{sign}{}", format_duration(nanoseconds.unsigned_abs()))
}

/// Writes the tag as SeqN does. F Prime's wait after the previous command's end, which SeqN lacks,
/// is written `C+hh:mm:ss`.
impl fmt::Display for TimeTag {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let text = match self {
            Self::Missing => "(no time tag)".to_owned(),
            Self::Immediate => "(immediate)".to_owned(),
            Self::Hardware => "(hardware)".to_owned(),
            Self::Absolute(date) => format!("A{date:#}"),
            Self::PreviousStart(wait) => format!("R{}", format_duration(*wait)),
            Self::PreviousEnd(0) => "C".to_owned(),
            Self::PreviousEnd(wait) => format!("C+{}", format_duration(*wait)),
            Self::Epoch(offset) => format!("E{}", format_offset(*offset)),
            Self::Block(offset) => format!("B{}", format_offset(*offset)),
            Self::Ground(time) => format!(
                "G{} {}",
                format_offset(time.offset),
                quoted(&time.epoch_name)
            ),
        };
        f.pad(&text)
    }
}
