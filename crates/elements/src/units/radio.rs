//! One way of a radio link: uncoded BPSK, whose errors follow the antenna's pointing and the range.

use std::collections::VecDeque;

use glam::DVec3;
use serde::{Deserialize, Serialize};

use super::POSITIVE;
use super::case::{self, Design, Io, Model, Readings, real, shown};
use crate::physics::{attitude, vector};
use flatsat_base::time::{NEVER, Nanos, SECOND};
use flatsat_dynamics::environment::LIGHT_SPEED;
use flatsat_dynamics::{angle_between, quaternion};
use flatsat_kernel::{Kind, Message, Port, PortId, PortType, ValueType};

const ATTITUDE: PortId = 0;
const TO_EARTH: PortId = 1;
const OUTPUT: PortId = 3;

/// Bytes on their way: 18 hours at 2,000 bit/s.
const MAX_IN_FLIGHT: usize = 16 << 20;

/// The loss far off the main lobe, and that of the failure `weak`, in dB.
const SIDE_LOBE: f64 = 40.0;
const WEAKNESS: f64 = 10.0;

pub fn kind() -> Kind {
    case::kind(
        "radio",
        "Passes bytes one way, after the light time, with errors",
        "its meter, in dB",
        |options| {
            let (reference, range) = (
                options.real("eb_n0", -100.0..=200.0)?,
                options.real("range", POSITIVE)?,
            );
            let beamwidth = options.real("beamwidth", 1e-3..=360.0)?.to_radians();
            Ok(Design {
                model: Radio {
                    reference,
                    range,
                    beamwidth,
                    ..Radio::default()
                },
                ports: vec![
                    Port::input("attitude", attitude(), "The antenna's; it faces z"),
                    Port::input(
                        "to_earth",
                        vector("m", 3),
                        "From an environment. With no splice it is at `range`, on the axis",
                    ),
                    Port::input(
                        "input",
                        PortType::Bytes,
                        "What is sent. Unpowered, it is lost",
                    ),
                    Port::output("output", PortType::Bytes, "What arrives"),
                ],
                variables: vec![
                    real(
                        "eb_n0",
                        "dB",
                        "The energy of a bit over the noise",
                        |it: &Radio, _| it.eb_n0(),
                    ),
                    real(
                        "bit_error_rate",
                        "",
                        "The chance that a bit is wrong",
                        |it: &Radio, _| it.error_rate(),
                    )
                    .range(0.0, 0.5),
                    real("light_time", "s", "One way", |it: &Radio, _| {
                        it.towards().length() / LIGHT_SPEED
                    })
                    .range(0.0, f64::INFINITY),
                    shown(
                        "bit_errors",
                        ValueType::Integer,
                        "So far",
                        |it: &Radio, _| it.errors,
                    )
                    .range(0.0, f64::INFINITY),
                ],
                failures: &[("weak", "It loses 10 dB")],
                registers: "1: `eb_n0`, in 0.01 dB",
            })
        },
    )
    .required_option("eb_n0", "In dB, on the antenna's axis and at `range`")
    .required_option("range", "In m")
    .option("beamwidth", 2.0, "The full width at half power, in degrees")
}

#[derive(Clone, Default, Serialize, Deserialize)]
struct Radio {
    reference: f64,
    range: f64,
    beamwidth: f64,
    attitude: [f64; 4],
    to_earth: [f64; 3],
    is_weak: bool,
    /// Each byte with its arrival. Those of one instant arrive as one burst.
    in_flight: VecDeque<(Nanos, u8)>,
    errors: u64,
}

impl Radio {
    /// The Earth, in the antenna's frame.
    fn towards(&self) -> DVec3 {
        if self.to_earth == [0.0; 3] {
            DVec3::Z * self.range
        } else {
            quaternion(&self.attitude).conjugate() * DVec3::from(self.to_earth)
        }
    }

    fn eb_n0(&self) -> f64 {
        let off_axis = angle_between(self.towards(), DVec3::Z) / self.beamwidth;
        let lost = (12.0 * off_axis * off_axis).min(SIDE_LOBE)
            + 20.0 * libm::log10(self.towards().length() / self.range);
        self.reference - lost - if self.is_weak { WEAKNESS } else { 0.0 }
    }

    fn error_rate(&self) -> f64 {
        libm::erfc(libm::exp10(self.eb_n0() / 20.0)) / 2.0
    }

    fn transmit(&mut self, bytes: &[u8], io: &mut Io) {
        let (mut bytes, chance) = (bytes.to_vec(), self.error_rate());
        // The gaps between errors are geometric, so a clean link takes one draw.
        let mut gap = || (libm::log(io.uniform()) / libm::log1p(-chance)) as usize;
        let mut bit = gap();
        while let Some(byte) = bytes.get_mut(bit / 8) {
            (*byte, self.errors, bit) = (
                *byte ^ 0x80 >> (bit % 8),
                self.errors + 1,
                gap().saturating_add(bit + 1),
            );
        }
        let arrival = io
            .now()
            .saturating_add((self.towards().length() / LIGHT_SPEED * SECOND as f64) as Nanos);
        let arrival = arrival.max(self.in_flight.back().map_or(0, |(last, _)| *last));
        self.in_flight
            .extend(bytes.into_iter().map(|byte| (arrival, byte)));
    }
}

impl Model for Radio {
    fn input(&mut self, port: PortId, message: &Message, io: &mut Io) {
        match port {
            ATTITUDE => self.attitude = message.reals(),
            TO_EARTH => self.to_earth = message.reals(),
            _ if io.is_powered => self.transmit(message.bytes(), io),
            _ => {}
        }
    }

    fn settle(&mut self, io: &mut Io) -> Nanos {
        self.is_weak = io.has_failed(0);
        let arrived = self
            .in_flight
            .iter()
            .take_while(|(arrival, _)| *arrival <= io.now())
            .count();
        if arrived > 0 {
            io.send(
                OUTPUT,
                Message::burst(&Vec::from_iter(
                    self.in_flight.drain(..arrived).map(|(_, byte)| byte),
                )),
            );
        }
        self.in_flight
            .front()
            .map_or(NEVER, |(arrival, _)| *arrival)
    }

    fn take_fault(&mut self) -> Option<String> {
        let excess = self.in_flight.len() > MAX_IN_FLIGHT;
        self.in_flight.truncate(MAX_IN_FLIGHT);
        excess.then(|| format!("it has passed its limit of {MAX_IN_FLIGHT} bytes on their way"))
    }

    fn measure(&mut self, readings: &mut Readings, io: &mut Io) {
        readings.word(1, (self.eb_n0() + io.noise()) * 100.0);
    }
}
