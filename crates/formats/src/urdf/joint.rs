//! A URDF `<joint>`, by which a child link hangs from a parent link.
//!
//! URDF is the XML format of robot models, in which rigid *links* hang from each other by *joints*.

use std::collections::BTreeMap;

use flatsat_base::{Error, Result, refuse};
use glam::{DMat3, DVec3};
use roxmltree::Node;

use super::values::{Origin, check_children, child, number_or_zero, optional_numbers};

/// What a `<joint>` may hold. The last two have no effect on the dynamics, and are skipped.
const CHILD_TAGS: [&str; 8] = [
    "origin",
    "parent",
    "child",
    "axis",
    "limit",
    "dynamics",
    "calibration",
    "safety_controller",
];

const TYPE_NAMES: [&str; 4] = ["fixed", "revolute", "continuous", "prismatic"];

/// How a joint lets its child link move.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum JointKind {
    /// The child does not move.
    Fixed,
    /// The child turns about the axis. URDF calls such a joint `continuous` if it has no limits.
    Revolute,
    /// The child slides along the axis.
    Prismatic,
}

/// A joint of a URDF tree. The units are those of a revolute joint: for a prismatic joint, read m
/// for rad and N for N m.
pub struct Joint {
    /// The joint's name, which no other joint has.
    pub name: String,
    /// How the child link can move.
    pub kind: JointKind,
    /// The index of the parent among the links.
    pub parent: usize,
    /// The rotation from the child's frame to the parent's, while the joint is at zero.
    pub rotation: DMat3,
    /// The child's origin in the parent's frame while the joint is at zero, in m.
    pub origin: DVec3,
    /// The axis of motion, as a unit vector in the child's frame.
    pub axis: DVec3,
    /// The lower and the upper limit, in rad.
    pub limits: Option<[f64; 2]>,
    /// Viscous damping, in N m s/rad.
    pub damping: f64,
    /// Dry friction, in N m.
    pub friction: f64,
}

impl Joint {
    /// Reads a `<joint>` element, and returns the index of the child link with the joint.
    pub(super) fn read(
        element: Node,
        name: &str,
        link_indices: &BTreeMap<String, usize>,
    ) -> Result<(usize, Self)> {
        check_children(element, &CHILD_TAGS)?;
        let type_name = element.attribute("type").unwrap_or_default();
        let kind = match type_name {
            "fixed" => JointKind::Fixed,
            "revolute" | "continuous" => JointKind::Revolute,
            "prismatic" => JointKind::Prismatic,
            _ => return Err(Error::unknown("type", type_name, TYPE_NAMES)),
        };
        let axis = read_axis(element, kind)?;
        let lower = number_or_zero(child(element, "limit"), "lower")?;
        let upper = number_or_zero(child(element, "limit"), "upper")?;
        let damping = number_or_zero(child(element, "dynamics"), "damping")?;
        let friction = number_or_zero(child(element, "dynamics"), "friction")?;
        let has_limits = matches!(type_name, "revolute" | "prismatic");
        if has_limits && lower >= upper {
            refuse!(
                "it needs a <limit> whose `lower` is below its `upper`; a joint with none is \
                 `continuous`"
            );
        }
        if damping < 0.0 || friction < 0.0 {
            refuse!("its damping or friction is negative");
        }
        let origin = Origin::read(element)?;
        let child_index = find_link(element, "child", link_indices)?;
        let joint = Self {
            name: name.into(),
            kind,
            parent: find_link(element, "parent", link_indices)?,
            rotation: origin.rotation,
            origin: origin.position,
            axis,
            limits: has_limits.then_some([lower, upper]),
            damping,
            friction,
        };
        Ok((child_index, joint))
    }
}

/// The joint's axis as a unit vector. URDF's default is x.
fn read_axis(joint: Node, kind: JointKind) -> Result<DVec3> {
    let xyz = optional_numbers(child(joint, "axis"), "xyz")?.unwrap_or(DVec3::X.to_array());
    match DVec3::from(xyz).try_normalize() {
        Some(axis) => Ok(axis),
        // A fixed joint has no use for its axis, so a zero there is harmless.
        None if kind == JointKind::Fixed => Ok(DVec3::X),
        None => refuse!("its axis has no length"),
    }
}

/// The index of the link that a joint names in `role`, which is `parent` or `child`.
fn find_link(joint: Node, role: &str, link_indices: &BTreeMap<String, usize>) -> Result<usize> {
    let Some(name) = child(joint, role).and_then(|element| element.attribute("link")) else {
        refuse!("it names no {role} link")
    };
    match link_indices.get(name) {
        Some(&index) => Ok(index),
        None => Err(Error::unknown("link", name, link_indices.keys())),
    }
}
