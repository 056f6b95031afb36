//! The parts of a nanosecond by which scripts have meant the craft to be further on than it is.
//!
//! The craft stands at whole nanoseconds, so `run_for("1/15 s")` ends a little early. The next
//! `run_for` or `after` counts from the exact time, so that such errors do not add up.

use std::collections::BTreeMap;

use flatsat_base::time::{ExactTime, Fraction, Nanos};
use serde::{Deserialize, Serialize};

/// How many ends of earlier runs are remembered, for a craft that goes back to one of them.
const MAX_EARLIER_ENDS: usize = 1 << 16;

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Fractions {
    /// The end of a script's latest run, if that is no whole nanosecond.
    latest_end: Option<ExactTime>,
    /// The same for the runs before it. Like the history that they serve, they are not saved.
    #[serde(skip)]
    earlier_ends: BTreeMap<Nanos, Fraction>,
    /// The fraction of the event that is being called.
    #[serde(skip)]
    pub of_current_event: Fraction,
}

impl Fractions {
    pub fn has_nothing_to_save(&self) -> bool {
        self.latest_end.is_none()
    }

    /// The fraction of a script that has run the craft to `now`.
    pub fn at(&self, now: Nanos) -> Fraction {
        match self.latest_end {
            Some(end) if end.nanoseconds == now => end.fraction,
            _ => self.earlier_ends.get(&now).copied().unwrap_or_default(),
        }
    }

    /// Notes that a script has run the craft to `end`.
    pub fn note_run(&mut self, end: ExactTime, can_go_back: bool) {
        if let Some(earlier) = self.latest_end.take()
            && can_go_back
        {
            self.earlier_ends
                .insert(earlier.nanoseconds, earlier.fraction);
        }
        if self.earlier_ends.len() > MAX_EARLIER_ENDS {
            self.earlier_ends.pop_first();
        }
        self.earlier_ends.remove(&end.nanoseconds);
        if !end.fraction.is_zero() {
            self.latest_end = Some(end);
        }
    }
}
