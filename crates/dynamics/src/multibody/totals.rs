//! The mass, momentum and energy of a whole multibody.
//!
//! A *multibody* is a tree of rigid bodies. A body's *internal motions* are its balanced wheels and
//! its flexible modes (vibrations).

use glam::{DMat3, DVec3};

use super::spatial::{SpatialInertia, SpatialVector};
use super::{Multibody, StateLayout};
use crate::attitude::attitude_from_wxyz;

/// Sums over all the bodies, wheels, tanks and modes of a multibody.
pub struct Totals {
    /// The mass, in kg.
    pub mass: f64,
    /// The centre of mass, in m and in the root link's frame.
    pub centre_of_mass: DVec3,
    /// The inertia tensor about the centre of mass, in kg m² and in the root link's frame.
    pub inertia: DMat3,
    /// The linear momentum, in N s and in the inertial frame.
    pub momentum: DVec3,
    /// The angular momentum about the centre of mass, in N m s and in the inertial frame.
    pub angular_momentum: DVec3,
    /// The kinetic energy in the inertial frame, in J.
    pub kinetic_energy: f64,
    /// The energy in the joints' springs and the flexible modes, in J.
    pub potential_energy: f64,
    /// The acceleration that the loads give the centre of mass, in m/s² and in the inertial frame.
    pub acceleration: DVec3,
}

impl Multibody {
    /// Adds up the whole tree in `state`.
    pub fn totals(&mut self, state: &[f64]) -> Totals {
        // This puts each body's velocity, inertia and pose in `self.terms`.
        self.update_poses_in_root(state);
        let tree = &*self.tree;
        let rates = &state[self.layout.coordinate_rates..];

        // These sums are in the root's frame, and leave out the velocity of the root's origin.
        let mut inertia = SpatialInertia::ZERO;
        let mut momentum = SpatialVector::ZERO;
        let mut force = DVec3::ZERO;
        let mut relative_energy = 0.0;
        let bodies = tree.bodies.iter().zip(&self.terms);
        for ((body, terms), applied_force) in bodies.zip(&self.applied_forces) {
            let mut body_momentum = terms.inertia.times(terms.velocity);
            relative_energy += body_momentum.dot(terms.velocity) / 2.0;
            for motion in &tree.internal_motions[body.internal_motions.clone()] {
                let rate = rates[motion.coordinate];
                // `unit_momentum` is the motion's momentum at a rate of 1.
                body_momentum += motion.unit_momentum * rate;
                relative_energy +=
                    rate * (motion.unit_momentum.dot(terms.velocity) + motion.inertia * rate / 2.0);
            }
            inertia += terms.pose_in_root.inertia_to_parent(&terms.inertia);
            momentum += terms.pose_in_root.force_to_parent(body_momentum);
            force += terms.pose_in_root.rotation * applied_force.linear;
        }

        let mass = inertia.mass();
        let centre_of_mass = inertia.first_moment() / mass;
        let attitude = attitude_from_wxyz(&state[StateLayout::ATTITUDE..]);
        let root_velocity = DVec3::from_slice(&state[self.layout.velocity..]);
        let relative_momentum = attitude * momentum.linear;
        let springs = tree
            .coordinates
            .iter()
            .zip(&state[StateLayout::COORDINATES..]);
        Totals {
            mass,
            centre_of_mass,
            inertia: inertia.angular - SpatialInertia::point_mass(mass, centre_of_mass).angular,
            momentum: relative_momentum + root_velocity * mass,
            angular_momentum: attitude * (momentum.angular - centre_of_mass.cross(momentum.linear)),
            kinetic_energy: relative_energy
                + root_velocity.dot(relative_momentum + root_velocity * (mass / 2.0)),
            potential_energy: springs
                .map(|(coordinate, &position)| coordinate.potential_energy(position))
                .sum(),
            acceleration: attitude * force / mass,
        }
    }
}
