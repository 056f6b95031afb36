//! The call that describes a multibody for drawing: what its links and thrusters look like, and
//! where they are in the root link's frame.
//!
//! A *call* is a request from the web console's page. A *multibody* is an element that simulates
//! rigid bodies, its *links*, which are joined as a URDF file says. A *mount* is a point on a link
//! at which a device is fixed, and a *splice* is a connection between two ports.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use flatsat_base::{Result, refuse};
use flatsat_dynamics::multibody::MountSpec;
use flatsat_elements::physics::multibody::{joint_path, mount_forces};
use flatsat_formats::urdf::{self, Form, JointKind, Link, Shape};
use flatsat_kernel::{Declaration, ElementId, Machine, Value};
use glam::{DAffine3, DMat3, DQuat, DVec3};
use serde_json::{Value as Json, json};

use super::{Arguments, Context};

/// The links of each URDF file that has been drawn, so that a file is read only once.
#[derive(Default)]
pub(crate) struct UrdfCache {
    by_file: BTreeMap<PathBuf, Vec<Link>>,
}

impl UrdfCache {
    fn links(&mut self, file: &Path) -> Result<&[Link]> {
        if !self.by_file.contains_key(file) {
            self.by_file.insert(file.into(), urdf::read(file)?);
        }
        Ok(&self.by_file[file])
    }
}

pub fn is_multibody(element: &Declaration) -> bool {
    element.kind == "multibody"
}

pub fn body(context: &mut Context, arguments: &Arguments) -> Result<Json> {
    let name = arguments.text("name")?;
    let machine = &context.simulation.craft.machine;
    let body = machine.element(&name)?;
    let element = &machine.elements()[body];
    if !is_multibody(element) {
        refuse!("`{name}` is a {}, not a multibody", element.kind);
    }
    let file: PathBuf = element.options.get("urdf")?;
    let links = context.console.urdf_cache.links(&file)?;
    let frames = link_frames(machine, &name, links);

    let drawn_links: Json = links
        .iter()
        .zip(&frames)
        .map(|(link, frame)| link_json(link, frame))
        .collect();
    Ok(json!({
        "quaternion": peek(machine, &name, "quaternion")?,
        "omega": peek(machine, &name, "omega")?,
        "links": drawn_links,
        "thrusters": thrusters(machine, body, links, &frames)?,
        "sun": sun_direction(machine)?,
    }))
}

fn peek(machine: &Machine, element: &str, variable: &str) -> Result<Value> {
    let handle = machine.handle(&format!("{element}.{variable}"))?;
    Ok(machine.peek(handle))
}

/// The direction of the Sun, if the craft has an element that knows it.
fn sun_direction(machine: &Machine) -> Result<Option<Value>> {
    let mut elements = machine.elements().iter();
    match elements.find(|element| element.kind == "environment") {
        Some(environment) => Ok(Some(peek(machine, &environment.name, "sun_direction")?)),
        None => Ok(None),
    }
}

/// Each link's frame in the root link's, with the joints as they stand. A parent comes before its
/// children in `links`.
fn link_frames(machine: &Machine, body: &str, links: &[Link]) -> Vec<DAffine3> {
    let mut frames: Vec<DAffine3> = Vec::new();
    for link in links {
        let Some(joint) = &link.joint else {
            frames.push(DAffine3::IDENTITY);
            continue;
        };
        // The variable `angle` is in radians, or in metres for a prismatic joint. A fixed joint has
        // no such variable.
        let variable = format!("{}.angle", joint_path(&joint.name));
        let position = peek(machine, body, &variable).map_or(0.0, |value| value.real());
        let motion = match joint.kind {
            JointKind::Prismatic => DAffine3::from_translation(joint.axis * position),
            JointKind::Revolute | JointKind::Fixed => {
                DAffine3::from_axis_angle(joint.axis, position)
            }
        };
        let at_rest = DAffine3::from_mat3_translation(joint.rotation, joint.origin);
        frames.push(frames[joint.parent] * at_rest * motion);
    }
    frames
}

fn pose_json(frame: &DAffine3) -> Json {
    let [x, y, z, w] = DQuat::from_mat3(&frame.matrix3).to_array();
    json!({ "position": frame.translation.to_array(), "quaternion": [w, x, y, z] })
}

fn link_json(link: &Link, frame: &DAffine3) -> Json {
    let mut shapes: Vec<Json> = link.shapes.iter().map(shape_json).collect();
    if shapes.is_empty() && link.mass > 0.0 {
        shapes.push(shape_json(&equivalent_box(link)));
    }
    let mut drawn = pose_json(frame);
    drawn["name"] = json!(link.name);
    drawn["shapes"] = shapes.into();
    drawn
}

fn shape_json(shape: &Shape) -> Json {
    let frame = DAffine3::from_mat3_translation(shape.rotation, shape.origin);
    let mut drawn = pose_json(&frame);
    drawn["form"] = json!(shape.form);
    drawn["size"] = json!(shape.size.to_array());
    drawn["colour"] = json!(shape.colour);
    drawn
}

/// The solid box that has a link's mass and the diagonal of its inertia.
fn equivalent_box(link: &Link) -> Shape {
    let inertia = &link.inertia;
    let moments = DVec3::new(inertia.x_axis.x, inertia.y_axis.y, inertia.z_axis.z);
    // A box has Ixx = m (y² + z²) / 12, and so on. Hence x² = 6 (Iyy + Izz - Ixx) / m.
    let squared_sides = (moments.element_sum() - 2.0 * moments) * 6.0 / link.mass;
    Shape {
        form: Form::Box,
        size: squared_sides.max(DVec3::ZERO).map(f64::sqrt),
        rotation: DMat3::IDENTITY,
        origin: link.centre_of_mass,
        colour: None,
    }
}

/// The body's thrusters: the mounts that have something spliced to their port `thrust`. A thruster
/// pushes along its mount's z axis.
fn thrusters(
    machine: &Machine,
    body: ElementId,
    links: &[Link],
    frames: &[DAffine3],
) -> Result<Vec<Json>> {
    let element = &machine.elements()[body];
    let mounts: BTreeMap<String, MountSpec> = element.options.get("mounts")?;
    let forces = mount_forces(machine, body);
    let mut thrusters = Vec::new();
    for (index, (name, mount)) in mounts.iter().enumerate() {
        let port = machine.port(&format!("{}.mounts.{name}.thrust", element.name))?;
        let Some(splice) = machine.splices().iter().find(|splice| splice.sink == port) else {
            continue;
        };
        let thruster = &machine.elements()[splice.source.element].name;
        // A mount that names no link is on the root.
        let link = links
            .iter()
            .position(|link| mount.link.as_ref() == Some(&link.name));
        let frame = frames[link.unwrap_or(0)];
        let direction = mount.rotation().unwrap_or_default().z_axis;
        thrusters.push(json!({
            "name": name,
            "position": frame.transform_point3(mount.point.into()).to_array(),
            "direction": frame.transform_vector3(direction).to_array(),
            "force": forces.get(index).map_or(0.0, |&[_, _, along_z]| along_z),
            "pulses": peek(machine, thruster, "pulses").ok(),
        }));
    }
    Ok(thrusters)
}
