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
mod messages;
mod protocol;
mod replay;
mod script;
mod scripted_terminal;
mod summit;
mod terminal;

use flatsat_base::time::{MICROSECOND, MILLISECOND, Nanos};
use flatsat_kernel::{Bytes, Context, Kind, Message, Port, PortType};

pub use self::messages::{Outgoing, decode_transmission};
use self::messages::{encode_transmission, send_transmission};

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

/// A burst of bytes that holds `words`, each with its high byte first.
fn words_as_burst(words: &[u16]) -> Message {
    let mut bytes = Bytes::zeroed(size_of_val(words));
    let (pairs, _) = bytes.as_chunks_mut();
    for (pair, word) in pairs.iter_mut().zip(words) {
        *pair = word.to_be_bytes();
    }
    Message::from(bytes)
}
