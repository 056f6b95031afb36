//! Carries the variables that script functions have captured from one flight of a chain to the
//! next. A variable that the previous flight changed keeps its value, and the others get the value
//! that today's scripts give them.
//!
//! In a *chain* of flights, each starts from the saved end of the one before. *Today's* scripts are
//! the new flight's. A *scripted test* is a part of a rule's condition that is a script function. A
//! *hook* is a function of the craft's script that Flatsat calls.

use std::collections::{BTreeMap, BTreeSet};

use flatsat_base::{Error, Result};
use flatsat_executive::checkpoint::address_of;
use flatsat_executive::{Craft, to_data};
use flatsat_kernel::Data;
use rhai::Dynamic;

use super::{PreviousRun, cannot_keep_memory};
use crate::flight::Flight;
use crate::mission::Mission;
use crate::rules::{Rule, RuleSet};

/// The variables that the hooks, monitors and events have captured.
///
/// Each key is made of the script's name, the variable's name, and how many variables with both
/// those names came before it. Checkpoints hold the keys.
fn captured_by_craft(craft: &Craft, mission: &Mission) -> BTreeMap<String, Dynamic> {
    let functions = mission
        .hooks()
        .chain(craft.subscriptions.actions())
        .chain(craft.events.actions());
    let mut variables = BTreeMap::new();
    let mut counts_by_name = BTreeMap::<String, usize>::new();
    let mut seen_addresses = BTreeSet::new();
    for function in functions {
        let script = function.file().file_name().unwrap_or_default().display();
        for (name, variable) in function.captured() {
            if seen_addresses.insert(address_of(variable)) {
                let count = counts_by_name
                    .entry(format!("{script}: {name}"))
                    .or_default();
                variables.insert(format!("{script}: {name} {count}"), variable.clone());
                *count += 1;
            }
        }
    }
    variables
}

/// The variables that a rule's scripted tests have captured, by name.
fn captured_by_rule(rule: &Rule) -> BTreeMap<&str, &Dynamic> {
    let tests = rule.conditions().flat_map(|condition| condition.tests());
    tests.flat_map(|test| test.captured()).collect()
}

fn key_of_rule_variable(rule_index: usize, name: &str) -> String {
    format!("rule {rule_index}: {name}")
}

/// The values of all captured variables that hold plain data, by their keys.
pub fn initial_values(
    craft: &Craft,
    mission: &Mission,
    rule_set: &RuleSet,
) -> BTreeMap<String, Data> {
    let mut variables = captured_by_craft(craft, mission);
    for (index, rule) in rule_set.rules.iter().enumerate() {
        for (name, variable) in captured_by_rule(rule) {
            variables.insert(key_of_rule_variable(index, name), variable.clone());
        }
    }
    let mut values = BTreeMap::new();
    for (key, variable) in variables {
        if let Ok(value) = to_data(&variable) {
            values.insert(key, value);
        }
    }
    values
}

/// Sets a captured variable, so that all the functions which share it see the value.
fn assign(variable: &Dynamic, value: &Dynamic) {
    let value = value.flatten_clone();
    if let Some(mut shared) = variable.clone().write_lock::<Dynamic>() {
        *shared = value;
    }
}

/// Whether two rules capture variables of the same names, and test the same variables of the craft.
fn have_same_tests(rule: &Rule, other: &Rule) -> bool {
    let paths = |rule: &Rule| {
        rule.condition
            .inputs()
            .into_iter()
            .map(|input| input.variable)
    };
    let captured = captured_by_rule(rule);
    !captured.is_empty()
        && captured.keys().eq(captured_by_rule(other).keys())
        && paths(rule).eq(paths(other))
}

/// What the previous flight has done to a captured variable.
#[derive(PartialEq)]
enum VariableHistory {
    Unchanged,
    Changed,
    /// The checkpoint does not have its initial value, or the value is no plain data.
    Unknown,
}

impl PreviousRun {
    pub(super) fn carry_variables(&self, craft: &Craft, flight: &Flight) -> Result<()> {
        let saved_variables = captured_by_craft(&self.craft, &self.flight.mission);
        for (key, variable) in captured_by_craft(craft, &flight.mission) {
            if let Some(saved) = saved_variables.get(&key)
                && self.history_of(&key, saved) == VariableHistory::Changed
            {
                assign(&variable, saved);
            }
        }
        let rules = flight.checker.rules().iter();
        Error::gather(rules.filter_map(|rule| self.carry_variables_of_rule(rule).err()))
    }

    fn history_of(&self, key: &str, saved: &Dynamic) -> VariableHistory {
        match (self.flight.chain.initial_values.get(key), to_data(saved)) {
            (Some(initial), Ok(last)) if *initial == last => VariableHistory::Unchanged,
            (Some(_), Ok(_)) => VariableHistory::Changed,
            _ => VariableHistory::Unknown,
        }
    }

    /// The index of the previous flight's rule that one of today's continues. That has the same
    /// name and the same tests, or else the same name, or else the same tests.
    fn predecessor_of(&self, rule: &Rule) -> Option<usize> {
        let saved_rules = self.flight.checker.rules().iter();
        let likenesses =
            saved_rules.map(|saved| (saved.name == rule.name, have_same_tests(rule, saved)));
        let (index, (has_same_name, has_same_tests)) = likenesses
            .enumerate()
            .max_by_key(|(_, likeness)| *likeness)?;
        (has_same_name || has_same_tests).then_some(index)
    }

    fn carry_variables_of_rule(&self, rule: &Rule) -> Result<()> {
        let Some(saved_index) = self.predecessor_of(rule) else {
            return Ok(());
        };
        let saved_checker = &self.flight.checker;
        let variables = captured_by_rule(rule);
        for (name, saved) in captured_by_rule(&saved_checker.rules()[saved_index]) {
            let history = self.history_of(&key_of_rule_variable(saved_index, name), saved);
            let cause = match (history, variables.get(name)) {
                (VariableHistory::Unchanged, _) | (VariableHistory::Unknown, None) => continue,
                (VariableHistory::Unknown, Some(variable)) => {
                    if to_data(variable).ok() == to_data(saved).ok() {
                        continue;
                    }
                    format!("`{name}` has another value than it ended with")
                }
                (VariableHistory::Changed, None) => format!("its test has no `{name}` now"),
                (VariableHistory::Changed, Some(variable)) => {
                    if !saved_checker.has_read_clock(&self.craft, saved_index) {
                        assign(variable, saved);
                        continue;
                    }
                    format!(
                        "`{name}` may hold times, and `now()` counts anew in each flight; keep \
                         time with `held_for` or `within`"
                    )
                }
            };
            return Err(cannot_keep_memory(rule, &cause));
        }
        Ok(())
    }
}
