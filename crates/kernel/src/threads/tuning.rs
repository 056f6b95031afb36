//! Decides whether several threads are faster than one.
//!
//! No estimate knows what else the host is doing, so both **modes**, with threads and without, are
//! timed. Slices are summed into **intervals** of a few milliseconds. Most intervals use the
//! preferred mode, and now and then one is a **trial** of the other.
//!
//! A *slice* is one stretch of a run, which uses a single mode. A *cell* is a set of elements that
//! run together.

use std::time::Duration;

/// The least host time over which a mode is timed.
const INTERVAL: Duration = Duration::from_millis(2);

/// The intervals between two trials, just after the preference has changed.
const FIRST_PAUSE: u32 = 4;

/// Each trial that changes nothing makes the next pause this many times as long.
const PAUSE_GROWTH: u32 = 4;

const LONGEST_PAUSE: u32 = 256;

/// The weight of an interval in the running average. It is small, so that one stall of the host
/// does not end the use of threads.
const INTERVAL_WEIGHT: f64 = 0.125;

/// Several threads are used only if they take less than this fraction of the time that one thread
/// takes.
const WORTHWHILE: f64 = 0.95;

/// If threads take less than this fraction, there is little to gain from trying one thread again
/// soon, and the pause is multiplied by [`PAUSE_GROWTH`] a second time.
const CLEAR_GAIN: f64 = 0.75;

/// What has been done in some host time.
#[derive(Clone, Copy, Default)]
pub struct Work {
    pub host_time: Duration,
    /// The cells' own estimate of the work, in host nanoseconds.
    pub cost: u64,
}

#[derive(Clone, Copy)]
enum Stage {
    /// The preferred mode is in use.
    Settled { intervals_left: u32 },
    /// Threads are about to be tried. The workers wake, and the host finds them cores.
    WarmingUp,
    /// The other mode is being timed.
    Trial,
}

pub struct ThreadTuner {
    prefers_threads: bool,
    stage: Stage,
    /// The intervals between the last trial and the next.
    pause: u32,
    /// The work of the present interval so far.
    interval: Work,
    /// The running average of the preferred mode's *pace*: its host seconds for each unit of cost.
    usual_pace: Option<f64>,
}

impl Default for ThreadTuner {
    fn default() -> Self {
        Self {
            prefers_threads: false,
            stage: Stage::Settled { intervals_left: 0 },
            pause: 1,
            interval: Work::default(),
            usual_pace: None,
        }
    }
}

impl ThreadTuner {
    /// Whether the next slice is to use threads.
    pub fn wants_threads(&self) -> bool {
        match self.stage {
            Stage::Settled { .. } => self.prefers_threads,
            Stage::WarmingUp | Stage::Trial => !self.prefers_threads,
        }
    }

    /// Cuts short the pause before the next trial of threads, as they may have become faster.
    pub fn try_threads_soon(&mut self) {
        if !self.prefers_threads && matches!(self.stage, Stage::Settled { .. }) {
            self.stage = Stage::Settled { intervals_left: 0 };
        }
    }

    /// Takes in a slice that was run as [`ThreadTuner::wants_threads`] said.
    pub fn add_slice(&mut self, slice: Work) {
        self.interval.host_time += slice.host_time;
        self.interval.cost += slice.cost;
        if self.interval.host_time < INTERVAL {
            return;
        }
        let work = std::mem::take(&mut self.interval);
        let pace = work.host_time.as_secs_f64() / work.cost.max(1) as f64;
        self.stage = match self.stage {
            Stage::Settled { intervals_left } => self.after_settled(intervals_left, pace),
            Stage::WarmingUp => Stage::Trial,
            Stage::Trial => self.after_trial(pace),
        };
    }

    fn after_settled(&mut self, intervals_left: u32, pace: f64) -> Stage {
        let usual = self.usual_pace.unwrap_or(pace);
        // An interval counts as at most twice the usual pace, which limits the effect of a stall.
        self.usual_pace = Some(usual + INTERVAL_WEIGHT * (pace.min(2.0 * usual) - usual));
        if intervals_left > 0 {
            Stage::Settled {
                intervals_left: intervals_left - 1,
            }
        } else if self.prefers_threads {
            Stage::Trial
        } else {
            Stage::WarmingUp
        }
    }

    fn after_trial(&mut self, trial_pace: f64) -> Stage {
        let usual_pace = self.usual_pace.unwrap_or(trial_pace);
        let threaded_share = if self.prefers_threads {
            usual_pace / trial_pace
        } else {
            trial_pace / usual_pace
        };
        tracing::debug!(threaded_share, "timed several threads against one");
        let threads_are_faster = threaded_share < WORTHWHILE;
        if threads_are_faster == self.prefers_threads {
            self.pause *= PAUSE_GROWTH;
        } else {
            self.prefers_threads = threads_are_faster;
            self.pause = FIRST_PAUSE;
            self.usual_pace = Some(trial_pace);
        }
        if threaded_share < CLEAR_GAIN {
            self.pause *= PAUSE_GROWTH;
        }
        self.pause = self.pause.min(LONGEST_PAUSE);
        Stage::Settled {
            intervals_left: self.pause,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The time that several threads take, as a fraction of the time that one takes.
    const FASTER: f64 = 0.6;
    const SLOWER: f64 = 1.5;

    /// Runs 1,000 slices, and counts those that use threads.
    fn threaded_slices(tuner: &mut ThreadTuner, threaded_time: f64) -> usize {
        let alone = Work {
            host_time: Duration::from_millis(4),
            cost: 4_000_000,
        };
        let threaded = Work {
            host_time: alone.host_time.mul_f64(threaded_time),
            ..alone
        };
        let mut count = 0;
        for _ in 0..1_000 {
            if tuner.wants_threads() {
                count += 1;
                tuner.add_slice(threaded);
            } else {
                tuner.add_slice(alone);
            }
        }
        count
    }

    #[test]
    fn threads_are_used_while_they_are_faster() {
        let mut tuner = ThreadTuner::default();
        // Only the few trials of the slower mode are lost.
        assert!(threaded_slices(&mut tuner, FASTER) > 980);
        // A change is noticed at the next trial, which may be 256 slices (`LONGEST_PAUSE`) away.
        assert!(threaded_slices(&mut tuner, SLOWER) < 290);
        assert!(threaded_slices(&mut tuner, SLOWER) < 20);
        assert!(threaded_slices(&mut tuner, FASTER) > 720);
    }
}
