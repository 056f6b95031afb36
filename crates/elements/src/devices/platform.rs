//! The `scan_platform` kind: a platform that points instruments about two axes, *cone* and *clock*.
//!
//! The model is kinematic: each axis slews to its target at a fixed rate, with no inertia. An angle
//! is a linear function of time, so the element has an event only when an axis arrives.
//!
//! A command comes as a *frame* of three 16-bit words: a tag that identifies it, and two arguments.
//! The [`CommandDecoder`] reads frames and drives the status output. The arguments are the target
//! angles, in degrees.

use flatsat_base::Result;
use flatsat_base::time::{NEVER, Nanos, SECOND};
use flatsat_kernel::{
    At, Blueprint, Context, Element, Kind, Message, Options, Port, PortId, ValueType, Variable,
    serde_state,
};
use serde::{Deserialize, Serialize};

use super::decoder::{CommandDecoder, FIRST_DEVICE_PORT, Status};
use crate::signals;

/// Angles are whole nanodegrees, so that an axis stops exactly on its target.
type Nanodegrees = u64;

const DEGREE: Nanodegrees = 1_000_000_000;

struct Axis {
    name: &'static str,
    max_degrees: u16,
}

const AXES: [Axis; 2] = [
    Axis {
        name: "cone",
        max_degrees: 180,
    },
    Axis {
        name: "clock",
        max_degrees: 359,
    },
];

/// The first of the optional outputs that give an axis's motion. There is one for each axis.
const FIRST_MOTION: PortId = FIRST_DEVICE_PORT;

pub fn kind() -> Kind {
    let help = "A platform that turns about two axes at once, each at a fixed rate. Neither angle \
                wraps round";
    Kind::new("scan_platform", help, make)
        .option("rate", 1.0, "The rate of each axis, in degrees a second")
        .option("cone", 90, "The cone angle at the start, 0 to 180 degrees")
        .option("clock", 0, "The clock angle at the start, 0 to 359 degrees")
        .option(
            "motion",
            false,
            "Whether the platform has the outputs `cone_motion` and `clock_motion`",
        )
}

fn make(options: &Options) -> Result<Blueprint> {
    let slew_rate = to_nanodegrees(options.real("rate", 1e-3..=1e3)?);
    let mut start_angles = [0; AXES.len()];
    for (angle, axis) in start_angles.iter_mut().zip(&AXES) {
        *angle = u64::from(options.integer(axis.name, 0..=axis.max_degrees)?) * DEGREE;
    }
    let has_motion_ports: bool = options.get("motion")?;
    let platform = Platform {
        decoder: CommandDecoder::default(),
        slew_rate,
        start_angles,
        targets: start_angles,
        slew_start: 0,
        has_motion_ports,
    };

    let arguments_help = "the cone angle and the clock angle, both in degrees";
    // This continues the help of the status word, in which the device's state begins at bit 8.
    let state_help = "the target's cone angle. From bit 16: the target's clock angle. The platform \
                      is busy while it moves";
    let mut ports = Vec::from(CommandDecoder::ports(arguments_help, state_help));
    if has_motion_ports {
        for axis in &AXES {
            let name = format!("{}_motion", axis.name);
            ports.push(Port::output(
                name,
                signals::vector("deg, deg/s", 2),
                "The axis's angle and rate, sent whenever the rate changes",
            ));
        }
    }
    let is_moving = |platform: &Platform, at: At| platform.next_arrival(at.now) != NEVER;
    Ok(Blueprint::new(platform)
        .ports(ports)
        .variables((0..AXES.len()).map(angle_variable))
        .variables([Variable::new(
            "moving",
            ValueType::FLAG,
            "An axis is moving",
            is_moving,
        )])
        .variables(CommandDecoder::variables(|platform: &Platform| {
            &platform.decoder
        }))
        .timer())
}

/// The angle of an axis. Setting the variable from outside puts the axis there at once, and ends
/// its slew.
fn angle_variable(axis: usize) -> Variable {
    let Axis { name, max_degrees } = AXES[axis];
    let degrees = move |platform: &Platform, at: At| to_degrees(platform.angle(axis, at.now));
    Variable::new(name, ValueType::Real, "The axis's angle", degrees)
        .unit("deg")
        .range(0.0, max_degrees.into())
        // From this rate, monitors work out when the angle will cross a threshold.
        .moving(move |platform: &Platform, at| platform.degrees_per_second(axis, at.now))
        .writable(move |platform: &mut Platform, at, degrees| {
            let angle = to_nanodegrees(degrees.real()).min(u64::from(max_degrees) * DEGREE);
            platform.restart_slew(at.now);
            platform.start_angles[axis] = angle;
            platform.targets[axis] = angle;
        })
}

fn to_nanodegrees(degrees: f64) -> Nanodegrees {
    (degrees * DEGREE as f64) as Nanodegrees
}

fn to_degrees(angle: Nanodegrees) -> f64 {
    angle as f64 / DEGREE as f64
}

/// A scan platform. Each of its arrays has an item for each of [`AXES`].
#[derive(Clone, Serialize, Deserialize)]
struct Platform {
    decoder: CommandDecoder,
    /// The angle by which a slewing axis moves in a second.
    #[serde(rename = "rate")]
    slew_rate: Nanodegrees,
    /// The angles at the instant `slew_start`.
    #[serde(rename = "from")]
    start_angles: [Nanodegrees; 2],
    #[serde(rename = "to")]
    targets: [Nanodegrees; 2],
    #[serde(rename = "since")]
    slew_start: Nanos,
    #[serde(
        rename = "shows_motion",
        default,
        skip_serializing_if = "std::ops::Not::not"
    )]
    has_motion_ports: bool,
}

impl Platform {
    /// The instant at which an axis reaches its target.
    fn arrival(&self, axis: usize) -> Nanos {
        let distance = u128::from(self.start_angles[axis].abs_diff(self.targets[axis]));
        let duration = (distance * u128::from(SECOND)).div_ceil(self.slew_rate.into());
        self.slew_start + duration as Nanos
    }

    /// The first instant after `now` at which an axis arrives, or [`NEVER`] if both are at rest.
    fn next_arrival(&self, now: Nanos) -> Nanos {
        let arrivals = (0..AXES.len()).map(|axis| self.arrival(axis));
        arrivals
            .filter(|&arrival| arrival > now)
            .min()
            .unwrap_or(NEVER)
    }

    fn angle(&self, axis: usize, now: Nanos) -> Nanodegrees {
        if now >= self.arrival(axis) {
            return self.targets[axis];
        }
        let elapsed = u128::from(now - self.slew_start);
        let travel = (elapsed * u128::from(self.slew_rate) / u128::from(SECOND)) as Nanodegrees;
        if self.targets[axis] > self.start_angles[axis] {
            self.start_angles[axis] + travel
        } else {
            self.start_angles[axis] - travel
        }
    }

    fn degrees_per_second(&self, axis: usize, now: Nanos) -> f64 {
        if now >= self.arrival(axis) {
            0.0
        } else if self.targets[axis] > self.start_angles[axis] {
            to_degrees(self.slew_rate)
        } else {
            -to_degrees(self.slew_rate)
        }
    }

    /// Makes the present angles the start of the slew, as is needed before a target changes.
    fn restart_slew(&mut self, now: Nanos) {
        self.start_angles = std::array::from_fn(|axis| self.angle(axis, now));
        self.slew_start = now;
    }

    fn update_outputs(&self, cx: &mut Context) {
        let now = cx.now();
        let next_arrival = self.next_arrival(now);
        cx.wake_at(next_arrival);
        let [cone_target, clock_target] = self.targets.map(|angle| (angle / DEGREE) as u32);
        let status = Status {
            is_busy: next_arrival != NEVER,
            state: cone_target | (clock_target << 8),
        };
        self.decoder.drive_status(status, cx);
        if self.has_motion_ports {
            for axis in 0..AXES.len() {
                let motion = [
                    to_degrees(self.angle(axis, now)),
                    self.degrees_per_second(axis, now),
                ];
                cx.drive(FIRST_MOTION + axis, Message::vector(&motion));
            }
        }
    }
}

impl Element for Platform {
    fn start(&mut self, cx: &mut Context) {
        self.update_outputs(cx);
    }

    /// A reset stops both axes where they are.
    fn reset(&mut self, cx: &mut Context) {
        self.restart_slew(cx.now());
        self.targets = self.start_angles;
        self.update_outputs(cx);
    }

    fn receive(&mut self, _: PortId, frame: Message, cx: &mut Context) {
        let Some(ordered_degrees) = self.decoder.decode(&frame) else {
            return;
        };
        self.restart_slew(cx.now());
        for (index, axis) in AXES.iter().enumerate() {
            self.targets[index] = u64::from(ordered_degrees[index].min(axis.max_degrees)) * DEGREE;
        }
        self.update_outputs(cx);
    }

    fn wake(&mut self, cx: &mut Context) {
        self.update_outputs(cx);
    }

    fn poked(&mut self, cx: &mut Context) {
        self.update_outputs(cx);
    }

    serde_state!();
}
