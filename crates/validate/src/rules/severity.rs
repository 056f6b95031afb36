//! Measures how bad a violation is, so that a waiver accepts it only up to a stated worst value.
//!
//! A *waiver* is the user's written acceptance of one violation of a rule. A rule's *shown*
//! variables are those whose values are reported with a violation. A *scripted `test`* is a part of
//! a rule's condition that is a script function.

use flatsat_executive::subscriptions::MonitorInput;
use serde::{Deserialize, Serialize};

use super::Rule;

/// One direction in which one of a rule's variables can make a violation worse.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct SeverityMeasure {
    /// The variable, as an index into the rule's shown variables.
    #[serde(rename = "shown")]
    pub variable: usize,
    #[serde(rename = "is_upper")]
    pub higher_is_worse: bool,
    /// The value that the rule compares the variable with. A variable of a scripted `test` has
    /// none, and either of its directions may be the worse.
    bound: Option<f64>,
}

impl SeverityMeasure {
    /// How far a value is past the bound. It is greater for a worse value.
    pub fn excess(self, value: f64) -> f64 {
        let above_bound = value - self.bound.unwrap_or_default();
        if self.higher_is_worse {
            above_bound
        } else {
            -above_bound
        }
    }

    /// Whether a value can have had a part in the violation.
    pub fn is_past_bound(self, value: f64) -> bool {
        self.bound.is_none() || self.excess(value) >= 0.0
    }
}

impl Rule {
    /// One measure for each inequality in the rule's condition, and two for each number that a
    /// scripted `test` reads.
    pub fn severity_measures(&self) -> Vec<SeverityMeasure> {
        let mut measures = Vec::new();
        if !self.applies_throughout() {
            return measures;
        }
        let index_of = |input: &MonitorInput| {
            self.shown
                .iter()
                .position(|shown| shown.variable == input.variable)
        };
        for threshold in self.condition.thresholds() {
            if let Some(variable) = index_of(threshold.input) {
                measures.push(SeverityMeasure {
                    variable,
                    higher_is_worse: threshold.holds_above,
                    bound: Some(threshold.value),
                });
            }
        }
        for input in self.condition.tested_numbers() {
            if let Some(variable) = index_of(input) {
                for higher_is_worse in [true, false] {
                    measures.push(SeverityMeasure {
                        variable,
                        higher_is_worse,
                        bound: None,
                    });
                }
            }
        }
        measures
    }
}
