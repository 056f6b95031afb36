//! Counts a peer's messages in each second of host time, so that a flood can be cut off.

use std::time::{Duration, Instant};

/// A count of messages that starts again every second.
pub struct RateMeter {
    second_began: Instant,
    count: u32,
}

impl Default for RateMeter {
    fn default() -> Self {
        Self {
            second_began: Instant::now(),
            count: 0,
        }
    }
}

impl RateMeter {
    /// Counts one more message, and returns how many have come in this second.
    pub fn count_message(&mut self) -> u32 {
        if self.second_began.elapsed() >= Duration::from_secs(1) {
            *self = Self::default();
        }
        self.count += 1;
        self.count
    }
}
