//! A floating tree of bodies as an element.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use super::{
    attitude, is_sound, joint_motion, new_flow, rate, signal, tank_contents, vector,
    with_integrator,
};
use flatsat_base::Result;
use flatsat_base::refuse;
use flatsat_base::time::Nanos;
use flatsat_dynamics::flow::Flow;
use flatsat_dynamics::multibody::{Inputs, Layout, Multibody, Totals};
use flatsat_dynamics::tree::{Coordinate, MountSpec, Spec};
use flatsat_dynamics::{System, parts};
use flatsat_formats::urdf;
use flatsat_kernel::{
    Blueprint, Context, Data, Element, Kind, Message, Options, Port, PortId, ValueType, Variable,
    from_data, to_data,
};

/// Host nanoseconds for each body in a step, roughly.
const BODY_COST: u64 = 600;

/// A quaternion is given a length of 1, and one that was written with three digits is this far from that.
const QUATERNION_TOLERANCE: f64 = 1e-3;

/// The parts of the root's state: each with its unit, help, and length.
const ROOT: [(&str, &str, &str, u32); 4] = [
    (
        "position",
        "m",
        "Of the root link's origin, in the inertial frame",
        3,
    ),
    (
        "quaternion",
        "",
        "[w, x, y, z], from the root link to the inertial frame",
        4,
    ),
    (
        "velocity",
        "m/s",
        "Of the root link's origin, in the inertial frame",
        3,
    ),
    (
        "omega",
        "rad/s",
        "The root link's rate, in its own frame",
        3,
    ),
];

/// What a port is for. The numbers are those of a coordinate, a mount or a tank.
#[derive(Clone, Copy)]
enum Use {
    Attitude,
    Rate,
    Acceleration,
    Inertia,
    Motion(usize),
    MountAttitude(usize),
    MountRate(usize),
    Effort(usize),
    /// 0 is the force, and 1 the torque.
    Load(usize, usize),
    Thrust(usize),
    Contents(usize),
}

#[derive(Clone)]
struct Body {
    model: Multibody,
    flow: Flow,
    /// For each port.
    uses: Arc<[Use]>,
}

pub fn kind() -> Kind {
    let kind = Kind::new("multibody", "A tree of bodies on a floating base, with no gravity", make)
        .file_option("urdf", "Its links and joints")
        .option(
            "joints",
            serde_json::Map::new(),
            "By name: torque, stiffness, rest_angle, damping, friction, limits, acceleration, angle, rate",
        )
        .option("forces", Vec::<u8>::new(), "A list of constant loads: link, point, force, torque")
        .option("mounts", serde_json::Map::new(), "Frames for devices, by name: link, point, and rpy or axis")
        .option("tanks", serde_json::Map::new(), "Point masses that can drain, by name: link, point, mass")
        .option(
            "modes",
            serde_json::Map::new(),
            "Flexible modes, by name: link, frequency, damping_ratio, linear, angular",
        );
    with_integrator(kind, "10 ms")
}

fn make(options: &Options) -> Result<Blueprint> {
    let (mounts, forces): (BTreeMap<String, MountSpec>, Vec<MountSpec>) =
        (options.get("mounts")?, options.get("forces")?);
    let named = mounts.len();
    let mounts = mounts
        .into_iter()
        .chain(forces.into_iter().map(|force| (String::new(), force)))
        .collect();
    let spec = Spec {
        joints: options.get("joints")?,
        mounts,
        tanks: options.get("tanks")?,
        modes: options.get("modes")?,
    };
    let (model, state) = Multibody::new(&urdf::read(&options.get::<PathBuf>("urdf")?)?, &spec)?;
    let (ports, uses): (Vec<_>, Vec<_>) = ports(&model, &spec, named).into_iter().unzip();
    let variables = [state_variables(&model, &spec), total_variables()].concat();
    let body = Body {
        flow: new_flow(options, state)?,
        model,
        uses: uses.into(),
    };
    Ok(Blueprint::new(body)
        .ports(ports)
        .variables(variables)
        .timer())
}

/// A joint's path, in which what cannot be part of a name is `_`.
pub fn joint_path(name: &str) -> String {
    format!(
        "joints.{}",
        name.replace(|c: char| !(c.is_alphanumeric() || c == '-'), "_")
    )
}

/// The name and the unit of what drives a joint.
fn effort(joint: &Coordinate) -> (&'static str, &'static str) {
    match (joint.is_prescribed, joint.is_prismatic) {
        (false, false) => ("torque", "N m"),
        (false, true) => ("torque", "N"),
        (true, false) => ("acceleration", "rad/s2"),
        (true, true) => ("acceleration", "m/s2"),
    }
}

fn ports(model: &Multibody, spec: &Spec, mounts: usize) -> Vec<(Port, Use)> {
    let state = |name: String, carries, help: &str| Port::output(name, carries, help).of_state();
    let mut ports = vec![
        (
            state("attitude".into(), attitude(), "The root link's"),
            Use::Attitude,
        ),
        (
            state("rate".into(), rate(), "The root link's, in its own frame"),
            Use::Rate,
        ),
        (
            state(
                "inertia".into(),
                vector("kg m2", 9),
                "About the centre of mass, in the root link's frame",
            ),
            Use::Inertia,
        ),
        (
            Port::output(
                "acceleration",
                vector("m/s2", 3),
                "Of the centre of mass, in the inertial frame",
            ),
            Use::Acceleration,
        ),
    ];
    for (index, joint) in model.tree.coordinates[..model.tree.joints]
        .iter()
        .enumerate()
    {
        let (path, (name, unit)) = (joint_path(&joint.name), effort(joint));
        let motion = if joint.is_prismatic {
            vector("m, m/s", 2)
        } else {
            joint_motion()
        };
        ports.push((
            Port::input(format!("{path}.{name}"), signal(unit), "On the child"),
            Use::Effort(index),
        ));
        ports.push((
            state(format!("{path}.motion"), motion, "Its angle and rate"),
            Use::Motion(index),
        ));
    }
    for (index, (name, _)) in spec.mounts[..mounts].iter().enumerate() {
        let path = |part| format!("mounts.{name}.{part}");
        ports.extend([
            (
                Port::input(path("force"), vector("N", 3), "In the mount's frame"),
                Use::Load(index, 0),
            ),
            (
                Port::input(path("torque"), vector("N m", 3), "In the mount's frame"),
                Use::Load(index, 1),
            ),
            (
                Port::input(path("thrust"), signal("N"), "The force along its z axis"),
                Use::Thrust(index),
            ),
            (
                state(path("attitude"), attitude(), "The mount's"),
                Use::MountAttitude(index),
            ),
            (
                state(path("rate"), rate(), "In the mount's frame"),
                Use::MountRate(index),
            ),
        ]);
    }
    let contents = |(index, name)| {
        (
            Port::input(
                format!("tanks.{name}.contents"),
                tank_contents(),
                "From a tank",
            ),
            Use::Contents(index),
        )
    };
    ports
        .into_iter()
        .chain(spec.tanks.keys().enumerate().map(contents))
        .collect()
}

fn state_variable(name: String, unit: &str, help: &str, first: usize) -> Variable {
    Variable::new(
        name,
        ValueType::Real,
        help,
        move |body: &Body, at| match body.flow.lag(at.now) {
            0.0 => body.flow.state[first + at.index],
            _ => body.at(at.now).flow.state[first + at.index],
        },
    )
    .unit(unit)
    .writable(move |body: &mut Body, at, value| {
        body.flow.advance(&mut body.model, at.now);
        body.flow.state[first + at.index] = value.real();
        body.model.change(|inputs| inputs.stops.fill(0));
    })
}

fn state_variables(model: &Multibody, spec: &Spec) -> Vec<Variable> {
    let (layout, tree) = (model.layout, &model.tree);
    let root = ROOT.into_iter().zip([
        Layout::POSITION,
        Layout::QUATERNION,
        layout.velocity,
        layout.omega,
    ]);
    let mut variables = Vec::new();
    for ((name, unit, help, length), first) in root {
        let mut variable = state_variable(name.into(), unit, help, first).array(length);
        if first == Layout::QUATERNION {
            variable.starting.tolerance = QUATERNION_TOLERANCE;
        }
        variables.push(variable);
    }
    for (index, coordinate) in tree.coordinates.iter().enumerate() {
        let (path, name, unit) = match (index < tree.joints, coordinate.is_prismatic) {
            (true, is_prismatic) => (
                joint_path(&coordinate.name),
                "angle",
                if is_prismatic { "m" } else { "rad" },
            ),
            (false, _) => (
                format!("modes.{}", coordinate.name),
                "displacement",
                "kg^0.5 m",
            ),
        };
        variables.push(state_variable(
            format!("{path}.{name}"),
            unit,
            "Never wrapped",
            Layout::ANGLES + index,
        ));
        variables.push(state_variable(
            format!("{path}.rate"),
            &format!("{unit}/s"),
            "Its change in a second",
            layout.rates + index,
        ));
        let (name, unit) = effort(coordinate);
        let held = Variable::new(
            format!("{path}.{name}"),
            ValueType::Real,
            "What drives it",
            move |body: &Body, _| body.model.inputs().efforts[index],
        );
        variables.push(held.unit(unit).copy_of(format!("{path}.{name}")).writable(
            move |body: &mut Body, at, value| {
                body.flow.advance(&mut body.model, at.now);
                body.model.set_effort(index, value.real());
            },
        ));
    }
    let mass = |(index, name): (usize, _)| {
        state_variable(
            format!("tanks.{name}.mass"),
            "kg",
            "What it holds",
            layout.masses + index,
        )
        .copy_of(format!("tanks.{name}.contents"))
    };
    variables
        .into_iter()
        .chain(spec.tanks.keys().enumerate().map(mass))
        .collect()
}

fn total_variables() -> Vec<Variable> {
    let total = |name, unit, help, get: fn(&Totals, usize) -> f64| {
        Variable::new(name, ValueType::Real, help, move |body: &Body, at| {
            get(&body.at(at.now).totals(), at.index)
        })
        .unit(unit)
    };
    vec![
        total("mass", "kg", "Of the whole", |it, _| it.mass),
        total(
            "centre_of_mass",
            "m",
            "In the root link's frame",
            |it, axis| it.centre[axis],
        )
        .array(3),
        total("momentum", "N s", "In the inertial frame", |it, axis| {
            it.momentum[axis]
        })
        .array(3),
        total(
            "angular_momentum",
            "N m s",
            "About the centre of mass, in the inertial frame",
            |it, axis| it.angular_momentum[axis],
        )
        .array(3),
        total("kinetic_energy", "J", "Of the whole", |it, _| {
            it.kinetic_energy
        }),
        total("potential_energy", "J", "In springs and modes", |it, _| {
            it.potential_energy
        }),
    ]
}

impl Body {
    /// A copy that has gone on to `now`, which leaves this one's steps as they are.
    fn at(&self, now: Nanos) -> Self {
        let mut copy = self.clone();
        copy.flow.advance(&mut copy.model, now);
        copy
    }

    fn totals(&mut self) -> Totals {
        self.model.totals(&self.flow.state)
    }

    /// Says whether the state is still sound.
    #[inline]
    fn catch_up(&mut self, cx: &mut Context) -> bool {
        if self.flow.lag(cx.now()) > 0.0 {
            cx.charge(BODY_COST * (self.model.tree.coordinates.len() as u64 + 1));
        }
        self.flow.advance(&mut self.model, cx.now());
        is_sound(&mut self.flow, cx)
    }

    fn output(&mut self, port: PortId) -> Option<Message> {
        let (state, layout) = (&self.flow.state, self.model.layout);
        Some(match self.uses[port] {
            Use::Attitude => Message::vector(&state[Layout::QUATERNION..Layout::ANGLES]),
            Use::Rate => Message::vector(&state[layout.omega..layout.rates]),
            Use::Inertia => Message::vector(&self.totals().tensor.to_cols_array()),
            Use::Acceleration => Message::vector(&self.totals().acceleration.to_array()),
            Use::Motion(index) => {
                Message::vector(&[state[Layout::ANGLES + index], state[layout.rates + index]])
            }
            Use::MountAttitude(mount) => {
                Message::vector(&parts(self.model.motion_of(state, mount).0))
            }
            Use::MountRate(mount) => {
                Message::vector(&self.model.motion_of(state, mount).1.to_array())
            }
            _ => return None,
        })
    }

    fn show(&mut self, ports: std::ops::Range<PortId>, cx: &mut Context) {
        for port in ports {
            if let Some(value) = cx.is_spliced(port).then(|| self.output(port)).flatten() {
                cx.drive(port, value);
            }
        }
    }
}

/// The force on each mount of a multibody, in that mount's frame. One that is switched off has none.
pub fn mount_forces(
    machine: &flatsat_kernel::Machine,
    body: flatsat_kernel::ElementId,
) -> Vec<[f64; 3]> {
    machine
        .running::<Body>(body)
        .iter()
        .flat_map(|body| &body.model.inputs().loads)
        .map(|[force, _]| *force)
        .collect()
}

const ACCELERATION: PortId = 3;

impl Element for Body {
    fn start(&mut self, cx: &mut Context) {
        self.flow.start(cx.now());
        self.wake(cx);
    }

    fn spliced(&mut self, cx: &mut Context) {
        self.wake(cx);
    }

    fn switched_off(&mut self, cx: &mut Context) {
        self.catch_up(cx);
        self.flow.stop();
    }

    fn receive(&mut self, port: PortId, message: Message, cx: &mut Context) {
        let is_sound = self.catch_up(cx);
        match self.uses[port] {
            Use::Effort(index) => return self.model.set_effort(index, message.real()),
            Use::Load(mount, part) => self
                .model
                .change(|inputs| inputs.loads[mount][part] = message.reals()),
            Use::Thrust(mount) => self
                .model
                .change(|inputs| inputs.loads[mount][0][2] = message.real()),
            Use::Contents(tank) => {
                let [mass, flow] = message.reals();
                self.flow.state[self.model.layout.masses + tank] = mass;
                self.model.change(|inputs| inputs.flows[tank] = flow);
            }
            _ => {}
        }
        if is_sound {
            self.show(ACCELERATION..ACCELERATION + 1, cx);
        }
    }

    fn wake(&mut self, cx: &mut Context) {
        if self.catch_up(cx) {
            self.show(0..self.uses.len(), cx);
        }
        cx.wake_at(self.flow.next_step());
    }

    fn poked(&mut self, cx: &mut Context) {
        self.model.tidy(&mut self.flow.state);
        self.wake(cx);
    }

    fn state(&self, _: Nanos) -> Result<Data> {
        to_data(&State {
            flow: self.flow.clone(),
            inputs: self.model.inputs().clone(),
        })
    }

    fn set_state(&mut self, state: &Data) -> Result<()> {
        let State { flow, inputs } = from_data(state)?;
        let shape = |it: &Inputs| {
            [
                it.efforts.len(),
                it.loads.len(),
                it.flows.len(),
                it.stops.len(),
            ]
        };
        if shape(&inputs) != shape(self.model.inputs()) {
            refuse!("the state has other joints, mounts or tanks");
        }
        self.model.change(|own| *own = inputs);
        self.flow.adopt(flow)
    }
}

#[derive(serde::Serialize, serde::Deserialize)]
struct State {
    flow: Flow,
    inputs: Inputs,
}
