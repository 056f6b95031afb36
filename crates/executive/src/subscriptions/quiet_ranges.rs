//! Finds the ranges in which a variable can move without a monitor needing to hear of it.
//!
//! A condition such as `value("cpu.r[2]") > 0x2100` comes out the same for whole ranges of values.
//! Such a range is *quiet* if nothing else would show a change within it. The machine logs no change
//! of a processor's register within a quiet range, so the processor keeps its speed.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use flatsat_kernel::Value;

use super::evaluate::Evaluator;
use super::{Action, Comparison};

/// The quiet ranges of the whole number at `position` among the readings of a monitor, which has
/// this `condition` and `action`.
pub(super) fn quiet_ranges(
    condition: &Evaluator,
    action: &Action,
    position: usize,
) -> Vec<RangeInclusive<u32>> {
    let shows_readings = match action {
        // The function is called with the craft paused, and reads the machine itself.
        Action::AddEvent(_) => false,
        Action::Call(_) => true,
        _ => return Vec::new(),
    };
    let mut comparisons = Vec::new();
    if !gather_comparisons(condition, position, &mut comparisons) {
        return Vec::new();
    }
    let mut ranges = ranges_of_same_answers(&comparisons);
    // A function that is shown the readings is called only while the condition holds.
    if shows_readings {
        ranges.retain(|range| known_answer(condition, position, *range.start()) == Some(false));
    }
    ranges
}

/// A comparison of the variable with a number.
struct Limit {
    comparison: Comparison,
    number: f64,
}

impl Limit {
    fn new(comparison: Comparison, number: &Value) -> Self {
        let number = number.real();
        Self { comparison, number }
    }

    fn accepts(&self, value: u32) -> bool {
        let order = f64::from(value).partial_cmp(&self.number);
        order.is_some_and(|order| self.comparison.accepts(order))
    }
}

/// Adds to `limits` the comparisons of the variable at `position`. Says whether those are all that
/// can tell its value.
fn gather_comparisons(part: &Evaluator, position: usize, limits: &mut Vec<Limit>) -> bool {
    match part {
        Evaluator::Compare(compared, comparison, number) => {
            if *compared == position {
                limits.push(Limit::new(*comparison, number));
            }
            true
        }
        Evaluator::Both(parts) | Evaluator::Either(parts) => {
            let mut parts = parts.iter();
            parts.all(|part| gather_comparisons(part, position, limits))
        }
        Evaluator::Not(inner)
        | Evaluator::HeldFor { inner, .. }
        | Evaluator::Within { inner, .. }
        | Evaluator::Begins { inner, .. } => gather_comparisons(inner, position, limits),
        Evaluator::UnchangedFor(timed, _) => *timed != position,
        // A script's function is called at each change, and may peek any of the variables.
        Evaluator::Test(..) => false,
    }
}

/// Divides all values into the longest ranges in which no limit changes its answer.
fn ranges_of_same_answers(limits: &[Limit]) -> Vec<RangeInclusive<u32>> {
    let mut starts = BTreeSet::new();
    for limit in limits {
        // The conversion saturates, so a number beyond the values gives one at their end.
        let nearest = limit.number as u32;
        for start in [nearest, nearest.saturating_add(1)] {
            if start > 0 && limit.accepts(start) != limit.accepts(start - 1) {
                starts.insert(start);
            }
        }
    }
    let mut ranges = Vec::new();
    let mut low = 0;
    for start in starts {
        ranges.push(low..=start - 1);
        low = start;
    }
    ranges.push(low..=u32::MAX);
    ranges
}

/// What a part of a condition is while the variable at `position` has this `value`, if neither the
/// other variables nor the past can change that.
fn known_answer(part: &Evaluator, position: usize, value: u32) -> Option<bool> {
    let answer_of = |inner| known_answer(inner, position, value);
    match part {
        Evaluator::Compare(compared, comparison, number) if *compared == position => {
            Some(Limit::new(*comparison, number).accepts(value))
        }
        Evaluator::Not(inner) => answer_of(inner).map(|answer| !answer),
        Evaluator::Both(parts) => match parts.each_ref().map(answer_of) {
            [Some(false), _] | [_, Some(false)] => Some(false),
            [Some(true), Some(true)] => Some(true),
            _ => None,
        },
        Evaluator::Either(parts) => match parts.each_ref().map(answer_of) {
            [Some(true), _] | [_, Some(true)] => Some(true),
            [Some(false), Some(false)] => Some(false),
            _ => None,
        },
        Evaluator::HeldFor { inner, .. } | Evaluator::Begins { inner, .. } => {
            answer_of(inner).filter(|&answer| !answer)
        }
        Evaluator::Within { inner, .. } => answer_of(inner).filter(|&answer| answer),
        Evaluator::Compare(..) | Evaluator::UnchangedFor(..) | Evaluator::Test(..) => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ranges_for(comparison: Comparison, number: f64) -> Vec<RangeInclusive<u32>> {
        ranges_of_same_answers(&[Limit { comparison, number }])
    }

    #[test]
    fn the_values_are_divided_where_a_comparison_changes_its_answer() {
        const TOP: u32 = u32::MAX;
        assert_eq!(ranges_for(Comparison::AtLeast, 5.0), [0..=4, 5..=TOP]);
        assert_eq!(ranges_for(Comparison::Above, 5.0), [0..=5, 6..=TOP]);
        assert_eq!(ranges_for(Comparison::Below, 4.5), [0..=4, 5..=TOP]);
        assert_eq!(ranges_for(Comparison::Equal, 5.0), [0..=4, 5..=5, 6..=TOP]);
        assert_eq!(ranges_for(Comparison::Unequal, 0.0), [0..=0, 1..=TOP]);
        assert_eq!(ranges_for(Comparison::Equal, 4.5), [0..=TOP]);
        assert_eq!(ranges_for(Comparison::Above, -3.0), [0..=TOP]);
    }
}
