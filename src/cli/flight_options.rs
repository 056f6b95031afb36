//! Turns the options of a flight into a [`FlightSpec`], and a `FlightSpec` back into a command
//! line. Everything else in the program works on the `FlightSpec`.
//!
//! A *flight* is one run of the emulated spacecraft, the *craft*, under its flight rules. *Time
//! zero* is the instant at which the sequences start, after the craft's boot.

use std::path::{Path, PathBuf};

use flatsat_base::files::guard;
use flatsat_base::time::{Nanos, parse_duration, time_as_argument};
use flatsat_base::{Error, Result};
use flatsat_executive::{LogLevel, Simulation, craft_name, set_log_level};
use flatsat_formats::date::Date;
use flatsat_validate::report::Violation;
use flatsat_validate::{FlightSpec, Jitter};
use serde_json::Value as Json;

use super::craft::{RunOptions, setting};

/// How sequences are flown.
#[derive(clap::Args)]
pub struct FlightOptions {
    /// A script of rules to add to the craft's own; may be repeated
    #[arg(long, value_name = "FILE")]
    rules: Vec<PathBuf>,
    /// A script of monitors to add to the craft's own; may be repeated
    #[arg(long, value_name = "FILE")]
    monitor: Vec<PathBuf>,
    /// The date at which a sequence starts, unless its first step has one [default: the craft's
    /// epoch]
    #[arg(long, value_name = "DATE")]
    start: Option<Date>,
    /// The date from which a sequence's epoch-relative times, its `E` tags, count
    #[arg(long, value_name = "DATE")]
    epoch: Option<Date>,
    /// Go on from the end of an earlier flight, which --save-end wrote
    #[arg(long, value_name = "FILE")]
    from: Option<PathBuf>,
    /// A folder of the sequences that @ACTIVATE and @LOAD name
    #[arg(long, value_name = "DIR")]
    library: Vec<PathBuf>,
    /// Set variables at time zero, from a .json file or from the last of a downlink's packets
    #[arg(long, value_name = "FILE", conflicts_with = "from")]
    state: Option<PathBuf>,
    /// Set one variable at time zero; may be repeated
    #[arg(long = "poke", value_name = "PATH=VALUE", value_parser = parse_poke)]
    pokes: Vec<(String, Json)>,
    /// Put an image, such as a patch, over what memory holds before the run; NAME is a processor,
    /// by whose addresses it is loaded, or a memory
    #[arg(long = "load", value_name = "NAME=FILE", value_parser = parse_image)]
    images: Vec<(String, PathBuf)>,
    /// Move each timed command by a random time, drawn from this range; SEED defaults to --seed
    #[arg(long, value_name = "FROM..TO[,SEED]", allow_hyphen_values = true)]
    jitter: Option<Jitter>,
    /// How long to fly, such as "90 min"; for a checkpoint, it counts from its instant [default:
    /// until just after the last command]
    #[arg(long = "for", value_name = "DURATION", value_parser = parse_duration)]
    duration: Option<Nanos>,
    /// Break something: ELEMENT.MODE[@TIME][,CLEARS] sets a failure mode, which CLEARS (a duration,
    /// `reset` or `power_cycle`) ends; NAME.off[@TIME] switches off; PATH.bitN[@TIME] flips a bit;
    /// ADDRESSES.flips[@TIME],MEAN flips random bits, on average the time MEAN apart; may be
    /// repeated
    #[arg(long = "fault", value_name = "FAULT")]
    faults: Vec<String>,
    /// What to show of an element, an assembly or `*`: off, warn, info (the default), debug or
    /// trace
    #[arg(long, value_name = "NAME=LEVEL", value_parser = parse_log_level)]
    pub log: Vec<(String, LogLevel)>,
}

/// A value that is not JSON is taken as text.
fn parse_poke(text: &str) -> Result<(String, Json)> {
    let (path, value) = setting(text)?;
    Ok((path, serde_json::from_str(&value).unwrap_or(value.into())))
}

/// Parses `NAME=FILE`.
pub fn parse_image(text: &str) -> Result<(String, PathBuf)> {
    let (memory, file) = setting(text)?;
    Ok((memory, file.into()))
}

fn parse_log_level(text: &str) -> Result<(String, LogLevel)> {
    let (name, level) = text.split_once('=').unwrap_or(("*", text));
    Ok((name.trim().into(), level.parse()?))
}

impl FlightOptions {
    /// The flight that a command line describes.
    pub fn spec(
        &self,
        craft: &Path,
        sequences: &[PathBuf],
        run_options: &RunOptions,
    ) -> FlightSpec {
        FlightSpec {
            craft: craft.into(),
            sequences: sequences.into(),
            rules: self.rules.clone(),
            monitors: self.monitor.clone(),
            start: self.start,
            epoch: self.epoch,
            from: self.from.clone(),
            library: self.library.clone(),
            state: self.state.clone(),
            pokes: self.pokes.clone(),
            images: self.images.clone(),
            jitter: self.jitter,
            duration: self.duration,
            faults: self.faults.clone(),
            ..run_options.spec()
        }
    }

    /// Applies `--log`, which is no part of the flight, as it changes only what is shown.
    pub fn set_log_levels(&self, simulation: &mut Simulation) -> Result<()> {
        for (name, level) in &self.log {
            set_log_level(simulation, name, *level)?;
        }
        Ok(())
    }
}

/// Registers the files that a flight is to read as inputs, so that no output can overwrite them.
pub fn declare_inputs(spec: &FlightSpec) -> Result<()> {
    let files = spec.input_files();
    Error::gather(
        files
            .iter()
            .filter_map(|file| guard::note_input(file).err()),
    )
}

/// The first time at which a violation can be seen in the craft. A run that stops at an instant has
/// not yet carried out that instant's events, so this is one nanosecond later.
pub fn time_to_inspect(violation: &Violation) -> i64 {
    violation.start.nanoseconds + 1
}

/// Gives each violation the command line that opens a shell on it.
pub fn add_shell_commands(violations: &mut [Violation], spec: &FlightSpec) {
    for violation in violations {
        violation.shell = CommandLine::shell(spec, time_to_inspect(violation)).quoted();
    }
}

/// A command line that flies a flight again, up to some time.
pub struct CommandLine {
    /// The program's name, and then its arguments.
    pub words: Vec<String>,
}

impl CommandLine {
    /// The line that opens a shell on the flight, `at` nanoseconds from time zero.
    pub fn shell(spec: &FlightSpec, at: i64) -> Self {
        let mut line = Self::new("shell", spec);
        line.add_files("--sequence", &spec.sequences);
        line.add_flight_options(spec);
        line.add("--at", time_as_argument(at));
        if spec.sequences.is_empty() {
            line.words.push("--fly".into());
        }
        line
    }

    /// The line that serves the console on the flight, `at` nanoseconds from time zero.
    pub fn serve(spec: &FlightSpec, at: i64) -> Self {
        let mut line = Self::new("serve", spec);
        for sequence in &spec.sequences {
            line.words.push(sequence.display().to_string());
        }
        line.add_flight_options(spec);
        line.add("--at", time_as_argument(at));
        line
    }

    fn new(command: &str, spec: &FlightSpec) -> Self {
        Self {
            words: vec!["flatsat".into(), command.into(), craft_name(&spec.craft)],
        }
    }

    /// The line as it is typed. Returns `None` if a word cannot be quoted.
    fn quoted(&self) -> Option<String> {
        shlex::try_join(self.words.iter().map(String::as_str)).ok()
    }

    /// Adds the options that decide what happens. Those that change only speed are left out.
    fn add_flight_options(&mut self, spec: &FlightSpec) {
        self.add_files("--rules", &spec.rules);
        self.add_files("--monitor", &spec.monitors);
        self.add_files("--from", spec.from.as_slice());
        self.add_files("--library", &spec.library);
        self.add_files("--state", spec.state.as_slice());
        if let Some(start) = spec.start {
            self.add("--start", start.to_string());
        }
        if let Some(epoch) = spec.epoch {
            self.add("--epoch", epoch.to_string());
        }
        for (path, value) in &spec.pokes {
            self.add("--poke", format!("{path}={value}"));
        }
        for (memory, file) in &spec.images {
            self.add("--load", format!("{memory}={}", file.display()));
        }
        if let Some(jitter) = spec.jitter {
            self.add("--jitter", jitter.to_string());
        }
        for fault in &spec.faults {
            self.add("--fault", fault.clone());
        }
        if let Some(duration) = spec.duration {
            self.add("--for", time_as_argument(duration as i64));
        }
        for (name, value) in &spec.parameters {
            self.add("--set", format!("{name}={value}"));
        }
        if spec.seed != 0 {
            self.add("--seed", spec.seed.to_string());
        }
    }

    fn add_files(&mut self, option: &str, files: &[PathBuf]) {
        for file in files {
            self.add(option, file.display().to_string());
        }
    }

    fn add(&mut self, option: &str, value: String) {
        // A value such as `-1s` would be taken for an option, unless it is joined on with `=`.
        if value.starts_with('-') {
            self.words.push(format!("{option}={value}"));
        } else {
            self.words.extend([option.into(), value]);
        }
    }
}

#[cfg(test)]
mod tests {
    use clap::Parser;

    use super::*;
    use crate::cli::subject::Subject;

    #[derive(Parser)]
    struct ShellLine {
        command: String,
        craft: PathBuf,
        #[arg(long)]
        at: Option<String>,
        #[command(flatten)]
        subject: Subject,
    }

    fn spec_of(words: &[String]) -> FlightSpec {
        let line = ShellLine::parse_from(words);
        line.subject.spec(&line.craft)
    }

    #[test]
    fn the_printed_command_line_describes_the_same_flight() {
        let typed = "flatsat shell my/craft.rhai --sequence a.seqn --sequence b.seqn \
                     --rules r.rhai --monitor m.rhai --library lib --state s.json \
                     --start 2030-001T00:00:00 --epoch 2029-001T00:00:00 --poke a.b=[1,2] \
                     --poke a.c=text --load rom=patch.hex --jitter=-1s..2s,7 --fault x.off@3s \
                     --for 90min --set n=2 --seed 5";
        let words: Vec<String> = typed.split(' ').map(String::from).collect();
        let spec = spec_of(&words);
        assert_eq!(spec_of(&CommandLine::shell(&spec, 0).words), spec);
    }
}
