//! The effects that are still awaited, indexed so that each is evaluated only when it may have come
//! about.
//!
//! An *effect* is a state that the craft's script says a command must bring about, such as an open
//! shutter. A *verification* is the wait for one effect of one executed command.

use std::collections::{BTreeMap, BTreeSet};

use flatsat_executive::subscriptions::Evaluation;
use serde::{Deserialize, Serialize};

use crate::Time;

#[derive(Clone, Serialize, Deserialize)]
struct AwaitedEffect {
    evaluation: Evaluation,
    variables: Vec<usize>,
    /// When the effect must be evaluated even if none of its variables changes.
    #[serde(rename = "look")]
    next_time: Time,
}

/// An effect is known here by the index of its verification, and a variable by its index among the
/// watched ones.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct AwaitedEffects {
    entries: BTreeMap<usize, AwaitedEffect>,
    /// Pairs of a variable and an effect that reads it.
    by_variable: BTreeSet<(usize, usize)>,
    /// Pairs of an effect's `next_time` and that effect.
    #[serde(rename = "by_look")]
    by_next_time: BTreeSet<(Time, usize)>,
}

impl AwaitedEffects {
    pub fn add(
        &mut self,
        verification: usize,
        variables: &[usize],
        evaluation: Evaluation,
        next_time: Time,
    ) {
        for &variable in variables {
            self.by_variable.insert((variable, verification));
        }
        self.by_next_time.insert((next_time, verification));
        let effect = AwaitedEffect {
            evaluation,
            variables: variables.into(),
            next_time,
        };
        self.entries.insert(verification, effect);
    }

    /// Returns how far the effect's evaluation has come, if it was awaited.
    pub fn remove(&mut self, verification: usize) -> Option<Evaluation> {
        let effect = self.entries.remove(&verification)?;
        for variable in effect.variables {
            self.by_variable.remove(&(variable, verification));
        }
        self.by_next_time.remove(&(effect.next_time, verification));
        Some(effect.evaluation)
    }

    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    pub fn verifications(&self) -> impl Iterator<Item = usize> {
        self.entries.keys().copied()
    }

    /// When the first effect must be evaluated if no variable changes.
    pub fn next_evaluation_time(&self) -> Time {
        self.by_next_time
            .first()
            .map_or(Time::MAX, |(time, _)| *time)
    }

    /// The effects that must be evaluated by `time` even if no variable changes.
    pub fn due_by(&self, time: Time) -> impl Iterator<Item = usize> {
        let due = self.by_next_time.range(..=(time, usize::MAX));
        due.map(|(_, verification)| *verification)
    }

    /// The effects that read a variable.
    pub fn readers_of(&self, variable: usize) -> impl Iterator<Item = usize> {
        let readers = self.by_variable.range((variable, 0)..(variable + 1, 0));
        readers.map(|(_, verification)| *verification)
    }
}
