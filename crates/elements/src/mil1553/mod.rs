//! MIL-STD-1553B as elements. A `mil1553_bus` is the pair of cables, and everything else is spliced to its stubs.

pub mod bus;
pub mod bypass;
pub mod controller;
pub mod replay;
pub mod summit;
pub mod terminal;

use flatsat_mil1553::Transmission;
use smallvec::SmallVec;

use flatsat_kernel::{Burst, Bytes, Context, Message, Port, PortId, PortType};

pub const PROTOCOL: &str = "mil1553";

/// What a station has to send after one event, which is at most an end to one response and the start of another.
pub type Outgoing = SmallVec<[Transmission; 2]>;

fn carries() -> PortType {
    PortType::Bus {
        protocol: PROTOCOL.into(),
    }
}

/// The port by which anything sits on a bus.
pub fn stub() -> Port {
    Port::input(
        "bus",
        carries(),
        "To the `stubs` of a mil1553_bus: both channels",
    )
}

/// The element's number among the senders on a bus.
pub fn sender(cx: &Context) -> u16 {
    cx.id() as u16
}

#[inline]
pub fn news(message: &Message) -> Option<Transmission> {
    Transmission::decode(message.bytes())
}

pub fn announce(port: PortId, transmission: &Transmission, cx: &mut Context) {
    cx.send(port, burst(None, transmission));
}

fn to_bytes(words: &[u16]) -> Message {
    let mut bytes = Bytes::zeroed(2 * words.len());
    bytes
        .as_chunks_mut()
        .0
        .iter_mut()
        .zip(words)
        .for_each(|(place, word)| *place = word.to_be_bytes());
    Message::Burst(Burst {
        stations: None,
        bytes,
    })
}

#[inline(always)]
fn burst(stations: Option<u64>, transmission: &Transmission) -> Message {
    let mut bytes = Bytes::zeroed(transmission.encoded_size());
    transmission.encode(&mut bytes);
    Message::Burst(Burst { stations, bytes })
}
