//! The `sun_sensor` kind, which reads the direction of the Sun as two angles from its z axis: one
//! towards its x axis, and one towards its y axis.
//!
//! This is a *unit*: software reads its measurements from 16-bit registers called *readings*.
//! Reading 0 holds the status bits. A *count* is one step of a reading's value.

use flatsat_base::Result;
use flatsat_kernel::{Kind, Message, Options, PortId};
use serde::{Deserialize, Serialize};

use super::declaration::{ModelBlueprint, unit_kind};
use super::model::{Model, ModelContext};
use super::registers::Readings;
use super::sun_view::SunView;

/// The number of the sensor's own failure mode.
const BLIND: usize = 0;

const SEES_SUN_BIT: u8 = 1;
const X_ANGLE_READING: usize = 1;
const Y_ANGLE_READING: usize = 2;
const COUNTS_PER_RADIAN: f64 = 1e4;

pub fn kind() -> Kind {
    let help = "Measures the direction of the Sun, as two angles from the sensor's z axis";
    let noisy_quantity = "each angle, in rad";
    unit_kind("sun_sensor", help, noisy_quantity, make).option(
        "field_of_view",
        60,
        "The angle from the z axis within which the sensor sees the Sun, in degrees",
    )
}

fn make(options: &Options) -> Result<ModelBlueprint<SunSensor>> {
    Ok(ModelBlueprint {
        model: SunSensor {
            view: SunView::default(),
            field_of_view: options.real("field_of_view", 0.0..=90.0)?.to_radians(),
        },
        ports: SunView::ports(),
        variables: Vec::new(),
        failures: &[("blind", "The sensor does not see the Sun")],
        register_help: "Status bit 1: the sensor sees the Sun. Readings 1 and 2: the Sun's angles \
                        towards x and towards y, in units of 1e-4 rad",
    })
}

#[derive(Clone, Serialize, Deserialize)]
struct SunSensor {
    view: SunView,
    /// The angle from the axis within which the sensor sees the Sun, in rad.
    #[serde(rename = "field")]
    field_of_view: f64,
}

impl Model for SunSensor {
    fn receive(&mut self, port: PortId, message: &Message, _: &mut ModelContext) {
        self.view.receive(port, message);
    }

    fn measure(&mut self, readings: &mut Readings, cx: &mut ModelContext) {
        if cx.has_failed(BLIND) || !self.view.is_sun_within(self.field_of_view) {
            return;
        }
        let sun = self.view.local_sunlight();
        let x_angle = libm::atan2(sun.x, sun.z) + cx.noise();
        let y_angle = libm::atan2(sun.y, sun.z) + cx.noise();
        readings.raise_status_bit(SEES_SUN_BIT);
        readings.set_i16(X_ANGLE_READING, x_angle * COUNTS_PER_RADIAN);
        readings.set_i16(Y_ANGLE_READING, y_angle * COUNTS_PER_RADIAN);
    }
}
