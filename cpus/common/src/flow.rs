//! What comes of following a program's jumps and calls, to tell its instructions from its data.
//!
//! A *unit* is what one address holds: a byte, or a 16-bit word.

use std::collections::{BTreeMap, BTreeSet};

/// Gives the unit of a program at a logical address, or `None` where nothing was loaded.
pub type ProgramReader<'a> = &'a dyn Fn(u32) -> Option<u16>;

/// The instructions that can be reached from a program's entry points.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct FoundCode {
    /// The length of each instruction, by its address.
    pub instructions: BTreeMap<u32, u32>,
    /// The addresses of the jumps and calls whose destination is known only when they run, or lies
    /// outside the program.
    pub unfollowed: BTreeSet<u32>,
}
