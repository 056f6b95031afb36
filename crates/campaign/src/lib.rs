//! Campaigns: one flight flown many ways, each of which can be had again from the campaign's file and its number.

mod beginnings;
mod definition;
mod flights;
mod inputs;
pub mod pool;
mod record;
mod replay;
mod shrink;
pub mod slurm;
mod spread;
pub mod store;
pub mod suite;
pub mod summary;
mod survey;

use std::collections::BTreeMap;
use std::path::Path;

use parking_lot::RwLock;

use self::beginnings::Beginnings;
use self::definition::Definition;
pub use self::definition::MAX_RUNS;
pub use self::inputs::Inputs;
pub use self::record::{Record, Verdict};
use self::survey::Survey;
use flatsat_base::Result;
use flatsat_base::refuse;
use flatsat_executive::Environment;
use flatsat_kernel as kernel;

/// What the command line decides.
pub struct Options {
    /// In place of the file's.
    pub runs: Option<u64>,
    pub seed: Option<u64>,
    /// What the campaign's script reads with `parameter`.
    pub parameters: BTreeMap<String, String>,
    pub engine: kernel::Engine,
    /// How many runs are flown at once.
    pub threads: usize,
    /// Whether runs may start from checkpoints of the beginning that they share.
    pub shares: bool,
    /// What each run is given, with a console of its own in place of this one.
    pub environment: Environment,
}

pub struct Campaign {
    pub runs: u64,
    definition: Definition,
    survey: Survey,
    options: Options,
    beginnings: Beginnings,
    /// Every run holds it. One that is to be flown alone holds it alone.
    company: RwLock<()>,
}

impl Campaign {
    /// Reads the file, and builds the craft to check that its runs can be flown.
    pub fn open(file: &Path, options: Options) -> Result<Self> {
        let mut definition = Definition::read(file, &options)?;
        let survey = Survey::make(&mut definition, &options)?;
        let points = definition.grid_points()?;
        let runs = match options.runs.or(definition.runs) {
            Some(runs) => runs,
            None if definition.is_drawn() => {
                return Err(definition.blame(flatsat_base::Error::new(
                    "some inputs are drawn, so say how many `runs` to make",
                )));
            }
            None => points,
        };
        if !(1..=MAX_RUNS).contains(&runs) {
            refuse!("a campaign has from 1 to {MAX_RUNS} runs");
        }
        if runs < points {
            options.environment.console.warn(&format!(
                "the grid has {points} points, and only the first {runs} are flown"
            ));
        }
        #[cfg(feature = "translator")]
        flatsat_translator::share_code();
        Ok(Self {
            runs,
            definition,
            survey,
            options,
            beginnings: Beginnings::default(),
            company: RwLock::new(()),
        })
    }

    /// A hash of all that decides its results.
    pub fn identity(&self) -> &str {
        &self.survey.identity
    }
}
