//! A solar array and a battery.

use serde::{Deserialize, Serialize};

use super::POSITIVE;
use super::case::{self, Design, Io, Model, Readings, moving, real, writable};
use super::sensors::View;
use super::store::Store;
use crate::physics::signal;
use flatsat_base::time::{NEVER, Nanos};
use flatsat_kernel::{Kind, Message, Port, PortId, PortType};

/// The third port of each.
const OUTPUT: PortId = 2;

const SECONDS_AN_HOUR: f64 = 3_600.0;

pub fn array_kind() -> Kind {
    case::kind(
        "solar_array",
        "A flat array that faces its z axis. Unpowered, it is disconnected",
        "its meter, in W",
        |options| {
            let area = options.real("area", POSITIVE)? * options.real("efficiency", 0.0..=1.0)?;
            Ok(Design {
                model: Array {
                    view: View::default(),
                    area,
                    watts: 0.0,
                },
                ports: [
                    View::ports(),
                    vec![Port::output("watts", signal("W"), "What it gives")],
                ]
                .concat(),
                variables: vec![
                    real("watts", "W", "What it gives", |it: &Array, _| it.watts)
                        .range(0.0, f64::INFINITY),
                ],
                failures: &[("lost_wing", "It gives half as much")],
                registers: "1-2: what it gives, in mW",
            })
        },
    )
    .required_option("area", "In m2")
    .option("efficiency", 0.25, "The share of sunlight that it delivers")
}

#[derive(Clone, Serialize, Deserialize)]
struct Array {
    view: View,
    /// Times its efficiency.
    area: f64,
    watts: f64,
}

impl Model for Array {
    fn input(&mut self, port: PortId, message: &Message, _: &mut Io) {
        self.view.input(port, message);
    }

    fn settle(&mut self, io: &mut Io) -> Nanos {
        let share = f64::from(io.is_powered) / if io.has_failed(0) { 2.0 } else { 1.0 };
        self.watts = share * self.area * self.view.sunlight().z.max(0.0);
        io.drive(OUTPUT, Message::Real(self.watts));
        NEVER
    }

    fn measure(&mut self, readings: &mut Readings, io: &mut Io) {
        readings.long(1, (self.watts + io.noise()) * 1e3);
    }
}

pub fn battery_kind() -> Kind {
    case::kind(
        "battery",
        "Takes what a supply has to spare, and gives what it lacks. Unpowered, it is disconnected",
        "its gauge, in %",
        |options| {
            let (capacity, store) = (
                options.real("capacity", POSITIVE)?,
                Store::new(options.real("charge", 0.0..=100.0)?, 100.0),
            );
            let charge = moving(
                real("charge", "%", "Of its capacity", |it: &Battery, at| {
                    it.store.at(at.now)
                })
                .range(0.0, 100.0),
                |it: &Battery| it.store.rate,
            );
            let drain =
                |battery: &Battery, _| (0.0 - battery.store.rate).max(0.0) * SECONDS_AN_HOUR;
            Ok(Design {
                model: Battery {
                    store,
                    capacity,
                    efficiency: options.real("efficiency", 0.0..=1.0)?,
                    watts: [0.0; 2],
                },
                ports: vec![
                    Port::input("supply", signal("W"), "From an array"),
                    Port::input("load", signal("W"), "What the craft draws"),
                    Port::output("good", PortType::Line, "High while the load is met"),
                ],
                variables: vec![
                    writable(charge, |it: &mut Battery, _, charge| {
                        it.store.amount = charge.clamp(0.0, 100.0)
                    }),
                    real(
                        "drain",
                        "%/h",
                        "How fast its charge is falling, or 0",
                        drain,
                    )
                    .range(0.0, f64::INFINITY),
                ],
                failures: &[
                    ("open_circuit", "It neither charges nor gives"),
                    ("no_charging", "It only gives"),
                ],
                registers: "Status bit 1: charging. 1: its charge, in 0.01 %",
            })
        },
    )
    .required_option("capacity", "In W h")
    .option("charge", 100, "At the start, in %")
    .option("efficiency", 0.9, "The share of a surplus that it stores")
}

#[derive(Clone, Serialize, Deserialize)]
struct Battery {
    /// In per cent.
    store: Store,
    capacity: f64,
    efficiency: f64,
    /// The supply and the load.
    watts: [f64; 2],
}

impl Model for Battery {
    fn catch_up(&mut self, now: Nanos) {
        self.store.catch_up(now);
    }

    fn start(&mut self, now: Nanos) {
        self.store.start(now);
    }

    fn input(&mut self, port: PortId, message: &Message, _: &mut Io) {
        self.watts[port] = message.real();
    }

    fn settle(&mut self, io: &mut Io) -> Nanos {
        let (surplus, is_connected) = (
            self.watts[0] - self.watts[1],
            io.is_powered && !io.has_failed(0),
        );
        let share = if surplus < 0.0 {
            1.0
        } else {
            self.efficiency * f64::from(!io.has_failed(1))
        };
        let end = self.store.flow(
            f64::from(is_connected) * share * surplus * 100.0 / (self.capacity * SECONDS_AN_HOUR),
        );
        io.drive(
            OUTPUT,
            Message::level(surplus >= 0.0 || self.store.rate < 0.0),
        );
        end
    }

    fn measure(&mut self, readings: &mut Readings, io: &mut Io) {
        readings.flag(1, self.store.rate > 0.0);
        readings.word(1, (self.store.at(io.now()) + io.noise()) * 100.0);
    }
}
