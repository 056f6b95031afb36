//! Time tags: what each counts from, and their dates and durations.

use std::fmt;
use std::sync::Arc;

use super::argument::Quoted;
use crate::date::{Date, SECOND, clock_fields, digits, split_fraction};
use crate::text::shown;
use flatsat_base::refuse;
use flatsat_base::{Error, Result};

/// Nanoseconds in a day.
pub const DAY: u64 = 86_400 * SECOND;

/// Durations are shorter than this, which is all that `dddThh:mm:ss` can write.
const MAX_DAYS: u64 = 1000;

/// When a step happens. Offsets are in nanoseconds.
#[derive(Clone, Debug, PartialEq)]
pub enum Tag {
    /// A SeqN step that should have a tag and has none.
    Missing,
    Immediate,
    Hardware,
    Absolute(Date),
    PreviousStart(u64),
    PreviousEnd(u64),
    Epoch(i64),
    Block(i64),
    /// From the ground epoch of this name.
    Ground(Box<(Arc<str>, i64)>),
}

/// The date of an absolute tag. Without a time of day it has more likely been cut short than meant for midnight.
pub fn date(text: &str) -> Result<Date> {
    let date = text.parse()?;
    if !text.contains(':') {
        refuse!(
            "the date `{}` needs a time of day, as in 2024-123T04:05:06",
            shown(text)
        );
    }
    Ok(date)
}

/// Reads `hh:mm:ss[.f]`, `dddThh:mm:ss[.f]` or plain seconds, as nanoseconds.
pub fn duration(text: &str) -> Result<u64> {
    if text.starts_with(['+', '-']) {
        refuse!(
            "the time `{}` counts from the previous command, so it takes no sign",
            shown(text)
        );
    }
    offset(text).map(i64::unsigned_abs)
}

/// Reads a duration that may have a sign.
pub fn offset(text: &str) -> Result<i64> {
    let size = magnitude(text.strip_prefix(['+', '-']).unwrap_or(text));
    let size = size.map_err(|error| error.about(format!("time `{}`", shown(text))))? as i64;
    Ok(if text.starts_with('-') { -size } else { size })
}

fn magnitude(text: &str) -> Result<u64> {
    let malformed = || {
        Error::new("write hh:mm:ss, dddThh:mm:ss or plain seconds, with any decimals after a point")
    };
    let (whole, nanoseconds) = split_fraction(text)?;
    let seconds = if !whole.is_empty() && whole.bytes().all(|byte| byte.is_ascii_digit()) {
        // `0130` may well be a clock time that has lost its colons.
        if whole.len() > 1 && whole.starts_with('0') {
            refuse!("plain seconds take no leading zero; write hh:mm:ss if that is what is meant");
        }
        whole.parse().unwrap_or(u64::MAX)
    } else {
        let (days, clock) = whole.split_once(['T', 't']).unwrap_or(("0", whole));
        let days = digits(days, 1..=9).ok_or_else(malformed)?;
        let [hours, minutes, seconds] = clock_fields(clock).ok_or_else(malformed)?;
        if minutes > 59 || seconds > 59 {
            refuse!("minutes and seconds go up to 59");
        }
        if days > 0 && hours > 23 {
            refuse!("after a number of days, hours go up to 23");
        }
        ((days * 24 + hours) * 60 + minutes) * 60 + seconds
    };
    if seconds >= MAX_DAYS * DAY / SECOND {
        refuse!("a duration must be shorter than {MAX_DAYS} days");
    }
    Ok(seconds * SECOND + nanoseconds)
}

fn clock(nanoseconds: u64) -> String {
    let days = if nanoseconds < DAY {
        String::new()
    } else {
        format!("{:03}T", nanoseconds / DAY)
    };
    let seconds = nanoseconds % DAY / SECOND;
    let fraction = format!(".{:09}", nanoseconds % SECOND);
    let fraction = fraction.trim_end_matches('0').trim_end_matches('.');
    format!(
        "{days}{:02}:{:02}:{:02}{fraction}",
        seconds / 3600,
        seconds / 60 % 60,
        seconds % 60
    )
}

/// As SeqN writes it. F Prime's wait after the previous command's end, which SeqN lacks, is `C+hh:mm:ss`.
impl fmt::Display for Tag {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let signed = |offset: i64| {
            format!(
                "{}{}",
                if offset < 0 { '-' } else { '+' },
                clock(offset.unsigned_abs())
            )
        };
        f.pad(&match self {
            Self::Missing => "(no time tag)".to_owned(),
            Self::Immediate => "(immediate)".to_owned(),
            Self::Hardware => "(hardware)".to_owned(),
            Self::Absolute(date) => format!("A{date:#}"),
            Self::PreviousStart(wait) => format!("R{}", clock(*wait)),
            Self::PreviousEnd(0) => "C".to_owned(),
            Self::PreviousEnd(wait) => format!("C+{}", clock(*wait)),
            Self::Epoch(offset) => format!("E{}", signed(*offset)),
            Self::Block(offset) => format!("B{}", signed(*offset)),
            Self::Ground(epoch) => format!("G{} {}", signed(epoch.1), Quoted(&epoch.0)),
        })
    }
}
