//! `flatsat validate`: flies sequences and prints the verdict.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use indicatif::{ProgressBar, ProgressStyle};

use super::craft::{RunOptions, Terminal};
use super::output;
use crate::executive::craft_path;
use crate::formats::date::Date;
use crate::formats::text::printable_lines;
use crate::kernel::time::{Nanos, SECOND, parse_duration, seconds};
use crate::validate::report::Verdict;
use crate::validate::{Request, validate};
use crate::{Error, Result, files};

#[derive(clap::Args)]
pub struct Arguments {
    /// A built-in craft such as `galileo`, a script, or a folder with a craft.rhai
    craft: PathBuf,
    /// Sequences to fly at once: SeqN, SeqJSON (.json) or F Prime (.seq)
    #[arg(required_unless_present = "duration")]
    sequences: Vec<PathBuf>,
    /// A script of rules to add to the craft's own
    #[arg(long, value_name = "FILE")]
    rules: Vec<PathBuf>,
    /// A script of monitors to add to the craft's own
    #[arg(long, value_name = "FILE")]
    monitor: Vec<PathBuf>,
    /// A TOML file of waivers, each of which accepts one violation
    #[arg(long, value_name = "FILE")]
    waive: Vec<PathBuf>,
    /// The date at which a sequence starts, unless its first step has one [default: the craft's epoch]
    #[arg(long, value_name = "DATE")]
    start: Option<Date>,
    /// The date from which `E` tags count
    #[arg(long, value_name = "DATE")]
    epoch: Option<Date>,
    /// How long to fly, such as "90 min" [default: until just after the last command]
    #[arg(long = "for", value_name = "DURATION", value_parser = parse_duration)]
    duration: Option<Nanos>,
    /// Print the report as one JSON object
    #[arg(long)]
    json: bool,
    /// Also write the report as JUnit XML
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// Also write every command and change of device state, in time order
    #[arg(long, value_name = "FILE.csv")]
    events: Option<PathBuf>,
    #[command(flatten)]
    pub options: RunOptions,
}

pub fn run(arguments: &Arguments) -> Result<ExitCode> {
    let request = Request {
        craft: craft_path(&arguments.craft)?,
        sequences: arguments.sequences.clone(),
        extra_scripts: [&arguments.rules[..], &arguments.monitor].concat(),
        waivers: arguments.waive.clone(),
        start: arguments.start,
        epoch: arguments.epoch,
        duration: arguments.duration,
        events: arguments.events.is_some(),
        machine: arguments.options.machine(),
        parameters: arguments.options.parameters(),
    };
    let inputs =
        [&request.sequences[..], &request.extra_scripts, &request.waivers, std::slice::from_ref(&request.craft)];
    files::check_results(
        [&arguments.junit, &arguments.events].into_iter().filter_map(Option::as_deref),
        &inputs.concat(),
    )?;

    let bar = progress_bar();
    let report = validate(&request, Terminal::new(false), &mut |flown, expected| show(&bar, flown, expected));
    bar.finish_and_clear();
    let mut report = report?;
    report.craft = arguments.craft.display().to_string();

    if arguments.json { output::print_json(&report) } else { output::print(&printable_lines(&report.to_string())) }?;
    save(arguments.junit.as_deref(), |sink| report.write_junit(sink))?;
    save(arguments.events.as_deref(), |sink| report.write_events(sink))?;
    Ok(if report.verdict == Verdict::Pass { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn save(path: Option<&Path>, write: impl FnOnce(&mut Vec<u8>) -> std::io::Result<()>) -> Result<()> {
    let Some(path) = path else { return Ok(()) };
    let mut bytes = Vec::new();
    write(&mut bytes).map_err(|cause| Error::new(format!("cannot write {}: {cause}", path.display())))?;
    files::write(path, &bytes)
}

/// It draws itself only where standard error is a terminal.
fn progress_bar() -> ProgressBar {
    let style = ProgressStyle::with_template("{wide_bar} {pos}/{len} s flown, {msg}, {eta} left");
    ProgressBar::no_length().with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
}

fn show(bar: &ProgressBar, flown: Nanos, expected: Nanos) {
    if !bar.is_hidden() {
        bar.set_message(format!("{:.0} times real time", seconds(flown) / bar.elapsed().as_secs_f64()));
        bar.update(|state| {
            state.set_len(expected.max(flown) / SECOND);
            state.set_pos(flown / SECOND);
        });
    }
}
