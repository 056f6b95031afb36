//! A reaction wheel's motor, bearings and tachometer. The wheel itself is a joint of a multibody.

use serde::{Deserialize, Serialize};

use super::case::{self, Design, Io, Model, Orders, Readings, real};
use super::{ANY_SIZE, POSITIVE};
use crate::physics::{joint_motion, signal};
use flatsat_base::time::{NEVER, Nanos};
use flatsat_kernel::{Kind, Message, Port, PortId};

const TORQUE: PortId = 1;

const NO_TORQUE: usize = 0;
const DRAG: usize = 1;
const DRAG_FACTOR: f64 = 20.0;

/// The speed, in rad/s, at which dry friction has reached half of its full value.
const SLIP_SPEED: f64 = 0.1;

pub fn kind() -> Kind {
    case::kind(
        "reaction_wheel",
        "A wheel's motor, with friction and limits of torque and speed",
        "its speed, in rad/s",
        |options| {
            let (max_torque, max_speed) = (options.real("max_torque", POSITIVE)?, options.real("max_speed", POSITIVE)?);
            let (friction, damping) = (options.real("friction", ANY_SIZE)?, options.real("damping", ANY_SIZE)?);
            Ok(Design {
                model: Wheel { max_torque, max_speed, friction, damping, ..Wheel::default() },
                ports: vec![
                    Port::input("motion", joint_motion(), "From its joint"),
                    Port::output("torque", signal("N m"), "To its joint"),
                ],
                variables: vec![
                    real("speed", "rad/s", "Against its housing", |it: &Wheel, _| it.speed),
                    real("torque", "N m", "On the wheel, with friction", |it: &Wheel, _| it.torque),
                ],
                failures: &[("no_torque", "Its motor gives none"), ("drag", "Its friction is 20 times as large")],
                registers: "1-2: its speed, in 1e-4 rad/s. Order 0: the torque, of which 32767 is `max_torque`",
            })
        },
    )
    .option("max_torque", 0.2, "In N m")
    .option("max_speed", 600, "In rad/s, past which the motor only slows it")
    .option("friction", 0.0, "Dry, in N m")
    .option("damping", 0.0, "Viscous, in N m for each rad/s")
}

#[derive(Clone, Default, Serialize, Deserialize)]
struct Wheel {
    max_torque: f64,
    max_speed: f64,
    friction: f64,
    damping: f64,
    ordered: f64,
    speed: f64,
    torque: f64,
}

impl Model for Wheel {
    fn reset(&mut self) {
        self.ordered = 0.0;
    }

    fn input(&mut self, _: PortId, message: &Message, _: &mut Io) {
        [_, self.speed] = message.reals();
    }

    fn order(&mut self, _: usize, orders: &Orders, _: &mut Io) {
        self.ordered =
            self.max_torque * (f64::from(orders[0] as i16) / f64::from(i16::MAX)).max(-1.0);
    }

    fn settle(&mut self, io: &mut Io) -> Nanos {
        let is_saturated = self.speed * self.ordered.signum() >= self.max_speed;
        let motor = if is_saturated || io.has_failed(NO_TORQUE) {
            0.0
        } else {
            self.ordered
        };
        let friction =
            self.speed * (self.friction / (self.speed.abs() + SLIP_SPEED) + self.damping);
        self.torque = motor
            - friction
                * if io.has_failed(DRAG) {
                    DRAG_FACTOR
                } else {
                    1.0
                };
        io.drive(TORQUE, Message::Real(self.torque));
        NEVER
    }

    fn measure(&mut self, readings: &mut Readings, io: &mut Io) {
        readings.long(1, (self.speed + io.noise()) * 1e4);
    }
}
