//! The observer of a run. It hands the machine's log to the subscriptions, one instant at a time,
//! and shows what elements have printed and warned of.
//!
//! Within an instant, breakpoints on instructions go first, as they stop the craft before the
//! instruction runs. Then come the records in their order, and last the monitors, each once.
//!
//! A *subscription* is a monitor of variables, or a tracepoint such as a breakpoint. A *flight* is
//! a run of the craft in which a sequence of commands is delivered and rules are checked. Monitors'
//! *reports*, and *incidents* such as faults of the flight code, are queued here for the flight to
//! judge.

mod monitor_call;
mod monitors;
mod tracepoints;

use flatsat_base::Error;
use flatsat_base::time::{NEVER, Nanos, SECOND};
use flatsat_kernel::{Entry, Machine, Observer, Policy, Record};

use self::monitor_call::Requests;
use self::tracepoints::Pass;
use super::{PendingStop, SubscriptionId, Subscriptions};
use crate::history::Journal;
use crate::logging::LogLevel;
use crate::scripting::Callback;
use crate::simulation::{Notice, Notices};

/// With this many reports and incidents waiting, the run pauses so that the flight takes them.
const MAX_WAITING_REPORTS: usize = 50_000;

/// What the subscriptions want done once the machine has returned.
#[derive(Default)]
pub(crate) struct Findings {
    pub wants_halt: bool,
    /// The functions that conditions have set off, to be called as events.
    pub triggered: Vec<Callback>,
    /// The hits of breakpoints that may stop the craft.
    pub stops: Vec<PendingStop>,
    /// The first error, which fails the run.
    pub failure: Option<Error>,
}

pub(crate) struct Dispatcher<'a> {
    subscriptions: &'a mut Subscriptions,
    notices: &'a mut Notices,
    /// The instant from which the times that the user sees are counted.
    zero: Nanos,
    /// Where the changes to captured variables are noted, if history is kept.
    pub journal: Option<&'a mut Journal>,
    /// What elements printed or warned of before this instant has been shown in an earlier run.
    pub shown_until: Nanos,
    /// Only conditions are evaluated, to give their timers the state that they once had. Nothing
    /// is called, shown or stopped.
    is_silent: bool,
    /// The monitors that have a new reading or a deadline at the instant in hand.
    due_monitors: Vec<SubscriptionId>,
    wants_pause: bool,
    findings: Findings,
}

impl<'a> Dispatcher<'a> {
    pub fn new(
        subscriptions: &'a mut Subscriptions,
        machine: &Machine,
        notices: &'a mut Notices,
        zero: Nanos,
    ) -> Self {
        let names = &mut subscriptions.element_names;
        for element in &machine.elements()[names.len()..] {
            names.push(element.name.clone());
        }
        Self {
            subscriptions,
            notices,
            zero,
            journal: None,
            shown_until: 0,
            is_silent: false,
            due_monitors: Vec::new(),
            wants_pause: false,
            findings: Findings::default(),
        }
    }

    /// Makes this the observer of a replay, in which only the monitors' states are brought along.
    pub fn silent(mut self) -> Self {
        self.is_silent = true;
        self
    }

    pub fn finish(self) -> Findings {
        self.findings
    }

    /// Passes on what an element printed, warned of or did wrong.
    pub fn show(&mut self, record: &Record) {
        let is_new = record.time >= self.shown_until;
        match &record.entry {
            Entry::Print(line) if is_new && self.log_level(record) >= LogLevel::Info => {
                self.notices.console.print(line);
            }
            Entry::Overwrite(_) if is_new => self.subscriptions.incidents.push(record.clone()),
            Entry::Notice(message, policy) => self.raise(record, message.clone(), *policy),
            // Notices are kept only during a flight. The flight reports this fault as a violation,
            // so it is queued as an incident, and is not also kept as a warning.
            Entry::Fault(fault)
                if fault.policy == Policy::Warn && is_new && self.notices.are_kept() =>
            {
                self.subscriptions.incidents.push(record.clone());
                if self.log_level(record) != LogLevel::Off {
                    let notice = self.notice(record, fault.to_string(), Policy::Warn);
                    self.notices.console.notice(notice);
                }
            }
            // A tolerated fault is only a warning, even during a flight.
            Entry::Fault(fault) if fault.policy == Policy::Tolerate => {
                self.raise(record, fault.to_string(), Policy::Warn);
            }
            Entry::Fault(fault) => self.raise(record, fault.to_string(), fault.policy),
            _ => {}
        }
    }

    fn raise(&mut self, record: &Record, message: String, policy: Policy) {
        let notice = self.notice(record, message, policy);
        if policy == Policy::Fail {
            let failure = Error::finding(notice.to_string());
            self.findings.failure.get_or_insert(failure);
        } else if record.time < self.shown_until {
            // The craft is running through its past, so the flight has this notice already. But the
            // user still has to be told why the craft halts here again.
            if policy == Policy::Halt {
                self.notices.console.notice(notice);
            }
        } else if policy == Policy::Warn && self.log_level(record) == LogLevel::Off {
            self.notices.keep(notice);
        } else {
            self.notices.raise(notice);
        }
    }

    fn notice(&self, record: &Record, message: String, policy: Policy) -> Notice {
        Notice {
            time: record.time as i64 - self.zero as i64,
            element: Some(self.subscriptions.element_names[record.element].clone()),
            message,
            policy,
        }
    }

    fn log_level(&self, record: &Record) -> LogLevel {
        match self.subscriptions.log_settings.get(&record.element) {
            Some(setting) => setting.level,
            None => LogLevel::Info,
        }
    }

    fn dispatch(&mut self, record: &Record) {
        match &record.entry {
            Entry::Change { probe, value, rate } => {
                self.update_reading(*probe, value, *rate, record.time);
            }
            Entry::Sample { probe, value } => self.update_reading(*probe, value, 0.0, record.time),
            Entry::QuietValue { probe, value } => self.correct_reading(*probe, value, record.time),
            Entry::Occurrence { .. } => self.show_to_tracepoint(record, Pass::InEventOrder),
            _ if self.is_silent => {}
            _ => self.show(record),
        }
    }

    /// Does what a subscription's function has asked for at `now`, and notes if it has failed.
    fn grant(&mut self, now: Nanos, requests: Requests, failure: Option<Error>) {
        self.findings.wants_halt |= requests.halt;
        self.wants_pause |= requests.pause;
        for id in requests.removals {
            if self.subscriptions.can_script_remove(id) {
                self.subscriptions.remove(id);
            }
        }
        if let Some(error) = failure {
            let seconds = (now as i64 - self.zero as i64) as f64 / SECOND as f64;
            let error = error.about(format_args!("at {seconds} s"));
            self.findings.failure.get_or_insert(error);
        }
    }

    /// Whether the machine has to return at the end of the instant in hand.
    fn needs_machine_to_return(&self) -> bool {
        let findings = &self.findings;
        let waiting = self.subscriptions.reports.len() + self.subscriptions.incidents.len();
        findings.wants_halt
            || self.wants_pause
            || findings.failure.is_some()
            || !findings.triggered.is_empty()
            || !findings.stops.is_empty()
            || waiting >= MAX_WAITING_REPORTS
    }
}

impl Observer for Dispatcher<'_> {
    /// Takes the records from before `until`. Returns the instant at which to halt, if any.
    fn observe(&mut self, mut records: &[Record], until: Nanos) -> Option<Nanos> {
        loop {
            let next_record = records.first().map_or(NEVER, |record| record.time);
            let now = next_record.min(self.subscriptions.earliest_deadline);
            if now >= until {
                // A pause here costs nothing, as no cell has run past `until`.
                let wants_pause =
                    self.subscriptions.wants_narrowing || self.notices.console.is_interrupted();
                return (wants_pause && !self.is_silent).then_some(until);
            }
            let count = records
                .iter()
                .take_while(|record| record.time == now)
                .count();
            let (current, later) = records.split_at(count);
            records = later;

            if self.stops_before_instructions(now, current) {
                // When the craft runs on, these breakpoints must not stop it here again.
                self.subscriptions.passed = Some(now);
                return Some(now);
            }
            for record in current {
                self.dispatch(record);
            }
            if !self.due_monitors.is_empty() || self.subscriptions.earliest_deadline <= now {
                self.run_due_monitors(now);
            }
            if !self.is_silent && self.needs_machine_to_return() {
                return Some(now + 1);
            }
        }
    }
}
