//! The hub, with peers that are written from docs/cosimulation.md and the protocol alone.
#![cfg(feature = "links")]

mod bad_peers;
mod bench;
mod lock_step;

mod protocol {
    include!(concat!(env!("OUT_DIR"), "/flatsat.rs"));
}
