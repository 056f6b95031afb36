//! Whether each sequence that a step starts could start when it did. A plan cannot tell where times wait for
//! completions, but the finished run can.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};

use super::{Blame, EARLY, Finding};
use crate::Time;
use crate::flight::Flight;
use crate::plan::{EngineRun, Moment};
use crate::report::Warning;

/// What the finished run shows of the starts.
#[derive(Default)]
pub struct Starts {
    pub findings: Vec<Finding>,
    pub warnings: Vec<Warning>,
}

impl Flight {
    /// `None` while its gate is shut.
    fn time_of(&self, Moment { gate, offset }: Moment) -> Option<Time> {
        let origin = match gate {
            Some(gate) => self
                .queues
                .get(gate.queue)?
                .opened(gate, self.now, &self.mission)?,
            None => 0,
        };
        Some(origin + offset)
    }

    /// When its last step was due, or `Time::MAX` while that is unknown.
    fn end_of(&self, run: &EngineRun, start: Time) -> Time {
        let last_command = self.queues[run.engine].commands[run.commands.clone()].last();
        let steps = [
            last_command.map(|command| command.all_due()),
            run.last_other_step.map(|step| self.time_of(step)),
        ];
        steps
            .into_iter()
            .flatten()
            .map(|due| due.unwrap_or(Time::MAX))
            .fold(start, Time::max)
    }

    pub fn judge_starts(&self) -> Starts {
        let mut starts = Starts::default();
        let mut runs = Vec::new();
        for run in &self.engine_runs {
            let start = self.time_of(run.start);
            starts
                .findings
                .extend(self.commands_before_start(run, start));
            runs.extend(
                start
                    .filter(|&start| start <= self.now)
                    .map(|start| (start, run)),
            );
        }
        runs.sort_by_key(|(start, _)| *start);

        let mut ends_to_come = BinaryHeap::new();
        let mut engines_busy_until = BTreeMap::new();
        for (start, run) in runs {
            while ends_to_come
                .peek()
                .is_some_and(|&Reverse(end)| end <= start)
            {
                ends_to_come.pop();
            }
            let busy_until = engines_busy_until.entry(run.engine).or_insert(Time::MIN);
            self.judge_start(run, start, ends_to_come.len(), *busy_until, &mut starts);
            let end = self.end_of(run, start);
            *busy_until = end.max(*busy_until);
            ends_to_come.push(Reverse(end));
        }
        starts
    }

    /// `running` other sequences were under way at its start, and its engine had one until `busy_until`.
    fn judge_start(
        &self,
        run: &EngineRun,
        start: Time,
        running: usize,
        busy_until: Time,
        starts: &mut Starts,
    ) {
        let Some(starter) = &run.starter else { return };
        let commands = &self.queues[run.engine].commands[run.commands.clone()];
        let is_out_of_turn = starter
            .after
            .is_some_and(|id| self.command(id).all_due().is_none_or(|due| due > start));
        let fault = if is_out_of_turn {
            Some("the sequence is started before the command above this step is due".to_owned())
        } else if starter.names_engine && busy_until > start {
            Some(format!(
                "engine {} is still running another sequence",
                run.engine
            ))
        } else if running >= self.mission.sequences {
            Some(format!(
                "all {running} engine(s) are still running other sequences"
            ))
        } else {
            None
        };
        let has_waited = commands
            .first()
            .and_then(|first| first.due)
            .is_some_and(|due| due < busy_until);
        if let Some(message) = fault {
            let blame = Blame::Step(starter.place.clone(), starter.text.clone());
            starts
                .findings
                .push(Finding::instant(EARLY, start, blame, message));
        } else if has_waited {
            let message =
                "this sequence shares its engine with an earlier one, and waited for that to end";
            starts.warnings.push(
                Warning::new(start, message.into()).on(&starter.place.file, starter.place.line),
            );
        }
    }

    /// A command with a date can come before the completion that starts its sequence.
    fn commands_before_start(&self, run: &EngineRun, start: Option<Time>) -> Vec<Finding> {
        let mut findings = Vec::new();
        for id in run.commands.clone().map(|index| (run.engine, index)) {
            let command = self.command(id);
            if run.start.gate.is_some()
                && let Some(executed) = command
                    .executed
                    .filter(|&executed| start.is_none_or(|start| executed < start))
            {
                let message = format!(
                    "{} was executed before its sequence was started",
                    command.planned.stem
                );
                findings.push(Finding::instant(
                    EARLY,
                    executed,
                    Blame::Command(id),
                    message,
                ));
            }
        }
        findings
    }
}
