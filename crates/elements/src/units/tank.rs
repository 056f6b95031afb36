//! The `tank` kind: the propellant that thrusters use up. It has no model of pressure, so the
//! thrusters keep their full thrust until the instant at which it is empty.
//!
//! This is a *unit*: software reads its measurements from 16-bit registers called *readings*.
//! Reading 0 holds the status bits. A *count* is one step of a reading's value.

use flatsat_base::Result;
use flatsat_base::time::Nanos;
use flatsat_kernel::{Kind, Message, Options, Port, PortId, PortType, Variable};
use serde::{Deserialize, Serialize};

use super::NOT_NEGATIVE;
use super::declaration::{ModelBlueprint, real_variable, unit_kind, with_rate, with_setter};
use super::model::{Model, ModelContext};
use super::registers::Readings;
use super::reservoir::Reservoir;
use crate::signals;

const FUEL: PortId = 0;
const CONTENTS: PortId = 1;
const FIRST_OUTLET: PortId = 2;

/// The number of the tank's own failure mode.
const LEAK: usize = 0;

/// The mass is read in grams.
const MASS_READING: usize = 1;
const COUNTS_PER_KILOGRAM: f64 = 1e3;

pub fn kind() -> Kind {
    let help = "A tank of propellant for thrusters. Only its gauge needs power";
    let noisy_quantity = "the mass that is read, in kg";
    unit_kind("tank", help, noisy_quantity, make)
        .required_option("mass", "The mass of propellant at the start, in kg")
        .option(
            "outlets",
            1,
            "The number of thrusters that the tank can feed",
        )
        .option(
            "leak",
            0.01,
            "The rate at which the failure `leak` loses propellant, in kg/s",
        )
}

fn make(options: &Options) -> Result<ModelBlueprint<Tank>> {
    let mass = options.real("mass", NOT_NEGATIVE)?;
    let outlet_count = options.integer("outlets", 1..=64)?;
    let mut ports = vec![
        Port::output("fuel", PortType::Line, "High until the tank is empty"),
        Port::output(
            "contents",
            signals::tank_contents(),
            "The mass of propellant and its rate of change, to a tank of a multibody",
        ),
    ];
    for outlet in 0..outlet_count {
        ports.push(Port::input(
            format!("flow{outlet}"),
            signals::scalar("kg/s"),
            "The flow that one thruster draws",
        ));
    }
    let unlimited_capacity = f64::MAX;
    Ok(ModelBlueprint {
        model: Tank {
            propellant: Reservoir::new(mass, unlimited_capacity),
            outflows: vec![0.0; outlet_count],
            leak_rate: options.real("leak", NOT_NEGATIVE)?,
        },
        ports,
        variables: vec![mass_variable()],
        failures: &[("leak", "The tank loses propellant, which gives no thrust")],
        register_help: "Readings 1-2: the mass of propellant, in grams",
    })
}

fn mass_variable() -> Variable {
    let mass = real_variable("mass", "kg", "The mass of propellant", |tank: &Tank, at| {
        tank.propellant.amount_at(at.now)
    });
    let mass = with_rate(mass, |tank: &Tank| tank.propellant.rate());
    let mass = with_setter(mass, |tank: &mut Tank, _, kilograms| {
        tank.propellant.amount = kilograms.max(0.0)
    });
    mass.range(0.0, f64::INFINITY)
}

#[derive(Clone, Serialize, Deserialize)]
struct Tank {
    /// The propellant's mass, in kg.
    #[serde(rename = "store")]
    propellant: Reservoir,
    /// What each thruster draws, in kg/s.
    #[serde(rename = "flows")]
    outflows: Vec<f64>,
    /// What the failure `leak` loses, in kg/s.
    #[serde(rename = "leak")]
    leak_rate: f64,
}

impl Model for Tank {
    fn advance_to(&mut self, now: Nanos) {
        self.propellant.advance_to(now);
    }

    fn start(&mut self, now: Nanos) {
        self.propellant.start(now);
    }

    fn stop(&mut self) {
        self.propellant.stop();
    }

    fn receive(&mut self, port: PortId, flow: &Message, _: &mut ModelContext) {
        if let Some(outflow) = self.outflows.get_mut(port - FIRST_OUTLET) {
            *outflow = flow.real();
        }
    }

    fn update_outputs(&mut self, cx: &mut ModelContext) -> Nanos {
        let to_thrusters: f64 = self.outflows.iter().sum();
        let leaking = if cx.has_failed(LEAK) {
            self.leak_rate
        } else {
            0.0
        };
        self.propellant.set_rate(-to_thrusters - leaking);
        let mass = self.propellant.amount;
        cx.drive(FUEL, Message::level(mass > 0.0));
        cx.drive(CONTENTS, Message::vector(&[mass, self.propellant.rate()]));
        // The outputs next change by themselves when the tank runs empty.
        self.propellant.flow_end()
    }

    fn measure(&mut self, readings: &mut Readings, cx: &mut ModelContext) {
        let kilograms = self.propellant.amount_at(cx.now()) + cx.noise();
        readings.set_i32(MASS_READING, kilograms * COUNTS_PER_KILOGRAM);
    }
}
