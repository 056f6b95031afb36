//! The `thruster` kind, which fires square pulses of thrust.
//!
//! Propellant passes two valves. The firing valve opens for an ordered time, and shuts on a reset
//! or a loss of power. The isolation valve latches, so software can use it to stop a thruster whose
//! firing valve has stuck open.
//!
//! This is a *unit*: software reads its measurements from 16-bit registers called *readings*, and
//! commands it by writing registers called *orders*. Reading 0 holds the status bits.

use flatsat_base::Result;
use flatsat_base::time::{MILLISECOND, NEVER, Nanos};
use flatsat_kernel::{Kind, Message, Options, Port, PortId, PortType, ValueType, Variable};
use serde::{Deserialize, Serialize};

use super::POSITIVE;
use super::declaration::{ModelBlueprint, model_variable, real_variable, unit_kind};
use super::model::{Model, ModelContext};
use super::registers::{Orders, Readings};
use crate::signals;

/// Standard gravity in m/s², which turns a specific impulse into an exhaust speed.
const STANDARD_GRAVITY: f64 = 9.806_65;

const FUEL: PortId = 0;
const THRUST: PortId = 1;
const FLOW: PortId = 2;

// Failure modes.
const STUCK_OPEN: usize = 0;
const STUCK_CLOSED: usize = 1;

const FIRING_BIT: u8 = 1;
const ORDERED_BIT: u8 = 2;
const ISOLATED_BIT: u8 = 3;

/// The order that gives a pulse's length in ms, or one of the next two values.
const FIRE_ORDER: usize = 0;
const STOP_FIRING: u16 = 0;
const FIRE_UNTIL_STOPPED: u16 = u16::MAX;

/// The order that moves the isolation valve, by one of the next two values.
const ISOLATION_ORDER: usize = 1;
const SHUT_VALVE: u16 = 1;
const OPEN_VALVE: u16 = 2;

pub fn kind() -> Kind {
    let help = "A thruster with a firing valve, behind an isolation valve";
    let noisy_quantity = "each pulse's thrust, as a fraction of the rated thrust";
    unit_kind("thruster", help, noisy_quantity, make)
        .option("thrust", 1.0, "The rated thrust, in N")
        .option("specific_impulse", 200, "The specific impulse, in s")
}

fn make(options: &Options) -> Result<ModelBlueprint<Thruster>> {
    Ok(ModelBlueprint {
        model: Thruster {
            rated_thrust: options.real("thrust", POSITIVE)?,
            exhaust_speed: options.real("specific_impulse", POSITIVE)? * STANDARD_GRAVITY,
            ..Thruster::default()
        },
        ports: vec![
            Port::input(
                "fuel",
                PortType::Line,
                "High while there is propellant. With no splice, there always is",
            ),
            Port::output(
                "thrust",
                signals::scalar("N"),
                "The thrust, to a mount of a multibody",
            ),
            Port::output(
                "flow",
                signals::scalar("kg/s"),
                "The flow of propellant, to a tank",
            ),
        ],
        variables: variables(),
        failures: &[
            (
                "stuck_open",
                "The thruster fires, even with no power, until its isolation valve is shut",
            ),
            ("stuck_closed", "The thruster does not fire"),
        ],
        register_help: "Status bit 1: the thruster is firing. Bit 2: it is ordered to fire. Bit 3: \
                        it is isolated. Order 0: the milliseconds for which to fire from now, or \
                        65535 to fire until the next order. Order 1: 1 shuts the isolation valve, \
                        and 2 opens it",
    })
}

fn variables() -> Vec<Variable> {
    let thrust = real_variable(
        "thrust",
        "N",
        "The present thrust",
        |thruster: &Thruster, _| thruster.thrust,
    );
    let isolated = model_variable(
        "isolated",
        ValueType::FLAG,
        "The isolation valve is shut",
        |thruster: &Thruster, _| thruster.is_isolated,
    );
    let pulses = model_variable(
        "pulses",
        ValueType::Integer,
        "The number of pulses that have been ordered",
        |thruster: &Thruster, _| thruster.pulse_count,
    );
    vec![
        thrust.range(0.0, f64::INFINITY),
        isolated,
        pulses.range(0.0, f64::INFINITY),
    ]
}

#[derive(Clone, Default, Serialize, Deserialize)]
struct Thruster {
    /// In N.
    #[serde(rename = "rated")]
    rated_thrust: f64,
    /// In m/s.
    exhaust_speed: f64,
    /// The level that last came to the port `fuel`.
    has_fuel: bool,
    is_isolated: bool,
    /// The end of the pulse that was last ordered.
    open_until: Nanos,
    /// The random fraction by which the present pulse is stronger than rated.
    #[serde(rename = "excess")]
    thrust_error: f64,
    #[serde(rename = "pulses")]
    pulse_count: u64,
    /// The present thrust, in N.
    thrust: f64,
}

impl Thruster {
    fn start_pulse(&mut self, end: Nanos, cx: &mut ModelContext) {
        self.open_until = end;
        // However large the noise, the thrust is never negative.
        self.thrust_error = cx.noise().max(-1.0);
        self.pulse_count += 1;
    }

    fn is_ordered_to_fire(&self, now: Nanos) -> bool {
        now < self.open_until
    }
}

impl Model for Thruster {
    fn reset(&mut self) {
        self.open_until = 0;
    }

    fn receive(&mut self, _: PortId, fuel: &Message, _: &mut ModelContext) {
        self.has_fuel = fuel.word() != 0;
    }

    fn execute_order(&mut self, register: usize, orders: &Orders, cx: &mut ModelContext) {
        match (register, orders[register]) {
            (FIRE_ORDER, STOP_FIRING) => self.open_until = 0,
            (FIRE_ORDER, FIRE_UNTIL_STOPPED) => self.start_pulse(NEVER, cx),
            (FIRE_ORDER, milliseconds) => {
                self.start_pulse(cx.now() + u64::from(milliseconds) * MILLISECOND, cx)
            }
            (ISOLATION_ORDER, SHUT_VALVE) => self.is_isolated = true,
            (ISOLATION_ORDER, OPEN_VALVE) => self.is_isolated = false,
            _ => {}
        }
    }

    /// Returns the instant at which the outputs will next change by themselves.
    fn update_outputs(&mut self, cx: &mut ModelContext) -> Nanos {
        let is_ordered = self.is_ordered_to_fire(cx.now());
        let is_valve_open =
            (is_ordered || cx.has_failed(STUCK_OPEN)) && !cx.has_failed(STUCK_CLOSED);
        let gets_propellant = !self.is_isolated && (self.has_fuel || !cx.has_been_spliced(FUEL));
        self.thrust = if is_valve_open && gets_propellant {
            self.rated_thrust * (1.0 + self.thrust_error)
        } else {
            0.0
        };
        cx.drive(THRUST, Message::Real(self.thrust));
        cx.drive(FLOW, Message::Real(self.thrust / self.exhaust_speed));
        if is_ordered { self.open_until } else { NEVER }
    }

    fn measure(&mut self, readings: &mut Readings, cx: &mut ModelContext) {
        if self.thrust > 0.0 {
            readings.raise_status_bit(FIRING_BIT);
        }
        if self.is_ordered_to_fire(cx.now()) {
            readings.raise_status_bit(ORDERED_BIT);
        }
        if self.is_isolated {
            readings.raise_status_bit(ISOLATED_BIT);
        }
    }
}
