//! One cell's part of a [`Snapshot`](crate::Snapshot).
//!
//! A snapshot is taken only between slices of a run, when no message is on a direct splice or in
//! the outbox, and the log is empty. It leaves out the probes (requests to log something) and the
//! flags that they set on addresses, so a restore does not change what is being observed.
//!
//! A *cell* is a group of elements that one thread runs together. A *slice* is the part of a run
//! between two instants at which all cells stand together. A *direct splice* is a connection with
//! no latency, and the *outbox* holds messages for other cells. A port *holds* the last level or
//! value that was put on it.

use flatsat_base::time::Nanos;

use super::{Agenda, Cell, CellPlan, Envelope, Instance, LocalId, PortMessage, Stepping};
use crate::memory::MemorySnapshot;
use crate::value::Value;
use crate::variable::{At, Handle};

/// What the allocator adds to each boxed element, in bytes.
const BOX_OVERHEAD: usize = 32;

#[derive(Clone)]
pub struct CellSnapshot {
    /// The elements, without the values that their ports hold.
    instances: Vec<Instance>,
    /// The ports that hold a value other than zero. Few ports do, so this is smaller than a list of
    /// them all.
    held: Vec<PortMessage>,
    memory: MemorySnapshot,
    /// When each *slot*, or source of events, is next due.
    agenda: Agenda,
    /// The messages in the inboxes, each with its slot.
    queued: Vec<(usize, Envelope)>,
    now: Nanos,
    /// The position of the latest event among the events of its instant.
    rank: u32,
    /// Every event that has been run started before this instant.
    reached: Nanos,
    /// The processor that a debugger is stepping, if any, and where it is to halt.
    stepping: Option<Stepping>,
}

impl Cell {
    pub fn snapshot(&mut self) -> CellSnapshot {
        let state = &mut self.state;
        let mut instances = Vec::with_capacity(state.instances.len());
        let mut held = Vec::new();
        for (local, instance) in state.instances.iter_mut().enumerate() {
            let values = std::mem::take(&mut instance.kept.held);
            instances.push(instance.clone());
            for (port, value) in values.iter().enumerate() {
                if let Some(message) = value.clone() {
                    held.push(PortMessage {
                        local,
                        port,
                        message,
                    });
                }
            }
            instance.kept.held = values;
        }
        let mut queued = Vec::new();
        for (slot, inbox) in state.inboxes.iter().enumerate() {
            queued.extend(inbox.iter().map(|envelope| (slot, envelope.clone())));
        }
        CellSnapshot {
            instances,
            held,
            memory: state.memory.snapshot(),
            agenda: state.agenda.clone(),
            queued,
            now: state.now,
            rank: state.rank,
            reached: state.reached,
            stepping: state.stepping,
        }
    }

    /// Puts the cell back as it stood. Its probes and its policies for mistakes of the emulated
    /// software stay as they are now.
    pub fn restore(&mut self, snapshot: CellSnapshot) {
        for (local, instance) in snapshot.instances.into_iter().enumerate() {
            self.restore_instance(local, instance);
        }
        let state = &mut self.state;
        for PortMessage {
            local,
            port,
            message,
        } in snapshot.held
        {
            state.instances[local].kept.held[port] = Some(message);
        }
        state.memory.restore(&snapshot.memory);
        state.agenda = snapshot.agenda;
        for inbox in &mut state.inboxes {
            inbox.clear();
        }
        for (slot, envelope) in snapshot.queued {
            state.inboxes[slot].push_back(envelope);
        }
        state.now = snapshot.now;
        state.rank = snapshot.rank;
        state.reached = snapshot.reached;
        state.stepping = snapshot.stepping;
        // A run that ended in an error may have left these behind.
        state.outbox.clear();
        state.log.clear();
    }

    /// Puts an element back, with all of its ports at zero.
    fn restore_instance(&mut self, local: LocalId, mut saved: Instance) {
        // A memory's trap flags must match its saved protection and stuck bits.
        let kept = &self.state.instances[local].kept;
        if saved.kept.protected != kept.protected || saved.kept.stuck_bits != kept.stuck_bits {
            self.state.change_restrictions(&self.plan, local, |kept| {
                kept.protected.clone_from(&saved.kept.protected);
                kept.stuck_bits.clone_from(&saved.kept.stuck_bits);
            });
        }
        let current = &mut self.state.instances[local];
        saved.faults.policies = current.faults.policies;
        saved.kept.held = std::mem::take(&mut current.kept.held);
        saved.kept.held.fill(None);
        *current = saved;
    }
}

impl CellSnapshot {
    /// An estimate of the bytes that this snapshot does not share with `previous`. It leaves out
    /// what the elements themselves keep on the heap.
    pub fn bytes_beyond(&self, previous: Option<&Self>) -> usize {
        let mut bytes = size_of_val(self)
            + size_of_val(&*self.instances)
            + size_of_val(&*self.held)
            + size_of_val(&*self.queued)
            + self.agenda.heap_bytes();
        for element in self
            .instances
            .iter()
            .filter_map(|instance| instance.element.as_deref())
        {
            bytes += size_of_val(element) + BOX_OVERHEAD;
        }
        for (_, envelope) in &self.queued {
            bytes += envelope.message.bytes().len();
        }
        bytes
            + self
                .memory
                .bytes_beyond(previous.map(|previous| &previous.memory))
    }

    /// The value that a variable of the element `local` had. `now` is the snapshot's instant.
    pub fn peek(&self, plan: &CellPlan, local: LocalId, handle: Handle, now: Nanos) -> Value {
        let element = &plan.elements[local];
        let variable = &element.spec.variables[handle.variable];
        let read_contents = |address| match (element.contents, element.spec.storage) {
            (Some(contents), Some(storage)) => {
                self.memory.get(contents, storage.unit_bytes(), address)
            }
            _ => 0,
        };
        variable.collect(handle.index, |index| {
            self.instances[local].read_item(&variable.source, At { index, now }, read_contents)
        })
    }
}
