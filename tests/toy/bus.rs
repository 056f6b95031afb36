//! The toy bus, and a display that listens to it.
//!
//! A processor sends a *frame* by writing a word to the bus's one register. The word's top byte is
//! the number of a node, and the rest is the payload.
//!
//! The bus is a made-up one, which shows how to add a bus to Flatsat. A *node* is an element that
//! is joined to it, and a *kind* is a type of element that scripts can create. The bus *announces*
//! each frame, so that breakpoints and traces see it. Its [`BusProtocol`] gives them the frame's
//! fields.

use flatsat::bus::{BusProtocol, Traffic, shared_protocol};
use flatsat::kernel::{
    Access, Blueprint, Context, Element, Kind, Message, Port, PortId, PortType, Value, ValueType,
    Variable, serde_state,
};
use serde::{Deserialize, Serialize};

use crate::scripted_node::SCRIPTED_NODE;

const NODES: PortId = 0;

pub fn port_type() -> PortType {
    PortType::Bus {
        protocol: "toy".into(),
    }
}

pub fn bus_kind() -> Kind {
    Kind::new(
        "toy_bus",
        "Sends each word that is written to it to its nodes",
        |_| {
            let frame = |bus: &Bus, _| bus.last_frame;
            Ok(Blueprint::new(Bus::default())
                .ports([
                    Port::output("nodes", port_type(), "To each node"),
                    // The register is 32 bits wide, and takes up 4 addresses.
                    Port::target("register", 32, 4, "A write sends a frame"),
                ])
                .variables([Variable::new(
                    "frame",
                    ValueType::Integer,
                    "The last frame",
                    frame,
                )]))
        },
    )
    .with_interface(shared_protocol(ToyProtocol))
    .with_interface(SCRIPTED_NODE)
}

#[derive(Clone, Default, Serialize, Deserialize)]
struct Bus {
    last_frame: u32,
}

impl Element for Bus {
    fn write(&mut self, _: PortId, _: Access, value: u64, cx: &mut Context) {
        self.last_frame = value as u32;
        cx.send(NODES, Message::burst(&self.last_frame.to_be_bytes()));
        cx.announce();
    }

    serde_state!();
}

struct ToyProtocol;

impl BusProtocol for ToyProtocol {
    fn name(&self) -> &str {
        "toy"
    }

    fn variables(&self) -> &'static [&'static str] {
        &["frame"]
    }

    fn field_names(&self) -> &'static [&'static str] {
        &["node", "payload"]
    }

    fn field(&self, traffic: &Traffic, name: &str) -> Option<Value> {
        let frame = traffic.values.first()?.integer();
        match name {
            "node" => Some((frame >> 24).into()),
            "payload" => Some((frame & 0xFF_FFFF).into()),
            _ => None,
        }
    }

    fn contents(&self, traffic: &Traffic) -> Option<String> {
        let node = self.field(traffic, "node")?;
        let payload = self.field(traffic, "payload")?;
        Some(format!("{payload} to node {node}"))
    }
}

pub fn display_kind() -> Kind {
    Kind::new(
        "toy_display",
        "Shows the low byte of the last frame",
        |_| {
            let shown = |display: &Display, _| display.shown;
            Ok(Blueprint::new(Display::default())
                .ports([Port::input("bus", port_type(), "From a toy_bus")])
                .variables([Variable::new(
                    "shown",
                    ValueType::Integer,
                    "The byte on show",
                    shown,
                )]))
        },
    )
}

#[derive(Clone, Default, Serialize, Deserialize)]
struct Display {
    shown: u8,
}

impl Element for Display {
    fn receive(&mut self, _: PortId, frame: Message, _: &mut Context) {
        self.shown = frame.bytes().last().copied().unwrap_or(0);
    }

    serde_state!();
}
