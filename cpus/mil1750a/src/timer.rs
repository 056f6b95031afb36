//! Timers A and B (MIL-STD-1750A, 4.4.5).
//!
//! They count time, whatever the processor's clock. Nothing happens at each count: a timer's value
//! is worked out from the time when it is asked for. All instants are in nanoseconds.

use serde::{Deserialize, Serialize};

/// A timer overflows after this many counts from zero.
const COUNTS_PER_OVERFLOW: u64 = 1 << 16;

/// A 16-bit timer that counts up. It counts at whole multiples of its period, so loading it does
/// not disturb its phase.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Timer {
    /// The nanoseconds in one count.
    period: u64,
    /// The timer's value as of `tick`.
    count: u16,
    /// The number of whole periods from instant 0 to when `count` was last set.
    tick: u64,
    /// Software has not halted the timer.
    running: bool,
    /// A breakpoint holds the timer, whether it is running or not.
    frozen: bool,
}

impl Timer {
    /// Creates a timer that runs from zero at `now`.
    pub(crate) fn new(period: u64, now: u64) -> Self {
        Self {
            period,
            count: 0,
            tick: now / period,
            running: true,
            frozen: false,
        }
    }

    fn is_counting(&self) -> bool {
        self.running && !self.frozen
    }

    /// Returns the timer's value at `now`.
    pub fn count(&self, now: u64) -> u16 {
        if !self.is_counting() {
            return self.count;
        }
        let ticks = (now / self.period).saturating_sub(self.tick);
        self.count.wrapping_add(ticks as u16)
    }

    /// Loads the timer at `now`.
    pub fn set_count(&mut self, count: u16, now: u64) {
        self.count = count;
        self.tick = now / self.period;
    }

    /// Brings the stored count up to `now`.
    fn catch_up(&mut self, now: u64) {
        self.set_count(self.count(now), now);
    }

    /// Returns whether software has left the timer running.
    pub fn is_running(&self) -> bool {
        self.running
    }

    /// Starts or halts the timer at `now`.
    pub fn set_running(&mut self, running: bool, now: u64) {
        self.catch_up(now);
        self.running = running;
    }

    /// Holds the timer for a breakpoint.
    pub(crate) fn freeze(&mut self, now: u64) {
        self.catch_up(now);
        self.frozen = true;
    }

    /// Releases the timer after a breakpoint.
    pub(crate) fn unfreeze(&mut self, now: u64) {
        self.catch_up(now);
        self.frozen = false;
    }

    /// Returns when the timer next goes from FFFF to 0000, or `u64::MAX` if it is not counting.
    #[inline]
    pub(crate) fn next_overflow(&self) -> u64 {
        if !self.is_counting() {
            return u64::MAX;
        }
        let counts_left = COUNTS_PER_OVERFLOW - u64::from(self.count);
        (self.tick + counts_left) * self.period
    }

    /// Returns whether the timer has overflowed since this was last asked.
    pub(crate) fn take_overflow(&mut self, now: u64) -> bool {
        let has_overflowed = self.is_counting() && self.next_overflow() <= now;
        if has_overflowed {
            self.catch_up(now);
        }
        has_overflowed
    }
}
