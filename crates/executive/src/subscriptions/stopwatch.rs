//! Measures how near the timed parts of a condition come to making it true.
//!
//! A *timed part* is a `held_for`, `within` or `unchanged_for` that lies inside no other timer. It
//! compares a time that has *elapsed* with its own length. A flight rule is broken while its
//! condition holds, so each timed part of a rule sets a bound on that time: `held_for(a, "30 s")`
//! allows at most 30 s, and `b & !held_for(a, "60 s")` requires at least 60 s.
//!
//! A part *applies* while the rest of the condition leaves it to that part to make the condition
//! true, which in the second example is while `b` holds. An *overrun* is a part that applies, and
//! is on the wrong side of its bound.

use flatsat_base::Result;
use flatsat_base::time::{NEVER, Nanos};
use serde::{Deserialize, Serialize};

use super::Reading;
use super::evaluate::{Clock, Evaluator, Truth};

/// The bound that a timed part sets on its elapsed time.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum TimeBound {
    /// The condition can hold once this much time has elapsed.
    AtMost(Nanos),
    /// The condition can hold until this much time has elapsed.
    AtLeast(Nanos),
}

impl TimeBound {
    /// The bound of a `held_for` or an `unchanged_for`. `is_negated` says that it lies under an odd
    /// number of `!`. A `within` has the opposite bound.
    pub(super) fn of_hold(length: Nanos, is_negated: bool) -> Self {
        if is_negated {
            Self::AtLeast(length)
        } else {
            Self::AtMost(length)
        }
    }

    /// How far inside the bound an elapsed time is, in nanoseconds.
    pub fn margin(self, elapsed: Nanos) -> i128 {
        match self {
            Self::AtMost(length) => i128::from(length) - i128::from(elapsed),
            Self::AtLeast(length) => i128::from(elapsed) - i128::from(length),
        }
    }

    fn is_overrun_by(self, elapsed: Nanos) -> bool {
        match self {
            Self::AtMost(length) => elapsed >= length,
            Self::AtLeast(length) => elapsed < length,
        }
    }
}

/// The time that had elapsed for a timed part at one instant.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Timing {
    /// The part's position in [`Condition::timed_parts`](super::Condition::timed_parts).
    pub part: usize,
    /// The part's bound.
    pub bound: TimeBound,
    /// It is [`NEVER`] for a `within` whose inner condition has never been true.
    pub elapsed: Nanos,
    /// The instant, on the machine's time.
    pub time: Nanos,
}

impl Timing {
    /// Replaces `worst` if this has a smaller margin.
    #[inline]
    fn keep_if_worse(self, worst: &mut Option<Self>) {
        let margin = |timing: Self| timing.bound.margin(timing.elapsed);
        if worst.is_none_or(|worst| margin(self) < margin(worst)) {
            *worst = Some(self);
        }
    }
}

/// From when a timed part counts.
#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Origin {
    /// The count stands at zero.
    Stopped,
    Since(Nanos),
    /// The part is a `within` whose inner condition has never been true.
    Never,
}

/// A timed part that applied when the condition was last evaluated.
#[derive(Clone, Copy, Serialize, Deserialize)]
struct Count {
    part: usize,
    bound: TimeBound,
    origin: Origin,
    is_overrun: bool,
}

impl Count {
    #[inline]
    fn at(self, time: Nanos) -> Timing {
        let elapsed = match self.origin {
            Origin::Stopped => 0,
            Origin::Since(since) => time.saturating_sub(since),
            Origin::Never => NEVER,
        };
        Timing {
            part: self.part,
            bound: self.bound,
            elapsed,
            time,
        }
    }
}

/// What has been measured of the timed parts of one condition.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Stopwatch {
    counts: Vec<Count>,
    /// The timing with the smallest margin so far.
    pub worst: Option<Timing>,
    /// The worst overrun since the condition last became true. There is none if the condition has
    /// held only for other reasons than time.
    pub overrun: Option<Timing>,
}

impl Stopwatch {
    /// Takes in the time that has elapsed up to `now` with no change.
    #[inline]
    pub fn advance_to(&mut self, now: Nanos) {
        for count in &self.counts {
            let timing = count.at(now);
            timing.keep_if_worse(&mut self.worst);
            if count.is_overrun {
                timing.keep_if_worse(&mut self.overrun);
            }
        }
    }

    /// For a condition that is one `unchanged_for`: its variable has changed in time, at `now`.
    #[inline]
    pub(super) fn count_again(&mut self, now: Nanos) {
        self.advance_to(now);
        for count in &mut self.counts {
            count.origin = Origin::Since(now);
        }
    }

    /// Goes on from `now`, having missed what led there. What was measured later is forgotten.
    pub(super) fn restart(&mut self, now: Nanos) {
        self.counts.clear();
        self.worst = self.worst.filter(|timing| timing.time < now);
        self.overrun = None;
    }

    /// Evaluates a condition, and measures its timed parts. `has_held` is what the condition was
    /// at its last evaluation.
    pub(super) fn evaluate(
        &mut self,
        condition: &mut Evaluator,
        has_held: bool,
        readings: &[Reading],
        clock: &mut Clock,
    ) -> Result<Truth> {
        let now = clock.now();
        self.advance_to(now);
        if !has_held {
            self.overrun = None;
        }
        self.counts.clear();
        let mut walk = Walk {
            readings,
            clock,
            next_part: 0,
            counts: &mut self.counts,
        };
        let truth = walk.evaluate(condition, false)?;
        self.advance_to(now);
        Ok(truth)
    }
}

/// One evaluation of a condition, which gathers the counts of the timed parts that apply.
struct Walk<'a> {
    readings: &'a [Reading],
    clock: &'a mut Clock,
    next_part: usize,
    counts: &'a mut Vec<Count>,
}

impl Walk<'_> {
    /// `is_negated` says that `node` lies under an odd number of `!`.
    fn evaluate(&mut self, node: &mut Evaluator, is_negated: bool) -> Result<Truth> {
        match node {
            Evaluator::Not(inner) => Ok(self.evaluate(inner, !is_negated)?.negated()),
            Evaluator::Both(sides) => {
                let [left, right] = self.evaluate_sides(sides, is_negated, !is_negated)?;
                Ok(left.and(right))
            }
            Evaluator::Either(sides) => {
                let [left, right] = self.evaluate_sides(sides, is_negated, is_negated)?;
                Ok(left.or(right))
            }
            _ => {
                let truth = node.evaluate(self.readings, self.clock)?;
                self.add_count(node, is_negated);
                Ok(truth)
            }
        }
    }

    /// `needs_both` says that neither side alone can make the whole condition true. The parts of
    /// one side then apply only while the other side does its share.
    fn evaluate_sides(
        &mut self,
        [left, right]: &mut [Evaluator; 2],
        is_negated: bool,
        needs_both: bool,
    ) -> Result<[Truth; 2]> {
        let first_of_left = self.counts.len();
        let left = self.evaluate(left, is_negated)?;
        let first_of_right = self.counts.len();
        let right = self.evaluate(right, is_negated)?;
        if needs_both && left.now == is_negated {
            self.counts.truncate(first_of_right);
        }
        if needs_both && right.now == is_negated {
            self.counts.drain(first_of_left..first_of_right);
        }
        Ok([left, right])
    }

    /// Adds the count of a node that has just been evaluated, if it is a timed part.
    fn add_count(&mut self, node: &Evaluator, is_negated: bool) {
        let (bound, origin) = match *node {
            Evaluator::HeldFor { length, timer, .. } => {
                let origin = timer.since.map_or(Origin::Stopped, Origin::Since);
                (TimeBound::of_hold(length, is_negated), origin)
            }
            Evaluator::Within { length, timer, .. } => {
                let origin = if timer.held == Some(true) {
                    Origin::Stopped
                } else {
                    timer.since.map_or(Origin::Never, Origin::Since)
                };
                (TimeBound::of_hold(length, !is_negated), origin)
            }
            Evaluator::UnchangedFor(position, length) => {
                let reading = &self.readings[position];
                let origin = if reading.rate == 0.0 {
                    Origin::Since(reading.since)
                } else {
                    Origin::Stopped
                };
                (TimeBound::of_hold(length, is_negated), origin)
            }
            _ => return,
        };
        let mut count = Count {
            part: self.next_part,
            bound,
            origin,
            is_overrun: false,
        };
        count.is_overrun = bound.is_overrun_by(count.at(self.clock.now()).elapsed);
        self.counts.push(count);
        self.next_part += 1;
    }
}
