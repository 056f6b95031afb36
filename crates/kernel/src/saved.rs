//! A whole machine as plain data: its wiring by name, and its state.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value as Json};

use super::element::ElementId;
use super::log::{FaultKind, Policy};
use super::machine::{Machine, Settings};
use super::registry::Registry;
use super::schedule::Schedule;
use super::state::State;
use super::wiring::{Mapping, SpliceOptions};
use flatsat_base::time::Nanos;
use flatsat_base::{Error, Result};

/// All that [`Machine::restored`] needs, besides the kinds of element.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SavedMachine {
    pub seed: u64,
    elements: Vec<SavedElement>,
    splices: Vec<SavedSplice>,
    aliases: BTreeMap<String, String>,
    schedule: Schedule,
    slice: Option<Nanos>,
    policies: BTreeMap<FaultKind, Policy>,
    state: State,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct SavedElement {
    name: String,
    kind: String,
    options: Map<String, Json>,
    policies: BTreeMap<FaultKind, Policy>,
    warnings: BTreeMap<FaultKind, u32>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct SavedSplice {
    source: String,
    sink: String,
    latency: Nanos,
    mapping: Option<Mapping>,
}

fn by_kind<T>(values: [T; FaultKind::ALL.len()]) -> BTreeMap<FaultKind, T> {
    FaultKind::ALL.into_iter().zip(values).collect()
}

impl Machine {
    /// The craft as it stands, once its new elements have been started.
    pub fn saved(&mut self) -> Result<SavedMachine> {
        self.arrange();
        let elements =
            self.elements()
                .iter()
                .zip(&self.homes)
                .map(|(declaration, &(cell, local))| {
                    let conduct = self.cells[cell].live.residents[local].conduct;
                    SavedElement {
                        name: declaration.name.clone(),
                        kind: declaration.kind.clone(),
                        options: declaration.options.all().clone(),
                        policies: by_kind(conduct.policies),
                        warnings: by_kind(conduct.warnings),
                    }
                });
        let splices = self.splices().iter().map(|splice| SavedSplice {
            source: self.path(splice.source),
            sink: self.path(splice.sink),
            latency: splice.latency,
            mapping: splice.mapping,
        });
        Ok(SavedMachine {
            seed: self.settings.seed,
            elements: elements.collect(),
            splices: splices.collect(),
            aliases: self.names.aliases.clone(),
            schedule: self.schedule.clone(),
            slice: self.schedule_slice,
            policies: by_kind(self.default_conduct.policies),
            state: self.state()?,
        })
    }

    /// A machine that goes on as the saved one would have. Its seed is the saved one's.
    pub fn restored(saved: &SavedMachine, registry: Registry, settings: Settings) -> Result<Self> {
        let mut machine = Self::wired(saved, registry, settings)?;
        machine.set_state(&saved.state)?;
        Ok(machine)
    }

    /// A new machine with the first `count` of its elements, and the splices between those.
    pub fn unstarted(&mut self, count: usize) -> Result<Self> {
        let mut saved = self.saved()?;
        saved.elements.truncate(count);
        saved
            .elements
            .iter_mut()
            .for_each(|element| element.warnings.clear());
        let is_kept = |path: &str| self.port(path).is_ok_and(|end| end.element < count);
        saved
            .splices
            .retain(|splice| is_kept(&splice.source) && is_kept(&splice.sink));
        Self::wired(&saved, self.registry().clone(), self.settings)
    }

    fn wired(saved: &SavedMachine, registry: Registry, settings: Settings) -> Result<Self> {
        let mut machine = Self::new(
            registry,
            Settings {
                seed: saved.seed,
                ..settings
            },
        );
        saved
            .policies
            .iter()
            .for_each(|(&kind, &policy)| machine.set_policy(kind, policy, None));
        for element in &saved.elements {
            let id = machine.create(&element.kind, &element.name, element.options.clone())?;
            let conduct = &mut machine.cells[id].live.residents[0].conduct;
            element
                .policies
                .iter()
                .for_each(|(&kind, &policy)| conduct.policies[kind as usize] = policy);
            element
                .warnings
                .iter()
                .for_each(|(&kind, &count)| conduct.warnings[kind as usize] = count);
        }
        for SavedSplice {
            source,
            sink,
            latency,
            mapping,
        } in &saved.splices
        {
            let (at, size, offset) = (
                mapping.map(|it| it.at),
                mapping.map(|it| it.size),
                mapping.map(|it| it.offset),
            );
            machine.splice(
                source,
                sink,
                SpliceOptions {
                    at,
                    size,
                    offset,
                    latency: Some(*latency),
                },
            )?;
        }
        machine.names.aliases = saved.aliases.clone();
        machine.schedule(saved.schedule.clone(), saved.slice)?;
        Ok(machine)
    }

    /// Takes on the state and the seed of a craft, to whose wiring this one may have added. What has been added starts
    /// at that craft's instant. Gives the counterpart of each of its elements.
    pub fn continue_from(&mut self, other: &Self) -> Result<Vec<ElementId>> {
        let elements = |machine: &Self| {
            let named = |element: &super::Declaration| {
                (format!("the {} `{}`", element.kind, element.name), ())
            };
            Vec::from_iter(machine.elements().iter().map(named))
        };
        let splices = |machine: &Self| {
            let named = |splice: &super::Splice| {
                let (source, sink) = (machine.path(splice.source), machine.path(splice.sink));
                (
                    format!("the splice of `{source}` to `{sink}`"),
                    (splice.latency, splice.mapping),
                )
            };
            Vec::from_iter(machine.splices().iter().map(named))
        };
        let elements = counterparts(&elements(other), &elements(self))?;
        let splices = counterparts(&splices(other), &splices(self))?;
        self.settings.seed = other.settings.seed;
        self.set_state(
            &self
                .state()?
                .continued_from(other.state()?, &elements, &splices),
        )?;
        self.arranged = false;
        self.arranged_splices = splices.into_iter().collect();
        self.arrange();
        Ok(elements)
    }
}

/// The position in `whole` of each part of a wiring, all of which must be there in the same order.
fn counterparts<T: PartialEq>(parts: &[(String, T)], whole: &[(String, T)]) -> Result<Vec<usize>> {
    let mut candidates = whole.iter().enumerate();
    let counterpart =
        |part: &(String, T)| match candidates.find(|(_, candidate)| *candidate == part) {
            Some((position, _)) => Ok(position),
            None => Err(Error::new(format!(
                "it is of a craft with other wiring: they differ from {} on",
                part.0
            ))),
        };
    parts.iter().map(counterpart).collect()
}
