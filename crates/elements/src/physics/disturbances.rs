//! The gravity gradient and solar pressure, each of which loads a mount.

use glam::{DMat3, DVec3};
use serde::{Deserialize, Serialize};

use super::{attitude, orbit_state, sunlight, vector};
use flatsat_base::refuse;
use flatsat_dynamics::environment::{Plate, gravity_gradient};
use flatsat_dynamics::quaternion;
use flatsat_kernel::{
    Blueprint, Context, Element, Kind, Message, Port, PortId, ValueType, Variable, serde_state,
};

const TORQUE: PortId = 0;

fn torque_port() -> Port {
    Port::output("torque", vector("N m", 3), "In the frame of `attitude`")
}

fn load<E: Element>(name: &str, unit: &str, get: fn(&E) -> DVec3) -> Variable {
    Variable::new(
        name,
        ValueType::Real,
        "In the frame of `attitude`",
        move |own: &E, at| get(own)[at.index],
    )
    .unit(unit)
    .array(3)
}

pub fn gravity_gradient_kind() -> Kind {
    Kind::new(
        "gravity_gradient",
        "The torque of the central body's gravity on a multibody",
        |options| {
            Ok(Blueprint::new(Gradient {
                mu: options.real("mu", 0.0..=f64::MAX)?,
                ..Gradient::default()
            })
            .ports([
                torque_port(),
                Port::input("attitude", attitude(), "The root link's").required(),
                Port::input("inertia", vector("kg m2", 9), "In the root link's frame").required(),
                Port::input("orbit", orbit_state(), "From an orbit or an ephemeris").required(),
            ])
            .variables([load("torque", "N m", Gradient::torque)]))
        },
    )
    .required_option("mu", "The central body's gravitational parameter, in m3/s2")
}

#[derive(Clone, Default, Serialize, Deserialize)]
struct Gradient {
    mu: f64,
    attitude: [f64; 4],
    inertia: [f64; 9],
    position: [f64; 3],
}

impl Gradient {
    fn torque(&self) -> DVec3 {
        let position = quaternion(&self.attitude).conjugate() * DVec3::from(self.position);
        if position == DVec3::ZERO {
            position
        } else {
            gravity_gradient(self.mu, position, DMat3::from_cols_array(&self.inertia))
        }
    }
}

impl Element for Gradient {
    fn receive(&mut self, port: PortId, message: Message, cx: &mut Context) {
        match port {
            1 => self.attitude = message.reals(),
            2 => self.inertia = message.reals(),
            _ => self.position = message.reals(),
        }
        cx.drive(TORQUE, Message::vector(&self.torque().to_array()));
    }

    serde_state!();
}

pub fn solar_pressure_kind() -> Kind {
    Kind::new("solar_pressure", "The push of sunlight on flat plates, none of which shades another", |options| {
        let plates: Vec<Plate> = options.get("plates")?;
        let is_real = |it: &Plate| {
            it.area >= 0.0
                && it.normal != [0.0; 3]
                && it.specular.min(it.diffuse) >= 0.0
                && it.specular + it.diffuse <= 1.0
        };
        if !plates.iter().all(is_real) {
            refuse!("option `plates`: each needs an `area` and a `normal`, and cannot reflect more than all its light");
        }
        Ok(Blueprint::new(Pressure { plates, ..Pressure::default() })
            .ports([
                torque_port(),
                Port::output("force", vector("N", 3), "In the frame of `attitude`"),
                Port::input("attitude", attitude(), "The mount's").required(),
                Port::input("sunlight", sunlight(), "From an environment").required(),
            ])
            .variables([
                load("torque", "N m", |it: &Pressure| it.loads()[0]),
                load("force", "N", |it: &Pressure| it.loads()[1]),
            ]))
    })
    .required_option("plates", "A list of area, normal, point, specular and diffuse, in the mount's frame")
}

#[derive(Clone, Default, Serialize, Deserialize)]
struct Pressure {
    plates: Vec<Plate>,
    attitude: [f64; 4],
    sunlight: [f64; 3],
}

impl Pressure {
    /// The torque and the force, as its first two ports carry them.
    fn loads(&self) -> [DVec3; 2] {
        let sunlight = quaternion(&self.attitude).conjugate() * DVec3::from(self.sunlight);
        let forces = self
            .plates
            .iter()
            .map(|plate| (DVec3::from(plate.point), plate.force(sunlight)));
        forces.fold([DVec3::ZERO; 2], |[torque, sum], (point, force)| {
            [torque + point.cross(force), sum + force]
        })
    }
}

impl Element for Pressure {
    fn receive(&mut self, port: PortId, message: Message, cx: &mut Context) {
        match port {
            2 => self.attitude = message.reals(),
            _ => self.sunlight = message.reals(),
        }
        (0..)
            .zip(self.loads())
            .for_each(|(port, load)| cx.drive(port, Message::vector(&load.to_array())));
    }

    serde_state!();
}
