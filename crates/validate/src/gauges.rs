//! The directions in which a violation can grow worse, which a waiver is held to.

use serde::{Deserialize, Serialize};

use super::rules::{Form, Rule};
use flatsat_executive::subscriptions::MonitorInput;

/// One direction of one of a rule's variables.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Gauge {
    /// The variable's position among those that the rule shows.
    pub shown: usize,
    /// Higher is worse.
    pub is_upper: bool,
    /// `None` for a variable of a test, of which either direction may be the worse.
    bound: Option<f64>,
}

impl Gauge {
    /// It is greater for a worse value.
    pub fn excess(self, value: f64) -> f64 {
        let above = value - self.bound.unwrap_or_default();
        if self.is_upper { above } else { -above }
    }

    /// Whether a value can have had a part in the violation.
    pub fn is_past_bound(self, value: f64) -> bool {
        self.bound.is_none() || self.excess(value) >= 0.0
    }
}

impl Rule {
    /// One for each of its inequalities, and two for each number that it tests.
    pub fn gauges(&self) -> Vec<Gauge> {
        if !matches!(self.form, Form::Never | Form::Limit { .. }) {
            return Vec::new();
        }
        let gauge = |input: &MonitorInput, is_upper: bool, bound: Option<f64>| {
            let shown = self
                .shown
                .iter()
                .position(|shown| shown.variable == input.variable)?;
            Some(Gauge {
                shown,
                is_upper,
                bound,
            })
        };
        let mut gauges = Vec::new();
        for threshold in self.broken.thresholds() {
            gauges.extend(gauge(
                threshold.input,
                threshold.holds_above,
                Some(threshold.value),
            ));
        }
        for input in self.broken.tested_numbers() {
            gauges.extend(gauge(input, true, None));
            gauges.extend(gauge(input, false, None));
        }
        gauges
    }
}
