//! A multibody as it is drawn: where its links and thrusters are in the root link's frame, and what they look like.

use std::collections::BTreeMap;
use std::path::PathBuf;

use glam::{DAffine3, DMat3, DQuat, DVec3};
use serde_json::{Value as Json, json};

use super::Desk;
use super::calls::Arguments;
use flatsat_base::Result;
use flatsat_base::refuse;
use flatsat_dynamics::multibody::MountSpec;
use flatsat_elements::physics::multibody::{joint_path, mount_forces};
use flatsat_executive::Simulation;
use flatsat_formats::urdf::{self, Form, JointKind, Link, Shape};
use flatsat_ground::pace::Pace;
use flatsat_kernel::{ElementId, Machine};

/// The links of each URDF file that has been drawn.
#[derive(Default)]
pub struct Cache(BTreeMap<PathBuf, Vec<Link>>);

fn pose(frame: &DAffine3) -> Json {
    let [x, y, z, w] = DQuat::from_mat3(&frame.matrix3).to_array();
    json!({ "position": frame.translation.to_array(), "quaternion": [w, x, y, z] })
}

/// The solid box that has a link's mass and the diagonal of its inertia.
fn equivalent_box(link: &Link) -> Option<Shape> {
    let moments = DVec3::new(
        link.inertia.x_axis.x,
        link.inertia.y_axis.y,
        link.inertia.z_axis.z,
    );
    let size = ((moments.element_sum() - 2.0 * moments) * 6.0 / link.mass)
        .max(DVec3::ZERO)
        .map(f64::sqrt);
    let shape = Shape {
        form: Form::Box,
        size,
        rotation: DMat3::IDENTITY,
        origin: link.centre_of_mass,
        colour: None,
    };
    (link.mass > 0.0).then_some(shape)
}

fn shape(
    Shape {
        form,
        size,
        rotation,
        origin,
        colour,
    }: &Shape,
) -> Json {
    let mut shape = pose(&DAffine3::from_mat3_translation(*rotation, *origin));
    (shape["form"], shape["size"], shape["colour"]) =
        (json!(form), json!(size.to_array()), json!(colour));
    shape
}

/// The mounts whose `thrust` is spliced.
fn thrusters(
    machine: &Machine,
    body: ElementId,
    links: &[Link],
    frames: &[DAffine3],
) -> Result<Vec<Json>> {
    let (element, mut all) = (&machine.elements()[body], Vec::new());
    let (mounts, forces) = (
        element
            .options
            .get::<BTreeMap<String, MountSpec>>("mounts")?,
        mount_forces(machine, body),
    );
    for (position, (name, mount)) in mounts.iter().enumerate() {
        let port = machine.port(&format!("{}.mounts.{name}.thrust", element.name))?;
        let Some(splice) = machine.splices().iter().find(|splice| splice.sink == port) else {
            continue;
        };
        let source = &machine.elements()[splice.source.element].name;
        let frame = frames[links
            .iter()
            .position(|link| mount.link.as_ref() == Some(&link.name))
            .unwrap_or(0)];
        all.push(json!({
            "name": name,
            "position": frame.transform_point3(mount.point.into()).to_array(),
            "direction": frame.transform_vector3(mount.rotation().unwrap_or_default().z_axis).to_array(),
            "force": forces.get(position).map_or(0.0, |force| force[2]),
            "pulses": machine.handle(&format!("{source}.pulses")).ok().map(|count| machine.peek(count)),
        }));
    }
    Ok(all)
}

pub fn body(
    desk: &mut Desk,
    simulation: &mut Simulation,
    _: &mut Pace,
    given: &Arguments,
) -> Result<Json> {
    let (name, craft) = (given.text("name")?, &simulation.craft);
    let (machine, id) = (&craft.machine, craft.machine.element(&name)?);
    let element = &machine.elements()[id];
    if element.kind != "multibody" {
        refuse!("`{name}` is a {}, not a multibody", element.kind);
    }
    let file: PathBuf = element.options.get("urdf")?;
    if !desk.bodies.0.contains_key(&file) {
        desk.bodies.0.insert(file.clone(), urdf::read(&file)?);
    }
    let peek = |owner: &str, variable: &str| {
        machine
            .handle(&format!("{owner}.{variable}"))
            .map(|it| machine.peek(it))
    };
    let (links, mut frames) = (&desk.bodies.0[&file], Vec::<DAffine3>::new());
    for link in links {
        frames.push(link.joint.as_ref().map_or(DAffine3::IDENTITY, |joint| {
            let angle = peek(&name, &format!("{}.angle", joint_path(&joint.name)))
                .map_or(0.0, |angle| angle.real());
            let motion = match joint.kind {
                JointKind::Prismatic => DAffine3::from_translation(joint.axis * angle),
                JointKind::Revolute | JointKind::Fixed => {
                    DAffine3::from_axis_angle(joint.axis, angle)
                }
            };
            frames[joint.parent]
                * DAffine3::from_mat3_translation(joint.rotation, joint.origin)
                * motion
        }));
    }
    let drawn = links.iter().zip(&frames).map(|(link, frame)| {
        let (mut drawn, stand_in) = (
            pose(frame),
            equivalent_box(link).filter(|_| link.shapes.is_empty()),
        );
        (drawn["name"], drawn["shapes"]) = (
            json!(link.name),
            link.shapes.iter().chain(&stand_in).map(shape).collect(),
        );
        drawn
    });
    let sky = machine
        .elements()
        .iter()
        .find(|it| it.kind == "environment");
    Ok(json!({
        "quaternion": peek(&name, "quaternion")?,
        "omega": peek(&name, "omega")?,
        "links": Json::from_iter(drawn),
        "thrusters": thrusters(machine, id, links, &frames)?,
        "sun": sky.map(|sky| peek(&sky.name, "sun_direction")).transpose()?,
    }))
}
