//! Timers that a running processor does not stop for.
//!
//! An element is **isolated** if it can reach no other: none of its splices carries a message or an
//! access away from it. A serial line whose far end is left open is one. A processor can notice
//! such an element only by an access, so it runs on past the element's timer. The timer is then
//! *overdue*. It fires, with its own instant, before the processor next uses a port, or else when
//! the processor has returned. So every element sees the same calls in the same order.
//!
//! An overdue timer may end the *slice*, the present stretch of the run, by a halt, an error or
//! sheer cost. The processor has then run too far, and the machine replays the craft to that end.
//!
//! A *cell* is a group of elements that one thread runs together, and `local` is an element's
//! position in it. A *slot* is one of its sources of events, and the *agenda* says when each is
//! next due. An event's *rank* is its place among all the events of the same instant.

use flatsat_base::time::{NEVER, Nanos};

use super::{CellPlan, CellState, EventSource, LocalId};

impl CellState {
    /// Whether processors may run past the timer of the element `local`. They may not if an event
    /// probe is on it, because the probe's records can show the variables of other elements.
    #[inline(always)]
    pub fn may_be_overdue(&self, plan: &CellPlan, local: LocalId) -> bool {
        plan.elements[local].is_isolated && !self.probes.has_any_event_probe_on(local)
    }

    /// The instant before which the processor in `processor_slot` must start its instructions,
    /// because of the other events on the agenda.
    #[inline(always)]
    pub(super) fn limit_from_agenda(&self, plan: &CellPlan, processor_slot: usize) -> Nanos {
        for (slot, due) in self.agenda.pending() {
            if let EventSource::Timer(local) = plan.slots[slot].source
                && self.may_be_overdue(plan, local)
            {
                continue;
            }
            // At the instant of that event, the processor goes first if its slot is the lower.
            let goes_first = slot > processor_slot;
            return due.saturating_add(goes_first.into());
        }
        NEVER
    }

    /// Fires the timers that come before a cycle of the running `processor`, which starts at
    /// `time`.
    #[inline(never)]
    pub fn fire_overdue_timers(&mut self, plan: &CellPlan, processor: LocalId, time: Nanos) {
        let Some(processor_slot) = plan.elements[processor].timer_slot else {
            return;
        };
        // With the cycle on the agenda, the timers' elements know how far they may run ahead.
        let processor_due = self.agenda[processor_slot];
        self.agenda.set(processor_slot, time);
        while let EventSource::Timer(local) = plan.slots[self.agenda.next_slot()].source
            && self.may_be_overdue(plan, local)
        {
            if self.agenda.next_time() < self.horizon {
                self.begin_next_event(plan);
                self.fire_timer(plan, local);
                self.check_slice_cost();
            } else {
                self.abandon_timer(local);
            }
        }
        self.agenda.set(processor_slot, processor_due);
        if self.now == time {
            self.rank = self.rank.max(plan.elements[processor].timer_rank);
        }
    }

    /// Drops the first event of the agenda, which is the timer of the element `local`, because an
    /// earlier timer has ended the slice before it.
    ///
    /// The processor is already past that end, so the cell will be restored from a snapshot. Until
    /// then the element is switched off, so that no access finds it with a timer that never fired.
    #[cold]
    fn abandon_timer(&mut self, local: LocalId) {
        self.agenda.remove_first();
        self.instances[local].kept.health.is_off = true;
    }
}
