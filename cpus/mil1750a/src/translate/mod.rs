//! The 1750A as a guest of the translator, which compiles hot code to host code.
//!
//! This file tells the translator where the processor's state lies. The others define the
//! instruction set a second time, and must agree with the interpreter in [`crate::execute`].
//! Whatever would raise an interrupt is left to the interpreter.
//!
//! Packing the condition status after each instruction would be slow. So generated code keeps two
//! values in its place: the carry, and a number that is positive, zero or negative as the status
//! is. The status word is put together only when the generated code returns.
//!
//! A *guest address* is the instruction counter, with the state that a translation depends on in
//! the bits above it. A *region* is one compiled function of guest code. A *window* is the memory
//! as one array, with flags that mark the addresses which generated code must not access. An
//! *instruction map* is one mapping from the logical addresses of code to physical ones.

mod arithmetic;
mod bits;
mod decode;
mod float;
mod instrumented;
mod io;
mod jumps;
mod maps;
mod operands;
mod shared_opcodes;
mod transfers;

use std::mem::offset_of;

use flatsat_translator::Width::{I8, I16, I32, I64};
use flatsat_translator::{
    Emitter, Flat, Guest, GuestAddress, GuestPointers, RunReport, Thresholds, Val, Width,
    WindowedMemory,
};

use self::maps::{BlockTables, TableCache};
use crate::bus::{EXPANDED_SPACE, FlatMemory, LOGICAL_SPACE};
use crate::cpu::interrupt::FIXED_OVERFLOW;
use crate::cpu::{Activity, Cpu};
use crate::execute::InstructionWord;
use crate::model::Model;
use crate::status_word::{CONDITION_SHIFT, condition};
use crate::timing::Timing;

// The translator's numbers for the two registers that follow R0 to R15, and that hold the condition
// status.
const SIGN: usize = 16;
const CARRY: usize = 17;

// The positions of the condition status's bits in the status word.
const CARRY_BIT: i64 = 15;
const POSITIVE_BIT: i64 = 14;
const NEGATIVE_BIT: i64 = 12;

/// The bits of a guest address that hold the instruction counter.
const IC_BITS: GuestAddress = 0xFFFF;

/// A bit of a guest address: the fixed point overflow is pending already, so another changes
/// nothing and need not be checked for.
const OVERFLOW_IS_PENDING: GuestAddress = 1 << 16;

/// Where a guest address holds the number of its instruction map. That is 0 while the memory map
/// changes no address and refuses none.
const MAP_NUMBER_SHIFT: u32 = 17;

/// The translations of one processor's code.
#[derive(Default)]
pub struct Translator {
    regions: flatsat_translator::Translator,
    table_cache: TableCache,
}

impl From<flatsat_translator::Translator> for Translator {
    fn from(regions: flatsat_translator::Translator) -> Self {
        Self {
            regions,
            table_cache: TableCache::default(),
        }
    }
}

impl Translator {
    /// Does what [`Cpu::run`] does, with translated code wherever that has become worthwhile. The
    /// model must be the same each time.
    ///
    /// Translated code may also ask `memory` for accesses to devices. An I/O address is an `XIO`
    /// command without its top bit. `memory` must refuse any access that would be a fault.
    #[inline]
    pub fn run(
        &mut self,
        cpu: &mut Cpu,
        model: &Model,
        memory: &mut impl WindowedMemory<Unit = u16>,
        until: u64,
        thresholds: &Thresholds,
    ) -> RunReport {
        let mut tables = None;
        if !cpu.map.is_transparent(model, cpu.sw) {
            tables = self.table_cache.tables_for(cpu, model);
            if tables.is_none() {
                // The program has used too many instruction maps, so this one is interpreted.
                cpu.run(model, flat_memory(memory), until);
                return RunReport::default();
            }
        }
        let mut guest = GuestCpu { cpu, model, tables };
        self.regions
            .run(&mut guest, &mut Flat { owner: memory }, until, thresholds)
    }
}

#[inline]
fn flat_memory(memory: &mut impl WindowedMemory<Unit = u16>) -> FlatMemory<'_> {
    let window = memory.window();
    FlatMemory {
        words: window.units,
        traps: window.traps,
    }
}

/// A processor for the length of one run, in which nothing can change the memory map, or the status
/// word's access key or address state.
struct GuestCpu<'a> {
    cpu: &'a mut Cpu,
    model: &'a Model,
    /// `None` while the memory map changes no address, so that no tables are needed.
    tables: Option<&'a BlockTables>,
}

/// Returns the bits of the condition status for positive, zero and negative that go with `sign`.
fn sign_bits(sign: Val<'_>) -> Val<'_> {
    sign.gt(0) << 2 | sign.eq(0) << 1 | sign.lt(0)
}

fn offset_of_register(number: usize) -> usize {
    offset_of!(Cpu, r) + size_of::<u16>() * number
}

// SAFETY: a memory address has 16 bits or comes from the tables, and the tables are read only at
// guest addresses that have them. The offsets are those of fields for which any value is valid.
#[expect(unsafe_code, reason = "generated code relies on it")]
unsafe impl<W: WindowedMemory<Unit = u16>> Guest<Flat<'_, W>> for GuestCpu<'_> {
    const ADDRESS_BITS: u32 = 16;

    const MODE_SHIFT: u32 = MAP_NUMBER_SHIFT;

    const REGISTERS: &'static [Width] = &{
        let mut widths = [I16; 18];
        widths[SIGN] = I64;
        widths[CARRY] = I8;
        widths
    };

    #[inline]
    fn shortest_instruction(&self) -> u64 {
        self.model.timing.shortest()
    }

    #[inline]
    fn span(&self) -> usize {
        if self.model.is_expanded() {
            EXPANDED_SPACE
        } else {
            LOGICAL_SPACE
        }
    }

    #[inline]
    fn cycles(&self) -> u64 {
        self.cpu.cycles
    }

    #[inline]
    fn instructions(&self) -> u64 {
        self.cpu.instructions
    }

    #[inline]
    fn guest_address(&self) -> Option<GuestAddress> {
        let cpu = &*self.cpu;
        // A status word that software has loaded may have none or several of the three sign bits
        // set, which the sign of a number cannot stand for.
        let sign_bits = u32::from(cpu.sw >> CONDITION_SHIFT) & !condition::CARRY;
        let has_one_sign = matches!(
            sign_bits,
            condition::POSITIVE | condition::ZERO | condition::NEGATIVE
        );
        if !has_one_sign || cpu.activity != Activity::Running || !cpu.is_running() {
            return None;
        }
        let mut address = GuestAddress::from(cpu.ic);
        if cpu.pi & FIXED_OVERFLOW != 0 {
            address |= OVERFLOW_IS_PENDING;
        }
        if let Some(tables) = self.tables {
            address |= u64::from(tables.map_number) << MAP_NUMBER_SHIFT;
        }
        Some(address)
    }

    #[inline]
    fn interpret(&mut self, memory: &mut Flat<W>, until: u64) {
        self.cpu.run(self.model, flat_memory(memory.owner), until);
    }

    #[inline]
    fn pointers(&mut self) -> GuestPointers {
        let tables = match self.tables {
            Some(tables) => tables.operands.as_ptr().cast(),
            None => std::ptr::null(),
        };
        GuestPointers {
            state: std::ptr::from_mut(self.cpu).cast(),
            tables,
        }
    }

    #[inline]
    fn finish_region(&mut self, next: GuestAddress, cycles: u64, instructions: u64) {
        self.cpu.ic = next as u16;
        self.cpu.cycles += cycles;
        self.cpu.instructions += instructions;
    }

    fn load_register<'e>(emitter: &'e Emitter<'e>, register: usize) -> Val<'e> {
        let status_bit = |position| emitter.state(I16, offset_of!(Cpu, sw)).to(I64) >> position & 1;
        match register {
            SIGN => status_bit(POSITIVE_BIT) - status_bit(NEGATIVE_BIT),
            CARRY => status_bit(CARRY_BIT).to(I8),
            number => emitter.state(I16, offset_of_register(number)),
        }
    }

    fn store_register<'e>(emitter: &'e Emitter<'e>, register: usize, value: Val<'e>) {
        // Replaces the bits of the condition status that `mask` selects.
        let store_condition = |mask: u32, bits: Val<'e>| {
            let kept_bits = !i64::from(mask << CONDITION_SHIFT);
            let old_status = emitter.state(I16, offset_of!(Cpu, sw));
            let new_status = old_status & kept_bits | bits.to(I16) << i64::from(CONDITION_SHIFT);
            emitter.set_state(offset_of!(Cpu, sw), new_status);
        };
        // From the most significant, its four bits are carry, positive, zero and negative.
        match register {
            SIGN => store_condition(condition::ANY_SIGN, sign_bits(value)),
            CARRY => store_condition(condition::CARRY, value << 3),
            number => emitter.set_state(offset_of_register(number), value),
        }
    }

    fn translate<'e>(&self, emitter: &'e Emitter<'e>, address: GuestAddress) -> Option<Val<'e>> {
        let ic = address as u16;
        let physical_address = maps::instruction_address(self.tables, ic)?;
        let word = InstructionWord(emitter.code(physical_address)?);
        let timing = &self.model.timing;
        emitter.spend(timing.base(word.opcode().into()));

        let mut instruction = InstructionTranslator {
            emitter,
            word,
            address,
            next_ic: ic.wrapping_add(1),
            tables: self.tables,
            timing,
        };
        let next_ic = match instruction.translate()? {
            Flow::StraightOn => instruction.constant(instruction.next_ic),
            Flow::JumpTo(target) => target,
        };
        Some(instruction.guest_address(next_ic))
    }
}

/// Where an instruction leads, unless it takes a conditional branch.
enum Flow<'e> {
    StraightOn,
    JumpTo(Val<'e>),
}

/// The state in which one instruction is translated.
///
/// A [`Val`] is a number in the generated code, and an operator on it emits that operation. A
/// method that returns `None` leaves the instruction to the interpreter. So does
/// [`Emitter::give_up_if`], but only when its condition holds as the code runs.
struct InstructionTranslator<'a, 'e> {
    emitter: &'e Emitter<'e>,
    word: InstructionWord,
    /// The guest address of the instruction.
    address: GuestAddress,
    /// The logical address after the words that have been fetched so far.
    next_ic: u16,
    tables: Option<&'a BlockTables>,
    timing: &'a Timing,
}

impl<'e> InstructionTranslator<'_, 'e> {
    /// Returns the guest address of the code at `ic`, in the same state as this instruction.
    fn guest_address(&self, ic: Val<'e>) -> Val<'e> {
        ic.to(I32) | (self.address & !IC_BITS) as i64
    }

    /// Returns the instruction's extra time for each word moved, place shifted or branch taken.
    fn extra_cycles(&self) -> u64 {
        self.timing.extra(self.word.opcode().into()).into()
    }

    fn spend_extra_time(&self, count: u16) {
        self.emitter.spend(self.extra_cycles() * u64::from(count));
    }
}
