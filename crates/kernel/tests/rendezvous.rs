//! The kernel's rendezvous under loom, which tries each interleaving and fails on a lost wake-up or a data race.

#[expect(dead_code, reason = "`wait_for` looks too often for a model")]
#[path = "../src/rendezvous.rs"]
mod rendezvous;

use loom::cell::Cell;
use loom::sync::{self, Arc};
use rendezvous::Gate;

/// A gate, and data that only the gate orders.
#[derive(Default)]
struct Post {
    gate: Gate,
    values: [Cell<u64>; 2],
}

#[test]
fn the_leader_wakes_and_sees_the_work_of_both_workers() {
    for looks in 0..=1 {
        loom::model(move || {
            let post = Arc::new(Post::default());
            for worker in 0..2 {
                let post = post.clone();
                loom::thread::spawn(move || {
                    post.values[worker].set(7);
                    post.gate.raise();
                });
            }
            post.gate.wait(2, looks);
            assert_eq!(post.values.each_ref().map(Cell::get), [7, 7]);
        });
    }
}

#[test]
fn work_is_dealt_and_played_round_after_round() {
    loom::model(|| {
        let posts = Arc::new([Post::default(), Post::default()]);
        let own = posts.clone();
        loom::thread::spawn(move || {
            let [dealt, played] = &*own;
            for round in 1..=2 {
                dealt.gate.wait(round, 1);
                played.values[0].set(dealt.values[0].get() * 10);
                played.gate.raise();
            }
        });
        let [dealt, played] = &*posts;
        for round in 1..=2 {
            dealt.values[0].set(round);
            dealt.gate.raise();
            played.gate.wait(round, 1);
            assert_eq!(played.values[0].get(), round * 10);
        }
    });
}
