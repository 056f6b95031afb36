//! One step of two explicit Runge-Kutta methods: the classical method of order 4, and the method of
//! order 5 by Dormand and Prince (1980), which also estimates its error.
//!
//! Both evaluate the rates at several trial states within the step. Each evaluation is a *stage*,
//! and the result is the first state plus a weighted sum of the stages.

use super::System;

/// For each of Dormand and Prince's stages after the first, the weights of the earlier stages in
/// its trial state. The last trial state is the fifth-order result.
#[rustfmt::skip]
const STAGE_WEIGHTS: [&[f64]; 6] = [
    &[1.0 / 5.0],
    &[3.0 / 40.0, 9.0 / 40.0],
    &[44.0 / 45.0, -56.0 / 15.0, 32.0 / 9.0],
    &[19372.0 / 6561.0, -25360.0 / 2187.0, 64448.0 / 6561.0, -212.0 / 729.0],
    &[9017.0 / 3168.0, -355.0 / 33.0, 46732.0 / 5247.0, 49.0 / 176.0, -5103.0 / 18656.0],
    &[35.0 / 384.0, 0.0, 500.0 / 1113.0, 125.0 / 192.0, -2187.0 / 6784.0, 11.0 / 84.0],
];

const STAGE_COUNT: usize = 7;

/// The weights of the stages in the error estimate: those of the fifth-order result, less those of
/// the embedded fourth-order result.
const ERROR_WEIGHTS: [f64; STAGE_COUNT] = [
    71.0 / 57600.0,
    0.0,
    -71.0 / 16695.0,
    71.0 / 1920.0,
    -17253.0 / 339200.0,
    22.0 / 525.0,
    -1.0 / 40.0,
];

/// The time that a step covers, in seconds.
#[derive(Clone, Copy)]
pub(super) struct Step {
    /// The step's start, from the start of the interval that is being integrated.
    pub start: f64,
    pub size: f64,
}

/// Takes single steps, in buffers that it keeps.
#[derive(Clone, Default)]
pub(super) struct Stepper {
    /// The rates of every stage, one stage after another.
    stages: Vec<f64>,
    /// The trial state of the present stage, and in the end the step's result.
    trial: Vec<f64>,
}

impl Stepper {
    /// Makes room for a state of `state_len` numbers.
    #[inline]
    pub fn resize(&mut self, state_len: usize) {
        self.stages.resize(STAGE_COUNT * state_len, 0.0);
        self.trial.resize(state_len, 0.0);
    }

    /// The state at the end of the last step.
    #[inline]
    pub fn result(&self) -> &[f64] {
        &self.trial
    }

    /// Takes a step of the classical method.
    pub fn classical(&mut self, system: &mut impl System, state: &[f64], step: Step) {
        // Each stage needs only the one before it, so a running sum stands for all the others.
        let (weighted_sum, spare_stages) = self.stages.split_at_mut(state.len());
        let rates = &mut spare_stages[..state.len()];
        let trial = &mut self.trial[..state.len()];
        system.rates(step.start, state, rates);
        weighted_sum.copy_from_slice(rates);
        let half_size = 0.5 * step.size;
        for (offset, weight) in [(half_size, 2.0), (half_size, 2.0), (step.size, 1.0)] {
            extrapolate(trial, state, offset, rates);
            system.rates(step.start + offset, trial, rates);
            for (sum, rate) in weighted_sum.iter_mut().zip(&*rates) {
                *sum += weight * rate;
            }
        }
        extrapolate(trial, state, step.size / 6.0, weighted_sum);
    }

    /// Takes a step of Dormand and Prince's method, and returns the root mean square of the errors
    /// of the state's components. An error is absolute for a small component, and relative for a
    /// large one.
    pub fn dormand_prince(&mut self, system: &mut impl System, state: &[f64], step: Step) -> f64 {
        let len = state.len();
        system.rates(step.start, state, &mut self.stages[..len]);
        for (stage, weights) in (1..).zip(STAGE_WEIGHTS) {
            for (component, value) in state.iter().enumerate() {
                let change = step.size * self.weighted_rate(weights, component);
                self.trial[component] = value + change;
            }
            let stage_time = step.start + step.size * weights.iter().sum::<f64>();
            system.rates(
                stage_time,
                &self.trial,
                &mut self.stages[stage * len..][..len],
            );
        }
        let mut sum_of_squares = 0.0;
        for (component, value) in state.iter().enumerate() {
            let error = step.size * self.weighted_rate(&ERROR_WEIGHTS, component);
            let scaled_error = error / (1.0 + value.abs());
            sum_of_squares += scaled_error * scaled_error;
        }
        libm::sqrt(sum_of_squares / len as f64)
    }

    /// The weighted sum of one component's rates in the first stages.
    #[inline]
    fn weighted_rate(&self, weights: &[f64], component: usize) -> f64 {
        let len = self.trial.len();
        let terms = weights.iter().enumerate();
        terms
            .map(|(stage, weight)| weight * self.stages[stage * len + component])
            .sum()
    }
}

/// Sets `result` to `state + seconds * rates`.
#[inline]
fn extrapolate(result: &mut [f64], state: &[f64], seconds: f64, rates: &[f64]) {
    for ((result, value), rate) in result.iter_mut().zip(state).zip(rates) {
        *result = value + seconds * rate;
    }
}
