//! The `gravity_gradient` kind: the torque that arises because the central body attracts the near
//! side of a craft more strongly than the far side. Its output is connected to a `multibody`, the
//! element that models the craft's rigid bodies.

use flatsat_base::Result;
use flatsat_dynamics::attitude::in_body_frame;
use flatsat_dynamics::environment::gravity_gradient;
use flatsat_kernel::{
    Blueprint, Context, Element, Kind, Message, Options, Port, PortId, serde_state,
};
use glam::{DMat3, DVec3};
use serde::{Deserialize, Serialize};

use super::{CRAFT_ORBIT_HELP, load_help, load_variable};
use crate::signals;

const TORQUE: PortId = 0;
const ATTITUDE: PortId = 1;
const INERTIA: PortId = 2;
const ORBIT: PortId = 3;

pub(super) fn kind() -> Kind {
    Kind::new(
        "gravity_gradient",
        "The torque of the central body's gravity on a multibody",
        make,
    )
    .required_option("mu", "The central body's gravitational parameter, in m3/s2")
}

fn make(options: &Options) -> Result<Blueprint> {
    let element = GravityGradient {
        mu: options.real("mu", 0.0..=f64::MAX)?,
        ..GravityGradient::default()
    };
    let ports = [
        Port::output("torque", signals::vector("N m", 3), load_help("torque")),
        Port::input(
            "attitude",
            signals::attitude(),
            "The attitude of the multibody's root link",
        )
        .required(),
        Port::input(
            "inertia",
            signals::inertia_tensor(),
            "The multibody's inertia tensor, in the root link's frame",
        )
        .required(),
        Port::input("orbit", signals::orbit_state(), CRAFT_ORBIT_HELP).required(),
    ];
    let torque = load_variable("torque", "N m", GravityGradient::torque);
    Ok(Blueprint::new(element).ports(ports).variables([torque]))
}

/// The element holds the last value of each input.
#[derive(Clone, Default, Serialize, Deserialize)]
struct GravityGradient {
    /// The central body's gravitational parameter, in m³/s².
    mu: f64,
    attitude: [f64; 4],
    /// The craft's inertia tensor about its centre of mass, in kg m² and in its own frame.
    inertia: [f64; 9],
    /// The craft's position from the central body, in m and in the inertial frame.
    position: [f64; 3],
}

impl GravityGradient {
    /// The torque in N m, in the craft's frame.
    fn torque(&self) -> DVec3 {
        let position = in_body_frame(&self.attitude, self.position);
        // Until the orbit has sent its state the position is zero, and so is the torque.
        if position == DVec3::ZERO {
            return position;
        }
        gravity_gradient(self.mu, position, DMat3::from_cols_array(&self.inertia))
    }
}

impl Element for GravityGradient {
    fn receive(&mut self, port: PortId, message: Message, cx: &mut Context) {
        match port {
            ATTITUDE => self.attitude = message.reals(),
            INERTIA => self.inertia = message.reals(),
            ORBIT => self.position = message.reals(),
            _ => {}
        }
        cx.drive(TORQUE, Message::vector(&self.torque().to_array()));
    }

    serde_state!();
}
