//! Sunlight, shadow, and the small forces of space.

use std::f64::consts::PI;

use glam::{DMat3, DVec3};
use serde::{Deserialize, Serialize};

use super::angle_between;

/// In m/s.
pub const LIGHT_SPEED: f64 = 299_792_458.0;

/// The IAU's nominal figures of 2015, in W and m.
const SOLAR_LUMINOSITY: f64 = 3.828e26;
const SOLAR_RADIUS: f64 = 6.957e8;

/// The Sun and a body that can hide it, as they look from a craft.
pub struct Sky {
    sun: f64,
    body: f64,
    /// The angle between their centres; the other two are angular radii.
    apart: f64,
}

impl Sky {
    /// The vectors are from the craft.
    pub fn new(to_sun: DVec3, to_body: DVec3, body_radius: f64) -> Self {
        let radius = |size: f64, to: DVec3| libm::asin((size / to.length()).min(1.0));
        let is_before = body_radius > 0.0 && to_body.length() < to_sun.length();
        let body = if is_before {
            radius(body_radius, to_body)
        } else {
            0.0
        };
        Self {
            sun: radius(SOLAR_RADIUS, to_sun),
            body,
            apart: angle_between(to_sun, to_body),
        }
    }

    /// Whether the Sun's centre is hidden.
    pub fn is_eclipse(&self) -> bool {
        self.apart < self.body
    }

    /// The share of the Sun's disc that shows.
    pub fn illumination(&self) -> f64 {
        let Self { sun, body, apart } = *self;
        if apart >= sun + body {
            return 1.0;
        }
        if apart <= (sun - body).abs() {
            return (1.0 - body * body / (sun * sun)).max(0.0);
        }
        // The lens in which two circles overlap.
        let chord = (apart * apart + sun * sun - body * body) / (2.0 * apart);
        let sector = |radius: f64, height: f64| {
            radius * radius * libm::acos((height / radius).clamp(-1.0, 1.0))
        };
        let hidden = sector(sun, chord) + sector(body, apart - chord)
            - apart * libm::sqrt((sun * sun - chord * chord).max(0.0));
        (1.0 - hidden / (PI * sun * sun)).clamp(0.0, 1.0)
    }
}

/// In W/m², with nothing in the way.
pub fn irradiance(to_sun: DVec3) -> f64 {
    SOLAR_LUMINOSITY / (4.0 * PI * to_sun.length_squared())
}

/// The torque on a body at `position` from a point mass, all in one frame.
pub fn gravity_gradient(mu: f64, position: DVec3, tensor: DMat3) -> DVec3 {
    let (squared, distance) = (position.length_squared(), position.length());
    position.cross(tensor * position) * (3.0 * mu / (squared * squared * distance))
}

/// A flat surface, which shades no other.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Plate {
    pub area: f64,
    pub normal: [f64; 3],
    /// Its centre of pressure.
    pub point: [f64; 3],
    /// The shares of light that it mirrors and scatters. It absorbs the rest.
    pub specular: f64,
    pub diffuse: f64,
}

impl Plate {
    /// `sunlight` points at the Sun, and its length is in W/m².
    pub fn force(&self, sunlight: DVec3) -> DVec3 {
        let (normal, sun) = (
            DVec3::from(self.normal).normalize_or_zero(),
            sunlight.normalize_or_zero(),
        );
        let cosine = normal.dot(sun).max(0.0);
        let push = sun * (1.0 - self.specular)
            + normal * (2.0 * (self.specular * cosine + self.diffuse / 3.0));
        push * (-sunlight.length() / LIGHT_SPEED * self.area * cosine)
    }
}
