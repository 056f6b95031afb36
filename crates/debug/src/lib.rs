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

use std::sync::Arc;

use rhai::Engine;

use flatsat_executive::{Executive, Host, Settings};

/// An executive with every script function.
pub fn executive(settings: Settings) -> Executive {
    Executive::new(settings, |engine, host| {
        flatsat_validate::register(engine, host);
        register(engine, host);
    })
}

/// Registers the script functions of debugging.
pub fn register(engine: &mut Engine, host: &Arc<Host>) {
    let parts = [
        breakpoints::register,
        cause::register,
        shell::register,
        stepping::register,
        symbols::register,
        traces::register,
        views::register,
    ];
    parts.iter().for_each(|register| register(engine, host));
}
