//! The kernel of Flatsat. It runs a spacecraft's elements on any number of threads, and always gets
//! the same answer. It knows no particular processor, bus or script language.
//!
//! # Terms
//! - A **craft** is the spacecraft that is simulated. A [`Machine`] holds one, and runs it.
//! - An [`Element`] is one part of a craft, such as a processor, a memory or a heater. A
//!   [`Registry`] makes elements by the name of their [`Kind`].
//! - An element knows its neighbours only as [`Port`]s. A [`Splice`] joins two ports. It is
//!   **direct** if it has no latency, and **crossing** if it has one.
//! - Elements that direct splices join form a **cell**, which one thread runs without locks.
//! - A **unit** is what one address holds: a byte, or a word on a 16-bit port.
//! - A [`Variable`] shows part of an element's state under a path such as `cpu.r[3]`.
//! - A **probe** makes the kernel log something, and an [`Observer`] reads the log.
//!
//! # Order of events
//! Running to an instant runs everything that starts before it. At one instant, messages arrive
//! first, then timers fire, and then instructions run. Ties go by the order in which the elements
//! were created. Messages to one element go by the order in which their senders were created, and
//! then by the order of sending. Where signals join elements, their timers fire in the order of
//! that data flow.
//!
//! # Example
//! This defines a kind of element that counts seconds, runs one, and reads its variable.
//! ```
//! use flatsat_kernel::time::SECOND;
//! use flatsat_kernel::{
//!     Blueprint, Context, Element, Kind, Machine, Registry, Settings, ValueType, Variable,
//! };
//!
//! #[derive(Clone, Default, serde::Serialize, serde::Deserialize)]
//! struct Clock {
//!     seconds: u32,
//! }
//!
//! impl Element for Clock {
//!     fn start(&mut self, cx: &mut Context) {
//!         cx.wake_at(cx.now() + SECOND);
//!     }
//!
//!     fn wake(&mut self, cx: &mut Context) {
//!         self.seconds += 1;
//!         cx.wake_at(cx.now() + SECOND);
//!     }
//!
//!     flatsat_kernel::serde_state!();
//! }
//!
//! let mut registry = Registry::default();
//! registry.register(Kind::new("clock", "Counts seconds", |_options| {
//!     let get = |clock: &Clock, _| clock.seconds;
//!     let seconds = Variable::new("seconds", ValueType::Integer, "The count", get);
//!     Ok(Blueprint::new(Clock::default()).timer().variables([seconds]))
//! }))?;
//!
//! let mut machine = Machine::new(registry, Settings::default());
//! machine.create("clock", "uptime", Default::default())?;
//! let mut log = Vec::new();
//! machine.run_until(10 * SECOND, &mut log)?;
//!
//! // The tick at exactly 10 s has not been run yet.
//! let seconds = machine.handle("uptime.seconds")?;
//! assert_eq!(machine.peek(seconds).integer(), 9);
//! # Ok::<(), flatsat_kernel::Error>(())
//! ```

#![forbid(unsafe_code)]
#![warn(missing_docs)]

mod access;
mod addresses;
mod blueprint;
mod bytes;
mod cell;
mod context;
mod dataflow;
mod element;
mod engine;
mod health;
mod horizon;
mod log;
mod machine;
mod memory;
mod message;
mod names;
mod options;
mod packed;
mod port;
mod probes;
mod registry;
mod resources;
mod schedule;
mod threads;
mod value;
mod variable;
mod wiring;

pub use flatsat_base::{Error, Result, time};

pub use access::{Access, AccessSize, ByteOrder, FULL_SPAN, WIDE_PORT, unit_bits};
pub use addresses::Addresses;
pub use blueprint::Blueprint;
pub use bytes::Bytes;
pub use cell::StuckBit;
pub use context::Context;
pub use element::{Data, Element, ElementId, from_data, to_data};
pub use engine::{ElementTiming, Engine, Stats};
pub use health::{Restart, SWITCHED_ON};
pub use log::{Cause, Entry, Fault, FaultKind, Observer, Overwrite, Policy, ProbeId, Record};
pub use machine::{Ending, Goal, Input, Machine, SavedMachine, Settings, Snapshot, State};
pub use memory::{CodeWindow, MAX_MEMORY_BYTES, PAGE_BITS, PageTables, PagedWindow};
pub use message::{Burst, Message};
pub use names::whole_number;
pub use options::Options;
pub use packed::Packed;
pub use port::{Port, PortId, PortType, Role};
pub use probes::{CODE_UNITS, Interest, Occurrence, ProbeRecord, ProcessorProbes, Progress};
pub use registry::{Kind, KindOption, Registry};
pub use resources::SharedResources;
pub use schedule::Schedule;
pub use value::{Value, ValueType};
pub use variable::{At, Handle, Implication, StartingRules, Variable};
pub use wiring::{Declaration, End, Mapping, Splice, SpliceOptions};
