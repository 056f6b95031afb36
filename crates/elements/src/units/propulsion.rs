//! Thrusters, and the tank that feeds them.

use serde::{Deserialize, Serialize};

use super::case::{self, Design, Io, Model, Orders, Readings, moving, real, shown, writable};
use super::store::Store;
use super::{ANY_SIZE, POSITIVE};
use crate::physics::{signal, tank_contents};
use flatsat_base::time::{MILLISECOND, NEVER, Nanos};
use flatsat_kernel::{Kind, Message, Port, PortId, PortType, ValueType};

/// In m/s².
const STANDARD_GRAVITY: f64 = 9.806_65;

const FUEL: PortId = 0;
const THRUST: PortId = 1;
const FLOW: PortId = 2;

const STUCK_OPEN: usize = 0;
const STUCK_CLOSED: usize = 1;

pub fn thruster_kind() -> Kind {
    case::kind("thruster", "A valve and a nozzle, behind an isolation valve", "each pulse's thrust, as a share", |options| {
        let (rated, impulse) = (options.real("thrust", POSITIVE)?, options.real("specific_impulse", POSITIVE)?);
        Ok(Design {
            model: Thruster { rated, exhaust_speed: impulse * STANDARD_GRAVITY, ..Thruster::default() },
            ports: vec![
                Port::input("fuel", PortType::Line, "High while it has propellant, as it does with no splice"),
                Port::output("thrust", signal("N"), "To a mount"),
                Port::output("flow", signal("kg/s"), "To a tank"),
            ],
            variables: vec![
                real("thrust", "N", "What it gives", |it: &Thruster, _| it.thrust).range(0.0, f64::INFINITY),
                shown("isolated", ValueType::FLAG, "Its isolation valve is shut", |it: &Thruster, _| it.is_isolated),
                shown("pulses", ValueType::Integer, "That were ordered", |it: &Thruster, _| it.pulses).range(0.0, f64::INFINITY),
            ],
            failures: &[("stuck_open", "It fires, powered or not, until it is isolated"), ("stuck_closed", "It does not fire")],
            registers: "Status bits 1: firing, 2: ordered to, 3: isolated. Order 0: fire for so many ms from now, or with 65535 \
                        until told. Order 1: 1 shuts the isolation valve, and 2 opens it",
        })
    })
    .option("thrust", 1.0, "In N")
    .option("specific_impulse", 200, "In s")
}

#[derive(Clone, Default, Serialize, Deserialize)]
struct Thruster {
    rated: f64,
    exhaust_speed: f64,
    has_fuel: bool,
    is_isolated: bool,
    open_until: Nanos,
    /// The share by which this pulse is too strong.
    excess: f64,
    pulses: u64,
    thrust: f64,
}

impl Model for Thruster {
    fn reset(&mut self) {
        self.open_until = 0;
    }

    fn input(&mut self, _: PortId, message: &Message, _: &mut Io) {
        self.has_fuel = message.word() != 0;
    }

    fn order(&mut self, register: usize, orders: &Orders, io: &mut Io) {
        match (register, orders[register]) {
            (0, 0) => self.open_until = 0,
            (0, length) => {
                self.open_until = if length == u16::MAX {
                    NEVER
                } else {
                    io.now() + u64::from(length) * MILLISECOND
                };
                (self.excess, self.pulses) = (io.noise().max(-1.0), self.pulses + 1);
            }
            (1, valve @ (1 | 2)) => self.is_isolated = valve == 1,
            _ => {}
        }
    }

    fn settle(&mut self, io: &mut Io) -> Nanos {
        let is_ordered = io.now() < self.open_until;
        let is_open = (is_ordered || io.has_failed(STUCK_OPEN)) && !io.has_failed(STUCK_CLOSED);
        let is_fed = !self.is_isolated && (self.has_fuel || !io.is_spliced(FUEL));
        self.thrust = if is_open && is_fed {
            self.rated * (1.0 + self.excess)
        } else {
            0.0
        };
        io.drive(THRUST, Message::Real(self.thrust));
        io.drive(FLOW, Message::Real(self.thrust / self.exhaust_speed));
        if is_ordered { self.open_until } else { NEVER }
    }

    fn measure(&mut self, readings: &mut Readings, io: &mut Io) {
        (1..)
            .zip([
                self.thrust > 0.0,
                io.now() < self.open_until,
                self.is_isolated,
            ])
            .for_each(|(bit, is_set)| readings.flag(bit, is_set));
    }
}

const CONTENTS: PortId = 1;
const FIRST_OUTLET: PortId = 2;

pub fn tank_kind() -> Kind {
    case::kind(
        "tank",
        "Propellant for thrusters. Only its gauge needs power",
        "its gauge, in kg",
        |options| {
            let (mass, outlets) = (
                options.real("mass", ANY_SIZE)?,
                options.integer("outlets", 1..=64)?,
            );
            let mut ports = vec![
                Port::output("fuel", PortType::Line, "High until it is empty"),
                Port::output("contents", tank_contents(), "To a tank of a multibody"),
            ];
            ports.extend((0..outlets).map(|outlet| {
                Port::input(format!("flow{outlet}"), signal("kg/s"), "From a thruster")
            }));
            let left = moving(
                real("mass", "kg", "What it holds", |it: &Tank, at| {
                    it.store.at(at.now)
                })
                .range(0.0, f64::INFINITY),
                |it: &Tank| it.store.rate,
            );
            Ok(Design {
                model: Tank {
                    store: Store::new(mass, f64::MAX),
                    flows: vec![0.0; outlets],
                    leak: options.real("leak", ANY_SIZE)?,
                },
                ports,
                variables: vec![writable(left, |it: &mut Tank, _, mass| {
                    it.store.amount = mass.max(0.0)
                })],
                failures: &[("leak", "It loses propellant, with no thrust")],
                registers: "1-2: what it holds, in grams",
            })
        },
    )
    .required_option("mass", "Of propellant at the start, in kg")
    .option("outlets", 1, "How many thrusters it can feed")
    .option("leak", 0.01, "What that failure loses, in kg/s")
}

#[derive(Clone, Serialize, Deserialize)]
struct Tank {
    store: Store,
    flows: Vec<f64>,
    leak: f64,
}

impl Model for Tank {
    fn catch_up(&mut self, now: Nanos) {
        self.store.catch_up(now);
    }

    fn start(&mut self, now: Nanos) {
        self.store.start(now);
    }

    fn input(&mut self, port: PortId, message: &Message, _: &mut Io) {
        self.flows
            .get_mut(port - FIRST_OUTLET)
            .into_iter()
            .for_each(|flow| *flow = message.real());
    }

    fn settle(&mut self, io: &mut Io) -> Nanos {
        let empty_at = self
            .store
            .flow(-self.flows.iter().sum::<f64>() - if io.has_failed(0) { self.leak } else { 0.0 });
        io.drive(FUEL, Message::level(self.store.amount > 0.0));
        io.drive(
            CONTENTS,
            Message::vector(&[self.store.amount, self.store.rate]),
        );
        empty_at
    }

    fn measure(&mut self, readings: &mut Readings, io: &mut Io) {
        readings.long(1, (self.store.at(io.now()) + io.noise()) * 1e3);
    }
}
