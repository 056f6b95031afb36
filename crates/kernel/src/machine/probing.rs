//! Adding and removing probes, which make the kernel log what happens during a run. No probe
//! changes what the craft does.
//!
//! A *watch* is a probe that logs each change of a variable. A *cell* is a group of elements that
//! one thread runs together. Each change of the probes discards the snapshot from which the machine
//! would replay to a halt, because that snapshot includes the old probes.

use std::sync::Arc;

use flatsat_base::time::{Nanos, Period};

use super::Machine;
use crate::addresses::Addresses;
use crate::cell::layout::Location;
use crate::element::ElementId;
use crate::engine::ElementTiming;
use crate::log::{Entry, ProbeId};
use crate::probes::{EventProbe, Interest, Probe};
use crate::variable::Handle;

impl Machine {
    /// Logs an [`Entry::Change`] for each change of a variable from now on.
    pub fn watch(&mut self, handle: Handle) -> ProbeId {
        self.add_probe(Probe::Watch(handle))
    }

    /// Logs an [`Entry::Sample`] of a variable at the instant `first` and at each `period` from
    /// then, leaving out any instants that have passed.
    pub fn sample(&mut self, handle: Handle, first: Nanos, period: Period) -> ProbeId {
        self.add_probe(Probe::Sampler {
            handle,
            first,
            period,
        })
    }

    /// Logs an [`Entry::Occurrence`] whenever something of `interest` occurs at an element. Each
    /// record has the values of the variables `captures`.
    pub fn probe(
        &mut self,
        element: ElementId,
        interest: Interest,
        captures: Vec<Handle>,
    ) -> ProbeId {
        self.add_probe(Probe::Events(Arc::new(EventProbe {
            element,
            interest,
            captures,
        })))
    }

    /// Logs an [`Entry::Overwrite`] for each change to these addresses of a memory, whoever makes
    /// it.
    pub fn guard(&mut self, memory: ElementId, addresses: Addresses) -> ProbeId {
        self.add_probe(Probe::Guard { memory, addresses })
    }

    fn add_probe(&mut self, probe: Probe) -> ProbeId {
        let id = self.next_probe;
        self.next_probe += 1;
        let Location { cell, local } = self.locations[probe.element()];
        self.cells[cell].add_probe(id, local, &probe, self.now);
        self.probes.insert(id, probe);
        self.run_state.forget_replay_start();
        id
    }

    /// Removes a probe of any kind. It does nothing if the probe is gone already.
    pub fn remove_probe(&mut self, id: ProbeId) {
        if let Some(probe) = self.probes.remove(&id) {
            let Location { cell, local } = self.locations[probe.element()];
            self.cells[cell].remove_probe(id, local, &probe);
            self.run_state.forget_replay_start();
        }
    }

    /// The watches whose variables have changed since the last run. The next run will report those
    /// changes first.
    pub fn unreported_changes(&self) -> impl Iterator<Item = ProbeId> {
        self.records.iter().filter_map(|record| match record.entry {
            Entry::Change { probe, .. } => Some(probe),
            _ => None,
        })
    }

    /// Makes the next run begin by reporting a watch's value, as if that had just changed.
    pub fn report_watch(&mut self, probe: ProbeId) {
        if let Some(&Probe::Watch(handle)) = self.probes.get(&probe) {
            let entry = Entry::Change {
                probe,
                value: self.peek(handle),
                rate: self.rate(handle),
            };
            self.act_on_cell(handle.element, |state, _, _| {
                state.record(handle.element, entry)
            });
        }
    }

    /// Starts to count and time each element's events. Meanwhile the craft runs on one thread.
    pub fn start_timing(&mut self) {
        self.executor.timings = Some(Vec::new());
    }

    /// Ends the timing, and gives the figures of each element. The list is indexed by element, and
    /// ends at the last element that had an event.
    pub fn take_timing(&mut self) -> Vec<ElementTiming> {
        self.executor.timings.take().unwrap_or_default()
    }
}
