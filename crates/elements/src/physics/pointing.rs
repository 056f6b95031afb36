//! The `pointing` kind, which measures the craft's true attitude in the terms that flight rules
//! (checks on the craft's state) use, such as the pointing error and the angle to the Sun.
//!
//! It exists only for those checks, and models no real device: it has no outputs, and flight code
//! cannot read it.

use std::f64::consts::PI;

use flatsat_base::{Result, refuse};
use flatsat_dynamics::attitude::{angle_between, attitude_from_wxyz, to_wxyz};
use flatsat_kernel::{
    At, Blueprint, Context, Element, Kind, Message, Options, Port, PortId, ValueType, Variable,
    serde_state,
};
use glam::{DQuat, DVec3};
use serde::{Deserialize, Serialize};

use crate::signals;

const ATTITUDE: PortId = 0;
const RATE: PortId = 1;
const SUNLIGHT: PortId = 2;

pub(super) fn kind() -> Kind {
    let help = "Measures the true attitude against a target and against the Sun, for flight rules \
                to check";
    Kind::new("pointing", help, make).option(
        "boresight",
        [0.0, 0.0, 1.0],
        "The axis, in the measured frame, from which `sun_angle` is measured",
    )
}

fn make(options: &Options) -> Result<Blueprint> {
    let boresight: [f64; 3] = options.get("boresight")?;
    if boresight == [0.0; 3] {
        refuse!("option `boresight` has no length");
    }
    let pointing = Pointing {
        boresight,
        target: to_wxyz(DQuat::IDENTITY),
        ..Pointing::default()
    };
    let ports = [
        Port::input(
            "attitude",
            signals::attitude(),
            "The attitude of the frame to measure",
        )
        .required(),
        Port::input(
            "rate",
            signals::angular_velocity(),
            "The angular velocity of the measured frame, in that frame",
        ),
        Port::input(
            "sunlight",
            signals::sunlight(),
            "The sunlight, from an environment",
        ),
    ];
    Ok(Blueprint::new(pointing).ports(ports).variables(variables()))
}

fn variables() -> [Variable; 5] {
    let target = |pointing: &Pointing, at: At| pointing.target[at.index];
    [
        Variable::new(
            "target",
            ValueType::Real,
            "The wanted attitude: [w, x, y, z]",
            target,
        )
        .array(4)
        .writable(|pointing: &mut Pointing, at, value| pointing.target[at.index] = value.real()),
        in_degrees(
            "error",
            "deg",
            "The angle of the rotation from the target attitude to the true attitude",
            Pointing::error_angle,
        )
        .range(0.0, 180.0),
        in_degrees(
            "closing",
            "deg/s",
            "The rate at which `error` is shrinking",
            Pointing::closing_rate,
        ),
        in_degrees(
            "speed",
            "deg/s",
            "The magnitude of the angular velocity",
            Pointing::angular_speed,
        )
        .range(0.0, f64::INFINITY),
        in_degrees(
            "sun_angle",
            "deg",
            "The angle between the boresight and the Sun, or 180 in the dark",
            Pointing::sun_angle,
        )
        .range(0.0, 180.0),
    ]
}

/// A variable that shows in degrees what `radians` gives.
fn in_degrees(name: &str, unit: &str, help: &str, radians: fn(&Pointing) -> f64) -> Variable {
    let degrees = move |pointing: &Pointing, _| radians(pointing).to_degrees();
    Variable::new(name, ValueType::Real, help, degrees).unit(unit)
}

#[derive(Clone, Default, Serialize, Deserialize)]
struct Pointing {
    /// The direction in which an instrument looks, in the measured frame.
    boresight: [f64; 3],
    /// The attitude that the measured frame should have.
    target: [f64; 4],
    // The last value of each input.
    attitude: [f64; 4],
    rate: [f64; 3],
    sunlight: [f64; 3],
}

impl Pointing {
    /// The rotation from the target attitude to the true one.
    fn error_rotation(&self) -> DQuat {
        attitude_from_wxyz(&self.target).conjugate() * attitude_from_wxyz(&self.attitude)
    }

    /// The angle of the error rotation, the shorter way round.
    fn error_angle(&self) -> f64 {
        let error = self.error_rotation();
        2.0 * libm::atan2(error.xyz().length(), error.w.abs())
    }

    /// The rate at which the error angle is shrinking.
    fn closing_rate(&self) -> f64 {
        let error = self.error_rotation();
        let error_axis = error.xyz().normalize_or_zero() * error.w.signum();
        -error_axis.dot(self.rate.into())
    }

    fn angular_speed(&self) -> f64 {
        DVec3::from(self.rate).length()
    }

    /// The angle between the boresight and the Sun. In the dark it is the largest that it can be,
    /// so that no rule against facing the Sun is broken there.
    fn sun_angle(&self) -> f64 {
        if self.sunlight == [0.0; 3] {
            return PI;
        }
        let inertial_boresight = attitude_from_wxyz(&self.attitude) * DVec3::from(self.boresight);
        angle_between(inertial_boresight, self.sunlight.into())
    }
}

impl Element for Pointing {
    fn receive(&mut self, port: PortId, message: Message, _: &mut Context) {
        match port {
            ATTITUDE => self.attitude = message.reals(),
            RATE => self.rate = message.reals(),
            SUNLIGHT => self.sunlight = message.reals(),
            _ => {}
        }
    }

    serde_state!();
}
