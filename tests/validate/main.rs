//! The `validate` and `init` commands, and the built-in crafts, driven as an operator drives them.

mod bench;
mod cassini;
mod closed_loop;
mod commands;
mod dual_spin;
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
mod rule_forms;
mod rule_limits;
mod timing;
mod tutorial;
mod waivers;
