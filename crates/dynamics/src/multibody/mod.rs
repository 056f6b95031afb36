//! A tree of rigid bodies whose root floats freely, as a system of differential equations.
//!
//! The links and joints come from a URDF file, and a [`MultibodySpec`] adds the rest:
//!
//! - A *coordinate* is a joint that moves or a flexible mode, and an *effort* is the torque or
//!   force that drives it.
//! - A *mount* is a frame on a link, where a device senses the motion or applies a load.
//! - A *tank* is a point mass that can drain.
//!
//! There is no gravity, because the inertial frame falls freely with the craft.

mod articulated;
mod coordinate;
mod inputs;
mod spatial;
mod spec;
mod stops;
mod totals;
mod tree;

use std::sync::Arc;

use flatsat_base::{Error, Result, refuse};
use flatsat_formats::urdf::Link;
use glam::{DQuat, DVec3};

use self::articulated::BodyTerms;
pub use self::coordinate::Coordinate;
pub use self::inputs::{Inputs, Load};
use self::spatial::SpatialVector;
pub use self::spec::{JointSpec, ModeSpec, MountSpec, MultibodySpec, TankSpec};
use self::stops::Contact;
pub use self::totals::Totals;
use self::tree::{ROOT, Tree};
use crate::System;
use crate::attitude::{attitude_from_wxyz, to_wxyz};

/// The index at which each quantity starts in a multibody's state vector. The three constants come
/// first, and then the fields in their order, so that all the velocities lie together at the end.
#[derive(Clone, Copy)]
pub struct StateLayout {
    /// The mass of each tank, in kg.
    pub tank_masses: usize,
    /// The velocity of the root link's origin, in m/s and in the inertial frame.
    pub velocity: usize,
    /// The root link's angular velocity, in rad/s and in its own frame.
    pub angular_velocity: usize,
    /// The rate of each coordinate.
    pub coordinate_rates: usize,
    /// The length of the whole state vector.
    pub len: usize,
}

impl StateLayout {
    /// The position of the root link's origin, in m and in the inertial frame.
    pub const POSITION: usize = 0;
    /// The root link's attitude, as `[w, x, y, z]`.
    pub const ATTITUDE: usize = 3;
    /// The position of each coordinate.
    pub const COORDINATES: usize = 7;

    fn of(tree: &Tree) -> Self {
        let tank_masses = Self::COORDINATES + tree.coordinates.len();
        let velocity = tank_masses + tree.tanks.len();
        let angular_velocity = velocity + 3;
        let coordinate_rates = angular_velocity + 3;
        let len = coordinate_rates + tree.coordinates.len();
        Self {
            tank_masses,
            velocity,
            angular_velocity,
            coordinate_rates,
            len,
        }
    }
}

/// How a mount is turning.
pub struct MountMotion {
    /// The rotation from the mount's frame to the inertial frame.
    pub attitude: DQuat,
    /// The angular velocity, in rad/s and in the mount's frame.
    pub angular_velocity: DVec3,
}

/// The equations of motion of a tree of bodies. The state vector is kept by the caller.
#[derive(Clone)]
pub struct Multibody {
    tree: Arc<Tree>,
    layout: StateLayout,
    inputs: Inputs,
    /// For each body, the sum of the loads on its mounts, in the body's frame.
    applied_forces: Vec<SpatialVector>,
    /// For each body, the working values of the articulated-body algorithm.
    terms: Vec<BodyTerms>,
    /// Room for two vectors of rates, so that a joint's meeting its end stop allocates nothing.
    rates_buffer: Vec<f64>,
}

impl Multibody {
    /// Builds a multibody, and returns it with its first state, in which the root is at rest at the
    /// origin. `links` must have the root first, and every other link after its parent.
    pub fn new(links: &[Link], spec: &MultibodySpec) -> Result<(Self, Vec<f64>)> {
        let tree = Tree::new(links, spec)?;
        let layout = StateLayout::of(&tree);
        let mut state = vec![0.0; layout.len];
        let mut inputs = Inputs {
            efforts: vec![0.0; tree.coordinates.len()],
            loads: Vec::new(),
            mass_rates: vec![0.0; tree.tanks.len()],
            contacts: vec![Contact::Free; tree.coordinates.len()],
        };
        state[StateLayout::ATTITUDE..StateLayout::COORDINATES]
            .copy_from_slice(&to_wxyz(DQuat::IDENTITY));
        for (index, joint) in tree.coordinates[..tree.joint_count].iter().enumerate() {
            if let Some(joint_spec) = spec.joints.get(&joint.name) {
                state[StateLayout::COORDINATES + index] = joint_spec.angle;
                state[layout.coordinate_rates + index] = joint_spec.rate;
                inputs.efforts[index] = joint_spec.acceleration.unwrap_or(joint_spec.torque);
            }
        }
        for (index, tank) in spec.tanks.values().enumerate() {
            state[layout.tank_masses + index] = tank.mass;
        }
        for (_, mount) in &spec.mounts {
            inputs.loads.push(Load {
                force: mount.force,
                torque: mount.torque,
            });
        }
        let mut multibody = Self {
            applied_forces: vec![SpatialVector::ZERO; tree.bodies.len()],
            terms: vec![BodyTerms::AT_REST; tree.bodies.len()],
            rates_buffer: vec![0.0; 2 * layout.len],
            tree: Arc::new(tree),
            layout,
            inputs,
        };
        multibody.update_applied_forces();
        multibody.check_inertias(links, &state)?;
        Ok((multibody, state))
    }

    /// Refuses a tree in which some motion has no inertia, as its acceleration would be infinite.
    fn check_inertias(&mut self, links: &[Link], state: &[f64]) -> Result<()> {
        // The rates are not wanted, but working them out leaves the inertias in `self.terms`.
        self.rates(0.0, state, &mut vec![0.0; state.len()]);
        // A body without inertia makes the inertias of its ancestors invalid too. The leaves are
        // checked first, so that the error names the body that is at fault.
        for (index, body) in self.tree.bodies.iter().enumerate().rev() {
            let terms = &self.terms[index];
            let has_inertia = if index == ROOT {
                terms.inertia.is_positive_definite()
            } else {
                self.tree.coordinates[body.joint].is_prescribed || terms.joint_inertia > 0.0
            };
            if !has_inertia {
                let link = &links[body.first_link];
                let message = format!(
                    "link `{}`: with all that it carries, it has too little mass or inertia for \
                     its joints and modes",
                    link.name
                );
                return Err(Error::new(message).or_at(&link.location));
            }
        }
        Ok(())
    }

    /// Where each quantity lies in the state vector.
    #[inline]
    pub fn layout(&self) -> StateLayout {
        self.layout
    }

    /// The joints that move, followed by the flexible modes.
    #[inline]
    pub fn coordinates(&self) -> &[Coordinate] {
        &self.tree.coordinates
    }

    /// The joints that move, which are the first coordinates.
    pub fn joints(&self) -> &[Coordinate] {
        &self.tree.coordinates[..self.tree.joint_count]
    }

    /// What acts on the multibody at present.
    #[inline]
    pub fn inputs(&self) -> &Inputs {
        &self.inputs
    }

    /// Replaces the inputs with saved ones. Fails if those are of a different tree.
    pub fn restore_inputs(&mut self, saved: Inputs) -> Result<()> {
        if !self.inputs.has_shape_of(&saved) {
            refuse!("the state has other joints, mounts or tanks");
        }
        self.inputs = saved;
        self.update_applied_forces();
        Ok(())
    }

    /// Sets the torque or force on a coordinate. A *prescribed* coordinate is driven by its
    /// acceleration instead, and for such a one this sets the acceleration.
    #[inline]
    pub fn set_effort(&mut self, coordinate: usize, effort: f64) {
        self.inputs.efforts[coordinate] = effort;
    }

    /// Sets the rate at which a tank's mass changes, in kg/s.
    pub fn set_mass_rate(&mut self, tank: usize, mass_rate: f64) {
        self.inputs.mass_rates[tank] = mass_rate;
    }

    /// Changes the load on a mount.
    pub fn change_load(&mut self, mount: usize, change: impl FnOnce(&mut Load)) {
        change(&mut self.inputs.loads[mount]);
        self.update_applied_forces();
    }

    fn update_applied_forces(&mut self) {
        self.applied_forces.fill(SpatialVector::ZERO);
        for (mount, load) in self.tree.mounts.iter().zip(&self.inputs.loads) {
            let in_mount_frame = SpatialVector::new(load.torque.into(), load.force.into());
            self.applied_forces[mount.body] += mount.pose_in_body.force_to_parent(in_mount_frame);
        }
    }

    /// The attitude and angular velocity that a mount has in `state`.
    pub fn mount_motion(&mut self, state: &[f64], mount: usize) -> MountMotion {
        self.update_poses_in_root(state);
        let mount = self.tree.mounts[mount];
        let body = &self.terms[mount.body];
        let mount_to_body = mount.pose_in_body.rotation;
        let mount_to_root = DQuat::from_mat3(&(body.pose_in_root.rotation * mount_to_body));
        MountMotion {
            attitude: attitude_from_wxyz(&state[StateLayout::ATTITUDE..]) * mount_to_root,
            angular_velocity: mount_to_body.transpose() * body.velocity.angular,
        }
    }
}

impl System for Multibody {
    #[inline]
    fn rates(&mut self, _time: f64, state: &[f64], rates: &mut [f64]) {
        let layout = self.layout;
        let root_acceleration = self.accelerate(state, &mut rates[layout.coordinate_rates..]);

        // Within a step the quaternion is not quite of length 1. The integrator needs the rate of
        // that very quaternion, so it is not normalised here.
        let [w, x, y, z] = std::array::from_fn(|part| state[StateLayout::ATTITUDE + part]);
        let attitude = DQuat::from_xyzw(x, y, z, w);
        let omega = DVec3::from_slice(&state[layout.angular_velocity..]);
        let attitude_rate = attitude * DQuat::from_xyzw(omega.x, omega.y, omega.z, 0.0) * 0.5;
        let inertial_acceleration = attitude * root_acceleration.linear / attitude.length_squared();

        rates[StateLayout::POSITION..StateLayout::ATTITUDE]
            .copy_from_slice(&state[layout.velocity..layout.angular_velocity]);
        rates[StateLayout::ATTITUDE..StateLayout::COORDINATES]
            .copy_from_slice(&to_wxyz(attitude_rate));
        rates[StateLayout::COORDINATES..layout.tank_masses]
            .copy_from_slice(&state[layout.coordinate_rates..]);
        rates[layout.tank_masses..layout.velocity].copy_from_slice(&self.inputs.mass_rates);
        inertial_acceleration.write_to_slice(&mut rates[layout.velocity..]);
        root_acceleration
            .angular
            .write_to_slice(&mut rates[layout.angular_velocity..]);
    }

    /// An event is a joint's meeting or leaving one of its end stops.
    #[inline]
    fn is_past_event(&mut self, state: &[f64]) -> bool {
        self.tree.has_limits && self.find_contact_change(state).is_some()
    }

    fn handle_event(&mut self, state: &mut [f64]) {
        if let Some(change) = self.find_contact_change(state) {
            self.apply_contact_change(&change, state);
        }
    }

    #[inline]
    fn enforce_constraints(&mut self, state: &mut [f64]) {
        let attitude = &mut state[StateLayout::ATTITUDE..StateLayout::COORDINATES];
        let normalised = to_wxyz(attitude_from_wxyz(attitude));
        attitude.copy_from_slice(&normalised);
        for mass in &mut state[self.layout.tank_masses..self.layout.velocity] {
            *mass = mass.max(0.0);
        }
    }
}
