//! What the debugging commands work on: a craft, perhaps flying sequences, or a checkpoint.

use std::path::{Path, PathBuf};

use serde_json::Value as Json;

use super::craft::{RunOptions, setting};
use flatsat_base::files::{self, guard};
use flatsat_base::refuse;
use flatsat_base::time::{Nanos, parse_duration, time_as_argument};
use flatsat_base::{Error, Result};
use flatsat_debug as debug;
use flatsat_executive::checkpoint;
use flatsat_executive::{
    Environment, LogLevel, Settings, Simulation, checkpoint::is_checkpoint, craft_name, craft_path,
};
use flatsat_formats::date::Date;
use flatsat_validate::{self as validate, Built, Jitter, Request};

/// How sequences are flown.
#[derive(Clone, Default, clap::Args)]
pub struct FlightOptions {
    /// A script of rules to add to the craft's own
    #[arg(long, value_name = "FILE")]
    pub rules: Vec<PathBuf>,
    /// A script of monitors to add to the craft's own
    #[arg(long, value_name = "FILE")]
    pub monitor: Vec<PathBuf>,
    /// The date at which a sequence starts, unless its first step has one [default: the craft's epoch]
    #[arg(long, value_name = "DATE")]
    pub start: Option<Date>,
    /// The date from which `E` tags count
    #[arg(long, value_name = "DATE")]
    pub epoch: Option<Date>,
    /// Go on from the end of an earlier flight, which --save-end wrote
    #[arg(long, value_name = "FILE")]
    pub from: Option<PathBuf>,
    /// A folder of the sequences that @ACTIVATE and @LOAD name
    #[arg(long, value_name = "DIR")]
    pub library: Vec<PathBuf>,
    /// Set variables at time zero, from a .json file or from the last of a downlink's packets
    #[arg(long, value_name = "FILE", conflicts_with = "from")]
    pub state: Option<PathBuf>,
    /// Set one variable at time zero
    #[arg(long = "poke", value_name = "PATH=VALUE", value_parser = poke)]
    pub pokes: Vec<(String, Json)>,
    /// Put an image, such as a patch, over what a memory holds before the run
    #[arg(long = "load", value_name = "MEMORY=FILE", value_parser = image)]
    pub images: Vec<(String, PathBuf)>,
    /// Move each timed command by a time of its own, drawn from this range
    #[arg(long, value_name = "FROM..TO[,SEED]", allow_hyphen_values = true)]
    pub jitter: Option<Jitter>,
    /// How long to fly, such as "90 min" [default: until just after the last command]
    #[arg(long = "for", value_name = "DURATION", value_parser = parse_duration)]
    pub duration: Option<Nanos>,
    /// Break something: ELEMENT.MODE[@TIME][,CLEARS], NAME.off[@TIME], PATH.bitN[@TIME] or ADDRESSES.flips[@TIME],MEAN
    #[arg(long = "fault", value_name = "FAULT")]
    pub faults: Vec<String>,
    /// What to show of an element, an assembly or `*`: off, warn, info (the default), debug or trace
    #[arg(long, value_name = "NAME=LEVEL", value_parser = log_level)]
    pub log: Vec<(String, LogLevel)>,
}

/// What is not JSON is text.
fn poke(text: &str) -> Result<(String, Json)> {
    setting(text).map(|(path, value)| (path, serde_json::from_str(&value).unwrap_or(value.into())))
}

pub fn image(text: &str) -> Result<(String, PathBuf)> {
    setting(text).map(|(memory, file)| (memory, file.into()))
}

fn log_level(text: &str) -> Result<(String, LogLevel)> {
    let (name, level) = text.split_once('=').unwrap_or(("*", text));
    Ok((name.trim().into(), level.parse()?))
}

impl FlightOptions {
    /// Tells the guard of the files that a flight with these options is to read.
    pub fn note_inputs(&self, craft: Option<&Path>, sequences: &[PathBuf]) -> Result<()> {
        let mut inputs = [
            sequences,
            &self.rules,
            &self.monitor,
            self.from.as_slice(),
            self.state.as_slice(),
        ]
        .concat();
        // A craft that there is not is refused when it is built.
        inputs.extend(craft.and_then(|craft| craft_path(craft).ok()));
        inputs.extend(self.images.iter().map(|(_, file)| file.clone()));
        inputs.extend(files::sequences_in(&self.library));
        Error::gather(
            inputs
                .iter()
                .filter_map(|file| guard::note_input(file).err()),
        )
    }

    pub fn set_log_levels(&self, simulation: &mut Simulation) -> Result<()> {
        self.log.iter().try_for_each(|(name, level)| {
            flatsat_executive::set_log_level(simulation, name, *level)
        })
    }

    pub fn request(
        &self,
        craft: &Path,
        sequences: &[PathBuf],
        options: &RunOptions,
    ) -> Result<Request> {
        Ok(Request {
            craft: craft_path(craft)?,
            sequences: sequences.to_vec(),
            extra_scripts: [&self.rules[..], &self.monitor].concat(),
            library: self.library.clone(),
            state: self.state.clone(),
            faults: self.faults.clone(),
            pokes: self.pokes.clone(),
            images: self.images.clone(),
            jitter: self.jitter,
            from: self.from.clone(),
            start: self.start,
            epoch: self.epoch,
            duration: self.duration,
            machine: options.machine(),
            parameters: options.parameters(),
            ..Request::default()
        })
    }
}

#[derive(Clone, Default, clap::Args)]
pub struct Subject {
    /// A sequence for the craft to fly, as `validate` would
    #[arg(long = "sequence", value_name = "FILE")]
    pub sequences: Vec<PathBuf>,
    /// Fly the craft as `validate` would even with no sequence, for as long as --for says
    #[arg(long, requires = "duration")]
    pub fly: bool,
    #[command(flatten)]
    pub flight: FlightOptions,
    #[command(flatten)]
    pub options: RunOptions,
}

impl Subject {
    pub fn note_inputs(&self, craft: Option<&Path>) -> Result<()> {
        self.flight.note_inputs(craft, &self.sequences)
    }

    /// The one that is flown as `request` is.
    pub fn of(request: &Request) -> Self {
        let Request {
            sequences,
            extra_scripts: rules,
            library,
            state,
            pokes,
            images,
            jitter,
            faults,
            from,
            start,
            epoch,
            duration,
            ..
        } = request.clone();
        let (monitor, log) = Default::default();
        let flight = FlightOptions {
            rules,
            monitor,
            start,
            epoch,
            from,
            library,
            state,
            pokes,
            images,
            jitter,
            duration,
            faults,
            log,
        };
        let options = RunOptions::default().changed(
            &Vec::from_iter(request.parameters.clone()),
            Some(request.machine.seed),
        );
        Self {
            sequences,
            fly: false,
            flight,
            options,
        }
    }

    /// Builds `craft`, or restores it if it is a checkpoint. With none, the executive has an empty craft.
    pub fn open(&self, craft: Option<&Path>, environment: Environment) -> Result<Simulation> {
        Ok(self.open_with_flight(craft, environment)?.into_simulation())
    }

    /// Like [`Subject::open`], with the way to any flight.
    pub fn open_with_flight(
        &self,
        craft: Option<&Path>,
        environment: Environment,
    ) -> Result<Built> {
        let mut built = self.build(craft, environment)?;
        self.flight.set_log_levels(built.simulation())?;
        Ok(built)
    }

    fn build(&self, craft: Option<&Path>, environment: Environment) -> Result<Built> {
        let FlightOptions {
            rules,
            monitor,
            start,
            epoch,
            from,
            state,
            jitter,
            library,
            pokes,
            ..
        } = &self.flight;
        let (flies, is_saved) = (
            self.fly || !self.sequences.is_empty() || from.is_some(),
            craft.is_some_and(is_checkpoint),
        );
        match craft {
            Some(craft) if flies && !is_saved => {
                let request = self.flight.request(craft, &self.sequences, &self.options)?;
                let validation = validate::prepare(&request, environment, debug::register)?;
                return validation
                    .show_warnings()
                    .map(|()| Built::Flight(validation.into()));
            }
            _ if flies => {
                refuse!("a sequence needs a craft; a checkpoint to go on from is given with --from")
            }
            _ if start.or(*epoch).is_some() => {
                refuse!("--start and --epoch are for a sequence, given with --sequence")
            }
            _ if state.is_some()
                || jitter.is_some()
                || !library.is_empty()
                || !pokes.is_empty() =>
            {
                refuse!(
                    "--state, --poke, --jitter and --library are for a flight: give --sequence or --fly"
                )
            }
            _ => {}
        }
        let mut testbed = debug::testbed(Settings {
            machine: self.options.machine(),
            parameters: self.options.parameters(),
            environment,
        });
        let simulation = &mut testbed.simulation;
        match craft {
            Some(file) if is_saved => {
                checkpoint::restore(simulation, file)?;
                if let Some(duration) = self.flight.duration {
                    let end = simulation.since_zero(simulation.now() + duration);
                    simulation.with_flight(|flight| flight.end_at(end))?;
                }
            }
            Some(craft) => simulation.run_file(&craft_path(craft)?)?,
            None => {}
        }
        self.flight.images.iter().try_for_each(|(memory, file)| {
            flatsat_executive::load_image(simulation, memory, file)
        })?;
        rules
            .iter()
            .chain(monitor)
            .try_for_each(|script| simulation.run_file(script))?;
        self.flight
            .faults
            .iter()
            .try_for_each(|fault| flatsat_executive::failures::add_fault(simulation, fault))?;
        simulation.scripts.check_parameters()?;
        Ok(Built::Bare(testbed.into()))
    }

    /// Refuses a run that has no end, or is at its end already.
    pub fn check_length(&self, simulation: &Simulation) -> Result<()> {
        if self.flight.duration.is_none() && !simulation.has_flight() {
            refuse!("say how long to run with --for, or give the craft a --sequence");
        }
        if simulation.next_leg_end()?.is_none() {
            refuse!("the craft's flight has ended: say how much longer to run with --for");
        }
        Ok(())
    }

    /// The instant at which --for ends the run of a craft that flies no sequence.
    pub fn end(&self, simulation: &Simulation) -> Result<Option<Nanos>> {
        let now = simulation.now();
        Ok(self
            .flight
            .duration
            .filter(|_| !simulation.has_flight())
            .map(|duration| now + duration))
    }

    /// The command line that opens a shell on this subject, `at` nanoseconds from time zero.
    pub fn shell_command(&self, craft: &Path, at: i64) -> Option<String> {
        shlex::try_join(self.words("shell", craft, at).iter().map(String::as_str)).ok()
    }

    /// The words of that line, or of the one for `serve`.
    pub fn words(&self, command: &str, craft: &Path, at: i64) -> Vec<String> {
        let FlightOptions {
            rules,
            monitor,
            start,
            epoch,
            from,
            duration,
            faults,
            ..
        } = &self.flight;
        let (is_shell, craft) = (command == "shell", craft_name(craft));
        let mut words = vec!["flatsat".into(), command.into(), craft];
        words.extend(
            self.sequences
                .iter()
                .filter(|_| !is_shell)
                .map(|file| file.display().to_string()),
        );
        let mut add = |flag: &str, value: String| match value.starts_with('-') {
            true => words.push(format!("{flag}={value}")),
            false => words.extend([flag.into(), value]),
        };
        let files = [
            (
                "--sequence",
                if is_shell { &self.sequences[..] } else { &[] },
            ),
            ("--rules", rules),
            ("--monitor", monitor),
            ("--from", from.as_slice()),
            ("--library", &self.flight.library),
            ("--state", self.flight.state.as_slice()),
        ];
        files.iter().for_each(|(flag, files)| {
            files
                .iter()
                .for_each(|file| add(flag, file.display().to_string()))
        });
        for (flag, date) in [("--start", start), ("--epoch", epoch)] {
            date.iter().for_each(|date| add(flag, date.to_string()));
        }
        self.flight
            .pokes
            .iter()
            .for_each(|(path, value)| add("--poke", format!("{path}={value}")));
        self.flight
            .images
            .iter()
            .for_each(|(memory, file)| add("--load", format!("{memory}={}", file.display())));
        self.flight
            .jitter
            .iter()
            .for_each(|jitter| add("--jitter", jitter.to_string()));
        faults
            .iter()
            .for_each(|fault| add("--fault", fault.clone()));
        duration
            .iter()
            .for_each(|&duration| add("--for", time_as_argument(duration as i64)));
        self.options
            .parameters()
            .iter()
            .for_each(|(name, value)| add("--set", format!("{name}={value}")));
        Some(self.options.machine().seed)
            .into_iter()
            .filter(|&seed| seed != 0)
            .for_each(|seed| add("--seed", seed.to_string()));
        add("--at", time_as_argument(at));
        words.extend((is_shell && self.sequences.is_empty()).then(|| "--fly".into()));
        words
    }
}
