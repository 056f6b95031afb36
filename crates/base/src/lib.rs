//! What every part of Flatsat needs: errors with their source locations, simulated time, and the
//! reading and writing of users' files.

#![warn(missing_docs)]

mod error;
pub mod files;
pub mod time;

pub use error::{Error, ErrorCause, MAX_PROBLEMS, Problem, Result, SourceLocation};
