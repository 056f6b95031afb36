//! A gate, at which one thread waits for another: a counter on its own cache line, for which the
//! waiting thread first spins, then yields, and at last parks.
//!
//! `tests/gate.rs` checks it under every interleaving.

use std::sync::PoisonError;

use crossbeam::utils::CachePadded;

use super::sync::atomic::{AtomicU64, Ordering};
use super::sync::{Condvar, Mutex};

/// The number of spins before each yield. Together they take about 3 us. Most waits are shorter,
/// and spinning longer starves the other thread where the two take turns on one core. Yielding more
/// often slows the other thread where the two are hardware threads of one core.
const SPINS: u32 = 150;

/// The number of times to yield before parking. It is enough to keep a worker awake while the main
/// thread shows a slice's log to the monitors, because waking a parked thread costs 30 us.
const YIELDS: u32 = 120;

/// The lowest bit of the state says that the waiter is parked, and the rest is the count. Both are
/// in one atomic word, so either the raising thread sees that the waiter is parked, or the waiter
/// sees the new count.
const PARKED: u64 = 1;
const ONE_RAISE: u64 = 2;

/// A counter that any thread raises and one thread waits for.
#[derive(Default)]
pub struct Gate {
    state: CachePadded<AtomicU64>,
    /// The lock guards no data, so its poisoning means nothing.
    lock: Mutex<()>,
    raised: Condvar,
}

impl Gate {
    /// Adds one to the count.
    pub fn raise(&self) {
        if self.state.fetch_add(ONE_RAISE, Ordering::Release) & PARKED != 0 {
            // The waiter holds the lock until it is parked, so it cannot miss the notification.
            drop(self.lock.lock());
            self.raised.notify_one();
        }
    }

    /// Returns when the gate has been raised `count` times in all.
    pub fn wait_for(&self, count: u64) {
        self.poll_then_park(count, SPINS * YIELDS);
    }

    /// Like [`Gate::wait_for`], but parks after so many `polls`.
    pub fn poll_then_park(&self, count: u64, polls: u32) {
        for poll in 1..=polls {
            if self.state.load(Ordering::Acquire) / ONE_RAISE >= count {
                return;
            }
            if poll.is_multiple_of(SPINS) {
                std::thread::yield_now();
            } else {
                std::hint::spin_loop();
            }
        }
        let mut guard = self.lock.lock();
        while self.state.fetch_or(PARKED, Ordering::Acquire) / ONE_RAISE < count {
            guard = self
                .raised
                .wait(guard.unwrap_or_else(PoisonError::into_inner));
        }
        self.state.fetch_and(!PARKED, Ordering::Relaxed);
    }
}
