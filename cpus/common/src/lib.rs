//! What Flatsat's processor cores and assemblers share.

pub mod assembler;
mod segment;

pub use segment::{Segment, SegmentBuilder};
