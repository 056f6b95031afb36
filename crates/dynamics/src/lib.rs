//! Continuous dynamics, in SI units and radians: integrators, multibody trees, orbits and the environment.
//!
//! It is plain mathematics, on `libm`'s functions, and knows no element.

mod articulated;
pub mod environment;
pub mod flow;
pub mod multibody;
pub mod orbit;
mod solver;
mod spatial;
mod totals;
pub mod tree;

use glam::{DQuat, DVec3};

pub use self::solver::System;

/// An attitude from `[w, x, y, z]`. A signal that has not been driven is all zeros, and stands for no rotation.
pub fn quaternion(parts: &[f64]) -> DQuat {
    match *parts {
        [w, x, y, z, ..] if [w, x, y, z] != [0.0; 4] => DQuat::from_xyzw(x, y, z, w).normalize(),
        _ => DQuat::IDENTITY,
    }
}

/// `[w, x, y, z]`.
pub fn parts(attitude: DQuat) -> [f64; 4] {
    [attitude.w, attitude.x, attitude.y, attitude.z]
}

/// The angle between two directions, exact near 0 and 180 degrees too.
pub fn angle_between(a: DVec3, b: DVec3) -> f64 {
    libm::atan2(a.cross(b).length(), a.dot(b))
}
