//! From sequence files to queues of checked and encoded commands.

mod engines;
mod jitter;
mod limits;
mod order;
mod planner;

pub use self::jitter::Jitter;

use std::path::PathBuf;

use rhai::Blob;
use serde::{Deserialize, Serialize};

pub use self::engines::{EngineRun, Moment};
pub use self::order::Order;
pub use self::planner::make;
use super::checks::verifiers::VerifierWatch;
use super::mission::Mission;
use super::{Request, Time};
use flatsat_base::refuse;
use flatsat_base::time::{DAY, Nanos};
use flatsat_base::{Error, Result};
use flatsat_executive::Simulation;
use flatsat_formats::date::Date;
use flatsat_formats::sequence::{self, Command, Role, Timing};

/// The longest flight. Anything longer is more likely a mistyped year.
pub const MAX_FLIGHT: Nanos = 300 * DAY;

/// Bytes of heap that a command takes, from its reading to its report.
const HEAP_PER_COMMAND: usize = 2_000;

/// From when a command's offset counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Origin {
    /// Time zero: it is known beforehand when the command is due.
    Zero,
    /// The completion of the previous command, which becomes the queue's anchor.
    Completion,
    /// The last completion that a command of the queue waited for.
    Anchor,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Planned {
    /// Its position among the plan's files.
    pub file: usize,
    pub line: usize,
    pub stem: String,
    /// Its arguments, as SeqN writes them.
    pub arguments: String,
    pub origin: Origin,
    pub offset: Time,
    /// It and all before it cannot be due before this.
    pub earliest: Time,
    #[serde(with = "serde_bytes")]
    pub bytes: Blob,
    /// For one of a sequence whose start waits for a completion. Its offset counts from that.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub held: Option<Box<Held>>,
    #[serde(default, skip_serializing_if = "Sequencing::is_plain")]
    pub sequencing: Sequencing,
    /// The position of its list of effects, if the craft declares them.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub effects: Option<usize>,
    /// For one that has none: the position of what its dictionary's verifiers expect.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub verifiers: Option<usize>,
}

/// What F Prime's sequencer adds to a command's time.
#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Sequencing {
    /// It has a date, and is due no sooner than the previous command's completion.
    pub waits: bool,
    /// It is not flown if the previous command fails.
    pub ends_on_failure: bool,
}

impl Sequencing {
    fn is_plain(&self) -> bool {
        *self == Self::default()
    }

    /// Flight code that cannot wait for both a date and a completion is told only of the completion.
    fn leaves_date_to_ground(self, mission: &Mission) -> bool {
        self.waits && mission.stored && !mission.dated_waits
    }
}

impl Planned {
    pub fn has_effect_declared(&self) -> bool {
        self.effects.is_some() || self.verifiers.is_some()
    }

    pub fn waits_for_completion(&self) -> bool {
        self.origin == Origin::Completion || self.sequencing.waits
    }

    /// Whether the ground keeps it until its date, though the craft stores commands.
    pub fn is_held_for_date(&self, mission: &Mission) -> bool {
        self.sequencing.leaves_date_to_ground(mission)
    }
}

/// A command that is encoded anew when its time is known.
#[derive(Clone, Serialize, Deserialize)]
pub struct Held {
    pub gate: Gate,
    pub arguments: serde_json::Map<String, serde_json::Value>,
    /// As the dictionary lays it out.
    pub packet: Option<serde_bytes::ByteBuf>,
}

/// The completion of a command, or the anchor from which it was timed.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Gate {
    pub queue: usize,
    pub index: usize,
    pub origin: Origin,
}

pub struct Plan {
    /// The date of time zero.
    pub start: Date,
    pub files: Vec<PathBuf>,
    /// The immediate commands, then each sequence's.
    pub queues: Vec<Vec<Planned>>,
    pub engine_runs: Vec<EngineRun>,
    pub verifiers: VerifierWatch,
}

/// The sequences as they were read.
pub struct Sequences {
    commands: Vec<Vec<Command>>,
    /// The date at which each starts.
    starts: Vec<Date>,
    /// The date of time zero.
    pub start: Date,
    errors: Vec<Error>,
}

/// Reads every sequence. One with no date of its own starts at `usual_start`.
pub fn read(
    request: &Request,
    mission: &Mission,
    usual_start: Date,
    simulation: &Simulation,
) -> Result<Sequences> {
    let files = &request.sequences;
    if files.len() > mission.sequences {
        refuse!(
            "the craft runs at most {} sequence(s) at once, not {}",
            mission.sequences,
            files.len()
        );
    }
    if request
        .duration
        .is_some_and(|duration| duration == 0 || duration > MAX_FLIGHT)
    {
        refuse!(
            "--for must be above zero, and at most {} d",
            MAX_FLIGHT / DAY
        );
    }
    let mut errors = Vec::new();
    let heap = simulation.console.heap_size();
    let mut read_one = |file: &PathBuf| {
        let (commands, mut refusals) = sequence::read(file)
            .map_or_else(|error| (Vec::new(), vec![error]), |it| it.commands_to_fly());
        if commands.iter().all(|command| command.role == Role::Note)
            && refusals.is_empty()
            && request.duration.is_none()
        {
            refusals.push(Error::at(
                file,
                1,
                "the sequence has no commands; to fly the craft without any, give --for",
            ));
        }
        errors.append(&mut refusals);
        commands
    };
    let sequences: Vec<Vec<Command>> = files.iter().map(&mut read_one).collect();
    let count: usize = sequences.iter().map(Vec::len).sum();
    simulation.excuse_heap(
        simulation.console.heap_size().saturating_sub(heap) + count * HEAP_PER_COMMAND,
    );

    // A first `E` tag sets the start only for want of --start.
    let epoch = request.epoch.filter(|_| request.start.is_none());
    let first_dates: Vec<_> = sequences
        .iter()
        .map(|commands| first_date(commands, epoch))
        .collect();
    let common = request
        .start
        .or(first_dates.iter().flatten().min().copied())
        .unwrap_or(usual_start);
    let starts: Vec<_> = first_dates
        .into_iter()
        .map(|date| date.unwrap_or(common))
        .collect();
    Ok(Sequences {
        commands: sequences,
        start: starts.iter().copied().min().unwrap_or(common),
        starts,
        errors,
    })
}

fn first_date(commands: &[Command], epoch: Option<Date>) -> Option<Date> {
    match commands
        .iter()
        .find(|command| command.time != Timing::Immediate)?
        .time
    {
        Timing::Absolute(date) => Some(date),
        Timing::Epoch(offset) => Some(epoch?.after(offset.into())),
        _ => None,
    }
}
