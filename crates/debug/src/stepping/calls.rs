//! A processor's calls, worked out from the instructions that it runs, as neither processor fixes a stack frame.

use std::cmp::Reverse;
use std::collections::{BTreeMap, VecDeque};

use crate::processor::Processor;
use flatsat_executive::subscriptions::Hit;
use flatsat_formats::image::Cpu;
use flatsat_kernel::Occurrence;

/// Code that jumps with a call and never returns would have any number.
const MAX_FRAMES: usize = 1_000;

/// Units of arguments that may follow a call, and that its return skips.
const INLINE_1802: u16 = 255;
const INLINE_1750A: u16 = 8;

const SEP_0: u16 = 0xD0;
const MARK: u16 = 0x79;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Linkage {
    /// The 1802's `SEP`, from the program counter `caller`. `inline` is the two bytes that follow it.
    Sep {
        caller: u16,
        inline: u16,
    },
    /// RCA's standard call, whose routine has passed control to the address that followed the `SEP`.
    Standard {
        caller: u16,
    },
    /// `MARK` and `SEP`, which `RET` or `DIS` ends.
    Mark,
    /// The 1750A's `JS` and `SJS`.
    Jump,
    Interrupt,
}

#[derive(Clone, Copy)]
pub struct Frame {
    pub linkage: Linkage,
    /// The address of the call, or of the instruction that was interrupted.
    pub address: u16,
}

impl Frame {
    /// How far `address` is past the place to which it returns.
    fn skipped(&self, address: u16) -> u16 {
        let length = match self.linkage {
            Linkage::Interrupt => 0,
            Linkage::Sep { .. } | Linkage::Mark => 1,
            Linkage::Jump => 2,
            Linkage::Standard { .. } => 3,
        };
        address.wrapping_sub(self.address).wrapping_sub(length)
    }
}

/// An instruction whose meaning shows only in where it leads.
#[derive(Clone, Copy)]
enum Transfer {
    Sep {
        from: u16,
        to: u16,
        inline: u16,
    },
    Call(Linkage),
    /// `RET`, `DIS`, `LST` and `LSTI`.
    Resume,
    /// `URS`.
    Unstack,
    /// A jump through a register or a pointer. `is_likely_return` where it adds next to nothing to a register.
    Computed {
        is_likely_return: bool,
    },
}

/// It is lower once a call has returned.
pub type Depth = (Reverse<usize>, usize);

pub struct Calls {
    cpu: Cpu,
    /// For a paged processor, whose hits bring no code.
    code: BTreeMap<u32, u16>,
    /// The innermost last.
    pub frames: VecDeque<Frame>,
    dropped: usize,
    /// Returns from calls that were not seen.
    unmatched: usize,
    /// The last instruction's address and what it may do.
    pending: Option<(u16, Transfer)>,
    follows_mark: bool,
    /// It has seen the processor's first instruction, and so every call.
    pub is_whole: bool,
}

impl Calls {
    pub fn new(processor: Processor) -> Self {
        let (frames, dropped, unmatched, pending, follows_mark, is_whole) = Default::default();
        Self {
            cpu: processor.listing.cpu,
            code: processor.code(),
            frames,
            dropped,
            unmatched,
            pending,
            follows_mark,
            is_whole,
        }
    }

    pub fn depth(&self) -> Depth {
        (Reverse(self.unmatched), self.dropped + self.frames.len())
    }

    /// Whether an interrupt that came at `depth` or deeper is being served.
    pub fn is_interrupted_from(&self, depth: Depth) -> bool {
        let inner = self
            .frames
            .iter()
            .skip(depth.1.saturating_sub(self.dropped));
        self.depth().0 == depth.0
            && inner
                .into_iter()
                .any(|frame| frame.linkage == Linkage::Interrupt)
    }

    /// Takes in an instruction or an interrupt. On the 1802 the hit brings `p`.
    pub fn see(&mut self, hit: &Hit) {
        match hit.occurrence {
            Occurrence::Interrupt { address, .. } => {
                self.arrive(address);
                self.push(Linkage::Interrupt, address as u16);
            }
            Occurrence::Instruction { address, count, .. } => {
                self.is_whole |= count == 0;
                self.arrive(address);
                self.pending = self
                    .transfer(hit)
                    .map(|transfer| (address as u16, transfer));
                self.follows_mark = self.cpu == Cpu::Cdp1802 && self.units(hit)[0] == MARK;
            }
            _ => {}
        }
    }

    /// Whether the frames depend on this instruction, and on where the next one is.
    pub fn depends_on(&self, hit: &Hit) -> bool {
        self.transfer(hit).is_some() || self.cpu == Cpu::Cdp1802 && self.units(hit)[0] == MARK
    }

    fn units(&self, hit: &Hit) -> [u16; 8] {
        let Occurrence::Instruction { address, code, .. } = hit.occurrence else {
            return [0; 8];
        };
        code.unwrap_or_else(|| {
            std::array::from_fn(|offset| {
                self.code
                    .get(&(address + offset as u32))
                    .copied()
                    .unwrap_or(0)
            })
        })
    }

    fn transfer(&self, hit: &Hit) -> Option<Transfer> {
        let [first, second, third, ..] = self.units(hit);
        if self.cpu == Cpu::Cdp1802 {
            let (from, to) = (hit.values.first()?.as_ref()?.integer() as u16, first & 15);
            return match first {
                0xD0..=0xDF if from == to => None,
                0xD0..=0xDF if self.follows_mark => Some(Transfer::Call(Linkage::Mark)),
                0xD0..=0xDF => Some(Transfer::Sep {
                    from,
                    to,
                    inline: second << 8 | third,
                }),
                0x70 | 0x71 => Some(Transfer::Resume),
                _ => None,
            };
        }
        // MIL-STD-1750A, table X: JC, JCI, JS, LSTI, LST, SJS and URS.
        match first >> 8 {
            0x70 if first & 15 != 0 => Some(Transfer::Computed {
                is_likely_return: second <= INLINE_1750A,
            }),
            0x71 => Some(Transfer::Computed {
                is_likely_return: false,
            }),
            0x72 | 0x7E => Some(Transfer::Call(Linkage::Jump)),
            0x7C | 0x7D => Some(Transfer::Resume),
            0x7F => Some(Transfer::Unstack),
            _ => None,
        }
    }

    /// The last instruction has led to `address`.
    pub fn arrive(&mut self, address: u32) {
        let (Some((origin, transfer)), address) = (self.pending.take(), address as u16) else {
            return;
        };
        let goes_straight_on = matches!(address.wrapping_sub(origin), 1 | 2);
        match transfer {
            Transfer::Call(linkage) => self.push(linkage, origin),
            Transfer::Sep { from, to, inline } => {
                self.change_counter(origin, address, (from, to), inline)
            }
            Transfer::Resume => {
                let resumed =
                    |frame: &Frame| matches!(frame.linkage, Linkage::Interrupt | Linkage::Mark);
                match self.frames.iter().rposition(resumed) {
                    Some(position) if self.frames[position].skipped(address) == 0 => {
                        self.frames.truncate(position)
                    }
                    // It only sets the interrupt enable, or the status.
                    _ if goes_straight_on => {}
                    Some(position) if self.frames[position].skipped(address) <= INLINE_1802 => {
                        self.frames.truncate(position)
                    }
                    // To another task, or from what was not seen.
                    _ => self.lose_frames(),
                }
            }
            Transfer::Unstack | Transfer::Computed { .. } => {
                let top = self.frames.back().map(|frame| frame.linkage);
                match (
                    self.nearest(address, INLINE_1750A, |linkage| linkage == Linkage::Jump),
                    transfer,
                    top,
                ) {
                    (Some(position), ..) => self.frames.truncate(position),
                    (_, Transfer::Unstack, Some(Linkage::Jump)) => _ = self.frames.pop_back(),
                    (_, Transfer::Unstack, None) => self.lose_frames(),
                    (
                        _,
                        Transfer::Computed {
                            is_likely_return: true,
                        },
                        None,
                    ) if !goes_straight_on => self.lose_frames(),
                    _ => {}
                }
            }
        }
    }

    /// A `SEP` both calls and returns: it returns where it goes back to a caller's program counter.
    fn change_counter(&mut self, origin: u16, address: u16, (from, to): (u16, u16), inline: u16) {
        if let Some(top) = self.frames.back_mut().filter(|top| {
            top.linkage
                == Linkage::Sep {
                    caller: to,
                    inline: address,
                }
        }) {
            top.linkage = Linkage::Standard { caller: to };
            return;
        }
        let is_caller = |linkage| matches!(linkage, Linkage::Sep { caller, .. } | Linkage::Standard { caller } if caller == to);
        if let Some(position) = self.nearest(address, INLINE_1802, is_caller) {
            return self.frames.truncate(position);
        }
        // By RCA's convention R3 runs the main program, R0 what follows a reset, and R1 an interrupt routine.
        let is_nested = self
            .frames
            .iter()
            .any(|frame| matches!(frame.linkage, Linkage::Interrupt | Linkage::Mark));
        let is_return_routine = self.frames.back().is_some_and(|top| is_caller(top.linkage));
        match (from, to) {
            _ if is_return_routine && self.frames.len() > 1 => {
                self.frames.truncate(self.frames.len() - 2)
            }
            _ if is_return_routine => self.lose_frames(),
            (0, _) if !self.code.values().any(|&unit| unit == SEP_0) => {}
            (1.., 0 | 1 | 3) if !is_nested && !self.is_whole => self.lose_frames(),
            _ => self.push(
                Linkage::Sep {
                    caller: from,
                    inline,
                },
                origin,
            ),
        }
    }

    /// The call, since the last interrupt, whose place of return is nearest before `address`.
    fn nearest(
        &self,
        address: u16,
        inline: u16,
        is_fit: impl Fn(Linkage) -> bool,
    ) -> Option<usize> {
        let own = self
            .frames
            .iter()
            .enumerate()
            .rev()
            .take_while(|(_, frame)| frame.linkage != Linkage::Interrupt);
        let fit =
            own.filter(|(_, frame)| is_fit(frame.linkage) && frame.skipped(address) <= inline);
        fit.min_by_key(|(_, frame)| frame.skipped(address))
            .map(|(position, _)| position)
    }

    fn push(&mut self, linkage: Linkage, address: u16) {
        self.frames.push_back(Frame { linkage, address });
        if self.frames.len() > MAX_FRAMES {
            self.frames.pop_front();
            self.dropped += 1;
        }
    }

    fn lose_frames(&mut self) {
        self.frames.clear();
        (self.dropped, self.unmatched) = (0, self.unmatched + 1);
    }
}
