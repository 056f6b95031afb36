//! The steps of one event in a cell: its start, the call of an element, what it logs, and how it
//! can stop the cell.
//!
//! A *cell* is a group of elements that one thread runs together, and `local` is an element's
//! position in it. A *slot* is one of its sources of events, and the *agenda* says when each is
//! next due. An event's *rank* is its place among all the events of the same instant. The cell runs
//! until its *horizon*, the earliest instant at which another cell could affect it.

use flatsat_base::Error;
use flatsat_base::time::{NEVER, Nanos};

use super::{CellPlan, CellState, LocalId, WithRoom};
use crate::context::Context;
use crate::element::{Element, ElementId};
use crate::log::{Cause, Entry, Record};

/// The host nanoseconds that an event costs, roughly.
const EVENT_COST: u64 = 30;

/// The host nanoseconds after which a cell asks for the slice to end early. A slice is the stretch
/// of a run between two instants at which all cells stand together. Ending it early bounds the log
/// and the number of messages in flight.
pub const MAX_SLICE_COST: u64 = 40_000_000;

/// The further host nanoseconds that such a cell may spend on the timers that a processor has
/// passed.
const OVERDUE_TIMERS_COST: u64 = 2_000_000;

impl CellState {
    /// Moves the cell to the first event of the agenda, and gives that event's slot.
    #[inline(always)]
    pub(super) fn begin_next_event(&mut self, plan: &CellPlan) -> usize {
        let slot = self.agenda.next_slot();
        let time = self.agenda.next_time();
        let rank = plan.slots[slot].rank;
        // The log is sorted by time and then by rank. An event may cause another of a lower rank at
        // the same instant, and keeping the higher rank keeps that effect after its cause.
        self.rank = if time == self.now {
            self.rank.max(rank)
        } else {
            rank
        };
        self.now = time;
        self.cost += EVENT_COST;
        // Every event that has been run started before the instant `reached`.
        self.reached = self.reached.max(time + 1);
        slot
    }

    /// Runs the first event of the agenda, which is the timer of the element `local`.
    #[inline(always)]
    pub(super) fn fire_timer(&mut self, plan: &CellPlan, local: LocalId) {
        self.agenda.remove_first();
        self.cause = Cause::Timer(plan.elements[local].id);
        self.call(plan, local, |element, cx| element.wake(cx));
    }

    /// Calls an element, and logs the changes of its watched variables. Gives `None` if the element
    /// is switched off, or is being called already.
    #[inline(always)]
    pub fn call<T>(
        &mut self,
        plan: &CellPlan,
        local: LocalId,
        action: impl FnOnce(&mut dyn Element, &mut Context) -> T,
    ) -> Option<T> {
        let mut element = self.instances[local].take_element()?;
        let result = action(&mut *element, &mut Context::new(plan, self, local));
        self.end_call(plan, local, element);
        Some(result)
    }

    #[inline(always)]
    pub(super) fn end_call(&mut self, plan: &CellPlan, local: LocalId, element: Box<dyn Element>) {
        self.instances[local].put_back(element);
        if self.probes.has_watches(local) {
            self.log_changes(plan, local);
        }
    }

    /// Lets a processor run until its horizon, or the next other event that it must stop for.
    #[inline(always)]
    pub(super) fn run_processor(&mut self, plan: &CellPlan, slot: usize, local: LocalId) {
        self.agenda.remove_first();
        self.cause = Cause::Processor(plan.elements[local].id);
        let next_event = self.limit_from_agenda(plan, slot);
        let probes_limit = self.probes.processor_limit(local, self.now);
        self.instruction_limit = next_event.min(self.horizon).min(probes_limit);
        self.call(plan, local, |element, cx| element.wake(cx));
        self.reached = self.reached.max(self.now + 1);
        let next_instruction = self.agenda[slot];
        if next_instruction != NEVER {
            self.reached = self
                .reached
                .max(next_instruction.min(self.processor_limit()));
        }
    }

    /// The instant before which the running processor's instructions must start. It may start none
    /// while a message on a direct splice is waiting to be delivered.
    #[inline]
    pub fn processor_limit(&self) -> Nanos {
        if self.direct_messages.is_empty() {
            self.instruction_limit
        } else {
            0
        }
    }

    /// Adds an entry to the log, as part of the event that is being run.
    #[inline(always)]
    pub fn record(&mut self, element: ElementId, entry: Entry) {
        self.cost += EVENT_COST;
        self.log.with_room().push(Record {
            time: self.now,
            rank: self.rank,
            cause: self.cause,
            element,
            entry,
        });
    }

    /// Asks the craft to halt once the present instant is over, unless the cell is replaying events
    /// that it has run before.
    pub fn request_halt(&mut self) {
        if !self.is_replaying {
            self.halt_request.get_or_insert(self.now);
            self.stop_before(self.now + 1);
        }
    }

    pub fn fail(&mut self, element: ElementId, error: Error) {
        self.record(element, Entry::Error(error));
        self.request_halt();
    }

    /// To be called after each event. Asks for the slice to end early if it has cost too much.
    #[inline(always)]
    pub(super) fn check_slice_cost(&mut self) {
        if self.cost > self.cost_limit && !self.is_replaying {
            self.end_slice_early();
        }
    }

    /// The first request is for the instant that the cell has reached, so that nothing need be
    /// undone. But a processor may have left any number of [overdue timers](super::isolated_timers)
    /// before that instant. If those cost too much in turn, the slice ends among them.
    #[cold]
    fn end_slice_early(&mut self) {
        let end = match self.early_slice_end {
            None => self.reached,
            Some(first_request) => first_request.min(self.now + 1),
        };
        self.early_slice_end = Some(end);
        self.stop_before(end);
        self.cost_limit = self.cost + OVERDUE_TIMERS_COST;
    }

    /// Makes sure that no event or instruction starts at or after `time` in this run of the cell.
    #[inline]
    pub fn stop_before(&mut self, time: Nanos) {
        self.horizon = self.horizon.min(time);
        self.instruction_limit = self.instruction_limit.min(time);
    }
}
