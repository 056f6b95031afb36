//! What a user interface needs in order to move a craft without harming its flight or its history.
//!
//! A *flight* is a run of the craft in which a sequence of commands is delivered and rules are
//! checked. The *present* is the latest instant that the craft has reached. If the craft has gone
//! back from there, the history that lies ahead of it is its *future*, which any change discards.

use flatsat_base::{Error, Result, refuse};

use super::Simulation;

#[derive(Default)]
pub(super) struct InteractiveState {
    /// A change that would discard the future is to be refused.
    keeps_future: bool,
    has_refused_change: bool,
    /// The first error of the craft's own that a run has ended with, since one was last taken.
    run_failure: Option<Error>,
}

impl Simulation {
    /// Runs `action`, during which a change that would discard the craft's future is an error. The
    /// result is `None` if `action` has tried one.
    pub fn keeping_future<T>(&mut self, action: impl FnOnce(&mut Self) -> T) -> Option<T> {
        self.interactive.keeps_future = true;
        let outcome = action(self);
        self.interactive.keeps_future = false;
        let has_refused_change = std::mem::take(&mut self.interactive.has_refused_change);
        (!has_refused_change).then_some(outcome)
    }

    /// Is called before a change to the craft, for [`Simulation::keeping_future`].
    pub(crate) fn check_may_change(&mut self) -> Result<()> {
        if self.interactive.keeps_future && self.is_in_the_past() {
            self.interactive.has_refused_change = true;
            refuse!("a change here would discard the later history");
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

    /// The error with which an element, a monitor, an event or the flight has ended a run, if one
    /// has since this was last called. The failure of a breakpoint's condition is not among those.
    pub fn take_run_failure(&mut self) -> Option<Error> {
        self.interactive.run_failure.take()
    }

    /// Passes on the result of a part of a run, and keeps its error for
    /// [`Simulation::take_run_failure`].
    pub(super) fn noting_failure<T>(&mut self, result: Result<T>) -> Result<T> {
        if let Err(error) = &result {
            self.interactive
                .run_failure
                .get_or_insert_with(|| error.clone());
        }
        result
    }
}
