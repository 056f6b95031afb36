//! Everything about a cell that changes as it runs.
//!
//! A *splice* connects two ports. It is *direct* if it has no latency, and *crossing* if it has
//! one. The elements that direct splices join form a *cell*, which one thread runs. A *slot* is one
//! of a cell's sources of events, such as a timer or an inbox of messages. The *agenda* says when
//! each slot is next due. A *slice* is the part of a run between two instants at which all cells
//! stand together.

use std::collections::VecDeque;
use std::ops::Range;

use flatsat_base::time::Nanos;
use rand_chacha::ChaCha8Rng;
use serde::{Deserialize, Serialize};

use super::agenda::Agenda;
use super::plan::LocalId;
use super::restrictions::StuckBit;
use crate::element::Element;
use crate::engine::{Engine, Stats};
use crate::health::Health;
use crate::log::{Cause, FaultKind, Policy, Record};
use crate::machine::Goal;
use crate::memory::Memory;
use crate::message::Message;
use crate::port::PortId;
use crate::probes::CellProbes;
use crate::resources::SharedResources;
use crate::value::Value;
use crate::variable::{At, Source};

/// A message on a crossing splice.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Envelope {
    pub arrival: Nanos,
    /// How many messages the sender had sent over crossing splices before this one.
    pub count: u64,
    pub message: Message,
}

/// A message for another cell.
pub struct Outgoing {
    pub cell: usize,
    /// The slot of the inbox in that cell.
    pub slot: usize,
    pub envelope: Envelope,
}

/// A message, and the port in the cell that it belongs to.
#[derive(Clone)]
pub struct PortMessage {
    pub local: LocalId,
    pub port: PortId,
    pub message: Message,
}

/// The part of an element's state that the kernel keeps for it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct KeptState {
    /// Whether [`Element::start`] has been called.
    pub started: bool,
    /// For each output: the value that it holds, unless that is zero. For each input: the last
    /// value that came while the element was switched off.
    pub held: Vec<Option<Message>>,
    /// How many messages the element has sent over crossing splices.
    pub sent: u64,
    /// How many numbers it has taken from its random stream.
    pub random_draws: u64,
    /// For a memory: the addresses that refuse writes.
    pub protected: Vec<Range<u32>>,
    /// Whether the element is switched off, and which of its failure modes are active.
    #[serde(default, skip_serializing_if = "Health::is_default")]
    pub health: Health,
    /// For a memory: the bits that no write can change.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub stuck_bits: Vec<StuckBit>,
}

/// How the faults that an element's flight code commits are treated, for each [`FaultKind`]. This
/// is left out of the digest (the hash of the craft's state), so a change of policy does not change
/// that hash.
#[derive(Clone, Copy, Default)]
pub struct FaultHandling {
    pub policies: [Policy; FaultKind::ALL.len()],
    /// How many warnings have been logged.
    pub warnings: [u32; FaultKind::ALL.len()],
}

/// An element in its cell.
#[derive(Clone)]
pub struct Instance {
    /// `None` while the element is being called.
    pub element: Option<Box<dyn Element>>,
    pub kept: KeptState,
    pub faults: FaultHandling,
}

impl Instance {
    /// Takes the element out to call it, unless it is switched off or is being called already.
    #[inline(always)]
    pub fn take_element(&mut self) -> Option<Box<dyn Element>> {
        if self.kept.health.is_off {
            None
        } else {
            self.element.take()
        }
    }

    /// Puts back the element that [`Instance::take_element`] has given.
    #[inline(always)]
    pub fn put_back(&mut self, element: Box<dyn Element>) {
        // The place is empty. Forgetting what it held spares each call a test for something to
        // drop.
        std::mem::forget(self.element.replace(element));
    }

    /// One item of a variable. `read_contents` gives the byte or word at an address, for a memory.
    #[inline]
    pub fn read_item(
        &self,
        source: &Source,
        at: At,
        read_contents: impl Fn(usize) -> u16,
    ) -> Value {
        match (source, &self.element) {
            (Source::Contents, _) => read_contents(at.index).into(),
            (Source::Health(field), _) => self.kept.health.get(*field),
            (Source::Element { get, .. }, Some(element)) => get(&**element, at),
            // An element is read only between its calls.
            (Source::Element { .. }, None) => Value::Integer(0),
        }
    }
}

/// A processor that a debugger is stepping, and the goal at which it is to halt.
#[derive(Clone, Copy)]
pub struct Stepping {
    pub processor: LocalId,
    pub goal: Goal,
}

/// A set of slots, kept in one word. In a cell with over 64 slots, it may hold more than it was
/// given.
#[derive(Clone, Copy, Default)]
pub struct SlotSet(u64);

impl SlotSet {
    #[inline]
    pub fn insert(&mut self, slot: usize) {
        self.0 |= Self::bit_of(slot);
    }

    pub fn may_contain(self, slot: usize) -> bool {
        self.0 & Self::bit_of(slot) != 0
    }

    #[inline]
    fn bit_of(slot: usize) -> u64 {
        1 << (slot % u64::BITS as usize)
    }
}

#[derive(Default)]
pub struct CellState {
    /// One for each element of the cell, indexed by [`LocalId`].
    pub instances: Vec<Instance>,
    pub memory: Memory,
    pub agenda: Agenda,
    /// For each slot: the messages in its inbox, in the order of their arrival.
    pub inboxes: Vec<VecDeque<Envelope>>,
    /// Messages on direct splices, which are delivered when their sender has returned.
    pub direct_messages: Vec<PortMessage>,
    pub outbox: Vec<Outgoing>,
    pub probes: CellProbes,
    pub log: Vec<Record>,
    /// A cache of the generators of the elements that have drawn random numbers. The state is only
    /// [`KeptState::random_draws`], but seeking to that for each draw would be slow.
    pub random_streams: Vec<Option<Box<ChaCha8Rng>>>,

    /// The instant of the event that is being run.
    pub now: Nanos,
    /// The rank of that event, which orders the log within an instant.
    pub rank: u32,
    /// The cause that the log gives for that event's records.
    pub cause: Cause,
    /// Every event that has been run started before this instant.
    pub reached: Nanos,
    /// No message from another cell can arrive before this instant.
    pub horizon: Nanos,
    /// The running processor starts no instruction at or after this instant.
    pub instruction_limit: Nanos,
    pub stepping: Option<Stepping>,
    /// The instant at which the cell asked the craft to halt.
    pub halt_request: Option<Nanos>,
    /// The instant at which the cell asked the slice to end, because the slice was taking too much
    /// host time.
    pub early_slice_end: Option<Nanos>,
    /// Whether the cell is replaying events that it has run before. A replayed event does not halt
    /// the craft again.
    pub is_replaying: bool,

    /// An estimate of the host nanoseconds spent in this slice.
    pub cost: u64,
    /// The `cost` above which the cell asks for the slice to end early.
    pub cost_limit: u64,
    /// The inboxes that have got a message from another cell since the threads last looked.
    pub used_inboxes: SlotSet,
    pub engine: Engine,
    /// A clone of the machine's resources, for the cell's elements.
    pub resources: SharedResources,
    /// The work of this slice.
    pub stats: Stats,
    /// Counts the accesses through ports that may have changed something.
    pub changing_accesses: u64,
}
