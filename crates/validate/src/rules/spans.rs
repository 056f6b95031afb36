//! Keeps the times during which the craft was not at rest, from which follows when a flight can
//! end.
//!
//! Two things keep a craft from resting. One is an *activity* that its script has declared, such as
//! a slew. The other is a rule that is *counting* towards a violation, such as `at_most` while its
//! state holds: ending the flight then could hide the violation.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::{Rule, RuleKind};
use crate::Time;

/// A count that begins while the flight waits for another count is waited for too, up to a chain
/// of this many. A longer chain is taken for a cycle of the craft's, such as a thermostat's, which
/// would never let the flight end.
const MAX_CHAINED_COUNTS: usize = 4;

/// What comes after a flight.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Ending {
    /// No sequence follows, so whatever is left running runs on.
    Final,
    /// A next sequence takes the craft over, and can end an activity that lasts until commanded.
    HandedOn,
}

/// A time during which an activity was under way, or a rule was counting.
#[derive(Clone, Copy, Serialize, Deserialize)]
struct Span {
    start: Time,
    /// `None` while the span lasts.
    end: Option<Time>,
}

/// The latest spans of each rule and activity.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Spans {
    /// Indexed like the rules. Each list is in time order.
    by_rule: Vec<Vec<Span>>,
}

/// How near the craft is to being at rest.
pub struct RestStatus {
    /// The indices of the rules and activities for which the flight is still waiting.
    pub waits_for: BTreeSet<usize>,
    /// When the last thing that the flight has waited for ended.
    pub since: Time,
}

impl RestStatus {
    fn wait_for(&mut self, rule: usize, span: &Span) {
        match span.end {
            Some(end) => self.since = self.since.max(end),
            None => {
                self.waits_for.insert(rule);
            }
        }
    }
}

impl Spans {
    /// Notes whether an activity is under way, or a rule is counting, from `time` on.
    pub fn note(&mut self, rule: usize, time: Time, is_under_way: bool) {
        if self.by_rule.len() <= rule {
            self.by_rule.resize(rule + 1, Vec::new());
        }
        if is_under_way == self.is_under_way(rule) {
            return;
        }
        let spans = &mut self.by_rule[rule];
        if is_under_way {
            spans.push(Span {
                start: time,
                end: None,
            });
        } else if let Some(last) = spans.last_mut() {
            last.end = Some(time);
        }
    }

    pub fn is_under_way(&self, rule: usize) -> bool {
        let last_span = self.by_rule.get(rule).and_then(|spans| spans.last());
        last_span.is_some_and(|span| span.end.is_none())
    }

    /// Drops the spans that ended before `time`, except the last such span of each rule. They can
    /// no longer put off the end of the flight.
    pub fn forget_before(&mut self, time: Time) {
        for spans in &mut self.by_rule {
            let ended = spans.partition_point(|span| span.end.is_some_and(|end| end < time));
            spans.drain(..ended.saturating_sub(1));
        }
    }

    /// How many spans are kept.
    pub fn count(&self) -> usize {
        self.by_rule.iter().map(Vec::len).sum()
    }

    /// What a flight waits for, once its commands and their effects were settled at `settled`.
    /// `linger` is how long the flight goes on after the craft has come to rest.
    pub fn rest_status(
        &self,
        rules: &[Rule],
        ending: Ending,
        settled: Time,
        linger: Time,
    ) -> RestStatus {
        let mut status = RestStatus {
            waits_for: BTreeSet::new(),
            since: settled,
        };
        self.wait_for_activities(rules, ending, &mut status);
        if ending == Ending::Final {
            for _ in 0..MAX_CHAINED_COUNTS {
                self.wait_for_counts(rules, linger, &mut status);
            }
        }
        status
    }

    fn wait_for_activities(&self, rules: &[Rule], ending: Ending, status: &mut RestStatus) {
        let declares_activities = rules
            .iter()
            .any(|rule| matches!(rule.kind, RuleKind::Activity { .. }));
        for (index, (rule, spans)) in rules.iter().zip(&self.by_rule).enumerate() {
            let is_awaited = match rule.kind {
                RuleKind::Activity { ends_by_itself } => ends_by_itself || ending == Ending::Final,
                // If a craft declares no activities, each `warn_at_end` condition counts as one.
                RuleKind::WarnAtEnd => !declares_activities,
                RuleKind::Never | RuleKind::Limit { .. } | RuleKind::NotAtEnd => false,
            };
            if is_awaited && let Some(span) = spans.last() {
                status.wait_for(index, span);
            }
        }
    }

    /// Adds each rule's last count that began before the flight would end as `status` stands.
    fn wait_for_counts(&self, rules: &[Rule], linger: Time, status: &mut RestStatus) {
        let end_of_flight = if status.waits_for.is_empty() {
            status.since + linger
        } else {
            Time::MAX
        };
        for (index, (rule, spans)) in rules.iter().zip(&self.by_rule).enumerate() {
            // No other kind of rule counts.
            if !matches!(rule.kind, RuleKind::Never) {
                continue;
            }
            let begun = spans.partition_point(|span| span.start < end_of_flight);
            if let Some(span) = spans[..begun].last() {
                status.wait_for(index, span);
            }
        }
    }
}
