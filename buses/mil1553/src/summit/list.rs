//! The chip as a bus controller: it walks a list of eight-word command blocks.

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::{Registers, SharedRam, TICK, control, interrupt, register};
use crate::controller::{Controller, Request};
use crate::exchange::Message;
use crate::wire::{Channel, Transmission};
use crate::word::{Command, status};
use crate::{NO_RESPONSE, Nanos};

/// The time to fetch a block.
const FETCH: Nanos = 2_000;
const GAP: Nanos = 8_000;
const LONG_TIMEOUT: Nanos = 30_000;

// The words of a block.
const CONTROL: u16 = 0;
const FIRST_COMMAND: u16 = 1;
const SECOND_COMMAND: u16 = 2;
const DATA_POINTER: u16 = 3;
const STATUSES: u16 = 4;
const BRANCH: u16 = 6;
const TIMER: u16 = 7;
const BLOCK_WORDS: u16 = 8;

// The bits of its control word, below the opcode and the count of retries.
const ON_A: u16 = 1 << 9;
const BETWEEN_TERMINALS: u16 = 1 << 8;
const NO_GOOD_RESPONSE: u16 = 1 << 7;
const FAILED: u16 = 1;

/// The status bits that conditions 1 to 6 stand for.
const STATUS_CONDITIONS: [u16; 6] = [
    status::SERVICE_REQUEST,
    status::INSTRUMENTATION,
    status::SUBSYSTEM_FLAG,
    status::TERMINAL_FLAG,
    status::BUSY,
    status::MESSAGE_ERROR,
];

mod opcode {
    pub const END: u16 = 0x0;
    pub const SKIP: u16 = 0x1;
    pub const GO_TO: u16 = 0x2;
    pub const SELF_TEST: u16 = 0x3;
    pub const SEND: u16 = 0x4;
    pub const SEND_AND_BRANCH: u16 = 0x5;
    pub const BRANCH_ON_CONDITION: u16 = 0x6;
    pub const RETRY_ON_CONDITION: u16 = 0x7;
    pub const RETRY_AND_BRANCH: u16 = 0x8;
    pub const BRANCH_IF_RETRIES_FAIL: u16 = 0x9;
    pub const INTERRUPT: u16 = 0xA;
    pub const CALL: u16 = 0xB;
    pub const RETURN_FROM_CALL: u16 = 0xC;
    pub const MINOR_FRAME: u16 = 0xE;
    pub const RETURN_FROM_BRANCH: u16 = 0xF;
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct List {
    pub controller: Controller,
    /// When the next block has been fetched, while no message is under way.
    resume: Nanos,
    /// The block whose message is under way: its address and control word.
    current: (u16, u16),
    retries: u16,
    after_call: u16,
    after_branch: u16,
    frame_end: Nanos,
}

impl List {
    pub fn new(sender: u16, now: Nanos) -> Self {
        let mut controller = Controller::new(NO_RESPONSE, GAP);
        controller.sender = sender;
        Self {
            controller,
            resume: now + FETCH,
            current: (0, 0),
            retries: 0,
            after_call: 0,
            after_branch: 0,
            frame_end: 0,
        }
    }

    pub fn next_event(&self) -> Nanos {
        if self.controller.is_busy() {
            self.controller.next_event()
        } else {
            self.resume
        }
    }

    pub fn advance(
        &mut self,
        now: Nanos,
        registers: &mut Registers,
        ram: &mut impl SharedRam,
        out: &mut impl Extend<Transmission>,
    ) {
        if let Some(message) = self.controller.advance(now) {
            registers.words[register::POINTER] = self.finish(&message, registers, ram);
            // The next block is fetched during the gap.
            self.resume = now;
        }
        if !self.controller.is_busy() && self.resume <= now {
            self.resume = now + FETCH;
            registers.words[register::POINTER] = self.begin(now, registers, ram, out);
        }
    }

    /// Carries out the block at the pointer, or begins its message. Gives the new pointer.
    fn begin(
        &mut self,
        now: Nanos,
        registers: &mut Registers,
        ram: &mut impl SharedRam,
        out: &mut impl Extend<Transmission>,
    ) -> u16 {
        let block = registers.words[register::POINTER];
        let (flags, next) = (ram.read(block), block.wrapping_add(BLOCK_WORDS));
        let mut word = |offset: u16| ram.read(block.wrapping_add(offset));
        let stop = match flags >> 12 {
            opcode::END => interrupt::END_OF_LIST,
            opcode::SKIP => {
                self.resume += Nanos::from(word(TIMER)) * TICK;
                return next;
            }
            opcode::GO_TO => return word(BRANCH),
            opcode::SELF_TEST => {
                registers.words[register::BUILT_IN_TEST] = 0;
                return next;
            }
            opcode::SEND..=opcode::BRANCH_IF_RETRIES_FAIL => match request(block, flags, ram) {
                Some(request) => {
                    self.controller.timeout = if registers.has(control::LONG_TIMEOUT) {
                        LONG_TIMEOUT
                    } else {
                        NO_RESPONSE
                    };
                    (self.current, registers.words[register::COMMAND]) =
                        ((block, flags), request.command.0);
                    out.extend([self.controller.send(&request, now)]);
                    return block;
                }
                None => interrupt::ILLOGICAL_COMMAND,
            },
            opcode::INTERRUPT => {
                registers.interrupt(interrupt::BLOCK_ACCESSED, block, ram);
                return next;
            }
            opcode::CALL => {
                self.after_call = next;
                return word(BRANCH);
            }
            opcode::RETURN_FROM_CALL => return self.after_call,
            opcode::MINOR_FRAME => {
                let start = self.frame_end.max(now);
                (self.resume, self.frame_end) = (
                    start.max(self.resume),
                    start + Nanos::from(word(TIMER)) * TICK,
                );
                return next;
            }
            opcode::RETURN_FROM_BRANCH => return self.after_branch,
            _ => interrupt::BAD_OPCODE,
        };
        registers.interrupt(stop, block, ram);
        registers.words[register::CONTROL] &= !control::RUN;
        block
    }

    /// Writes back what came of a message. Gives the block to go on with, which is the same for a retry.
    fn finish(
        &mut self,
        message: &Message,
        registers: &mut Registers,
        ram: &mut impl SharedRam,
    ) -> u16 {
        let ((block, flags), failed) = (self.current, message.errors.any());
        let mut statuses = message.statuses();
        ram.write_block(
            block.wrapping_add(STATUSES),
            &[statuses.next().unwrap_or(0), statuses.next().unwrap_or(0)],
        );
        // Read again, as software may have changed it since the fetch.
        let control = ram.read(block.wrapping_add(CONTROL));
        ram.write(
            block.wrapping_add(CONTROL),
            control & !FAILED | u16::from(failed),
        );
        if failed {
            registers.interrupt(interrupt::MESSAGE_ERROR, block, ram);
        } else {
            let data = ram.read(block.wrapping_add(DATA_POINTER));
            ram.write_block(data, message.returned());
        }

        let shown = message.statuses().fold(0, |all, status| all | status);
        let conditions = (1..)
            .zip(STATUS_CONDITIONS)
            .map(|(bit, flag)| u16::from(shown & flag != 0) << bit)
            .sum::<u16>();
        let (opcode, met) = (
            flags >> 12,
            (conditions | (u16::from(failed) * NO_GOOD_RESPONSE)) & flags != 0,
        );
        if met && opcode >= opcode::RETRY_ON_CONDITION {
            // A count of 0 stands for 4.
            if self.retries <= (flags >> 10).wrapping_sub(1) & 3 {
                self.retries += 1;
                return block;
            }
            registers.interrupt(interrupt::RETRIES_FAILED, block, ram);
        }
        let (retried, next) = (
            std::mem::take(&mut self.retries) > 0,
            block.wrapping_add(BLOCK_WORDS),
        );
        let branches = match opcode {
            opcode::SEND_AND_BRANCH => true,
            opcode::BRANCH_ON_CONDITION | opcode::BRANCH_IF_RETRIES_FAIL => met,
            opcode::RETRY_AND_BRANCH => retried,
            _ => false,
        };
        if !branches {
            return next;
        }
        self.after_branch = next;
        ram.read(block.wrapping_add(BRANCH))
    }
}

/// A block's message, unless its commands do not go together.
fn request(block: u16, flags: u16, ram: &mut impl SharedRam) -> Option<Request> {
    let mut word = |offset: u16| ram.read(block.wrapping_add(offset));
    let (command, data) = (Command(word(FIRST_COMMAND)), word(DATA_POINTER));
    let second = (flags & BETWEEN_TERMINALS != 0).then(|| Command(word(SECOND_COMMAND)));
    if second.is_some_and(|second| !command.pairs_with(second)) {
        return None;
    }
    let count = if command.is_transmit() || second.is_some() {
        0
    } else {
        command.data_words()
    };
    let channel = if flags & ON_A != 0 {
        Channel::A
    } else {
        Channel::B
    };
    let mut request = Request {
        channel,
        command,
        second,
        data: SmallVec::from_buf_and_len([0; 32], count),
    };
    ram.read_block(data, &mut request.data);
    Some(request)
}
