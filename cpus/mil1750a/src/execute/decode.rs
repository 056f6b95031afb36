//! The opcode table: from an opcode to its operation and operands (MIL-STD-1750A, tables X and XI).
//!
//! RA and RB are the registers that the instruction's two fields name. A *pair* is two consecutive
//! registers or words. A comment lists the mnemonics of the arms below it in order, and their
//! endings give the operand: none is a word of memory, `R` a register, `I` a word reached through a
//! pointer, `IM` the instruction's second word, and `ISP` and `ISN` a short constant.
//!
//! The opcodes that are not handled here end with [`Stop::System`], and the caller carries them
//! out.

use super::shared_opcodes::base;
use super::shifts::Shift::{Arithmetic, Cyclic, Logical};
use super::shifts::{LEFT, RIGHT};
use super::{Execution, InstructionWord, NOP};
use crate::access::{Access, Stop};
use crate::cpu::interrupt::bit;
use crate::float::{Extended, Single};
use crate::status_word::condition::{NEGATIVE, POSITIVE, ZERO};
use crate::timing::BASE_INDEXED_SLOTS;

/// What an unconditional branch passes to `branch_if`.
const ALWAYS: bool = true;

/// Returns the constant from 1 to 16 that a field of mode ISP stands for.
#[inline(always)]
fn short_positive(field: u16) -> u16 {
    field + 1
}

/// Returns the constant from -1 to -16 that a field of mode ISN stands for.
#[inline(always)]
fn short_negative(field: u16) -> u16 {
    !field
}

impl<A: Access> Execution<'_, A> {
    /// Executes the instruction whose first word has just been fetched. It is one `match`, so that
    /// it compiles to one jump table.
    #[inline(always)]
    #[expect(
        clippy::manual_range_patterns,
        reason = "ranges compile to a chain of tests, not to the jump table"
    )]
    pub(super) fn execute(&mut self, word: InstructionWord) -> Result<(), Stop> {
        let ra = word.ra();
        let rb = word.rb();
        match word.opcode() {
            // Mode B (base relative), with an opcode for each base register. See
            // `execute_base_relative`.
            0x00 | 0x01 | 0x02 | 0x03 => self.execute_mode_b(base::LB, word)?,
            0x04 | 0x05 | 0x06 | 0x07 => self.execute_mode_b(base::DLB, word)?,
            0x08 | 0x09 | 0x0A | 0x0B => self.execute_mode_b(base::STB, word)?,
            0x0C | 0x0D | 0x0E | 0x0F => self.execute_mode_b(base::DSTB, word)?,
            0x10 | 0x11 | 0x12 | 0x13 => self.execute_mode_b(base::AB, word)?,
            0x14 | 0x15 | 0x16 | 0x17 => self.execute_mode_b(base::SBB, word)?,
            0x18 | 0x19 | 0x1A | 0x1B => self.execute_mode_b(base::MB, word)?,
            0x1C | 0x1D | 0x1E | 0x1F => self.execute_mode_b(base::DB, word)?,
            0x20 | 0x21 | 0x22 | 0x23 => self.execute_mode_b(base::FAB, word)?,
            0x24 | 0x25 | 0x26 | 0x27 => self.execute_mode_b(base::FSB, word)?,
            0x28 | 0x29 | 0x2A | 0x2B => self.execute_mode_b(base::FMB, word)?,
            0x2C | 0x2D | 0x2E | 0x2F => self.execute_mode_b(base::FDB, word)?,
            0x30 | 0x31 | 0x32 | 0x33 => self.execute_mode_b(base::ORB, word)?,
            0x34 | 0x35 | 0x36 | 0x37 => self.execute_mode_b(base::ANDB, word)?,
            0x38 | 0x39 | 0x3A | 0x3B => self.execute_mode_b(base::CB, word)?,
            0x3C | 0x3D | 0x3E | 0x3F => self.execute_mode_b(base::FCB, word)?,
            // Mode BX (base relative and indexed), in which the first field selects the operation.
            0x40 | 0x41 | 0x42 | 0x43 => {
                self.execute_base_relative(ra, self.base_indexed_address(word))?;
                // These operations share their opcodes, so each has its own slot in the timing
                // table.
                self.spend_base_time(BASE_INDEXED_SLOTS + ra);
            }
            // Mode IM, in which the second field selects the operation.
            0x4A if (1..=11).contains(&rb) => self.execute_immediate(word)?,

            // SB, SBR, SBI: set the bit whose number is the first field.
            0x50 => {
                let address = self.direct_address(word)?;
                self.set_bit(address, ra)?;
            }
            0x51 => self.set_register(rb, self.register(rb) | bit(ra)),
            0x52 => {
                let address = self.indirect_address(word)?;
                self.set_bit(address, ra)?;
            }
            // RB, RBR, RBI: reset that bit.
            0x53 => {
                let address = self.direct_address(word)?;
                self.reset_bit(address, ra)?;
            }
            0x54 => self.set_register(rb, self.register(rb) & !bit(ra)),
            0x55 => {
                let address = self.indirect_address(word)?;
                self.reset_bit(address, ra)?;
            }
            // TB, TBR, TBI: test that bit.
            0x56 => {
                let operand = self.read_direct(word)?;
                self.test_bit(ra, operand);
            }
            0x57 => self.test_bit(ra, self.register(rb)),
            0x58 => {
                let operand = self.read_indirect(word)?;
                self.test_bit(ra, operand);
            }
            // TSB: test that bit, and set it.
            0x59 => {
                let address = self.direct_address(word)?;
                self.test_and_set_bit(address, ra)?;
            }
            // SVBR, RVBR, TVBR: set, reset or test the bit of RB whose number is in RA.
            0x5A => self.set_register(rb, self.register(rb) | bit(self.register(ra))),
            0x5C => self.set_register(rb, self.register(rb) & !bit(self.register(ra))),
            0x5E => self.test_bit(self.register(ra), self.register(rb)),

            // SLL, SRL, SRA, SLC: shift RB by a constant.
            0x60 => self.shift_by_constant::<16>(word, Logical, LEFT),
            0x61 => self.shift_by_constant::<16>(word, Logical, RIGHT),
            0x62 => self.shift_by_constant::<16>(word, Arithmetic, RIGHT),
            0x63 => self.shift_by_constant::<16>(word, Cyclic, LEFT),
            // DSLL, DSRL, DSRA, DSLC: shift the pair at RB by a constant.
            0x65 => self.shift_by_constant::<32>(word, Logical, LEFT),
            0x66 => self.shift_by_constant::<32>(word, Logical, RIGHT),
            0x67 => self.shift_by_constant::<32>(word, Arithmetic, RIGHT),
            0x68 => self.shift_by_constant::<32>(word, Cyclic, LEFT),
            // SLR, SAR, SCR: shift RA by the count in RB.
            0x6A => self.shift_by_register::<16>(word, Logical),
            0x6B => self.shift_by_register::<16>(word, Arithmetic),
            0x6C => self.shift_by_register::<16>(word, Cyclic),
            // DSLR, DSAR, DSCR: shift the pair at RA by the count in RB.
            0x6D => self.shift_by_register::<32>(word, Logical),
            0x6E => self.shift_by_register::<32>(word, Arithmetic),
            0x6F => self.shift_by_register::<32>(word, Cyclic),

            // JC, JCI: jump on the sign and carry of the last result.
            0x70 => self.jump_on_condition(word)?,
            0x71 => self.jump_on_condition_indirect(word)?,
            // JS: jump to a subroutine.
            0x72 => self.jump_to_subroutine(word)?,
            // SOJ: subtract one, and jump unless the result is zero.
            0x73 => self.subtract_one_and_jump(word)?,
            // BR: branch.
            0x74 => self.branch_if(word, ALWAYS)?,
            // BEZ, BLT, BLE, BGT, BNZ, BGE: branch on the sign of the last result.
            0x75 => self.branch_if(word, self.sign() == ZERO)?,
            0x76 => self.branch_if(word, self.sign() == NEGATIVE)?,
            0x78 => self.branch_if(word, matches!(self.sign(), ZERO | NEGATIVE))?,
            0x79 => self.branch_if(word, self.sign() == POSITIVE)?,
            0x7A => self.branch_if(word, matches!(self.sign(), POSITIVE | NEGATIVE))?,
            0x7B => self.branch_if(word, matches!(self.sign(), POSITIVE | ZERO))?,
            // SJS, URS: call and return through a stack.
            0x7E => self.stack_and_jump(word)?,
            0x7F if rb == 0 => self.unstack_and_return(word)?,

            // L, LR, LISP, LISN, LI, LIM: load RA.
            0x80 => {
                let operand = self.read_direct(word)?;
                self.load(ra, operand);
            }
            0x81 => self.load(ra, self.register(rb)),
            0x82 => self.load(ra, short_positive(rb)),
            0x83 => self.load(ra, short_negative(rb)),
            0x84 => {
                let operand = self.read_indirect(word)?;
                self.load(ra, operand);
            }
            0x85 => {
                // The operand is formed as an address is: the second word plus any index.
                let operand = self.direct_address(word)?;
                self.load(ra, operand);
            }
            // DL, DLR, DLI: load the pair at RA.
            0x86 => {
                let operand = self.read_direct_pair(word)?;
                self.load_pair(ra, operand);
            }
            0x87 => self.load_pair(ra, self.register_pair(rb)),
            0x88 => {
                let address = self.indirect_address(word)?;
                let operand = self.read_pair(address)?;
                self.load_pair(ra, operand);
            }
            // LM: load several registers.
            0x89 => self.load_multiple(word)?,
            // EFL: load three registers from RA on.
            0x8A => {
                let operand = self.read_direct_triple(word)?;
                self.load_triple(ra, operand);
            }
            // LUB, LLB, LUBI, LLBI: load the lower byte of RA from either byte of a word.
            0x8B => {
                let operand = self.read_direct(word)?;
                self.load_from_upper_byte(ra, operand);
            }
            0x8C => {
                let operand = self.read_direct(word)?;
                self.load_from_lower_byte(ra, operand);
            }
            0x8D => {
                let operand = self.read_indirect(word)?;
                self.load_from_upper_byte(ra, operand);
            }
            0x8E => {
                let operand = self.read_indirect(word)?;
                self.load_from_lower_byte(ra, operand);
            }
            // POPM: pop several registers.
            0x8F => self.pop_multiple(word)?,

            // ST: store RA.
            0x90 => {
                let address = self.direct_address(word)?;
                self.write(address, self.register(ra))?;
            }
            // STC, STCI: store the first field as a constant.
            0x91 => {
                let address = self.direct_address(word)?;
                self.write(address, ra)?;
            }
            0x92 => {
                let address = self.indirect_address(word)?;
                self.write(address, ra)?;
            }
            // MOV: copy a block of memory.
            0x93 => self.begin_move(word)?,
            // STI: store RA.
            0x94 => {
                let address = self.indirect_address(word)?;
                self.write(address, self.register(ra))?;
            }
            // DST: store the pair at RA.
            0x96 => {
                let address = self.direct_address(word)?;
                self.store_registers(address, ra, 2)?;
            }
            // SRM: store the bits of RA that the next register selects.
            0x97 => {
                let address = self.direct_address(word)?;
                self.store_masked(address, self.register(ra), self.register(ra + 1))?;
            }
            // DSTI: store the pair at RA.
            0x98 => {
                let address = self.indirect_address(word)?;
                self.store_registers(address, ra, 2)?;
            }
            // STM: store several registers.
            0x99 => self.store_multiple(word)?,
            // EFST: store three registers from RA on.
            0x9A => {
                let address = self.direct_address(word)?;
                self.store_registers(address, ra, 3)?;
            }
            // STUB, STLB, SUBI, SLBI: store the lower byte of RA into either byte of a word.
            0x9B => {
                let address = self.direct_address(word)?;
                self.store_into_upper_byte(address, ra)?;
            }
            0x9C => {
                let address = self.direct_address(word)?;
                self.store_into_lower_byte(address, ra)?;
            }
            0x9D => {
                let address = self.indirect_address(word)?;
                self.store_into_upper_byte(address, ra)?;
            }
            0x9E => {
                let address = self.indirect_address(word)?;
                self.store_into_lower_byte(address, ra)?;
            }
            // PSHM: push several registers.
            0x9F => self.push_multiple(word)?,

            // A, AR, AISP: add to RA.
            0xA0 => {
                let operand = self.read_direct(word)?;
                self.add(ra, operand);
            }
            0xA1 => self.add(ra, self.register(rb)),
            0xA2 => self.add(ra, short_positive(rb)),
            // INCM: add 1 to 16 to a word in memory.
            0xA3 => {
                let address = self.direct_address(word)?;
                self.increment_memory(address, short_positive(ra))?;
            }
            // ABS, DABS: load the absolute value of RB, or of the pair at RB.
            0xA4 => self.load_overflowing(ra, (self.register(rb) as i16).overflowing_abs()),
            0xA5 => self.load_pair_overflowing(ra, self.register_pair(rb).overflowing_abs()),
            // DA, DAR: add to the pair at RA.
            0xA6 => {
                let operand = self.read_direct_pair(word)?;
                self.add_pair(ra, operand);
            }
            0xA7 => self.add_pair(ra, self.register_pair(rb)),
            // FA, FAR: floating point add.
            0xA8 => {
                let operand = self.read_direct_pair(word)?;
                self.apply_float(ra, operand, Single::add);
            }
            0xA9 => self.apply_float(ra, self.register_pair(rb), Single::add),
            // EFA, EFAR: extended floating point add.
            0xAA => {
                let operand = self.read_direct_triple(word)?;
                self.apply_extended(ra, operand, Extended::add);
            }
            0xAB => self.apply_extended(ra, self.register_triple(rb), Extended::add),
            // FABS: load the absolute value of a float.
            0xAC => self.load_float(ra, Single::unpack(self.register_pair(rb)).absolute()),

            // S, SR, SISP: subtract from RA.
            0xB0 => {
                let operand = self.read_direct(word)?;
                self.subtract(ra, operand);
            }
            0xB1 => self.subtract(ra, self.register(rb)),
            0xB2 => self.subtract(ra, short_positive(rb)),
            // DECM: subtract 1 to 16 from a word in memory.
            0xB3 => {
                let address = self.direct_address(word)?;
                self.decrement_memory(address, short_positive(ra))?;
            }
            // NEG, DNEG: load the negative of RB, or of the pair at RB.
            0xB4 => self.load_overflowing(ra, (self.register(rb) as i16).overflowing_neg()),
            0xB5 => self.load_pair_overflowing(ra, self.register_pair(rb).overflowing_neg()),
            // DS, DSR: subtract from the pair at RA.
            0xB6 => {
                let operand = self.read_direct_pair(word)?;
                self.subtract_pair(ra, operand);
            }
            0xB7 => self.subtract_pair(ra, self.register_pair(rb)),
            // FS, FSR: floating point subtract.
            0xB8 => {
                let operand = self.read_direct_pair(word)?;
                self.apply_float(ra, operand, Single::subtract);
            }
            0xB9 => self.apply_float(ra, self.register_pair(rb), Single::subtract),
            // EFS, EFSR: extended floating point subtract.
            0xBA => {
                let operand = self.read_direct_triple(word)?;
                self.apply_extended(ra, operand, Extended::subtract);
            }
            0xBB => self.apply_extended(ra, self.register_triple(rb), Extended::subtract),
            // FNEG: load the negative of a float.
            0xBC => self.load_float(ra, Single::unpack(self.register_pair(rb)).negate()),

            // MS, MSR, MISP, MISN: multiply RA, with a 16-bit product.
            0xC0 => {
                let operand = self.read_direct(word)?;
                self.multiply_short(ra, operand);
            }
            0xC1 => self.multiply_short(ra, self.register(rb)),
            0xC2 => self.multiply_short(ra, short_positive(rb)),
            0xC3 => self.multiply_short(ra, short_negative(rb)),
            // M, MR: multiply RA, with a 32-bit product.
            0xC4 => {
                let operand = self.read_direct(word)?;
                self.multiply(ra, operand);
            }
            0xC5 => self.multiply(ra, self.register(rb)),
            // DM, DMR: multiply the pair at RA.
            0xC6 => {
                let operand = self.read_direct_pair(word)?;
                self.multiply_pair(ra, operand);
            }
            0xC7 => self.multiply_pair(ra, self.register_pair(rb)),
            // FM, FMR: floating point multiply.
            0xC8 => {
                let operand = self.read_direct_pair(word)?;
                self.apply_float(ra, operand, Single::multiply);
            }
            0xC9 => self.apply_float(ra, self.register_pair(rb), Single::multiply),
            // EFM, EFMR: extended floating point multiply.
            0xCA => {
                let operand = self.read_direct_triple(word)?;
                self.apply_extended(ra, operand, Extended::multiply);
            }
            0xCB => self.apply_extended(ra, self.register_triple(rb), Extended::multiply),

            // DV, DVR, DISP, DISN: divide RA by a word.
            0xD0 => {
                let operand = self.read_direct(word)?;
                self.divide_short(ra, operand);
            }
            0xD1 => self.divide_short(ra, self.register(rb)),
            0xD2 => self.divide_short(ra, short_positive(rb)),
            0xD3 => self.divide_short(ra, short_negative(rb)),
            // D, DR: divide the pair at RA by a word.
            0xD4 => {
                let operand = self.read_direct(word)?;
                self.divide(ra, operand);
            }
            0xD5 => self.divide(ra, self.register(rb)),
            // DD, DDR: divide the pair at RA by a pair.
            0xD6 => {
                let operand = self.read_direct_pair(word)?;
                self.divide_pair(ra, operand);
            }
            0xD7 => self.divide_pair(ra, self.register_pair(rb)),
            // FD, FDR: floating point divide.
            0xD8 => {
                let operand = self.read_direct_pair(word)?;
                self.apply_float(ra, operand, Single::divide);
            }
            0xD9 => self.apply_float(ra, self.register_pair(rb), Single::divide),
            // EFD, EFDR: extended floating point divide.
            0xDA => {
                let operand = self.read_direct_triple(word)?;
                self.apply_extended(ra, operand, Extended::divide);
            }
            0xDB => self.apply_extended(ra, self.register_triple(rb), Extended::divide),

            // OR, ORR: inclusive or into RA.
            0xE0 => {
                let operand = self.read_direct(word)?;
                self.or(ra, operand);
            }
            0xE1 => self.or(ra, self.register(rb)),
            // AND, ANDR: and into RA.
            0xE2 => {
                let operand = self.read_direct(word)?;
                self.and(ra, operand);
            }
            0xE3 => self.and(ra, self.register(rb)),
            // XOR, XORR: exclusive or into RA.
            0xE4 => {
                let operand = self.read_direct(word)?;
                self.xor(ra, operand);
            }
            0xE5 => self.xor(ra, self.register(rb)),
            // N, NR: nand into RA.
            0xE6 => {
                let operand = self.read_direct(word)?;
                self.nand(ra, operand);
            }
            0xE7 => self.nand(ra, self.register(rb)),
            // FIX, FLT: convert between a float and a 16-bit integer.
            0xE8 => self.float_to_integer(ra, self.register_pair(rb)),
            0xE9 => {
                let integer = self.register(rb) as i16;
                self.load_pair(ra, Single::from_integer(integer.into()).pack());
            }
            // EFIX, EFLT: convert between an extended float and a 32-bit integer.
            0xEA => self.extended_to_integer(ra, self.register_triple(rb)),
            0xEB => self.load_triple(ra, Extended::from_integer(self.register_pair(rb)).pack()),
            // XBR: exchange the bytes of RA.
            0xEC if rb == 0 => self.load(ra, self.register(ra).swap_bytes()),
            // XWR: exchange RA and RB.
            0xED => self.exchange_registers(ra, rb),

            // C, CR, CISP, CISN: compare RA.
            0xF0 => {
                let operand = self.read_direct(word)?;
                self.compare(ra, operand);
            }
            0xF1 => self.compare(ra, self.register(rb)),
            0xF2 => self.compare(ra, short_positive(rb)),
            0xF3 => self.compare(ra, short_negative(rb)),
            // CBL: compare RA with two limits.
            0xF4 => {
                let operand = self.read_direct_pair(word)?;
                self.compare_between_limits(ra, operand);
            }
            // DC, DCR: compare the pair at RA.
            0xF6 => {
                let operand = self.read_direct_pair(word)?;
                self.compare_pair(ra, operand);
            }
            0xF7 => self.compare_pair(ra, self.register_pair(rb)),
            // FC, FCR: compare floats.
            0xF8 => {
                let operand = self.read_direct_pair(word)?;
                self.compare_float(ra, operand);
            }
            0xF9 => self.compare_float(ra, self.register_pair(rb)),
            // EFC, EFCR: compare extended floats.
            0xFA => {
                let operand = self.read_direct_triple(word)?;
                self.compare_extended(ra, operand);
            }
            0xFB => self.compare_extended(ra, self.register_triple(rb)),
            // NOP: do nothing.
            0xFF if word.0 == NOP => {}

            // I/O, BEX, LST, BPT and the illegal opcodes.
            _ => return Err(Stop::System(word.0)),
        }
        Ok(())
    }
}
