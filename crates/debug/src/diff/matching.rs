//! Setting two runs' changes against each other, in their order and within a tolerance of time.

use std::collections::{BTreeMap, VecDeque};

use super::feed::{Change, Key, ROUNDING};
use flatsat_base::time::SECOND;
use flatsat_kernel::Value;

/// A change of one run that the other lacks, or one of each that differ.
pub type Mismatch = [Option<Change>; 2];

pub struct Matcher {
    tolerance: i64,
    waiting: BTreeMap<Key, [VecDeque<Change>; 2]>,
}

pub fn first_of(mismatch: &Mismatch) -> Option<&Change> {
    mismatch.iter().flatten().min_by_key(|change| change.time)
}

impl Matcher {
    pub fn new(tolerance: i64) -> Self {
        Self {
            tolerance,
            waiting: BTreeMap::new(),
        }
    }

    /// Takes in what each run has done since the last time, and gives the mismatches that begin before `settled`, in
    /// time order. Both must have run for twice the tolerance past that.
    pub fn advance(
        &mut self,
        [mut first, mut second]: [Vec<Change>; 2],
        settled: i64,
    ) -> Vec<Mismatch> {
        if self.waiting.is_empty() {
            let is_same = |(a, b): &(&Change, &Change)| {
                (a.time, a.key, &a.value, a.rate) == (b.time, b.key, &b.value, b.rate)
            };
            let same = first.iter().zip(&second).take_while(is_same).count();
            drop((first.drain(..same), second.drain(..same)));
        }
        for (side, changes) in [first, second].into_iter().enumerate() {
            changes.into_iter().for_each(|change| {
                self.waiting.entry(change.key).or_default()[side].push_back(change)
            });
        }
        let (tolerance, mut mismatches) = (self.tolerance, Vec::new());
        self.waiting.retain(|_, queues| {
            while queues
                .iter()
                .any(|queue| queue.front().is_some_and(|change| change.time < settled))
            {
                mismatches.extend(settle_first(queues, tolerance));
            }
            queues.iter().any(|queue| !queue.is_empty())
        });
        mismatches
            .sort_by_key(|mismatch| first_of(mismatch).map(|change| (change.time, change.key)));
        mismatches
    }
}

fn is_alike(a: &Change, b: &Change, tolerance: i64) -> bool {
    match (&a.value, &b.value) {
        // It has moved for that much longer or shorter, at either end.
        (Value::Real(x), Value::Real(y)) if a.speed > 0.0 => {
            let slack = 2.0 * a.speed * tolerance as f64 / SECOND as f64;
            a.rate == b.rate && (x - y).abs() <= slack + ROUNDING * x.abs().max(1.0)
        }
        (x, y) => x == y && a.rate == b.rate,
    }
}

/// Takes at least one change off the queues.
fn settle_first(queues: &mut [VecDeque<Change>; 2], tolerance: i64) -> Option<Mismatch> {
    // How many changes of the other run come before the counterpart of each one's first.
    let skipped = [0, 1].map(|side| {
        let own = queues[side].front()?;
        let mut near = queues[1 - side]
            .iter()
            .take_while(|other| other.time <= own.time + tolerance);
        near.position(|other| other.time >= own.time - tolerance && is_alike(own, other, tolerance))
    });
    let [a, b] = [0, 1].map(|side| queues[side].front().map_or(i64::MAX, |change| change.time));
    let taken = match skipped {
        [Some(0), _] => {
            queues.iter_mut().for_each(|queue| drop(queue.pop_front()));
            return None;
        }
        _ if a.abs_diff(b) > tolerance as u64 => [a < b, b < a],
        [None, None] => [true, true],
        [Some(first), Some(second)] => [second < first, first <= second],
        [first, second] => [first.is_none(), second.is_none()],
    };
    Some([0, 1].map(|side| {
        if taken[side] {
            queues[side].pop_front()
        } else {
            None
        }
    }))
}
