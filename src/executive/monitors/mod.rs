//! Monitors: they see the changes and samples of the variables that they declare, in event order and on one thread,
//! and cannot change the machine. Conditions are evaluated natively, so Rhai runs only when there is news.

mod condition;
mod evaluate;
mod functions;
mod watcher;

use std::collections::BTreeMap;

pub use condition::{Condition, Input};
pub(super) use functions::register;
pub(super) use watcher::Watcher;

use self::evaluate::{Evaluator, Reading};
use super::callback::Callback;
use crate::kernel::time::{NEVER, Nanos, Period};
use crate::kernel::{Machine, ProbeId, Value};

pub type MonitorId = usize;

type NativeAction = Box<dyn Fn(&[&Value]) -> crate::Result<()> + Send>;

/// When a monitor has news.
pub enum Trigger {
    /// Any of its variables changes.
    Change,
    Period(Period),
    /// The condition becomes true, or false again.
    Condition(Condition),
}

/// What a monitor does with news.
pub enum Action {
    /// Calls a function with no arguments. A condition calls it only on becoming true.
    Call(Callback),
    /// Calls a function with the one variable's value.
    CallWithValue(Callback),
    /// Calls a function with a list of the variables' values.
    CallWithList(Callback),
    /// Pauses the craft where the condition becomes true, and has a function called as an event.
    Act(Callback),
    /// Calls Rust with the variables' values as they were last logged.
    Native(NativeAction),
    /// Leaves a [`Sighting`].
    Note,
}

/// News of a monitor whose action is [`Action::Note`].
#[derive(Debug)]
pub struct Sighting {
    pub monitor: MonitorId,
    pub time: Nanos,
    /// The condition's new state; true for other triggers.
    pub holds: bool,
    /// Those of the monitor's own variables.
    pub values: Vec<Value>,
}

struct Monitor {
    /// Its own variables, then the rest of its condition's.
    readings: Vec<Reading>,
    own: usize,
    probes: Vec<ProbeId>,
    condition: Option<Evaluator>,
    holds: bool,
    action: Action,
    /// When its condition could next change with no variable changing.
    deadline: Nanos,
    removed: bool,
}

#[derive(Default)]
pub struct Monitors {
    all: BTreeMap<MonitorId, Monitor>,
    next_id: MonitorId,
    /// The monitor and the reading that each probe feeds.
    feeds: BTreeMap<ProbeId, (MonitorId, usize)>,
    /// No deadline is before this.
    earliest_deadline: Nanos,
    any_removed: bool,
    /// The names of the machine's elements, for messages while it is running.
    element_names: Vec<String>,
    sightings: Vec<Sighting>,
}

impl Monitors {
    /// Starts a monitor at the present instant.
    pub fn add(
        &mut self,
        machine: &mut Machine,
        mut inputs: Vec<Input>,
        trigger: Trigger,
        action: Action,
    ) -> MonitorId {
        let (id, now, own) = (self.next_id, machine.now(), inputs.len());
        self.next_id += 1;
        let mut condition = if let Trigger::Condition(condition) = &trigger {
            Some(Evaluator::new(condition, &mut inputs))
        } else {
            None
        };
        let (mut readings, mut probes) = (Vec::new(), Vec::new());
        for input in inputs {
            let probe = match trigger {
                Trigger::Period(period) => machine.sample(input.handle, period),
                _ => machine.watch(input.handle),
            };
            self.feeds.insert(probe, (id, readings.len()));
            probes.push(probe);
            readings.push(Reading {
                value: machine.peek(input.handle),
                rate: machine.rate(input.handle),
                since: now,
                input,
            });
        }
        condition.iter_mut().for_each(|condition| condition.start(&readings, now));
        let deadline = if condition.is_some() { now } else { NEVER };
        self.earliest_deadline = self.earliest_deadline.min(deadline);
        self.all
            .insert(id, Monitor { readings, own, probes, condition, holds: false, action, deadline, removed: false });
        id
    }

    /// How many have been added, removed ones included.
    pub fn added(&self) -> usize {
        self.next_id
    }

    /// Silences a script's monitor at once. Its probes go when the machine is next free.
    fn remove(&mut self, id: MonitorId) {
        // A wrong number must not switch off a flight rule or a recording.
        if let Some(monitor) =
            self.all.get_mut(&id).filter(|monitor| !matches!(monitor.action, Action::Note | Action::Native(_)))
        {
            (monitor.removed, self.any_removed) = (true, true);
        }
    }

    pub(super) fn drop_removed(&mut self, machine: &mut Machine) {
        if std::mem::take(&mut self.any_removed) {
            for probe in self.all.extract_if(.., |_, monitor| monitor.removed).flat_map(|(_, monitor)| monitor.probes) {
                self.feeds.remove(&probe);
                machine.remove_probe(probe);
            }
        }
    }

    /// What the monitors have noted since this was last called, in time order.
    pub fn take_sightings(&mut self) -> Vec<Sighting> {
        std::mem::take(&mut self.sightings)
    }
}
