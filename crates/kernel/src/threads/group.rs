//! A group: the cells that one of several threads runs.
//!
//! A *cell* is a set of elements that run together. Within its group a thread gives the cells
//! *turns*, just as a single thread does: one cell at a time runs to its *horizon*, the earliest
//! instant at which another cell could affect it. The cells of other groups count towards that
//! horizon by a *limit*, which the thread gets at the [`Rendezvous`]. The thread goes there only
//! when it is blocked, or when another thread may need to hear of its progress.
//!
//! A *cost* is an estimate of host time, in nanoseconds, and a cell's *load* is its cost for each
//! simulated nanosecond. A *run* lasts from when the threads are given a [`Task`] until all of them
//! have stopped. A thread *posts* its progress by going to the rendezvous.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Weak};
use std::thread;
use std::time::{Duration, Instant};

use flatsat_base::time::{NEVER, Nanos};

use super::affinity::HostCore;
use super::assignment::{Assignment, LEADER};
use super::rendezvous::{Exchange, NextAction, Readiness, Rendezvous};
use super::workload::Measurements;
use crate::cell::{Cells, EventSource, Outgoing};
use crate::element::ElementId;
use crate::engine::Stats;
use crate::horizon::{self, LimitedCell};

/// A thread that is not blocked posts its progress once that has cost this much, or would have by
/// the end of the next turn. Posting more often would split the other threads' turns into ever
/// smaller ones.
const COST_BETWEEN_POSTS: f64 = 24_000.0;

/// The cost of the first piece of a turn that is cut short. A meeting takes about a tenth of this.
const FIRST_PIECE_COST: f64 = 4_000.0;

/// The longer a thread has run without being blocked, the further ahead it is likely to be. So its
/// posts may be as far apart as this share of that run.
const SHARE_BETWEEN_POSTS: f64 = 1.0 / 32.0;

/// At the start of each run, the length of a cell's longest turn is divided by this number, and the
/// quotient is taken off it. So a long turn is gradually forgotten.
const LONGEST_TURN_DECAY: u64 = 4;

/// What all the threads have in common during one run.
#[derive(Clone)]
pub struct Task {
    pub assignment: Arc<Assignment>,
    pub rendezvous: Arc<Rendezvous>,
    /// The load of each cell.
    pub loads: Arc<[f64]>,
    /// The instant at which the run is to end.
    pub end: Nanos,
    /// A thread that has waited this long in all gives up, which ends the run for every thread.
    pub max_waiting: Duration,
    /// Whether a worker can afford the time and memory to copy its elements.
    pub are_elements_small: bool,
    /// Whether to time each turn.
    pub is_measured: bool,
    /// The host's core on which the leader is running, and which the workers are to keep off.
    pub leaders_core: HostCore,
}

/// What has come of a thread's run.
#[derive(Default)]
pub struct Outcome {
    pub stats: Stats,
    /// Whether the thread has ended the run because it had waited too long.
    pub has_given_up: bool,
    /// An element whose message has arrived in its receiver's past.
    pub late_sender: Option<ElementId>,
}

#[derive(Default)]
pub struct Group {
    thread: usize,
    /// An item for each cell of the craft. Those of other groups are empty, and so have no events.
    cells: Cells,
    exchange: Exchange,
    /// The cost of the turns since the last meeting, if they could matter to other threads.
    unposted_cost: f64,
    /// Whether the thread is to go to the rendezvous before its next turn, whatever that costs.
    must_post: bool,
    /// The assignment under which the thread last ran.
    last_assignment: Weak<Assignment>,
    /// The cost of the pieces of long turns that have been run since the thread was last blocked.
    cost_of_pieces: f64,
    /// The cost of all the turns since the thread was last blocked.
    cost_since_blocked: f64,
    /// For each cell: the simulated length of its longest recent turn.
    longest_turns: Vec<Nanos>,
    pub outcome: Outcome,
    pub measurements: Measurements,
}

impl Group {
    pub fn new(thread: usize) -> Self {
        Self {
            thread,
            ..Self::default()
        }
    }

    /// Swaps the thread's cells with the empty ones in their places. One call takes the cells from
    /// `craft`, and the next puts them back.
    pub fn swap_cells(&mut self, craft: &mut Cells, assignment: &Assignment) {
        self.cells.resize_with(craft.len(), Box::default);
        for &cell in assignment.cells(self.thread) {
            std::mem::swap(&mut self.cells[cell], &mut craft[cell]);
        }
    }

    /// Runs the cells until no thread can go on. If an element panics, the other threads are
    /// stopped, and the panic is returned.
    pub fn run(&mut self, task: &Task) -> thread::Result<()> {
        let result = catch_unwind(AssertUnwindSafe(|| self.run_turns(task)));
        if result.is_err() {
            task.rendezvous.close();
        }
        result
    }

    fn run_turns(&mut self, task: &Task) {
        self.begin(task);
        let mut preferred = 0;
        loop {
            let limits = &self.exchange.limits;
            let turn = horizon::next_turn(&mut self.cells, preferred, |cell| limits[cell]);
            let readiness = match turn {
                Some(turn) if !self.must_post_before(turn.cell, task) => {
                    preferred = self.run_whole_or_piece(turn, task);
                    continue;
                }
                Some(turn) => {
                    preferred = turn.cell;
                    Readiness::Ready
                }
                None => Readiness::Blocked,
            };
            if self.meet(readiness, task) == NextAction::Stop {
                return;
            }
        }
    }

    fn begin(&mut self, task: &Task) {
        let cell_count = self.cells.len();
        let exchange = &mut self.exchange;
        exchange.end = task.end;
        exchange.bounds.resize(cell_count, NEVER);
        exchange.next_events.resize(cell_count, NEVER);
        // No cell may run before the first meeting, and one that is not in the phase never may.
        exchange.limits.clear();
        exchange.limits.resize(cell_count, 0);
        self.cost_of_pieces = 0.0;
        self.longest_turns.resize(cell_count, 0);
        for length in &mut self.longest_turns {
            *length -= *length / LONGEST_TURN_DECAY;
        }

        let assignment = Arc::downgrade(&task.assignment);
        let has_new_cells = !assignment.ptr_eq(&self.last_assignment);
        if has_new_cells && self.thread != LEADER && task.are_elements_small {
            self.last_assignment = assignment;
            reallocate(&mut self.cells, task.assignment.cells(self.thread));
        }
    }

    /// The cost of a cell's next turn, by its recent load. A cell that sends requests, as a bus
    /// controller does, stops far short of its horizon, and its earlier turns show how far.
    #[inline]
    fn expected_cost(&self, cell: usize, task: &Task) -> f64 {
        let state = &self.cells[cell].state;
        let to_horizon = state.horizon - state.agenda.next_time();
        task.loads[cell] * to_horizon.min(self.longest_turns[cell]) as f64
    }

    /// Whether the thread is to go to the rendezvous before it gives `cell` a turn.
    #[inline]
    fn must_post_before(&self, cell: usize, task: &Task) -> bool {
        let allowed_cost = COST_BETWEEN_POSTS.max(SHARE_BETWEEN_POSTS * self.cost_since_blocked);
        let is_post_due = self.unposted_cost > 0.0
            && self.unposted_cost + self.expected_cost(cell, task) > allowed_cost;
        self.must_post || is_post_due
    }

    /// Runs a turn, and gives the cell that should run next.
    ///
    /// Other threads may have to stay behind the cell, as terminals stay behind their bus
    /// controller. Then only a piece of a long turn is run, so that they can start, and run beside
    /// the rest. Each piece is as long as all those before it, so the pieces are few.
    #[inline]
    fn run_whole_or_piece(&mut self, turn: LimitedCell, task: &Task) -> usize {
        let piece_cost = self.cost_of_pieces.max(FIRST_PIECE_COST);
        let is_long =
            self.expected_cost(turn.cell, task) > COST_BETWEEN_POSTS.max(2.0 * piece_cost);
        let horizon = self.cells[turn.cell].state.horizon;
        if !is_long
            || self
                .slot_affecting_others(turn.cell, horizon, task)
                .is_none()
        {
            return self.run_turn(turn, task);
        }

        let cell = &mut self.cells[turn.cell];
        let piece_length = (piece_cost / task.loads[turn.cell]) as Nanos;
        let piece_end = cell.next_event() + 1 + piece_length;
        cell.state.stop_before(piece_end);
        let preferred = self.run_turn(turn, task);
        // A cell that has sent a request has stopped early to wait for the answer.
        if self.cells[turn.cell].state.horizon < piece_end {
            return preferred;
        }
        self.cost_of_pieces += piece_cost;
        self.run_events_affecting_others(piece_end, task);
        self.must_post = true;
        turn.cell
    }

    /// The slot (the source of events) that has a cell's last pending event before `end`, among
    /// those that could affect other threads.
    fn slot_affecting_others(&self, cell: usize, end: Nanos, task: &Task) -> Option<usize> {
        let cell = &self.cells[cell];
        task.assignment.last_slot_affecting_others(cell, end)
    }

    /// Runs the events before `end` that could affect other threads, and as little else as
    /// possible. Other threads must stay behind any such event. So if one were left pending, such
    /// as a bus's time-out, they would gain nothing from this thread's progress.
    fn run_events_affecting_others(&mut self, end: Nanos, task: &Task) {
        for &index in task.assignment.running_cells(self.thread) {
            while let Some(slot) = self.slot_affecting_others(index, end, task) {
                let cell = &self.cells[index];
                // A processor always has a next instruction, so it has to go all the way.
                let run_end = match cell.plan.slots[slot].source {
                    EventSource::Processor(_) => end,
                    _ => cell.state.agenda[slot] + 1,
                };
                let limits = &self.exchange.limits;
                let end_for = |cell: usize| limits[cell].min(run_end);
                match horizon::next_turn(&mut self.cells, index, end_for) {
                    Some(turn) => self.run_turn(turn, task),
                    None => break,
                };
            }
        }
    }

    /// Runs one cell to its horizon, and gives the cell that should run next.
    #[inline]
    fn run_turn(&mut self, turn: LimitedCell, task: &Task) -> usize {
        let cell = &mut self.cells[turn.cell];
        let start = cell.next_event();
        if task.is_measured {
            self.measurements.run_turn(cell);
        } else {
            cell.run();
        }
        self.outcome.stats.turns += 1;

        let length = cell.state.horizon.saturating_sub(start);
        let longest = &mut self.longest_turns[turn.cell];
        *longest = length.max(*longest);
        let cost = task.loads[turn.cell] * length as f64;
        self.cost_since_blocked += cost;
        if task.assignment.may_affect_other_threads(turn.cell) {
            self.unposted_cost += cost;
        }
        let requested_end = cell.requested_end();
        if requested_end < self.exchange.end {
            self.end_early(requested_end);
        }
        let last_receiver = self.deliver_outbox(turn.cell, task);
        last_receiver.unwrap_or(turn.limited_by)
    }

    #[cold]
    fn end_early(&mut self, end: Nanos) {
        self.exchange.end = end;
        for limit in &mut self.exchange.limits {
            *limit = end.min(*limit);
        }
        self.must_post = true;
    }

    /// Passes on what a cell has sent. Gives the last cell of this group that has got a message.
    #[inline]
    fn deliver_outbox(&mut self, sender: usize, task: &Task) -> Option<usize> {
        let mut last_receiver = None;
        self.cells[sender].reverse_outbox();
        while let Some(message) = self.cells[sender].pop_outgoing() {
            if task.assignment.thread_of(message.cell) == self.thread {
                last_receiver = Some(message.cell);
                self.deliver(message, task);
            } else {
                // The receiver may answer, and the other threads' bounds do not cover that yet.
                task.assignment
                    .lower_for_message(&mut self.exchange.limits, &message);
                self.exchange.sent.push(message);
                self.must_post = true;
            }
        }
        last_receiver
    }

    #[inline(always)]
    fn deliver(&mut self, message: Outgoing, task: &Task) {
        let receiver = &mut self.cells[message.cell];
        if let Some(late_sender) = receiver.accept(message.slot, message.envelope) {
            self.outcome.late_sender = Some(late_sender);
            task.rendezvous.close();
        }
    }

    /// Goes to the rendezvous, and waits there if need be. It never gives [`NextAction::Wait`].
    fn meet(&mut self, readiness: Readiness, task: &Task) -> NextAction {
        self.find_bounds(&task.assignment);
        self.unposted_cost = 0.0;
        self.must_post = false;
        self.outcome.stats.meetings += 1;
        if readiness == Readiness::Blocked {
            self.cost_of_pieces = 0.0;
            self.cost_since_blocked = 0.0;
        }
        loop {
            let exchange = &mut self.exchange;
            let rendezvous = &task.rendezvous;
            match rendezvous.meet(self.thread, exchange, readiness, &task.assignment) {
                NextAction::Stop => return NextAction::Stop,
                NextAction::Run => break,
                NextAction::Wait(ticket) => {
                    let start = Instant::now();
                    rendezvous.wait(self.thread, ticket);
                    self.outcome.stats.waiting += start.elapsed();
                    if self.outcome.stats.waiting > task.max_waiting {
                        self.outcome.has_given_up = true;
                        rendezvous.close();
                    }
                }
            }
        }
        let mut received = std::mem::take(&mut self.exchange.received);
        for message in received.drain(..) {
            self.deliver(message, task);
        }
        self.exchange.received = received;
        NextAction::Run
    }

    /// Works out what the thread is to post at the rendezvous.
    fn find_bounds(&mut self, assignment: &Assignment) {
        let exchange = &mut self.exchange;
        exchange.bounds.fill(NEVER);
        for &index in assignment.cells(self.thread) {
            let cell = &self.cells[index];
            exchange.next_events[index] = cell.next_event();
            assignment.lower_for_pending_events(&mut exchange.bounds, cell);
        }
    }
}

/// Copies the state that the `chosen` cells write most, into memory that the calling thread has
/// allocated. Otherwise it would lie among that of other threads' cells, and every write would take
/// a cache line away from another core.
#[cold]
fn reallocate(cells: &mut Cells, chosen: &[usize]) {
    // The originals are freed last, so that no copy is put into the place of one.
    let mut originals = Vec::new();
    for &index in chosen {
        let state = &mut cells[index].state;
        originals.push((
            replace_by_clone(&mut state.instances),
            replace_by_clone(&mut state.agenda),
            replace_by_clone(&mut state.inboxes),
            replace_by_clone(&mut state.direct_messages),
            std::mem::take(&mut state.outbox),
        ));
    }
}

/// Replaces `value` by a clone of itself, and gives the original.
fn replace_by_clone<T: Clone>(value: &mut T) -> T {
    let clone = value.clone();
    std::mem::replace(value, clone)
}
