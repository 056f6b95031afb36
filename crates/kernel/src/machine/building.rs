//! Building a craft: creating elements, splicing their ports, and setting the schedule and the
//! fault policies. All of it can also be done between runs.
//!
//! To *splice* two ports is to connect them. A *fault* here is a mistake of the guest (the emulated
//! software), such as a write to read-only memory. Its *policy* says whether it is ignored, logged
//! or halts the craft. A *cell* is a group of elements that one thread runs together.

use flatsat_base::time::{NEVER, Nanos};
use flatsat_base::{Error, Result, refuse};
use serde_json::{Map, Value as Json};

use super::Machine;
use crate::blueprint::{Spec, Storage};
use crate::cell::layout::{self, DetachedElement, Location};
use crate::cell::{self, Instance, KeptState};
use crate::element::ElementId;
use crate::log::{FaultKind, Policy};
use crate::memory::{Image, MAX_MEMORY_BYTES};
use crate::port::PortType;
use crate::schedule::Schedule;
use crate::wiring::{Declaration, Splice, SpliceOptions, Wiring};

const MAX_ELEMENTS: usize = 4_096;
const MAX_SPLICES: usize = 16_384;

/// The most bytes that the windows of a craft's processors can have together. A window is the array
/// or the page tables through which a processor reaches its address space without calling the
/// kernel.
const MAX_WINDOW_BYTES: usize = 256 << 20;

/// The size of an element's contents in bytes, which is 0 unless it is a memory.
fn memory_bytes(spec: &Spec) -> usize {
    spec.storage.map_or(0, Storage::size_in_bytes)
}

impl Wiring {
    /// The bytes of all the memories.
    pub(super) fn memory_bytes(&self) -> usize {
        self.elements
            .iter()
            .map(|element| memory_bytes(&element.spec))
            .sum()
    }

    /// The bytes of all the processors' windows.
    pub(super) fn window_bytes(&self) -> usize {
        self.elements
            .iter()
            .map(|element| cell::window_bytes(&element.spec))
            .sum()
    }

    /// Checks that the craft has room for one more element.
    fn check_room(&self, name: &str, spec: &Spec) -> Result<()> {
        if self.elements.len() == MAX_ELEMENTS {
            refuse!("`{name}` takes the craft past its limit of {MAX_ELEMENTS} elements");
        }
        if self.memory_bytes() + memory_bytes(spec) > MAX_MEMORY_BYTES {
            refuse!(
                "`{name}` takes the craft past its limit of {} MiB of memory",
                MAX_MEMORY_BYTES >> 20
            );
        }
        if cell::window_bytes(spec) > MAX_WINDOW_BYTES - self.window_bytes() {
            refuse!(
                "`{name}` takes the craft past its limit of {} MiB for its processors' address \
                 spaces",
                MAX_WINDOW_BYTES >> 20
            );
        }
        Ok(())
    }
}

impl Machine {
    /// Makes an element called `name`, of a kind that is in the registry.
    pub fn create(
        &mut self,
        kind: &str,
        name: &str,
        options: Map<String, Json>,
    ) -> Result<ElementId> {
        self.names.check_new(name)?;
        let (blueprint, options) = self
            .registry
            .kind(kind)?
            .make(options)
            .map_err(|error| error.about(format!("{kind} `{name}`")))?;
        let spec = blueprint.spec;
        self.wiring.check_room(name, &spec)?;
        let instance = Instance {
            element: Some(blueprint.element),
            kept: KeptState {
                held: vec![None; spec.ports.len()],
                ..KeptState::default()
            },
            faults: self.default_fault_handling,
        };
        let element = DetachedElement {
            instance,
            timer: NEVER,
            contents: Image::zeros(memory_bytes(&spec)),
        };

        let id = self.wiring.elements.len();
        self.wiring.elements.push(Declaration {
            name: name.into(),
            kind: kind.into(),
            options,
            spec,
        });
        self.names.add_element(name, id);
        let index = self.cells.len();
        let cell = layout::temporary_cell(&self.wiring, self.settings.seed, id, index, element);
        self.cells.push(Box::new(cell));
        self.locations.push(Location {
            cell: index,
            local: 0,
        });
        self.note_rewiring();
        Ok(id)
    }

    /// Makes `name` another name for the element, assembly, port or variable at `path`.
    pub fn alias(&mut self, name: &str, path: &str) -> Result<()> {
        self.names.add_alias(name, path, &self.wiring)
    }

    /// Joins two ports, whose paths are given in either order.
    pub fn splice(&mut self, first: &str, second: &str, options: SpliceOptions) -> Result<()> {
        let about = |error: Error| error.about(format!("cannot splice `{first}` to `{second}`"));
        if self.wiring.splices.len() == MAX_SPLICES {
            let message = format!("a craft has at most {MAX_SPLICES} splices");
            return Err(about(Error::new(message)));
        }
        let first_end = self.port(first).map_err(about)?;
        let second_end = self.port(second).map_err(about)?;
        let splice = self.wiring.check_splice(first_end, second_end, options)?;
        self.wiring.splices.push(splice);
        self.note_rewiring();
        Ok(())
    }

    /// The position in [`Machine::splices`] of the earliest splice between two ports.
    pub fn find_splice(&self, first: &str, second: &str) -> Result<usize> {
        let ends = (self.port(first)?, self.port(second)?);
        let joins_them = |splice: &Splice| {
            ends == (splice.source, splice.sink) || ends == (splice.sink, splice.source)
        };
        match self.splices().iter().position(joins_them) {
            Some(position) => Ok(position),
            None => refuse!("`{first}` and `{second}` are not spliced to each other"),
        }
    }

    /// Cuts the splice at `position` in two, to put an element such as a tap (which logs or
    /// corrupts what passes) into it. The splice then leads into the port `inlet`, and on from the
    /// port `outlet` to where it went.
    pub fn interpose(&mut self, position: usize, inlet: &str, outlet: &str) -> Result<()> {
        let inlet = self.port(inlet)?;
        let outlet = self.port(outlet)?;
        // The original splice is taken out while the two halves are checked, because they would
        // clash with it.
        let whole = self.wiring.splices.remove(position);
        let (to_inlet, from_outlet) = options_of_halves(&whole, &self.wiring.port(inlet).carries);
        let first_half = self.wiring.check_splice(whole.source, inlet, to_inlet);
        let second_half = self.wiring.check_splice(outlet, whole.sink, from_outlet);
        self.wiring.splices.insert(position, whole);
        let first_half = first_half?;
        let second_half = second_half?;
        self.wiring.splices[position] = first_half;
        self.wiring.splices.push(second_half);
        self.note_rewiring();
        // The inlet must be told what the source holds.
        self.connected_splices.remove(&position);
        Ok(())
    }

    /// Sets the schedule, which says which cells may run at once, and optionally the
    /// [slice](crate::Settings::slice).
    pub fn schedule(&mut self, schedule: Schedule, slice: Option<Nanos>) -> Result<()> {
        self.flatten_schedule(&schedule, &layout::locate_elements(&self.wiring))?;
        self.schedule = schedule;
        self.schedule_slice = slice;
        self.phases = None;
        Ok(())
    }

    /// Sets what happens when the emulated software makes a kind of mistake. It applies to the
    /// `elements` that are given or, with `None`, to all present and future ones.
    pub fn set_policy(&mut self, kind: FaultKind, policy: Policy, elements: Option<&[ElementId]>) {
        if elements.is_none() {
            self.default_fault_handling.policies[kind as usize] = policy;
        }
        for id in 0..self.locations.len() {
            if elements.is_none_or(|elements| elements.contains(&id)) {
                self.instance_mut(id).faults.policies[kind as usize] = policy;
            }
        }
        self.run_state.forget_replay_start();
    }
}

/// The options for the two halves of a splice. The first keeps the latency and the master's
/// addresses, and the second keeps the offset into the target.
fn options_of_halves(whole: &Splice, carries: &PortType) -> (SpliceOptions, SpliceOptions) {
    let mut first = SpliceOptions {
        latency: Some(whole.latency),
        ..SpliceOptions::default()
    };
    let mut second = SpliceOptions::default();
    if let Some(mapping) = whole.mapping {
        first.at = Some(mapping.at);
        first.size = Some(mapping.size);
        second.offset = Some(mapping.offset);
        second.size = Some(mapping.size);
    } else if let PortType::Bus { .. } = carries {
        // Both halves of a bus need a latency. Together they take as long as the whole did.
        first.latency = Some(whole.latency - whole.latency / 2);
        second.latency = Some(whole.latency / 2);
    }
    (first, second)
}
