//! What a suite expects of a sequence's flight, and whether a report meets that.
//!
//! A *suite* is a folder of regression tests. A *flight* is one run of the emulated spacecraft, the
//! *craft*, under its flight rules. A *waiver* is the user's written acceptance of one violation of
//! a rule. A *digest* is the hash of a craft's whole state.

use std::collections::BTreeSet;

use flatsat_base::Result;
use flatsat_formats::junit::Outcome;
use flatsat_validate::report::{Report, Verdict};
use serde::Deserialize;

/// The values of `verdict` in `suite.toml`.
#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ExpectedVerdict {
    Pass,
    Fail,
    Incomplete,
    /// The sequence is to be refused before it is flown.
    Error,
}

#[derive(Clone, Default)]
pub struct Expectation {
    /// If no verdict is given, the flight is expected to fail if `broken_rules` names any, and
    /// otherwise to pass.
    pub verdict: Option<ExpectedVerdict>,
    /// Exactly these rules are to be broken with no waiver.
    pub broken_rules: Option<BTreeSet<String>>,
    /// The digest that the craft is to have at the end.
    pub digest: Option<String>,
}

impl Expectation {
    pub fn expected_verdict(&self) -> ExpectedVerdict {
        match (self.verdict, &self.broken_rules) {
            (Some(verdict), _) => verdict,
            (None, Some(rules)) if !rules.is_empty() => ExpectedVerdict::Fail,
            (None, _) => ExpectedVerdict::Pass,
        }
    }

    /// The outcome of the test. It is an error if the flight had one that was not expected.
    pub fn judge(&self, flown: Result<Report>) -> Result<Outcome> {
        if flown.is_err() && self.expected_verdict() == ExpectedVerdict::Error {
            return Ok(Outcome::Passed);
        }
        let report = flown?;
        let Some(message) = self.first_mismatch(&report) else {
            return Ok(Outcome::Passed);
        };
        let details = report.violations.iter().map(ToString::to_string).collect();
        Ok(Outcome::Failed(message, details))
    }

    /// Says how the report differs from what is expected, if it does.
    fn first_mismatch(&self, report: &Report) -> Option<String> {
        let expected = self.expected_verdict();
        let broken: BTreeSet<String> = report
            .unwaived_violations()
            .map(|violation| violation.rule.clone())
            .collect();
        let found = describe_outcome(report, &broken);

        if expected == ExpectedVerdict::Error {
            return Some("it should be refused, and was flown".into());
        }
        if expected == ExpectedVerdict::Pass && report.verdict != Verdict::Pass {
            return Some(format!("it should pass, but {found}"));
        }
        if let Some(rules) = &self.broken_rules
            && (*rules != broken || report.stopped.is_some())
        {
            return Some(format!(
                "it should break {}, but {found}",
                list_rules(rules)
            ));
        }
        if expected == ExpectedVerdict::Fail && report.verdict != Verdict::Fail {
            return Some(format!("it should fail, but {found}"));
        }
        if expected == ExpectedVerdict::Incomplete && report.verdict != Verdict::Incomplete {
            return Some(format!("it should be incomplete, but {found}"));
        }
        if let Some(digest) = &self.digest
            && !digest.eq_ignore_ascii_case(&report.digest)
        {
            return Some(format!("its digest has become {}", report.digest));
        }
        None
    }
}

/// What happened to the sequence, as a clause that can follow "but".
fn describe_outcome(report: &Report, broken_rules: &BTreeSet<String>) -> String {
    if let Some(reason) = &report.stopped {
        return format!("it was stopped: {reason}");
    }
    if report.verdict == Verdict::Incomplete {
        let shortfalls: Vec<&str> = report
            .incomplete
            .iter()
            .map(|shortfall| shortfall.message.as_str())
            .collect();
        return format!("it is incomplete: {}", shortfalls.join("; "));
    }
    format!("it breaks {}", list_rules(broken_rules))
}

fn list_rules(rules: &BTreeSet<String>) -> String {
    if rules.is_empty() {
        return "no rule".into();
    }
    let names: Vec<&str> = rules.iter().map(String::as_str).collect();
    names.join(", ")
}
