//! Runs one test of a suite: flies a sequence, or runs a script.
//!
//! A *suite* is a folder of regression tests. To *fly* a sequence of commands is to run it on an
//! emulated craft under the craft's flight rules.

use std::path::Path;
use std::sync::Arc;
use std::time::Instant;

use flatsat_base::Result;
use flatsat_base::time::SECOND;
use flatsat_executive::Environment;
use flatsat_formats::junit::{Case, Outcome};
use flatsat_validate::report::{Report, Verdict};
use flatsat_validate::{FlightSpec, prepare};

use super::config::SequenceTest;
use super::expectation::ExpectedVerdict;
use super::{Options, Test, TestKind, TestResult};
use crate::pool::catch_panic;
use crate::quiet_console::{QuietConsole, time_out_message};
use crate::record::warnings_of;

/// What the reader of a test's result should know, whatever its outcome.
#[derive(Default)]
struct Remarks {
    warnings: Vec<String>,
    /// What the flight could not check.
    unchecked: Vec<String>,
}

impl Remarks {
    fn add_report(&mut self, report: &Report) {
        for warning in warnings_of(report) {
            self.warnings.push(match warning.time {
                Some(time) => format!("at {time:.3} s: {warning}"),
                None => warning.to_string(),
            });
        }
        // An expected failure would otherwise hide that the rest of the sequence was not flown.
        if report.verdict == Verdict::Fail {
            for shortfall in &report.incomplete {
                self.warnings.push(shortfall.message.clone());
            }
        }
        for unchecked in &report.unchecked {
            self.unchecked.push(unchecked.message.clone());
        }
    }
}

impl Test {
    pub(super) fn run(&self, options: &Options) -> TestResult {
        let start = Instant::now();
        let console = QuietConsole::new(
            &options.environment.console,
            Some(options.time_limit),
            options.threads,
        );
        let mut remarks = Remarks::default();
        let result = catch_panic(|| match &self.kind {
            TestKind::Script(file) => {
                let outcome = run_script(file, options, &console);
                let warnings = console.run_warnings.lock();
                remarks
                    .warnings
                    .extend(warnings.iter().map(ToString::to_string));
                outcome
            }
            TestKind::Sequence(test) => {
                let environment = options.environment.with_console(console.clone());
                fly_sequence(test, environment, &mut remarks)
            }
        });
        let outcome = match result {
            _ if console.has_timed_out() => Outcome::Error(time_out_message(options.time_limit)),
            Ok(outcome) => outcome,
            Err(error) => Outcome::Error(error.to_string()),
        };

        let mut warnings = console.input_warnings.lock().clone();
        warnings.extend(remarks.warnings);
        let mut output = String::new();
        for warning in &warnings {
            output += &format!("{warning}\n");
        }
        for unchecked in &remarks.unchecked {
            output += &format!("not checked: {unchecked}\n");
        }
        let case = Case {
            name: self.name.clone(),
            outcome,
            output,
            seconds: Some(start.elapsed().as_secs_f64()),
        };
        TestResult {
            case,
            warnings,
            unchecked: remarks.unchecked,
        }
    }
}

fn fly_sequence(
    test: &SequenceTest,
    environment: Environment,
    remarks: &mut Remarks,
) -> Result<Outcome> {
    let prepared = prepare(&test.flight, environment.clone(), flatsat_debug::register);
    if prepared.is_err() && test.expectation.expected_verdict() == ExpectedVerdict::Error {
        // The test expects its sequence to be refused. To be sure that the sequence is the cause,
        // and not a faulty craft or script, the flight is prepared again without it.
        let without_sequence = FlightSpec {
            sequences: Vec::new(),
            duration: Some(SECOND),
            ..test.flight.clone()
        };
        prepare(&without_sequence, environment, flatsat_debug::register)?;
    }
    let flown = prepared.and_then(|mut validation| validation.fly());
    if let Ok(report) = &flown {
        remarks.add_report(report);
    }
    test.expectation.judge(flown)
}

/// A script passes if it runs to its end, and nothing halts its craft.
fn run_script(file: &Path, options: &Options, console: &Arc<QuietConsole>) -> Result<Outcome> {
    let environment = options.environment.with_console(console.clone());
    let mut testbed =
        flatsat_debug::testbed(options.default_flight().simulation_settings(environment));
    match testbed.simulation.run_file(file) {
        Ok(()) => {}
        // A finding is something wrong with the spacecraft, rather than a mistake in the input.
        Err(error) if error.is_finding() => {
            return Ok(Outcome::Failed(error.to_string(), String::new()));
        }
        Err(error) => return Err(error),
    }
    // Rules are checked only in a flight, so one that the script states would check nothing.
    testbed.refuse_rules_of(file)?;
    Ok(match console.first_halt.lock().take() {
        Some(halt) => Outcome::Failed(format!("it halted {halt}"), String::new()),
        None => Outcome::Passed,
    })
}
