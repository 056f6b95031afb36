//! The margins of timing rules, and the words for how far one was broken.
//!
//! A *timing rule* is a rule whose condition has a `held_for`, a `within` or an `unchanged_for`, or
//! a `command_deadline`. Its *margin* is how far the time that came nearest to its bound stayed
//! inside that bound. A *breach* is an interval during which a rule's condition held.

use flatsat_base::time::{NEVER, Nanos, seconds};
use flatsat_executive::Simulation;
use flatsat_executive::subscriptions::{TimeBound, TimedPart, Timing};

use super::checker::RuleChecker;
use super::{Deadline, Rule};
use crate::Time;
use crate::flight::Flight;
use crate::report::{Duration, Overrun, Seconds, TimingEntry};

impl Duration {
    /// `elapsed` is `None` if no time has decided whether the rule was broken.
    fn new(timed: String, bound: TimeBound, elapsed: Option<Nanos>) -> Self {
        let (min, max) = match bound {
            TimeBound::AtLeast(length) => (Some(seconds(length)), None),
            TimeBound::AtMost(length) => (None, Some(seconds(length))),
        };
        Self {
            timed,
            min,
            max,
            worst: elapsed.map(seconds),
            margin: elapsed
                .map(|elapsed| Seconds::from_nanos(bound.margin(elapsed) as Time).as_f64()),
        }
    }
}

/// An elapsed time to the millisecond, or exactly if it would otherwise read as the bound's length
/// or as no time at all.
fn amount(elapsed: Nanos, length: Nanos) -> String {
    let exact = seconds(elapsed);
    let rounded = (exact * 1e3).round() / 1e3;
    let is_misleading = rounded == 0.0 || (rounded - seconds(length)).abs() < 1e-3;
    format!("{} s", if is_misleading { exact } else { rounded })
}

/// The elapsed time, and the words for its bound, such as `37 s` and `of the 60 s required`.
fn amount_and_bound(elapsed: Nanos, bound: TimeBound) -> (String, String) {
    let (length, verb) = match bound {
        TimeBound::AtLeast(length) => (length, "required"),
        TimeBound::AtMost(length) => (length, "allowed"),
    };
    let bound = format!("of the {} s {verb}", seconds(length));
    (amount(elapsed, length), bound)
}

fn what_is_timed(part: &TimedPart) -> String {
    match part {
        TimedPart::Lasting(clause) => format!("how long {clause}"),
        TimedPart::Recency(clause) => format!("how long ago {clause}"),
    }
}

impl Rule {
    /// How far a breach of this rule went past the bound of a time.
    pub fn describe_overrun(&self, timing: Timing) -> Option<Overrun> {
        let parts = self.condition.timed_parts();
        let part = parts.get(timing.part)?;
        let elapsed = (timing.elapsed != NEVER).then_some(timing.elapsed);
        let (amount, bound) = amount_and_bound(timing.elapsed, timing.bound);
        let message = match part {
            TimedPart::Lasting(clause) => format!("{clause} for {amount} {bound}"),
            TimedPart::Recency(clause) if elapsed.is_none() => {
                format!("there had been no time at which {clause}")
            }
            TimedPart::Recency(clause) => format!("{amount} {bound} had passed since {clause}"),
        };
        Some(Overrun {
            duration: Duration::new(what_is_timed(part), timing.bound, elapsed),
            message,
        })
    }
}

const DELAY: &str = "how late a command was";

/// How far a command that was executed `delay` after it was due went past its deadline.
pub fn describe_delay(allowed_delay: Time, delay: Time) -> Overrun {
    let bound = TimeBound::AtMost(allowed_delay as Nanos);
    let (amount, bound_in_words) = amount_and_bound(delay as Nanos, bound);
    Overrun {
        duration: Duration::new(DELAY.into(), bound, Some(delay as Nanos)),
        message: format!("the command waited for {amount} {bound_in_words}"),
    }
}

impl Deadline {
    /// The margin of the command that waited longest. There is no entry if no command was due, and
    /// no margin if one was rejected or given up.
    pub fn timing_entry(&self, flight: &Flight) -> Option<TimingEntry> {
        let mut longest_wait: Option<(Time, Time)> = None;
        let mut times_of_misses = Vec::new();
        for (id, command) in flight.commands() {
            let Some(due) = command.due.filter(|&due| due <= flight.now) else {
                continue;
            };
            let is_given_up = command.executed.is_none() && flight.is_settled(id);
            if is_given_up || command.rejected.is_some() {
                times_of_misses.push(due);
            }
            let end_of_wait = command.executed.unwrap_or(flight.now);
            let delay = (end_of_wait - due).max(0);
            if longest_wait.is_none_or(|(longest_delay, _)| delay > longest_delay) {
                longest_wait = Some((delay, end_of_wait));
            }
        }
        let (delay, end_of_wait) = longest_wait?;
        let (elapsed, time) = match times_of_misses.into_iter().min() {
            Some(due) => (None, due),
            None => (Some(delay as Nanos), end_of_wait),
        };
        let bound = TimeBound::AtMost(self.allowed_delay as Nanos);
        Some(TimingEntry {
            rule: self.rule.clone(),
            duration: Duration::new(DELAY.into(), bound, elapsed),
            time: Seconds::from_nanos(time),
            rule_index: None,
        })
    }
}

impl RuleChecker {
    /// The margin of each rule with a timed condition. A rule whose time never came into question,
    /// such as a warm-up in a flight that used nothing, has none.
    pub fn timing_entries(&self, simulation: &Simulation) -> Vec<TimingEntry> {
        let mut entries = Vec::new();
        for (index, stopwatch) in self.stopwatches(&simulation.craft) {
            let rule = &self.rules()[index];
            let parts = rule.condition.timed_parts();
            let Some(worst) = stopwatch.worst else {
                continue;
            };
            if worst.elapsed == NEVER && matches!(worst.bound, TimeBound::AtLeast(_)) {
                continue;
            }
            let Some(part) = parts.get(worst.part) else {
                continue;
            };
            let mut elapsed = (worst.elapsed != NEVER).then_some(worst.elapsed);
            let mut time = simulation.since_zero(worst.time);
            // A rule that something other than time has broken must not be given a margin to spare.
            let mut breaches = self.all_breaches().filter(|breach| breach.rule == index);
            if let Some(breach) = breaches.find(|breach| breach.overrun.is_none()) {
                elapsed = None;
                time = breach.start;
            }
            entries.push(TimingEntry {
                rule: rule.name.clone(),
                duration: Duration::new(what_is_timed(part), worst.bound, elapsed),
                time: Seconds::from_nanos(time),
                rule_index: Some(index),
            });
        }
        entries
    }
}
