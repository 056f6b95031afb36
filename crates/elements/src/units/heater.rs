//! A heater on a thermal node, which conducts and radiates to its surroundings.

use serde::{Deserialize, Serialize};

use super::case::{self, Design, Io, Model, Orders, Readings, real, shown, writable};
use super::{ANY_SIZE, POSITIVE};
use crate::physics::{new_flow, signal, with_integrator};
use flatsat_base::time::{NEVER, Nanos};
use flatsat_dynamics::System;
use flatsat_dynamics::flow::Flow;
use flatsat_kernel::{Kind, Message, Port, PortId, ValueType};

/// In W/(m² K⁴).
const STEFAN_BOLTZMANN: f64 = 5.670_374_419e-8;

const TEMPERATURE: PortId = 1;
const DRAW: PortId = 2;

pub fn kind() -> Kind {
    let kind = case::kind(
        "heater",
        "A heater on a thermal node, with a thermometer",
        "its thermometer, in K",
        |options| {
            let node = Node {
                capacity: options.real("heat_capacity", POSITIVE)?,
                conductance: options.real("conductance", ANY_SIZE)?,
                area: options.real("radiating_area", ANY_SIZE)?,
                surroundings: options.real("surroundings", ANY_SIZE)?,
                heat: [0.0; 2],
            };
            let (flow, is_on_at_reset) = (
                new_flow(options, vec![options.real("temperature", ANY_SIZE)?])?,
                options.get("on")?,
            );
            let temperature = real("temperature", "K", "The node's", |it: &Heater, at| {
                it.temperature(at.now)
            });
            Ok(Design {
                model: Heater {
                    node,
                    flow,
                    rated: options.real("watts", ANY_SIZE)?,
                    is_on_at_reset,
                    is_ordered: is_on_at_reset,
                },
                ports: vec![
                    Port::input("heat", signal("W"), "Any other heat into the node"),
                    Port::output("temperature", signal("K"), "The node's").of_state(),
                    Port::output("watts", signal("W"), "What the heater draws"),
                ],
                variables: vec![
                    writable(temperature, |it: &mut Heater, _, kelvin| {
                        it.flow.state[0] = kelvin
                    }),
                    shown(
                        "heating",
                        ValueType::FLAG,
                        "The heater is on",
                        |it: &Heater, _| it.node.heat[0] > 0.0,
                    ),
                ],
                failures: &[
                    ("stuck_on", "It heats whenever it is powered"),
                    ("stuck_off", "It does not heat"),
                ],
                registers: "Status bit 1: heating. 1-2: the temperature, in mK. Order 0: 1 for on",
            })
        },
    );
    with_integrator(kind, "1 s")
        .required_option("watts", "The heater's power")
        .required_option("heat_capacity", "The node's, in J/K")
        .option("conductance", 0.0, "To its surroundings, in W/K")
        .option("radiating_area", 0.0, "Times its emissivity, in m2")
        .option("surroundings", 273.15, "In K")
        .option("temperature", 273.15, "At the start, in K")
        .option(
            "on",
            false,
            "It heats as soon as it is powered, with no order",
        )
}

#[derive(Clone, Serialize, Deserialize)]
struct Node {
    capacity: f64,
    conductance: f64,
    area: f64,
    surroundings: f64,
    /// The heater's, and any other.
    heat: [f64; 2],
}

impl System for Node {
    fn rates(&mut self, _: f64, state: &[f64], rates: &mut [f64]) {
        let [own, other] =
            [state[0], self.surroundings].map(|kelvin| kelvin * kelvin * kelvin * kelvin);
        let lost = self.conductance * (state[0] - self.surroundings)
            + STEFAN_BOLTZMANN * self.area * (own - other);
        rates[0] = (self.heat[0] + self.heat[1] - lost) / self.capacity;
    }
}

#[derive(Clone, Serialize, Deserialize)]
struct Heater {
    node: Node,
    flow: Flow,
    rated: f64,
    is_on_at_reset: bool,
    is_ordered: bool,
}

impl Heater {
    fn temperature(&self, now: Nanos) -> f64 {
        let mut copy = self.clone();
        copy.catch_up(now);
        copy.flow.state[0]
    }
}

impl Model for Heater {
    fn catch_up(&mut self, now: Nanos) {
        self.flow.advance(&mut self.node, now);
    }

    fn start(&mut self, now: Nanos) {
        if now == NEVER {
            self.flow.stop()
        } else {
            self.flow.start(now)
        }
    }

    fn reset(&mut self) {
        self.is_ordered = self.is_on_at_reset;
    }

    fn input(&mut self, _: PortId, message: &Message, _: &mut Io) {
        self.node.heat[1] = message.real();
    }

    fn order(&mut self, _: usize, orders: &Orders, _: &mut Io) {
        self.is_ordered = orders[0] & 1 != 0;
    }

    fn settle(&mut self, io: &mut Io) -> Nanos {
        self.node.heat[0] = self.rated
            * f64::from(
                io.is_powered && (self.is_ordered || io.has_failed(0)) && !io.has_failed(1),
            );
        io.drive(TEMPERATURE, Message::Real(self.flow.state[0]));
        io.drive(DRAW, Message::Real(self.node.heat[0]));
        self.flow.next_step()
    }

    fn take_fault(&mut self) -> Option<String> {
        self.flow.take_fault()
    }

    fn measure(&mut self, readings: &mut Readings, io: &mut Io) {
        readings.flag(1, self.node.heat[0] > 0.0);
        readings.long(1, (self.temperature(io.now()) + io.noise()) * 1e3);
    }
}
