//! An amount that changes steadily between 0 and a limit, such as propellant or charge.

use serde::{Deserialize, Serialize};

use flatsat_base::time::{NEVER, Nanos, SECOND, seconds};

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Store {
    pub amount: f64,
    pub limit: f64,
    /// In a second.
    pub rate: f64,
    since: Nanos,
}

impl Store {
    pub fn new(amount: f64, limit: f64) -> Self {
        Self {
            amount,
            limit,
            rate: 0.0,
            since: NEVER,
        }
    }

    pub fn start(&mut self, now: Nanos) {
        (self.since, self.rate) = (now, 0.0);
    }

    /// When it gets to the end that it is moving towards.
    fn arrival(&self) -> Nanos {
        let left = if self.rate > 0.0 {
            self.limit - self.amount
        } else {
            self.amount
        };
        if self.rate == 0.0 {
            NEVER
        } else {
            self.since
                .saturating_add((left / self.rate.abs() * SECOND as f64).ceil() as Nanos)
        }
    }

    pub fn at(&self, now: Nanos) -> f64 {
        match now >= self.arrival() {
            true => f64::from(self.rate > 0.0) * self.limit,
            false => (self.amount + self.rate * seconds(now.saturating_sub(self.since)))
                .clamp(0.0, self.limit),
        }
    }

    pub fn catch_up(&mut self, now: Nanos) {
        (self.amount, self.since) = (self.at(now), self.since.max(now));
    }

    /// Has it change at `rate` as far as it can, and gives the instant at which it can no further.
    pub fn flow(&mut self, rate: f64) -> Nanos {
        let has_room = if rate > 0.0 {
            self.amount < self.limit
        } else {
            self.amount > 0.0
        };
        self.rate = if has_room { rate } else { 0.0 };
        self.arrival()
    }
}
