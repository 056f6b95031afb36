//! The `environment` kind: where the Sun and the Earth are from the craft, and whether the central
//! body hides the Sun.
//!
//! The craft, the Sun and the Earth report their orbit states (position and velocity) only now and
//! then. In between, this element extrapolates them, so that an eclipse starts and ends at its own
//! instant rather than at the orbit's next step.
//!
//! The *central body* is the one that the craft orbits, from which all positions are measured.

use flatsat_base::Result;
use flatsat_base::time::{NEVER, Nanos, seconds};
use flatsat_dynamics::environment::{Occultation, irradiance};
use flatsat_dynamics::integrator::first_instant;
use flatsat_dynamics::orbit::{OrbitState, position_after, velocity};
use flatsat_kernel::{
    At, Blueprint, Context, Element, Kind, Message, Options, Port, PortId, PortType, ValueType,
    Variable, serde_state,
};
use glam::DVec3;
use serde::{Deserialize, Serialize};

use super::CRAFT_ORBIT_HELP;
use crate::signals;

// The index of each body's track, which is also the number of the port on which it reports.
const CRAFT: usize = 0;
const SUN: usize = 1;
const EARTH: usize = 2;

const SUNLIGHT: PortId = 3;
const TO_EARTH: PortId = 4;
const ECLIPSE: PortId = 5;

/// The astronomical unit, in m.
const ASTRONOMICAL_UNIT: f64 = 149_597_870_700.0;

pub(super) fn kind() -> Kind {
    let help = "Sunlight, eclipse by the central body, and the direction of the Earth";
    Kind::new("environment", help, make)
        .option(
            "equatorial_radius",
            0.0,
            "The central body's radius, in m. The body casts the shadow of a sphere, and none if \
             this is 0",
        )
        .option(
            "sun",
            [ASTRONOMICAL_UNIT, 0.0, 0.0],
            "The Sun's position from the central body, in m, unless the port `sun` is spliced",
        )
        .option(
            "earth",
            [0.0; 3],
            "The Earth's position from the central body, in m, unless the port `earth` is spliced",
        )
}

fn make(options: &Options) -> Result<Blueprint> {
    let sun = Track::at_rest(options.get("sun")?);
    let earth = Track::at_rest(options.get("earth")?);
    let environment = Environment {
        tracks: [Track::default(), sun, earth],
        central_body_radius: options.real("equatorial_radius", 0.0..=f64::MAX)?,
        is_eclipse: false,
    };
    Ok(Blueprint::new(environment)
        .ports(ports())
        .variables(variables())
        .timer())
}

fn ports() -> [Port; 6] {
    [
        Port::input("orbit", signals::orbit_state(), CRAFT_ORBIT_HELP),
        Port::input(
            "sun",
            signals::orbit_state(),
            "The Sun's position and velocity, from an orbit or an ephemeris",
        ),
        Port::input(
            "earth",
            signals::orbit_state(),
            "The Earth's position and velocity, from an orbit or an ephemeris",
        ),
        Port::output(
            "sunlight",
            signals::sunlight(),
            "A vector towards the Sun in the inertial frame. Its length is the irradiance, reduced \
             by any shadow",
        ),
        Port::output(
            "to_earth",
            signals::vector("m", 3),
            "The vector from the craft to the Earth, in the inertial frame",
        ),
        Port::output(
            "eclipse",
            PortType::Line,
            "High while the Sun's centre is hidden",
        ),
    ]
}

fn variables() -> [Variable; 5] {
    let earth_range =
        |environment: &Environment, at: At| environment.craft_to(EARTH, at.now).length();
    let illumination =
        |environment: &Environment, at: At| environment.occultation(at.now).illumination();
    let is_eclipse = |environment: &Environment, _| environment.is_eclipse;
    [
        direction_variable("sun_direction", SUN, "Sun"),
        direction_variable("earth_direction", EARTH, "Earth"),
        Variable::new(
            "earth_range",
            ValueType::Real,
            "The distance from the craft to the Earth",
            earth_range,
        )
        .unit("m")
        .range(0.0, f64::INFINITY),
        Variable::new(
            "illumination",
            ValueType::Real,
            "The fraction of the Sun's disc that the central body does not hide",
            illumination,
        )
        .range(0.0, 1.0),
        Variable::new(
            "eclipse",
            ValueType::FLAG,
            "The Sun's centre is hidden",
            is_eclipse,
        ),
    ]
}

/// The unit vector from the craft to `body`.
fn direction_variable(name: &str, body: usize, body_name: &str) -> Variable {
    let component = move |environment: &Environment, at: At| {
        environment.craft_to(body, at.now).normalize_or_zero()[at.index]
    };
    let help = format!("The unit vector from the craft to the {body_name}, in the inertial frame");
    Variable::new(name, ValueType::Real, help, component).array(3)
}

/// The last report of a body's motion, from which its position is extrapolated.
#[derive(Clone, Default, Serialize, Deserialize)]
struct Track {
    state: OrbitState,
    #[serde(rename = "since")]
    reported_at: Nanos,
    /// The mean acceleration between the last two reports, in m/s².
    acceleration: [f64; 3],
    /// The time between the last two reports.
    interval: Nanos,
}

impl Track {
    fn at_rest([x, y, z]: [f64; 3]) -> Self {
        Self {
            state: [x, y, z, 0.0, 0.0, 0.0],
            ..Self::default()
        }
    }

    fn update(&mut self, state: OrbitState, now: Nanos) {
        let interval = now - self.reported_at;
        // Two reports give an acceleration only if both are of a moving body. A source sends all
        // zeros when it is switched off.
        let was_moving = velocity(&self.state) != DVec3::ZERO;
        let is_switched_off = state == OrbitState::default();
        let acceleration = if interval > 0 && was_moving && !is_switched_off {
            (velocity(&state) - velocity(&self.state)) / seconds(interval)
        } else {
            DVec3::ZERO
        };
        *self = Self {
            state,
            reported_at: now,
            acceleration: acceleration.into(),
            interval,
        };
    }

    /// The position from the central body at `time`, in m.
    fn position(&self, time: Nanos) -> DVec3 {
        let elapsed = seconds(time.saturating_sub(self.reported_at));
        position_after(&self.state, elapsed)
            + DVec3::from(self.acceleration) * (elapsed * elapsed / 2.0)
    }
}

#[derive(Clone, Serialize, Deserialize)]
struct Environment {
    /// Indexed by [`CRAFT`], [`SUN`] and [`EARTH`].
    tracks: [Track; 3],
    /// In m.
    #[serde(rename = "radius")]
    central_body_radius: f64,
    is_eclipse: bool,
}

impl Environment {
    /// The vector from the craft to `body` at `time`, in m.
    fn craft_to(&self, body: usize, time: Nanos) -> DVec3 {
        self.tracks[body].position(time) - self.tracks[CRAFT].position(time)
    }

    fn occultation(&self, time: Nanos) -> Occultation {
        let craft = self.tracks[CRAFT].position(time);
        // A craft whose port `orbit` is not connected appears to be at the centre of the central
        // body. It is treated as being in sunlight.
        let shadow_radius = if craft == DVec3::ZERO {
            0.0
        } else {
            self.central_body_radius
        };
        Occultation::new(
            self.tracks[SUN].position(time) - craft,
            -craft,
            shadow_radius,
        )
    }

    fn update_outputs(&mut self, cx: &mut Context) {
        let now = cx.now();
        let occultation = self.occultation(now);
        self.is_eclipse = occultation.is_eclipse();
        let to_sun = self.craft_to(SUN, now);
        let sunlight = match to_sun.try_normalize() {
            Some(direction) => direction * (irradiance(to_sun) * occultation.illumination()),
            None => DVec3::ZERO,
        };
        cx.drive(SUNLIGHT, Message::vector(&sunlight.to_array()));
        cx.drive(
            TO_EARTH,
            Message::vector(&self.craft_to(EARTH, now).to_array()),
        );
        cx.drive(ECLIPSE, Message::level(self.is_eclipse));
        cx.wake_at(self.next_eclipse_edge(now));
    }

    /// The instant at which an eclipse starts or ends, if that comes before the craft's next
    /// report.
    fn next_eclipse_edge(&self, now: Nanos) -> Nanos {
        let craft = &self.tracks[CRAFT];
        let next_report = craft.reported_at + craft.interval;
        let has_changed = |time| self.occultation(time).is_eclipse() != self.is_eclipse;
        if next_report > now && self.central_body_radius > 0.0 && has_changed(next_report) {
            first_instant(now, next_report, has_changed)
        } else {
            NEVER
        }
    }
}

impl Element for Environment {
    fn start(&mut self, cx: &mut Context) {
        self.update_outputs(cx);
    }

    fn receive(&mut self, port: PortId, message: Message, cx: &mut Context) {
        self.tracks[port].update(message.reals(), cx.now());
        self.update_outputs(cx);
    }

    fn wake(&mut self, cx: &mut Context) {
        self.update_outputs(cx);
    }

    serde_state!();
}
