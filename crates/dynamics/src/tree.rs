//! A tree of bodies as the algorithms need it, made from URDF links and what a user adds to them.

use std::collections::{BTreeMap, BTreeSet};
use std::f64::consts::TAU;

use glam::{DMat3, DVec3};
use serde::Deserialize;

use super::spatial::{Inertia, Pose, Spatial, outer, trace};
use flatsat_base::refuse;
use flatsat_base::{Error, Result};
use flatsat_formats::urdf::{self, JointKind, Link};

/// The share of its size by which a wheel's inertia may differ from a balanced one's.
const BALANCE: f64 = 1e-13;

#[derive(Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct JointSpec {
    pub torque: f64,
    stiffness: f64,
    rest_angle: f64,
    damping: Option<f64>,
    friction: Option<f64>,
    limits: Option<[f64; 2]>,
    /// Makes it prescribed.
    pub acceleration: Option<f64>,
    pub angle: f64,
    pub rate: f64,
}

/// A place on a link, and what acts there from the start.
#[derive(Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct MountSpec {
    pub link: Option<String>,
    pub point: [f64; 3],
    rpy: Option<[f64; 3]>,
    /// Its z axis, where its other axes do not matter.
    axis: Option<[f64; 3]>,
    pub force: [f64; 3],
    pub torque: [f64; 3],
}

impl MountSpec {
    /// From the mount to its link, unless it is stated twice or by an axis of no length.
    pub fn rotation(&self) -> Option<DMat3> {
        match (self.rpy, self.axis) {
            (rpy, None) => Some(urdf::rotation(rpy.unwrap_or_default())),
            (None, Some(axis)) => DVec3::from(axis).try_normalize().map(along),
            (Some(_), Some(_)) => None,
        }
    }
}

#[derive(Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct TankSpec {
    link: Option<String>,
    point: [f64; 3],
    pub mass: f64,
}

/// A mode of a link's flexible parts, normalised to unit modal mass, with that link held still.
#[derive(Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ModeSpec {
    link: Option<String>,
    /// In hertz.
    frequency: f64,
    damping_ratio: f64,
    /// Its linear momentum, and its angular momentum about the link's origin, at a modal rate of 1.
    linear: [f64; 3],
    angular: [f64; 3],
}

#[derive(Default)]
pub struct Spec {
    pub joints: BTreeMap<String, JointSpec>,
    /// Those with no name are constant forces.
    pub mounts: Vec<(String, MountSpec)>,
    pub tanks: BTreeMap<String, TankSpec>,
    pub modes: BTreeMap<String, ModeSpec>,
}

/// A joint or a mode.
pub struct Coordinate {
    pub name: String,
    pub is_prismatic: bool,
    pub is_prescribed: bool,
    pub stiffness: f64,
    pub rest: f64,
    pub damping: f64,
    pub friction: f64,
    pub limits: Option<[f64; 2]>,
}

/// Links that fixed joints hold together. Its z axis is its joint's.
pub(super) struct Body {
    /// The position of its first link.
    pub link: usize,
    pub parent: usize,
    pub coordinate: usize,
    /// In its parent, at an angle of zero.
    pub pose: Pose,
    pub inertia: Inertia,
    /// Its part of [`Tree::passengers`].
    pub passengers: std::ops::Range<usize>,
}

/// A coordinate that moves within a body: a flexible mode, or a balanced wheel, which needs no frame of its own.
pub(super) struct Passenger {
    pub body: usize,
    pub coordinate: usize,
    /// Its momentum at a rate of 1.
    pub coupling: Spatial,
    pub mass: f64,
}

pub struct Tree {
    /// The root first, and each after its parent.
    pub(super) bodies: Vec<Body>,
    pub(super) passengers: Vec<Passenger>,
    /// The joints, and then the modes.
    pub coordinates: Vec<Coordinate>,
    pub joints: usize,
    /// Each with its body.
    pub(super) mounts: Vec<(usize, Pose)>,
    pub(super) tanks: Vec<(usize, DVec3)>,
    pub(super) has_limits: bool,
}

/// A rotation that takes z to `axis`.
fn along(axis: DVec3) -> DMat3 {
    let x = axis.any_orthonormal_vector();
    DMat3::from_cols(x, axis.cross(x), axis)
}

fn coordinate(joint: &urdf::Joint, spec: &JointSpec) -> Result<Coordinate> {
    let (damping, friction, limits) = (
        spec.damping.unwrap_or(joint.damping),
        spec.friction.unwrap_or(joint.friction),
        spec.limits.or(joint.limits),
    );
    if damping < 0.0
        || friction < 0.0
        || limits
            .is_some_and(|[lower, upper]| lower >= upper || !(lower..=upper).contains(&spec.angle))
    {
        refuse!(
            "joint `{}`: its damping or friction is negative, or its `angle` is not within its limits",
            joint.name
        );
    }
    let (name, is_prismatic, is_prescribed) = (
        joint.name.clone(),
        joint.kind == JointKind::Prismatic,
        spec.acceleration.is_some(),
    );
    Ok(Coordinate {
        name,
        is_prismatic,
        is_prescribed,
        stiffness: spec.stiffness,
        rest: spec.rest_angle,
        damping,
        friction,
        limits,
    })
}

/// A link's moment about its axis, if turning it changes nothing.
fn balanced_moment(link: &Link, axis: DVec3) -> Option<f64> {
    let (moment, size) = (axis.dot(link.tensor * axis), trace(link.tensor));
    let balanced = DMat3::IDENTITY * ((size - moment) / 2.0)
        + outer(axis, axis) * ((3.0 * moment - size) / 2.0);
    let is_centred =
        link.mass * link.centre.cross(axis).length_squared() <= BALANCE * BALANCE * size;
    (moment > 0.0 && is_centred && link.tensor.abs_diff_eq(balanced, BALANCE * size))
        .then_some(moment)
}

impl Tree {
    pub fn new(links: &[Link], spec: &Spec) -> Result<Self> {
        let positions: BTreeMap<_, _> = links
            .iter()
            .zip(0..)
            .map(|(link, position)| (link.name.as_str(), position))
            .collect();
        let find = |name: &Option<String>| match name {
            Some(name) => positions
                .get(name.as_str())
                .copied()
                .ok_or_else(|| Error::unknown("link", name, positions.keys())),
            None => Ok(0),
        };
        let named = spec
            .mounts
            .iter()
            .map(|(_, it)| &it.link)
            .chain(spec.tanks.values().map(|it| &it.link));
        let mut laden: BTreeSet<usize> = named
            .chain(spec.modes.values().map(|it| &it.link))
            .map(find)
            .collect::<Result<_>>()?;
        laden.extend(
            links
                .iter()
                .filter_map(|link| Some(link.joint.as_ref()?.parent)),
        );

        let root = Body {
            link: 0,
            parent: 0,
            coordinate: 0,
            pose: Pose::IDENTITY,
            inertia: Inertia::ZERO,
            passengers: 0..0,
        };
        let (passengers, coordinates, mounts, tanks) = Default::default();
        let mut tree = Self {
            bodies: vec![root],
            passengers,
            coordinates,
            joints: 0,
            mounts,
            tanks,
            has_limits: false,
        };
        // For each link, its body and its pose there.
        let mut homes = Vec::new();
        for (position, link) in links.iter().enumerate() {
            let (body, pose) =
                tree.add_link(link, (position, laden.contains(&position)), &homes, spec)?;
            tree.bodies[body].inertia +=
                pose.inertia_outwards(&Inertia::rigid(link.mass, link.centre, link.tensor));
            homes.push((body, pose));
        }
        let names = BTreeSet::from_iter(tree.coordinates.iter().map(|it| &it.name));
        if let Some(name) = spec.joints.keys().find(|name| !names.contains(name)) {
            return Err(Error::unknown("joint that moves", name, names));
        }
        (tree.joints, tree.has_limits) = (
            tree.coordinates.len(),
            tree.coordinates.iter().any(|it| it.limits.is_some()),
        );
        for (name, mount) in &spec.mounts {
            let Some(rotation) = mount.rotation() else {
                refuse!("mount `{name}`: give `rpy`, or an `axis` of some length, and not both")
            };
            let (body, pose) = homes[find(&mount.link)?];
            tree.mounts.push((
                body,
                pose.then(&Pose {
                    rotation,
                    origin: mount.point.into(),
                }),
            ));
        }
        for (name, tank) in &spec.tanks {
            if tank.mass < 0.0 {
                refuse!("tank `{name}`: its mass is negative");
            }
            let (body, pose) = homes[find(&tank.link)?];
            tree.tanks.push((body, pose.point(tank.point.into())));
        }
        spec.modes
            .iter()
            .try_for_each(|(name, mode)| tree.add_mode(name, mode, homes[find(&mode.link)?]))?;
        tree.passengers.sort_by_key(|passenger| passenger.body);
        for (position, body) in tree.bodies.iter_mut().enumerate() {
            body.passengers = tree.passengers.partition_point(|it| it.body < position)
                ..tree.passengers.partition_point(|it| it.body <= position);
        }
        Ok(tree)
    }

    /// Gives the body that the link is part of, and its pose there.
    fn add_link(
        &mut self,
        link: &Link,
        (position, is_laden): (usize, bool),
        homes: &[(usize, Pose)],
        spec: &Spec,
    ) -> Result<(usize, Pose)> {
        let Some(joint) = &link.joint else {
            return Ok((0, Pose::IDENTITY));
        };
        let (parent, coordinate) = (homes[joint.parent].0, self.coordinates.len());
        let pose = homes[joint.parent].1.then(&Pose {
            rotation: joint.rotation,
            origin: joint.origin,
        });
        if joint.kind == JointKind::Fixed {
            return Ok((parent, pose));
        }
        let own = self::coordinate(
            joint,
            &spec.joints.get(&joint.name).cloned().unwrap_or_default(),
        )?;
        let is_free_wheel =
            !(is_laden || own.is_prismatic || own.is_prescribed || own.limits.is_some());
        self.coordinates.push(own);
        if let Some(mass) = balanced_moment(link, joint.axis).filter(|_| is_free_wheel) {
            let coupling = Spatial::new(pose.rotation * joint.axis * mass, DVec3::ZERO);
            self.passengers.push(Passenger {
                body: parent,
                coordinate,
                coupling,
                mass,
            });
            return Ok((parent, pose));
        }
        let turn = along(joint.axis);
        let pose = Pose {
            rotation: pose.rotation * turn,
            ..pose
        };
        self.bodies.push(Body {
            link: position,
            parent,
            coordinate,
            pose,
            inertia: Inertia::ZERO,
            passengers: 0..0,
        });
        Ok((
            self.bodies.len() - 1,
            Pose {
                rotation: turn.transpose(),
                origin: DVec3::ZERO,
            },
        ))
    }

    fn add_mode(&mut self, name: &str, mode: &ModeSpec, (body, pose): (usize, Pose)) -> Result<()> {
        if mode.frequency <= 0.0 || mode.damping_ratio < 0.0 {
            refuse!(
                "mode `{name}`: it needs a `frequency` above zero, and no negative `damping_ratio`"
            );
        }
        let (coupling, speed) = (
            pose.force_outwards(Spatial::new(mode.angular.into(), mode.linear.into())),
            TAU * mode.frequency,
        );
        self.passengers.push(Passenger {
            body,
            coordinate: self.coordinates.len(),
            coupling,
            mass: 1.0,
        });
        let (stiffness, damping) = (speed * speed, 2.0 * mode.damping_ratio * speed);
        let (is_prismatic, is_prescribed, rest, friction, limits) = Default::default();
        self.coordinates.push(Coordinate {
            name: name.into(),
            is_prismatic,
            is_prescribed,
            stiffness,
            rest,
            damping,
            friction,
            limits,
        });
        Ok(())
    }
}
