//! The `solar_pressure` kind: the force and torque of sunlight on a set of flat plates. Its outputs
//! are connected to a *mount*: a frame fixed on the `multibody` that models the craft's structure.
//! The plates are given in that frame.

use flatsat_base::{Result, refuse};
use flatsat_dynamics::attitude::in_body_frame;
use flatsat_dynamics::environment::Plate;
use flatsat_kernel::{
    Blueprint, Context, Element, Kind, Message, Options, Port, PortId, serde_state,
};
use glam::DVec3;
use serde::{Deserialize, Serialize};

use super::{load_help, load_variable};
use crate::signals;

const TORQUE: PortId = 0;
const FORCE: PortId = 1;
const ATTITUDE: PortId = 2;
const SUNLIGHT: PortId = 3;

pub(super) fn kind() -> Kind {
    let help = "The push of sunlight on flat plates, none of which shades another";
    Kind::new("solar_pressure", help, make).required_option(
        "plates",
        "A list of plates, in the mount's frame. Each is a map of area, normal, point, specular \
         and diffuse",
    )
}

fn make(options: &Options) -> Result<Blueprint> {
    let plates: Vec<Plate> = options.get("plates")?;
    if !plates.iter().all(Plate::is_physical) {
        refuse!(
            "option `plates`: each needs an `area` and a `normal`, and cannot reflect more than \
             all its light"
        );
    }
    let element = SolarPressure {
        plates,
        ..SolarPressure::default()
    };
    let ports = [
        Port::output("torque", signals::vector("N m", 3), load_help("torque")),
        Port::output("force", signals::vector("N", 3), load_help("force")),
        Port::input(
            "attitude",
            signals::attitude(),
            "The attitude of the mount that carries the plates",
        )
        .required(),
        Port::input(
            "sunlight",
            signals::sunlight(),
            "The sunlight, from an environment",
        )
        .required(),
    ];
    let variables = [
        load_variable("torque", "N m", |pressure: &SolarPressure| {
            pressure.load().torque
        }),
        load_variable("force", "N", |pressure: &SolarPressure| {
            pressure.load().force
        }),
    ];
    Ok(Blueprint::new(element).ports(ports).variables(variables))
}

#[derive(Clone, Default, Serialize, Deserialize)]
struct SolarPressure {
    plates: Vec<Plate>,
    /// The last value of the input `attitude`.
    attitude: [f64; 4],
    /// The last value of the input `sunlight`.
    sunlight: [f64; 3],
}

/// The sum over all plates, in the mount's frame.
#[derive(Default)]
struct TotalLoad {
    /// In N.
    force: DVec3,
    /// About the mount's origin, in N m.
    torque: DVec3,
}

impl SolarPressure {
    fn load(&self) -> TotalLoad {
        let sunlight = in_body_frame(&self.attitude, self.sunlight);
        let mut total = TotalLoad::default();
        for plate in &self.plates {
            let force = plate.force(sunlight);
            total.force += force;
            total.torque += DVec3::from(plate.point).cross(force);
        }
        total
    }
}

impl Element for SolarPressure {
    fn receive(&mut self, port: PortId, message: Message, cx: &mut Context) {
        match port {
            ATTITUDE => self.attitude = message.reals(),
            SUNLIGHT => self.sunlight = message.reals(),
            _ => {}
        }
        let load = self.load();
        cx.drive(TORQUE, Message::vector(&load.torque.to_array()));
        cx.drive(FORCE, Message::vector(&load.force.to_array()));
    }

    serde_state!();
}
