//! Emits the host code for stores, and for the instructions that move several registers at once
//! (MIL-STD-1750A, 5.38 to 5.54).
//!
//! `word.ra()` and `word.rb()` are the instruction's first and second 4-bit fields, which mostly
//! name the registers RA and RB. A method that returns `None` leaves the instruction to the
//! interpreter. `spend_extra_time(count)` adds the instruction's time for each register moved.

use super::InstructionTranslator;
use super::operands::Mode;

/// The register that PSHM and POPM use. The stack grows down.
const STACK_POINTER: u16 = 15;

impl InstructionTranslator<'_, '_> {
    /// ST, DST and EFST: stores `length` registers from RA on.
    pub(super) fn store(&mut self, mode: Mode, length: u16) -> Option<()> {
        let address = self.operand_address(mode)?;
        self.write(address, &self.registers(self.word.ra(), length));
        Some(())
    }

    /// STC: stores the first field as a constant.
    pub(super) fn store_constant(&mut self, mode: Mode) -> Option<()> {
        let address = self.operand_address(mode)?;
        self.write(address, &[self.constant(self.word.ra())]);
        Some(())
    }

    /// LM: reads R0 up to the register that the first field names.
    pub(super) fn load_multiple(&mut self) -> Option<()> {
        let count = self.word.ra() + 1;
        let address = self.direct_address()?;
        self.set_registers(0, &self.read(address, count));
        self.spend_extra_time(count);
        Some(())
    }

    /// STM: stores R0 up to the register that the first field names.
    pub(super) fn store_multiple(&mut self) -> Option<()> {
        let count = self.word.ra() + 1;
        let address = self.direct_address()?;
        self.write(address, &self.registers(0, count));
        self.spend_extra_time(count);
        Some(())
    }

    /// POPM: pops RA up to RB. A word that is popped into the stack pointer is ignored (5.44).
    pub(super) fn pop_multiple(&self) {
        let count = self.word.registers_from_ra_to_rb();
        let stack_top = self.register(STACK_POINTER);
        self.set_registers(self.word.ra(), &self.read(stack_top, count));
        self.set_register(STACK_POINTER, stack_top + i64::from(count));
        self.spend_extra_time(count);
    }

    /// PSHM: pushes RB down to RA. The stack pointer is pushed as it is once it has been
    /// decremented for that push (5.54).
    pub(super) fn push_multiple(&self) {
        let count = self.word.registers_from_ra_to_rb();
        let new_top = self.register(STACK_POINTER) - i64::from(count);
        let mut words = Vec::new();
        for offset in 0..count {
            let number = (self.word.ra() + offset) & 15;
            if number == STACK_POINTER {
                words.push(new_top + i64::from(offset));
            } else {
                words.push(self.register(number));
            }
        }
        self.write(new_top, &words);
        self.set_register(STACK_POINTER, new_top);
        self.spend_extra_time(count);
    }

    /// XWR: exchanges RA and RB, and sets the condition status from the new RA.
    pub(super) fn exchange_registers(&self) {
        let ra = self.word.ra();
        let rb = self.word.rb();
        let old_rb = self.register(rb);
        self.set_register(rb, self.register(ra));
        self.load(ra, &[old_rb]);
    }
}
