//! Working out which calls a program has under way, from the instructions that it runs.
//!
//! Small processors fix no layout for stack frames, so a backtrace cannot be read from memory.
//! Instead a [`CallTracker`] watches instructions go by. Whether an instruction called or returned
//! often shows only in where it led, so each is judged when the next address is known. The rules
//! for that are a processor's [`CallConvention`], and they act on a [`CallStack`].
//!
//! A *unit* is what one address holds: a byte, or a 16-bit word.

mod plain;
mod stack;

pub use plain::{PlainConvention, Transfer};
pub use stack::{CallStack, Depth, Frame};

/// An instruction that is about to run.
#[derive(Clone, Copy, Debug)]
pub struct Execution<'a> {
    /// The instruction's logical address.
    pub address: u32,
    /// The units from that address on: at least as many as the longest instruction has.
    pub units: &'a [u16],
    /// What [`crate::Architecture::transfer`] says of the instruction.
    pub transfer: Option<Transfer>,
    /// The value of the register that [`CallConvention::REGISTER`] names.
    pub register: Option<i64>,
}

/// The rules by which one type of processor calls and returns.
pub trait CallConvention: Clone + Send + Sync + 'static {
    /// What is remembered of each call, to recognise its return.
    type Linkage: Copy + Send + Sync;

    /// What is remembered of an instruction until it is known where the instruction led.
    type Pending: Copy + Send + Sync;

    /// A register whose value is needed to understand an instruction.
    const REGISTER: Option<&'static str> = None;

    /// Whether an instruction can have any bearing on the stack of calls.
    fn is_relevant(&self, execution: &Execution) -> bool;

    /// Takes in each instruction in turn, and gives `Some` if the instruction may call or return.
    fn classify(&mut self, execution: &Execution) -> Option<Self::Pending>;

    /// Updates the stack, now that the instruction at `origin` has led to `destination`.
    fn resolve(
        &self,
        stack: &mut CallStack<Self::Linkage>,
        pending: Self::Pending,
        origin: u32,
        destination: u32,
    );

    /// Whether one instruction can be either a call or a return, so that the convention must
    /// [`learn`](Self::learn) from the program's start which it is.
    const IS_AMBIGUOUS: bool = false;

    /// Looks at the stack after each instruction that was resolved.
    fn learn(&mut self, _stack: &CallStack<Self::Linkage>) {}

    /// Whether what was taken for this call may in truth have been a return.
    fn is_guess(&self, _linkage: Self::Linkage) -> bool {
        false
    }

    /// Whether an instruction that looks like a call may in truth be a return.
    fn is_in_doubt(&self, _execution: &Execution) -> bool {
        false
    }
}

/// A call or an interrupt that has not yet returned.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Caller {
    /// The address of the call, or of the instruction that was interrupted.
    pub address: u32,
    /// Whether this is an interrupt rather than a call.
    pub is_interrupt: bool,
    /// Whether the instruction may in truth have been a return, and no call.
    pub is_guess: bool,
}

/// A [`CallStack`] with its [`CallConvention`], whatever the processor.
pub trait CallTracker: Send + Sync {
    /// The register whose value each [`Execution`] must bring, if any.
    fn needed_register(&self) -> Option<&'static str>;

    /// Whether this instruction can change the stack of calls. The tracker must be given each such
    /// instruction and the one that runs next, which shows where it led. All other instructions may
    /// be left out.
    fn is_relevant(&self, execution: &Execution) -> bool;

    /// Takes in an instruction that is about to run.
    fn execute(&mut self, execution: &Execution);

    /// Takes in an interrupt that came before the instruction at `address`.
    fn interrupt(&mut self, address: u32);

    /// Tells the tracker that the last instruction has led to `address`.
    fn arrive(&mut self, address: u32);

    /// Notes that every instruction since the processor started has been taken in.
    fn mark_complete(&mut self);

    /// Whether every call under way is known.
    fn is_complete(&self) -> bool;

    /// How deeply calls are nested.
    fn depth(&self) -> Depth;

    /// Whether an interrupt that came at `depth` or deeper is being served.
    fn is_interrupted_from(&self, depth: Depth) -> bool;

    /// The calls and interrupts under way, the innermost first.
    fn callers(&self) -> Vec<Caller>;

    /// Whether the tracker tells calls from returns better once it has seen the program's start.
    fn learns_from_start(&self) -> bool;

    /// Forgets the calls under way, as instructions are about to be left out. What the tracker has
    /// learnt of the program is kept.
    fn skip_ahead(&mut self);

    /// Whether the innermost call is a [guess](Caller::is_guess).
    fn is_in_guessed_call(&self) -> bool;

    /// Whether an instruction that looks like a call may in truth be a return.
    fn is_in_doubt(&self, execution: &Execution) -> bool;

    /// A copy of the tracker as it stands.
    fn boxed_clone(&self) -> Box<dyn CallTracker>;
}

impl Clone for Box<dyn CallTracker> {
    fn clone(&self) -> Self {
        self.boxed_clone()
    }
}

impl<L: Copy + Send + Sync + 'static> CallStack<L> {
    /// Makes a tracker that keeps this stack by the rules of `convention`.
    pub fn tracked_by(self, convention: impl CallConvention<Linkage = L>) -> Box<dyn CallTracker> {
        Box::new(Tracker {
            convention,
            stack: self,
            pending: None,
        })
    }
}

#[derive(Clone)]
struct Tracker<C: CallConvention> {
    convention: C,
    stack: CallStack<C::Linkage>,
    /// The address of the last instruction and what it may do, until its destination is known.
    pending: Option<(u32, C::Pending)>,
}

impl<C: CallConvention> Tracker<C> {
    fn is_guess(&self, frame: &Frame<C::Linkage>) -> bool {
        let linkage = frame.linkage;
        linkage.is_some_and(|linkage| self.convention.is_guess(linkage))
    }
}

impl<C: CallConvention> CallTracker for Tracker<C> {
    fn needed_register(&self) -> Option<&'static str> {
        C::REGISTER
    }

    fn is_relevant(&self, execution: &Execution) -> bool {
        self.convention.is_relevant(execution)
    }

    fn execute(&mut self, execution: &Execution) {
        self.arrive(execution.address);
        if let Some(pending) = self.convention.classify(execution) {
            self.pending = Some((execution.address, pending));
        }
    }

    fn interrupt(&mut self, address: u32) {
        self.arrive(address);
        // An interrupt returns to the same address, and its frame is known by having no linkage.
        self.stack.push(Frame {
            address,
            return_offset: 0,
            linkage: None,
        });
    }

    fn arrive(&mut self, address: u32) {
        if let Some((origin, pending)) = self.pending.take() {
            self.convention
                .resolve(&mut self.stack, pending, origin, address);
            self.convention.learn(&self.stack);
        }
    }

    fn mark_complete(&mut self) {
        self.stack.is_complete = true;
    }

    fn is_complete(&self) -> bool {
        self.stack.is_complete
    }

    fn depth(&self) -> Depth {
        self.stack.depth()
    }

    fn is_interrupted_from(&self, depth: Depth) -> bool {
        self.stack.is_interrupted_from(depth)
    }

    fn callers(&self) -> Vec<Caller> {
        let innermost_first = self.stack.frames.iter().rev();
        innermost_first
            .map(|frame| Caller {
                address: frame.address,
                is_interrupt: frame.is_interrupt(),
                is_guess: self.is_guess(frame),
            })
            .collect()
    }

    fn learns_from_start(&self) -> bool {
        C::IS_AMBIGUOUS
    }

    fn skip_ahead(&mut self) {
        self.pending = None;
        self.stack.return_from_unseen_call();
        self.stack.is_complete = false;
    }

    fn is_in_guessed_call(&self) -> bool {
        let innermost = self.stack.frames.back();
        innermost.is_some_and(|frame| self.is_guess(frame))
    }

    fn is_in_doubt(&self, execution: &Execution) -> bool {
        self.convention.is_in_doubt(execution)
    }

    fn boxed_clone(&self) -> Box<dyn CallTracker> {
        Box::new(self.clone())
    }
}
