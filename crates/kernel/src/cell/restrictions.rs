//! What keeps a memory from storing what is written to it: write protection, and stuck bits.
//!
//! Both are in the state that the kernel keeps for the memory, and both set the trap flag
//! [`RESTRICTED`], which sends writes through the slow path. Reads need no check, because the
//! contents always hold a stuck bit at its level.
//!
//! A *cell* is a group of elements that one thread runs together, and `local` is an element's
//! position in it. A *unit* is what one address holds: a byte or a 16-bit word.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::{CellPlan, CellState, KeptState, LocalId};
use crate::addresses::Addresses;
use crate::health::Restart;
use crate::memory::flags::{FlagChange, RESTRICTED};

/// One bit of a memory's units that keeps its level at some addresses, whatever is written there.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct StuckBit {
    /// The bit's number, where 0 is the lowest.
    pub bit: u8,
    /// Whether it is stuck at 1.
    pub level: bool,
    /// The restart of the memory that frees it, if any does.
    pub cleared_by: Option<Restart>,
    /// The memory's own addresses at which it is stuck.
    pub addresses: Addresses,
}

impl StuckBit {
    /// `unit` with this bit at its level.
    pub(crate) fn force(&self, unit: u16) -> u16 {
        let mask = 1_u16.unbounded_shl(self.bit.into());
        if self.level {
            unit | mask
        } else {
            unit & !mask
        }
    }

    /// A memory has one entry for each value of this key, in its order. So the same stuck bits give
    /// the same digest, in whatever order they came.
    fn key(&self) -> (u8, bool, Option<Restart>) {
        (self.bit, self.level, self.cleared_by)
    }
}

impl KeptState {
    /// Whether any of a memory's `addresses` refuses writes.
    pub fn is_protected(&self, addresses: Range<u32>) -> bool {
        let overlaps =
            |range: &Range<u32>| range.start.max(addresses.start) < range.end.min(addresses.end);
        self.protected.iter().any(overlaps)
    }

    /// What a memory holds at `address` once `unit` has been written there.
    pub fn with_stuck_bits(&self, address: u32, mut unit: u16) -> u16 {
        for stuck in &self.stuck_bits {
            if stuck.addresses.contains(address) {
                unit = stuck.force(unit);
            }
        }
        unit
    }

    /// Frees a bit at some addresses.
    pub fn release_bit(&mut self, bit: u8, addresses: &Addresses) {
        for stuck in &mut self.stuck_bits {
            if stuck.bit == bit {
                stuck.addresses = stuck.addresses.without(addresses);
            }
        }
        self.stuck_bits
            .retain(|stuck| !stuck.addresses.ranges().is_empty());
    }

    /// Adds a stuck bit, in the place of any that is the same bit at the same addresses.
    pub fn stick_bit(&mut self, stuck: StuckBit) {
        self.release_bit(stuck.bit, &stuck.addresses);
        let entries = &mut self.stuck_bits;
        match entries.binary_search_by_key(&stuck.key(), StuckBit::key) {
            Ok(position) => {
                entries[position].addresses = entries[position].addresses.with(&stuck.addresses);
            }
            Err(position) => entries.insert(position, stuck),
        }
    }
}

impl CellState {
    /// Makes `ranges` the only addresses of a memory that refuse writes.
    pub fn protect(&mut self, plan: &CellPlan, local: LocalId, ranges: Vec<Range<u32>>) {
        self.change_restrictions(plan, local, |kept| kept.protected = ranges);
    }

    /// Frees the stuck bits of a memory that this kind of restart is marked to clear.
    pub fn clear_stuck_bits(&mut self, plan: &CellPlan, local: LocalId, restart: Restart) {
        if self.instances[local].kept.stuck_bits.is_empty() {
            return;
        }
        // A power cycle also clears whatever a reset does.
        let is_cleared = |stuck: &StuckBit| {
            stuck.cleared_by == Some(restart) || stuck.cleared_by == Some(Restart::Reset)
        };
        self.change_restrictions(plan, local, |kept| {
            kept.stuck_bits.retain(|stuck| !is_cleared(stuck));
        });
    }

    /// Makes a `change` to a memory's protection or stuck bits, and makes the trap flags match.
    pub fn change_restrictions(
        &mut self,
        plan: &CellPlan,
        local: LocalId,
        change: impl FnOnce(&mut KeptState),
    ) {
        self.flag_restrictions(plan, local, FlagChange::Clear(RESTRICTED));
        change(&mut self.instances[local].kept);
        self.flag_restrictions(plan, local, FlagChange::Set(RESTRICTED));
    }

    /// Changes the trap flags of all the addresses of a memory that have a restriction.
    pub(super) fn flag_restrictions(
        &mut self,
        plan: &CellPlan,
        local: LocalId,
        change: FlagChange,
    ) {
        let Some(contents) = plan.elements[local].contents else {
            return;
        };
        let kept = &self.instances[local].kept;
        let stuck_bits = kept.stuck_bits.iter();
        let stuck_ranges = stuck_bits.flat_map(|stuck| stuck.addresses.ranges());
        for range in kept.protected.iter().chain(stuck_ranges) {
            let addresses = range.start as usize..range.end as usize;
            self.memory.change_flags(contents, addresses, change);
        }
    }
}
