//! Tests that every *engine*, which is a way to run a processor's code, gives the answers of the
//! plain interpreter.
//!
//! The translator compiles code that runs often to host code, and jumps over loops that only wait.
//! The *eager* engine is the translator, set to compile code the first time that it runs.

mod crafts;
#[cfg(feature = "translator")]
mod devices;
mod machine_pair;
mod polling;
#[cfg(feature = "translator")]
mod random;
#[cfg(feature = "translator")]
mod rewriting;
