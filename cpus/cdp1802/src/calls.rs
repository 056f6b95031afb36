//! How 1802 programs call and return, for backtraces and stepping.
//!
//! The 1802 has no call instruction. `SEP` makes another register the program counter, and is used
//! both to call and to return. RCA's programming manual gives three techniques:
//!
//! - A plain `SEP` calls the routine that the new register points at, and a `SEP` back returns.
//! - In the standard call and return technique, `SEP R4` runs a call routine, which passes control
//!   to the address in the two bytes after the `SEP`. `SEP R5` runs a return routine.
//! - `MARK` saves X and P before a `SEP`, and `RET` or `DIS` restores them.
//!
//! A plain `SEP` back to a caller looks just like a call of it. The two can be told apart if the
//! stack is known from a reset or an interrupt on. The tracker then learns which registers call
//! which, and goes by that where it has not seen the outer calls. Failing that, it guesses.
//!
//! P is the number of the register that is the program counter, and X that of the data pointer. A
//! *frame* is one call or interrupt on the tracked stack. Its *linkage* says how the call was made,
//! and is `None` for an interrupt.

use std::collections::BTreeMap;

use flatsat_cpu_common::calls::{CallConvention, CallStack, Execution, Frame, Transfer};

const MARK: u16 = 0x79;
const SEP_R0: u16 = 0xD0;
const SEP_R15: u16 = 0xDF;

/// The most bytes of arguments that may follow a call, for its return to skip.
const MAX_INLINE_ARGUMENTS: u32 = 255;

/// The bytes of a `SEP`, and of a `SEP` with the address of a standard call.
const SEP_LENGTH: u32 = 1;
const STANDARD_CALL_LENGTH: u32 = 3;

/// How a call was made. `caller` is the register that was the program counter before the call,
/// and `callee` the one that the `SEP` named.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Linkage {
    /// A `SEP`, which may yet turn out to be a standard call to `inline_address`.
    Sep {
        caller: u16,
        callee: u16,
        inline_address: u32,
        is_guess: bool,
    },
    /// A standard call, whose call routine has passed control on.
    Standard { caller: u16, callee: u16 },
    /// `MARK` and then `SEP`.
    Mark,
}

impl Linkage {
    fn was_called_from(self, register: u16) -> bool {
        match self {
            Self::Sep { caller, .. } | Self::Standard { caller, .. } => caller == register,
            Self::Mark => false,
        }
    }
}

/// An instruction that may call or return.
#[derive(Clone, Copy)]
pub(crate) enum Pending {
    Sep(Sep),
    SepAfterMark,
    /// `RET` or `DIS`.
    Resume,
}

/// A `SEP` that changes which register is the program counter.
#[derive(Clone, Copy)]
pub(crate) struct Sep {
    old_counter: u16,
    new_counter: u16,
    /// The two bytes after the instruction.
    inline_address: u32,
}

#[derive(Clone)]
pub(crate) struct SepConvention {
    /// Whether the program has a `SEP R0`, or its code is not known. If not, nothing can return to
    /// the start-up code, which runs with R0 as its program counter.
    can_return_to_r0: bool,
    /// Whether the previous instruction was `MARK`.
    follows_mark: bool,
    /// For each register, a mask of the registers that it is known to have called.
    callees: [u16; 16],
}

impl SepConvention {
    pub fn new(code: &BTreeMap<u32, u16>) -> Self {
        Self {
            can_return_to_r0: code.is_empty() || code.values().any(|&byte| byte == SEP_R0),
            follows_mark: false,
            callees: [0; _],
        }
    }

    /// Whether `caller` is known to call `callee`, and not to be called by it.
    fn is_known_call(&self, caller: u16, callee: u16) -> bool {
        let has_called = |from: u16, to: u16| self.callees[usize::from(from)] >> to & 1 == 1;
        has_called(caller, callee) && !has_called(callee, caller)
    }

    /// Whether a `SEP` that ends no known call seems to end one that was not seen.
    fn looks_like_return(&self, sep: Sep) -> bool {
        if self.is_known_call(sep.new_counter, sep.old_counter) {
            return true;
        }
        // By RCA's convention R0 runs what follows a reset, R1 an interrupt routine, and R3 the
        // main program.
        sep.old_counter != 0 && matches!(sep.new_counter, 0 | 1 | 3)
    }

    fn pending(&self, execution: &Execution) -> Option<Pending> {
        if execution.transfer == Some(Transfer::Resume) {
            return Some(Pending::Resume);
        }
        let &[opcode @ SEP_R0..=SEP_R15, high, low, ..] = execution.units else {
            return None;
        };
        // `execution.register` is the value of P.
        let sep = Sep {
            old_counter: execution.register? as u16 & 15,
            new_counter: opcode - SEP_R0,
            inline_address: u32::from(high << 8 | low),
        };
        if sep.old_counter == sep.new_counter {
            None
        } else if self.follows_mark {
            Some(Pending::SepAfterMark)
        } else {
            Some(Pending::Sep(sep))
        }
    }

    /// A `SEP` returns if it goes back to a caller's program counter, and otherwise it calls.
    fn resolve_sep(&self, stack: &mut CallStack<Linkage>, sep: Sep, origin: u32, destination: u32) {
        let caller = sep.new_counter;
        // A standard call takes two `SEP`s: the caller's, into the call routine, and the call
        // routine's, to the address after the first. If this is the second, both are one frame.
        if let Some(innermost) = stack.frames.back_mut()
            && let Some(Linkage::Sep {
                caller: first_caller,
                callee,
                inline_address,
                ..
            }) = innermost.linkage
            && (first_caller, inline_address) == (caller, destination)
        {
            innermost.linkage = Some(Linkage::Standard { caller, callee });
            innermost.return_offset = STANDARD_CALL_LENGTH;
            return;
        }

        let is_from_caller = |linkage: Linkage| linkage.was_called_from(caller);
        if let Some(position) = stack.find_call(destination, MAX_INLINE_ARGUMENTS, is_from_caller) {
            stack.return_from(position);
            return;
        }

        // The `SEP R5` that ends a subroutine looked like a call of the return routine, and got a
        // frame. When that routine goes back to the program, both its frame and the subroutine's
        // end.
        let innermost_linkage = stack.frames.back().and_then(|frame| frame.linkage);
        if innermost_linkage.is_some_and(is_from_caller) {
            match stack.frames.len().checked_sub(2) {
                Some(subroutine) => stack.return_from(subroutine),
                None => stack.return_from_unseen_call(),
            }
            return;
        }

        // A `SEP` that leaves the start-up code for good is a jump, and gets no frame.
        let leaves_reset_code = sep.old_counter == 0;
        if leaves_reset_code && !self.can_return_to_r0 {
            return;
        }

        // This may be the return from a call that was made before the tracking began, unless the
        // tracking began at the reset or has seen the interrupt that is being served.
        let knows_every_caller = stack.is_complete || stack.frames.iter().any(is_resumable);
        let is_call = knows_every_caller || self.is_known_call(sep.old_counter, sep.new_counter);
        if !is_call && self.looks_like_return(sep) {
            stack.return_from_unseen_call();
            return;
        }
        stack.push(Frame {
            address: origin,
            return_offset: SEP_LENGTH,
            linkage: Some(Linkage::Sep {
                caller: sep.old_counter,
                callee: sep.new_counter,
                inline_address: sep.inline_address,
                is_guess: !is_call,
            }),
        });
    }
}

impl CallConvention for SepConvention {
    type Linkage = Linkage;
    type Pending = Pending;

    const REGISTER: Option<&'static str> = Some("p");

    const IS_AMBIGUOUS: bool = true;

    fn learn(&mut self, stack: &CallStack<Linkage>) {
        let innermost = stack.frames.back().and_then(|frame| frame.linkage);
        if let Some(
            Linkage::Sep {
                caller,
                callee,
                is_guess: false,
                ..
            }
            | Linkage::Standard { caller, callee },
        ) = innermost
        {
            self.callees[usize::from(caller)] |= 1 << callee;
        }
    }

    fn is_guess(&self, linkage: Linkage) -> bool {
        matches!(linkage, Linkage::Sep { is_guess: true, .. })
    }

    fn is_in_doubt(&self, execution: &Execution) -> bool {
        match self.pending(execution) {
            Some(Pending::Sep(sep)) => !self.is_known_call(sep.old_counter, sep.new_counter),
            _ => false,
        }
    }

    fn is_relevant(&self, execution: &Execution) -> bool {
        is_mark(execution) || self.pending(execution).is_some()
    }

    fn classify(&mut self, execution: &Execution) -> Option<Pending> {
        let pending = self.pending(execution);
        self.follows_mark = is_mark(execution);
        pending
    }

    fn resolve(
        &self,
        stack: &mut CallStack<Linkage>,
        pending: Pending,
        origin: u32,
        destination: u32,
    ) {
        match pending {
            Pending::Sep(sep) => self.resolve_sep(stack, sep, origin, destination),
            Pending::SepAfterMark => stack.push(Frame {
                address: origin,
                return_offset: SEP_LENGTH,
                linkage: Some(Linkage::Mark),
            }),
            Pending::Resume => {
                // If X equals P, the instruction takes the new X and P from the byte after it. So
                // going straight on moves the program counter by either one byte or two.
                let goes_straight_on = matches!(stack.distance(origin, destination), 1 | 2);
                stack.resume(destination, goes_straight_on, is_resumable);
            }
        }
    }
}

fn is_mark(execution: &Execution) -> bool {
    execution.units.first() == Some(&MARK)
}

/// Whether `RET` or `DIS` ends the frame.
fn is_resumable(frame: &Frame<Linkage>) -> bool {
    matches!(frame.linkage, None | Some(Linkage::Mark))
}
