//! *Units*: the sensors, actuators and power devices that flight software reaches by registers or
//! over a MIL-STD-1553 bus, and whose other ports join them to the model of the craft's motion.
//!
//! Every unit has the same power input, reset, registers, bus terminal and two failure modes, which
//! `element` implements once. What sets one kind of unit apart is its [`model::Model`]. Software
//! reads a unit's *readings* (its status and measurements) and writes its *orders* (its commands),
//! which are both 16-bit words.

// What all units share.
mod declaration;
mod element;
mod model;
mod registers;
mod reservoir;
mod sun_view;

// One kind of unit each.
mod battery;
mod gimbal;
mod gyro;
mod heater;
mod radio;
mod solar_array;
mod star_tracker;
mod sun_sensor;
mod tank;
mod thruster;
mod wheel;

use std::ops::RangeInclusive;

use flatsat_kernel::Kind;

/// The range of an option that may be zero, but not negative.
const NOT_NEGATIVE: RangeInclusive<f64> = 0.0..=1e30;

/// The range of an option that must be above zero.
const POSITIVE: RangeInclusive<f64> = 1e-30..=1e30;

pub fn kinds() -> [Kind; 11] {
    [
        battery::kind(),
        gimbal::kind(),
        gyro::kind(),
        heater::kind(),
        radio::kind(),
        solar_array::kind(),
        star_tracker::kind(),
        sun_sensor::kind(),
        tank::kind(),
        thruster::kind(),
        wheel::kind(),
    ]
}
