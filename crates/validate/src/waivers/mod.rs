//! Reads files of waivers. A waiver accepts one violation of one rule, for a stated reason, so that
//! the flight can pass all the same.
//!
//! A waiver names the rule, the line of the sequence that the violation is reported on, and a
//! window of time in which the violation must lie.
//!
//! *Time zero* is the instant at which the sequences start, after the craft's boot.

mod matching;
mod objections;

use std::path::{Path, PathBuf};

use flatsat_base::time::{SECOND, parse_time};
use flatsat_base::{Error, Result, SourceLocation, files, refuse};
use flatsat_formats::date::Date;
use serde::Deserialize;

pub use self::matching::apply;
use crate::rules::RuleSet;
use crate::{FlightSpec, Time};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct WaiverFile {
    #[serde(default)]
    waiver: Vec<toml::Spanned<Entry>>,
}

/// A `[[waiver]]` as it is written.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Entry {
    rule: String,
    file: Option<PathBuf>,
    line: Option<usize>,
    from: toml::Value,
    to: toml::Value,
    #[serde(default)]
    open: bool,
    worst: Option<f64>,
    reason: String,
}

/// One end of a waiver's window.
#[derive(Clone, Copy)]
enum WindowEnd {
    FromZero(Time),
    Date(Date),
}

impl WindowEnd {
    fn read(value: &toml::Value) -> Result<Self> {
        let from_seconds = |seconds: f64| Self::FromZero((seconds * SECOND as f64).round() as Time);
        // In a time, a minus sign can only come first.
        let is_date = |text: &str| text.trim().rfind('-').is_some_and(|position| position > 0);
        Ok(match value {
            toml::Value::Integer(seconds) => from_seconds(*seconds as f64),
            toml::Value::Float(seconds) if seconds.is_finite() => from_seconds(*seconds),
            toml::Value::Datetime(date) => Self::Date(date.to_string().parse()?),
            toml::Value::String(text) if is_date(text) => Self::Date(text.parse()?),
            toml::Value::String(text) => Self::FromZero(parse_time(text)?),
            _ => refuse!(
                "`from` and `to` are seconds from the start, durations such as \"90 min\", or dates"
            ),
        })
    }

    /// Whether this is before `other`, whatever the date of time zero.
    fn is_surely_before(self, other: Self) -> bool {
        match (self, other) {
            (Self::FromZero(time), Self::FromZero(other_time)) => time < other_time,
            (Self::Date(date), Self::Date(other_date)) => date.since(other_date) < 0,
            _ => false,
        }
    }

    /// In nanoseconds from time zero, whose date is `zero`.
    fn time(self, zero: Date) -> i128 {
        match self {
            Self::FromZero(time) => time.into(),
            Self::Date(date) => date.since(zero),
        }
    }
}

/// The line on which a waiver's violation must be reported.
#[derive(Clone)]
enum WaivedLine {
    Line(SourceLocation),
    /// The violation has no line, as no command can be blamed for it.
    NoLine,
    /// The waiver names a sequence that is not being flown, and so accepts nothing.
    NotFlown,
}

/// A waiver that has been checked against the flight's rules and sequences.
#[derive(Clone)]
pub struct Waiver {
    /// Where the waiver itself is written.
    location: SourceLocation,
    rule: String,
    reason: String,
    waived_line: WaivedLine,
    from: WindowEnd,
    to: WindowEnd,
    /// Whether the waiver accepts a violation that had not ended when the run did.
    accepts_open: bool,
    /// The worst value that the rule's variable may reach.
    worst: Option<f64>,
}

/// Reads all the flight's files of waivers, and fails with all their errors at once. `flown` has
/// the sequences that were given, and those that they start.
pub fn read(spec: &FlightSpec, flown: &[PathBuf], rule_set: &RuleSet) -> Result<Vec<Waiver>> {
    let mut waivers = Vec::new();
    let mut errors = Vec::new();
    for path in &spec.waivers {
        let entries = read_entries(path).unwrap_or_else(|error| {
            errors.push(error);
            Vec::new()
        });
        for (location, entry) in entries {
            match entry.into_waiver(&location, &spec.sequences, flown, rule_set) {
                Ok(waiver) => waivers.push(waiver),
                Err(error) => errors.push(error.or_at(&location)),
            }
        }
    }
    Error::gather(errors)?;
    Ok(waivers)
}

fn read_entries(path: &Path) -> Result<Vec<(SourceLocation, Entry)>> {
    let text = files::read_text(path)?;
    let line_ends: Vec<usize> = text.match_indices('\n').map(|(offset, _)| offset).collect();
    let location_of = |offset: usize| SourceLocation {
        file: path.into(),
        line: 1 + line_ends.partition_point(|&end| end < offset),
    };
    let parsed: WaiverFile = toml::from_str(&text).map_err(|cause| {
        let offset = cause.span().map_or(0, |span| span.start);
        let has_single_brackets = text
            .get(offset..)
            .is_some_and(|rest| rest.starts_with("[waiver]"));
        let message = if has_single_brackets {
            "each waiver begins with `[[waiver]]`"
        } else {
            cause.message()
        };
        Error::new(message).or_at(&location_of(offset))
    })?;
    let mut entries = Vec::new();
    for entry in parsed.waiver {
        entries.push((location_of(entry.span().start), entry.into_inner()));
    }
    Ok(entries)
}

impl Entry {
    fn into_waiver(
        self,
        location: &SourceLocation,
        given: &[PathBuf],
        flown: &[PathBuf],
        rule_set: &RuleSet,
    ) -> Result<Waiver> {
        let rule_names = rule_set.names();
        if !rule_names.contains(self.rule.as_str()) {
            return Err(Error::unknown("rule", &self.rule, rule_names));
        }
        if self.reason.trim().is_empty() {
            refuse!("a waiver needs a reason");
        }
        self.check_worst(rule_set)?;
        let waived_line = self.waived_line(given, flown)?;
        let from = WindowEnd::read(&self.from)?;
        let to = WindowEnd::read(&self.to)?;
        if to.is_surely_before(from) {
            refuse!("`to` is before `from`");
        }
        Ok(Waiver {
            location: location.clone(),
            rule: self.rule,
            reason: self.reason,
            waived_line,
            from,
            to,
            accepts_open: self.open,
            worst: self.worst,
        })
    }

    fn check_worst(&self, rule_set: &RuleSet) -> Result<()> {
        let Some(worst) = self.worst else {
            return Ok(());
        };
        if !worst.is_finite() {
            refuse!("`worst` must be a finite number");
        }
        let mut named_rules = rule_set.rules.iter().filter(|rule| rule.name == self.rule);
        if named_rules.all(|rule| rule.severity_measures().is_empty()) {
            refuse!(
                "`worst` is for a rule that bounds or tests a number, and {} is none",
                self.rule
            );
        }
        Ok(())
    }

    /// A waiver with no `file` means the one sequence that was `given`.
    fn waived_line(&self, given: &[PathBuf], flown: &[PathBuf]) -> Result<WaivedLine> {
        let candidates: Vec<&PathBuf> = match &self.file {
            Some(name) => flown
                .iter()
                .filter(|sequence| is_name_of(name, sequence))
                .collect(),
            None => given.iter().collect(),
        };
        Ok(match (self.line, &candidates[..]) {
            (None, []) if self.file.is_none() => WaivedLine::NoLine,
            (_, []) => WaivedLine::NotFlown,
            (None, _) => WaivedLine::NoLine,
            (Some(line), &[sequence]) => WaivedLine::Line(SourceLocation {
                file: sequence.clone(),
                line,
            }),
            (Some(_), _) => refuse!("with several sequences, a waiver's `file` must pick out one"),
        })
    }
}

/// Whether `name` is the end of the sequence's path, however the command line has spelt that path.
fn is_name_of(name: &Path, sequence: &Path) -> bool {
    let name = name.strip_prefix(".").unwrap_or(name);
    sequence.ends_with(name)
        || std::path::absolute(sequence).is_ok_and(|absolute| absolute.ends_with(name))
}
