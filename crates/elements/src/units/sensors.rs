//! Attitude sensors. Each reads its inputs as they last came, at the instant that it is asked.

use glam::{DQuat, DVec3};
use serde::{Deserialize, Serialize};

use super::ANY_SIZE;
use super::case::{self, Design, Io, Model, Readings, real, writable};
use crate::physics::{attitude, rate, sunlight};
use flatsat_base::time::{Nanos, seconds};
use flatsat_dynamics::{angle_between, parts, quaternion};
use flatsat_kernel::{Kind, Message, Port, PortId};

/// The status bit of a sensor that has something to see.
const SEES: u8 = 1;

pub fn gyro_kind() -> Kind {
    case::kind(
        "gyro",
        "Three rate gyros, whose bias drifts",
        "each reading, in rad/s",
        |options| {
            let bias = real(
                "bias",
                "rad/s",
                "As of the last reading",
                |it: &Gyro, at| it.bias[at.index],
            )
            .array(3);
            Ok(Design {
                model: Gyro {
                    bias: options.get("bias")?,
                    drift: options.real("drift", ANY_SIZE)?,
                    ..Gyro::default()
                },
                ports: vec![Port::input("rate", rate(), "In its own frame")],
                variables: vec![writable(bias, |it: &mut Gyro, axis, bias| {
                    it.bias[axis] = bias
                })],
                failures: &[("noisy", "Its noise is 100 times as large")],
                registers: "1-6: the rates about x, y and z, each two words of 1e-9 rad/s",
            })
        },
    )
    .option("bias", [0.0; 3], "At the start, in rad/s")
    .option(
        "drift",
        0.0,
        "The random walk of the bias, in rad/s after one second",
    )
}

#[derive(Clone, Default, Serialize, Deserialize)]
struct Gyro {
    bias: [f64; 3],
    drift: f64,
    rate: [f64; 3],
    last_read: Nanos,
}

impl Model for Gyro {
    fn start(&mut self, now: Nanos) {
        self.last_read = now;
    }

    fn input(&mut self, _: PortId, message: &Message, _: &mut Io) {
        self.rate = message.reals();
    }

    fn measure(&mut self, readings: &mut Readings, io: &mut Io) {
        let elapsed = seconds(
            io.now()
                .saturating_sub(std::mem::replace(&mut self.last_read, io.now())),
        );
        let bias = DVec3::from(self.bias) + io.normal_vector(self.drift * libm::sqrt(elapsed));
        let rate = DVec3::from(self.rate)
            + bias
            + io.noise_vector() * if io.has_failed(0) { 100.0 } else { 1.0 };
        self.bias = bias.into();
        (0..3).for_each(|axis| readings.long(1 + 2 * axis, rate[axis] * 1e9));
    }
}

/// What an instrument that looks along its z axis is told.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct View {
    attitude: [f64; 4],
    sunlight: [f64; 3],
}

impl View {
    pub fn ports() -> Vec<Port> {
        vec![
            Port::input("attitude", attitude(), "Its own; it faces z"),
            Port::input("sunlight", sunlight(), "From an environment"),
        ]
    }

    pub fn input(&mut self, port: PortId, message: &Message) {
        if port == 0 {
            self.attitude = message.reals()
        } else {
            self.sunlight = message.reals()
        }
    }

    /// In its own frame.
    pub fn sunlight(&self) -> DVec3 {
        quaternion(&self.attitude).conjugate() * DVec3::from(self.sunlight)
    }

    fn is_sun_within(&self, angle: f64) -> bool {
        self.sunlight != [0.0; 3] && angle_between(self.sunlight(), DVec3::Z) < angle
    }
}

pub fn star_tracker_kind() -> Kind {
    case::kind(
        "star_tracker",
        "Gives its attitude, unless the Sun is near its z axis",
        "each axis, in rad",
        |options| {
            Ok(Design {
                model: StarTracker {
                    view: View::default(),
                    exclusion: options.real("sun_exclusion", 0.0..=180.0)?.to_radians(),
                },
                ports: View::ports(),
                variables: Vec::new(),
                failures: &[("blind", "It sees no stars")],
                registers: "Status bit 1: it sees stars. 1-8: w, x, y and z, each two words of 2^-30",
            })
        },
    )
    .option("sun_exclusion", 30, "Degrees from its axis within which the Sun blinds it")
}

#[derive(Clone, Serialize, Deserialize)]
struct StarTracker {
    view: View,
    exclusion: f64,
}

impl Model for StarTracker {
    fn input(&mut self, port: PortId, message: &Message, _: &mut Io) {
        self.view.input(port, message);
    }

    fn measure(&mut self, readings: &mut Readings, io: &mut Io) {
        if !(io.has_failed(0) || self.view.is_sun_within(self.exclusion)) {
            let error = io.noise_vector() / 2.0;
            let seen = (quaternion(&self.view.attitude)
                * DQuat::from_xyzw(error.x, error.y, error.z, 1.0))
            .normalize();
            readings.flag(SEES, true);
            (0..)
                .zip(parts(seen * seen.w.signum()))
                .for_each(|(part, value)| readings.long(1 + 2 * part, value * f64::from(1 << 30)));
        }
    }
}

pub fn sun_sensor_kind() -> Kind {
    case::kind("sun_sensor", "Gives two angles of the Sun from its z axis", "each angle, in rad", |options| {
        Ok(Design {
            model: SunSensor { view: View::default(), field: options.real("field_of_view", 0.0..=90.0)?.to_radians() },
            ports: View::ports(),
            variables: Vec::new(),
            failures: &[("blind", "It sees no Sun")],
            registers: "Status bit 1: it sees the Sun. 1, 2: its angles towards x and y, in 1e-4 rad",
        })
    })
    .option("field_of_view", 60, "Degrees from its axis within which it sees")
}

#[derive(Clone, Serialize, Deserialize)]
struct SunSensor {
    view: View,
    field: f64,
}

impl Model for SunSensor {
    fn input(&mut self, port: PortId, message: &Message, _: &mut Io) {
        self.view.input(port, message);
    }

    fn measure(&mut self, readings: &mut Readings, io: &mut Io) {
        if !io.has_failed(0) && self.view.is_sun_within(self.field) {
            let sun = self.view.sunlight();
            readings.flag(SEES, true);
            (0..2).for_each(|axis| {
                readings.word(1 + axis, (libm::atan2(sun[axis], sun.z) + io.noise()) * 1e4)
            });
        }
    }
}
