//! Keeps a craft in step with the wall clock.
//!
//! The craft is run in *legs*: stretches of flight that each take about [`POLL_INTERVAL`] of host
//! time. Between two legs the operator and the network links to the ground system are attended to,
//! so the craft stays responsive at any rate.

use std::time::{Duration, Instant};

use flatsat_base::time::{MAX_TIME, Nanos, SECOND, seconds};
use flatsat_base::{Result, refuse};
use flatsat_formats::text::shown;

/// The host time between two looks at the links.
pub(crate) const POLL_INTERVAL: Duration = Duration::from_millis(10);

/// A craft that is this much host time behind gets a warning, and stops trying to catch up.
const MAX_LAG: Duration = Duration::from_secs(1);

/// The least host time between two such warnings.
const WARNING_INTERVAL: Duration = Duration::from_secs(10);

/// The measure of the speed is an average over about this much host work.
const SPEED_MEMORY: Duration = Duration::from_millis(100);

/// A leg is at least this many nanoseconds of flight, however slow the craft.
const SHORTEST_LEG: Nanos = 1_000;

/// Reads a rate in seconds of flight for each second of host time. `max` is infinite.
pub fn parse_rate(text: &str) -> Result<f64> {
    match text.trim() {
        "max" => Ok(f64::INFINITY),
        number if let Ok(rate @ 1e-6..) = number.parse() => Ok(rate),
        _ => refuse!(
            "a rate is `max` or a number above zero, not `{}`",
            shown(text)
        ),
    }
}

/// An instant of the host and an instant of the craft that go together.
#[derive(Clone, Copy)]
struct Anchor {
    host: Instant,
    craft: Nanos,
}

impl Anchor {
    fn at(craft: Nanos) -> Self {
        let host = Instant::now();
        Self { host, craft }
    }
}

/// How fast a live craft is to fly, and how well it keeps up.
pub struct Pace {
    /// The seconds of flight that are asked for in each second of host time. It may be infinite.
    pub rate: f64,
    /// The craft stands still until it is told to go on.
    pub is_paused: bool,
    /// Why the craft has paused, if the operator did not pause it.
    pub pause_reason: Option<String>,
    /// The craft is at least a whole leg behind the wall clock, so the host has no time to spare.
    pub is_saturated: bool,
    /// The seconds of flight that a second of host work has lately given.
    pub speed: f64,
    /// From where the pace is counted. It is set anew after a pause or a jump.
    anchor: Option<Anchor>,
    last_warning: Option<Instant>,
    leg_began: Instant,
    /// The simulated time of the latest leg.
    leg_length: Nanos,
    /// The most simulated time that the next leg may cover. It adapts to the craft's speed.
    longest_leg: Nanos,
}

impl Pace {
    /// A pace for a craft whose speed has not been measured, and is guessed low.
    pub fn new(rate: f64, is_paused: bool) -> Self {
        Self {
            rate,
            is_paused,
            pause_reason: None,
            is_saturated: false,
            speed: 10.0,
            anchor: None,
            last_warning: None,
            leg_began: Instant::now(),
            leg_length: 0,
            longest_leg: SECOND / 100,
        }
    }

    /// Counts the pace afresh from wherever the craft is.
    pub fn restart(&mut self) {
        self.anchor = None;
    }

    /// Pauses the craft. There is a `reason` if the operator did not ask for that.
    pub fn pause(&mut self, reason: Option<String>) {
        self.is_paused = true;
        self.pause_reason = reason;
        self.is_saturated = false;
        self.restart();
    }

    /// Lets the craft fly on.
    pub fn resume(&mut self) {
        self.is_paused = false;
        self.pause_reason = None;
        self.is_saturated = false;
        self.restart();
    }

    /// The instant that the craft, which is at `now`, should have reached.
    fn due_instant(&mut self, now: Nanos, warn: &dyn Fn(&str)) -> Nanos {
        let anchor = *self.anchor.get_or_insert(Anchor::at(now));
        let host_seconds = anchor.host.elapsed().as_secs_f64();
        let flown_seconds = seconds(now.saturating_sub(anchor.craft));
        let lag_seconds = host_seconds - flown_seconds / self.rate;
        if self.rate.is_finite() && lag_seconds > MAX_LAG.as_secs_f64() {
            self.warn_of_lag(flown_seconds / host_seconds, warn);
            self.anchor = Some(Anchor::at(now));
        }
        // The added nanosecond keeps an infinite rate from being multiplied by zero.
        let due_seconds = (host_seconds + 1e-9) * self.rate;
        anchor
            .craft
            .saturating_add((due_seconds * SECOND as f64) as Nanos)
    }

    fn warn_of_lag(&mut self, achieved_rate: f64, warn: &dyn Fn(&str)) {
        let has_warned_lately = self
            .last_warning
            .is_some_and(|warned| warned.elapsed() <= WARNING_INTERVAL);
        if !has_warned_lately {
            warn(&format!(
                "running at {achieved_rate:.3} times real time, not {}",
                self.rate
            ));
            self.last_warning = Some(Instant::now());
        }
    }

    /// Begins a leg from `now` if one is due, and returns the instant at which it is to end.
    pub(crate) fn begin_leg(&mut self, now: Nanos, warn: &dyn Fn(&str)) -> Option<Nanos> {
        let behind = if self.is_paused {
            0
        } else {
            self.due_instant(now, warn).saturating_sub(now)
        };
        self.is_saturated = behind >= self.longest_leg;
        let is_due = behind > 0 && self.leg_began.elapsed() >= POLL_INTERVAL;
        if !is_due && !self.is_saturated {
            return None;
        }
        self.leg_began = Instant::now();
        self.leg_length = behind.min(self.longest_leg);
        Some(now + self.leg_length)
    }

    /// Takes a first measure of the speed, from a flight of `length` that took `work` of host time.
    pub(crate) fn note_speed(&mut self, length: Nanos, work: Duration) {
        let measurable_work = work.max(POLL_INTERVAL / 10);
        let measured = seconds(length) / measurable_work.as_secs_f64();
        self.speed = self.speed.max(measured);
    }

    /// Ends the leg, and returns the host time that it took. The next may be longer or shorter. A
    /// halt makes the time that was `flown` less than the leg's length.
    pub(crate) fn end_leg(&mut self, flown: Nanos) -> Duration {
        let work = self.leg_began.elapsed();
        let longest_leg = if work > 2 * POLL_INTERVAL {
            self.leg_length / 2
        } else {
            self.longest_leg.max(2 * self.leg_length)
        };
        self.longest_leg = longest_leg.clamp(SHORTEST_LEG, MAX_TIME);

        // The speed is a moving average, in which a leg counts by the host time that it took. So a
        // very short leg, which is nearly all overhead, hardly changes it.
        let work_seconds = work.as_secs_f64();
        let memory_seconds = SPEED_MEMORY.as_secs_f64();
        self.speed =
            (self.speed * memory_seconds + seconds(flown)) / (memory_seconds + work_seconds);
        work
    }
}
