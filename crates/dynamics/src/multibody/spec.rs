//! What a user adds to the links and joints of a URDF file: springs and starting values for joints,
//! frames for devices, propellant tanks and flexible modes.
//!
//! The names of the fields are the keys that a script writes in a `multibody`'s options. Wherever
//! `link` is left out, the root link is meant.

use std::collections::BTreeMap;

use flatsat_formats::urdf;
use glam::{DMat3, DVec3};
use serde::Deserialize;

use super::spatial::rotation_from_z_to;

/// Everything that a multibody has besides its URDF file.
#[derive(Default)]
pub struct MultibodySpec {
    /// Settings for joints, by their names in the URDF file.
    pub joints: BTreeMap<String, JointSpec>,
    /// The mounts, each paired with its name. A mount that only carries a constant load has an
    /// empty name.
    pub mounts: Vec<(String, MountSpec)>,
    /// The propellant tanks, by name.
    pub tanks: BTreeMap<String, TankSpec>,
    /// The flexible modes, by name.
    pub modes: BTreeMap<String, ModeSpec>,
}

/// The settings of one joint. The units are those of a revolute joint: for a prismatic joint, read
/// m for rad and N for N m.
#[derive(Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct JointSpec {
    /// The torque on the child link at the start, in N m.
    pub(super) torque: f64,
    /// The stiffness of the joint's spring, in N m/rad.
    pub(super) stiffness: f64,
    /// The angle at which the spring is relaxed, in rad.
    pub(super) rest_angle: f64,
    /// Viscous damping in N m s/rad, in place of the file's.
    pub(super) damping: Option<f64>,
    /// Dry friction in N m, in place of the file's.
    pub(super) friction: Option<f64>,
    /// The lower and the upper stop in rad, in place of the file's.
    pub(super) limits: Option<[f64; 2]>,
    /// The acceleration at the start, in rad/s². Giving it makes the joint *prescribed*: the
    /// joint's input is then its acceleration, and not a torque.
    pub(super) acceleration: Option<f64>,
    /// The angle at the start, in rad.
    pub(super) angle: f64,
    /// The rate at the start, in rad/s.
    pub(super) rate: f64,
}

/// A frame that is fixed on a link, where a device senses the motion or applies a load.
#[derive(Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct MountSpec {
    /// The name of the link.
    pub link: Option<String>,
    /// The mount's origin in the link's frame, in m.
    pub point: [f64; 3],
    /// The mount's roll, pitch and yaw from the link's frame, in rad.
    rpy: Option<[f64; 3]>,
    /// The mount's z axis in the link's frame, for a mount whose other axes do not matter.
    axis: Option<[f64; 3]>,
    /// The force at the start, in N and in the mount's frame.
    pub(super) force: [f64; 3],
    /// The torque at the start, in N m and in the mount's frame.
    pub(super) torque: [f64; 3],
}

impl MountSpec {
    /// The rotation from the mount's frame to the link's. There is none if both `rpy` and `axis`
    /// are given, or if `axis` has no length.
    pub fn rotation(&self) -> Option<DMat3> {
        match (self.rpy, self.axis) {
            (rpy, None) => Some(urdf::rotation(rpy.unwrap_or_default())),
            (None, Some(axis)) => DVec3::from(axis).try_normalize().map(rotation_from_z_to),
            (Some(_), Some(_)) => None,
        }
    }
}

/// A point mass of propellant, which can drain.
#[derive(Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct TankSpec {
    pub(super) link: Option<String>,
    /// The tank's position in the link's frame, in m.
    pub(super) point: [f64; 3],
    /// The mass at the start, in kg.
    pub(super) mass: f64,
}

/// A mode of vibration of a link's flexible parts, normalised to a modal mass of 1.
#[derive(Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ModeSpec {
    pub(super) link: Option<String>,
    /// The natural frequency with the link held still, in Hz.
    pub(super) frequency: f64,
    /// The damping, as a fraction of critical damping.
    pub(super) damping_ratio: f64,
    /// The mode's linear momentum at a modal rate of 1, in the link's frame.
    pub(super) linear: [f64; 3],
    /// The mode's angular momentum about the link's origin at a modal rate of 1.
    pub(super) angular: [f64; 3],
}
