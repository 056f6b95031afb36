//! The report as JUnit XML: a test case for each rule, and one for flying to the end.

use std::io;

use super::{Report, Violation};
use flatsat_formats::junit::{self, Case, Outcome};

const FLOWN_CASE: &str = "flown to the end";

impl Report {
    pub fn write_junit(&self, sink: impl io::Write) -> io::Result<()> {
        let details = |violations: &[&Violation]| {
            String::from_iter(violations.iter().map(ToString::to_string))
        };
        let of_rule = |name: &String| {
            let own = self
                .violations
                .iter()
                .filter(|violation| violation.rule == *name);
            let (waived, standing): (Vec<_>, Vec<_>) =
                own.partition(|violation| violation.waiver.is_some());
            let outcome = standing.first().map_or(Outcome::Passed, |first| {
                Outcome::Failed(first.message.clone(), details(&standing))
            });
            Case {
                name: name.clone(),
                outcome,
                output: details(&waived),
                seconds: None,
            }
        };
        let shortfalls = self
            .incomplete
            .iter()
            .map(|shortfall| shortfall.message.as_str());
        let reasons = Vec::from_iter(self.stopped.as_deref().into_iter().chain(shortfalls));
        let warnings = self.warnings.iter().map(|warning| format!("{warning}\n"));
        let gaps = self
            .gaps()
            .into_iter()
            .map(|gap| format!("not checked: {gap}\n"));
        let flown = Case {
            name: FLOWN_CASE.into(),
            outcome: reasons.first().map_or(Outcome::Passed, |&first| {
                Outcome::Failed(first.into(), reasons.join("\n"))
            }),
            output: warnings.chain(gaps).collect(),
            seconds: None,
        };
        junit::write(
            &self.sequences.join(", "),
            &Vec::from_iter(self.rules.iter().map(of_rule).chain([flown])),
            sink,
        )
    }
}
