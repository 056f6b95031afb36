//! Follows the effects of executed commands until each has been seen, missed or replaced.
//!
//! The craft has already run on when its monitors' reports are taken in. So the changes and the
//! executions are gone through again here, in time order, on the readings alone.
//!
//! An *effect* is a state that the craft's script says a command must bring about, such as an open
//! shutter. A *verification* is the wait for one effect of one command. A later command *replaces*
//! it by occupying the same device. A *monitor* reports each change of a variable, and a *reading*
//! is the value that it last reported.
//!
//! To go back in time, the check is restored and given its logged changes again: a *replay*. What
//! else that needs, such as the answers of scripted tests, is kept in `replay_log`.

use std::collections::BTreeSet;
use std::ops::Range;

use flatsat_base::time::Nanos;
use flatsat_base::{Result, refuse};
use flatsat_executive::subscriptions::{Evaluation, MonitorReport, Reading};
use flatsat_executive::{Observation, Simulation, with_values};
use flatsat_kernel::Value;

use super::replay::Answer;
use super::{Effect, EffectCheck, EffectId, EffectOutcome, ExecutionWithEffects, Verification};
use crate::Time;
use crate::commands::Execution;
use crate::report::Seconds;
use crate::rules::{rounded, with_unit};

impl EffectCheck {
    /// Takes in the changes of the watched variables, and the executions from before `now`.
    pub fn advance(
        &mut self,
        simulation: &mut Simulation,
        changes: Vec<MonitorReport>,
        executions: &[ExecutionWithEffects],
        now: Time,
    ) -> Result<()> {
        let mut changes = changes.into_iter().peekable();
        let mut executions = executions.iter().peekable();
        loop {
            let next_change = changes
                .peek()
                .map_or(Time::MAX, |change| simulation.since_zero(change.time));
            let next_execution = executions
                .peek()
                .map_or(Time::MAX, |next| next.execution.time);
            let time = next_change
                .min(next_execution)
                .min(self.awaited.next_evaluation_time());
            if time >= now && changes.peek().is_none() {
                return Ok(());
            }

            let instant = simulation.zero().saturating_add_signed(time);
            let mut to_evaluate: BTreeSet<usize> = self.awaited.due_by(time).collect();
            while let Some(mut change) = changes.next_if(|change| change.time == instant) {
                if let Some(&variable) = self.monitors.get(&change.monitor) {
                    if !self.replay_log.is_replaying && self.replay_needs_change_of(variable) {
                        simulation.log_observation(|| Observation::Report(change.clone()));
                    }
                    let value = change.values.swap_remove(0);
                    self.readings[variable].change(value, change.rate, instant);
                    to_evaluate.extend(self.awaited.readers_of(variable));
                }
            }
            // An effect that held before a command of this instant replaced it has been seen.
            for index in to_evaluate {
                self.evaluate(simulation, index, time)?;
            }
            while let Some(next) = executions.next_if(|next| next.execution.time == time) {
                for index in self.begin_verifications(next.execution, next.list) {
                    self.keep_or_recall_readings(simulation, index);
                    self.evaluate(simulation, index, time)?;
                }
            }
        }
    }

    /// Begins a verification for each effect in the command's list, and returns their indexes.
    fn begin_verifications(&mut self, execution: Execution, list: usize) -> Range<usize> {
        let first = self.verifications.len();
        for index in 0..self.lists[list].len() {
            let effect = &self.lists[list][index];
            let evaluation = Evaluation::new(&effect.state);
            self.awaited
                .add(first + index, &effect.variables, evaluation, execution.time);
            self.verifications.push(Verification {
                command: execution.command,
                executed: execution.time,
                effect: EffectId { list, index },
                outcome: None,
                replaced_by: None,
            });
            let Some(occupied) = &effect.occupies else {
                continue;
            };
            let occupants = self.occupants.entry(occupied.clone()).or_default();
            let of_earlier_command: Vec<usize> = occupants
                .extract_if(.., |occupant| *occupant < first)
                .collect();
            occupants.push(first + index);
            for occupant in of_earlier_command {
                self.replace(occupant, execution);
            }
        }
        first..self.verifications.len()
    }

    /// Notes that another command has taken over what a verification's effect occupies.
    fn replace(&mut self, index: usize, replacement: Execution) {
        let time = replacement.time;
        let verification = &mut self.verifications[index];
        verification.replaced_by = Some(replacement);
        verification
            .outcome
            .get_or_insert((time, EffectOutcome::Replaced));
        self.awaited.remove(index);
    }

    /// Ends a verification if its effect holds at `time`, or if its time has run out.
    fn evaluate(&mut self, simulation: &Simulation, index: usize, time: Time) -> Result<()> {
        let Some(evaluation) = self.awaited.remove(index) else {
            return Ok(());
        };
        let Answer { holds, evaluation } = self.answer(simulation, index, evaluation, time)?;

        let instant = simulation.zero().saturating_add_signed(time);
        let verification = &self.verifications[index];
        let effect = &self.lists[verification.effect.list][verification.effect.index];
        let deadline = verification.executed + effect.within;

        let outcome = if holds {
            EffectOutcome::Seen
        } else if time >= deadline {
            EffectOutcome::Missed(self.describe_miss(effect, instant))
        } else {
            // With no variable changing, the state may still come about by a timer or a rate.
            let mut next_time = deadline;
            // A deadline of "never" does not fit a `Time`.
            if Time::try_from(evaluation.deadline).is_ok() {
                next_time = next_time.min(simulation.since_zero(evaluation.deadline));
            }
            self.awaited
                .add(index, &effect.variables, evaluation, next_time);
            return Ok(());
        };
        self.verifications[index].outcome = Some((time, outcome));
        self.last_settled = time;
        Ok(())
    }

    /// Evaluates the effect of the verification with this `index`, or recalls how that went.
    fn answer(
        &mut self,
        simulation: &Simulation,
        index: usize,
        mut evaluation: Evaluation,
        time: Time,
    ) -> Result<Answer> {
        if let Some(answer) = self.replay_log.recall_answer(time, index) {
            return Ok(answer);
        }
        let effect = self.effect(self.verifications[index].effect);
        let instant = simulation.zero().saturating_add_signed(time);
        let holds = self.holds(simulation, effect, &mut evaluation, instant)?;
        let answer = Answer { holds, evaluation };
        if simulation.has_history() && !effect.state.tests().is_empty() {
            self.replay_log
                .keep_answer(simulation, time, index, answer.clone());
        }
        Ok(answer)
    }

    fn holds(
        &self,
        simulation: &Simulation,
        effect: &Effect,
        evaluation: &mut Evaluation,
        instant: Nanos,
    ) -> Result<bool> {
        let readings: Vec<Reading> = effect
            .variables
            .iter()
            .map(|&variable| self.readings[variable].clone())
            .collect();
        // The craft has run on since `instant`, so a scripted test must see the readings instead.
        let peek = |path: &str| self.peek(effect, path, instant);
        with_values(&*simulation.console, &|| instant, &peek, || {
            evaluation.holds(&readings, instant)
        })
    }

    /// What a scripted test in an effect gets when it peeks at a variable.
    fn peek(&self, effect: &Effect, path: &str, instant: Nanos) -> Result<Value> {
        for &variable in &effect.variables {
            let input = &self.variables[variable];
            if path == input.path || path == input.variable {
                return Ok(self.readings[variable].at(instant));
            }
        }
        refuse!(
            "an effect's `test` can peek only at the variables that it lists, and `{path}` is none"
        )
    }

    fn describe_miss(&self, effect: &Effect, instant: Nanos) -> String {
        let mut states = Vec::new();
        for &variable in &effect.variables {
            let input = &self.variables[variable];
            let value = with_unit(&self.readings[variable].at(instant), &input.unit);
            states.push(format!("{} is {value}", input.path));
        }
        let seconds = rounded(&Seconds::from_nanos(effect.within).as_f64().into());
        format!(
            "had not had its effect after {seconds} s: {}",
            states.join(", ")
        )
    }
}
