//! Covers one interval of time with steps: it chooses their sizes, and ends a step at each event.
//! The formulas of a single step are in [`super::runge_kutta`].
//!
//! An *event* is an instant at which the equations change, as when a joint meets its stop.

use serde::{Deserialize, Serialize};

use super::System;
use super::runge_kutta::{Step, Stepper};

/// How often a step is halved to locate an event, which finds it to a part in 10^12.
const BISECTIONS: usize = 40;

/// The most events that are handled in one interval. A system that chatters between two sets of
/// equations is integrated to the end of the interval with any further events ignored.
const MAX_EVENTS: usize = 64;

/// The most steps, accepted or rejected, that are tried in one interval.
const MAX_STEPS: usize = 100_000;

/// The adaptive method aims at this fraction of the step size that would just meet the tolerance.
const SAFETY_FACTOR: f64 = 0.9;

/// The error estimate grows with the fifth power of the step size, so the size goes with this power
/// of the error.
const ERROR_EXPONENT: f64 = -0.2;

/// The bounds of the ratio between one step's size and that of the step before.
const MIN_SIZE_RATIO: f64 = 0.2;
const MAX_SIZE_RATIO: f64 = 5.0;

/// A method of integration, with the state that it keeps from one interval to the next.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Method {
    /// One classical Runge-Kutta step for the whole interval.
    Rk4,
    /// As many steps of Dormand and Prince's method as the tolerance needs.
    DormandPrince {
        /// The error that is allowed in one step, both absolute and relative.
        tolerance: f64,
        /// The size of the next step to try, in seconds.
        #[serde(rename = "stride")]
        next_step_size: f64,
    },
}

/// How the integration of an interval has ended.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Outcome {
    ReachedEnd,
    /// The tolerance could not be met in [`MAX_STEPS`] steps.
    TooManySteps,
}

/// Integrates intervals. It keeps only buffers, so that no interval but the first allocates.
#[derive(Clone, Default)]
pub(super) struct Solver {
    stepper: Stepper,
}

impl Solver {
    /// Advances `state` by `duration` seconds.
    pub fn advance(
        &mut self,
        method: &mut Method,
        system: &mut impl System,
        state: &mut [f64],
        duration: f64,
    ) -> Outcome {
        self.stepper.resize(state.len());
        let mut elapsed = 0.0;
        let mut event_count = 0;
        for _ in 0..MAX_STEPS {
            // A changed input, or the last event, may have caused an event at this very instant.
            if event_count < MAX_EVENTS && system.is_past_event(state) {
                system.handle_event(state);
                event_count += 1;
            }
            let remaining = duration - elapsed;
            let size = match *method {
                Method::Rk4 => remaining,
                Method::DormandPrince { next_step_size, .. } => next_step_size.min(remaining),
            };
            let mut step = Step {
                start: elapsed,
                size,
            };
            let error_ratio = self.try_step(*method, system, state, step);
            if let Method::DormandPrince { next_step_size, .. } = method {
                let is_accepted = error_ratio <= 1.0;
                let ideal_size = size * size_ratio(error_ratio);
                // A step that the interval's end cut short is no reason to shorten the next.
                *next_step_size = if is_accepted && size == remaining {
                    ideal_size.max(*next_step_size)
                } else {
                    ideal_size
                };
                if !is_accepted {
                    continue;
                }
            }
            let has_event = event_count < MAX_EVENTS && system.is_past_event(self.stepper.result());
            if has_event {
                step = self.shorten_to_event(*method, system, state, step);
            }
            state.copy_from_slice(self.stepper.result());
            system.enforce_constraints(state);
            if has_event {
                system.handle_event(state);
                event_count += 1;
            }
            if step.size == remaining {
                return Outcome::ReachedEnd;
            }
            elapsed += step.size;
        }
        Outcome::TooManySteps
    }

    /// Shortens a step that has passed an event so that it ends just past the event, and leaves the
    /// shortened step's result in the stepper.
    #[cold]
    fn shorten_to_event(
        &mut self,
        method: Method,
        system: &mut impl System,
        state: &[f64],
        mut step: Step,
    ) -> Step {
        let mut size_before_event = 0.0;
        for _ in 0..BISECTIONS {
            let size = f64::midpoint(size_before_event, step.size);
            self.try_step(method, system, state, Step { size, ..step });
            if system.is_past_event(self.stepper.result()) {
                step.size = size;
            } else {
                size_before_event = size;
            }
        }
        self.try_step(method, system, state, step);
        step
    }

    /// Leaves the result of a step in the stepper, and returns its estimated error divided by the
    /// tolerance.
    #[inline]
    fn try_step(
        &mut self,
        method: Method,
        system: &mut impl System,
        state: &[f64],
        step: Step,
    ) -> f64 {
        match method {
            Method::Rk4 => {
                self.stepper.classical(system, state, step);
                0.0
            }
            Method::DormandPrince { tolerance, .. } => {
                self.stepper.dormand_prince(system, state, step) / tolerance
            }
        }
    }
}

/// The factor by which to scale a step whose error was `error_ratio` times the tolerance.
#[inline]
fn size_ratio(error_ratio: f64) -> f64 {
    if error_ratio.is_nan() {
        return MIN_SIZE_RATIO;
    }
    (SAFETY_FACTOR * libm::pow(error_ratio, ERROR_EXPONENT)).clamp(MIN_SIZE_RATIO, MAX_SIZE_RATIO)
}
