//! Tests the `validate` and `init` commands, and the built-in crafts, by running the binary as an
//! operator does.
//!
//! To *fly* a sequence is to validate it: the craft runs it, and a report judges the result. Each
//! step of a sequence begins with a time tag:
//!
//! - `R5` is 5 s after the step above was due.
//! - `B5` is 5 s after the start of the sequence.
//! - `C` is when the step above has completed.
//! - `A` gives a date, and `E` an offset from an epoch.

mod as_written;
mod bench;
mod built_in_checks;
mod cassini;
mod chain_memory;
mod closed_loop;
mod commands;
mod dual_spin;
mod every_code_byte;
mod exact_rules;
mod exact_timing;
mod failures;
mod flight_rules;
mod hooks;
mod init;
mod input;
#[cfg(unix)]
mod interruption;
mod margins;
mod model;
mod multiplying;
mod planted;
#[cfg(unix)]
mod readme;
mod reports;
mod rest;
mod rule_forms;
mod rule_limits;
mod sabotage;
mod starting_state;
mod state_from_packets;
mod timing;
mod timing_margins;
mod true_state;
mod tutorial;
mod vacuous_rules;
mod verifiers;
mod waits;
mod waiver_scope;
mod waivers;
