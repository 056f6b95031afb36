//! An orbit about a central body: a point mass with J2, third bodies, and any other acceleration.

use glam::{DMat3, DVec3};
use serde::{Deserialize, Serialize};

use super::solver::System;
use flatsat_base::Result;
use flatsat_base::refuse;

/// A position and a velocity.
pub type State = [f64; 6];

/// Where a state has got to after `seconds` at its velocity.
pub fn position_after(state: &State, seconds: f64) -> DVec3 {
    DVec3::from_slice(state) + DVec3::from_slice(&state[3..]) * seconds
}

/// Classical elements, in metres and radians. A hyperbola's semi-major axis is negative.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Elements {
    semi_major_axis: f64,
    eccentricity: f64,
    inclination: f64,
    ascending_node: f64,
    argument_of_periapsis: f64,
    true_anomaly: f64,
}

impl Elements {
    pub fn state(&self, mu: f64) -> Result<State> {
        let (e, (sine, cosine)) = (self.eccentricity, libm::sincos(self.true_anomaly));
        let semi_latus = self.semi_major_axis * (1.0 - e * e);
        if e < 0.0 || semi_latus <= 0.0 || 1.0 + e * cosine <= 0.0 {
            refuse!("no orbit has these elements; a hyperbola's `semi_major_axis` is negative");
        }
        let plane =
            DMat3::from_rotation_z(self.ascending_node) * DMat3::from_rotation_x(self.inclination);
        let turn = plane * DMat3::from_rotation_z(self.argument_of_periapsis);
        let position = turn * DVec3::new(cosine, sine, 0.0) * (semi_latus / (1.0 + e * cosine));
        let velocity = turn * DVec3::new(-sine, e + cosine, 0.0) * libm::sqrt(mu / semi_latus);
        Ok([
            position.x, position.y, position.z, velocity.x, velocity.y, velocity.z,
        ])
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub struct ThirdBody {
    pub mu: f64,
    /// From the central body, at the start of the advance. All zeros while it is not known.
    pub state: State,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Gravity {
    pub mu: f64,
    pub equatorial_radius: f64,
    pub j2: f64,
    pub bodies: Vec<ThirdBody>,
    /// In the inertial frame, whose z is the pole.
    pub acceleration: [f64; 3],
}

fn pull(mu: f64, towards: DVec3) -> DVec3 {
    towards * (mu / (towards.length_squared() * towards.length()))
}

impl System for Gravity {
    fn rates(&mut self, time: f64, state: &[f64], rates: &mut [f64]) {
        let position = DVec3::from_slice(state);
        let (latitude, nearness) = (
            5.0 * position.z * position.z,
            self.equatorial_radius * self.equatorial_radius,
        );
        let [latitude, nearness] = [latitude, nearness].map(|it| it / position.length_squared());
        let oblateness =
            DVec3::new(1.0 - latitude, 1.0 - latitude, 3.0 - latitude) * (1.5 * self.j2 * nearness);
        let mut acceleration =
            pull(self.mu, -position) * (oblateness + 1.0) + DVec3::from(self.acceleration);
        for body in self
            .bodies
            .iter()
            .filter(|body| body.state != State::default())
        {
            // It pulls on the central body too.
            let place = position_after(&body.state, time);
            acceleration += pull(body.mu, place - position) - pull(body.mu, place);
        }
        rates[..3].copy_from_slice(&state[3..]);
        acceleration.write_to_slice(&mut rates[3..]);
    }
}
