//! The instructions that move several words at once: between registers and memory, and within
//! memory (MIL-STD-1750A, 5.38 to 5.54). Each takes extra time for every word.
//!
//! `word.ra()` and `word.rb()` are the instruction's first and second 4-bit fields, which mostly
//! name the registers RA and RB. An access to memory fails with a [`Stop`] if it meets a fault or
//! must be left to the slower path through the bus.

use super::{Execution, InstructionWord};
use crate::access::{Access, Stop};
use crate::cpu::Activity;
use crate::timing::MOV_SLOT;

/// The register that PSHM and POPM use. The stack grows down.
const STACK_POINTER: u16 = 15;

impl<A: Access> Execution<'_, A> {
    /// Reads `count` registers from memory, from number `first` up. If any word cannot be read, no
    /// register changes.
    #[inline(always)]
    fn read_registers(&mut self, address: u16, first: u16, count: u16) -> Result<(), Stop> {
        let mut registers = self.cpu.r;
        for offset in 0..count {
            registers[usize::from((first + offset) & 15)] =
                self.read(address.wrapping_add(offset))?;
        }
        self.cpu.r = registers;
        Ok(())
    }

    /// LM: reads R0 up to the register that the first field names.
    #[inline(always)]
    pub(super) fn load_multiple(&mut self, word: InstructionWord) -> Result<(), Stop> {
        let address = self.direct_address(word)?;
        let count = word.ra() + 1;
        self.read_registers(address, 0, count)?;
        self.spend_extra_time(word, count);
        Ok(())
    }

    /// STM: stores R0 up to the register that the first field names.
    #[inline(always)]
    pub(super) fn store_multiple(&mut self, word: InstructionWord) -> Result<(), Stop> {
        let address = self.direct_address(word)?;
        let count = word.ra() + 1;
        self.store_registers(address, 0, count)?;
        self.spend_extra_time(word, count);
        Ok(())
    }

    /// POPM: pops RA up to RB. A word that is popped into the stack pointer is ignored (5.44).
    #[inline(always)]
    pub(super) fn pop_multiple(&mut self, word: InstructionWord) -> Result<(), Stop> {
        let count = word.registers_from_ra_to_rb();
        let stack_top = self.register(STACK_POINTER);
        self.read_registers(stack_top, word.ra(), count)?;
        self.spend_extra_time(word, count);
        self.set_register(STACK_POINTER, stack_top.wrapping_add(count));
        Ok(())
    }

    /// PSHM: pushes RB down to RA. The stack pointer is pushed as it is once it has been
    /// decremented for that push (5.54).
    #[inline(always)]
    pub(super) fn push_multiple(&mut self, word: InstructionWord) -> Result<(), Stop> {
        let count = word.registers_from_ra_to_rb();
        let new_top = self.register(STACK_POINTER).wrapping_sub(count);
        self.check_writes(new_top, count)?;
        for offset in (0..count).rev() {
            let address = new_top.wrapping_add(offset);
            let number = (word.ra() + offset) & 15;
            let value = if number == STACK_POINTER {
                address
            } else {
                self.register(number)
            };
            self.write(address, value)?;
        }
        self.set_register(STACK_POINTER, new_top);
        self.spend_extra_time(word, count);
        Ok(())
    }

    /// MOV: copies words from the address in RB to the address in RA. The register after RA holds
    /// their count.
    ///
    /// This moves the first word. Each of the rest is a step of its own, so that an interrupt can
    /// come between them (5.47).
    #[inline(always)]
    pub(super) fn begin_move(&mut self, word: InstructionWord) -> Result<(), Stop> {
        let count = self.register(word.ra() + 1);
        if count == 0 {
            return Ok(());
        }
        let words_left = self.move_word(word)?;
        if words_left == 0 {
            return Ok(());
        }
        // The caller spends the base time only of an instruction that has finished, so it is spent
        // here. `continue_move` moves the other words.
        self.spend_base_time(MOV_SLOT);
        self.cpu.activity = Activity::Moving(word.0);
        Err(Stop::Unfinished)
    }

    /// Moves one word of a MOV, and returns how many are left.
    #[inline(always)]
    pub(super) fn move_word(&mut self, word: InstructionWord) -> Result<u16, Stop> {
        let count_register = word.ra() + 1;
        let destination = self.register(word.ra());
        let source = self.register(word.rb());
        let words_left = self.register(count_register).saturating_sub(1);
        let value = self.read(source)?;
        self.write(destination, value)?;
        self.set_register(word.ra(), destination.wrapping_add(1));
        self.set_register(word.rb(), source.wrapping_add(1));
        // The count is written last, so that the move ends even if RB is the count register.
        self.set_register(count_register, words_left);
        self.spend_extra_time(word, 1);
        Ok(words_left)
    }

    /// XWR: exchanges two registers, and sets the condition status from the new RA.
    #[inline(always)]
    pub(super) fn exchange_registers(&mut self, ra: u16, rb: u16) {
        let old_rb = self.register(rb);
        self.set_register(rb, self.register(ra));
        self.load(ra, old_rb);
    }
}
