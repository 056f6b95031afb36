//! The elements of a MIL-STD-1553B bus. The protocol itself is in `flatsat-mil1553`.
//!
//! A `mil1553_bus` is the pair of redundant cables, and every controller and terminal is spliced
//! (connected) to its port `stubs`. A *transmission* is all the words that one sender puts on a
//! cable without a gap. The sender gives the bus the whole transmission at the instant when its
//! first word begins. The bus merges it with whatever others are sending, and passes the result on
//! as an *update* of what is on the cable.

mod bus;
mod bypass;
mod controller;
mod last_message;
mod protocol;
mod replay;
mod script;
mod scripted_terminal;
mod summit;
mod terminal;

use flatsat_base::time::{MICROSECOND, MILLISECOND, Nanos};
use flatsat_kernel::{Burst, Bytes, Context, Kind, Message, Port, PortId, PortType};
use flatsat_mil1553::{EncodedTransmission, Run, Transmission, Transmitter};

/// The name of the protocol in the type of a bus port.
const PROTOCOL: &str = "mil1553";

/// The shortest response time, and the shortest gap between messages, that the standard allows.
const SHORTEST_GAP: Nanos = 4 * MICROSECOND;

/// The limit of every option that gives a response time, a gap or a time-out.
const LONGEST_GAP: Nanos = MILLISECOND;

pub(crate) fn kinds() -> [Kind; 6] {
    [
        bus::kind(),
        bypass::kind(),
        controller::kind(),
        replay::kind(),
        summit::kind(),
        terminal::kind(),
    ]
}

fn port_type() -> PortType {
    PortType::Bus {
        protocol: PROTOCOL.into(),
    }
}

/// The port `bus`, by which a controller or a terminal is joined to a bus.
pub fn stub_port() -> Port {
    Port::input(
        "bus",
        port_type(),
        "To the `stubs` of a mil1553_bus. The one splice carries both channels",
    )
}

/// The number by which a bus tells the calling element's words from those of other senders.
pub fn sender_id(cx: &Context) -> u16 {
    cx.id() as u16
}

/// Reads the transmission or update in a message that has come to a bus port.
#[inline]
pub fn decode_transmission(message: &Message) -> Option<EncodedTransmission<'_>> {
    EncodedTransmission::new(message.bytes())
}

/// What a terminal or a controller has to send after one event, as encoded transmissions. They wait
/// here while the terminal's subsystem is using the element's ports.
#[derive(Default)]
pub struct Outgoing {
    first: Option<Bytes>,
    /// An event seldom has more than one transmission, so this list is seldom allocated.
    others: Vec<Bytes>,
}

impl Outgoing {
    /// Gives the transmissions to the bus that is spliced to `port`.
    #[inline(always)]
    pub fn send(self, port: PortId, cx: &mut Context) {
        if let Some(bytes) = self.first {
            cx.send(port, Message::from(bytes));
        }
        if !self.others.is_empty() {
            send_each(port, self.others, cx);
        }
    }
}

#[cold]
fn send_each(port: PortId, transmissions: Vec<Bytes>, cx: &mut Context) {
    for bytes in transmissions {
        cx.send(port, Message::from(bytes));
    }
}

impl Transmitter for Outgoing {
    fn transmit(&mut self, run: Run) {
        let zeros = Bytes::zeroed(run.encoded_size());
        let bytes = if self.first.is_none() {
            self.first.insert(zeros)
        } else {
            self.others.push_mut(zeros)
        };
        run.encode(bytes);
    }
}

/// Gives a transmission to the bus that is spliced to `port`.
fn send_transmission(port: PortId, transmission: &Transmission, cx: &mut Context) {
    cx.send(port, encode_transmission(transmission, None));
}

/// Packs a transmission into a message. `stations` has a bit for each receiver that needs it, or is
/// `None` if all do.
fn encode_transmission(transmission: &Transmission, stations: Option<u64>) -> Message {
    let mut bytes = Bytes::zeroed(transmission.encoded_size());
    transmission.encode(&mut bytes);
    Message::Burst(Burst { stations, bytes })
}

/// A burst of bytes that holds `words`, each with its high byte first.
fn words_as_burst(words: &[u16]) -> Message {
    let mut bytes = Bytes::zeroed(size_of_val(words));
    let (pairs, _) = bytes.as_chunks_mut();
    for (pair, word) in pairs.iter_mut().zip(words) {
        *pair = word.to_be_bytes();
    }
    Message::from(bytes)
}
