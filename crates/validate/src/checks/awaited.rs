//! The effects that are still awaited, indexed so that each is looked at only when it may have come about.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use crate::Time;
use flatsat_executive::subscriptions::Evaluation;

#[derive(Clone, Serialize, Deserialize)]
struct Entry {
    evaluation: Evaluation,
    variables: Vec<usize>,
    /// When it may be settled with no variable changing.
    look: Time,
}

/// Each effect goes by the position of its verification, and each variable by its position among the watched ones.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Awaited {
    entries: BTreeMap<usize, Entry>,
    by_variable: BTreeSet<(usize, usize)>,
    by_look: BTreeSet<(Time, usize)>,
}

impl Awaited {
    pub fn add(
        &mut self,
        position: usize,
        variables: &[usize],
        evaluation: Evaluation,
        look: Time,
    ) {
        self.by_variable
            .extend(variables.iter().map(|&variable| (variable, position)));
        self.by_look.insert((look, position));
        self.entries.insert(
            position,
            Entry {
                evaluation,
                variables: variables.into(),
                look,
            },
        );
    }

    pub fn remove(&mut self, position: usize) -> Option<Evaluation> {
        let entry = self.entries.remove(&position)?;
        for variable in entry.variables {
            self.by_variable.remove(&(variable, position));
        }
        self.by_look.remove(&(entry.look, position));
        Some(entry.evaluation)
    }

    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    pub fn positions(&self) -> impl Iterator<Item = usize> {
        self.entries.keys().copied()
    }

    pub fn next_look(&self) -> Time {
        self.by_look.first().map_or(Time::MAX, |(look, _)| *look)
    }

    pub fn due_by(&self, time: Time) -> impl Iterator<Item = usize> {
        self.by_look
            .range(..=(time, usize::MAX))
            .map(|(_, position)| *position)
    }

    pub fn readers_of(&self, variable: usize) -> impl Iterator<Item = usize> {
        self.by_variable
            .range((variable, 0)..(variable + 1, 0))
            .map(|(_, position)| *position)
    }

    pub fn into_evaluations(self) -> BTreeMap<usize, Evaluation> {
        self.entries
            .into_iter()
            .map(|(position, entry)| (position, entry.evaluation))
            .collect()
    }
}
