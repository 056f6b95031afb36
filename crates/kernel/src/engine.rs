//! How processors run their code, and the count of where the host's time goes.

use std::ops::AddAssign;
use std::sync::LazyLock;
use std::time::Duration;

use bytemuck::Pod;
use parking_lot::Mutex;

use super::context::Context;
use super::machine::Machine;

/// How processors run their code. It changes speed only.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Engine {
    /// The reference: every instruction is interpreted.
    Interpreter,
    /// Hot code is translated to the host's, and polling loops are jumped over.
    #[default]
    Translator,
    /// The same, but code is translated as soon as it is seen. It is slower, and is for testing the translator.
    Eager,
}

/// The work that a machine has done, replays included. It is no part of the machine's state.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Stats {
    /// Instructions.
    pub interpreted: u64,
    /// Instructions.
    pub translated: u64,
    /// Instructions of polling loops that were jumped over.
    pub skipped: u64,
    /// The cycles of those instructions.
    pub polling_cycles: u64,
    /// Cycles jumped over in `IDL`, or in a branch to itself.
    pub idle_cycles: u64,
    pub regions: u64,
    /// Host time.
    pub compiling: Duration,
    /// With the turns of single cells.
    pub rounds: u64,
    /// Those that other threads had a part in.
    pub shared_rounds: u64,
    /// Host time for which the leading thread has waited for those others.
    pub waiting: Duration,
}

/// A flat window as a translator needs it.
pub struct CodeWindow<'a, T> {
    pub units: &'a mut [T],
    pub traps: &'a mut [T],
    pub stamp: u64,
}

/// What one element's events have cost.
#[derive(Clone, Copy, Debug, Default)]
pub struct ElementTiming {
    pub events: u64,
    pub host_time: Duration,
}

static OF_PROCESS: LazyLock<Mutex<Stats>> = LazyLock::new(Mutex::default);

impl Stats {
    /// Of all machines together.
    pub fn of_process() -> Self {
        *OF_PROCESS.lock()
    }
}

impl Machine {
    pub fn stats(&self) -> Stats {
        self.stats
    }

    pub(super) fn gather_stats(&mut self) {
        let mut new = std::mem::take(&mut self.crew.stats);
        self.cells
            .iter_mut()
            .for_each(|cell| new += std::mem::take(&mut cell.live.stats));
        self.stats += new;
        *OF_PROCESS.lock() += new;
    }
}

impl AddAssign for Stats {
    fn add_assign(&mut self, other: Self) {
        self.interpreted += other.interpreted;
        self.translated += other.translated;
        self.skipped += other.skipped;
        self.polling_cycles += other.polling_cycles;
        self.idle_cycles += other.idle_cycles;
        self.regions += other.regions;
        self.compiling += other.compiling;
        self.rounds += other.rounds;
        self.shared_rounds += other.shared_rounds;
        self.waiting += other.waiting;
    }
}

impl Context<'_> {
    /// For a processor.
    #[inline]
    pub fn engine(&self) -> Engine {
        self.live.engine
    }

    #[inline]
    pub fn stats(&mut self) -> &mut Stats {
        &mut self.live.stats
    }

    /// Like [`Context::window`], for a translator, which flags the units that it has read. The stamp is new whenever
    /// one of those or a flag has changed.
    #[inline]
    pub fn code_window<T: Pod>(&mut self) -> CodeWindow<'_, T> {
        let (units, traps, stamp) = self.live.memory.code_view(self.member().region);
        CodeWindow {
            units,
            traps,
            stamp,
        }
    }

    /// For a processor: a count that stands still for as long as its accesses leave no trace outside it.
    pub fn side_effects(&self) -> u64 {
        self.live.traces + self.live.log.len() as u64 + self.live.residents[self.local].ledger.sent
    }
}
