//! Tests checkpoints, history and the debugging commands, by running the binary as a user does.
//!
//! Most tests are scripts that make their own assertions: see [`support`].

#[path = "../validate/bench/mod.rs"]
#[expect(dead_code, reason = "the tests of validation use the rest")]
mod bench;
mod breakpoints;
mod chain;
mod checkpoints;
mod diff;
mod fast_watching;
mod history;
mod hunt;
mod images;
mod large_memory;
mod monitors;
mod rewinding;
mod rewiring;
mod same_answer;
mod shell;
mod stepping;
mod stuck_bits;
mod support;
mod traces;
mod tutorial;
