//! The tracepoints' part of an instant: making hits of the records, and reacting to them.
//!
//! A *tracepoint* watches instructions, interrupts, accesses or messages, which the machine logs as
//! *records*. Each one that it sees is a *hit*. A breakpoint is a tracepoint that stops the craft.

use flatsat_base::time::Nanos;
use flatsat_kernel::{Entry, Occurrence, Record};
use rhai::Dynamic;

use super::Dispatcher;
use super::monitor_call::{MonitorCall, Requests, Visible};
use crate::subscriptions::{Hit, PendingStop, Reaction, Subscription, TestOutcome};

/// The two passes over the records of an instant. Each hit belongs to one of them.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Pass {
    /// The hits that can stop the craft before an instruction.
    BeforeInstructions,
    /// All other hits.
    InEventOrder,
}

impl Dispatcher<'_> {
    /// Whether a breakpoint stops the craft before the instructions of `now`, whose `records` are
    /// given. It does not if the craft has stopped at this instant already (`passed`), so that the
    /// craft can run on. Nor does it in a silent replay, which only restores monitors' states.
    pub(super) fn stops_before_instructions(&mut self, now: Nanos, records: &[Record]) -> bool {
        let subscriptions = &self.subscriptions;
        if self.is_silent || !subscriptions.has_tracepoints() || subscriptions.passed == Some(now) {
            return false;
        }
        for record in records {
            if let Entry::Occurrence { record: seen, .. } = &record.entry
                && matches!(seen.occurrence, Occurrence::Instruction { .. })
            {
                self.show_to_tracepoint(record, Pass::BeforeInstructions);
            }
        }
        !self.findings.stops.is_empty() || self.findings.failure.is_some()
    }

    /// Shows a record to the tracepoint whose probe logged it, if the record belongs to `pass`.
    pub(super) fn show_to_tracepoint(&mut self, record: &Record, pass: Pass) {
        let Entry::Occurrence {
            probe,
            record: probe_record,
        } = &record.entry
        else {
            return;
        };
        let subscriptions = &mut *self.subscriptions;
        let Some(id) = subscriptions.feeds.get(probe).map(|feed| feed.id) else {
            return;
        };
        let Some(attached) = subscriptions.attached.get_mut(&id) else {
            return;
        };
        let Subscription::Tracepoint(tracepoint) = &mut attached.subscription else {
            return;
        };

        let occurrence = &probe_record.occurrence;
        // A breakpoint skips only the instruction that the user has just stepped to. Any other
        // tracepoint skips what it has seen already, if the craft has gone back in time.
        let (hit_pass, is_awake) = match (tracepoint.stops(), occurrence) {
            (true, Occurrence::Instruction { count, .. }) => {
                let was_stepped_to = subscriptions.stepped == Some((record.element, *count));
                (Pass::BeforeInstructions, !was_stepped_to)
            }
            (true, _) => (Pass::InEventOrder, true),
            (false, _) => (Pass::InEventOrder, attached.awake_from <= record.time),
        };
        if hit_pass != pass || !is_awake {
            return;
        }
        // A silent replay only brings the count of interrupts back to what it once was.
        let interrupts = tracepoint.count_interrupts(occurrence);
        if self.is_silent {
            return;
        }
        if !tracepoint.admits(record.element, probe_record) {
            subscriptions.wants_narrowing |= tracepoint.wants_narrowing();
            return;
        }

        let directory = &subscriptions.directory;
        let mut hit = Hit::new(Some(id), record, probe_record, directory, self.zero);
        hit.interrupts = interrupts;
        let stops = &mut self.findings.stops;
        let mut requests = Requests::default();
        let mut failure = None;
        match &mut tracepoint.reaction {
            Reaction::Stop(_) if subscriptions.passes_breakpoints => {}
            Reaction::Stop(_) => stops.extend(tracepoint.stop_for(hit, &*self.notices.console)),
            Reaction::StopIf(test) => {
                if test(&hit) {
                    stops.push(PendingStop {
                        hit,
                        test: TestOutcome::Holds,
                    });
                }
            }
            Reaction::Native(action) => failure = action(&hit).err(),
            // The run's rules will judge the record.
            Reaction::Keep => subscriptions.incidents.push(record.clone()),
            Reaction::Call(function) => {
                let mut context = MonitorCall {
                    now: record.time,
                    zero: self.zero,
                    visible: Visible::Hit(&tracepoint.shown, &hit),
                    notices: self.notices,
                    requests: &mut requests,
                };
                let arguments = &mut [Dynamic::from(hit.clone())];
                let journal = self.journal.as_deref_mut();
                failure = context.call(function, arguments, journal).err();
            }
        }
        // This carries out what a function has asked for, such as a halt, and notes any failure.
        self.grant(record.time, requests, failure);
    }
}
