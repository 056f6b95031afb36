//! Events: what the executive does at instants fixed beforehand, with the whole craft paused.
//!
//! Most events call a script's function, which `at`, `after`, `every` or `when` was given. These
//! events are numbered in the order in which they were added, and events that are due at the same
//! instant are called in the order in which they were added. The remaining events begin or end a
//! trace. They come after everything else that is due at their instant.
//!
//! A *trace* is a file that logs a part of a run. `--fault` is the command-line option that breaks
//! something on purpose at a given time. A *flight* is a run of the craft in which a sequence of
//! commands is delivered and rules are checked.

mod calling;
mod fractions;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use flatsat_base::time::{Fraction, NEVER, Nanos, seconds};
use flatsat_base::{Error, Result};
use rhai::{FnPtr, INT};
use serde::{Deserialize, Serialize};

pub(crate) use self::calling::{call_at, call_next, register, run_due_trace_events};
use self::fractions::Fractions;
use crate::history::InputSource;
use crate::repetition::Repetition;
use crate::scripting::Callback;
use crate::traces::TraceId;

/// This limit stops an event that keeps scheduling itself again with a delay of zero.
const MAX_CALLS_AT_ONE_INSTANT: u32 = 1_000_000;

/// The events of `--fault` are numbered from here, which is far above the number of any other
/// event.
const FIRST_FAULT_NUMBER: INT = 1 << 62;

/// An event's instant and its number, by which events are ordered.
type EventKey = (Nanos, INT);

#[derive(Clone, Serialize, Deserialize)]
struct Event {
    action: Callback,
    repeat: Option<Repetition>,
    /// The instant at which the run itself added the event, by another event or by a condition.
    /// `None` if a script added it between runs.
    added_at: Option<Nanos>,
    /// For an event that does not repeat: how far its exact time lies beyond its instant.
    #[serde(default, skip_serializing_if = "Fraction::is_zero")]
    fraction: Fraction,
    /// The fault that the event is a part of, as it was given to `--fault` or `fault`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    fault: Option<String>,
}

/// An event that has been called for the last time. History keeps it in case the craft goes back.
#[derive(Clone)]
pub(crate) struct FiredEvent {
    pub instant: Nanos,
    key: EventKey,
    event: Event,
}

/// The beginning or the end of a trace.
#[derive(Clone, Copy)]
pub(crate) struct TraceEvent {
    /// Nanoseconds from time zero, the start of the flight's sequence. This cannot be a machine's
    /// instant, because a flight sets time zero only after the scripts that ask for traces have
    /// run.
    pub time: i64,
    pub trace: TraceId,
    pub edge: TraceEdge,
}

#[derive(Clone, Copy)]
pub(crate) enum TraceEdge {
    Begin,
    End,
}

/// A craft's events that are still to come.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Events {
    pending: BTreeMap<EventKey, Event>,
    last_number: INT,
    /// The instants at which the events of `--fault` have been called.
    #[serde(default)]
    past_faults: BTreeSet<Nanos>,
    #[serde(default, skip_serializing_if = "Fractions::has_nothing_to_save")]
    pub(crate) fractions: Fractions,
    /// In time order. Like the traces themselves, they are not saved.
    #[serde(skip)]
    trace_events: Vec<TraceEvent>,
    #[serde(skip)]
    last_call_instant: Nanos,
    #[serde(skip)]
    calls_at_that_instant: u32,
}

impl Events {
    /// How many events that call a script have been added, past ones included.
    pub fn added(&self) -> usize {
        self.last_number as usize
    }

    /// The functions of the pending events that scripts added between runs, in that order.
    pub fn actions(&self) -> impl Iterator<Item = &Callback> {
        let mut by_number = BTreeMap::new();
        for ((_, number), event) in &self.pending {
            if event.added_at.is_none() {
                by_number.insert(number, &event.action);
            }
        }
        by_number.into_values()
    }

    /// How many events of `--fault` are still to come.
    pub fn faults_to_come(&self) -> usize {
        let numbers = self.pending.keys().map(|&(_, number)| number);
        numbers
            .filter(|&number| number >= FIRST_FAULT_NUMBER)
            .count()
    }

    /// The instant at which an event of `--fault` was last called.
    pub fn last_fault(&self) -> Option<Nanos> {
        self.past_faults.last().copied()
    }

    /// Counts the pending events that are among the first `count` ever added, that do not repeat,
    /// and that a script added between runs.
    pub fn single_events_to_come(&self, count: usize) -> usize {
        let is_counted = |((_, number), event): &(&EventKey, &Event)| {
            *number <= count as INT && event.repeat.is_none() && event.added_at.is_none()
        };
        self.pending.iter().filter(is_counted).count()
    }

    /// Sets each repeating event to its first call from `time` on, and drops the other events that
    /// were due before then.
    pub fn skip_to(&mut self, time: Nanos) {
        for ((mut due, number), mut event) in std::mem::take(&mut self.pending) {
            if let Some(repetition) = &mut event.repeat {
                repetition.skip_to(time);
                due = repetition.next_instant();
            }
            if due >= time {
                self.pending.insert((due, number), event);
            }
        }
    }

    /// Puts off by `delay` the events that were added after the first `count`.
    pub fn postpone_after(&mut self, count: usize, delay: Nanos) {
        for ((mut due, number), mut event) in std::mem::take(&mut self.pending) {
            if number as usize > count {
                due += delay;
                if let Some(repetition) = &mut event.repeat {
                    repetition.start += delay;
                }
            }
            self.pending.insert((due, number), event);
        }
    }

    /// Adds those of an earlier flight's pending events that `is_wanted` accepts. `is_wanted` is
    /// given the event's function, and whether the event was added during the run and not by a
    /// script before it.
    pub fn continue_from(&mut self, earlier: Self, is_wanted: impl Fn(&Callback, bool) -> bool) {
        for ((time, _), event) in earlier.pending {
            if is_wanted(&event.action, event.added_at.is_some()) {
                self.add(time, event);
            }
        }
    }

    fn add(&mut self, time: Nanos, event: Event) -> INT {
        self.last_number += 1;
        self.pending.insert((time, self.last_number), event);
        self.last_number
    }

    /// Adds an event that a condition set off in the nanosecond before `time`.
    pub(crate) fn add_triggered(&mut self, time: Nanos, action: Callback) {
        let event = Event {
            action,
            repeat: None,
            added_at: Some(time.saturating_sub(1)),
            fraction: Fraction::default(),
            fault: None,
        };
        self.add(time, event);
    }

    /// Marks all events but the first `count` as events of `--fault`, by renumbering them from
    /// [`FIRST_FAULT_NUMBER`].
    ///
    /// Such events are called after all others of their instant, and do not change the numbers that
    /// later events get. So it makes no difference whether a fault was added at the start of the
    /// run or on the way.
    pub(crate) fn mark_as_faults_after(&mut self, count: usize) {
        let new_numbers = count as INT + 1..FIRST_FAULT_NUMBER;
        let faults: Vec<_> = self
            .pending
            .extract_if(.., |(_, number), _| new_numbers.contains(number))
            .collect();
        for ((time, _), event) in faults {
            let mut number = FIRST_FAULT_NUMBER;
            for &(_, taken) in self.pending.keys() {
                number = number.max(taken + 1);
            }
            self.pending.insert((time, number), event);
        }
        self.last_number = count as INT;
    }

    /// Notes that the events which were added after the first `count` are parts of `fault`.
    pub(crate) fn name_fault_after(&mut self, count: usize, fault: &str) {
        let new_numbers = count as INT + 1..FIRST_FAULT_NUMBER;
        for ((_, number), event) in &mut self.pending {
            if new_numbers.contains(number) {
                event.fault = Some(fault.into());
            }
        }
    }

    /// What history is to log as the source of any inputs that the next event gives.
    pub(crate) fn source_of_next(&self) -> InputSource {
        let Some((_, event)) = self.pending.first_key_value() else {
            return InputSource::Event(None);
        };
        match &event.fault {
            Some(fault) => InputSource::Fault(fault.as_str().into()),
            None => InputSource::Event(event.action.origin.location.clone().map(Arc::new)),
        }
    }

    /// Cancels the events whose function `is_stale` accepts.
    pub(crate) fn cancel(&mut self, is_stale: impl Fn(&FnPtr) -> bool) {
        self.pending
            .retain(|_, event| !is_stale(&event.action.function));
    }

    /// Puts the events back as they were when the craft arrived at `time`. `fired` are the events
    /// that have been called since then. An event that a script has added between runs is kept, and
    /// one that a script has removed is not brought back.
    pub(crate) fn rewind(&mut self, time: Nanos, fired: impl Iterator<Item = FiredEvent>) {
        for FiredEvent { key, event, .. } in fired {
            self.pending.insert(key, event);
        }
        self.pending
            .retain(|_, event| event.added_at.is_none_or(|added_at| added_at < time));
        self.past_faults.retain(|&instant| instant < time);
        self.skip_to(time);
    }

    /// The instant of the next event that calls a script, or [`NEVER`].
    pub fn next_instant(&self) -> Nanos {
        match self.pending.first_key_value() {
            Some((&(time, _), _)) => time,
            None => NEVER,
        }
    }

    /// Takes out the next event for its call, and sets a repeating one again. `zero` is time zero.
    fn take_next(&mut self, zero: Nanos) -> Result<Option<(EventKey, Event)>> {
        let Some(((time, number), event)) = self.pending.pop_first() else {
            return Ok(None);
        };
        if time != self.last_call_instant {
            self.last_call_instant = time;
            self.calls_at_that_instant = 0;
        }
        self.calls_at_that_instant += 1;
        if self.calls_at_that_instant > MAX_CALLS_AT_ONE_INSTANT {
            return Err(event.action.blame(Error::new(format!(
                "events have passed their limit of {MAX_CALLS_AT_ONE_INSTANT} at one instant, at \
                 {} s",
                seconds(time.saturating_sub(zero))
            ))));
        }
        self.fractions.of_current_event = event.fraction;
        if let Some(repetition) = event.repeat {
            self.fractions.of_current_event = repetition.next_fraction();
            let repetition = repetition.after_one_more();
            let again = Event {
                repeat: Some(repetition),
                ..event.clone()
            };
            self.pending
                .insert((repetition.next_instant(), number), again);
        }
        if number >= FIRST_FAULT_NUMBER {
            self.past_faults.insert(time);
        }
        Ok(Some(((time, number), event)))
    }

    pub(crate) fn add_trace_event(&mut self, event: TraceEvent) {
        let position = self
            .trace_events
            .partition_point(|earlier| earlier.time <= event.time);
        self.trace_events.insert(position, event);
    }

    /// Takes out the earliest trace event that `is_wanted` accepts.
    pub(crate) fn take_trace_event(
        &mut self,
        is_wanted: impl Fn(&TraceEvent) -> bool,
    ) -> Option<TraceEvent> {
        let position = self.trace_events.iter().position(is_wanted)?;
        Some(self.trace_events.remove(position))
    }

    pub(crate) fn pending_trace_events(&self) -> usize {
        self.trace_events.len()
    }
}
