//! The observer of a run: it feeds the log to the monitors, and prints, warns and halts in event order.

use rhai::{Array, Dynamic};

use super::evaluate::{Clock, Reading};
use super::{Action, Monitor, MonitorId, Monitors, Sighting};
use crate::executive::callback::Callback;
use crate::executive::convert::from_value;
use crate::executive::host::{Host, Notice};
use crate::executive::scene::{self, Scene};
use crate::kernel::time::{NEVER, Nanos};
use crate::kernel::{Entry, Machine, Observer, Policy, Record, Value};
use crate::{Error, Result};

/// Sightings at which the run pauses, so that they are taken before they can fill the memory.
const MAX_SIGHTINGS: usize = 50_000;

pub(in crate::executive) struct Watcher<'a> {
    host: &'a Host,
    monitors: &'a mut Monitors,
    /// The monitors to look at in the instant in hand.
    stirred: Vec<MonitorId>,
    pub halt: bool,
    /// The functions that conditions have set off, for which the craft has paused.
    pub triggered: Vec<Callback>,
    /// Why the run has failed.
    pub failure: Option<Error>,
}

impl<'a> Watcher<'a> {
    pub fn new(host: &'a Host, monitors: &'a mut Monitors, machine: &Machine) -> Self {
        let new = &machine.elements()[monitors.element_names.len()..];
        monitors.element_names.extend(new.iter().map(|element| element.name.clone()));
        Self { host, monitors, stirred: Vec::new(), halt: false, triggered: Vec::new(), failure: None }
    }

    /// Passes on what an element printed, warned of or did wrong.
    pub fn report(&mut self, record: &Record) {
        let (message, policy) = match &record.entry {
            Entry::Print(line) => return self.host.console.print(line),
            Entry::Notice(message, policy) => (message.clone(), *policy),
            Entry::Fault(fault) => (fault.to_string(), fault.policy),
            _ => return,
        };
        let element = Some(self.monitors.element_names[record.element].clone());
        let notice = Notice { time: self.host.since_zero(record.time), element, message, policy };
        if policy == Policy::Fail {
            self.failure.get_or_insert(Error::finding(notice.to_string()));
        } else {
            self.host.console.notice(notice);
        }
    }

    fn take_in(&mut self, record: &Record) {
        let (probe, value, rate) = match &record.entry {
            Entry::Change { probe, value, rate } => (probe, value, *rate),
            Entry::Sample { probe, value } => (probe, value, 0.0),
            _ => return self.report(record),
        };
        if let Some(&(id, position)) = self.monitors.feeds.get(probe)
            && let Some(monitor) = self.monitors.all.get_mut(&id)
        {
            let reading = &mut monitor.readings[position];
            (reading.value, reading.rate, reading.since) = (value.clone(), rate, record.time);
            self.stirred.push(id);
        }
    }

    /// Looks at the monitors that have news or a deadline at `now`, in the order in which they were added.
    fn finish_instant(&mut self, now: Nanos) {
        let monitors = &mut *self.monitors;
        if monitors.earliest_deadline <= now {
            self.stirred.extend(monitors.all.iter().filter(|(_, monitor)| monitor.deadline <= now).map(|(id, _)| id));
            let later = monitors.all.values().map(|monitor| monitor.deadline).filter(|&deadline| deadline > now);
            monitors.earliest_deadline = later.fold(NEVER, Nanos::min);
        }
        self.stirred.sort_unstable();
        self.stirred.dedup();
        let mut call = Call { host: self.host, now, readings: &[], halt: false, removed: Vec::new() };
        for id in self.stirred.drain(..) {
            let Some(monitor) = monitors.all.get_mut(&id) else { continue };
            monitor.deadline = NEVER;
            if monitor.removed {
                continue;
            }
            match (monitor.look(&mut call), &monitor.action) {
                (Ok(true), Action::Act(action)) => self.triggered.push(action.clone()),
                (Ok(true), _) => monitors.sightings.push(Sighting {
                    monitor: id,
                    time: now,
                    holds: monitor.holds,
                    values: monitor.values(now),
                }),
                (Ok(false), _) => {}
                (Err(error), _) => {
                    self.failure.get_or_insert(error.about(format_args!("at {} s", call.seconds())));
                }
            }
            monitors.earliest_deadline = monitors.earliest_deadline.min(monitor.deadline);
            call.removed.drain(..).for_each(|id| monitors.remove(id));
        }
        self.halt |= call.halt || monitors.sightings.len() >= MAX_SIGHTINGS;
    }
}

impl Observer for Watcher<'_> {
    fn observe(&mut self, mut records: &[Record], until: Nanos) -> Option<Nanos> {
        loop {
            let now = records.first().map_or(NEVER, |record| record.time).min(self.monitors.earliest_deadline);
            if now >= until {
                return self.host.console.is_interrupted().then(|| until - 1);
            }
            let (present, later) = records.split_at(records.iter().take_while(|record| record.time == now).count());
            present.iter().for_each(|record| self.take_in(record));
            records = later;
            self.finish_instant(now);
            if self.halt || self.failure.is_some() || !self.triggered.is_empty() {
                return Some(now);
            }
        }
    }
}

impl Monitor {
    fn values(&self, now: Nanos) -> Vec<Value> {
        self.readings[..self.own].iter().map(|reading| reading.at(now)).collect()
    }

    /// Acts on any news. Says whether there is a sighting to note, or an event to set off.
    fn look(&mut self, outer: &mut Call) -> Result<bool> {
        let now = outer.now;
        let mut call = Call { readings: &self.readings, removed: Vec::new(), ..*outer };
        let looked = scene::within(&mut call, || {
            let held = std::mem::replace(&mut self.holds, true);
            if let Some(condition) = &mut self.condition {
                let mut clock = Clock { now, deadline: NEVER };
                self.holds = condition.holds(&self.readings, &mut clock)?;
                self.deadline = clock.deadline;
                if self.holds == held {
                    return Ok(false);
                }
            }
            let mut values = self.readings[..self.own].iter().map(|reading| from_value(reading.at(now)));
            let called = match &self.action {
                Action::Note => return Ok(true),
                _ if !self.holds => return Ok(false),
                Action::Act(_) => return Ok(true),
                Action::Native(action) => {
                    return action(&Vec::from_iter(self.readings.iter().map(|reading| &reading.value))).map(|()| false);
                }
                Action::Call(action) => action.call(None, []),
                Action::CallWithValue(action) => action.call(None, [values.next().unwrap_or(Dynamic::UNIT)]),
                Action::CallWithList(action) => action.call(None, [values.collect::<Array>().into()]),
            };
            called.map(|_| false)
        });
        (outer.halt, outer.removed) = (call.halt, call.removed);
        looked
    }
}

/// What a monitor's function sees, and what it asks for.
struct Call<'a> {
    host: &'a Host,
    now: Nanos,
    readings: &'a [Reading],
    halt: bool,
    removed: Vec<MonitorId>,
}

impl Call<'_> {
    fn seconds(&self) -> f64 {
        self.host.since_zero(self.now) as f64 / 1e9
    }
}

impl Scene for Call<'_> {
    fn now(&self) -> Nanos {
        self.now
    }

    fn print(&mut self, line: &str) {
        self.host.console.print(line);
    }

    fn report(&mut self, message: &str, policy: Policy) {
        self.halt |= policy != Policy::Warn;
        if !message.is_empty() {
            let time = self.host.since_zero(self.now);
            self.host.console.notice(Notice { time, element: None, message: message.into(), policy });
        }
    }

    fn peek(&self, path: &str) -> Result<Value> {
        let reading = self.readings.iter().find(|reading| reading.input.path == path);
        reading.map(|reading| reading.at(self.now)).ok_or_else(|| {
            Error::unknown("variable", path, self.readings.iter().map(|reading| &reading.input.path))
                .about("a monitor sees only the variables that it declares")
        })
    }

    fn remove_monitor(&mut self, id: MonitorId) -> Result<()> {
        self.removed.push(id);
        Ok(())
    }
}
