//! A two-axis scan platform, kinematic: each axis moves to its target at a fixed rate.

use serde::{Deserialize, Serialize};

use super::Decoder;
use crate::physics::vector;
use flatsat_base::time::{NEVER, Nanos, SECOND};
use flatsat_kernel::{
    Blueprint, Context, Element, Kind, Message, Port, PortId, ValueType, Variable, serde_state,
};

/// Angles are whole numbers of these, so that an axis stops on its target exactly.
const UNITS_PER_DEGREE: u64 = 1_000_000_000;

/// Each axis's name and largest angle in degrees.
const AXES: [(&str, u16); 2] = [("cone", 180), ("clock", 359)];

const FIRST_MOTION: PortId = 2;

pub fn kind() -> Kind {
    Kind::new(
        "scan_platform",
        "Two axes that move at once, at a fixed rate; neither wraps",
        |options| {
            let rate = (options.real("rate", 1e-3..=1e3)? * UNITS_PER_DEGREE as f64) as u64;
            let start = |(name, most): (&str, u16)| options.integer(name, 0..=most).map(units);
            let from = [start(AXES[0])?, start(AXES[1])?];
            let angle = |(axis, (name, most)): (usize, (&'static str, u16))| {
                Variable::new(
                    name,
                    ValueType::Real,
                    "The axis's angle",
                    move |platform: &Platform, at| {
                        platform.angle(axis, at.now) as f64 / UNITS_PER_DEGREE as f64
                    },
                )
                .unit("deg")
                .range(0.0, most.into())
                .moving(move |platform: &Platform, at| platform.velocity(axis, at.now))
                .writable(move |platform: &mut Platform, at, degrees| {
                    platform.set_out(at.now);
                    let angle =
                        ((degrees.real() * UNITS_PER_DEGREE as f64) as u64).min(units(most));
                    (platform.from[axis], platform.to[axis]) = (angle, angle);
                })
            };
            let shows_motion: bool = options.get("motion")?;
            let motion = |(name, _): (&str, u16)| {
                Port::output(
                    format!("{name}_motion"),
                    vector("deg, deg/s", 2),
                    "Its angle and rate, as that changes",
                )
            };
            Ok(Blueprint::new(Platform {
                decoder: Decoder::default(),
                rate,
                from,
                to: from,
                since: 0,
                shows_motion,
            })
            .ports(Decoder::ports(
                "cone and clock in degrees",
                "the target's cone, and from 16 its clock. Busy while moving",
            ))
            .ports(shows_motion.then(|| AXES.map(motion)).into_iter().flatten())
            .variables(AXES.into_iter().enumerate().map(angle))
            .variables([Variable::new(
                "moving",
                ValueType::FLAG,
                "An axis is moving",
                |platform: &Platform, at| platform.next_arrival(at.now) != NEVER,
            )])
            .variables(Decoder::variables(|platform: &Platform| &platform.decoder))
            .timer())
        },
    )
    .option("rate", 1.0, "Degrees a second, on each axis")
    .option("cone", 90, "The cone angle at the start, 0 to 180 degrees")
    .option("clock", 0, "The clock angle at the start, 0 to 359 degrees")
    .option(
        "motion",
        false,
        "It has the outputs `cone_motion` and `clock_motion`",
    )
}

fn units(degrees: u16) -> u64 {
    u64::from(degrees) * UNITS_PER_DEGREE
}

#[derive(Clone, Serialize, Deserialize)]
struct Platform {
    decoder: Decoder,
    /// Units a second.
    rate: u64,
    /// Where the axes were at `since`.
    from: [u64; 2],
    to: [u64; 2],
    since: Nanos,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    shows_motion: bool,
}

impl Platform {
    fn arrival(&self, axis: usize) -> Nanos {
        let distance = u128::from(self.from[axis].abs_diff(self.to[axis]));
        self.since + (distance * u128::from(SECOND)).div_ceil(self.rate.into()) as Nanos
    }

    fn next_arrival(&self, now: Nanos) -> Nanos {
        [0, 1]
            .map(|axis| self.arrival(axis))
            .into_iter()
            .filter(|&arrival| arrival > now)
            .fold(NEVER, Nanos::min)
    }

    fn angle(&self, axis: usize, now: Nanos) -> u64 {
        if now >= self.arrival(axis) {
            return self.to[axis];
        }
        let moved =
            (u128::from(now - self.since) * u128::from(self.rate) / u128::from(SECOND)) as u64;
        if self.to[axis] > self.from[axis] {
            self.from[axis] + moved
        } else {
            self.from[axis] - moved
        }
    }

    fn velocity(&self, axis: usize, now: Nanos) -> f64 {
        let direction = f64::from(self.to[axis].cmp(&self.from[axis]) as i8);
        if now < self.arrival(axis) {
            direction * self.rate as f64 / UNITS_PER_DEGREE as f64
        } else {
            0.0
        }
    }

    /// Makes the present angles the start of a new slew.
    fn set_out(&mut self, now: Nanos) {
        (self.from, self.since) = ([0, 1].map(|axis| self.angle(axis, now)), now);
    }
}

impl Element for Platform {
    fn start(&mut self, cx: &mut Context) {
        self.poked(cx);
    }

    fn reset(&mut self, cx: &mut Context) {
        self.set_out(cx.now());
        self.to = self.from;
        self.poked(cx);
    }

    fn receive(&mut self, _: PortId, frame: Message, cx: &mut Context) {
        if let Some(target) = self.decoder.take(&frame) {
            self.set_out(cx.now());
            self.to = [0, 1].map(|axis| units(target[axis].min(AXES[axis].1)));
            self.poked(cx);
        }
    }

    fn wake(&mut self, cx: &mut Context) {
        self.poked(cx);
    }

    fn poked(&mut self, cx: &mut Context) {
        let arrival = self.next_arrival(cx.now());
        cx.wake_at(arrival);
        let [cone, clock] = self.to.map(|angle| (angle / UNITS_PER_DEGREE) as u32);
        self.decoder.show(arrival != NEVER, cone | clock << 8, cx);
        if self.shows_motion {
            for axis in 0..AXES.len() {
                let degrees = self.angle(axis, cx.now()) as f64 / UNITS_PER_DEGREE as f64;
                cx.drive(
                    FIRST_MOTION + axis,
                    Message::vector(&[degrees, self.velocity(axis, cx.now())]),
                );
            }
        }
    }

    serde_state!();
}
