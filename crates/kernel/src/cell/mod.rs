//! A cell: the elements that direct splices join. A splice is a connection between two ports. It is
//! direct if it has no latency, and crossing if it has one. One thread runs the cell without locks,
//! always taking the earliest event next.
//!
//! Each source of events in a cell is a **slot**: an inbox for a crossing splice, an element's
//! timer, a processor, or the samplers, which log variables at regular instants. The **agenda**
//! says when each slot is next due. The cell runs until its **horizon**, the earliest instant at
//! which another cell could affect it.
//!
//! This file has the loop over events. [`events`] has the steps of one event, and [`delivery`] the
//! handling of messages. An event's *rank* is its place among all the events of the same instant.
//! `local` is an element's position in its cell. A *slice* is the part of a run between two
//! instants at which all cells stand together.

mod agenda;
mod delivery;
mod events;
mod isolated_timers;
pub(crate) mod layout;
mod placement;
mod plan;
mod queues;
mod restrictions;
mod snapshot;
mod state;

use std::time::Instant;

use flatsat_base::time::{NEVER, Nanos};

pub(crate) use self::agenda::Agenda;
pub(crate) use self::events::MAX_SLICE_COST;
pub(crate) use self::placement::window_bytes;
pub(crate) use self::plan::{
    AddressRoute, CellPlan, Destination, ElementPlan, EventSource, LocalId, OUTSIDE_RANK, Route,
    SAMPLER_SLOT, find_route,
};
pub(crate) use self::queues::{WithRoom, discard_last};
pub use self::restrictions::StuckBit;
pub(crate) use self::snapshot::CellSnapshot;
pub(crate) use self::state::{
    CellState, Envelope, FaultHandling, Instance, KeptState, Outgoing, PortMessage, Stepping,
};
use crate::context::Context;
use crate::element::ElementId;
use crate::engine::ElementTiming;
use crate::log::Cause;

#[derive(Default)]
pub(crate) struct Cell {
    pub plan: CellPlan,
    pub state: CellState,
}

/// Cells are boxed so that handing one to another thread moves only a pointer.
pub(crate) type Cells = Vec<Box<Cell>>;

impl Cell {
    /// The time of the cell's next event, or [`NEVER`].
    #[inline]
    pub fn next_event(&self) -> Nanos {
        self.state.agenda.next_time()
    }

    /// Runs every event before the horizon, which a message that the cell sends may lower.
    pub fn run(&mut self) {
        self.run_with(|_, _| {});
    }

    /// Like [`Cell::run`], and adds each event to the timing of the element whose event it is.
    #[cold]
    pub fn run_timed(&mut self, timings: &mut Vec<ElementTiming>) {
        let mut start = Instant::now();
        self.run_with(|cell, slot| {
            let end = Instant::now();
            if let Some(element) = cell.owner_of(slot) {
                timings.resize(timings.len().max(element + 1), ElementTiming::default());
                timings[element].events += 1;
                timings[element].host_time += end - start;
            }
            start = end;
        });
    }

    /// Runs to the horizon. `after_event` is given the slot of each event that has run.
    #[inline(always)]
    fn run_with(&mut self, mut after_event: impl FnMut(&Self, usize)) {
        while self.next_event() < self.state.horizon {
            let slot = self.state.agenda.next_slot();
            self.run_next_event();
            after_event(self, slot);
            self.state.check_slice_cost();
        }
    }

    /// The element that is called for the events of `slot`. The samplers have none.
    fn owner_of(&self, slot: usize) -> Option<ElementId> {
        let local = match self.plan.slots[slot].source {
            EventSource::Samplers => return None,
            EventSource::Inbox(inbox) => inbox.receiver,
            EventSource::Timer(local) | EventSource::Processor(local) => local,
        };
        Some(self.plan.elements[local].id)
    }

    /// Runs the first event of the agenda, and all that it sets off over direct splices.
    #[inline(always)]
    pub fn run_next_event(&mut self) {
        let Self { plan, state } = self;
        let slot = state.begin_next_event(plan);
        match plan.slots[slot].source {
            EventSource::Samplers => state.take_samples(plan),
            EventSource::Inbox(ref inbox) => state.receive_from_inbox(plan, slot, inbox),
            EventSource::Timer(local) => state.fire_timer(plan, local),
            EventSource::Processor(local) => state.run_processor(plan, slot, local),
        }
        if !state.direct_messages.is_empty() || state.probes.has_pending_captures() {
            state.finish_event(plan);
        }
    }

    /// The instant at which the cell has asked the slice to end, or [`NEVER`].
    #[inline]
    pub fn requested_end(&self) -> Nanos {
        let state = &self.state;
        let halt_end = state.halt_request.map_or(NEVER, |instant| instant + 1);
        halt_end.min(state.early_slice_end.unwrap_or(NEVER))
    }

    /// Tells a processor that its goal (the point to which a debugger is stepping it) has changed.
    /// That is no event, so nothing is logged.
    pub fn announce_goal(&mut self, local: LocalId) {
        if let Some(mut element) = self.state.instances[local].take_element() {
            element.goal_changed(&mut Context::new(&self.plan, &mut self.state, local));
            self.state.instances[local].put_back(element);
        }
    }

    /// Readies the cell for something that is done to it from outside, between runs.
    pub fn begin_outside_event(&mut self, now: Nanos) {
        self.state.now = now;
        self.state.rank = OUTSIDE_RANK;
        self.state.cause = Cause::Outside;
    }
}
