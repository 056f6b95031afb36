//! The choice of how processors run their code, and the counts of where the host's time goes.

use std::ops::AddAssign;
use std::time::Duration;

use serde::{Deserialize, Serialize};

/// How processors run their code. The choice changes speed only.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Engine {
    /// Every instruction is interpreted. This is the reference for the other engines.
    Interpreter,
    /// Hot code is translated to the host's code, and polling loops are jumped over.
    #[default]
    Translator,
    /// Like `Translator`, but code is translated as soon as it is seen. That is slower, and is for
    /// testing the translator.
    Eager,
}

/// The work that a machine has done, including events that it ran again after going back in time.
/// These counts are not saved with the craft's state, and do not affect its digest.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Stats {
    /// Instructions that were interpreted.
    pub interpreted: u64,
    /// Instructions that ran as translated code.
    pub translated: u64,
    /// Instructions of polling loops that were jumped over.
    pub skipped: u64,
    /// The cycles of the instructions that were jumped over.
    pub polling_cycles: u64,
    /// Cycles that were jumped over while a processor was idle, or was in a branch to itself.
    pub idle_cycles: u64,
    /// Calls of the compiled functions of scripted elements.
    pub compiled_calls: u64,
    /// Regions of code that were translated.
    pub regions: u64,
    /// The host time that translating them took.
    pub compiling: Duration,
    /// The number of times that a cell (a set of elements that run together) was set running.
    pub turns: u64,
    /// The number of times that a thread went to exchange messages with the other threads.
    pub meetings: u64,
    /// The number of times that the craft went back to a snapshot, because a thread had run ahead
    /// of a message that it did not expect.
    pub wrong_guesses: u64,
    /// The host time for which threads have waited for each other, summed over the threads.
    pub waiting: Duration,
}

impl AddAssign for Stats {
    fn add_assign(&mut self, other: Self) {
        self.interpreted += other.interpreted;
        self.translated += other.translated;
        self.skipped += other.skipped;
        self.polling_cycles += other.polling_cycles;
        self.idle_cycles += other.idle_cycles;
        self.compiled_calls += other.compiled_calls;
        self.regions += other.regions;
        self.compiling += other.compiling;
        self.turns += other.turns;
        self.meetings += other.meetings;
        self.wrong_guesses += other.wrong_guesses;
        self.waiting += other.waiting;
    }
}

/// What one element's events have cost. See
/// [`Machine::start_timing`](crate::Machine::start_timing).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ElementTiming {
    /// The number of arrivals and wake-ups.
    pub events: u64,
    /// The host time that they took, with all that they set off over connections that have no
    /// latency.
    pub host_time: Duration,
}
