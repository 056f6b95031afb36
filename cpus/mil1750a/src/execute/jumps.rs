//! Jumps, branches, calls and returns (MIL-STD-1750A, 5.24 to 5.37).
//!
//! A *jump* has its target in a second word. A *branch* has a signed byte that is added to its own
//! address.
//!
//! `word.ra()` and `word.rb()` are the instruction's first and second 4-bit fields, which mostly
//! name the registers RA and RB. IC is the instruction counter. The *board* is everything around
//! the processor. A fast run that cannot reach it (`A::DECLINES`) *declines* an instruction that
//! needs it, and the caller runs that one again with the board.

use super::{Execution, InstructionWord};
use crate::access::{Access, Stop};
use crate::cpu::Activity;
use crate::status_word::condition::{ANY_SIGN, CARRY};

impl<A: Access> Execution<'_, A> {
    /// Returns the condition status without its carry.
    #[inline(always)]
    pub(super) fn sign(&self) -> u32 {
        self.condition & !CARRY
    }

    /// Goes to `target`, and spends the extra time of a jump that is taken.
    #[inline(always)]
    fn take_jump(&mut self, word: InstructionWord, target: u16) {
        self.ic = target;
        self.spend_extra_time(word, 1);
    }

    /// Takes a jump that changes nothing but IC. If it leads to its `own_address`, it would repeat
    /// until an interrupt, so the processor becomes idle. The board must know of that.
    #[inline(always)]
    fn take_jump_or_idle(
        &mut self,
        word: InstructionWord,
        own_address: u16,
        target: u16,
    ) -> Result<(), Stop> {
        if target == own_address {
            if A::DECLINES {
                return Err(Stop::Declined);
            }
            // The idle state holds the cycles of one time round, from the timing table.
            let slot = word.opcode().into();
            self.cpu.activity = Activity::Idle(self.timing.base(slot) + self.timing.extra(slot));
        }
        self.take_jump(word, target);
        Ok(())
    }

    /// BR and the conditional branches (5.27 to 5.34).
    #[inline(always)]
    pub(super) fn branch_if(&mut self, word: InstructionWord, is_taken: bool) -> Result<(), Stop> {
        if !is_taken {
            return Ok(());
        }
        let own_address = self.ic.wrapping_sub(1);
        let displacement = word.0 as i8;
        self.take_jump_or_idle(
            word,
            own_address,
            own_address.wrapping_add_signed(displacement.into()),
        )
    }

    /// Returns whether the condition status has any of the bits of a jump's first field (5.24). A
    /// field with all three sign bits set means "always".
    #[inline(always)]
    fn is_condition_met(&self, word: InstructionWord) -> bool {
        let selected = u32::from(word.ra());
        selected & ANY_SIGN == ANY_SIGN || selected & self.condition != 0
    }

    /// JC: jumps on a condition.
    #[inline(always)]
    pub(super) fn jump_on_condition(&mut self, word: InstructionWord) -> Result<(), Stop> {
        let target = self.direct_address(word)?;
        if self.is_condition_met(word) {
            let own_address = self.ic.wrapping_sub(2);
            self.take_jump_or_idle(word, own_address, target)?;
        }
        Ok(())
    }

    /// JCI: jumps on a condition, through a pointer. It never leaves the processor idle, because a
    /// device may change the pointer.
    #[inline(always)]
    pub(super) fn jump_on_condition_indirect(&mut self, word: InstructionWord) -> Result<(), Stop> {
        let target = self.indirect_address(word)?;
        if self.is_condition_met(word) {
            self.take_jump(word, target);
        }
        Ok(())
    }

    /// JS: jumps, and leaves the return address in RA.
    #[inline(always)]
    pub(super) fn jump_to_subroutine(&mut self, word: InstructionWord) -> Result<(), Stop> {
        let target = self.direct_address(word)?;
        self.set_register(word.ra(), self.ic);
        self.ic = target;
        Ok(())
    }

    /// SOJ: subtracts one from RA, and jumps unless the result is zero.
    #[inline(always)]
    pub(super) fn subtract_one_and_jump(&mut self, word: InstructionWord) -> Result<(), Stop> {
        let target = self.direct_address(word)?;
        let count = self.register(word.ra()).wrapping_sub(1);
        // Loading the register also sets the condition status.
        self.load(word.ra(), count);
        if count != 0 {
            self.take_jump(word, target);
        }
        Ok(())
    }

    /// SJS: pushes the return address onto the stack that RA points at, and jumps.
    #[inline(always)]
    pub(super) fn stack_and_jump(&mut self, word: InstructionWord) -> Result<(), Stop> {
        let target = self.direct_address(word)?;
        let stack_top = self.register(word.ra()).wrapping_sub(1);
        self.write(stack_top, self.ic)?;
        self.set_register(word.ra(), stack_top);
        self.ic = target;
        Ok(())
    }

    /// URS: pops the return address from the stack that RA points at, and goes there.
    #[inline(always)]
    pub(super) fn unstack_and_return(&mut self, word: InstructionWord) -> Result<(), Stop> {
        let stack_top = self.register(word.ra());
        self.ic = self.read(stack_top)?;
        self.set_register(word.ra(), stack_top.wrapping_add(1));
        Ok(())
    }
}
