//! Planning: turns sequence files into queues of checked and encoded commands, before the flight.
//!
//! A craft runs each sequence on one of its sequence *engines*, and each engine has a *queue* of
//! commands with the same number. Queue 0 has no engine, and holds the immediate commands.
//!
//! A command's time is an offset from an [origin](TimeOrigin). If the origin is the completion of
//! another command, the time becomes known only in flight. The start of a whole sequence can wait
//! for a command of another queue in the same way, and such a wait is a [`Gate`].
//!
//! *Time zero* is the instant at which the sequences start, after the craft's boot. An *effect* is
//! a state that the craft's script says a command must bring about, such as an open shutter.
//! *Verifiers* are an XTCE dictionary's statements of what telemetry must show after a command.

mod commands;
mod encoding;
mod engines;
mod jitter;
mod library;
mod limits;
mod planner;
mod reading;
mod starting;
mod timing;

use std::path::{Path, PathBuf};

use flatsat_base::time::{DAY, Nanos};
use flatsat_formats::date::Date;
use rhai::Blob;
use serde::{Deserialize, Serialize};

pub use self::encoding::CommandToEncode;
pub use self::engines::{EngineRun, GatedTime, StartingStep};
pub use self::jitter::Jitter;
pub use self::planner::make;
pub use self::reading::read_sequences;
use crate::Time;
use crate::checks::verifiers::VerifierCheck;
use crate::mission::Mission;

/// The longest that a flight can be. Anything longer is more likely a mistyped year.
pub const MAX_FLIGHT: Nanos = 300 * DAY;

/// The queue of the commands that are executed at once, and belong to no engine.
pub const IMMEDIATE_QUEUE: usize = 0;

/// The bytes of heap that one command takes, from its reading to its report. The limit on what
/// scripts may allocate is raised by this much.
const HEAP_PER_COMMAND: usize = 2_000;

/// A command's arguments by name, once the dictionary has checked them.
pub type Arguments = serde_json::Map<String, serde_json::Value>;

/// The instant from which a command's offset counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum TimeOrigin {
    /// Time zero, so the command's time is known before the flight.
    Zero,
    /// The completion of the previous command. That instant becomes the queue's *anchor*.
    Completion,
    /// The queue's anchor: the last completion that one of its commands has waited for.
    Anchor,
}

/// A command that has been checked, timed and encoded.
#[derive(Clone, Serialize, Deserialize)]
pub struct PlannedCommand {
    /// The command's sequence, as an index into the plan's files.
    pub file: usize,
    pub line: usize,
    /// The command's name in the dictionary.
    pub stem: String,
    /// The arguments, as SeqN writes them.
    pub arguments: String,
    pub origin: TimeOrigin,
    /// The time from the origin to when the command is due.
    pub offset: Time,
    /// The earliest time by which this command and all before it in its queue can be due.
    pub earliest: Time,
    /// What is delivered to the craft.
    #[serde(with = "serde_bytes")]
    pub bytes: Blob,
    /// Present if the start of the command's sequence waits for a gate. The offset then counts
    /// from when the gate opens.
    #[serde(rename = "held", default, skip_serializing_if = "Option::is_none")]
    pub gated: Option<Box<GatedCommand>>,
    #[serde(default, skip_serializing_if = "Sequencing::is_default")]
    pub sequencing: Sequencing,
    /// The index of the command's list of effects, if the craft declares its effects.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub effects: Option<usize>,
    /// For a command with no declared effects: the index of what the dictionary's verifiers expect.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub verifiers: Option<usize>,
}

impl PlannedCommand {
    /// Whether anything says how to tell that the command has worked.
    pub fn has_effect_declared(&self) -> bool {
        self.effects.is_some() || self.verifiers.is_some()
    }

    pub fn waits_for_completion(&self) -> bool {
        self.origin == TimeOrigin::Completion || self.sequencing.waits
    }

    /// Whether the ground keeps the command until its date, though the craft stores commands.
    pub fn is_held_for_date(&self, mission: &Mission) -> bool {
        self.sequencing.leaves_date_to_ground(mission)
    }
}

/// The conditions that F Prime's sequencer puts on a command, besides its time.
#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Sequencing {
    /// The command has a date, but is due no sooner than the previous command's completion.
    pub waits: bool,
    /// The command is not flown if the previous command fails.
    pub ends_on_failure: bool,
}

impl Sequencing {
    fn is_default(&self) -> bool {
        *self == Self::default()
    }

    /// Some flight code cannot wait for both a date and a completion. It is then told only of the
    /// completion, and the ground waits for the date.
    fn leaves_date_to_ground(self, mission: &Mission) -> bool {
        self.waits && mission.stores_commands && !mission.dated_waits
    }
}

/// What is needed to encode a command again once its gate has opened, and its time is known.
#[derive(Clone, Serialize, Deserialize)]
pub struct GatedCommand {
    pub gate: Gate,
    pub arguments: Arguments,
    /// The command as the dictionary lays it out, if it does.
    pub packet: Option<serde_bytes::ByteBuf>,
}

/// An instant that is known only in flight, and for which the start of a sequence waits.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Gate {
    /// The queue of the command that opens the gate.
    pub queue: usize,
    /// The position of that command in its queue.
    pub index: usize,
    /// Whether the gate opens at that command's completion, or at the anchor that timed it.
    pub origin: TimeOrigin,
}

/// All the commands of a flight.
pub struct Plan {
    /// The date of time zero.
    pub start: Date,
    /// The sequences that were given, followed by those of the library that they name.
    pub files: Vec<PathBuf>,
    /// The immediate commands, followed by the commands of each engine.
    pub queues: Vec<Vec<PlannedCommand>>,
    pub engine_runs: Vec<EngineRun>,
    pub verifiers: VerifierCheck,
}

/// The index of `file` in a list of a flight's sequences, to which it is added if it is new.
pub fn index_of_file(files: &mut Vec<PathBuf>, file: &Path) -> usize {
    if let Some(index) = files.iter().position(|known| known == file) {
        return index;
    }
    files.push(file.into());
    files.len() - 1
}
