//! What becomes of history when the craft is rewired, or is replaced by a checkpoint's.
//!
//! History's snapshots, its *frames*, fit only one wiring, so history starts anew. The log of
//! *inputs*, which are the pokes and the like that came from outside, is closed first. It is kept as
//! text, so that a saved log still has every input of the run.

use std::collections::VecDeque;

use flatsat_base::Result;
use flatsat_base::time::Nanos;

use super::{History, InputTiming, input_file};
use crate::caller::Caller;
use crate::simulation::{HistoryLoss, Simulation};

/// The closed logs may take one part in this many of history's budget.
const BUDGET_DIVISOR: usize = 4;

/// The log of a history that is about to end.
pub(crate) struct ClosedLog {
    text: String,
    inputs: usize,
    /// How many of the history's inputs had been dropped to save memory.
    forgotten: usize,
}

/// The logs of the histories that have ended, the earliest first.
#[derive(Default)]
pub(super) struct EarlierLogs {
    logs: VecDeque<ClosedLog>,
    bytes: usize,
    /// How many inputs have been dropped to save memory.
    pub forgotten: usize,
    /// How many inputs came between the end of one history and the start of the next.
    pub unlogged: usize,
    /// Whether any history has had its first frame.
    pub has_history_begun: bool,
}

impl EarlierLogs {
    pub fn text(&self) -> String {
        self.logs.iter().map(|log| log.text.as_str()).collect()
    }

    /// Counts inputs that came while no history was running. Those before the first history are part
    /// of building the craft, and do not count.
    pub fn note_unlogged(&mut self, count: usize) {
        if self.has_history_begun {
            self.unlogged += count;
        }
    }

    /// Adds a log, and drops the earliest others until they fit `budget`, in bytes.
    fn push(&mut self, log: ClosedLog, budget: usize) {
        while self.bytes + log.text.len() > budget
            && let Some(earliest) = self.logs.pop_front()
        {
            self.bytes -= earliest.text.len();
            self.forgotten += earliest.inputs;
        }
        self.bytes += log.text.len();
        self.forgotten += log.forgotten;
        self.logs.push_back(log);
    }
}

impl History {
    /// Whether the craft has run or has had an input since history started.
    fn has_past(&self) -> bool {
        self.start() < self.present || !self.inputs.all().is_empty()
    }
}

impl Simulation {
    /// The first and the latest instant of history. For a craft that cannot run until more of it
    /// has been spliced, both are its own instant.
    pub fn history_span(&mut self) -> Result<(Nanos, Nanos)> {
        if self.craft.prepare().is_err() {
            return Ok((self.now(), self.now()));
        }
        let past = self.past()?;
        Ok((past.start(), past.present()))
    }

    /// Runs `action`, which may change the craft's wiring. History ends only if it does, so a
    /// change that is refused costs nothing.
    pub(crate) fn rewire<T>(&mut self, action: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let log = self.close_log()?;
        let result = action(self);
        // While an assembly is built, its first element has ended history already.
        let revision = self.history.as_ref().and_then(|history| history.revision);
        if revision.is_some_and(|revision| revision != self.craft.machine.revision()) {
            self.leave_future()?;
            self.keep_closed_log(log);
            if let Some(history) = &mut self.history {
                history.start_anew(&mut self.craft.machine);
            }
        }
        result
    }

    /// Is called before a change that starts history anew. Gives the log up to the craft's instant,
    /// unless history has nothing to lose.
    pub(crate) fn close_log(&mut self) -> Result<Option<ClosedLog>> {
        let revision = self.history.as_ref().and_then(|history| history.revision);
        if revision != Some(self.craft.machine.revision()) {
            return Ok(None);
        }
        self.log_inputs(match self.caller {
            Caller::Script => InputTiming::OnArrival,
            _ => InputTiming::OnDeparture,
        })?;
        if self.history.as_ref().is_some_and(History::has_past) {
            self.check_may_discard(HistoryLoss::Whole)?;
        }
        let Some(history) = self.history.as_mut().filter(|history| history.has_past()) else {
            return Ok(None);
        };
        Ok(Some(ClosedLog {
            text: input_file::log_text(history, &mut self.craft.machine)?,
            inputs: history.inputs.so_far().len(),
            forgotten: history.inputs.forgotten(),
        }))
    }

    /// Keeps what [`Simulation::close_log`] gave, now that the change has been made.
    pub(crate) fn keep_closed_log(&mut self, log: Option<ClosedLog>) {
        if let (Some(history), Some(log)) = (&mut self.history, log) {
            let budget = history.budget / BUDGET_DIVISOR;
            history.earlier_logs.push(log, budget);
        }
    }
}
