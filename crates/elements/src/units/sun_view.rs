//! Where the Sun is from a device that faces along its own z axis, such as a sun sensor, a star
//! tracker or a solar array.

use flatsat_dynamics::attitude::{angle_between, in_body_frame};
use flatsat_kernel::{Message, Port, PortId};
use glam::DVec3;
use serde::{Deserialize, Serialize};

use crate::signals;

const ATTITUDE: PortId = 0;
const SUNLIGHT: PortId = 1;

/// The last values of a device's inputs `attitude` and `sunlight`.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct SunView {
    /// The device's attitude, as `[w, x, y, z]`.
    pub attitude: [f64; 4],
    /// Points at the Sun in the inertial frame. Its length is the irradiance, in W/m².
    sunlight: [f64; 3],
}

impl SunView {
    /// The two inputs, which must be the first ports of the device's model.
    pub fn ports() -> Vec<Port> {
        vec![
            Port::input(
                "attitude",
                signals::attitude(),
                "The attitude of the unit, which faces along its z axis",
            ),
            Port::input(
                "sunlight",
                signals::sunlight(),
                "The sunlight, from an environment",
            ),
        ]
    }

    pub fn receive(&mut self, port: PortId, message: &Message) {
        match port {
            ATTITUDE => self.attitude = message.reals(),
            SUNLIGHT => self.sunlight = message.reals(),
            _ => {}
        }
    }

    /// The sunlight in the device's frame, in W/m².
    pub fn local_sunlight(&self) -> DVec3 {
        in_body_frame(&self.attitude, self.sunlight)
    }

    /// Whether the Sun shines from less than `angle` rad off the device's axis.
    pub fn is_sun_within(&self, angle: f64) -> bool {
        let is_dark = self.sunlight == [0.0; 3];
        !is_dark && angle_between(self.local_sunlight(), DVec3::Z) < angle
    }
}
