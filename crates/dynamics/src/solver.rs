//! Integrators, with the location of events. A step allocates nothing.

use serde::{Deserialize, Serialize};

/// Halvings of a step that locate an event: to a part in 10^12.
const BISECTIONS: usize = 40;

/// Events in one advance, past which a chattering system is run on without them.
const MAX_EVENTS: usize = 64;

/// Tries in one advance, past which the tolerance cannot be met.
const MAX_TRIES: usize = 100_000;

/// Dormand and Prince (1980): the stages' weights, of which the last row is the fifth-order solution's.
const STAGES: [&[f64]; 6] = [
    &[1.0 / 5.0],
    &[3.0 / 40.0, 9.0 / 40.0],
    &[44.0 / 45.0, -56.0 / 15.0, 32.0 / 9.0],
    &[
        19372.0 / 6561.0,
        -25360.0 / 2187.0,
        64448.0 / 6561.0,
        -212.0 / 729.0,
    ],
    &[
        9017.0 / 3168.0,
        -355.0 / 33.0,
        46732.0 / 5247.0,
        49.0 / 176.0,
        -5103.0 / 18656.0,
    ],
    &[
        35.0 / 384.0,
        0.0,
        500.0 / 1113.0,
        125.0 / 192.0,
        -2187.0 / 6784.0,
        11.0 / 84.0,
    ],
];

/// The fifth-order weights less the fourth-order ones.
const ERROR: [f64; 7] = [
    71.0 / 57600.0,
    0.0,
    -71.0 / 16695.0,
    71.0 / 1920.0,
    -17253.0 / 339200.0,
    22.0 / 525.0,
    -1.0 / 40.0,
];

/// Differential equations. `time` is in seconds from the start of the advance.
pub trait System {
    fn rates(&mut self, time: f64, state: &[f64], rates: &mut [f64]);

    /// Whether the equations have stopped being right by this state.
    fn is_past_event(&mut self, _state: &[f64]) -> bool {
        false
    }

    /// Changes the equations, and perhaps the state, at an event.
    fn meet_event(&mut self, _state: &mut [f64]) {}

    /// Puts the state back on its constraints after a step.
    fn tidy(&mut self, _state: &mut [f64]) {}
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Method {
    Rk4,
    /// `tolerance` is for each step, both absolute and relative. `stride` is the length of the next, in seconds.
    DormandPrince {
        tolerance: f64,
        stride: f64,
    },
}

/// Room for an integrator's stages.
#[derive(Clone, Default)]
pub struct Solver {
    stages: Vec<f64>,
    trial: Vec<f64>,
}

impl Solver {
    /// Takes `state` on by `length` seconds. False if the tolerance cannot be met.
    pub fn advance(
        &mut self,
        method: &mut Method,
        system: &mut impl System,
        state: &mut [f64],
        length: f64,
    ) -> bool {
        self.stages.resize(ERROR.len() * state.len(), 0.0);
        self.trial.resize(state.len(), 0.0);
        let (mut time, mut events) = (0.0, 0);
        for _ in 0..MAX_TRIES {
            if events < MAX_EVENTS && system.is_past_event(state) {
                system.meet_event(state);
                events += 1;
            }
            let left = length - time;
            let mut stride = if let Method::DormandPrince { stride, .. } = *method {
                stride.min(left)
            } else {
                left
            };
            let error = self.step(*method, system, state, time, stride);
            if let Method::DormandPrince { stride: next, .. } = method {
                let wanted = stride
                    * if error.is_nan() {
                        0.2
                    } else {
                        (0.9 * libm::pow(error, -0.2)).clamp(0.2, 5.0)
                    };
                // A step that was cut short says little of how long the next could be.
                *next = if error <= 1.0 && stride == left {
                    wanted.max(*next)
                } else {
                    wanted
                };
                if error > 1.0 || error.is_nan() {
                    continue;
                }
            }
            let has_event = events < MAX_EVENTS && system.is_past_event(&self.trial);
            if has_event {
                stride = self.locate(*method, system, state, time, stride);
            }
            state.copy_from_slice(&self.trial);
            system.tidy(state);
            if has_event {
                system.meet_event(state);
                events += 1;
            }
            if stride == left {
                return true;
            }
            time += stride;
        }
        false
    }

    /// Shortens a step to end just past its first event.
    #[cold]
    fn locate(
        &mut self,
        method: Method,
        system: &mut impl System,
        state: &[f64],
        time: f64,
        stride: f64,
    ) -> f64 {
        let (mut low, mut high) = (0.0, stride);
        for _ in 0..BISECTIONS {
            let middle = f64::midpoint(low, high);
            self.step(method, system, state, time, middle);
            *(if system.is_past_event(&self.trial) {
                &mut high
            } else {
                &mut low
            }) = middle;
        }
        self.step(method, system, state, time, high);
        high
    }

    /// Leaves the result in `trial`, and gives its error as a share of what is allowed.
    #[inline]
    fn step(
        &mut self,
        method: Method,
        system: &mut impl System,
        state: &[f64],
        time: f64,
        stride: f64,
    ) -> f64 {
        match method {
            Method::Rk4 => {
                self.runge_kutta(system, state, time, stride);
                0.0
            }
            Method::DormandPrince { tolerance, .. } => {
                self.dormand_prince(system, state, time, stride) / tolerance
            }
        }
    }

    fn runge_kutta(&mut self, system: &mut impl System, state: &[f64], time: f64, stride: f64) {
        let (sum, rest) = self.stages.split_at_mut(state.len());
        let (rates, trial) = (&mut rest[..state.len()], &mut self.trial[..state.len()]);
        system.rates(time, state, rates);
        sum.copy_from_slice(rates);
        for (reach, weight) in [(0.5 * stride, 2.0), (0.5 * stride, 2.0), (stride, 1.0)] {
            trial
                .iter_mut()
                .zip(state)
                .zip(&*rates)
                .for_each(|((trial, start), rate)| *trial = start + reach * rate);
            system.rates(time + reach, trial, rates);
            sum.iter_mut()
                .zip(&*rates)
                .for_each(|(sum, rate)| *sum += weight * rate);
        }
        let sixth = stride / 6.0;
        trial
            .iter_mut()
            .zip(state)
            .zip(&*sum)
            .for_each(|((trial, start), sum)| *trial = start + sixth * sum);
    }

    fn dormand_prince(
        &mut self,
        system: &mut impl System,
        state: &[f64],
        time: f64,
        stride: f64,
    ) -> f64 {
        let size = state.len();
        let blend = |stages: &[f64], weights: &[f64], item: usize| {
            stride
                * weights
                    .iter()
                    .enumerate()
                    .map(|(stage, weight)| weight * stages[stage * size + item])
                    .sum::<f64>()
        };
        system.rates(time, state, &mut self.stages[..size]);
        for (stage, weights) in (1..).zip(STAGES) {
            (0..size).for_each(|item| {
                self.trial[item] = state[item] + blend(&self.stages, weights, item)
            });
            system.rates(
                time + stride * weights.iter().sum::<f64>(),
                &self.trial,
                &mut self.stages[stage * size..][..size],
            );
        }
        let errors =
            (0..size).map(|item| blend(&self.stages, &ERROR, item) / (1.0 + state[item].abs()));
        libm::sqrt(errors.map(|error| error * error).sum::<f64>() / size as f64)
    }
}
