//! What a whole tree adds up to.

use glam::{DMat3, DVec3};

use super::multibody::{Layout, Multibody};
use super::quaternion;
use super::spatial::{Inertia, Spatial};

pub struct Totals {
    pub mass: f64,
    /// In the root's frame.
    pub centre: DVec3,
    /// About the centre of mass, in the root's frame.
    pub tensor: DMat3,
    /// In the inertial frame; the angular one is about the centre of mass.
    pub momentum: DVec3,
    pub angular_momentum: DVec3,
    pub kinetic_energy: f64,
    /// That of springs and modes.
    pub potential_energy: f64,
    /// What the loads give the centre of mass, in the inertial frame.
    pub acceleration: DVec3,
}

impl Multibody {
    pub fn totals(&mut self, state: &[f64]) -> Totals {
        self.place_bodies(state);
        let (tree, rates) = (&*self.tree, &state[self.layout.rates..]);
        let (mut inertia, mut momentum, mut force, mut energy) =
            (Inertia::ZERO, Spatial::ZERO, DVec3::ZERO, 0.0);
        for ((body, own), applied) in tree.bodies.iter().zip(&self.work).zip(&self.applied) {
            let mut held = own.inertia.times(own.velocity);
            energy += held.dot(own.velocity) / 2.0;
            for passenger in &tree.passengers[body.passengers.clone()] {
                let rate = rates[passenger.coordinate];
                held += passenger.coupling * rate;
                energy +=
                    rate * (passenger.coupling.dot(own.velocity) + passenger.mass * rate / 2.0);
            }
            inertia += own.in_root.inertia_outwards(&own.inertia);
            momentum += own.in_root.force_outwards(held);
            force += own.in_root.rotation * applied.linear;
        }
        let ((mass, moment), attitude) = (
            inertia.mass_and_moment(),
            quaternion(&state[Layout::QUATERNION..]),
        );
        let (centre, velocity, relative) = (
            moment / mass,
            DVec3::from_slice(&state[self.layout.velocity..]),
            attitude * momentum.linear,
        );
        let stretches = tree
            .coordinates
            .iter()
            .zip(&state[Layout::ANGLES..])
            .map(|(it, angle)| (it.stiffness, angle - it.rest));
        Totals {
            mass,
            centre,
            tensor: inertia.angular - Inertia::rigid(mass, centre, DMat3::ZERO).angular,
            momentum: relative + velocity * mass,
            angular_momentum: attitude * (momentum.angular - centre.cross(momentum.linear)),
            kinetic_energy: energy + velocity.dot(relative + velocity * (mass / 2.0)),
            potential_energy: stretches
                .map(|(stiffness, stretch)| stiffness * stretch * stretch / 2.0)
                .sum(),
            acceleration: attitude * force / mass,
        }
    }
}
