//! A URDF `<link>`: a rigid body with its mass properties.
//!
//! URDF is the XML format of robot models, in which rigid *links* hang from each other by *joints*.

use flatsat_base::{Result, SourceLocation, refuse};
use glam::{DMat3, DVec3};
use roxmltree::Node;

use super::joint::Joint;
use super::values::{Origin, check_children, child, required_number};
use super::visuals::{self, MaterialColours, Shape};

/// Files state inertias to a few digits, so the moments of a thin plate can miss the triangle
/// inequality by this fraction of their sum.
const INERTIA_ROUNDING: f64 = 1e-4;

/// One rigid body of a URDF tree.
pub struct Link {
    /// The link's name, which no other link has.
    pub name: String,
    /// The line on which the link starts, for errors that are found later.
    pub location: SourceLocation,
    /// The mass, in kg. It is 0 for a link with no `<inertial>`.
    pub mass: f64,
    /// The centre of mass, in m and in the link's frame.
    pub centre_of_mass: DVec3,
    /// The inertia tensor about the centre of mass, in kg m² and in the link's frame.
    pub inertia: DMat3,
    /// The joint from which the link hangs. Only the root has none.
    pub joint: Option<Joint>,
    /// The shapes with which the link is drawn.
    pub shapes: Vec<Shape>,
}

impl Link {
    /// Reads a `<link>` element. Its joint is a separate element, and is attached later.
    pub(super) fn read(
        element: Node,
        name: &str,
        location: SourceLocation,
        materials: &MaterialColours,
    ) -> Result<Self> {
        check_children(element, &["inertial", "visual", "collision", "contact"])?;
        let mut link = Self {
            name: name.into(),
            location,
            mass: 0.0,
            centre_of_mass: DVec3::ZERO,
            inertia: DMat3::ZERO,
            joint: None,
            shapes: visuals::shapes(element, materials),
        };
        if let Some(inertial) = child(element, "inertial") {
            link.read_inertial(inertial)?;
        }
        Ok(link)
    }

    fn read_inertial(&mut self, inertial: Node) -> Result<()> {
        check_children(inertial, &["origin", "mass", "inertia"])?;
        let mass = required_number(child(inertial, "mass"), "value")
            .map_err(|error| error.about("<mass>"))?;
        // The tensor is given in a frame of its own, whose origin is the centre of mass.
        let tensor_frame = Origin::read(inertial)?;
        let tensor = read_tensor(child(inertial, "inertia"))?;
        if mass < 0.0 {
            refuse!("its mass is negative");
        }
        if !is_physical(mass, tensor) {
            refuse!(
                "no body has this inertia: it needs mass, and no principal moment can be negative \
                 or exceed the sum of the other two"
            );
        }
        self.mass = mass;
        self.centre_of_mass = tensor_frame.position;
        self.inertia = tensor_frame.rotation * tensor * tensor_frame.rotation.transpose();
        Ok(())
    }
}

fn read_tensor(element: Option<Node>) -> Result<DMat3> {
    let ixy = required_number(element, "ixy")?;
    let ixz = required_number(element, "ixz")?;
    let iyz = required_number(element, "iyz")?;
    let ixx = required_number(element, "ixx")?;
    let iyy = required_number(element, "iyy")?;
    let izz = required_number(element, "izz")?;
    Ok(DMat3::from_cols_array_2d(&[
        [ixx, ixy, ixz],
        [ixy, iyy, iyz],
        [ixz, iyz, izz],
    ]))
}

/// Whether a real body could have this mass and inertia tensor.
///
/// A body's second moments of mass, `trace(I) / 2 - I`, form a positive semidefinite matrix, from
/// which the triangle inequality of its principal moments follows. The test is Sylvester's
/// criterion.
fn is_physical(mass: f64, tensor: DMat3) -> bool {
    if tensor == DMat3::ZERO {
        return true;
    }
    let trace = tensor.x_axis.x + tensor.y_axis.y + tensor.z_axis.z;
    let moments = DMat3::IDENTITY * (trace * (0.5 + INERTIA_ROUNDING)) - tensor;
    let second_minor = moments.x_axis.x * moments.y_axis.y - moments.x_axis.y * moments.y_axis.x;
    mass > 0.0
        && trace > 0.0
        && moments.x_axis.x > 0.0
        && second_minor > 0.0
        && moments.determinant() > 0.0
}
