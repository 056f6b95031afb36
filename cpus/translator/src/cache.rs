//! The compiled regions of one processor, and the guest addresses that they cover.
//!
//! The *guest* is the emulated processor, and a *region* is a host function that has been compiled
//! from its hot code. A region's *entries* are the addresses at which it can be started.
//!
//! The memory has a *stamp*, a number that changes whenever its code or its traps do. A new stamp
//! only clears the jump table, through which all regions are entered. Each region is then checked
//! against memory when it is next needed, and is dropped if its assumptions no longer hold. So the
//! cost of a change to memory does not grow with the amount of translated code.

use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::assumptions::{Assumptions, MemoryFacts};
use crate::call::fuel_for;
use crate::guest::GuestAddress;
use crate::host::Code;
use crate::jump_table::{JumpTable, Slot};
use crate::memory::Memory;

/// The most bytes of host code for one processor. Past this its oldest regions are dropped, and
/// those that are still hot are then compiled again.
const MAX_CODE_BYTES: usize = 16 << 20;

/// The bytes that are counted for a region with no code, so that their number is bounded too.
const EMPTY_REGION_BYTES: usize = 1_024;

/// Regions are numbered in the order in which they are added.
pub(crate) type RegionId = u32;

/// What a region can do for a guest that stands at one of its instructions.
#[derive(Clone, Copy)]
pub(crate) enum Role {
    /// The region can be started here, as its entry of this number, if so many cycles are left.
    Entry { number: u32, cycles_needed: u32 },
    /// The region cannot be started here. Interpreting for so many cycles passes no entry.
    Inside { cycles_to_interpret: u32 },
    /// The instruction cannot be translated.
    Untranslatable,
}

/// One instruction of a region.
pub(crate) struct Instruction {
    pub address: GuestAddress,
    pub role: Role,
    /// Whether an access that traps makes the instruction leave the region, although it could have
    /// been compiled to use a port.
    pub could_use_port: bool,
}

pub(crate) struct Region {
    /// This is `None` if none of the instructions can be translated.
    pub code: Option<Arc<Code>>,
    /// The instructions, in the order of their addresses.
    pub instructions: Vec<Instruction>,
    pub assumptions: Assumptions,
    /// The cache's count of stamps when the assumptions were last found to hold.
    pub checked_at: Option<u64>,
    pub waste: Waste,
}

/// The time that a region has lost, and that compiling it again could save.
#[derive(Default)]
pub(crate) struct Waste {
    /// The time, in the credits of [`crate::thresholds`].
    pub credits: u64,
    /// The regions to which this one has chained, or which have chained to it.
    pub neighbours: Vec<RegionId>,
    /// How often the region's code has been compiled again for that reason.
    pub recompilations: u32,
}

impl Region {
    fn bytes(&self) -> usize {
        match &self.code {
            Some(code) => code.bytes,
            None => EMPTY_REGION_BYTES,
        }
    }

    pub fn instruction(&self, address: GuestAddress) -> Option<&Instruction> {
        let instructions = &self.instructions;
        let position = instructions.binary_search_by_key(&address, |known| known.address);
        Some(&instructions[position.ok()?])
    }
}

/// The newest region that has the instruction at some address.
#[derive(Clone, Copy)]
pub(crate) struct Coverage {
    pub region: RegionId,
    pub role: Role,
}

/// What the cache has for a guest address. See [`Role`].
pub(crate) enum Found {
    Entry(Slot),
    Inside { cycles_to_interpret: u64 },
    Untranslatable,
    Nothing,
}

#[derive(Default)]
pub(crate) struct Cache {
    /// It holds only entries of regions that have been checked under the present stamp.
    jump_table: JumpTable,
    coverage: FxHashMap<GuestAddress, Coverage>,
    regions: BTreeMap<RegionId, Region>,
    next_id: RegionId,
    code_bytes: usize,
    /// The memory's stamp, and the number of stamps that it has had.
    stamp: u64,
    stamp_count: u64,
    /// The number of regions that are yet to be checked under the present stamp.
    unchecked_regions: usize,
    pub memory_facts: MemoryFacts,
}

impl Cache {
    #[inline]
    pub fn jump_table(&self) -> &JumpTable {
        &self.jump_table
    }

    pub fn region(&mut self, id: RegionId) -> Option<&mut Region> {
        self.regions.get_mut(&id)
    }

    #[inline]
    pub fn coverage(&self, address: GuestAddress) -> Option<Coverage> {
        self.coverage.get(&address).copied()
    }

    /// Looks an address up. Any region that it finds is right for the memory as that is now, and so
    /// are all those in the jump table.
    #[inline]
    pub fn find(&mut self, address: GuestAddress, memory: &mut impl Memory) -> Found {
        self.note_stamp(memory);
        match self.jump_table.get(address) {
            Some(slot) => Found::Entry(slot),
            None => self.find_in_regions(address, memory),
        }
    }

    /// Forgets what was known of the memory, if that has changed.
    #[inline]
    pub fn note_stamp(&mut self, memory: &mut impl Memory) {
        let stamp = memory.stamp();
        if self.stamp != stamp {
            self.change_stamp(stamp);
        }
    }

    #[cold]
    fn change_stamp(&mut self, stamp: u64) {
        self.stamp = stamp;
        self.stamp_count += 1;
        self.jump_table.clear();
        self.memory_facts.forget_traps();
        self.unchecked_regions = self.regions.len();
    }

    #[inline(never)]
    fn find_in_regions(&mut self, address: GuestAddress, memory: &mut impl Memory) -> Found {
        let Some(Coverage { region, role }) = self.coverage(address) else {
            return Found::Nothing;
        };
        if self.unchecked_regions > 0 && !self.check(region, memory) {
            self.remove(region);
            return Found::Nothing;
        }
        match role {
            Role::Entry {
                number,
                cycles_needed,
            } => {
                let Some(code) = &self.regions[&region].code else {
                    unreachable!("a region with an entry has code")
                };
                let slot = Slot {
                    address,
                    function: code.function,
                    fuel_needed: fuel_for(cycles_needed.into()),
                    entry: number,
                    region,
                };
                self.jump_table.insert(slot);
                Found::Entry(slot)
            }
            Role::Inside {
                cycles_to_interpret,
            } => Found::Inside {
                cycles_to_interpret: cycles_to_interpret.into(),
            },
            Role::Untranslatable => Found::Untranslatable,
        }
    }

    /// Whether a region's assumptions about memory hold.
    fn check(&mut self, id: RegionId, memory: &mut impl Memory) -> bool {
        let Some(region) = self.regions.get_mut(&id) else {
            return false;
        };
        if region.checked_at != Some(self.stamp_count) {
            if !region.assumptions.check(memory, &mut self.memory_facts) {
                return false;
            }
            region.checked_at = Some(self.stamp_count);
            self.unchecked_regions -= 1;
        }
        true
    }

    /// Adds a region, which takes the place of older ones at each of its instructions.
    pub fn add(&mut self, region: Region) {
        self.code_bytes += region.bytes();
        while self.code_bytes > MAX_CODE_BYTES
            && let Some(&oldest) = self.regions.keys().next()
        {
            self.remove(oldest);
        }
        let id = self.next_id;
        self.next_id = id.wrapping_add(1);
        // An older region can have the same number only if the numbers have wrapped around.
        self.remove(id);
        self.jump_table.clear();
        for instruction in &region.instructions {
            let coverage = Coverage {
                region: id,
                role: instruction.role,
            };
            self.coverage.insert(instruction.address, coverage);
        }
        self.regions.insert(id, region);
        self.unchecked_regions += 1;
    }

    pub fn remove(&mut self, id: RegionId) {
        let Some(region) = self.regions.remove(&id) else {
            return;
        };
        self.jump_table.clear();
        self.code_bytes -= region.bytes();
        if region.checked_at != Some(self.stamp_count) {
            self.unchecked_regions -= 1;
        }
        for instruction in &region.instructions {
            let coverage = self.coverage(instruction.address);
            if coverage.is_some_and(|coverage| coverage.region == id) {
                self.coverage.remove(&instruction.address);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A region with no code, whose one instruction is at `address`.
    fn empty_region(address: GuestAddress) -> Region {
        let instruction = Instruction {
            address,
            role: Role::Untranslatable,
            could_use_port: false,
        };
        Region {
            code: None,
            instructions: vec![instruction],
            assumptions: Assumptions::default(),
            checked_at: None,
            waste: Waste::default(),
        }
    }

    #[test]
    fn a_full_cache_drops_only_its_oldest_regions() {
        let capacity = (MAX_CODE_BYTES / EMPTY_REGION_BYTES) as u64;
        let excess = 10;
        let mut cache = Cache::default();
        for address in 0..capacity + excess {
            cache.add(empty_region(address));
        }
        for address in 0..capacity + excess {
            assert_eq!(cache.coverage(address).is_some(), address >= excess);
        }
    }
}
