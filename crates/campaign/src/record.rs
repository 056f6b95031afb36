//! The result of one run of a campaign. It is stored as one line of JSON, which is the same
//! wherever and whenever the run was flown.
//!
//! A *campaign* flies one emulated craft many times, and each of those flights is a numbered *run*.
//! A campaign's *identity* is a hash of everything that decides its results, by which stored
//! results are matched to it. A *fault* is a failure that is injected on purpose. A run that is
//! `not_judged` is left out of the failure rates in the campaign's summary. A *margin* is how far a
//! variable stayed inside a rule's limits. *Time zero* is the instant at which the sequences start,
//! after the craft's boot.

use std::collections::BTreeMap;
use std::fmt;

use flatsat_validate::report::{self, Report, ShortfallCause};
use serde::{Deserialize, Serialize};
use serde_json::{Value as Json, json};

use crate::Inputs;
use crate::inputs::{as_text, fault_time};

/// The version of the format of results. It is raised with each change that an older reader would
/// get wrong, and a folder of each version stays in `tests/data/campaigns`.
///
/// Version 1 has no verdict `incomplete`: it calls such a run a pass.
pub const FORMAT_VERSION: u64 = 2;

/// The most items in each of a record's lists.
const MAX_LISTED: usize = 100;

/// The name that takes the place of a broken rule in a run that was stopped.
const STOPPED: &str = "(stopped)";

/// The name that takes the place of a broken rule in a run that was incomplete.
const INCOMPLETE: &str = "(incomplete)";

/// How a run has come out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub enum Verdict {
    /// The flight passed.
    Pass,
    /// The flight broke a rule, or was stopped.
    Fail,
    /// The flight ended before it could show that the sequence is safe.
    Incomplete,
    /// The run could not be flown, and has no report.
    Error,
    /// The run took more host time than the campaign allows, and has no report.
    Timeout,
}

impl Verdict {
    /// The verdict as a record writes it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Pass => "pass",
            Self::Fail => "fail",
            Self::Incomplete => "incomplete",
            Self::Error => "error",
            Self::Timeout => "timeout",
        }
    }
}

impl From<report::Verdict> for Verdict {
    fn from(verdict: report::Verdict) -> Self {
        match verdict {
            report::Verdict::Pass => Self::Pass,
            report::Verdict::Fail => Self::Fail,
            report::Verdict::Incomplete => Self::Incomplete,
        }
    }
}

/// Something that the run ended too soon to show.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Shortfall {
    /// The kind of shortfall, as the report of `validate` names it.
    pub cause: String,
    /// What was still to come, in words.
    pub message: String,
}

/// A warning of the flight, or a waiver that accepted nothing.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Warning {
    /// Seconds from time zero. An unused waiver has no time.
    pub time: Option<f64>,
    /// The element that gave the warning.
    pub element: Option<String>,
    /// The file that the warning is about.
    pub file: Option<String>,
    /// The line of that file.
    pub line: Option<usize>,
    /// The warning, in words.
    pub message: String,
}

/// Leaves the time out, so that the same warning reads the same in every run.
impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(element) = &self.element {
            write!(f, "`{element}`: ")?;
        }
        f.write_str(&self.message)?;
        if let (Some(file), Some(line)) = (&self.file, self.line) {
            write!(f, " ({file}:{line})")?;
        }
        Ok(())
    }
}

/// A report's warnings, followed by a warning for each of its unused waivers.
pub fn warnings_of(report: &Report) -> impl Iterator<Item = Warning> {
    let flight_warnings = report.warnings.iter().map(|warning| Warning {
        time: Some(warning.time.as_f64()),
        element: warning.element.clone(),
        file: warning.file.clone(),
        line: warning.line,
        message: warning.message.clone(),
    });
    let waiver_warnings = report.unused_waivers.iter().map(|unused| Warning {
        time: None,
        element: None,
        file: Some(unused.waiver.file.clone()),
        line: Some(unused.waiver.line),
        message: format!(
            "this waiver of {} is unused: {}",
            unused.waiver.rule, unused.cause
        ),
    });
    flight_warnings.chain(waiver_warnings)
}

/// A time during which a rule was broken.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Violation {
    /// The name of the rule.
    pub rule: String,
    /// When the violation began, in seconds from time zero.
    pub start: f64,
    /// When the violation or the run ended, in seconds from time zero.
    pub end: f64,
    /// The sequence that has the command to blame.
    pub file: Option<String>,
    /// The line of that command.
    pub line: Option<usize>,
    /// What was wrong, in words.
    pub message: String,
    /// By how much a timing rule was broken, in words.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub timing: Option<String>,
    /// Whether a waiver accepts the violation.
    pub waived: bool,
}

/// The units of a run's numbers, by their names. A number with no unit is left out.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Units {
    /// Those of the margins.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub margins: BTreeMap<String, String>,
    /// Those of the measures.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub measures: BTreeMap<String, String>,
    /// Those of the starting values.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub poke: BTreeMap<String, String>,
}

/// The result of one run.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Record {
    /// The number of the run, from 0.
    pub run: u64,
    /// How the run has come out.
    pub verdict: Verdict,
    /// The hash of the craft's state at the end.
    pub digest: Option<String>,
    /// Why the run ended early, or why it has no report.
    pub stopped: Option<String>,
    /// How long the flight was, from time zero.
    pub simulated_seconds: Option<f64>,
    /// The values that were chosen for the run.
    pub inputs: Inputs,
    /// The rules that were broken with no waiver, in the order of their first violations.
    pub broken: Vec<String>,
    /// The first violations, waived or not.
    pub violations: Vec<Violation>,
    /// What the run ended too soon to show.
    #[serde(default)]
    pub incomplete: Vec<Shortfall>,
    /// The run is incomplete only because a fault was drawn for a time after its end. No rate
    /// counts such a run.
    #[serde(default)]
    pub not_judged: bool,
    /// The first warnings.
    #[serde(default)]
    pub warnings: Vec<Warning>,
    /// What the run could not check. That does not stop a pass.
    #[serde(default)]
    pub unchecked: Vec<String>,
    /// For each rule that bounds a variable or a time, its smallest margin. Where rules of one name
    /// have different units, the further ones are named `RULE (UNIT)`.
    pub margins: BTreeMap<String, Option<f64>>,
    /// The value of each of the campaign's measures, by name.
    pub measures: BTreeMap<String, Json>,
    /// The units of the margins, measures and starting values. A run with no report has none, nor
    /// has one that was flown before timing rules had margins.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub units: Option<Units>,
    /// The SHA-256 of each file that the run read and that the campaign's identity does not cover.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub files: BTreeMap<String, String>,
    /// The identity of the campaign.
    pub campaign: String,
    /// The version of this format.
    pub version: u64,
}

impl Record {
    /// The record of a run that has not been flown yet.
    pub(crate) fn new(campaign: &str, run: u64, inputs: Inputs) -> Self {
        Self {
            run,
            verdict: Verdict::Error,
            digest: None,
            stopped: None,
            simulated_seconds: None,
            inputs,
            broken: Vec::new(),
            violations: Vec::new(),
            incomplete: Vec::new(),
            not_judged: false,
            warnings: Vec::new(),
            unchecked: Vec::new(),
            margins: BTreeMap::new(),
            measures: BTreeMap::new(),
            units: None,
            files: BTreeMap::new(),
            campaign: campaign.into(),
            version: FORMAT_VERSION,
        }
    }

    /// Completes the record of a run that had an error or timed out.
    pub(crate) fn without_report(self, verdict: Verdict, cause: String) -> Self {
        Self {
            verdict,
            stopped: Some(cause),
            ..self
        }
    }

    /// The names of the rules that the run broke. A run that was stopped has `(stopped)` among
    /// them, and a run that was judged incomplete has `(incomplete)`.
    pub fn findings(&self) -> impl Iterator<Item = &str> {
        let mut findings: Vec<&str> = self.broken.iter().map(String::as_str).collect();
        if self.verdict == Verdict::Incomplete && !self.not_judged {
            findings.push(INCOMPLETE);
        }
        findings.into_iter()
    }

    /// Whether `finding` is one of the run's [findings](Self::findings).
    pub fn has_finding(&self, finding: &str) -> bool {
        self.findings().any(|name| name == finding)
    }

    /// Whether two records of one run tell of the same flight. A record with no units has nothing
    /// of timing rules either, so only what both have is compared.
    pub(crate) fn agrees_with(&self, other: &Self) -> bool {
        let (earlier, later) = match (&self.units, &other.units) {
            (None, Some(_)) => (self, other),
            (Some(_), None) => (other, self),
            _ => return self == other,
        };
        let mut later = later.clone();
        later.units = None;
        later
            .margins
            .retain(|rule, _| earlier.margins.contains_key(rule));
        for violation in &mut later.violations {
            violation.timing = None;
        }
        later == *earlier
    }

    /// The first violation of a rule that no waiver accepts.
    pub(crate) fn violation_of(&self, rule: &str) -> Option<&Violation> {
        let mut violations = self.violations.iter();
        violations.find(|violation| violation.rule == rule && !violation.waived)
    }

    /// The message that explains one of the run's findings.
    pub(crate) fn message_for(&self, finding: &str) -> Option<&String> {
        if finding == INCOMPLETE {
            return self.incomplete.first().map(|shortfall| &shortfall.message);
        }
        match self.violation_of(finding) {
            Some(violation) => Some(&violation.message),
            None => self.stopped.as_ref(),
        }
    }

    /// Completes the record from the flight's report. `make_portable` is applied to all text that
    /// may have paths in it.
    pub(crate) fn add_report(
        &mut self,
        report: &Report,
        faults_with_fixed_times: &[String],
        make_portable: impl Fn(&str) -> String,
    ) {
        self.verdict = report.verdict.into();
        self.not_judged = self.only_lacks_random_faults(report, faults_with_fixed_times);
        self.digest = Some(report.digest.clone());
        self.stopped = report.stopped.as_deref().map(&make_portable);
        self.simulated_seconds = Some(report.simulated_seconds.as_f64());
        self.add_broken_rules(report);
        self.add_margins(report);

        for violation in report.violations.iter().take(MAX_LISTED) {
            self.violations.push(Violation {
                rule: violation.rule.clone(),
                start: violation.start.as_f64(),
                end: violation.end.as_f64(),
                file: violation.file.as_deref().map(&make_portable),
                line: violation.line,
                message: violation.message.clone(),
                timing: violation
                    .timing
                    .as_ref()
                    .map(|timing| timing.message.clone()),
                waived: violation.is_waived(),
            });
        }
        for shortfall in report.incomplete.iter().take(MAX_LISTED) {
            self.incomplete.push(Shortfall {
                cause: as_text(&json!(shortfall.cause)),
                message: make_portable(&shortfall.message),
            });
        }
        for warning in warnings_of(report).take(MAX_LISTED) {
            self.warnings.push(Warning {
                file: warning.file.as_deref().map(&make_portable),
                message: make_portable(&warning.message),
                ..warning
            });
        }
        for unchecked in report.unchecked.iter().take(MAX_LISTED) {
            self.unchecked.push(make_portable(&unchecked.message));
        }
    }

    fn add_broken_rules(&mut self, report: &Report) {
        for violation in report.unwaived_violations() {
            if !self.broken.contains(&violation.rule) {
                self.broken.push(violation.rule.clone());
            }
        }
        if report.stopped.is_some() {
            self.broken.push(STOPPED.into());
        }
    }

    fn add_margins(&mut self, report: &Report) {
        let mut entries = Vec::new();
        for limit in &report.limits {
            entries.push((&limit.rule, limit.unit.as_str(), limit.margin));
        }
        for timing in &report.timings {
            let margin = timing.duration.margin.unwrap_or(f64::NEG_INFINITY);
            entries.push((&timing.rule, "s", margin));
        }

        let mut first_units = BTreeMap::new();
        let mut smallest_margins = BTreeMap::new();
        let units = self.units.get_or_insert_default();
        for (rule, unit, margin) in entries {
            let name = if *first_units.entry(rule).or_insert(unit) == unit {
                rule.clone()
            } else {
                format!("{rule} ({unit})")
            };
            if !unit.is_empty() {
                units.margins.insert(name.clone(), unit.into());
            }
            let smallest = smallest_margins.entry(name).or_insert(margin);
            *smallest = margin.min(*smallest);
        }
        for (name, margin) in smallest_margins {
            // JSON has no infinity.
            self.margins
                .insert(name, margin.is_finite().then_some(margin));
        }
    }

    /// Whether the flight is incomplete only because chance put some faults after its end. If the
    /// campaign's author chose the time of any of those faults, this is false, and the run counts
    /// as not having passed.
    fn only_lacks_random_faults(
        &self,
        report: &Report,
        faults_with_fixed_times: &[String],
    ) -> bool {
        let end = report.simulated_seconds.nanoseconds;
        let faults = self.inputs.faults.iter();
        let late_faults: Vec<&String> = faults
            .filter(|fault| fault_time(fault) as i64 >= end)
            .collect();
        let only_faults_are_missing = report
            .incomplete
            .iter()
            .all(|shortfall| shortfall.cause == ShortfallCause::Faults);
        report.verdict == report::Verdict::Incomplete
            && only_faults_are_missing
            && !late_faults.is_empty()
            && !late_faults
                .iter()
                .any(|fault| faults_with_fixed_times.contains(fault))
    }
}
