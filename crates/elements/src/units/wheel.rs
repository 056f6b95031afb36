//! The `reaction_wheel` kind: a wheel's motor, bearings and tachometer.
//!
//! The wheel itself is a joint of a multibody. This unit takes that joint's motion, and drives it
//! with the motor's torque less the friction of the bearings.
//!
//! A *multibody* is the element that models the craft's rigid bodies. This is a *unit*: software
//! reads its measurements from 16-bit registers called *readings*, and commands it by writing
//! registers called *orders*. Reading 0 holds the status bits. A *count* is one step of a
//! register's value.

use flatsat_base::Result;
use flatsat_base::time::{NEVER, Nanos};
use flatsat_kernel::{Kind, Message, Options, Port, PortId};
use serde::{Deserialize, Serialize};

use super::declaration::{ModelBlueprint, real_variable, unit_kind};
use super::model::{Model, ModelContext};
use super::registers::{Orders, Readings};
use super::{NOT_NEGATIVE, POSITIVE};
use crate::signals;

/// The output. Port 0 is the input `motion`.
const TORQUE: PortId = 1;

// Failure modes.
const NO_TORQUE: usize = 0;
const DRAG: usize = 1;

/// The factor by which the failure `drag` raises the friction.
const DRAG_FACTOR: f64 = 20.0;

/// The speed, in rad/s, at which dry friction reaches half of its full value. Friction rises
/// smoothly through zero, because a jump would make a wheel at rest chatter.
const HALF_FRICTION_SPEED: f64 = 0.1;

const SPEED_READING: usize = 1;
const COUNTS_PER_RADIAN_PER_SECOND: f64 = 1e4;

/// The order that gives the motor's torque, as a signed fraction of the most that it can give.
const TORQUE_ORDER: usize = 0;

pub fn kind() -> Kind {
    let help = "A wheel's motor, with friction and limits of torque and speed";
    let noisy_quantity = "the speed that is read, in rad/s";
    unit_kind("reaction_wheel", help, noisy_quantity, make)
        .option(
            "max_torque",
            0.2,
            "The most torque that the motor can give, in N m",
        )
        .option(
            "max_speed",
            600,
            "The speed in rad/s beyond which the motor can slow the wheel, but not speed it up",
        )
        .option("friction", 0.0, "The dry friction of the bearings, in N m")
        .option(
            "damping",
            0.0,
            "The viscous friction of the bearings, in N m for each rad/s",
        )
}

fn make(options: &Options) -> Result<ModelBlueprint<Wheel>> {
    Ok(ModelBlueprint {
        model: Wheel {
            max_torque: options.real("max_torque", POSITIVE)?,
            max_speed: options.real("max_speed", POSITIVE)?,
            dry_friction: options.real("friction", NOT_NEGATIVE)?,
            damping: options.real("damping", NOT_NEGATIVE)?,
            ..Wheel::default()
        },
        ports: vec![
            Port::input(
                "motion",
                signals::joint_motion(),
                "The angle and rate of the wheel's joint, from a multibody",
            ),
            Port::output(
                "torque",
                signals::scalar("N m"),
                "The net torque, to the wheel's joint in a multibody",
            ),
        ],
        variables: vec![
            real_variable(
                "speed",
                "rad/s",
                "The wheel's speed relative to its housing",
                |wheel: &Wheel, _| wheel.speed,
            ),
            real_variable(
                "torque",
                "N m",
                "The net torque on the wheel: the motor's torque less the friction",
                |wheel: &Wheel, _| wheel.net_torque,
            ),
        ],
        failures: &[
            ("no_torque", "The motor gives no torque"),
            ("drag", "The friction is 20 times as large"),
        ],
        register_help: "Readings 1-2: the speed, in units of 1e-4 rad/s. Order 0: the motor's \
                        torque as a signed number, in which 32767 stands for `max_torque`",
    })
}

/// Torques are in N m, and speeds in rad/s.
#[derive(Clone, Default, Serialize, Deserialize)]
struct Wheel {
    max_torque: f64,
    max_speed: f64,
    #[serde(rename = "friction")]
    dry_friction: f64,
    /// Viscous friction, in N m s/rad.
    damping: f64,
    #[serde(rename = "ordered")]
    ordered_torque: f64,
    /// The joint's rate, as it last came.
    speed: f64,
    /// The motor's torque less the friction.
    #[serde(rename = "torque")]
    net_torque: f64,
}

impl Model for Wheel {
    fn reset(&mut self) {
        self.ordered_torque = 0.0;
    }

    fn receive(&mut self, _: PortId, motion: &Message, _: &mut ModelContext) {
        let [_angle, rate] = motion.reals();
        self.speed = rate;
    }

    fn execute_order(&mut self, _: usize, orders: &Orders, _: &mut ModelContext) {
        let fraction = f64::from(orders[TORQUE_ORDER] as i16) / f64::from(i16::MAX);
        // The order -32768 would be just beyond the full torque.
        self.ordered_torque = self.max_torque * fraction.max(-1.0);
    }

    fn update_outputs(&mut self, cx: &mut ModelContext) -> Nanos {
        let is_saturated = self.speed * self.ordered_torque.signum() >= self.max_speed;
        let motor_torque = if is_saturated || cx.has_failed(NO_TORQUE) {
            0.0
        } else {
            self.ordered_torque
        };
        let dry_damping = self.dry_friction / (self.speed.abs() + HALF_FRICTION_SPEED);
        let mut friction_torque = self.speed * (dry_damping + self.damping);
        if cx.has_failed(DRAG) {
            friction_torque *= DRAG_FACTOR;
        }
        self.net_torque = motor_torque - friction_torque;
        cx.drive(TORQUE, Message::Real(self.net_torque));
        // The output does not change by itself, so there is no instant to wake at.
        NEVER
    }

    fn measure(&mut self, readings: &mut Readings, cx: &mut ModelContext) {
        let speed = self.speed + cx.noise();
        readings.set_i32(SPEED_READING, speed * COUNTS_PER_RADIAN_PER_SECOND);
    }
}
