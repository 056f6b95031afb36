//! The articulated-body algorithm on a floating base (Featherstone 2008, tables 9.2 and 9.4). It
//! finds every acceleration in a time that is proportional to the number of bodies.
//!
//! A body's *articulated inertia* is the inertia that it seems to have with all its descendants
//! hanging from it on free joints. Its *bias force* is the force that would keep it from
//! accelerating. The algorithm goes over the tree three times:
//!
//! 1. From the root outwards, it finds each body's velocity, own inertia and own bias force.
//! 2. From the leaves inwards, it adds each body's articulated inertia and bias force to the
//!    parent's.
//! 3. From the root outwards, it finds each body's acceleration from the parent's.
//!
//! Velocities are measured in the inertial frame in which the root's origin is at rest for the
//! instant, so that the craft's speed costs no precision.
//!
//! A *coordinate* is a joint that moves or a flexible mode (a vibration of a body). Its *effort* is
//! the torque or force that drives it. An *internal motion* moves mass within one body: it is a
//! flexible mode, or a balanced wheel. A *stop* is the hard limit of a joint's travel.

use glam::{DMat3, DVec3};

use super::spatial::{Pose, SpatialInertia, SpatialVector};
use super::tree::ROOT;
use super::{Multibody, StateLayout};

/// What the algorithm works out for one body, in that body's frame. The symbols are Featherstone's.
#[derive(Clone)]
pub(super) struct BodyTerms {
    pose_in_parent: Pose,
    /// Only [`Multibody::update_poses_in_root`] sets this, as the accelerations do not need it.
    pub pose_in_root: Pose,
    pub velocity: SpatialVector,
    /// The Coriolis and centripetal acceleration that the joint's rate gives the body (c).
    velocity_product: SpatialVector,
    /// The body's own inertia after the first pass, and its articulated inertia after the second.
    pub inertia: SpatialInertia,
    /// The body's own bias force after the first pass, and with its descendants after the second
    /// (p).
    bias_force: SpatialVector,
    /// The momentum of the articulated inertia when the joint moves at a rate of 1 (U).
    joint_unit_momentum: SpatialVector,
    /// The articulated inertia about or along the joint's axis (D).
    pub joint_inertia: f64,
    /// The joint's effort, less the part that balances the bias force (u).
    net_effort: f64,
    acceleration: SpatialVector,
}

impl BodyTerms {
    pub const AT_REST: Self = Self {
        pose_in_parent: Pose::IDENTITY,
        pose_in_root: Pose::IDENTITY,
        velocity: SpatialVector::ZERO,
        velocity_product: SpatialVector::ZERO,
        inertia: SpatialInertia::ZERO,
        bias_force: SpatialVector::ZERO,
        joint_unit_momentum: SpatialVector::ZERO,
        joint_inertia: 0.0,
        net_effort: 0.0,
        acceleration: SpatialVector::ZERO,
    };
}

impl Multibody {
    /// Returns the root's acceleration in its own frame, and writes that of each coordinate into
    /// `accelerations`.
    #[inline]
    pub(super) fn accelerate(&mut self, state: &[f64], accelerations: &mut [f64]) -> SpatialVector {
        self.update_velocities(state);
        self.update_own_inertias(state);
        // Until the last pass, `accelerations` holds the effort of each internal motion (a flexible
        // mode or a balanced wheel).
        self.update_own_bias_forces(state, accelerations);
        self.articulate_inwards(state);
        self.accelerate_outwards(accelerations);
        self.terms[ROOT].acceleration
    }

    /// Finds each body's velocity, own inertia and pose in the root's frame.
    pub(super) fn update_poses_in_root(&mut self, state: &[f64]) {
        self.update_velocities(state);
        self.update_own_inertias(state);
        for (index, body) in self.tree.bodies.iter().enumerate().skip(1) {
            let parent_in_root = &self.terms[body.parent].pose_in_root;
            self.terms[index].pose_in_root =
                parent_in_root.pose_to_parent(&self.terms[index].pose_in_parent);
        }
    }

    /// Finds each body's pose in its parent, its velocity and its velocity product.
    #[inline(always)]
    fn update_velocities(&mut self, state: &[f64]) {
        let tree = &*self.tree;
        let terms = &mut self.terms[..];
        let root_angular_velocity = DVec3::from_slice(&state[self.layout.angular_velocity..]);
        terms[ROOT].velocity = SpatialVector::new(root_angular_velocity, DVec3::ZERO);
        for (index, body) in tree.bodies.iter().enumerate().skip(1) {
            let joint = &tree.coordinates[body.joint];
            let position = state[StateLayout::COORDINATES + body.joint];
            let mut pose = body.zero_pose;
            if joint.is_prismatic {
                pose.origin += pose.rotation.z_axis * position;
            } else {
                pose.rotation = turned_about_z(pose.rotation, position);
            }
            let joint_velocity =
                joint.relative_motion(state[self.layout.coordinate_rates + body.joint]);
            let velocity = pose.motion_to_child(terms[body.parent].velocity) + joint_velocity;
            let body_terms = &mut terms[index];
            body_terms.pose_in_parent = pose;
            body_terms.velocity = velocity;
            body_terms.velocity_product = velocity.cross_motion(joint_velocity);
        }
    }

    /// Finds each body's own inertia, with the propellant that it holds and its modes deflected.
    #[inline(always)]
    fn update_own_inertias(&mut self, state: &[f64]) {
        let tree = &*self.tree;
        let terms = &mut self.terms[..];
        for (body, body_terms) in tree.bodies.iter().zip(&mut *terms) {
            body_terms.inertia = body.inertia;
        }
        for (tank, &mass) in tree.tanks.iter().zip(&state[self.layout.tank_masses..]) {
            terms[tank.body].inertia += SpatialInertia::point_mass(mass, tank.position_in_body);
        }
        for motion in &tree.internal_motions {
            // A deflected mode has moved the centre of mass, which a balanced wheel never does.
            // The modes are numbered after the joints.
            let is_mode = motion.coordinate >= tree.joint_count;
            if is_mode {
                let displacement = state[StateLayout::COORDINATES + motion.coordinate];
                terms[motion.body]
                    .inertia
                    .add_first_moment(motion.unit_momentum.linear * displacement);
            }
        }
    }

    /// Finds each body's own bias force. It also takes out of the body's inertia the part that its
    /// internal motions leave free, such as a wheel's inertia about its own axis. Writes the effort
    /// of each internal motion into `efforts`.
    #[inline(always)]
    fn update_own_bias_forces(&mut self, state: &[f64], efforts: &mut [f64]) {
        let tree = &*self.tree;
        let positions = &state[StateLayout::COORDINATES..];
        let rates = &state[self.layout.coordinate_rates..];
        let bodies = tree.bodies.iter().zip(&mut self.terms);
        for ((body, terms), applied_force) in bodies.zip(&self.applied_forces) {
            let SpatialVector {
                angular: angular_velocity,
                linear: linear_velocity,
            } = terms.velocity;
            let mut bias_force = SpatialVector::ZERO - *applied_force;
            let mut momentum = terms.inertia.times(terms.velocity);
            for motion in &tree.internal_motions[body.internal_motions.clone()] {
                let index = motion.coordinate;
                // This is the effort of the spring, the damper and friction.
                let passive_effort =
                    tree.coordinates[index].passive_effort(positions[index], rates[index]);
                let inertial_effort = motion
                    .unit_momentum
                    .linear
                    .dot(angular_velocity.cross(linear_velocity));
                let effort = self.inputs.efforts[index] + passive_effort - inertial_effort;
                efforts[index] = effort;
                let internal_momentum = motion.unit_momentum * rates[index];
                momentum += internal_momentum;
                bias_force += motion.unit_momentum * (effort / motion.inertia);
                // A mode's linear momentum is the rate of the body's first moment of mass, so the
                // body's inertia is changing.
                bias_force += SpatialVector::new(
                    internal_momentum.linear.cross(linear_velocity),
                    angular_velocity.cross(internal_momentum.linear),
                );
                terms
                    .inertia
                    .free_coordinate(motion.unit_momentum, motion.inertia);
            }
            terms.bias_force = bias_force + terms.velocity.cross_force(momentum);
        }
    }

    /// The second pass: adds to each parent the inertia and bias force that pass through a joint.
    #[inline(always)]
    fn articulate_inwards(&mut self, state: &[f64]) {
        let tree = &*self.tree;
        let terms = &mut self.terms[..];
        for (index, body) in tree.bodies.iter().enumerate().skip(1).rev() {
            let joint = &tree.coordinates[body.joint];
            let child = &mut terms[index];
            child.joint_unit_momentum = joint.unit_momentum(&child.inertia);
            child.joint_inertia = joint.effort_in(child.joint_unit_momentum);
            // A joint's acceleration is known if its motion is prescribed or a stop holds it. It
            // then passes on the whole inertia, as a fixed joint would.
            let mut passed_inertia = child.inertia;
            let joint_acceleration = match self.inputs.known_acceleration(joint, body.joint) {
                Some(acceleration) => acceleration,
                None => {
                    let position = state[StateLayout::COORDINATES + body.joint];
                    let rate = state[self.layout.coordinate_rates + body.joint];
                    let effort =
                        self.inputs.efforts[body.joint] + joint.passive_effort(position, rate);
                    child.net_effort = effort - joint.effort_in(child.bias_force);
                    passed_inertia.free_coordinate(child.joint_unit_momentum, child.joint_inertia);
                    child.net_effort / child.joint_inertia
                }
            };
            let passed_force = child.bias_force
                + passed_inertia.times(child.velocity_product)
                + child.joint_unit_momentum * joint_acceleration;
            let pose = child.pose_in_parent;
            let parent = &mut terms[body.parent];
            parent.inertia += pose.inertia_to_parent(&passed_inertia);
            parent.bias_force += pose.force_to_parent(passed_force);
        }
    }

    /// The third pass: finds the acceleration of each body and each coordinate. On entry,
    /// `accelerations` holds the effort of each internal motion.
    #[inline(always)]
    fn accelerate_outwards(&mut self, accelerations: &mut [f64]) {
        let tree = &*self.tree;
        let terms = &mut self.terms[..];
        let root = &mut terms[ROOT];
        root.acceleration = root.inertia.solve(SpatialVector::ZERO - root.bias_force);
        for (index, body) in tree.bodies.iter().enumerate().skip(1) {
            let joint = &tree.coordinates[body.joint];
            let parent_acceleration = terms[body.parent].acceleration;
            let child = &mut terms[index];
            // The acceleration that the child would have if its joint kept its rate.
            let inherited =
                child.pose_in_parent.motion_to_child(parent_acceleration) + child.velocity_product;
            let joint_acceleration = match self.inputs.known_acceleration(joint, body.joint) {
                Some(acceleration) => acceleration,
                None => {
                    (child.net_effort - child.joint_unit_momentum.dot(inherited))
                        / child.joint_inertia
                }
            };
            child.acceleration = inherited + joint.relative_motion(joint_acceleration);
            accelerations[body.joint] = joint_acceleration;
        }
        for motion in &tree.internal_motions {
            let effort = accelerations[motion.coordinate];
            let reaction = motion.unit_momentum.dot(terms[motion.body].acceleration);
            accelerations[motion.coordinate] = (effort - reaction) / motion.inertia;
        }
    }

    /// The effort with which a stop holds the joint of a body. [`Multibody::accelerate`] must have
    /// run on the same state.
    pub(super) fn stop_effort(&self, body: usize, state: &[f64]) -> f64 {
        let terms = &self.terms[body];
        let index = self.tree.bodies[body].joint;
        let joint = &self.tree.coordinates[index];
        let needed_effort =
            terms.joint_unit_momentum.dot(terms.acceleration) + joint.effort_in(terms.bias_force);
        let spring_effort = joint.passive_effort(state[StateLayout::COORDINATES + index], 0.0);
        needed_effort - self.inputs.efforts[index] - spring_effort
    }
}

/// The axes of a frame after it has turned by `angle` about its own z axis.
#[inline(always)]
fn turned_about_z(axes: DMat3, angle: f64) -> DMat3 {
    let (sine, cosine) = libm::sincos(angle);
    let DMat3 {
        x_axis,
        y_axis,
        z_axis,
    } = axes;
    DMat3::from_cols(
        x_axis * cosine + y_axis * sine,
        y_axis * cosine - x_axis * sine,
        z_axis,
    )
}
