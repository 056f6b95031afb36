//! What rules and monitors remember from one flight of a chain to the next.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use rhai::Dynamic;

use super::Forerunner;
use crate::flight::Flight;
use crate::mission::Mission;
use crate::report::{Unchecked, UncheckedKind};
use crate::rules::{Form, Rule, Rules};
use flatsat_base::time::Nanos;
use flatsat_base::{Error, Result};
use flatsat_executive::subscriptions::{Timed, Timer};
use flatsat_executive::{Craft, checkpoint::address_of, to_data};
use flatsat_kernel::Data;

/// The variables that the hooks, monitors and events have captured, each by its script's name, its own, and how many
/// of that name came before it.
fn captured(craft: &Craft, mission: &Mission) -> BTreeMap<String, Dynamic> {
    let (mut found, mut counts, mut met) = (BTreeMap::new(), BTreeMap::new(), BTreeSet::new());
    for function in mission
        .hooks()
        .chain(craft.subscriptions.actions())
        .chain(craft.events.actions())
    {
        for (name, variable) in function
            .captured()
            .filter(|(_, variable)| met.insert(address_of(variable)))
        {
            let name = format!(
                "{}: {name}",
                function.file().file_name().unwrap_or_default().display()
            );
            let count = counts
                .entry(name.clone())
                .and_modify(|count| *count += 1)
                .or_insert(0);
            found.insert(format!("{name} {count}"), variable.clone());
        }
    }
    found
}

/// The variables that a rule's tests have captured, by name.
fn captured_by(rule: &Rule) -> BTreeMap<&str, &Dynamic> {
    rule.conditions()
        .flat_map(|condition| condition.tests())
        .flat_map(|test| test.captured())
        .collect()
}

fn key_of(position: usize, variable: &str) -> String {
    format!("rule {position}: {variable}")
}

/// What the scripts have given the variables that their functions share.
pub fn first_values(craft: &Craft, mission: &Mission, rules: &Rules) -> BTreeMap<String, Data> {
    let mut variables = captured(craft, mission);
    for (position, rule) in rules.rules.iter().enumerate() {
        for (name, variable) in captured_by(rule) {
            variables.insert(key_of(position, name), variable.clone());
        }
    }
    variables
        .into_iter()
        .filter_map(|(name, variable)| Some((name, to_data(&variable).ok()?)))
        .collect()
}

fn assign(variable: &Dynamic, value: &Dynamic) {
    let value = value.flatten_clone();
    if let Some(mut shared) = variable.clone().write_lock::<Dynamic>() {
        *shared = value;
    }
}

fn cannot_keep(rule: &Rule, cause: &str) -> Error {
    let error = Error::new(format!(
        "the rule {} cannot keep its memory: {cause}",
        rule.name
    ));
    rule.place.iter().fold(error, Error::or_at)
}

/// The timers with which the last flight ended.
#[derive(Default)]
struct Timers {
    /// By the rule's name, and by words for what is timed. Two tests of the same variables have the same words.
    of_rules: BTreeMap<(String, String), VecDeque<Timer>>,
    /// By those words alone where they name no test, for a rule that is new or has another name.
    of_conditions: BTreeMap<String, Timer>,
    /// The keys of the `held_for`s that were running towards a violation.
    running: BTreeSet<(String, String)>,
    /// When each variable that was watched last changed.
    last_changes: BTreeMap<String, Nanos>,
}

impl Forerunner {
    /// A variable that the last flight changed keeps its value. The others are today's.
    pub(super) fn carry_variables(&self, craft: &Craft, flight: &Flight) -> Result<()> {
        let old = captured(&self.craft, &self.flight.mission);
        for (name, variable) in captured(craft, &flight.mission) {
            if let Some(old) = old.get(&name)
                && self.has_changed(&name, old) == Some(true)
            {
                assign(&variable, old);
            }
        }
        Error::gather(
            flight
                .judge
                .rules
                .rules
                .iter()
                .filter_map(|rule| self.carry_variables_of(rule).err()),
        )
    }

    /// `None` where the first value of a captured variable is not known.
    fn has_changed(&self, key: &str, variable: &Dynamic) -> Option<bool> {
        Some(to_data(variable).ok()? != *self.flight.legacy.first_values.get(key)?)
    }

    fn carry_variables_of(&self, rule: &Rule) -> Result<()> {
        let variables = captured_by(rule);
        let paths = |rule: &Rule| {
            Vec::from_iter(rule.broken.inputs().into_iter().map(|input| input.variable))
        };
        let likeness = |old: &Rule| {
            let has_same_variables =
                !variables.is_empty() && captured_by(old).keys().eq(variables.keys());
            (
                old.name == rule.name,
                has_same_variables && paths(old) == paths(rule),
            )
        };
        let old_rules = self.flight.judge.rules.rules.iter().enumerate();
        let related = old_rules.filter(|(_, old)| likeness(old) != (false, false));
        let Some((position, old_rule)) = related.max_by_key(|(_, old)| likeness(old)) else {
            return Ok(());
        };

        for (name, old) in captured_by(old_rule) {
            let today = variables.get(name);
            let is_as_today = today.is_some_and(|today| to_data(today).ok() == to_data(old).ok());
            match (self.has_changed(&key_of(position, name), old), today) {
                (Some(false), _) => {}
                (None, _) if is_as_today || today.is_none() => {}
                (None, _) => {
                    return Err(cannot_keep(
                        rule,
                        &format!("`{name}` has another value than it ended with"),
                    ));
                }
                (Some(true), None) => {
                    return Err(cannot_keep(rule, &format!("its test has no `{name}` now")));
                }
                (Some(true), Some(_))
                    if self.flight.judge.has_read_clock(&self.craft, position) =>
                {
                    let cause =
                        format!("`{name}` may hold times, and `now()` counts anew in each flight");
                    return Err(cannot_keep(
                        rule,
                        &format!("{cause}; keep time with `held_for` or `within`"),
                    ));
                }
                (Some(true), Some(today)) => assign(today, old),
            }
        }
        Ok(())
    }

    fn timers(&mut self) -> Timers {
        let mut timers = Timers {
            last_changes: self.flight.effects.last_changes(),
            ..Timers::default()
        };
        self.flight
            .judge
            .visit_timers(&mut self.craft, &mut |rule, words, timed, timer| {
                timers
                    .of_rules
                    .entry((rule.name.clone(), words.clone()))
                    .or_default()
                    .push_back(*timer);
                if let (
                    Timed::Hold {
                        breaks_rule: true, ..
                    },
                    Some(_),
                ) = (timed, timer.since)
                {
                    timers.running.insert((rule.name.clone(), words.clone()));
                }
                if !words.contains("test([") {
                    timers.of_conditions.insert(words, *timer);
                }
                if let (Timed::Change { variable }, Some(since)) = (timed, timer.since) {
                    timers.last_changes.entry(variable.into()).or_insert(since);
                }
            });
        timers
    }

    /// Gives the rules, whose monitors have begun, the timers of the last flight.
    pub(super) fn carry_timers(&mut self, craft: &mut Craft, flight: &mut Flight) -> Result<()> {
        let mut timers = self.timers();
        let old_names = BTreeSet::from_iter(self.flight.judge.rules.names());
        let mut refusals = Vec::new();
        let mut without_past = BTreeSet::new();
        let mut carried = BTreeSet::new();
        flight
            .judge
            .visit_timers(craft, &mut |rule, words, timed, timer| {
                let own = timers
                    .of_rules
                    .get_mut(&(rule.name.clone(), words.clone()))
                    .and_then(VecDeque::pop_front);
                if let Some(old) = own.or(timers.of_conditions.get(&words).copied()) {
                    *timer = old;
                    carried.insert(words);
                    return;
                }
                match timed {
                    // A late start could hide a violation.
                    Timed::Hold {
                        flag,
                        breaks_rule: true,
                        is_known: true,
                    } if timer.since.is_some() && rule.can_be_broken() => {
                        timer.since = flag.and_then(|flag| timers.last_changes.get(flag).copied());
                        if timer.since.is_none() {
                            refusals.push(cannot_keep(
                                rule,
                                "its state holds, and the last flight did not time it",
                            ));
                        }
                    }
                    Timed::Hold {
                        is_known: false, ..
                    }
                    | Timed::Recency
                        if old_names.contains(rule.name.as_str()) =>
                    {
                        refusals.push(cannot_keep(
                            rule,
                            "its condition has changed; under a new name it starts afresh",
                        ));
                    }
                    Timed::Hold {
                        is_known: false, ..
                    }
                    | Timed::Recency => {
                        without_past.insert(rule.name.clone());
                    }
                    Timed::Hold { .. } | Timed::Change { .. } | Timed::Beginning => {}
                }
            });
        let names = BTreeSet::from_iter(flight.judge.rules.names());
        let is_not_applied = |name: &str| {
            flight
                .unchecked
                .iter()
                .any(|unchecked| unchecked.name == name)
        };
        for (position, old) in self.flight.judge.rules.rules.iter().enumerate() {
            let is_counting =
                matches!(old.form, Form::Never) && self.flight.judge.spans.is_under_way(position);
            let is_renamed = timers
                .running
                .iter()
                .any(|(name, words)| *name == old.name && carried.contains(words));
            if is_counting
                && !names.contains(old.name.as_str())
                && !is_renamed
                && !is_not_applied(&old.name)
            {
                refusals.push(cannot_keep(
                    old,
                    "it was counting towards a violation, and this flight lacks it",
                ));
            }
        }
        for name in without_past {
            let message = format!("{name} is new, and knows nothing of the last flight");
            flight
                .unchecked
                .push(Unchecked::new(UncheckedKind::Rule, &name, message));
        }
        Error::gather(refusals)
    }
}
