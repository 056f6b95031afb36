//! Dynamics and the environment as elements, and the signals that join them to devices.

mod disturbances;
mod environment;
pub mod multibody;
mod orbit;
mod pointing;

use flatsat_base::Result;
use flatsat_dynamics::flow::Flow;
use flatsat_kernel::{Context, Kind, Options, Policy, PortType};

pub fn kinds() -> [Kind; 7] {
    [
        disturbances::gravity_gradient_kind(),
        disturbances::solar_pressure_kind(),
        environment::kind(),
        multibody::kind(),
        orbit::ephemeris_kind(),
        orbit::kind(),
        pointing::kind(),
    ]
}

pub fn signal(unit: &str) -> PortType {
    PortType::Signal { unit: unit.into() }
}

pub fn vector(unit: &str, length: u8) -> PortType {
    PortType::Vector {
        unit: unit.into(),
        length,
    }
}

/// `[w, x, y, z]`, from a frame to the inertial one.
pub fn attitude() -> PortType {
    vector("quaternion", 4)
}

pub fn rate() -> PortType {
    vector("rad/s", 3)
}

/// A position and a velocity from the central body.
fn orbit_state() -> PortType {
    vector("m, m/s", 6)
}

/// It points at the Sun in the inertial frame, and its length is the irradiance.
pub fn sunlight() -> PortType {
    vector("W/m2", 3)
}

/// A revolute joint's angle and rate.
pub fn joint_motion() -> PortType {
    vector("rad, rad/s", 2)
}

/// A tank's mass, and its change in a second.
pub fn tank_contents() -> PortType {
    vector("kg, kg/s", 2)
}

/// Adds the options of [`new_flow`].
pub fn with_integrator(kind: Kind, step: &str) -> Kind {
    kind.option(
        "step",
        step,
        "The period of its outputs, and its longest step",
    )
    .option("integrator", "rk4", "rk4, or the adaptive dormand_prince")
    .option(
        "tolerance",
        1e-10,
        "The error that dormand_prince allows in a step, absolute and relative",
    )
}

pub fn new_flow(options: &Options, state: Vec<f64>) -> Result<Flow> {
    Flow::new(
        state,
        options.period("step")?,
        &options.get::<String>("integrator")?,
        options.get("tolerance")?,
    )
}

/// Fails the run if a flow cannot go on, and says whether it can.
#[inline]
pub fn is_sound(flow: &mut Flow, cx: &mut Context) -> bool {
    flow.take_fault()
        .map(|fault| cx.notice(fault, Policy::Fail))
        .is_none()
}
