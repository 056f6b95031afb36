//! Emits the host code for the instructions on single bits and bytes. Bits are numbered from the
//! most significant, which is 0.
//!
//! A `Val` is a number in the generated code, and an operator on it emits that operation. A method
//! that returns `None` leaves the instruction to the interpreter. RA and RB are the registers that
//! the instruction's two 4-bit fields name.

use flatsat_translator::Val;

use super::InstructionTranslator;
use super::operands::{Mode, WORD};
use crate::cpu::interrupt::bit;

/// What is done with one bit of a word.
#[derive(Clone, Copy)]
pub(super) enum BitOperation {
    Set,
    Reset,
    /// Sets the condition status from the bit, left in its place.
    Test,
    TestAndSet,
}

/// One byte of a word in memory.
#[derive(Clone, Copy)]
pub(super) enum Byte {
    Upper,
    Lower,
}

impl<'e> InstructionTranslator<'_, 'e> {
    /// SB, RB, TB and TSB, in any mode: the first field is the number of the bit.
    pub(super) fn fixed_bit_instruction(
        &mut self,
        operation: BitOperation,
        mode: Mode,
    ) -> Option<()> {
        let mask = self.constant(bit(self.word.ra()));
        if let Mode::Register = mode {
            self.apply_to_bit_of_rb(operation, mask);
        } else {
            let address = self.operand_address(mode)?;
            let old = self.read(address, WORD)[0];
            self.apply_to_bit(operation, old, mask, |new| self.write(address, &[new]));
        }
        Some(())
    }

    /// SVBR, RVBR and TVBR: RA holds the number of a bit of RB.
    pub(super) fn variable_bit_instruction(&self, operation: BitOperation) {
        let mask = self.constant(bit(0)) >> (self.register(self.word.ra()) & 15);
        self.apply_to_bit_of_rb(operation, mask);
    }

    fn apply_to_bit_of_rb(&self, operation: BitOperation, mask: Val<'e>) {
        let rb = self.word.rb();
        self.apply_to_bit(operation, self.register(rb), mask, |new| {
            self.set_register(rb, new)
        });
    }

    /// Applies `operation` to the bit of `old` that `mask` selects. A changed word goes to `store`.
    fn apply_to_bit(
        &self,
        operation: BitOperation,
        old: Val<'e>,
        mask: Val<'e>,
        store: impl FnOnce(Val<'e>),
    ) {
        match operation {
            BitOperation::Set => store(old | mask),
            BitOperation::Reset => store(old & !mask),
            BitOperation::Test => self.set_condition_from(old & mask),
            BitOperation::TestAndSet => {
                store(old | mask);
                self.set_condition_from(old & mask);
            }
        }
    }

    /// LUB and LLB: loads the lower byte of RA from one byte of a word in memory.
    pub(super) fn load_byte(&mut self, byte: Byte, mode: Mode) -> Option<()> {
        let ra = self.word.ra();
        let address = self.operand_address(mode)?;
        let kept_byte = self.register(ra) & 0xFF00;
        let new_byte = match byte {
            Byte::Upper => self.read_word(address) >> 8,
            Byte::Lower => self.read_word(address) & 0xFF,
        };
        self.load(ra, &[kept_byte | new_byte]);
        Some(())
    }

    /// STUB and STLB: stores the lower byte of RA into one byte of a word in memory.
    pub(super) fn store_byte(&mut self, byte: Byte, mode: Mode) -> Option<()> {
        let address = self.operand_address(mode)?;
        let value = self.register(self.word.ra());
        match byte {
            Byte::Upper => self.write_masked(address, value << 8, self.constant(0xFF00)),
            Byte::Lower => self.write_masked(address, value, self.constant(0x00FF)),
        }
        Some(())
    }

    /// SRM: stores the bits of RA that the next register selects.
    pub(super) fn store_through_mask(&mut self) -> Option<()> {
        let ra = self.word.ra();
        let address = self.direct_address()?;
        self.write_masked(address, self.register(ra), self.register(ra + 1));
        Some(())
    }

    /// Replaces the bits of a memory word that `mask` selects with those of `value`.
    fn write_masked(&self, address: Val<'e>, value: Val<'e>, mask: Val<'e>) {
        let new = self.read_word(address) & !mask | value & mask;
        self.write(address, &[new]);
    }
}
