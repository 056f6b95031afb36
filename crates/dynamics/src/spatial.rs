//! Spatial vectors and inertias, as in Featherstone's *Rigid Body Dynamics Algorithms* (2008), chapter 2.

use std::ops::{Add, AddAssign, Mul, Sub};

use glam::{DMat3, DVec3};

/// A motion (a rate, and the velocity at the origin) or a force (a moment about the origin, and a force).
#[derive(Clone, Copy, Debug, Default)]
pub struct Spatial {
    pub angular: DVec3,
    pub linear: DVec3,
}

impl Spatial {
    pub const ZERO: Self = Self::new(DVec3::ZERO, DVec3::ZERO);

    #[inline(always)]
    pub const fn new(angular: DVec3, linear: DVec3) -> Self {
        Self { angular, linear }
    }

    #[inline(always)]
    pub fn dot(self, other: Self) -> f64 {
        self.angular.dot(other.angular) + self.linear.dot(other.linear)
    }

    /// The rate of change of a motion that is carried along by this one.
    #[inline(always)]
    pub fn cross_motion(self, other: Self) -> Self {
        Self::new(
            self.angular.cross(other.angular),
            self.angular.cross(other.linear) + self.linear.cross(other.angular),
        )
    }

    /// The rate of change of a force or momentum that is carried along by this motion.
    #[inline(always)]
    pub fn cross_force(self, other: Self) -> Self {
        Self::new(
            self.angular.cross(other.angular) + self.linear.cross(other.linear),
            self.angular.cross(other.linear),
        )
    }
}

impl Add for Spatial {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self::new(self.angular + other.angular, self.linear + other.linear)
    }
}

impl AddAssign for Spatial {
    #[inline(always)]
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl Sub for Spatial {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self::new(self.angular - other.angular, self.linear - other.linear)
    }
}

impl Mul<f64> for Spatial {
    type Output = Self;

    #[inline(always)]
    fn mul(self, factor: f64) -> Self {
        Self::new(self.angular * factor, self.linear * factor)
    }
}

/// Where a frame lies in its parent.
#[derive(Clone, Copy, Debug)]
pub struct Pose {
    /// From the frame to its parent.
    pub rotation: DMat3,
    pub origin: DVec3,
}

impl Pose {
    pub const IDENTITY: Self = Self {
        rotation: DMat3::IDENTITY,
        origin: DVec3::ZERO,
    };

    /// The pose in this one's parent of what lies at `inner` in this one.
    pub fn then(&self, inner: &Self) -> Self {
        Self {
            rotation: self.rotation * inner.rotation,
            origin: self.point(inner.origin),
        }
    }

    pub fn point(&self, point: DVec3) -> DVec3 {
        self.origin + self.rotation * point
    }

    #[inline(always)]
    pub fn motion_inwards(&self, motion: Spatial) -> Spatial {
        let back = self.rotation.transpose();
        Spatial::new(
            back * motion.angular,
            back * (motion.linear + motion.angular.cross(self.origin)),
        )
    }

    #[inline(always)]
    pub fn force_outwards(&self, force: Spatial) -> Spatial {
        let linear = self.rotation * force.linear;
        Spatial::new(
            self.rotation * force.angular + self.origin.cross(linear),
            linear,
        )
    }

    #[inline(always)]
    pub fn inertia_outwards(&self, inertia: &Inertia) -> Inertia {
        let turned = |block: DMat3| self.rotation * block * self.rotation.transpose();
        let (coupling, linear) = (turned(inertia.coupling), turned(inertia.linear));
        let moved = coupling + cross(self.origin, linear);
        let angular = turned(inertia.angular)
            + cross(self.origin, coupling.transpose()).transpose()
            + cross(self.origin, moved.transpose());
        Inertia {
            angular,
            coupling: moved,
            linear,
        }
    }
}

/// The matrix of `vector` crossed with each column.
#[inline(always)]
fn cross(vector: DVec3, matrix: DMat3) -> DMat3 {
    DMat3::from_cols(
        vector.cross(matrix.x_axis),
        vector.cross(matrix.y_axis),
        vector.cross(matrix.z_axis),
    )
}

#[inline(always)]
pub fn outer(a: DVec3, b: DVec3) -> DMat3 {
    DMat3::from_cols(a * b.x, a * b.y, a * b.z)
}

/// A symmetric matrix from motion to momentum: `[angular, coupling; coupling', linear]`.
#[derive(Clone, Copy, Debug)]
pub struct Inertia {
    pub angular: DMat3,
    pub coupling: DMat3,
    pub linear: DMat3,
}

impl Inertia {
    pub const ZERO: Self = Self {
        angular: DMat3::ZERO,
        coupling: DMat3::ZERO,
        linear: DMat3::ZERO,
    };

    /// A rigid body's. `tensor` is about its centre of mass.
    #[inline]
    pub fn rigid(mass: f64, centre: DVec3, tensor: DMat3) -> Self {
        let shift = DMat3::IDENTITY * centre.length_squared() - outer(centre, centre);
        let mut inertia = Self {
            angular: tensor + shift * mass,
            coupling: DMat3::ZERO,
            linear: DMat3::IDENTITY * mass,
        };
        inertia.add_moment(centre * mass);
        inertia
    }

    /// Adds to the first moment of mass.
    #[inline(always)]
    pub fn add_moment(&mut self, moment: DVec3) {
        self.coupling += cross(moment, DMat3::IDENTITY);
    }

    /// A rigid body's mass, and its first moment.
    pub fn mass_and_moment(&self) -> (f64, DVec3) {
        (
            self.linear.x_axis.x,
            DVec3::new(
                self.coupling.y_axis.z,
                self.coupling.z_axis.x,
                self.coupling.x_axis.y,
            ),
        )
    }

    #[inline(always)]
    pub fn times(&self, motion: Spatial) -> Spatial {
        let linear = self.coupling.transpose() * motion.angular + self.linear * motion.linear;
        Spatial::new(
            self.angular * motion.angular + self.coupling * motion.linear,
            linear,
        )
    }

    /// Takes away what a free coordinate of that `coupling` and `mass` does not pass on.
    #[inline(always)]
    pub fn release(&mut self, coupling: Spatial, mass: f64) {
        let scaled = coupling * mass.recip();
        self.angular -= outer(coupling.angular, scaled.angular);
        self.coupling -= outer(coupling.angular, scaled.linear);
        self.linear -= outer(coupling.linear, scaled.linear);
    }

    /// The motion whose momentum is `force`.
    #[inline]
    pub fn solve(&self, force: Spatial) -> Spatial {
        let lightness = self.linear.inverse();
        let lever = self.coupling * lightness;
        let angular = (self.angular - lever * self.coupling.transpose()).inverse()
            * (force.angular - lever * force.linear);
        Spatial::new(
            angular,
            lightness * (force.linear - self.coupling.transpose() * angular),
        )
    }

    /// Whether every motion takes energy, by Sylvester's criterion.
    pub fn is_positive(&self) -> bool {
        let is_positive = |block: DMat3| {
            let (scale, minor) = (
                trace(block),
                block.x_axis.x * block.y_axis.y - block.x_axis.y * block.y_axis.x,
            );
            block.x_axis.x > 0.0
                && minor > 0.0
                && block.determinant() > 1e-18 * scale * scale * scale
        };
        is_positive(self.linear)
            && is_positive(
                self.angular - self.coupling * self.linear.inverse() * self.coupling.transpose(),
            )
    }
}

pub fn trace(matrix: DMat3) -> f64 {
    matrix.x_axis.x + matrix.y_axis.y + matrix.z_axis.z
}

impl AddAssign for Inertia {
    #[inline(always)]
    fn add_assign(&mut self, other: Self) {
        (self.angular, self.coupling, self.linear) = (
            self.angular + other.angular,
            self.coupling + other.coupling,
            self.linear + other.linear,
        );
    }
}
