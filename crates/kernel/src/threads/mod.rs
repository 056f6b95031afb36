//! Runs cells on one thread or on several, whichever is faster. No choice here changes the results
//! of the simulation.
//!
//! A *cell* is a set of elements that run together. Cells run in **turns**: one cell at a time runs
//! to its *horizon*, the earliest instant at which another cell could affect it. With several
//! threads, each has a **group** of cells, and gives turns to those. The thread that calls the
//! machine is the **leader**, and the others are **workers**. A **cost** is an estimate of host
//! time, in nanoseconds.
//!
//! A *slice* is the part of a run between two instants at which all cells stand together. A *phase*
//! is a list of jobs that the user's schedule lets run at once, and a *job* is a list of cells that
//! must stay on one thread.

mod affinity;
mod assignment;
mod gate;
mod group;
mod load_balance;
mod rendezvous;
mod speculation;
mod tuning;
mod worker_pool;
mod workload;

// The gate takes its primitives from here, so that a model checker can give it others.
use std::sync;
use std::sync::Arc;
use std::time::{Duration, Instant};

use flatsat_base::time::Nanos;

use self::affinity::HostCore;
use self::assignment::Assignment;
use self::group::{Group, Task};
use self::load_balance::Jobs;
use self::rendezvous::Rendezvous;
use self::speculation::Speculation;
use self::tuning::{ThreadTuner, Work};
use self::worker_pool::WorkerPool;
use self::workload::{Measurements, Workload};
use crate::cell::{Cell, Cells, Outgoing};
use crate::element::ElementId;
use crate::engine::{ElementTiming, Stats};
use crate::schedule::Phase;

/// The least cost between two searches for a better assignment of cells to threads.
const COST_BETWEEN_SEARCHES: u64 = 2_000_000;

/// The run also does this many times as much work as the last search took, before the next.
const WORK_PER_SEARCH: u64 = 200;

/// Moving cells takes them away from the caches that hold them. So a new assignment is used only if
/// it cuts the busiest thread's load to less than this fraction of what it was.
const WORTH_MOVING: f64 = 0.95;

/// Once a thread has waited this long in one slice, the leader runs the rest of the slice alone. So
/// a host that has no second core to spare costs little.
const MAX_WAITING: Duration = Duration::from_millis(4);

/// If a snapshot costs less than this, the elements hold so little data that copying them is cheap.
const SMALL_SNAPSHOT_COST: u64 = 2_000_000;

/// Runs the turns of a machine's cells, and decides which threads are to run them.
#[derive(Default)]
pub(crate) struct Executor {
    /// The most threads that may be used, the leader included.
    threads: usize,
    /// See [`Settings::always_use_threads`](crate::Settings::always_use_threads).
    always_use_threads: bool,
    tuner: ThreadTuner,
    workload: Workload,
    /// Whether the turns of this slice are being timed, for the workload.
    is_measuring: bool,
    measurements: Measurements,
    speculation: Speculation,
    /// An assignment of cells to threads for each phase, or none before the first search.
    assignments: Vec<Arc<Assignment>>,
    /// The cost of the work that is to be done before the next search for better assignments.
    cost_until_search: u64,
    workers: WorkerPool,
    rendezvous: Option<Arc<Rendezvous>>,
    /// Messages between threads that were left at the rendezvous. The list is kept for its
    /// capacity.
    uncollected: Vec<Outgoing>,
    /// The cost of the machine's last snapshot, which has copied every element.
    pub snapshot_cost: u64,
    /// The turns, meetings and waiting of this slice.
    pub stats: Stats,
    /// For each element: what its events have cost. It is `Some` while they are being timed.
    pub timings: Option<Vec<ElementTiming>>,
}

/// How far the threads have got in a slice.
pub(crate) struct Progress {
    /// The end of the slice, which a cell may have brought forward.
    pub end: Nanos,
    /// An element whose message has arrived in its receiver's past.
    pub late_sender: Option<ElementId>,
    /// Whether the rest of the slice is better run on one thread.
    has_given_up: bool,
}

impl Executor {
    pub fn new(threads: usize, always_use_threads: bool) -> Self {
        Self {
            threads,
            always_use_threads,
            ..Self::default()
        }
    }

    /// Forgets what it knows of the cells, which have been built anew or given another schedule.
    pub fn start_afresh(&mut self, cells: &Cells, phases: &[Phase]) {
        self.workload = Workload::default();
        self.measurements = Measurements::default();
        self.speculation = Speculation::default();
        self.is_measuring = false;
        self.cost_until_search = COST_BETWEEN_SEARCHES;
        self.assignments.clear();
        if self.always_use_threads {
            for phase in phases {
                let threads_in_turn = (0..self.threads.max(1)).cycle();
                let thread_of_job = threads_in_turn.take(phase.len()).collect();
                let assignment = Assignment::new(cells, phase, thread_of_job, &self.speculation);
                self.assignments.push(Arc::new(assignment));
            }
        }
    }

    /// Takes the costs of a slice from the cells, and gives their sum. The slice covered
    /// `simulated` nanoseconds in `host_time`.
    pub fn finish_slice(
        &mut self,
        cells: &mut Cells,
        phases: &[Phase],
        simulated: Nanos,
        host_time: Duration,
    ) -> u64 {
        let cost = cells.iter().map(|cell| cell.state.cost).sum();
        if self.threads > 1 && cells.len() > 1 {
            self.workload
                .add_slice(cells, simulated, self.stats.turns, cost);
            if self.is_measuring {
                self.workload
                    .add_measurements(cells, simulated, &mut self.measurements);
            }
            self.is_measuring = self.workload.is_measurement_due();
            if self.can_use_threads() {
                self.tuner.add_slice(Work { host_time, cost });
            }
            self.speculation.add_cost(cost);
            self.cost_until_search = self.cost_until_search.saturating_sub(cost);
            if self.cost_until_search == 0 {
                self.search_for_assignments(cells, phases);
            }
        }
        for cell in cells {
            cell.state.cost = 0;
        }
        cost
    }

    /// Shares each phase's jobs among the threads anew, by the recent workload.
    fn search_for_assignments(&mut self, cells: &mut Cells, phases: &[Phase]) {
        let start = Instant::now();
        let was_speculating = self.has_speculative_assignment();
        self.speculation.note_messages(cells);
        let active_pairs = self.speculation.active_pairs();
        for (index, phase) in phases.iter().enumerate() {
            let jobs = Jobs::new(phase, cells.len(), &self.workload, &active_pairs);
            let mut thread_of_job = jobs.share(self.threads);
            if let Some(present) = self.assignments.get(index) {
                let present_load = jobs.highest_load(&present.thread_of_job);
                let is_clear_gain = jobs.highest_load(&thread_of_job) < WORTH_MOVING * present_load;
                if !is_clear_gain || self.always_use_threads {
                    if present.has_same_guess(cells, &self.speculation) {
                        continue;
                    }
                    thread_of_job.clone_from(&present.thread_of_job);
                }
            }
            let assignment = Assignment::new(cells, phase, thread_of_job, &self.speculation);
            tracing::debug!(
                threads = ?assignment.thread_of_job,
                assignment.is_speculative,
                "assigned the jobs to threads"
            );
            match self.assignments.get_mut(index) {
                Some(present) => *present = Arc::new(assignment),
                None => self.assignments.push(Arc::new(assignment)),
            }
        }
        if self.has_speculative_assignment() && !was_speculating {
            self.tuner.try_threads_soon();
        }
        let search_cost = start.elapsed().as_nanos() as u64;
        self.cost_until_search = COST_BETWEEN_SEARCHES.max(WORK_PER_SEARCH * search_cost);
    }

    fn has_speculative_assignment(&self) -> bool {
        self.assignments.iter().any(|phase| phase.is_speculative)
    }

    /// Whether the next slice is to run on the guess that some threads will send others nothing.
    pub fn is_speculating(&self) -> bool {
        self.wants_threads() && self.has_speculative_assignment()
    }

    /// Stops guessing for a while, because a wrong guess has undone work of the cost `lost`.
    pub fn note_wrong_guess(&mut self, cells: &mut Cells, phases: &[Phase], lost: u64) {
        self.stats.wrong_guesses += 1;
        self.measurements = Measurements::default();
        self.speculation.note_wrong_guess(lost);
        self.search_for_assignments(cells, phases);
    }

    /// The most threads that any phase has been assigned.
    fn threads_needed(&self) -> usize {
        let counts = self.assignments.iter().map(|phase| phase.thread_count());
        counts.fold(1, usize::max)
    }

    fn can_use_threads(&self) -> bool {
        self.threads > 1 && self.timings.is_none() && self.threads_needed() > 1
    }

    /// Whether the next slice is to run on several threads.
    pub fn wants_threads(&self) -> bool {
        self.can_use_threads() && (self.always_use_threads || self.tuner.wants_threads())
    }

    /// Runs one cell to its horizon, when the leader runs alone.
    #[inline]
    pub fn run_turn(&mut self, cell: &mut Cell) {
        self.stats.turns += 1;
        match &mut self.timings {
            Some(timings) => cell.run_timed(timings),
            None if self.is_measuring => self.measurements.run_turn(cell),
            None => cell.run(),
        }
    }

    /// Runs the cells towards `end` on several threads. No thread gets more than `max_lead` ahead
    /// of another. The threads may give up before the end, so the caller must run what is left.
    pub fn run_on_threads(&mut self, cells: &mut Cells, end: Nanos, max_lead: Nanos) -> Progress {
        let mut progress = Progress {
            end,
            late_sender: None,
            has_given_up: !self.start_workers(),
        };
        let loads: Arc<[f64]> = (0..cells.len())
            .map(|cell| self.workload.load(cell))
            .collect();
        let max_waiting = if self.always_use_threads {
            Duration::MAX
        } else {
            MAX_WAITING
        };
        // The phases take turns, each running as far as it can while the others stand still.
        for phase in (0..self.assignments.len()).cycle() {
            let has_work = cells.iter().any(|cell| cell.next_event() < progress.end);
            if !has_work || progress.has_given_up || progress.late_sender.is_some() {
                break;
            }
            let assignment = self.assignments[phase].clone();
            let task = Task {
                rendezvous: self.rendezvous_for(assignment.thread_count()),
                assignment,
                loads: loads.clone(),
                end: progress.end,
                max_waiting,
                are_elements_small: self.snapshot_cost < SMALL_SNAPSHOT_COST,
                is_measured: self.is_measuring,
                leaders_core: HostCore::current(),
            };
            task.rendezvous.open(cells.len(), progress.end, max_lead);
            self.run_task(cells, &task, &mut progress);
        }
        progress
    }

    fn rendezvous_for(&mut self, threads: usize) -> Arc<Rendezvous> {
        self.rendezvous
            .take_if(|rendezvous| rendezvous.threads() != threads);
        let new_rendezvous = || Arc::new(Rendezvous::new(threads));
        self.rendezvous.get_or_insert_with(new_rendezvous).clone()
    }

    /// Runs one phase on the threads, delivers the messages that they have left, and brings
    /// `progress` up to date.
    fn run_task(&mut self, cells: &mut Cells, task: &Task, progress: &mut Progress) {
        self.workers.run(cells, task, |group: &mut Group| {
            let outcome = std::mem::take(&mut group.outcome);
            self.stats += outcome.stats;
            progress.has_given_up |= outcome.has_given_up;
            progress.late_sender = progress.late_sender.or(outcome.late_sender);
            self.measurements.take_from(&mut group.measurements);
        });
        task.rendezvous.take_uncollected(&mut self.uncollected);
        for message in self.uncollected.drain(..) {
            let late_sender = cells[message.cell].accept(message.slot, message.envelope);
            progress.late_sender = progress.late_sender.or(late_sender);
        }
        for cell in cells {
            progress.end = progress.end.min(cell.requested_end());
        }
    }

    /// Starts the workers, the first time that they are needed. Says whether it could.
    fn start_workers(&mut self) -> bool {
        let started = self.workers.grow_to(self.threads_needed() - 1);
        if let Err(cause) = &started {
            tracing::warn!("running on one thread, as no other could be started: {cause}");
            self.threads = 1;
        }
        started.is_ok()
    }
}
