//! The `sun_sensor` kind, which reads the direction of the Sun as two angles from its z axis: one
//! towards its x axis, and one towards its y axis.

use flatsat_base::Result;
use flatsat_kernel::{Kind, Message, Options, PortId};
use serde::{Deserialize, Serialize};

use super::declaration::{ModelBlueprint, unit_kind};
use super::model::{Model, ModelContext};
use super::registers::Readings;
use super::sun_view::SunView;

/// The failure mode.
const BLIND: usize = 0;

const SEES_SUN_BIT: u8 = 1;
const X_ANGLE_READING: usize = 1;
const Y_ANGLE_READING: usize = 2;
const COUNTS_PER_RADIAN: f64 = 1e4;

pub fn kind() -> Kind {
    let help = "Gives two angles of the Sun from its z axis";
    unit_kind("sun_sensor", help, "each angle, in rad", make).option(
        "field_of_view",
        60,
        "Degrees from its axis within which it sees",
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
        failures: &[("blind", "It sees no Sun")],
        register_help: "Status bit 1: it sees the Sun. 1, 2: its angles towards x and y, in \
                        1e-4 rad",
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
