//! The `solar_array` kind: a flat panel whose power is its area, times its efficiency, times the
//! sunlight along its z axis.
//!
//! This is a *unit*: software reads its measurements from 16-bit registers called *readings*.
//! Reading 0 holds the status bits. A *count* is one step of a reading's value.

use flatsat_base::Result;
use flatsat_base::time::{NEVER, Nanos};
use flatsat_kernel::{Kind, Message, Options, Port, PortId};
use serde::{Deserialize, Serialize};

use super::POSITIVE;
use super::declaration::{ModelBlueprint, real_variable, unit_kind};
use super::model::{Model, ModelContext};
use super::registers::Readings;
use super::sun_view::SunView;
use crate::signals;

/// The output, which follows the two ports of the [`SunView`].
const WATTS: PortId = 2;

/// The number of the array's own failure mode.
const LOST_WING: usize = 0;

/// The power is read in mW.
const POWER_READING: usize = 1;
const COUNTS_PER_WATT: f64 = 1e3;

pub fn kind() -> Kind {
    let help = "A flat solar array that faces along its z axis. While `power` is low, the array is \
                disconnected";
    let noisy_quantity = "the power that is read, in W";
    unit_kind("solar_array", help, noisy_quantity, make)
        .required_option("area", "The array's area, in m2")
        .option(
            "efficiency",
            0.25,
            "The fraction of the sunlight's power that the array delivers",
        )
}

fn make(options: &Options) -> Result<ModelBlueprint<SolarArray>> {
    let area = options.real("area", POSITIVE)?;
    let efficiency = options.real("efficiency", 0.0..=1.0)?;
    let mut ports = SunView::ports();
    ports.push(Port::output(
        "watts",
        signals::scalar("W"),
        "The power that the array delivers",
    ));
    let watts = real_variable(
        "watts",
        "W",
        "The power that the array delivers",
        |array: &SolarArray, _| array.watts,
    );
    Ok(ModelBlueprint {
        model: SolarArray {
            view: SunView::default(),
            effective_area: area * efficiency,
            watts: 0.0,
        },
        ports,
        variables: vec![watts.range(0.0, f64::INFINITY)],
        failures: &[("lost_wing", "The array delivers half as much power")],
        register_help: "Readings 1-2: the power that the array delivers, in mW",
    })
}

#[derive(Clone, Serialize, Deserialize)]
struct SolarArray {
    view: SunView,
    /// The area times the efficiency, in m².
    #[serde(rename = "area")]
    effective_area: f64,
    /// The power that the array delivers.
    watts: f64,
}

impl Model for SolarArray {
    fn receive(&mut self, port: PortId, message: &Message, _: &mut ModelContext) {
        self.view.receive(port, message);
    }

    fn update_outputs(&mut self, cx: &mut ModelContext) -> Nanos {
        let working_fraction = if !cx.is_powered {
            0.0
        } else if cx.has_failed(LOST_WING) {
            0.5
        } else {
            1.0
        };
        let irradiance = self.view.local_sunlight().z.max(0.0);
        self.watts = working_fraction * self.effective_area * irradiance;
        cx.drive(WATTS, Message::Real(self.watts));
        // The output does not change by itself, so there is no instant to wake at.
        NEVER
    }

    fn measure(&mut self, readings: &mut Readings, cx: &mut ModelContext) {
        readings.set_i32(POWER_READING, (self.watts + cx.noise()) * COUNTS_PER_WATT);
    }
}
