//! A gauge of the true attitude, in the terms that flight rules use. It is no part of the spacecraft.

use glam::DVec3;
use serde::{Deserialize, Serialize};

use super::{attitude, rate, sunlight};
use flatsat_base::refuse;
use flatsat_dynamics::{angle_between, quaternion};
use flatsat_kernel::{
    Blueprint, Context, Element, Kind, Message, Port, PortId, ValueType, Variable, serde_state,
};

pub fn kind() -> Kind {
    Kind::new(
        "pointing",
        "Measures the true attitude against a target and the Sun, for rules",
        |options| {
            let boresight: [f64; 3] = options.get("boresight")?;
            if boresight == [0.0; 3] {
                refuse!("option `boresight` has no length");
            }
            let degrees = |name, unit, help, get: fn(&Pointing) -> f64| {
                Variable::new(name, ValueType::Real, help, move |it: &Pointing, _| {
                    get(it).to_degrees()
                })
                .unit(unit)
            };
            let target = Variable::new(
                "target",
                ValueType::Real,
                "The wanted attitude: [w, x, y, z]",
                |it: &Pointing, at| it.target[at.index],
            );
            Ok(Blueprint::new(Pointing {
                boresight,
                target: [1.0, 0.0, 0.0, 0.0],
                ..Pointing::default()
            })
            .ports([
                Port::input("attitude", attitude(), "Of the frame that it measures").required(),
                Port::input("rate", rate(), "In that frame"),
                Port::input("sunlight", sunlight(), "From an environment"),
            ])
            .variables([
                target
                    .array(4)
                    .writable(|it: &mut Pointing, at, value| it.target[at.index] = value.real()),
                degrees(
                    "error",
                    "deg",
                    "The angle of the turn from the target",
                    |it| it.error().0,
                )
                .range(0.0, 180.0),
                degrees("closing", "deg/s", "How fast that is shrinking", |it| {
                    -it.error().1.dot(it.rate.into())
                }),
                degrees("speed", "deg/s", "The size of the rate", |it| {
                    DVec3::from(it.rate).length()
                })
                .range(0.0, f64::INFINITY),
                degrees(
                    "sun_angle",
                    "deg",
                    "From the boresight; 180 in the dark",
                    Pointing::sun_angle,
                )
                .range(0.0, 180.0),
            ]))
        },
    )
    .option(
        "boresight",
        [0.0, 0.0, 1.0],
        "The axis whose angle from the Sun it gives",
    )
}

#[derive(Clone, Default, Serialize, Deserialize)]
struct Pointing {
    boresight: [f64; 3],
    target: [f64; 4],
    attitude: [f64; 4],
    rate: [f64; 3],
    sunlight: [f64; 3],
}

impl Pointing {
    /// The angle and the axis of the turn from the target.
    fn error(&self) -> (f64, DVec3) {
        let turn = quaternion(&self.target).conjugate() * quaternion(&self.attitude);
        (
            2.0 * libm::atan2(turn.xyz().length(), turn.w.abs()),
            turn.xyz().normalize_or_zero() * turn.w.signum(),
        )
    }

    fn sun_angle(&self) -> f64 {
        let boresight = quaternion(&self.attitude) * DVec3::from(self.boresight);
        if self.sunlight == [0.0; 3] {
            std::f64::consts::PI
        } else {
            angle_between(boresight, self.sunlight.into())
        }
    }
}

impl Element for Pointing {
    fn receive(&mut self, port: PortId, message: Message, _: &mut Context) {
        match port {
            0 => self.attitude = message.reals(),
            1 => self.rate = message.reals(),
            _ => self.sunlight = message.reals(),
        }
    }

    serde_state!();
}
