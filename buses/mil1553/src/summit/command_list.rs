//! The chip as a bus controller: it walks a list of command blocks in shared RAM, starting at the
//! address in its pointer register.
//!
//! The chip is a SuMMIT-style MIL-STD-1553 interface. A *command block* tells it to send one
//! message, or to wait, jump or interrupt. A *minor frame* is a fixed period in which a part of the
//! list is sent. A block's *conditions* are the outcomes of its message, such as an error, on which
//! it retries or branches.

use serde::{Deserialize, Serialize};

use super::SharedRam;
use super::command_block::{CommandBlock, field, opcode};
use super::registers::{Registers, TICK, control, interrupt, register};
use crate::controller::{Controller, Request};
use crate::message::Message;
use crate::run::Transmitter;
use crate::{NO_RESPONSE, Nanos};

/// The time that the chip takes to fetch a block.
const FETCH_TIME: Nanos = 2_000;

/// The gap that the chip leaves between messages.
const MESSAGE_GAP: Nanos = 8_000;

/// The wait for a response when the control register asks for the long time-out.
const LONG_TIMEOUT: Nanos = 30_000;

/// The chip's progress through its list.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct CommandList {
    pub controller: Controller,
    /// When the next block is carried out, while no message is under way.
    #[serde(rename = "resume")]
    next_block_time: Nanos,
    /// The block whose message is under way.
    #[serde(rename = "current")]
    sending_block: CommandBlock,
    /// How often that block's message has been sent again.
    retries: u16,
    /// The address to which [`opcode::RETURN_FROM_CALL`] goes.
    after_call: u16,
    /// The address to which [`opcode::RETURN_FROM_BRANCH`] goes.
    after_branch: u16,
    /// When the current minor frame ends.
    frame_end: Nanos,
}

impl CommandList {
    /// `sender` is the number that marks this chip's words on the bus.
    pub fn new(sender: u16, now: Nanos) -> Self {
        let mut controller = Controller::new(NO_RESPONSE, MESSAGE_GAP);
        controller.sender = sender;
        Self {
            controller,
            next_block_time: now + FETCH_TIME,
            sending_block: CommandBlock::default(),
            retries: 0,
            after_call: 0,
            after_branch: 0,
            frame_end: 0,
        }
    }

    /// Returns when to call [`CommandList::advance`] next.
    #[inline]
    pub fn next_event(&self) -> Nanos {
        if self.controller.is_busy() {
            self.controller.next_event()
        } else {
            self.next_block_time
        }
    }

    /// Finishes a message that is over by `now`, and then starts the next block if that is due.
    pub fn advance(
        &mut self,
        now: Nanos,
        registers: &mut Registers,
        ram: &mut impl SharedRam,
        transmitter: &mut impl Transmitter,
    ) {
        let block = self.sending_block;
        let outcome = self.controller.advance_and_use(now, |message| {
            store_result(block, message, registers, ram);
            block.is_condition_met(message)
        });
        if let Some(is_condition_met) = outcome {
            registers.words[register::POINTER] =
                self.choose_next_block(is_condition_met, registers, ram);
            // The next block is fetched during the gap between messages, so it costs no time.
            self.next_block_time = now;
        }
        if !self.controller.is_busy() && self.next_block_time <= now {
            self.next_block_time = now + FETCH_TIME;
            registers.words[register::POINTER] = self.start_block(now, registers, ram, transmitter);
        }
    }

    /// Carries out the block at the pointer, or begins its message. Returns the new pointer.
    fn start_block(
        &mut self,
        now: Nanos,
        registers: &mut Registers,
        ram: &mut impl SharedRam,
        transmitter: &mut impl Transmitter,
    ) -> u16 {
        let block = CommandBlock::fetch(registers.words[register::POINTER], ram);
        match block.opcode() {
            opcode::END => stop_at(block, interrupt::END_OF_LIST, registers, ram),
            opcode::SKIP => {
                self.next_block_time += timer_duration(block, ram);
                block.next_address()
            }
            opcode::GO_TO => block.read(field::BRANCH, ram),
            opcode::SELF_TEST => {
                registers.words[register::BUILT_IN_TEST] = 0;
                block.next_address()
            }
            opcode::SEND..=opcode::BRANCH_IF_RETRIES_FAIL => {
                let mut request = Request::default();
                if !block.read_request(&mut request, ram) {
                    return stop_at(block, interrupt::ILLOGICAL_COMMAND, registers, ram);
                }
                let waits_long = registers.has_control_bit(control::LONG_TIMEOUT);
                self.controller.timeout = if waits_long {
                    LONG_TIMEOUT
                } else {
                    NO_RESPONSE
                };
                self.sending_block = block;
                registers.words[register::COMMAND] = request.command.0;
                self.controller.send(&request, now, transmitter);
                block.address
            }
            opcode::INTERRUPT => {
                registers.raise(interrupt::BLOCK_ACCESSED, block.address, ram);
                block.next_address()
            }
            opcode::CALL => {
                self.after_call = block.next_address();
                block.read(field::BRANCH, ram)
            }
            opcode::RETURN_FROM_CALL => self.after_call,
            opcode::MINOR_FRAME => {
                // A frame starts where the last one ends, so that frames do not drift.
                let frame_start = self.frame_end.max(now);
                self.next_block_time = self.next_block_time.max(frame_start);
                self.frame_end = frame_start + timer_duration(block, ram);
                block.next_address()
            }
            opcode::RETURN_FROM_BRANCH => self.after_branch,
            _ => stop_at(block, interrupt::BAD_OPCODE, registers, ram),
        }
    }

    /// Returns the address of the block to go on with after a message, which may have met one of its
    /// block's conditions. For a retry, that is the same block.
    fn choose_next_block(
        &mut self,
        is_condition_met: bool,
        registers: &mut Registers,
        ram: &mut impl SharedRam,
    ) -> u16 {
        let block = self.sending_block;
        let is_retrying_opcode = block.opcode() >= opcode::RETRY_ON_CONDITION;
        if is_condition_met && is_retrying_opcode {
            if self.retries < block.max_retries() {
                self.retries += 1;
                return block.address;
            }
            registers.raise(interrupt::RETRIES_FAILED, block.address, ram);
        }
        let has_retried = self.retries > 0;
        self.retries = 0;

        let branches = match block.opcode() {
            opcode::SEND_AND_BRANCH => true,
            opcode::BRANCH_ON_CONDITION | opcode::BRANCH_IF_RETRIES_FAIL => is_condition_met,
            opcode::RETRY_AND_BRANCH => has_retried,
            _ => false,
        };
        if !branches {
            return block.next_address();
        }
        self.after_branch = block.next_address();
        block.read(field::BRANCH, ram)
    }
}

/// Writes back what came of the message of `block`. Its data is stored only if it had no error.
fn store_result(
    block: CommandBlock,
    message: &Message,
    registers: &mut Registers,
    ram: &mut impl SharedRam,
) {
    block.write_outcome(message, ram);
    if message.errors.any() {
        registers.raise(interrupt::MESSAGE_ERROR, block.address, ram);
    } else {
        let data_address = block.read(field::DATA_POINTER, ram);
        ram.write_block(data_address, message.response_data());
    }
}

fn timer_duration(block: CommandBlock, ram: &mut impl SharedRam) -> Nanos {
    Nanos::from(block.read(field::TIMER, ram)) * TICK
}

/// Stops the chip with the interrupt `cause`. Returns the new pointer, which stays at `block`.
fn stop_at(
    block: CommandBlock,
    cause: u16,
    registers: &mut Registers,
    ram: &mut impl SharedRam,
) -> u16 {
    registers.raise(cause, block.address, ram);
    registers.stop();
    block.address
}
