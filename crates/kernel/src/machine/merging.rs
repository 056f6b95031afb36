//! Merges the logs of a craft's cells into the order of their events.
//!
//! A *cell* is a group of elements that one thread runs together, and it logs its own events in
//! order. An event's *rank* is its place among all the events of the same instant.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::collections::binary_heap::PeekMut;
use std::vec::Drain;

use flatsat_base::time::Nanos;

use crate::log::Record;

/// Where a record belongs in the merged log. The fields are compared in order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Position {
    time: Nanos,
    rank: u32,
    /// The number of the log that the record comes from.
    log: u32,
}

impl Position {
    fn of(record: &Record, log: u32) -> Self {
        Self {
            time: record.time,
            rank: record.rank,
            log,
        }
    }
}

/// Moves the records of all `logs` into `merged`, and sorts them by time and then by rank. Records
/// that tie keep their order, and any that `merged` holds already go first.
pub(super) fn merge_logs<'a>(
    merged: &mut Vec<Record>,
    logs: impl Iterator<Item = &'a mut Vec<Record>>,
) {
    let mut sources: Vec<Drain<Record>> = Vec::new();
    // The position of the next record of each source.
    let mut next_records = BinaryHeap::new();
    for log in logs {
        if let Some(first) = log.first() {
            next_records.push(Reverse(Position::of(first, sources.len() as u32)));
            sources.push(log.drain(..));
        }
    }

    merged.reserve(sources.iter().map(Drain::len).sum());
    while let Some(mut earliest) = next_records.peek_mut() {
        let Reverse(Position { log, .. }) = *earliest;
        let source = &mut sources[log as usize];
        if let Some(record) = source.next() {
            merged.push(record);
        }
        if let Some(next) = source.as_slice().first() {
            *earliest = Reverse(Position::of(next, log));
        } else {
            PeekMut::pop(earliest);
        }
    }

    // What was done to the craft from outside may have been logged out of order.
    let order = |record: &Record| (record.time, record.rank);
    if !merged.is_sorted_by_key(order) {
        merged.sort_by_key(order);
    }
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;
    use crate::log::{Cause, Entry};

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: RngSeed::Fixed(1),
            failure_persistence: None,
            ..ProptestConfig::default()
        })]

        #[test]
        fn merging_gives_what_a_stable_sort_gives(
            times_and_ranks in vec(vec((0..4u64, 0..3u32), 0..8), 1..6),
        ) {
            let mut logs = Vec::new();
            for (element, mut events) in times_and_ranks.into_iter().enumerate() {
                events.sort_unstable();
                let mut log = Vec::new();
                for (time, rank) in events {
                    let entry = Entry::Print(log.len().to_string());
                    log.push(Record { time, rank, element, entry, cause: Cause::Outside });
                }
                logs.push(log);
            }
            let mut expected = logs.concat();
            expected.sort_by_key(|record| (record.time, record.rank));

            let mut merged = logs.remove(0);
            merge_logs(&mut merged, logs.iter_mut());
            prop_assert_eq!(merged, expected);
            prop_assert!(logs.iter().all(Vec::is_empty));
        }
    }
}
