//! MIL-STD-1553B as elements. A `mil1553_bus` is the pair of cables, and everything else is spliced to its stubs.

pub mod bus;
pub mod controller;
pub mod replay;
pub mod summit;
pub mod terminal;

use flatsat_mil1553::Transmission;

use crate::kernel::{Context, Message, Port, PortId, PortType};

fn carries() -> PortType {
    PortType::Bus { protocol: "mil1553".into() }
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
    cx.send(port, Message::Burst(crate::kernel::Burst { station: None, bytes: transmission.encode().into() }));
}

fn to_bytes(words: &[u16]) -> Message {
    Message::Burst(crate::kernel::Burst {
        station: None,
        bytes: words.iter().flat_map(|word| word.to_be_bytes()).collect(),
    })
}
