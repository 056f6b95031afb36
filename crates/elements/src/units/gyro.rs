//! The `gyro` kind: three rate gyros. A reading is the angular velocity that last came to the
//! input, plus a bias that walks at random, plus white noise.
//!
//! This is a *unit*: software reads its measurements from 16-bit registers called *readings*.
//! Reading 0 holds the status bits. A *count* is one step of a reading's value.

use flatsat_base::Result;
use flatsat_base::time::{NEVER, Nanos, seconds};
use flatsat_kernel::{Kind, Message, Options, Port, PortId};
use glam::DVec3;
use serde::{Deserialize, Serialize};

use super::NOT_NEGATIVE;
use super::declaration::{ModelBlueprint, real_variable, unit_kind, with_setter};
use super::model::{Model, ModelContext};
use super::registers::Readings;
use crate::signals;

/// The number of the gyro's own failure mode.
const NOISY: usize = 0;
/// The factor by which that failure raises the noise.
const NOISY_FACTOR: f64 = 100.0;

/// For each axis, the first of the two registers that hold its rate.
const RATE_READINGS: [usize; 3] = [1, 3, 5];
const COUNTS_PER_RADIAN_PER_SECOND: f64 = 1e9;

pub fn kind() -> Kind {
    unit_kind(
        "gyro",
        "Three rate gyros, whose bias drifts",
        "each rate that is read, in rad/s",
        make,
    )
    .option(
        "bias",
        [0.0; 3],
        "The bias of each axis at the start, in rad/s",
    )
    .option(
        "drift",
        0.0,
        "The random walk of the bias: the standard deviation of its change in one second, in rad/s",
    )
}

fn make(options: &Options) -> Result<ModelBlueprint<Gyro>> {
    let bias = real_variable(
        "bias",
        "rad/s",
        "The bias of each axis at the last reading",
        |gyro: &Gyro, at| gyro.bias[at.index],
    );
    let bias = with_setter(bias, |gyro: &mut Gyro, axis, bias| gyro.bias[axis] = bias);
    Ok(ModelBlueprint {
        model: Gyro {
            bias: options.get("bias")?,
            drift: options.real("drift", NOT_NEGATIVE)?,
            ..Gyro::default()
        },
        ports: vec![Port::input(
            "rate",
            signals::angular_velocity(),
            "The true angular velocity, in the gyro's frame",
        )],
        variables: vec![bias.array(3)],
        failures: &[("noisy", "The noise is 100 times as large")],
        register_help: "Readings 1-6: the rates about x, y and z, each as two words, in units of \
                        1e-9 rad/s",
    })
}

#[derive(Clone, Default, Serialize, Deserialize)]
struct Gyro {
    /// The bias of each axis at the last reading, in rad/s.
    bias: [f64; 3],
    /// The standard deviation of the bias's change in one second, in rad/s.
    drift: f64,
    /// The true angular velocity, in rad/s.
    #[serde(rename = "rate")]
    true_rate: [f64; 3],
    /// The instant of the last reading, or [`NEVER`] while the element is switched off.
    last_read: Nanos,
}

impl Model for Gyro {
    fn start(&mut self, now: Nanos) {
        self.last_read = now;
    }

    fn stop(&mut self) {
        self.last_read = NEVER;
    }

    fn receive(&mut self, _: PortId, rate: &Message, _: &mut ModelContext) {
        self.true_rate = rate.reals();
    }

    fn measure(&mut self, readings: &mut Readings, cx: &mut ModelContext) {
        // A random walk spreads with the square root of time, so one step covers any interval.
        let elapsed = seconds(cx.now().saturating_sub(self.last_read));
        self.last_read = cx.now();
        let bias = DVec3::from(self.bias) + cx.normal_vector(self.drift * libm::sqrt(elapsed));
        self.bias = bias.into();

        let noise_factor = if cx.has_failed(NOISY) {
            NOISY_FACTOR
        } else {
            1.0
        };
        let measured = DVec3::from(self.true_rate) + bias + cx.noise_vector() * noise_factor;
        for (reading, rate) in RATE_READINGS.into_iter().zip(measured.to_array()) {
            readings.set_i32(reading, rate * COUNTS_PER_RADIAN_PER_SECOND);
        }
    }
}
