//! Spatial algebra, as in Featherstone's *Rigid Body Dynamics Algorithms* (2008), chapter 2.
//!
//! A *spatial vector* joins the angular and the linear part of a motion or a force into six
//! numbers, and a *spatial inertia* is the 6 × 6 matrix that turns a velocity into a momentum. Both
//! are taken about the origin of the frame in which they are expressed.

use std::ops::{Add, AddAssign, Mul, Sub};

use glam::{DMat3, DVec3};

/// A matrix counts as singular if its determinant is below this fraction of its trace cubed.
const SINGULAR_DETERMINANT: f64 = 1e-18;

/// A motion (a velocity or an acceleration), or a force or momentum.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct SpatialVector {
    /// A motion's angular velocity, or a force's moment about the origin.
    pub angular: DVec3,
    /// The velocity of the body's point that is at the origin, or the force itself.
    pub linear: DVec3,
}

impl SpatialVector {
    pub const ZERO: Self = Self::new(DVec3::ZERO, DVec3::ZERO);

    #[inline(always)]
    pub const fn new(angular: DVec3, linear: DVec3) -> Self {
        Self { angular, linear }
    }

    /// The product of a motion and a force, which is a power.
    #[inline(always)]
    pub fn dot(self, rhs: Self) -> f64 {
        self.angular.dot(rhs.angular) + self.linear.dot(rhs.linear)
    }

    /// The rate of change of a `motion` that is fixed in a frame which moves at this velocity.
    #[inline(always)]
    pub fn cross_motion(self, motion: Self) -> Self {
        Self::new(
            self.angular.cross(motion.angular),
            self.angular.cross(motion.linear) + self.linear.cross(motion.angular),
        )
    }

    /// The rate of change of a `force` that is fixed in a frame which moves at this velocity.
    #[inline(always)]
    pub fn cross_force(self, force: Self) -> Self {
        Self::new(
            self.angular.cross(force.angular) + self.linear.cross(force.linear),
            self.angular.cross(force.linear),
        )
    }
}

impl Add for SpatialVector {
    type Output = Self;

    #[inline(always)]
    fn add(self, rhs: Self) -> Self {
        Self::new(self.angular + rhs.angular, self.linear + rhs.linear)
    }
}

impl AddAssign for SpatialVector {
    #[inline(always)]
    fn add_assign(&mut self, rhs: Self) {
        *self = *self + rhs;
    }
}

impl Sub for SpatialVector {
    type Output = Self;

    #[inline(always)]
    fn sub(self, rhs: Self) -> Self {
        Self::new(self.angular - rhs.angular, self.linear - rhs.linear)
    }
}

impl Mul<f64> for SpatialVector {
    type Output = Self;

    #[inline(always)]
    fn mul(self, factor: f64) -> Self {
        Self::new(self.angular * factor, self.linear * factor)
    }
}

/// The position and orientation of a child frame in a parent frame.
#[derive(Clone, Copy, Debug)]
pub(super) struct Pose {
    /// Rotates vectors from the child frame to the parent frame.
    pub rotation: DMat3,
    /// The child's origin in the parent frame, in m.
    pub origin: DVec3,
}

impl Pose {
    pub const IDENTITY: Self = Self {
        rotation: DMat3::IDENTITY,
        origin: DVec3::ZERO,
    };

    /// Expresses in the parent frame a pose that is given in the child frame.
    pub fn pose_to_parent(&self, pose: &Self) -> Self {
        Self {
            rotation: self.rotation * pose.rotation,
            origin: self.point_to_parent(pose.origin),
        }
    }

    /// Expresses in the parent frame a point that is given in the child frame.
    pub fn point_to_parent(&self, point: DVec3) -> DVec3 {
        self.origin + self.rotation * point
    }

    /// Expresses in the child frame a motion that is given in the parent frame.
    #[inline(always)]
    pub fn motion_to_child(&self, motion: SpatialVector) -> SpatialVector {
        let to_child = self.rotation.transpose();
        let at_child_origin = motion.linear + motion.angular.cross(self.origin);
        SpatialVector::new(to_child * motion.angular, to_child * at_child_origin)
    }

    /// Expresses in the parent frame a force or momentum that is given in the child frame.
    #[inline(always)]
    pub fn force_to_parent(&self, force: SpatialVector) -> SpatialVector {
        let linear = self.rotation * force.linear;
        let angular = self.rotation * force.angular + self.origin.cross(linear);
        SpatialVector::new(angular, linear)
    }

    /// Expresses in the parent frame an inertia that is given in the child frame.
    #[inline(always)]
    pub fn inertia_to_parent(&self, inertia: &SpatialInertia) -> SpatialInertia {
        let rotate = |block: DMat3| self.rotation * block * self.rotation.transpose();
        let rotated_coupling = rotate(inertia.coupling);
        let linear = rotate(inertia.linear);
        let coupling = rotated_coupling + cross_columns(self.origin, linear);
        let angular = rotate(inertia.angular)
            + cross_columns(self.origin, rotated_coupling.transpose()).transpose()
            + cross_columns(self.origin, coupling.transpose());
        SpatialInertia {
            angular,
            coupling,
            linear,
        }
    }
}

/// The symmetric matrix `[angular, coupling; transpose(coupling), linear]`, which turns a velocity
/// into a momentum, or an acceleration into a force.
#[derive(Clone, Copy, Debug)]
pub(super) struct SpatialInertia {
    /// In kg m². For a rigid body this is the inertia tensor about the origin.
    pub angular: DMat3,
    /// In kg m. For a rigid body this is the cross-product matrix of the first moment of mass.
    pub coupling: DMat3,
    /// In kg. For a rigid body this is the mass times the identity.
    pub linear: DMat3,
}

impl SpatialInertia {
    pub const ZERO: Self = Self {
        angular: DMat3::ZERO,
        coupling: DMat3::ZERO,
        linear: DMat3::ZERO,
    };

    /// The inertia of a rigid body, whose `tensor` is about its centre of mass.
    #[inline]
    pub fn rigid_body(mass: f64, centre_of_mass: DVec3, tensor: DMat3) -> Self {
        let parallel_axis_term = DMat3::IDENTITY * centre_of_mass.length_squared()
            - outer_product(centre_of_mass, centre_of_mass);
        let mut inertia = Self {
            angular: tensor + parallel_axis_term * mass,
            coupling: DMat3::ZERO,
            linear: DMat3::IDENTITY * mass,
        };
        inertia.add_first_moment(centre_of_mass * mass);
        inertia
    }

    /// The inertia of a mass that is concentrated at `position`.
    #[inline]
    pub fn point_mass(mass: f64, position: DVec3) -> Self {
        Self::rigid_body(mass, position, DMat3::ZERO)
    }

    /// Adds to the first moment of mass, which is the mass times the centre of mass.
    #[inline(always)]
    pub fn add_first_moment(&mut self, moment: DVec3) {
        self.coupling += cross_columns(moment, DMat3::IDENTITY);
    }

    /// The mass, if this is the inertia of a rigid body.
    pub fn mass(&self) -> f64 {
        self.linear.x_axis.x
    }

    /// The first moment of mass, if this is the inertia of a rigid body.
    pub fn first_moment(&self) -> DVec3 {
        DVec3::new(
            self.coupling.y_axis.z,
            self.coupling.z_axis.x,
            self.coupling.x_axis.y,
        )
    }

    /// The momentum for a velocity, or the force for an acceleration.
    #[inline(always)]
    pub fn times(&self, motion: SpatialVector) -> SpatialVector {
        let linear = self.coupling.transpose() * motion.angular + self.linear * motion.linear;
        let angular = self.angular * motion.angular + self.coupling * motion.linear;
        SpatialVector::new(angular, linear)
    }

    /// Lets a coordinate (one degree of freedom, such as a joint) move freely, so that its inertia
    /// no longer resists an acceleration. `unit_momentum` is the momentum of that coordinate at a
    /// rate of 1, and `coordinate_inertia` is the torque or force that accelerates it at 1. In
    /// Featherstone's symbols: `I - U transpose(U) / D`.
    #[inline(always)]
    pub fn free_coordinate(&mut self, unit_momentum: SpatialVector, coordinate_inertia: f64) {
        let scaled = unit_momentum * coordinate_inertia.recip();
        self.angular -= outer_product(unit_momentum.angular, scaled.angular);
        self.coupling -= outer_product(unit_momentum.angular, scaled.linear);
        self.linear -= outer_product(unit_momentum.linear, scaled.linear);
    }

    /// The acceleration that `force` causes. The linear block is eliminated first, which leaves a
    /// 3 × 3 system for the angular part (the Schur complement).
    #[inline]
    pub fn solve(&self, force: SpatialVector) -> SpatialVector {
        let inverse_linear = self.linear.inverse();
        let elimination = self.coupling * inverse_linear;
        let schur_complement = self.angular - elimination * self.coupling.transpose();
        let angular = schur_complement.inverse() * (force.angular - elimination * force.linear);
        let linear = inverse_linear * (force.linear - self.coupling.transpose() * angular);
        SpatialVector::new(angular, linear)
    }

    /// Whether every motion has some kinetic energy, so that [`SpatialInertia::solve`] can work.
    pub fn is_positive_definite(&self) -> bool {
        if !is_positive_definite(self.linear) {
            return false;
        }
        let elimination = self.coupling * self.linear.inverse();
        is_positive_definite(self.angular - elimination * self.coupling.transpose())
    }
}

impl AddAssign for SpatialInertia {
    #[inline(always)]
    fn add_assign(&mut self, rhs: Self) {
        self.angular += rhs.angular;
        self.coupling += rhs.coupling;
        self.linear += rhs.linear;
    }
}

/// Sylvester's criterion: the determinant of each upper left block is positive.
fn is_positive_definite(matrix: DMat3) -> bool {
    let scale = trace(matrix);
    let second_minor = matrix.x_axis.x * matrix.y_axis.y - matrix.x_axis.y * matrix.y_axis.x;
    matrix.x_axis.x > 0.0
        && second_minor > 0.0
        && matrix.determinant() > SINGULAR_DETERMINANT * scale * scale * scale
}

/// The cross product of `vector` with each column of `matrix`.
#[inline(always)]
fn cross_columns(vector: DVec3, matrix: DMat3) -> DMat3 {
    DMat3::from_cols(
        vector.cross(matrix.x_axis),
        vector.cross(matrix.y_axis),
        vector.cross(matrix.z_axis),
    )
}

/// The matrix product of a column vector and a row vector.
#[inline(always)]
pub(super) fn outer_product(column: DVec3, row: DVec3) -> DMat3 {
    DMat3::from_cols(column * row.x, column * row.y, column * row.z)
}

/// The sum of the diagonal.
pub(super) fn trace(matrix: DMat3) -> f64 {
    matrix.x_axis.x + matrix.y_axis.y + matrix.z_axis.z
}

/// A rotation that takes the z axis to the unit vector `axis`.
pub(super) fn rotation_from_z_to(axis: DVec3) -> DMat3 {
    let x_axis = axis.any_orthonormal_vector();
    DMat3::from_cols(x_axis, axis.cross(x_axis), axis)
}
