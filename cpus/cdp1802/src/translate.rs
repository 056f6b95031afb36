//! The instruction set once more, for the translator. [`crate::execute`] is the reference.
//!
//! A place holds P and X beside the address, so every register that an instruction names is known.

use std::mem::offset_of;

use flatsat_translator::Width::{I8, I16, I32};
use flatsat_translator::{
    Emitter, Guest, GuestAddress, GuestPointers, RunReport, Thresholds, Val, Width, Window,
};

use crate::bus::{ADDRESS_SPACE, FlatMemory};
use crate::cpu::Cpu;

/// The registers that follow R0 to R15.
const D: usize = 16;
const DF: usize = 17;
const T: usize = 18;
const IE: usize = 19;

/// The parts of a register that are its two bytes.
const HALVES: u8 = 0;

/// The translations of one processor's code.
#[derive(Default)]
pub struct Translator(flatsat_translator::Translator);

impl Translator {
    /// Does what [`Cpu::run`] does.
    #[inline]
    pub fn run(
        &mut self,
        cpu: &mut Cpu,
        window: &mut Window<u8>,
        until: u64,
        thresholds: &Thresholds,
    ) -> RunReport {
        self.0.run(cpu, window, until, thresholds)
    }
}

fn offset(register: usize) -> usize {
    match register {
        D => offset_of!(Cpu, d),
        DF => offset_of!(Cpu, df),
        T => offset_of!(Cpu, t),
        IE => offset_of!(Cpu, ie),
        n => offset_of!(Cpu, r) + 2 * n,
    }
}

fn x_and_p(place: GuestAddress) -> (usize, usize) {
    (place as usize >> 20 & 15, place as usize >> 16 & 15)
}

// SAFETY: addresses have 16 bits, offsets are those of fields, and DF and IE are given only 0 and 1.
#[expect(unsafe_code, reason = "generated code relies on it")]
unsafe impl Guest<Window<'_, u8>> for Cpu {
    const ADDRESS_BITS: u32 = 16;

    const REGISTERS: &'static [Width] = &{
        let mut widths = [I16; 20];
        (widths[D], widths[DF], widths[T], widths[IE]) = (I8, I8, I8, I8);
        widths
    };

    #[inline]
    fn shortest_instruction(&self) -> u64 {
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
        self.is_running()
            .then(|| u64::from(self.x << 4 | self.p & 15) << 16 | u64::from(self.pc()))
    }

    #[inline]
    fn interpret(&mut self, window: &mut Window<u8>, until: u64) {
        if let (Some(bytes), Some(traps)) =
            (window.units.first_chunk_mut(), window.traps.first_chunk())
        {
            self.run(&mut FlatMemory { bytes, traps }, until);
        }
    }

    #[inline]
    fn pointers(&mut self) -> GuestPointers {
        GuestPointers {
            state: std::ptr::from_mut(self).cast(),
            tables: std::ptr::null(),
        }
    }

    #[inline]
    fn finish_region(&mut self, place: GuestAddress, cycles: u64, instructions: u64) {
        let (x, p) = x_and_p(place);
        (self.x, self.p, self.r[p]) = (x as u8, p as u8, place as u16);
        self.cycles += cycles;
        self.instructions += instructions;
    }

    fn load_register<'e>(e: &'e Emitter<'e>, register: usize) -> Val<'e> {
        e.state(Self::REGISTERS[register], offset(register))
    }

    fn store_register<'e>(e: &'e Emitter<'e>, register: usize, value: Val<'e>) {
        e.set_state(offset(register), value);
    }

    fn translate<'e>(&self, e: &'e Emitter<'e>, place: GuestAddress) -> Option<Val<'e>> {
        let ((x, p), opcode) = (x_and_p(place), e.code(place as u32 & 0xFFFF)? as u8);
        e.spend(if opcode >> 4 == 0xC { 3_u64 } else { 2 });
        Instruction {
            e,
            x,
            p,
            pc: e.constant(I16, place as i64 + 1),
        }
        .translate(opcode)
    }
}

struct Instruction<'e> {
    e: &'e Emitter<'e>,
    x: usize,
    p: usize,
    /// R(P), whose own register is out of date for as long as it is the program counter.
    pc: Val<'e>,
}

impl<'e> Instruction<'e> {
    fn translate(mut self, opcode: u8) -> Option<Val<'e>> {
        let (e, n, x) = (self.e, usize::from(opcode & 15), self.x);
        match opcode {
            0x00 | 0x61..=0x6F | 0x7A | 0x7B => return None, // IDL, OUT, INP, REQ, SEQ
            0x01..=0x0F => e.set(D, e.read(self.r(n))),      // LDN
            0x10..=0x1F => self.add_to(n, 1),                // INC
            0x20..=0x2F => self.add_to(n, -1),               // DEC
            0x30..=0x3F => self.short_branch(n),
            0x40..=0x4F => e.set(D, self.load_and_advance(n)), // LDA
            0x50..=0x5F => e.write(self.r(n), e.get(D)),       // STR
            0x60 => self.add_to(x, 1),                         // IRX
            0x70 | 0x71 => return self.return_with_interrupts(opcode == 0x70),
            0x72 => e.set(D, self.load_and_advance(x)), // LDXA
            0x73 => self.store_and_decrement(x, e.get(D)), // STXD
            0x78 => e.write(self.r(x), e.get(T)),       // SAV
            0x79 => self.mark(),
            0x80..=0x8F => e.set(D, self.halves(n)[1]), // GLO
            0x90..=0x9F => e.set(D, self.halves(n)[0]), // GHI
            0xA0..=0xAF => self.set_halves(n, self.halves(n)[0], e.get(D)), // PLO
            0xB0..=0xBF => self.set_halves(n, e.get(D), self.halves(n)[1]), // PHI
            0xC0..=0xCF => self.long_branch_or_skip(n),
            // SEP
            0xD0..=0xDF => {
                e.set(self.p, self.pc);
                (self.p, self.pc) = (n, self.r(n));
            }
            0xE0..=0xEF => self.x = n, // SEX
            0x74..=0x77 | 0x7C..=0x7F | 0xF0..=0xFF => self.arithmetic(opcode),
        }
        Some(self.place(self.pc))
    }

    fn place(&self, address: Val<'e>) -> Val<'e> {
        address.to(I32) | (self.x << 20 | self.p << 16) as i64
    }

    fn r(&self, n: usize) -> Val<'e> {
        if n == self.p { self.pc } else { self.e.get(n) }
    }

    fn set(&mut self, n: usize, value: Val<'e>) {
        if n == self.p {
            self.pc = value
        } else {
            self.e.set(n, value)
        }
    }

    fn add_to(&mut self, n: usize, amount: i64) {
        self.set(n, self.r(n) + amount);
    }

    /// The high byte, and the low.
    fn halves(&self, n: usize) -> [Val<'e>; 2] {
        let whole = self.r(n);
        self.e
            .parts(HALVES, &[whole])
            .unwrap_or_else(|| [(whole >> 8).to(I8), whole.to(I8)])
    }

    fn set_halves(&mut self, n: usize, high: Val<'e>, low: Val<'e>) {
        let whole = high.to(I16) << 8 | low.to(I16);
        self.e.note_parts(HALVES, &[whole], [high, low]);
        self.set(n, whole);
    }

    /// Programs patch their operands, so one that keeps changing is read as data.
    fn immediate(&mut self) -> Val<'e> {
        let (e, address) = (self.e, self.pc);
        self.pc = address + 1;
        let byte = address.known().and_then(|address| e.code(address as u32));
        byte.map_or_else(|| e.read(address), |byte| e.constant(I8, byte))
    }

    fn load_and_advance(&mut self, n: usize) -> Val<'e> {
        let byte = self.e.read(self.r(n));
        self.add_to(n, 1);
        byte
    }

    fn store_and_decrement(&mut self, n: usize, byte: Val<'e>) {
        self.e.write(self.r(n), byte);
        self.add_to(n, -1);
    }

    /// Rows 7 and F. Row 7 brings in DF, and bit 3 asks for an immediate operand or a shift to the left.
    fn arithmetic(&mut self, opcode: u8) {
        let (e, is_immediate) = (self.e, opcode & 8 != 0);
        let carry = |otherwise| {
            if opcode < 0xF0 {
                e.get(DF)
            } else {
                e.constant(I8, otherwise)
            }
        };
        let add = |a: Val<'e>, b: Val<'e>, carry: Val<'e>| {
            let sum = a.to(I32) + b.to(I32) + carry.to(I32);
            e.set(DF, (sum >> 8).to(I8));
            sum.to(I8)
        };
        let (d, mut operand) = (e.get(D), || {
            if is_immediate {
                self.immediate()
            } else {
                e.read(self.r(self.x))
            }
        });
        let result = match opcode & 7 {
            0 => operand(),
            1 => d | operand(),
            2 => d & operand(),
            3 => d ^ operand(),
            4 => add(operand(), d, carry(0)),
            5 => add(operand(), !d, carry(1)),
            7 => add(d, !operand(), carry(1)),
            _ => {
                let (result, out) = if is_immediate {
                    (d << 1 | carry(0), d >> 7)
                } else {
                    (d >> 1 | carry(0) << 7, d & 1)
                };
                e.set(DF, out);
                result
            }
        };
        e.set(D, result);
    }

    /// Always, Q, a zero in D, DF, or EF1 to EF4; bit 3 asks for the opposite.
    fn condition(&self, n: usize) -> Val<'e> {
        let (e, is_opposite) = (self.e, n & 8 != 0);
        let flag = match n & 7 {
            0 => return e.constant(I8, !is_opposite),
            1 => e.state(I8, offset_of!(Cpu, q)),
            2 => {
                return if is_opposite {
                    e.get(D)
                } else {
                    e.get(D).eq(0)
                };
            }
            3 => e.get(DF),
            line => e.state(I8, offset_of!(Cpu, ef) + line - 4),
        };
        if is_opposite { flag.eq(0) } else { flag }
    }

    fn short_branch(&mut self, n: usize) {
        let page = self.pc & 0xFF00;
        let target = page | self.immediate().to(I16);
        self.e.branch(self.condition(n), self.place(target), 0_u64);
    }

    fn long_branch_or_skip(&mut self, n: usize) {
        let (condition, target) = match n {
            0x4 => return, // NOP
            0x8 => (self.condition(0), self.pc + 2),
            0xC => (self.e.get(IE), self.pc + 2),
            0x5..=0x7 | 0xD..=0xF => (self.condition(n & 3 | !n & 8), self.pc + 2),
            _ => (
                self.condition(n),
                self.immediate().to(I16) << 8 | self.immediate().to(I16),
            ),
        };
        self.e.branch(condition, self.place(target), 0_u64);
    }

    /// Which register becomes the program counter is a guess from the profile.
    fn return_with_interrupts(mut self, enabled: bool) -> Option<Val<'e>> {
        let e = self.e;
        if enabled {
            e.give_up_if(e.state(I8, offset_of!(Cpu, interrupt)));
        }
        let byte = self.load_and_advance(self.x).to(I32);
        e.set(self.p, self.pc);
        e.set(IE, e.constant(I8, enabled));
        let guesses = e.expected().into_iter().map(|place| x_and_p(place).1);
        let pc = guesses.fold(e.constant(I32, -1), |other, p| {
            (byte & 15).eq(p as i64).choose(self.r(p).to(I32), other)
        });
        e.give_up_if(pc.lt(0));
        Some(byte << 16 | pc)
    }

    fn mark(&mut self) {
        let saved = self.e.constant(I8, (self.x << 4 | self.p) as u8);
        self.store_and_decrement(2, saved);
        self.e.set(T, saved);
        self.x = self.p;
    }
}
