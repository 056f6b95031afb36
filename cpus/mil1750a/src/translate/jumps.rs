//! Emits the host code for jumps, branches, calls and returns (MIL-STD-1750A, 5.24 to 5.37).
//!
//! A *jump* has its target in a second word. A *branch* has a signed byte that is added to its own
//! address. Both select their conditions by the bits of the condition status.
//!
//! A `Val` is a number in the generated code, and an operator on it emits that operation. A method
//! that returns `None` leaves the instruction to the interpreter. So does `give_up_if`, but only
//! when its condition holds as the code runs. Generated code keeps the condition status as `CARRY`
//! and as `SIGN`, a number with the sign of the last result. IC is the instruction counter.

use flatsat_translator::Val;
use flatsat_translator::Width::I8;

use super::{CARRY, Flow, InstructionTranslator, SIGN};
use crate::status_word::condition::{self, ANY_SIGN, NEGATIVE, POSITIVE, ZERO};

impl<'e> InstructionTranslator<'_, 'e> {
    fn own_address(&self) -> Val<'e> {
        self.constant(self.address as u16)
    }

    /// Returns a value that is not zero if the condition status has any of the `selected` bits
    /// (5.24).
    fn is_condition_met(&self, selected: u32) -> Val<'e> {
        const NOT_POSITIVE: u32 = ZERO | NEGATIVE;
        const NOT_ZERO: u32 = POSITIVE | NEGATIVE;
        const NOT_NEGATIVE: u32 = POSITIVE | ZERO;
        let sign = || self.emitter.get(SIGN);
        let has_selected_sign = match selected & ANY_SIGN {
            ANY_SIGN => return self.emitter.constant(I8, 1),
            NEGATIVE => sign().lt(0),
            ZERO => sign().eq(0),
            POSITIVE => sign().gt(0),
            NOT_POSITIVE => sign().le(0),
            NOT_ZERO => sign().ne(0),
            NOT_NEGATIVE => sign().ge(0),
            _ => self.emitter.constant(I8, 0),
        };
        if selected & condition::CARRY == 0 {
            has_selected_sign
        } else {
            self.emitter.get(CARRY) | has_selected_sign
        }
    }

    /// Goes to `target` if `is_taken` is not zero, which takes the instruction's extra time.
    fn jump_if(&self, is_taken: Val<'e>, target: Val<'e>) {
        self.emitter
            .branch(is_taken, self.guest_address(target), self.extra_cycles());
    }

    /// Emits a jump that changes nothing but IC. One that leads to itself makes the processor idle,
    /// which is left to the interpreter.
    fn jump_unless_idle(&self, is_taken: Val<'e>, target: Val<'e>) {
        // The distance is `None` if it is known only as the code runs.
        let distance = (target - self.own_address()).known();
        let may_lead_to_itself = distance.is_none_or(|distance| distance == 0);
        if may_lead_to_itself {
            self.emitter
                .give_up_if(target.eq(self.own_address()) & is_taken);
        }
        self.jump_if(is_taken, target);
    }

    /// BR and the conditional branches: branches if the sign is any of `selected_signs`.
    pub(super) fn branch_on(&self, selected_signs: u32) {
        let displacement = self.word.0 as i8;
        let target = self.own_address() + i64::from(displacement);
        self.jump_unless_idle(self.is_condition_met(selected_signs), target);
    }

    /// JC: jumps on the condition in the first field.
    pub(super) fn jump_on_condition(&mut self) -> Option<()> {
        let target = self.direct_address()?;
        self.jump_unless_idle(self.is_condition_met(self.word.ra().into()), target);
        Some(())
    }

    /// JCI: jumps on the condition in the first field, through a pointer.
    pub(super) fn jump_on_condition_indirect(&mut self) -> Option<()> {
        let target = self.indirect_address()?;
        self.jump_if(self.is_condition_met(self.word.ra().into()), target);
        Some(())
    }

    /// SOJ: subtracts one from RA, and jumps unless the result is zero.
    pub(super) fn subtract_one_and_jump(&mut self) -> Option<()> {
        let ra = self.word.ra();
        let target = self.direct_address()?;
        let count = self.register(ra) - 1;
        self.load(ra, &[count]);
        self.jump_if(count, target);
        Some(())
    }

    /// JS: jumps, and leaves the return address in RA.
    pub(super) fn jump_to_subroutine(&mut self) -> Option<Flow<'e>> {
        let target = self.direct_address()?;
        self.set_register(self.word.ra(), self.constant(self.next_ic));
        Some(Flow::JumpTo(target))
    }

    /// SJS: pushes the return address onto the stack that RA points at, and jumps.
    pub(super) fn stack_and_jump(&mut self) -> Option<Flow<'e>> {
        let ra = self.word.ra();
        let target = self.direct_address()?;
        let stack_top = self.register(ra) - 1;
        self.set_register(ra, stack_top);
        self.write(stack_top, &[self.constant(self.next_ic)]);
        Some(Flow::JumpTo(target))
    }

    /// URS: pops the return address from the stack that RA points at, and goes there.
    pub(super) fn unstack_and_return(&self) -> Flow<'e> {
        let ra = self.word.ra();
        let target = self.read_word(self.register(ra));
        self.set_register(ra, self.register(ra) + 1);
        Flow::JumpTo(target)
    }
}
