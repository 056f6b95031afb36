//! Which of the craft's sequence engines runs each sequence, and from when until when.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::Gate;
use crate::Time;
use flatsat_base::refuse;
use flatsat_base::{Result, SourceLocation};

/// What `@ENGINE` says for any free one.
const ANY_ENGINE: i64 = -1;

/// A time that may be known only in flight: an offset from time zero, or from when a gate opens.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Moment {
    pub gate: Option<Gate>,
    pub offset: Time,
}

/// One run of a sequence on an engine. An engine's number is that of its queue.
#[derive(Clone, Serialize, Deserialize)]
pub struct EngineRun {
    pub engine: usize,
    /// The positions of its commands in the engine's queue.
    pub commands: Range<usize>,
    pub start: Moment,
    /// Its last step that is no command, for which it keeps the engine too.
    pub last_other_step: Option<Moment>,
    /// `None` for a sequence that the user gave.
    pub starter: Option<Starter>,
}

/// The step that starts a sequence.
#[derive(Clone, Serialize, Deserialize)]
pub struct Starter {
    pub place: SourceLocation,
    /// As SeqN writes it.
    pub text: String,
    pub names_engine: bool,
    /// For a dated step: the queue and position of the command above it, whose time is known only in flight.
    pub after: Option<(usize, usize)>,
}

/// The soonest that an engine's last sequence can end.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Busy {
    /// It waits for a completion, and so may end later.
    pub is_unsure: bool,
    pub until: i128,
}

/// The engines, from number 1. `None` for one that has had no sequence.
pub struct Engines(Vec<Option<Busy>>);

impl Engines {
    pub fn new(count: usize) -> Self {
        Self(vec![None; count])
    }

    /// Notes a step of the engine's sequence.
    pub fn occupy(&mut self, engine: usize, step: Busy) {
        let busy = self.0[engine - 1].get_or_insert(step);
        *busy = Busy {
            is_unsure: step.is_unsure,
            until: busy.until.max(step.until),
        };
    }

    /// The engine that `@ENGINE` names, if it names one.
    pub fn named(&self, number: Option<i64>) -> Result<Option<usize>> {
        let count = self.0.len();
        match number {
            None | Some(ANY_ENGINE) => Ok(None),
            Some(number) if (1..=count as i64).contains(&number) => Ok(Some(number as usize)),
            Some(number) => refuse!(
                "there is no engine {number}: the craft has 1 to {count}, and {ANY_ENGINE} is any"
            ),
        }
    }

    /// The engine for a sequence that starts at `start`. Where that is not sure to be free, the flight will show.
    pub fn choose(&self, named: Option<usize>, start: Busy) -> Result<usize> {
        let may_be_free =
            |engine: usize| self.0[engine - 1].is_none_or(|busy| busy.until <= start.until);
        if let Some(engine) = named {
            if !may_be_free(engine) && !start.is_unsure {
                refuse!("engine {engine} is still running another sequence");
            }
            return Ok(engine);
        }
        // One that is sure to be free again comes first, which keeps unused engines for the steps that name them.
        let preference = |&engine: &usize| match self.0[engine - 1] {
            Some(Busy {
                is_unsure: false,
                until,
            }) => (0, until),
            None => (1, 0),
            Some(Busy {
                is_unsure: true,
                until,
            }) => (2, until),
        };
        match (1..=self.0.len())
            .filter(|&engine| may_be_free(engine))
            .min_by_key(preference)
        {
            Some(engine) => Ok(engine),
            None => refuse!(
                "the craft runs at most {} sequence(s) at once, and all are still running",
                self.0.len()
            ),
        }
    }
}
