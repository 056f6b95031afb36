//! MIL-STD-1553B: words, the dual-redundant wire, the bus controller, the remote terminal and the
//! bus monitor, and a [`Summit`] interface chip.
//!
//! Paragraph numbers are those of MIL-STD-1553C, which restates B with its notices.
//!
//! # How the parts fit together
//!
//! Every part is plain data and has no clock: its caller tells it the time.
//!
//! 1. A sender gives its [`Transmitter`] a whole [`Run`] of words when it begins. That becomes a
//!    [`Transmission`], which has the instant of each word.
//! 2. [`Wire::carry`] merges it with what other senders have announced, and returns an *update*:
//!    all the words that are on that channel from now on. A later update revises an earlier one,
//!    for example when a transmission is cut short or two senders collide.
//! 3. Each receiver is given the update through its `hear` method. It acts on a word only once the
//!    word has ended, so its caller asks `next_event` for that time and then calls `advance`.
//!
//! A transmission holds each word's waveform, so that any fault can be put into it. Most have no
//! fault, and can travel as a [`PackedTransmission`] instead, which is much quicker to handle. Each
//! part has the same saved state, and does the same, whichever of the two it is given.

#![warn(missing_docs)]

mod command;
mod controller;
mod exchange;
mod fault;
mod listener;
mod message;
mod monitor;
mod packed;
mod queue;
mod recipients;
mod run;
mod stored;
mod summit;
mod terminal;
mod transmission;
mod update;
mod wire;
mod word;

pub use command::{BROADCAST, Command, mode, status};
pub use controller::{Controller, Request};
pub use fault::{Fault, FaultKind};
pub use message::{Message, MessageErrors};
pub use monitor::Monitor;
pub use packed::PackedTransmission;
pub use queue::WordQueue;
pub use recipients::RecipientFilter;
pub use run::{Run, Transmitter};
pub use summit::{SharedRam, Summit};
pub use terminal::{Refusal, Subsystem, Terminal, TerminalOptions};
pub use transmission::{Channel, Origin, TimedWord, Transmission};
pub use update::Update;
pub use wire::Wire;
pub use word::{Defect, Sync, Word};

/// An instant or a duration, in nanoseconds.
pub type Nanos = u64;

/// The time of an event that is not going to happen.
pub const NEVER: Nanos = u64::MAX;

/// The duration of one bit at 1 Mbit/s (4.3.3.3).
pub const BIT_TIME: Nanos = 1_000;

/// How much shorter the silence on the wire is than a gap's stated length. The standard measures
/// gaps from the middle of a parity bit to the middle of the next sync (4.3.3.7, 4.3.3.8).
pub const GAP_MARGIN: Nanos = 2_000;

/// The longest that an update from the wire may take to reach a receiver without changing what the
/// receiver decides.
pub const PROPAGATION: Nanos = 2_000;

/// The shortest wait before a response is declared missing (4.3.3.9).
pub const NO_RESPONSE: Nanos = 14_000;

/// The time after which a transmitter that stays on is cut off (4.4.1.3).
pub const FAIL_SAFE: Nanos = 800_000;
