//! Translates a processor's hot code to host code, with every bit and cycle as its interpreter has
//! them.
//!
//! The emulated processor is the *guest*, and a [`Translator`] runs a [`Guest`] on its [`Memory`].
//! The translator interprets cold code, and samples it to learn which instructions are hot. It
//! compiles those, loops and calls included, into host functions called *regions*. A region can be
//! entered at several addresses, and jumps straight to other regions. The guest describes each
//! instruction through an [`Emitter`].
//!
//! Whatever is rare is left to the interpreter: the region ends with the state as it was before
//! that instruction. Some accesses *trap*, such as those to a device or a watched address. A region
//! may ask the memory's owner to make such an access, as a [`PortAccess`]. The interpreter cannot,
//! so the run then ends and the caller takes over.

#![warn(missing_docs)]

mod assumptions;
mod background;
mod budget;
mod cache;
mod call;
mod compile;
mod compiler;
mod emitter;
mod guest;
mod host;
mod instrumented;
mod jump_table;
mod memory;
mod plan;
mod port;
mod profile;
mod run;
mod thresholds;
mod value;

pub use compiler::{CompileOptions, CompileReport};
pub use emitter::{ByteOrder, Emitter};
pub use guest::{Guest, GuestAddress, GuestPointers};
pub use host::SharedCode;
pub use instrumented::Watchable;
pub use memory::{
    Flat, Memory, PAGE_BITS, PAGE_COUNT, PageTables, PagedMemory, Unit, Window, WindowedMemory,
};
pub use port::{LineLevel, PortAccess, PortReply, Space};
pub use run::{RunReport, Translator};
pub use thresholds::Thresholds;
pub use value::{Operand, Val, Width};
