//! Errands: what Rust has to do to the monitors at a later instant, such as to begin a trace. They are not saved.

use super::host::Host;
use super::world::World;
use flatsat_base::Result;
use flatsat_base::time::{NEVER, Nanos};

type Task = Box<dyn FnOnce(&mut World) -> Result<()> + Send>;

pub(super) struct Errand {
    /// From time zero, which a sequence fixes only after its scripts have run.
    time: i64,
    owner: usize,
    task: Task,
}

impl Host {
    /// Does all errands at once, as time is about to stop running straight.
    pub(super) fn end_errands(&self, world: &mut World, cause: &str) -> Result<()> {
        if world.has_errands() {
            self.console.warn(&format!("{cause} has ended the traces"));
        }
        std::mem::take(&mut world.errands)
            .into_iter()
            .try_for_each(|errand| (errand.task)(world))
    }
}

impl World {
    pub fn has_errands(&self) -> bool {
        !self.errands.is_empty()
    }

    /// Has `task` done before the craft runs on from `time`, which counts from time zero. `owner` is any number.
    pub fn add_errand(&mut self, time: i64, owner: usize, task: Task) {
        self.errands.insert(
            self.errands.partition_point(|errand| errand.time <= time),
            Errand { time, owner, task },
        );
    }

    /// Does an owner's errands at once.
    pub fn hasten_errands(&mut self, owner: usize) -> Result<()> {
        let own: Vec<_> = self
            .errands
            .extract_if(.., |errand| errand.owner == owner)
            .collect();
        own.into_iter().try_for_each(|errand| (errand.task)(self))
    }

    /// Does those that are due, and gives the instant of the next.
    pub(super) fn run_errands(&mut self, zero: Nanos) -> Result<Nanos> {
        while let Some(due) = self
            .errands
            .first()
            .map(|errand| zero.saturating_add_signed(errand.time))
        {
            if due > self.machine.now() {
                return Ok(due);
            }
            (self.errands.remove(0).task)(self)?;
        }
        Ok(NEVER)
    }
}
