//! A coordinate is one degree of freedom within a multibody: a joint that moves, or a flexible
//! mode.
//!
//! Its *position* is an angle in rad for a revolute joint, a length in m for a prismatic joint, and
//! a modal displacement for a mode. Its *effort* is the torque or force that does work on it.

use std::f64::consts::TAU;

use flatsat_base::{Result, refuse};
use flatsat_formats::urdf::{Joint, JointKind};
use glam::DVec3;

use super::spatial::{SpatialInertia, SpatialVector};
use super::spec::{JointSpec, ModeSpec};

/// The rate, in rad/s or m/s, at which dry friction reaches half of its full value. Friction rises
/// smoothly through zero, because a jump would make the integrator chatter.
const HALF_FRICTION_RATE: f64 = 0.01;

/// A joint that moves, or a flexible mode.
pub struct Coordinate {
    /// The name that the URDF file or the options give it.
    pub name: String,
    /// Whether the coordinate is a joint that slides along its axis, rather than turning about it.
    pub is_prismatic: bool,
    /// Whether the coordinate's input is its acceleration instead of an effort. The coordinate then
    /// has that acceleration, however much effort it takes.
    pub is_prescribed: bool,
    stiffness: f64,
    /// The position at which the spring is relaxed.
    rest_position: f64,
    damping: f64,
    friction: f64,
    /// The positions of the lower and the upper stop.
    pub(super) limits: Option<[f64; 2]>,
}

impl Coordinate {
    /// The coordinate of a joint. A value in `spec` overrides the URDF file's.
    pub(super) fn of_joint(joint: &Joint, spec: &JointSpec) -> Result<Self> {
        let damping = spec.damping.unwrap_or(joint.damping);
        let friction = spec.friction.unwrap_or(joint.friction);
        let limits = spec.limits.or(joint.limits);
        let starts_within_limits = match limits {
            Some([lower, upper]) => lower < upper && (lower..=upper).contains(&spec.angle),
            None => true,
        };
        if damping < 0.0 || friction < 0.0 || !starts_within_limits {
            refuse!(
                "joint `{}`: its damping or friction is negative, or its `angle` is not within its \
                 limits",
                joint.name
            );
        }
        Ok(Self {
            name: joint.name.clone(),
            is_prismatic: joint.kind == JointKind::Prismatic,
            is_prescribed: spec.acceleration.is_some(),
            stiffness: spec.stiffness,
            rest_position: spec.rest_angle,
            damping,
            friction,
            limits,
        })
    }

    /// The coordinate of a flexible mode, which is a damped oscillator with a mass of 1.
    pub(super) fn of_mode(name: &str, spec: &ModeSpec) -> Result<Self> {
        if spec.frequency <= 0.0 || spec.damping_ratio < 0.0 {
            refuse!(
                "mode `{name}`: it needs a `frequency` above zero, and no negative `damping_ratio`"
            );
        }
        let angular_frequency = TAU * spec.frequency;
        Ok(Self {
            name: name.into(),
            is_prismatic: false,
            is_prescribed: false,
            stiffness: angular_frequency * angular_frequency,
            rest_position: 0.0,
            damping: 2.0 * spec.damping_ratio * angular_frequency,
            friction: 0.0,
            limits: None,
        })
    }

    /// The effort of the coordinate's spring, damper and friction.
    #[inline(always)]
    pub(super) fn passive_effort(&self, position: f64, rate: f64) -> f64 {
        let friction = if self.friction == 0.0 {
            0.0
        } else {
            self.friction * rate / (rate.abs() + HALF_FRICTION_RATE)
        };
        -self.stiffness * (position - self.rest_position) - self.damping * rate - friction
    }

    /// The energy in the coordinate's spring, in J.
    pub(super) fn potential_energy(&self, position: f64) -> f64 {
        let deflection = position - self.rest_position;
        self.stiffness * deflection * deflection / 2.0
    }

    /// For a joint: the motion of its body relative to the parent body, at a rate or acceleration
    /// of `amount`. This and the next two functions work in the body's frame, whose z axis is the
    /// joint's axis.
    #[inline(always)]
    pub(super) fn relative_motion(&self, amount: f64) -> SpatialVector {
        let along_axis = DVec3::new(0.0, 0.0, amount);
        if self.is_prismatic {
            SpatialVector::new(DVec3::ZERO, along_axis)
        } else {
            SpatialVector::new(along_axis, DVec3::ZERO)
        }
    }

    /// For a joint: the component of `force` that does work on it.
    #[inline(always)]
    pub(super) fn effort_in(&self, force: SpatialVector) -> f64 {
        if self.is_prismatic {
            force.linear.z
        } else {
            force.angular.z
        }
    }

    /// For a joint: the momentum of `inertia` when the joint moves it at a rate of 1.
    #[inline(always)]
    pub(super) fn unit_momentum(&self, inertia: &SpatialInertia) -> SpatialVector {
        if self.is_prismatic {
            SpatialVector::new(inertia.coupling.z_axis, inertia.linear.z_axis)
        } else {
            SpatialVector::new(inertia.angular.z_axis, inertia.coupling.row(2))
        }
    }
}
