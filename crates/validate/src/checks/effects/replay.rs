//! What the check of effects keeps so that it can be brought to a past instant.
//!
//! To go back in time, history restores an earlier state of the check, and gives it the logged
//! changes of its variables again. That is the *replay*. Two things that the replay needs are not
//! in history's log:
//!
//! - The changes of a variable are logged only while they matter, as some variables change many
//!   times a second. So the readings with which each command's verifications began are kept.
//! - A script's `test` may answer differently when it is called again, because the variables that
//!   it has captured have changed. So its answers are kept, and the replay calls no script.
//!
//! An *effect* is a state that a command must bring about, and a *verification* is the wait for one
//! effect of one executed command. A *reading* is a variable's last reported value.

use std::collections::BTreeMap;

use flatsat_base::Result;
use flatsat_executive::Simulation;
use flatsat_executive::subscriptions::{Evaluation, Reading};

use super::{EffectCheck, read_variable};
use crate::Time;

/// Roughly the bytes of one entry of a [`ReplayLog`], which scripts are not charged for.
const BYTES_PER_ENTRY: usize = 400;

/// The result of evaluating an effect that has a scripted test.
#[derive(Clone)]
pub(super) struct Answer {
    pub holds: bool,
    /// How the effect's timers stood afterwards.
    pub evaluation: Evaluation,
}

#[derive(Clone, Default)]
pub(super) struct ReplayLog {
    /// Whether the check is being given its past again, and so is to read this log.
    pub is_replaying: bool,
    /// The readings of an effect's variables when its verification began, by that verification's
    /// index.
    starting_readings: BTreeMap<usize, Vec<Reading>>,
    /// By the time of the evaluation and the verification's index.
    answers: BTreeMap<(Time, usize), Answer>,
    /// The readings that the check had before an earlier state was restored.
    pub later_readings: Vec<Reading>,
}

impl ReplayLog {
    /// The answer that a verification got at `time`, if the check is replaying and there was one.
    pub fn recall_answer(&self, time: Time, verification: usize) -> Option<Answer> {
        if !self.is_replaying {
            return None;
        }
        self.answers.get(&(time, verification)).cloned()
    }

    pub fn keep_answer(
        &mut self,
        simulation: &Simulation,
        time: Time,
        verification: usize,
        answer: Answer,
    ) {
        self.answers.insert((time, verification), answer);
        simulation.excuse_heap(BYTES_PER_ENTRY);
    }
}

impl EffectCheck {
    /// Notes the variables that the effects of a list, and of all later lists, time with
    /// `unchanged_for`.
    pub fn note_timed_variables(&mut self, first_list: usize) {
        for effect in self.lists[first_list..].iter().flatten() {
            for input in effect.state.timed_inputs() {
                self.timed_variables
                    .extend(self.variables_by_path.get(input.identity()));
            }
        }
    }

    /// Whether a replay needs to be given the change that a variable is about to make.
    pub(super) fn replay_needs_change_of(&self, variable: usize) -> bool {
        self.timed_variables.contains(&variable)
            || self.awaited.readers_of(variable).next().is_some()
    }

    /// Keeps the readings with which a verification begins. In a replay, restores them instead.
    pub(super) fn keep_or_recall_readings(&mut self, simulation: &Simulation, verification: usize) {
        let id = self.verifications[verification].effect;
        let variables = &self.lists[id.list][id.index].variables;
        let log = &mut self.replay_log;
        if log.is_replaying {
            let kept = log.starting_readings.get(&verification);
            for (&variable, reading) in variables.iter().zip(kept.into_iter().flatten()) {
                self.readings[variable] = reading.clone();
            }
        } else if simulation.has_history() {
            let readings = variables.iter().map(|&variable| &self.readings[variable]);
            log.starting_readings
                .insert(verification, readings.cloned().collect());
            simulation.excuse_heap(BYTES_PER_ENTRY);
        }
    }

    /// To be called once an earlier state has been restored, before the logged changes are given.
    pub fn begin_replay(&mut self, simulation: &Simulation) -> Result<()> {
        self.replay_log.is_replaying = true;
        // The state has no readings of the variables that were not yet watched.
        let now = simulation.now();
        for (&index, first) in self.first_readings.range_mut(self.readings.len()..) {
            // The craft has gone back to before this variable was first read, so it is read anew.
            if first.instant >= now {
                first.instant = now;
                first.reading = read_variable(&self.variables[index], &simulation.craft)?;
            }
            self.readings.push(first.reading.clone());
        }
        Ok(())
    }

    /// To be called once the logged changes have been given. It brings the readings of the
    /// variables whose changes were not logged up to date.
    pub fn end_replay(&mut self, simulation: &Simulation) -> Result<()> {
        self.replay_log.is_replaying = false;
        let later_readings = std::mem::take(&mut self.replay_log.later_readings);
        for (index, later) in later_readings.into_iter().enumerate() {
            if later.since < simulation.now() {
                self.readings[index] = later;
            } else if !self.replay_needs_change_of(index) {
                self.readings[index] = read_variable(&self.variables[index], &simulation.craft)?;
            }
        }
        Ok(())
    }
}
