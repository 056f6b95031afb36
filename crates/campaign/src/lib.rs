//! Campaigns and regression suites: many flights, flown and judged together.
//!
//! A *campaign* flies one craft many times, with inputs and faults that vary from run to run. A
//! Rhai file defines it. Each *run* has a number, and its inputs follow from that number and the
//! campaign's seed alone, so any run can be flown again, on any machine. The result of a run is a
//! [`Record`]. A [`Store`] is a folder of records, and a [`Summary`] is computed from a store.
//!
//! A regression [`suite`] is a folder of sequences and scripts, each with its expected verdict.

#![warn(missing_docs)]

mod definition;
mod flights;
mod inputs;
mod pool;
mod quiet_console;
mod random;
mod record;
mod replay;
mod shared_checkpoints;
mod shrink;
mod slurm;
mod spread;
mod store;
pub mod suite;
mod summary;
mod survey;
mod varied;

use std::collections::BTreeMap;
use std::path::Path;

use flatsat_base::{Error, Result, refuse};
use flatsat_executive::Environment;
use flatsat_kernel::Engine;
use parking_lot::RwLock;

use self::definition::Definition;
pub use self::definition::MAX_RUNS;
pub use self::flights::FlownRun;
pub use self::inputs::Inputs;
pub use self::pool::Shard;
pub use self::record::{Record, Shortfall, Units, Verdict, Violation, Warning};
use self::shared_checkpoints::SharedCheckpoints;
pub use self::shrink::Shrunk;
pub use self::slurm::SlurmJob;
pub use self::store::{SUMMARY_PAGE, Store};
pub use self::summary::Summary;
use self::survey::Survey;

/// How a campaign is to be flown, apart from what its file says.
pub struct Options {
    /// The number of runs, in place of the file's.
    pub runs: Option<u64>,
    /// The campaign's seed, in place of the file's.
    pub seed: Option<u64>,
    /// The values that the campaign's script reads with `parameter`.
    pub parameters: BTreeMap<String, String>,
    /// How processors run their code. It changes speed only.
    pub engine: Engine,
    /// How many runs are flown at once.
    pub threads: usize,
    /// Whether a run may start from a checkpoint that it shares with other runs. It changes speed
    /// only.
    pub shares_checkpoints: bool,
    /// The kinds of element, and the console to which messages go and from which an interruption
    /// comes.
    pub environment: Environment,
}

#[cfg(feature = "translator")]
impl Options {
    /// Gives the environment a cache of translated code, which all its simulations then share.
    fn with_shared_code(mut self) -> Self {
        let shared_code = flatsat_translator::SharedCode::default();
        self.environment.resources.add_cache(shared_code);
        self
    }
}

/// A campaign that has been read and checked, and is ready to be flown.
pub struct Campaign {
    /// The number of runs. They are numbered from 0.
    pub runs: u64,
    definition: Definition,
    /// What was learnt by building the craft before any run, such as the hashes of its files.
    survey: Survey,
    options: Options,
    shared_checkpoints: SharedCheckpoints,
    /// Each run holds this lock for reading. A run that must have the process's memory to itself
    /// holds it for writing.
    memory_lock: RwLock<()>,
}

impl Campaign {
    /// Reads a campaign's file, and builds its craft to check that the runs can be flown.
    pub fn open(file: &Path, options: Options) -> Result<Self> {
        let mut definition = Definition::read(file, &options)?;
        let survey =
            Survey::new(&mut definition, &options).map_err(|error| definition.locate(error))?;
        // An input is drawn at random, or takes each value of a list in turn. The *grid* has a
        // point for each combination of the values of those lists.
        let grid_points = definition.grid_points()?;
        let runs = match options.runs.or(definition.runs) {
            Some(runs) => runs,
            None if definition.has_random_inputs() => {
                let error = Error::new("some inputs are drawn, so say how many `runs` to make");
                return Err(definition.locate(error));
            }
            None => grid_points,
        };
        if !(1..=MAX_RUNS).contains(&runs) {
            refuse!("a campaign has from 1 to {MAX_RUNS} runs");
        }
        if runs < grid_points {
            options.environment.console.warn(&format!(
                "the grid has {grid_points} points, and only the first {runs} are flown"
            ));
        }
        // The runs have the same flight code, so they share its translation to host code.
        #[cfg(feature = "translator")]
        let options = options.with_shared_code();
        Ok(Self {
            runs,
            definition,
            survey,
            options,
            shared_checkpoints: SharedCheckpoints::default(),
            memory_lock: RwLock::new(()),
        })
    }

    /// A hash of everything that decides the campaign's results. Only results with the same
    /// identity can be kept in one folder.
    pub fn identity(&self) -> &str {
        &self.survey.identity
    }
}
