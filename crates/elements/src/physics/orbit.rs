//! The `orbit` kind: a point that moves about a central body, by numerical integration.
//!
//! It sends its *orbit state*, a position and a velocity, at each step. It takes the acceleration
//! by thrust from a `multibody` (the model of the craft's structure), and the state of each
//! perturbing *third body* from another element.

use std::collections::BTreeMap;

use flatsat_base::time::Nanos;
use flatsat_base::{Result, refuse};
use flatsat_dynamics::integrator::Integrator;
use flatsat_dynamics::orbit::{Elements, Gravity, OrbitState, ThirdBody, position_after};
use flatsat_kernel::{
    At, Blueprint, Context, Element, Kind, Message, Options, Port, PortId, ValueType, Variable,
    serde_state,
};
use serde::{Deserialize, Serialize};

use crate::integration::{check_integration, integrator_from_options, with_integrator_options};
use crate::signals;

/// The output port. The kind `ephemeris`, which reads an orbit from a file, has the same one.
pub(super) const STATE: PortId = 0;
const ACCELERATION: PortId = 1;
const FIRST_THIRD_BODY: PortId = 2;

pub(super) fn state_port() -> Port {
    let help = "The position and velocity from the central body";
    Port::output("state", signals::orbit_state(), help).of_state()
}

/// One of the two vectors in an orbit state, as a variable shows it.
pub(super) struct StateVector {
    name: &'static str,
    unit: &'static str,
    /// The index of the vector's x component in the state.
    start: usize,
}

pub(super) const STATE_VECTORS: [StateVector; 2] = [
    StateVector {
        name: "position",
        unit: "m",
        start: 0,
    },
    StateVector {
        name: "velocity",
        unit: "m/s",
        start: 3,
    },
];

impl StateVector {
    /// A variable that shows this vector of the state that `state_at` gives for an instant.
    pub(super) fn variable<E: Element>(&self, state_at: fn(&E, Nanos) -> OrbitState) -> Variable {
        let start = self.start;
        let component = move |element: &E, at: At| state_at(element, at.now)[start + at.index];
        let help = format!(
            "The {} relative to the central body, in the inertial frame",
            self.name
        );
        Variable::new(self.name, ValueType::Real, help, component)
            .unit(self.unit)
            .array(3)
    }
}

pub(super) fn kind() -> Kind {
    let kind = Kind::new(
        "orbit",
        "A point in orbit about a central body, whose pole lies along the z axis",
        make,
    )
    .required_option("mu", "The central body's gravitational parameter, in m3/s2")
    .option(
        "equatorial_radius",
        0.0,
        "The central body's equatorial radius, in m",
    )
    .option(
        "j2",
        0.0,
        "The central body's coefficient of oblateness, J2",
    )
    .option("position", None::<f64>, "The position at the start, in m")
    .option("velocity", None::<f64>, "The velocity at the start, in m/s")
    .option(
        "elements",
        None::<f64>,
        "Classical elements, in place of `position` and `velocity`: a map of semi_major_axis, \
         eccentricity, inclination, ascending_node, argument_of_periapsis and true_anomaly",
    )
    .option(
        "bodies",
        serde_json::Map::new(),
        "The gravitational parameter of each third body, by name",
    );
    let default_step = "1 s";
    with_integrator_options(kind, default_step)
}

fn make(options: &Options) -> Result<Blueprint> {
    let mu = options.real("mu", 0.0..=f64::MAX)?;
    let mu_by_third_body: BTreeMap<String, f64> = options.get("bodies")?;
    let state = first_state(options, mu)?;
    let mut gravity = Gravity {
        mu,
        equatorial_radius: options.real("equatorial_radius", 0.0..=f64::MAX)?,
        j2: options.get("j2")?,
        third_bodies: Vec::new(),
        applied_acceleration: [0.0; 3],
    };
    let mut ports = vec![
        state_port(),
        Port::input(
            "acceleration",
            signals::vector("m/s2", 3),
            "The acceleration by every force but gravity, in the inertial frame",
        ),
    ];
    for (name, mu) in mu_by_third_body {
        gravity.third_bodies.push(ThirdBody {
            mu,
            state: OrbitState::default(),
        });
        let port = Port::input(
            format!("bodies.{name}"),
            signals::orbit_state(),
            "The third body's position and velocity, from an orbit or an ephemeris",
        );
        ports.push(port.required());
    }
    let orbit = Orbit {
        gravity,
        integrator: integrator_from_options(options, state)?,
    };
    Ok(Blueprint::new(orbit)
        .ports(ports)
        .variables(STATE_VECTORS.map(writable_variable))
        .timer())
}

/// The state at the start, from classical elements or from a position and a velocity.
fn first_state(options: &Options, mu: f64) -> Result<Vec<f64>> {
    let position: Option<[f64; 3]> = options.get("position")?;
    let velocity: Option<[f64; 3]> = options.get("velocity")?;
    let Some(elements) = options.get::<Option<Elements>>("elements")? else {
        return Ok([position.unwrap_or_default(), velocity.unwrap_or_default()].concat());
    };
    if position.is_some() || velocity.is_some() {
        refuse!("give `elements`, or `position` and `velocity`, and not both");
    }
    Ok(elements.to_state(mu)?.to_vec())
}

fn writable_variable(vector: StateVector) -> Variable {
    vector
        .variable(Orbit::state_at)
        .writable(move |orbit: &mut Orbit, at, value| {
            orbit.advance(at.now);
            orbit.integrator.state[vector.start + at.index] = value.real();
        })
}

#[derive(Clone, Serialize, Deserialize)]
struct Orbit {
    gravity: Gravity,
    #[serde(rename = "flow")]
    integrator: Integrator,
}

impl Orbit {
    /// Brings the orbit up to `now`. The third bodies move on in straight lines.
    fn advance(&mut self, now: Nanos) {
        let elapsed = self.integrator.lag(now);
        self.integrator.advance(&mut self.gravity, now);
        for body in &mut self.gravity.third_bodies {
            let position = position_after(&body.state, elapsed);
            position.write_to_slice(&mut body.state);
        }
    }

    /// The state at `now`. A copy is advanced, because splitting a step would change the result.
    fn state_at(&self, now: Nanos) -> OrbitState {
        let mut copy = self.clone();
        copy.advance(now);
        std::array::from_fn(|index| copy.integrator.state[index])
    }

    fn advance_and_send(&mut self, cx: &mut Context) {
        self.advance(cx.now());
        if check_integration(&mut self.integrator, cx) {
            cx.drive(STATE, Message::vector(&self.integrator.state));
        }
        cx.wake_at(self.integrator.next_step());
    }
}

impl Element for Orbit {
    fn start(&mut self, cx: &mut Context) {
        self.integrator.start(cx.now());
        self.advance_and_send(cx);
    }

    fn switched_off(&mut self, cx: &mut Context) {
        self.advance(cx.now());
        self.integrator.stop();
    }

    fn receive(&mut self, port: PortId, message: Message, cx: &mut Context) {
        self.advance(cx.now());
        check_integration(&mut self.integrator, cx);
        if port == ACCELERATION {
            self.gravity.applied_acceleration = message.reals();
        } else if let Some(body) = self.gravity.third_bodies.get_mut(port - FIRST_THIRD_BODY) {
            body.state = message.reals();
        }
    }

    fn wake(&mut self, cx: &mut Context) {
        self.advance_and_send(cx);
    }

    fn poked(&mut self, cx: &mut Context) {
        self.advance_and_send(cx);
    }

    serde_state!();
}
