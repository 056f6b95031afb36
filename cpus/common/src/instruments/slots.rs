//! The counters of translated code, which is a processor's code compiled to the host's.
//!
//! Translated code does not count each instruction. It counts *paths*: runs of instructions that
//! it enters only at the start. A *slot* is one number in an array, to which the code adds. The
//! [`SlotTable`] says what each slot stands for, so that the counts of single instructions can be
//! worked out when they are asked for.

use std::collections::HashMap;

use super::table::Counts;

/// The position of the slot that holds the address of the last instruction that was counted.
pub const LAST_ADDRESS_SLOT: usize = 0;

/// The position of the slot that holds the fraction of a nanosecond at which the next instruction
/// starts, as the numerator over [`super::CycleTime::denominator`].
pub const REMAINDER_SLOT: usize = 1;

/// How many slots have fixed positions, as the two above do. They come before those of the table.
pub(super) const FIXED_SLOTS: usize = 2;

/// A program that keeps rewriting itself could have ever more paths. Once a table has this many
/// slots, no more code is translated.
const MAX_SLOTS: usize = 1 << 18;

/// What a slot counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Slot {
    /// How often a path has been run from its start, and has then ended.
    Path {
        /// The position of the slot of the same path without its last instruction. It is `None` for
        /// a path of one instruction.
        before: Option<usize>,
        /// The address of the last instruction.
        address: u32,
        /// Whether that instruction is a conditional branch that is known to jump on this path.
        jumps: bool,
    },
    /// How often the conditional branch at this address has jumped to an address that it computed.
    Jumps(u32),
    /// The nanoseconds of the instructions from this address on, within one section.
    Time(u32),
}

/// The meanings of the slots. It only grows, so a slot keeps its position.
#[derive(Default)]
pub struct SlotTable {
    slots: Vec<Slot>,
    positions: HashMap<Slot, usize>,
}

impl SlotTable {
    /// The position of a slot in the array. A slot that is new is added.
    pub fn position(&mut self, slot: Slot) -> usize {
        *self.positions.entry(slot).or_insert_with(|| {
            self.slots.push(slot);
            FIXED_SLOTS + self.slots.len() - 1
        })
    }

    /// The length that the array must have.
    pub fn array_length(&self) -> usize {
        FIXED_SLOTS + self.slots.len()
    }

    /// Whether the table is so large that no more code should be translated.
    pub fn is_full(&self) -> bool {
        self.slots.len() >= MAX_SLOTS
    }

    /// Adds to `counts` what the `array` of slots has counted.
    pub(super) fn add_to(&self, array: &[u64], counts: &mut Counts) {
        let mut amounts = array.to_vec();
        // A path comes after the shorter paths that it starts with. Going backwards, its runs are
        // therefore passed on to those before they are read.
        for position in (FIXED_SLOTS..amounts.len()).rev() {
            let amount = amounts[position];
            if amount == 0 {
                continue;
            }
            let slot = self.slots[position - FIXED_SLOTS];
            let (Slot::Path { address, .. } | Slot::Jumps(address) | Slot::Time(address)) = slot;
            let mut count = super::Count::default();
            match slot {
                Slot::Path { before, jumps, .. } => {
                    count.runs = amount;
                    if jumps {
                        count.jumps = amount;
                    }
                    if let Some(before) = before {
                        amounts[before] += amount;
                    }
                }
                Slot::Jumps(_) => count.jumps = amount,
                Slot::Time(_) => count.time = amount,
            }
            *counts.entry(address).or_default() += count;
        }
    }
}
