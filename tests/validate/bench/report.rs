//! The JSON report of `flatsat validate`, and the ways in which tests ask about it.
//!
//! Times are in seconds from time zero, which is the start of the flight.

use serde::Deserialize;

/// The seconds from one real-time interrupt (RTI) of the Galileo-like craft to the next.
pub const RTI: f64 = 1.0 / 15.0;

/// The checks that damaged flight code fails, beside any flight rule.
const CODE_CHECKS: [&str; 2] = ["CODE_OVERWRITTEN", "GUEST_FAULT"];

#[derive(Debug, Deserialize, PartialEq)]
pub struct Report {
    /// `pass`, `fail` or `incomplete`.
    pub verdict: String,
    /// Why the flight was stopped early, if it was.
    pub stopped: Option<String>,
    /// The date of time zero.
    pub start: String,
    pub simulated_seconds: f64,
    pub instructions: u64,
    /// A hash of the craft's whole state at the end.
    pub digest: String,
    /// The name of each rule and check that could fail the flight.
    pub rules: Vec<String>,
    pub commands: Vec<CommandRecord>,
    pub violations: Vec<Violation>,
    pub warnings: Vec<Warning>,
    pub unused_waivers: Vec<Waiver>,
    pub incomplete: Vec<Unfinished>,
    pub unchecked: Vec<Unchecked>,
    pub unexercised_rules: Vec<String>,
    /// The lines that the scripts printed. They come from the standard error stream.
    #[serde(skip)]
    pub printed: Vec<String>,
}

/// What became of one command of a sequence.
#[derive(Debug, Deserialize, PartialEq)]
pub struct CommandRecord {
    pub file: String,
    pub line: usize,
    pub due: Option<f64>,
    pub executed: Option<f64>,
    /// Why the craft rejected the command, if it did.
    pub rejected: Option<String>,
}

/// An interval in which a rule was broken, with the line of the command that is to blame.
#[derive(Debug, Deserialize, PartialEq)]
pub struct Violation {
    pub rule: String,
    pub start: f64,
    pub end: f64,
    /// Whether the rule was still broken when the flight ended.
    pub open: bool,
    pub date: String,
    pub file: Option<String>,
    pub line: Option<usize>,
    pub message: String,
    pub waiver: Option<Waiver>,
}

#[derive(Debug, Deserialize, PartialEq)]
pub struct Warning {
    pub line: Option<usize>,
    pub message: String,
}

#[derive(Debug, Deserialize, PartialEq)]
pub struct Waiver {
    /// The waiver's first line in the file of waivers.
    pub line: usize,
    pub reason: String,
    /// Why the waiver is unused, if it is.
    pub cause: Option<String>,
}

/// Something that had not finished when the flight ended, and so makes the flight incomplete.
#[derive(Debug, Deserialize, PartialEq)]
pub struct Unfinished {
    pub cause: String,
    pub message: String,
}

/// Something that the flight could not check.
#[derive(Debug, Deserialize, PartialEq)]
pub struct Unchecked {
    pub kind: String,
    pub name: String,
    pub message: String,
}

/// A violation that a test expects, such as `violation("SMEAR").on_line(3).during(63.0, 65.0)`.
#[derive(Clone, Copy, Debug)]
pub struct ExpectedViolation {
    pub rule: &'static str,
    pub line: Option<usize>,
    pub start: f64,
    pub end: f64,
}

/// Returns an expected violation of `rule` at time zero, which blames no line.
pub fn violation(rule: &'static str) -> ExpectedViolation {
    ExpectedViolation {
        rule,
        line: None,
        start: 0.0,
        end: 0.0,
    }
}

impl ExpectedViolation {
    pub fn on_line(self, line: usize) -> Self {
        Self {
            line: Some(line),
            ..self
        }
    }

    pub fn during(self, start: f64, end: f64) -> Self {
        Self { start, end, ..self }
    }

    pub fn at_time(self, time: f64) -> Self {
        self.during(time, time)
    }
}

/// Asserts that `time` is at `cause` or within three RTIs after it. Flight code may take that long
/// to act.
#[track_caller]
pub fn assert_soon_after(time: f64, cause: f64) {
    const ROUNDING: f64 = 1e-6;
    assert!(
        (-ROUNDING..=3.0 * RTI).contains(&(time - cause)),
        "{time} s is not within three RTIs after {cause} s"
    );
}

impl Report {
    /// Returns when each command was due. All of them must have come due.
    pub fn due_times(&self) -> Vec<f64> {
        self.commands
            .iter()
            .map(|command| command.due.unwrap())
            .collect()
    }

    /// Returns when each command was executed. All of them must have been executed.
    pub fn execution_times(&self) -> Vec<f64> {
        self.commands
            .iter()
            .map(|command| command.executed.unwrap())
            .collect()
    }

    /// Returns the rule of each violation.
    pub fn broken_rules(&self) -> Vec<&str> {
        self.violations
            .iter()
            .map(|violation| violation.rule.as_str())
            .collect()
    }

    /// Returns the broken rules once each, in alphabetical order.
    pub fn distinct_broken_rules(&self) -> Vec<&str> {
        let mut rules = self.broken_rules();
        rules.sort_unstable();
        rules.dedup();
        rules
    }

    /// Returns the rule of each violation, but leaves out the checks on the flight code itself.
    pub fn broken_rules_without_code_checks(&self) -> Vec<&str> {
        let mut rules = self.broken_rules();
        rules.retain(|rule| !CODE_CHECKS.contains(rule));
        rules
    }

    pub fn violations_of(&self, rule: &str) -> Vec<&Violation> {
        self.violations
            .iter()
            .filter(|violation| violation.rule == rule)
            .collect()
    }

    /// Returns whether some violation of `rule` blames the command on `line`.
    pub fn blames(&self, rule: &str, line: usize) -> bool {
        self.violations_of(rule)
            .iter()
            .any(|violation| violation.line == Some(line))
    }

    pub fn violation_messages(&self) -> Vec<&str> {
        self.violations
            .iter()
            .map(|violation| violation.message.as_str())
            .collect()
    }

    pub fn warning_messages(&self) -> Vec<&str> {
        self.warnings
            .iter()
            .map(|warning| warning.message.as_str())
            .collect()
    }

    /// Returns the number on each line that the scripts printed.
    pub fn printed_numbers(&self) -> Vec<f64> {
        self.printed
            .iter()
            .map(|line| line.parse().unwrap())
            .collect()
    }

    /// Reads each line that the scripts printed as JSON. A script prints a map so with `to_json`.
    pub fn printed_json<T: serde::de::DeserializeOwned>(&self) -> Vec<T> {
        self.printed
            .iter()
            .map(|line| serde_json::from_str(line).unwrap())
            .collect()
    }

    #[track_caller]
    pub fn assert_passes(&self) {
        assert_eq!(
            self.verdict, "pass",
            "{:#?} {:#?}",
            self.violations, self.incomplete
        );
    }

    #[track_caller]
    pub fn assert_passes_without_warnings(&self) {
        self.assert_passes();
        assert_eq!(self.warnings, []);
    }

    /// Asserts that every command was executed soon after it was due.
    #[track_caller]
    pub fn assert_punctual(&self) {
        for (executed, due) in self.execution_times().into_iter().zip(self.due_times()) {
            assert_soon_after(executed, due);
        }
    }

    /// Asserts that the flight has just these violations, in this order. Each one must start and
    /// end soon after the expected times.
    #[track_caller]
    pub fn assert_violations(&self, expected: &[ExpectedViolation]) {
        let expected_rules: Vec<&str> = expected.iter().map(|violation| violation.rule).collect();
        assert_eq!(self.broken_rules(), expected_rules);
        for (found, expected) in self.violations.iter().zip(expected) {
            assert_eq!(found.line, expected.line, "{found:?}");
            assert_soon_after(found.start, expected.start);
            assert_soon_after(found.end, expected.end);
        }
    }
}
