//! The machine, and the building of a craft in it.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Map, Value as Json};

use super::cell::{Conduct, Envelope, EventSource, Ledger, Resident};
use super::crew::{Cells, Crew};
use super::element::ElementId;
use super::engine::{Engine, Stats};
use super::input::Input;
use super::layout::{self, Home, Part};
use super::log::{FaultKind, Policy, ProbeId, Record};
use super::names::Names;
use super::probes::Probe;
use super::registry::Registry;
use super::run::Runner;
use super::schedule::{Phase, Schedule};
use super::variable::{Handle, Variable};
use super::wiring::{Declaration, End, Link, Splice, SpliceOptions, Wiring};
use flatsat_base::refuse;
use flatsat_base::time::{NEVER, Nanos};
use flatsat_base::{Error, Result};

const MAX_ELEMENTS: usize = 4_096;
const MAX_SPLICES: usize = 16_384;
/// Bytes in all the memories and processors' windows of a craft.
const MAX_MEMORY: usize = 128 << 20;

/// How a machine runs. Only the seed changes the answer.
#[derive(Clone, Copy, Debug)]
pub struct Settings {
    pub threads: usize,
    /// The longest time between two rendezvous of all cells. It overrides the schedule's.
    pub slice: Option<Nanos>,
    pub seed: u64,
    pub engine: Engine,
    /// Hands even the smallest round to the threads, to test and measure them.
    pub share_every_round: bool,
}

impl Default for Settings {
    fn default() -> Self {
        let threads = std::thread::available_parallelism().map_or(1, usize::from);
        Self {
            threads,
            slice: None,
            seed: 0,
            engine: Engine::default(),
            share_every_round: false,
        }
    }
}

/// A craft, standing at an instant.
pub struct Machine {
    registry: Registry,
    pub(super) names: Names,
    pub(super) settings: Settings,
    pub(super) wiring: Wiring,
    pub(super) now: Nanos,
    pub(super) cells: Cells,
    pub(super) homes: Vec<Home>,
    /// The cells match the wiring.
    pub(super) arranged: bool,
    revision: u64,
    /// The splices whose sinks have been told what their sources hold.
    pub(super) arranged_splices: BTreeSet<usize>,
    pub(super) schedule: Schedule,
    pub(super) schedule_slice: Option<Nanos>,
    /// `None` until the craft has been checked as it now is.
    pub(super) phases: Option<Vec<Phase>>,
    pub(super) probes: BTreeMap<ProbeId, Probe>,
    pub(super) next_probe: ProbeId,
    pub(super) default_conduct: Conduct,
    /// What has been done to it from outside, if somebody has asked.
    pub(super) inputs: Option<Vec<Input>>,
    /// Records made between runs, in their order.
    pub(super) records: Vec<Record>,
    pub(super) crew: Crew,
    pub(super) runner: Runner,
    pub(super) stats: Stats,
    pub(super) last_folios: Option<Vec<Vec<super::snapshot::Folio>>>,
}

impl Machine {
    pub fn new(registry: Registry, settings: Settings) -> Self {
        Self {
            registry,
            names: Names::default(),
            settings,
            wiring: Wiring::default(),
            now: 0,
            cells: Vec::new(),
            homes: Vec::new(),
            arranged: true,
            revision: 0,
            inputs: None,
            arranged_splices: BTreeSet::new(),
            schedule: Schedule::Parallel(Vec::new()),
            schedule_slice: None,
            phases: None,
            probes: BTreeMap::new(),
            next_probe: 0,
            default_conduct: Conduct::default(),
            records: Vec::new(),
            crew: Crew::new(settings.threads, settings.share_every_round),
            runner: Runner::default(),
            stats: Stats::default(),
            last_folios: None,
        }
    }

    pub fn registry(&mut self) -> &mut Registry {
        &mut self.registry
    }

    pub fn now(&self) -> Nanos {
        self.now
    }

    pub fn settings(&self) -> Settings {
        self.settings
    }

    /// Changes whenever the wiring does, or a state is taken on.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// The instant of the first event that is pending.
    pub fn next_event(&self) -> Nanos {
        self.cells
            .iter()
            .map(|cell| cell.next().1)
            .fold(NEVER, Nanos::min)
    }

    /// Each other name, with the path that it stands for.
    pub fn aliases(&self) -> &BTreeMap<String, String> {
        &self.names.aliases
    }

    /// The elements, in the order of their creation.
    pub fn elements(&self) -> &[Declaration] {
        &self.wiring.elements
    }

    pub fn splices(&self) -> &[Splice] {
        &self.wiring.splices
    }

    pub fn element(&self, name: &str) -> Result<ElementId> {
        self.names.element(name)
    }

    /// The element called `name`, or all those whose names go on from it with a dot.
    pub fn group(&self, name: &str) -> Result<Vec<ElementId>> {
        self.names.group(name)
    }

    pub fn port(&self, path: &str) -> Result<End> {
        self.names.port(path, &self.wiring)
    }

    /// The path of a port.
    pub fn path(&self, end: End) -> String {
        self.wiring.path(end)
    }

    /// Resolves a path such as `cpu.r[3]`.
    pub fn handle(&self, path: &str) -> Result<Handle> {
        self.names.variable(path, &self.wiring)
    }

    /// The path of a variable, with no alias in it.
    pub fn path_of(&self, handle: Handle) -> String {
        let index = handle
            .index
            .map(|index| format!("[{index}]"))
            .unwrap_or_default();
        format!(
            "{}.{}{index}",
            self.wiring.elements[handle.element].name,
            self.variable(handle).name
        )
    }

    pub fn variable(&self, handle: Handle) -> &Variable {
        &self.wiring.elements[handle.element].spec.variables[handle.variable]
    }

    /// Makes `name` another name for an element, an assembly, a port or a variable.
    pub fn alias(&mut self, name: &str, path: &str) -> Result<()> {
        self.names.alias(name, path, &self.wiring)
    }

    /// Bytes of the craft's memories and of its processors' windows.
    pub fn memory_size(&self) -> usize {
        self.cells
            .iter()
            .map(|cell| cell.live.memory.size_in_bytes())
            .sum()
    }

    pub fn create(
        &mut self,
        kind: &str,
        name: &str,
        options: Map<String, Json>,
    ) -> Result<ElementId> {
        self.names.check_new(name)?;
        let made = self.registry.kind(kind)?.make(options);
        let (mut blueprint, options) =
            made.map_err(|error| error.about(format!("{kind} `{name}`")))?;
        blueprint.spec.add_health_variables();
        blueprint
            .spec
            .check()
            .map_err(|error| error.about(format!("{kind} `{name}`")))?;
        let bytes = blueprint.spec.storage.map_or(0, |storage| {
            storage.size as usize * usize::from(storage.width / 8)
        });
        let id = self.wiring.elements.len();
        if id == MAX_ELEMENTS || self.memory_size() + bytes > MAX_MEMORY {
            refuse!(
                "`{name}` takes the craft past its limit of {MAX_ELEMENTS} elements or {} MiB of memory",
                MAX_MEMORY >> 20
            );
        }
        let ledger = Ledger {
            held: vec![None; blueprint.spec.ports.len()],
            ..Ledger::default()
        };
        let resident = Resident {
            element: Some(blueprint.element),
            ledger,
            conduct: self.default_conduct,
        };
        self.wiring.elements.push(Declaration {
            name: name.into(),
            kind: kind.into(),
            options,
            spec: blueprint.spec,
        });
        self.names.add(name, id);
        let (cell, part) = (
            self.cells.len(),
            Part {
                resident,
                timer: NEVER,
                contents: Vec::new(),
            },
        );
        self.cells.push(Box::new(layout::alone(
            &self.wiring,
            self.settings.seed,
            id,
            cell,
            part,
        )));
        self.homes.push((cell, 0));
        self.rewired();
        Ok(id)
    }

    /// Joins two ports, given in either order.
    pub fn splice(&mut self, a: &str, b: &str, options: SpliceOptions) -> Result<()> {
        let about = |error: Error| error.about(format!("cannot splice `{a}` to `{b}`"));
        if self.wiring.splices.len() == MAX_SPLICES {
            return Err(about(Error::new(format!(
                "a craft has at most {MAX_SPLICES} splices"
            ))));
        }
        let splice = self.wiring.check(
            self.port(a).map_err(about)?,
            self.port(b).map_err(about)?,
            options,
        )?;
        self.wiring.splices.push(splice);
        self.rewired();
        Ok(())
    }

    /// The position in [`Machine::splices`] of the first splice between two ports.
    pub fn find_splice(&self, a: &str, b: &str) -> Result<usize> {
        let ends = (self.port(a)?, self.port(b)?);
        let found = self
            .splices()
            .iter()
            .position(|s| ends == (s.source, s.sink) || ends == (s.sink, s.source));
        found.ok_or_else(|| Error::new(format!("`{a}` and `{b}` are not spliced to each other")))
    }

    /// Leads a splice into the port `inlet`, and on from `outlet` to where it went. The first part keeps the
    /// latency, and the second the offset.
    pub fn interpose(&mut self, splice: usize, inlet: &str, outlet: &str) -> Result<()> {
        let (whole, inlet, outlet) = (
            self.wiring.splices[splice],
            self.port(inlet)?,
            self.port(outlet)?,
        );
        let mut first = SpliceOptions {
            latency: Some(whole.latency),
            ..SpliceOptions::default()
        };
        let mut second = SpliceOptions::default();
        if let Some(mapping) = whole.mapping {
            (first.at, first.size) = (Some(mapping.at), Some(mapping.size));
            (second.offset, second.size) = (Some(mapping.offset), Some(mapping.size));
        } else if let super::PortType::Bus { .. } = self.wiring.port(inlet).carries {
            // Both parts of a bus must cross; together they take as long as the whole did.
            (first.latency, second.latency) = (
                Some(whole.latency - whole.latency / 2),
                Some(whole.latency / 2),
            );
        }
        self.wiring.splices.remove(splice);
        let parts = (
            self.wiring.check(whole.source, inlet, first),
            self.wiring.check(outlet, whole.sink, second),
        );
        self.wiring.splices.insert(splice, whole);
        let (first, second) = (parts.0?, parts.1?);
        self.wiring.splices[splice] = first;
        self.wiring.splices.push(second);
        self.rewired();
        // The inlet must be told what the source holds.
        self.arranged_splices.remove(&splice);
        Ok(())
    }

    /// Says what may run at once, and optionally the slice.
    pub fn schedule(&mut self, schedule: Schedule, slice: Option<Nanos>) -> Result<()> {
        let old = std::mem::replace(&mut self.schedule, schedule);
        self.phases = None;
        let (_, homes) = layout::group(&self.wiring, self.settings.seed);
        match self.flatten_schedule(&homes) {
            Ok(_) => self.schedule_slice = slice,
            Err(error) => {
                self.schedule = old;
                return Err(error);
            }
        }
        Ok(())
    }

    fn flatten_schedule(&self, homes: &[Home]) -> Result<Vec<Phase>> {
        let named = |id: ElementId| (homes[id].0, self.wiring.elements[id].name.clone());
        let cells = homes.iter().map(|home| home.0 + 1).max().unwrap_or(0);
        self.schedule.phases(cells, &|name| {
            Ok(self.group(name)?.into_iter().map(named).collect())
        })
    }

    /// Sets what a kind of fault does: for some elements, or for all, present and future.
    pub fn set_policy(&mut self, kind: FaultKind, policy: Policy, elements: Option<&[ElementId]>) {
        if elements.is_none() {
            self.default_conduct.policies[kind as usize] = policy;
        }
        for (id, &(cell, local)) in self.homes.iter().enumerate() {
            if elements.is_none_or(|elements| elements.contains(&id)) {
                self.cells[cell].live.residents[local].conduct.policies[kind as usize] = policy;
            }
        }
        self.runner.forget_snapshot();
    }

    pub(super) fn rewired(&mut self) {
        self.revision += 1;
        self.last_folios = None;
        (self.arranged, self.phases) = (false, None);
        self.runner.forget_snapshot();
    }

    /// Checks that the craft can run, and starts its new elements.
    pub fn prepare(&mut self) -> Result<()> {
        self.prepare_with_locations(|_, error| error)
    }

    /// Like [`Machine::prepare`]; `place` can say where an element that lacks a splice was created.
    pub fn prepare_with_locations(
        &mut self,
        place: impl Fn(ElementId, Error) -> Error,
    ) -> Result<()> {
        if self.phases.is_none() {
            Error::gather(
                self.wiring
                    .unspliced()
                    .into_iter()
                    .chain(self.wiring.unbroken_loop())
                    .map(|(element, error)| place(element, error)),
            )?;
            self.arrange();
            self.phases = Some(self.flatten_schedule(&self.homes)?);
        }
        Ok(())
    }

    /// The number of each element's cell.
    pub fn cells(&self) -> Vec<usize> {
        layout::group(&self.wiring, self.settings.seed)
            .1
            .into_iter()
            .map(|(cell, _)| cell)
            .collect()
    }

    pub(super) fn parts(&self) -> impl Iterator<Item = Part> {
        self.homes
            .iter()
            .map(|&(cell, local)| self.cells[cell].part(local))
    }

    /// The messages in flight, in an order that owes nothing to the cells.
    pub(super) fn in_flight(&self) -> Vec<(Link, Envelope)> {
        let mut messages = Vec::new();
        for (slot, lane) in self
            .cells
            .iter()
            .flat_map(|cell| cell.plan.slots.iter().zip(&cell.live.lanes))
        {
            if let EventSource::Lane { link, .. } = slot.source {
                messages.extend(lane.iter().map(|envelope| (link, envelope.clone())));
            }
        }
        messages.sort_by_key(|(link, envelope)| (envelope.arrival, *link, envelope.count));
        messages
    }

    /// Builds the cells anew from their parts.
    pub(super) fn rebuild(&mut self, parts: Vec<Part>, messages: Vec<(Link, Envelope)>) {
        let (cells, homes) = layout::arrange(&self.wiring, self.settings.seed, parts);
        (self.cells, self.homes) = (cells.into_iter().map(Box::new).collect(), homes);
        let lanes = layout::lanes(self.cells.iter().map(|cell| &*cell.plan));
        for (link, envelope) in messages {
            if let Some(&(cell, slot)) = lanes.get(&link) {
                self.cells[cell].live.enqueue(slot, envelope);
            }
        }
        for (&id, probe) in &self.probes {
            let (cell, local) = self.homes[probe.element()];
            self.cells[cell].add_probe(id, local, probe, self.now);
        }
        self.runner.forget_snapshot();
        tracing::debug!(
            elements = self.homes.len(),
            cells = self.cells.len(),
            "arranged the craft"
        );
    }

    pub(super) fn arrange(&mut self) {
        if std::mem::replace(&mut self.arranged, true) {
            return;
        }
        self.rebuild(self.parts().collect(), self.in_flight());
        let mut newly_spliced = vec![false; self.homes.len()];
        for (number, splice) in self.wiring.splices.clone().into_iter().enumerate() {
            if self.arranged_splices.insert(number) && splice.mapping.is_none() {
                let End { element, port } = splice.source;
                let route = self.wiring.splices[..number]
                    .iter()
                    .filter(|other| other.source == splice.source)
                    .count();
                self.visit(element, |_, cx| cx.repeat_held(port, route));
                (newly_spliced[element], newly_spliced[splice.sink.element]) = (true, true);
            }
        }
        for id in self.wiring.flow_order() {
            let (cell, local) = self.homes[id];
            if !std::mem::replace(
                &mut self.cells[cell].live.residents[local].ledger.started,
                true,
            ) {
                self.visit(id, |element, cx| element.start(cx));
            } else if newly_spliced[id] {
                self.visit(id, |element, cx| element.spliced(cx));
            }
        }
    }
}
