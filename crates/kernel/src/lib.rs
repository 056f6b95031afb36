//! The kernel: elements joined by splices, run in cells on any number of threads to one answer.
//!
//! It knows no processor, bus or script language. A [`Registry`] makes elements by kind, and a [`Machine`] wires
//! and runs them.
//!
//! # Order of events
//! Running to an instant runs everything that starts before it. At one instant arrivals go first, then timers, then
//! instructions; each in the order of the element's creation, the sender's creation, and the sender's own count. Where
//! signals join elements, their timers go in the order of that data flow.

mod access;
mod agenda;
mod bytes;
mod cell;
mod context;
mod crew;
mod dataflow;
mod deal;
mod element;
mod engine;
mod health;
mod horizon;
mod input;
mod inspect;
mod layout;
mod log;
mod machine;
mod memory;
mod names;
mod payoff;
mod port;
mod probes;
mod registry;
mod rendezvous;
mod run;
mod saved;
mod schedule;
mod sized;
mod snapshot;
mod spies;
mod state;
mod variable;
mod wiring;

// The rendezvous takes these from here, so that a model checker can give it its own.
use std::sync;

pub use flatsat_base::{Error, Result, time};

pub use bytes::Bytes;
pub use context::Context;
pub use element::{Blueprint, Data, Element, ElementId, from_data, to_data};
pub use engine::{CodeWindow, ElementTiming, Engine, Stats};
pub use health::Restart;
pub use log::{Cause, Entry, Fault, FaultKind, Observer, Overwrite, Policy, ProbeId, Record};
pub use machine::{Machine, Settings};
pub use port::{Burst, Message, Port, PortId, PortType, Role};
pub use registry::{Kind, KindOption, Options, Registry};
pub use run::{Ending, Goal};
pub use saved::SavedMachine;
pub use schedule::Schedule;
pub use sized::{Access, AccessSize, ByteOrder, FULL_SPAN, unit_bits};
pub use spies::{Addresses, Interest, Occurrence, ProbeRecord};
pub use state::State;
pub use variable::{At, Handle, Value, ValueType, Variable};
pub use wiring::{Declaration, End, Mapping, Splice, SpliceOptions};

pub use health::SWITCHED_ON;
pub use input::Input;
pub use names::whole_number;
pub use snapshot::Snapshot;
