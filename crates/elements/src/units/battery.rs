//! The `battery` kind: a store of energy, with no model of voltage. It charges while its supply
//! exceeds the load, and makes up the difference while the load is the greater.
//!
//! This is a *unit*: software reads its measurements from 16-bit registers called *readings*.
//! Reading 0 holds the status bits. A *count* is one step of a reading's value.

use flatsat_base::Result;
use flatsat_base::time::Nanos;
use flatsat_kernel::{Kind, Message, Options, Port, PortId, PortType, Variable};
use serde::{Deserialize, Serialize};

use super::POSITIVE;
use super::declaration::{ModelBlueprint, real_variable, unit_kind, with_rate, with_setter};
use super::model::{Model, ModelContext};
use super::registers::Readings;
use super::reservoir::Reservoir;
use crate::signals;

const SUPPLY: PortId = 0;
const LOAD: PortId = 1;
const GOOD: PortId = 2;

// Failure modes.
const OPEN_CIRCUIT: usize = 0;
const NO_CHARGING: usize = 1;

const CHARGING_BIT: u8 = 1;
const CHARGE_READING: usize = 1;
const COUNTS_PER_PERCENT: f64 = 100.0;

const FULL_PERCENT: f64 = 100.0;
const SECONDS_PER_HOUR: f64 = 3_600.0;

pub fn kind() -> Kind {
    let help = "Stores a supply's surplus over a load, and makes up any shortfall. While `power` \
                is low, the battery is disconnected";
    let noisy_quantity = "the charge that is read, in %";
    unit_kind("battery", help, noisy_quantity, make)
        .required_option("capacity", "The energy that the full battery holds, in W h")
        .option(
            "charge",
            100,
            "The charge at the start, in % of the capacity",
        )
        .option(
            "efficiency",
            0.9,
            "The fraction of surplus power that the battery stores",
        )
}

fn make(options: &Options) -> Result<ModelBlueprint<Battery>> {
    let capacity_watt_hours = options.real("capacity", POSITIVE)?;
    let charge = options.real("charge", 0.0..=FULL_PERCENT)?;
    Ok(ModelBlueprint {
        model: Battery {
            charge: Reservoir::new(charge, FULL_PERCENT),
            capacity_watt_hours,
            charging_efficiency: options.real("efficiency", 0.0..=1.0)?,
            input_watts: [0.0; 2],
        },
        ports: vec![
            Port::input(
                "supply",
                signals::scalar("W"),
                "The power that is supplied, as from a solar array",
            ),
            Port::input(
                "load",
                signals::scalar("W"),
                "The power that the craft draws",
            ),
            Port::output(
                "good",
                PortType::Line,
                "High while the supply and the battery together meet the load",
            ),
        ],
        variables: variables(),
        failures: &[
            ("open_circuit", "The battery neither charges nor discharges"),
            ("no_charging", "The battery discharges, but does not charge"),
        ],
        register_help: "Status bit 1: the battery is charging. Reading 1: the charge, in 0.01 %",
    })
}

fn variables() -> Vec<Variable> {
    let charge = real_variable(
        "charge",
        "%",
        "The charge, as a share of the capacity",
        |battery: &Battery, at| battery.charge.amount_at(at.now),
    );
    let charge = with_rate(charge, |battery: &Battery| battery.charge.rate());
    let charge = with_setter(charge, |battery: &mut Battery, _, percent| {
        battery.charge.amount = percent.clamp(0.0, FULL_PERCENT);
    });
    let drain = real_variable(
        "drain",
        "%/h",
        "The rate at which the charge is falling, or 0 if it is not",
        |battery: &Battery, _| battery.drain(),
    );
    vec![
        charge.range(0.0, FULL_PERCENT),
        drain.range(0.0, f64::INFINITY),
    ]
}

#[derive(Clone, Serialize, Deserialize)]
struct Battery {
    /// The state of charge, in per cent.
    #[serde(rename = "store")]
    charge: Reservoir,
    #[serde(rename = "capacity")]
    capacity_watt_hours: f64,
    #[serde(rename = "efficiency")]
    charging_efficiency: f64,
    /// The last value on each input, indexed by [`SUPPLY`] and [`LOAD`].
    #[serde(rename = "watts")]
    input_watts: [f64; 2],
}

impl Battery {
    /// The rate at which the charge is falling, in per cent an hour.
    fn drain(&self) -> f64 {
        // A subtraction, unlike a negation, does not show a rate of zero as -0.
        (0.0 - self.charge.rate()).max(0.0) * SECONDS_PER_HOUR
    }

    /// The fraction of a surplus that is stored, or of a deficit that is made up.
    fn transferred_fraction(&self, surplus_watts: f64, cx: &ModelContext) -> f64 {
        if !cx.is_powered || cx.has_failed(OPEN_CIRCUIT) {
            0.0
        } else if surplus_watts < 0.0 {
            1.0
        } else if cx.has_failed(NO_CHARGING) {
            0.0
        } else {
            self.charging_efficiency
        }
    }
}

impl Model for Battery {
    fn advance_to(&mut self, now: Nanos) {
        self.charge.advance_to(now);
    }

    fn start(&mut self, now: Nanos) {
        self.charge.start(now);
    }

    fn stop(&mut self) {
        self.charge.stop();
    }

    fn receive(&mut self, port: PortId, message: &Message, _: &mut ModelContext) {
        self.input_watts[port] = message.real();
    }

    fn update_outputs(&mut self, cx: &mut ModelContext) -> Nanos {
        let surplus_watts = self.input_watts[SUPPLY] - self.input_watts[LOAD];
        let stored_watts = self.transferred_fraction(surplus_watts, cx) * surplus_watts;
        let capacity_joules = self.capacity_watt_hours * SECONDS_PER_HOUR;
        self.charge
            .set_rate(stored_watts * FULL_PERCENT / capacity_joules);
        let is_discharging = self.charge.rate() < 0.0;
        cx.drive(GOOD, Message::level(surplus_watts >= 0.0 || is_discharging));
        // The outputs are next due when the battery becomes full or empty.
        self.charge.flow_end()
    }

    fn measure(&mut self, readings: &mut Readings, cx: &mut ModelContext) {
        if self.charge.rate() > 0.0 {
            readings.raise_status_bit(CHARGING_BIT);
        }
        let percent = self.charge.amount_at(cx.now()) + cx.noise();
        readings.set_i16(CHARGE_READING, percent * COUNTS_PER_PERCENT);
    }
}
