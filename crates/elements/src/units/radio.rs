//! The `radio` kind: one direction of a radio link, which delays bytes by the light time and flips
//! some of their bits.
//!
//! The link is uncoded binary phase-shift keying (BPSK). Its error rate follows from Eb/N0, the
//! energy of a bit over the density of the noise. That ratio falls with the square of the range,
//! and as the antenna points away from the Earth.
//!
//! This is a *unit*: software reads its measurements from 16-bit registers called *readings*.
//! Reading 0 holds the status bits. A *count* is one step of a reading's value.

use std::collections::VecDeque;

use flatsat_base::Result;
use flatsat_base::time::{NEVER, Nanos, SECOND};
use flatsat_dynamics::attitude::{angle_between, in_body_frame};
use flatsat_dynamics::environment::LIGHT_SPEED;
use flatsat_kernel::{Kind, Message, Options, Port, PortId, PortType, ValueType, Variable};
use glam::DVec3;
use serde::{Deserialize, Serialize};

use super::POSITIVE;
use super::declaration::{ModelBlueprint, model_variable, real_variable, unit_kind};
use super::model::{Model, ModelContext};
use super::registers::Readings;
use crate::signals;

const ATTITUDE: PortId = 0;
const TO_EARTH: PortId = 1;
const INPUT: PortId = 2;
const OUTPUT: PortId = 3;

/// The number of the radio's own failure mode.
const WEAK: usize = 0;

const EB_N0_READING: usize = 1;
const COUNTS_PER_DB: f64 = 100.0;

/// The most bytes that can be on their way, which is 18 hours at 2,000 bit/s.
const MAX_BYTES_IN_FLIGHT: usize = 16 << 20;

/// The loss by pointing is this times the square of the error in beamwidths, which gives 3 dB at
/// the edge of the beam.
const POINTING_LOSS_DB: f64 = 12.0;

/// The loss by pointing never exceeds that of the side lobes.
const SIDE_LOBE_LOSS_DB: f64 = 40.0;

/// The loss by the failure `weak`.
const WEAK_LOSS_DB: f64 = 10.0;

pub fn kind() -> Kind {
    let help = "One direction of a radio link, which delays bytes by the light time and gives them \
                bit errors";
    unit_kind("radio", help, "the Eb/N0 that is read, in dB", make)
        .required_option(
            "eb_n0",
            "Eb/N0 in dB when the Earth lies on the antenna's axis, at the distance `range`",
        )
        .required_option(
            "range",
            "The distance at which the option `eb_n0` holds, in m",
        )
        .option(
            "beamwidth",
            2.0,
            "The full width of the beam at half power, in degrees",
        )
}

fn make(options: &Options) -> Result<ModelBlueprint<Radio>> {
    let to_earth_help = "The vector to the Earth, from an environment. With no splice, the Earth \
                         lies on the antenna's axis at the distance `range`";
    Ok(ModelBlueprint {
        model: Radio {
            reference_eb_n0: options.real("eb_n0", -100.0..=200.0)?,
            reference_range: options.real("range", POSITIVE)?,
            beamwidth: options.real("beamwidth", 1e-3..=360.0)?.to_radians(),
            ..Radio::default()
        },
        ports: vec![
            Port::input(
                "attitude",
                signals::attitude(),
                "The attitude of the antenna, which points along its z axis",
            ),
            Port::input("to_earth", signals::vector("m", 3), to_earth_help),
            Port::input(
                "input",
                PortType::Bytes,
                "The bytes to send. They are lost while the radio has no power",
            ),
            Port::output(
                "output",
                PortType::Bytes,
                "The bytes that arrive at the far end",
            ),
        ],
        variables: variables(),
        failures: &[("weak", "The signal is 10 dB weaker")],
        register_help: "Reading 1: Eb/N0, in 0.01 dB",
    })
}

fn variables() -> Vec<Variable> {
    let eb_n0 = real_variable(
        "eb_n0",
        "dB",
        "Eb/N0: the energy of a bit over the density of the noise",
        |radio: &Radio, _| radio.eb_n0(),
    );
    let error_rate = real_variable(
        "bit_error_rate",
        "",
        "The chance that a bit is wrong",
        |radio: &Radio, _| radio.bit_error_rate(),
    );
    let light_time = real_variable(
        "light_time",
        "s",
        "The time that a signal takes one way",
        |radio: &Radio, _| radio.light_time(),
    );
    let errors = model_variable(
        "bit_errors",
        ValueType::Integer,
        "The number of bits that have been corrupted so far",
        |radio: &Radio, _| radio.bit_errors,
    );
    vec![
        eb_n0,
        error_rate.range(0.0, 0.5),
        light_time.range(0.0, f64::INFINITY),
        errors.range(0.0, f64::INFINITY),
    ]
}

#[derive(Clone, Default, Serialize, Deserialize)]
struct Radio {
    /// Eb/N0 in dB, on the antenna's axis and at the reference range.
    #[serde(rename = "reference")]
    reference_eb_n0: f64,
    /// In m.
    #[serde(rename = "range")]
    reference_range: f64,
    /// The full width of the beam at half power, in rad.
    beamwidth: f64,
    /// The last value of the input `attitude`.
    attitude: [f64; 4],
    /// The last value of the input `to_earth`, which is all zeros while that is not connected.
    to_earth: [f64; 3],
    /// A copy of the failure `weak`, which variables have no other way to see.
    is_weak: bool,
    /// The bytes on their way, each paired with the instant at which it arrives.
    in_flight: VecDeque<(Nanos, u8)>,
    #[serde(rename = "errors")]
    bit_errors: u64,
}

impl Radio {
    /// The vector from the antenna to the Earth, in m and in the antenna's frame.
    fn earth_position(&self) -> DVec3 {
        if self.to_earth == [0.0; 3] {
            DVec3::Z * self.reference_range
        } else {
            in_body_frame(&self.attitude, self.to_earth)
        }
    }

    /// The time that a signal takes one way, in seconds.
    fn light_time(&self) -> f64 {
        self.earth_position().length() / LIGHT_SPEED
    }

    /// The present Eb/N0, in dB.
    fn eb_n0(&self) -> f64 {
        let earth = self.earth_position();
        let beamwidths_off_axis = angle_between(earth, DVec3::Z) / self.beamwidth;
        let pointing_loss =
            (POINTING_LOSS_DB * beamwidths_off_axis * beamwidths_off_axis).min(SIDE_LOBE_LOSS_DB);
        let range_loss = 20.0 * libm::log10(earth.length() / self.reference_range);
        let failure_loss = if self.is_weak { WEAK_LOSS_DB } else { 0.0 };
        self.reference_eb_n0 - (pointing_loss + range_loss) - failure_loss
    }

    /// The error rate of BPSK: `erfc(sqrt(Eb/N0)) / 2`.
    fn bit_error_rate(&self) -> f64 {
        let root_of_eb_n0 = libm::exp10(self.eb_n0() / 20.0);
        libm::erfc(root_of_eb_n0) / 2.0
    }

    fn transmit(&mut self, bytes: &[u8], cx: &mut ModelContext) {
        let mut bytes = bytes.to_vec();
        self.add_bit_errors(&mut bytes, cx);
        let mut arrival = cx
            .now()
            .saturating_add((self.light_time() * SECOND as f64) as Nanos);
        // No byte overtakes an earlier one, even if the range has jumped.
        if let Some(&(last_arrival, _)) = self.in_flight.back() {
            arrival = arrival.max(last_arrival);
        }
        self.in_flight
            .extend(bytes.into_iter().map(|byte| (arrival, byte)));
    }

    /// Flips each bit with the present error rate. It draws the number of good bits before each
    /// error, which has a geometric distribution, so that a clean link takes only one draw.
    fn add_bit_errors(&mut self, bytes: &mut [u8], cx: &mut ModelContext) {
        let log_of_success = libm::log1p(-self.bit_error_rate());
        let mut draw_good_bits = || (libm::log(cx.uniform()) / log_of_success) as usize;
        let mut bad_bit = draw_good_bits();
        while let Some(byte) = bytes.get_mut(bad_bit / 8) {
            *byte ^= 0x80 >> (bad_bit % 8);
            self.bit_errors += 1;
            bad_bit = draw_good_bits().saturating_add(bad_bit + 1);
        }
    }
}

impl Model for Radio {
    fn receive(&mut self, port: PortId, message: &Message, cx: &mut ModelContext) {
        match port {
            ATTITUDE => self.attitude = message.reals(),
            TO_EARTH => self.to_earth = message.reals(),
            INPUT if cx.is_powered => self.transmit(message.bytes(), cx),
            _ => {}
        }
    }

    /// Sends the bytes that have arrived, as one burst.
    fn update_outputs(&mut self, cx: &mut ModelContext) -> Nanos {
        self.is_weak = cx.has_failed(WEAK);
        let mut arrived = Vec::new();
        while let Some((_, byte)) = self
            .in_flight
            .pop_front_if(|(arrival, _)| *arrival <= cx.now())
        {
            arrived.push(byte);
        }
        if !arrived.is_empty() {
            cx.send(OUTPUT, Message::burst(&arrived));
        }
        match self.in_flight.front() {
            Some(&(next_arrival, _)) => next_arrival,
            None => NEVER,
        }
    }

    fn take_fault(&mut self) -> Option<String> {
        if self.in_flight.len() <= MAX_BYTES_IN_FLIGHT {
            return None;
        }
        self.in_flight.truncate(MAX_BYTES_IN_FLIGHT);
        Some(format!(
            "it has passed its limit of {MAX_BYTES_IN_FLIGHT} bytes on their way"
        ))
    }

    fn measure(&mut self, readings: &mut Readings, cx: &mut ModelContext) {
        readings.set_i16(EB_N0_READING, (self.eb_n0() + cx.noise()) * COUNTS_PER_DB);
    }
}
