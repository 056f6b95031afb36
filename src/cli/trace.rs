//! `flatsat trace`: runs a craft, and writes traces, coverage and profiles of it.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use super::subject::Subject;
use super::terminal::Terminal;
use flatsat_base::Result;
use flatsat_base::refuse;
use flatsat_base::time::Period;
use flatsat_base::time::parse_time;
use flatsat_debug::traces::{self, Choice, Format, STANDARD_OUTPUT, Summary, Window};
use flatsat_executive::Environment;
use flatsat_executive::RunOutcome;

#[derive(clap::Args)]
pub struct Arguments {
    /// A built-in craft, a script, a folder with a craft.rhai, or a checkpoint
    craft: PathBuf,
    /// Trace the instructions and interrupts of a processor, of an assembly's, or with `*` of all
    #[arg(long, value_name = "PROCESSOR")]
    instructions: Vec<String>,
    /// Trace the messages of a 1553 bus, a port or an element
    #[arg(long, value_name = "PATH")]
    buses: Vec<String>,
    /// Trace anyone's reads and writes, such as those of 'cpu[COUNT]'
    #[arg(long, value_name = "ADDRESSES")]
    accesses: Vec<String>,
    /// Trace a variable, a range of a memory, or those of an element or assembly; `*` stands for any characters
    #[arg(long, value_name = "PATH")]
    variables: Vec<String>,
    /// Sample the variables at this period, in place of watching them
    #[arg(long, value_name = "PERIOD", value_parser = Period::parse, requires = "variables")]
    every: Option<Period>,
    /// Where the trace goes [default: standard output]
    #[arg(short, long = "out", value_name = "FILE")]
    output: Option<PathBuf>,
    /// text, csv or vcd [default: by the file's name, or text]
    #[arg(long)]
    format: Option<Format>,
    /// Write the flight code's coverage, in LCOV form
    #[arg(long, value_name = "FILE")]
    coverage: Option<PathBuf>,
    /// Write each processor's time by symbol; `-` is standard output
    #[arg(long, value_name = "FILE")]
    profile: Option<PathBuf>,
    /// A processor for --coverage and --profile [default: all]
    #[arg(long = "processor", value_name = "PROCESSOR")]
    processors: Vec<String>,
    /// Write the host's time by element
    #[arg(long, value_name = "FILE")]
    host_time: Option<PathBuf>,
    /// When to begin, from time zero [default: time zero for a trace; the boot counts for the rest]
    #[arg(long, value_name = "TIME", value_parser = parse_time, allow_hyphen_values = true)]
    begin: Option<i64>,
    /// When to end, from time zero [default: with the sequence, or as --for says]
    #[arg(long, value_name = "TIME", value_parser = parse_time, allow_hyphen_values = true)]
    end: Option<i64>,
    #[command(flatten)]
    pub subject: Subject,
}

impl Arguments {
    pub fn declare_files(&self) -> Result<()> {
        self.subject.note_inputs(Some(&self.craft))
    }
}

pub fn run(arguments: &Arguments, environment: &Environment) -> Result<ExitCode> {
    let Arguments {
        craft,
        output,
        coverage,
        profile,
        host_time,
        processors,
        subject,
        begin,
        end,
        every,
        format,
        ..
    } = arguments;
    let [instructions, buses, accesses, variables] = [
        &arguments.instructions,
        &arguments.buses,
        &arguments.accesses,
        &arguments.variables,
    ]
    .map(Vec::clone);
    let is_tracing = [&instructions, &buses, &accesses, &variables]
        .iter()
        .any(|list| !list.is_empty())
        || output.is_some();
    let mut results = [output, coverage, profile, host_time]
        .map(Option::as_deref)
        .into_iter()
        .flatten();
    if !is_tracing && results.next().is_none() && subject.flight.log.is_empty() {
        refuse!(
            "say what to write: --instructions, --buses, --accesses, --variables, --coverage, --profile or --host-time"
        );
    }

    let mut simulation =
        subject.open(Some(craft), environment.with_console(Terminal::for_log()))?;
    let (simulation, window) = (
        &mut simulation,
        Window {
            begin: *begin,
            end: *end,
        },
    );
    let last = [
        subject.end(simulation)?,
        end.map(|end| simulation.zero().saturating_add_signed(end)),
    ]
    .into_iter()
    .flatten()
    .min();
    if end.is_none() || simulation.has_flight() {
        subject.check_length(simulation)?;
    }
    if is_tracing {
        let choice = Choice {
            instructions,
            buses,
            accesses,
            variables,
            every: *every,
            format: *format,
        };
        traces::trace(
            simulation,
            output.as_deref().unwrap_or(Path::new(STANDARD_OUTPUT)),
            &choice,
            window,
        )?;
    }
    for (file, summary) in [(coverage, Summary::Coverage), (profile, Summary::Profile)] {
        file.iter().try_for_each(|file| {
            traces::count(simulation, file, summary, processors, window).map(drop)
        })?;
    }
    host_time
        .iter()
        .try_for_each(|file| traces::host_time(simulation, file, window).map(drop))?;
    match simulation.run_on(last) {
        Ok(RunOutcome::Halted) => simulation.check_interrupt().map(|()| ExitCode::FAILURE),
        Err(error) if !error.has_cause(flatsat_base::ErrorCause::ReaderGone) => Err(error),
        _ => Ok(ExitCode::SUCCESS),
    }
}
