//! Lists the waits of a flight that have ended: those of a command for the previous command's
//! completion, and those of a started sequence for a completion in another queue.
//!
//! A *queue* holds the commands of one running sequence. A started sequence's wait is called its
//! *gate*. A *stem* is a command's name without its arguments.

use super::{CommandId, CommandQueue, TrackedCommand};
use crate::Time;
use crate::mission::Mission;
use crate::plan::TimeOrigin;

/// A wait for a command's completion. It has ended, though perhaps by a time-out.
pub struct CompletionWait {
    /// The command that was waited for.
    pub awaited: CommandId,
    pub end: Time,
    /// When the command that waited was executed, if it was.
    next_executed: Option<Time>,
}

impl CompletionWait {
    /// The ended waits of all queues, in the order of the commands that waited.
    pub fn all(queues: &[CommandQueue]) -> Vec<Self> {
        let mut waits = Vec::new();
        for (queue_number, queue) in queues.iter().enumerate() {
            for (index, command) in queue.commands.iter().enumerate() {
                if let Some(end) = command.end_of_own_wait()
                    && let Some(previous) = index.checked_sub(1)
                    && queue.commands[previous].cancelled.is_none()
                {
                    let awaited = CommandId {
                        queue: queue_number,
                        index: previous,
                    };
                    waits.push(Self {
                        awaited,
                        end,
                        next_executed: command.executed,
                    });
                }
                if let Some(gated) = &command.planned.gated
                    && gated.gate.origin == TimeOrigin::Completion
                    && let Some(end) = command.gate_opened
                {
                    let awaited = CommandId {
                        queue: gated.gate.queue,
                        index: gated.gate.index,
                    };
                    waits.push(Self {
                        awaited,
                        end,
                        next_executed: None,
                    });
                }
            }
        }
        waits
    }

    /// Why the wait did not end in the completion of the `awaited` command, as the rest of a
    /// sentence that begins with that command's stem. Returns `None` if it did.
    pub fn failure(&self, awaited: &TrackedCommand, mission: &Mission) -> Option<&'static str> {
        // The craft may report a completion as late as the execution of the next command.
        let latest_report = self.end.max(self.next_executed.unwrap_or(self.end));
        awaited.failure_by(latest_report, mission)
    }
}
