//! Runs compilations on threads of their own, while the host has cores to spare.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread::{self, JoinHandle};

/// The threads that are compiling. All translators count together, as they share the host's cores.
static BUSY_THREADS: AtomicUsize = AtomicUsize::new(0);

/// The stack of a compiling thread. Only the part that is used takes memory.
const STACK_BYTES: usize = 8 << 20;

/// The right to start one thread. Dropping it gives that right back.
pub(crate) struct ThreadPermit(());

impl ThreadPermit {
    /// Gives a permit, unless `spare_threads` are compiling already.
    pub fn take(spare_threads: usize) -> Option<Self> {
        let add_one = |busy| (busy < spare_threads).then_some(busy + 1);
        let taken = BUSY_THREADS.fetch_update(Ordering::Relaxed, Ordering::Relaxed, add_one);
        taken.ok().map(|_| Self(()))
    }

    /// Starts `job` on a new thread, unless the host refuses one.
    pub fn spawn<T: Send + 'static>(
        self,
        job: impl FnOnce() -> T + Send + 'static,
    ) -> Option<JoinHandle<T>> {
        let builder = thread::Builder::new()
            .name("compiler".into())
            .stack_size(STACK_BYTES);
        let spawned = builder.spawn(move || {
            let result = job();
            drop(self);
            result
        });
        spawned.ok()
    }
}

impl Drop for ThreadPermit {
    fn drop(&mut self) {
        BUSY_THREADS.fetch_sub(1, Ordering::Relaxed);
    }
}
