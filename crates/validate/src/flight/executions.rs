//! The log of the commands that a flight's craft has executed, and the search in it for the command
//! to blame for a violation.
//!
//! A *tag* is the serial number with which a command is sent, and by which the craft reports on it.
//! A *stem* is a command's name without its arguments.

use super::Flight;
use crate::Time;
use crate::commands::{CommandStatus, Execution};
use crate::plan::PlannedCommand;
use crate::report::Warning;

impl Flight {
    /// Takes in what the craft has reported, at `time`, of the command that has this tag.
    pub(super) fn note_command_status(&mut self, time: Time, tag: u32, status: CommandStatus) {
        let Some(&id) = self.commands_by_tag.get(&tag) else {
            let what = match status {
                CommandStatus::Rejected(reason) => format!("rejected a command ({reason})"),
                _ => "reports on a command".into(),
            };
            self.warn(Warning::new(
                time,
                format!("the craft {what} whose tag, {tag}, was never sent"),
            ));
            return;
        };
        if matches!(status, CommandStatus::Executed) {
            let execution = Execution { time, command: id };
            if self.command(id).executed.is_some() {
                self.repeated_executions.push(execution);
            } else {
                self.executions.push(execution);
                self.index_execution(self.executions.len() - 1);
            }
        }
        self.queues[id.queue].note_status(id.index, time, status);
    }

    fn index_execution(&mut self, position: usize) {
        let command = self.command(self.executions[position].command);
        let stem = command.planned.stem.clone();
        self.executions_by_stem
            .entry(stem)
            .or_default()
            .push(position);
    }

    pub(super) fn rebuild_index_of_executions(&mut self) {
        self.executions_by_stem.clear();
        for position in 0..self.executions.len() {
            self.index_execution(position);
        }
    }

    /// The executions up to and including `time`.
    pub(crate) fn executions_up_to(&self, time: Time) -> &[Execution] {
        let count = self
            .executions
            .partition_point(|execution| execution.time <= time);
        &self.executions[..count]
    }

    /// The last execution, up to and including `time`, of a command that has one of `stems`. If
    /// there are no `stems`, any command counts.
    pub(crate) fn last_execution(&self, time: Time, stems: &[String]) -> Option<Execution> {
        let executions = self.executions_up_to(time);
        if stems.is_empty() {
            return executions.last().copied();
        }
        let last_position_of = |stem: &String| {
            let positions = self.executions_by_stem.get(stem)?;
            let count = positions.partition_point(|&position| position < executions.len());
            positions[..count].last().copied()
        };
        let position = stems.iter().filter_map(last_position_of).max()?;
        Some(executions[position])
    }

    /// The command of the [last execution](Self::last_execution).
    pub(crate) fn last_executed_command(
        &self,
        time: Time,
        stems: &[String],
    ) -> Option<&PlannedCommand> {
        let execution = self.last_execution(time, stems)?;
        Some(&self.command(execution.command).planned)
    }
}
