//! Adding and removing probes, which make the kernel log what happens during a run. No probe
//! changes what the craft does.
//!
//! A *watch* is a probe that logs each change of a variable. A *cell* is a group of elements that
//! one thread runs together. Each change of the probes discards the snapshot from which the machine
//! would replay to a halt, because that snapshot includes the old probes.

use std::ops::RangeInclusive;
use std::sync::Arc;

use flatsat_base::time::{Nanos, Period};
use flatsat_cpu_common::instruments::{CountingPlan, Counts};

use super::Machine;
use crate::addresses::Addresses;
use crate::cell::layout::Location;
use crate::element::ElementId;
use crate::engine::ElementTiming;
use crate::log::{Entry, ProbeId};
use crate::probes::{Counting, EventProbe, Interest, Probe, Progress};
use crate::variable::Handle;

impl Machine {
    /// Logs an [`Entry::Change`] for each change of a variable from now on.
    pub fn watch(&mut self, handle: Handle) -> ProbeId {
        self.watch_outside(handle, &[])
    }

    /// Like [`Machine::watch`], for an observer that needs none of the changes that stay within one
    /// of `quiet_ranges`. If the variable is a processor's register, those are not logged, and so do
    /// not slow the processor. An [`Entry::QuietValue`] then goes before the next change that is.
    pub fn watch_outside(
        &mut self,
        handle: Handle,
        quiet_ranges: &[RangeInclusive<u32>],
    ) -> ProbeId {
        self.add_probe(Probe::Watch {
            handle,
            quiet_ranges: quiet_ranges.into(),
        })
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

    /// Makes an event probe on accesses look at only these `addresses`. It keeps its number, and its
    /// place in the order of records. This does nothing to any other probe.
    pub fn narrow_probe(&mut self, id: ProbeId, addresses: Addresses) {
        let Some(Probe::Events(probe)) = self.probes.get_mut(&id) else {
            return;
        };
        let Interest::Accesses { reads, writes, .. } = probe.interest else {
            return;
        };
        let interest = Interest::Accesses {
            addresses,
            reads,
            writes,
        };
        if interest == probe.interest {
            return;
        }
        *probe = Arc::new(EventProbe {
            element: probe.element,
            interest,
            captures: probe.captures.clone(),
        });
        self.cells[self.locations[probe.element].cell].replace_event_probe(id, probe);
        self.run_state.forget_replay_start();
    }

    /// Starts to count a processor's instructions by address. Time that the craft runs through
    /// again, having gone back, is not counted twice.
    pub fn start_counting(&mut self, processor: ElementId, plan: Arc<CountingPlan>) {
        let Location { cell, local } = self.locations[processor];
        let probes = &mut self.cells[cell].state.probes;
        let mut counting = probes.take_counting(local).unwrap_or_else(Counting::new);
        counting.add_tally(plan);
        probes.set_counting(local, counting);
        self.run_state.forget_replay_start();
    }

    /// Ends the counting that was started with this very `plan`, and gives its counts. `end` says
    /// where the processor stands now. The result is `None` if there is no such counting.
    pub fn finish_counting(
        &mut self,
        processor: ElementId,
        plan: &Arc<CountingPlan>,
        end: Progress,
    ) -> Option<Counts> {
        let &Location { cell, local } = self.locations.get(processor)?;
        let probes = &mut self.cells[cell].state.probes;
        let mut counting = probes.take_counting(local)?;
        let counts = counting.remove_tally(plan, end);
        if counting.has_tallies() {
            probes.set_counting(local, counting);
        }
        self.run_state.forget_replay_start();
        counts
    }

    /// Takes the counting from each processor that has any, for when the cells are built anew.
    pub(super) fn take_all_counting(&mut self) -> Vec<(ElementId, Counting)> {
        let mut taken = Vec::new();
        for cell in &mut self.cells {
            for (local, element) in cell.plan.elements.iter().enumerate() {
                if let Some(counting) = cell.state.probes.take_counting(local) {
                    taken.push((element.id, counting));
                }
            }
        }
        taken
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
        if let Some(&Probe::Watch { handle, .. }) = self.probes.get(&probe) {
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
