//! Timers A and B (4.4.5). They count time, whatever the processor's clock, and are worked out when asked for.

use serde::{Deserialize, Serialize};

const COUNTS: u64 = 1 << 16;

/// A timer counts at whole multiples of its period, so loading it does not disturb its phase.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Timer {
    /// Nanoseconds in a count.
    period: u64,
    /// What it held after tick number `tick`.
    count: u16,
    tick: u64,
    running: bool,
    /// A breakpoint holds it, running or not.
    frozen: bool,
}

impl Timer {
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

    pub fn count(&self, now: u64) -> u16 {
        let ticks = if self.is_counting() {
            (now / self.period).saturating_sub(self.tick)
        } else {
            0
        };
        self.count.wrapping_add(ticks as u16)
    }

    pub fn set_count(&mut self, count: u16, now: u64) {
        (self.count, self.tick) = (count, now / self.period);
    }

    pub fn is_running(&self) -> bool {
        self.running
    }

    pub fn set_running(&mut self, running: bool, now: u64) {
        self.set_count(self.count(now), now);
        self.running = running;
    }

    pub(crate) fn set_frozen(&mut self, frozen: bool, now: u64) {
        self.set_count(self.count(now), now);
        self.frozen = frozen;
    }

    /// When it next goes from FFFF to 0000.
    pub(crate) fn next_overflow(&self) -> Option<u64> {
        self.is_counting()
            .then(|| (self.tick + COUNTS - u64::from(self.count)) * self.period)
    }

    /// Whether it has overflowed since this was last asked.
    pub(crate) fn take_overflow(&mut self, now: u64) -> bool {
        let overflowed = self.next_overflow().is_some_and(|time| time <= now);
        if overflowed {
            self.set_count(self.count(now), now);
        }
        overflowed
    }
}
