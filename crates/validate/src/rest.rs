//! When a craft has come to rest, which is when its flight can end.
//!
//! A flight waits for the craft's activities, and for the rules that are counting towards a violation.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::Time;
use super::flight::Flight;
use super::rules::{Form, Rules};

/// A count that begins while a flight waits for another is waited for too, so many times over. Counts that go on for
/// longer are the craft's own cycle, such as a thermostat's, which would never let it end.
const COUNT_ROUNDS: usize = 4;

/// How a flight ends.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Ending {
    /// No sequence follows, so whatever is left running runs on.
    Final,
    /// A next sequence takes the craft over, and can end what lasts until it is commanded.
    HandedOn,
}

/// A time during which an activity was under way, or a rule was counting.
#[derive(Clone, Copy, Serialize, Deserialize)]
struct Span {
    start: Time,
    /// `None` while it lasts.
    end: Option<Time>,
}

/// The latest spans of each rule and activity, by its position among the rules.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Spans(Vec<Vec<Span>>);

/// What keeps a flight from ending.
pub struct Unrest {
    /// The positions among the rules of what it still waits for.
    pub waits_for: BTreeSet<usize>,
    /// When the last of the others ended.
    pub since: Time,
}

impl Spans {
    /// Notes whether an activity is under way, or a rule is counting, from `time` on.
    pub fn note(&mut self, rule: usize, time: Time, is_under_way: bool) {
        if self.0.len() <= rule {
            self.0.resize(rule + 1, Vec::new());
        }
        let spans = &mut self.0[rule];
        match spans.last_mut().filter(|span| span.end.is_none()) {
            Some(span) if !is_under_way => span.end = Some(time),
            None if is_under_way => spans.push(Span {
                start: time,
                end: None,
            }),
            _ => {}
        }
    }

    pub fn is_under_way(&self, rule: usize) -> bool {
        self.0
            .get(rule)
            .and_then(|spans| spans.last())
            .is_some_and(|span| span.end.is_none())
    }

    /// Drops the spans that ended before `time`, except the last of each rule. They can no longer put off the end.
    pub fn forget_before(&mut self, time: Time) {
        for spans in &mut self.0 {
            let stale = spans.partition_point(|span| span.end.is_some_and(|end| end < time));
            spans.drain(..stale.saturating_sub(1));
        }
    }

    /// Forgets what happened from `now` on.
    pub fn go_back(&mut self, now: Time) {
        for spans in &mut self.0 {
            spans.retain(|span| span.start < now);
            if let Some(last) = spans.last_mut() {
                last.end.take_if(|end| *end >= now);
            }
        }
    }

    /// What a flight waits for, once its commands and their effects have been settled at `settled`.
    fn unrest(&self, rules: &Rules, ending: Ending, settled: Time, linger: Time) -> Unrest {
        let declares_activities = rules
            .rules
            .iter()
            .any(|rule| matches!(rule.form, Form::Activity { .. }));
        let mut unrest = Unrest {
            waits_for: BTreeSet::new(),
            since: settled,
        };
        for (position, (rule, spans)) in rules.rules.iter().zip(&self.0).enumerate() {
            let is_awaited = match rule.form {
                Form::Activity { ends_by_itself } => ends_by_itself || ending == Ending::Final,
                Form::WarnAtEnd => !declares_activities,
                Form::Never | Form::Limit { .. } | Form::NotAtEnd => false,
            };
            if is_awaited && let Some(span) = spans.last() {
                unrest.include(position, span);
            }
        }
        if ending == Ending::HandedOn {
            return unrest;
        }

        for _ in 0..COUNT_ROUNDS {
            let last_start = if unrest.waits_for.is_empty() {
                unrest.since + linger
            } else {
                Time::MAX
            };
            for (position, (rule, spans)) in rules.rules.iter().zip(&self.0).enumerate() {
                if matches!(rule.form, Form::Never)
                    && let Some(span) =
                        spans[..spans.partition_point(|span| span.start < last_start)].last()
                {
                    unrest.include(position, span);
                }
            }
        }
        unrest
    }
}

impl Unrest {
    fn include(&mut self, rule: usize, span: &Span) {
        match span.end {
            Some(end) => self.since = self.since.max(end),
            None => _ = self.waits_for.insert(rule),
        }
    }
}

impl Flight {
    pub fn is_over(&self) -> bool {
        self.end().is_some_and(|end| self.now >= end)
    }

    /// The latest that the flight ends as things stand, once its commands have been settled.
    pub(super) fn end(&self) -> Option<Time> {
        if let Some(duration) = self.duration {
            return Some(duration as Time);
        }
        let bound = self.last_settled()? + self.mission.rest_limit.max(self.mission.linger);
        Some(
            self.rest()
                .map_or(bound, |rest| bound.min(rest + self.mission.linger)),
        )
    }

    /// When the last command's effect was seen or missed, once none is awaited.
    fn effects_settled(&self) -> Option<Time> {
        Some(self.effects.settled()?.max(self.verifiers.settled()?))
    }

    /// Since when the craft has been at rest, with its commands and their effects settled.
    pub(super) fn rest(&self) -> Option<Time> {
        self.effects_settled()?;
        let unrest = self.unrest()?;
        unrest.waits_for.is_empty().then_some(unrest.since)
    }

    /// When the last command was executed or given up, once all have been.
    pub(super) fn last_settled(&self) -> Option<Time> {
        self.queues
            .iter()
            .try_fold(0, |last, queue| Some(queue.finished()?.max(last)))
    }

    /// What keeps the flight from ending, once its commands have been settled.
    pub fn unrest(&self) -> Option<Unrest> {
        let ending = if self.is_handed_on || self.duration.is_some() {
            Ending::HandedOn
        } else {
            Ending::Final
        };
        let settled = self
            .last_settled()?
            .max(self.effects_settled().unwrap_or(self.now))
            .max(self.last_fault);
        Some(
            self.judge
                .spans
                .unrest(&self.judge.rules, ending, settled, self.mission.linger),
        )
    }
}
