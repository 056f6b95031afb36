//! Translates a processor's hot code to the host's, with every bit and every cycle as its interpreter has them.
//!
//! A [`Translator`] runs a [`Guest`]. It interprets cold code, traces hot code to learn its paths, and compiles the
//! **region** that those paths make, loops and calls included. Whatever is rare or needs the board is left to the
//! interpreter: the region is left with the state as it was before that instruction.

mod cache;
mod compile;
mod driver;
mod emitter;
mod guest;
mod host;
mod plan;
mod value;

pub use driver::{Compiled, Patience, Tally, Translator};
pub use emitter::Emitter;
pub use guest::{Guest, Place, Unit, Window};
pub use host::share_code;
pub use value::{Val, Width};
