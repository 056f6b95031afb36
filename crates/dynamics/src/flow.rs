//! Continuous state on a craft's time: steps on a fixed grid, each split wherever an input changes.

use serde::{Deserialize, Serialize};

use super::solver::{Method, Solver, System};
use flatsat_base::refuse;
use flatsat_base::time::{NEVER, Nanos, Period, seconds};
use flatsat_base::{Error, Result};

#[derive(Clone, Serialize, Deserialize)]
pub struct Flow {
    pub state: Vec<f64>,
    /// The instant of `state`, or [`NEVER`] while it stands still.
    since: Nanos,
    step: Period,
    method: Method,
    /// Why it cannot go on.
    fault: Option<String>,
    #[serde(skip)]
    solver: Solver,
}

impl Flow {
    /// It stands still until it is started.
    pub fn new(state: Vec<f64>, step: Period, integrator: &str, tolerance: f64) -> Result<Self> {
        let method = match integrator.to_ascii_lowercase().as_str() {
            "rk4" => Method::Rk4,
            "dormand_prince" => Method::DormandPrince {
                tolerance,
                stride: seconds(step.time_of(1)),
            },
            _ => {
                return Err(Error::unknown(
                    "integrator",
                    integrator,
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

    /// Has it move from `now` on.
    pub fn start(&mut self, now: Nanos) {
        (self.since, self.fault) = (now, None);
    }

    pub fn stop(&mut self) {
        self.since = NEVER;
    }

    /// The instant of its state, unless it stands still.
    pub fn since(&self) -> Option<Nanos> {
        Some(self.since).filter(|&since| since != NEVER)
    }

    /// The seconds by which its state is behind `now`.
    pub fn lag(&self, now: Nanos) -> f64 {
        seconds(now.saturating_sub(self.since))
    }

    /// The next instant of the grid, which counts from the craft's creation so that equal steps keep together.
    pub fn next_step(&self) -> Nanos {
        if self.since == NEVER {
            NEVER
        } else {
            self.step.time_of(self.step.ticks_before(self.since + 1))
        }
    }

    /// Brings the state up to `now`. If that fails it stands still, and has a fault.
    #[inline]
    pub fn advance(&mut self, system: &mut impl System, now: Nanos) {
        if now <= self.since {
            return;
        }
        let length = seconds(now - std::mem::replace(&mut self.since, now));
        let is_met = self
            .solver
            .advance(&mut self.method, system, &mut self.state, length);
        if !self.state.iter().all(|item| item.is_finite()) {
            (self.since, self.fault) = (
                NEVER,
                Some("its state is no longer finite; a shorter `step` may help".into()),
            );
        } else if !is_met {
            (self.since, self.fault) = (
                NEVER,
                Some("its rates are not finite, or too fast for its `tolerance`".into()),
            );
        }
    }

    /// Gives a fault once.
    pub fn take_fault(&mut self) -> Option<String> {
        self.fault.take()
    }

    /// Takes on a saved one, if that is of the same size.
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

/// The first instant after `low` at which `is_past` holds, given that it does at `high`.
pub fn first_instant(
    mut low: Nanos,
    mut high: Nanos,
    mut is_past: impl FnMut(Nanos) -> bool,
) -> Nanos {
    while high - low > 1 {
        let middle = low.midpoint(high);
        *(if is_past(middle) { &mut high } else { &mut low }) = middle;
    }
    high
}
