//! The `multibody` kind: the craft's structure, as a tree of rigid bodies that floats freely.
//!
//! The element integrates a [`Multibody`], and sends its outputs at each step. Actuators drive its
//! joints and apply forces to its *mounts*, which are frames on its links. An input first brings
//! the state up to its own instant, so a thruster pulse that is shorter than a step has its true
//! effect.
//!
//! A *coordinate* is a joint that moves or a flexible mode, and its *effort* is the torque or force
//! that drives it. To *splice* two ports is to connect them.

mod ports;
mod variables;

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use flatsat_base::Result;
use flatsat_base::time::Nanos;
use flatsat_dynamics::System;
use flatsat_dynamics::attitude::to_wxyz;
use flatsat_dynamics::integrator::Integrator;
use flatsat_dynamics::multibody::{
    Inputs, MountSpec, Multibody, MultibodySpec, StateLayout, Totals,
};
use flatsat_formats::urdf;
use flatsat_kernel::{
    Blueprint, Context, Data, Element, ElementId, Kind, Machine, Message, Options, PortId,
    from_data, to_data,
};
use serde::{Deserialize, Serialize};

pub use self::ports::joint_path;
use self::ports::{ACCELERATION, PortList, Quantity};
use crate::integration::{check_integration, integrator_from_options, with_integrator_options};

/// A rough figure for the host nanoseconds that a step takes for the root and for each coordinate.
/// The kernel uses it to share work among threads.
const HOST_NANOS_PER_BODY: u64 = 600;

pub(super) fn kind() -> Kind {
    let empty_map = serde_json::Map::new;
    let help = "A tree of rigid bodies that floats freely, with no gravity";
    let kind = Kind::new("multibody", help, make)
        .file_option("urdf", "The URDF file that describes the links and joints")
        .option(
            "joints",
            empty_map(),
            "Settings of joints, by the joint's name. Each is a map of torque, stiffness, \
             rest_angle, damping, friction, limits, acceleration, angle and rate",
        )
        .option(
            "forces",
            Vec::<u8>::new(),
            "A list of constant loads. Each is a map of link, point, force and torque",
        )
        .option(
            "mounts",
            empty_map(),
            "Frames on which devices are mounted, by name. Each is a map of link, point, and rpy \
             or axis",
        )
        .option(
            "tanks",
            empty_map(),
            "Point masses that can drain, by name. Each is a map of link, point and mass",
        )
        .option(
            "modes",
            empty_map(),
            "Flexible modes, by name. Each is a map of link, frequency, damping_ratio, linear and \
             angular",
        );
    with_integrator_options(kind, "10 ms")
}

fn make(options: &Options) -> Result<Blueprint> {
    let named_mounts: BTreeMap<String, MountSpec> = options.get("mounts")?;
    let constant_loads: Vec<MountSpec> = options.get("forces")?;
    // A constant load is a mount that has no name and no ports, and comes after the named mounts.
    let mut mounts = Vec::from_iter(named_mounts.clone());
    mounts.extend(constant_loads.into_iter().map(|load| (String::new(), load)));
    let spec = MultibodySpec {
        joints: options.get("joints")?,
        mounts,
        tanks: options.get("tanks")?,
        modes: options.get("modes")?,
    };
    let links = urdf::read(&options.get::<PathBuf>("urdf")?)?;
    let (model, state) = Multibody::new(&links, &spec)?;

    let port_list = PortList::new(model.joints(), named_mounts.keys(), spec.tanks.keys());
    let variables = variables::all(&model, spec.tanks.keys());
    let element = MultibodyElement {
        integrator: integrator_from_options(options, state)?,
        model,
        port_quantities: port_list.quantities.into(),
    };
    Ok(Blueprint::new(element)
        .ports(port_list.ports)
        .variables(variables)
        .timer())
}

/// The force on each mount of a multibody, in N and in that mount's frame. The list is empty while
/// the element is switched off.
pub fn mount_forces(machine: &Machine, multibody: ElementId) -> Vec<[f64; 3]> {
    let Some(element) = machine.element_as::<MultibodyElement>(multibody) else {
        return Vec::new();
    };
    element
        .model
        .inputs()
        .loads
        .iter()
        .map(|load| load.force)
        .collect()
}

#[derive(Clone)]
struct MultibodyElement {
    model: Multibody,
    integrator: Integrator,
    /// What each port carries.
    port_quantities: Arc<[Quantity]>,
}

/// The part of the element that changes. The rest follows from its options.
#[derive(Serialize, Deserialize)]
struct SavedState {
    #[serde(rename = "flow")]
    integrator: Integrator,
    inputs: Inputs,
}

impl MultibodyElement {
    fn advance(&mut self, now: Nanos) {
        self.integrator.advance(&mut self.model, now);
    }

    /// A copy that has been advanced to `now`. Reading a variable must not advance the element
    /// itself, because splitting a step would change the result.
    fn copy_at(&self, now: Nanos) -> Self {
        let mut copy = self.clone();
        copy.advance(now);
        copy
    }

    fn totals(&mut self) -> Totals {
        self.model.totals(&self.integrator.state)
    }

    /// Brings the state up to the present, and returns whether that has succeeded.
    #[inline]
    fn catch_up(&mut self, cx: &mut Context) -> bool {
        if self.integrator.lag(cx.now()) > 0.0 {
            let body_count = self.model.coordinates().len() as u64 + 1;
            cx.charge(HOST_NANOS_PER_BODY * body_count);
        }
        self.integrator.advance(&mut self.model, cx.now());
        check_integration(&mut self.integrator, cx)
    }

    fn catch_up_and_send(&mut self, cx: &mut Context) {
        if self.catch_up(cx) {
            for port in 0..self.port_quantities.len() {
                self.send_output(port, cx);
            }
        }
        cx.wake_at(self.integrator.next_step());
    }

    /// Some outputs are costly, so only those that have a splice are computed.
    #[inline]
    fn send_output(&mut self, port: PortId, cx: &mut Context) {
        if cx.is_spliced(port)
            && let Some(value) = self.output_value(port)
        {
            cx.drive(port, value);
        }
    }

    /// The present value of a port, or `None` if it is an input.
    fn output_value(&mut self, port: PortId) -> Option<Message> {
        let state = &self.integrator.state;
        let layout = self.model.layout();
        Some(match self.port_quantities[port] {
            Quantity::Attitude => {
                Message::vector(&state[StateLayout::ATTITUDE..StateLayout::COORDINATES])
            }
            Quantity::Rate => {
                Message::vector(&state[layout.angular_velocity..layout.coordinate_rates])
            }
            Quantity::Inertia => Message::vector(&self.totals().inertia.to_cols_array()),
            Quantity::Acceleration => Message::vector(&self.totals().acceleration.to_array()),
            Quantity::JointMotion { joint } => {
                let position = state[StateLayout::COORDINATES + joint];
                let rate = state[layout.coordinate_rates + joint];
                Message::vector(&[position, rate])
            }
            Quantity::MountAttitude { mount } => {
                let motion = self.model.mount_motion(state, mount);
                Message::vector(&to_wxyz(motion.attitude))
            }
            Quantity::MountRate { mount } => {
                let motion = self.model.mount_motion(state, mount);
                Message::vector(&motion.angular_velocity.to_array())
            }
            _ => return None,
        })
    }

    fn apply_input(&mut self, quantity: Quantity, message: &Message) {
        let model = &mut self.model;
        match quantity {
            Quantity::JointEffort { joint } => model.set_effort(joint, message.real()),
            Quantity::MountForce { mount } => {
                model.change_load(mount, |load| load.force = message.reals())
            }
            Quantity::MountTorque { mount } => {
                model.change_load(mount, |load| load.torque = message.reals())
            }
            Quantity::MountThrust { mount } => {
                // Thrust acts along the mount's z axis.
                model.change_load(mount, |load| load.force[2] = message.real())
            }
            Quantity::TankContents { tank } => {
                let [mass, mass_rate] = message.reals();
                self.integrator.state[model.layout().tank_masses + tank] = mass;
                model.set_mass_rate(tank, mass_rate);
            }
            _ => {}
        }
    }
}

impl Element for MultibodyElement {
    fn start(&mut self, cx: &mut Context) {
        self.integrator.start(cx.now());
        self.catch_up_and_send(cx);
    }

    fn spliced(&mut self, cx: &mut Context) {
        self.catch_up_and_send(cx);
    }

    fn switched_off(&mut self, cx: &mut Context) {
        self.catch_up(cx);
        self.integrator.stop();
    }

    fn receive(&mut self, port: PortId, message: Message, cx: &mut Context) {
        let has_caught_up = self.catch_up(cx);
        let quantity = self.port_quantities[port];
        self.apply_input(quantity, &message);
        // The acceleration of the centre of mass is the only output that follows an input at once.
        // A joint's effort acts within the craft, and cannot change it.
        let is_internal = matches!(quantity, Quantity::JointEffort { .. });
        if has_caught_up && !is_internal {
            self.send_output(ACCELERATION, cx);
        }
    }

    fn wake(&mut self, cx: &mut Context) {
        self.catch_up_and_send(cx);
    }

    fn poked(&mut self, cx: &mut Context) {
        self.model.enforce_constraints(&mut self.integrator.state);
        self.catch_up_and_send(cx);
    }

    fn state(&self, _: Nanos) -> Result<Data> {
        to_data(&SavedState {
            integrator: self.integrator.clone(),
            inputs: self.model.inputs().clone(),
        })
    }

    fn set_state(&mut self, state: &Data) -> Result<()> {
        let saved: SavedState = from_data(state)?;
        self.model.restore_inputs(saved.inputs)?;
        self.integrator.adopt(saved.integrator)
    }
}
