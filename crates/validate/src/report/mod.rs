//! The report of a validation: its verdict, and all the evidence for it.
//!
//! A [`Report`] is plain data. Its serde form is what `flatsat validate --json` prints, and its
//! `Display` form is the text for a terminal. It can also write itself as a page, as JUnit XML and
//! as a table of events.
//!
//! A *flight* is one run of the emulated spacecraft, the *craft*, under its flight rules. *Time
//! zero* is the instant at which the sequences start, after the craft's boot. A *waiver* is the
//! user's written acceptance of one violation of a rule.

mod compile;
mod events;
mod html;
mod html_data;
mod junit;
mod margins;
mod remarks;
mod seconds;
mod shortfalls;
mod text;
mod verdict;
mod violation;
mod violations;

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use flatsat_formats::date::Date;
use flatsat_kernel::Value;
use serde::{Serialize, Serializer};

use self::events::Event;
pub use self::margins::{Duration, LimitEntry, Overrun, TimingEntry};
pub use self::remarks::{Unchecked, UncheckedKind, Warning};
pub use self::seconds::Seconds;
pub use self::verdict::{Shortfall, ShortfallCause, Verdict};
pub(crate) use self::violation::Extreme;
pub use self::violation::{UnusedWaiver, Violation, WaiverEntry};
use crate::plot::Plot;
use crate::provenance::InputFile;

/// What a flight has shown.
#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Report {
    /// Whether the sequences have been shown to be safe.
    pub verdict: Verdict,
    /// Why the run ended early, if it did.
    pub stopped: Option<String>,
    /// What the run ended too soon to show. A pass has nothing here.
    pub incomplete: Vec<Shortfall>,
    /// The release of Flatsat that made the report.
    pub version: &'static str,
    /// The craft that was flown.
    pub craft: String,
    /// The files of the sequences that were given, followed by those that they load or start.
    pub sequences: Vec<String>,
    /// The date of time zero.
    #[serde(serialize_with = "date_as_text")]
    #[cfg_attr(feature = "schema", schemars(with = "String"))]
    pub start: Date,
    /// The values that variables had at time zero.
    pub starting_state: StartingState,
    /// How long the flight was, from time zero.
    pub simulated_seconds: Seconds,
    /// How many instructions all the processors have run together.
    pub instructions: u64,
    /// The hash of the craft's state at the end.
    pub digest: String,
    /// The names of the rules that were applied.
    pub rules: Vec<String>,
    /// The rules whose state the flight never changed, so that it says nothing of them.
    pub unexercised_rules: Vec<String>,
    /// Every violation, waived or not, in the order of their starts.
    pub violations: Vec<Violation>,
    /// The warnings, in time order. They do not stop a pass.
    pub warnings: Vec<Warning>,
    /// What the run could not check. That does not stop a pass.
    pub unchecked: Vec<Unchecked>,
    /// The waivers that accepted no violation.
    pub unused_waivers: Vec<UnusedWaiver>,
    /// How near each limit came to being broken.
    pub limits: Vec<LimitEntry>,
    /// How near each timing rule came to being broken.
    pub timings: Vec<TimingEntry>,
    /// Every command, in the order of the files and their lines.
    pub commands: Vec<CommandEntry>,
    /// Empty unless the flight was asked to keep its events.
    #[serde(skip)]
    events: Vec<Event>,
    #[serde(skip)]
    plots: Vec<Plot>,
    /// Empty unless the flight was asked to keep what its page needs.
    #[serde(skip)]
    pub(crate) input_files: Vec<InputFile>,
    /// The command that made the report, for its page to show. It is the caller's to fill in.
    #[serde(skip)]
    pub command_line: Option<String>,
}

impl Report {
    /// The violations that no waiver accepts. A pass has none.
    pub fn unwaived_violations(&self) -> impl Iterator<Item = &Violation> {
        self.violations
            .iter()
            .filter(|violation| !violation.is_waived())
    }

    /// The lowest and the highest value of a variable, by its full path or by a processor's address
    /// as `Craft::processor_addresses` gives it. The variable must have a limit,
    /// or be one of the flight's [`measured`](crate::FlightSpec::measured) variables.
    pub fn range_of(&self, path: &str) -> Option<RangeInclusive<f64>> {
        let plots = || self.plots.iter();
        let plot = plots()
            .find(|plot| plot.processor_address.as_ref().unwrap_or(&plot.path) == path)
            .or_else(|| plots().find(|plot| plot.path == path))?;
        let values = plot.points().iter().map(|&(_, value)| value);
        let lowest = values.clone().reduce(f64::min)?;
        let highest = values.reduce(f64::max)?;
        Some(lowest..=highest)
    }
}

/// The values of variables at time zero, by their paths. A flight that goes on from an earlier one
/// has that flight's state, and lists no values.
#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct StartingState {
    /// The values that the user set, and those that follow from them.
    pub set: BTreeMap<String, Value>,
    /// The devices' other variables that could have been set.
    pub defaults: BTreeMap<String, Value>,
}

/// One command of a sequence, and what became of it.
#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct CommandEntry {
    /// The sequence that has the command.
    pub file: String,
    /// The command's line, counted from 1.
    pub line: usize,
    /// The command's name in the dictionary.
    pub stem: String,
    /// The arguments, as SeqN writes them.
    pub arguments: String,
    /// When the command was due. It has no such time if the run ended while it was waiting for the
    /// command before it.
    pub due: Option<Seconds>,
    /// When the craft executed the command, if it did.
    pub executed: Option<Seconds>,
    /// Why the craft rejected the command, if it did.
    pub rejected: Option<String>,
}

fn date_as_text<S: Serializer>(date: &Date, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(date)
}
