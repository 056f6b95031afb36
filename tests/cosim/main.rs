//! Tests the hub with peers that are written from docs/cosimulation.md and the protocol alone. A
//! *node* is an outside program that stands for an element of the craft. At each step the hub sends
//! it a *tick* with its inputs, and waits for a *tock* with its outputs. A *listener* only watches
//! those exchanges.
#![cfg(feature = "links")]

mod bad_peers;
mod harness;
mod lock_step;

#[rustfmt::skip]
#[path = "../../crates/cosim/src/protocol.rs"]
mod protocol;
