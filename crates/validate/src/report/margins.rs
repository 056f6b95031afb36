//! How near each rule came to being broken, as a report has it, and as its tables show it.
//!
//! A *limit* is a rule that bounds one variable, and a *timing rule* is one that bounds a time. A
//! *margin* is how far the worst value stayed inside the bounds. A *waiver* is the user's written
//! acceptance of one violation of a rule.

use serde::Serialize;

use super::{Report, Seconds};
use crate::rules::with_unit;

/// The significant digits of the numbers in a table of margins.
const DIGITS: usize = 6;

/// How near a variable came to a limit.
#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct LimitEntry {
    /// The name of the limit's rule.
    pub rule: String,
    /// The path of the variable.
    pub variable: String,
    /// The unit of the variable and of the numbers here. It may be empty.
    pub unit: String,
    /// The lowest value that is allowed.
    pub min: Option<f64>,
    /// The highest value that is allowed.
    pub max: Option<f64>,
    /// The value that left the smallest margin.
    pub worst: f64,
    /// When the variable first had that value.
    pub time: Seconds,
    /// The distance from that value to the nearer bound. It is negative if the limit was broken.
    pub margin: f64,
    /// The limit's position among the flight's rules, several of which can share a name.
    #[serde(skip)]
    pub(crate) rule_index: usize,
}

/// A length of time that a rule bounds. All its numbers are in seconds.
#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Duration {
    /// What is timed, in words.
    pub timed: String,
    /// The time that is required, if the rule requires one.
    pub min: Option<f64>,
    /// The time that is allowed, if the rule allows one.
    pub max: Option<f64>,
    /// The time that left the smallest margin. There is none if the rule was broken in a way that
    /// no other bound would have mended, such as by a command that was never executed.
    pub worst: Option<f64>,
    /// The distance from that time to the bound. It is negative if the time was past the bound.
    pub margin: Option<f64>,
}

/// How near a timing rule came to being broken.
#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct TimingEntry {
    /// The name of the rule.
    pub rule: String,
    /// The time that came nearest to its bound.
    #[serde(flatten)]
    pub duration: Duration,
    /// When the margin first was that small.
    pub time: Seconds,
    /// The rule's position among the flight's rules. A `command_deadline` has none.
    #[serde(skip)]
    pub(crate) rule_index: Option<usize>,
}

/// By how much one violation broke a timing rule.
#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Overrun {
    /// The time that was furthest past its bound.
    #[serde(flatten)]
    pub duration: Duration,
    /// The same in words, such as `camera.powered was on for 37 s of the 60 s required`.
    pub message: String,
}

/// How a rule has come out.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Standing {
    Kept,
    /// The rule was broken, and a waiver accepts each of its violations.
    Waived,
    Broken,
}

impl Standing {
    pub fn word(self) -> &'static str {
        match self {
            Self::Kept => "kept",
            Self::Waived => "waived",
            Self::Broken => "broken",
        }
    }
}

/// One row of a table of margins, in plain text.
pub(super) struct MarginRow {
    pub rule: String,
    /// A variable's path, or the words for a time.
    pub subject: String,
    pub bounds: String,
    pub worst: String,
    pub time: Seconds,
    pub margin: String,
    pub standing: Standing,
}

fn amount(number: Option<f64>, unit: &str) -> String {
    let Some(number) = number else {
        return "none".into();
    };
    let decimals = DIGITS - 1;
    let rounded: f64 = format!("{number:.decimals$e}").parse().unwrap_or(number);
    with_unit(&rounded.into(), unit)
}

/// A bound is what the user wrote, so it keeps its digits.
fn bounds(min: Option<f64>, max: Option<f64>, unit: &str) -> String {
    let mut bounds = Vec::new();
    for (relation, bound) in [("at least", min), ("at most", max)] {
        if let Some(bound) = bound {
            bounds.push(format!("{relation} {}", with_unit(&bound.into(), unit)));
        }
    }
    bounds.join(", ")
}

impl Report {
    /// A row for each limit, and then for each timing rule.
    pub(super) fn margin_rows(&self) -> Vec<MarginRow> {
        let mut rows = Vec::new();
        for limit in &self.limits {
            rows.push(MarginRow {
                rule: limit.rule.clone(),
                subject: limit.variable.clone(),
                bounds: bounds(limit.min, limit.max, &limit.unit),
                worst: amount(Some(limit.worst), &limit.unit),
                time: limit.time,
                margin: amount(Some(limit.margin), &limit.unit),
                standing: self.standing(&limit.rule, Some(limit.rule_index)),
            });
        }
        for timing in &self.timings {
            let duration = &timing.duration;
            rows.push(MarginRow {
                rule: timing.rule.clone(),
                subject: duration.timed.clone(),
                bounds: bounds(duration.min, duration.max, "s"),
                worst: amount(duration.worst, "s"),
                time: timing.time,
                margin: amount(duration.margin, "s"),
                standing: self.standing(&timing.rule, timing.rule_index),
            });
        }
        rows
    }

    fn standing(&self, rule: &str, rule_index: Option<usize>) -> Standing {
        let mut standing = Standing::Kept;
        for violation in &self.violations {
            if violation.rule_index != rule_index || violation.rule != rule {
                continue;
            }
            if !violation.is_waived() {
                return Standing::Broken;
            }
            standing = Standing::Waived;
        }
        standing
    }
}
