//! Emits the host code for the instructions that share an opcode, and are told apart by a four-bit
//! *opcode extension*: the base relative ones and the immediate ones (MIL-STD-1750A, 4.2.3 to
//! 4.2.6).
//!
//! A `Val` is a number in the generated code, and an operator on it emits that operation. `spend`
//! adds cycles to the instruction's time, and a *slot* is an index in the timing table.

use flatsat_translator::Val;

use super::InstructionTranslator;
use super::arithmetic::Operation;
use super::float::FloatOperation;
use super::operands::{PAIR, WORD};
use crate::execute::shared_opcodes::{PAIR_ACCUMULATOR, WORD_ACCUMULATOR, base};
use crate::timing::{BASE_INDEXED_SLOTS, IMMEDIATE_SLOTS};

/// The operations of mode B, in the order of their opcodes. Each has an opcode for each of the four
/// base registers.
const MODE_B_OPERATIONS: [u16; 16] = {
    use base::*;
    [
        LB, DLB, STB, DSTB, AB, SBB, MB, DB, FAB, FSB, FMB, FDB, ORB, ANDB, CB, FCB,
    ]
};

impl<'e> InstructionTranslator<'_, 'e> {
    /// Emits an instruction of mode B, whose address is a base register plus its low byte.
    pub(super) fn base_displacement_instruction(&self) {
        let operation = MODE_B_OPERATIONS[usize::from(self.word.opcode() / 4)];
        let address = self.register(self.word.base_register()) + i64::from(self.word.0 & 0xFF);
        self.apply_base_relative(operation, address);
    }

    /// Emits an instruction of mode BX, whose address is a base register plus an index register.
    pub(super) fn base_indexed_instruction(&self) {
        let extension = self.word.ra();
        let address = self.add_index(self.register(self.word.base_register()));
        self.apply_base_relative(extension, address);
        self.emitter
            .spend(self.timing.base(BASE_INDEXED_SLOTS + extension));
    }

    /// Applies one of the [`base`] operations to the memory at `address`. The accumulator is
    /// implied (4.4.1).
    fn apply_base_relative(&self, operation: u16, address: Val<'e>) {
        let integer =
            |operation| self.apply_integer(operation, WORD_ACCUMULATOR, &self.read(address, WORD));
        let float =
            |operation| self.apply_float(operation, PAIR_ACCUMULATOR, &self.read(address, PAIR));
        match operation {
            base::LB => integer(Operation::Load),
            base::DLB => self.load(PAIR_ACCUMULATOR, &self.read(address, PAIR)),
            base::STB => self.write(address, &self.registers(WORD_ACCUMULATOR, WORD)),
            base::DSTB => self.write(address, &self.registers(PAIR_ACCUMULATOR, PAIR)),
            base::AB => integer(Operation::Add),
            base::SBB => integer(Operation::Subtract),
            base::MB => integer(Operation::MultiplyWide),
            base::DB => integer(Operation::DivideWide),
            base::FAB => float(FloatOperation::Add),
            base::FSB => float(FloatOperation::Subtract),
            base::FMB => float(FloatOperation::Multiply),
            base::FDB => float(FloatOperation::Divide),
            base::CB => integer(Operation::Compare),
            base::FCB => float(FloatOperation::Compare),
            base::ANDB => integer(Operation::And),
            // ORB is the only value left.
            _ => integer(Operation::Or),
        }
    }

    /// Emits an instruction of mode IM, whose operand is its second word. Returns `None` to leave
    /// an unassigned extension to the interpreter.
    pub(super) fn immediate_instruction(&mut self) -> Option<()> {
        let extension = self.word.rb();
        let operation = match extension {
            1 => Operation::Add,          // AIM
            2 => Operation::Subtract,     // SIM
            3 => Operation::MultiplyWide, // MIM
            4 => Operation::Multiply,     // MSIM
            5 => Operation::DivideWide,   // DIM
            6 => Operation::Divide,       // DVIM
            7 => Operation::And,          // ANDM
            8 => Operation::Or,           // ORIM
            9 => Operation::Xor,          // XORM
            10 => Operation::Compare,     // CIM
            11 => Operation::Nand,        // NIM
            _ => return None,
        };
        let operand = self.fetch()?;
        self.apply_integer(operation, self.word.ra(), &[operand]);
        self.emitter
            .spend(self.timing.base(IMMEDIATE_SLOTS + extension));
        Some(())
    }
}
