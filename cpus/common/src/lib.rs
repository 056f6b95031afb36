//! What Flatsat's processor cores share.
//!
//! The [`Architecture`] trait is all that loaders, debuggers and traces know of a processor. The
//! rest of the crate is what an architecture is built from: program images as [`Segment`]s, an
//! [`assembler`], a [`disassembler`], and the tracking of [`calls`].

#![warn(missing_docs)]

mod architecture;
pub mod assembler;
mod board;
pub mod calls;
pub mod disassembler;
mod segment;

pub use architecture::{Architecture, ByteOrder, Reference, Registers};
pub use board::{Board, StopFlag};
pub use segment::{Segment, SegmentBuilder};
