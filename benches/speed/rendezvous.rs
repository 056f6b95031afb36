//! Times the rendezvous, at which the kernel's threads wait for each other. A nearly empty round on
//! two threads is compared with the same round on one thread, and with the standard library's
//! barrier.
//!
//! In a *round*, each processor runs on by one *slice* of simulated time, which is as far as it may
//! get ahead of the other.

use std::sync::Barrier;
use std::time::{Duration, Instant};

use criterion::Criterion;
use flatsat::kernel::Settings;
use flatsat::kernel::time::MICROSECOND;

/// Just over the time of one instruction, so that a round is all overhead.
const SLICE: u64 = 10 * MICROSECOND;

/// The time of one 1802 instruction, in nanoseconds.
const INSTRUCTION_TIME: u64 = 9_921;

/// The instruction `BR 0`, which branches to itself.
const LOOP: &[u8] = &[0x30, 0x00];

/// The time that the kernel takes for `count` rounds of two processors.
fn rounds(threads: usize, count: u64) -> Duration {
    let settings = Settings {
        threads,
        slice: Some(SLICE),
        // Otherwise the kernel would keep so little work on one thread.
        always_use_threads: true,
        ..Settings::default()
    };
    let mut machine = crate::boards(settings, &[LOOP, LOOP]);
    machine.run_until(SLICE, &mut Vec::new()).unwrap();
    let start = Instant::now();
    // A slice begins at its first event, so each holds two of the 9.92 us instructions.
    machine
        .run_until(SLICE + count * 2 * INSTRUCTION_TIME, &mut Vec::new())
        .unwrap();
    start.elapsed()
}

/// With a barrier, a round needs one meeting of the two threads.
fn barrier_rounds(count: u64) -> Duration {
    let barrier = Barrier::new(2);
    let meet = || {
        for _ in 0..count {
            barrier.wait();
        }
    };
    let start = Instant::now();
    std::thread::scope(|scope| {
        scope.spawn(meet);
        meet();
    });
    start.elapsed()
}

pub fn bench(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("rendezvous");
    group.bench_function("inline", |bencher| {
        bencher.iter_custom(|count| rounds(1, count))
    });
    group.bench_function("two threads", |bencher| {
        bencher.iter_custom(|count| rounds(2, count))
    });
    group.bench_function("std barrier", |bencher| bencher.iter_custom(barrier_rounds));
}
