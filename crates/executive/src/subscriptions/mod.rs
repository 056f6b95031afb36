//! Subscriptions: the one way to observe a running machine.
//!
//! A subscription puts probes in the machine, and is shown the records that they log, in event
//! order and on one thread. It cannot change the machine. A [`Monitor`] subscribes to variables,
//! and a [`Tracepoint`] to occurrences such as instructions and messages. Flight rules, scripts'
//! monitors, breakpoints, traces and recordings are all made of these two.
//!
//! A *probe* makes the machine log something, such as the changes of a variable, as records. A
//! *hit* is the record of one instruction, interrupt, access or message that a breakpoint or
//! another tracepoint has seen. A *flight* is a run of the craft in which a sequence of commands is
//! delivered and rules are checked. A monitor's *deadline* is the next instant at which its
//! condition could change through time alone.

mod condition;
mod contradiction;
mod dispatch;
mod evaluate;
mod functions;
mod hit;
mod id_map;
mod input;
mod monitor;
mod quiet_ranges;
mod reading;
mod remapping;
mod state;
mod stops;
mod stopwatch;
mod stored;
mod timed_parts;
mod tracepoint;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use flatsat_base::Result;
use flatsat_base::time::{NEVER, Nanos};
use flatsat_kernel::{Addresses, ElementId, Machine, ProbeId, Record};

pub use self::condition::{Comparison, Condition, Threshold};
pub(crate) use self::dispatch::{Dispatcher, Findings};
pub use self::evaluate::{Evaluation, Timed, Timer};
pub(crate) use self::functions::register;
pub use self::hit::Hit;
use self::id_map::IdMap;
pub use self::input::MonitorInput;
pub use self::monitor::{Action, Monitor, MonitorReport, Trigger};
pub use self::reading::Reading;
pub(crate) use self::remapping::ranges_text;
pub(crate) use self::state::SubscriptionStates;
pub(crate) use self::stops::{PendingStop, TestOutcome, confirm_stops};
pub use self::stopwatch::{Stopwatch, TimeBound, Timing};
pub(crate) use self::stored::StoredSubscriptions;
pub use self::timed_parts::TimedPart;
pub use self::tracepoint::{Reaction, Target, Tracepoint};
use crate::logging::LogSetting;
use crate::scripting::Callback;
use crate::symbols::Directory;

/// A subscription's number, which scripts see. Numbers are given in order, and never used again.
pub type SubscriptionId = usize;

/// Something that observes the machine.
pub enum Subscription {
    /// It observes variables.
    Monitor(Monitor),
    /// It observes instructions, interrupts, accesses or messages.
    Tracepoint(Tracepoint),
}

impl From<Monitor> for Subscription {
    fn from(monitor: Monitor) -> Self {
        Self::Monitor(monitor)
    }
}

impl From<Tracepoint> for Subscription {
    fn from(tracepoint: Tracepoint) -> Self {
        Self::Tracepoint(tracepoint)
    }
}

/// A subscription that is attached to a machine.
struct Attached {
    subscription: Subscription,
    probes: Vec<ProbeId>,
    /// The subscription has seen what came before this instant, and is not shown it again when the
    /// craft goes back and runs through it.
    awake_from: Nanos,
}

impl Attached {
    fn monitor(&self) -> Option<&Monitor> {
        match &self.subscription {
            Subscription::Monitor(monitor) => Some(monitor),
            Subscription::Tracepoint(_) => None,
        }
    }

    #[inline]
    fn monitor_mut(&mut self) -> Option<&mut Monitor> {
        match &mut self.subscription {
            Subscription::Monitor(monitor) => Some(monitor),
            Subscription::Tracepoint(_) => None,
        }
    }

    fn tracepoint(&self) -> Option<&Tracepoint> {
        match &self.subscription {
            Subscription::Tracepoint(tracepoint) => Some(tracepoint),
            Subscription::Monitor(_) => None,
        }
    }
}

/// Where a probe's records go.
#[derive(Clone, Copy)]
struct Feed {
    id: SubscriptionId,
    /// The probe's position among those of its subscription. For a monitor that is also the
    /// position of the variable.
    position: usize,
}

/// All the subscriptions of a craft.
#[derive(Default)]
pub struct Subscriptions {
    attached: IdMap<Attached>,
    next_id: SubscriptionId,
    feeds: IdMap<Feed>,
    /// The probes of subscriptions that were removed while the machine ran.
    spent_probes: Vec<ProbeId>,
    tracepoint_count: usize,
    /// A tracepoint has passed over so many accesses that its probes should be narrowed.
    wants_narrowing: bool,
    /// The revision of the machine's wiring for which processors' addresses were last looked up.
    followed_revision: Option<u64>,

    /// The subscriptions whose state depends on their past: the monitors that have a condition, and
    /// so can have a deadline, and the tracepoints that count interrupts.
    conditional: BTreeSet<SubscriptionId>,
    /// How many of those have been added, removed ones included.
    conditions_added: usize,
    /// No monitor's deadline is before this instant.
    earliest_deadline: Nanos,

    /// The instant at which the craft last stopped just before an instruction. Breakpoints on
    /// instructions are not checked again at that instant, so that the craft can run on from it.
    pub(crate) passed: Option<Nanos>,
    /// The processor that was last stepped, and its count of instructions then. No breakpoint
    /// stops the instruction that comes next.
    pub(crate) stepped: Option<(ElementId, u64)>,

    reports: Vec<MonitorReport>,
    incidents: Vec<Record>,
    /// The memories that hold code whose overwriting is to be reported, each with the addresses of
    /// that code.
    guarded: Vec<(ElementId, Addresses)>,

    /// The names of the elements, for notices that are made while the machine is busy running.
    element_names: Vec<String>,
    /// The names and symbols that hits refer to. It is brought up to date before each run.
    pub(crate) directory: Arc<Directory>,
    /// The elements that have been given a log level.
    pub(crate) log_settings: BTreeMap<ElementId, LogSetting>,
    /// The craft is on its way to a set instant, and no breakpoint is to stop it.
    pub(crate) passes_breakpoints: bool,
}

impl Subscriptions {
    /// How many have been added, removed ones included.
    pub fn added(&self) -> usize {
        self.next_id
    }

    /// The monitor with this number, if there is one.
    pub fn monitor(&self, id: SubscriptionId) -> Option<&Monitor> {
        self.attached.get(&id)?.monitor()
    }

    /// The monitor with this number, if there is one.
    pub fn monitor_mut(&mut self, id: SubscriptionId) -> Option<&mut Monitor> {
        self.attached.get_mut(&id)?.monitor_mut()
    }

    /// The breakpoints and their numbers.
    pub fn breakpoints(&self) -> impl Iterator<Item = (SubscriptionId, &Tracepoint)> {
        self.tracepoints()
            .filter(|(_, tracepoint)| tracepoint.is_breakpoint())
    }

    /// The processor that was last stepped, unless the craft has moved in its history since.
    pub fn last_stepped(&self) -> Option<ElementId> {
        self.stepped.map(|(processor, _)| processor)
    }

    /// The scripts' functions that are called: first by monitors and then by tracepoints, each in
    /// the order in which they were added.
    pub fn actions(&self) -> impl Iterator<Item = &Callback> {
        let of_monitors = self
            .monitors()
            .filter_map(|(_, monitor)| monitor.function());
        let of_tracepoints = self
            .tracepoints()
            .filter_map(|(_, tracepoint)| tracepoint.function());
        of_monitors.chain(of_tracepoints)
    }

    /// How many monitors will call a script once their condition has held for long enough: each has
    /// a `held_for` whose time has begun to run.
    pub fn counting_for_scripts(&self) -> usize {
        self.monitors()
            .filter(|(_, monitor)| monitor.state.is_counting && monitor.function().is_some())
            .count()
    }

    /// Guards the code at these addresses of a memory: each change to it is queued for
    /// [`Subscriptions::take_incidents`].
    pub fn guard_code(&mut self, machine: &mut Machine, memory: ElementId, addresses: Addresses) {
        machine.guard(memory, addresses.clone());
        self.guarded.push((memory, addresses));
    }

    /// The incidents since this was last called, in time order. An incident is a record that a
    /// flight has to judge: a fault of flight code, an overwrite of guarded code, or a hit of a
    /// tracepoint with [`Reaction::Keep`].
    pub fn take_incidents(&mut self) -> Vec<Record> {
        std::mem::take(&mut self.incidents)
    }

    /// What monitors have reported since this was last called, in time order.
    pub fn take_reports(&mut self) -> Vec<MonitorReport> {
        std::mem::take(&mut self.reports)
    }

    /// Starts a subscription at the machine's instant.
    pub(crate) fn add(
        &mut self,
        machine: &mut Machine,
        mut subscription: Subscription,
    ) -> Result<SubscriptionId> {
        if let Subscription::Monitor(monitor) = &mut subscription {
            monitor.start(machine)?;
        }
        let id = self.next_id;
        self.attach(machine, id, subscription)?;
        if self.conditional.contains(&id) {
            self.conditions_added += 1;
        }
        self.next_id += 1;
        Ok(id)
    }

    /// Gives a subscription its probes.
    fn attach(
        &mut self,
        machine: &mut Machine,
        id: SubscriptionId,
        mut subscription: Subscription,
    ) -> Result<()> {
        let probes = match &mut subscription {
            Subscription::Monitor(monitor) => {
                let probes = monitor.add_probes(machine)?;
                self.earliest_deadline = self.earliest_deadline.min(monitor.state.deadline);
                if monitor.has_condition() {
                    self.conditional.insert(id);
                }
                probes
            }
            Subscription::Tracepoint(tracepoint) => {
                let probes = tracepoint.add_probes(machine)?;
                self.tracepoint_count += 1;
                if tracepoint.interrupts.is_some() {
                    self.conditional.insert(id);
                }
                probes
            }
        };
        for (position, &probe) in probes.iter().enumerate() {
            self.feeds.insert(probe, Feed { id, position });
        }
        let attached = Attached {
            subscription,
            probes,
            awake_from: machine.now(),
        };
        self.attached.insert(id, attached);
        Ok(())
    }

    /// Takes a subscription out at once, even during a run. Its probes stay in the machine until
    /// [`Subscriptions::remove_spent_probes`].
    pub(crate) fn remove(&mut self, id: SubscriptionId) -> Option<Subscription> {
        let attached = self.attached.remove(&id)?;
        self.conditional.remove(&id);
        if attached.tracepoint().is_some() {
            self.tracepoint_count -= 1;
        }
        for probe in attached.probes {
            self.feeds.remove(&probe);
            self.spent_probes.push(probe);
        }
        Some(attached.subscription)
    }

    /// Takes out of the machine the probes, and the parts of probes, that are no longer needed.
    pub(crate) fn remove_spent_probes(&mut self, machine: &mut Machine) {
        for probe in self.spent_probes.drain(..) {
            machine.remove_probe(probe);
        }
        if !std::mem::take(&mut self.wants_narrowing) {
            return;
        }
        for attached in self.attached.values_mut() {
            if let Subscription::Tracepoint(tracepoint) = &mut attached.subscription {
                tracepoint.narrow_probes(machine, &attached.probes);
            }
        }
    }

    /// A script may remove only what a script can add, so that a wrong number cannot switch off a
    /// flight rule or a recording.
    pub(crate) fn can_script_remove(&self, id: SubscriptionId) -> bool {
        match self.attached.get(&id).map(|found| &found.subscription) {
            Some(Subscription::Monitor(monitor)) => monitor.function().is_some(),
            Some(Subscription::Tracepoint(tracepoint)) => {
                tracepoint.function().is_some() || tracepoint.stops()
            }
            None => false,
        }
    }

    pub(crate) fn has_tracepoints(&self) -> bool {
        self.tracepoint_count > 0
    }

    pub(crate) fn conditions_added(&self) -> usize {
        self.conditions_added
    }

    /// The first instant at which a condition could change with no variable changing.
    pub(crate) fn next_deadline(&self) -> Nanos {
        let deadlines = self.deadlines().map(|(_, deadline)| deadline);
        deadlines.min().unwrap_or(NEVER)
    }

    fn deadlines(&self) -> impl Iterator<Item = (SubscriptionId, Nanos)> {
        self.conditional
            .iter()
            .filter_map(|&id| Some((id, self.monitor(id)?.state.deadline)))
    }

    fn monitors(&self) -> impl Iterator<Item = (SubscriptionId, &Monitor)> {
        self.attached
            .iter()
            .filter_map(|(&id, attached)| Some((id, attached.monitor()?)))
    }

    fn tracepoints(&self) -> impl Iterator<Item = (SubscriptionId, &Tracepoint)> {
        self.attached
            .iter()
            .filter_map(|(&id, attached)| Some((id, attached.tracepoint()?)))
    }

    fn tracepoint(&self, id: SubscriptionId) -> Option<&Tracepoint> {
        self.attached.get(&id)?.tracepoint()
    }
}
