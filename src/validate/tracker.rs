//! When each command of a queue was due, executed and given up.

use serde::{Deserialize, Serialize};

use super::Time;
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
}

impl Tracked {
    /// When it is given up unless it has been executed. It must be due.
    fn give_up_time(&self, mission: &Mission) -> Time {
        let limit = self.all_due + mission.give_up;
        self.rejected.as_ref().map_or(limit, |(time, _)| (*time).clamp(self.all_due, limit))
    }

    /// When it was executed or is given up, as far as is known.
    fn settled(&self, mission: &Mission) -> Time {
        self.executed.unwrap_or(Time::MAX).min(self.give_up_time(mission))
    }

    fn is_incomplete_at(&self, time: Time) -> bool {
        self.executed.is_some() && self.completed.is_none_or(|completed| completed > time)
    }

    /// When a command that waits for it stops waiting, as far as is known.
    fn end(&self, mission: &Mission) -> Time {
        let settled = self.settled(mission);
        let limit = if self.executed == Some(settled) { settled + mission.completion_limit } else { settled };
        self.completed.map_or(limit, |completed| completed.min(limit))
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
        let mut queue = Self { commands: Vec::with_capacity(planned.len()), ..Self::default() };
        planned.into_iter().for_each(|planned| queue.push(planned));
        queue
    }

    pub fn push(&mut self, planned: Planned) {
        let (delivered, due, released, executed, completed, rejected) = Default::default();
        self.commands.push(Tracked { planned, delivered, due, released, all_due: 0, executed, completed, rejected });
    }

    /// Forgets what happened from `now` on.
    pub fn go_back(&mut self, now: Time, mission: &Mission) {
        for command in &mut self.commands {
            for time in [&mut command.delivered, &mut command.executed, &mut command.completed] {
                time.take_if(|time| *time >= now);
            }
            command.rejected.take_if(|(time, _)| *time >= now);
            (command.due, command.released) = (None, None);
        }
        self.delivered = self.commands.partition_point(|command| command.delivered.is_some());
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
        while let Some(command) = self.commands.get(self.timed) {
            let previous = self.timed.checked_sub(1).map(|index| &self.commands[index]);
            if let (Origin::Completion, Some(previous)) = (command.planned.origin, previous) {
                // Its execution shows that the wait was over, even if no completion was reported.
                let shown = command.executed.map(|time| (time - command.planned.offset).max(previous.all_due));
                let end = previous.end(mission).min(shown.unwrap_or(Time::MAX));
                if end > now {
                    break;
                }
                self.anchor = end;
            }
            let zero = command.planned.held.as_ref().map_or(Some(0), |_| command.released);
            let Some(origin) = (if command.planned.origin == Origin::Zero { zero } else { Some(self.anchor) }) else {
                break;
            };
            let due = origin + command.planned.offset;
            // Nothing is given up for time that passed before the start.
            let all_due = previous.map_or(0, |previous| previous.all_due).max(due);
            (self.commands[self.timed].due, self.commands[self.timed].all_due) = (Some(due), all_due);
            self.timed += 1;
        }
        while let Some(time) = self.commands[..self.timed].get(self.settled).map(|command| command.settled(mission))
            && time <= now
        {
            (self.settled, self.last_settled) = (self.settled + 1, self.last_settled.max(time));
        }
    }

    /// Each executed command whose completion the next was to wait for and did not, with the end of that wait.
    pub fn unanswered_waits(&self) -> impl Iterator<Item = (&Tracked, Time)> {
        self.commands.iter().zip(self.commands.iter().skip(1)).filter_map(|(command, next)| {
            let end = next.due.filter(|_| next.planned.origin == Origin::Completion)? - next.planned.offset;
            command.is_incomplete_at(next.executed.unwrap_or(end).max(end)).then_some((command, end))
        })
    }

    /// The same for those of any queue whose completion was to start one of its own sequences.
    pub fn unanswered_gates<'a>(&self, queues: &'a [Self]) -> impl Iterator<Item = (&'a Tracked, Time)> {
        self.commands.iter().filter_map(|held| {
            let gate = Some(held.planned.held.as_ref()?.gate).filter(|gate| gate.origin == Origin::Completion)?;
            let (command, end) = (queues.get(gate.queue)?.commands.get(gate.index)?, held.released?);
            command.is_incomplete_at(end).then_some((command, end))
        })
    }

    /// When its last command was executed or given up, once all have been.
    pub fn finished(&self) -> Option<Time> {
        (self.settled == self.commands.len()).then_some(self.last_settled)
    }

    /// When the next command to deliver is due or, while that is unknown, when the wait for it ends.
    pub fn next_due(&self, mission: &Mission) -> Option<Time> {
        let next = self.commands.get(self.delivered)?;
        let is_held = |command: &Tracked| command.planned.held.is_some() && command.released.is_none();
        if is_held(next) || !mission.stored && next.due.is_none() && is_held(&self.commands[self.timed]) {
            return None;
        }
        next.due.or_else(|| Some(self.commands[self.timed.saturating_sub(1)].end(mission)))
    }

    /// The position of the command that waits for its gate, if the queue does.
    pub fn held_up(&self) -> Option<(usize, Gate)> {
        let command = self.commands.get(self.timed).filter(|command| command.released.is_none())?;
        Some((self.timed, command.planned.held.as_ref()?.gate))
    }

    /// When a gate on one of its commands opened, if it has.
    pub fn opened(&self, gate: Gate, now: Time, mission: &Mission) -> Option<Time> {
        let command = self.commands[..self.timed].get(gate.index)?;
        let anchor = command.due.map(|due| due - command.planned.offset);
        if gate.origin == Origin::Completion { Some(command.end(mission)).filter(|&end| end <= now) } else { anchor }
    }

    /// When the wait that keeps a gate shut is to end, as far as is known.
    pub fn wait_before(&self, gate: Gate, mission: &Mission) -> Option<Time> {
        Some(self.commands[..self.timed.min(gate.index.saturating_add(1))].last()?.end(mission))
    }

    /// The soonest that a quarter of the commands on board could have left room.
    pub fn next_room(&self) -> Time {
        let on_board = self.delivered.saturating_sub(self.settled);
        if on_board == 0 { Time::MIN } else { self.commands[self.settled + on_board / 4].planned.earliest }
    }
}
