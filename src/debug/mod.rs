//! Debugging: breakpoints, stepping, hunts, traces and comparisons, on the executive's lookouts and history.

pub mod breakpoints;
mod cause;
pub mod dap;
pub mod diff;
pub mod hunt;
pub mod processor;
pub mod stepping;
mod symbols;
pub mod traces;
pub mod views;

use std::sync::Arc;

use rhai::Engine;

pub use self::cause::exact_seconds;
use crate::executive::Host;

/// Registers the script functions of debugging.
pub fn register(engine: &mut Engine, host: &Arc<Host>) {
    let parts = [
        breakpoints::register,
        cause::register,
        stepping::register,
        symbols::register,
        traces::register,
        views::register,
    ];
    parts.iter().for_each(|register| register(engine, host));
}
