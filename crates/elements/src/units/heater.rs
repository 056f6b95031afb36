//! The `heater` kind: a heater and a thermometer on one *thermal node*, a mass of uniform
//! temperature that conducts and radiates heat to surroundings whose temperature is fixed.
//!
//! This is a *unit*: software reads its measurements from 16-bit registers called *readings*, and
//! commands it by writing registers called *orders*. Reading 0 holds the status bits. A *count* is
//! one step of a register's value.

use flatsat_base::Result;
use flatsat_base::time::Nanos;
use flatsat_dynamics::System;
use flatsat_dynamics::integrator::Integrator;
use flatsat_kernel::{Kind, Message, Options, Port, PortId, ValueType, Variable};
use serde::{Deserialize, Serialize};

use super::declaration::{ModelBlueprint, model_variable, real_variable, unit_kind, with_setter};
use super::model::{Model, ModelContext};
use super::registers::{Orders, Readings};
use super::{NOT_NEGATIVE, POSITIVE};
use crate::integration::{integrator_from_options, with_integrator_options};
use crate::signals;

/// The Stefan-Boltzmann constant, in W/(m² K⁴).
const STEFAN_BOLTZMANN: f64 = 5.670_374_419e-8;

// The outputs. Port 0 is the input `heat`.
const TEMPERATURE: PortId = 1;
const WATTS: PortId = 2;

// Failure modes.
const STUCK_ON: usize = 0;
const STUCK_OFF: usize = 1;

const HEATING_BIT: u8 = 1;
const TEMPERATURE_READING: usize = 1;
const COUNTS_PER_KELVIN: f64 = 1e3;

/// The order whose lowest bit switches the heater on.
const SWITCH_ORDER: usize = 0;

// The sources of heat into the node.
const FROM_HEATER: usize = 0;
const FROM_INPUT: usize = 1;

pub fn kind() -> Kind {
    let help = "A heater and a thermometer on a thermal node, which is a mass of uniform \
                temperature";
    let noisy_quantity = "the temperature that is read, in K";
    let kind = unit_kind("heater", help, noisy_quantity, make);
    let default_step = "1 s";
    with_integrator_options(kind, default_step)
        .required_option("watts", "The heater's power, in W")
        .required_option("heat_capacity", "The node's heat capacity, in J/K")
        .option(
            "conductance",
            0.0,
            "The conductance from the node to its surroundings, in W/K",
        )
        .option(
            "radiating_area",
            0.0,
            "The node's radiating area times its emissivity, in m2",
        )
        .option(
            "surroundings",
            273.15,
            "The temperature of the surroundings, in K",
        )
        .option(
            "temperature",
            273.15,
            "The node's temperature at the start, in K",
        )
        .option(
            "on",
            false,
            "Whether the heater comes on as soon as it is powered, with no order",
        )
}

fn make(options: &Options) -> Result<ModelBlueprint<Heater>> {
    let node = ThermalNode {
        heat_capacity: options.real("heat_capacity", POSITIVE)?,
        conductance: options.real("conductance", NOT_NEGATIVE)?,
        radiating_area: options.real("radiating_area", NOT_NEGATIVE)?,
        surroundings_kelvin: options.real("surroundings", NOT_NEGATIVE)?,
        heat_watts: [0.0; 2],
    };
    let first_temperature = options.real("temperature", NOT_NEGATIVE)?;
    let integrator = integrator_from_options(options, vec![first_temperature])?;
    let is_on_at_reset = options.get("on")?;
    Ok(ModelBlueprint {
        model: Heater {
            node,
            integrator,
            rated_watts: options.real("watts", NOT_NEGATIVE)?,
            is_on_at_reset,
            is_ordered_on: is_on_at_reset,
        },
        ports: vec![
            Port::input("heat", signals::scalar("W"), "Any other heat into the node"),
            Port::output(
                "temperature",
                signals::scalar("K"),
                "The node's temperature",
            )
            .of_state(),
            Port::output(
                "watts",
                signals::scalar("W"),
                "The power that the heater draws",
            ),
        ],
        variables: variables(),
        failures: &[
            ("stuck_on", "The heater is on whenever it is powered"),
            ("stuck_off", "The heater never comes on"),
        ],
        register_help: "Status bit 1: the heater is on. Readings 1-2: the temperature, in mK. \
                        Order 0: 1 switches the heater on, and 0 switches it off",
    })
}

fn variables() -> Vec<Variable> {
    let temperature = real_variable(
        "temperature",
        "K",
        "The node's temperature",
        |heater: &Heater, at| heater.temperature_at(at.now),
    );
    vec![
        with_setter(temperature, |heater: &mut Heater, _, kelvin| {
            heater.integrator.state[0] = kelvin
        }),
        model_variable(
            "heating",
            ValueType::FLAG,
            "The heater is on",
            |heater: &Heater, _| heater.is_heating(),
        ),
    ]
}

/// The heat balance of the node. Its state is one number: the temperature, in K.
#[derive(Clone, Serialize, Deserialize)]
struct ThermalNode {
    /// In J/K.
    #[serde(rename = "capacity")]
    heat_capacity: f64,
    /// To the surroundings, in W/K.
    conductance: f64,
    /// The area times its emissivity, in m².
    #[serde(rename = "area")]
    radiating_area: f64,
    #[serde(rename = "surroundings")]
    surroundings_kelvin: f64,
    /// The heat that flows in, indexed by [`FROM_HEATER`] and [`FROM_INPUT`].
    #[serde(rename = "heat")]
    heat_watts: [f64; 2],
}

impl System for ThermalNode {
    fn rates(&mut self, _time: f64, state: &[f64], rates: &mut [f64]) {
        let kelvin = state[0];
        let conducted = self.conductance * (kelvin - self.surroundings_kelvin);
        let radiated = STEFAN_BOLTZMANN
            * self.radiating_area
            * (fourth_power(kelvin) - fourth_power(self.surroundings_kelvin));
        let gained = self.heat_watts[FROM_HEATER] + self.heat_watts[FROM_INPUT];
        rates[0] = (gained - (conducted + radiated)) / self.heat_capacity;
    }
}

/// Unlike `powi`, plain multiplications round in the same way on every host.
fn fourth_power(number: f64) -> f64 {
    number * number * number * number
}

#[derive(Clone, Serialize, Deserialize)]
struct Heater {
    node: ThermalNode,
    #[serde(rename = "flow")]
    integrator: Integrator,
    #[serde(rename = "rated")]
    rated_watts: f64,
    is_on_at_reset: bool,
    #[serde(rename = "is_ordered")]
    is_ordered_on: bool,
}

impl Heater {
    /// The temperature in K. A copy is advanced, because splitting a step would change the result.
    fn temperature_at(&self, now: Nanos) -> f64 {
        let mut copy = self.clone();
        copy.advance_to(now);
        copy.integrator.state[0]
    }

    fn is_heating(&self) -> bool {
        self.node.heat_watts[FROM_HEATER] > 0.0
    }
}

impl Model for Heater {
    fn advance_to(&mut self, now: Nanos) {
        self.integrator.advance(&mut self.node, now);
    }

    fn start(&mut self, now: Nanos) {
        self.integrator.start(now);
    }

    fn stop(&mut self) {
        self.integrator.stop();
    }

    fn reset(&mut self) {
        self.is_ordered_on = self.is_on_at_reset;
    }

    fn receive(&mut self, _: PortId, heat: &Message, _: &mut ModelContext) {
        self.node.heat_watts[FROM_INPUT] = heat.real();
    }

    fn execute_order(&mut self, _: usize, orders: &Orders, _: &mut ModelContext) {
        self.is_ordered_on = orders[SWITCH_ORDER] & 1 != 0;
    }

    fn update_outputs(&mut self, cx: &mut ModelContext) -> Nanos {
        let is_switch_closed =
            (self.is_ordered_on || cx.has_failed(STUCK_ON)) && !cx.has_failed(STUCK_OFF);
        let watts = if cx.is_powered && is_switch_closed {
            self.rated_watts
        } else {
            0.0
        };
        self.node.heat_watts[FROM_HEATER] = watts;
        cx.drive(TEMPERATURE, Message::Real(self.integrator.state[0]));
        cx.drive(WATTS, Message::Real(watts));
        // The outputs are next due at the integrator's next step.
        self.integrator.next_step()
    }

    fn take_fault(&mut self) -> Option<String> {
        self.integrator.take_fault()
    }

    fn measure(&mut self, readings: &mut Readings, cx: &mut ModelContext) {
        if self.is_heating() {
            readings.raise_status_bit(HEATING_BIT);
        }
        let kelvin = self.temperature_at(cx.now()) + cx.noise();
        readings.set_i32(TEMPERATURE_READING, kelvin * COUNTS_PER_KELVIN);
    }
}
