//! What Flatsat's processor cores share.
//!
//! The [`Architecture`] trait is all that loaders, debuggers and traces know of a processor. The
//! rest of the crate is what an architecture is built from: program images as [`Segment`]s, an
//! [`assembler`], a [`disassembler`], the tracking of [`calls`], and the following of a program's
//! [`flow`]. The [`instruments`] let a core be watched at nearly its full speed.

#![warn(missing_docs)]

mod architecture;
pub mod assembler;
mod board;
pub mod calls;
pub mod disassembler;
pub mod flow;
pub mod instruments;
mod segment;

pub use architecture::{Architecture, ByteOrder, Reference, Registers};
pub use board::{Board, StopFlag};
pub use segment::{Segment, SegmentBuilder};
