//! Finds the conditions that ask two things at once of one variable, such as `x > 400 & x < 320`.

use std::collections::BTreeMap;

use super::condition::{Comparison, Condition, Form, MonitorInput};
use flatsat_kernel::Value;

/// From here on a float cannot tell one whole number from the next.
const LARGEST_EXACT: f64 = (1_u64 << f64::MANTISSA_DIGITS) as f64;

/// A comparison, with the answer that it must give for the whole condition to hold.
struct Demand<'a> {
    input: &'a MonitorInput,
    comparison: Comparison,
    with: &'a Value,
    answer: bool,
}

impl Condition {
    pub(super) fn contradicts_itself(&self) -> bool {
        let mut demands = BTreeMap::new();
        self.gather_demands(true, &mut demands);
        demands
            .values()
            .any(|of_one_variable| !can_all_be_met(of_one_variable))
    }

    fn gather_demands<'a>(
        &'a self,
        answer: bool,
        demands: &mut BTreeMap<&'a str, Vec<Demand<'a>>>,
    ) {
        match (&*self.form, answer) {
            (Form::Compare(input, comparison, with), _) => {
                let demand = Demand {
                    input,
                    comparison: *comparison,
                    with,
                    answer,
                };
                demands.entry(&input.variable).or_default().push(demand);
            }
            (Form::Not(inner), _) => inner.gather_demands(!answer, demands),
            (Form::Both(a, b), true) | (Form::Either(a, b), false) => {
                a.gather_demands(answer, demands);
                b.gather_demands(answer, demands);
            }
            (Form::HeldFor(inner, _) | Form::Begins(inner), true) => {
                inner.gather_demands(true, demands)
            }
            _ => {}
        }
    }
}

/// If any value meets them all, then one of those that they name does, or one beside it.
fn can_all_be_met(demands: &[Demand]) -> bool {
    let input = demands[0].input;
    let named = demands.iter().map(|demand| demand.with);
    let candidates: Vec<Value> = match &input.words {
        Some(words) if !words.is_empty() => words
            .iter()
            .map(|word| Value::Text(word.clone().into()))
            .collect(),
        Some(_) => named
            .flat_map(|text| {
                [
                    text.clone(),
                    Value::Text(format!("{text}\0").into()),
                    "".into(),
                ]
            })
            .collect(),
        None if named
            .clone()
            .any(|number| number.real().abs() >= LARGEST_EXACT) =>
        {
            return true;
        }
        None => named
            .flat_map(|number| numbers_around(input, number.real()))
            .collect(),
    };
    candidates
        .iter()
        .any(|candidate| demands.iter().all(|demand| demand.is_met_by(candidate)))
}

fn numbers_around(input: &MonitorInput, number: f64) -> impl Iterator<Item = Value> {
    let around = if input.is_whole {
        [number.ceil() - 1.0, number.round(), number.floor() + 1.0]
    } else {
        [number.next_down(), number, number.next_up()]
    };
    let (min, max) = input.range.unwrap_or((f64::NEG_INFINITY, f64::INFINITY));
    around
        .into_iter()
        .map(move |number| number.max(min).min(max).into())
}

impl Demand<'_> {
    fn is_met_by(&self, value: &Value) -> bool {
        let order = match (value, self.with) {
            (Value::Text(a), Value::Text(b)) => Some(a.cmp(b)),
            (a, b) => a.real().partial_cmp(&b.real()),
        };
        order.is_some_and(|order| self.comparison.accepts(order)) == self.answer
    }
}
