//! Keeping a craft in step with the clock on the wall, in legs that are short enough for it to stay responsive.

use std::time::{Duration, Instant};

use flatsat_base::Result;
use flatsat_base::refuse;
use flatsat_base::time::{MAX_TIME, Nanos, SECOND, seconds};
use flatsat_formats::text::shown;

/// Host time between two looks at the links.
pub const TURN: Duration = Duration::from_millis(10);

/// Host time by which it may be late before it says so, and stops trying to catch up.
const MAX_LAG: Duration = Duration::from_secs(1);

/// Host time between two such warnings.
const QUIET: Duration = Duration::from_secs(10);

/// Seconds of flight in a second, which may be infinite.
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

pub struct Pace {
    pub rate: f64,
    pub is_paused: bool,
    /// Why it has paused by itself.
    pub reason: Option<String>,
    /// The last leg was as long as one can be, so there is no time to spare.
    pub is_pressed: bool,
    /// Seconds of flight in a second of work, lately.
    pub speed: f64,
    /// An instant of the host's and one of the craft's that go together.
    origin: Option<(Instant, Nanos)>,
    warned: Option<Instant>,
    /// When the last leg began, and how long it was.
    leg: (Instant, Nanos),
    longest: Nanos,
}

impl Pace {
    pub fn new(rate: f64, is_paused: bool) -> Self {
        let (reason, origin, warned, is_pressed) = Default::default();
        let (leg, longest) = ((Instant::now(), 0), SECOND / 100);
        Self {
            rate,
            is_paused,
            reason,
            is_pressed,
            speed: 10.0,
            origin,
            warned,
            leg,
            longest,
        }
    }

    /// Has it count afresh from wherever the craft is.
    pub fn restart(&mut self) {
        self.origin = None;
    }

    pub fn set_paused(&mut self, is_paused: bool, reason: Option<String>) {
        (self.is_paused, self.reason, self.is_pressed, self.origin) =
            (is_paused, reason, false, None);
    }

    /// How far the craft should have come by now.
    fn due(&mut self, now: Nanos, warn: &dyn Fn(&str)) -> Nanos {
        let (start, from) = *self.origin.get_or_insert((Instant::now(), now));
        let (elapsed, length) = (
            start.elapsed().as_secs_f64(),
            seconds(now.saturating_sub(from)),
        );
        if self.rate.is_finite() && elapsed - length / self.rate > MAX_LAG.as_secs_f64() {
            if self.warned.is_none_or(|then| then.elapsed() > QUIET) {
                warn(&format!(
                    "running at {:.3} times real time, not {}",
                    length / elapsed,
                    self.rate
                ));
                self.warned = Some(Instant::now());
            }
            self.origin = Some((Instant::now(), now));
        }
        from.saturating_add(((elapsed + 1e-9) * self.rate * SECOND as f64) as Nanos)
    }

    /// The end of the leg that is due, if one is.
    pub fn next_leg(&mut self, now: Nanos, warn: &dyn Fn(&str)) -> Option<Nanos> {
        let length = if self.is_paused {
            0
        } else {
            self.due(now, warn).saturating_sub(now)
        };
        self.is_pressed = length >= self.longest;
        (self.is_pressed || length > 0 && self.leg.0.elapsed() >= TURN).then(|| {
            self.leg = (Instant::now(), length.min(self.longest));
            now + self.leg.1
        })
    }

    /// Takes its first measure of the craft's speed.
    pub fn note_speed(&mut self, length: Nanos, work: Duration) {
        self.speed = self
            .speed
            .max(seconds(length) / work.max(TURN / 10).as_secs_f64());
    }

    /// A leg is kept to about one turn, however fast the craft is asked to go. Gives the host time that this one took.
    pub fn end_leg(&mut self) -> Duration {
        let (work, length) = (self.leg.0.elapsed(), self.leg.1);
        self.longest = if work > 2 * TURN {
            length / 2
        } else {
            self.longest.max(2 * length)
        }
        .clamp(1_000, MAX_TIME);
        self.speed = 1.0 / (0.9 / self.speed + 0.1 * work.as_secs_f64() / seconds(length));
        work
    }
}
