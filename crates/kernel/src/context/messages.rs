//! How an element sends messages, and how each finds its way to the receiver.
//!
//! A *splice* connects two ports. It is *direct* if it has no latency, and *crossing* if it has
//! one. The elements that direct splices join form a *cell*, which one thread runs. A *burst* is a
//! message that carries bytes. A *station* is a receiver's address on a bus.

use flatsat_base::time::Nanos;

use super::Context;
use crate::cell::{Destination, Envelope, Outgoing, PortMessage, Route, WithRoom};
use crate::message::Message;
use crate::port::PortId;
use crate::probes::{Category, Occurrence};

impl Route {
    /// Whether the receiver needs a message for `stations`, which has a bit for each. A receiver
    /// that has no station needs every message.
    #[inline]
    fn is_among(&self, stations: u64) -> bool {
        self.station_bit & !stations == 0
    }
}

/// The mask of a message that is for every station.
const ALL_STATIONS: u64 = u64::MAX;

impl Context<'_> {
    /// Sends a pulse, a burst or a DMA message. Over a direct splice it arrives as soon as this
    /// call of the element has returned.
    #[inline(always)]
    pub fn send(&mut self, port: PortId, message: Message) {
        self.send_after(port, 0, message);
    }

    /// Sends a burst that takes `delay` to go out, on a bus port.
    #[inline(always)]
    pub fn send_after(&mut self, port: PortId, delay: Nanos, message: Message) {
        if self
            .cell
            .probes
            .has_event_probe(self.local, Category::Messages)
        {
            return self.send_and_report(port, delay, message);
        }
        match self.element_plan().routes[port][..] {
            [] => {}
            [
                Route {
                    station_bit: 0,
                    destination,
                },
            ] => self.dispatch(destination, delay, message),
            _ => self.send_to_each_receiver(port, delay, message),
        }
    }

    /// Puts a value on a port that holds one: a line, a word or a signal. Only a change is sent.
    #[inline(always)]
    pub fn drive(&mut self, port: PortId, value: Message) {
        if let Message::Word(word) = value {
            // A word has nothing to drop, and forgetting it spares a call to find that out.
            std::mem::forget(value);
            self.drive_word(port, word);
        } else {
            self.drive_any(port, value);
        }
    }

    /// Does what [`Context::drive`] does, for a line or a word. Those are driven far more often
    /// than they change.
    #[inline(always)]
    fn drive_word(&mut self, port: PortId, word: u64) {
        let is_unchanged = match self.cell.instances[self.local].kept.held[port] {
            Some(Message::Word(held)) => held == word,
            Some(_) => false,
            None => word == 0,
        };
        if !is_unchanged {
            self.change_word(port, word);
        }
    }

    fn change_word(&mut self, port: PortId, word: u64) {
        let held = &mut self.cell.instances[self.local].kept.held[port];
        *held = (word != 0).then_some(Message::Word(word));
        if let [route] = self.element_plan().routes[port][..]
            && let Destination::Direct { receiver, port } = route.destination
            && !self
                .cell
                .probes
                .has_event_probe(self.local, Category::Messages)
        {
            // This is what `send` would do. It is an interrupt line's usual case, and is spelt out
            // so that the message is built where it is to lie.
            self.cell.direct_messages.with_room().push(PortMessage {
                local: receiver,
                port,
                message: Message::Word(word),
            });
        } else {
            self.send_word(port, word);
        }
    }

    #[inline(never)]
    fn send_word(&mut self, port: PortId, word: u64) {
        self.send(port, Message::Word(word));
    }

    #[inline(always)]
    fn drive_any(&mut self, port: PortId, value: Message) {
        // A port that holds zero has `None` here.
        let held = &mut self.cell.instances[self.local].kept.held[port];
        let is_unchanged = match held {
            Some(held) => *held == value,
            None => value.is_zero(),
        };
        if is_unchanged {
            return;
        }
        *held = if value.is_zero() {
            None
        } else {
            Some(value.clone())
        };
        self.send(port, value);
    }

    /// Sends the value that the port holds to the far end of a new splice. `route` is the splice's
    /// position among those of the port.
    pub(crate) fn send_held_value(&mut self, port: PortId, route: usize) {
        if let Some(value) = self.cell.instances[self.local].kept.held[port].clone() {
            self.dispatch(
                self.element_plan().routes[port][route].destination,
                0,
                value,
            );
        }
    }

    #[cold]
    fn send_and_report(&mut self, port: PortId, delay: Nanos, message: Message) {
        // `sent` gives a serial number to each message that goes over a crossing splice. The report
        // has the numbers of this message's copies.
        let sent_before = self.cell.instances[self.local].kept.sent;
        self.send_to_each_receiver(port, delay, message.clone());
        let counts = sent_before..self.cell.instances[self.local].kept.sent;
        let occurrence = Occurrence::Sent {
            port,
            message,
            counts,
        };
        self.cell.report(self.plan, self.local, &occurrence, None);
    }

    fn send_to_each_receiver(&mut self, port: PortId, delay: Nanos, message: Message) {
        let stations = match &message {
            Message::Burst(burst) => burst.stations.unwrap_or(ALL_STATIONS),
            _ => ALL_STATIONS,
        };
        let routes = &self.element_plan().routes[port];
        let mut receivers = routes.iter().filter(|route| route.is_among(stations));
        let Some(mut route) = receivers.next() else {
            return;
        };
        // The last receiver gets the message itself, and the others get copies.
        for next_route in receivers {
            self.dispatch_copy(route.destination, delay, &message);
            route = next_route;
        }
        self.dispatch(route.destination, delay, message);
    }

    #[inline(never)]
    fn dispatch_copy(&mut self, destination: Destination, delay: Nanos, message: &Message) {
        match message {
            // A clock's pulse goes to many receivers, and is quicker to make than to clone.
            Message::Pulse => self.dispatch(destination, delay, Message::Pulse),
            _ => self.dispatch(destination, delay, message.clone()),
        }
    }

    #[inline(always)]
    fn dispatch(&mut self, destination: Destination, delay: Nanos, message: Message) {
        let state = &mut *self.cell;
        match destination {
            Destination::Direct { receiver, port } => {
                state.direct_messages.with_room().push(PortMessage {
                    local: receiver,
                    port,
                    message,
                });
            }
            Destination::Crossing {
                cell,
                slot,
                latency,
                reply_delay,
            } => {
                let arrival = state.now.saturating_add(delay).saturating_add(latency);
                let sent = &mut state.instances[self.local].kept.sent;
                let count = *sent;
                *sent += 1;
                if cell == self.plan.index {
                    self.enqueue_in_same_cell(slot, arrival, count, message);
                } else {
                    state.outbox.with_room().push(Outgoing {
                        cell,
                        slot,
                        envelope: Envelope {
                            arrival,
                            count,
                            message,
                        },
                    });
                    // The receiver may answer, so this cell must not run past the earliest instant
                    // at which an answer could arrive.
                    state.stop_before(arrival.saturating_add(reply_delay));
                }
            }
        }
    }

    #[inline(never)]
    fn enqueue_in_same_cell(&mut self, slot: usize, arrival: Nanos, count: u64, message: Message) {
        // A running processor must return by the time that the message arrives.
        self.cell.instruction_limit = self.cell.instruction_limit.min(arrival);
        let envelope = Envelope {
            arrival,
            count,
            message,
        };
        self.cell.enqueue(slot, envelope);
    }
}
