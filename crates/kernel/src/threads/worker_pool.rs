//! The worker threads, which stay alive between rounds.
//!
//! Cells are moved to the thread that runs them and moved back afterwards. Each thread therefore
//! owns what it runs, and the kernel needs no `unsafe`.
//!
//! A *cell* is a group of elements that one thread runs together. In a *round*, every cell that can
//! run does so, in one or more *phases* of cells that may run at once. The *leader* is the thread
//! that hands the cells out and waits for the workers.

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::Arc;
use std::time::{Duration, Instant};

use crossbeam::utils::CachePadded;
use parking_lot::Mutex;
use rayon::{ThreadPool, ThreadPoolBuildError, ThreadPoolBuilder};

use super::load_balance::LEADER;
use super::rendezvous::Gate;
use crate::cell::{Cell, Cells};

/// The size of a worker's stack, in bytes. It is large because an element that is written as a
/// script runs on its cell's thread, and may recurse deeply.
const WORKER_STACK: usize = 64 << 20;

/// Runs one thread's cells. Each cell estimates the host time of its work as `cost`, and its
/// `cost_factor` learns how the measured time compares with that.
fn run_cells<'a>(cells: impl Iterator<Item = &'a mut Box<Cell>>) {
    let mut start = Instant::now();
    for cell in cells {
        let cost_before = cell.state.cost;
        cell.run();
        let end = Instant::now();
        cell.state
            .cost_factor
            .add_run(end - start, cell.state.cost - cost_before);
        start = end;
    }
}

/// The cells that a worker is to run in one phase. A batch with no cells tells it to exit.
#[derive(Default)]
struct Batch {
    cells: Cells,
    /// The payload of a panic in one of the cells, for the leader to raise again.
    panic: Option<Box<dyn Any + Send>>,
}

/// What the leader and one worker share.
#[derive(Default)]
struct Mailbox {
    /// The leader raises it when it has filled the batch.
    batch_ready: Gate,
    /// The worker raises it when it has run the batch.
    batch_done: Gate,
    batch: CachePadded<Mutex<Batch>>,
}

impl Mailbox {
    /// The whole life of a worker thread.
    fn run_batches(&self) {
        for batch_number in 1.. {
            self.batch_ready.wait_for(batch_number);
            let mut batch = self.batch.lock();
            if batch.cells.is_empty() {
                return;
            }
            let outcome = catch_unwind(AssertUnwindSafe(|| run_cells(batch.cells.iter_mut())));
            batch.panic = outcome.err();
            drop(batch);
            self.batch_done.raise();
        }
    }
}

/// The leader's handle on a worker. Dropping it makes the worker exit.
struct Worker {
    mailbox: Arc<Mailbox>,
    batches_sent: u64,
    /// Whether the worker has been given cells in this phase.
    has_work: bool,
}

impl Drop for Worker {
    fn drop(&mut self) {
        self.mailbox.batch.lock().cells.clear();
        self.mailbox.batch_ready.raise();
    }
}

#[derive(Default)]
pub struct WorkerPool {
    workers: Vec<Worker>,
    threads: Option<ThreadPool>,
    /// An empty list that is kept for its capacity, so that a round allocates nothing.
    spare_list: Cells,
}

impl WorkerPool {
    pub fn count(&self) -> usize {
        self.workers.len()
    }

    /// Makes sure that there are at least `count` workers.
    pub fn grow_to(&mut self, count: usize) -> Result<(), ThreadPoolBuildError> {
        if self.workers.len() >= count {
            return Ok(());
        }
        self.workers.clear();
        let threads = ThreadPoolBuilder::new()
            .num_threads(count)
            .stack_size(WORKER_STACK)
            .thread_name(|index| format!("flatsat-{index}"))
            .build()?;
        tracing::debug!(count, "starting workers");
        for _ in 0..count {
            let mailbox = Arc::<Mailbox>::default();
            self.workers.push(Worker {
                mailbox: mailbox.clone(),
                batches_sent: 0,
                has_work: false,
            });
            threads.spawn(move || mailbox.run_batches());
        }
        self.threads = Some(threads);
        Ok(())
    }

    /// Runs each cell on the thread that `thread_of` gives it, if any. The leader is thread 0, so
    /// the first worker is thread 1. Gives the time for which the leader waited after its own cells
    /// were done.
    pub fn run(&mut self, cells: &mut Cells, thread_of: &[Option<usize>]) -> Duration {
        self.hand_out(cells, thread_of);
        run_cells(
            cells
                .iter_mut()
                .filter(|cell| thread_of[cell.plan.index] == Some(LEADER)),
        );
        let waited = self.collect(cells);
        cells.sort_unstable_by_key(|cell| cell.plan.index);
        waited
    }

    /// Moves the workers' cells out of `cells`, and wakes the workers that have got any.
    fn hand_out(&mut self, cells: &mut Cells, thread_of: &[Option<usize>]) {
        std::mem::swap(cells, &mut self.spare_list);
        for (cell, thread) in self.spare_list.drain(..).zip(thread_of) {
            match thread {
                None | Some(LEADER) => cells.push(cell),
                Some(thread) => {
                    let worker = &mut self.workers[thread - 1];
                    worker.mailbox.batch.lock().cells.push(cell);
                    worker.has_work = true;
                }
            }
        }
        for worker in self.workers.iter_mut().filter(|worker| worker.has_work) {
            worker.batches_sent += 1;
            worker.mailbox.batch_ready.raise();
        }
    }

    /// Waits for the workers, and moves their cells back. Gives the time that it waited.
    fn collect(&mut self, cells: &mut Cells) -> Duration {
        let mut waited = Duration::ZERO;
        for worker in self.workers.iter_mut().filter(|worker| worker.has_work) {
            let start = Instant::now();
            worker.mailbox.batch_done.wait_for(worker.batches_sent);
            waited += start.elapsed();
            worker.has_work = false;
            let mut batch = worker.mailbox.batch.lock();
            cells.append(&mut batch.cells);
            if let Some(panic) = batch.panic.take() {
                resume_unwind(panic);
            }
        }
        waited
    }
}
