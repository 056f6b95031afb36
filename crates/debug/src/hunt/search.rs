//! The first step of a hunt: running the craft forwards until the expression is true.
//!
//! A *hunt* finds the first instant at which a user's Rhai expression is true. The craft runs in
//! stretches, called *legs*, and the expression is evaluated between them. A monitor sees each
//! change of a *watched* variable, and ends the leg as soon as one makes the expression true. Any
//! variable that cannot be watched is *sampled*, and then each leg also ends at the next sample.
//!
//! [`run_in_legs`] drives the run: it calls `plan_leg` for the end of each leg, and `review_leg`
//! once the leg has been run. `with_values` evaluates the expression with given functions in place
//! of its `now` and `peek`.

use std::cell::Cell;
use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use flatsat_base::time::{MAX_TIME, Nanos, Period};
use flatsat_base::{Error, Result};
use flatsat_executive::subscriptions::{
    Action, Monitor, MonitorInput, Reading, SubscriptionId, Trigger,
};
use flatsat_executive::{Leg, Simulation, Supervisor, halt_quietly, run_in_legs, with_values};

use super::Request;
use super::expression::Expression;

/// How a search has ended.
#[derive(Default)]
pub struct SearchOutcome {
    /// The last instant at which the expression is known to have been false. It is `None` if the
    /// craft did not run at all.
    pub last_false: Option<Nanos>,
    /// Whether something other than the hunt has halted the craft.
    pub is_halted: bool,
    /// Whether the last leg has ended at a change of the craft's wiring, where history starts anew.
    pub is_rewired: bool,
}

/// Runs until the expression is true, the craft is halted, or the hunt's time is over.
pub fn run_until_true(
    simulation: &mut Simulation,
    expression: &mut Expression,
    request: &Request,
) -> Result<SearchOutcome> {
    let start = simulation.now();
    let end = request
        .duration
        .map(|duration| simulation.since_zero(start + duration));
    simulation.pauses_at_rewiring = true;
    let mut search = Search {
        revision: simulation.craft.machine.revision(),
        simulation,
        expression,
        sampling_period: request.every,
        start,
        leg_start: start,
        monitor: None,
        watched_count: 0,
        has_monitor_halted: Arc::default(),
        outcome: SearchOutcome::default(),
    };
    let ran = run_in_legs(&mut search, end);
    search.simulation.pauses_at_rewiring = false;
    search.remove_monitor();
    ran?;
    Ok(search.outcome)
}

struct Search<'a> {
    simulation: &'a mut Simulation,
    expression: &'a mut Expression,
    sampling_period: Period,
    start: Nanos,
    leg_start: Nanos,
    /// The revision of the craft's wiring for which the expression's paths were looked up.
    revision: u64,
    /// The monitor on the watched variables, and how many of those it has.
    monitor: Option<SubscriptionId>,
    watched_count: usize,
    /// Whether that monitor has ended the present leg.
    has_monitor_halted: Arc<AtomicBool>,
    outcome: SearchOutcome,
}

impl Search<'_> {
    /// The first instant after the start of the leg at which a sample is due.
    fn next_sample(&self) -> Nanos {
        let period = self.sampling_period;
        let samples_taken = period.ticks_before(self.leg_start + 1 - self.start);
        self.start.saturating_add(period.time_of(samples_taken))
    }

    /// Replaces the monitor if the expression has been seen to read variables that the monitor does
    /// not yet watch.
    fn update_monitor(&mut self) -> Result<()> {
        let paths = self.expression.watchable();
        if paths.len() == self.watched_count {
            return Ok(());
        }
        self.remove_monitor();
        self.watched_count = paths.len();
        let mut inputs = Vec::new();
        for path in &paths {
            inputs.push(MonitorInput::new(&self.simulation.craft, path)?);
        }
        let monitor = Monitor::new(inputs, Trigger::Change, self.halt_unless_false(paths));
        self.monitor = Some(self.simulation.craft.subscribe(monitor)?);
        Ok(())
    }

    fn remove_monitor(&mut self) {
        if let Some(monitor) = self.monitor.take() {
            self.simulation.craft.unsubscribe(monitor);
        }
    }

    /// The action of a monitor on `paths`, which are sorted.
    ///
    /// It evaluates the expression on the monitor's readings, and halts the craft unless those alone
    /// show it to be false. So it also halts if the expression fails, or now needs another value.
    fn halt_unless_false(&self, paths: Vec<String>) -> Action {
        let console = self.simulation.console.clone();
        let function = self.expression.function.clone();
        let has_monitor_halted = self.has_monitor_halted.clone();
        Action::Native(Box::new(move |instant: Nanos, readings: &[Reading]| {
            let needs_other_value = Cell::new(false);
            let peek = |wanted: &str| {
                let Ok(index) = paths.binary_search_by(|path| path.as_str().cmp(wanted)) else {
                    needs_other_value.set(true);
                    return Err(Error::new("the variable is not watched"));
                };
                Ok(readings[index].value.clone())
            };
            let now = || {
                needs_other_value.set(true);
                instant
            };
            let holds = with_values(&*console, &now, &peek, || function.test([]));
            if needs_other_value.get() || holds != Ok(false) {
                has_monitor_halted.store(true, Ordering::Relaxed);
                halt_quietly()?;
            }
            Ok(())
        }))
    }
}

impl Supervisor for Search<'_> {
    fn simulations(&mut self) -> impl Iterator<Item = &mut Simulation> {
        std::iter::once(&mut *self.simulation)
    }

    /// `limit` and the result count from the sequence's start. With `None`, the run is over.
    fn plan_leg(&mut self, limit: Option<i64>) -> Result<Option<i64>> {
        if self.expression.holds(self.simulation)? || self.outcome.is_halted {
            return Ok(None);
        }
        let Some(limit) = limit else {
            return Ok(None);
        };
        self.update_monitor()?;
        self.leg_start = self.simulation.now();
        if self.expression.sampled().is_empty() {
            return Ok(Some(limit));
        }
        // An event may rewire the craft, and no bisection can reach back past that. So a sample is
        // also taken just before each event.
        let next_event = self.simulation.craft.events.next_instant();
        let before_event = next_event.max(self.leg_start + 1);
        let next_sample = self.next_sample().min(before_event).min(MAX_TIME);
        Ok(Some(limit.min(self.simulation.since_zero(next_sample))))
    }

    fn review_leg(&mut self, leg: Result<Leg>) -> Result<ControlFlow<()>> {
        let leg = leg?;
        self.simulation.check_interrupt()?;
        let is_halted_by_craft =
            leg.is_halted && !self.has_monitor_halted.swap(false, Ordering::Relaxed);
        self.outcome.is_halted = is_halted_by_craft || self.simulation.is_flight_stopped()?;

        // If all that the expression reads is watched, it was false until the leg's last instant.
        let mut last_false = self.leg_start;
        if self.expression.sampled().is_empty() {
            last_false = last_false.max(self.simulation.now().saturating_sub(1));
        }
        self.outcome.last_false = Some(last_false);

        let revision = self.simulation.craft.machine.revision();
        self.outcome.is_rewired = std::mem::replace(&mut self.revision, revision) != revision;
        if self.outcome.is_rewired {
            self.expression.forget_variables();
            self.remove_monitor();
            self.watched_count = 0;
        }
        Ok(ControlFlow::Continue(()))
    }
}
