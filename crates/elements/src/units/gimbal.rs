//! The `gimbal` kind: the servo and the encoder of a joint of a multibody.
//!
//! The servo is a spring and a damper that pull the joint towards a *reference* angle. An order
//! does not make the reference jump, but moves it at up to `max_rate`. The loop is sampled: it
//! closes each time that the multibody sends the joint's motion.
//!
//! A *multibody* is the element that models the craft's rigid bodies. This is a *unit*: software
//! reads its measurements from 16-bit registers called *readings*, and commands it by writing
//! registers called *orders*. Reading 0 holds the status bits. A *count* is one step of a
//! register's value.

use std::f64::consts::TAU;

use flatsat_base::Result;
use flatsat_base::time::{NEVER, Nanos, seconds};
use flatsat_kernel::{Kind, Message, Options, Port, PortId, Variable};
use serde::{Deserialize, Serialize};

use super::declaration::{ModelBlueprint, real_variable, unit_kind, with_setter};
use super::model::{Model, ModelContext};
use super::registers::{Orders, Readings};
use super::{NOT_NEGATIVE, POSITIVE};
use crate::signals;

/// The output. Port 0 is the input `motion`.
const TORQUE: PortId = 1;

// Failure modes.
const NO_TORQUE: usize = 0;
const HARD_OVER: usize = 1;

const SLEWING_BIT: u8 = 1;
const ANGLE_READING: usize = 1;

// Each order is a 32-bit number of counts in two registers, and acts when its low word is written.
const GO_TO_LOW_WORD: usize = 1;
const RUN_AT_LOW_WORD: usize = 3;

pub fn kind() -> Kind {
    let help = "Drives a joint to an angle, or at a rate, and reads its angle";
    let noisy_quantity = "the encoder's angle, in rad";
    unit_kind("gimbal", help, noisy_quantity, make)
        .required_option(
            "stiffness",
            "The servo's stiffness, in N m for each radian of error",
        )
        .required_option("damping", "The servo's damping, in N m for each rad/s")
        .option(
            "max_torque",
            1.0,
            "The most torque that the motor can give, in N m",
        )
        .option(
            "max_rate",
            0.1,
            "The fastest rate at which the servo turns the joint, in rad/s",
        )
        .option(
            "counts",
            1 << 20,
            "The number of encoder counts in one turn",
        )
}

fn make(options: &Options) -> Result<ModelBlueprint<Gimbal>> {
    let gimbal = Gimbal {
        stiffness: options.real("stiffness", NOT_NEGATIVE)?,
        damping: options.real("damping", NOT_NEGATIVE)?,
        max_torque: options.real("max_torque", POSITIVE)?,
        max_rate: options.real("max_rate", POSITIVE)?,
        radians_per_count: TAU / f64::from(options.integer("counts", 4..=1u32 << 30)?),
        ..Gimbal::default()
    };
    Ok(ModelBlueprint {
        variables: variables(gimbal.max_torque),
        model: gimbal,
        ports: vec![
            Port::input(
                "motion",
                signals::joint_motion(),
                "The joint's angle and rate, from a multibody",
            ),
            Port::output(
                "torque",
                signals::scalar("N m"),
                "The motor's torque, to the joint of a multibody",
            ),
        ],
        failures: &[
            ("no_torque", "The motor gives no torque"),
            (
                "hard_over",
                "The motor gives its full torque, whatever the order",
            ),
        ],
        register_help: "Status bit 1: the gimbal is on its way to an angle. Readings 1-2: the \
                        angle in counts, which wraps at 32 bits. Orders 0-1: an angle to go to, in \
                        counts. Orders 2-3: a rate to run at, in counts a second. Each pair of \
                        orders acts when its second word is written. With no order, the motor \
                        gives no torque",
    })
}

fn variables(max_torque: f64) -> Vec<Variable> {
    let angle = real_variable(
        "angle",
        "rad",
        "The joint's angle, which is never wrapped to one turn",
        |gimbal: &Gimbal, _| gimbal.angle(),
    );
    let reference = real_variable(
        "reference",
        "rad",
        "The angle that the servo is following",
        |gimbal: &Gimbal, _| gimbal.reference,
    );
    let torque = real_variable(
        "torque",
        "N m",
        "The motor's torque",
        |gimbal: &Gimbal, _| gimbal.torque,
    );
    vec![
        angle,
        with_setter(reference, |gimbal: &mut Gimbal, _, angle| {
            gimbal.reference = angle
        }),
        torque.range(-max_torque, max_torque),
    ]
}

/// What the servo has been ordered to do.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Order {
    /// Give no torque.
    #[default]
    Limp,
    /// Go to an angle in rad, and hold it.
    GoTo(f64),
    /// Turn at a rate in rad/s.
    RunAt(f64),
}

#[derive(Clone, Default, Serialize, Deserialize)]
struct Gimbal {
    /// In N m/rad.
    stiffness: f64,
    /// In N m s/rad.
    damping: f64,
    /// In N m.
    max_torque: f64,
    /// In rad/s.
    max_rate: f64,
    #[serde(rename = "count")]
    radians_per_count: f64,
    order: Order,
    /// The angle that the servo follows, in rad.
    reference: f64,
    /// The instant up to which the reference has been moved.
    #[serde(rename = "since")]
    reference_time: Nanos,
    /// The joint's angle in rad and its rate in rad/s, as they last came.
    motion: [f64; 2],
    /// The motor's torque, in N m.
    torque: f64,
}

impl Gimbal {
    fn angle(&self) -> f64 {
        self.motion[0]
    }

    fn rate(&self) -> f64 {
        self.motion[1]
    }

    /// The angle in rad, or the rate in rad/s, that software has written in counts to the register
    /// `low_word` and the one before it.
    fn ordered_radians(&self, orders: &Orders, low_word: usize) -> f64 {
        let counts = (i32::from(orders[low_word - 1] as i16) << 16) | i32::from(orders[low_word]);
        f64::from(counts) * self.radians_per_count
    }

    /// The torque that the control law asks for, before the motor's limit.
    fn demanded_torque(&self) -> f64 {
        match self.order {
            Order::Limp => 0.0,
            Order::GoTo(target) => {
                // The reference moves only when the joint's motion arrives, and a joint at rest
                // sends none. Aiming one count ahead of the reference gets the joint going.
                let lead = self.radians_per_count;
                let aim = target.clamp(self.reference - lead, self.reference + lead);
                self.stiffness * (aim - self.angle()) - self.damping * self.rate()
            }
            Order::RunAt(ordered_rate) => {
                self.stiffness * (self.reference - self.angle())
                    + self.damping * (ordered_rate - self.rate())
            }
        }
    }
}

impl Model for Gimbal {
    fn reset(&mut self) {
        self.order = Order::Limp;
    }

    fn receive(&mut self, _: PortId, motion: &Message, cx: &mut ModelContext) {
        let elapsed = seconds(cx.now().saturating_sub(self.reference_time));
        self.reference_time = cx.now();
        self.motion = motion.reals();
        self.reference = match self.order {
            Order::Limp => self.angle(),
            Order::GoTo(target) => {
                let max_travel = self.max_rate * elapsed;
                target.clamp(self.reference - max_travel, self.reference + max_travel)
            }
            Order::RunAt(rate) => self.reference + rate * elapsed,
        };
    }

    fn execute_order(&mut self, register: usize, orders: &Orders, cx: &mut ModelContext) {
        self.order = match register {
            GO_TO_LOW_WORD => Order::GoTo(self.ordered_radians(orders, register)),
            RUN_AT_LOW_WORD => {
                let rate = self.ordered_radians(orders, register);
                Order::RunAt(rate.clamp(-self.max_rate, self.max_rate))
            }
            _ => return,
        };
        // A joint at rest may have sent no motion for a long time. Without this, the reference
        // would jump by all that it could have travelled in that time.
        if self.rate() == 0.0 {
            self.reference_time = cx.now();
        }
    }

    fn update_outputs(&mut self, cx: &mut ModelContext) -> Nanos {
        self.torque = if !cx.is_powered || cx.has_failed(NO_TORQUE) {
            0.0
        } else if cx.has_failed(HARD_OVER) {
            self.max_torque
        } else {
            self.demanded_torque()
                .clamp(-self.max_torque, self.max_torque)
        };
        cx.drive(TORQUE, Message::Real(self.torque));
        // The output does not change by itself, so there is no instant to wake at.
        NEVER
    }

    fn measure(&mut self, readings: &mut Readings, cx: &mut ModelContext) {
        if let Order::GoTo(target) = self.order
            && target != self.reference
        {
            readings.raise_status_bit(SLEWING_BIT);
        }
        let counts = ((self.angle() + cx.noise()) / self.radians_per_count).round() as i64;
        // An encoder's count wraps, where other readings saturate.
        let wrapped_counts = counts as i32;
        readings.set_i32(ANGLE_READING, wrapped_counts.into());
    }
}
