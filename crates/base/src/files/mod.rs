//! Reads users' files and the built-in ones, and writes results so that none is left half written.
//!
//! A path that begins with [`BUILT_IN`] names a file that is compiled into the program. Every read
//! and write here reports to the [`guard`], which keeps a command from overwriting its own inputs.

pub mod built_in;
pub mod guard;
mod identity;
mod paths;
mod read;
mod superseded;
mod write;

pub use self::paths::{beside, can_be_read_twice, sequences_in, tidy};
pub use self::read::{
    MAX_FILE_SIZE, cannot_read, decode_text, first_bytes, hexadecimal, read_bytes, read_text,
    read_working_file, sha256, sha256_of,
};
pub use self::write::{Destination, cannot_write, write};

/// The folder under which the built-in files appear, as in `built-in:/scripts/galileo/craft.rhai`.
pub const BUILT_IN: &str = "built-in:";

/// Advice for an error about a craft that has changed since a checkpoint or a log was made on it.
pub const EARLIER_CRAFT: &str = "If that was a built-in craft, `flatsat init DIR --from CRAFT` \
                                 of the release that made it gives the earlier craft";
