//! What a region of translated code takes to be true of memory.
//!
//! A *region* is a host function that has been compiled from the emulated program. It has its
//! instructions compiled in, and leaves out the test for a trap where there was none. An access
//! *traps* if it needs more than a plain load or store, as for a device or a watched address. A
//! *unit* is what one address holds: a byte, or a 16-bit word.

use std::cell::RefCell;

use rustc_hash::FxHashMap;

use crate::emitter::MemoryQueries;
use crate::memory::Memory;

/// A program that rewrites one unit of its code makes the regions that contain the unit stale. Once
/// this many regions have been dropped for one unit, later regions read that unit from memory as
/// they run, and do not have it compiled in.
const MAX_REWRITES: u8 = 3;

/// What is known of a memory, and concerns all of its regions.
#[derive(Default)]
pub(crate) struct MemoryFacts {
    /// For each unit that has been rewritten, the number of regions that were dropped for it.
    rewrites: FxHashMap<u32, u8>,
    /// Whether no read traps. That takes a pass over all of memory, so it is found only when it is
    /// needed, and is kept until the traps change.
    is_all_readable: Option<bool>,
}

impl MemoryFacts {
    pub fn forget_traps(&mut self) {
        self.is_all_readable = None;
    }

    fn is_all_readable(&mut self, memory: &mut impl Memory) -> bool {
        *self
            .is_all_readable
            .get_or_insert_with(|| memory.is_all_readable())
    }
}

#[derive(Default)]
pub(crate) struct Assumptions {
    units: Vec<AssumedUnit>,
    /// The region assumes that no address at all traps a read.
    is_all_readable: bool,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct AssumedUnit {
    address: u32,
    assumed: Assumed,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Assumed {
    /// A fetch does not trap, and gives this value, which has been compiled in.
    Value(u16),
    /// A read does not trap.
    Readable,
    /// A fetch traps, as at a breakpoint, so the instruction there has been left to the interpreter.
    Traps,
}

impl Assumptions {
    /// Whether the assumptions hold. If they do, it asks the memory to notice any change to the
    /// units that have been compiled in. If they do not, it counts the units that were rewritten.
    pub fn check(&self, memory: &mut impl Memory, facts: &mut MemoryFacts) -> bool {
        let mut all_hold = !self.is_all_readable || facts.is_all_readable(memory);
        for unit in &self.units {
            // This is `None` if the access traps.
            let present = match unit.assumed {
                Assumed::Readable => memory.peek(unit.address),
                Assumed::Value(_) | Assumed::Traps => memory.peek_code(unit.address),
            };
            match (unit.assumed, present) {
                (Assumed::Value(value), Some(present)) if value != present => {
                    let count = facts.rewrites.entry(unit.address).or_default();
                    *count = count.saturating_add(1);
                    all_hold = false;
                }
                (Assumed::Traps, present) => all_hold &= present.is_none(),
                (Assumed::Value(_) | Assumed::Readable, present) => all_hold &= present.is_some(),
            }
        }
        if all_hold {
            for unit in &self.units {
                if let Assumed::Value(_) = unit.assumed {
                    memory.mark_as_code(unit.address);
                }
            }
        }
        all_hold
    }
}

/// Answers a translation's questions about memory, and records the answers as assumptions.
pub(crate) struct AssumptionRecorder<'a, M> {
    memory: RefCell<&'a mut M>,
    facts: RefCell<&'a mut MemoryFacts>,
    assumptions: RefCell<Assumptions>,
}

impl<'a, M: Memory> AssumptionRecorder<'a, M> {
    pub fn new(memory: &'a mut M, facts: &'a mut MemoryFacts) -> Self {
        Self {
            memory: RefCell::new(memory),
            facts: RefCell::new(facts),
            assumptions: RefCell::default(),
        }
    }

    pub fn finish(self) -> Assumptions {
        let mut assumptions = self.assumptions.into_inner();
        assumptions.units.sort_unstable();
        assumptions.units.dedup();
        assumptions.units.shrink_to_fit();
        assumptions
    }

    fn assume(&self, address: u32, assumed: Assumed) {
        let unit = AssumedUnit { address, assumed };
        self.assumptions.borrow_mut().units.push(unit);
    }
}

impl<M: Memory> MemoryQueries for AssumptionRecorder<'_, M> {
    fn code(&self, address: u32) -> Option<u16> {
        let rewrites = self.facts.borrow().rewrites.get(&address).copied();
        if rewrites.unwrap_or(0) >= MAX_REWRITES {
            return None;
        }
        let value = self.memory.borrow_mut().peek_code(address);
        self.assume(address, value.map_or(Assumed::Traps, Assumed::Value));
        value
    }

    fn is_readable(&self, address: u32) -> bool {
        let is_readable = self.memory.borrow_mut().peek(address).is_some();
        if is_readable {
            self.assume(address, Assumed::Readable);
        }
        is_readable
    }

    fn is_all_readable(&self) -> bool {
        let mut memory = self.memory.borrow_mut();
        let is_all_readable = self.facts.borrow_mut().is_all_readable(*memory);
        self.assumptions.borrow_mut().is_all_readable |= is_all_readable;
        is_all_readable
    }
}
