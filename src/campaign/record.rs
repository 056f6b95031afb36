//! A run's result: one line of JSON, which is the same wherever and whenever it was flown.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

use super::Inputs;
use crate::validate::report::{self, Report};

/// Raised with each change that an older reader would get wrong. A folder of each stays in `tests/data/campaigns`.
pub const VERSION: u64 = 1;

/// Violations that a record lists.
const MAX_VIOLATIONS: usize = 100;

/// What stands for a rule in a run that was stopped.
const STOPPED: &str = "(stopped)";

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub enum Verdict {
    Pass,
    Fail,
    Error,
    Timeout,
}

impl Verdict {
    pub fn name(self) -> &'static str {
        ["pass", "fail", "error", "timeout"][self as usize]
    }
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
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
#[cfg_attr(test, derive(schemars::JsonSchema))]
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
        let (digest, stopped, simulated_seconds, broken, violations, margins, measures, files) = Default::default();
        let (verdict, campaign, version) = (Verdict::Error, campaign.into(), VERSION);
        Self {
            run,
            verdict,
            digest,
            stopped,
            simulated_seconds,
            inputs,
            broken,
            violations,
            margins,
            measures,
            files,
            campaign,
            version,
        }
    }

    pub fn ended(self, verdict: Verdict, cause: String) -> Self {
        Self { verdict, stopped: Some(cause), ..self }
    }

    /// `portable` is for text that may have paths in it.
    pub fn flown(mut self, report: &Report, portable: impl Fn(&str) -> String) -> Self {
        for violation in report.violations.iter().filter(|it| it.waiver.is_none()) {
            self.broken.extend((!self.broken.contains(&violation.rule)).then(|| violation.rule.clone()));
        }
        self.broken.extend(report.stopped.iter().map(|_| STOPPED.into()));
        for limit in &report.limits {
            let least = self.margins.entry(limit.rule.clone()).or_default();
            *least = Some(least.map_or(limit.margin, |least| least.min(limit.margin))).filter(|it| it.is_finite());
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
        Self {
            verdict: if report.verdict == report::Verdict::Pass { Verdict::Pass } else { Verdict::Fail },
            digest: Some(report.digest.clone()),
            stopped: report.stopped.as_deref().map(&portable),
            simulated_seconds: Some(report.simulated_seconds.real()),
            violations: report.violations.iter().take(MAX_VIOLATIONS).map(violation).collect(),
            ..self
        }
    }
}
