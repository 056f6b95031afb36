//! The rendezvous: a count on its own cache line, for which one thread spins, then yields, then parks.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};

use crossbeam::utils::CachePadded;
use parking_lot::{Condvar, Mutex};

/// About a microsecond. Spinning longer starves the other thread where the two share a core.
const SPINS: u32 = 50;

/// Bridges the inline rounds between two parallel ones; waking a parked thread costs some 30 us.
const YIELDS: u32 = 400;

/// A count that any thread raises and one thread waits for.
#[derive(Default)]
pub(super) struct Gate {
    count: CachePadded<AtomicU64>,
    parked: AtomicBool,
    lock: Mutex<()>,
    raised: Condvar,
}

impl Gate {
    pub fn raise(&self) {
        // With both sides sequentially consistent, either this sees `parked` or the waiter sees the count.
        self.count.fetch_add(1, Ordering::SeqCst);
        if self.parked.load(Ordering::SeqCst) {
            drop(self.lock.lock());
            self.raised.notify_one();
        }
    }

    /// Returns when the gate has been raised `count` times in all.
    pub fn wait_for(&self, count: u64) {
        for attempt in 0..SPINS + YIELDS {
            if self.count.load(Ordering::Acquire) >= count {
                return;
            }
            if attempt < SPINS { std::hint::spin_loop() } else { std::thread::yield_now() }
        }
        let mut guard = self.lock.lock();
        self.parked.store(true, Ordering::SeqCst);
        while self.count.load(Ordering::SeqCst) < count {
            self.raised.wait(&mut guard);
        }
        self.parked.store(false, Ordering::SeqCst);
    }
}
