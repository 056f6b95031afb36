//! Waivers: each accepts one violation, for a stated reason.

mod matching;

use std::path::{Path, PathBuf};

use serde::Deserialize;

pub use self::matching::apply;
use super::rules::Rules;
use super::{Request, Time};
use flatsat_base::time::{SECOND, parse_time};
use flatsat_base::{Error, Result, SourceLocation, files};
use flatsat_formats::date::Date;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct WaiverFile {
    #[serde(default)]
    waiver: Vec<toml::Spanned<Entry>>,
}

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

#[derive(Clone, Copy)]
enum Bound {
    FromZero(Time),
    Date(Date),
}

impl Bound {
    fn read(value: &toml::Value) -> Result<Self> {
        let from_seconds =
            |seconds: f64| Ok(Self::FromZero((seconds * SECOND as f64).round() as Time));
        match value {
            toml::Value::Integer(seconds) => from_seconds(*seconds as f64),
            toml::Value::Float(seconds) if seconds.is_finite() => from_seconds(*seconds),
            toml::Value::Datetime(date) => date.to_string().parse().map(Self::Date),
            toml::Value::String(text) if text.trim().rfind('-') > Some(0) => {
                text.parse().map(Self::Date)
            }
            toml::Value::String(text) => parse_time(text).map(Self::FromZero),
            _ => Err(Error::new(
                "`from` and `to` are seconds from the start, durations such as \"90 min\", or dates",
            )),
        }
    }

    fn time(self, start: Date) -> i128 {
        match self {
            Self::FromZero(time) => time.into(),
            Self::Date(date) => date.since(start),
        }
    }
}

#[derive(Clone)]
pub struct Waiver {
    place: SourceLocation,
    rule: String,
    reason: String,
    /// The sequence and its line; `None` is for a violation that has no line.
    source: Option<(PathBuf, usize)>,
    /// It names a sequence that is not being flown.
    is_for_another: bool,
    from: Bound,
    to: Bound,
    /// It accepts a violation that had not ended when the run did.
    takes_open: bool,
    /// The furthest past its bound that the rule's variable may go.
    worst: Option<f64>,
}

/// `flown` has the sequences of the request, and those that they start.
pub fn read(request: &Request, flown: &[PathBuf], rules: &Rules) -> Result<Vec<Waiver>> {
    let of_file = |path: &PathBuf| match entries(path) {
        Ok(entries) => entries
            .into_iter()
            .map(|(place, entry)| {
                check(entry, place.clone(), request, flown, rules)
                    .map_err(|error| error.or_at(&place))
            })
            .collect(),
        Err(error) => vec![Err(error)],
    };
    let waivers: Vec<_> = request.waivers.iter().flat_map(of_file).collect();
    Error::gather(
        waivers
            .iter()
            .filter_map(|waiver| waiver.as_ref().err().cloned()),
    )?;
    waivers.into_iter().collect()
}

fn entries(path: &Path) -> Result<Vec<(SourceLocation, Entry)>> {
    let text = files::read_text(path)?;
    let line_ends: Vec<_> = text.match_indices('\n').map(|(offset, _)| offset).collect();
    let place = |offset: usize| SourceLocation {
        file: path.into(),
        line: 1 + line_ends.partition_point(|&end| end < offset),
    };
    let parsed: WaiverFile = toml::from_str(&text).map_err(|cause| {
        let offset = cause.span().map_or(0, |span| span.start);
        let has_one_bracket = text
            .get(offset..)
            .is_some_and(|rest| rest.starts_with("[waiver]"));
        let message = if has_one_bracket {
            "each waiver begins with `[[waiver]]`"
        } else {
            cause.message()
        };
        Error::new(message).or_at(&place(offset))
    })?;
    Ok(parsed
        .waiver
        .into_iter()
        .map(|entry| (place(entry.span().start), entry.into_inner()))
        .collect())
}

fn check(
    entry: Entry,
    place: SourceLocation,
    request: &Request,
    flown: &[PathBuf],
    rules: &Rules,
) -> Result<Waiver> {
    if rules.names().all(|name| name != entry.rule) {
        return Err(Error::unknown(
            "rule",
            &entry.rule,
            rules.names().collect::<std::collections::BTreeSet<_>>(),
        ));
    }
    if entry.reason.trim().is_empty() {
        return Err(Error::new("a waiver needs a reason"));
    }
    if entry.worst.is_some_and(|worst| !worst.is_finite()) {
        return Err(Error::new("`worst` must be a finite number"));
    }
    if entry.worst.is_some()
        && !rules
            .rules
            .iter()
            .any(|rule| rule.name == entry.rule && !rule.gauges().is_empty())
    {
        return Err(Error::new(format!(
            "`worst` is for a rule that bounds or tests a number, and {} is none",
            entry.rule
        )));
    }
    let named = match &entry.file {
        Some(file) => Vec::from_iter(flown.iter().filter(|sequence| names(file, sequence))),
        None => Vec::from_iter(&request.sequences),
    };
    let is_for_another = (entry.file.is_some() || entry.line.is_some()) && named.is_empty();
    let source = match (entry.line, &named[..]) {
        (None, _) | (_, []) => None,
        (Some(line), [sequence]) => Some(((*sequence).clone(), line)),
        (Some(_), _) => {
            return Err(Error::new(
                "with several sequences, a waiver's `file` must pick out one",
            ));
        }
    };
    let window = [Bound::read(&entry.from)?, Bound::read(&entry.to)?];
    let is_reversed = match window {
        [Bound::FromZero(from), Bound::FromZero(to)] => to < from,
        [Bound::Date(from), Bound::Date(to)] => to.since(from) < 0,
        _ => false,
    };
    if is_reversed {
        return Err(Error::new("`to` is before `from`"));
    }
    let [from, to] = window;
    let Entry {
        rule,
        reason,
        open: takes_open,
        worst,
        ..
    } = entry;
    Ok(Waiver {
        place,
        rule,
        reason,
        source,
        is_for_another,
        from,
        to,
        takes_open,
        worst,
    })
}

/// Whether `file` is the end of the sequence's path, however the command line spelt that.
fn names(file: &Path, sequence: &Path) -> bool {
    let file = file.strip_prefix(".").unwrap_or(file);
    sequence.ends_with(file)
        || std::path::absolute(sequence).is_ok_and(|whole| whole.ends_with(file))
}
