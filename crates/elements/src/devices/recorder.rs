//! A tape recorder, which recording fills and playback drains, second for second.

use serde::{Deserialize, Serialize};

use super::{COMMAND, Decoder};
use crate::physics::vector;
use flatsat_base::time::{NEVER, Nanos, SECOND, seconds};
use flatsat_kernel::{
    Blueprint, Context, Element, Kind, Message, Port, PortId, PortType, Restart, ValueType,
    Variable, serde_state,
};

#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Mode {
    #[default]
    Stop,
    Record,
    Playback,
}

const MOTION: PortId = 3;

const MODES: [Mode; 3] = [Mode::Stop, Mode::Record, Mode::Playback];
const MODE_NAMES: &[&str] = &["stop", "record", "playback"];

pub fn kind() -> Kind {
    Kind::new(
        "recorder",
        "A tape recorder. Unpowered, it is stopped and ignores commands",
        |options| {
            let capacity = options.duration("capacity")?;
            let shows_motion: bool = options.get("motion")?;
            let motion = Port::output(
                "motion",
                vector("s, s/s", 2),
                "What the tape holds and its rate, as that changes",
            );
            Ok(Blueprint::new(Recorder {
                capacity,
                shows_motion,
                ..Recorder::default()
            })
            .ports(Decoder::ports(
                "the mode (0 stop, 1 record, 2 play back), and 0",
                "the mode, and 4 if full",
            ))
            .ports([Port::input(
                "power",
                PortType::Line,
                "High while it is powered",
            )])
            .ports(shows_motion.then_some(motion))
            .variables([
                Variable::new(
                    "mode",
                    ValueType::Choice(MODE_NAMES),
                    "The mode, which stays at either end",
                    |r: &Recorder, _| MODE_NAMES[r.mode as usize],
                )
                .writable(|recorder: &mut Recorder, at, name| {
                    recorder.wind(at.now);
                    recorder.mode = MODES[MODE_NAMES
                        .iter()
                        .position(|&known| name == known.into())
                        .unwrap_or(0)];
                }),
                Variable::new(
                    "tape",
                    ValueType::Real,
                    "What the tape holds",
                    |r: &Recorder, at| seconds(r.used_at(at.now)),
                )
                .unit("s")
                .range(0.0, seconds(capacity))
                .moving(|recorder: &Recorder, at| recorder.direction(at.now).into())
                .writable(|recorder: &mut Recorder, at, value| {
                    recorder.used =
                        ((value.real() * SECOND as f64) as Nanos).min(recorder.capacity);
                    recorder.since = at.now;
                }),
                Variable::new(
                    "full",
                    ValueType::FLAG,
                    "The tape is full",
                    |r: &Recorder, at| r.is_full(at.now),
                ),
                Variable::new(
                    "powered",
                    ValueType::FLAG,
                    "It is powered",
                    |recorder: &Recorder, _| recorder.powered,
                )
                .copy_of("power")
                .writable(|recorder: &mut Recorder, _, value| {
                    recorder.powered = value.integer() != 0
                }),
            ])
            .variables(Decoder::variables(|recorder: &Recorder| &recorder.decoder))
            .failures([("stuck", "It stays in its mode while it is powered")])
            .timer())
        },
    )
    .option("capacity", "3600 s", "What the tape holds when full")
    .option("motion", false, "It has the output `motion`")
}

#[derive(Clone, Default, Serialize, Deserialize)]
struct Recorder {
    decoder: Decoder,
    capacity: Nanos,
    powered: bool,
    mode: Mode,
    /// What the tape held at `since`.
    used: Nanos,
    since: Nanos,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    shows_motion: bool,
}

impl Recorder {
    fn used_at(&self, now: Nanos) -> Nanos {
        match self.mode {
            Mode::Stop => self.used,
            Mode::Record => (self.used + (now - self.since)).min(self.capacity),
            Mode::Playback => self.used.saturating_sub(now - self.since),
        }
    }

    /// A tape that has begun to play back is not full.
    fn is_full(&self, now: Nanos) -> bool {
        self.used_at(now) == self.capacity && self.mode != Mode::Playback
    }

    fn direction(&self, now: Nanos) -> i8 {
        match self.mode {
            Mode::Record if self.used_at(now) < self.capacity => 1,
            Mode::Playback if self.used_at(now) > 0 => -1,
            _ => 0,
        }
    }

    /// Brings the tape up to `now`, before the mode changes.
    fn wind(&mut self, now: Nanos) {
        (self.used, self.since) = (self.used_at(now), now);
    }
}

impl Element for Recorder {
    fn reset(&mut self, cx: &mut Context) {
        self.wind(cx.now());
        self.mode = Mode::Stop;
        self.poked(cx);
    }

    fn receive(&mut self, port: PortId, message: Message, cx: &mut Context) {
        self.wind(cx.now());
        if port != COMMAND {
            self.powered = message.word() != 0;
            if self.powered {
                cx.clear_failures(Restart::PowerCycle);
            }
        } else if let Some([mode, _]) = self.decoder.take(&message).filter(|_| !cx.has_failed(0)) {
            self.mode = MODES.get(usize::from(mode)).copied().unwrap_or(self.mode);
        }
        self.poked(cx);
    }

    fn wake(&mut self, cx: &mut Context) {
        self.poked(cx);
    }

    fn poked(&mut self, cx: &mut Context) {
        let now = cx.now();
        self.wind(now);
        if !self.powered {
            self.mode = Mode::Stop;
        }
        cx.wake_at(match self.direction(now) {
            0 => NEVER,
            1 => now + self.capacity - self.used,
            _ => now + self.used,
        });
        self.decoder.show(
            false,
            self.mode as u32 | u32::from(self.is_full(now)) << 2,
            cx,
        );
        if self.shows_motion {
            cx.drive(
                MOTION,
                Message::vector(&[seconds(self.used), self.direction(now).into()]),
            );
        }
    }

    serde_state!();
}
