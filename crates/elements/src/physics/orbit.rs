//! Where a craft or another body is: by integrating its orbit, or from an ephemeris.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{is_sound, new_flow, orbit_state, vector, with_integrator};
use flatsat_base::Result;
use flatsat_base::refuse;
use flatsat_base::time::{Nanos, Period};
use flatsat_dynamics::flow::Flow;
use flatsat_dynamics::orbit::{Elements, Gravity, State, ThirdBody, position_after};
use flatsat_formats::oem;
use flatsat_kernel::{
    At, Blueprint, Context, Data, Element, Kind, Message, Options, Policy, Port, PortId, ValueType,
    Variable, serde_state,
};

const STATE: PortId = 0;
const ACCELERATION: PortId = 1;

fn state_port() -> Port {
    Port::output(
        "state",
        orbit_state(),
        "Its position and velocity from the central body",
    )
    .of_state()
}

/// `position` and `velocity`, each with its first place in a state.
fn variables<E: Element>(state: fn(&E, At) -> State) -> [(Variable, usize); 2] {
    [("position", "m", 0), ("velocity", "m/s", 3)].map(|(name, unit, first)| {
        let help = "From the central body, in the inertial frame";
        (
            Variable::new(name, ValueType::Real, help, move |own: &E, at| {
                state(own, at)[first + at.index]
            })
            .unit(unit)
            .array(3),
            first,
        )
    })
}

pub fn kind() -> Kind {
    let kind = Kind::new("orbit", "A point in orbit about a central body, whose pole is z", make)
        .required_option("mu", "The central body's gravitational parameter, in m3/s2")
        .option("equatorial_radius", 0.0, "In m")
        .option("j2", 0.0, "Its oblateness")
        .option("position", None::<f64>, "At the start, in m")
        .option("velocity", None::<f64>, "At the start, in m/s")
        .option(
            "elements",
            None::<f64>,
            "Or else semi_major_axis, eccentricity, inclination, ascending_node, argument_of_periapsis, true_anomaly",
        )
        .option("bodies", serde_json::Map::new(), "Each third body's name and gravitational parameter");
    with_integrator(kind, "1 s")
}

fn make(options: &Options) -> Result<Blueprint> {
    let (mu, bodies): (_, BTreeMap<String, f64>) =
        (options.real("mu", 0.0..=f64::MAX)?, options.get("bodies")?);
    let vectors: [Option<[f64; 3]>; 2] = [options.get("position")?, options.get("velocity")?];
    let state = match options.get::<Option<Elements>>("elements")? {
        Some(_) if vectors != [None; 2] => {
            refuse!("give `elements`, or `position` and `velocity`, and not both")
        }
        Some(elements) => elements.state(mu)?.to_vec(),
        None => vectors.map(Option::unwrap_or_default).concat(),
    };
    let gravity = Gravity {
        mu,
        equatorial_radius: options.real("equatorial_radius", 0.0..=f64::MAX)?,
        j2: options.get("j2")?,
        bodies: bodies
            .values()
            .map(|&mu| ThirdBody {
                mu,
                state: State::default(),
            })
            .collect(),
        acceleration: [0.0; 3],
    };
    let state_at = |orbit: &Orbit, at: At| {
        let mut copy = orbit.clone();
        copy.advance(at.now);
        std::array::from_fn(|part| copy.flow.state[part])
    };
    let writable = |(variable, first): (Variable, usize)| {
        variable.writable(move |orbit: &mut Orbit, at, value| {
            orbit.advance(at.now);
            orbit.flow.state[first + at.index] = value.real();
        })
    };
    Ok(Blueprint::new(Orbit {
        gravity,
        flow: new_flow(options, state)?,
    })
    .ports([
        state_port(),
        Port::input(
            "acceleration",
            vector("m/s2", 3),
            "All but gravity's, in the inertial frame",
        ),
    ])
    .ports(bodies.keys().map(|name| {
        Port::input(
            format!("bodies.{name}"),
            orbit_state(),
            "From an orbit or an ephemeris",
        )
        .required()
    }))
    .variables(variables(state_at).map(writable))
    .timer())
}

#[derive(Clone, Serialize, Deserialize)]
struct Orbit {
    gravity: Gravity,
    flow: Flow,
}

impl Orbit {
    fn advance(&mut self, now: Nanos) {
        let lag = self.flow.lag(now);
        self.flow.advance(&mut self.gravity, now);
        for ThirdBody { state, .. } in &mut self.gravity.bodies {
            position_after(&{ *state }, lag).write_to_slice(state);
        }
    }
}

impl Element for Orbit {
    fn start(&mut self, cx: &mut Context) {
        self.flow.start(cx.now());
        self.wake(cx);
    }

    fn switched_off(&mut self, cx: &mut Context) {
        self.advance(cx.now());
        self.flow.stop();
    }

    fn receive(&mut self, port: PortId, message: Message, cx: &mut Context) {
        self.advance(cx.now());
        is_sound(&mut self.flow, cx);
        match port
            .checked_sub(ACCELERATION + 1)
            .and_then(|body| self.gravity.bodies.get_mut(body))
        {
            Some(body) => body.state = message.reals(),
            None => self.gravity.acceleration = message.reals(),
        }
    }

    fn wake(&mut self, cx: &mut Context) {
        self.advance(cx.now());
        if is_sound(&mut self.flow, cx) {
            cx.drive(STATE, Message::vector(&self.flow.state));
        }
        cx.wake_at(self.flow.next_step());
    }

    fn poked(&mut self, cx: &mut Context) {
        self.wake(cx);
    }

    serde_state!();
}

pub fn ephemeris_kind() -> Kind {
    Kind::new(
        "ephemeris",
        "A craft or a body that follows a CCSDS OEM file",
        |options| {
            let epoch = options.get::<String>("epoch")?.parse()?;
            let (file, step) = (
                Arc::new(oem::Ephemeris::read(
                    &options.get::<PathBuf>("oem")?,
                    epoch,
                )?),
                options.period("step")?,
            );
            let (centre, state_at) = (file.centre.clone(), |own: &Ephemeris, at: At| {
                own.file.state(at.now as i64).unwrap_or([f64::NAN; 6])
            });
            let centre = Variable::new(
                "centre",
                ValueType::Text,
                "The file's CENTER_NAME",
                move |_: &Ephemeris, _| flatsat_kernel::Value::Text(centre.clone().into()),
            );
            Ok(Blueprint::new(Ephemeris { file, step })
                .ports([state_port()])
                .variables(variables(state_at).map(|(it, _)| it))
                .variables([centre])
                .timer())
        },
    )
    .file_option("oem", "The file, in key-value form")
    .required_option(
        "epoch",
        "The UTC date of the craft's creation, which is before any boot",
    )
    .option("step", "60 s", "The period of its output")
}

#[derive(Clone)]
struct Ephemeris {
    file: Arc<oem::Ephemeris>,
    step: Period,
}

impl Element for Ephemeris {
    fn start(&mut self, cx: &mut Context) {
        self.wake(cx);
    }

    fn wake(&mut self, cx: &mut Context) {
        let Some(state) = self.file.state(cx.now() as i64) else {
            return cx.notice("its file does not cover this date".into(), Policy::Fail);
        };
        cx.drive(STATE, Message::vector(&state));
        cx.wake_at(self.step.time_of(self.step.ticks_before(cx.now() + 1)));
    }

    fn state(&self, _: Nanos) -> Result<Data> {
        Ok(Data::Null)
    }

    fn set_state(&mut self, _: &Data) -> Result<()> {
        Ok(())
    }
}
