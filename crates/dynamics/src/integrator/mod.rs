//! Integrates differential equations through simulated time.
//!
//! An [`Integrator`] holds a state and the instant at which that state is true. Its owner advances
//! it at each multiple of a fixed step, and also just before any input of the equations changes. So
//! inputs are constant over every interval that is integrated, and a pulse that is shorter than the
//! step still has its whole effect.

mod runge_kutta;
mod solver;

use flatsat_base::time::{NEVER, Nanos, Period, seconds};
use flatsat_base::{Error, Result, refuse};
use serde::{Deserialize, Serialize};

use self::solver::{Method, Outcome, Solver};

/// A system of first-order differential equations.
///
/// The equations may change at an *event*, such as a joint that meets its stop. The integrator
/// finds the instant of an event by bisection, and lets the system handle it there.
pub trait System {
    /// Writes the derivative of `state` by time into `rates`. `time` is in seconds from the start
    /// of the interval that is being integrated.
    fn rates(&mut self, time: f64, state: &[f64], rates: &mut [f64]);

    /// Whether `state` lies beyond an event that has not been handled.
    fn is_past_event(&mut self, _state: &[f64]) -> bool {
        false
    }

    /// Changes the equations, and perhaps the state, at an event.
    fn handle_event(&mut self, _state: &mut [f64]) {}

    /// Puts the state back on its constraints after a step, as by normalising a quaternion.
    fn enforce_constraints(&mut self, _state: &mut [f64]) {}
}

/// The state of a [`System`] at an instant, and the means to advance it.
#[derive(Clone, Serialize, Deserialize)]
pub struct Integrator {
    /// The state vector, as of [`Integrator::since`].
    pub state: Vec<f64>,
    /// The instant of `state`, or [`NEVER`] while the integrator is stopped.
    since: Nanos,
    step: Period,
    method: Method,
    /// The reason why the integration has failed, until the owner takes it.
    fault: Option<String>,
    #[serde(skip)]
    solver: Solver,
}

impl Integrator {
    /// Makes an integrator that is stopped. `method_name` is `rk4` or `dormand_prince`, and
    /// `tolerance` is the absolute and relative error that the latter allows in one step.
    pub fn new(state: Vec<f64>, step: Period, method_name: &str, tolerance: f64) -> Result<Self> {
        let method = match method_name.to_ascii_lowercase().as_str() {
            "rk4" => Method::Rk4,
            "dormand_prince" => Method::DormandPrince {
                tolerance,
                next_step_size: seconds(step.time_of(1)),
            },
            _ => {
                return Err(Error::unknown(
                    "integrator",
                    method_name,
                    ["rk4", "dormand_prince"],
                ));
            }
        };
        if !(1e-15..=1.0).contains(&tolerance) {
            refuse!("option `tolerance` must be from 1e-15 to 1");
        }
        Ok(Self {
            state,
            since: NEVER,
            step,
            method,
            fault: None,
            solver: Solver::default(),
        })
    }

    /// Lets the state change from `now` on.
    pub fn start(&mut self, now: Nanos) {
        self.since = now;
        self.fault = None;
    }

    /// Keeps the state as it is until the next [`Integrator::start`].
    pub fn stop(&mut self) {
        self.since = NEVER;
    }

    /// The instant of the state, or `None` while the integrator is stopped.
    #[inline]
    pub fn since(&self) -> Option<Nanos> {
        if self.since == NEVER {
            None
        } else {
            Some(self.since)
        }
    }

    /// The seconds by which the state is behind `now`. A stopped integrator is never behind.
    #[inline]
    pub fn lag(&self, now: Nanos) -> f64 {
        seconds(now.saturating_sub(self.since))
    }

    /// The next multiple of the step, or [`NEVER`] while the integrator is stopped. Steps count
    /// from the craft's creation, so that integrators with equal steps advance at the same
    /// instants.
    #[inline]
    pub fn next_step(&self) -> Nanos {
        if self.since == NEVER {
            return NEVER;
        }
        self.step.time_of(self.step.ticks_before(self.since + 1))
    }

    /// Brings the state up to `now`. If that fails the integrator stops, and
    /// [`Integrator::take_fault`] gives the reason.
    #[inline]
    pub fn advance(&mut self, system: &mut impl System, now: Nanos) {
        if now <= self.since {
            return;
        }
        let duration = seconds(now - self.since);
        self.since = now;
        let outcome = self
            .solver
            .advance(&mut self.method, system, &mut self.state, duration);
        if !self.state.iter().all(|value| value.is_finite()) {
            self.fail("its state is no longer finite; a shorter `step` may help");
        } else if outcome == Outcome::TooManySteps {
            self.fail("its rates are not finite, or too fast for its `tolerance`");
        }
    }

    #[cold]
    fn fail(&mut self, reason: &str) {
        self.stop();
        self.fault = Some(reason.into());
    }

    /// The reason why the integration has failed, if it has. Each failure is given only once.
    #[inline]
    pub fn take_fault(&mut self) -> Option<String> {
        self.fault.take()
    }

    /// Replaces this integrator with a saved one. Fails if their states differ in length.
    pub fn adopt(&mut self, saved: Self) -> Result<()> {
        if saved.state.len() != self.state.len() {
            refuse!(
                "the state has {} numbers, and the model {}",
                saved.state.len(),
                self.state.len()
            );
        }
        *self = saved;
        Ok(())
    }
}

/// Finds by bisection the first instant at which `has_happened` holds, given that it does not hold
/// at `before` and does at `after`.
pub fn first_instant(
    mut before: Nanos,
    mut after: Nanos,
    mut has_happened: impl FnMut(Nanos) -> bool,
) -> Nanos {
    while after - before > 1 {
        let middle = before.midpoint(after);
        if has_happened(middle) {
            after = middle;
        } else {
            before = middle;
        }
    }
    after
}
