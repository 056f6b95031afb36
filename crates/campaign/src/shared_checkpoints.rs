//! Checkpoints that several runs of a campaign start from, to save flying the same time again.
//!
//! Runs that differ only in their faults are the same until their first fault. So their flight is
//! flown once with no faults, and checkpoints are taken along it. Each run then starts from the
//! last checkpoint before its first fault. This changes speed only, and never a result.
//!
//! A *fault* is a failure that is injected on purpose. A *checkpoint* is the whole craft, saved at
//! one instant. *Time zero* is the instant at which the sequences start, after the craft's boot.

use std::collections::{BTreeSet, VecDeque};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use flatsat_base::Result;
use flatsat_base::time::{NEVER, Nanos};
use flatsat_executive::RunOutcome;
use flatsat_executive::failures::add_fault;
use flatsat_validate::{FlightCheckpoint, Validation};
use parking_lot::Mutex;

use crate::inputs::fault_time;
use crate::quiet_console::QuietConsole;
use crate::{Campaign, Inputs};

/// How many fault-free flights have their checkpoints kept at once.
const MAX_FLIGHTS: usize = 4;

/// The most checkpoints of one flight, besides the one at time zero.
const MAX_CHECKPOINTS: usize = 16;

/// No more checkpoints of a flight are taken once they have this many bytes.
const MAX_BYTES: usize = 64 << 20;

/// How many runs have their faults looked at to choose the times of the checkpoints.
const SAMPLED_RUNS: u64 = 512;

struct TimedCheckpoint {
    /// Counted from time zero.
    time: Nanos,
    checkpoint: FlightCheckpoint,
}

/// The checkpoints of one flight, the earliest first. The first run that needs them takes them,
/// while other runs wait.
type LazyCheckpoints = Arc<OnceLock<Vec<TimedCheckpoint>>>;

/// A cache of checkpoints, by the inputs of the fault-free flight.
#[derive(Default)]
pub struct SharedCheckpoints {
    /// The flight that was asked for last comes first.
    flights: Mutex<VecDeque<(Inputs, LazyCheckpoints)>>,
}

impl SharedCheckpoints {
    /// Returns `None` the first time that a flight is asked for. Perhaps no other run will have the
    /// same flight, so checkpoints are made only once a second run asks for it.
    fn look_up(&self, common_inputs: &Inputs) -> Option<LazyCheckpoints> {
        let mut flights = self.flights.lock();
        let position = flights
            .iter()
            .position(|(inputs, _)| inputs == common_inputs);
        let entry = position.and_then(|position| flights.remove(position));
        let checkpoints = entry.map(|(_, checkpoints)| checkpoints);
        flights.push_front((
            common_inputs.clone(),
            checkpoints.clone().unwrap_or_default(),
        ));
        flights.truncate(MAX_FLIGHTS);
        checkpoints
    }
}

fn first_fault_time(inputs: &Inputs) -> Nanos {
    let times = inputs.faults.iter().map(|fault| fault_time(fault));
    times.min().unwrap_or(NEVER)
}

impl Campaign {
    /// The craft of a run, restored from the last checkpoint before its first fault and given its
    /// faults. Returns `None` if the run must be flown from its start.
    pub(crate) fn resume_from_shared_checkpoint(
        &self,
        inputs: &Inputs,
        console: &Arc<QuietConsole>,
    ) -> Option<Validation> {
        // A flight that goes on from an earlier one has that flight's seed, and not the run's.
        // Jitter delays each run's commands at random, so such runs differ before any fault.
        let is_chained = self.definition.flight.from.is_some();
        if !self.options.shares_checkpoints || inputs.jitter.is_some() || is_chained {
            return None;
        }
        // Unless `same_noise` gives all runs one seed, the shared flight has the seed 0. Its
        // checkpoints then stop before any element draws a random number.
        let common_inputs = Inputs {
            seed: if self.definition.same_noise {
                inputs.seed
            } else {
                0
            },
            faults: Vec::new(),
            ..inputs.clone()
        };
        let checkpoints = self.shared_checkpoints.look_up(&common_inputs)?;
        let checkpoints =
            checkpoints.get_or_init(|| self.take_checkpoints(&common_inputs).unwrap_or_default());
        let first_fault = first_fault_time(inputs);
        let latest = checkpoints
            .iter()
            .rfind(|timed| timed.time <= first_fault)?;
        let mut validation = self
            .resume(&latest.checkpoint, inputs, console.clone())
            .ok()?;
        for fault in &inputs.faults {
            add_fault(&mut validation.simulation, fault).ok()?;
        }
        Some(validation)
    }

    fn resume(
        &self,
        checkpoint: &FlightCheckpoint,
        inputs: &Inputs,
        console: Arc<QuietConsole>,
    ) -> Result<Validation> {
        let environment = self.options.environment.with_console(console);
        checkpoint.resume(
            &self.flight_spec(inputs),
            environment,
            flatsat_debug::register,
        )
    }

    /// Time zero, and times between which about equally many runs have their first fault.
    fn checkpoint_times(&self) -> BTreeSet<Nanos> {
        let mut first_faults: Vec<Nanos> = (0..self.runs.min(SAMPLED_RUNS))
            .map(|run| first_fault_time(&self.inputs(run)))
            .filter(|&time| time != NEVER)
            .collect();
        first_faults.sort_unstable();
        let stride = first_faults.len().div_ceil(MAX_CHECKPOINTS).max(1);
        let mut times = BTreeSet::from([0]);
        times.extend(first_faults.into_iter().step_by(stride));
        times
    }

    /// Flies the fault-free flight, and keeps each checkpoint that is quicker to restore than to
    /// fly to.
    fn take_checkpoints(&self, common_inputs: &Inputs) -> Result<Vec<TimedCheckpoint>> {
        let time_limit = Some(self.definition.time_limit);
        let new_console = || {
            QuietConsole::new(
                &self.options.environment.console,
                time_limit,
                self.options.threads,
            )
        };
        let mut checkpoints: Vec<TimedCheckpoint> = Vec::new();

        let build_start = Instant::now();
        let Ok(mut validation) = self.build(common_inputs, new_console()) else {
            return Ok(checkpoints);
        };
        let mut cost_of_flying = build_start.elapsed();
        let mut cost_of_restoring = Duration::ZERO;

        for time in self.checkpoint_times() {
            let flying_start = Instant::now();
            let simulation = &mut validation.simulation;
            let has_arrived =
                simulation.run_on(Some(simulation.zero() + time)) == Ok(RunOutcome::Reached);
            // Once an element has drawn a random number, runs with other seeds have parted ways.
            let depends_on_seed = simulation.craft.has_used_seed() && !self.definition.same_noise;
            let bytes: usize = checkpoints
                .iter()
                .map(|timed| timed.checkpoint.size_in_bytes())
                .sum();
            if !has_arrived || depends_on_seed || bytes > MAX_BYTES {
                break;
            }
            cost_of_flying += flying_start.elapsed();

            let checkpoint = validation.checkpoint()?;
            if cost_of_restoring.is_zero() {
                let restoring_start = Instant::now();
                self.resume(&checkpoint, common_inputs, new_console())?;
                cost_of_restoring = restoring_start.elapsed();
            }
            if cost_of_flying > cost_of_restoring {
                checkpoints.push(TimedCheckpoint { time, checkpoint });
            }
        }
        Ok(checkpoints)
    }
}
