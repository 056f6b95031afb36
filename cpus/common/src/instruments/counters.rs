//! The counters of one processor's instructions, for coverage and profiles.
//!
//! An interpreter adds to a table by address. *Translated* code, which has been compiled to the
//! host's, adds to an array of *slots*. Both count an instruction as if the next one followed it at
//! once. Whoever owns the counters corrects that where something comes between, such as a wait.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::Executed;
use super::slots::{FIXED_SLOTS, LAST_ADDRESS_SLOT, REMAINDER_SLOT, SlotTable};
use super::table::{Count, CountTable, Counts};

/// What the slot of the last address holds while no instruction has been counted.
const NO_ADDRESS: u64 = u64::MAX;

/// What is to be counted, besides how often each instruction runs.
#[derive(Clone, Debug, Default)]
pub struct CountingPlan {
    /// For the address of each conditional branch, the address that comes next if the branch is not
    /// taken. The jumps of these instructions are counted.
    pub branches: BTreeMap<u32, u32>,
    /// If time is to be counted: the first address of each *section*, such as a routine. Only the
    /// sum of the times in a section is exact, which lets translated code add less often.
    pub sections: Option<BTreeSet<u32>>,
}

impl CountingPlan {
    /// A section also starts at each multiple of this number of addresses.
    pub const LONGEST_SECTION: u32 = 256;

    /// The first address of the section that `address` is in.
    pub fn start_of_section(&self, address: u32) -> u32 {
        let block_start = address - address % Self::LONGEST_SECTION;
        let starts = self.sections.as_ref();
        let start = starts.and_then(|starts| starts.range(block_start..=address).next_back());
        start.copied().unwrap_or(block_start)
    }

    /// Makes this plan count all that `other` does too.
    pub fn include(&mut self, other: &Self) {
        self.branches.extend(&other.branches);
        if let Some(sections) = &other.sections {
            self.sections.get_or_insert_default().extend(sections);
        }
    }
}

/// The length of a processor's cycle in nanoseconds, as a fraction.
///
/// The instant of an instruction is rounded down to a whole nanosecond. So its time depends on the
/// fraction at which it starts, which is called the *remainder*.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CycleTime {
    /// The fraction's numerator.
    pub numerator: u128,
    /// The fraction's denominator.
    pub denominator: u64,
}

impl CycleTime {
    /// The whole nanoseconds in some cycles that start at `remainder`, which is then moved to their
    /// end.
    #[inline]
    pub fn advance(self, cycles: u64, remainder: &mut u64) -> u64 {
        let total = u128::from(*remainder) + u128::from(cycles) * self.numerator;
        // Dividing 128 bits is slow, so it is done only where 64 do not hold the number.
        if let Ok(total) = u64::try_from(total) {
            *remainder = total % self.denominator;
            return total / self.denominator;
        }
        *remainder = (total % u128::from(self.denominator)) as u64;
        (total / u128::from(self.denominator)) as u64
    }
}

/// The counters of one processor. A clone counts on by itself.
#[derive(Clone)]
pub struct Counters {
    plan: Arc<CountingPlan>,
    table: CountTable,
    /// Clones share this, because they share their translated code.
    slot_table: Arc<Mutex<SlotTable>>,
    slots: Vec<u64>,
    /// This is `None` unless time is being counted.
    cycle_time: Option<CycleTime>,
}

impl Counters {
    /// Counters that stand at zero.
    pub fn new(plan: CountingPlan) -> Self {
        let mut slots = vec![0; FIXED_SLOTS];
        slots[LAST_ADDRESS_SLOT] = NO_ADDRESS;
        Self {
            plan: Arc::new(plan),
            table: CountTable::default(),
            slot_table: Arc::default(),
            slots,
            cycle_time: None,
        }
    }

    /// What is counted. Two counters have the same `Arc` only if one is a clone of the other.
    #[inline]
    pub fn plan(&self) -> &Arc<CountingPlan> {
        &self.plan
    }

    /// Whether the plan asks for time to be counted.
    #[inline]
    pub fn counts_time(&self) -> bool {
        self.plan.sections.is_some()
    }

    /// If time is counted, this must be called before each run of instructions, with the remainder
    /// at which the first starts.
    #[inline]
    pub fn set_clock(&mut self, cycle_time: CycleTime, remainder: u64) {
        self.cycle_time = Some(cycle_time);
        self.slots[REMAINDER_SLOT] = remainder;
    }

    /// The length of a cycle, if time is being counted.
    #[inline]
    pub fn cycle_time(&self) -> Option<CycleTime> {
        self.cycle_time
    }

    #[inline(always)]
    pub(super) fn count(&mut self, executed: Executed) {
        let entry = self.table.entry(executed.address, &self.plan.branches);
        entry.count.runs += 1;
        if let Some(straight_on) = entry.straight_on {
            let has_jumped = executed.next_address != straight_on;
            entry.count.jumps = entry.count.jumps.wrapping_add(has_jumped.into());
        }
        if let Some(cycle_time) = self.cycle_time {
            let time = cycle_time.advance(executed.cycles, &mut self.slots[REMAINDER_SLOT]);
            entry.count.time = entry.count.time.wrapping_add(time);
        }
        self.slots[LAST_ADDRESS_SLOT] = executed.address.into();
    }

    /// Adds to the count of the instruction at an address.
    #[inline]
    pub fn add(&mut self, address: u32, count: Count) {
        self.table.entry(address, &self.plan.branches).count += count;
    }

    /// Whether the instruction at `address` is a conditional branch, and has jumped if it has led
    /// to `destination`.
    #[inline]
    pub fn is_jump(&mut self, address: u32, destination: u32) -> bool {
        let straight_on = self.table.entry(address, &self.plan.branches).straight_on;
        straight_on.is_some_and(|straight_on| straight_on != destination)
    }

    /// The address of the last instruction that was counted since this was last called, if any was.
    #[inline]
    pub fn take_last_address(&mut self) -> Option<u32> {
        let address = std::mem::replace(&mut self.slots[LAST_ADDRESS_SLOT], NO_ADDRESS);
        address.try_into().ok()
    }

    /// For a translator: says that its code has counted some instructions. That code need not have
    /// noted the last one's address if the next instruction is sure to follow at once, as the
    /// address is then never used.
    #[inline]
    pub fn note_counted_instructions(&mut self) {
        if self.slots[LAST_ADDRESS_SLOT] == NO_ADDRESS {
            self.slots[LAST_ADDRESS_SLOT] = 0;
        }
    }

    /// For a translator: the meanings of the slots.
    pub fn slot_table(&self) -> &Arc<Mutex<SlotTable>> {
        &self.slot_table
    }

    /// For a translator: the array of slots, with at least `length` of them.
    #[inline]
    pub fn slots(&mut self, length: usize) -> &mut [u64] {
        if self.slots.len() < length {
            self.slots.resize(length, 0);
        }
        &mut self.slots
    }

    fn lock_slot_table(&self) -> MutexGuard<'_, SlotTable> {
        let locked = self.slot_table.lock();
        locked.unwrap_or_else(PoisonError::into_inner)
    }

    /// Adds all that has been counted to `counts`.
    pub fn add_to(&self, counts: &mut Counts) {
        self.table.add_to(counts);
        self.lock_slot_table().add_to(&self.slots, counts);
    }
}
