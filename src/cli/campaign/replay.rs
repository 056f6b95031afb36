//! `flatsat campaign --replay`: flies one run again, and can then shrink it or open it in the shell
//! or the console.
//!
//! A *campaign* flies one emulated craft many times, and each of those flights is a numbered *run*.
//! To *shrink* a run is to find the least of its injected faults and varied values that still break
//! the same rule. A run's *findings* are the rules that it broke, and also its being stopped or
//! incomplete.

use std::process::ExitCode;

use flatsat_base::{Result, refuse};
use flatsat_campaign::{Campaign, FlownRun, Record, Store, Verdict};
use flatsat_executive::Environment;
use flatsat_formats::text::printable_lines;

use super::Arguments;
use crate::cli::flight_options::{CommandLine, add_shell_commands, time_to_inspect};
use crate::cli::{output, run_words};

// The options of `flatsat campaign` that are in the group `way` exclude each other.
#[derive(clap::Args)]
#[command(next_help_heading = "Repeating a run")]
pub struct ReplayOptions {
    /// Fly this run again, check it against its result, and print its report
    #[arg(long, value_name = "N", group = "way")]
    pub replay: Option<u64>,
    /// Then keep only the fewest faults, and the least of the varied values, that still break this
    /// rule [default: the first that it broke]
    #[arg(long, value_name = "RULE", num_args = 0..=1, default_missing_value = "")]
    #[arg(requires = "replay")]
    shrink: Option<String>,
    /// Then open the shell at that violation
    #[arg(long, requires = "replay", conflicts_with = "console")]
    shell: bool,
    /// Then serve the console at that violation
    #[arg(long, requires = "replay")]
    console: bool,
}

impl ReplayOptions {
    /// The rule that `--shrink` names, or else the first that the run broke.
    fn rule_of_interest(&self, record: &Record) -> Option<String> {
        match &self.shrink {
            Some(rule) if !rule.is_empty() => Some(rule.clone()),
            _ => record.findings().next().map(String::from),
        }
    }
}

impl Arguments {
    pub(super) fn replay_run(
        &self,
        campaign: &mut Campaign,
        run: u64,
        environment: &Environment,
    ) -> Result<ExitCode> {
        let folder = self.results_folder();
        let has_results = self.out.is_some() || Store::exists(&folder);
        let mut flown = campaign.replay(run, has_results.then_some(&folder))?;
        let rule = self.replay.rule_of_interest(&flown.record);
        if self.replay.shrink.is_some() {
            flown = shrink(campaign, &flown.record, rule.as_deref())?;
        }

        let mut spec = campaign.flight_spec(&flown.record.inputs);
        // The shell commands that are printed with the report pass the campaign's monitor scripts
        // with `--rules` too, so the two lists are joined.
        spec.rules.append(&mut spec.monitors);
        if let Some(report) = &mut flown.report {
            add_shell_commands(&mut report.violations, &spec);
        }
        self.print_run(&flown)?;

        // With no such violation, the shell or the console opens at the start of the sequences.
        let at = time_of_first_violation(&flown, rule.as_deref()).unwrap_or(0);
        if self.replay.shell {
            run_words(&CommandLine::shell(&spec, at).words, environment)?;
        } else if self.replay.console {
            run_words(&CommandLine::serve(&spec, at).words, environment)?;
        }
        Ok(output::exit_status(flown.record.verdict == Verdict::Pass))
    }

    fn print_run(&self, flown: &FlownRun) -> Result<()> {
        if self.json {
            return output::print_json(&flown.record);
        }
        if let Some(report) = &flown.report {
            return output::print(&printable_lines(&report.to_string()));
        }
        let verdict = flown.record.verdict.name();
        let cause = flown.record.stopped.as_deref().unwrap_or_default();
        output::log(printable_lines(&format!("{verdict}: {cause}")));
        Ok(())
    }
}

/// Flies the run with the least of its faults and varied values that still break `rule`.
fn shrink(campaign: &Campaign, record: &Record, rule: Option<&str>) -> Result<FlownRun> {
    let run = record.run;
    let Some(rule) = rule else {
        refuse!("run {run} does not break any rule, so it cannot be shrunk");
    };
    if !record.has_finding(rule) {
        refuse!("run {run} does not break {rule}, so it cannot be shrunk");
    }
    let shrunk = campaign.shrink(record, rule)?;
    output::log(printable_lines(&format!("to break {rule}, {shrunk}")));
    campaign.fly(run, shrunk.record.inputs)
}

fn time_of_first_violation(flown: &FlownRun, rule: Option<&str>) -> Option<i64> {
    let rule = rule?;
    let mut violations = flown.report.as_ref()?.unwaived_violations();
    violations
        .find(|violation| violation.rule == rule)
        .map(time_to_inspect)
}
