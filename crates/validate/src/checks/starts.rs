//! Checks that each sequence which a step has started could start when it did: that its engine was
//! free, and that the step was not due before the steps above it.
//!
//! Where a step waits for an earlier command to complete, its time is not known when the flight is
//! planned. So this is checked after the flight.
//!
//! A *step* is a line of a sequence, and a *run* is one pass through a sequence. An *engine* is one
//! of the slots in which the flight code runs a sequence, and has its own queue of commands. A
//! *gate* is an instant, known only in flight, for which the start of a sequence waits, such as the
//! completion of a command in another sequence.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};

use super::{Blame, CheckViolation, EARLY};
use crate::Time;
use crate::commands::{CommandId, TrackedCommand};
use crate::flight::Flight;
use crate::plan::{EngineRun, GatedTime, StartingStep};
use crate::report::Warning;

/// What the flight shows of the starts of its sequences.
#[derive(Default)]
pub struct StartProblems {
    pub violations: Vec<CheckViolation>,
    pub warnings: Vec<Warning>,
}

/// How things stood when one run of a sequence started.
struct Start<'a> {
    run: &'a EngineRun,
    time: Time,
    /// How many other sequences were running.
    running: usize,
    /// Until when earlier sequences kept the run's engine busy.
    engine_busy_until: Time,
}

impl Flight {
    pub(crate) fn check_starts(&self) -> StartProblems {
        let mut problems = StartProblems::default();
        let mut started_runs = Vec::new();
        for run in &self.engine_runs {
            let start = self.resolve(run.start);
            problems
                .violations
                .extend(self.commands_before_start(run, start));
            if let Some(start) = start
                && start <= self.now
            {
                started_runs.push((start, run));
            }
        }
        started_runs.sort_by_key(|(start, _)| *start);

        // The ends of the sequences that are running, the earliest on top.
        let mut ends = BinaryHeap::new();
        let mut busy_until_by_engine = BTreeMap::new();
        for (time, run) in started_runs {
            while ends.peek().is_some_and(|&Reverse(end)| end <= time) {
                ends.pop();
            }
            let busy_until = busy_until_by_engine.entry(run.engine).or_insert(Time::MIN);
            let start = Start {
                run,
                time,
                running: ends.len(),
                engine_busy_until: *busy_until,
            };
            if let Some(step) = &run.started_by {
                self.check_start(&start, step, &mut problems);
            }
            let end = self.end_of_run(run, time);
            *busy_until = end.max(*busy_until);
            ends.push(Reverse(end));
        }
        problems
    }

    /// The time from the start of the flight's sequences, or `None` while its gate is closed.
    fn resolve(&self, time: GatedTime) -> Option<Time> {
        let origin = match time.gate {
            Some(gate) => self.gate_opening(gate)?,
            None => 0,
        };
        Some(origin + time.offset)
    }

    fn commands_of(&self, run: &EngineRun) -> &[TrackedCommand] {
        &self.queues[run.engine].commands[run.commands.clone()]
    }

    /// When the run's last step was due, or `Time::MAX` while that is not known.
    fn end_of_run(&self, run: &EngineRun, start: Time) -> Time {
        let mut end = start;
        if let Some(command) = self.commands_of(run).last() {
            // `all_due` is when the command and all before it in its queue were due.
            end = end.max(command.all_due().unwrap_or(Time::MAX));
        }
        if let Some(step) = run.last_non_command {
            end = end.max(self.resolve(step).unwrap_or(Time::MAX));
        }
        end
    }

    fn check_start(&self, start: &Start, step: &StartingStep, problems: &mut StartProblems) {
        if let Some(message) = self.why_start_was_impossible(start, step) {
            problems.violations.push(CheckViolation {
                check: EARLY,
                start: start.time,
                end: Some(start.time),
                blame: Blame::Directive {
                    location: step.location.clone(),
                    text: step.text.clone(),
                },
                message,
            });
            return;
        }
        let first_due = self
            .commands_of(start.run)
            .first()
            .and_then(|command| command.due);
        if first_due.is_some_and(|due| due < start.engine_busy_until) {
            let message =
                "this sequence shares its engine with an earlier one, and waited for that to end";
            let warning = Warning::new(start.time, message);
            problems
                .warnings
                .push(warning.on_line(&step.location.file, step.location.line));
        }
    }

    fn why_start_was_impossible(&self, start: &Start, step: &StartingStep) -> Option<String> {
        // A step with a fixed time may stand below a command whose time is known only in flight.
        if let Some(above) = step.uncertain_command_above
            && self
                .command(above)
                .all_due()
                .is_none_or(|due| due > start.time)
        {
            return Some(
                "the sequence is started before the command above this step is due".into(),
            );
        }
        if step.names_engine && start.engine_busy_until > start.time {
            return Some(format!(
                "engine {} is still running another sequence",
                start.run.engine
            ));
        }
        if start.running >= self.mission.engines {
            return Some(format!(
                "all {} engine(s) are still running other sequences",
                start.running
            ));
        }
        None
    }

    /// A command that is timed by a date can come before the completion that starts its sequence.
    /// `start` is `None` if that completion has not come at all.
    fn commands_before_start(&self, run: &EngineRun, start: Option<Time>) -> Vec<CheckViolation> {
        let mut violations = Vec::new();
        if run.start.gate.is_none() {
            return violations;
        }
        for index in run.commands.clone() {
            let id = CommandId {
                queue: run.engine,
                index,
            };
            if let Some(executed) = self.command(id).executed
                && start.is_none_or(|start| executed < start)
            {
                let complaint = "was executed before its sequence was started";
                violations.push(self.command_violation(EARLY, id, executed, executed, complaint));
            }
        }
        violations
    }
}
