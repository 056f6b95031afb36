//! The ports of a `multibody`: four for the whole tree, and more for each joint, mount and tank.
//!
//! A multibody is the craft's structure, as a tree of rigid bodies. A *mount* is a frame fixed on a
//! link, where a device senses the motion or applies a force and a torque. A *coordinate* is a
//! joint that moves or a flexible mode (a vibration of a body). Its *effort* is the torque or force
//! that drives it. A *prescribed* joint is given an acceleration instead of an effort.

use flatsat_dynamics::multibody::Coordinate;
use flatsat_kernel::{Port, PortId, PortType};

use crate::signals;

/// The output that carries [`Quantity::Acceleration`].
pub(super) const ACCELERATION: PortId = 3;

/// What a port carries. Each field is an index among the joints, the mounts or the tanks.
#[derive(Clone, Copy)]
pub(super) enum Quantity {
    // Outputs.
    Attitude,
    Rate,
    Inertia,
    Acceleration,
    JointMotion { joint: usize },
    MountAttitude { mount: usize },
    MountRate { mount: usize },
    // Inputs.
    JointEffort { joint: usize },
    MountForce { mount: usize },
    MountTorque { mount: usize },
    MountThrust { mount: usize },
    TankContents { tank: usize },
}

/// The path under which a joint's ports and variables lie, such as `joints.boom_hinge`. Any
/// character of the URDF name that a path cannot hold becomes `_`.
pub fn joint_path(name: &str) -> String {
    let is_forbidden = |character: char| !character.is_alphanumeric() && character != '-';
    format!("joints.{}", name.replace(is_forbidden, "_"))
}

/// The name of the input that drives a coordinate. A prismatic joint's force is called `torque`
/// too.
pub(super) fn effort_name(coordinate: &Coordinate) -> &'static str {
    if coordinate.is_prescribed {
        "acceleration"
    } else {
        "torque"
    }
}

/// The unit of the input that drives a coordinate.
pub(super) fn effort_unit(coordinate: &Coordinate) -> &'static str {
    if coordinate.is_prescribed {
        if coordinate.is_prismatic {
            "m/s2"
        } else {
            "rad/s2"
        }
    } else if coordinate.is_prismatic {
        "N"
    } else {
        "N m"
    }
}

/// All the ports of a multibody, and what each of them carries.
#[derive(Default)]
pub(super) struct PortList {
    pub ports: Vec<Port>,
    pub quantities: Vec<Quantity>,
}

impl PortList {
    pub fn new<'a>(
        joints: &[Coordinate],
        mount_names: impl Iterator<Item = &'a String>,
        tank_names: impl Iterator<Item = &'a String>,
    ) -> Self {
        let mut list = Self::default();
        list.add_tree_ports();
        for (index, joint) in joints.iter().enumerate() {
            list.add_joint_ports(index, joint);
        }
        for (index, name) in mount_names.enumerate() {
            list.add_mount_ports(index, name);
        }
        for (tank, name) in tank_names.enumerate() {
            let path = format!("tanks.{name}.contents");
            list.add(
                Quantity::TankContents { tank },
                Port::input(
                    path,
                    signals::tank_contents(),
                    "The mass of propellant and its rate of change, from a tank",
                ),
            );
        }
        list
    }

    fn add(&mut self, quantity: Quantity, port: Port) {
        self.ports.push(port);
        self.quantities.push(quantity);
    }

    fn add_tree_ports(&mut self) {
        self.add(
            Quantity::Attitude,
            state_output("attitude", signals::attitude(), "The root link's attitude"),
        );
        self.add(
            Quantity::Rate,
            state_output(
                "rate",
                signals::angular_velocity(),
                "The root link's angular velocity, in its own frame",
            ),
        );
        self.add(
            Quantity::Inertia,
            state_output(
                "inertia",
                signals::inertia_tensor(),
                "The whole tree's inertia tensor about its centre of mass, in the root link's \
                 frame",
            ),
        );
        self.add(
            Quantity::Acceleration,
            Port::output(
                "acceleration",
                signals::vector("m/s2", 3),
                "The acceleration of the centre of mass, in the inertial frame",
            ),
        );
    }

    fn add_joint_ports(&mut self, joint: usize, coordinate: &Coordinate) {
        let path = joint_path(&coordinate.name);
        let effort_path = format!("{path}.{}", effort_name(coordinate));
        let effort_type = signals::scalar(effort_unit(coordinate));
        let motion_type = if coordinate.is_prismatic {
            signals::vector("m, m/s", 2)
        } else {
            signals::joint_motion()
        };
        self.add(
            Quantity::JointEffort { joint },
            Port::input(
                effort_path,
                effort_type,
                "The torque, force or prescribed acceleration that drives the joint's child link",
            ),
        );
        self.add(
            Quantity::JointMotion { joint },
            state_output(
                format!("{path}.motion"),
                motion_type,
                "The joint's angle and rate",
            ),
        );
    }

    fn add_mount_ports(&mut self, mount: usize, name: &str) {
        let path = |port_name| format!("mounts.{name}.{port_name}");
        self.add(
            Quantity::MountForce { mount },
            Port::input(
                path("force"),
                signals::vector("N", 3),
                "A force on the mount, in the mount's frame",
            ),
        );
        self.add(
            Quantity::MountTorque { mount },
            Port::input(
                path("torque"),
                signals::vector("N m", 3),
                "A torque on the mount, in the mount's frame",
            ),
        );
        self.add(
            Quantity::MountThrust { mount },
            Port::input(
                path("thrust"),
                signals::scalar("N"),
                "The force along the mount's z axis",
            ),
        );
        self.add(
            Quantity::MountAttitude { mount },
            state_output(
                path("attitude"),
                signals::attitude(),
                "The mount's attitude",
            ),
        );
        self.add(
            Quantity::MountRate { mount },
            state_output(
                path("rate"),
                signals::angular_velocity(),
                "The mount's angular velocity, in its own frame",
            ),
        );
    }
}

/// An output that depends only on the integrated state, and never at once on an input. So it may be
/// part of a feedback loop that has no delay.
fn state_output(name: impl Into<String>, port_type: PortType, help: &str) -> Port {
    Port::output(name, port_type, help).of_state()
}
