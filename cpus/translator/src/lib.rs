//! Translates a processor's hot code to host code, with every bit and cycle as its interpreter has
//! them.
//!
//! The emulated processor is the *guest*, and a [`Translator`] runs a [`Guest`] on its [`Memory`].
//! The translator interprets cold code. It traces hot code to learn which paths it takes, and
//! compiles the instructions on those paths, loops and calls included, into one host function: a
//! *region*. The guest describes each instruction through an [`Emitter`].
//!
//! Whatever is rare is left to the interpreter: the region ends with the state as it was before
//! that instruction. Some accesses *trap*, such as those to a device or a watched address. Neither
//! a region nor the interpreter can make them, so the run ends and the caller takes over.

#![warn(missing_docs)]

mod cache;
mod compile;
mod emitter;
mod guest;
mod host;
mod memory;
mod plan;
mod run;
mod thresholds;
mod value;

pub use emitter::{ByteOrder, Emitter};
pub use guest::{Guest, GuestAddress, GuestPointers};
pub use host::SharedCode;
pub use memory::{Memory, PAGE_BITS, PAGE_COUNT, PageTables, PagedMemory, Unit, Window};
pub use run::{CompileReport, RunReport, Translator};
pub use thresholds::Thresholds;
pub use value::{Operand, Val, Width};
