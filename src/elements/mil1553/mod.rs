//! MIL-STD-1553B as elements. A `mil1553_bus` is the pair of cables, and everything else is spliced to its stubs.

pub mod bus;
pub mod bypass;
pub mod controller;
pub mod replay;
pub mod summit;
pub mod terminal;

use flatsat_mil1553::Transmission;

use crate::kernel::{Burst, Context, Message, Port, PortId, PortType};

pub const PROTOCOL: &str = "mil1553";

fn carries() -> PortType {
    PortType::Bus { protocol: PROTOCOL.into() }
}

/// The port by which anything sits on a bus.
pub fn stub() -> Port {
    Port::input("bus", carries(), "To the `stubs` of a mil1553_bus: both channels")
}

/// The element's number among the senders on a bus.
pub fn sender(cx: &Context) -> u16 {
    cx.id() as u16
}

pub fn news(message: &Message) -> Option<Transmission> {
    Transmission::decode(message.bytes())
}

pub fn announce(port: PortId, transmission: &Transmission, cx: &mut Context) {
    cx.send(port, burst(None, transmission.encode()));
}

fn to_bytes(words: &[u16]) -> Message {
    burst(None, words.iter().flat_map(|word| word.to_be_bytes()).collect())
}

fn burst(stations: Option<u64>, bytes: Vec<u8>) -> Message {
    Message::Burst(Burst { stations, bytes: bytes.into() })
}
