//! Time zero: the instant from which scripts and reports count time.
//!
//! The machine counts from the craft's creation. Time zero is that same instant unless a sequence
//! of commands is flown. Then it is moved to the start of the sequence, which comes after the craft
//! has booted.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use flatsat_base::time::Nanos;

/// A simulation's time zero. Its clones see the same instant, so that scripted elements can call
/// `now()` on any thread.
#[derive(Clone, Default)]
pub struct TimeZero(Arc<AtomicU64>);

impl TimeZero {
    /// The machine's instant at time zero.
    pub fn get(&self) -> Nanos {
        self.0.load(Ordering::Relaxed)
    }

    /// Moves time zero to another of the machine's instants.
    pub fn set(&self, instant: Nanos) {
        self.0.store(instant, Ordering::Relaxed);
    }

    /// Nanoseconds from time zero to a machine's instant; negative for an instant before it.
    pub fn since(&self, instant: Nanos) -> i64 {
        instant as i64 - self.get() as i64
    }
}
