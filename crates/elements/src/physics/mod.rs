//! The elements that model the physical world: the craft's bodies, its orbit, sunlight, and the
//! disturbances on it. `flatsat-dynamics` has their mathematics, and this module gives them ports
//! and variables.

mod environment;
mod ephemeris;
mod gravity_gradient;
pub mod multibody;
mod orbit;
mod pointing;
mod solar_pressure;

use flatsat_kernel::{At, Element, Kind, ValueType, Variable};
use glam::DVec3;

pub(crate) fn kinds() -> [Kind; 7] {
    [
        environment::kind(),
        ephemeris::kind(),
        gravity_gradient::kind(),
        multibody::kind(),
        orbit::kind(),
        pointing::kind(),
        solar_pressure::kind(),
    ]
}

/// The help of a port that takes the craft's orbit state.
const CRAFT_ORBIT_HELP: &str = "The craft's position and velocity, from an orbit or an ephemeris";

/// The help of a port or a variable that has a disturbance's `quantity`, "force" or "torque".
fn load_help(quantity: &str) -> String {
    format!("The {quantity} on the craft, in the frame that the input `attitude` describes")
}

/// A variable that shows a disturbance's force or torque.
fn load_variable<E: Element>(name: &str, unit: &str, load: fn(&E) -> DVec3) -> Variable {
    let component = move |element: &E, at: At| load(element)[at.index];
    Variable::new(name, ValueType::Real, load_help(name), component)
        .unit(unit)
        .array(3)
}
