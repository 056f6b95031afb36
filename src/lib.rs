//! Flatsat is a bit-level, parallel emulator of spacecraft data systems.

mod error;
mod files;

pub mod kernel;

mod formats;

mod dynamics;

mod elements;

mod executive;

mod validate;

mod debug;

mod ground;

#[cfg(feature = "links")]
mod cosim;

mod campaign;

#[cfg(feature = "console")]
mod console;

#[doc(hidden)]
pub mod cli;

#[cfg(any(test, fuzzing))]
#[doc(hidden)]
pub mod fuzzing;

pub use elements::built_in_kinds;
pub use error::{Error, Place, Problem, Result};
