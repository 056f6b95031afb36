//! Keeps a scripted element's *continuous states* up to date. Those are fields of its map `this`
//! that an integrator advances in steps.
//!
//! A *scripted element* is a part of the craft whose behaviour a Rhai script defines. The script's
//! function `stepped` is called after each step of the integrator, and `crossed` at each
//! *crossing*, where a function of the states changes sign.

use flatsat_base::Result;
use flatsat_base::time::Nanos;
use flatsat_dynamics::integrator::Integrator;
use flatsat_kernel::{Context, Policy};

use super::ElementState;
use crate::scripted::continuous::Continuous;
use crate::scripted::definition::Definition;

impl ElementState {
    /// Brings any continuous states up to `now`, and calls none of the element's functions for it.
    pub(super) fn advance_states(&mut self, definition: &Definition, now: Nanos) -> Result<()> {
        let (Some(continuous), Some(integrator)) = (&definition.continuous, &mut self.integrator)
        else {
            return Ok(());
        };
        self.has_valid_variables = false;
        continuous.advance(integrator, &mut self.this, now)
    }

    /// If the element has continuous states that are behind `now`: the instant of their next step.
    pub(super) fn pending_step(&self, now: Nanos) -> Option<Nanos> {
        let integrator = self.integrator.as_ref()?;
        (integrator.lag(now) > 0.0).then(|| integrator.next_step())
    }

    /// Brings any continuous states up to date, and calls `crossed` and `stepped` if they are due.
    #[inline]
    pub(super) fn catch_up(&mut self, definition: &Definition, cx: &mut Context) {
        if let Some(continuous) = &definition.continuous {
            self.catch_up_with(continuous, definition, cx);
        }
    }

    fn catch_up_with(
        &mut self,
        continuous: &Continuous,
        definition: &Definition,
        cx: &mut Context,
    ) {
        let now = cx.now();
        let interrupted_step = self.interrupted_step.take();
        let Some(step) = interrupted_step.or(self.pending_step(now)) else {
            return;
        };
        let crossing = self.next_crossing.take();
        let advanced = self.advance_states(definition, now);
        let fault = self.integrator.as_mut().and_then(Integrator::take_fault);
        if let Err(error) = advanced {
            cx.fail(error);
            return;
        }
        if let Some(fault) = fault {
            cx.notice(fault, Policy::Fail);
            return;
        }
        self.require_valid_variables(definition, cx);

        // The element may be catching up because a message has arrived. But what `crossed` and
        // `stepped` send is no reply to that message, and must not be checked against an output's
        // `replies_to`, the list of the ports in answer to which it may send.
        if crossing == Some(now) {
            self.call(definition, continuous.crossed.as_ref(), cx);
        }
        if step == now {
            self.call(definition, continuous.stepped.as_ref(), cx);
        }
        self.plan_next_step(definition, cx);
    }

    /// For an element with continuous states: looks ahead for a crossing, and sets the timer.
    #[inline]
    pub(super) fn plan_next_step(&mut self, definition: &Definition, cx: &mut Context) {
        if let Some(continuous) = &definition.continuous {
            self.plan_step_of(continuous, cx);
        }
    }

    fn plan_step_of(&mut self, continuous: &Continuous, cx: &mut Context) {
        let Some(integrator) = &self.integrator else {
            return;
        };
        self.next_crossing = match continuous.next_crossing(integrator, &self.this) {
            Ok(crossing) => crossing,
            Err(error) => {
                cx.fail(error);
                None
            }
        };
        cx.stats().compiled_calls += continuous.take_compiled_calls();
        cx.keep_timer(self.next_wake());
    }
}
