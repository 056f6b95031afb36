//! Sensors, actuators and power devices. Each is a model in a common case, which has its power, reset and faces.

mod case;
mod electrical;
mod gimbal;
mod heater;
mod propulsion;
mod radio;
mod sensors;
mod store;
mod wheel;

use flatsat_kernel::Kind;

pub fn kinds() -> [Kind; 11] {
    [
        electrical::array_kind(),
        electrical::battery_kind(),
        gimbal::kind(),
        heater::kind(),
        propulsion::tank_kind(),
        propulsion::thruster_kind(),
        radio::kind(),
        sensors::gyro_kind(),
        sensors::star_tracker_kind(),
        sensors::sun_sensor_kind(),
        wheel::kind(),
    ]
}

/// The range of an option that cannot be negative.
const ANY_SIZE: std::ops::RangeInclusive<f64> = 0.0..=1e30;
const POSITIVE: std::ops::RangeInclusive<f64> = 1e-30..=1e30;
