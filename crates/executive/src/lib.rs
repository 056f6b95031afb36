//! The executive: Rhai scripts that build a craft, run it, and watch it.
//!
//! A [`Simulation`] owns a [`Craft`], the script engine, the craft's history and any flight. The
//! craft is the model of a spacecraft, made of *elements* such as processors and memories. Its
//! *history* lets it go back in time. A *flight* is a run of the craft in which a sequence of
//! commands is delivered and rules are checked. [`run_in_legs`] runs a flight to its end in
//! stretches of time, each called a [`Leg`].
//!
//! ```
//! use std::path::Path;
//! use std::sync::Arc;
//!
//! use flatsat_executive::{Console, Environment, Notice, Settings, Simulation};
//!
//! struct Terminal;
//!
//! impl Console for Terminal {
//!     fn print(&self, line: &str) {
//!         println!("{line}");
//!     }
//!
//!     fn notice(&self, notice: Notice) {
//!         eprintln!("{notice}");
//!     }
//! }
//!
//! let environment = Environment::new(Arc::new(Terminal));
//! let mut simulation = Simulation::new(Settings::new(environment), |_engine| {});
//! let script = r#"create("ram", "ram", #{ size: 256, width: 8 }); run_for("2 s");"#;
//! simulation.run_source(Path::new("craft.rhai"), script)?;
//! assert_eq!(simulation.now(), 2_000_000_000);
//! # Ok::<(), flatsat_base::Error>(())
//! ```
//!
//! A program adds its own kinds of element through the [`Environment`], and its own script
//! functions with the help of [`with_simulation`]. It observes a run through [`subscriptions`].

#![warn(missing_docs)]

mod assemblies;
pub mod board;
mod building;
mod buses;
mod caller;
pub mod checkpoint;
mod craft;
mod events;
pub mod failures;
mod history;
pub mod listing;
mod loading;
mod logging;
mod recording;
mod repetition;
mod scripted;
mod scripting;
mod simulation;
pub mod subscriptions;
pub mod symbols;
pub mod traces;

// Tests that random crafts give the same result whatever the threads, schedule and engine.
#[cfg(test)]
mod one_answer;

pub use caller::{
    Caller, caller_instant, current_caller, halt_quietly, pause_run, with_simulation, with_values,
};
pub use craft::Craft;
pub use events::Events;
pub use history::{
    DEFAULT_BUDGET, DEFAULT_PERIOD, GivenInput, InputSource, InstantReplay, LastChange,
    Observation, Past, Poke, Writer,
};
pub use loading::load_image;
pub use logging::{LogLevel, set_log_level};
pub use recording::{CommandEnd, Recordings};
pub use scripting::convert::{
    duration, duration_with_unit, from_json, paths, to_data, to_json, to_value,
};
pub use scripting::limits::STACK_SIZES;
pub use scripting::{
    CRAFT_FILE, Callback, Fields, InterpretedFunction, InterpretedFunctions, Obstacle, Origin,
    ScriptResult, Scripts, Workspace, beside_script, built_in_crafts, calling_line, calling_script,
    craft_beside, craft_name, craft_path, fits_as_text, throw, throwing,
};
pub use simulation::driver::{Checks, DriverHandle, SequenceDriver};
pub use simulation::peers::CosimPeers;
pub use simulation::{
    Console, Environment, HistoryLoss, Leg, Notice, Notices, RunFailure, RunOutcome, STEP_LIMIT,
    Settings, Simulation, StepGoal, Supervisor, TimeZero, run_in_legs,
};
