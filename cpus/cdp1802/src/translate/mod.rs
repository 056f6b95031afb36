//! The 1802 as a guest of the translator, which compiles hot code to host code.
//!
//! This file tells the translator where the processor's state lies. `instruction` defines the
//! instruction set a second time, and must agree with the interpreter in [`crate::execute`].
//!
//! A [`GuestAddress`] holds P and X above the 16 bits of the address. Code is translated anew for
//! each P and X that it runs with, so every register that an instruction uses is known beforehand.
//!
//! P and X are the numbers of the registers that are the program counter and the data pointer. A
//! *region* is one compiled function of guest code. A *window* is the memory as one array, with
//! flags that mark the addresses which generated code must not access by itself.

mod instruction;
mod instrumented;

use std::mem::offset_of;

use flatsat_translator::Width::{I8, I16};
use flatsat_translator::{
    Emitter, Flat, Guest, GuestAddress, GuestPointers, RunReport, Thresholds, Val, Width,
    WindowedMemory,
};

use self::instruction::InstructionTranslator;
use crate::bus::{ADDRESS_SPACE, FlatMemory};
use crate::cpu::Cpu;
use crate::execute::register::{D, DF, IE, T};

const REGISTER_WIDTHS: [Width; 20] = {
    let mut widths = [I16; 20];
    widths[D] = I8;
    widths[DF] = I8;
    widths[T] = I8;
    widths[IE] = I8;
    widths
};

// Where P and X lie in a guest address. Together they are a byte laid out as T is.
const P_SHIFT: u32 = 16;
const X_SHIFT: u32 = 20;

/// The translations of one processor's code.
#[derive(Default)]
pub struct Translator {
    regions: flatsat_translator::Translator,
}

impl From<flatsat_translator::Translator> for Translator {
    fn from(regions: flatsat_translator::Translator) -> Self {
        Self { regions }
    }
}

impl Translator {
    /// The number by which a [`flatsat_translator::LineLevel`] names the interrupt line. EF1 to EF4
    /// have the numbers 1 to 4.
    pub const INTERRUPT_LINE: usize = 0;

    /// Does what [`Cpu::run`] does, with translated code wherever that has become worthwhile. That
    /// code may also ask `memory` for accesses to devices, with the N lines as an I/O address.
    #[inline]
    pub fn run(
        &mut self,
        cpu: &mut Cpu,
        memory: &mut impl WindowedMemory<Unit = u8>,
        until: u64,
        thresholds: &Thresholds,
    ) -> RunReport {
        self.regions
            .run(cpu, &mut Flat { owner: memory }, until, thresholds)
    }
}

/// Returns where the register with the translator's number `register` lies in a [`Cpu`].
fn offset_in_cpu(register: usize) -> usize {
    match register {
        D => offset_of!(Cpu, d),
        DF => offset_of!(Cpu, df),
        T => offset_of!(Cpu, t),
        IE => offset_of!(Cpu, ie),
        number => offset_of!(Cpu, r) + size_of::<u16>() * number,
    }
}

#[inline]
fn p_of(address: GuestAddress) -> usize {
    address as usize >> P_SHIFT & 15
}

#[inline]
fn x_of(address: GuestAddress) -> usize {
    address as usize >> X_SHIFT & 15
}

// SAFETY: memory addresses have 16 bits, the offsets are those of fields, and the two flags DF and
// IE are given only 0 and 1.
#[expect(unsafe_code, reason = "generated code relies on it")]
unsafe impl<W: WindowedMemory<Unit = u8>> Guest<Flat<'_, W>> for Cpu {
    const ADDRESS_BITS: u32 = 16;

    const REGISTERS: &'static [Width] = &REGISTER_WIDTHS;

    const INPUT_LINES: &'static [usize] = &[
        offset_of!(Cpu, interrupt),
        offset_of!(Cpu, ef),
        offset_of!(Cpu, ef) + 1,
        offset_of!(Cpu, ef) + 2,
        offset_of!(Cpu, ef) + 3,
    ];

    #[inline]
    fn shortest_instruction(&self) -> u64 {
        // One cycle fetches, and one executes.
        2
    }

    #[inline]
    fn span(&self) -> usize {
        ADDRESS_SPACE
    }

    #[inline]
    fn cycles(&self) -> u64 {
        self.cycles
    }

    #[inline]
    fn instructions(&self) -> u64 {
        self.instructions
    }

    #[inline]
    fn guest_address(&self) -> Option<GuestAddress> {
        if !self.is_running() {
            return None;
        }
        let x_and_p = self.x << 4 | self.p & 15;
        Some(u64::from(x_and_p) << P_SHIFT | u64::from(self.pc()))
    }

    #[inline]
    fn interpret(&mut self, memory: &mut Flat<W>, until: u64) {
        let window = memory.owner.window();
        if let Some(bytes) = window.units.first_chunk_mut()
            && let Some(traps) = window.traps.first_chunk()
        {
            self.run(&mut FlatMemory { bytes, traps }, until);
        }
    }

    #[inline]
    fn pointers(&mut self) -> GuestPointers {
        GuestPointers {
            state: std::ptr::from_mut(self).cast(),
            // The 1802's generated code reads no lookup tables.
            tables: std::ptr::null(),
        }
    }

    #[inline]
    fn finish_region(&mut self, next: GuestAddress, cycles: u64, instructions: u64) {
        self.x = x_of(next) as u8;
        self.p = p_of(next) as u8;
        self.r[p_of(next)] = next as u16;
        self.cycles += cycles;
        self.instructions += instructions;
    }

    fn load_register<'e>(emitter: &'e Emitter<'e>, register: usize) -> Val<'e> {
        emitter.state(REGISTER_WIDTHS[register], offset_in_cpu(register))
    }

    fn store_register<'e>(emitter: &'e Emitter<'e>, register: usize, value: Val<'e>) {
        emitter.set_state(offset_in_cpu(register), value);
    }

    fn translate<'e>(&self, emitter: &'e Emitter<'e>, address: GuestAddress) -> Option<Val<'e>> {
        let opcode = emitter.code(u32::from(address as u16))? as u8;
        InstructionTranslator::new(emitter, address).translate(opcode)
    }
}
