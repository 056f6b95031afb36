//! The translator's opcode table (MIL-STD-1750A, tables X and XI).
//!
//! RA and RB are the registers that the instruction's two fields name. A comment lists the
//! mnemonics of the arms below it in order. Most arms give an operation, the addressing mode of the
//! operand, and the operand's length.
//!
//! The translator compiles the 1750A's instructions to host code, and each arm emits the code for
//! one of them.

use super::arithmetic::Direction::{Left, Right};
use super::arithmetic::Operation::{
    Add, And, Compare, Divide, DivideWide, Load, Multiply, MultiplyWide, Nand, Or, Subtract, Xor,
};
use super::bits::BitOperation::{Reset, Set, Test, TestAndSet};
use super::bits::Byte;
use super::float::FloatOperation;
use super::operands::Mode::{Direct, Immediate, Indirect, Register, ShortNegative, ShortPositive};
use super::operands::{PAIR, TRIPLE, WORD};
use super::{Flow, InstructionTranslator};
use crate::execute::NOP;
use crate::execute::shifts::Shift::{Arithmetic, Cyclic, Logical};
use crate::status_word::condition::{ANY_SIGN, NEGATIVE, POSITIVE, ZERO};

impl<'e> InstructionTranslator<'_, 'e> {
    /// Emits the instruction, and returns where it leads. Returns `None` to leave the instruction
    /// to the interpreter.
    pub(super) fn translate(&mut self) -> Option<Flow<'e>> {
        let ra = self.word.ra();
        let rb = self.word.rb();
        match self.word.opcode() {
            // The base relative modes B and BX, and the immediate mode IM.
            0x00..=0x3F => self.base_displacement_instruction(),
            0x40..=0x43 => self.base_indexed_instruction(),
            0x4A => self.immediate_instruction()?,

            // XIO: carry out one input or output command.
            0x48 => self.input_or_output()?,

            // SB, SBR, SBI: set the bit whose number is the first field.
            0x50 => self.fixed_bit_instruction(Set, Direct)?,
            0x51 => self.fixed_bit_instruction(Set, Register)?,
            0x52 => self.fixed_bit_instruction(Set, Indirect)?,
            // RB, RBR, RBI: reset that bit.
            0x53 => self.fixed_bit_instruction(Reset, Direct)?,
            0x54 => self.fixed_bit_instruction(Reset, Register)?,
            0x55 => self.fixed_bit_instruction(Reset, Indirect)?,
            // TB, TBR, TBI: test that bit.
            0x56 => self.fixed_bit_instruction(Test, Direct)?,
            0x57 => self.fixed_bit_instruction(Test, Register)?,
            0x58 => self.fixed_bit_instruction(Test, Indirect)?,
            // TSB: test that bit, and set it.
            0x59 => self.fixed_bit_instruction(TestAndSet, Direct)?,
            // SVBR, RVBR, TVBR: set, reset or test the bit of RB whose number is in RA.
            0x5A => self.variable_bit_instruction(Set),
            0x5C => self.variable_bit_instruction(Reset),
            0x5E => self.variable_bit_instruction(Test),

            // SLL, SRL, SRA, SLC: shift RB by a constant.
            0x60 => self.shift_by_constant(WORD, Logical, Left),
            0x61 => self.shift_by_constant(WORD, Logical, Right),
            0x62 => self.shift_by_constant(WORD, Arithmetic, Right),
            0x63 => self.shift_by_constant(WORD, Cyclic, Left),
            // DSLL, DSRL, DSRA, DSLC: shift the pair at RB by a constant.
            0x65 => self.shift_by_constant(PAIR, Logical, Left),
            0x66 => self.shift_by_constant(PAIR, Logical, Right),
            0x67 => self.shift_by_constant(PAIR, Arithmetic, Right),
            0x68 => self.shift_by_constant(PAIR, Cyclic, Left),
            // SLR, SAR, SCR: shift RA by the count in RB.
            0x6A => self.shift_by_register(WORD, Logical),
            0x6B => self.shift_by_register(WORD, Arithmetic),
            0x6C => self.shift_by_register(WORD, Cyclic),
            // DSLR, DSAR, DSCR: shift the pair at RA by the count in RB.
            0x6D => self.shift_by_register(PAIR, Logical),
            0x6E => self.shift_by_register(PAIR, Arithmetic),
            0x6F => self.shift_by_register(PAIR, Cyclic),

            // JC, JCI: jump on a condition.
            0x70 => self.jump_on_condition()?,
            0x71 => self.jump_on_condition_indirect()?,
            // JS: jump to a subroutine.
            0x72 => return self.jump_to_subroutine(),
            // SOJ: subtract one, and jump unless the result is zero.
            0x73 => self.subtract_one_and_jump()?,
            // BR, BEZ, BLT, BLE, BGT, BNZ, BGE: branch on the sign of the last result.
            0x74 => self.branch_on(ANY_SIGN),
            0x75 => self.branch_on(ZERO),
            0x76 => self.branch_on(NEGATIVE),
            0x78 => self.branch_on(ZERO | NEGATIVE),
            0x79 => self.branch_on(POSITIVE),
            0x7A => self.branch_on(POSITIVE | NEGATIVE),
            0x7B => self.branch_on(POSITIVE | ZERO),
            // SJS, URS: call and return through a stack.
            0x7E => return self.stack_and_jump(),
            0x7F if rb == 0 => return Some(self.unstack_and_return()),

            // L, LR, LISP, LISN, LI, LIM: load RA.
            0x80 => self.integer_instruction(Load, Direct, WORD)?,
            0x81 => self.integer_instruction(Load, Register, WORD)?,
            0x82 => self.integer_instruction(Load, ShortPositive, WORD)?,
            0x83 => self.integer_instruction(Load, ShortNegative, WORD)?,
            0x84 => self.integer_instruction(Load, Indirect, WORD)?,
            0x85 => self.integer_instruction(Load, Immediate, WORD)?,
            // DL, DLR, DLI: load the pair at RA.
            0x86 => self.integer_instruction(Load, Direct, PAIR)?,
            0x87 => self.integer_instruction(Load, Register, PAIR)?,
            0x88 => self.integer_instruction(Load, Indirect, PAIR)?,
            // LM: load several registers.
            0x89 => self.load_multiple()?,
            // EFL: load three registers from RA on.
            0x8A => self.integer_instruction(Load, Direct, TRIPLE)?,
            // LUB, LLB, LUBI, LLBI: load the lower byte of RA from either byte of a word.
            0x8B => self.load_byte(Byte::Upper, Direct)?,
            0x8C => self.load_byte(Byte::Lower, Direct)?,
            0x8D => self.load_byte(Byte::Upper, Indirect)?,
            0x8E => self.load_byte(Byte::Lower, Indirect)?,
            // POPM: pop several registers.
            0x8F => self.pop_multiple(),

            // ST, STI: store RA.
            0x90 => self.store(Direct, WORD)?,
            0x94 => self.store(Indirect, WORD)?,
            // STC, STCI: store the first field as a constant.
            0x91 => self.store_constant(Direct)?,
            0x92 => self.store_constant(Indirect)?,
            // DST, DSTI: store the pair at RA.
            0x96 => self.store(Direct, PAIR)?,
            0x98 => self.store(Indirect, PAIR)?,
            // SRM: store the bits of RA that the next register selects.
            0x97 => self.store_through_mask()?,
            // STM: store several registers.
            0x99 => self.store_multiple()?,
            // EFST: store three registers from RA on.
            0x9A => self.store(Direct, TRIPLE)?,
            // STUB, STLB, SUBI, SLBI: store the lower byte of RA into either byte of a word.
            0x9B => self.store_byte(Byte::Upper, Direct)?,
            0x9C => self.store_byte(Byte::Lower, Direct)?,
            0x9D => self.store_byte(Byte::Upper, Indirect)?,
            0x9E => self.store_byte(Byte::Lower, Indirect)?,
            // PSHM: push several registers.
            0x9F => self.push_multiple(),

            // A, AR, AISP: add to RA.
            0xA0 => self.integer_instruction(Add, Direct, WORD)?,
            0xA1 => self.integer_instruction(Add, Register, WORD)?,
            0xA2 => self.integer_instruction(Add, ShortPositive, WORD)?,
            // INCM: add 1 to 16 to a word in memory.
            0xA3 => self.adjust_memory(Add)?,
            // ABS, DABS: load the absolute value of RB, or of the pair at RB.
            0xA4 => self.load_absolute(WORD),
            0xA5 => self.load_absolute(PAIR),
            // DA, DAR: add to the pair at RA.
            0xA6 => self.integer_instruction(Add, Direct, PAIR)?,
            0xA7 => self.integer_instruction(Add, Register, PAIR)?,
            // FA, FAR, EFA, EFAR: floating point add.
            0xA8 => self.float_instruction(FloatOperation::Add, Direct, PAIR)?,
            0xA9 => self.float_instruction(FloatOperation::Add, Register, PAIR)?,
            0xAA => self.float_instruction(FloatOperation::Add, Direct, TRIPLE)?,
            0xAB => self.float_instruction(FloatOperation::Add, Register, TRIPLE)?,
            // FABS: load the absolute value of a float.
            0xAC => self.absolute_float(),

            // S, SR, SISP: subtract from RA.
            0xB0 => self.integer_instruction(Subtract, Direct, WORD)?,
            0xB1 => self.integer_instruction(Subtract, Register, WORD)?,
            0xB2 => self.integer_instruction(Subtract, ShortPositive, WORD)?,
            // DECM: subtract 1 to 16 from a word in memory.
            0xB3 => self.adjust_memory(Subtract)?,
            // NEG, DNEG: load the negative of RB, or of the pair at RB.
            0xB4 => self.load_negative(WORD),
            0xB5 => self.load_negative(PAIR),
            // DS, DSR: subtract from the pair at RA.
            0xB6 => self.integer_instruction(Subtract, Direct, PAIR)?,
            0xB7 => self.integer_instruction(Subtract, Register, PAIR)?,
            // FS, FSR, EFS, EFSR: floating point subtract.
            0xB8 => self.float_instruction(FloatOperation::Subtract, Direct, PAIR)?,
            0xB9 => self.float_instruction(FloatOperation::Subtract, Register, PAIR)?,
            0xBA => self.float_instruction(FloatOperation::Subtract, Direct, TRIPLE)?,
            0xBB => self.float_instruction(FloatOperation::Subtract, Register, TRIPLE)?,
            // FNEG: load the negative of a float.
            0xBC => self.negate_float(),

            // MS, MSR, MISP, MISN: multiply RA, with a 16-bit product.
            0xC0 => self.integer_instruction(Multiply, Direct, WORD)?,
            0xC1 => self.integer_instruction(Multiply, Register, WORD)?,
            0xC2 => self.integer_instruction(Multiply, ShortPositive, WORD)?,
            0xC3 => self.integer_instruction(Multiply, ShortNegative, WORD)?,
            // M, MR: multiply RA, with a 32-bit product.
            0xC4 => self.integer_instruction(MultiplyWide, Direct, WORD)?,
            0xC5 => self.integer_instruction(MultiplyWide, Register, WORD)?,
            // DM, DMR: multiply the pair at RA.
            0xC6 => self.integer_instruction(Multiply, Direct, PAIR)?,
            0xC7 => self.integer_instruction(Multiply, Register, PAIR)?,
            // FM, FMR, EFM, EFMR: floating point multiply.
            0xC8 => self.float_instruction(FloatOperation::Multiply, Direct, PAIR)?,
            0xC9 => self.float_instruction(FloatOperation::Multiply, Register, PAIR)?,
            0xCA => self.float_instruction(FloatOperation::Multiply, Direct, TRIPLE)?,
            0xCB => self.float_instruction(FloatOperation::Multiply, Register, TRIPLE)?,

            // DV, DVR, DISP, DISN: divide RA by a word.
            0xD0 => self.integer_instruction(Divide, Direct, WORD)?,
            0xD1 => self.integer_instruction(Divide, Register, WORD)?,
            0xD2 => self.integer_instruction(Divide, ShortPositive, WORD)?,
            0xD3 => self.integer_instruction(Divide, ShortNegative, WORD)?,
            // D, DR: divide the pair at RA by a word.
            0xD4 => self.integer_instruction(DivideWide, Direct, WORD)?,
            0xD5 => self.integer_instruction(DivideWide, Register, WORD)?,
            // DD, DDR: divide the pair at RA by a pair.
            0xD6 => self.integer_instruction(Divide, Direct, PAIR)?,
            0xD7 => self.integer_instruction(Divide, Register, PAIR)?,
            // FD, FDR, EFD, EFDR: floating point divide.
            0xD8 => self.float_instruction(FloatOperation::Divide, Direct, PAIR)?,
            0xD9 => self.float_instruction(FloatOperation::Divide, Register, PAIR)?,
            0xDA => self.float_instruction(FloatOperation::Divide, Direct, TRIPLE)?,
            0xDB => self.float_instruction(FloatOperation::Divide, Register, TRIPLE)?,

            // OR, ORR: inclusive or into RA.
            0xE0 => self.integer_instruction(Or, Direct, WORD)?,
            0xE1 => self.integer_instruction(Or, Register, WORD)?,
            // AND, ANDR: and into RA.
            0xE2 => self.integer_instruction(And, Direct, WORD)?,
            0xE3 => self.integer_instruction(And, Register, WORD)?,
            // XOR, XORR: exclusive or into RA.
            0xE4 => self.integer_instruction(Xor, Direct, WORD)?,
            0xE5 => self.integer_instruction(Xor, Register, WORD)?,
            // N, NR: nand into RA.
            0xE6 => self.integer_instruction(Nand, Direct, WORD)?,
            0xE7 => self.integer_instruction(Nand, Register, WORD)?,
            // FIX, FLT, EFIX, EFLT: convert between floats and integers.
            0xE8 => self.float_to_integer(PAIR),
            0xE9 => self.integer_to_float(PAIR),
            0xEA => self.float_to_integer(TRIPLE),
            0xEB => self.integer_to_float(TRIPLE),
            // XBR: exchange the bytes of RA.
            0xEC if rb == 0 => self.load(ra, &[self.register(ra).rotate_left(8)]),
            // XWR: exchange RA and RB.
            0xED => self.exchange_registers(),

            // C, CR, CISP, CISN: compare RA.
            0xF0 => self.integer_instruction(Compare, Direct, WORD)?,
            0xF1 => self.integer_instruction(Compare, Register, WORD)?,
            0xF2 => self.integer_instruction(Compare, ShortPositive, WORD)?,
            0xF3 => self.integer_instruction(Compare, ShortNegative, WORD)?,
            // CBL: compare RA with two limits.
            0xF4 => self.compare_between_limits()?,
            // DC, DCR: compare the pair at RA.
            0xF6 => self.integer_instruction(Compare, Direct, PAIR)?,
            0xF7 => self.integer_instruction(Compare, Register, PAIR)?,
            // FC, FCR, EFC, EFCR: floating point compare.
            0xF8 => self.float_instruction(FloatOperation::Compare, Direct, PAIR)?,
            0xF9 => self.float_instruction(FloatOperation::Compare, Register, PAIR)?,
            0xFA => self.float_instruction(FloatOperation::Compare, Direct, TRIPLE)?,
            0xFB => self.float_instruction(FloatOperation::Compare, Register, TRIPLE)?,
            // NOP: do nothing.
            0xFF if self.word.0 == NOP => {}

            // VIO, BEX, LST, BPT, the illegal opcodes, and MOV, which can be interrupted.
            _ => return None,
        }
        Some(Flow::StraightOn)
    }
}
