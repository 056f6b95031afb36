//! Orbits about a central body, which is a point mass with an equatorial bulge (the J2 term).
//!
//! Every vector is measured from the central body, in an inertial frame whose z axis is that body's
//! pole. A *third body*, such as a moon, perturbs the orbit. `mu` is always a gravitational
//! parameter, in m³/s².

use flatsat_base::{Result, refuse};
use glam::{DMat3, DVec3};
use serde::{Deserialize, Serialize};

use crate::System;

/// A position in m, followed by a velocity in m/s.
pub type OrbitState = [f64; 6];

/// The velocity in an orbit state, in m/s.
#[inline]
pub fn velocity(state: &OrbitState) -> DVec3 {
    DVec3::from_slice(&state[3..])
}

/// The position, in m, that a body reaches after `seconds` if it keeps the velocity of `state`.
#[inline]
pub fn position_after(state: &OrbitState, seconds: f64) -> DVec3 {
    DVec3::from_slice(state) + velocity(state) * seconds
}

/// The classical (Keplerian) elements of an orbit, in m and rad.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Elements {
    /// A hyperbola's semi-major axis is negative.
    semi_major_axis: f64,
    eccentricity: f64,
    inclination: f64,
    ascending_node: f64,
    argument_of_periapsis: f64,
    true_anomaly: f64,
}

impl Elements {
    /// The position and velocity that the elements describe. Fails if no conic has these elements.
    pub fn to_state(&self, mu: f64) -> Result<OrbitState> {
        let eccentricity = self.eccentricity;
        let (anomaly_sine, anomaly_cosine) = libm::sincos(self.true_anomaly);
        let semi_latus_rectum = self.semi_major_axis * (1.0 - eccentricity * eccentricity);
        // This is not positive beyond the asymptotes of a hyperbola.
        let radius_divisor = 1.0 + eccentricity * anomaly_cosine;
        if eccentricity < 0.0 || semi_latus_rectum <= 0.0 || radius_divisor <= 0.0 {
            refuse!("no orbit has these elements; a hyperbola's `semi_major_axis` is negative");
        }
        // The perifocal frame has x towards the periapsis, and z along the orbit's normal.
        let perifocal_to_inertial = DMat3::from_rotation_z(self.ascending_node)
            * DMat3::from_rotation_x(self.inclination)
            * DMat3::from_rotation_z(self.argument_of_periapsis);
        let position = perifocal_to_inertial
            * DVec3::new(anomaly_cosine, anomaly_sine, 0.0)
            * (semi_latus_rectum / radius_divisor);
        let velocity = perifocal_to_inertial
            * DVec3::new(-anomaly_sine, eccentricity + anomaly_cosine, 0.0)
            * libm::sqrt(mu / semi_latus_rectum);
        Ok([
            position.x, position.y, position.z, velocity.x, velocity.y, velocity.z,
        ])
    }
}

/// A point mass that perturbs an orbit.
#[derive(Clone, Serialize, Deserialize)]
pub struct ThirdBody {
    /// The third body's gravitational parameter.
    pub mu: f64,
    /// The third body's state at the start of the interval that is being integrated, over which it
    /// moves in a straight line. All zeros means that the state is not known yet, and the body is
    /// then left out.
    pub state: OrbitState,
}

/// The equations of motion of a point in orbit, whose state is an [`OrbitState`].
#[derive(Clone, Serialize, Deserialize)]
pub struct Gravity {
    /// The central body's gravitational parameter.
    pub mu: f64,
    /// The central body's equatorial radius, in m.
    pub equatorial_radius: f64,
    /// The central body's second zonal harmonic, which measures how oblate it is.
    pub j2: f64,
    /// The bodies that perturb the orbit.
    #[serde(rename = "bodies")]
    pub third_bodies: Vec<ThirdBody>,
    /// The acceleration by everything but gravity, such as thrust, in m/s².
    #[serde(rename = "acceleration")]
    pub applied_acceleration: [f64; 3],
}

/// The acceleration towards a point mass that is `to_mass` metres away.
fn point_mass_acceleration(mu: f64, to_mass: DVec3) -> DVec3 {
    to_mass * (mu / (to_mass.length_squared() * to_mass.length()))
}

impl Gravity {
    /// The acceleration by the central body. J2 scales each axis of a point mass's acceleration.
    fn central_acceleration(&self, position: DVec3) -> DVec3 {
        let distance_squared = position.length_squared();
        // Five times the squared sine of the latitude.
        let latitude_term = 5.0 * position.z * position.z / distance_squared;
        let radius_ratio_squared =
            self.equatorial_radius * self.equatorial_radius / distance_squared;
        let oblateness = DVec3::new(
            1.0 - latitude_term,
            1.0 - latitude_term,
            3.0 - latitude_term,
        ) * (1.5 * self.j2 * radius_ratio_squared);
        point_mass_acceleration(self.mu, -position) * (oblateness + 1.0)
    }
}

impl System for Gravity {
    fn rates(&mut self, time: f64, state: &[f64], rates: &mut [f64]) {
        let position = DVec3::from_slice(state);
        let mut acceleration =
            self.central_acceleration(position) + DVec3::from(self.applied_acceleration);
        for body in &self.third_bodies {
            if body.state == OrbitState::default() {
                continue;
            }
            // The frame moves with the central body, which the third body attracts too.
            let body_position = position_after(&body.state, time);
            let on_craft = point_mass_acceleration(body.mu, body_position - position);
            let on_central_body = point_mass_acceleration(body.mu, body_position);
            acceleration += on_craft - on_central_body;
        }
        rates[..3].copy_from_slice(&state[3..]);
        acceleration.write_to_slice(&mut rates[3..]);
    }
}
