//! Tests the co-simulation hub with outside programs (peers) that are written from
//! docs/cosimulation.md and the protocol alone.
#![cfg(feature = "links")]

mod bad_peers;
mod harness;
mod lock_step;

#[rustfmt::skip]
#[path = "../../crates/cosim/src/protocol.rs"]
mod protocol;
