//! What a link looks like: its boxes, cylinders and spheres. Meshes are not read.

use std::collections::BTreeMap;

use glam::{DMat3, DVec3};
use roxmltree::Node;

use super::{child, numbers, origin};

#[derive(Clone, Copy, serde::Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Form {
    Box,
    /// Along z.
    Cylinder,
    Sphere,
}

pub struct Shape {
    pub form: Form,
    /// From side to side, along its own axes.
    pub size: DVec3,
    pub rotation: DMat3,
    pub origin: DVec3,
    /// Red, green, blue and opacity.
    pub colour: Option<[f64; 4]>,
}

fn colour(material: Node) -> Option<[f64; 4]> {
    numbers(child(material, "color"), "rgba", None).ok()
}

/// Those of the named materials.
pub fn colours<'a>(robot: Node<'a, 'a>) -> BTreeMap<&'a str, [f64; 4]> {
    let materials = robot
        .descendants()
        .filter(|node| node.has_tag_name("material"));
    materials
        .filter_map(|material| Some((material.attribute("name")?, colour(material)?)))
        .collect()
}

pub fn shapes(link: Node, colours: &BTreeMap<&str, [f64; 4]>) -> Vec<Shape> {
    let shape = |visual: Node| {
        let solid = child(visual, "geometry")?.first_element_child()?;
        let number = |name| numbers(Some(solid), name, None).ok().map(|[number]| number);
        let (form, size) = match solid.tag_name().name() {
            "box" => (Form::Box, numbers(Some(solid), "size", None).ok()?.into()),
            "cylinder" => (
                Form::Cylinder,
                DVec3::splat(2.0 * number("radius")?).with_z(number("length")?),
            ),
            "sphere" => (Form::Sphere, DVec3::splat(2.0 * number("radius")?)),
            _ => return None,
        };
        let colour = child(visual, "material").and_then(|it| {
            colour(it).or(colours
                .get(it.attribute("name").unwrap_or_default())
                .copied())
        });
        origin(visual).ok().map(|(rotation, origin)| Shape {
            form,
            size,
            rotation,
            origin,
            colour,
        })
    };
    link.children()
        .filter(|node| node.has_tag_name("visual"))
        .filter_map(shape)
        .collect()
}
