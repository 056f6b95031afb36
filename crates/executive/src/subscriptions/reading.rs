//! A reading: what a monitor knows of one variable.
//!
//! A monitor watches variables through the machine's log of their changes. The log gives a variable
//! that moves steadily, such as a slewing axis, as a value and a rate. Its value at any later
//! instant, and the instant at which it crosses a threshold, follow from those.

use std::cmp::Ordering;

use flatsat_base::time::{Nanos, SECOND, seconds};
use flatsat_kernel::Value;
use serde::{Deserialize, Serialize};

use super::evaluate::Clock;

/// A variable as the log last gave it.
#[derive(Clone, Serialize, Deserialize)]
pub struct Reading {
    /// The value at the instant `since`.
    pub value: Value,
    /// The value just before the instant `since`.
    earlier: Value,
    /// The value's rate of change, per second.
    pub rate: f64,
    /// The instant of the last change, on the machine's time.
    pub since: Nanos,
}

impl Reading {
    /// The first reading of a variable, taken at the instant `since`.
    pub fn new(value: Value, rate: f64, since: Nanos) -> Self {
        Self {
            earlier: value.clone(),
            value,
            rate,
            since,
        }
    }

    /// Takes in a change at the instant `now`.
    #[inline]
    pub fn change(&mut self, value: Value, rate: f64, now: Nanos) {
        // Several changes at one instant count as one.
        if now != self.since {
            if self.rate == 0.0 {
                std::mem::swap(&mut self.earlier, &mut self.value);
            } else {
                self.earlier = self.at(now);
            }
        }
        self.value = value;
        self.rate = rate;
        self.since = now;
    }

    /// Whether the variable is moving, or has changed its value at or after `instant`.
    pub fn has_changed_since(&self, instant: Nanos) -> bool {
        self.rate != 0.0
            || self.since > instant
            || (self.since == instant && self.earlier != self.value)
    }

    /// The value before anything happened at `now`.
    pub fn before(&self, now: Nanos) -> Value {
        if now == self.since {
            self.earlier.clone()
        } else {
            self.at(now)
        }
    }

    /// The value at `now`, which is not before the last change.
    pub fn at(&self, now: Nanos) -> Value {
        if self.rate == 0.0 {
            self.value.clone()
        } else {
            (self.value.real() + self.rate * seconds(now - self.since)).into()
        }
    }

    /// How the variable compares with `threshold` at the clock's instant.
    ///
    /// For a variable that moves towards the threshold, the instant of the crossing decides, so
    /// that rounding cannot hide the nanosecond in which the two are equal. Asking the clock about
    /// that instant also makes it the deadline for the next evaluation.
    pub(super) fn compare(&self, threshold: &Value, clock: &mut Clock) -> Option<Ordering> {
        let time_to_cross = (threshold.real() - self.value.real()) / self.rate * SECOND as f64;
        if self.rate != 0.0 && time_to_cross >= 0.0 {
            let crossing = self.since.saturating_add(time_to_cross.round() as Nanos);
            let has_reached = clock.has_reached(crossing);
            let has_passed = clock.has_reached(crossing.saturating_add(1));
            let order_if_rising = match (has_reached, has_passed) {
                (false, _) => Ordering::Less,
                (true, false) => Ordering::Equal,
                (true, true) => Ordering::Greater,
            };
            if self.rate > 0.0 {
                return Some(order_if_rising);
            }
            return Some(order_if_rising.reverse());
        }
        match (&self.value, threshold) {
            (Value::Integer(value), Value::Integer(threshold)) => Some(value.cmp(threshold)),
            (Value::Text(value), Value::Text(threshold)) => Some(value.cmp(threshold)),
            (value, threshold) => value.real().partial_cmp(&threshold.real()),
        }
    }
}
