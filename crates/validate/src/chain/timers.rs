//! Carries the timers of rules, such as that of a `held_for`, from one flight of a chain to the
//! next.
//!
//! A timer is recognised by its rule's name and a description of what it times. Where today's rule
//! has a timer that cannot be recognised, and a fresh one could hide a violation, the flight is
//! refused.
//!
//! In a *chain* of flights, each starts from the saved end of the one before. *Today's* rules are
//! the new flight's. A timer is *counting* while its rule would be broken if the timed state lasted
//! long enough.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use flatsat_base::time::Nanos;
use flatsat_base::{Error, Result};
use flatsat_executive::Craft;
use flatsat_executive::subscriptions::{Timed, Timer};

use super::{PreviousRun, cannot_keep_memory};
use crate::flight::Flight;
use crate::report::{Unchecked, UncheckedKind};
use crate::rules::{Rule, RuleKind};

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct TimerKey {
    rule: String,
    description: String,
}

/// The timers with which the previous flight ended, and what has become of them.
#[derive(Default)]
struct Handover {
    /// Two scripted tests of the same variables have the same description, so a key may have
    /// several timers.
    by_rule: BTreeMap<TimerKey, VecDeque<Timer>>,
    /// The timers that involve no scripted test, for a rule that is new or has been renamed.
    by_description: BTreeMap<String, Timer>,
    /// The timers that were counting towards a violation.
    counting: BTreeSet<TimerKey>,
    /// When each variable that was watched last changed.
    last_changes: BTreeMap<String, Nanos>,
    previous_rule_names: BTreeSet<String>,
    /// The descriptions of the timers that have been carried over.
    carried: BTreeSet<String>,
    /// The names of the new rules that have a timer which starts afresh.
    rules_without_past: BTreeSet<String>,
    errors: Vec<Error>,
}

impl Handover {
    /// Takes a timer of the previous flight.
    fn save(&mut self, rule: &Rule, description: String, timed: Timed, timer: Timer) {
        let key = TimerKey {
            rule: rule.name.clone(),
            description: description.clone(),
        };
        match (timed, timer.since) {
            (
                Timed::Hold {
                    breaks_rule: true, ..
                },
                Some(_),
            ) => {
                self.counting.insert(key.clone());
            }
            (Timed::Change { variable }, Some(since)) => {
                self.last_changes.entry(variable.into()).or_insert(since);
            }
            _ => {}
        }
        self.by_rule.entry(key).or_default().push_back(timer);
        // The description of a scripted `test` lists its inputs but not its function, so it does
        // not identify a timer outside its own rule.
        if !description.contains("test([") {
            self.by_description.insert(description, timer);
        }
    }

    /// Sets a timer of the new flight.
    fn restore(&mut self, rule: &Rule, description: String, timed: Timed, timer: &mut Timer) {
        let key = TimerKey {
            rule: rule.name.clone(),
            description,
        };
        let of_same_rule = self.by_rule.get_mut(&key).and_then(VecDeque::pop_front);
        match of_same_rule.or(self.by_description.get(&key.description).copied()) {
            Some(saved) => {
                *timer = saved;
                self.carried.insert(key.description);
            }
            None => self.start_new_timer(rule, timed, timer),
        }
    }

    /// Deals with a timer that the previous flight did not have.
    fn start_new_timer(&mut self, rule: &Rule, timed: Timed, timer: &mut Timer) {
        match timed {
            // The timed state is true already. A timer that started only now would count too little
            // and could hide a violation, so it starts when the state's flag last changed.
            Timed::Hold {
                flag,
                breaks_rule: true,
                is_known: true,
            } if timer.since.is_some() && rule.can_be_broken() => {
                timer.since = flag.and_then(|flag| self.last_changes.get(flag).copied());
                if timer.since.is_none() {
                    let cause = "its state holds, and the last flight did not time it";
                    self.errors.push(cannot_keep_memory(rule, cause));
                }
            }
            // This times a scripted test, which cannot be evaluated before the craft runs, or is
            // the timer of a `within`. Its past cannot be worked out.
            Timed::Hold {
                is_known: false, ..
            }
            | Timed::Recency => {
                if self.previous_rule_names.contains(&rule.name) {
                    let cause = "its condition has changed; under a new name it starts afresh";
                    self.errors.push(cannot_keep_memory(rule, cause));
                } else {
                    self.rules_without_past.insert(rule.name.clone());
                }
            }
            // The others, such as those of `unchanged_for` and `begins`, can start afresh.
            Timed::Hold { .. } | Timed::Change { .. } | Timed::Beginning => {}
        }
    }

    /// Whether some rule of the new flight has taken over a count of the named rule.
    fn has_carried_count_of(&self, rule_name: &str) -> bool {
        let mut counting = self.counting.iter();
        counting.any(|key| key.rule == rule_name && self.carried.contains(&key.description))
    }
}

impl PreviousRun {
    /// Gives the new flight's rules, whose monitors have begun, the timers of the previous flight.
    pub(super) fn carry_timers(&mut self, craft: &mut Craft, flight: &mut Flight) -> Result<()> {
        let previous_checker = &self.flight.checker;
        let previous_names = previous_checker.rule_set.names();
        let mut handover = Handover {
            last_changes: self.flight.effects.last_changes(),
            previous_rule_names: previous_names.into_iter().map(String::from).collect(),
            ..Handover::default()
        };
        previous_checker.visit_timers(&mut self.craft, &mut |rule, description, timed, timer| {
            handover.save(rule, description, timed, *timer);
        });
        flight
            .checker
            .visit_timers(craft, &mut |rule, description, timed, timer| {
                handover.restore(rule, description, timed, timer);
            });

        let names = flight.checker.rule_set.names();
        for (index, rule) in previous_checker.rules().iter().enumerate() {
            let was_counting =
                matches!(rule.kind, RuleKind::Never) && previous_checker.spans.is_under_way(index);
            let is_accounted_for = names.contains(rule.name.as_str())
                || handover.has_carried_count_of(&rule.name)
                || flight
                    .unchecked_rules
                    .iter()
                    .any(|unchecked| unchecked.name == rule.name);
            if was_counting && !is_accounted_for {
                let cause = "it was counting towards a violation, and this flight lacks it";
                handover.errors.push(cannot_keep_memory(rule, cause));
            }
        }
        for name in handover.rules_without_past {
            let message = format!("{name} is new, and knows nothing of the last flight");
            flight
                .unchecked_rules
                .push(Unchecked::new(UncheckedKind::Rule, &name, message));
        }
        Error::gather(handover.errors)
    }
}
