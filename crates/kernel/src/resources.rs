//! What a program can give several machines in common.

use std::any::Any;
use std::collections::BTreeSet;
use std::sync::Arc;

use parking_lot::Mutex;

use crate::blueprint::Interfaces;
use crate::engine::Stats;

/// What the machines that have it share: the total of their work, a note of the warnings that they
/// have given about the host, and any caches. None of it can change the result of a run.
///
/// Each machine starts with resources that no other has. A clone refers to the same resources as
/// its original, so a program gives a clone to each machine, with
/// [`Machine::use_resources`](crate::Machine::use_resources).
#[derive(Clone, Default)]
pub struct SharedResources {
    total_stats: Arc<Mutex<Stats>>,
    warned_topics: Arc<Mutex<BTreeSet<&'static str>>>,
    caches: Interfaces,
    /// Unlike the other fields, this belongs to one machine.
    spare_threads: usize,
}

impl SharedResources {
    /// The sum of the work of all the machines that have used these resources.
    pub fn total_stats(&self) -> Stats {
        *self.total_stats.lock()
    }

    pub(crate) fn add_stats(&self, stats: Stats) {
        *self.total_stats.lock() += stats;
    }

    /// A clone for the elements of a machine that may use so many threads.
    pub(crate) fn for_threads(&self, threads: usize) -> Self {
        Self {
            spare_threads: threads.saturating_sub(1),
            ..self.clone()
        }
    }

    /// For an element: how many threads its machine may use besides the one that runs it. Work that
    /// changes no result, such as compiling, may be done on those.
    pub fn spare_threads(&self) -> usize {
        self.spare_threads
    }

    /// Logs a warning about the host, unless one has been logged on the same `topic` before.
    pub fn warn_once(&self, topic: &'static str, warning: &str) {
        let is_new_topic = self.warned_topics.lock().insert(topic);
        if is_new_topic {
            tracing::warn!("{warning}");
        }
    }

    /// Adds a cache that elements find by its type, such as one of translated code. Clones that
    /// were made earlier do not get it.
    pub fn add_cache(&mut self, cache: impl Any + Send + Sync) {
        self.caches.add(cache);
    }

    /// The first cache of type `T` that [`SharedResources::add_cache`] added, if any.
    pub fn cache<T: Any>(&self) -> Option<&T> {
        self.caches.get()
    }
}
