//! Flies many runs at once, on the threads of this machine.
//!
//! A *campaign* flies one emulated craft many times, and each of those flights is a numbered *run*.
//! A run's result is its *record*, and the *store* is the folder of records.

use std::fmt;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::str::FromStr;

use flatsat_base::files::guard::Guard;
use flatsat_base::{Error, Result, refuse};
use flatsat_executive::STACK_SIZES;
use parking_lot::Mutex;
use rayon::ThreadPoolBuilder;
use rayon::iter::{ParallelBridge, ParallelIterator};

use crate::{Campaign, Record, Store};

/// A share of a campaign's runs, for one process to fly. It is written `INDEX/COUNT`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Shard {
    /// The number of the shard's first run, which is below `count`.
    pub index: u64,
    /// How many shards there are. The shard has every `count`th run.
    pub count: u64,
}

impl Shard {
    /// The shard that has every run.
    pub const WHOLE: Self = Self { index: 0, count: 1 };

    /// The numbers of the shard's runs, in a campaign of `total_runs`.
    pub fn runs(self, total_runs: u64) -> impl Iterator<Item = u64> + Send {
        (self.index..total_runs).step_by(self.count as usize)
    }
}

impl FromStr for Shard {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        if let Some((index, count)) = text.split_once('/')
            && let Ok(index) = index.trim().parse()
            && let Ok(count) = count.trim().parse()
            && index < count
        {
            return Ok(Self { index, count });
        }
        refuse!("expected I/N, with I from 0 to N - 1")
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.index, self.count)
    }
}

/// Calls `work` for each item, on a pool of `threads` threads. A thread takes the next item when
/// it is free. No more items are begun once one has failed.
pub fn for_each_in_parallel<T: Send>(
    threads: usize,
    items: impl Iterator<Item = T> + Send,
    work: impl Fn(T) -> Result<()> + Send + Sync,
) -> Result<()> {
    let start_pool = |stack_size| {
        ThreadPoolBuilder::new()
            .num_threads(threads)
            .stack_size(stack_size)
            .build()
    };
    let [preferred_stack_size, smaller_stack_size] = STACK_SIZES;
    let pool = start_pool(preferred_stack_size)
        .or_else(|_| start_pool(smaller_stack_size))
        .map_err(|cause| Error::new(format!("cannot start {threads} threads: {cause}")))?;
    // The guard keeps outputs from overwriting inputs, so it must see what the workers read.
    let guard = Guard::current();
    pool.install(|| {
        items
            .par_bridge()
            .try_for_each(|item| guard.watch(|| work(item)))
    })
}

/// Turns a panic into an error. A panic is a bug in Flatsat, but one in a single flight must not
/// lose the results of the others.
pub fn catch_panic<T, E: From<Error>>(action: impl FnOnce() -> Result<T, E>) -> Result<T, E> {
    match catch_unwind(AssertUnwindSafe(action)) {
        Ok(result) => result,
        Err(_) => Err(Error::new("Flatsat itself has failed").into()),
    }
}

impl Campaign {
    /// Flies the shard's runs that have no record in `store`, and writes their records there.
    /// `on_record` is called with each record once it has been written.
    pub fn fly_missing(
        &self,
        store: &mut Store,
        shard: Shard,
        on_record: impl Fn(&Record) + Sync,
    ) -> Result<()> {
        let writer = Mutex::new(store.writer(shard)?);
        let missing_runs = shard.runs(self.runs).filter(|&run| !store.has(run));
        let flown = for_each_in_parallel(self.options.threads, missing_runs, |run| {
            let record = self.fly(run, self.inputs(run))?.record;
            writer.lock().add(&record)?;
            on_record(&record);
            Ok(())
        });
        // The records that were written are made safe even if the campaign has been interrupted.
        let synced = writer.into_inner().finish();
        let refreshed = store.refresh();
        flown.and(synced).and(refreshed)
    }
}
