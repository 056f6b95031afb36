//! The calling convention of a processor whose instructions say by themselves that they call.
//!
//! A *unit* is what one address holds: a byte, or a 16-bit word. A *frame* is one call or interrupt
//! on the tracked stack. An *unseen* call is one that was made before the tracking began.

use super::{CallConvention, CallStack, Execution, Frame};

/// The way in which an instruction calls or returns.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Transfer {
    /// The call of a subroutine.
    Call {
        /// How many units past the call's own address its return leads.
        return_offset: u32,
    },
    /// The return from a subroutine.
    Return,
    /// A reload of the status and the program counter, with which an interrupt usually ends.
    Resume,
    /// A jump through a register or a pointer. It is a return if it leads to just after a call.
    ComputedJump {
        /// Whether the instruction has the form that returns usually have, so that it is taken for
        /// a return even if no call was seen.
        is_likely_return: bool,
    },
}

/// Follows calls by what [`crate::Architecture::transfer`] says of each instruction.
#[derive(Clone, Copy, Debug)]
pub struct PlainConvention {
    longest_instruction: u32,
}

impl PlainConvention {
    /// The most units of arguments that may follow a call, for its return to skip.
    pub const MAX_INLINE_ARGUMENTS: u32 = 8;

    /// The convention for a processor whose longest instruction has so many units.
    pub fn new(longest_instruction: u32) -> Self {
        Self {
            longest_instruction,
        }
    }
}

impl CallConvention for PlainConvention {
    // All calls are made alike, so a frame need not remember how. Its linkage is `Some(())` for a
    // call, and `None` for an interrupt.
    type Linkage = ();
    type Pending = Transfer;

    fn is_relevant(&self, execution: &Execution) -> bool {
        execution.transfer.is_some()
    }

    fn classify(&mut self, execution: &Execution) -> Option<Transfer> {
        execution.transfer
    }

    fn resolve(
        &self,
        stack: &mut CallStack<()>,
        transfer: Transfer,
        origin: u32,
        destination: u32,
    ) {
        let distance = stack.distance(origin, destination);
        // This says whether the destination may be simply the next instruction.
        let goes_straight_on = (1..=self.longest_instruction).contains(&distance);
        match transfer {
            Transfer::Call { return_offset } => stack.push(Frame {
                address: origin,
                return_offset,
                linkage: Some(()),
            }),
            Transfer::Resume => stack.resume(destination, goes_straight_on, Frame::is_interrupt),
            Transfer::Return => {
                if return_to_caller(stack, destination) {
                    return;
                }
                // The subroutine has changed its return address, or its call was not seen.
                match stack.frames.back() {
                    Some(innermost) if innermost.is_interrupt() => {}
                    Some(_) => stack.return_from(stack.frames.len() - 1),
                    None => stack.return_from_unseen_call(),
                }
            }
            Transfer::ComputedJump { is_likely_return } => {
                if !stack.frames.is_empty() {
                    return_to_caller(stack, destination);
                } else if is_likely_return && !goes_straight_on {
                    stack.return_from_unseen_call();
                }
            }
        }
    }
}

/// Leaves the call that `destination` follows, and says whether there is such a call.
fn return_to_caller(stack: &mut CallStack<()>, destination: u32) -> bool {
    let any_call = |(): ()| true;
    let call = stack.find_call(destination, PlainConvention::MAX_INLINE_ARGUMENTS, any_call);
    if let Some(position) = call {
        stack.return_from(position);
    }
    call.is_some()
}
