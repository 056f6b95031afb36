//! The constant structure of a multibody, built from the links of a URDF file.
//!
//! The algorithms take time in proportion to the number of *bodies*, so the tree has as few as it
//! can. Links on fixed joints are merged into one body. A balanced wheel looks the same at every
//! angle, so it needs no frame either: like a flexible mode, it becomes an *internal motion* of the
//! body that carries it.
//!
//! A *coordinate* is a joint that moves or a flexible mode (a vibration of a body). A *mount* is a
//! frame fixed on a link, where a device senses the motion or applies a force and a torque.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use flatsat_base::{Error, Result, refuse};
use flatsat_formats::urdf::{JointKind, Link};
use glam::{DMat3, DVec3};

use super::coordinate::Coordinate;
use super::spatial::{
    Pose, SpatialInertia, SpatialVector, outer_product, rotation_from_z_to, trace,
};
use super::spec::{ModeSpec, MountSpec, MultibodySpec, TankSpec};

/// The index of the root, both among the links and among the bodies.
pub(super) const ROOT: usize = 0;

/// The fraction of its trace by which a wheel's inertia may differ from a balanced wheel's.
const BALANCE_TOLERANCE: f64 = 1e-13;

/// Links that move as one rigid body. The z axis of its frame is the axis of its joint.
pub(super) struct Body {
    /// The index of the link that hangs from the body's joint.
    pub first_link: usize,
    /// The index of the parent body. This and `joint` mean nothing for the root.
    pub parent: usize,
    /// The index of the joint among the coordinates.
    pub joint: usize,
    /// The body's pose in its parent while the joint is at a position of zero.
    pub zero_pose: Pose,
    /// The inertia of all its links, in the body's frame.
    pub inertia: SpatialInertia,
    /// The indices of the body's own items in [`Tree::internal_motions`].
    pub internal_motions: Range<usize>,
}

/// A coordinate that moves mass within a body: a flexible mode, or a balanced wheel.
pub(super) struct InternalMotion {
    pub body: usize,
    pub coordinate: usize,
    /// The momentum at a rate of 1, in the body's frame.
    pub unit_momentum: SpatialVector,
    /// A wheel's moment of inertia about its axis, or a mode's modal mass.
    pub inertia: f64,
}

/// A frame that is fixed in a body, such as a link's or a mount's.
#[derive(Clone, Copy)]
pub(super) struct BodyFrame {
    pub body: usize,
    pub pose_in_body: Pose,
}

impl BodyFrame {
    /// The frame that lies at `pose` in this frame.
    fn offset_by(&self, pose: &Pose) -> Self {
        Self {
            body: self.body,
            pose_in_body: self.pose_in_body.pose_to_parent(pose),
        }
    }
}

/// Where a tank's propellant is.
pub(super) struct Tank {
    pub body: usize,
    pub position_in_body: DVec3,
}

pub(super) struct Tree {
    /// The bodies. The root comes first, and every other body after its parent.
    pub bodies: Vec<Body>,
    /// The flexible modes and balanced wheels, sorted by their bodies.
    pub internal_motions: Vec<InternalMotion>,
    /// The joints that move, followed by the flexible modes.
    pub coordinates: Vec<Coordinate>,
    pub joint_count: usize,
    pub mounts: Vec<BodyFrame>,
    pub tanks: Vec<Tank>,
    /// Whether any joint has stops.
    pub has_limits: bool,
}

/// Finds the links that a user's options name.
struct LinkNames<'a> {
    indices: BTreeMap<&'a str, usize>,
}

impl<'a> LinkNames<'a> {
    fn new(links: &'a [Link]) -> Self {
        let names = links.iter().map(|link| link.name.as_str());
        Self {
            indices: names.zip(0..).collect(),
        }
    }

    /// The index of the link of that name, or of the root if there is no name.
    fn index_of(&self, name: Option<&str>) -> Result<usize> {
        let Some(name) = name else {
            return Ok(ROOT);
        };
        match self.indices.get(name) {
            Some(&index) => Ok(index),
            None => Err(Error::unknown("link", name, self.indices.keys())),
        }
    }
}

impl Tree {
    /// `links` must have the root first, and every other link after its parent.
    pub fn new(links: &[Link], spec: &MultibodySpec) -> Result<Self> {
        let link_names = LinkNames::new(links);
        let mut tree = Self::with_empty_root();
        let link_frames = tree.add_links(links, &link_names, spec)?;
        tree.check_joint_names(spec)?;
        tree.joint_count = tree.coordinates.len();
        tree.has_limits = tree.coordinates.iter().any(|joint| joint.limits.is_some());

        let frame_of = |link: &Option<String>| -> Result<BodyFrame> {
            Ok(link_frames[link_names.index_of(link.as_deref())?])
        };
        for (name, mount) in &spec.mounts {
            tree.add_mount(name, mount, frame_of(&mount.link)?)?;
        }
        for (name, tank) in &spec.tanks {
            tree.add_tank(name, tank, frame_of(&tank.link)?)?;
        }
        for (name, mode) in &spec.modes {
            tree.add_mode(name, mode, frame_of(&mode.link)?)?;
        }
        tree.group_internal_motions();
        Ok(tree)
    }

    fn with_empty_root() -> Self {
        let root = Body {
            first_link: ROOT,
            parent: ROOT,
            joint: 0,
            zero_pose: Pose::IDENTITY,
            inertia: SpatialInertia::ZERO,
            internal_motions: 0..0,
        };
        Self {
            bodies: vec![root],
            internal_motions: Vec::new(),
            coordinates: Vec::new(),
            joint_count: 0,
            mounts: Vec::new(),
            tanks: Vec::new(),
            has_limits: false,
        }
    }

    /// Adds every link and joint, and returns the frame of each link.
    fn add_links(
        &mut self,
        links: &[Link],
        link_names: &LinkNames,
        spec: &MultibodySpec,
    ) -> Result<Vec<BodyFrame>> {
        let carriers = links_that_carry_something(links, link_names, spec)?;
        let mut link_frames: Vec<BodyFrame> = Vec::new();
        for (index, link) in links.iter().enumerate() {
            let mut frame = BodyFrame {
                body: ROOT,
                pose_in_body: Pose::IDENTITY,
            };
            if let Some(joint) = &link.joint {
                let pose_in_parent = Pose {
                    rotation: joint.rotation,
                    origin: joint.origin,
                };
                frame = link_frames[joint.parent].offset_by(&pose_in_parent);
                if joint.kind != JointKind::Fixed {
                    let joint_spec = spec.joints.get(&joint.name).cloned().unwrap_or_default();
                    let coordinate = Coordinate::of_joint(joint, &joint_spec)?;
                    let is_wheel = spins_freely(&coordinate) && !carriers.contains(&index);
                    if is_wheel && let Some(moment) = balanced_moment(link, joint.axis) {
                        self.add_wheel(coordinate, joint.axis, moment, frame);
                    } else {
                        frame = self.add_body(coordinate, joint.axis, index, frame);
                    }
                }
            }
            let inertia = SpatialInertia::rigid_body(link.mass, link.centre_of_mass, link.inertia);
            self.bodies[frame.body].inertia += frame.pose_in_body.inertia_to_parent(&inertia);
            link_frames.push(frame);
        }
        Ok(link_frames)
    }

    /// Adds a balanced wheel that has the `moment` of inertia about `axis` of `link_frame`.
    fn add_wheel(&mut self, joint: Coordinate, axis: DVec3, moment: f64, link_frame: BodyFrame) {
        let angular_momentum = link_frame.pose_in_body.rotation * axis * moment;
        self.internal_motions.push(InternalMotion {
            body: link_frame.body,
            coordinate: self.coordinates.len(),
            unit_momentum: SpatialVector::new(angular_momentum, DVec3::ZERO),
            inertia: moment,
        });
        self.coordinates.push(joint);
    }

    /// Starts a new body for a link, which lies at `in_parent` while its joint is at zero. Returns
    /// the link's frame in the new body.
    fn add_body(
        &mut self,
        joint: Coordinate,
        axis: DVec3,
        link: usize,
        in_parent: BodyFrame,
    ) -> BodyFrame {
        let body_to_link = rotation_from_z_to(axis);
        let link_pose = in_parent.pose_in_body;
        self.bodies.push(Body {
            first_link: link,
            parent: in_parent.body,
            joint: self.coordinates.len(),
            zero_pose: Pose {
                rotation: link_pose.rotation * body_to_link,
                origin: link_pose.origin,
            },
            inertia: SpatialInertia::ZERO,
            internal_motions: 0..0,
        });
        self.coordinates.push(joint);
        BodyFrame {
            body: self.bodies.len() - 1,
            pose_in_body: Pose {
                rotation: body_to_link.transpose(),
                origin: DVec3::ZERO,
            },
        }
    }

    /// Refuses settings for a joint that is fixed, or that the URDF file does not have.
    fn check_joint_names(&self, spec: &MultibodySpec) -> Result<()> {
        let known: BTreeSet<_> = self.coordinates.iter().map(|joint| &joint.name).collect();
        match spec.joints.keys().find(|name| !known.contains(name)) {
            Some(name) => Err(Error::unknown("joint that moves", name, known)),
            None => Ok(()),
        }
    }

    fn add_mount(&mut self, name: &str, mount: &MountSpec, link_frame: BodyFrame) -> Result<()> {
        let Some(rotation) = mount.rotation() else {
            refuse!("mount `{name}`: give `rpy`, or an `axis` of some length, and not both")
        };
        let pose_in_link = Pose {
            rotation,
            origin: mount.point.into(),
        };
        self.mounts.push(link_frame.offset_by(&pose_in_link));
        Ok(())
    }

    fn add_tank(&mut self, name: &str, tank: &TankSpec, link_frame: BodyFrame) -> Result<()> {
        if tank.mass < 0.0 {
            refuse!("tank `{name}`: its mass is negative");
        }
        self.tanks.push(Tank {
            body: link_frame.body,
            position_in_body: link_frame.pose_in_body.point_to_parent(tank.point.into()),
        });
        Ok(())
    }

    fn add_mode(&mut self, name: &str, mode: &ModeSpec, link_frame: BodyFrame) -> Result<()> {
        let momentum_in_link = SpatialVector::new(mode.angular.into(), mode.linear.into());
        self.internal_motions.push(InternalMotion {
            body: link_frame.body,
            coordinate: self.coordinates.len(),
            unit_momentum: link_frame.pose_in_body.force_to_parent(momentum_in_link),
            inertia: 1.0,
        });
        self.coordinates.push(Coordinate::of_mode(name, mode)?);
        Ok(())
    }

    /// Sorts the internal motions by body, and tells each body which are its own.
    fn group_internal_motions(&mut self) {
        let motions = &mut self.internal_motions;
        motions.sort_by_key(|motion| motion.body);
        for (index, body) in self.bodies.iter_mut().enumerate() {
            let start = motions.partition_point(|motion| motion.body < index);
            let end = motions.partition_point(|motion| motion.body <= index);
            body.internal_motions = start..end;
        }
    }
}

/// The indices of the links that carry a mount, a tank, a mode or another link. Such a link needs a
/// frame that turns with it, so it cannot be treated as a wheel.
fn links_that_carry_something(
    links: &[Link],
    link_names: &LinkNames,
    spec: &MultibodySpec,
) -> Result<BTreeSet<usize>> {
    let of_mounts = spec.mounts.iter().map(|(_, mount)| &mount.link);
    let of_tanks = spec.tanks.values().map(|tank| &tank.link);
    let of_modes = spec.modes.values().map(|mode| &mode.link);
    let mut carriers = BTreeSet::new();
    for name in of_mounts.chain(of_tanks).chain(of_modes) {
        carriers.insert(link_names.index_of(name.as_deref())?);
    }
    for link in links {
        if let Some(joint) = &link.joint {
            carriers.insert(joint.parent);
        }
    }
    Ok(carriers)
}

/// Whether a joint turns without limits, as the torques on it dictate.
fn spins_freely(joint: &Coordinate) -> bool {
    !joint.is_prismatic && !joint.is_prescribed && joint.limits.is_none()
}

/// A link's moment of inertia about `axis`, if the link is balanced: its centre of mass lies on the
/// axis, and its inertia is the same about every direction across the axis.
fn balanced_moment(link: &Link, axis: DVec3) -> Option<f64> {
    let axial_moment = axis.dot(link.inertia * axis);
    let moment_sum = trace(link.inertia);
    let transverse_moment = (moment_sum - axial_moment) / 2.0;
    let axial_excess = (3.0 * axial_moment - moment_sum) / 2.0;
    let symmetric_tensor =
        DMat3::IDENTITY * transverse_moment + outer_product(axis, axis) * axial_excess;
    let is_symmetric = link
        .inertia
        .abs_diff_eq(symmetric_tensor, BALANCE_TOLERANCE * moment_sum);
    let off_axis_moment = link.mass * link.centre_of_mass.cross(axis).length_squared();
    let is_centred = off_axis_moment <= BALANCE_TOLERANCE * BALANCE_TOLERANCE * moment_sum;
    if axial_moment > 0.0 && is_centred && is_symmetric {
        Some(axial_moment)
    } else {
        None
    }
}
