//! Snapshots: copies of a craft's state in memory, to which the machine can go back.
//!
//! One kind of snapshot serves both the replay to a halt and a history of the run. Snapshots share
//! the memory that has not changed between them, so each costs only the pages written since the
//! last. A snapshot holds nothing of the observers: a caller that keeps a snapshot must save its
//! observers' state too.
//!
//! A *cell* is a group of elements that one thread runs together. Cells run ahead of each other, so
//! to halt at an exact instant the machine may have to go back to a snapshot and *replay* up to
//! that instant. A *probe* is a request to log something during a run, such as each change of a
//! variable. An *observer* reads that log.

use flatsat_base::time::Nanos;

use super::Machine;
use crate::cell::CellSnapshot;
use crate::cell::layout::Location;
use crate::element::Data;
use crate::probes::CellProbes;
use crate::value::Value;
use crate::variable::Handle;

/// The bytes that a number is assumed to take in an element's state, which is what it takes in a
/// script's list or map.
const SCRIPT_VALUE_BYTES: usize = 16;

/// A craft as it stood at one instant. It fits only the machine that it came from, for as long as
/// that has the same [`Machine::revision`].
#[derive(Clone)]
pub struct Snapshot {
    now: Nanos,
    revision: u64,
    cells: Vec<CellSnapshot>,
}

impl Snapshot {
    /// The instant at which the craft stood.
    pub fn now(&self) -> Nanos {
        self.now
    }

    /// An estimate of the bytes that this snapshot takes, less the memory that it shares with
    /// `previous`. Its sum over a series of snapshots is what the series takes. It leaves out
    /// [`Machine::bytes_held_by_elements`].
    pub fn bytes_beyond(&self, previous: Option<&Self>) -> usize {
        let mut bytes = 0;
        for (index, cell) in self.cells.iter().enumerate() {
            bytes += cell.bytes_beyond(previous.and_then(|previous| previous.cells.get(index)));
        }
        bytes
    }
}

/// Where a replay to a halt starts: a snapshot, and beside it the state of each cell's probes. A
/// replay is not observed, so the probes must come out of it exactly as the first run left them.
pub(super) struct ReplayStart {
    snapshot: Snapshot,
    probes: Vec<CellProbes>,
}

impl Machine {
    /// Takes a snapshot of the craft, once its new elements have been started.
    pub fn snapshot(&mut self) -> Snapshot {
        self.arrange();
        Snapshot {
            now: self.now,
            revision: self.revision,
            cells: self.cells.iter_mut().map(|cell| cell.snapshot()).collect(),
        }
    }

    /// Puts the craft back as it stood. The probes and the fault policies stay as they are now, and
    /// the records that no observer has seen are dropped.
    ///
    /// # Panics
    /// If the snapshot is of another [`Machine::revision`].
    pub fn restore_snapshot(&mut self, snapshot: &Snapshot) {
        assert_eq!(
            snapshot.revision, self.revision,
            "the snapshot is of other wiring"
        );
        for (cell, saved) in self.cells.iter_mut().zip(&snapshot.cells) {
            cell.state.probes.note_time_travel(self.now);
            cell.restore(saved.clone());
            cell.restart_probes(snapshot.now);
        }
        self.now = snapshot.now;
        self.records.clear();
        self.run_state.forget_replay_start();
    }

    /// The value that a variable had in a snapshot.
    pub fn peek_in(&self, snapshot: &Snapshot, handle: Handle) -> Value {
        let Location { cell, local } = self.locations[handle.element];
        snapshot.cells[cell].peek(&self.cells[cell].plan, local, handle, snapshot.now)
    }

    /// An estimate of the bytes that the elements keep on the heap, which each snapshot copies. It
    /// is worked out from their states, so it takes longer than a snapshot does.
    pub fn bytes_held_by_elements(&self) -> usize {
        let mut bytes = 0;
        for element in self
            .instances()
            .filter_map(|instance| instance.element.as_deref())
        {
            if let Ok(state) = element.digested_state(self.now) {
                bytes += estimate_bytes(&state).saturating_sub(size_of_val(element));
            }
        }
        bytes
    }

    /// The bytes of memory that the next snapshot must look at.
    pub(super) fn bytes_to_snapshot(&self) -> usize {
        self.cells
            .iter()
            .map(|cell| cell.state.memory.bytes_to_snapshot())
            .sum()
    }

    pub(super) fn replay_start(&mut self) -> ReplayStart {
        let snapshot = self.snapshot();
        let probes = self
            .cells
            .iter()
            .map(|cell| cell.state.probes.clone())
            .collect();
        ReplayStart { snapshot, probes }
    }

    /// Puts the cells back to where a replay starts. The machine's instant and log are untouched.
    pub(super) fn rewind_cells(&mut self, start: ReplayStart) {
        let saved_cells = start.snapshot.cells.into_iter().zip(start.probes);
        for (cell, (saved, probes)) in self.cells.iter_mut().zip(saved_cells) {
            cell.restore(saved);
            cell.state.probes = probes;
        }
    }
}

fn estimate_bytes(data: &Data) -> usize {
    match data {
        Data::Bytes(bytes) => bytes.len(),
        Data::Text(text) => text.len(),
        Data::Array(items) => items.iter().map(estimate_bytes).sum(),
        Data::Map(entries) => entries.iter().map(|(_, value)| estimate_bytes(value)).sum(),
        _ => SCRIPT_VALUE_BYTES,
    }
}
