//! Monitors: subscriptions to the changes or samples of the variables that they declare.
//!
//! A monitor's condition is evaluated natively, so Rhai runs only when the condition flips.
//!
//! The machine logs each change of a variable through a *probe*. A *reading* is the last logged
//! value, with its rate of change. In a condition, `held_for` is true once its inner condition has
//! been true for a given time, and is *counting* until then.

use flatsat_base::time::{NEVER, Nanos, Period};
use flatsat_base::{Error, Result};
use flatsat_kernel::{Handle, Machine, ProbeId, Value};
use serde::{Deserialize, Serialize};

use super::evaluate::{Clock, Evaluator, Timed, Timer};
use super::quiet_ranges::quiet_ranges;
use super::{Condition, MonitorInput, Reading, Stopwatch, SubscriptionId, Timing};
use crate::scripting::Callback;

type NativeAction = Box<dyn Fn(Nanos, &[Reading]) -> Result<()> + Send>;

/// When a monitor acts.
pub enum Trigger {
    /// Whenever one of its variables changes.
    Change,
    /// Once in every period, from the instant at which the monitor is added.
    Period(Period),
    /// When the condition becomes true, or false again.
    Condition(Condition),
}

/// What a monitor does when it is triggered. A condition that becomes false triggers only
/// [`Action::Report`] and [`Action::Follow`].
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Action {
    /// Calls a function with no arguments.
    Call(Callback),
    /// Calls a function with the value of the monitor's one variable.
    CallWithValue(Callback),
    /// Calls a function with a list of the variables' values.
    CallWithList(Callback),
    /// Pauses the craft, and has a function called as an event.
    #[serde(rename = "act")]
    AddEvent(Callback),
    /// Calls Rust with the instant, and the variables as they were last logged. Such a monitor is
    /// left out of checkpoints.
    #[serde(skip)]
    Native(NativeAction),
    /// Queues a [`MonitorReport`], which the monitor's owner collects with
    /// [`take_reports`](super::Subscriptions::take_reports). It also queues one when a `held_for`
    /// starts or stops counting.
    #[serde(rename = "note")]
    Report,
    /// Like [`Action::Report`], with a report for each change too while the condition holds.
    Follow,
}

/// What a monitor with [`Action::Report`] or [`Action::Follow`] has seen at one instant.
#[derive(Clone, Debug)]
pub struct MonitorReport {
    /// The monitor's number.
    pub monitor: SubscriptionId,
    /// The instant, on the machine's time.
    pub time: Nanos,
    /// The condition's new state; true for other triggers.
    pub holds: bool,
    /// The condition is false, and will become true when a `held_for` runs out.
    pub is_counting: bool,
    /// The values of the variables that the monitor was made with.
    pub values: Vec<Value>,
    /// The first variable's rate of change, per second.
    pub rate: f64,
    /// The [`Stopwatch::overrun`] so far, if the monitor has a stopwatch.
    pub overrun: Option<Timing>,
}

/// A subscription to variables.
#[derive(Serialize, Deserialize)]
pub struct Monitor {
    /// The variables that the monitor was made with, and then the rest of its condition's.
    pub(super) inputs: Vec<MonitorInput>,
    /// How many of the inputs the monitor was made with. Its action gets the values of these.
    #[serde(rename = "own")]
    pub(super) declared_count: usize,
    /// For a monitor that samples: the first instant, and the period.
    sampling: Option<(Nanos, Period)>,
    pub(super) action: Action,
    #[serde(rename = "memory")]
    pub(super) state: MonitorState,
    #[serde(default)]
    pub(super) has_read_clock: bool,
    /// For each input, its variable in the machine to which the monitor is attached.
    #[serde(skip)]
    handles: Vec<Handle>,
}

/// All that changes in a monitor as the craft runs.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct MonitorState {
    /// For each input, its value as the log last gave it.
    pub readings: Vec<Reading>,
    pub condition: Option<Evaluator>,
    /// Whether the condition held when it was last evaluated.
    pub holds: bool,
    /// The condition is false, and will become true when a `held_for` runs out.
    #[serde(default)]
    pub is_counting: bool,
    /// The next instant at which the condition could change with no variable changing.
    pub deadline: Nanos,
    /// Only a monitor that was made [`Monitor::with_stopwatch`] has one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub stopwatch: Option<Box<Stopwatch>>,
}

impl MonitorState {
    /// Deals with a change of the reading at `position`, if all that comes of it is a later
    /// deadline, and says whether it has. That is so for each beat of a heartbeat, which is the
    /// commonest change of all.
    #[inline]
    pub fn postpone_deadline(&mut self, position: usize, now: Nanos) -> bool {
        let Some(Evaluator::UnchangedFor(watched, length)) = self.condition else {
            return false;
        };
        let is_waiting = !self.holds && now < self.deadline && self.deadline <= now + length;
        if watched != position || !is_waiting || self.readings[position].rate != 0.0 {
            return false;
        }
        self.deadline = now + length;
        if let Some(stopwatch) = &mut self.stopwatch {
            stopwatch.count_again(now);
        }
        true
    }
}

impl Monitor {
    /// A monitor that gives the values of `inputs` to `action` whenever `trigger` says so.
    pub fn new(mut inputs: Vec<MonitorInput>, trigger: Trigger, action: Action) -> Self {
        let declared_count = inputs.len();
        let mut sampling = None;
        let mut evaluator = None;
        match trigger {
            Trigger::Change => {}
            // The first instant is set when the monitor starts.
            Trigger::Period(period) => sampling = Some((0, period)),
            Trigger::Condition(condition) => {
                evaluator = Some(Evaluator::new(&condition, &mut inputs));
            }
        }
        Self {
            inputs,
            declared_count,
            sampling,
            action,
            state: MonitorState {
                readings: Vec::new(),
                condition: evaluator,
                holds: false,
                is_counting: false,
                deadline: NEVER,
                stopwatch: None,
            },
            has_read_clock: false,
            handles: Vec::new(),
        }
    }

    /// Has the monitor measure how near the timers of its condition come to making it true.
    pub fn with_stopwatch(mut self) -> Self {
        self.state.stopwatch = Some(Box::default());
        self
    }

    /// What the monitor has measured up to its last evaluation, if it has a stopwatch.
    pub fn stopwatch(&self) -> Option<&Stopwatch> {
        self.state.stopwatch.as_deref()
    }

    /// The variables as the monitor last saw them.
    pub fn readings(&self) -> &[Reading] {
        &self.state.readings
    }

    /// Whether the monitor's functions have called `now()`. If so, the variables that they have
    /// captured may hold times. `now()` counts from the start of each sequence, so it is not safe
    /// to carry those variables over into the run of a later sequence.
    pub fn has_read_clock(&self) -> bool {
        self.has_read_clock
    }

    /// Gives `visit` each timer of the monitor's condition, with a text that names what it times.
    /// `visit` may set the timer. It is also given a made-up timer `unchanged(VARIABLE)` for each
    /// variable whose rate is zero. That holds the instant of the variable's last change, from
    /// which `unchanged_for` counts, and setting it changes the reading.
    pub fn visit_timers(&mut self, visit: &mut dyn FnMut(String, Timed, &mut Timer)) {
        let Some(condition) = &mut self.state.condition else {
            return;
        };
        condition.visit_timers(&self.inputs, visit);
        for (reading, input) in self.state.readings.iter_mut().zip(&self.inputs) {
            if reading.rate != 0.0 {
                continue;
            }
            let variable = &input.variable;
            let mut timer = Timer {
                held: None,
                since: Some(reading.since),
            };
            let name = format!("unchanged({variable})");
            visit(name, Timed::Change { variable }, &mut timer);
            reading.since = timer.since.unwrap_or(reading.since);
        }
    }

    /// The script's function that the monitor calls, if it calls one.
    pub(super) fn function(&self) -> Option<&Callback> {
        match &self.action {
            Action::Call(function)
            | Action::CallWithValue(function)
            | Action::CallWithList(function)
            | Action::AddEvent(function) => Some(function),
            Action::Native(_) | Action::Report | Action::Follow => None,
        }
    }

    pub(super) fn has_condition(&self) -> bool {
        self.state.condition.is_some()
    }

    /// Has a new monitor begin at the machine's instant.
    pub(super) fn start(&mut self, machine: &Machine) -> Result<()> {
        if let Some((first_instant, _)) = &mut self.sampling {
            *first_instant = machine.now();
        }
        self.find_variables(machine)?;
        self.restart(machine);
        Ok(())
    }

    /// Has the monitor go on from the machine's instant, having missed what led there.
    pub(super) fn restart(&mut self, machine: &Machine) {
        let now = machine.now();
        let state = &mut self.state;
        let read = |&handle: &Handle| Reading::new(machine.peek(handle), machine.rate(handle), now);
        state.readings = self.handles.iter().map(read).collect();
        state.deadline = NEVER;
        if let Some(stopwatch) = &mut state.stopwatch {
            stopwatch.restart(now);
        }
        if let Some(condition) = &mut state.condition {
            state.deadline = now;
            condition.clear_timers();
            condition.start(&state.readings, now);
        }
    }

    /// Brings the readings into line with a machine that has been put back to a snapshot. A poke
    /// just before the snapshot had yet to be logged when the monitor's state was taken.
    pub(super) fn catch_up_with(&mut self, machine: &Machine) {
        for (reading, &handle) in self.state.readings.iter_mut().zip(&self.handles) {
            let value = machine.peek(handle);
            let rate = machine.rate(handle);
            if rate != reading.rate || (rate == 0.0 && value != reading.value) {
                reading.change(value, rate, machine.now());
            }
        }
    }

    /// Has the machine log the monitor's variables. Gives a probe for each.
    pub(super) fn add_probes(&mut self, machine: &mut Machine) -> Result<Vec<ProbeId>> {
        self.find_variables(machine)?;
        let positions = 0..self.handles.len();
        Ok(positions
            .map(|position| self.add_probe(machine, position))
            .collect())
    }

    /// Gives a probe for the input at `position`, which has moved to another variable. The monitor
    /// sees any difference between the two as a change.
    pub(super) fn probe_anew(&mut self, machine: &mut Machine, position: usize) -> Result<ProbeId> {
        self.find_variables(machine)?;
        let probe = self.add_probe(machine, position);
        if machine.peek(self.handles[position]) != self.state.readings[position].value {
            machine.report_watch(probe);
        }
        Ok(probe)
    }

    fn add_probe(&self, machine: &mut Machine, position: usize) -> ProbeId {
        let handle = self.handles[position];
        match (self.sampling, &self.state.condition) {
            (Some((first_instant, period)), _) => machine.sample(handle, first_instant, period),
            (None, Some(condition)) if self.inputs[position].is_whole => {
                machine.watch_outside(handle, &quiet_ranges(condition, &self.action, position))
            }
            (None, _) => machine.watch(handle),
        }
    }

    fn find_variables(&mut self, machine: &Machine) -> Result<()> {
        let handles = self.inputs.iter().map(|input| input.handle(machine));
        self.handles = handles.collect::<Result<_>>()?;
        Ok(())
    }

    /// The report of what the monitor sees at `now`.
    pub(super) fn report(&self, id: SubscriptionId, now: Nanos) -> MonitorReport {
        let readings = &self.state.readings;
        let declared = &readings[..self.declared_count];
        MonitorReport {
            monitor: id,
            time: now,
            holds: self.state.holds,
            is_counting: self.state.is_counting,
            values: declared.iter().map(|reading| reading.at(now)).collect(),
            rate: readings.first().map_or(0.0, |reading| reading.rate),
            overrun: self.stopwatch().and_then(|stopwatch| stopwatch.overrun),
        }
    }
}

/// The reading of the variable that a monitor's function calls `path`.
pub(super) fn reading_of<'a>(
    inputs: &[MonitorInput],
    readings: &'a [Reading],
    path: &str,
) -> Result<&'a Reading> {
    match inputs.iter().position(|input| input.path == path) {
        Some(position) => Ok(&readings[position]),
        None => {
            let declared = inputs.iter().map(|input| &input.path);
            Err(Error::unknown("variable", path, declared)
                .about("a monitor sees only the variables that it declares"))
        }
    }
}

/// What an evaluation of a monitor's condition has changed.
pub(super) struct ConditionChange {
    /// The condition has become true, or false.
    pub has_flipped: bool,
    /// A `held_for` that would make the condition true has started or stopped counting.
    pub has_counting_changed: bool,
}

/// The parts of a [`MonitorState`] that an evaluation writes. They are borrowed apart from the
/// readings, which the condition's tests can `peek` meanwhile.
pub(super) struct ConditionState<'a> {
    pub evaluator: &'a mut Evaluator,
    pub holds: &'a mut bool,
    pub is_counting: &'a mut bool,
    pub deadline: &'a mut Nanos,
    pub stopwatch: Option<&'a mut Stopwatch>,
}

impl ConditionState<'_> {
    pub fn evaluate(self, readings: &[Reading], now: Nanos) -> Result<ConditionChange> {
        // If a scripted test raises an error below, `holds` is left true. A monitor fires when its
        // condition goes from false to true, so it cannot then fire just because of the error.
        let held = std::mem::replace(self.holds, true);
        let mut clock = Clock::at(now);
        let truth = match self.stopwatch {
            Some(stopwatch) => stopwatch.evaluate(self.evaluator, held, readings, &mut clock)?,
            None => self.evaluator.evaluate(readings, &mut clock)?,
        };
        let is_counting = truth.eventually && !truth.now;
        let change = ConditionChange {
            has_flipped: truth.now != held,
            has_counting_changed: is_counting != *self.is_counting,
        };
        *self.holds = truth.now;
        *self.is_counting = is_counting;
        *self.deadline = clock.deadline;
        Ok(change)
    }
}
