//! Finds the conditions that ask two things at once of one variable, such as `x > 400 & x < 320`.
//!
//! It gathers the comparisons that must all have a certain answer for the condition to hold, and
//! looks for a value of each variable that gives those answers. It does not look into alternatives,
//! so it can miss a contradiction, but never finds one that is not there.

use std::collections::BTreeMap;

use flatsat_kernel::Value;

use super::condition::Form;
use super::{Comparison, Condition, MonitorInput};

/// From this magnitude on, a float cannot tell one whole number from the next.
const LARGEST_EXACT: f64 = (1_u64 << f64::MANTISSA_DIGITS) as f64;

/// A comparison, with the answer that it must give for the whole condition to hold.
struct Requirement<'a> {
    input: &'a MonitorInput,
    comparison: Comparison,
    value: &'a Value,
    answer: bool,
}

/// The requirements on each variable, by the identity of its input.
type Requirements<'a> = BTreeMap<&'a str, Vec<Requirement<'a>>>;

impl Condition {
    pub(super) fn contradicts_itself(&self) -> bool {
        let mut requirements = Requirements::new();
        self.gather_requirements(true, &mut requirements);
        requirements
            .values()
            .any(|of_one_variable| !can_all_be_met(of_one_variable))
    }

    /// Adds what must be so for this condition to have the value `answer`.
    fn gather_requirements<'a>(&'a self, answer: bool, requirements: &mut Requirements<'a>) {
        match (&*self.form, answer) {
            (Form::Compare(input, comparison, value), _) => {
                let of_variable = requirements.entry(input.identity()).or_default();
                of_variable.push(Requirement {
                    input,
                    comparison: *comparison,
                    value,
                    answer,
                });
            }
            (Form::Not(inner), _) => inner.gather_requirements(!answer, requirements),
            (Form::Both(left, right), true) | (Form::Either(left, right), false) => {
                left.gather_requirements(answer, requirements);
                right.gather_requirements(answer, requirements);
            }
            (Form::HeldFor(inner, _) | Form::Begins(inner), true) => {
                inner.gather_requirements(true, requirements);
            }
            _ => {}
        }
    }
}

/// Whether some value of one variable meets all the requirements on it. Only a few values need to
/// be tried: if any value meets them all, then so does one that they name, or one next to that. For
/// `x > 3 & x < 5` on whole numbers, those are 2 to 6.
fn can_all_be_met(requirements: &[Requirement]) -> bool {
    let input = requirements[0].input;
    let named_values = requirements.iter().map(|requirement| requirement.value);
    let mut candidates = Vec::new();
    match &input.choices {
        // The variable is one of a list of words.
        Some(choices) if !choices.is_empty() => {
            candidates.extend(choices.iter().map(|word| Value::Text(word.clone().into())));
        }
        // The variable can be any text.
        Some(_) => {
            // The empty text sorts first of all. The text that sorts just after another is that
            // text with a NUL added.
            candidates.push("".into());
            for text in named_values {
                candidates.push(text.clone());
                candidates.push(Value::Text(format!("{text}\0").into()));
            }
        }
        // The variable is a number.
        None => {
            for number in named_values.map(Value::real) {
                // Its neighbours cannot be computed exactly, so no contradiction is claimed.
                if number.abs() >= LARGEST_EXACT {
                    return true;
                }
                candidates.extend(numbers_around(input, number));
            }
        }
    }
    candidates.iter().any(|candidate| {
        let is_met = |requirement: &Requirement| requirement.is_met_by(candidate);
        requirements.iter().all(is_met)
    })
}

/// The values of a variable that are nearest to `number`: below it, at it, and above it.
fn numbers_around(input: &MonitorInput, number: f64) -> [Value; 3] {
    let neighbours = if input.is_whole {
        [number.ceil() - 1.0, number.round(), number.floor() + 1.0]
    } else {
        [number.next_down(), number, number.next_up()]
    };
    let (min, max) = input.bounds();
    neighbours.map(|neighbour| neighbour.max(min).min(max).into())
}

impl Requirement<'_> {
    fn is_met_by(&self, candidate: &Value) -> bool {
        let order = match (candidate, self.value) {
            (Value::Text(candidate), Value::Text(value)) => Some(candidate.cmp(value)),
            (candidate, value) => candidate.real().partial_cmp(&value.real()),
        };
        order.is_some_and(|order| self.comparison.accepts(order)) == self.answer
    }
}
