//! What Flatsat's processor cores and assemblers share.

pub mod assembler;
pub mod disassembler;
mod segment;

pub use segment::{Segment, SegmentBuilder};
