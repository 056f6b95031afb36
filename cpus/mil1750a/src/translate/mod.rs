//! The instruction set once more, for the translator. [`crate::execute`] is the reference.
//!
//! The condition status is kept as a carry and a number whose sign is the rest, and is packed only on leaving a region.
//! Whatever would raise an interrupt is left to the interpreter.

mod arithmetic;
mod decode;
mod float;
mod maps;
mod operands;

use std::mem::offset_of;

use flatsat_translator::Width::{I8, I16, I32, I64};
use flatsat_translator::{
    Emitter, Guest, GuestAddress, GuestPointers, RunReport, Thresholds, Val, Width, Window,
};

use self::maps::{Maps, Tables};
use crate::bus::{EXPANDED_SPACE, FlatMemory, LOGICAL_SPACE};
use crate::cpu::interrupt::FIXED_OVERFLOW;
use crate::cpu::{Activity, Cpu};
use crate::execute::InstructionWord;
use crate::model::Model;
use crate::timing::Timing;

/// The registers that follow R0 to R15.
const SIGN: usize = 16;
const CARRY: usize = 17;

/// In a place: the fixed point overflow is pending already, so another changes nothing.
const OVERFLOWED: GuestAddress = 1 << 16;

/// In a place: where the number of its instruction map lies, which is 0 where no address is changed or refused.
const MAP_SHIFT: u32 = 17;

/// The translations of one processor's code.
#[derive(Default)]
pub struct Translator {
    regions: flatsat_translator::Translator,
    maps: Maps,
}

impl Translator {
    /// Does what [`Cpu::run`] does. The model must be the same each time.
    #[inline]
    pub fn run(
        &mut self,
        cpu: &mut Cpu,
        model: &Model,
        window: &mut Window<u16>,
        until: u64,
        thresholds: &Thresholds,
    ) -> RunReport {
        let is_transparent = cpu.map.is_transparent(model, cpu.sw);
        let tables = (!is_transparent).then(|| self.maps.tables(cpu, model));
        if let Some(None) = tables {
            cpu.run(
                model,
                FlatMemory {
                    words: window.units,
                    traps: window.traps,
                },
                until,
            );
            return RunReport::default();
        }
        self.regions.run(
            &mut Running {
                cpu,
                model,
                tables: tables.flatten(),
            },
            window,
            until,
            thresholds,
        )
    }
}

/// A processor, for one run, in which nothing can change the map, the key or the address state.
struct Running<'a> {
    cpu: &'a mut Cpu,
    model: &'a Model,
    tables: Option<&'a Tables>,
}

// SAFETY: an address has 16 bits or comes from the tables, which are read only at places that have them, and offsets
// are those of fields for which any value is valid.
#[expect(unsafe_code, reason = "generated code relies on it")]
unsafe impl Guest<Window<'_, u16>> for Running<'_> {
    const ADDRESS_BITS: u32 = 16;

    const REGISTERS: &'static [Width] = &{
        let mut widths = [I16; 18];
        (widths[SIGN], widths[CARRY]) = (I64, I8);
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
        // A status word that was loaded may have any of P, Z and N set.
        let has_sign = matches!(cpu.sw >> 12 & 7, 1 | 2 | 4);
        (has_sign
            && cpu.activity == Activity::Running
            && cpu.deferred | cpu.ready_interrupts() == 0)
            .then(|| {
                let overflowed = if cpu.pi & FIXED_OVERFLOW == 0 {
                    0
                } else {
                    OVERFLOWED
                };
                self.tables
                    .map_or(0, |tables| u64::from(tables.number) << MAP_SHIFT)
                    | overflowed
                    | u64::from(cpu.ic)
            })
    }

    #[inline]
    fn interpret(&mut self, window: &mut Window<u16>, until: u64) {
        self.cpu.run(
            self.model,
            FlatMemory {
                words: window.units,
                traps: window.traps,
            },
            until,
        );
    }

    #[inline]
    fn pointers(&mut self) -> GuestPointers {
        let tables = self
            .tables
            .map_or(std::ptr::null(), |tables| tables.operands.as_ptr());
        GuestPointers {
            state: std::ptr::from_mut(self.cpu).cast(),
            tables: tables.cast(),
        }
    }

    #[inline]
    fn finish_region(&mut self, place: GuestAddress, cycles: u64, instructions: u64) {
        self.cpu.ic = place as u16;
        self.cpu.cycles += cycles;
        self.cpu.instructions += instructions;
    }

    fn load_register<'e>(e: &'e Emitter<'e>, register: usize) -> Val<'e> {
        let bit = |n| e.state(I16, offset_of!(Cpu, sw)).to(I64) >> n & 1;
        match register {
            SIGN => bit(14) - bit(12),
            CARRY => bit(15).to(I8),
            n => e.state(I16, offset_of!(Cpu, r) + 2 * n),
        }
    }

    fn store_register<'e>(e: &'e Emitter<'e>, register: usize, value: Val<'e>) {
        let (bits, kept) = match register {
            SIGN => (value.gt(0) << 2 | value.eq(0) << 1 | value.lt(0), 0x8FFF),
            CARRY => (value << 3, 0x7FFF),
            n => return e.set_state(offset_of!(Cpu, r) + 2 * n, value),
        };
        e.set_state(
            offset_of!(Cpu, sw),
            e.state(I16, offset_of!(Cpu, sw)) & kept | bits.to(I16) << 12,
        );
    }

    fn translate<'e>(&self, e: &'e Emitter<'e>, place: GuestAddress) -> Option<Val<'e>> {
        let (tables, timing, here) = (self.tables, &self.model.timing, place as u16);
        let word = InstructionWord(e.code(Tables::fetch(tables, here)?)?);
        let mut instruction = Instruction {
            e,
            word,
            place,
            next: here.wrapping_add(1),
            tables,
            timing,
        };
        e.spend(timing.base(word.0 >> 8));
        let target = instruction.translate()?;
        Some(instruction.place_of(target.unwrap_or(e.constant(I16, instruction.next))))
    }
}

struct Instruction<'a, 'e> {
    e: &'e Emitter<'e>,
    word: InstructionWord,
    place: GuestAddress,
    /// The address after the words fetched so far.
    next: u16,
    tables: Option<&'a Tables>,
    timing: &'a Timing,
}

impl<'e> Instruction<'_, 'e> {
    fn place_of(&self, address: Val<'e>) -> Val<'e> {
        address.to(I32) | (self.place & !0xFFFF) as i64
    }

    fn extra(&self) -> u64 {
        self.timing.extra(self.word.opcode().into()).into()
    }
}
