//! Flatsat is a bit-level, parallel emulator of spacecraft data systems.

mod built_in_files;

#[doc(hidden)]
pub mod cli;

#[cfg(any(test, fuzzing))]
#[doc(hidden)]
pub mod fuzzing;

pub use flatsat_base::{Error, Problem, Result, SourceLocation};
pub use flatsat_elements::built_in_kinds;
pub use flatsat_kernel as kernel;
