//! Puts the starting values together, item by item, so that each item has one value under whatever name it was given.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use super::{Settings, is_same};
use flatsat_base::refuse;
use flatsat_base::{Error, Result, SourceLocation};
use flatsat_executive::{Craft, Simulation};
use flatsat_formats::text::shown;
use flatsat_kernel::{Handle, Value};

/// Where a value was given.
#[derive(Clone)]
pub enum Source {
    Line(SourceLocation),
    Packets(PathBuf),
    Poke,
}

impl Source {
    /// `--poke` overrides `--state`.
    fn rank(&self) -> u8 {
        matches!(self, Self::Poke).into()
    }

    /// Says of an error which value it is about, and where that was given.
    pub fn blame(&self, path: &str, error: Error) -> Error {
        let path = shown(path);
        match self {
            // The place of a craft's own refusal is in its script, and the user's line matters more.
            Self::Line(place) => error
                .cited()
                .about(format!("cannot set `{path}`"))
                .or_at(place),
            Self::Packets(file) => error
                .cited()
                .about(format!("{}: cannot set `{path}`", file.display())),
            Self::Poke => error.cited().about(format!("cannot poke `{path}`")),
        }
    }
}

/// A value that fits its variable.
pub struct Setting {
    pub path: String,
    pub handle: Handle,
    /// The handle and the value of each item, of which a scalar has one.
    items: Vec<(Handle, Value)>,
    is_list: bool,
    pub source: Source,
    /// The path of the given value with which it goes, if it was not given itself.
    pub implied_by: Option<String>,
}

impl Setting {
    pub fn new(craft: &Craft, path: &str, value: Value, source: Source) -> Result<Self> {
        let machine = &craft.machine;
        let handle = craft.handle(path)?;
        let variable = machine.variable(handle);
        if !variable.is_writable() && variable.starting.implication.is_none() {
            refuse!("it can only be read");
        }
        let is_list = matches!(value, Value::List(_));
        let mut items = Vec::new();
        for (item, value) in machine.items_from(handle).zip(machine.fit(handle, value)?) {
            items.push((
                item,
                variable
                    .value_type
                    .admit_within(variable.range.as_ref(), value)?,
            ));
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

    fn description(&self) -> String {
        let path = shown(self.implied_by.as_ref().unwrap_or(&self.path));
        match &self.source {
            Source::Line(place) => format!("`{path}` on line {}", place.line),
            Source::Packets(_) => format!("`{path}`"),
            Source::Poke => format!("--poke `{path}`"),
        }
    }
}

#[derive(Default)]
pub struct Merged {
    all: Vec<Setting>,
    /// For each item: the position of the setting that decides it, and its value.
    items: BTreeMap<Handle, (usize, Value)>,
}

impl Merged {
    /// Adds a setting. The settings of `--state` must be added first.
    pub fn add_given(&mut self, setting: Setting) -> Result<()> {
        for (item, _) in &setting.items {
            if let Some(earlier) = self
                .decider(*item)
                .filter(|earlier| earlier.source.rank() == setting.source.rank())
            {
                refuse!("it is given twice, first as {}", earlier.description());
            }
        }
        for (item, value) in &setting.items {
            self.items.insert(*item, (self.all.len(), value.clone()));
        }
        self.all.push(setting);
        Ok(())
    }

    /// Adds the values that the craft's `on_starting_value` functions give. Those that go with a `--poke` come first,
    /// since they may override others.
    pub fn add_implied(&mut self, simulation: &mut Simulation) -> Result<()> {
        let mut given_paths = BTreeSet::new();
        for setting in &self.all {
            given_paths.insert(simulation.craft.machine.path_of(setting.handle.whole()));
        }
        let given_paths = Vec::from_iter(given_paths);
        let mut done = BTreeSet::new();
        let mut errors = Vec::new();
        for position in (0..self.all.len()).rev() {
            if self.decides_any(position)
                && done.insert(self.all[position].handle.whole())
                && let Err(error) = self.add_implied_by(simulation, position, &given_paths)
            {
                errors.push(
                    self.all[position]
                        .source
                        .blame(&self.all[position].path, error),
                );
            }
        }
        Error::gather(errors.into_iter().rev())
    }

    fn add_implied_by(
        &mut self,
        simulation: &mut Simulation,
        position: usize,
        given_paths: &[String],
    ) -> Result<()> {
        let whole = self.all[position].handle.whole();
        let craft = &simulation.craft;
        let Some(implication) = craft.machine.variable(whole).starting.implication.clone() else {
            return Ok(());
        };
        let value = self.whole_value(craft, whole);
        for (path, value) in simulation.lend(|| implication(value, given_paths))? {
            let craft = &simulation.craft;
            let setting = Setting::new(craft, &path, value, self.all[position].source.clone());
            let mut setting =
                setting.map_err(|error| error.about(format!("`{}`", shown(&path))))?;
            setting.implied_by = Some(self.all[position].path.clone());
            self.add_one_implied(craft, setting)?;
        }
        Ok(())
    }

    fn add_one_implied(&mut self, craft: &Craft, setting: Setting) -> Result<()> {
        let mut decided = Vec::new();
        for (item, value) in &setting.items {
            match self
                .decider(*item)
                .filter(|other| other.source.rank() >= setting.source.rank())
            {
                None => decided.push((*item, (self.all.len(), value.clone()))),
                Some(other) if other.source.rank() > setting.source.rank() => {}
                Some(_) if is_same(craft.machine.variable(*item), &self.items[item].1, value) => {}
                Some(other) => refuse!(
                    "it makes `{}` {value}, and {} makes that {}",
                    craft.machine.path_of(*item),
                    other.description(),
                    self.items[item].1
                ),
            }
        }
        self.items.extend(decided);
        self.all.push(setting);
        Ok(())
    }

    /// A variable's value, with the items that were not given as they now are.
    fn whole_value(&self, craft: &Craft, whole: Handle) -> Value {
        let value_of = |item| {
            self.items
                .get(&item)
                .map_or_else(|| craft.machine.peek(item), |(_, value)| value.clone())
        };
        match craft.machine.variable(whole).length {
            Some(_) => Value::List(craft.machine.items_from(whole).map(value_of).collect()),
            None => value_of(whole),
        }
    }

    fn decider(&self, item: Handle) -> Option<&Setting> {
        self.items
            .get(&item)
            .map(|(position, _)| &self.all[*position])
    }

    fn decides_any(&self, position: usize) -> bool {
        self.all[position]
            .items
            .iter()
            .any(|(item, _)| self.items[item].0 == position)
    }

    pub fn has(&self, item: Handle) -> bool {
        self.items.contains_key(&item)
    }

    /// Each setting that has not been wholly overridden, with the value that its items have in the end.
    pub fn in_force(&self) -> Vec<(&Setting, Value)> {
        let mut in_force = Vec::new();
        for (position, setting) in self.all.iter().enumerate() {
            if self.decides_any(position) {
                let mut values: Vec<_> = setting
                    .items
                    .iter()
                    .map(|(item, _)| self.items[item].1.clone())
                    .collect();
                in_force.push((
                    setting,
                    if setting.is_list {
                        Value::List(values)
                    } else {
                        values.swap_remove(0)
                    },
                ));
            }
        }
        in_force
    }

    pub fn settings(&self) -> Settings {
        self.in_force()
            .into_iter()
            .map(|(setting, value)| (setting.path.clone(), value))
            .collect()
    }
}
