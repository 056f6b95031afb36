//! The report of a validation. Its JSON form is its serde form.

mod compile;
mod events;
mod html;
mod junit;
mod shortfalls;
mod text;
mod violations;

use std::collections::BTreeMap;
use std::path::Path;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::Time;
use super::provenance::Ingredient;
pub use super::verdict::{Shortfall, Verdict};
use crate::plot::Plot;
use flatsat_base::time::SECOND;
use flatsat_formats::date::Date;
use flatsat_kernel::Value;

/// Nanoseconds from time zero, shown as seconds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[cfg_attr(
    feature = "schema",
    derive(schemars::JsonSchema),
    schemars(with = "f64", description = "Seconds from time zero.")
)]
pub struct Seconds(pub Time);

impl Seconds {
    pub fn real(self) -> f64 {
        self.0 as f64 / SECOND as f64
    }
}

impl Serialize for Seconds {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        // A checkpoint keeps every nanosecond.
        if serializer.is_human_readable() {
            serializer.serialize_f64(self.real())
        } else {
            serializer.serialize_i64(self.0)
        }
    }
}

impl<'de> Deserialize<'de> for Seconds {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Time::deserialize(deserializer).map(Self)
    }
}

/// How the run ended.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    Flown,
    Interrupted,
    /// A halt, a failed assertion or a fault ended it early.
    Stopped(String),
}

#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Report {
    pub verdict: Verdict,
    /// Why the run ended early, if it did.
    pub stopped: Option<String>,
    /// What the run ended too soon to show. A pass has none.
    pub incomplete: Vec<Shortfall>,
    /// Of Flatsat.
    pub version: &'static str,
    pub craft: String,
    pub sequences: Vec<String>,
    /// The date of time zero.
    #[serde(serialize_with = "as_text")]
    #[cfg_attr(feature = "schema", schemars(with = "String"))]
    pub start: Date,
    pub starting_state: StartingState,
    pub simulated_seconds: Seconds,
    pub instructions: u64,
    pub digest: String,
    /// The names of the rules that were applied.
    pub rules: Vec<String>,
    /// The rules whose state the flight never changed, so that it says nothing of them.
    pub unexercised_rules: Vec<String>,
    pub violations: Vec<Violation>,
    pub warnings: Vec<Warning>,
    /// What the run could not check. It does not stop a pass.
    pub unchecked: Vec<Unchecked>,
    pub unused_waivers: Vec<UnusedWaiver>,
    pub limits: Vec<LimitEntry>,
    pub commands: Vec<CommandEntry>,
    /// Empty unless they were asked for.
    #[serde(skip)]
    events: Vec<Event>,
    /// These three are for its page.
    #[serde(skip)]
    plots: Vec<Plot>,
    #[serde(skip)]
    pub(super) ingredients: Vec<Ingredient>,
    #[serde(skip)]
    pub command_line: Option<String>,
}

impl Report {
    /// The least and the most of a variable that was measured, by its path in full.
    pub fn extremes(&self, path: &str) -> Option<[f64; 2]> {
        let values = self
            .plots
            .iter()
            .find(|plot| plot.path == path)?
            .points()
            .iter()
            .map(|point| point.1);
        Some([values.clone().reduce(f64::min)?, values.reduce(f64::max)?])
    }
}

/// Variables at time zero, by their paths. A flight that goes on from another has that one's state, and lists none.
#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct StartingState {
    /// The values that the user set, or that follow from those.
    pub set: BTreeMap<String, Value>,
    /// The devices' other variables that could have been set.
    pub defaults: BTreeMap<String, Value>,
}

fn as_text<S: Serializer>(date: &Date, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(date)
}

#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct CommandEntry {
    pub file: String,
    pub line: usize,
    pub stem: String,
    /// As SeqN writes them.
    pub arguments: String,
    /// `None` if the run ended while it waited for the one before.
    pub due: Option<Seconds>,
    pub executed: Option<Seconds>,
    pub rejected: Option<String>,
}

#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Violation {
    pub rule: String,
    pub start: Seconds,
    pub end: Seconds,
    /// It had not ended when the run did.
    pub open: bool,
    #[serde(serialize_with = "as_text")]
    #[cfg_attr(feature = "schema", schemars(with = "String"))]
    pub date: Date,
    pub clock: Option<String>,
    pub file: Option<String>,
    pub line: Option<usize>,
    /// The command on that line.
    pub command: Option<String>,
    pub message: String,
    pub values: BTreeMap<String, Value>,
    /// For each direction in which its variables could make it worse.
    #[serde(skip)]
    pub extremes: Vec<Extreme>,
    pub waiver: Option<WaiverEntry>,
    /// The command that opens the shell just after its start.
    pub shell: Option<String>,
}

/// The furthest that a variable went past its bound in one violation.
pub struct Extreme {
    pub variable: String,
    /// It is rounded as the report shows it, since a waiver's `worst` may be copied from there.
    pub value: f64,
    pub is_too_high: bool,
    /// The file and line of a command after which it went further, if that came after the violation had begun.
    pub worsened_by: Option<String>,
}

/// How near a variable came to a limit.
#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct LimitEntry {
    pub rule: String,
    pub variable: String,
    pub unit: String,
    pub min: Option<f64>,
    pub max: Option<f64>,
    /// The value that left the least margin, and when it first had that.
    pub worst: f64,
    pub time: Seconds,
    /// It is negative where the limit was broken.
    pub margin: f64,
}

#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct WaiverEntry {
    pub file: String,
    pub line: usize,
    pub rule: String,
    pub reason: String,
}

#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct UnusedWaiver {
    #[serde(flatten)]
    pub waiver: WaiverEntry,
    /// Why it accepts no violation.
    pub cause: String,
}

#[derive(Clone, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Warning {
    pub time: Seconds,
    pub element: Option<String>,
    pub file: Option<String>,
    pub line: Option<usize>,
    pub message: String,
}

impl Warning {
    pub fn new(time: Time, message: String) -> Self {
        Self {
            time: Seconds(time),
            element: None,
            file: None,
            line: None,
            message,
        }
    }

    pub fn by(self, element: Option<String>) -> Self {
        Self { element, ..self }
    }

    pub fn on(self, file: &Path, line: usize) -> Self {
        Self {
            file: Some(file.display().to_string()),
            line: Some(line),
            ..self
        }
    }
}

#[derive(Clone, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Unchecked {
    pub kind: UncheckedKind,
    /// The stem, memory, processor or rule that it is about.
    pub name: String,
    pub message: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub enum UncheckedKind {
    /// A command has no declared effect, or one that cannot be judged.
    Effect,
    /// Code cannot be told from data, so nothing guards it.
    Code,
    /// A rule was not applied, or was applied without its past.
    Rule,
    /// Scripts had set events that were not yet due.
    Event,
}

impl Unchecked {
    pub fn new(kind: UncheckedKind, name: &str, message: String) -> Self {
        Self {
            kind,
            name: name.into(),
            message,
        }
    }
}

/// A command's execution, or a change of device state.
struct Event {
    time: Seconds,
    clock: Option<String>,
    name: String,
    value: String,
    /// A command's file and line.
    source: Option<(String, usize)>,
}
