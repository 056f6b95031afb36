//! When each command of a queue was due, executed and given up.

use serde::{Deserialize, Serialize};

use super::Time;
use super::flight::CommandId;
use super::mission::{Mission, Progress};
use super::plan::{Gate, Origin, Planned};

#[derive(Clone, Serialize, Deserialize)]
pub struct Tracked {
    pub planned: Planned,
    pub delivered: Option<Time>,
    pub due: Option<Time>,
    /// For one that is held: when its gate opened.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub released: Option<Time>,
    /// When it and all before it were due.
    all_due: Time,
    pub executed: Option<Time>,
    completed: Option<Time>,
    pub rejected: Option<(Time, String)>,
    /// For a dated one that waits for a completion: when that wait ended.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    waited_until: Option<Time>,
    /// When a failed command ended its sequence, so that it never became due.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cancelled: Option<Time>,
}

/// A wait for a command's completion that has ended.
pub struct Wait {
    pub awaited: CommandId,
    pub end: Time,
    /// When the command that waited was executed, if it was.
    next_executed: Option<Time>,
}

impl Wait {
    /// The waits of one queue's commands, and of the starts of its sequences.
    pub fn all_of(queues: &[Queue], number: usize) -> impl Iterator<Item = Self> {
        queues[number]
            .commands
            .iter()
            .enumerate()
            .flat_map(move |(index, command)| {
                let for_previous = command.end_of_wait().zip(index.checked_sub(1));
                let for_previous = for_previous
                    .filter(|&(_, previous)| queues[number].commands[previous].cancelled.is_none())
                    .map(|(end, previous)| Self {
                        awaited: (number, previous),
                        end,
                        next_executed: command.executed,
                    });
                let gate = command.planned.held.as_ref().map(|held| held.gate);
                let for_gate = gate
                    .filter(|gate| gate.origin == Origin::Completion)
                    .zip(command.released);
                let for_gate = for_gate.map(|(gate, end)| Self {
                    awaited: (gate.queue, gate.index),
                    end,
                    next_executed: None,
                });
                for_previous.into_iter().chain(for_gate)
            })
    }
}

impl Tracked {
    /// When it is given up unless it has been executed. It must be due.
    fn give_up_time(&self, mission: &Mission) -> Time {
        let limit = self.all_due + mission.give_up;
        self.rejected
            .as_ref()
            .map_or(limit, |(time, _)| (*time).clamp(self.all_due, limit))
    }

    /// When it was executed or is given up, as far as is known.
    fn settled(&self, mission: &Mission) -> Time {
        self.cancelled.unwrap_or_else(|| {
            self.executed
                .unwrap_or(Time::MAX)
                .min(self.give_up_time(mission))
        })
    }

    /// When a wait for it ends unless it completes first, as far as is known.
    fn time_out(&self, mission: &Mission) -> Time {
        let settled = self.settled(mission);
        if self.executed != Some(settled) {
            return settled;
        }
        let limit = settled + mission.completion_limit;
        self.rejected
            .as_ref()
            .map_or(limit, |(time, _)| (*time).clamp(settled, limit))
    }

    /// When a command that waits for it stops waiting, as far as is known.
    fn end(&self, mission: &Mission) -> Time {
        self.completed
            .unwrap_or(Time::MAX)
            .min(self.time_out(mission))
    }

    /// When its own wait for the previous command ended, if it had one.
    fn end_of_wait(&self) -> Option<Time> {
        let by_offset = self
            .due
            .filter(|_| self.planned.origin == Origin::Completion)
            .map(|due| due - self.planned.offset);
        by_offset.or(self.waited_until).or(self.cancelled)
    }

    /// Why it had not completed at `time`, as the rest of a sentence that begins with its stem.
    fn failure_by(&self, time: Time, mission: &Mission) -> Option<&'static str> {
        if self
            .rejected
            .as_ref()
            .is_some_and(|(rejected, _)| *rejected <= time)
        {
            Some("was rejected, and the wait for it ended")
        } else if self
            .executed
            .is_none_or(|executed| executed > time.min(self.give_up_time(mission)))
        {
            Some("had not been executed when the wait for it ended")
        } else if self
            .completed
            .is_none_or(|completed| completed > time.min(self.time_out(mission)))
        {
            Some("had not completed when the wait for it ended")
        } else {
            None
        }
    }

    /// Why a wait for it did not end in its completion. The report of that may trail the end of the wait, up to the
    /// next command's execution.
    pub fn why_incomplete(&self, wait: &Wait, mission: &Mission) -> Option<&'static str> {
        self.failure_by(
            wait.end.max(wait.next_executed.unwrap_or(wait.end)),
            mission,
        )
    }

    /// When it and all before it were due, once that is known.
    pub fn all_due(&self) -> Option<Time> {
        self.due.or(self.cancelled).map(|_| self.all_due)
    }
}

/// One sequence, or the immediate commands. Each count runs from the front.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Queue {
    pub commands: Vec<Tracked>,
    pub delivered: usize,
    /// Those whose due time is known.
    timed: usize,
    /// Those that have been executed or given up.
    pub settled: usize,
    last_settled: Time,
    anchor: Time,
}

impl Queue {
    pub fn new(planned: Vec<Planned>) -> Self {
        let mut queue = Self {
            commands: Vec::with_capacity(planned.len()),
            ..Self::default()
        };
        planned.into_iter().for_each(|planned| queue.push(planned));
        queue
    }

    pub fn push(&mut self, planned: Planned) {
        self.commands.push(Tracked {
            planned,
            delivered: None,
            due: None,
            released: None,
            all_due: 0,
            executed: None,
            completed: None,
            rejected: None,
            waited_until: None,
            cancelled: None,
        });
    }

    /// Notes that the next command has left the ground at `now`.
    pub fn pass_next(&mut self, now: Time) {
        self.commands[self.delivered].delivered = Some(now);
        self.delivered += 1;
    }

    /// Forgets what happened from `now` on.
    pub fn go_back(&mut self, now: Time, mission: &Mission) {
        for command in &mut self.commands {
            for time in [
                &mut command.delivered,
                &mut command.executed,
                &mut command.completed,
            ] {
                time.take_if(|time| *time >= now);
            }
            command.rejected.take_if(|(time, _)| *time >= now);
            for time in [
                &mut command.due,
                &mut command.released,
                &mut command.waited_until,
                &mut command.cancelled,
            ] {
                *time = None;
            }
        }
        self.delivered = self
            .commands
            .partition_point(|command| command.delivered.is_some());
        (self.timed, self.settled, self.last_settled, self.anchor) = Default::default();
        self.advance(now, mission);
    }

    /// Takes in a report. False if the command had been executed before.
    pub fn note(&mut self, index: usize, time: Time, progress: Progress) -> bool {
        let command = &mut self.commands[index];
        match progress {
            Progress::Executed if command.executed.is_some() => return false,
            Progress::Executed => command.executed = Some(time),
            Progress::Completed => drop(command.completed.get_or_insert(time)),
            Progress::Rejected(reason) => drop(command.rejected.get_or_insert((time, reason))),
        }
        true
    }

    /// Works out all that the reports up to `now` settle.
    pub fn advance(&mut self, now: Time, mission: &Mission) {
        while self.time_next(now, mission) {
            self.timed += 1;
        }
        while let Some(time) = self.commands[..self.timed]
            .get(self.settled)
            .map(|command| command.settled(mission))
            && time <= now
        {
            (self.settled, self.last_settled) = (self.settled + 1, self.last_settled.max(time));
        }
    }

    /// Works out when the first command that is not yet timed is due. False if that cannot be known yet.
    fn time_next(&mut self, now: Time, mission: &Mission) -> bool {
        let (timed, untimed) = self.commands.split_at_mut(self.timed);
        let Some(command) = untimed.first_mut() else {
            return false;
        };
        let Planned {
            origin,
            offset,
            sequencing,
            ..
        } = command.planned;
        // Nothing is given up for time that passed before the start.
        let earlier_due = timed.last().map_or(0, |previous| previous.all_due);

        if let Some(previous) = timed
            .last()
            .filter(|_| command.planned.waits_for_completion())
        {
            // Its execution shows that the wait was over, even if no completion was reported.
            let delay = if sequencing.waits { 0 } else { offset };
            let shown = command
                .executed
                .map_or(Time::MAX, |executed| (executed - delay).max(earlier_due));
            let end = previous.end(mission).min(shown);
            if end > now {
                return false;
            }
            let has_failed =
                previous.cancelled.is_some() || previous.failure_by(end, mission).is_some();
            if sequencing.ends_on_failure && has_failed && end == previous.end(mission) {
                command.cancelled = Some(end);
                command.all_due = earlier_due.max(end);
                return true;
            }
            self.anchor = end;
            command.waited_until = sequencing.waits.then_some(end);
        }

        let counts_from = match (origin, &command.planned.held, command.released) {
            (Origin::Zero, None, _) => 0,
            (Origin::Zero, Some(_), Some(released)) => released,
            (Origin::Zero, Some(_), None) => return false,
            (Origin::Completion | Origin::Anchor, ..) => self.anchor,
        };
        let due = (counts_from + offset).max(command.waited_until.unwrap_or(Time::MIN));
        command.due = Some(due);
        command.all_due = earlier_due.max(due);
        true
    }

    /// When its last command was executed or given up, once all have been.
    pub fn finished(&self) -> Option<Time> {
        (self.settled == self.commands.len()).then_some(self.last_settled)
    }

    /// When the next command to deliver is due or, while that is unknown, when the wait for it ends.
    pub fn next_due(&self, mission: &Mission) -> Option<Time> {
        let next = self.commands.get(self.delivered)?;
        if next.cancelled.is_some() {
            return next.cancelled;
        }
        let is_held =
            |command: &Tracked| command.planned.held.is_some() && command.released.is_none();
        if is_held(next)
            || !mission.stored && next.due.is_none() && is_held(&self.commands[self.timed])
        {
            return None;
        }
        next.due
            .or_else(|| Some(self.commands[self.timed.saturating_sub(1)].end(mission)))
    }

    /// The position of the command that waits for its gate, if the queue does.
    pub fn held_up(&self) -> Option<(usize, Gate)> {
        let command = self
            .commands
            .get(self.timed)
            .filter(|command| command.released.is_none())?;
        Some((self.timed, command.planned.held.as_ref()?.gate))
    }

    /// When a gate on one of its commands opened, if it has.
    pub fn opened(&self, gate: Gate, now: Time, mission: &Mission) -> Option<Time> {
        let command = self.commands[..self.timed].get(gate.index)?;
        let anchor = command.due.map(|due| due - command.planned.offset);
        if gate.origin == Origin::Completion {
            Some(command.end(mission)).filter(|&end| end <= now)
        } else {
            anchor
        }
    }

    /// When the wait that keeps a gate shut is to end, as far as is known.
    pub fn wait_before(&self, gate: Gate, mission: &Mission) -> Option<Time> {
        Some(
            self.commands[..self.timed.min(gate.index.saturating_add(1))]
                .last()?
                .end(mission),
        )
    }

    /// The soonest that a quarter of the commands on board could have left room.
    pub fn next_room(&self) -> Time {
        let on_board = self.delivered.saturating_sub(self.settled);
        if on_board == 0 {
            Time::MIN
        } else {
            self.commands[self.settled + on_board / 4].planned.earliest
        }
    }
}
