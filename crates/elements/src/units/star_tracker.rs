//! The `star_tracker` kind, which reads its own attitude as a quaternion. It has no model of stars:
//! it adds noise to the true attitude, and sees nothing while the Sun is near its z axis.
//!
//! This is a *unit*: software reads its measurements from 16-bit registers called *readings*.
//! Reading 0 holds the status bits. A *count* is one step of a reading's value.

use flatsat_base::Result;
use flatsat_dynamics::attitude::{attitude_from_wxyz, to_wxyz};
use flatsat_kernel::{Kind, Message, Options, PortId};
use glam::DQuat;
use serde::{Deserialize, Serialize};

use super::declaration::{ModelBlueprint, unit_kind};
use super::model::{Model, ModelContext};
use super::registers::Readings;
use super::sun_view::SunView;

/// The number of the tracker's own failure mode.
const BLIND: usize = 0;

const SEES_STARS_BIT: u8 = 1;

/// For each of w, x, y and z, the first of the two registers that hold it, as a fraction with 30
/// binary places.
const QUATERNION_READINGS: [usize; 4] = [1, 3, 5, 7];
const COUNTS_IN_ONE: f64 = (1 << 30) as f64;

pub fn kind() -> Kind {
    let help = "Measures its own attitude, unless the Sun is near its z axis";
    let noisy_quantity = "the attitude about each axis, in rad";
    unit_kind("star_tracker", help, noisy_quantity, make).option(
        "sun_exclusion",
        30,
        "The angle from the z axis within which the Sun blinds the tracker, in degrees",
    )
}

fn make(options: &Options) -> Result<ModelBlueprint<StarTracker>> {
    Ok(ModelBlueprint {
        model: StarTracker {
            view: SunView::default(),
            sun_exclusion: options.real("sun_exclusion", 0.0..=180.0)?.to_radians(),
        },
        ports: SunView::ports(),
        variables: Vec::new(),
        failures: &[("blind", "The tracker sees no stars")],
        register_help: "Status bit 1: the tracker sees stars. Readings 1-8: the quaternion's w, x, \
                        y and z, each as two words, in units of 2^-30",
    })
}

#[derive(Clone, Serialize, Deserialize)]
struct StarTracker {
    view: SunView,
    /// The angle from the axis within which the Sun blinds the tracker, in rad.
    #[serde(rename = "exclusion")]
    sun_exclusion: f64,
}

impl Model for StarTracker {
    fn receive(&mut self, port: PortId, message: &Message, _: &mut ModelContext) {
        self.view.receive(port, message);
    }

    fn measure(&mut self, readings: &mut Readings, cx: &mut ModelContext) {
        if cx.has_failed(BLIND) || self.view.is_sun_within(self.sun_exclusion) {
            return;
        }
        // The quaternion of a small rotation has half of the angles as its vector part.
        let half_angles = cx.noise_vector() / 2.0;
        let error = DQuat::from_xyzw(half_angles.x, half_angles.y, half_angles.z, 1.0);
        let measured = (attitude_from_wxyz(&self.view.attitude) * error).normalize();
        // A quaternion and its negative are the same attitude. The tracker gives a positive w.
        let components = to_wxyz(measured * measured.w.signum());
        readings.raise_status_bit(SEES_STARS_BIT);
        for (reading, component) in QUATERNION_READINGS.into_iter().zip(components) {
            readings.set_i32(reading, component * COUNTS_IN_ONE);
        }
    }
}
