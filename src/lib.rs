//! Flatsat is a bit-level, parallel emulator of spacecraft data systems.
//!
//! This library is for Rust programs that add kinds of element of their own.
//!
//! | To | Use |
//! |---|---|
//! | write a kind of element, and run a craft with no script | [`kernel`] and [`built_in_kinds`] |
//! | make the kind a processor that loaders and debuggers understand | [`cpu`] and [`processor`] |
//! | make the kind a bus that traces and breakpoints understand | [`bus`] |
//! | let elements that scripts define be on that bus | [`scripted_port`] |
//! | run Rhai scripts that use the kind | [`simulate`] |
//! | validate a sequence on a craft that has the kind, and read the report | [`validate`] |
//! | build the whole `flatsat` command line with the kind added | [`cli::main`] |
//!
//! ```
//! use std::path::Path;
//!
//! let script = r#"
//!     create("ram", "ram", #{ size: 256 });
//!     poke("ram.data[3]", 42);
//!     run_for("2 s");
//! "#;
//! let settings = flatsat::settings(flatsat::built_in_kinds());
//! let byte = flatsat::simulate(settings, |simulation| {
//!     simulation.run_source(Path::new("craft.rhai"), script)?;
//!     let craft = &simulation.craft;
//!     Ok(craft.machine.peek(craft.handle("ram.data[3]")?))
//! })?;
//! assert_eq!(byte.integer(), 42);
//! # Ok::<(), flatsat::Error>(())
//! ```
//!
//! The manual's page on embedding, `docs/embedding.md`, goes through the programs in `examples/`.

#![warn(missing_docs)]

mod built_in_files;
pub mod cli;
mod embedding;

#[cfg(any(test, fuzzing))]
#[doc(hidden)]
pub mod fuzzing;

pub use flatsat_base::{Error, Problem, Result, SourceLocation};
pub use flatsat_cpu_common as cpu;
pub use flatsat_elements::{built_in_kinds, bus_protocol as bus, processor, scripted_port};
pub use flatsat_executive::{Console, Craft, Environment, Notice, Settings, Simulation};
pub use flatsat_formats::date::Date;
pub use flatsat_kernel as kernel;
pub use flatsat_validate::{FlightSpec, Jitter, report};

pub use self::embedding::{settings, simulate, validate};
