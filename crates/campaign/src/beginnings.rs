//! Runs that differ only in their faults are the same up to the first. They start from checkpoints of that flight.

use std::collections::{BTreeSet, VecDeque};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use parking_lot::Mutex;

use super::flights::Quiet;
use super::inputs::parts;
use super::{Campaign, Inputs};
use flatsat_base::Result;
use flatsat_base::time::{NEVER, Nanos};
use flatsat_debug as debug;
use flatsat_executive::RunOutcome;
use flatsat_validate::{Fork, Validation};

/// Beginnings that are kept, and the checkpoints and the bytes of each.
const KEPT: usize = 4;
const MAX_FORKS: usize = 16;
const MAX_BYTES: usize = 64 << 20;

/// Runs from whose faults the instants of the checkpoints are chosen.
const SAMPLED_RUNS: u64 = 512;

/// Each with its time from zero, the earliest first.
type Forks = Vec<(Nanos, Fork)>;

/// The latest come first.
#[derive(Default)]
pub struct Beginnings(Mutex<VecDeque<(Inputs, Arc<OnceLock<Forks>>)>>);

fn first_fault(inputs: &Inputs) -> Nanos {
    inputs
        .faults
        .iter()
        .map(|fault| parts(fault).1)
        .min()
        .unwrap_or(NEVER)
}

impl Beginnings {
    /// `None` the first time, as it may be the only one.
    fn of(&self, common: Inputs) -> Option<Arc<OnceLock<Forks>>> {
        let mut kept = self.0.lock();
        let known = kept
            .iter()
            .position(|(own, _)| *own == common)
            .and_then(|position| kept.remove(position));
        let forks = known.map(|(_, forks)| forks);
        kept.push_front((common, forks.clone().unwrap_or_default()));
        kept.truncate(KEPT);
        forks
    }
}

impl Campaign {
    /// Times that share the runs' first faults evenly between them.
    fn fork_times(&self) -> BTreeSet<Nanos> {
        let firsts = (0..self.runs.min(SAMPLED_RUNS)).map(|run| first_fault(&self.inputs(run)));
        let mut firsts = Vec::from_iter(firsts.filter(|&time| time != NEVER));
        firsts.sort_unstable();
        firsts
            .iter()
            .step_by(firsts.len().div_ceil(MAX_FORKS).max(1))
            .copied()
            .chain([0])
            .collect()
    }

    /// Only those that are quicker to restore than to fly to. They end where the flight comes to depend on its seed,
    /// unless all runs have the same.
    fn forks(&self, common: &Inputs) -> Result<Forks> {
        let quiet = || {
            Arc::new(Quiet::new(
                &self.options.environment.console,
                Some(self.definition.limit),
                self.options.threads,
            ))
        };
        let (began, mut forks) = (Instant::now(), Forks::new());
        let Ok(mut craft) = self.build(common, quiet()) else {
            return Ok(forks);
        };
        let (mut work, mut restoring) = (began.elapsed(), Duration::ZERO);
        for time in self.fork_times() {
            let began = Instant::now();
            let simulation = &mut craft.simulation;
            let is_there =
                simulation.run_on(Some(simulation.zero() + time)) == Ok(RunOutcome::Reached);
            let is_seeded = simulation.craft.has_used_seed() && !self.definition.same_noise;
            if !is_there
                || is_seeded
                || forks.iter().map(|(_, fork)| fork.bytes()).sum::<usize>() > MAX_BYTES
            {
                break;
            }
            work += began.elapsed();
            let fork = craft.fork()?;
            if restoring.is_zero() {
                let began = Instant::now();
                fork.resume(
                    self.request(common).machine,
                    self.options.environment.with_console(quiet()),
                    debug::register,
                )?;
                restoring = began.elapsed();
            }
            forks.extend((work > restoring).then_some((time, fork)));
        }
        Ok(forks)
    }

    /// The run's craft at the last checkpoint before its first fault, if there is one to be had.
    pub(super) fn shared_start(&self, inputs: &Inputs, console: &Arc<Quiet>) -> Option<Validation> {
        let seed = if self.definition.same_noise {
            inputs.seed
        } else {
            0
        };
        // A flight that goes on from another has that one's seed.
        let shares =
            self.options.shares && inputs.jitter.is_none() && self.definition.base.from.is_none();
        let common = shares.then(|| Inputs {
            seed,
            faults: Vec::new(),
            ..inputs.clone()
        })?;
        let forks = self.beginnings.of(common.clone())?;
        let forks = forks.get_or_init(|| self.forks(&common).unwrap_or_default());
        let (_, fork) = forks
            .iter()
            .rfind(|(time, _)| *time <= first_fault(inputs))?;
        let mut craft = fork
            .resume(
                self.request(inputs).machine,
                self.options.environment.with_console(console.clone()),
                debug::register,
            )
            .ok()?;
        inputs
            .faults
            .iter()
            .try_for_each(|fault| {
                flatsat_executive::failures::add_fault(&mut craft.simulation, fault)
            })
            .ok()
            .map(|()| craft)
    }
}
