//! The worker threads, which stay alive between runs.
//!
//! Cells are moved to the thread that runs them and moved back afterwards. Each thread therefore
//! owns what it runs, and the kernel needs no `unsafe`.
//!
//! A *cell* is a set of elements that run together, and a *group* is the cells that one thread has.
//! The *leader* is the thread that hands the groups out. It runs one of them itself.

use std::panic::resume_unwind;
use std::sync::Arc;
use std::thread;

use crossbeam::utils::CachePadded;
use parking_lot::Mutex;
use rayon::{ThreadPool, ThreadPoolBuildError, ThreadPoolBuilder};

use super::gate::Gate;
use super::group::{Group, Task};
use crate::cell::Cells;

/// The size of a worker's stack, in bytes. It is large because an element that is written as a
/// script runs on its cell's thread, and may recurse deeply.
const WORKER_STACK: usize = 64 << 20;

/// What passes between the leader and one worker.
struct Handover {
    group: Group,
    /// A worker that is woken with no task exits.
    task: Option<Task>,
    /// Holds any panic of an element, for the leader to raise again.
    result: thread::Result<()>,
}

/// What the leader and one worker share.
struct Mailbox {
    /// The leader raises it when it has given the worker a task.
    task_ready: Gate,
    /// The worker raises it when it has done the task.
    task_done: Gate,
    handover: CachePadded<Mutex<Handover>>,
}

impl Mailbox {
    fn new(thread: usize) -> Self {
        let handover = Handover {
            group: Group::new(thread),
            task: None,
            result: Ok(()),
        };
        Self {
            task_ready: Gate::default(),
            task_done: Gate::default(),
            handover: CachePadded::new(Mutex::new(handover)),
        }
    }

    /// The whole life of a worker thread.
    fn run_tasks(&self) {
        for task_number in 1.. {
            self.task_ready.wait_for(task_number);
            let mut handover = self.handover.lock();
            let Some(task) = handover.task.take() else {
                return;
            };
            task.leaders_core.leave();
            handover.result = handover.group.run(&task);
            drop(handover);
            self.task_done.raise();
        }
    }
}

/// The leader's handle on a worker. Dropping it makes the worker exit.
struct Worker {
    mailbox: Arc<Mailbox>,
    tasks_sent: u64,
}

impl Drop for Worker {
    fn drop(&mut self) {
        self.mailbox.task_ready.raise();
    }
}

#[derive(Default)]
pub struct WorkerPool {
    leaders_group: Group,
    /// The leader is thread 0, so the first worker is thread 1.
    workers: Vec<Worker>,
    threads: Option<ThreadPool>,
}

impl WorkerPool {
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
        for thread in 1..=count {
            let mailbox = Arc::new(Mailbox::new(thread));
            self.workers.push(Worker {
                mailbox: mailbox.clone(),
                tasks_sent: 0,
            });
            threads.spawn(move || mailbox.run_tasks());
        }
        self.threads = Some(threads);
        Ok(())
    }

    /// Has each thread of the task run its cells, and then shows `finish` each thread's group.
    pub fn run(&mut self, cells: &mut Cells, task: &Task, mut finish: impl FnMut(&mut Group)) {
        let assignment = &task.assignment;
        let workers = &mut self.workers[..assignment.thread_count() - 1];
        for worker in workers.iter_mut() {
            let mut handover = worker.mailbox.handover.lock();
            handover.group.swap_cells(cells, assignment);
            handover.task = Some(task.clone());
            drop(handover);
            worker.tasks_sent += 1;
            worker.mailbox.task_ready.raise();
        }

        self.leaders_group.swap_cells(cells, assignment);
        let mut result = self.leaders_group.run(task);
        self.leaders_group.swap_cells(cells, assignment);
        finish(&mut self.leaders_group);

        for worker in workers {
            worker.mailbox.task_done.wait_for(worker.tasks_sent);
            let mut handover = worker.mailbox.handover.lock();
            handover.group.swap_cells(cells, assignment);
            finish(&mut handover.group);
            let workers_result = std::mem::replace(&mut handover.result, Ok(()));
            result = result.and(workers_result);
        }
        if let Err(panic) = result {
            resume_unwind(panic);
        }
    }
}
