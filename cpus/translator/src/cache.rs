//! The compiled regions of one processor, and what each of them assumes about memory.
//!
//! A region has its instructions compiled in, and leaves out the test for a trap where there was
//! none. The memory has a *stamp*, a number that changes whenever its code or its traps do.
//! Whenever the stamp changes, these assumptions are checked, and the regions whose assumptions no
//! longer hold are dropped.
//!
//! The *guest* is the emulated processor, and a *region* is a host function that has been compiled
//! from its hot code. A *plan* is the choice of instructions for one region. A *unit* is what one
//! address holds: a byte, or a 16-bit word. An access to a device or a watched address *traps*: the
//! translator stops before it, and leaves that access to its caller.

use std::cell::RefCell;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::compile;
use crate::emitter::MemoryQueries;
use crate::guest::{Guest, GuestAddress};
use crate::host::{Code, Entry, SharedCode};
use crate::memory::Memory;
use crate::plan::Plan;

/// The most bytes of host code for one processor. Past this all its regions are dropped, and the
/// hot ones are then compiled again.
const MAX_CODE_BYTES: usize = 4 << 20;

/// A program that rewrites one unit of its code makes the regions that contain the unit stale. Once
/// this many regions have been dropped for one unit, later regions read that unit from memory as
/// they run, and do not have it compiled in.
const MAX_REWRITES: u8 = 3;

/// For each unit that has been rewritten, the number of regions that were dropped for it.
type RewriteCounts = FxHashMap<u32, u8>;

/// What a region takes to be true of memory.
#[derive(Default)]
struct Assumptions {
    units: Vec<AssumedUnit>,
    /// The region assumes that no address at all traps a read.
    is_all_readable: bool,
}

/// An address whose read does not trap.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct AssumedUnit {
    address: u32,
    /// The unit's value, if it has been compiled in.
    value: Option<u16>,
}

impl Assumptions {
    /// Whether each unit is still as it was assumed to be. Those that were rewritten are counted.
    fn units_hold(&self, memory: &mut impl Memory, rewrites: &mut RewriteCounts) -> bool {
        let mut all_hold = true;
        for unit in &self.units {
            // `peek` gives `None` if a read of the address now traps.
            let Some(present_value) = memory.peek(unit.address) else {
                all_hold = false;
                continue;
            };
            if unit.value.is_some_and(|value| value != present_value) {
                let count = rewrites.entry(unit.address).or_default();
                *count = count.saturating_add(1);
                all_hold = false;
            }
        }
        all_hold
    }

    /// Asks the memory to notice a change to any unit that has been compiled in.
    fn mark_code(&self, memory: &mut impl Memory) {
        for unit in &self.units {
            if unit.value.is_some() {
                memory.mark_as_code(unit.address);
            }
        }
    }
}

/// A compiled region. What a look-up does not need is boxed, so that the table stays small.
pub(crate) struct Region {
    pub entry: Entry,
    /// The cycles that must be left in the run's budget for the region to be entered.
    pub cycles_needed: u64,
    details: Box<RegionDetails>,
}

struct RegionDetails {
    /// This keeps the code at `entry` alive.
    code: Arc<Code>,
    instructions: Vec<GuestAddress>,
    assumptions: Assumptions,
}

/// What came of compiling a plan.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Compilation {
    RegionAdded,
    /// The guest leaves the plan's first instruction to the interpreter.
    NotTranslatable,
}

#[derive(Default)]
pub(crate) struct Cache {
    /// The regions, by the address at which each is entered.
    pub regions: FxHashMap<GuestAddress, Region>,
    /// The stamp of the memory for which the regions are known to be right.
    checked_stamp: Option<u64>,
    rewrites: RewriteCounts,
    /// The code that other processors have compiled, if this one shares with any.
    pub shared_code: Option<SharedCode>,
}

impl Cache {
    /// Drops the regions whose assumptions about memory no longer hold.
    #[inline]
    pub fn drop_stale_regions(&mut self, memory: &mut impl Memory) {
        if self.checked_stamp != Some(memory.stamp()) {
            self.check_assumptions(memory);
        }
    }

    #[cold]
    fn check_assumptions(&mut self, memory: &mut impl Memory) {
        // This takes a pass over all of memory, so it is found only when it is needed.
        let mut is_all_readable = None;
        self.regions.retain(|_, region| {
            let assumptions = &region.details.assumptions;
            if !assumptions.units_hold(memory, &mut self.rewrites) {
                return false;
            }
            !assumptions.is_all_readable
                || *is_all_readable.get_or_insert_with(|| memory.is_all_readable())
        });
        // The memory may have been restored from a copy that is older than some of the regions.
        for region in self.regions.values() {
            region.details.assumptions.mark_code(memory);
        }
        self.checked_stamp = Some(memory.stamp());
    }

    /// The most instructions that a plan shares with any one region.
    pub fn overlap(&self, plan: &Plan) -> usize {
        let shared_instructions = |region: &Region| {
            let instructions = region.details.instructions.iter();
            instructions
                .filter(|address| plan.nodes.contains_key(address))
                .count()
        };
        let overlaps = self.regions.values().map(shared_instructions);
        overlaps.max().unwrap_or(0)
    }

    /// Compiles a plan into a region. It fails if the host cannot run generated code.
    pub fn compile<M: Memory>(
        &mut self,
        guest: &impl Guest<M>,
        memory: &mut M,
        plan: &Plan,
    ) -> Result<Compilation, String> {
        let recorder = AssumptionRecorder {
            is_all_readable: memory.is_all_readable(),
            memory: RefCell::new(&mut *memory),
            rewrites: &self.rewrites,
            assumptions: RefCell::default(),
        };
        let mut cycles_needed = 0;
        let code = Code::new(self.shared_code.as_ref(), |function, target| {
            cycles_needed = compile::build(function, target, guest, plan, &recorder);
        })?;
        // `build` gives 0 if the function can run no instruction.
        if cycles_needed == 0 {
            return Ok(Compilation::NotTranslatable);
        }
        let mut assumptions = recorder.assumptions.into_inner();
        assumptions.units.sort_unstable();
        assumptions.units.dedup();
        assumptions.mark_code(memory);

        if self.code_bytes() + code.bytes > MAX_CODE_BYTES {
            self.regions.clear();
        }
        let region = Region {
            entry: code.entry,
            cycles_needed,
            details: Box::new(RegionDetails {
                code,
                instructions: plan.postorder.clone(),
                assumptions,
            }),
        };
        self.regions.insert(plan.root, region);
        Ok(Compilation::RegionAdded)
    }

    fn code_bytes(&self) -> usize {
        let regions = self.regions.values();
        regions.map(|region| region.details.code.bytes).sum()
    }
}

/// Answers a translation's questions about memory, and records the answers as assumptions.
struct AssumptionRecorder<'a, M> {
    memory: RefCell<&'a mut M>,
    rewrites: &'a RewriteCounts,
    is_all_readable: bool,
    assumptions: RefCell<Assumptions>,
}

impl<M: Memory> AssumptionRecorder<'_, M> {
    fn assume(&self, address: u32, value: Option<u16>) {
        let unit = AssumedUnit { address, value };
        self.assumptions.borrow_mut().units.push(unit);
    }
}

impl<M: Memory> MemoryQueries for AssumptionRecorder<'_, M> {
    fn code(&self, address: u32) -> Option<u16> {
        let rewrites = self.rewrites.get(&address).copied().unwrap_or(0);
        if rewrites >= MAX_REWRITES {
            return None;
        }
        let value = self.memory.borrow_mut().peek(address)?;
        self.assume(address, Some(value));
        Some(value)
    }

    fn is_readable(&self, address: u32) -> bool {
        let is_readable = self.memory.borrow_mut().peek(address).is_some();
        if is_readable {
            self.assume(address, None);
        }
        is_readable
    }

    fn is_all_readable(&self) -> bool {
        self.assumptions.borrow_mut().is_all_readable |= self.is_all_readable;
        self.is_all_readable
    }
}
