//! The schedule of something that happens once in every period: an event or an element's timer.

use flatsat_base::time::{Fraction, Nanos, Period};
use serde::{Deserialize, Serialize};

/// Each instant is computed from the start and a count, so a period such as 1/15 s never drifts.
#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(from = "StoredRepetition", into = "StoredRepetition")]
pub(crate) struct Repetition {
    /// The instant one period before the first occurrence.
    pub start: Nanos,
    period: Period,
    /// How many occurrences there have been.
    count: u64,
}

/// The form that is saved in checkpoints and hashed with the craft's state: start, period and
/// count.
type StoredRepetition = (Nanos, Period, u64);

impl Repetition {
    pub fn new(start: Nanos, period: Period) -> Self {
        Self {
            start,
            period,
            count: 0,
        }
    }

    /// The instant of the next occurrence.
    pub fn next_instant(&self) -> Nanos {
        self.start
            .saturating_add(self.period.time_of(self.count + 1))
    }

    /// How far the exact time of the next occurrence lies beyond its instant.
    pub fn next_fraction(&self) -> Fraction {
        self.period.exact_time_of(self.count + 1).fraction
    }

    /// The schedule once the next occurrence is over.
    pub fn after_one_more(self) -> Self {
        Self {
            count: self.count + 1,
            ..self
        }
    }

    /// Makes the next occurrence the first one at or after `time`, which may be in the past.
    pub fn skip_to(&mut self, time: Nanos) {
        // The tick at the start itself is no occurrence.
        let ticks = self.period.ticks_before(time.saturating_sub(self.start));
        self.count = ticks.saturating_sub(1);
    }
}

impl From<StoredRepetition> for Repetition {
    fn from((start, period, count): StoredRepetition) -> Self {
        Self {
            start,
            period,
            count,
        }
    }
}

impl From<Repetition> for StoredRepetition {
    fn from(repetition: Repetition) -> Self {
        (repetition.start, repetition.period, repetition.count)
    }
}
