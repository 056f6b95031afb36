//! The translator and the jump over polling loops, held to the interpreter.

mod board;
mod crafts;
mod polling;
#[cfg(feature = "translator")]
mod random;
#[cfg(feature = "translator")]
mod rewriting;
