//! Monitors: they see the changes and samples of the variables that they declare, in event order and on one thread,
//! and cannot change the machine. Conditions are evaluated natively, so Rhai runs only when there is news.

mod condition;
mod contradiction;
mod evaluate;
mod functions;
mod hit;
mod lookouts;
mod memory;
mod watcher;

use std::collections::{BTreeMap, BTreeSet};

pub use condition::{Comparison, Condition, Input};
pub use evaluate::{Evaluation, Reading, Timed, Timer};
pub(super) use functions::register;
pub use hit::{BUS_VARIABLES, Hit};
pub(super) use lookouts::Stop;
pub use lookouts::{Lookout, Reaction, Target};
pub(super) use memory::Memories;
use serde::{Deserialize, Serialize};
pub(super) use watcher::Watcher;

use self::evaluate::Evaluator;
use self::lookouts::Lookouts;
use self::memory::Memory;
use super::callback::Callback;
use super::logging::LogLevel;
use flatsat_base::Result;
use flatsat_base::time::{NEVER, Nanos, Period};
use flatsat_kernel::{Addresses, ElementId, Handle, Machine, ProbeId, Record, Value};

pub type MonitorId = usize;

type NativeAction = Box<dyn Fn(Nanos, &[Reading]) -> Result<()> + Send>;

/// When a monitor has news.
pub enum Trigger {
    /// Any of its variables changes.
    Change,
    Period(Period),
    /// The condition becomes true, or false again.
    Condition(Condition),
}

/// What a monitor does with news.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Action {
    /// Calls a function with no arguments. A condition calls it only on becoming true.
    Call(Callback),
    /// Calls a function with the one variable's value.
    CallWithValue(Callback),
    /// Calls a function with a list of the variables' values.
    CallWithList(Callback),
    /// Pauses the craft where the condition becomes true, and has a function called as an event.
    Act(Callback),
    /// Calls Rust with the instant, and the variables' values as they were last logged.
    #[serde(skip)]
    Native(NativeAction),
    /// Leaves a [`Sighting`].
    Note,
    /// The same, and another at each change of a variable while its condition holds.
    Follow,
}

impl Action {
    fn function(&self) -> Option<&Callback> {
        match self {
            Self::Call(function)
            | Self::CallWithValue(function)
            | Self::CallWithList(function)
            | Self::Act(function) => Some(function),
            Self::Native(_) | Self::Note | Self::Follow => None,
        }
    }
}

/// News of a monitor whose action is [`Action::Note`] or [`Action::Follow`].
#[derive(Debug)]
pub struct Sighting {
    pub monitor: MonitorId,
    pub time: Nanos,
    /// The condition's new state; true for other triggers.
    pub holds: bool,
    /// The condition is false, and will become true when a `held_for` runs out.
    pub is_counting: bool,
    /// Those of the monitor's own variables.
    pub values: Vec<Value>,
    /// The first one's change in a second.
    pub rate: f64,
}

#[derive(Serialize, Deserialize)]
struct Monitor {
    /// Its own variables, then the rest of its condition's.
    inputs: Vec<Input>,
    own: usize,
    /// The first instant and the period, for one that samples.
    sampling: Option<(Nanos, Period)>,
    action: Action,
    memory: Memory,
    /// Its functions have called `now()`, so what they keep may count from time zero.
    #[serde(default)]
    has_read_clock: bool,
    /// For each input.
    #[serde(skip)]
    handles: Vec<Handle>,
    #[serde(skip)]
    probes: Vec<ProbeId>,
    #[serde(skip)]
    removed: bool,
}

#[derive(Default)]
pub struct Monitors {
    all: BTreeMap<MonitorId, Monitor>,
    pub lookouts: Lookouts,
    next_id: MonitorId,
    conditions_added: usize,
    /// The monitor and the reading that each probe feeds.
    feeds: BTreeMap<ProbeId, (MonitorId, usize)>,
    /// The monitors that have a condition, and so can have a deadline.
    conditional: BTreeSet<MonitorId>,
    /// No deadline is before this.
    earliest_deadline: Nanos,
    /// The probes of those that have been removed while the machine ran.
    spent_probes: Vec<ProbeId>,
    /// The names of the machine's elements, for messages while it is running.
    element_names: Vec<String>,
    sightings: Vec<Sighting>,
    /// The faults of guest code, the overwrites and the kept hits that a flight has yet to take.
    incidents: Vec<Record>,
    /// The memories that hold guarded code, with its addresses.
    guarded: Vec<(ElementId, Addresses)>,
    /// For the elements that have been given one, with the lookouts that it needs.
    pub(super) log_levels: BTreeMap<ElementId, (LogLevel, Vec<MonitorId>)>,
    /// For a checkpoint: the monitors and readings whose changes the next run is to begin with.
    untold: Vec<(MonitorId, usize)>,
}

impl Monitors {
    /// Starts a monitor at the present instant.
    pub fn add(
        &mut self,
        machine: &mut Machine,
        mut inputs: Vec<Input>,
        trigger: Trigger,
        action: Action,
    ) -> Result<MonitorId> {
        let (id, own) = (self.next_id, inputs.len());
        let (condition, sampling) = match &trigger {
            Trigger::Change => (None, None),
            Trigger::Period(period) => (None, Some((machine.now(), *period))),
            Trigger::Condition(condition) => (Some(Evaluator::new(condition, &mut inputs)), None),
        };
        self.conditions_added += usize::from(condition.is_some());
        let memory = Memory {
            readings: Vec::new(),
            condition,
            holds: false,
            is_counting: false,
            deadline: NEVER,
            awake_from: 0,
        };
        let handles = inputs
            .iter()
            .map(|input| input.handle(machine))
            .collect::<Result<_>>()?;
        let mut monitor = Monitor {
            inputs,
            own,
            sampling,
            action,
            memory,
            has_read_clock: false,
            handles,
            probes: Vec::new(),
            removed: false,
        };
        monitor.restart(machine);
        self.post(machine, id, monitor)?;
        self.next_id += 1;
        Ok(id)
    }

    fn post(&mut self, machine: &mut Machine, id: MonitorId, mut monitor: Monitor) -> Result<()> {
        monitor.handles = monitor
            .inputs
            .iter()
            .map(|input| input.handle(machine))
            .collect::<Result<_>>()?;
        for (position, &handle) in monitor.handles.iter().enumerate() {
            let probe = match monitor.sampling {
                Some((first, period)) => machine.sample(handle, first, period),
                None => machine.watch(handle),
            };
            self.feeds.insert(probe, (id, position));
            monitor.probes.push(probe);
        }
        self.earliest_deadline = self.earliest_deadline.min(monitor.memory.deadline);
        if monitor.memory.condition.is_some() {
            self.conditional.insert(id);
        }
        self.all.insert(id, monitor);
        Ok(())
    }

    pub(super) fn next_deadline(&self) -> Nanos {
        self.deadlines()
            .map(|(_, deadline)| deadline)
            .fold(NEVER, Nanos::min)
    }

    fn deadlines(&self) -> impl Iterator<Item = (MonitorId, Nanos)> {
        self.conditional
            .iter()
            .filter_map(|id| Some((*id, self.all.get(id)?.memory.deadline)))
    }

    /// How many have been added, removed ones included.
    pub fn added(&self) -> usize {
        self.next_id
    }

    pub(super) fn conditions_added(&self) -> usize {
        self.conditions_added
    }

    /// The scripts' functions that they call, in the order in which they were added.
    pub fn actions(&self) -> impl Iterator<Item = &Callback> {
        let of_variables = self
            .all
            .values()
            .filter_map(|monitor| monitor.action.function());
        let lookouts = self.lookouts.all.values();
        of_variables.chain(lookouts.filter_map(|it| {
            if let Reaction::Call(action) = &it.reaction {
                Some(action)
            } else {
                None
            }
        }))
    }

    /// How many that call a script will do so once a `held_for` has run out.
    pub fn counting_for_scripts(&self) -> usize {
        let is_counting = |monitor: &&Monitor| monitor.memory.is_counting && !monitor.removed;
        self.all
            .values()
            .filter(is_counting)
            .filter_map(|monitor| monitor.action.function())
            .count()
    }

    /// Silences a script's monitor at once. Its probes go when the machine is next free.
    fn remove(&mut self, id: MonitorId) {
        // A wrong number must not switch off a flight rule or a recording.
        let is_native = self
            .all
            .get(&id)
            .is_some_and(|monitor| monitor.action.function().is_none())
            || matches!(
                self.lookouts.all.get(&id),
                Some(Lookout {
                    reaction: Reaction::Native(_) | Reaction::Keep,
                    ..
                })
            );
        if !is_native {
            self.silence(id);
        }
    }

    fn silence(&mut self, id: MonitorId) {
        if let Some(monitor) = self.all.get_mut(&id) {
            monitor.removed = true;
            self.spent_probes.append(&mut monitor.probes);
        }
        self.spent_probes.extend(
            self.lookouts
                .withdraw(id)
                .into_iter()
                .flat_map(|(_, probes)| probes),
        );
    }

    /// Removes any monitor or lookout, between runs.
    pub fn dismiss(&mut self, machine: &mut Machine, id: MonitorId) {
        self.silence(id);
        self.drop_removed(machine);
    }

    pub(super) fn drop_removed(&mut self, machine: &mut Machine) {
        if !self.spent_probes.is_empty() {
            self.all.retain(|_, monitor| !monitor.removed);
            self.conditional.retain(|id| self.all.contains_key(id));
        }
        for probe in self.spent_probes.drain(..) {
            self.feeds.remove(&probe);
            machine.remove_probe(probe);
        }
    }

    /// Has each change to these addresses of a memory kept as an incident.
    pub fn guard_code(&mut self, machine: &mut Machine, memory: ElementId, addresses: Addresses) {
        machine.guard(memory, addresses.clone());
        self.guarded.push((memory, addresses));
    }

    /// The faults of guest code, the overwrites and the kept hits since this was last called, in time order.
    pub fn take_incidents(&mut self) -> Vec<Record> {
        std::mem::take(&mut self.incidents)
    }

    /// What the monitors have noted since this was last called, in time order.
    pub fn take_sightings(&mut self) -> Vec<Sighting> {
        std::mem::take(&mut self.sightings)
    }
}
