//! The opcode table: what each of the 256 opcodes does (data sheet, table 1).
//!
//! Comments use the data sheet's notation. D is the accumulator and DF its carry. R(N) is the
//! register that the opcode's low four bits select, R(X) is the data pointer, and M(R) is the byte
//! at the address in R. `R.0` and `R.1` are a register's low and high bytes.

use super::Execution;
use super::Source::{AtX, Immediate};
use crate::bus::Access;

// The conditions of branches and skips that have none.
const ALWAYS: bool = true;
const NEVER: bool = false;

// What takes the place of DF in arithmetic that ignores it.
const NO_CARRY: bool = false;
const NO_BORROW: bool = true;

const HIGH: bool = true;
const LOW: bool = false;

const ENABLE_INTERRUPTS: bool = true;
const DISABLE_INTERRUPTS: bool = false;

/// The pattern for an opcode with any register number in its low four bits. Opcode `00` is left
/// out, because it is `IDL`.
///
/// The opcodes are listed one by one so that the whole `match` compiles to one jump table. Ranges
/// would compile to comparisons.
#[rustfmt::skip]
macro_rules! any_register {
    (0x00) => { 0x01 | 0x02 | 0x03 | 0x04 | 0x05 | 0x06 | 0x07 |
                0x08 | 0x09 | 0x0A | 0x0B | 0x0C | 0x0D | 0x0E | 0x0F };
    (0x10) => { 0x10 | 0x11 | 0x12 | 0x13 | 0x14 | 0x15 | 0x16 | 0x17 |
                0x18 | 0x19 | 0x1A | 0x1B | 0x1C | 0x1D | 0x1E | 0x1F };
    (0x20) => { 0x20 | 0x21 | 0x22 | 0x23 | 0x24 | 0x25 | 0x26 | 0x27 |
                0x28 | 0x29 | 0x2A | 0x2B | 0x2C | 0x2D | 0x2E | 0x2F };
    (0x40) => { 0x40 | 0x41 | 0x42 | 0x43 | 0x44 | 0x45 | 0x46 | 0x47 |
                0x48 | 0x49 | 0x4A | 0x4B | 0x4C | 0x4D | 0x4E | 0x4F };
    (0x50) => { 0x50 | 0x51 | 0x52 | 0x53 | 0x54 | 0x55 | 0x56 | 0x57 |
                0x58 | 0x59 | 0x5A | 0x5B | 0x5C | 0x5D | 0x5E | 0x5F };
    (0x80) => { 0x80 | 0x81 | 0x82 | 0x83 | 0x84 | 0x85 | 0x86 | 0x87 |
                0x88 | 0x89 | 0x8A | 0x8B | 0x8C | 0x8D | 0x8E | 0x8F };
    (0x90) => { 0x90 | 0x91 | 0x92 | 0x93 | 0x94 | 0x95 | 0x96 | 0x97 |
                0x98 | 0x99 | 0x9A | 0x9B | 0x9C | 0x9D | 0x9E | 0x9F };
    (0xA0) => { 0xA0 | 0xA1 | 0xA2 | 0xA3 | 0xA4 | 0xA5 | 0xA6 | 0xA7 |
                0xA8 | 0xA9 | 0xAA | 0xAB | 0xAC | 0xAD | 0xAE | 0xAF };
    (0xB0) => { 0xB0 | 0xB1 | 0xB2 | 0xB3 | 0xB4 | 0xB5 | 0xB6 | 0xB7 |
                0xB8 | 0xB9 | 0xBA | 0xBB | 0xBC | 0xBD | 0xBE | 0xBF };
    (0xD0) => { 0xD0 | 0xD1 | 0xD2 | 0xD3 | 0xD4 | 0xD5 | 0xD6 | 0xD7 |
                0xD8 | 0xD9 | 0xDA | 0xDB | 0xDC | 0xDD | 0xDE | 0xDF };
    (0xE0) => { 0xE0 | 0xE1 | 0xE2 | 0xE3 | 0xE4 | 0xE5 | 0xE6 | 0xE7 |
                0xE8 | 0xE9 | 0xEA | 0xEB | 0xEC | 0xED | 0xEE | 0xEF };
}

impl<A: Access> Execution<'_, A> {
    /// Fetches and executes one instruction. Returns `None` if the instruction needs the devices
    /// around the processor (the *board*), and this run can reach only plain memory.
    #[inline(always)]
    #[expect(clippy::manual_range_patterns, reason = "see `any_register`")]
    pub(super) fn execute_next(&mut self) -> Option<()> {
        let opcode = self.fetch()?;
        let n = usize::from(opcode & 15);
        match opcode {
            // IDL: wait for DMA or an interrupt.
            0x00 => self.idle()?,
            // LDN: M(R(N)) -> D.
            any_register!(0x00) => self.d = self.access.read(self.register(n))?,
            // INC: R(N) + 1 -> R(N).
            any_register!(0x10) => self.add_to_register(n, 1),
            // DEC: R(N) - 1 -> R(N).
            any_register!(0x20) => self.add_to_register(n, -1),

            // BR, BQ, BZ, BDF: branch within the page always, if Q, if D is zero, or if DF.
            0x30 => self.short_branch(ALWAYS)?,
            0x31 => self.short_branch(self.cpu.q)?,
            0x32 => self.short_branch(self.d == 0)?,
            0x33 => self.short_branch(self.df)?,
            // B1 to B4: branch if that input flag is asserted.
            0x34 => self.short_branch(self.cpu.ef[0])?,
            0x35 => self.short_branch(self.cpu.ef[1])?,
            0x36 => self.short_branch(self.cpu.ef[2])?,
            0x37 => self.short_branch(self.cpu.ef[3])?,
            // SKP: skip one byte.
            0x38 => self.short_branch(NEVER)?,
            // BNQ, BNZ, BNF: branch unless Q, unless D is zero, or unless DF.
            0x39 => self.short_branch(!self.cpu.q)?,
            0x3A => self.short_branch(self.d != 0)?,
            0x3B => self.short_branch(!self.df)?,
            // BN1 to BN4: branch unless that input flag is asserted.
            0x3C => self.short_branch(!self.cpu.ef[0])?,
            0x3D => self.short_branch(!self.cpu.ef[1])?,
            0x3E => self.short_branch(!self.cpu.ef[2])?,
            0x3F => self.short_branch(!self.cpu.ef[3])?,

            // LDA: M(R(N)) -> D; R(N) + 1 -> R(N).
            any_register!(0x40) => self.d = self.load_and_advance(n)?,
            // STR: D -> M(R(N)).
            any_register!(0x50) => self.access.write(self.register(n), self.d)?,

            // IRX: R(X) + 1 -> R(X).
            0x60 => self.add_to_register(self.x, 1),
            // OUT 1 to OUT 7: M(R(X)) -> bus; R(X) + 1 -> R(X).
            0x61 => self.output(1)?,
            0x62 => self.output(2)?,
            0x63 => self.output(3)?,
            0x64 => self.output(4)?,
            0x65 => self.output(5)?,
            0x66 => self.output(6)?,
            0x67 => self.output(7)?,
            0x68 => self.illegal_opcode()?,
            // INP 1 to INP 7: bus -> M(R(X)); bus -> D.
            0x69 => self.input(1)?,
            0x6A => self.input(2)?,
            0x6B => self.input(3)?,
            0x6C => self.input(4)?,
            0x6D => self.input(5)?,
            0x6E => self.input(6)?,
            0x6F => self.input(7)?,

            // RET, DIS: M(R(X)) -> X, P; R(X) + 1 -> R(X).
            0x70 => self.restore_x_and_p(ENABLE_INTERRUPTS)?,
            0x71 => self.restore_x_and_p(DISABLE_INTERRUPTS)?,
            // LDXA: M(R(X)) -> D; R(X) + 1 -> R(X).
            0x72 => self.d = self.load_and_advance(self.x)?,
            // STXD: D -> M(R(X)); R(X) - 1 -> R(X).
            0x73 => self.store_and_decrement(self.x, self.d)?,
            // ADC: M(R(X)) + D + DF -> DF, D.
            0x74 => self.add(AtX, self.df)?,
            // SDB: M(R(X)) - D - (not DF) -> DF, D.
            0x75 => self.subtract_d(AtX, self.df)?,
            // SHRC: rotate D right through DF.
            0x76 => self.shift_right(self.df),
            // SMB: D - M(R(X)) - (not DF) -> DF, D.
            0x77 => self.subtract_memory(AtX, self.df)?,
            // SAV: T -> M(R(X)).
            0x78 => self.access.write(self.register(self.x), self.cpu.t)?,
            // MARK: save X and P in T and on the stack; P -> X.
            0x79 => self.mark()?,
            // REQ, SEQ: reset or set the Q output.
            0x7A => self.set_q(LOW)?,
            0x7B => self.set_q(HIGH)?,
            // ADCI: byte + D + DF -> DF, D.
            0x7C => self.add(Immediate, self.df)?,
            // SDBI: byte - D - (not DF) -> DF, D.
            0x7D => self.subtract_d(Immediate, self.df)?,
            // SHLC: rotate D left through DF.
            0x7E => self.shift_left(self.df),
            // SMBI: D - byte - (not DF) -> DF, D.
            0x7F => self.subtract_memory(Immediate, self.df)?,

            // GLO: R(N).0 -> D.
            any_register!(0x80) => self.d = self.register(n) as u8,
            // GHI: R(N).1 -> D.
            any_register!(0x90) => self.d = (self.register(n) >> 8) as u8,
            // PLO: D -> R(N).0.
            any_register!(0xA0) => {
                self.set_register(n, self.register(n) & 0xFF00 | u16::from(self.d))
            }
            // PHI: D -> R(N).1.
            any_register!(0xB0) => {
                self.set_register(n, self.register(n) & 0x00FF | u16::from(self.d) << 8)
            }

            // LBR, LBQ, LBZ, LBDF: branch anywhere always, if Q, if D is zero, or if DF.
            0xC0 => self.long_branch(ALWAYS)?,
            0xC1 => self.long_branch(self.cpu.q)?,
            0xC2 => self.long_branch(self.d == 0)?,
            0xC3 => self.long_branch(self.df)?,
            // NOP: do nothing for three cycles.
            0xC4 => self.long_skip(NEVER),
            // LSNQ, LSNZ, LSNF: skip two bytes unless Q, unless D is zero, or unless DF.
            0xC5 => self.long_skip(!self.cpu.q),
            0xC6 => self.long_skip(self.d != 0),
            0xC7 => self.long_skip(!self.df),
            // LSKP: skip two bytes.
            0xC8 => self.long_skip(ALWAYS),
            // LBNQ, LBNZ, LBNF: branch anywhere unless Q, unless D is zero, or unless DF.
            0xC9 => self.long_branch(!self.cpu.q)?,
            0xCA => self.long_branch(self.d != 0)?,
            0xCB => self.long_branch(!self.df)?,
            // LSIE, LSQ, LSZ, LSDF: skip two bytes if IE, if Q, if D is zero, or if DF.
            0xCC => self.long_skip(self.cpu.ie),
            0xCD => self.long_skip(self.cpu.q),
            0xCE => self.long_skip(self.d == 0),
            0xCF => self.long_skip(self.df),

            // SEP: make R(N) the program counter.
            any_register!(0xD0) => self.set_p(n),
            // SEX: make R(N) the data pointer.
            any_register!(0xE0) => self.x = n,

            // LDX: M(R(X)) -> D.
            0xF0 => self.d = self.operand(AtX)?,
            // OR, AND, XOR: combine M(R(X)) into D.
            0xF1 => self.d |= self.operand(AtX)?,
            0xF2 => self.d &= self.operand(AtX)?,
            0xF3 => self.d ^= self.operand(AtX)?,
            // ADD: M(R(X)) + D -> DF, D.
            0xF4 => self.add(AtX, NO_CARRY)?,
            // SD: M(R(X)) - D -> DF, D.
            0xF5 => self.subtract_d(AtX, NO_BORROW)?,
            // SHR: shift D right into DF.
            0xF6 => self.shift_right(NO_CARRY),
            // SM: D - M(R(X)) -> DF, D.
            0xF7 => self.subtract_memory(AtX, NO_BORROW)?,
            // LDI: byte -> D.
            0xF8 => self.d = self.operand(Immediate)?,
            // ORI, ANI, XRI: combine the byte into D.
            0xF9 => self.d |= self.operand(Immediate)?,
            0xFA => self.d &= self.operand(Immediate)?,
            0xFB => self.d ^= self.operand(Immediate)?,
            // ADI: byte + D -> DF, D.
            0xFC => self.add(Immediate, NO_CARRY)?,
            // SDI: byte - D -> DF, D.
            0xFD => self.subtract_d(Immediate, NO_BORROW)?,
            // SHL: shift D left into DF.
            0xFE => self.shift_left(NO_CARRY),
            // SMI: D - byte -> DF, D.
            0xFF => self.subtract_memory(Immediate, NO_BORROW)?,
        }
        Some(())
    }
}
