//! Sunlight, the shadow of the central body, and two small disturbances: the gravity gradient and
//! the pressure of sunlight.

use std::f64::consts::PI;

use glam::{DMat3, DVec3};
use serde::{Deserialize, Serialize};

use crate::attitude::angle_between;

/// The speed of light, in m/s.
pub const LIGHT_SPEED: f64 = 299_792_458.0;

/// The IAU's nominal solar luminosity of 2015, in W.
const SOLAR_LUMINOSITY: f64 = 3.828e26;

/// The IAU's nominal solar radius of 2015, in m.
const SOLAR_RADIUS: f64 = 6.957e8;

/// The discs of the Sun and of a spherical body that can hide it, as they are seen from a craft.
/// All three fields are angles, in rad.
pub struct Occultation {
    sun_radius: f64,
    body_radius: f64,
    /// The angle between the centres of the two discs.
    separation: f64,
}

impl Occultation {
    /// `to_sun` and `to_body` lead from the craft to the two centres, in m and in any one frame. A
    /// body whose radius is 0 m, or that is further away than the Sun, hides nothing.
    pub fn new(to_sun: DVec3, to_body: DVec3, body_radius: f64) -> Self {
        let can_hide_sun = body_radius > 0.0 && to_body.length() < to_sun.length();
        Self {
            sun_radius: angular_radius(SOLAR_RADIUS, to_sun.length()),
            body_radius: if can_hide_sun {
                angular_radius(body_radius, to_body.length())
            } else {
                0.0
            },
            separation: angle_between(to_sun, to_body),
        }
    }

    /// Whether the body hides the centre of the Sun.
    pub fn is_eclipse(&self) -> bool {
        self.separation < self.body_radius
    }

    /// The fraction of the Sun's disc that is visible, from 0 to 1.
    pub fn illumination(&self) -> f64 {
        let Self {
            sun_radius,
            body_radius,
            separation,
        } = *self;
        if separation >= sun_radius + body_radius {
            return 1.0;
        }
        let one_disc_is_within_the_other = separation <= (sun_radius - body_radius).abs();
        if one_disc_is_within_the_other {
            return (1.0 - body_radius * body_radius / (sun_radius * sun_radius)).max(0.0);
        }
        // The discs overlap in a lens, whose tips are joined by a chord. The lens is the two
        // sectors that span the chord, less the kite between the tips and the two centres.
        let sun_to_chord = (separation * separation + sun_radius * sun_radius
            - body_radius * body_radius)
            / (2.0 * separation);
        let half_chord =
            libm::sqrt((sun_radius * sun_radius - sun_to_chord * sun_to_chord).max(0.0));
        let hidden_area = sector_area(sun_radius, sun_to_chord)
            + sector_area(body_radius, separation - sun_to_chord)
            - separation * half_chord;
        (1.0 - hidden_area / (PI * sun_radius * sun_radius)).clamp(0.0, 1.0)
    }
}

/// Half of the angle that a sphere fills, seen from `distance` to its centre.
fn angular_radius(radius: f64, distance: f64) -> f64 {
    libm::asin((radius / distance).min(1.0))
}

/// The area of the sector of a circle that spans a chord at `chord_distance` from the centre.
fn sector_area(radius: f64, chord_distance: f64) -> f64 {
    radius * radius * libm::acos((chord_distance / radius).clamp(-1.0, 1.0))
}

/// The irradiance of unshaded sunlight, in W/m², where the Sun is `to_sun` metres away.
pub fn irradiance(to_sun: DVec3) -> f64 {
    SOLAR_LUMINOSITY / (4.0 * PI * to_sun.length_squared())
}

/// The torque, in N m, that a point mass's gravity puts on a body: `3 mu r × (I r) / |r|^5`.
///
/// `mu` is the gravitational parameter in m³/s², `position` leads from the point mass to the body
/// in m, and `inertia` is about the body's centre of mass in kg m². All share the result's frame.
pub fn gravity_gradient(mu: f64, position: DVec3, inertia: DMat3) -> DVec3 {
    let distance_squared = position.length_squared();
    let distance_to_the_fifth = distance_squared * distance_squared * position.length();
    position.cross(inertia * position) * (3.0 * mu / distance_to_the_fifth)
}

/// A flat surface on which sunlight presses. No plate shades another.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Plate {
    /// The area, in m².
    pub area: f64,
    /// The direction that the plate faces, of any length. Light on its back has no effect.
    pub normal: [f64; 3],
    /// The centre of pressure, in m.
    pub point: [f64; 3],
    /// The fraction of the light that the plate reflects as a mirror does.
    pub specular: f64,
    /// The fraction of the light that the plate scatters. Light that is not reflected or scattered
    /// is absorbed.
    pub diffuse: f64,
}

impl Plate {
    /// Whether a real surface could have this area, normal and reflectivity.
    pub fn is_physical(&self) -> bool {
        self.area >= 0.0
            && self.normal != [0.0; 3]
            && self.specular.min(self.diffuse) >= 0.0
            && self.specular + self.diffuse <= 1.0
    }

    /// The force of sunlight on the plate, in N. `sunlight` points at the Sun in the frame of
    /// `normal`, and its length is the irradiance in W/m².
    pub fn force(&self, sunlight: DVec3) -> DVec3 {
        let normal = DVec3::from(self.normal).normalize_or_zero();
        let sun_direction = sunlight.normalize_or_zero();
        let incidence_cosine = normal.dot(sun_direction).max(0.0);
        let along_sunlight = sun_direction * (1.0 - self.specular);
        let along_normal = normal * (2.0 * (self.specular * incidence_cosine + self.diffuse / 3.0));
        let pressure = sunlight.length() / LIGHT_SPEED;
        (along_sunlight + along_normal) * (-pressure * self.area * incidence_cosine)
    }
}
