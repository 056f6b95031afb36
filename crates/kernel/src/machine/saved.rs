//! A whole machine as plain data: its wiring by name, and its state. A checkpoint stores this.
//!
//! A *splice* is a connection between two ports. A *fault* here is a mistake of the guest (the
//! emulated software), such as a write to read-only memory. Its *policy* says whether it is
//! ignored, logged or halts the craft.

use std::collections::BTreeMap;

use flatsat_base::time::Nanos;
use flatsat_base::{Result, refuse};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value as Json};

use super::{Machine, Settings, State};
use crate::element::ElementId;
use crate::log::{FaultKind, Policy};
use crate::registry::Registry;
use crate::schedule::Schedule;
use crate::wiring::{Mapping, Splice, SpliceOptions};

/// All that [`Machine::restored`] needs, besides the kinds of element.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SavedMachine {
    /// The seed of the random streams. Changing it gives the restored craft different random
    /// numbers.
    pub seed: u64,
    elements: Vec<SavedElement>,
    splices: Vec<SavedSplice>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    removed_splices: Vec<SavedSplice>,
    aliases: BTreeMap<String, String>,
    schedule: Schedule,
    /// The longest simulated time before the threads wait for each other, if the schedule gave one.
    slice: Option<Nanos>,
    /// The policies for elements that are yet to be created.
    policies: BTreeMap<FaultKind, Policy>,
    state: State,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct SavedElement {
    name: String,
    kind: String,
    options: Map<String, Json>,
    policies: BTreeMap<FaultKind, Policy>,
    /// How many warnings of each kind have been logged.
    warnings: BTreeMap<FaultKind, u32>,
}

/// A splice, with its ports by their paths.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct SavedSplice {
    source: String,
    sink: String,
    latency: Nanos,
    /// The addresses, if the splice carries reads and writes.
    mapping: Option<Mapping>,
}

impl SavedSplice {
    fn options(&self) -> SpliceOptions {
        SpliceOptions {
            at: self.mapping.map(|mapping| mapping.at),
            size: self.mapping.map(|mapping| mapping.size),
            offset: self.mapping.map(|mapping| mapping.offset),
            latency: Some(self.latency),
        }
    }
}

fn by_fault_kind<T>(values: [T; FaultKind::ALL.len()]) -> BTreeMap<FaultKind, T> {
    FaultKind::ALL.into_iter().zip(values).collect()
}

impl Machine {
    /// The whole craft as it stands, once its new elements have been started.
    pub fn saved(&mut self) -> Result<SavedMachine> {
        self.arrange();
        Ok(SavedMachine {
            seed: self.settings.seed,
            elements: (0..self.elements().len())
                .map(|id| self.saved_element(id))
                .collect(),
            splices: self.saved_splices(),
            removed_splices: self.removed_splices.clone(),
            aliases: self.names.aliases.clone(),
            schedule: self.schedule.clone(),
            slice: self.schedule_slice,
            policies: by_fault_kind(self.default_fault_handling.policies),
            state: self.state()?,
        })
    }

    fn saved_element(&self, id: ElementId) -> SavedElement {
        let declaration = &self.wiring.elements[id];
        let faults = self.instance(id).faults;
        SavedElement {
            name: declaration.name.clone(),
            kind: declaration.kind.clone(),
            options: declaration.options.all().clone(),
            policies: by_fault_kind(faults.policies),
            warnings: by_fault_kind(faults.warnings),
        }
    }

    pub(super) fn saved_splice(&self, splice: &Splice) -> SavedSplice {
        SavedSplice {
            source: self.path(splice.source),
            sink: self.path(splice.sink),
            latency: splice.latency,
            mapping: splice.mapping,
        }
    }

    fn saved_splices(&self) -> Vec<SavedSplice> {
        let splices = self.splices().iter();
        splices.map(|splice| self.saved_splice(splice)).collect()
    }

    /// A machine that goes on as the saved one would have. The saved seed overrides the settings'.
    pub fn restored(saved: &SavedMachine, registry: Registry, settings: Settings) -> Result<Self> {
        let mut machine = Self::wired_like(saved, registry, settings)?;
        machine.set_state(&saved.state)?;
        Ok(machine)
    }

    /// A new machine, at the instant 0, with fresh copies of the first `count` of this one's
    /// elements and with the splices between those. It shares this machine's resources.
    pub fn fresh_copy(&mut self, count: usize) -> Result<Self> {
        let mut saved = self.saved()?;
        saved.elements.truncate(count);
        for element in &mut saved.elements {
            element.warnings.clear();
        }
        let is_kept = |path: &str| self.port(path).is_ok_and(|end| end.element < count);
        saved
            .splices
            .retain(|splice| is_kept(&splice.source) && is_kept(&splice.sink));
        let mut copy = Self::wired_like(&saved, self.registry.clone(), self.settings)?;
        copy.use_resources(self.resources.clone());
        Ok(copy)
    }

    /// A new machine with everything of `saved` but its state.
    fn wired_like(saved: &SavedMachine, registry: Registry, settings: Settings) -> Result<Self> {
        let mut machine = Self::new(
            registry,
            Settings {
                seed: saved.seed,
                ..settings
            },
        );
        for (&kind, &policy) in &saved.policies {
            // With `None`, the policy applies to all elements, present and future.
            machine.set_policy(kind, policy, None);
        }
        for element in &saved.elements {
            let id = machine.create(&element.kind, &element.name, element.options.clone())?;
            let faults = &mut machine.instance_mut(id).faults;
            for (&kind, &policy) in &element.policies {
                faults.policies[kind as usize] = policy;
            }
            for (&kind, &count) in &element.warnings {
                faults.warnings[kind as usize] = count;
            }
        }
        for splice in &saved.splices {
            machine.splice(&splice.source, &splice.sink, splice.options())?;
        }
        machine.removed_splices = saved.removed_splices.clone();
        machine.names.aliases = saved.aliases.clone();
        machine.schedule(saved.schedule.clone(), saved.slice)?;
        Ok(machine)
    }

    /// Takes on the state and the seed of an `earlier` craft. This craft must have all the earlier
    /// craft's elements and splices, and may have more. What has been added starts at the earlier
    /// craft's instant, and a splice that the earlier craft has lost is removed from this one too.
    /// Gives the position in this craft of each of the earlier craft's elements.
    pub fn continue_from(&mut self, earlier: &Self) -> Result<Vec<ElementId>> {
        let earlier_splices = earlier.saved_splices();
        for removed in &earlier.removed_splices {
            let is_removed = |splice: &Splice| self.saved_splice(splice) == *removed;
            if !earlier_splices.contains(removed)
                && let Some(position) = self.splices().iter().position(is_removed)
            {
                self.unsplice(position);
            }
        }
        let elements = find_in_order(
            earlier.elements(),
            self.elements(),
            |old, new| old.kind == new.kind && old.name == new.name,
            |element| format!("the {} `{}`", element.kind, element.name),
        )?;
        let splices = find_in_order(
            &earlier_splices,
            &self.saved_splices(),
            PartialEq::eq,
            |splice| format!("the splice of `{}` to `{}`", splice.source, splice.sink),
        )?;
        self.settings.seed = earlier.settings.seed;
        let state = self
            .state()?
            .continued_from(earlier.state()?, &elements, &splices);
        self.set_state(&state)?;
        // Arranging again starts the added elements, and sends the value that each added splice's
        // source holds.
        self.is_arranged = false;
        self.connected_splices = splices.into_iter().collect();
        self.arrange();
        Ok(elements)
    }
}

/// The position in `whole` of each of the `parts`, all of which must be there in the same order.
/// `describe` names the first part that is not, for the error.
fn find_in_order<T>(
    parts: &[T],
    whole: &[T],
    is_same: impl Fn(&T, &T) -> bool,
    describe: impl Fn(&T) -> String,
) -> Result<Vec<usize>> {
    let mut candidates = whole.iter().enumerate();
    let mut positions = Vec::new();
    for part in parts {
        match candidates.find(|(_, candidate)| is_same(part, candidate)) {
            Some((position, _)) => positions.push(position),
            None => refuse!(
                "it is of a craft with other wiring: they differ from {} on",
                describe(part)
            ),
        }
    }
    Ok(positions)
}
