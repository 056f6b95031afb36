//! An assignment says which thread has each cell, and how soon each event can affect the cells of
//! the other threads.
//!
//! A *cell* is a set of elements that one thread runs together, and a *slot* is one of its sources
//! of events. An assignment is for one *phase* of the user's schedule: a list of *jobs* that may
//! run at once, each of which is a list of cells that must stay on one thread. The cells that are
//! not in the phase do not run. The *leader*, which is the thread that has called the machine,
//! keeps them.

use flatsat_base::time::{NEVER, Nanos};

use super::speculation::{Influence, Speculation};
use crate::cell::{Cell, Cells, Outgoing};
use crate::schedule::Phase;

/// The number of the leader's thread.
pub const LEADER: usize = 0;

/// A cell that an event can affect, and the least time until it does.
#[derive(Clone, Copy)]
struct Consequence {
    cell: usize,
    delay: Nanos,
}

#[derive(Clone, Default)]
struct ThreadCells {
    /// The cells that run come first.
    cells: Vec<usize>,
    running_count: usize,
}

pub struct Assignment {
    /// For each job of the phase: its thread.
    pub thread_of_job: Vec<usize>,
    thread_of_cell: Vec<usize>,
    threads: Vec<ThreadCells>,
    /// Which threads were expected to affect which when the assignment was made.
    influence: Influence,
    /// Whether `consequences` leaves any out, on the guess that they will not come about.
    pub is_speculative: bool,
    /// For each cell and each of its slots: the consequences for the cells of other threads.
    consequences: Vec<Vec<Vec<Consequence>>>,
    /// For each cell: whether any of its slots has such a consequence.
    affects_other_threads: Vec<bool>,
}

impl Assignment {
    /// Gives each job of `phase` to the thread that `thread_of_job` has for it.
    pub fn new(
        cells: &Cells,
        phase: &Phase,
        thread_of_job: Vec<usize>,
        speculation: &Speculation,
    ) -> Self {
        let thread_count = thread_of_job.iter().copied().fold(LEADER, usize::max) + 1;
        let mut threads = vec![ThreadCells::default(); thread_count];
        let mut thread_of_cell = vec![LEADER; cells.len()];
        let mut is_in_phase = vec![false; cells.len()];
        for (job, &thread) in phase.iter().zip(&thread_of_job) {
            threads[thread].cells.extend(job);
            threads[thread].running_count += job.len();
            for &cell in job {
                thread_of_cell[cell] = thread;
                is_in_phase[cell] = true;
            }
        }
        let cells_outside_phase = (0..cells.len()).filter(|&cell| !is_in_phase[cell]);
        threads[LEADER].cells.extend(cells_outside_phase);

        let influence = speculation.guess(cells, &thread_of_cell);
        let mut consequences = find_consequences(cells, &thread_of_cell);
        let mut is_speculative = false;
        for (cell, slots) in cells.iter().zip(&mut consequences) {
            // Nothing is guessed about a cell that no other can affect.
            if cell.plan.upstream.is_empty() {
                continue;
            }
            let thread = thread_of_cell[cell.plan.index];
            for affected in slots {
                let full_count = affected.len();
                affected.retain(|consequence| {
                    influence.is_expected(thread, thread_of_cell[consequence.cell])
                });
                is_speculative |= affected.len() < full_count;
            }
        }
        let affects_other_threads = consequences
            .iter()
            .map(|slots| slots.iter().any(|affected| !affected.is_empty()))
            .collect();
        Self {
            thread_of_job,
            thread_of_cell,
            threads,
            influence,
            is_speculative,
            consequences,
            affects_other_threads,
        }
    }

    /// Whether `speculation` would still guess what it did for this assignment.
    pub fn has_same_guess(&self, cells: &Cells, speculation: &Speculation) -> bool {
        self.influence == speculation.guess(cells, &self.thread_of_cell)
    }

    pub fn thread_count(&self) -> usize {
        self.threads.len()
    }

    #[inline]
    pub fn thread_of(&self, cell: usize) -> usize {
        self.thread_of_cell[cell]
    }

    /// All the cells that a thread has.
    #[inline]
    pub fn cells(&self, thread: usize) -> &[usize] {
        &self.threads[thread].cells
    }

    /// The cells that a thread runs in this phase.
    #[inline]
    pub fn running_cells(&self, thread: usize) -> &[usize] {
        let thread = &self.threads[thread];
        &thread.cells[..thread.running_count]
    }

    /// Whether any event of a cell could affect the cells of other threads.
    #[inline]
    pub fn may_affect_other_threads(&self, cell: usize) -> bool {
        self.affects_other_threads[cell]
    }

    /// Finds the last event that is pending in a cell before `end`, among those that could affect
    /// the cells of other threads. Gives its slot.
    pub fn last_slot_affecting_others(&self, cell: &Cell, end: Nanos) -> Option<usize> {
        let consequences = &self.consequences[cell.plan.index];
        let mut last_slot = None;
        for (slot, due) in cell.state.agenda.pending() {
            if due < end && !consequences[slot].is_empty() {
                last_slot = Some(slot);
            }
        }
        last_slot
    }

    /// Lowers `instants`, which has an item for each cell, to the earliest at which the events that
    /// are pending in `cell` could affect the cells of other threads.
    #[inline]
    pub fn lower_for_pending_events(&self, instants: &mut [Nanos], cell: &Cell) {
        for (slot, due) in cell.state.agenda.pending() {
            self.lower(instants, cell.plan.index, slot, due);
        }
    }

    /// Lowers `instants` to the earliest at which a message's arrival could affect the cells of the
    /// threads other than its receiver's.
    #[inline]
    pub fn lower_for_message(&self, instants: &mut [Nanos], message: &Outgoing) {
        let arrival = message.envelope.arrival;
        self.lower(instants, message.cell, message.slot, arrival);
    }

    #[inline]
    fn lower(&self, instants: &mut [Nanos], cell: usize, slot: usize, due: Nanos) {
        for consequence in &self.consequences[cell][slot] {
            let instant = &mut instants[consequence.cell];
            *instant = due.saturating_add(consequence.delay).min(*instant);
        }
    }
}

/// For each cell and each of its slots: all the consequences for the cells of other threads.
fn find_consequences(cells: &Cells, thread_of_cell: &[usize]) -> Vec<Vec<Vec<Consequence>>> {
    let mut consequences: Vec<_> = cells
        .iter()
        .map(|cell| vec![Vec::new(); cell.plan.slots.len()])
        .collect();
    for (affected, cell) in cells.iter().enumerate() {
        for upstream in &cell.plan.upstream {
            if thread_of_cell[upstream.cell] == thread_of_cell[affected] {
                continue;
            }
            for (slot, &delay) in upstream.delays.iter().enumerate() {
                if delay != NEVER {
                    consequences[upstream.cell][slot].push(Consequence {
                        cell: affected,
                        delay,
                    });
                }
            }
        }
    }
    consequences
}
