//! Where the Sun and the Earth are from a craft, and whether the central body hides the Sun.

use glam::DVec3;
use serde::{Deserialize, Serialize};

use super::{orbit_state, sunlight, vector};
use flatsat_base::time::{NEVER, Nanos, seconds};
use flatsat_dynamics::environment::{Sky, irradiance};
use flatsat_dynamics::flow::first_instant;
use flatsat_dynamics::orbit::{State, position_after};
use flatsat_kernel::{
    Blueprint, Context, Element, Kind, Message, Port, PortId, PortType, ValueType, Variable,
    serde_state,
};

/// These are also its first ports.
const CRAFT: usize = 0;
const SUN: usize = 1;
const EARTH: usize = 2;

const SUNLIGHT: PortId = 3;
const TO_EARTH: PortId = 4;
const ECLIPSE: PortId = 5;

/// In m.
const ASTRONOMICAL_UNIT: f64 = 149_597_870_700.0;

pub fn kind() -> Kind {
    Kind::new(
        "environment",
        "Sunlight, eclipse by the central body, and the direction of the Earth",
        |options| {
            let track = |[x, y, z]: [f64; 3]| Track {
                state: [x, y, z, 0.0, 0.0, 0.0],
                ..Track::default()
            };
            let tracks = [
                Track::default(),
                track(options.get("sun")?),
                track(options.get("earth")?),
            ];
            let direction = |name, body| {
                let get = move |own: &Environment, at: flatsat_kernel::At| {
                    own.towards(body, at.now).normalize_or_zero()[at.index]
                };
                Variable::new(
                    name,
                    ValueType::Real,
                    "From the craft, in the inertial frame",
                    get,
                )
                .array(3)
            };
            let radius = options.real("equatorial_radius", 0.0..=f64::MAX)?;
            Ok(Blueprint::new(Environment {
                tracks,
                radius,
                is_eclipse: false,
            })
            .ports(
                ["orbit", "sun", "earth"]
                    .map(|name| Port::input(name, orbit_state(), "From an orbit or an ephemeris")),
            )
            .ports([
                Port::output(
                    "sunlight",
                    sunlight(),
                    "Towards the Sun in the inertial frame, less any shadow",
                ),
                Port::output(
                    "to_earth",
                    vector("m", 3),
                    "From the craft, in the inertial frame",
                ),
                Port::output(
                    "eclipse",
                    PortType::Line,
                    "High while the Sun's centre is hidden",
                ),
            ])
            .variables([
                direction("sun_direction", SUN),
                direction("earth_direction", EARTH),
                Variable::new(
                    "earth_range",
                    ValueType::Real,
                    "From the craft",
                    |own: &Environment, at| own.towards(EARTH, at.now).length(),
                )
                .unit("m")
                .range(0.0, f64::INFINITY),
                Variable::new(
                    "illumination",
                    ValueType::Real,
                    "The share of the Sun that shows",
                    |own: &Environment, at| own.sky(at.now).illumination(),
                )
                .range(0.0, 1.0),
                Variable::new(
                    "eclipse",
                    ValueType::FLAG,
                    "The Sun's centre is hidden",
                    |own: &Environment, _| own.is_eclipse,
                ),
            ])
            .timer())
        },
    )
    .option(
        "equatorial_radius",
        0.0,
        "The central body's, in m. Its shadow is a sphere's; 0 casts none",
    )
    .option(
        "sun",
        [ASTRONOMICAL_UNIT, 0.0, 0.0],
        "Its place from the central body, in m, unless its port is spliced",
    )
    .option("earth", [0.0; 3], "The same")
}

/// A body as it was last heard of.
#[derive(Clone, Default, Serialize, Deserialize)]
struct Track {
    state: State,
    since: Nanos,
    /// From the report before, and the time between the two.
    acceleration: [f64; 3],
    interval: Nanos,
}

#[derive(Clone, Serialize, Deserialize)]
struct Environment {
    tracks: [Track; 3],
    radius: f64,
    is_eclipse: bool,
}

impl Environment {
    fn place(&self, body: usize, now: Nanos) -> DVec3 {
        let (track, lag) = (
            &self.tracks[body],
            seconds(now.saturating_sub(self.tracks[body].since)),
        );
        position_after(&track.state, lag) + DVec3::from(track.acceleration) * (lag * lag / 2.0)
    }

    fn towards(&self, body: usize, now: Nanos) -> DVec3 {
        self.place(body, now) - self.place(CRAFT, now)
    }

    fn sky(&self, now: Nanos) -> Sky {
        let craft = self.place(CRAFT, now);
        Sky::new(
            self.place(SUN, now) - craft,
            -craft,
            if craft == DVec3::ZERO {
                0.0
            } else {
                self.radius
            },
        )
    }
}

impl Element for Environment {
    fn start(&mut self, cx: &mut Context) {
        self.wake(cx);
    }

    fn receive(&mut self, port: PortId, message: Message, cx: &mut Context) {
        let (track, state): (_, State) = (&mut self.tracks[port], message.reals());
        let interval = cx.now() - track.since;
        let change = DVec3::from_slice(&state[3..]) - DVec3::from_slice(&track.state[3..]);
        // All zeros is a source that is switched off.
        let is_next = interval > 0 && track.state[3..] != [0.0; 3] && state != State::default();
        let acceleration = if is_next {
            change / seconds(interval)
        } else {
            DVec3::ZERO
        };
        *track = Track {
            state,
            since: cx.now(),
            acceleration: acceleration.into(),
            interval,
        };
        self.wake(cx);
    }

    fn wake(&mut self, cx: &mut Context) {
        let (now, sky, to_sun) = (cx.now(), self.sky(cx.now()), self.towards(SUN, cx.now()));
        self.is_eclipse = sky.is_eclipse();
        let light = to_sun.try_normalize().map_or(DVec3::ZERO, |direction| {
            direction * (irradiance(to_sun) * sky.illumination())
        });
        cx.drive(SUNLIGHT, Message::vector(&light.to_array()));
        cx.drive(
            TO_EARTH,
            Message::vector(&self.towards(EARTH, now).to_array()),
        );
        cx.drive(ECLIPSE, Message::level(self.is_eclipse));
        // The edge of an eclipse that comes before the next report has its own instant.
        let (next, is_past) = (
            self.tracks[CRAFT].since + self.tracks[CRAFT].interval,
            |time| self.sky(time).is_eclipse() != self.is_eclipse,
        );
        cx.wake_at(if next > now && self.radius > 0.0 && is_past(next) {
            first_instant(now, next, is_past)
        } else {
            NEVER
        });
    }

    serde_state!();
}
