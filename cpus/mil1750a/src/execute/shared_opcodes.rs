//! The instructions that share an opcode, and are told apart by a four-bit *opcode extension*: the
//! base relative ones and the immediate ones (MIL-STD-1750A, 4.2.3 to 4.2.6).
//!
//! A base relative instruction takes its address from one of R12 to R15, plus a displacement in
//! mode B, or plus an index register in mode BX. It has no field for the accumulator, which is
//! implied.
//!
//! `word.ra()` and `word.rb()` are the instruction's first and second 4-bit fields, which mostly
//! name the registers RA and RB. A *slot* is an instruction's index in the timing table.

use super::{Execution, InstructionWord};
use crate::access::{Access, Stop};
use crate::float::Single;
use crate::timing::IMMEDIATE_SLOTS;

// The implied accumulators: R2 for integers, and R0 with R1 for pairs and floats (4.4.1).
pub(crate) const WORD_ACCUMULATOR: u16 = 2;
pub(crate) const PAIR_ACCUMULATOR: u16 = 0;

/// The base relative operations, by their mnemonics in mode B and their extensions in mode BX.
pub(crate) mod base {
    pub const LB: u16 = 0;
    pub const DLB: u16 = 1;
    pub const STB: u16 = 2;
    pub const DSTB: u16 = 3;
    pub const AB: u16 = 4;
    pub const SBB: u16 = 5;
    pub const MB: u16 = 6;
    pub const DB: u16 = 7;
    pub const FAB: u16 = 8;
    pub const FSB: u16 = 9;
    pub const FMB: u16 = 10;
    pub const FDB: u16 = 11;
    pub const CB: u16 = 12;
    pub const FCB: u16 = 13;
    pub const ANDB: u16 = 14;
    pub const ORB: u16 = 15;
}

impl<A: Access> Execution<'_, A> {
    /// Executes one of the [`base`] operations in mode B.
    #[inline(always)]
    pub(super) fn execute_mode_b(
        &mut self,
        operation: u16,
        word: InstructionWord,
    ) -> Result<(), Stop> {
        self.execute_base_relative(operation, self.base_address(word))
    }

    /// Executes one of the [`base`] operations on the memory at `address`.
    #[inline(always)]
    pub(super) fn execute_base_relative(
        &mut self,
        operation: u16,
        address: u16,
    ) -> Result<(), Stop> {
        match operation {
            // LB: load.
            base::LB => {
                let operand = self.read(address)?;
                self.load(WORD_ACCUMULATOR, operand);
            }
            // DLB: load a pair.
            base::DLB => {
                let operand = self.read_pair(address)?;
                self.load_pair(PAIR_ACCUMULATOR, operand);
            }
            // STB: store.
            base::STB => self.write(address, self.register(WORD_ACCUMULATOR))?,
            // DSTB: store a pair.
            base::DSTB => self.store_registers(address, PAIR_ACCUMULATOR, 2)?,
            // AB, SBB, MB, DB: integer arithmetic.
            base::AB => {
                let operand = self.read(address)?;
                self.add(WORD_ACCUMULATOR, operand);
            }
            base::SBB => {
                let operand = self.read(address)?;
                self.subtract(WORD_ACCUMULATOR, operand);
            }
            base::MB => {
                let operand = self.read(address)?;
                self.multiply(WORD_ACCUMULATOR, operand);
            }
            base::DB => {
                let operand = self.read(address)?;
                self.divide(WORD_ACCUMULATOR, operand);
            }
            // FAB, FSB, FMB, FDB: floating point arithmetic.
            base::FAB => {
                let operand = self.read_pair(address)?;
                self.apply_float(PAIR_ACCUMULATOR, operand, Single::add);
            }
            base::FSB => {
                let operand = self.read_pair(address)?;
                self.apply_float(PAIR_ACCUMULATOR, operand, Single::subtract);
            }
            base::FMB => {
                let operand = self.read_pair(address)?;
                self.apply_float(PAIR_ACCUMULATOR, operand, Single::multiply);
            }
            base::FDB => {
                let operand = self.read_pair(address)?;
                self.apply_float(PAIR_ACCUMULATOR, operand, Single::divide);
            }
            // CB, FCB: compare an integer or a float.
            base::CB => {
                let operand = self.read(address)?;
                self.compare(WORD_ACCUMULATOR, operand);
            }
            base::FCB => {
                let operand = self.read_pair(address)?;
                self.compare_float(PAIR_ACCUMULATOR, operand);
            }
            // ANDB, ORB: logical operations. ORB is the only value left.
            base::ANDB => {
                let operand = self.read(address)?;
                self.and(WORD_ACCUMULATOR, operand);
            }
            _ => {
                let operand = self.read(address)?;
                self.or(WORD_ACCUMULATOR, operand);
            }
        }
        Ok(())
    }

    /// Executes an instruction of mode IM, whose operand is its second word. Its extension must be
    /// from 1 to 11.
    #[inline(always)]
    pub(super) fn execute_immediate(&mut self, word: InstructionWord) -> Result<(), Stop> {
        let ra = word.ra();
        let extension = word.rb();
        let operand = self.fetch()?;
        match extension {
            // AIM, SIM: add or subtract.
            1 => self.add(ra, operand),
            2 => self.subtract(ra, operand),
            // MIM, MSIM: multiply, with a product of 32 or 16 bits.
            3 => self.multiply(ra, operand),
            4 => self.multiply_short(ra, operand),
            // DIM, DVIM: divide a dividend of 32 or 16 bits.
            5 => self.divide(ra, operand),
            6 => self.divide_short(ra, operand),
            // ANDM, ORIM, XORM: logical operations.
            7 => self.and(ra, operand),
            8 => self.or(ra, operand),
            9 => self.xor(ra, operand),
            // CIM: compare.
            10 => self.compare(ra, operand),
            // NIM: nand.
            _ => self.nand(ra, operand),
        }
        // This is the instruction's fixed time, which the timing table calls its base time.
        self.spend_base_time(IMMEDIATE_SLOTS + extension);
        Ok(())
    }
}
