//! The rendezvous, at which the threads of one craft exchange messages, and tell each other how far
//! they may run.
//!
//! Each thread runs a *group* of cells, and a *cell* is a set of elements that run together. At the
//! rendezvous a thread posts a **bound** for each cell of the other groups: the earliest instant at
//! which anything that is pending in its own group could affect that cell. A cell's **limit** is
//! the least of the bounds that the other threads have posted for it. A bound covers all the
//! consequences of an event, by way of any cells, so a limit stays safe however old it is.
//!
//! A *meeting* is one visit of one thread, which needs no other to be there. The thread waits only
//! if none of its cells can run. When all the threads are waiting, their work is over.

use crossbeam::utils::CachePadded;
use flatsat_base::time::{NEVER, Nanos};
use parking_lot::Mutex;

use super::assignment::Assignment;
use super::gate::Gate;
use crate::cell::Outgoing;

/// What a thread brings to the rendezvous, and takes away from it. Each list of instants has an
/// item for every cell of the craft.
#[derive(Default)]
pub struct Exchange {
    /// The thread's bounds for the cells of the other groups.
    pub bounds: Vec<Nanos>,
    /// The instant of the next event of each of the thread's own cells.
    pub next_events: Vec<Nanos>,
    /// The messages that the thread's cells have sent to other groups. The rendezvous takes them.
    pub sent: Vec<Outgoing>,
    /// The messages for the thread's cells. The rendezvous fills this in.
    pub received: Vec<Outgoing>,
    /// The limits of the thread's own cells. The rendezvous brings them up to date.
    pub limits: Vec<Nanos>,
    /// The instant at which the run is to end. The rendezvous keeps the least that it is given.
    pub end: Nanos,
    /// The threads that a meeting is to wake. It is kept for its capacity.
    threads_to_wake: Vec<usize>,
}

/// Whether a thread has a cell that can run, as far as it knows.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Readiness {
    Ready,
    Blocked,
}

/// What a thread is to do after a meeting.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NextAction {
    Run,
    /// It is to pass the ticket to [`Rendezvous::wait`], and then to come again.
    Wait(Ticket),
    Stop,
}

/// The count that a thread's gate must reach for the thread to go on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Ticket(u64);

/// What the rendezvous knows of one thread.
#[derive(Default)]
struct ThreadState {
    /// The instant of the earliest event in the thread's group, or of the earliest arrival in its
    /// `mail`.
    next_event: Nanos,
    /// The thread's *mail*: the messages for its cells that it has yet to collect.
    mail: Vec<Outgoing>,
    is_waiting: bool,
    /// How often the thread's gate has been raised.
    raises: u64,
}

/// What the threads have posted. One lock guards all of it.
#[derive(Default)]
struct SharedState {
    threads: Vec<ThreadState>,
    /// A row for each thread, with an instant for each cell. All rows are in one list, because each
    /// separate allocation would add a cache miss to every meeting.
    ///
    /// For another thread's cell, the row has the thread's bound, lowered by the consequences of
    /// its mail. For a cell of its own, the row of a waiting thread has the instant of an event
    /// that only the cell's limit holds back, or [`NEVER`].
    instants: Vec<Nanos>,
    cell_count: usize,
    end: Nanos,
    /// The furthest that any cell may run beyond the earliest event of the whole craft.
    max_lead: Nanos,
    is_over: bool,
}

pub struct Rendezvous {
    shared: CachePadded<Mutex<SharedState>>,
    gates: Vec<Gate>,
}

impl Rendezvous {
    pub fn new(threads: usize) -> Self {
        let shared = SharedState {
            threads: (0..threads).map(|_| ThreadState::default()).collect(),
            ..SharedState::default()
        };
        Self {
            shared: CachePadded::new(Mutex::new(shared)),
            gates: (0..threads).map(|_| Gate::default()).collect(),
        }
    }

    pub fn threads(&self) -> usize {
        self.gates.len()
    }

    /// Readies the rendezvous for a run to `end`. Nothing can run until every thread has posted.
    pub fn open(&self, cell_count: usize, end: Nanos, max_lead: Nanos) {
        let mut shared = self.shared.lock();
        shared.end = end;
        shared.max_lead = max_lead;
        shared.is_over = false;
        shared.cell_count = cell_count;
        shared.instants.clear();
        shared.instants.resize(self.threads() * cell_count, 0);
        for state in &mut shared.threads {
            state.next_event = 0;
        }
    }

    /// Tells all the threads to stop, wherever their cells stand.
    pub fn close(&self) {
        let mut waiting_threads = Vec::new();
        self.shared.lock().stop_all(&mut waiting_threads);
        self.wake(&mut waiting_threads);
    }

    /// Moves into `messages` those that no thread has collected, once all have stopped.
    pub fn take_uncollected(&self, messages: &mut Vec<Outgoing>) {
        for state in &mut self.shared.lock().threads {
            messages.append(&mut state.mail);
        }
    }

    /// Posts what `thread` has brought, wakes the threads that can run because of it, and gives the
    /// thread its mail and its limits.
    pub fn meet(
        &self,
        thread: usize,
        exchange: &mut Exchange,
        readiness: Readiness,
        assignment: &Assignment,
    ) -> NextAction {
        let mut shared = self.shared.lock();
        let action = shared.meet(thread, exchange, readiness, assignment);
        drop(shared);
        // A thread that wakes wants the lock at once, so the lock is released first.
        self.wake(&mut exchange.threads_to_wake);
        action
    }

    /// Returns when another thread has woken `thread`.
    pub fn wait(&self, thread: usize, ticket: Ticket) {
        self.gates[thread].wait_for(ticket.0);
    }

    fn wake(&self, threads: &mut Vec<usize>) {
        for thread in threads.drain(..) {
            self.gates[thread].raise();
        }
    }
}

impl ThreadState {
    /// Notes that the thread's gate is about to be raised.
    fn end_waiting(&mut self) {
        self.is_waiting = false;
        self.raises += 1;
    }
}

impl SharedState {
    fn meet(
        &mut self,
        thread: usize,
        exchange: &mut Exchange,
        readiness: Readiness,
        assignment: &Assignment,
    ) -> NextAction {
        self.post(thread, exchange, assignment);
        if self.is_over {
            return NextAction::Stop;
        }
        exchange.received.append(&mut self.threads[thread].mail);

        let common_limit = self.common_limit();
        for other in 0..self.threads.len() {
            if self.threads[other].is_waiting && self.can_resume(other, common_limit, assignment) {
                self.threads[other].end_waiting();
                exchange.threads_to_wake.push(other);
            }
        }

        let mut has_new_work = !exchange.received.is_empty();
        for &cell in assignment.running_cells(thread) {
            let limit = self.limit_of(cell, thread).min(common_limit);
            let newly_allowed = exchange.limits[cell]..limit;
            has_new_work |= newly_allowed.contains(&exchange.next_events[cell]);
            exchange.limits[cell] = limit;
        }
        if readiness == Readiness::Ready || has_new_work {
            return NextAction::Run;
        }

        let waiting_threads = self.threads.iter().filter(|state| state.is_waiting);
        if waiting_threads.count() + 1 == self.threads.len() {
            self.stop_all(&mut exchange.threads_to_wake);
            return NextAction::Stop;
        }
        NextAction::Wait(self.begin_waiting(thread, exchange, assignment))
    }

    fn stop_all(&mut self, threads_to_wake: &mut Vec<usize>) {
        self.is_over = true;
        for (thread, state) in self.threads.iter_mut().enumerate() {
            if state.is_waiting {
                state.end_waiting();
                threads_to_wake.push(thread);
            }
        }
    }

    fn row(&mut self, thread: usize) -> &mut [Nanos] {
        &mut self.instants[thread * self.cell_count..][..self.cell_count]
    }

    fn instant(&self, thread: usize, cell: usize) -> Nanos {
        self.instants[thread * self.cell_count + cell]
    }

    /// Takes in what `thread` has brought, and passes its messages to their receivers' threads.
    fn post(&mut self, thread: usize, exchange: &mut Exchange, assignment: &Assignment) {
        self.end = self.end.min(exchange.end);
        exchange.end = self.end;

        let mut next_event = NEVER;
        for &cell in assignment.cells(thread) {
            next_event = next_event.min(exchange.next_events[cell]);
        }
        // The thread has not seen its mail yet, so what it has brought does not cover that.
        for message in &self.threads[thread].mail {
            next_event = next_event.min(message.envelope.arrival);
            assignment.lower_for_message(&mut exchange.bounds, message);
        }
        self.threads[thread].next_event = next_event;
        self.row(thread).copy_from_slice(&exchange.bounds);

        for message in exchange.sent.drain(..) {
            let arrival = message.envelope.arrival;
            let receiver = assignment.thread_of(message.cell);
            let row = self.row(receiver);
            row[message.cell] = row[message.cell].min(arrival);
            assignment.lower_for_message(row, &message);
            let state = &mut self.threads[receiver];
            state.next_event = state.next_event.min(arrival);
            state.mail.push(message);
        }
    }

    /// The instant at which all cells must stop for now, whatever their own limits.
    fn common_limit(&self) -> Nanos {
        let next_events = self.threads.iter().map(|state| state.next_event);
        let earliest = next_events.fold(NEVER, Nanos::min);
        self.end.min(earliest.saturating_add(self.max_lead))
    }

    /// The least bound for a cell of `thread`'s, among those that the other threads have posted.
    fn limit_of(&self, cell: usize, thread: usize) -> Nanos {
        let mut limit = NEVER;
        for other in 0..self.threads.len() {
            if other != thread {
                limit = limit.min(self.instant(other, cell));
            }
        }
        limit
    }

    /// Whether a waiting thread has an event that is no longer held back.
    fn can_resume(&self, thread: usize, common_limit: Nanos, assignment: &Assignment) -> bool {
        assignment.running_cells(thread).iter().any(|&cell| {
            let event = self.instant(thread, cell);
            event < common_limit && event < self.limit_of(cell, thread)
        })
    }

    /// Marks `thread` as waiting, and notes the events for which another thread is to wake it.
    fn begin_waiting(
        &mut self,
        thread: usize,
        exchange: &Exchange,
        assignment: &Assignment,
    ) -> Ticket {
        for &cell in assignment.running_cells(thread) {
            let next_event = exchange.next_events[cell];
            // A cell whose event is within its limit is waiting for another cell of its own group.
            let is_held = next_event >= exchange.limits[cell];
            self.row(thread)[cell] = if is_held { next_event } else { NEVER };
        }
        let state = &mut self.threads[thread];
        state.is_waiting = true;
        Ticket(state.raises + 1)
    }
}
