//! Flatsat is a bit-level, parallel emulator of spacecraft data systems.

mod error;
mod files;

mod formats;

#[doc(hidden)]
pub mod cli;

pub use error::{Error, Place, Problem, Result};
