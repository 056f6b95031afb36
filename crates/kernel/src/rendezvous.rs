//! The rendezvous: a count on its own cache line, for which one thread spins, then yields, then parks.
//!
//! `tests/rendezvous.rs` checks it under every interleaving.

use crossbeam::utils::CachePadded;

use super::sync::atomic::{AtomicU64, Ordering};
use super::sync::{Condvar, Mutex};

/// About a microsecond. Spinning longer starves the other thread where the two share a core.
const SPINS: u32 = 50;

/// Bridges the inline rounds between two parallel ones; waking a parked thread costs some 30 us.
const YIELDS: u32 = 400;

/// The flag shares a word with the count, so either a raiser sees the flag or the waiter sees the count.
const PARKED: u64 = 1;
const ONCE: u64 = 2;

/// A count that any thread raises and one thread waits for.
#[derive(Default)]
pub(super) struct Gate {
    state: CachePadded<AtomicU64>,
    /// It guards no data, so its poisoning means nothing.
    lock: Mutex<()>,
    raised: Condvar,
}

impl Gate {
    pub fn raise(&self) {
        if self.state.fetch_add(ONCE, Ordering::Release) & PARKED != 0 {
            drop(self.lock.lock());
            self.raised.notify_one();
        }
    }

    /// Returns when the gate has been raised `count` times in all.
    pub fn wait_for(&self, count: u64) {
        self.wait(count, SPINS + YIELDS);
    }

    /// The same, parking after so many looks.
    pub fn wait(&self, count: u64, looks: u32) {
        for look in 0..looks {
            if self.state.load(Ordering::Acquire) / ONCE >= count {
                return;
            }
            if look < SPINS {
                std::hint::spin_loop()
            } else {
                std::thread::yield_now()
            }
        }
        let mut guard = self.lock.lock();
        while self.state.fetch_or(PARKED, Ordering::Acquire) / ONCE < count {
            guard = self
                .raised
                .wait(guard.unwrap_or_else(std::sync::PoisonError::into_inner));
        }
        self.state.fetch_and(!PARKED, Ordering::Relaxed);
    }
}
