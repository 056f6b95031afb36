//! What the commands that run a craft share: their options.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering;

use super::output;
use flatsat_base::time::{Nanos, parse_duration};
use flatsat_base::{Error, Result};
use flatsat_debug as debug;
use flatsat_executive::{Environment, Settings, Simulation, craft_path};
use flatsat_kernel as kernel;

const MAX_THREADS: i64 = 1_024;

#[derive(Clone, Default, clap::Args)]
pub struct EngineOptions {
    /// Threads to use; the answer is the same for any number [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=MAX_THREADS))]
    pub threads: Option<u16>,
    /// How processors run their code; the answer is the same with each [default: translator]
    #[arg(long, value_enum)]
    engine: Option<Engine>,
}

#[derive(Clone, Default, clap::Args)]
#[command(next_help_heading = "Running the craft")]
pub struct RunOptions {
    #[command(flatten)]
    engine: EngineOptions,
    /// The longest time between two rendezvous of all cells, such as "1/15 s"; it changes speed only
    #[arg(long, value_name = "DURATION", value_parser = slice)]
    slice: Option<Nanos>,
    /// The seed of the elements' random streams
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Say on standard error where the time went
    #[arg(long)]
    stats: bool,
    /// Set a parameter that the script reads
    #[arg(long = "set", value_name = "NAME=VALUE", value_parser = setting)]
    parameters: Vec<(String, String)>,
    /// Record every MIL-STD-1553 bus to an IRIG 106 Chapter 10 file
    #[arg(long, value_name = "FILE.c10")]
    pub record: Option<PathBuf>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Engine {
    /// Translate hot code to the host's, and jump over polling loops
    Translator,
    /// Interpret every instruction: the reference
    Interpreter,
    /// Translate code as soon as it is seen: slower, and for testing the translator
    Eager,
}

fn slice(text: &str) -> Result<Nanos> {
    Some(parse_duration(text)?)
        .filter(|&slice| slice > 0)
        .ok_or_else(|| Error::new("the slice must be above zero"))
}

pub fn setting(text: &str) -> Result<(String, String)> {
    let (name, value) = text
        .split_once('=')
        .ok_or_else(|| Error::new("expected NAME=VALUE"))?;
    Ok((name.trim().into(), value.into()))
}

impl EngineOptions {
    pub fn machine(&self) -> kernel::Settings {
        let default = kernel::Settings::default();
        kernel::Settings {
            threads: self.threads.map_or(default.threads, usize::from),
            engine: match self.engine {
                Some(Engine::Translator) | None => kernel::Engine::Translator,
                Some(Engine::Interpreter) => kernel::Engine::Interpreter,
                Some(Engine::Eager) => kernel::Engine::Eager,
            },
            ..default
        }
    }

    /// The option that gives another process the same engine.
    pub fn word(&self) -> Option<String> {
        Some(format!(
            "--engine={}",
            clap::ValueEnum::to_possible_value(&self.engine?)?.get_name()
        ))
    }
}

impl RunOptions {
    pub fn machine(&self) -> kernel::Settings {
        kernel::Settings {
            slice: self.slice,
            seed: self.seed,
            ..self.engine.machine()
        }
    }

    /// Runs a command that has these options.
    pub fn measure<T>(&self, environment: &Environment, command: impl FnOnce() -> T) -> T {
        if cfg!(not(feature = "translator"))
            && matches!(self.engine.engine, Some(Engine::Translator | Engine::Eager))
        {
            output::warn(
                "flight code is interpreted, as this program was built without the `translator` feature",
            );
        }
        let (start, outcome) = (std::time::Instant::now(), command());
        if self.stats {
            super::stats::print(
                start.elapsed(),
                environment.script_calls.load(Ordering::Relaxed),
            );
        }
        outcome
    }

    pub fn parameters(&self) -> BTreeMap<String, String> {
        self.parameters.iter().cloned().collect()
    }

    /// With more parameters, which override its own, and perhaps another seed.
    pub fn changed(&self, parameters: &[(String, String)], seed: Option<u64>) -> Self {
        Self {
            parameters: [&self.parameters, parameters].concat(),
            seed: seed.unwrap_or(self.seed),
            ..self.clone()
        }
    }

    pub fn simulation(&self, environment: Environment) -> Simulation {
        debug::testbed(Settings {
            machine: self.machine(),
            parameters: self.parameters(),
            environment,
        })
        .simulation
    }

    /// Runs a craft's script.
    pub fn build(&self, craft: &Path, environment: Environment) -> Result<Simulation> {
        let mut simulation = self.simulation(environment);
        simulation.run_file(&craft_path(craft)?)?;
        simulation.scripts.check_parameters().map(|()| simulation)
    }
}
