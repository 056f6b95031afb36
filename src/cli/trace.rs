//! `flatsat trace`: runs a craft, and writes traces, coverage and profiles of it.
//!
//! A *craft* is the model of a spacecraft. It has a *flight* if it is run under its flight rules,
//! as it is with `--sequence`. *Time zero* is the instant at which the sequences start, after the
//! craft's boot.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use flatsat_base::time::{Nanos, Period, parse_time};
use flatsat_base::{ErrorCause, Result, refuse};
use flatsat_debug::traces::{self, Choice, Format, STANDARD_OUTPUT, Summary, Window};
use flatsat_executive::{Environment, RunOutcome, Simulation};
use flatsat_validate::FlightSpec;

use super::flight_options::declare_inputs;
use super::subject::{Subject, check_run_has_end};
use super::terminal::Terminal;

#[derive(clap::Args)]
pub struct Arguments {
    /// A built-in craft, a script, a folder with a craft.rhai, or a checkpoint
    craft: PathBuf,
    /// Trace the instructions and interrupts of a processor, of the processors in an assembly, or
    /// with `*` of all processors; may be repeated
    #[arg(long, value_name = "PROCESSOR")]
    instructions: Vec<String>,
    /// Trace the messages of a 1553 bus, a port or an element; may be repeated
    #[arg(long, value_name = "PATH")]
    buses: Vec<String>,
    /// Trace the reads and writes of these addresses, such as 'cpu[COUNT]', by any processor or
    /// device; may be repeated
    #[arg(long, value_name = "ADDRESSES")]
    accesses: Vec<String>,
    /// Trace a variable, a range of a memory, or those of an element or assembly; `*` stands for
    /// any characters; may be repeated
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
    /// When to begin, from time zero [default: time zero for a trace; coverage and profiles include
    /// the boot]
    #[arg(long, value_name = "TIME", value_parser = parse_time, allow_hyphen_values = true)]
    begin: Option<i64>,
    /// When to end, from time zero [default: with the sequence, or as --for says]
    #[arg(long, value_name = "TIME", value_parser = parse_time, allow_hyphen_values = true)]
    end: Option<i64>,
    #[command(flatten)]
    pub subject: Subject,
}

impl Arguments {
    /// Declares the command's inputs to the guard that keeps outputs from overwriting them.
    pub fn declare_files(&self) -> Result<()> {
        declare_inputs(&self.subject.spec(&self.craft))
    }

    fn asks_for_trace(&self) -> bool {
        let lists = [
            &self.instructions,
            &self.buses,
            &self.accesses,
            &self.variables,
        ];
        self.output.is_some() || lists.iter().any(|list| !list.is_empty())
    }

    fn asks_for_anything(&self) -> bool {
        self.asks_for_trace()
            || self.coverage.is_some()
            || self.profile.is_some()
            || self.host_time.is_some()
            || !self.subject.flight.log.is_empty()
    }

    /// The machine's instant at which `--for` or `--end` stops the run. A flight also stops it by
    /// ending, and takes care of `--for` itself.
    fn last_instant(&self, spec: &FlightSpec, simulation: &Simulation) -> Option<Nanos> {
        let mut ends = Vec::new();
        if let Some(duration) = spec.duration
            && !simulation.has_flight()
        {
            ends.push(simulation.now() + duration);
        }
        if let Some(end) = self.end {
            ends.push(simulation.zero().saturating_add_signed(end));
        }
        ends.into_iter().min()
    }

    fn start_traces(&self, simulation: &mut Simulation) -> Result<()> {
        let window = Window {
            begin: self.begin,
            end: self.end,
        };
        if self.asks_for_trace() {
            let choice = Choice {
                instructions: self.instructions.clone(),
                buses: self.buses.clone(),
                accesses: self.accesses.clone(),
                variables: self.variables.clone(),
                every: self.every,
                format: self.format,
            };
            let file = self.output.as_deref().unwrap_or(Path::new(STANDARD_OUTPUT));
            traces::trace(simulation, file, &choice, window)?;
        }
        if let Some(file) = &self.coverage {
            traces::count(
                simulation,
                file,
                Summary::Coverage,
                &self.processors,
                window,
            )?;
        }
        if let Some(file) = &self.profile {
            traces::count(simulation, file, Summary::Profile, &self.processors, window)?;
        }
        if let Some(file) = &self.host_time {
            traces::host_time(simulation, file, window)?;
        }
        Ok(())
    }
}

pub fn run(arguments: &Arguments, environment: &Environment) -> Result<ExitCode> {
    if !arguments.asks_for_anything() {
        refuse!(
            "say what to write: --instructions, --buses, --accesses, --variables, --coverage, \
             --profile or --host-time"
        );
    }
    let spec = arguments.subject.spec(&arguments.craft);
    let environment = environment.with_console(Terminal::for_log());
    let mut simulation = arguments.subject.open(&spec, environment)?;
    // `--end` is enough to end the run of a craft that has no flight.
    if arguments.end.is_none() || simulation.has_flight() {
        check_run_has_end(&spec, &simulation)?;
    }
    let last_instant = arguments.last_instant(&spec, &simulation);
    arguments.start_traces(&mut simulation)?;

    match simulation.run_on(last_instant) {
        Ok(RunOutcome::Halted) => {
            // A halt that came from Ctrl-C is reported as an error.
            simulation.check_interrupt()?;
            Ok(ExitCode::FAILURE)
        }
        Ok(_) => Ok(ExitCode::SUCCESS),
        // A reader such as `head` has all that it wants.
        Err(error) if error.has_cause(ErrorCause::ReaderGone) => Ok(ExitCode::SUCCESS),
        Err(error) => Err(error),
    }
}
