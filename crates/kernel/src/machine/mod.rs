//! The [`Machine`], which holds a craft. This file has its fields and the ways to find its parts.
//! Each other file of this module has one group of its methods.
//!
//! A *splice* connects two ports. It is *direct* if it has no latency, and *crossing* if it has
//! one. The elements that direct splices join form a *cell*, which one thread runs. A *slice* is
//! the part of a run between two instants at which all cells stand together. A *probe* is a request
//! to log something during a run, such as each change of a variable. The *observer* is the caller's
//! reader of the log.

mod arranging;
mod building;
mod contents;
mod inputs;
mod merging;
mod probing;
#[cfg(feature = "reference-scheduler")]
mod reference;
mod running;
mod saved;
mod snapshot;
mod state;
mod stuck_bits;
mod unsplicing;
mod variables;

use std::any::Any;
use std::collections::{BTreeMap, BTreeSet};

use flatsat_base::Result;
use flatsat_base::time::{NEVER, Nanos};

pub use self::inputs::Input;
use self::running::RunState;
pub use self::running::{Ending, Goal};
pub use self::saved::SavedMachine;
use self::saved::SavedSplice;
pub use self::snapshot::Snapshot;
pub use self::state::State;
use self::unsplicing::CutEnd;
use crate::cell::layout::{self, Location};
use crate::cell::{Cells, FaultHandling, Instance};
use crate::element::{Element, ElementId};
use crate::engine::{Engine, Stats};
use crate::log::{ProbeId, Record};
use crate::names::Names;
use crate::probes::Probe;
use crate::registry::Registry;
use crate::resources::SharedResources;
use crate::schedule::{Phase, Schedule};
use crate::threads::Executor;
use crate::wiring::{Declaration, End, Splice, Wiring};

/// How a machine runs. Only the seed changes the answer.
#[derive(Clone, Copy, Debug)]
pub struct Settings {
    /// The most threads to use. The default is the number of the host's cores.
    pub threads: usize,
    /// The furthest, in simulated time, that any cell may run ahead of the others. It overrides the
    /// slice that is given with the schedule.
    pub slice: Option<Nanos>,
    /// The seed of every element's random stream.
    pub seed: u64,
    /// How processors run their code.
    pub engine: Engine,
    /// Whether to use several threads even for work that one would do faster. This is for testing
    /// and measuring the threads.
    pub always_use_threads: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            threads: std::thread::available_parallelism().map_or(1, usize::from),
            slice: None,
            seed: 0,
            engine: Engine::default(),
            always_use_threads: false,
        }
    }
}

/// A craft, standing at an instant.
///
/// Build the craft with [`Machine::create`] and [`Machine::splice`], and run it with
/// [`Machine::run_until`]. Between runs, read it with [`Machine::peek`] and change it with
/// [`Machine::poke`]. To see what happens during a run, add a probe such as [`Machine::watch`].
pub struct Machine {
    registry: Registry,
    settings: Settings,
    resources: SharedResources,
    names: Names,
    wiring: Wiring,
    revision: u64,
    schedule: Schedule,
    /// The slice that was given with the schedule.
    schedule_slice: Option<Nanos>,
    /// How mistakes of the emulated software will be treated, in elements that are yet to be
    /// created.
    default_fault_handling: FaultHandling,

    now: Nanos,
    cells: Cells,
    /// Where each element is.
    locations: Vec<Location>,
    /// Whether the cells have been built since the wiring last changed.
    is_arranged: bool,
    /// The splices whose sinks have been told what their sources hold.
    connected_splices: BTreeSet<usize>,
    /// The ports that have lost a splice since the cells were last arranged.
    cut_ends: Vec<CutEnd>,
    /// The splices that have been removed, which a craft that goes on from this one must lack too.
    removed_splices: Vec<SavedSplice>,
    /// The schedule (which cells may run at once), as a list of steps for the threads. It is `None`
    /// until the present wiring has been checked, as for missing splices, before a run.
    phases: Option<Vec<Phase>>,

    probes: BTreeMap<ProbeId, Probe>,
    next_probe: ProbeId,
    /// What has been done to the craft from outside. It is `None`, and nothing is kept, until
    /// [`Machine::take_inputs`] is first called.
    inputs: Option<Vec<Input>>,
    /// The records that the observer has not yet seen, in their order.
    records: Vec<Record>,

    /// Runs the cells, on one thread or several.
    executor: Executor,
    run_state: RunState,
    stats: Stats,
}

impl Machine {
    /// A machine with no elements, at the instant 0, that can make the kinds in `registry`.
    pub fn new(registry: Registry, settings: Settings) -> Self {
        Self {
            registry,
            settings,
            resources: SharedResources::default(),
            names: Names::default(),
            wiring: Wiring::default(),
            revision: 0,
            schedule: Schedule::Parallel(Vec::new()),
            schedule_slice: None,
            default_fault_handling: FaultHandling::default(),
            now: 0,
            cells: Vec::new(),
            locations: Vec::new(),
            is_arranged: true,
            connected_splices: BTreeSet::new(),
            cut_ends: Vec::new(),
            removed_splices: Vec::new(),
            phases: None,
            probes: BTreeMap::new(),
            next_probe: 0,
            inputs: None,
            records: Vec::new(),
            executor: Executor::new(settings.threads, settings.always_use_threads),
            run_state: RunState::default(),
            stats: Stats::default(),
        }
    }

    /// The kinds of element that the machine can make. More can be added at any time.
    pub fn registry(&mut self) -> &mut Registry {
        &mut self.registry
    }

    /// How the machine runs.
    pub fn settings(&self) -> Settings {
        self.settings
    }

    /// What the machine has in common with others.
    pub fn resources(&self) -> &SharedResources {
        &self.resources
    }

    /// Replaces the machine's resources. Call it before the machine runs, as a processor that has
    /// found a cache of translated code among them keeps it.
    pub fn use_resources(&mut self, resources: SharedResources) {
        self.resources = resources;
        self.give_resources_to_cells();
    }

    fn give_resources_to_cells(&mut self) {
        for cell in &mut self.cells {
            cell.state.resources = self.resources.for_threads(self.settings.threads);
        }
    }

    /// The instant at which the craft stands. Everything that starts before it has been run.
    #[inline]
    pub fn now(&self) -> Nanos {
        self.now
    }

    /// The instant of the first event that is pending, or [`NEVER`].
    pub fn next_event(&self) -> Nanos {
        self.cells
            .iter()
            .map(|cell| cell.next_event())
            .min()
            .unwrap_or(NEVER)
    }

    /// How many messages an element has sent over crossing splices.
    pub fn messages_sent(&self, element: ElementId) -> u64 {
        let Location { cell, local } = self.locations[element];
        self.cells[cell].state.instances[local].kept.sent
    }

    /// When an element's timer is next due, or [`NEVER`].
    pub fn timer_of(&self, element: ElementId) -> Nanos {
        let Location { cell, local } = self.locations[element];
        self.cells[cell].timer_of(local)
    }

    /// A number that changes whenever the wiring does, or [`Machine::set_state`] replaces the
    /// state. A [`Snapshot`] fits only the revision at which it was taken.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// The work that the machine has done so far.
    pub fn stats(&self) -> Stats {
        self.stats
    }

    /// The elements, in the order of their creation.
    #[inline]
    pub fn elements(&self) -> &[Declaration] {
        &self.wiring.elements
    }

    /// The splices, in the order of their creation.
    pub fn splices(&self) -> &[Splice] {
        &self.wiring.splices
    }

    /// For each element, the number of its cell.
    pub fn cells(&self) -> Vec<usize> {
        layout::locate_elements(&self.wiring)
            .iter()
            .map(|location| location.cell)
            .collect()
    }

    /// The element called `name`.
    pub fn element(&self, name: &str) -> Result<ElementId> {
        self.names.element(name)
    }

    /// The element called `name`, and all the elements whose names go on from it with a dot.
    pub fn group(&self, name: &str) -> Result<Vec<ElementId>> {
        self.names.group(name)
    }

    /// Resolves the path of a port, such as `cpu.memory`.
    pub fn port(&self, path: &str) -> Result<End> {
        self.names.port(path, &self.wiring)
    }

    /// The path of a port, with no alias in it.
    pub fn path(&self, end: End) -> String {
        self.wiring.path(end)
    }

    /// Each alias, with the path that it stands for.
    pub fn aliases(&self) -> &BTreeMap<String, String> {
        &self.names.aliases
    }

    /// The bytes of the craft's memories and of its processors' windows (their direct views of
    /// their address spaces), used or not.
    pub fn memory_size(&self) -> usize {
        self.wiring.memory_bytes() + self.wiring.window_bytes()
    }

    /// An element itself, if it is of the type `E` and is switched on.
    pub fn element_as<E: Element>(&self, element: ElementId) -> Option<&E> {
        let instance = self.instance(element);
        if instance.kept.health.is_off {
            return None;
        }
        (instance.element.as_deref()? as &dyn Any).downcast_ref()
    }

    /// Whether any element has taken a number from its random stream, so that the seed matters.
    pub fn has_used_random(&self) -> bool {
        self.instances()
            .any(|instance| instance.kept.random_draws > 0)
    }

    fn instance(&self, element: ElementId) -> &Instance {
        let Location { cell, local } = self.locations[element];
        &self.cells[cell].state.instances[local]
    }

    fn instance_mut(&mut self, element: ElementId) -> &mut Instance {
        let Location { cell, local } = self.locations[element];
        &mut self.cells[cell].state.instances[local]
    }

    fn instances(&self) -> impl Iterator<Item = &Instance> {
        self.cells.iter().flat_map(|cell| &cell.state.instances)
    }
}
