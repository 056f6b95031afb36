//! The `recorder` kind: a tape recorder that holds no data, only a length of recording. Recording
//! fills the tape and playback empties it, second for second.
//!
//! A command comes as a *frame* of three 16-bit words: a tag that identifies it, and two arguments.
//! The [`CommandDecoder`] reads frames and drives the status output. The first argument is the
//! number of the mode. To *poke* a variable is to set it from outside the craft.

use flatsat_base::Result;
use flatsat_base::time::{NEVER, Nanos, SECOND, seconds};
use flatsat_kernel::{
    At, Blueprint, Context, Element, Kind, Message, Options, Port, PortId, PortType, Restart,
    Value, ValueType, Variable, serde_state,
};
use serde::{Deserialize, Serialize};

use super::decoder::{COMMAND, CommandDecoder, FIRST_DEVICE_PORT, Status};
use crate::signals;

const POWER: PortId = FIRST_DEVICE_PORT;
const MOTION: PortId = POWER + 1;

/// The number of the recorder's only failure mode.
const STUCK: usize = 0;

/// The bit of the recorder's state that says that the tape is full. The two bits below it hold the
/// mode.
const FULL_BIT: u32 = 2;

/// A mode's discriminant is its number in commands and in the status.
#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Mode {
    #[default]
    Stop,
    Record,
    Playback,
}

const MODES: [Mode; 3] = [Mode::Stop, Mode::Record, Mode::Playback];
const MODE_NAMES: &[&str] = &["stop", "record", "playback"];

pub fn kind() -> Kind {
    let help = "A tape recorder. With no power it stops, and ignores commands";
    Kind::new("recorder", help, make)
        .option(
            "capacity",
            "3600 s",
            "The length of recording that fills the tape",
        )
        .option(
            "motion",
            false,
            "Whether the recorder has the output `motion`",
        )
}

fn make(options: &Options) -> Result<Blueprint> {
    let capacity = options.duration("capacity")?;
    let has_motion_port: bool = options.get("motion")?;
    let mut ports = Vec::from(CommandDecoder::ports(
        "the mode (0 stop, 1 record, 2 play back), and 0",
        "the number of the mode, plus 4 if the tape is full",
    ));
    ports.push(Port::input(
        "power",
        PortType::Line,
        "High while the recorder is powered",
    ));
    if has_motion_port {
        let help = "The length of recording on the tape and its rate of change, sent whenever the \
                    rate changes";
        ports.push(Port::output("motion", signals::vector("s, s/s", 2), help));
    }
    let recorder = Recorder {
        capacity,
        has_motion_port,
        ..Recorder::default()
    };
    Ok(Blueprint::new(recorder)
        .ports(ports)
        .variables(variables(capacity))
        .variables(CommandDecoder::variables(|recorder: &Recorder| {
            &recorder.decoder
        }))
        .failures([(
            "stuck",
            "The recorder stays in its present mode for as long as it is powered",
        )])
        .timer())
}

fn variables(capacity: Nanos) -> [Variable; 4] {
    let mode_name = |recorder: &Recorder, _| MODE_NAMES[recorder.mode as usize];
    let recorded_seconds = |recorder: &Recorder, at: At| seconds(recorder.recorded_at(at.now));
    let is_full = |recorder: &Recorder, at: At| recorder.is_full(at.now);
    let is_powered = |recorder: &Recorder, _| recorder.is_powered;
    [
        Variable::new(
            "mode",
            ValueType::Choice(MODE_NAMES),
            "The mode, which does not change when the tape reaches either end",
            mode_name,
        )
        .writable(Recorder::poke_mode),
        Variable::new(
            "tape",
            ValueType::Real,
            "The length of recording on the tape",
            recorded_seconds,
        )
        .unit("s")
        .range(0.0, seconds(capacity))
        .moving(|recorder: &Recorder, at| recorder.tape_motion(at.now).rate())
        .writable(Recorder::poke_tape),
        Variable::new("full", ValueType::FLAG, "The tape is full", is_full),
        Variable::new(
            "powered",
            ValueType::FLAG,
            "The recorder is powered",
            is_powered,
        )
        .copy_of("power")
        .writable(|recorder: &mut Recorder, _, value| recorder.is_powered = value.integer() != 0),
    ]
}

/// What the tape is doing. At either end it stands still, although the mode stays as it is.
#[derive(Clone, Copy)]
enum TapeMotion {
    Still,
    Filling,
    Emptying,
}

impl TapeMotion {
    /// The seconds of recording that the tape gains in a second.
    fn rate(self) -> f64 {
        match self {
            Self::Still => 0.0,
            Self::Filling => 1.0,
            Self::Emptying => -1.0,
        }
    }
}

#[derive(Clone, Default, Serialize, Deserialize)]
struct Recorder {
    decoder: CommandDecoder,
    /// The length of recording that fills the tape.
    capacity: Nanos,
    #[serde(rename = "powered")]
    is_powered: bool,
    mode: Mode,
    /// The length of recording that the tape held at the instant `since`.
    #[serde(rename = "used")]
    recorded: Nanos,
    since: Nanos,
    #[serde(
        rename = "shows_motion",
        default,
        skip_serializing_if = "std::ops::Not::not"
    )]
    has_motion_port: bool,
}

impl Recorder {
    fn recorded_at(&self, now: Nanos) -> Nanos {
        match self.mode {
            Mode::Stop => self.recorded,
            Mode::Record => (self.recorded + (now - self.since)).min(self.capacity),
            Mode::Playback => self.recorded.saturating_sub(now - self.since),
        }
    }

    /// A tape is no longer full from the instant at which playback begins.
    fn is_full(&self, now: Nanos) -> bool {
        self.recorded_at(now) == self.capacity && self.mode != Mode::Playback
    }

    fn tape_motion(&self, now: Nanos) -> TapeMotion {
        match self.mode {
            Mode::Record if self.recorded_at(now) < self.capacity => TapeMotion::Filling,
            Mode::Playback if self.recorded_at(now) > 0 => TapeMotion::Emptying,
            _ => TapeMotion::Still,
        }
    }

    /// Brings the tape up to `now`, as is needed before the mode changes.
    fn advance_to(&mut self, now: Nanos) {
        self.recorded = self.recorded_at(now);
        self.since = now;
    }

    fn poke_mode(&mut self, at: At, name: Value) {
        self.advance_to(at.now);
        if let Some(index) = MODE_NAMES.iter().position(|&known| name == known.into()) {
            self.mode = MODES[index];
        }
    }

    fn poke_tape(&mut self, at: At, recorded_seconds: Value) {
        let recorded = (recorded_seconds.real() * SECOND as f64) as Nanos;
        self.recorded = recorded.min(self.capacity);
        self.since = at.now;
    }

    fn execute_command(&mut self, frame: &Message, cx: &Context) {
        if let Some([mode_number, _]) = self.decoder.decode(frame)
            && let Some(&mode) = MODES.get(usize::from(mode_number))
            && !cx.has_failed(STUCK)
        {
            self.mode = mode;
        }
    }

    /// Stops a recorder that has no power, sets the timer for the tape's end, and drives the
    /// outputs.
    fn update(&mut self, cx: &mut Context) {
        let now = cx.now();
        self.advance_to(now);
        if !self.is_powered {
            self.mode = Mode::Stop;
        }
        let motion = self.tape_motion(now);
        cx.wake_at(match motion {
            TapeMotion::Still => NEVER,
            TapeMotion::Filling => now + self.capacity - self.recorded,
            TapeMotion::Emptying => now + self.recorded,
        });
        let status = Status {
            is_busy: false,
            state: self.mode as u32 | (u32::from(self.is_full(now)) << FULL_BIT),
        };
        self.decoder.drive_status(status, cx);
        if self.has_motion_port {
            cx.drive(
                MOTION,
                Message::vector(&[seconds(self.recorded), motion.rate()]),
            );
        }
    }
}

impl Element for Recorder {
    fn reset(&mut self, cx: &mut Context) {
        self.advance_to(cx.now());
        self.mode = Mode::Stop;
        self.update(cx);
    }

    fn receive(&mut self, port: PortId, message: Message, cx: &mut Context) {
        self.advance_to(cx.now());
        match port {
            COMMAND => self.execute_command(&message, cx),
            POWER => {
                self.is_powered = message.word() != 0;
                if self.is_powered {
                    cx.clear_failures(Restart::PowerCycle);
                }
            }
            _ => {}
        }
        self.update(cx);
    }

    fn wake(&mut self, cx: &mut Context) {
        self.update(cx);
    }

    fn poked(&mut self, cx: &mut Context) {
        self.update(cx);
    }

    serde_state!();
}
