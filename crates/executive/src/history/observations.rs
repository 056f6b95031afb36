//! What history keeps so that a flight's checks can be taken back to any instant: copies of their
//! state in the frames, and a log of the observations that they were given.
//!
//! The checks go back as the machine does. A stored state is restored, and is given the logged
//! observations again.
//!
//! A *flight* is a run of the craft in which a sequence of commands is delivered and rules are
//! checked. Its *checks* are the part that judges the run. A *frame* is a snapshot of the machine
//! that history has stored.

use std::collections::VecDeque;
use std::sync::Arc;

use flatsat_base::time::Nanos;
use flatsat_kernel::{Entry, Occurrence, Record, Value};

use super::History;
use crate::simulation::Simulation;
use crate::simulation::driver::{DriverSlot, StoredChecks};
use crate::subscriptions::MonitorReport;

/// Something that a flight's checks have been given to judge.
#[derive(Clone)]
pub enum Observation {
    /// What a monitor saw.
    Report(MonitorReport),
    /// A fault of flight code, a write over code that must not change, or an access or message that
    /// a tracepoint has passed on to the flight.
    Incident(Record),
}

impl Observation {
    fn instant(&self) -> Nanos {
        match self {
            Self::Report(report) => report.time,
            Self::Incident(record) => record.time,
        }
    }

    /// Roughly how much memory the observation takes.
    fn bytes(&self) -> usize {
        let contents = match self {
            Self::Report(report) => size_of::<Value>() * report.values.len(),
            Self::Incident(incident) => match &incident.entry {
                Entry::Occurrence { record, .. } => match &record.occurrence {
                    Occurrence::Sent { message, .. } => message.bytes().len(),
                    _ => 0,
                },
                _ => 0,
            },
        };
        size_of::<Self>() + contents
    }
}

/// The observations, in the order in which the checks were given them.
#[derive(Default)]
pub(super) struct ObservationLog {
    entries: VecDeque<Observation>,
    /// How many entries have been dropped from the front. Positions count those too.
    forgotten: usize,
    bytes: usize,
    /// The bytes that have been logged since the checks were last copied.
    bytes_since_copy: usize,
}

impl ObservationLog {
    pub fn bytes(&self) -> usize {
        self.bytes
    }

    /// Drops the entries before `position`.
    pub fn forget_before(&mut self, position: usize) {
        for entry in self.entries.drain(..position - self.forgotten) {
            self.bytes -= entry.bytes();
        }
        self.forgotten = position;
    }

    fn push(&mut self, observation: Observation) {
        self.bytes += observation.bytes();
        self.bytes_since_copy += observation.bytes();
        self.entries.push_back(observation);
    }

    /// The position of the next entry.
    fn end(&self) -> usize {
        self.forgotten + self.entries.len()
    }

    /// The entries from `position` on that came before `instant`.
    fn between(&self, position: usize, instant: Nanos) -> Vec<Observation> {
        let later = self.entries.iter().skip(position - self.forgotten);
        let before_instant = later.filter(|entry| entry.instant() < instant);
        before_instant.cloned().collect()
    }

    /// Drops the entries from `position` on that did not come before `instant`.
    fn drop_future(&mut self, position: usize, instant: Nanos) {
        for entry in self.entries.split_off(position - self.forgotten) {
            self.bytes -= entry.bytes();
            if entry.instant() < instant {
                self.push(entry);
            }
        }
    }
}

/// A copy of the checks' state. Neighbouring frames may share one.
pub(super) struct ChecksCopy {
    pub state: StoredChecks,
    /// When the copy was made.
    instant: Nanos,
    /// The position in the log of the first observation that the state has not been given.
    pub position: usize,
}

impl History {
    /// The copy of the checks for a new frame that is to be inserted at `frame_index`, and the
    /// bytes that it adds. `flight` is `None` if there is no flight, or if its state belongs to a
    /// later instant than `now`.
    ///
    /// The frame shares its predecessor's copy until the observations since then take more room
    /// than that copy. So copying costs no more than logging, however large the state grows.
    pub(super) fn checks_for_frame(
        &mut self,
        flight: Option<&dyn DriverSlot>,
        frame_index: usize,
        now: Nanos,
    ) -> (Option<Arc<ChecksCopy>>, usize) {
        let previous_frame = self.frames[..frame_index].last();
        let previous = previous_frame.and_then(|frame| frame.checks.clone());
        let log = &mut self.observations;
        let is_copy_due = match &previous {
            Some(copy) => log.bytes_since_copy > copy.state.bytes,
            None => true,
        };
        if is_copy_due && let Some(state) = flight.and_then(DriverSlot::copy_checks) {
            log.bytes_since_copy = 0;
            let bytes = state.bytes;
            let copy = ChecksCopy {
                state,
                instant: now,
                position: log.end(),
            };
            return (Some(Arc::new(copy)), bytes);
        }
        (previous, 0)
    }

    /// The last copy that was made before `instant`, or else that of the first frame. It is `None`
    /// if the flight had not begun then.
    fn checks_before(&self, instant: Nanos) -> Option<Arc<ChecksCopy>> {
        let copies = self.frames.iter().filter_map(|frame| frame.checks.as_ref());
        let last_before = copies.take_while(|copy| copy.instant < instant).last();
        let of_first_frame = self.frames.first().and_then(|frame| frame.checks.as_ref());
        last_before.or(of_first_frame).cloned()
    }

    /// The copy to restore, and the observations to give it, for the checks as of `instant`.
    pub(super) fn way_to_checks_at(
        &self,
        instant: Nanos,
    ) -> (Option<Arc<ChecksCopy>>, Vec<Observation>) {
        let copy = self.checks_before(instant);
        let position = copy.as_ref().map_or(0, |copy| copy.position);
        (copy, self.observations.between(position, instant))
    }

    /// Drops the observations and the copies from `instant` on.
    pub(super) fn drop_future_observations(&mut self, instant: Nanos) {
        let kept = self.checks_before(instant);
        let position = kept.as_ref().map_or(0, |copy| copy.position);
        self.observations.drop_future(position, instant);
        for frame in &mut self.frames {
            let copied_at = frame.checks.as_ref().map(|copy| copy.instant);
            if copied_at >= Some(instant) {
                frame.checks = kept.clone();
            }
        }
    }
}

impl Simulation {
    /// Logs what a flight's checks are being given, if history is kept. `observation` is called
    /// only then.
    pub fn log_observation(&mut self, observation: impl FnOnce() -> Observation) {
        if let Some(history) = &mut self.history {
            history.observations.push(observation());
        }
    }
}
