//! What a campaign's file says: the flight that all runs share, and how the runs differ.
//!
//! The serde form of these types is hashed into the campaign's identity. So it must not change,
//! and it leaves out the paths, which differ from one machine to the next.
//!
//! A campaign's *identity* is a hash of everything that decides its results, by which stored
//! results are matched to it. A *spread* says how one input varies from run to run, and a *grid* is
//! a spread that takes each of its values in turn. A *fault* is a failure that is injected on
//! purpose. *Time zero* is the instant at which the sequences start, after the craft's boot.

mod script;

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Duration;

use flatsat_base::{Error, Result, SourceLocation};
use flatsat_validate::FlightSpec;
use serde::Serialize;

use crate::spread::Spread;

/// The most runs that a campaign can have.
pub const MAX_RUNS: u64 = 10_000_000;

/// What a fault breaks.
#[derive(Clone, Serialize)]
pub enum FaultTarget {
    /// A fault by name, as `--fault` takes it up to the `@`.
    #[serde(rename = "Fault")]
    Named(Spread),
    /// One bit, drawn at random from these variables or addresses.
    #[serde(rename = "Flip")]
    BitFlip(String),
}

/// One entry of a campaign's `faults`, from which the faults of each run are drawn.
#[derive(Clone, Serialize)]
pub struct FaultSpread {
    #[serde(rename = "harm")]
    pub target: FaultTarget,
    /// When the fault begins, from time zero.
    pub at: Spread,
    /// How long the fault lasts, if it does not last to the end.
    pub clears: Option<Spread>,
    /// The probability that a drawn fault is injected.
    pub chance: f64,
    /// How many faults are drawn for each run.
    pub count: u32,
}

/// A value to record for each run. Each variant has the path of a variable.
#[derive(Clone, Serialize)]
pub enum Measure {
    /// The value at the end of the flight.
    Last(String),
    #[serde(rename = "Least")]
    Minimum(String),
    #[serde(rename = "Most")]
    Maximum(String),
}

impl Measure {
    pub fn path(&self) -> &str {
        let (Self::Last(path) | Self::Minimum(path) | Self::Maximum(path)) = self;
        path
    }

    /// Whether the variable must be followed through the whole flight.
    pub fn is_extreme(&self) -> bool {
        !matches!(self, Self::Last(_))
    }
}

/// The contents of a call of `campaign`.
#[derive(Serialize)]
pub struct Definition {
    /// The file that calls `campaign`.
    #[serde(skip)]
    pub file: PathBuf,
    /// The line of that call.
    #[serde(skip)]
    location: Option<SourceLocation>,
    /// The campaign's file and the scripts that it imports.
    #[serde(skip)]
    pub scripts: Vec<PathBuf>,
    /// The parts of the flight that are the same in all runs.
    #[serde(skip)]
    pub flight: FlightSpec,
    #[serde(skip)]
    pub runs: Option<u64>,
    /// The host time that one run may take.
    #[serde(skip)]
    pub time_limit: Duration,
    pub seed: u64,
    /// Whether the craft's random streams have the same seed in every run.
    pub same_noise: bool,
    pub sequences: Spread,
    /// The craft's parameters, by name.
    pub set: BTreeMap<String, Spread>,
    /// The values of variables at time zero, by path.
    pub poke: BTreeMap<String, Spread>,
    /// The least and the most by which a command is moved, in nanoseconds.
    pub jitter: Option<[i64; 2]>,
    pub faults: Vec<FaultSpread>,
    pub measures: BTreeMap<String, Measure>,
}

impl Definition {
    /// Puts an error on the line that calls `campaign`, unless the error has a line already.
    pub fn locate(&self, error: Error) -> Error {
        match &self.location {
            Some(location) => error.or_at(location),
            None => error,
        }
    }

    /// Every spread from which a run draws a value, listed once for each draw.
    fn spreads(&self) -> Vec<&Spread> {
        let mut spreads = vec![&self.sequences];
        spreads.extend(self.set.values());
        spreads.extend(self.poke.values());
        for fault in &self.faults {
            for _ in 0..fault.count {
                if let FaultTarget::Named(names) = &fault.target {
                    spreads.push(names);
                }
                spreads.push(&fault.at);
                spreads.extend(&fault.clears);
            }
        }
        spreads
    }

    /// The number of combinations of the values of all the grids.
    pub fn grid_points(&self) -> Result<u64> {
        let mut points: u64 = 1;
        for spread in self.spreads() {
            if let Spread::Grid(values) = spread {
                points = points.saturating_mul(values.len() as u64);
            }
        }
        if points > MAX_RUNS {
            let error = Error::new(format!("the grid has more than {MAX_RUNS} points"));
            return Err(self.locate(error));
        }
        Ok(points)
    }

    /// Whether any input is drawn at random, so that the grids do not give the number of runs.
    pub fn has_random_inputs(&self) -> bool {
        let is_random = |fault: &FaultSpread| {
            fault.chance < 1.0 || matches!(fault.target, FaultTarget::BitFlip(_))
        };
        self.jitter.is_some()
            || self.faults.iter().any(is_random)
            || self.spreads().into_iter().any(Spread::is_random)
    }
}
