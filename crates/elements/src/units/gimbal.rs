//! A gimbal's servo and encoder, on a joint of a multibody. Its loop closes at that multibody's step.

use std::f64::consts::TAU;

use serde::{Deserialize, Serialize};

use super::case::{self, Design, Io, Model, Orders, Readings, real, writable};
use super::{ANY_SIZE, POSITIVE};
use crate::physics::{joint_motion, signal};
use flatsat_base::time::{NEVER, Nanos, seconds};
use flatsat_kernel::{Kind, Message, Port, PortId};

const TORQUE: PortId = 1;

pub fn kind() -> Kind {
    case::kind("gimbal", "Drives a joint to an angle, or at a rate, and reads its angle", "the encoder, in rad", |options| {
        let (stiffness, damping) = (options.real("stiffness", ANY_SIZE)?, options.real("damping", ANY_SIZE)?);
        let (max_torque, max_rate) = (options.real("max_torque", POSITIVE)?, options.real("max_rate", POSITIVE)?);
        let count = TAU / f64::from(options.integer("counts", 4..=1u32 << 30)?);
        let reference = real("reference", "rad", "The angle that its servo is following", |gimbal: &Gimbal, _| gimbal.reference);
        Ok(Design {
            model: Gimbal { stiffness, damping, max_torque, max_rate, count, ..Gimbal::default() },
            ports: vec![Port::input("motion", joint_motion(), "From its joint"), Port::output("torque", signal("N m"), "To its joint")],
            variables: vec![
                real("angle", "rad", "Never wrapped", |it: &Gimbal, _| it.motion[0]),
                writable(reference, |gimbal: &mut Gimbal, _, angle| gimbal.reference = angle),
                real("torque", "N m", "Its motor's", |it: &Gimbal, _| it.torque).range(-max_torque, max_torque),
            ],
            failures: &[("no_torque", "Its motor gives none"), ("hard_over", "Its motor gives all that it can")],
            registers: "Status bit 1: on its way. 1-2: the angle in counts, which wraps at 32 bits. Orders 0-1: go to an angle; \
                        2-3: run at so many counts a second. Each acts on its second word. With no order it is limp",
        })
    })
    .required_option("stiffness", "In N m for each radian of error")
    .required_option("damping", "In N m for each rad/s")
    .option("max_torque", 1.0, "In N m")
    .option("max_rate", 0.1, "In rad/s")
    .option("counts", 1 << 20, "Of the encoder, in a turn")
}

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Order {
    #[default]
    Limp,
    GoTo(f64),
    RunAt(f64),
}

#[derive(Clone, Default, Serialize, Deserialize)]
struct Gimbal {
    stiffness: f64,
    damping: f64,
    max_torque: f64,
    max_rate: f64,
    /// In rad.
    count: f64,
    order: Order,
    /// The angle that it follows, as of `since`, which is when `motion` came.
    reference: f64,
    since: Nanos,
    motion: [f64; 2],
    torque: f64,
}

impl Model for Gimbal {
    fn reset(&mut self) {
        self.order = Order::Limp;
    }

    fn input(&mut self, _: PortId, message: &Message, io: &mut Io) {
        let elapsed = seconds(
            io.now()
                .saturating_sub(std::mem::replace(&mut self.since, io.now())),
        );
        let reach = self.max_rate * elapsed;
        self.motion = message.reals();
        self.reference = match self.order {
            Order::Limp => self.motion[0],
            Order::GoTo(target) => target.clamp(self.reference - reach, self.reference + reach),
            Order::RunAt(rate) => self.reference + rate * elapsed,
        };
    }

    fn order(&mut self, register: usize, orders: &Orders, io: &mut Io) {
        let value = f64::from(
            i32::from(orders[register & 2] as i16) << 16 | i32::from(orders[register | 1]),
        ) * self.count;
        if register % 2 == 1 {
            self.order = if register == 1 {
                Order::GoTo(value)
            } else {
                Order::RunAt(value.clamp(-self.max_rate, self.max_rate))
            };
            // A joint at rest has sent nothing for a while.
            self.since = if self.motion[1] == 0.0 {
                io.now()
            } else {
                self.since
            };
        }
    }

    fn settle(&mut self, io: &mut Io) -> Nanos {
        let [angle, rate] = self.motion;
        let wanted = match self.order {
            Order::Limp => 0.0,
            // Leading by a count starts a joint that is at rest.
            Order::GoTo(target) => {
                self.stiffness
                    * (target.clamp(self.reference - self.count, self.reference + self.count)
                        - angle)
                    - self.damping * rate
            }
            Order::RunAt(ordered) => {
                self.stiffness * (self.reference - angle) + self.damping * (ordered - rate)
            }
        };
        self.torque = match (io.is_powered && !io.has_failed(0), io.has_failed(1)) {
            (false, _) => 0.0,
            (true, true) => self.max_torque,
            (true, false) => wanted.clamp(-self.max_torque, self.max_torque),
        };
        io.drive(TORQUE, Message::Real(self.torque));
        NEVER
    }

    fn measure(&mut self, readings: &mut Readings, io: &mut Io) {
        readings.flag(
            1,
            matches!(self.order, Order::GoTo(target) if target != self.reference),
        );
        readings.long(
            1,
            f64::from(((self.motion[0] + io.noise()) / self.count).round() as i64 as i32),
        );
    }
}
