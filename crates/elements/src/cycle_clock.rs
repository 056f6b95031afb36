//! When a processor's cycles start.

use serde::{Deserialize, Serialize};

use flatsat_base::time::{Nanos, Period};

/// Numbers cycles of `TICKS` ticks each, across the gaps in which the processor stood still.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct CycleClock<const TICKS: u64> {
    period: Period,
    /// The number of the first cycle since the last gap, and the tick on which it starts.
    cycle: u64,
    tick: u64,
}

impl<const TICKS: u64> CycleClock<TICKS> {
    pub fn new(period: Period) -> Self {
        Self {
            period,
            cycle: 0,
            tick: 0,
        }
    }

    /// Starts cycle number `cycle` at `delay` ticks after the first tick from `now`.
    pub fn restart(&mut self, cycle: u64, now: Nanos, delay: u64) {
        (self.cycle, self.tick) = (cycle, self.period.ticks_before(now) + delay);
    }

    /// Counts no further than `cycle` until it is restarted.
    pub fn stop(&mut self, cycle: u64) {
        (self.cycle, self.tick) = (cycle, u64::MAX);
    }

    #[inline]
    pub fn start_of(&self, cycle: u64) -> Nanos {
        self.period
            .time_of(self.tick.saturating_add((cycle - self.cycle) * TICKS))
    }

    #[inline]
    pub fn cycles_before(&self, time: Nanos) -> u64 {
        self.cycle
            + self
                .period
                .ticks_before(time)
                .saturating_sub(self.tick)
                .div_ceil(TICKS)
    }
}
