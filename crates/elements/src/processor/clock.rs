//! Converts between a processor's count of cycles and simulated time.

use flatsat_base::time::{Nanos, Period};
use flatsat_cpu_common::instruments::CycleTime;
use serde::{Deserialize, Serialize};

/// A clock whose cycles each last `TICKS` periods.
///
/// A *tick* is the start of one period. While the processor stands still, as when it is switched
/// off, there is a *gap*: ticks pass, but the count of cycles does not rise.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct CycleClock<const TICKS: u64> {
    period: Period,
    /// The number of the first cycle since the last gap.
    #[serde(rename = "cycle")]
    first_cycle: u64,
    /// The tick on which that cycle starts.
    #[serde(rename = "tick")]
    first_tick: u64,
}

impl<const TICKS: u64> CycleClock<TICKS> {
    /// A clock whose cycle 0 starts at time 0.
    pub fn new(period: Period) -> Self {
        Self {
            period,
            first_cycle: 0,
            first_tick: 0,
        }
    }

    /// Makes cycle number `cycle` start `delay` ticks after the first tick at or after `now`.
    pub fn restart(&mut self, cycle: u64, now: Nanos, delay: u64) {
        self.first_cycle = cycle;
        self.first_tick = self.period.ticks_before(now) + delay;
    }

    /// Keeps the count of cycles at `cycle` until the clock is restarted.
    pub fn stop(&mut self, cycle: u64) {
        self.first_cycle = cycle;
        self.first_tick = u64::MAX;
    }

    /// How many ticks there are from `now` until a cycle starts. Given as the `delay` of a later
    /// [`CycleClock::restart`], it makes the processor go on from where a stop has found it.
    pub fn ticks_until(&self, cycle: u64, now: Nanos) -> u64 {
        let ticks = (cycle - self.first_cycle) * TICKS;
        let start = self.first_tick.saturating_add(ticks);
        start.saturating_sub(self.period.ticks_before(now))
    }

    /// The instant at which a cycle starts. The cycle must not be from before the last gap.
    #[inline]
    pub fn start_of(&self, cycle: u64) -> Nanos {
        let ticks = (cycle - self.first_cycle) * TICKS;
        self.period.time_of(self.first_tick.saturating_add(ticks))
    }

    /// The length of a cycle, and the fraction of a nanosecond by which [`CycleClock::start_of`]
    /// rounds this `cycle` down. That is given as a numerator over the length's denominator.
    #[inline]
    pub fn cycle_time(&self, cycle: u64) -> (CycleTime, u64) {
        let (numerator, denominator) = self.period.as_fraction();
        let tick_time = CycleTime {
            numerator: numerator.into(),
            denominator,
        };
        let ticks = (cycle - self.first_cycle) * TICKS;
        let mut remainder = 0;
        tick_time.advance(self.first_tick.saturating_add(ticks), &mut remainder);
        let cycle_time = CycleTime {
            numerator: tick_time.numerator * u128::from(TICKS),
            denominator,
        };
        (cycle_time, remainder)
    }

    /// The number of cycles that start before an instant.
    #[inline]
    pub fn cycles_before(&self, time: Nanos) -> u64 {
        let ticks = self
            .period
            .ticks_before(time)
            .saturating_sub(self.first_tick);
        self.first_cycle + ticks.div_ceil(TICKS)
    }
}
