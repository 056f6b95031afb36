//! Tests of wide accesses, paged memory and snapshots, through the kernel's public API alone.

mod accesses;
mod board;
mod cost;
mod halts;
mod model;
mod stuck_bits;
