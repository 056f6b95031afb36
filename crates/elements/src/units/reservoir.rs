//! An amount that fills or drains at a steady rate between zero and a capacity, such as the
//! propellant in a tank or the charge of a battery.
//!
//! The amount is a linear function of time, so it needs no integrator, and the instant at which it
//! runs empty or full is exact.

use flatsat_base::time::{NEVER, Nanos, SECOND, seconds};
use serde::{Deserialize, Serialize};

#[derive(Clone, Serialize, Deserialize)]
pub struct Reservoir {
    /// The amount at the instant `since`.
    pub amount: f64,
    #[serde(rename = "limit")]
    capacity: f64,
    /// The change of the amount in a second.
    rate: f64,
    /// The instant up to which `amount` has been worked out, or [`NEVER`] while the reservoir is
    /// stopped.
    since: Nanos,
}

impl Reservoir {
    /// Makes a reservoir that is stopped.
    pub fn new(amount: f64, capacity: f64) -> Self {
        Self {
            amount,
            capacity,
            rate: 0.0,
            since: NEVER,
        }
    }

    /// Lets time pass for the reservoir from `now` on, at first with no flow.
    pub fn start(&mut self, now: Nanos) {
        self.since = now;
        self.rate = 0.0;
    }

    /// Keeps the amount as it is until the next start.
    pub fn stop(&mut self) {
        self.since = NEVER;
        self.rate = 0.0;
    }

    /// The change of the amount in a second.
    pub fn rate(&self) -> f64 {
        self.rate
    }

    /// Sets the rate. The rate becomes zero instead if it would fill a full reservoir, or drain an
    /// empty one.
    pub fn set_rate(&mut self, rate: f64) {
        let can_flow = if rate > 0.0 {
            self.amount < self.capacity
        } else {
            self.amount > 0.0
        };
        self.rate = if can_flow { rate } else { 0.0 };
    }

    /// The instant at which the reservoir becomes full or empty at its present rate.
    pub fn flow_end(&self) -> Nanos {
        if self.rate == 0.0 {
            return NEVER;
        }
        let remaining = if self.rate > 0.0 {
            self.capacity - self.amount
        } else {
            self.amount
        };
        let duration = (remaining / self.rate.abs() * SECOND as f64).ceil() as Nanos;
        self.since.saturating_add(duration)
    }

    pub fn amount_at(&self, time: Nanos) -> f64 {
        if time >= self.flow_end() {
            return if self.rate > 0.0 { self.capacity } else { 0.0 };
        }
        let elapsed = seconds(time.saturating_sub(self.since));
        (self.amount + self.rate * elapsed).clamp(0.0, self.capacity)
    }

    /// Brings the amount up to `now`, as is needed before the rate changes.
    pub fn advance_to(&mut self, now: Nanos) {
        self.amount = self.amount_at(now);
        self.since = self.since.max(now);
    }
}
