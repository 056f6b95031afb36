//! A queue of commands, and how the craft's reports give each of them its due time.
//!
//! A command is *delivered* when the craft takes it, and *timed* once it is known when it is due. A
//! command is *settled* once it has been executed, given up as overdue, or cancelled. A *gate* is
//! an instant, known only in flight, for which the start of a sequence waits, such as the
//! completion of a command in another sequence. A queue's *anchor* is the last completion that one
//! of its commands has waited for.

use serde::{Deserialize, Serialize};

use super::{CommandStatus, Rejection, TrackedCommand};
use crate::Time;
use crate::mission::Mission;
use crate::plan::{Gate, PlannedCommand, TimeOrigin};

/// The commands of one sequence engine, or the immediate commands. They are delivered, timed and
/// settled in order, so a count from the front says how far each of those has come.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct CommandQueue {
    pub commands: Vec<TrackedCommand>,
    /// How many commands have been delivered.
    pub delivered: usize,
    /// How many commands have a known due time, or have been cancelled.
    timed: usize,
    /// How many commands have been settled.
    pub settled: usize,
    /// The latest time at which any of those was settled.
    last_settled: Time,
    /// The end of the last wait for a completion.
    anchor: Time,
}

impl CommandQueue {
    pub fn new(planned: Vec<PlannedCommand>) -> Self {
        Self {
            commands: planned.into_iter().map(TrackedCommand::new).collect(),
            ..Self::default()
        }
    }

    pub fn push(&mut self, planned: PlannedCommand) {
        self.commands.push(TrackedCommand::new(planned));
    }

    /// The first command that has not been delivered.
    pub fn next_to_deliver(&self) -> Option<&TrackedCommand> {
        self.commands.get(self.delivered)
    }

    /// Notes that the next command has left the ground at `now`.
    pub fn mark_next_delivered(&mut self, now: Time) {
        self.commands[self.delivered].delivered = Some(now);
        self.delivered += 1;
    }

    /// Forgets what happened from `now` on.
    pub fn cut_off(&mut self, now: Time, mission: &Mission) {
        for command in &mut self.commands {
            command.cut_off(now);
        }
        self.delivered = self
            .commands
            .partition_point(|command| command.delivered.is_some());
        self.timed = 0;
        self.settled = 0;
        self.last_settled = 0;
        self.anchor = 0;
        self.advance(now, mission);
    }

    /// Notes what the craft has reported of a command. Only the first report of each kind counts.
    pub fn note_status(&mut self, index: usize, time: Time, status: CommandStatus) {
        let command = &mut self.commands[index];
        match status {
            CommandStatus::Executed => {
                command.executed.get_or_insert(time);
            }
            CommandStatus::Completed => {
                command.completed.get_or_insert(time);
            }
            CommandStatus::Rejected(reason) => {
                command.rejected.get_or_insert(Rejection { time, reason });
            }
        }
    }

    /// Times and settles every command for which the reports up to `now` are enough.
    pub fn advance(&mut self, now: Time, mission: &Mission) {
        while self.try_to_time_next(now, mission) {
            self.timed += 1;
        }
        while self.settled < self.timed {
            let time = self.commands[self.settled].settled_time(mission);
            if time > now {
                break;
            }
            self.settled += 1;
            self.last_settled = self.last_settled.max(time);
        }
    }

    /// Gives the first untimed command its due time, or cancels it. Returns false if there is no
    /// such command, or if it is still waiting.
    fn try_to_time_next(&mut self, now: Time, mission: &Mission) -> bool {
        let (timed, untimed) = self.commands.split_at_mut(self.timed);
        let Some(command) = untimed.first_mut() else {
            return false;
        };
        let sequencing = command.planned.sequencing;
        let offset = command.planned.offset;
        // `all_due` is when a command and all before it were due. The first command counts as due
        // no sooner than time zero, so that nothing is given up for time before the start.
        let earlier_due = timed.last().map_or(0, |previous| previous.all_due);

        if command.planned.waits_for_completion()
            && let Some(previous) = timed.last()
        {
            let previous_finish = previous.finish_time(mission);
            let mut end_of_wait = previous_finish;
            // The command's execution shows that its wait was over, even if the craft has not
            // reported a completion.
            if let Some(executed) = command.executed {
                // With `waits`, the command has a date as well as the wait, and its offset gives
                // that date. Otherwise the offset counts from the end of the wait.
                let delay = if sequencing.waits { 0 } else { offset };
                end_of_wait = end_of_wait.min((executed - delay).max(earlier_due));
            }
            if end_of_wait > now {
                return false;
            }
            let previous_has_failed =
                previous.cancelled.is_some() || previous.failure_by(end_of_wait, mission).is_some();
            if sequencing.ends_on_failure && previous_has_failed && end_of_wait == previous_finish {
                command.cancelled = Some(end_of_wait);
                command.all_due = earlier_due.max(end_of_wait);
                return true;
            }
            self.anchor = end_of_wait;
            command.waited_until = sequencing.waits.then_some(end_of_wait);
        }

        let origin = match command.planned.origin {
            TimeOrigin::Completion | TimeOrigin::Anchor => self.anchor,
            TimeOrigin::Zero if command.planned.gated.is_none() => 0,
            TimeOrigin::Zero => match command.gate_opened {
                Some(opened) => opened,
                None => return false,
            },
        };
        let due = (origin + offset).max(command.waited_until.unwrap_or(Time::MIN));
        command.due = Some(due);
        command.all_due = earlier_due.max(due);
        true
    }

    /// When the last command was settled, once all have been.
    pub fn all_settled_time(&self) -> Option<Time> {
        (self.settled == self.commands.len()).then_some(self.last_settled)
    }

    /// When the next command to deliver is due. While it waits for a completion, this is when the
    /// wait times out. Returns `None` if there is no such command, or if it is behind a closed
    /// gate.
    pub fn next_due(&self, mission: &Mission) -> Option<Time> {
        let next = self.next_to_deliver()?;
        if next.cancelled.is_some() {
            return next.cancelled;
        }
        if next.closed_gate().is_some() {
            return None;
        }
        if next.due.is_some() {
            return next.due;
        }
        if !mission.stores_commands && self.commands[self.timed].closed_gate().is_some() {
            return None;
        }
        let awaited = &self.commands[self.timed.saturating_sub(1)];
        Some(awaited.finish_time(mission))
    }

    /// If the first untimed command waits for a gate: the command's position, and the gate.
    pub fn blocking_gate(&self) -> Option<(usize, Gate)> {
        let gate = self.commands.get(self.timed)?.closed_gate()?;
        Some((self.timed, gate))
    }

    /// When a gate on one of this queue's commands opened, if it has by `now`.
    pub fn gate_opening(&self, gate: Gate, now: Time, mission: &Mission) -> Option<Time> {
        let command = self.commands[..self.timed].get(gate.index)?;
        if gate.origin == TimeOrigin::Completion {
            let finish = command.finish_time(mission);
            return (finish <= now).then_some(finish);
        }
        // Otherwise the gate opens at the anchor from which the command's offset counted.
        let anchor = command.due? - command.planned.offset;
        Some(anchor)
    }

    /// When the wait that keeps a gate closed will time out, if the craft reports nothing more.
    pub fn gate_time_out(&self, gate: Gate, mission: &Mission) -> Option<Time> {
        let timed_up_to_gate = self.timed.min(gate.index.saturating_add(1));
        let awaited = self.commands[..timed_up_to_gate].last()?;
        Some(awaited.finish_time(mission))
    }

    /// The earliest time by which a quarter of the commands on board can be due, and so make room
    /// in the craft's store. A delivery that was refused for lack of room is tried again no sooner.
    pub fn earliest_room(&self) -> Time {
        let on_board = self.delivered.saturating_sub(self.settled);
        if on_board == 0 {
            return Time::MIN;
        }
        let first_quarter = on_board / 4;
        self.commands[self.settled + first_quarter].planned.earliest
    }
}
