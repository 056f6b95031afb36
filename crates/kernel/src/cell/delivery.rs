//! How messages leave a cell, wait in its inboxes, and are delivered to its elements.
//!
//! A *cell* is a group of elements that one thread runs together, and `local` is an element's
//! position in it. A *splice* connects two ports. It is *direct* if it has no latency, and its
//! messages are then delivered as soon as their sender returns. Any other splice has an *inbox* in
//! its receiver's cell. Each inbox has a *slot* on the cell's *agenda*, which says when the next
//! message arrives. A message for another cell first waits in the sender's *outbox*.

use std::collections::VecDeque;

use flatsat_base::Error;
use flatsat_base::time::NEVER;

use super::plan::Inbox;
use super::queues::{WithRoom, discard_front, discard_last, take_message};
use super::{
    Cell, CellPlan, CellState, ElementPlan, Envelope, EventSource, LocalId, Outgoing, PortMessage,
};
use crate::context::Context;
use crate::element::ElementId;
use crate::log::Cause;
use crate::message::Message;
use crate::port::PortId;
use crate::probes::{Category, Occurrence};

/// The most deliveries over direct splices that one event may set off.
const MAX_DIRECT_DELIVERIES: usize = 100_000;

impl Cell {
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
}

impl CellState {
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

    /// Delivers the next message of the inbox in `due_slot`. If the same sender has sent the same
    /// receiver another message for this instant over another splice, the one that was sent first
    /// goes first.
    #[inline(always)]
    pub(super) fn receive_from_inbox(
        &mut self,
        plan: &CellPlan,
        due_slot: usize,
        due_inbox: &Inbox,
    ) {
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

    /// Delivers what was sent on direct splices, and what that sets off. Then completes the records
    /// that probes have logged during the event, with the values of the variables that they show.
    #[inline]
    pub fn finish_event(&mut self, plan: &CellPlan) {
        // A delivery may add to the list, so its emptied items are removed only at the end.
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
}

/// Moves the last message of an inbox ahead of the others that arrive later than it does.
#[cold]
fn move_last_into_order(inbox: &mut VecDeque<Envelope>) {
    if let Some(envelope) = inbox.pop_back() {
        let position = inbox.partition_point(|queued| queued.arrival <= envelope.arrival);
        inbox.insert(position, envelope);
    }
}
