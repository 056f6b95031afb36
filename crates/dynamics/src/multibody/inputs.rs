//! What acts on a multibody. Inputs are constant while an interval is integrated.
//!
//! A *multibody* is a tree of rigid bodies. A *coordinate* is a joint that moves or a flexible mode
//! (a vibration of a body). Its *effort* is the torque or force that drives it. A *prescribed*
//! joint is given an acceleration instead of an effort. A *mount* is a frame fixed on a body, where
//! a device senses the motion or applies a force and a torque.

use serde::{Deserialize, Serialize};

use super::coordinate::Coordinate;
use super::stops::Contact;

/// Everything besides the state vector on which a multibody's rates depend.
#[derive(Clone, Serialize, Deserialize)]
pub struct Inputs {
    /// For each coordinate, the torque or force on it, or its acceleration if it is prescribed.
    pub efforts: Vec<f64>,
    /// The load on each mount.
    pub loads: Vec<Load>,
    /// The rate of change of each tank's mass, in kg/s.
    #[serde(rename = "flows")]
    pub mass_rates: Vec<f64>,
    /// For each coordinate, the stop that it rests on.
    #[serde(rename = "stops")]
    pub(super) contacts: Vec<Contact>,
}

impl Inputs {
    /// The acceleration of `joint`, whose index is `index`, if that does not depend on any force.
    #[inline(always)]
    pub(super) fn known_acceleration(&self, joint: &Coordinate, index: usize) -> Option<f64> {
        if joint.is_prescribed {
            Some(self.efforts[index])
        } else if self.contacts[index] != Contact::Free {
            Some(0.0)
        } else {
            None
        }
    }

    /// Whether `saved` has as many coordinates, mounts and tanks as these inputs.
    pub(super) fn has_shape_of(&self, saved: &Self) -> bool {
        self.efforts.len() == saved.efforts.len()
            && self.loads.len() == saved.loads.len()
            && self.mass_rates.len() == saved.mass_rates.len()
            && self.contacts.len() == saved.contacts.len()
    }
}

/// A force and a torque on a mount, in the mount's frame. It is stored as `[force, torque]`.
#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(from = "[[f64; 3]; 2]", into = "[[f64; 3]; 2]")]
pub struct Load {
    /// The force at the mount's origin, in N.
    pub force: [f64; 3],
    /// The torque, in N m.
    pub torque: [f64; 3],
}

impl From<[[f64; 3]; 2]> for Load {
    fn from([force, torque]: [[f64; 3]; 2]) -> Self {
        Self { force, torque }
    }
}

impl From<Load> for [[f64; 3]; 2] {
    fn from(load: Load) -> Self {
        [load.force, load.torque]
    }
}
