//! The options of every command that runs a craft: threads, engine, seed and parameters.
//!
//! A *craft* is the model of a spacecraft, and an *element* is one of its parts.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Instant;

use clap::ValueEnum;
use flatsat_base::time::{Nanos, parse_duration};
use flatsat_base::{Result, refuse};
use flatsat_executive::{Environment, Simulation, craft_path};
use flatsat_kernel::Engine;
use flatsat_validate::FlightSpec;

use super::{output, stats};

const MAX_THREADS: i64 = 1_024;

// How the host is used. None of this changes a result.
#[derive(Clone, Default, clap::Args)]
pub struct EngineOptions {
    /// Threads to use; the answer is the same for any number [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=MAX_THREADS))]
    pub threads: Option<u16>,
    /// How processors run their code; the answer is the same with each [default: translator]
    #[arg(long, value_enum)]
    engine: Option<EngineChoice>,
}

#[derive(Clone, Copy, ValueEnum)]
enum EngineChoice {
    /// Translate hot code to the host's, and jump over polling loops
    Translator,
    /// Interpret every instruction: the reference
    Interpreter,
    /// Translate code as soon as it is seen: slower, and for testing the translator
    Eager,
}

impl EngineOptions {
    /// The number of threads that was given, or else the number of cores.
    pub fn thread_count(&self) -> usize {
        match self.threads {
            Some(threads) => threads.into(),
            None => flatsat_kernel::Settings::default().threads,
        }
    }

    pub fn engine(&self) -> Engine {
        match self.engine {
            Some(EngineChoice::Translator) | None => Engine::Translator,
            Some(EngineChoice::Interpreter) => Engine::Interpreter,
            Some(EngineChoice::Eager) => Engine::Eager,
        }
    }

    /// The argument that gives another process the same engine, if one was chosen.
    pub fn engine_argument(&self) -> Option<String> {
        let choice = self.engine?.to_possible_value()?;
        Some(format!("--engine={}", choice.get_name()))
    }

    fn asks_for_translator(&self) -> bool {
        matches!(
            self.engine,
            Some(EngineChoice::Translator | EngineChoice::Eager)
        )
    }
}

#[derive(Clone, Default, clap::Args)]
#[command(next_help_heading = "Running the craft")]
pub struct RunOptions {
    #[command(flatten)]
    engine: EngineOptions,
    /// The longest simulated time, such as "1/15 s", before the threads wait for each other; it
    /// changes speed only
    #[arg(long, value_name = "DURATION", value_parser = parse_slice)]
    slice: Option<Nanos>,
    /// The seed of the elements' random streams
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Say on standard error where the time went
    #[arg(long)]
    stats: bool,
    /// Set a parameter that the script reads
    #[arg(long = "set", value_name = "NAME=VALUE", value_parser = setting)]
    pub parameters: Vec<(String, String)>,
    /// Record every MIL-STD-1553 bus to an IRIG 106 Chapter 10 file
    #[arg(long, value_name = "FILE.c10")]
    pub record: Option<PathBuf>,
}

fn parse_slice(text: &str) -> Result<Nanos> {
    match parse_duration(text)? {
        0 => refuse!("the slice must be above zero"),
        slice => Ok(slice),
    }
}

/// Parses `NAME=VALUE`.
pub fn setting(text: &str) -> Result<(String, String)> {
    let Some((name, value)) = text.split_once('=') else {
        refuse!("expected NAME=VALUE");
    };
    Ok((name.trim().into(), value.into()))
}

impl RunOptions {
    /// The description of a flight that has these options, and nothing else yet.
    pub fn spec(&self) -> FlightSpec {
        FlightSpec {
            parameters: BTreeMap::from_iter(self.parameters.clone()),
            seed: self.seed,
            engine: self.engine.engine(),
            threads: self.engine.threads.map(usize::from),
            slice: self.slice,
            ..FlightSpec::default()
        }
    }

    /// Runs a command that has these options, and prints what `--stats` asks for.
    pub fn measure<T>(&self, environment: &Environment, command: impl FnOnce() -> T) -> T {
        if cfg!(not(feature = "translator")) && self.engine.asks_for_translator() {
            output::warn(
                "flight code is interpreted, as this program was built without the `translator` \
                 feature",
            );
        }
        let start = Instant::now();
        let outcome = command();
        if self.stats {
            stats::print(start.elapsed(), environment);
        }
        outcome
    }

    /// A simulation that has every script function, and an empty craft.
    pub fn simulation(&self, environment: Environment) -> Simulation {
        flatsat_debug::testbed(self.spec().simulation_settings(environment)).simulation
    }

    /// Runs a craft's script.
    pub fn build(&self, craft: &Path, environment: Environment) -> Result<Simulation> {
        let mut simulation = self.simulation(environment);
        simulation.run_file(&craft_path(craft)?)?;
        simulation.scripts.check_parameters()?;
        Ok(simulation)
    }
}
