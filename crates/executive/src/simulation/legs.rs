//! The loop that runs a flight to its end, for validation, debugging searches and comparisons. A
//! *flight* is a run of the craft in which a sequence of commands is delivered and rules are
//! checked.
//!
//! The run is cut into stretches of time, called *legs*. A [`Supervisor`] chooses where each leg
//! ends, and looks at the craft after it. Several simulations can be run side by side, and then
//! each leg takes them all to the same time. All times here are nanoseconds from time zero, the
//! start of the sequence.

use std::ops::ControlFlow;

use flatsat_base::Result;
use flatsat_base::time::NEVER;
use flatsat_kernel::Ending;

use super::Simulation;

/// How a leg has ended.
#[derive(Clone, Copy, Debug)]
pub struct Leg {
    /// The time that every simulation has reached.
    pub end: i64,
    /// Something has halted a craft, which may have cut the leg short.
    pub is_halted: bool,
}

/// What directs a run by [`run_in_legs`].
pub trait Supervisor {
    /// The simulations that are run.
    fn simulations(&mut self) -> impl Iterator<Item = &mut Simulation>;

    /// Returns the time at which the next leg ends, or `None` to end the run.
    ///
    /// `limit` is the latest time to which the simulations can run without any of them passing its
    /// end. It is `None` once all of them have reached their ends.
    fn plan_leg(&mut self, limit: Option<i64>) -> Result<Option<i64>>;

    /// Looks at the simulations after a leg, which may have failed.
    fn review_leg(&mut self, leg: Result<Leg>) -> Result<ControlFlow<()>>;
}

/// Runs the supervisor's simulations, leg by leg, until it ends the run.
///
/// A simulation ends with its flight. One that has no flight ends at `end_without_flight`, or at
/// once if that is `None`.
pub fn run_in_legs(
    supervisor: &mut impl Supervisor,
    end_without_flight: Option<i64>,
) -> Result<()> {
    loop {
        let mut limits = Vec::new();
        for simulation in supervisor.simulations() {
            limits.extend(leg_limit(simulation, end_without_flight)?);
        }
        let Some(leg_end) = supervisor.plan_leg(limits.into_iter().min())? else {
            return Ok(());
        };
        let leg = run_leg(supervisor, leg_end);
        if supervisor.review_leg(leg)?.is_break() {
            return Ok(());
        }
    }
}

/// How far a simulation can run without passing its end. Returns `None` if it is there.
fn leg_limit(simulation: &Simulation, end_without_flight: Option<i64>) -> Result<Option<i64>> {
    let now = simulation.since_zero(simulation.now());
    Ok(match simulation.next_leg_end()? {
        // `NEVER` means that the simulation has no flight.
        Some(NEVER) => end_without_flight.filter(|&end| end > now),
        Some(instant) => Some(simulation.since_zero(instant)),
        None => None,
    })
}

/// If one simulation is halted, those after it are run only as far as it has come.
fn run_leg(supervisor: &mut impl Supervisor, end: i64) -> Result<Leg> {
    let mut leg = Leg {
        end,
        is_halted: false,
    };
    for simulation in supervisor.simulations() {
        let instant = simulation.zero().saturating_add_signed(leg.end);
        if simulation.run_until(instant)? == Ending::Halted {
            leg.end = simulation.since_zero(simulation.now());
            leg.is_halted = true;
        }
    }
    Ok(leg)
}
