//! Decides which of the craft's sequence engines runs each sequence.
//!
//! An engine runs one sequence at a time. Engines are numbered from 1, and each has the queue of
//! commands with the same number.
//!
//! An *engine* is one of the slots in which the flight code runs a sequence, and a *step* is a line
//! of a sequence. A *gate* is an instant, known only in flight, for which the start of a sequence
//! waits, such as the completion of a command in another sequence. *Time zero* is the instant at
//! which the sequences start, after the craft's boot.

use std::ops::Range;

use flatsat_base::{Result, SourceLocation, refuse};
use serde::{Deserialize, Serialize};

use super::Gate;
use crate::Time;
use crate::commands::CommandId;

/// The number by which `@ENGINE` asks for any free engine.
const ANY_ENGINE: i64 = -1;

/// A time that may be known only in flight.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct GatedTime {
    pub gate: Option<Gate>,
    /// Counted from when the gate opens, or with no gate from time zero.
    pub offset: Time,
}

/// One run of a sequence on an engine.
#[derive(Clone, Serialize, Deserialize)]
pub struct EngineRun {
    pub engine: usize,
    /// The positions of the run's commands in the engine's queue.
    pub commands: Range<usize>,
    pub start: GatedTime,
    /// The time of the run's last step that is not a command. The engine is busy until then too.
    #[serde(rename = "last_other_step")]
    pub last_non_command: Option<GatedTime>,
    /// `None` for a sequence that the user gave.
    #[serde(rename = "starter")]
    pub started_by: Option<StartingStep>,
}

/// A step that starts a sequence.
#[derive(Clone, Serialize, Deserialize)]
pub struct StartingStep {
    #[serde(rename = "place")]
    pub location: SourceLocation,
    /// The step as SeqN writes it.
    pub text: String,
    /// Whether the step asks for a certain engine.
    pub names_engine: bool,
    /// For a step with a fixed time: the command above it, if that command's time is known only in
    /// flight. The step must not turn out to be due first.
    #[serde(rename = "after")]
    pub uncertain_command_above: Option<CommandId>,
}

/// The time until which an engine is busy, or at which a sequence needs one.
#[derive(Clone, Copy)]
pub struct BusyUntil {
    /// The time waits for a completion, and so may be later than `earliest`.
    pub is_uncertain: bool,
    /// In nanoseconds from time zero.
    pub earliest: i128,
}

/// How good a choice a free engine is. The best comes first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Preference {
    /// The engine is sure to have finished at this time. Taking it keeps the unused engines for
    /// the steps that name them.
    SureToBeFree(i128),
    Unused,
    /// The engine may have finished at this time.
    MayBeFree(i128),
}

/// How long each engine is busy with the sequences that have been planned so far.
pub struct Engines {
    /// Engine 1 is at index 0. An engine that has had no sequence has `None`.
    busy: Vec<Option<BusyUntil>>,
}

impl Engines {
    pub fn new(count: usize) -> Self {
        Self {
            busy: vec![None; count],
        }
    }

    /// Notes that an engine is busy until a further step of its sequence.
    pub fn occupy(&mut self, engine: usize, step: BusyUntil) {
        let busy = self.busy[engine - 1].get_or_insert(step);
        busy.is_uncertain = step.is_uncertain;
        busy.earliest = busy.earliest.max(step.earliest);
    }

    /// Checks the number that `@ENGINE` gives. Returns `None` if any engine will do.
    pub fn named(&self, number: Option<i64>) -> Result<Option<usize>> {
        let count = self.busy.len();
        match number {
            None | Some(ANY_ENGINE) => Ok(None),
            Some(number) if (1..=count as i64).contains(&number) => Ok(Some(number as usize)),
            Some(number) => refuse!(
                "there is no engine {number}: the craft has 1 to {count}, and {ANY_ENGINE} is any"
            ),
        }
    }

    /// Chooses the engine for a sequence that starts at `start`. If it is not sure that the engine
    /// will be free, the flight shows whether it was.
    pub fn choose(&self, named: Option<usize>, start: BusyUntil) -> Result<usize> {
        let may_be_free = |engine: usize| {
            self.busy[engine - 1].is_none_or(|busy| busy.earliest <= start.earliest)
        };
        if let Some(engine) = named {
            if !may_be_free(engine) && !start.is_uncertain {
                refuse!("engine {engine} is still running another sequence");
            }
            return Ok(engine);
        }
        let count = self.busy.len();
        let candidates = (1..=count).filter(|&engine| may_be_free(engine));
        match candidates.min_by_key(|&engine| self.preference(engine)) {
            Some(engine) => Ok(engine),
            None => refuse!(
                "the craft runs at most {count} sequence(s) at once, and all are still running"
            ),
        }
    }

    fn preference(&self, engine: usize) -> Preference {
        match self.busy[engine - 1] {
            None => Preference::Unused,
            Some(busy) if busy.is_uncertain => Preference::MayBeFree(busy.earliest),
            Some(busy) => Preference::SureToBeFree(busy.earliest),
        }
    }
}
