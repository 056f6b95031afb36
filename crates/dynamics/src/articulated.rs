//! The articulated-body algorithm on a floating base (Featherstone 2008, tables 9.2 and 9.4), linear in the bodies.
//!
//! It works in the inertial frame in which the root's origin is at rest for the instant, so that a craft's speed costs
//! no precision.

use glam::{DMat3, DVec3};

use super::multibody::{Layout, Multibody};
use super::spatial::{Inertia, Pose, Spatial};
use super::tree::Coordinate;

/// The rate, in rad/s or m/s, at which a joint's friction has reached half of its full value.
const SLIP_RATE: f64 = 0.01;

/// What is worked out for a body, in its own frame.
#[derive(Clone)]
pub(super) struct Work {
    pose: Pose,
    pub in_root: Pose,
    pub velocity: Spatial,
    /// The acceleration that its joint's rate alone gives it.
    drift: Spatial,
    /// Its own at first, and then with all that it carries.
    pub inertia: Inertia,
    bias: Spatial,
    /// The inertia's column for its joint, and that column's own entry.
    column: Spatial,
    pub pivot: f64,
    /// What is left of the joint's effort to accelerate it.
    surplus: f64,
    acceleration: Spatial,
}

impl Work {
    pub const NEW: Self = Self {
        pose: Pose::IDENTITY,
        in_root: Pose::IDENTITY,
        velocity: Spatial::ZERO,
        drift: Spatial::ZERO,
        inertia: Inertia::ZERO,
        bias: Spatial::ZERO,
        column: Spatial::ZERO,
        pivot: 0.0,
        surplus: 0.0,
        acceleration: Spatial::ZERO,
    };
}

impl Coordinate {
    /// The motion that a rate gives.
    #[inline(always)]
    fn motion(&self, rate: f64) -> Spatial {
        let along = DVec3::new(0.0, 0.0, rate);
        if self.is_prismatic {
            Spatial::new(DVec3::ZERO, along)
        } else {
            Spatial::new(along, DVec3::ZERO)
        }
    }

    /// The part of a force that works on it.
    #[inline(always)]
    fn share(&self, force: Spatial) -> f64 {
        if self.is_prismatic {
            force.linear.z
        } else {
            force.angular.z
        }
    }

    #[inline(always)]
    fn passive(&self, angle: f64, rate: f64) -> f64 {
        let friction = if self.friction == 0.0 {
            0.0
        } else {
            self.friction * rate / (rate.abs() + SLIP_RATE)
        };
        -self.stiffness * (angle - self.rest) - self.damping * rate - friction
    }
}

impl Multibody {
    /// Finds each body's pose in its parent, its velocity and its own inertia.
    #[inline(always)]
    fn move_bodies(&mut self, state: &[f64]) {
        let (tree, work, layout) = (&*self.tree, &mut self.work[..], self.layout);
        work[0].velocity = Spatial::new(DVec3::from_slice(&state[layout.omega..]), DVec3::ZERO);
        work[0].inertia = tree.bodies[0].inertia;
        for (position, body) in tree.bodies.iter().enumerate().skip(1) {
            let (joint, angle) = (
                &tree.coordinates[body.coordinate],
                state[Layout::ANGLES + body.coordinate],
            );
            let (
                DMat3 {
                    x_axis: x,
                    y_axis: y,
                    z_axis: z,
                },
                mut pose,
            ) = (body.pose.rotation, body.pose);
            if joint.is_prismatic {
                pose.origin += z * angle;
            } else {
                let (sine, cosine) = libm::sincos(angle);
                pose.rotation = DMat3::from_cols(x * cosine + y * sine, y * cosine - x * sine, z);
            }
            let relative = joint.motion(state[layout.rates + body.coordinate]);
            let velocity = pose.motion_inwards(work[body.parent].velocity) + relative;
            let own = &mut work[position];
            (own.pose, own.velocity, own.drift, own.inertia) = (
                pose,
                velocity,
                velocity.cross_motion(relative),
                body.inertia,
            );
        }
        for (&(body, point), &mass) in tree.tanks.iter().zip(&state[layout.masses..]) {
            work[body].inertia += Inertia::rigid(mass, point, DMat3::ZERO);
        }
        // A mode that has moved has moved the centre of mass.
        for mode in tree
            .passengers
            .iter()
            .filter(|it| it.coordinate >= tree.joints)
        {
            work[mode.body]
                .inertia
                .add_moment(mode.coupling.linear * state[Layout::ANGLES + mode.coordinate]);
        }
    }

    /// Like [`Multibody::move_bodies`], with each one's pose in the root too.
    pub(super) fn place_bodies(&mut self, state: &[f64]) {
        self.move_bodies(state);
        for (position, body) in self.tree.bodies.iter().enumerate().skip(1) {
            self.work[position].in_root = self.work[body.parent]
                .in_root
                .then(&self.work[position].pose);
        }
    }

    /// Gives the root's acceleration, and leaves those of the coordinates in `accelerations`.
    #[inline]
    pub(super) fn accelerate(&mut self, state: &[f64], accelerations: &mut [f64]) -> Spatial {
        self.move_bodies(state);
        let (tree, work, inputs) = (&*self.tree, &mut self.work[..], &self.inputs);
        let (angles, rates) = (&state[Layout::ANGLES..], &state[self.layout.rates..]);
        let effort = |index: usize| {
            inputs.efforts[index] + tree.coordinates[index].passive(angles[index], rates[index])
        };
        let given = |index: usize| match tree.coordinates[index].is_prescribed {
            true => Some(inputs.efforts[index]),
            false => (inputs.stops[index] != 0).then_some(0.0),
        };
        for ((body, own), applied) in tree.bodies.iter().zip(&mut *work).zip(&self.applied) {
            let (Spatial { angular, linear }, mut bias) = (own.velocity, Spatial::ZERO - *applied);
            let mut momentum = own.inertia.times(own.velocity);
            for passenger in &tree.passengers[body.passengers.clone()] {
                let (index, carried) = (
                    passenger.coordinate,
                    passenger.coupling * rates[passenger.coordinate],
                );
                let force = effort(index) - passenger.coupling.linear.dot(angular.cross(linear));
                accelerations[index] = force;
                momentum += carried;
                bias += passenger.coupling * (force / passenger.mass);
                bias += Spatial::new(carried.linear.cross(linear), angular.cross(carried.linear));
                own.inertia.release(passenger.coupling, passenger.mass);
            }
            own.bias = bias + own.velocity.cross_force(momentum);
        }
        for (position, body) in tree.bodies.iter().enumerate().skip(1).rev() {
            let (joint, own) = (&tree.coordinates[body.coordinate], &mut work[position]);
            let (
                mut inertia,
                Inertia {
                    angular,
                    coupling,
                    linear,
                },
            ) = (own.inertia, &own.inertia);
            own.column = if joint.is_prismatic {
                Spatial::new(coupling.z_axis, linear.z_axis)
            } else {
                Spatial::new(angular.z_axis, coupling.row(2))
            };
            own.pivot = joint.share(own.column);
            let push = given(body.coordinate).unwrap_or_else(|| {
                own.surplus = effort(body.coordinate) - joint.share(own.bias);
                inertia.release(own.column, own.pivot);
                own.surplus / own.pivot
            });
            let (pose, bias) = (
                own.pose,
                own.bias + inertia.times(own.drift) + own.column * push,
            );
            work[body.parent].inertia += pose.inertia_outwards(&inertia);
            work[body.parent].bias += pose.force_outwards(bias);
        }
        work[0].acceleration = work[0].inertia.solve(Spatial::ZERO - work[0].bias);
        for (position, body) in tree.bodies.iter().enumerate().skip(1) {
            let carried = work[position]
                .pose
                .motion_inwards(work[body.parent].acceleration)
                + work[position].drift;
            let own = &mut work[position];
            let acceleration = given(body.coordinate)
                .unwrap_or_else(|| (own.surplus - own.column.dot(carried)) / own.pivot);
            (own.acceleration, accelerations[body.coordinate]) = (
                carried + tree.coordinates[body.coordinate].motion(acceleration),
                acceleration,
            );
        }
        for passenger in &tree.passengers {
            let own = &mut accelerations[passenger.coordinate];
            *own =
                (*own - passenger.coupling.dot(work[passenger.body].acceleration)) / passenger.mass;
        }
        work[0].acceleration
    }

    /// The effort with which a stop holds a body's joint, once [`Multibody::accelerate`] has run.
    pub(super) fn reaction(&self, body: usize, state: &[f64]) -> f64 {
        let (own, index) = (&self.work[body], self.tree.bodies[body].coordinate);
        let joint = &self.tree.coordinates[index];
        own.column.dot(own.acceleration) + joint.share(own.bias)
            - self.inputs.efforts[index]
            - joint.passive(state[Layout::ANGLES + index], 0.0)
    }
}
