//! A run's result: one line of JSON, which is the same wherever and whenever it was flown.

use std::collections::BTreeMap;
use std::fmt;

use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

use super::Inputs;
use super::inputs::{as_text, parts};
use flatsat_validate::ShortfallCause;
use flatsat_validate::report::{self, Report, UnusedWaiver};

/// Raised with each change that an older reader would get wrong. A folder of each stays in `tests/data/campaigns`.
///
/// Version 1 has no verdict `incomplete`: it calls such a run a pass.
pub const VERSION: u64 = 2;

/// How many items each of a record's lists can have.
const MAX_LISTED: usize = 100;

/// What stands for a rule in a run that was stopped.
const STOPPED: &str = "(stopped)";

/// What stands for a rule, in summaries and in shrinking, in a run that was incomplete.
pub const INCOMPLETE: &str = "(incomplete)";

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub enum Verdict {
    Pass,
    Fail,
    Incomplete,
    Error,
    Timeout,
}

impl Verdict {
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
    /// As in the report of `validate`.
    pub cause: String,
    pub message: String,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Warning {
    /// `None` for an unused waiver.
    pub time: Option<f64>,
    pub element: Option<String>,
    pub file: Option<String>,
    pub line: Option<usize>,
    pub message: String,
}

/// It leaves the time out, so that the same warning reads the same in each run.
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

/// A report's warnings, and one for each of its unused waivers.
pub fn warnings_of(report: &Report) -> impl Iterator<Item = Warning> {
    let of_flight = report.warnings.iter().map(|warning| Warning {
        time: Some(warning.time.real()),
        element: warning.element.clone(),
        file: warning.file.clone(),
        line: warning.line,
        message: warning.message.clone(),
    });
    let of_waivers = report
        .unused_waivers
        .iter()
        .map(|UnusedWaiver { waiver, cause }| Warning {
            time: None,
            element: None,
            file: Some(waiver.file.clone()),
            line: Some(waiver.line),
            message: format!("this waiver of {} is unused: {cause}", waiver.rule),
        });
    of_flight.chain(of_waivers)
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Violation {
    pub rule: String,
    pub start: f64,
    pub end: f64,
    pub file: Option<String>,
    pub line: Option<usize>,
    pub message: String,
    pub waived: bool,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Record {
    pub run: u64,
    pub verdict: Verdict,
    pub digest: Option<String>,
    /// Why it ended early, or has no report.
    pub stopped: Option<String>,
    pub simulated_seconds: Option<f64>,
    pub inputs: Inputs,
    /// The rules that it broke with no waiver, in the order in which it first did.
    pub broken: Vec<String>,
    pub violations: Vec<Violation>,
    /// What it ended too soon to show.
    #[serde(default)]
    pub incomplete: Vec<Shortfall>,
    /// It is incomplete only because a fault was drawn for a time after its end, so no rate counts it.
    #[serde(default)]
    pub not_judged: bool,
    #[serde(default)]
    pub warnings: Vec<Warning>,
    /// What it could not check, which does not stop a pass.
    #[serde(default)]
    pub unchecked: Vec<String>,
    /// The least that each rule's limits had.
    pub margins: BTreeMap<String, Option<f64>>,
    pub measures: BTreeMap<String, Json>,
    /// The SHA-256 of each file that it read and that the campaign's identity does not cover.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub files: BTreeMap<String, String>,
    pub campaign: String,
    pub version: u64,
}

impl Record {
    pub fn new(campaign: &str, run: u64, inputs: Inputs) -> Self {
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
            files: BTreeMap::new(),
            campaign: campaign.into(),
            version: VERSION,
        }
    }

    pub fn ended(self, verdict: Verdict, cause: String) -> Self {
        Self {
            verdict,
            stopped: Some(cause),
            ..self
        }
    }

    /// The rules that it broke, or what stands for one.
    pub fn findings(&self) -> impl Iterator<Item = &str> {
        let is_incomplete = self.verdict == Verdict::Incomplete && !self.not_judged;
        self.broken
            .iter()
            .map(String::as_str)
            .chain(is_incomplete.then_some(INCOMPLETE))
    }

    /// The words for one of its findings.
    pub fn message(&self, finding: &str) -> Option<&String> {
        if finding == INCOMPLETE {
            return self.incomplete.first().map(|shortfall| &shortfall.message);
        }
        let violation = self
            .violations
            .iter()
            .find(|violation| violation.rule == finding && !violation.waived);
        violation
            .map(|violation| &violation.message)
            .or(self.stopped.as_ref())
    }

    /// Its faults that were not yet due at the end of the flight that `report` is of.
    fn late_faults(&self, report: &Report) -> Vec<&String> {
        self.inputs
            .faults
            .iter()
            .filter(|fault| parts(fault).1 as i64 >= report.simulated_seconds.0)
            .collect()
    }

    /// `set_faults` are those whose times were not drawn. `portable` is for text that may have paths in it.
    pub fn flown(
        mut self,
        report: &Report,
        set_faults: &[String],
        portable: impl Fn(&str) -> String,
    ) -> Self {
        for violation in report.violations.iter().filter(|it| it.waiver.is_none()) {
            self.broken
                .extend((!self.broken.contains(&violation.rule)).then(|| violation.rule.clone()));
        }
        self.broken
            .extend(report.stopped.iter().map(|_| STOPPED.into()));
        for limit in &report.limits {
            let least = self.margins.entry(limit.rule.clone()).or_default();
            *least = Some(least.map_or(limit.margin, |least| least.min(limit.margin)))
                .filter(|it| it.is_finite());
        }
        let violation = |it: &report::Violation| Violation {
            rule: it.rule.clone(),
            start: it.start.real(),
            end: it.end.real(),
            file: it.file.as_deref().map(&portable),
            line: it.line,
            message: it.message.clone(),
            waived: it.waiver.is_some(),
        };
        let shortfall = |shortfall: &report::Shortfall| Shortfall {
            cause: as_text(&serde_json::json!(shortfall.cause)),
            message: portable(&shortfall.message),
        };
        let warning = |warning: Warning| Warning {
            file: warning.file.as_deref().map(&portable),
            message: portable(&warning.message),
            ..warning
        };
        let late_faults = self.late_faults(report);
        let not_judged = report.verdict == report::Verdict::Incomplete
            && report
                .incomplete
                .iter()
                .all(|shortfall| shortfall.cause == ShortfallCause::Faults)
            && !late_faults.is_empty()
            && late_faults.iter().all(|fault| !set_faults.contains(fault));
        Self {
            verdict: report.verdict.into(),
            not_judged,
            incomplete: report
                .incomplete
                .iter()
                .take(MAX_LISTED)
                .map(shortfall)
                .collect(),
            warnings: warnings_of(report).take(MAX_LISTED).map(warning).collect(),
            unchecked: report
                .unchecked
                .iter()
                .take(MAX_LISTED)
                .map(|gap| portable(&gap.message))
                .collect(),
            digest: Some(report.digest.clone()),
            stopped: report.stopped.as_deref().map(&portable),
            simulated_seconds: Some(report.simulated_seconds.real()),
            violations: report
                .violations
                .iter()
                .take(MAX_LISTED)
                .map(violation)
                .collect(),
            ..self
        }
    }
}
