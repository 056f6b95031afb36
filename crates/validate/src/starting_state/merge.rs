//! Puts the starting values together, so that each has one value under whatever name it was given.
//!
//! The work is done *item* by item. A scalar variable has one item, and an array has one for each
//! index.
//!
//! The *starting values* are those that the user gives variables at the start of a flight, with
//! `--state` or, at a higher *priority*, with `--poke`. A variable may have an *implication*: a
//! function that the craft's script has set with `on_starting_value`. It returns the values of
//! other variables that go with the given one, and those are *implied*.

use std::collections::{BTreeMap, BTreeSet};

use flatsat_base::{Error, Result, refuse};
use flatsat_executive::{Craft, Simulation};
use flatsat_formats::text::shown;
use flatsat_kernel::{Handle, Value};

use super::{Source, is_same_value};

/// A starting value that fits its variable.
pub struct Assignment {
    pub path: String,
    pub handle: Handle,
    /// The handle and the value of each item.
    items: Vec<(Handle, Value)>,
    is_list: bool,
    pub source: Source,
    /// If the user has not given this value: the path of the given value that it goes with.
    pub implied_by: Option<String>,
}

impl Assignment {
    pub fn new(craft: &Craft, path: &str, value: Value, source: Source) -> Result<Self> {
        let machine = &craft.machine;
        let handle = craft.handle(path)?;
        let variable = machine.variable(handle);
        if !variable.is_writable() && variable.starting.implication.is_none() {
            refuse!("it can only be read");
        }
        let is_list = matches!(value, Value::List(_));
        // `fit` splits the value into items of the variable's type, and `admit_within` checks each
        // against the variable's range.
        let mut items = Vec::new();
        for (item, value) in machine.items_from(handle).zip(machine.fit(handle, value)?) {
            let value = variable
                .value_type
                .admit_within(variable.range.as_ref(), value)?;
            items.push((item, value));
        }
        if items.is_empty() {
            refuse!("the list is empty");
        }
        Ok(Self {
            path: path.into(),
            handle,
            items,
            is_list,
            source,
            implied_by: None,
        })
    }

    /// Names what the user has written for it.
    fn description(&self) -> String {
        let path = shown(self.implied_by.as_ref().unwrap_or(&self.path));
        match &self.source {
            Source::Line(location) => format!("`{path}` on line {}", location.line),
            Source::Packets(_) => format!("`{path}`"),
            Source::Poke => format!("--poke `{path}`"),
        }
    }
}

/// The value that an item is to have.
struct DecidedItem {
    value: Value,
    /// The index of the assignment that has decided it.
    assignment: usize,
}

/// All the assignments, and the value that each item has in the end.
#[derive(Default)]
pub struct MergedState {
    assignments: Vec<Assignment>,
    items: BTreeMap<Handle, DecidedItem>,
}

impl MergedState {
    /// Adds a value that the user has given. Those of `--state` must be added first.
    pub fn add_given(&mut self, assignment: Assignment) -> Result<()> {
        for (item, _) in &assignment.items {
            if let Some(earlier) = self.deciding_assignment(*item)
                && earlier.source.priority() == assignment.source.priority()
            {
                refuse!("it is given twice, first as {}", earlier.description());
            }
        }
        self.add(assignment.items.clone(), assignment);
        Ok(())
    }

    fn add(&mut self, decided_items: Vec<(Handle, Value)>, assignment: Assignment) {
        let index = self.assignments.len();
        for (item, value) in decided_items {
            self.items.insert(
                item,
                DecidedItem {
                    value,
                    assignment: index,
                },
            );
        }
        self.assignments.push(assignment);
    }

    /// Adds the values that the craft's `on_starting_value` functions return. Those that go with a
    /// `--poke` are added first, since they may override others.
    pub fn add_implied(&mut self, simulation: &mut Simulation) -> Result<()> {
        let mut given_paths = BTreeSet::new();
        for assignment in &self.assignments {
            given_paths.insert(simulation.craft.machine.path_of(assignment.handle.whole()));
        }
        let given_paths: Vec<String> = given_paths.into_iter().collect();

        let mut done_variables = BTreeSet::new();
        let mut errors = Vec::new();
        for index in (0..self.assignments.len()).rev() {
            if self.is_in_force(index)
                && done_variables.insert(self.assignments[index].handle.whole())
                && let Err(error) = self.add_implied_by(simulation, index, &given_paths)
            {
                let given = &self.assignments[index];
                errors.push(given.source.explain(&given.path, error));
            }
        }
        Error::gather(errors.into_iter().rev())
    }

    fn add_implied_by(
        &mut self,
        simulation: &mut Simulation,
        index: usize,
        given_paths: &[String],
    ) -> Result<()> {
        let variable = self.assignments[index].handle.whole();
        let declaration = simulation.craft.machine.variable(variable);
        let Some(implication) = declaration.starting.implication.clone() else {
            return Ok(());
        };
        let given_value = self.whole_value(&simulation.craft, variable);
        // `lend` lets the script's function act on this simulation.
        for (path, value) in simulation.lend(|| implication(given_value, given_paths))? {
            let given = &self.assignments[index];
            let mut implied =
                Assignment::new(&simulation.craft, &path, value, given.source.clone())
                    .map_err(|error| error.about(format!("`{}`", shown(&path))))?;
            implied.implied_by = Some(given.path.clone());
            self.add_one_implied(&simulation.craft, implied)?;
        }
        Ok(())
    }

    /// An implied value gives way to one of a higher priority, and must agree with one of the same.
    fn add_one_implied(&mut self, craft: &Craft, implied: Assignment) -> Result<()> {
        let priority = implied.source.priority();
        let mut decided_items = Vec::new();
        for (item, value) in &implied.items {
            match self.deciding_assignment(*item) {
                Some(other) if other.source.priority() > priority => {}
                Some(other) if other.source.priority() == priority => {
                    let other_value = &self.items[item].value;
                    if !is_same_value(craft.machine.variable(*item), other_value, value) {
                        let path = craft.machine.path_of(*item);
                        let other = other.description();
                        refuse!("it makes `{path}` {value}, and {other} makes that {other_value}");
                    }
                }
                _ => decided_items.push((*item, value.clone())),
            }
        }
        self.add(decided_items, implied);
        Ok(())
    }

    /// A variable's value, in which the items that were not given are as the craft now has them.
    fn whole_value(&self, craft: &Craft, variable: Handle) -> Value {
        let value_of = |item| match self.items.get(&item) {
            Some(decided) => decided.value.clone(),
            None => craft.machine.peek(item),
        };
        match craft.machine.variable(variable).length {
            Some(_) => Value::List(craft.machine.items_from(variable).map(value_of).collect()),
            None => value_of(variable),
        }
    }

    fn deciding_assignment(&self, item: Handle) -> Option<&Assignment> {
        let decided = self.items.get(&item)?;
        Some(&self.assignments[decided.assignment])
    }

    /// Whether an assignment still decides any of its items.
    fn is_in_force(&self, index: usize) -> bool {
        let mut items = self.assignments[index].items.iter();
        items.any(|(item, _)| self.items[item].assignment == index)
    }

    pub fn has(&self, item: Handle) -> bool {
        self.items.contains_key(&item)
    }

    /// Each assignment that has not been wholly overridden, with the value that its items have in
    /// the end.
    pub fn assignments_in_force(&self) -> Vec<(&Assignment, Value)> {
        let mut in_force = Vec::new();
        for (index, assignment) in self.assignments.iter().enumerate() {
            if !self.is_in_force(index) {
                continue;
            }
            let items = assignment.items.iter();
            let mut values: Vec<Value> = items
                .map(|(item, _)| self.items[item].value.clone())
                .collect();
            let value = if assignment.is_list {
                Value::List(values)
            } else {
                values.swap_remove(0)
            };
            in_force.push((assignment, value));
        }
        in_force
    }
}
