//! Checks the gate at which the kernel's threads wait, with loom, which tries every interleaving of the threads and
//! fails on a lost wake-up or a data race.
//!
//! A `Gate` is a counter that any thread raises and one thread waits for. The
//! *leader* is the thread that hands out work. `poll_then_park(count, polls)` waits for the counter
//! to reach `count`, and sleeps after so many polls.

#[expect(dead_code, reason = "`wait_for` polls too often for a model checker")]
#[path = "../src/threads/gate.rs"]
mod gate;

use gate::Gate;
use loom::cell::Cell;
use loom::sync::{self, Arc};

/// A gate, and data whose accesses only the gate puts in order.
#[derive(Default)]
struct GatedValues {
    gate: Gate,
    values: [Cell<u64>; 2],
}

#[test]
fn the_leader_wakes_and_sees_the_work_of_both_workers() {
    for polls in 0..=1 {
        loom::model(move || {
            // Each worker stores an arbitrary 7, and raises the gate once.
            let results = Arc::new(GatedValues::default());
            for worker in 0..2 {
                let results = results.clone();
                loom::thread::spawn(move || {
                    results.values[worker].set(7);
                    results.gate.raise();
                });
            }
            results.gate.poll_then_park(2, polls);
            assert_eq!(results.values.each_ref().map(Cell::get), [7, 7]);
        });
    }
}

#[test]
fn work_goes_to_a_worker_and_comes_back_round_after_round() {
    loom::model(|| {
        let for_leader = Arc::new([GatedValues::default(), GatedValues::default()]);
        let for_worker = for_leader.clone();
        loom::thread::spawn(move || {
            let [request, reply] = &*for_worker;
            for round in 1..=2 {
                request.gate.poll_then_park(round, 1);
                reply.values[0].set(request.values[0].get() * 10);
                reply.gate.raise();
            }
        });
        let [request, reply] = &*for_leader;
        for round in 1..=2 {
            request.values[0].set(round);
            request.gate.raise();
            reply.gate.poll_then_park(round, 1);
            assert_eq!(reply.values[0].get(), round * 10);
        }
    });
}
