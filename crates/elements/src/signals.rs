//! The types of the physical signals that join the dynamics, the sensors and the actuators.
//!
//! Two ports can be connected only if they have the same unit and length, so both ends take their
//! type from here.

use flatsat_kernel::PortType;

/// One number in `unit`.
pub fn scalar(unit: &str) -> PortType {
    PortType::Signal { unit: unit.into() }
}

/// `length` numbers that change together.
pub fn vector(unit: &str, length: u8) -> PortType {
    PortType::Vector {
        unit: unit.into(),
        length,
    }
}

/// The quaternion `[w, x, y, z]` that rotates vectors from a body's frame to the inertial frame.
pub fn attitude() -> PortType {
    vector("quaternion", 4)
}

/// A body's angular velocity, in that body's frame.
pub fn angular_velocity() -> PortType {
    vector("rad/s", 3)
}

/// An inertia tensor, column by column.
pub fn inertia_tensor() -> PortType {
    vector("kg m2", 9)
}

/// A position and a velocity from the central body, in the inertial frame.
pub fn orbit_state() -> PortType {
    vector("m, m/s", 6)
}

/// A vector that points at the Sun in the inertial frame, and whose length is the irradiance.
pub fn sunlight() -> PortType {
    vector("W/m2", 3)
}

/// A revolute joint's angle and rate.
pub fn joint_motion() -> PortType {
    vector("rad, rad/s", 2)
}

/// The mass in a tank, and the rate at which that mass changes.
pub fn tank_contents() -> PortType {
    vector("kg, kg/s", 2)
}
