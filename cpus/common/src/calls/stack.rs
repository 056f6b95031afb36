//! The stack of calls and interrupts that a program has been seen to enter and not yet leave.
//!
//! A *unit* is what one address holds: a byte, or a 16-bit word. *Inline arguments* are data that
//! follows a call in the code, and that its return skips.

use std::cmp::Reverse;
use std::collections::VecDeque;

/// The most frames that are kept. Code that uses calls as jumps would otherwise have any number.
const MAX_FRAMES: usize = 1_000;

/// The most units that the return from an interrupt may skip.
const MAX_SKIPPED_ON_RESUME: u32 = 255;

/// A call or an interrupt. `L` is what a processor's convention remembers of a call.
#[derive(Clone, Copy, Debug)]
pub struct Frame<L> {
    /// The address of the call, or of the instruction that was interrupted.
    pub address: u32,
    /// How many units past that address the return leads, not counting any inline arguments.
    pub return_offset: u32,
    /// How the call was made, or `None` for an interrupt.
    pub linkage: Option<L>,
}

impl<L> Frame<L> {
    /// Whether this is an interrupt rather than a call.
    pub fn is_interrupt(&self) -> bool {
        self.linkage.is_none()
    }
}

/// How deeply calls are nested, in a form that is only for comparing. The depth after a return is
/// always less than the depth before it, even for a return from a call that was made before the
/// tracking began.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Depth {
    unmatched_returns: Reverse<usize>,
    frames: usize,
}

/// The calls and interrupts under way.
#[derive(Clone, Debug)]
pub struct CallStack<L> {
    /// The frames, the innermost last.
    pub frames: VecDeque<Frame<L>>,
    /// Whether the processor's first instruction was seen, and so every call.
    pub is_complete: bool,
    /// The number of outer frames that have been dropped for lack of room.
    dropped_frames: usize,
    /// The number of returns from calls that were not seen.
    unmatched_returns: usize,
    address_mask: u32,
}

impl<L: Copy> CallStack<L> {
    /// An empty stack, for a processor whose addresses wrap at `address_bits`.
    pub fn new(address_bits: u32) -> Self {
        Self {
            frames: VecDeque::new(),
            is_complete: false,
            dropped_frames: 0,
            unmatched_returns: 0,
            address_mask: u32::MAX >> (32 - address_bits),
        }
    }

    /// Enters a call or an interrupt.
    pub fn push(&mut self, frame: Frame<L>) {
        self.frames.push_back(frame);
        if self.frames.len() > MAX_FRAMES {
            self.frames.pop_front();
            self.dropped_frames += 1;
        }
    }

    /// Leaves the frame at `position`, and all the frames inside it.
    pub fn return_from(&mut self, position: usize) {
        self.frames.truncate(position);
    }

    /// Returns from a call that was not seen, and so from every frame that was.
    pub fn return_from_unseen_call(&mut self) {
        self.frames.clear();
        self.dropped_frames = 0;
        self.unmatched_returns += 1;
    }

    /// How many units `destination` lies past `origin`, as addresses wrap.
    pub fn distance(&self, origin: u32, destination: u32) -> u32 {
        destination.wrapping_sub(origin) & self.address_mask
    }

    /// The units that are skipped if `frame` returns to `destination`.
    fn skipped_units(&self, frame: &Frame<L>, destination: u32) -> u32 {
        self.distance(frame.address.wrapping_add(frame.return_offset), destination)
    }

    /// Finds the call that a jump to `destination` returns from, and gives its position.
    ///
    /// Only calls since the last interrupt count, and only those that `is_candidate` accepts. A
    /// return may skip up to `max_skipped` units of inline arguments. If several calls fit, the one
    /// whose return would skip the fewest units is chosen.
    pub fn find_call(
        &self,
        destination: u32,
        max_skipped: u32,
        is_candidate: impl Fn(L) -> bool,
    ) -> Option<usize> {
        let mut nearest = None;
        let mut fewest_skipped = u32::MAX;
        for (position, frame) in self.frames.iter().enumerate().rev() {
            let Some(linkage) = frame.linkage else {
                break;
            };
            let skipped = self.skipped_units(frame, destination);
            if is_candidate(linkage) && skipped <= max_skipped && skipped < fewest_skipped {
                nearest = Some(position);
                fewest_skipped = skipped;
            }
        }
        nearest
    }

    /// Follows an instruction that reloads the processor's status, as the end of an interrupt does.
    ///
    /// It returns from the innermost frame that `is_resumable` accepts. But programs also use such
    /// an instruction just to change the status, without returning from anything.
    /// `goes_straight_on` says that this one has led to the next instruction, and so may be of that
    /// kind.
    pub fn resume(
        &mut self,
        destination: u32,
        goes_straight_on: bool,
        is_resumable: impl Fn(&Frame<L>) -> bool,
    ) {
        if let Some(position) = self.frames.iter().rposition(is_resumable) {
            let skipped = self.skipped_units(&self.frames[position], destination);
            if skipped == 0 || !goes_straight_on && skipped <= MAX_SKIPPED_ON_RESUME {
                self.return_from(position);
                return;
            }
        }
        if !goes_straight_on {
            // It switches to another task, or ends an interrupt that was not seen.
            self.return_from_unseen_call();
        }
    }

    pub(super) fn depth(&self) -> Depth {
        Depth {
            unmatched_returns: Reverse(self.unmatched_returns),
            frames: self.dropped_frames + self.frames.len(),
        }
    }

    /// Whether an interrupt that came at `depth` or deeper is being served.
    pub(super) fn is_interrupted_from(&self, depth: Depth) -> bool {
        if depth.unmatched_returns != Reverse(self.unmatched_returns) {
            return false;
        }
        let outer_frames = depth.frames.saturating_sub(self.dropped_frames);
        let mut inner_frames = self.frames.iter().skip(outer_frames);
        inner_frames.any(Frame::is_interrupt)
    }
}
