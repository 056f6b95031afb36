//! `flatsat diff`: runs two crafts, images or sequences side by side.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use super::craft::setting;
use super::output;
use super::subject::{Subject, image};
use super::terminal::Terminal;
use super::values::image_options;
use flatsat_base::Result;
use flatsat_base::files::guard;
use flatsat_base::refuse;
use flatsat_base::time::{Nanos, parse_duration};
use flatsat_debug::diff::{Request, diff};
use flatsat_executive::Environment;
use flatsat_executive::{Simulation, board};
use flatsat_formats::text::printable_lines;

#[derive(clap::Args)]
pub struct Arguments {
    /// A built-in craft, a script, a folder with a craft.rhai, or a checkpoint
    craft: PathBuf,
    /// The second [default: the same as the first]
    other: Option<PathBuf>,
    /// The two are images, each to run alone on this processor as `exec` would
    #[arg(long, requires = "other", conflicts_with_all = ["sequences", "fly", "from", "rules", "monitor", "other_sequence"])]
    cpu: Option<String>,
    /// A sequence for the second to fly, in place of --sequence
    #[arg(long, value_name = "FILE", requires = "sequences")]
    other_sequence: Vec<PathBuf>,
    /// A parameter for the second alone
    #[arg(long, value_name = "NAME=VALUE", value_parser = setting)]
    other_set: Vec<(String, String)>,
    /// A fault for the second alone
    #[arg(long, value_name = "FAULT")]
    other_fault: Vec<String>,
    /// The second's seed
    #[arg(long, value_name = "N")]
    other_seed: Option<u64>,
    /// An image, such as a patch, for the second; --load is for the first alone
    #[arg(long, value_name = "MEMORY=FILE", value_parser = image)]
    other_load: Vec<(String, PathBuf)>,
    /// Compare only this variable, port, range of a memory, element or assembly; `*` stands for any characters
    #[arg(long, value_name = "PATH")]
    only: Vec<String>,
    /// Leave out such a path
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
    pub fn declare_files(&self) -> Result<()> {
        self.subject.note_inputs(Some(&self.craft))?;
        self.subject
            .flight
            .note_inputs(self.other.as_deref(), &self.other_sequence)?;
        self.other_load
            .iter()
            .try_for_each(|(_, file)| guard::note_input(file))
    }

    fn open(
        &self,
        craft: &Path,
        subject: &Subject,
        environment: &Environment,
    ) -> Result<Simulation> {
        let simulation = match &self.cpu {
            Some(cpu) => {
                let mut subject = subject.clone();
                let images = std::mem::take(&mut subject.flight.images);
                let mut simulation =
                    subject.open(None, environment.with_console(Terminal::for_log()))?;
                let options = image_options(&environment.kinds, Some(cpu), craft, None)?;
                board::load(&mut simulation, craft, &options)?;
                images.iter().try_for_each(|(memory, file)| {
                    flatsat_executive::load_image(&mut simulation, memory, file)
                })?;
                simulation
            }
            None => subject.open(Some(craft), environment.with_console(Terminal::for_log()))?,
        };
        subject.check_length(&simulation).map(|()| simulation)
    }
}

pub fn run(arguments: &Arguments, environment: &Environment) -> Result<ExitCode> {
    let Arguments {
        craft,
        other,
        subject,
        other_sequence,
        other_set,
        other_seed,
        other_load,
        ..
    } = arguments;
    if other.is_none()
        && other_seed.is_none()
        && other_sequence.is_empty()
        && arguments.other_fault.len()
            + other_set.len()
            + other_load.len()
            + subject.flight.images.len()
            == 0
    {
        refuse!(
            "name a second craft, or say how it differs: --other-sequence, --other-load, --other-fault, --other-set or --other-seed"
        );
    }
    if subject.options.record.is_some() {
        refuse!("two crafts cannot share one recording: leave out --record");
    }
    let sequences = if other_sequence.is_empty() {
        &subject.sequences
    } else {
        other_sequence
    }
    .clone();
    let mut second = Subject {
        sequences,
        options: subject.options.changed(other_set, *other_seed),
        ..subject.clone()
    };
    second
        .flight
        .faults
        .extend_from_slice(&arguments.other_fault);
    second.flight.images = other_load.clone();
    let mut crafts = [
        arguments.open(craft, subject, environment)?,
        arguments.open(other.as_ref().unwrap_or(craft), &second, environment)?,
    ];
    let (only, ignore, duration) = (
        arguments.only.clone(),
        arguments.ignore.clone(),
        subject.flight.duration,
    );
    let request = Request {
        only,
        ignore,
        all: arguments.all,
        tolerance: arguments.tolerance,
        duration,
    };
    let report = diff(crafts.each_mut(), &request)?;
    if report.same && crafts.iter().any(|it| it.craft.events.faults_to_come() > 0) {
        output::warn("a fault was not yet due when the comparison ended");
    }
    if arguments.json {
        output::print_json(&report)
    } else {
        output::print(&printable_lines(&report.to_string()))
    }?;
    Ok(if report.same {
        ExitCode::SUCCESS
    } else {
        ExitCode::FAILURE
    })
}
