//! The hash table in which translated code looks up the target of a jump.
//!
//! A *region* is a host function that has been compiled from the emulated program, and its
//! *entries* are the guest addresses at which it can be started. The table holds the entries that
//! have been used since it was last cleared. It is cleared whenever a region may be out of date, so
//! no region ever has to be unlinked from those that jump to it.
//!
//! Generated code searches the table just as [`JumpTable::get`] does.

use crate::cache::RegionId;
use crate::guest::GuestAddress;

/// The address in a slot that is not in use. No guest address has its top bit set.
pub(crate) const VACANT: GuestAddress = u64::MAX;

// The search for an address starts at the slot numbered `address * HASH_FACTOR >> HASH_SHIFT`,
// modulo the number of slots. The factor is 2^64 divided by the golden ratio.
pub(crate) const HASH_FACTOR: u64 = 0x9E37_79B9_7F4A_7C15;
pub(crate) const HASH_SHIFT: u32 = 40;

const INITIAL_SLOTS: usize = 64;

/// The table has at least this many slots for each one in use, so that most searches end at once.
const SLOTS_PER_ENTRY: usize = 8;

/// One entry of a region.
#[derive(Clone, Copy)]
#[repr(C)]
pub(crate) struct Slot {
    pub address: GuestAddress,
    /// The host's address of the region's function.
    pub function: u64,
    /// The fuel that must be left for the region to be started here. See [`crate::call`].
    pub fuel_needed: i64,
    /// The position of the entry among those of its region.
    pub entry: u32,
    pub region: RegionId,
}

const VACANT_SLOT: Slot = Slot {
    address: VACANT,
    function: 0,
    fuel_needed: 0,
    entry: 0,
    region: 0,
};

pub(crate) struct JumpTable {
    /// Their number is a power of two.
    slots: Vec<Slot>,
    /// The positions of the slots in use, so that clearing a large table costs little.
    used_positions: Vec<usize>,
}

impl Default for JumpTable {
    fn default() -> Self {
        Self::with_slots(INITIAL_SLOTS)
    }
}

impl JumpTable {
    fn with_slots(count: usize) -> Self {
        Self {
            slots: vec![VACANT_SLOT; count],
            used_positions: Vec::new(),
        }
    }

    #[inline]
    pub fn slots(&self) -> &[Slot] {
        &self.slots
    }

    #[inline]
    pub fn get(&self, address: GuestAddress) -> Option<Slot> {
        let slot = self.slots[self.position_of(address)];
        (slot.address == address).then_some(slot)
    }

    /// The position of the slot that has the address, or else of the vacant one where it belongs.
    #[inline]
    fn position_of(&self, address: GuestAddress) -> usize {
        let mask = self.slots.len() - 1;
        let mut position = (address.wrapping_mul(HASH_FACTOR) >> HASH_SHIFT) as usize & mask;
        while self.slots[position].address != address && self.slots[position].address != VACANT {
            position = (position + 1) & mask;
        }
        position
    }

    /// Adds a slot whose address the table does not have yet.
    pub fn insert(&mut self, slot: Slot) {
        if SLOTS_PER_ENTRY * self.used_positions.len() >= self.slots.len() {
            let larger = Self::with_slots(2 * self.slots.len());
            let old = std::mem::replace(self, larger);
            for position in old.used_positions {
                self.insert(old.slots[position]);
            }
        }
        let position = self.position_of(slot.address);
        self.slots[position] = slot;
        self.used_positions.push(position);
    }

    pub fn clear(&mut self) {
        for position in self.used_positions.drain(..) {
            self.slots[position] = VACANT_SLOT;
        }
    }
}
