//! What a user interface needs in order to move a craft without harming its flight or its history.
//!
//! A *flight* is a run of the craft in which a sequence of commands is delivered and rules are
//! checked. The *present* is the latest instant that the craft has reached. If the craft has gone
//! back from there, the history that lies ahead of it is its *future*, which any change discards.

use flatsat_base::time::Nanos;
use flatsat_base::{Error, Result, refuse};
use flatsat_kernel::Policy;

use super::{Notice, Simulation};

/// The most failures that wait to be taken. Only a script that catches their errors meets several.
const MAX_RUN_FAILURES: usize = 1_000;

/// The part of history that a change would discard.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum HistoryLoss {
    /// What came after the craft's instant, which is in its past.
    Future,
    /// All of it, as the craft would be rewired or replaced.
    Whole,
}

/// An error with which an element, a monitor, an event or the flight has ended a run.
pub struct RunFailure {
    /// When it happened, on the machine's time.
    pub instant: Nanos,
    /// What went wrong.
    pub error: Error,
}

#[derive(Default)]
pub(super) struct InteractiveState {
    /// A change that would discard history is to be refused.
    guards_history: bool,
    /// What the change that has been refused would have discarded.
    refused_loss: Option<HistoryLoss>,
    /// The failures since they were last taken.
    run_failures: Vec<RunFailure>,
}

impl Simulation {
    /// Runs `action`, during which a change that would discard any history is an error. If `action`
    /// has tried one, the result says what would have been lost.
    pub fn guarding_history<T>(
        &mut self,
        action: impl FnOnce(&mut Self) -> T,
    ) -> std::result::Result<T, HistoryLoss> {
        self.interactive.guards_history = true;
        let outcome = action(self);
        self.interactive.guards_history = false;
        match self.interactive.refused_loss.take() {
            Some(loss) => Err(loss),
            None => Ok(outcome),
        }
    }

    /// Is called before a change to the craft, for [`Simulation::guarding_history`].
    pub(crate) fn check_may_change(&mut self) -> Result<()> {
        if self.is_in_the_past() {
            self.check_may_discard(HistoryLoss::Future)?;
        }
        Ok(())
    }

    /// Is called before history is discarded, for [`Simulation::guarding_history`].
    pub(crate) fn check_may_discard(&mut self, loss: HistoryLoss) -> Result<()> {
        if self.interactive.guards_history {
            self.interactive.refused_loss = Some(loss);
            refuse!("this change would discard history");
        }
        Ok(())
    }

    /// Runs `action`, during which no breakpoint stops the craft or has its condition evaluated.
    pub fn passing_breakpoints<T>(&mut self, action: impl FnOnce(&mut Self) -> T) -> T {
        let subscriptions = &mut self.craft.subscriptions;
        let was_passing = std::mem::replace(&mut subscriptions.passes_breakpoints, true);
        let outcome = action(self);
        self.craft.subscriptions.passes_breakpoints = was_passing;
        outcome
    }

    /// The failures that have ended runs since this was last called. The failure of a breakpoint's
    /// condition is not among those.
    pub fn take_run_failures(&mut self) -> Vec<RunFailure> {
        std::mem::take(&mut self.interactive.run_failures)
    }

    /// Holds a failure against the flight, and tells the console of it.
    pub fn fail_flight(&mut self, failure: &RunFailure) -> Result<()> {
        let time = self.since_zero(failure.instant);
        let reason = failure.error.to_string();
        self.console
            .failed(Notice::from_script(time, &reason, Policy::Fail));
        self.stop_flight(failure.instant, reason)
    }

    /// Fails the flight for something that happened at `instant`, unless it has been cut short
    /// already. For a craft with no flight, [`Notices::first_stop`](super::Notices::first_stop)
    /// is all that tells of it.
    pub fn stop_flight(&mut self, instant: Nanos, reason: String) -> Result<()> {
        let time = self.since_zero(instant);
        self.notices.note_stop(time, reason.clone());
        if !self.is_flight_stopped()? {
            self.with_flight(|flight| flight.stop(reason))?;
        }
        Ok(())
    }

    /// Forgets the halts and failures from the craft's instant on, as it has a new future.
    pub(crate) fn forget_later_stops(&mut self) {
        let now = self.now();
        self.notices.forget_stops_from(self.since_zero(now));
        let failures = &mut self.interactive.run_failures;
        failures.retain(|failure| failure.instant < now);
    }

    /// Passes on the result of a part of a run, which began at `start`, and keeps its error for
    /// [`Simulation::take_run_failures`].
    pub(super) fn noting_failure<T>(&mut self, start: Nanos, result: Result<T>) -> Result<T> {
        if let Err(error) = &result
            && self.interactive.run_failures.len() < MAX_RUN_FAILURES
        {
            // A machine that has run stands just after the instant at which it failed.
            let instant = self.now().saturating_sub(1).max(start);
            let error = error.clone();
            let failure = RunFailure { instant, error };
            self.interactive.run_failures.push(failure);
        }
        result
    }
}
