//! `flatsat diff`: runs two crafts, images or sequences side by side.
//!
//! A *craft* is the model of a spacecraft, an *image* is a program for a processor, and a
//! *sequence* is a file of timed commands. A *fault* is a failure that is injected on purpose.

use std::path::PathBuf;
use std::process::ExitCode;

use flatsat_base::time::{Nanos, parse_duration};
use flatsat_base::{Result, refuse};
use flatsat_debug::diff::{Request, diff};
use flatsat_executive::{Environment, Simulation, board};
use flatsat_validate::FlightSpec;

use super::craft::setting;
use super::flight_options::{declare_inputs, parse_image};
use super::output;
use super::subject::{Subject, check_run_has_end};
use super::terminal::Terminal;
use super::values::image_options;

/// The options that make no sense for an image that runs alone on a processor.
const OPTIONS_OF_CRAFTS: [&str; 6] = [
    "sequences",
    "fly",
    "from",
    "rules",
    "monitor",
    "other_sequence",
];

#[derive(clap::Args)]
pub struct Arguments {
    /// A built-in craft, a script, a folder with a craft.rhai, or a checkpoint
    craft: PathBuf,
    /// The second craft [default: the same as the first]
    other: Option<PathBuf>,
    /// Take the two arguments as programs, each to run alone on this processor as `exec` would
    #[arg(long, requires = "other", conflicts_with_all = OPTIONS_OF_CRAFTS)]
    cpu: Option<String>,
    /// A sequence for the second craft to fly, in place of --sequence
    #[arg(long, value_name = "FILE", requires = "sequences")]
    other_sequence: Vec<PathBuf>,
    /// A parameter for the second craft alone
    #[arg(long, value_name = "NAME=VALUE", value_parser = setting)]
    other_set: Vec<(String, String)>,
    /// A fault for the second craft alone
    #[arg(long, value_name = "FAULT")]
    other_fault: Vec<String>,
    /// The second craft's seed
    #[arg(long, value_name = "N")]
    other_seed: Option<u64>,
    /// An image, such as a patch, for the second craft; --load is for the first alone
    #[arg(long, value_name = "NAME=FILE", value_parser = parse_image)]
    other_load: Vec<(String, PathBuf)>,
    /// Compare only this variable, port, range of a memory, element or assembly; `*` stands for any
    /// characters and `?` for one; may be repeated
    #[arg(long, value_name = "PATH")]
    only: Vec<String>,
    /// Leave this path, written as for --only, out of the comparison; may be repeated
    #[arg(long, value_name = "PATH")]
    ignore: Vec<String>,
    /// List every difference, in device states and bus data unless --only says otherwise
    #[arg(long)]
    all: bool,
    /// How much earlier or later a change may come and be no difference
    #[arg(long, value_name = "DURATION", value_parser = parse_duration, default_value = "0 s")]
    tolerance: Nanos,
    /// Print the result as one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    pub subject: Subject,
}

impl Arguments {
    fn first_spec(&self) -> FlightSpec {
        self.subject.spec(&self.craft)
    }

    fn second_spec(&self) -> FlightSpec {
        let mut spec = self
            .subject
            .spec(self.other.as_ref().unwrap_or(&self.craft));
        if !self.other_sequence.is_empty() {
            spec.sequences = self.other_sequence.clone();
        }
        spec.parameters.extend(self.other_set.clone());
        spec.faults.extend_from_slice(&self.other_fault);
        spec.seed = self.other_seed.unwrap_or(spec.seed);
        spec.images = self.other_load.clone();
        spec
    }

    /// Declares the command's files to the guard that keeps outputs from overwriting inputs.
    pub fn declare_files(&self) -> Result<()> {
        declare_inputs(&self.first_spec())?;
        declare_inputs(&self.second_spec())
    }

    fn describes_second_craft(&self) -> bool {
        self.other.is_some()
            || self.other_seed.is_some()
            || !self.other_sequence.is_empty()
            || !self.other_fault.is_empty()
            || !self.other_set.is_empty()
            || !self.other_load.is_empty()
            || !self.first_spec().images.is_empty()
    }

    fn open(&self, spec: &FlightSpec, environment: &Environment) -> Result<Simulation> {
        let environment = environment.with_console(Terminal::for_log());
        let simulation = match &self.cpu {
            Some(cpu) => self.open_image(cpu, spec, environment)?,
            None => self.subject.open(spec, environment)?,
        };
        check_run_has_end(spec, &simulation)?;
        Ok(simulation)
    }

    /// Builds a board for the image that `spec` has in place of a craft.
    fn open_image(
        &self,
        cpu: &str,
        spec: &FlightSpec,
        environment: Environment,
    ) -> Result<Simulation> {
        let without_craft = FlightSpec {
            craft: PathBuf::new(),
            images: Vec::new(),
            ..spec.clone()
        };
        let options = image_options(&environment.kinds, Some(cpu), &spec.craft, None)?;
        let mut simulation = self.subject.open(&without_craft, environment)?;
        board::load(&mut simulation, &spec.craft, &options)?;
        spec.load_images(&mut simulation)?;
        Ok(simulation)
    }
}

pub fn run(arguments: &Arguments, environment: &Environment) -> Result<ExitCode> {
    if !arguments.describes_second_craft() {
        refuse!(
            "name a second craft, or say how it differs: --other-sequence, --other-load, \
             --other-fault, --other-set or --other-seed"
        );
    }
    if arguments.subject.options.record.is_some() {
        refuse!("two crafts cannot share one recording: leave out --record");
    }
    let first_spec = arguments.first_spec();
    if arguments.cpu.is_some() && first_spec.duration.is_none() {
        refuse!("say how long to run the programs with --for");
    }
    let mut simulations = [
        arguments.open(&first_spec, environment)?,
        arguments.open(&arguments.second_spec(), environment)?,
    ];
    let request = Request {
        only: arguments.only.clone(),
        ignore: arguments.ignore.clone(),
        all: arguments.all,
        tolerance: arguments.tolerance,
        duration: first_spec.duration,
    };
    let report = diff(simulations.each_mut(), &request)?;
    let has_fault_to_come = |simulation: &Simulation| simulation.craft.events.faults_to_come() > 0;
    if report.same && simulations.iter().any(has_fault_to_come) {
        output::warn("a fault was not yet due when the comparison ended");
    }
    output::print_report(&report, arguments.json)?;
    Ok(output::exit_status(report.same))
}
