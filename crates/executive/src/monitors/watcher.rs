//! The observer of a run: it feeds the log to the monitors, and prints, warns and halts in event order.

use rhai::{Array, Dynamic};

use super::evaluate::Clock;
use super::lookouts::{Reaction, Stop};
use super::memory::Memory;
use super::{Action, Hit, Monitor, MonitorId, Monitors, Sighting};
use crate::callback::Callback;
use crate::convert::from_value;
use crate::host::{Host, Notice};
use crate::logging::LogLevel;
use crate::scene::{self, Scene};
use flatsat_base::time::{NEVER, Nanos, SECOND};
use flatsat_base::{Error, Result};
use flatsat_kernel::{Entry, Machine, Observer, Occurrence, Policy, Record, Value};

/// Sightings at which the run pauses, so that they are taken before they can fill the memory.
const MAX_SIGHTINGS: usize = 50_000;

pub(crate) struct Watcher<'a> {
    host: &'a Host,
    monitors: &'a mut Monitors,
    /// The monitors to look at in the instant in hand.
    stirred: Vec<MonitorId>,
    /// It only evaluates conditions.
    is_reminding: bool,
    /// What elements printed or warned of before this has been shown.
    pub seen_until: Nanos,
    pub halt: bool,
    pause: bool,
    /// The functions that conditions have set off, for which the craft has paused.
    pub triggered: Vec<Callback>,
    pub stops: Vec<Stop>,
    /// Why the run has failed.
    pub failure: Option<Error>,
}

impl<'a> Watcher<'a> {
    pub fn new(host: &'a Host, monitors: &'a mut Monitors, machine: &Machine) -> Self {
        let new = &machine.elements()[monitors.element_names.len()..];
        monitors
            .element_names
            .extend(new.iter().map(|element| element.name.clone()));
        Self {
            is_reminding: false,
            ..Self::reminding(host, monitors)
        }
    }

    pub fn reminding(host: &'a Host, monitors: &'a mut Monitors) -> Self {
        let (stirred, triggered, stops) = Default::default();
        let (halt, pause, failure, seen_until) = Default::default();
        Self {
            host,
            monitors,
            stirred,
            is_reminding: true,
            seen_until,
            halt,
            pause,
            triggered,
            stops,
            failure,
        }
    }

    /// Passes on what an element printed, warned of or did wrong.
    pub fn report(&mut self, record: &Record) {
        let is_news = record.time >= self.seen_until;
        let level = self
            .monitors
            .log_levels
            .get(&record.element)
            .map_or(LogLevel::Info, |(level, _)| *level);
        let (message, policy) = match &record.entry {
            Entry::Print(line) if is_news && level >= LogLevel::Info => {
                return self.host.console.print(line);
            }
            Entry::Notice(message, policy) => (message.clone(), *policy),
            Entry::Fault(fault) if fault.policy == Policy::Tolerate => {
                (fault.to_string(), Policy::Warn)
            }
            Entry::Fault(fault) => (fault.to_string(), fault.policy),
            Entry::Overwrite(_) if is_news => return self.monitors.incidents.push(record.clone()),
            _ => return,
        };
        let element = Some(self.monitors.element_names[record.element].clone());
        let notice = Notice {
            time: self.host.since_zero(record.time),
            element,
            message,
            policy,
        };
        let is_violation =
            matches!(&record.entry, Entry::Fault(fault) if fault.policy == Policy::Warn);
        match policy {
            // A flight reports it as a violation, and not as a warning too.
            _ if is_news && is_violation && self.host.keeps_notices() => {
                self.monitors.incidents.push(record.clone());
                if level != LogLevel::Off {
                    self.host.console.notice(notice);
                }
            }
            Policy::Fail => drop(
                self.failure
                    .get_or_insert(Error::finding(notice.to_string())),
            ),
            Policy::Warn if is_news && level == LogLevel::Off => self.host.keep_notice(notice),
            _ if is_news => self.host.notice(notice),
            Policy::Halt => self.host.console.notice(notice),
            _ => {}
        }
    }

    fn take_in(&mut self, record: &Record) {
        let (probe, value, rate) = match &record.entry {
            Entry::Change { probe, value, rate } => (probe, value, *rate),
            Entry::Sample { probe, value } => (probe, value, 0.0),
            _ if self.is_reminding => return,
            Entry::Occurrence { .. } => return self.look_out(record, false),
            _ => return self.report(record),
        };
        if let Some(&(id, position)) = self.monitors.feeds.get(probe)
            && let Some(monitor) = self
                .monitors
                .all
                .get_mut(&id)
                .filter(|it| it.memory.awake_from <= record.time)
        {
            monitor.memory.readings[position].change(value.clone(), rate, record.time);
            self.stirred.push(id);
        }
    }

    /// Shows a record to its lookout. Those that stop the craft before an instruction have a turn of their own, `ahead`
    /// of all else at its instant.
    fn look_out(&mut self, record: &Record, ahead: bool) {
        let (host, lookouts) = (self.host, &mut self.monitors.lookouts);
        let Entry::Occurrence {
            probe,
            record: sight,
        } = &record.entry
        else {
            return;
        };
        let count = if let Occurrence::Instruction { count, .. } = sight.occurrence {
            Some(count)
        } else {
            None
        };
        let is_stepped = lookouts
            .stepped
            .is_some_and(|(it, next)| it == record.element && Some(next) == count);
        let directory = lookouts.directory.clone();
        let Some((id, lookout)) = lookouts.fed_by(*probe) else {
            return;
        };
        let is_awake = if lookout.stops() {
            !is_stepped
        } else {
            lookout.awake_from <= record.time
        };
        if ahead != (lookout.stops() && count.is_some())
            || !is_awake
            || !lookout.admits(record.element, &sight.occurrence)
        {
            return;
        }
        let (hit, mut requests) = (
            Hit::new(Some(id), record, sight, &directory, host.zero()),
            Requests::default(),
        );
        let done = match &mut lookout.reaction {
            Reaction::Stop(_) => lookout.stop(host, hit).map(|stop| self.stops.extend(stop)),
            Reaction::StopIf(test) => {
                self.stops.extend(test(&hit).then(|| Stop::sure(hit)));
                Ok(())
            }
            Reaction::Native(action) => action(&hit),
            Reaction::Keep => {
                self.monitors.incidents.push(record.clone());
                Ok(())
            }
            Reaction::Call(action) => {
                let (action, peek) = (action.clone(), |path: &str, _| lookout.value(&hit, path));
                let mut call = Call {
                    host,
                    now: record.time,
                    value: &peek,
                    requests: &mut requests,
                };
                scene::within(&mut call, || {
                    host.noting(&action, record.time, || {
                        action.call(None, [Dynamic::from(hit.clone())])
                    })
                    .map(drop)
                })
            }
        };
        self.grant(record.time, requests, done.err());
    }

    fn grant(
        &mut self,
        now: Nanos,
        Requests {
            halt,
            pause,
            removed,
            ..
        }: Requests,
        failure: Option<Error>,
    ) {
        (self.halt, self.pause) = (self.halt | halt, self.pause | pause);
        removed.into_iter().for_each(|id| self.monitors.remove(id));
        if let Some(error) = failure {
            let seconds = self.host.since_zero(now) as f64 / SECOND as f64;
            self.failure
                .get_or_insert(error.about(format_args!("at {seconds} s")));
        }
    }

    /// Looks at the monitors that have news or a deadline at `now`, in the order in which they were added.
    fn finish_instant(&mut self, now: Nanos) {
        let monitors = &mut *self.monitors;
        if monitors.earliest_deadline <= now {
            let mut earliest = NEVER;
            for (id, deadline) in monitors.deadlines() {
                if deadline <= now {
                    self.stirred.push(id);
                } else {
                    earliest = earliest.min(deadline);
                }
            }
            monitors.earliest_deadline = earliest;
        }
        self.stirred.sort_unstable();
        self.stirred.dedup();
        for position in 0..self.stirred.len() {
            let (id, monitors, mut requests) = (
                self.stirred[position],
                &mut *self.monitors,
                Requests::default(),
            );
            let Some(monitor) = monitors.all.get_mut(&id) else {
                continue;
            };
            let looked = monitor.look(self.host, now, self.is_reminding, &mut requests);
            monitor.has_read_clock |= requests.has_read_clock;
            monitors.earliest_deadline = monitors.earliest_deadline.min(monitor.memory.deadline);
            match (&looked, &monitor.action) {
                (Ok(true), Action::Act(action)) => self.triggered.push(action.clone()),
                (Ok(true), _) => {
                    let values = monitor.memory.readings[..monitor.own]
                        .iter()
                        .map(|it| it.at(now))
                        .collect();
                    let Memory {
                        holds, is_counting, ..
                    } = monitor.memory;
                    let rate = monitor
                        .memory
                        .readings
                        .first()
                        .map_or(0.0, |reading| reading.rate);
                    monitors.sightings.push(Sighting {
                        monitor: id,
                        time: now,
                        holds,
                        is_counting,
                        values,
                        rate,
                    });
                }
                _ => {}
            }
            self.grant(now, requests, looked.err());
        }
        self.stirred.clear();
        self.pause |=
            self.monitors.sightings.len() + self.monitors.incidents.len() >= MAX_SIGHTINGS;
    }

    fn stops_ahead(&mut self, now: Nanos, present: &[Record]) -> bool {
        let lookouts = &self.monitors.lookouts;
        if self.is_reminding || lookouts.is_empty() || lookouts.passed == Some(now) {
            return false;
        }
        present
            .iter()
            .for_each(|record| self.look_out(record, true));
        !self.stops.is_empty() || self.failure.is_some()
    }
}

impl Observer for Watcher<'_> {
    fn observe(&mut self, mut records: &[Record], until: Nanos) -> Option<Nanos> {
        loop {
            let now = records
                .first()
                .map_or(NEVER, |record| record.time)
                .min(self.monitors.earliest_deadline);
            if now >= until {
                return (!self.is_reminding && self.host.console.is_interrupted()).then_some(until);
            }
            let (present, later) = records.split_at(
                records
                    .iter()
                    .take_while(|record| record.time == now)
                    .count(),
            );
            if self.stops_ahead(now, present) {
                self.monitors.lookouts.passed = Some(now);
                return Some(now);
            }
            present.iter().for_each(|record| self.take_in(record));
            records = later;
            self.finish_instant(now);
            let is_over = self.halt || self.pause || self.failure.is_some();
            if !self.is_reminding
                && (is_over || !self.triggered.is_empty() || !self.stops.is_empty())
            {
                return Some(now + 1);
            }
        }
    }
}

impl Monitor {
    /// Acts on any news, unless it is only to be `reminded`. Says whether there is a sighting to note, or an event to
    /// set off.
    fn look(
        &mut self,
        host: &Host,
        now: Nanos,
        reminded: bool,
        requests: &mut Requests,
    ) -> Result<bool> {
        let (memory, inputs) = (&mut self.memory, &self.inputs);
        memory.deadline = NEVER;
        if self.removed {
            return Ok(false);
        }
        let value = |path: &str, previous: bool| match inputs
            .iter()
            .position(|input| input.path == path)
        {
            Some(position) if previous => Ok(memory.readings[position].before(now)),
            Some(position) => Ok(memory.readings[position].at(now)),
            None => Err(
                Error::unknown("variable", path, inputs.iter().map(|input| &input.path))
                    .about("a monitor sees only the variables that it declares"),
            ),
        };
        scene::within(
            &mut Call {
                host,
                now,
                value: &value,
                requests,
            },
            || {
                let held = std::mem::replace(&mut memory.holds, true);
                if let Some(condition) = &mut memory.condition {
                    let mut clock = Clock {
                        now,
                        deadline: NEVER,
                    };
                    let truth = condition.evaluate(&memory.readings, &mut clock)?;
                    let was_counting =
                        std::mem::replace(&mut memory.is_counting, truth.eventually && !truth.now);
                    memory.holds = truth.now;
                    memory.deadline = clock.deadline;
                    let is_count_news = matches!(self.action, Action::Note | Action::Follow)
                        && memory.is_counting != was_counting;
                    let is_followed = memory.holds && matches!(self.action, Action::Follow);
                    if memory.holds == held && !is_count_news && !is_followed {
                        return Ok(false);
                    }
                }
                let mut values = memory.readings[..self.own]
                    .iter()
                    .map(|reading| from_value(reading.at(now)));
                let called = match &self.action {
                    _ if reminded => return Ok(false),
                    Action::Note | Action::Follow => return Ok(true),
                    _ if !memory.holds => return Ok(false),
                    Action::Act(_) => return Ok(true),
                    Action::Native(action) => return action(now, &memory.readings).map(|()| false),
                    Action::Call(action) => host.noting(action, now, || action.call(None, [])),
                    Action::CallWithValue(action) => host.noting(action, now, || {
                        action.call(None, [values.next().unwrap_or(Dynamic::UNIT)])
                    }),
                    Action::CallWithList(action) => host.noting(action, now, || {
                        action.call(None, [values.collect::<Array>().into()])
                    }),
                };
                called.map(|_| false)
            },
        )
    }
}

/// What a monitor's function has asked for.
#[derive(Default)]
struct Requests {
    halt: bool,
    pause: bool,
    removed: Vec<MonitorId>,
    has_read_clock: bool,
}

/// What a monitor's function sees.
struct Call<'a> {
    host: &'a Host,
    now: Nanos,
    /// Gives a variable's value, or its previous one.
    value: &'a dyn Fn(&str, bool) -> Result<Value>,
    requests: &'a mut Requests,
}

impl Scene for Call<'_> {
    fn now(&self) -> Nanos {
        self.now
    }

    fn print(&mut self, line: &str) {
        self.host.console.print(line);
    }

    fn report(&mut self, message: &str, policy: Policy) {
        self.requests.halt |= policy != Policy::Warn;
        let time = self.host.since_zero(self.now);
        self.host.notice(Notice {
            time,
            element: None,
            message: message.into(),
            policy,
        });
    }

    fn peek(&self, path: &str) -> Result<Value> {
        (self.value)(path, false)
    }

    fn previous(&self, path: &str) -> Result<Value> {
        (self.value)(path, true)
    }

    fn note_clock_read(&mut self) {
        self.requests.has_read_clock = true;
    }

    fn stop(&mut self) {
        self.requests.halt = true;
    }

    fn pause(&mut self) {
        self.requests.pause = true;
    }

    fn remove_monitor(&mut self, id: MonitorId) -> Result<()> {
        self.requests.removed.push(id);
        Ok(())
    }
}
