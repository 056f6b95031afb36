//! A cell: the elements that direct splices join. A splice is a connection between two ports. It is
//! direct if it has no latency, and crossing if it has one. One thread runs the cell without locks,
//! always taking the earliest event next.
//!
//! Each source of events in a cell is a **slot**: an inbox for a crossing splice, an element's
//! timer, a processor, or the samplers, which log variables at regular instants. The **agenda**
//! says when each slot is next due. The cell runs until its **horizon**, the earliest instant at
//! which another cell could affect it.
//!
//! An event's *rank* is its place among all the events of the same instant. `local` is an element's
//! position in its cell. An instance's `kept` field is the state that the kernel keeps on the
//! element's behalf.

mod agenda;
mod isolated_timers;
pub(crate) mod layout;
mod placement;
mod plan;
mod queues;
mod snapshot;
mod state;

use std::collections::VecDeque;
use std::ops::Range;
use std::time::Instant;

use flatsat_base::Error;
use flatsat_base::time::{NEVER, Nanos};

pub(crate) use self::agenda::Agenda;
pub(crate) use self::placement::window_bytes;
use self::plan::Inbox;
pub(crate) use self::plan::{
    AddressRoute, CellPlan, Destination, ElementPlan, EventSource, LocalId, OUTSIDE_RANK, Route,
    SAMPLER_SLOT, find_route,
};
pub(crate) use self::queues::{WithRoom, discard_front, discard_last, take_message};
pub(crate) use self::snapshot::CellSnapshot;
pub(crate) use self::state::{
    CellState, Envelope, FaultHandling, Instance, KeptState, Outgoing, PortMessage, Stepping,
};
use crate::context::Context;
use crate::element::{Element, ElementId};
use crate::engine::ElementTiming;
use crate::log::{Cause, Entry, Record};
use crate::memory::flags::{FlagChange, PROTECTED};
use crate::message::Message;
use crate::port::PortId;
use crate::probes::{Category, Occurrence};

/// The host nanoseconds that an event costs, roughly.
const EVENT_COST: u64 = 30;

/// The host nanoseconds after which a cell asks for the slice to end early. A slice is the stretch
/// of a run between two instants at which all cells stand together. Ending it early bounds the log
/// and the number of messages in flight.
const MAX_SLICE_COST: u64 = 40_000_000;

/// The most deliveries over direct splices that one event may set off.
const MAX_DIRECT_DELIVERIES: usize = 100_000;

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

    /// Turns the outbox round, so that popping its messages gives them in the order of sending.
    /// Most turns send one message, and then that is far quicker than draining the outbox.
    #[inline(always)]
    pub fn reverse_outbox(&mut self) {
        if self.state.outbox.len() > 1 {
            self.state.outbox.reverse();
        }
    }

    /// Takes the last message out of the outbox.
    #[inline(always)]
    pub fn pop_outgoing(&mut self) -> Option<Outgoing> {
        let last = self.state.outbox.last_mut()?;
        let envelope = Envelope {
            message: take_message(&mut last.envelope.message),
            ..last.envelope
        };
        let outgoing = Outgoing { envelope, ..*last };
        discard_last(&mut self.state.outbox);
        Some(outgoing)
    }

    /// Puts a message from another cell into the inbox in `slot`. If the cell has already run past
    /// the message's arrival, gives the element that has sent it.
    #[inline(always)]
    pub fn accept(&mut self, slot: usize, envelope: Envelope) -> Option<ElementId> {
        let mut late_sender = None;
        if envelope.arrival < self.state.reached
            && let EventSource::Inbox(inbox) = self.plan.slots[slot].source
        {
            late_sender = Some(inbox.sender);
        }
        self.state.used_inboxes.insert(slot);
        self.state.enqueue(slot, envelope);
        late_sender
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

/// Moves the last message of an inbox ahead of the others that arrive later than it does.
#[cold]
fn move_last_into_order(inbox: &mut VecDeque<Envelope>) {
    if let Some(envelope) = inbox.pop_back() {
        let position = inbox.partition_point(|queued| queued.arrival <= envelope.arrival);
        inbox.insert(position, envelope);
    }
}

impl CellState {
    /// Moves the cell to the first event of the agenda, and gives that event's slot.
    #[inline(always)]
    fn begin_next_event(&mut self, plan: &CellPlan) -> usize {
        let slot = self.agenda.next_slot();
        let time = self.agenda.next_time();
        let rank = plan.slots[slot].rank;
        // The log is sorted by time and then by rank. An event may cause another of a lower rank at
        // the same instant, and keeping the higher rank keeps that effect after its cause.
        self.rank = if time == self.now {
            self.rank.max(rank)
        } else {
            rank
        };
        self.now = time;
        self.cost += EVENT_COST;
        // Every event that has been run started before the instant `reached`.
        self.reached = self.reached.max(time + 1);
        slot
    }

    /// Runs the first event of the agenda, which is the timer of the element `local`.
    #[inline(always)]
    fn fire_timer(&mut self, plan: &CellPlan, local: LocalId) {
        self.agenda.remove_first();
        self.cause = Cause::Timer(plan.elements[local].id);
        self.call(plan, local, |element, cx| element.wake(cx));
    }

    /// Calls an element, and logs the changes of its watched variables. Gives `None` if the element
    /// is switched off, or is being called already.
    #[inline(always)]
    pub fn call<T>(
        &mut self,
        plan: &CellPlan,
        local: LocalId,
        action: impl FnOnce(&mut dyn Element, &mut Context) -> T,
    ) -> Option<T> {
        let mut element = self.instances[local].take_element()?;
        let result = action(&mut *element, &mut Context::new(plan, self, local));
        self.end_call(plan, local, element);
        Some(result)
    }

    #[inline(always)]
    fn end_call(&mut self, plan: &CellPlan, local: LocalId, element: Box<dyn Element>) {
        self.instances[local].put_back(element);
        if self.probes.has_watches(local) {
            self.log_changes(plan, local);
        }
    }

    /// Delivers the next message of the inbox in `due_slot`. If the same sender has sent the same
    /// receiver another message for this instant over another splice, the one that was sent first
    /// goes first.
    #[inline(always)]
    fn receive_from_inbox(&mut self, plan: &CellPlan, due_slot: usize, due_inbox: &Inbox) {
        let mut slot = due_slot;
        let mut port = due_inbox.port;
        if due_inbox.ties_with_next {
            slot = self.break_tie(plan, due_slot);
            if let EventSource::Inbox(inbox) = &plan.slots[slot].source {
                port = inbox.port;
            }
        }
        let queue = &mut self.inboxes[slot];
        let following_arrival = queue.get(1).map_or(NEVER, |next| next.arrival);
        if slot == due_slot && following_arrival == NEVER {
            self.agenda.remove_first();
        } else {
            self.agenda.set(slot, following_arrival);
        }
        if let Some(envelope) = queue.front_mut() {
            self.cause = Cause::Arrival {
                sender: due_inbox.sender,
                count: envelope.count,
            };
            let message = take_message(&mut envelope.message);
            discard_front(queue);
            self.deliver(plan, due_inbox.receiver, port, message);
        }
    }

    /// Among the inboxes from `due_slot` on that have the same sender and receiver, finds the one
    /// whose next message arrives first and was sent first.
    #[inline(never)]
    fn break_tie(&self, plan: &CellPlan, due_slot: usize) -> usize {
        // An envelope's `count` numbers its sender's messages in the order of their sending.
        let order_of = |slot: usize| {
            self.inboxes[slot]
                .front()
                .map(|envelope| (envelope.arrival, envelope.count))
        };
        let mut best = due_slot;
        let mut candidate = due_slot;
        while let EventSource::Inbox(inbox) = &plan.slots[candidate].source
            && inbox.ties_with_next
        {
            candidate += 1;
            if order_of(candidate).is_some() && order_of(candidate) < order_of(best) {
                best = candidate;
            }
        }
        best
    }

    /// Gives a message to an element's port.
    #[inline(always)]
    pub fn deliver(&mut self, plan: &CellPlan, local: LocalId, port: PortId, message: Message) {
        if self.probes.has_event_probe(local, Category::Messages) {
            self.report_arrival(plan, local, port, &message);
        }
        // This does not use `call`, whose closure would cost two more copies of the message. No
        // element is being called, so one that cannot be taken is switched off.
        let Some(mut element) = self.instances[local].take_element() else {
            return self.hold_while_off(plan, local, port, message);
        };
        element.receive(port, message, &mut Context::new(plan, self, local));
        self.end_call(plan, local, element);
    }

    #[cold]
    fn report_arrival(&mut self, plan: &CellPlan, local: LocalId, port: PortId, message: &Message) {
        let occurrence = Occurrence::Arrived {
            port,
            message: message.clone(),
        };
        let processor = None;
        self.report(plan, local, &occurrence, processor);
    }

    /// Lets a processor run until the cell's next other event, or its horizon.
    #[inline(always)]
    fn run_processor(&mut self, plan: &CellPlan, slot: usize, local: LocalId) {
        self.agenda.remove_first();
        self.cause = Cause::Processor(plan.elements[local].id);
        let next_event = self.limit_from_agenda(plan, slot);
        let probes_limit = self.probes.processor_limit(local, self.now);
        self.instruction_limit = next_event.min(self.horizon).min(probes_limit);
        self.call(plan, local, |element, cx| element.wake(cx));
        self.reached = self.reached.max(self.now + 1);
        let next_instruction = self.agenda[slot];
        if next_instruction != NEVER {
            self.reached = self
                .reached
                .max(next_instruction.min(self.processor_limit()));
        }
    }

    /// The instant before which the running processor's instructions must start. It may start none
    /// while a message on a direct splice is waiting to be delivered.
    #[inline]
    pub fn processor_limit(&self) -> Nanos {
        if self.direct_messages.is_empty() {
            self.instruction_limit
        } else {
            0
        }
    }

    /// Delivers what was sent on direct splices, and what that sets off. Then completes the records
    /// that probes have logged during the event, with the values of the variables that they show.
    #[inline]
    pub fn finish_event(&mut self, plan: &CellPlan) {
        let mut delivered = 0;
        while let Some(next) = self.direct_messages.get_mut(delivered) {
            let PortMessage { local, port, .. } = *next;
            if delivered == MAX_DIRECT_DELIVERIES {
                self.fail_endless_loop(&plan.elements[local], port);
                break;
            }
            let message = take_message(&mut next.message);
            delivered += 1;
            self.deliver(plan, local, port, message);
        }
        while !self.direct_messages.is_empty() {
            discard_last(&mut self.direct_messages);
        }
        if self.probes.has_pending_captures() {
            self.complete_captures(plan);
        }
    }

    #[cold]
    fn fail_endless_loop(&mut self, receiver: &ElementPlan, port: PortId) {
        self.direct_messages.clear();
        let path = format!("{}.{}", receiver.name, receiver.spec.ports[port].name);
        let message =
            format!("a loop of direct splices through `{path}` never settles: give one a latency");
        self.fail(receiver.id, Error::new(message));
    }

    /// Puts a message into the inbox in `slot`.
    #[inline(always)]
    pub fn enqueue(&mut self, slot: usize, envelope: Envelope) {
        if envelope.arrival < self.agenda[slot] {
            self.agenda.set(slot, envelope.arrival);
        }
        let inbox = &mut self.inboxes[slot];
        let is_overtaking = inbox
            .back()
            .is_some_and(|last| last.arrival > envelope.arrival);
        inbox.with_room().push_back(envelope);
        if is_overtaking {
            move_last_into_order(inbox);
        }
    }

    /// Adds an entry to the log, as part of the event that is being run.
    #[inline(always)]
    pub fn record(&mut self, element: ElementId, entry: Entry) {
        self.cost += EVENT_COST;
        self.log.with_room().push(Record {
            time: self.now,
            rank: self.rank,
            cause: self.cause,
            element,
            entry,
        });
    }

    /// Asks the craft to halt once the present instant is over, unless the cell is replaying events
    /// that it has run before.
    pub fn request_halt(&mut self) {
        if !self.is_replaying {
            self.halt_request.get_or_insert(self.now);
            self.stop_before(self.now + 1);
        }
    }

    /// To be called after each event. Asks for the slice to end early if it has cost too much.
    #[inline(always)]
    fn check_slice_cost(&mut self) {
        if self.cost > MAX_SLICE_COST + self.excused_cost && !self.is_replaying {
            self.end_slice_early();
        }
    }

    /// The first request is for the instant that the cell has reached, so that nothing need be
    /// undone. But a processor may have left any number of [overdue timers](isolated_timers) before
    /// that instant. If those cost too much in turn, the slice ends among them.
    #[cold]
    fn end_slice_early(&mut self) {
        let end = match self.early_slice_end {
            None => self.reached,
            Some(first_request) => first_request.min(self.now + 1),
        };
        self.early_slice_end = Some(end);
        self.stop_before(end);
        self.excused_cost = self.cost;
    }

    pub fn fail(&mut self, element: ElementId, error: Error) {
        self.record(element, Entry::Error(error));
        self.request_halt();
    }

    /// Makes sure that no event or instruction starts at or after `time` in this run of the cell.
    #[inline]
    pub fn stop_before(&mut self, time: Nanos) {
        self.horizon = self.horizon.min(time);
        self.instruction_limit = self.instruction_limit.min(time);
    }

    /// Makes `ranges` the only addresses of a memory that refuse writes.
    pub fn protect(&mut self, plan: &CellPlan, local: LocalId, ranges: Vec<Range<u32>>) {
        let protected = &mut self.instances[local].kept.protected;
        let old_ranges = std::mem::replace(protected, ranges);
        let Some(contents) = plan.elements[local].contents else {
            return;
        };
        let addresses = |range: &Range<u32>| range.start as usize..range.end as usize;
        for range in &old_ranges {
            self.memory
                .change_flags(contents, addresses(range), FlagChange::Clear(PROTECTED));
        }
        for range in protected.iter() {
            self.memory
                .change_flags(contents, addresses(range), FlagChange::Set(PROTECTED));
        }
    }
}
