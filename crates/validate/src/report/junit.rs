//! A report as JUnit XML, for continuous integration.
//!
//! The report is that of one run of command sequences on an emulated craft, under its flight rules.
//! A violation is *waived* if the user has accepted it in writing. A *shortfall* is something that
//! the run ended too soon to show.

use std::io;

use flatsat_formats::junit::{self, Case, Outcome};

use super::{Report, Violation};

/// The name of the test case that fails if the run was stopped or is incomplete.
const COMPLETION_CASE: &str = "flown to the end";

fn paragraphs(violations: &[&Violation]) -> String {
    violations.iter().map(ToString::to_string).collect()
}

impl Report {
    /// Writes the report as JUnit XML, with a test case for each rule and one for flying to the
    /// end.
    pub fn write_junit(&self, sink: impl io::Write) -> io::Result<()> {
        let mut cases: Vec<Case> = self
            .rules
            .iter()
            .map(|rule| self.case_of_rule(rule))
            .collect();
        cases.push(self.completion_case());
        junit::write(&self.sequences.join(", "), &cases, sink)
    }

    fn case_of_rule(&self, rule: &str) -> Case {
        let of_rule = self
            .violations
            .iter()
            .filter(|violation| violation.rule == rule);
        let (waived, unwaived): (Vec<_>, Vec<_>) =
            of_rule.partition(|violation| violation.is_waived());
        let outcome = match unwaived.first() {
            Some(first) => Outcome::Failed(first.message.clone(), paragraphs(&unwaived)),
            None => Outcome::Passed,
        };
        Case {
            name: rule.into(),
            outcome,
            output: paragraphs(&waived),
            seconds: None,
        }
    }

    fn completion_case(&self) -> Case {
        let mut reasons = Vec::new();
        reasons.extend(self.stopped.as_deref());
        reasons.extend(
            self.incomplete
                .iter()
                .map(|shortfall| shortfall.message.as_str()),
        );
        let outcome = match reasons.first() {
            Some(&first) => Outcome::Failed(first.into(), reasons.join("\n")),
            None => Outcome::Passed,
        };
        let mut output = String::new();
        for warning in &self.warnings {
            output += &format!("{warning}\n");
        }
        for message in self.unchecked_messages() {
            output += &format!("not checked: {message}\n");
        }
        Case {
            name: COMPLETION_CASE.into(),
            outcome,
            output,
            seconds: None,
        }
    }
}
