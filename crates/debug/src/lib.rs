//! Debugging: breakpoints, stepping, hunts, traces and comparisons, on the executive's lookouts and history.

mod breakpoints;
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

use rhai::Engine;

use flatsat_executive::Settings;
use flatsat_validate::Testbed;

/// A simulation with every script function.
pub fn testbed(settings: Settings) -> Testbed {
    Testbed::new(settings, register)
}

/// Registers the script functions of debugging.
pub fn register(engine: &mut Engine) {
    let parts = [
        breakpoints::register,
        cause::register,
        shell::register,
        stepping::register,
        symbols::register,
        traces::register,
        views::register,
    ];
    parts.iter().for_each(|register| register(engine));
}
