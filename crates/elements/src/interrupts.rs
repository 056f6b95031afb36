//! An interrupt combiner: many pulses and levels onto one line.

use serde::{Deserialize, Serialize};

use super::WIDTH_HELP;
use flatsat_kernel::{
    Access, Blueprint, Context, Element, Kind, Message, Port, PortId, PortType, ValueType,
    Variable, serde_state,
};

const OUT: PortId = 1;
/// Each input has a pulse port and then a line port.
const FIRST_INPUT: PortId = 2;

const PENDING: u32 = 0;

pub fn kind() -> Kind {
    Kind::new("interrupts", "Combines pulses, which it latches, and levels into one interrupt line", |options| {
        let width = options.width("width")?;
        let inputs = (0..options.integer("inputs", 1..=width)?).flat_map(|n| {
            [
                Port::input(format!("pulse{n}"), PortType::Pulse, "Sets its bit until software takes it"),
                Port::input(format!("line{n}"), PortType::Line, "Sets its bit while it is high"),
            ]
        });
        let registers = "0: reads the pending bits and clears the latched ones; a write clears those given. \
                         1: the mask of enabled bits";
        let (bits, all) = (ValueType::Unsigned { bits: width }, u16::MAX >> (16 - width));
        Ok(Blueprint::new(Combiner { all, enabled: all, latched: 0, levels: 0 })
            .ports([
                Port::target("registers", width, 2, registers),
                Port::output("out", PortType::Line, "High while an enabled bit is pending"),
            ])
            .ports(inputs)
            .variables([
                Variable::new("pending", bits, "The pending bits", |combiner: &Combiner, _| combiner.pending())
                    .writable(|combiner: &mut Combiner, _, value| combiner.latched = value.integer() as u16),
                Variable::new("enabled", bits, "The mask; all bits at reset", |combiner: &Combiner, _| {
                    combiner.enabled
                })
                .writable(|combiner: &mut Combiner, _, value| combiner.enabled = value.integer() as u16),
            ]))
    })
    .option("inputs", 8, "How many inputs it has")
    .option("width", 8, WIDTH_HELP)
}

#[derive(Clone, Serialize, Deserialize)]
struct Combiner {
    all: u16,
    enabled: u16,
    latched: u16,
    levels: u16,
}

impl Combiner {
    fn pending(&self) -> u16 {
        self.latched | self.levels
    }
}

impl Element for Combiner {
    fn reset(&mut self, cx: &mut Context) {
        (self.enabled, self.latched) = (self.all, 0);
        self.poked(cx);
    }

    fn receive(&mut self, port: PortId, message: Message, cx: &mut Context) {
        let bit = 1 << ((port - FIRST_INPUT) / 2);
        match message {
            Message::Pulse => self.latched |= bit,
            Message::Word(0) => self.levels &= !bit,
            _ => self.levels |= bit,
        }
        self.poked(cx);
    }

    fn read(&mut self, port: PortId, access: Access, cx: &mut Context) -> u64 {
        let address = access.address;
        if address != PENDING {
            return self.enabled.into();
        }
        let pending = self.pending();
        self.write(port, access, pending.into(), cx);
        pending.into()
    }

    fn is_steady(&self, _: PortId, address: u32) -> bool {
        address != PENDING || self.latched == 0
    }

    fn write(&mut self, _: PortId, access: Access, value: u64, cx: &mut Context) {
        let address = access.address;
        let value = value as u16;
        if address == PENDING {
            self.latched &= !value
        } else {
            self.enabled = value
        }
        self.poked(cx);
    }

    fn poked(&mut self, cx: &mut Context) {
        cx.drive(OUT, Message::level(self.pending() & self.enabled != 0));
    }

    serde_state!();
}
