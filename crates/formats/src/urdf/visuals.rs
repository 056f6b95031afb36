//! The `<visual>` elements of a URDF link, from which the 3D view of Flatsat's browser console
//! draws it.
//!
//! Boxes, cylinders and spheres are read. A mesh or a malformed visual is skipped without an error,
//! because it has no effect on the dynamics.
//!
//! URDF is the XML format of robot models, in which rigid *links* hang from each other by *joints*.

use std::collections::BTreeMap;

use glam::{DMat3, DVec3};
use roxmltree::Node;

use super::values::{Origin, child, required_number, required_numbers};

/// Red, green, blue and opacity, each from 0 to 1.
type Rgba = [f64; 4];

/// The colours of a file's materials, by the materials' names.
pub(super) type MaterialColours<'a> = BTreeMap<&'a str, Rgba>;

/// The kind of solid that a [`Shape`] is.
#[derive(Clone, Copy, serde::Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Form {
    /// A box whose edges lie along the shape's axes.
    Box,
    /// A cylinder about the shape's z axis.
    Cylinder,
    /// A sphere.
    Sphere,
}

/// A solid that is drawn as part of a link.
pub struct Shape {
    /// The kind of solid.
    pub form: Form,
    /// The solid's whole extent along each of its own axes, in m.
    pub size: DVec3,
    /// The rotation from the shape's frame to the link's.
    pub rotation: DMat3,
    /// The solid's centre in the link's frame, in m.
    pub origin: DVec3,
    /// Red, green, blue and opacity, each from 0 to 1.
    pub colour: Option<Rgba>,
}

/// Collects the colour of every named `<material>`, wherever in the robot it is defined.
pub(super) fn material_colours<'a>(robot: Node<'a, 'a>) -> MaterialColours<'a> {
    let mut colours = MaterialColours::new();
    for material in robot
        .descendants()
        .filter(|node| node.has_tag_name("material"))
    {
        if let Some(name) = material.attribute("name")
            && let Some(colour) = stated_colour(material)
        {
            colours.insert(name, colour);
        }
    }
    colours
}

/// The shapes of a `<link>` that can be drawn.
pub(super) fn shapes(link: Node, materials: &MaterialColours) -> Vec<Shape> {
    let visuals = link.children().filter(|node| node.has_tag_name("visual"));
    visuals
        .filter_map(|visual| read_shape(visual, materials))
        .collect()
}

fn read_shape(visual: Node, materials: &MaterialColours) -> Option<Shape> {
    let solid = child(visual, "geometry")?.first_element_child()?;
    let dimension = |attribute| required_number(Some(solid), attribute).ok();
    let (form, size) = match solid.tag_name().name() {
        "box" => (
            Form::Box,
            required_numbers(Some(solid), "size").ok()?.into(),
        ),
        "cylinder" => {
            let diameter = 2.0 * dimension("radius")?;
            (
                Form::Cylinder,
                DVec3::new(diameter, diameter, dimension("length")?),
            )
        }
        "sphere" => (Form::Sphere, DVec3::splat(2.0 * dimension("radius")?)),
        _ => return None,
    };
    let origin = Origin::read(visual).ok()?;
    Some(Shape {
        form,
        size,
        rotation: origin.rotation,
        origin: origin.position,
        colour: colour_of(visual, materials),
    })
}

/// A visual's `<material>` may state a colour, or name a material that is defined elsewhere.
fn colour_of(visual: Node, materials: &MaterialColours) -> Option<Rgba> {
    let material = child(visual, "material")?;
    let name = material.attribute("name").unwrap_or_default();
    stated_colour(material).or(materials.get(name).copied())
}

fn stated_colour(material: Node) -> Option<Rgba> {
    required_numbers(child(material, "color"), "rgba").ok()
}
