//! Pairs the changes of two crafts, and finds those that have no counterpart.
//!
//! The changes of each variable, address or port are paired in their order. Two changes are
//! *counterparts* if their values are alike and their times are within a tolerance. An array of two
//! always has the first craft's part at index 0, and the second's at index 1.

use std::collections::{BTreeMap, VecDeque};

use flatsat_base::time::SECOND;
use flatsat_kernel::Value;

use super::change::{Change, Key, ROUNDING};

/// A change of one craft that the other lacks, or a change of each where the two differ.
pub type Mismatch = [Option<Change>; 2];

/// Each craft's unpaired changes of one variable, address or port, the oldest first.
type Queues = [VecDeque<Change>; 2];

/// The earlier change of a mismatch.
pub fn earliest_change(mismatch: &Mismatch) -> Option<&Change> {
    mismatch.iter().flatten().min_by_key(|change| change.time)
}

pub struct Matcher {
    /// How many nanoseconds apart two counterparts may be.
    tolerance: i64,
    unpaired: BTreeMap<Key, Queues>,
}

impl Matcher {
    pub fn new(tolerance: i64) -> Self {
        Self {
            tolerance,
            unpaired: BTreeMap::new(),
        }
    }

    /// Takes in each craft's new changes, and gives the mismatches that begin before `settled`, in
    /// time order. Both crafts must have run for twice the tolerance past that time.
    pub fn advance(&mut self, changes: [Vec<Change>; 2], settled: i64) -> Vec<Mismatch> {
        // Most changes are exactly the same in both crafts, and need no queue.
        let mut identical_count = 0;
        if self.unpaired.is_empty() {
            let pairs = changes[0].iter().zip(&changes[1]);
            identical_count = pairs
                .take_while(|(first, second)| is_identical(first, second))
                .count();
        }
        for (side, changes) in changes.into_iter().enumerate() {
            for change in changes.into_iter().skip(identical_count) {
                self.unpaired.entry(change.key).or_default()[side].push_back(change);
            }
        }

        let mut mismatches = Vec::new();
        for queues in self.unpaired.values_mut() {
            while oldest_time(&queues[0]).min(oldest_time(&queues[1])) < settled {
                mismatches.extend(settle_oldest(queues, self.tolerance));
            }
        }
        self.unpaired
            .retain(|_, [first, second]| !first.is_empty() || !second.is_empty());
        mismatches.sort_by_key(|mismatch| {
            earliest_change(mismatch).map(|change| (change.time, change.key))
        });
        mismatches
    }
}

fn is_identical(first: &Change, second: &Change) -> bool {
    first.time == second.time
        && first.key == second.key
        && first.value == second.value
        && first.rate == second.rate
}

/// Whether two changes bring the same value, whatever their times.
fn is_alike(change: &Change, candidate: &Change, tolerance: i64) -> bool {
    if change.rate != candidate.rate {
        return false;
    }
    match (&change.value, &candidate.value) {
        (Value::Real(value), Value::Real(candidate_value)) if change.speed > 0.0 => {
            // The value is moving at a steady rate, or was until this change, and `speed` is the
            // greater magnitude of those two rates. One craft's motion may have begun sooner by the
            // tolerance, and also ended later by it. So the values may differ by the distance that
            // is moved in twice the tolerance.
            let slack = 2.0 * change.speed * tolerance as f64 / SECOND as f64;
            (value - candidate_value).abs() <= slack + ROUNDING * value.abs().max(1.0)
        }
        (value, candidate_value) => value == candidate_value,
    }
}

/// The time of the oldest change in a queue. An empty queue counts as infinitely late.
fn oldest_time(queue: &VecDeque<Change>) -> i64 {
    queue.front().map_or(i64::MAX, |change| change.time)
}

/// The position in `candidates` of the counterpart of the oldest change in `queue`.
fn counterpart_of_oldest(
    queue: &VecDeque<Change>,
    candidates: &VecDeque<Change>,
    tolerance: i64,
) -> Option<usize> {
    let oldest = queue.front()?;
    candidates
        .iter()
        .take_while(|candidate| candidate.time <= oldest.time + tolerance)
        .position(|candidate| {
            candidate.time >= oldest.time - tolerance && is_alike(oldest, candidate, tolerance)
        })
}

/// Takes the oldest change off one queue, or off both. It returns what it took as a mismatch, or
/// `None` if it took two counterparts.
fn settle_oldest([first, second]: &mut Queues, tolerance: i64) -> Option<Mismatch> {
    let position_in_second = counterpart_of_oldest(first, second, tolerance);
    if position_in_second == Some(0) {
        first.pop_front();
        second.pop_front();
        return None;
    }
    let position_in_first = counterpart_of_oldest(second, first, tolerance);
    let first_time = oldest_time(first);
    let second_time = oldest_time(second);

    let is_first_unpaired = if first_time.abs_diff(second_time) > tolerance as u64 {
        first_time < second_time
    } else {
        match (position_in_second, position_in_first) {
            // The crafts have changed at about the same time, to different values.
            (None, None) => return Some([first.pop_front(), second.pop_front()]),
            (None, Some(_)) => true,
            (Some(_), None) => false,
            // Each queue's oldest change has a counterpart further on in the other queue, but only
            // one of those pairs can be kept. Keep the one that leaves fewer changes unpaired
            // before it.
            (Some(in_second), Some(in_first)) => in_first < in_second,
        }
    };
    if is_first_unpaired {
        Some([first.pop_front(), None])
    } else {
        Some([None, second.pop_front()])
    }
}
