//! Emits the code with which a region counts its instructions, and the time that they take.
//!
//! A *region* is a host function that has been compiled from the emulated program. A *path* is a run
//! of its instructions from a point at which several ways meet, to the next such point or to an
//! exit. It is known when compiling, so one addition at its end counts all its instructions. The
//! numbers that are added to are called *slots*.
//!
//! Time is added once for each *stretch*: the part of a path that lies in one section of the
//! program, such as a routine.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use flatsat_cpu_common::instruments::{
    Counters, CountingPlan, CycleTime, LAST_ADDRESS_SLOT, REMAINDER_SLOT, Slot, SlotTable,
};

use crate::emitter::Emitter;
use crate::value::Val;
use crate::value::Width::I64;

/// What is to be counted at the end of the path that is being emitted.
#[derive(Clone, Copy, Default)]
pub(crate) struct CountedPath {
    /// The position of the path's slot. It is `None` while the path has no instruction.
    slot: Option<usize>,
    /// The address of the last instruction that is known to have run.
    last_address: Option<u32>,
    stretch: Option<Stretch>,
}

impl CountedPath {
    /// Says that the path has been counted, so that an exit after this does not count it again.
    pub fn mark_as_counted(&mut self) {
        self.slot = None;
        self.stretch = None;
    }
}

#[derive(Clone, Copy)]
struct Stretch {
    first_address: u32,
    cycles: u64,
}

/// What the emitter needs in order to count the paths of one region.
pub(crate) struct PathCounter {
    plan: Arc<CountingPlan>,
    slot_table: Arc<Mutex<SlotTable>>,
    cycle_time: Option<CycleTime>,
    address_mask: u64,
    /// The length that the array must have before any region runs.
    slot_count: Arc<AtomicUsize>,
    /// The slots were too many when this region was begun, so it can have no instruction.
    is_full: bool,
}

impl PathCounter {
    pub fn new(counters: &Counters, address_bits: u32, slot_count: Arc<AtomicUsize>) -> Self {
        let mut counter = Self {
            plan: counters.plan().clone(),
            slot_table: counters.slot_table().clone(),
            cycle_time: counters.cycle_time(),
            address_mask: (1 << address_bits) - 1,
            slot_count,
            is_full: false,
        };
        let is_full = counter.slot_table().is_full();
        counter.is_full = is_full;
        counter
    }

    /// Whether the instruction that has just been translated can be counted. If not, it is left to
    /// the interpreter.
    pub fn can_count(&self, emitter: &Emitter) -> bool {
        let has_varying_time = emitter.effects.borrow().varying_cycles.is_some();
        !(self.is_full || has_varying_time && self.cycle_time.is_some())
    }

    /// Adds the instruction at `address` to the path, on the way on which it takes so many `cycles` and
    /// leads to `destination`.
    pub fn add_instruction<'e>(
        &self,
        emitter: &'e Emitter<'e>,
        address: u32,
        destination: Val<'e>,
        cycles: u64,
    ) {
        let mut path = emitter.path.borrow().counted;
        let mut jumps = false;
        if let Some(&straight_on) = self.plan.branches.get(&address) {
            let destination = destination.to(I64) & self.address_mask.cast_signed();
            match destination.known() {
                Some(destination) => jumps = destination != u64::from(straight_on),
                None => {
                    let has_jumped = destination.ne(i64::from(straight_on)).to(I64);
                    self.add_to_slot(emitter, self.position(Slot::Jumps(address)), has_jumped);
                }
            }
        }
        path.slot = Some(self.position(Slot::Path {
            before: path.slot,
            address,
            jumps,
        }));
        path.last_address = Some(address);

        if self.cycle_time.is_some() {
            let section_of = |address| self.plan.start_of_section(address);
            let is_left =
                |stretch: &mut Stretch| section_of(stretch.first_address) != section_of(address);
            if let Some(stretch) = path.stretch.take_if(is_left) {
                self.count_time(emitter, stretch);
            }
            let stretch = path.stretch.get_or_insert(Stretch {
                first_address: address,
                cycles: 0,
            });
            stretch.cycles += cycles;
        }
        emitter.path.borrow_mut().counted = path;
    }

    /// Emits the counting of the path so far, at a point where it ends.
    pub fn count_path<'e>(&self, emitter: &'e Emitter<'e>) {
        let path = emitter.path.borrow().counted;
        if let Some(position) = path.slot {
            self.add_to_slot(emitter, position, emitter.constant(I64, 1));
        }
        if let Some(stretch) = path.stretch {
            self.count_time(emitter, stretch);
        }
    }

    /// Emits a note of which instruction ran last. It is needed wherever the run may end before the
    /// next one begins, because a wait that follows counts towards the last one's time.
    pub fn note_last_address<'e>(&self, emitter: &'e Emitter<'e>) {
        let last_address = emitter.path.borrow().counted.last_address;
        if let Some(address) = last_address {
            let address = emitter.constant(I64, address);
            emitter.store(self.slots(emitter), offset_of(LAST_ADDRESS_SLOT), address);
        }
    }

    /// Emits what [`CycleTime::advance`] does, with no division: the stretch takes a known number of
    /// whole nanoseconds, and one more if its fraction and the remainder add up to one.
    fn count_time<'e>(&self, emitter: &'e Emitter<'e>, stretch: Stretch) {
        let Some(cycle_time) = self.cycle_time else {
            return;
        };
        let mut fraction = 0;
        let whole = cycle_time.advance(stretch.cycles, &mut fraction);
        let mut time = emitter.constant(I64, whole.cast_signed());
        if fraction != 0 {
            let slots = self.slots(emitter);
            let remainder = emitter.load(I64, slots, offset_of(REMAINDER_SLOT));
            let shortfall = (cycle_time.denominator - fraction).cast_signed();
            let carries = remainder.above(shortfall.wrapping_sub(1));
            let next_remainder =
                carries.choose(remainder - shortfall, remainder + fraction.cast_signed());
            emitter.store(slots, offset_of(REMAINDER_SLOT), next_remainder);
            time = time + carries.to(I64);
        }
        self.add_to_slot(
            emitter,
            self.position(Slot::Time(stretch.first_address)),
            time,
        );
    }

    fn slot_table(&self) -> MutexGuard<'_, SlotTable> {
        let locked = self.slot_table.lock();
        locked.unwrap_or_else(PoisonError::into_inner)
    }

    fn position(&self, slot: Slot) -> usize {
        let mut table = self.slot_table();
        let position = table.position(slot);
        self.slot_count.store(table.array_length(), Relaxed);
        position
    }

    /// Emits the address of the array of slots.
    fn slots<'e>(&self, emitter: &'e Emitter<'e>) -> Val<'e> {
        emitter.computed(I64, emitter.arguments.counter_slots)
    }

    fn add_to_slot<'e>(&self, emitter: &'e Emitter<'e>, position: usize, amount: Val<'e>) {
        let slots = self.slots(emitter);
        let sum = emitter.load(I64, slots, offset_of(position)) + amount;
        emitter.store(slots, offset_of(position), sum);
    }
}

/// The offset in bytes of the slot at `position`.
fn offset_of(position: usize) -> usize {
    position * size_of::<u64>()
}
