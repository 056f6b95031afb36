//! Flying many runs on this machine.

use std::fmt;
use std::str::FromStr;

use parking_lot::Mutex;
use rayon::iter::{ParallelBridge, ParallelIterator};

use super::store::Store;
use super::{Campaign, Record};
use flatsat_base::files::guard::Guard;
use flatsat_base::refuse;
use flatsat_base::{Error, Result};
use flatsat_executive::STACK_SIZES;

/// Every `count`th run, from the one numbered `index`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Shard {
    pub index: u64,
    pub count: u64,
}

impl Shard {
    pub const WHOLE: Self = Self { index: 0, count: 1 };

    pub fn runs(self, of: u64) -> impl Iterator<Item = u64> + Send {
        (self.index..of).step_by(self.count as usize)
    }
}

impl FromStr for Shard {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        match text
            .split_once('/')
            .map(|(index, count)| (index.trim().parse(), count.trim().parse()))
        {
            Some((Ok(index), Ok(count))) if index < count => Ok(Self { index, count }),
            _ => refuse!("expected I/N, with I from 0 to N - 1"),
        }
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.index, self.count)
    }
}

/// Has `threads` work through `items`, each taking the next when it is free, until one fails.
pub fn work_through<T: Send>(
    threads: usize,
    items: impl Iterator<Item = T> + Send,
    work: impl Fn(T) -> Result<()> + Send + Sync,
) -> Result<()> {
    let start = |size| {
        rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .stack_size(size)
            .build()
    };
    let guard = Guard::current();
    let pool = start(STACK_SIZES[0]).or_else(|_| start(STACK_SIZES[1]));
    pool.map_err(|cause| Error::new(format!("cannot start {threads} threads: {cause}")))?
        .install(|| {
            items
                .par_bridge()
                .try_for_each(|item| guard.watch(|| work(item)))
        })
}

impl Campaign {
    /// Flies those of the shard's runs that have no record. `tell` hears of each once it is written.
    pub fn fly_missing(
        &self,
        store: &mut Store,
        shard: Shard,
        tell: impl Fn(&Record) + Sync,
    ) -> Result<()> {
        let name = if shard == Shard::WHOLE {
            "runs".into()
        } else {
            format!("runs-{}-of-{}", shard.index, shard.count)
        };
        let writer = Mutex::new(store.writer(&name)?);
        let flown = work_through(
            self.options.threads,
            shard.runs(self.runs).filter(|&run| !store.has(run)),
            |run| {
                let (record, _) = self.fly(run, self.inputs(run))?;
                writer.lock().add(&record).map(|()| tell(&record))
            },
        );
        flown.and(writer.into_inner().finish()).and(store.refresh())
    }
}
