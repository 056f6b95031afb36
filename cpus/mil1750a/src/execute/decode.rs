//! From an opcode to its operation and operands (tables X and XI).

use super::arithmetic::{difference, sum};
use super::shifts::Shift::{Arithmetic, Cyclic, Logical};
use super::shifts::{LEFT, RIGHT};
use super::{CARRY, Execution, NEGATIVE, POSITIVE, Word, ZERO};
use crate::access::{Access, Outcome, Stop};
use crate::cpu::interrupt::bit;
use crate::float::{Extended, Single};
use crate::timing::{BASE_INDEXED, IMMEDIATE};

impl<A: Access> Execution<'_, A> {
    #[inline(always)]
    #[expect(
        clippy::manual_range_patterns,
        reason = "ranges compile to a chain of tests, not to the jump table"
    )]
    pub(super) fn execute(&mut self, word: Word) -> Outcome {
        let (a, b) = (word.a(), word.b());
        /// The operand at the address that a mode derives.
        macro_rules! memory {
            ($read:ident, $mode:ident) => {{
                let address = self.$mode(word)?;
                self.$read(address)?
            }};
        }
        /// An operation on the first field and an operand from memory.
        macro_rules! apply {
            ($operation:ident, $operand:expr $(, $more:expr)?) => {{
                let operand = $operand;
                self.$operation(a, operand $(, $more)?)
            }};
        }
        /// An operation on the address that a mode derives.
        macro_rules! at {
            ($mode:ident, $operation:ident $(, $more:expr)*) => {{
                let address = self.$mode(word)?;
                self.$operation(address $(, $more)*)?
            }};
        }
        match word.opcode() {
            0x00 | 0x01 | 0x02 | 0x03 => self.base_relative(0, self.based(word))?, // LB
            0x04 | 0x05 | 0x06 | 0x07 => self.base_relative(1, self.based(word))?, // DLB
            0x08 | 0x09 | 0x0A | 0x0B => self.base_relative(2, self.based(word))?, // STB
            0x0C | 0x0D | 0x0E | 0x0F => self.base_relative(3, self.based(word))?, // DSTB
            0x10 | 0x11 | 0x12 | 0x13 => self.base_relative(4, self.based(word))?, // AB
            0x14 | 0x15 | 0x16 | 0x17 => self.base_relative(5, self.based(word))?, // SBB
            0x18 | 0x19 | 0x1A | 0x1B => self.base_relative(6, self.based(word))?, // MB
            0x1C | 0x1D | 0x1E | 0x1F => self.base_relative(7, self.based(word))?, // DB
            0x20 | 0x21 | 0x22 | 0x23 => self.base_relative(8, self.based(word))?, // FAB
            0x24 | 0x25 | 0x26 | 0x27 => self.base_relative(9, self.based(word))?, // FSB
            0x28 | 0x29 | 0x2A | 0x2B => self.base_relative(10, self.based(word))?, // FMB
            0x2C | 0x2D | 0x2E | 0x2F => self.base_relative(11, self.based(word))?, // FDB
            0x30 | 0x31 | 0x32 | 0x33 => self.base_relative(15, self.based(word))?, // ORB
            0x34 | 0x35 | 0x36 | 0x37 => self.base_relative(14, self.based(word))?, // ANDB
            0x38 | 0x39 | 0x3A | 0x3B => self.base_relative(12, self.based(word))?, // CB
            0x3C | 0x3D | 0x3E | 0x3F => self.base_relative(13, self.based(word))?, // FCB
            0x40 | 0x41 | 0x42 | 0x43 => {
                self.base_relative(a, self.based_indexed(word))?;
                self.budget -= i64::from(self.timing.base(BASE_INDEXED + a));
            }
            0x4A if (1..=11).contains(&b) => self.immediate(word)?,
            0x50 => at!(direct, store_masked, u16::MAX, bit(a)), // SB
            0x51 => self.set(b, self.r(b) | bit(a)),             // SBR
            0x52 => at!(indirect, store_masked, u16::MAX, bit(a)), // SBI
            0x53 => at!(direct, store_masked, 0, bit(a)),        // RB
            0x54 => self.set(b, self.r(b) & !bit(a)),            // RBR
            0x55 => at!(indirect, store_masked, 0, bit(a)),      // RBI
            0x56 => apply!(test_bit, memory!(read, direct)),     // TB
            0x57 => self.test_bit(a, self.r(b)),                 // TBR
            0x58 => apply!(test_bit, memory!(read, indirect)),   // TBI
            0x59 => at!(direct, test_and_set, a),                // TSB
            0x5A => self.set(b, self.r(b) | bit(self.r(a))),     // SVBR
            0x5C => self.set(b, self.r(b) & !bit(self.r(a))),    // RVBR
            0x5E => self.test_bit(self.r(a), self.r(b)),         // TVBR
            0x60 => self.shift_fixed::<16>(word, Logical, LEFT), // SLL
            0x61 => self.shift_fixed::<16>(word, Logical, RIGHT), // SRL
            0x62 => self.shift_fixed::<16>(word, Arithmetic, RIGHT), // SRA
            0x63 => self.shift_fixed::<16>(word, Cyclic, LEFT),  // SLC
            0x65 => self.shift_fixed::<32>(word, Logical, LEFT), // DSLL
            0x66 => self.shift_fixed::<32>(word, Logical, RIGHT), // DSRL
            0x67 => self.shift_fixed::<32>(word, Arithmetic, RIGHT), // DSRA
            0x68 => self.shift_fixed::<32>(word, Cyclic, LEFT),  // DSLC
            0x6A => self.shift_variable::<16>(word, Logical),    // SLR
            0x6B => self.shift_variable::<16>(word, Arithmetic), // SAR
            0x6C => self.shift_variable::<16>(word, Cyclic),     // SCR
            0x6D => self.shift_variable::<32>(word, Logical),    // DSLR
            0x6E => self.shift_variable::<32>(word, Arithmetic), // DSAR
            0x6F => self.shift_variable::<32>(word, Cyclic),     // DSCR
            0x70 => self.jump_on_condition(word)?,               // JC
            0x71 => self.jump_on_condition_indirect(word)?,      // JCI
            0x72 => self.jump_to_subroutine(word)?,              // JS
            0x73 => self.subtract_one_and_jump(word)?,           // SOJ
            0x74 => self.branch_if(word, true)?,                 // BR
            0x75 => self.branch_if(word, self.sign() == ZERO)?,  // BEZ
            0x76 => self.branch_if(word, self.sign() == NEGATIVE)?, // BLT
            0x78 => self.branch_if(word, matches!(self.sign(), ZERO | NEGATIVE))?, // BLE
            0x79 => self.branch_if(word, self.sign() == POSITIVE)?, // BGT
            0x7A => self.branch_if(word, matches!(self.sign(), POSITIVE | NEGATIVE))?, // BNZ
            0x7B => self.branch_if(word, matches!(self.sign(), POSITIVE | ZERO))?, // BGE
            0x7E => self.stack_and_jump(word)?,                  // SJS
            0x7F if b == 0 => self.unstack_and_return(word)?,    // URS
            0x80 => apply!(load, memory!(read, direct)),         // L
            0x81 => self.load(a, self.r(b)),                     // LR
            0x82 => self.load(a, b + 1),                         // LISP
            0x83 => self.load(a, !b),                            // LISN
            0x84 => apply!(load, memory!(read, indirect)),       // LI
            0x85 => apply!(load, self.direct(word)?),            // LIM
            0x86 => apply!(load_pair, memory!(read_pair, direct)), // DL
            0x87 => self.load_pair(a, self.pair(b)),             // DLR
            0x88 => apply!(load_pair, memory!(read_pair, indirect)), // DLI
            0x89 => self.load_multiple(word)?,                   // LM
            0x8A => apply!(load_triple, memory!(read_triple, direct)), // EFL
            0x8B => apply!(load_byte, memory!(read, direct) >> 8), // LUB
            0x8C => apply!(load_byte, memory!(read, direct) & 0xFF), // LLB
            0x8D => apply!(load_byte, memory!(read, indirect) >> 8), // LUBI
            0x8E => apply!(load_byte, memory!(read, indirect) & 0xFF), // LLBI
            0x8F => self.pop(word)?,                             // POPM
            0x90 => at!(direct, write, self.r(a)),               // ST
            0x91 => at!(direct, write, a),                       // STC
            0x92 => at!(indirect, write, a),                     // STCI
            0x93 => self.begin_move(word)?,                      // MOV
            0x94 => at!(indirect, write, self.r(a)),             // STI
            0x96 => at!(direct, store, a, 2),                    // DST
            0x97 => at!(direct, store_masked, self.r(a), self.r(a + 1)), // SRM
            0x98 => at!(indirect, store, a, 2),                  // DSTI
            0x99 => self.store_multiple(word)?,                  // STM
            0x9A => at!(direct, store, a, 3),                    // EFST
            0x9B => at!(direct, store_masked, self.r(a) << 8, 0xFF00), // STUB
            0x9C => at!(direct, store_masked, self.r(a), 0x00FF), // STLB
            0x9D => at!(indirect, store_masked, self.r(a) << 8, 0xFF00), // SUBI
            0x9E => at!(indirect, store_masked, self.r(a), 0x00FF), // SLBI
            0x9F => self.push(word)?,                            // PSHM
            0xA0 => apply!(add, memory!(read, direct)),          // A
            0xA1 => self.add(a, self.r(b)),                      // AR
            0xA2 => self.add(a, b + 1),                          // AISP
            0xA3 => at!(direct, adjust, a + 1, sum),             // INCM
            0xA4 => self.load_checked(a, (self.r(b) as i16).overflowing_abs()), // ABS
            0xA5 => self.load_pair_checked(a, self.pair(b).overflowing_abs()), // DABS
            0xA6 => apply!(add_pair, memory!(read_pair, direct)), // DA
            0xA7 => self.add_pair(a, self.pair(b)),              // DAR
            0xA8 => apply!(single, memory!(read_pair, direct), Single::add), // FA
            0xA9 => self.single(a, self.pair(b), Single::add),   // FAR
            0xAA => apply!(extended, memory!(read_triple, direct), Extended::add), // EFA
            0xAB => self.extended(a, self.triple(b), Extended::add), // EFAR
            0xAC => self.load_single(a, Single::unpack(self.pair(b)).absolute()), // FABS
            0xB0 => apply!(subtract, memory!(read, direct)),     // S
            0xB1 => self.subtract(a, self.r(b)),                 // SR
            0xB2 => self.subtract(a, b + 1),                     // SISP
            0xB3 => at!(direct, adjust, a + 1, difference),      // DECM
            0xB4 => self.load_checked(a, (self.r(b) as i16).overflowing_neg()), // NEG
            0xB5 => self.load_pair_checked(a, self.pair(b).overflowing_neg()), // DNEG
            0xB6 => apply!(subtract_pair, memory!(read_pair, direct)), // DS
            0xB7 => self.subtract_pair(a, self.pair(b)),         // DSR
            0xB8 => apply!(single, memory!(read_pair, direct), Single::subtract), // FS
            0xB9 => self.single(a, self.pair(b), Single::subtract), // FSR
            0xBA => apply!(extended, memory!(read_triple, direct), Extended::subtract), // EFS
            0xBB => self.extended(a, self.triple(b), Extended::subtract), // EFSR
            0xBC => self.load_single(a, Single::unpack(self.pair(b)).negate()), // FNEG
            0xC0 => apply!(multiply_short, memory!(read, direct)), // MS
            0xC1 => self.multiply_short(a, self.r(b)),           // MSR
            0xC2 => self.multiply_short(a, b + 1),               // MISP
            0xC3 => self.multiply_short(a, !b),                  // MISN
            0xC4 => apply!(multiply, memory!(read, direct)),     // M
            0xC5 => self.multiply(a, self.r(b)),                 // MR
            0xC6 => apply!(multiply_pair, memory!(read_pair, direct)), // DM
            0xC7 => self.multiply_pair(a, self.pair(b)),         // DMR
            0xC8 => apply!(single, memory!(read_pair, direct), Single::multiply), // FM
            0xC9 => self.single(a, self.pair(b), Single::multiply), // FMR
            0xCA => apply!(extended, memory!(read_triple, direct), Extended::multiply), // EFM
            0xCB => self.extended(a, self.triple(b), Extended::multiply), // EFMR
            0xD0 => apply!(divide_short, memory!(read, direct)), // DV
            0xD1 => self.divide_short(a, self.r(b)),             // DVR
            0xD2 => self.divide_short(a, b + 1),                 // DISP
            0xD3 => self.divide_short(a, !b),                    // DISN
            0xD4 => apply!(divide, memory!(read, direct)),       // D
            0xD5 => self.divide(a, self.r(b)),                   // DR
            0xD6 => apply!(divide_pair, memory!(read_pair, direct)), // DD
            0xD7 => self.divide_pair(a, self.pair(b)),           // DDR
            0xD8 => apply!(single, memory!(read_pair, direct), Single::divide), // FD
            0xD9 => self.single(a, self.pair(b), Single::divide), // FDR
            0xDA => apply!(extended, memory!(read_triple, direct), Extended::divide), // EFD
            0xDB => self.extended(a, self.triple(b), Extended::divide), // EFDR
            0xE0 => apply!(or, memory!(read, direct)),           // OR
            0xE1 => self.or(a, self.r(b)),                       // ORR
            0xE2 => apply!(and, memory!(read, direct)),          // AND
            0xE3 => self.and(a, self.r(b)),                      // ANDR
            0xE4 => apply!(xor, memory!(read, direct)),          // XOR
            0xE5 => self.xor(a, self.r(b)),                      // XORR
            0xE6 => apply!(nand, memory!(read, direct)),         // N
            0xE7 => self.nand(a, self.r(b)),                     // NR
            0xE8 => self.fix(a, self.pair(b)),                   // FIX
            0xE9 => self.load_pair(a, Single::from_integer((self.r(b) as i16).into()).pack()), // FLT
            0xEA => self.fix_extended(a, self.triple(b)), // EFIX
            0xEB => self.load_triple(a, Extended::from_integer(self.pair(b)).pack()), // EFLT
            0xEC if b == 0 => self.load(a, self.r(a).swap_bytes()), // XBR
            0xED => self.exchange(a, b),                  // XWR
            0xF0 => apply!(compare_word, memory!(read, direct)), // C
            0xF1 => self.compare_word(a, self.r(b)),      // CR
            0xF2 => self.compare_word(a, b + 1),          // CISP
            0xF3 => self.compare_word(a, !b),             // CISN
            0xF4 => apply!(compare_limits, memory!(read_pair, direct)), // CBL
            0xF6 => apply!(compare_pair, memory!(read_pair, direct)), // DC
            0xF7 => self.compare_pair(a, self.pair(b)),   // DCR
            0xF8 => apply!(compare_single, memory!(read_pair, direct)), // FC
            0xF9 => self.compare_single(a, self.pair(b)), // FCR
            0xFA => apply!(compare_extended, memory!(read_triple, direct)), // EFC
            0xFB => self.compare_extended(a, self.triple(b)), // EFCR
            0xFF if word.0 == 0xFF00 => {}                // NOP
            _ => return Err(Stop::System(word.0)),
        }
        Ok(())
    }

    /// Modes B and BX, with the operations numbered as BX numbers them. The accumulator is implied (4.4.1).
    #[inline(always)]
    fn base_relative(&mut self, operation: u16, address: u16) -> Outcome {
        macro_rules! apply {
            ($operation:ident, $accumulator:literal, $read:ident $(, $more:expr)?) => {{
                let operand = self.$read(address)?;
                self.$operation($accumulator, operand $(, $more)?)
            }};
        }
        match operation {
            0 => apply!(load, 2, read),
            1 => apply!(load_pair, 0, read_pair),
            2 => self.write(address, self.r(2))?,
            3 => self.store(address, 0, 2)?,
            4 => apply!(add, 2, read),
            5 => apply!(subtract, 2, read),
            6 => apply!(multiply, 2, read),
            7 => apply!(divide, 2, read),
            8 => apply!(single, 0, read_pair, Single::add),
            9 => apply!(single, 0, read_pair, Single::subtract),
            10 => apply!(single, 0, read_pair, Single::multiply),
            11 => apply!(single, 0, read_pair, Single::divide),
            12 => apply!(compare_word, 2, read),
            13 => apply!(compare_single, 0, read_pair),
            14 => apply!(and, 2, read),
            _ => apply!(or, 2, read),
        }
        Ok(())
    }

    /// Mode IM with an opcode extension (4.2.6).
    #[inline(always)]
    fn immediate(&mut self, word: Word) -> Outcome {
        let (a, operand) = (word.a(), self.fetch()?);
        match word.b() {
            1 => self.add(a, operand),            // AIM
            2 => self.subtract(a, operand),       // SIM
            3 => self.multiply(a, operand),       // MIM
            4 => self.multiply_short(a, operand), // MSIM
            5 => self.divide(a, operand),         // DIM
            6 => self.divide_short(a, operand),   // DVIM
            7 => self.and(a, operand),            // ANDM
            8 => self.or(a, operand),             // ORIM
            9 => self.xor(a, operand),            // XORM
            10 => self.compare_word(a, operand),  // CIM
            _ => self.nand(a, operand),           // NIM
        }
        self.budget -= i64::from(self.timing.base(IMMEDIATE + word.b()));
        Ok(())
    }

    /// The condition status without its carry.
    #[inline(always)]
    fn sign(&self) -> u32 {
        self.cs & !CARRY
    }

    #[inline(always)]
    fn load_byte(&mut self, a: u16, byte: u16) {
        self.load(a, self.r(a) & 0xFF00 | byte);
    }

    #[inline(always)]
    fn test_bit(&mut self, number: u16, operand: u16) {
        self.test(operand & bit(number));
    }

    #[inline(always)]
    fn test_and_set(&mut self, address: u16, number: u16) -> Outcome {
        let old = self.read(address)?;
        self.write(address, old | bit(number))?;
        self.test_bit(number, old);
        Ok(())
    }

    #[inline(always)]
    fn exchange(&mut self, a: u16, b: u16) {
        let value = self.r(b);
        self.set(b, self.r(a));
        self.load(a, value);
    }
}
