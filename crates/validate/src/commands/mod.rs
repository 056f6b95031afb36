//! Tracks each command of a flight through its life.
//!
//! A command is *delivered* when the craft takes it, and is *due* at the time that its sequence
//! gives it. The craft then reports that it has been *executed*, and later *completed*, or that it
//! has been *rejected*. If the craft has not executed it some time after it was due, it is *given
//! up*. A command is *settled* once it has been executed, given up, or cancelled by the failure of
//! an earlier command.
//!
//! Commands wait in *queues*: one for each sequence that the craft can run at once, and one for
//! immediate commands. A *gate* is an instant, known only in flight, for which the start of a
//! sequence waits, such as the completion of a command in another sequence. A *stem* is a command's
//! name without its arguments.

mod queue;
mod waits;

use serde::{Deserialize, Serialize};

pub use self::queue::CommandQueue;
pub use self::waits::CompletionWait;
use crate::Time;
use crate::mission::Mission;
use crate::plan::{Gate, PlannedCommand, TimeOrigin};
use crate::stored::stored_as_tuple;

/// Identifies a command of a flight.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct CommandId {
    pub queue: usize,
    /// The position in that queue.
    pub index: usize,
}

stored_as_tuple!(CommandId { queue, index });

/// What the craft reports of a command.
#[derive(Clone, Debug)]
pub enum CommandStatus {
    Executed,
    /// The flight code has learnt that the command is complete.
    Completed,
    /// The flight code has refused the command, for this reason.
    Rejected(String),
}

/// The execution of a command.
#[derive(Clone, Copy)]
pub struct Execution {
    pub time: Time,
    pub command: CommandId,
}

stored_as_tuple!(Execution { time, command });

/// The craft's refusal of a command.
#[derive(Clone)]
pub struct Rejection {
    pub time: Time,
    pub reason: String,
}

stored_as_tuple!(Rejection { time, reason });

/// A planned command, with the time of each thing that has happened to it so far.
#[derive(Clone, Serialize, Deserialize)]
pub struct TrackedCommand {
    pub planned: PlannedCommand,
    pub delivered: Option<Time>,
    /// `None` while the command waits for a completion or for a gate.
    pub due: Option<Time>,
    /// For a gated command: when its gate opened.
    #[serde(rename = "released", default, skip_serializing_if = "Option::is_none")]
    pub gate_opened: Option<Time>,
    /// When this command and all before it in its queue were due. It is valid once the command is
    /// due or cancelled.
    all_due: Time,
    pub executed: Option<Time>,
    completed: Option<Time>,
    pub rejected: Option<Rejection>,
    /// For a dated command that also waits for a completion: when that wait ended.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    waited_until: Option<Time>,
    /// When a failed command ended this command's sequence, so that it never became due.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cancelled: Option<Time>,
}

impl TrackedCommand {
    fn new(planned: PlannedCommand) -> Self {
        Self {
            planned,
            delivered: None,
            due: None,
            gate_opened: None,
            all_due: 0,
            executed: None,
            completed: None,
            rejected: None,
            waited_until: None,
            cancelled: None,
        }
    }

    /// When this command and all before it in its queue were due, once that is known.
    pub fn all_due(&self) -> Option<Time> {
        let is_timed = self.due.is_some() || self.cancelled.is_some();
        is_timed.then_some(self.all_due)
    }

    /// The gate that the command waits for, if that has not opened yet.
    fn closed_gate(&self) -> Option<Gate> {
        match (&self.planned.gated, self.gate_opened) {
            (Some(gated), None) => Some(gated.gate),
            _ => None,
        }
    }

    /// The end of a time limit that runs from `start`. A rejection ends the limit early.
    fn deadline(&self, start: Time, limit: Time) -> Time {
        let deadline = start + limit;
        match &self.rejected {
            Some(rejection) => rejection.time.clamp(start, deadline),
            None => deadline,
        }
    }

    /// When the command is given up unless it has been executed. It must be due.
    fn give_up_time(&self, mission: &Mission) -> Time {
        self.deadline(self.all_due, mission.give_up)
    }

    /// When the command was settled, or will be if the craft reports nothing more.
    pub fn settled_time(&self, mission: &Mission) -> Time {
        if let Some(cancelled) = self.cancelled {
            return cancelled;
        }
        self.executed
            .unwrap_or(Time::MAX)
            .min(self.give_up_time(mission))
    }

    /// When a wait for this command times out, unless the command completes first.
    fn completion_deadline(&self, mission: &Mission) -> Time {
        let settled = self.settled_time(mission);
        if self.executed == Some(settled) {
            self.deadline(settled, mission.completion_limit)
        } else {
            settled
        }
    }

    /// When a wait for this command ended, or will end if the craft reports nothing more.
    fn finish_time(&self, mission: &Mission) -> Time {
        self.completed
            .unwrap_or(Time::MAX)
            .min(self.completion_deadline(mission))
    }

    /// When this command stopped waiting for the previous command, if it has had such a wait.
    fn end_of_own_wait(&self) -> Option<Time> {
        match self.due {
            Some(due) if self.planned.origin == TimeOrigin::Completion => {
                Some(due - self.planned.offset)
            }
            _ => self.waited_until.or(self.cancelled),
        }
    }

    /// Why the command had not completed by `time`, as the rest of a sentence that begins with its
    /// stem. Returns `None` if it had.
    fn failure_by(&self, time: Time, mission: &Mission) -> Option<&'static str> {
        let came_by = |event: Option<Time>, deadline: Time| {
            event.is_some_and(|event| event <= time.min(deadline))
        };
        if self
            .rejected
            .as_ref()
            .is_some_and(|rejection| rejection.time <= time)
        {
            Some("was rejected, and the wait for it ended")
        } else if !came_by(self.executed, self.give_up_time(mission)) {
            Some("had not been executed when the wait for it ended")
        } else if !came_by(self.completed, self.completion_deadline(mission)) {
            Some("had not completed when the wait for it ended")
        } else {
            None
        }
    }

    /// Forgets the reports from `now` on, and all the times that were worked out from reports.
    fn cut_off(&mut self, now: Time) {
        self.delivered.take_if(|time| *time >= now);
        self.executed.take_if(|time| *time >= now);
        self.completed.take_if(|time| *time >= now);
        self.rejected.take_if(|rejection| rejection.time >= now);
        self.due = None;
        self.gate_opened = None;
        self.waited_until = None;
        self.cancelled = None;
    }
}
