//! The variables of a `multibody`: the parts of its state vector and the inputs of its joints,
//! which can be poked, and totals over the whole tree, which can only be read.
//!
//! A multibody is the craft's structure, as a tree of rigid bodies. A *coordinate* is a joint that
//! moves or a flexible mode (a vibration of a body). Its *effort* is the torque or force that
//! drives it. To *poke* a variable is to set it from outside the craft.

use flatsat_dynamics::multibody::{Coordinate, Multibody, StateLayout, Totals};
use flatsat_kernel::{At, ValueType, Variable};

use super::MultibodyElement;
use super::ports::{effort_name, effort_unit, joint_path};

/// How much a poked quaternion may change when it is given a length of 1. This is enough for one
/// that was written with three digits.
const QUATERNION_TOLERANCE: f64 = 1e-3;

/// Every variable of a multibody.
pub(super) fn all<'a>(
    model: &Multibody,
    tank_names: impl Iterator<Item = &'a String>,
) -> Vec<Variable> {
    let layout = model.layout();
    let mut variables = Vec::from(root_variables(layout));
    for (index, coordinate) in model.coordinates().iter().enumerate() {
        let naming = if index < model.joints().len() {
            CoordinateNaming::of_joint(coordinate)
        } else {
            CoordinateNaming::of_mode(coordinate)
        };
        variables.extend(coordinate_variables(index, coordinate, &naming, layout));
    }
    for (index, name) in tank_names.enumerate() {
        let mass = state_variable(
            &format!("tanks.{name}.mass"),
            "kg",
            "The mass in the tank",
            layout.tank_masses + index,
        );
        variables.push(mass.copy_of(format!("tanks.{name}.contents")));
    }
    variables.extend(total_variables());
    variables
}

/// A variable for the numbers of the state vector from index `start` on.
fn state_variable(name: &str, unit: &str, help: &str, start: usize) -> Variable {
    let get = move |element: &MultibodyElement, at: At| {
        // A read must not advance the element, so a state that is behind is advanced in a copy.
        if element.integrator.lag(at.now) == 0.0 {
            element.integrator.state[start + at.index]
        } else {
            element.copy_at(at.now).integrator.state[start + at.index]
        }
    };
    Variable::new(name, ValueType::Real, help, get)
        .unit(unit)
        .writable(move |element: &mut MultibodyElement, at, value| {
            element.advance(at.now);
            element.integrator.state[start + at.index] = value.real();
            // A joint that was held at a limit of its travel may no longer be there.
            element.model.release_stops();
        })
}

fn root_variables(layout: StateLayout) -> [Variable; 4] {
    let mut quaternion = state_variable(
        "quaternion",
        "",
        "The root link's attitude as [w, x, y, z], which rotates vectors from its frame to the \
         inertial frame",
        StateLayout::ATTITUDE,
    );
    quaternion.starting.tolerance = QUATERNION_TOLERANCE;
    [
        state_variable(
            "position",
            "m",
            "The position of the root link's origin, in the inertial frame",
            StateLayout::POSITION,
        )
        .array(3),
        quaternion.array(4),
        state_variable(
            "velocity",
            "m/s",
            "The velocity of the root link's origin, in the inertial frame",
            layout.velocity,
        )
        .array(3),
        state_variable(
            "omega",
            "rad/s",
            "The root link's angular velocity, in its own frame",
            layout.angular_velocity,
        )
        .array(3),
    ]
}

/// The names and the unit that differ between the variables of a joint and those of a flexible
/// mode.
struct CoordinateNaming {
    path: String,
    position_name: &'static str,
    position_unit: &'static str,
}

impl CoordinateNaming {
    fn of_joint(joint: &Coordinate) -> Self {
        Self {
            path: joint_path(&joint.name),
            position_name: "angle",
            position_unit: if joint.is_prismatic { "m" } else { "rad" },
        }
    }

    fn of_mode(mode: &Coordinate) -> Self {
        Self {
            path: format!("modes.{}", mode.name),
            position_name: "displacement",
            position_unit: "kg^0.5 m",
        }
    }
}

/// The position, the rate and the effort of the coordinate that has `index`.
fn coordinate_variables(
    index: usize,
    coordinate: &Coordinate,
    naming: &CoordinateNaming,
    layout: StateLayout,
) -> [Variable; 3] {
    let CoordinateNaming {
        path,
        position_name,
        position_unit,
    } = naming;
    let position = state_variable(
        &format!("{path}.{position_name}"),
        position_unit,
        "The position of the joint or mode. An angle is never wrapped to one turn",
        StateLayout::COORDINATES + index,
    );
    let rate = state_variable(
        &format!("{path}.rate"),
        &format!("{position_unit}/s"),
        "The rate of change of the joint's or mode's position",
        layout.coordinate_rates + index,
    );
    let effort_path = format!("{path}.{}", effort_name(coordinate));
    let get_effort = move |element: &MultibodyElement, _| element.model.inputs().efforts[index];
    let effort = Variable::new(
        &effort_path,
        ValueType::Real,
        "The torque, force or prescribed acceleration that drives the joint or mode",
        get_effort,
    )
    .unit(effort_unit(coordinate))
    .copy_of(effort_path)
    .writable(move |element: &mut MultibodyElement, at, value| {
        element.advance(at.now);
        element.model.set_effort(index, value.real());
    });
    [position, rate, effort]
}

/// A variable that `get` picks from the totals. For a vector, `get`'s second argument is the axis.
fn total_variable(name: &str, unit: &str, help: &str, get: fn(&Totals, usize) -> f64) -> Variable {
    let get_at =
        move |element: &MultibodyElement, at: At| get(&element.copy_at(at.now).totals(), at.index);
    Variable::new(name, ValueType::Real, help, get_at).unit(unit)
}

fn total_variables() -> [Variable; 6] {
    [
        total_variable("mass", "kg", "The mass of the whole tree", |totals, _| {
            totals.mass
        }),
        total_variable(
            "centre_of_mass",
            "m",
            "The position of the whole tree's centre of mass, in the root link's frame",
            |totals, axis| totals.centre_of_mass[axis],
        )
        .array(3),
        total_variable(
            "momentum",
            "N s",
            "The whole tree's momentum, in the inertial frame",
            |totals, axis| totals.momentum[axis],
        )
        .array(3),
        total_variable(
            "angular_momentum",
            "N m s",
            "The whole tree's angular momentum about its centre of mass, in the inertial frame",
            |totals, axis| totals.angular_momentum[axis],
        )
        .array(3),
        total_variable(
            "kinetic_energy",
            "J",
            "The kinetic energy of the whole tree",
            |totals, _| totals.kinetic_energy,
        ),
        total_variable(
            "potential_energy",
            "J",
            "The energy that is stored in the joints' springs and the flexible modes",
            |totals, _| totals.potential_energy,
        ),
    ]
}
