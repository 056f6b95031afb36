//! `flatsat test`: runs a folder of sequences and scripts against what is expected of them.

use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use flatsat_base::Result;
use flatsat_base::files::guard;
use flatsat_base::time::{Nanos, parse_duration};
use flatsat_campaign::suite::{Options, Suite, TestResult};
use flatsat_executive::{Environment, craft_path};
use flatsat_formats::junit::{self, Case, Outcome};
use flatsat_formats::text::printable_lines;

use super::campaign::environment_of_many_flights;
use super::craft::EngineOptions;
use super::{earlier, output};

/// The exit status if a test could not be run, which is that of any error.
const ERROR_STATUS: u8 = 2;

#[derive(clap::Args)]
pub struct Arguments {
    /// A folder of sequences and Rhai scripts, with their expected verdicts in any suite.toml
    folder: PathBuf,
    /// Run only those whose path has one of these in it
    names: Vec<String>,
    /// The craft for the sequences [default: the suite's, or the folder's craft.rhai]
    #[arg(long)]
    craft: Option<PathBuf>,
    /// Also write the results as JUnit XML
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// The host time that one test may take
    #[arg(long, value_name = "DURATION", default_value = "1 h", value_parser = parse_duration)]
    limit: Nanos,
    #[command(flatten)]
    pub engine: EngineOptions,
}

impl Arguments {
    /// Declares the command's output to the guard that keeps outputs from overwriting inputs, and
    /// sets aside what an earlier run has left there.
    pub fn declare_files(&self) -> Result<()> {
        guard::claim_all(&self.junit)?;
        match &self.junit {
            Some(file) => earlier::supersede_junit(file),
            None => Ok(()),
        }
    }
}

pub fn run(arguments: &Arguments, environment: &Environment) -> Result<ExitCode> {
    let options = Options {
        craft: arguments.craft.as_deref().map(craft_path).transpose()?,
        threads: arguments.engine.thread_count(),
        engine: arguments.engine.engine(),
        time_limit: Duration::from_nanos(arguments.limit),
        environment: environment_of_many_flights(environment),
    };
    let mut suite = Suite::open(&arguments.folder, options)?;
    suite.keep_matching(&arguments.names)?;
    for skipped in suite.skipped() {
        log_status("skipped", &format!("{}: {}", skipped.name, skipped.reason));
    }
    let results = suite.run(log_result)?;

    let warnings = list_warnings(&results);
    let cases: Vec<Case> = results.into_iter().map(|result| result.case).collect();
    let text = [warnings, list_failures(&cases), verdict_line(&cases)].concat();
    output::print(&printable_lines(&text))?;
    let suite_name = arguments.folder.display().to_string();
    output::save(arguments.junit.as_deref(), |sink| {
        junit::write(&suite_name, &cases, sink)
    })?;

    if cases
        .iter()
        .any(|case| matches!(case.outcome, Outcome::Error(_)))
    {
        return Ok(ERROR_STATUS.into());
    }
    Ok(output::exit_status(count_passed(&cases) == cases.len()))
}

fn status_of(case: &Case) -> &'static str {
    match case.outcome {
        Outcome::Passed => "ok",
        Outcome::Failed(..) => "FAILED",
        Outcome::Error(_) => "ERROR",
    }
}

fn log_status(status: &str, text: &str) {
    output::log(printable_lines(&format!("{status:<7} {text}")));
}

fn log_result(result: &TestResult) {
    log_status(status_of(&result.case), &result.case.name);
    for unchecked in &result.unchecked {
        log_status("", &format!("not checked: {unchecked}"));
    }
}

fn list_warnings(results: &[TestResult]) -> String {
    let mut text = String::new();
    for result in results {
        if !result.warnings.is_empty() {
            text += &format!("\nWarnings of {}\n", result.case.name);
        }
        for warning in &result.warnings {
            text += &format!("  {warning}\n");
        }
    }
    text
}

fn list_failures(cases: &[Case]) -> String {
    let mut text = String::new();
    for case in cases {
        let (message, details) = match &case.outcome {
            Outcome::Passed => continue,
            Outcome::Failed(message, details) => (message, details.as_str()),
            Outcome::Error(message) => (message, ""),
        };
        text += &format!("\n{} {}: {message}\n{details}", status_of(case), case.name);
    }
    text
}

fn count_passed(cases: &[Case]) -> usize {
    cases
        .iter()
        .filter(|case| matches!(case.outcome, Outcome::Passed))
        .count()
}

fn verdict_line(cases: &[Case]) -> String {
    let passed = count_passed(cases);
    let total = cases.len();
    let verdict = if passed == total { "PASS" } else { "FAIL" };
    format!("\n{verdict}: {passed} of {total} tests came out as expected\n")
}
