//! Decides when a thread may run ahead on the guess that another thread will send it nothing.
//!
//! A backup string of computers could command a device at any moment, but for days it does not. If
//! the prime string's thread allowed for that all the time, the two would have to meet every few
//! microseconds. So where one thread has lately been silent towards another, the second does not
//! wait for the first. If a message does come, and arrives in its receiver's past, the machine goes
//! back to a snapshot and runs the slice again without the guess.
//!
//! A *cell* is a set of elements that run together. A *slice* is the part of a run between two
//! instants at which all cells stand together. A *cost* is an estimate of host time, in
//! nanoseconds.

use std::collections::BTreeMap;

use super::workload::CellPair;
use crate::cell::{Cells, EventSource};

/// The cost of the work for which a cell must have sent another nothing, to count as silent.
const FIRST_SILENCE: u64 = 10_000_000;

/// Each wrong guess makes that silence this many times as long, so wrong guesses become rare.
const SILENCE_GROWTH: u64 = 8;

/// After a wrong guess, none is made until the run has done this many times the work that was lost.
const PAUSE_PER_LOSS: u64 = 10;

pub struct Speculation {
    /// The cost of the run so far.
    total_cost: u64,
    /// For each pair of cells: the total cost when a message between them was last noticed.
    last_messages: BTreeMap<CellPair, u64>,
    /// The cost of the work for which a cell must at present have sent nothing, to count as silent.
    silence: u64,
    /// The total cost from which guesses may be made.
    paused_until: u64,
}

impl Default for Speculation {
    fn default() -> Self {
        Self {
            total_cost: 0,
            last_messages: BTreeMap::new(),
            silence: FIRST_SILENCE,
            paused_until: 0,
        }
    }
}

impl Speculation {
    pub fn add_cost(&mut self, cost: u64) {
        self.total_cost += cost;
    }

    /// Notes which cells have got messages from which since the last call.
    pub fn note_messages(&mut self, cells: &mut Cells) {
        let mut cell_of_element = BTreeMap::new();
        for cell in cells.iter() {
            let elements = cell.plan.elements.iter();
            cell_of_element.extend(elements.map(|element| (element.id, cell.plan.index)));
        }
        for cell in cells {
            let used_inboxes = std::mem::take(&mut cell.state.used_inboxes);
            for (index, slot) in cell.plan.slots.iter().enumerate() {
                if let EventSource::Inbox(inbox) = slot.source
                    && used_inboxes.may_contain(index)
                {
                    let pair = CellPair {
                        sender: cell_of_element[&inbox.sender],
                        receiver: cell.plan.index,
                    };
                    self.last_messages.insert(pair, self.total_cost);
                }
            }
        }
    }

    /// Learns from a wrong guess, for which work of the cost `lost` has been undone.
    pub fn note_wrong_guess(&mut self, lost: u64) {
        self.silence = self.silence.saturating_mul(SILENCE_GROWTH);
        self.paused_until = self.total_cost + PAUSE_PER_LOSS * lost + 1;
    }

    /// The pairs of cells whose sender has not been silent.
    pub fn active_pairs(&self) -> Vec<CellPair> {
        let mut pairs = Vec::new();
        for (&pair, &last_message) in &self.last_messages {
            if self.total_cost - last_message < self.silence {
                pairs.push(pair);
            }
        }
        pairs
    }

    /// Guesses which threads will affect which, if each cell is on the thread that `thread_of`
    /// gives.
    pub fn guess(&self, cells: &Cells, thread_of: &[usize]) -> Influence {
        let threads = thread_of.iter().max().map_or(0, |last| last + 1);
        let mut elements = cells.iter().flat_map(|cell| &cell.plan.elements);
        let can_go_back = !elements.any(|element| element.spec.has_foreign_state);
        let may_guess = can_go_back && self.total_cost >= self.paused_until;
        let mut affects = vec![vec![!may_guess; threads]; threads];
        for CellPair { sender, receiver } in self.active_pairs() {
            // Nothing is guessed about a cell that no other can affect, such as a clock. It runs
            // far ahead anyway.
            if !cells[sender].plan.upstream.is_empty() {
                affects[thread_of[sender]][thread_of[receiver]] = true;
            }
        }
        // Warshall's algorithm adds the influence that goes by way of other threads.
        for middle in 0..threads {
            for from in 0..threads {
                for to in 0..threads {
                    affects[from][to] |= affects[from][middle] && affects[middle][to];
                }
            }
        }
        Influence { affects }
    }
}

/// For each two threads: whether the first is expected to affect the second.
#[derive(PartialEq, Eq)]
pub struct Influence {
    affects: Vec<Vec<bool>>,
}

impl Influence {
    pub fn is_expected(&self, from_thread: usize, to_thread: usize) -> bool {
        self.affects[from_thread][to_thread]
    }
}
