//! `flatsat test`: runs a folder of sequences and scripts against what is expected of them.

use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use super::craft::EngineOptions;
use super::terminal::Terminal;
use super::{earlier, output};
use flatsat_base::Result;
use flatsat_base::files::guard;
use flatsat_base::time::{Nanos, parse_duration};
use flatsat_campaign::suite::{Options, Suite, TestResult};
use flatsat_executive::Environment;
use flatsat_executive::craft_path;
use flatsat_formats::junit::{self, Case, Outcome};
use flatsat_formats::text::printable_lines;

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
    pub fn declare_files(&self) -> Result<()> {
        guard::claim_all(&self.junit)?;
        self.junit
            .as_deref()
            .map_or(Ok(()), earlier::supersede_junit)
    }
}

pub fn run(
    Arguments {
        folder,
        names,
        craft,
        junit,
        limit,
        engine,
    }: &Arguments,
    environment: &Environment,
) -> Result<ExitCode> {
    let (craft, limit) = (
        craft.as_deref().map(craft_path).transpose()?,
        Duration::from_nanos(*limit),
    );
    let mut suite = Suite::open(
        folder,
        Options {
            craft,
            machine: engine.machine(),
            limit,
            environment: Environment {
                recordings: None,
                ..environment.with_console(Terminal::for_log())
            },
        },
    )?;
    suite.narrow(names)?;
    for (name, reason) in &suite.passed_over {
        output::log(printable_lines(&format!(
            "{:<7} {name}: {reason}",
            "skipped"
        )));
    }
    let word = |case: &Case| match case.outcome {
        Outcome::Passed => "ok",
        Outcome::Failed(..) => "FAILED",
        Outcome::Error(_) => "ERROR",
    };
    let results = suite.run(
        |TestResult {
             case, unchecked, ..
         }| {
            output::log(printable_lines(&format!("{:<7} {}", word(case), case.name)));
            for gap in unchecked {
                output::log(printable_lines(&format!("{:<7} not checked: {gap}", "")));
            }
        },
    )?;
    let mut text = String::new();
    for TestResult { case, warnings, .. } in
        results.iter().filter(|result| !result.warnings.is_empty())
    {
        text.push_str(&format!("\nWarnings of {}\n", case.name));
        for warning in warnings {
            text.push_str(&format!("  {warning}\n"));
        }
    }
    let cases = Vec::from_iter(results.into_iter().map(|result| result.case));
    for case @ Case { name, outcome, .. } in &cases {
        match outcome {
            Outcome::Passed => {}
            Outcome::Failed(message, details) => {
                text.push_str(&format!("\n{} {name}: {message}\n{details}", word(case)))
            }
            Outcome::Error(message) => {
                text.push_str(&format!("\n{} {name}: {message}\n", word(case)))
            }
        }
    }
    let passed = cases
        .iter()
        .filter(|case| matches!(case.outcome, Outcome::Passed))
        .count();
    let verdict = if passed == cases.len() {
        "PASS"
    } else {
        "FAIL"
    };
    output::print(&printable_lines(&format!(
        "{text}\n{verdict}: {passed} of {} tests came out as expected\n",
        cases.len()
    )))?;
    output::save(junit.as_deref(), |sink| {
        junit::write(&folder.display().to_string(), &cases, sink)
    })?;
    let has_errors = cases
        .iter()
        .any(|case| matches!(case.outcome, Outcome::Error(_)));
    Ok(if has_errors {
        2
    } else {
        u8::from(passed < cases.len())
    }
    .into())
}
