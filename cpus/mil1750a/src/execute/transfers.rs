//! Transfers of control, and of several words at once (5.24 to 5.54).

use super::{Execution, Word};
use crate::access::{Access, Outcome, Stop};
use crate::cpu::Activity;
use crate::timing::MOV;

const STACK_POINTER: u16 = 15;

/// How many registers lie from the first field up to the second, wrapping around.
#[inline(always)]
fn span(word: Word) -> u16 {
    (word.b().wrapping_sub(word.a()) & 15) + 1
}

impl<A: Access> Execution<'_, A> {
    #[inline(always)]
    fn take(&mut self, word: Word, target: u16) {
        self.ic = target;
        self.spend_extra(word, 1);
    }

    /// Jumps from `here`. A jump that changes nothing and leads to itself leaves the processor idle.
    #[inline(always)]
    fn take_or_idle(&mut self, word: Word, here: u16, target: u16) -> Outcome {
        if target == here {
            if A::DECLINES {
                return Err(Stop::Declined);
            }
            let opcode = word.opcode().into();
            self.cpu.activity =
                Activity::Idle(self.timing.base(opcode) + self.timing.extra(opcode));
        }
        self.take(word, target);
        Ok(())
    }

    /// 5.27 to 5.34.
    #[inline(always)]
    pub(super) fn branch_if(&mut self, word: Word, taken: bool) -> Outcome {
        let here = self.ic.wrapping_sub(1);
        if taken {
            self.take_or_idle(word, here, here.wrapping_add_signed((word.0 as i8).into()))
        } else {
            Ok(())
        }
    }

    /// 5.24.
    #[inline(always)]
    fn holds(&self, condition: u16) -> bool {
        condition & 7 == 7 || u32::from(condition) & self.cs != 0
    }

    #[inline(always)]
    pub(super) fn jump_on_condition(&mut self, word: Word) -> Outcome {
        let target = self.direct(word)?;
        if self.holds(word.a()) {
            self.take_or_idle(word, self.ic.wrapping_sub(2), target)
        } else {
            Ok(())
        }
    }

    /// Never idle, as a device may change the pointer.
    #[inline(always)]
    pub(super) fn jump_on_condition_indirect(&mut self, word: Word) -> Outcome {
        let target = self.indirect(word)?;
        if self.holds(word.a()) {
            self.take(word, target);
        }
        Ok(())
    }

    #[inline(always)]
    pub(super) fn jump_to_subroutine(&mut self, word: Word) -> Outcome {
        let target = self.direct(word)?;
        self.set(word.a(), self.ic);
        self.ic = target;
        Ok(())
    }

    #[inline(always)]
    pub(super) fn subtract_one_and_jump(&mut self, word: Word) -> Outcome {
        let (target, count) = (self.direct(word)?, self.r(word.a()).wrapping_sub(1));
        self.load(word.a(), count);
        if count != 0 {
            self.take(word, target);
        }
        Ok(())
    }

    #[inline(always)]
    pub(super) fn stack_and_jump(&mut self, word: Word) -> Outcome {
        let (target, top) = (self.direct(word)?, self.r(word.a()).wrapping_sub(1));
        self.write(top, self.ic)?;
        self.set(word.a(), top);
        self.ic = target;
        Ok(())
    }

    #[inline(always)]
    pub(super) fn unstack_and_return(&mut self, word: Word) -> Outcome {
        let top = self.r(word.a());
        self.ic = self.read(top)?;
        self.set(word.a(), top.wrapping_add(1));
        Ok(())
    }

    /// Loads `count` registers, from `first` up, or none if any word cannot be read.
    #[inline(always)]
    fn load_registers(&mut self, word: Word, address: u16, first: u16, count: u16) -> Outcome {
        let mut registers = self.cpu.r;
        for n in 0..count {
            registers[usize::from((first + n) & 15)] = self.read(address.wrapping_add(n))?;
        }
        self.cpu.r = registers;
        self.spend_extra(word, count);
        Ok(())
    }

    #[inline(always)]
    pub(super) fn load_multiple(&mut self, word: Word) -> Outcome {
        let address = self.direct(word)?;
        self.load_registers(word, address, 0, word.a() + 1)
    }

    #[inline(always)]
    pub(super) fn store_multiple(&mut self, word: Word) -> Outcome {
        let address = self.direct(word)?;
        self.store(address, 0, word.a() + 1)?;
        self.spend_extra(word, word.a() + 1);
        Ok(())
    }

    /// A word popped into the stack pointer is ignored (5.44).
    #[inline(always)]
    pub(super) fn pop(&mut self, word: Word) -> Outcome {
        let top = self.r(STACK_POINTER);
        self.load_registers(word, top, word.a(), span(word))?;
        self.set(STACK_POINTER, top.wrapping_add(span(word)));
        Ok(())
    }

    /// The stack pointer is pushed as it is once decremented (5.54).
    #[inline(always)]
    pub(super) fn push(&mut self, word: Word) -> Outcome {
        let count = span(word);
        let top = self.r(STACK_POINTER).wrapping_sub(count);
        self.reserve(top, count)?;
        for n in (0..count).rev() {
            let (address, register) = (top.wrapping_add(n), (word.a() + n) & 15);
            self.write(
                address,
                if register == STACK_POINTER {
                    address
                } else {
                    self.r(register)
                },
            )?;
        }
        self.set(STACK_POINTER, top);
        self.spend_extra(word, count);
        Ok(())
    }

    /// Moves the first word. Each of the rest takes its own time, so that an interrupt can come between (5.47).
    #[inline(always)]
    pub(super) fn begin_move(&mut self, word: Word) -> Outcome {
        if self.r(word.a() + 1) == 0 || self.move_word(word)? == 0 {
            return Ok(());
        }
        self.budget -= i64::from(self.timing.base(MOV));
        self.cpu.activity = Activity::Moving(word.0);
        Err(Stop::Unfinished)
    }

    /// Gives the number of words left. The count is written last, so the move ends even if RB is the count.
    #[inline(always)]
    pub(super) fn move_word(&mut self, word: Word) -> Outcome<u16> {
        let (to, from, left) = (
            self.r(word.a()),
            self.r(word.b()),
            self.r(word.a() + 1).saturating_sub(1),
        );
        let value = self.read(from)?;
        self.write(to, value)?;
        self.set(word.a(), to.wrapping_add(1));
        self.set(word.b(), from.wrapping_add(1));
        self.set(word.a() + 1, left);
        self.spend_extra(word, 1);
        Ok(left)
    }
}
