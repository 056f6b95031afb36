//! Reads the pieces that URDF's links, joints and visuals have in common: child elements, lists of
//! numbers, and the `<origin>` that places one frame in another.
//!
//! URDF is the XML format of robot models, in which rigid *links* hang from each other by *joints*.

use flatsat_base::{Error, Result, refuse};
use glam::{DMat3, DVec3};
use roxmltree::Node;

use crate::text::shown;

/// The only child elements that may occur more than once.
const REPEATABLE_TAGS: [&str; 2] = ["visual", "collision"];

const ORIGIN_ATTRIBUTES: [&str; 2] = ["xyz", "rpy"];

/// The first child element of `parent` that has `tag`.
pub(super) fn child<'a>(parent: Node<'a, 'a>, tag: &str) -> Option<Node<'a, 'a>> {
    parent.children().find(|child| child.has_tag_name(tag))
}

/// Refuses a child element that the reader would skip, because it is misspelt or repeated.
pub(super) fn check_children(parent: Node, known_tags: &[&str]) -> Result<()> {
    let mut seen_tags = Vec::new();
    for element in parent.children().filter(Node::is_element) {
        let tag = element.tag_name().name();
        if !known_tags.contains(&tag) {
            return Err(Error::unknown("part", tag, known_tags));
        }
        if seen_tags.contains(&tag) {
            refuse!("it has two of <{tag}>");
        }
        if !REPEATABLE_TAGS.contains(&tag) {
            seen_tags.push(tag);
        }
    }
    Ok(())
}

/// The `N` finite numbers in an attribute, or `None` if the element or the attribute is missing.
pub(super) fn optional_numbers<const N: usize>(
    element: Option<Node>,
    attribute: &str,
) -> Result<Option<[f64; N]>> {
    let Some(text) = element.and_then(|element| element.attribute(attribute)) else {
        return Ok(None);
    };
    match parse_numbers(text) {
        Some(numbers) => Ok(Some(numbers)),
        None => refuse!("`{attribute}` must be {N} number(s), not `{}`", shown(text)),
    }
}

/// The `N` finite numbers in an attribute that must be there.
pub(super) fn required_numbers<const N: usize>(
    element: Option<Node>,
    attribute: &str,
) -> Result<[f64; N]> {
    match optional_numbers(element, attribute)? {
        Some(numbers) => Ok(numbers),
        None => refuse!("`{attribute}` is missing"),
    }
}

/// The finite number in an attribute that must be there.
pub(super) fn required_number(element: Option<Node>, attribute: &str) -> Result<f64> {
    let [number] = required_numbers(element, attribute)?;
    Ok(number)
}

/// The finite number in an attribute, or 0 if the element or the attribute is missing.
pub(super) fn number_or_zero(element: Option<Node>, attribute: &str) -> Result<f64> {
    let [number] = optional_numbers(element, attribute)?.unwrap_or([0.0]);
    Ok(number)
}

fn parse_numbers<const N: usize>(text: &str) -> Option<[f64; N]> {
    let mut numbers = Vec::new();
    for word in text.split_whitespace() {
        let number: f64 = word.parse().ok()?;
        if !number.is_finite() {
            return None;
        }
        numbers.push(number);
    }
    numbers.try_into().ok()
}

/// The rotation of URDF's `rpy`: by roll, pitch and yaw, in rad, about the fixed x, y and z axes in
/// that order.
pub fn rotation([roll, pitch, yaw]: [f64; 3]) -> DMat3 {
    DMat3::from_rotation_z(yaw) * DMat3::from_rotation_y(pitch) * DMat3::from_rotation_x(roll)
}

/// An `<origin>`, which places an inner frame in an outer one.
pub(super) struct Origin {
    /// Rotates vectors from the inner frame to the outer one.
    pub rotation: DMat3,
    /// The inner frame's origin in the outer one, in m.
    pub position: DVec3,
}

impl Origin {
    /// Reads the `<origin>` in `parent`. Where there is none, the two frames are the same.
    pub fn read(parent: Node) -> Result<Self> {
        let element = child(parent, "origin");
        if let Some(element) = element {
            for attribute in element.attributes() {
                if !ORIGIN_ATTRIBUTES.contains(&attribute.name()) {
                    return Err(Error::unknown(
                        "attribute of <origin>",
                        attribute.name(),
                        ORIGIN_ATTRIBUTES,
                    ));
                }
            }
        }
        let roll_pitch_yaw = optional_numbers(element, "rpy")?.unwrap_or([0.0; 3]);
        let position = optional_numbers(element, "xyz")?.unwrap_or([0.0; 3]);
        Ok(Self {
            rotation: rotation(roll_pitch_yaw),
            position: position.into(),
        })
    }
}
