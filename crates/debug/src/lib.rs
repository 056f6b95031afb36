//! Flatsat's debugger: breakpoints, stepping, hunts, traces and comparisons of two runs.
//!
//! Everything here is built on two things that a simulation offers. *Subscriptions* report what
//! happens in the craft as it runs, and *history* takes the craft back to an earlier instant. The
//! crate registers its tools as script functions, and serves them to a prompt in [`shell`] and to
//! an editor in [`dap`]. A [`hunt`] finds the first instant at which an expression is true.

#![warn(missing_docs)]

mod breakpoints;
mod call_stack;
mod cause;
pub mod dap;
pub mod diff;
pub mod hunt;
pub mod listed;
pub mod processor;
mod selection;
pub mod shell;
pub mod stepping;
mod symbols;
pub mod traces;
mod views;

use flatsat_executive::Settings;
use flatsat_validate::Testbed;
use rhai::Engine;

/// Makes a simulation whose scripts have every function: those of validation and of debugging.
pub fn testbed(settings: Settings) -> Testbed {
    Testbed::new(settings, register)
}

/// Registers the script functions of debugging.
pub fn register(engine: &mut Engine) {
    breakpoints::register(engine);
    call_stack::register(engine);
    cause::register(engine);
    shell::register(engine);
    stepping::register(engine);
    symbols::register(engine);
    traces::register(engine);
    views::register(engine);
}
