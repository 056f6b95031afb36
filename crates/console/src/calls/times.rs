//! Reads an instant in any of the forms in which the web console's page shows one.
//!
//! *Time zero* is the instant at which the sequences start. A *flight* is one run of the emulated
//! spacecraft under its flight rules, and only a flight has dates.

use flatsat_base::time::{DAY, Nanos, SECOND, parse_duration};
use flatsat_base::{Error, Result, refuse};
use flatsat_formats::date::Date;
use flatsat_validate::progress;

use super::{Arguments, Context};

const MINUTE: Nanos = 60 * SECOND;
const HOUR: Nanos = 60 * MINUTE;

/// The argument `name`, in nanoseconds from time zero. Besides what [`Arguments::time`] takes, it
/// can be a date, or a clock's reading such as `1d 02:30:00.5`.
pub fn read(context: &Context, arguments: &Arguments, name: &str) -> Result<i64> {
    let text = arguments.text(name)?;
    let text = text.trim();
    let begins_with_year = text.split_once('-').is_some_and(|(year, _)| {
        year.len() == "2030".len() && year.bytes().all(|byte| byte.is_ascii_digit())
    });
    if begins_with_year {
        return time_of_date(context, text.parse()?);
    }
    if !text.contains(':') {
        return arguments.time(name);
    }
    let time = match text.strip_prefix('-') {
        Some(magnitude) => clock_reading(magnitude).map(|time| -time),
        None => clock_reading(text),
    };
    time.ok_or_else(|| Error::new(format!("`{text}` is not a time such as 1d 02:30:00.5")))
}

fn time_of_date(context: &Context, date: Date) -> Result<i64> {
    let simulation = &*context.simulation;
    let Some(date_now) = progress::date(simulation, &context.console.flight)? else {
        refuse!("this craft has no dates, as it flies no mission: give a time such as `90 s`");
    };
    let time = i128::from(simulation.since_zero(simulation.now())) + date.since(date_now);
    i64::try_from(time).map_err(|_| Error::new(format!("{date} is too far from the flight")))
}

/// Reads `[Nd ]HH:MM:SS[.fraction]`.
fn clock_reading(text: &str) -> Option<i64> {
    let (days, clock) = text.split_once('d').unwrap_or(("0", text));
    let fields: Vec<&str> = clock.split(':').collect();
    let [hours, minutes, seconds] = fields[..] else {
        return None;
    };
    let count = |field: &str| field.trim().parse::<u16>().ok().map(Nanos::from);
    let minutes = count(minutes)? * MINUTE;
    let seconds = parse_duration(&format!("{seconds} s")).ok()?;
    if minutes >= HOUR || seconds >= MINUTE {
        return None;
    }
    i64::try_from(count(days)? * DAY + count(hours)? * HOUR + minutes + seconds).ok()
}
