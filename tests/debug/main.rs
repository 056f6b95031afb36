//! Checkpoints, history and the debugging commands, run by the binary as a user runs them.

#[path = "../validate/bench.rs"]
#[expect(dead_code, reason = "the tests of validation use the rest")]
mod bench;
mod breakpoints;
mod chain;
mod checkpoints;
mod diff;
mod history;
mod hunt;
mod monitors;
mod shell;
mod stepping;
mod traces;
mod tutorial;
