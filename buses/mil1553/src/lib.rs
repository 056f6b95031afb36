//! MIL-STD-1553B: words, the dual-redundant wire, and the controller, remote terminal and monitor.
//!
//! Paragraph numbers are those of MIL-STD-1553C, which restates B with its notices. Every part is plain data that is
//! told the time. A transmission is announced whole when it begins, with the instant of each word, and is revised if
//! it is cut short or garbled; a receiver acts on a word only once that has ended.

mod audience;
mod controller;
mod exchange;
mod fault;
mod listener;
mod monitor;
mod queue;
mod summit;
mod terminal;
mod wire;
mod word;

pub use audience::Audience;
pub use controller::{Controller, Request};
pub use exchange::{Errors, Message};
pub use fault::{Fault, FaultKind};
pub use monitor::Monitor;
pub use queue::Words;
pub use summit::{SharedRam, Summit};
pub use terminal::{Subsystem, Terminal, TerminalOptions};
pub use wire::{Channel, Sent, Transmission, Wire};
pub use word::{BROADCAST, Command, Defect, Sync, Word, mode, status};

/// Nanoseconds.
pub type Nanos = u64;

/// The time of what is not going to happen.
pub const NEVER: Nanos = u64::MAX;

/// One bit at 1 Mbit/s (4.3.3.3).
pub const BIT_TIME: Nanos = 1_000;

/// Gaps are measured from the middle of a parity bit to the middle of the next sync, so the wire is silent for this
/// much less than the stated figure (4.3.3.7, 4.3.3.8).
pub const GAP_MARGIN: Nanos = 2_000;

/// The longest that news of a transmission may take to reach a receiver without changing what it decides.
pub const PROPAGATION: Nanos = 2_000;

/// The least wait before a response is declared missing (4.3.3.9).
pub const NO_RESPONSE: Nanos = 14_000;

/// A transmitter that stays on is cut off by this time (4.4.1.3).
pub const FAIL_SAFE: Nanos = 800_000;
