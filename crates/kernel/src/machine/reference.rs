//! The reference scheduler, with which tests compare the real one. Only the Cargo feature
//! `reference-scheduler` builds it.
//!
//! It is the order of events written down as plainly as possible: one event or instruction at a
//! time, the earliest of the whole craft first. Unlike the real scheduler, it uses no threads and
//! never lets one part of the craft run ahead of another, so it never has to go back.
//!
//! A *cell* is a group of elements that one thread runs together. An event's *rank* is its place
//! among all the events of the same instant. The *observer* is the caller's reader of the log.

use flatsat_base::Result;
use flatsat_base::time::Nanos;

use super::{Ending, Goal, Machine};
use crate::element::ElementId;
use crate::log::Observer;

impl Machine {
    /// Does what [`Machine::run_until`] does or, with a processor and the goal to which it is being
    /// stepped, what [`Machine::run_to_goal`] does. It is far slower, and is for tests only. An
    /// element's error halts the craft and is shown to the observer, but is not returned.
    pub fn run_reference(
        &mut self,
        end: Nanos,
        goal: Option<(ElementId, Goal)>,
        observer: &mut dyn Observer,
    ) -> Result<Ending> {
        self.prepare()?;
        // This clears earlier requests to halt, and gives the processor its goal.
        self.begin_slice(goal);
        self.run_state.was_halted_by_element = false;
        while self.now < end {
            // Any records of what was done between runs are shown at the present instant.
            let instant = if self.records.is_empty() {
                self.next_event().min(end - 1)
            } else {
                self.now
            };
            // An observer can halt the craft at an instant that has no event.
            if let Some(halt) = observer.observe(&[], instant) {
                self.now = halt;
                return Ok(Ending::Halted);
            }
            self.run_instant(instant)?;
            self.now = instant + 1;
            let observer_halt = observer.observe(&std::mem::take(&mut self.records), self.now);
            let element_halts = self
                .cells
                .iter()
                .any(|cell| cell.state.halt_request.is_some());
            self.run_state.was_halted_by_element = element_halts;
            if observer_halt.is_some() || element_halts {
                return Ok(Ending::Halted);
            }
        }
        Ok(Ending::Reached)
    }

    /// Runs every event of one instant, in the order of their ranks.
    fn run_instant(&mut self, instant: Nanos) -> Result<()> {
        while let Some(index) = self.first_cell_due_at(instant) {
            let cell = &mut self.cells[index];
            // The horizon keeps the cell from running past this instant.
            cell.state.horizon = instant + 1;
            cell.run_next_event();
            self.records.append(&mut cell.state.log);
            // This delivers what the cell has sent to other cells.
            self.finish_turn(index, instant + 1)?;
        }
        Ok(())
    }

    fn first_cell_due_at(&self, instant: Nanos) -> Option<usize> {
        let due_cells = self
            .cells
            .iter()
            .filter(|cell| cell.next_event() == instant);
        let first =
            due_cells.min_by_key(|cell| cell.plan.slots[cell.state.agenda.next_slot()].rank)?;
        Some(first.plan.index)
    }
}
