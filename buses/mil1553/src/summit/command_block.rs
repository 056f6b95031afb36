//! The layout of a command block: eight words of shared RAM that tell the chip, as a bus
//! controller, to send one message, or to wait, jump or interrupt. A block's control word selects
//! *conditions*, such as a failed message or a busy terminal, on which the block retries or
//! branches.
//!
//! The chip is a SuMMIT-style MIL-STD-1553 interface. The shared RAM is memory that both the chip
//! and its processor can reach. A *tick* is one count of the chip's timer, 64 us.

use smallvec::SmallVec;

use super::SharedRam;
use crate::command::{Command, MAX_DATA_WORDS, status};
use crate::controller::Request;
use crate::message::Message;
use crate::stored::stored_as_tuple;
use crate::transmission::Channel;

/// The offsets of a block's words from the block's address.
pub(super) mod field {
    pub const CONTROL: u16 = 0;
    /// The command word, which is the receiver's in a transfer between terminals.
    pub const FIRST_COMMAND: u16 = 1;
    /// The sender's command word in a transfer between terminals.
    pub const SECOND_COMMAND: u16 = 2;
    /// The address of the data to send, or of the room for the data received.
    pub const DATA_POINTER: u16 = 3;
    /// Two words into which the chip writes the status words.
    pub const STATUSES: u16 = 4;
    /// The address of the block to branch to.
    pub const BRANCH: u16 = 6;
    /// A duration in ticks.
    pub const TIMER: u16 = 7;
}

/// The opcodes, in bits 15-12 of a block's control word.
pub(super) mod opcode {
    /// Stops the chip.
    pub const END: u16 = 0x0;
    /// Waits for the block's timer, and goes on.
    pub const SKIP: u16 = 0x1;
    pub const GO_TO: u16 = 0x2;
    pub const SELF_TEST: u16 = 0x3;
    /// Sends the block's message, as do all opcodes up to [`BRANCH_IF_RETRIES_FAIL`].
    pub const SEND: u16 = 0x4;
    pub const SEND_AND_BRANCH: u16 = 0x5;
    pub const BRANCH_ON_CONDITION: u16 = 0x6;
    /// Sends the message again while its outcome meets a condition, up to the block's number of
    /// retries. The next two opcodes retry in the same way.
    pub const RETRY_ON_CONDITION: u16 = 0x7;
    /// Branches if there was any retry.
    pub const RETRY_AND_BRANCH: u16 = 0x8;
    /// Branches if the retries ran out, and the last try still met a condition.
    pub const BRANCH_IF_RETRIES_FAIL: u16 = 0x9;
    /// Raises an interrupt, and goes on.
    pub const INTERRUPT: u16 = 0xA;
    /// Branches and keeps the return address. Calls do not nest.
    pub const CALL: u16 = 0xB;
    pub const RETURN_FROM_CALL: u16 = 0xC;
    /// Waits for the end of the minor frame, and starts one as long as the block's timer.
    pub const MINOR_FRAME: u16 = 0xE;
    /// Goes to the block after the last one that sent a message and branched.
    pub const RETURN_FROM_BRANCH: u16 = 0xF;
}

const BLOCK_WORDS: u16 = 8;

// The fields of a block's control word.
const OPCODE_SHIFT: u32 = 12;
const RETRIES_SHIFT: u32 = 10;
const ON_CHANNEL_A: u16 = 1 << 9;
const BETWEEN_TERMINALS: u16 = 1 << 8;
/// The condition that a response was missing or bad.
const IF_MESSAGE_FAILED: u16 = 1 << 7;
/// The chip writes this bit back: the block's last message had an error.
const FAILED: u16 = 1;

/// The other conditions: each one's bit in the control word, and the status bit that meets it.
const STATUS_CONDITIONS: [(u16, u16); 6] = [
    (1 << 1, status::SERVICE_REQUEST),
    (1 << 2, status::INSTRUMENTATION),
    (1 << 3, status::SUBSYSTEM_FLAG),
    (1 << 4, status::TERMINAL_FLAG),
    (1 << 5, status::BUSY),
    (1 << 6, status::MESSAGE_ERROR),
];

/// A command block. Its control word is fetched once, and its other words when they are needed.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct CommandBlock {
    pub address: u16,
    control: u16,
}

stored_as_tuple!(CommandBlock { address, control });

impl CommandBlock {
    pub fn fetch(address: u16, ram: &mut impl SharedRam) -> Self {
        Self {
            address,
            control: ram.read(address),
        }
    }

    /// Reads the word at `offset`, which is one of [`field`].
    pub fn read(self, offset: u16, ram: &mut impl SharedRam) -> u16 {
        ram.read(self.address.wrapping_add(offset))
    }

    /// Returns the address of the block that follows this one.
    #[inline]
    pub fn next_address(self) -> u16 {
        self.address.wrapping_add(BLOCK_WORDS)
    }

    #[inline]
    pub fn opcode(self) -> u16 {
        self.control >> OPCODE_SHIFT
    }

    /// Returns how often the message may be sent again, from 1 to 4.
    pub fn max_retries(self) -> u16 {
        match self.control >> RETRIES_SHIFT & 0b11 {
            0 => 4,
            count => count,
        }
    }

    /// Returns whether `message` meets any of the conditions that the block selects.
    #[inline]
    pub fn is_condition_met(self, message: &Message) -> bool {
        let status_bits = message.statuses().fold(0, |bits, status| bits | status);
        let mut met = if message.errors.any() {
            IF_MESSAGE_FAILED
        } else {
            0
        };
        for (condition, status_bit) in STATUS_CONDITIONS {
            if status_bits & status_bit != 0 {
                met |= condition;
            }
        }
        met & self.control != 0
    }

    /// Reads the block's message into `request`, which must be empty. Returns false if the block
    /// asks for a transfer between terminals, and its two commands do not make one.
    #[inline]
    pub fn read_request(self, request: &mut Request, ram: &mut impl SharedRam) -> bool {
        request.channel = if self.control & ON_CHANNEL_A != 0 {
            Channel::A
        } else {
            Channel::B
        };
        request.command = Command(self.read(field::FIRST_COMMAND, ram));
        let data_address = self.read(field::DATA_POINTER, ram);
        if self.control & BETWEEN_TERMINALS != 0 {
            let transmit_command = Command(self.read(field::SECOND_COMMAND, ram));
            request.second = Some(transmit_command);
            return request.command.pairs_with(transmit_command);
        }
        let data_words = request.command.words_to_terminal();
        if data_words > 0 {
            request.data = SmallVec::from_buf_and_len([0; MAX_DATA_WORDS], data_words);
            ram.read_block(data_address, &mut request.data);
        }
        true
    }

    /// Writes the status words of `message` into the block, and whether the message failed.
    pub fn write_outcome(self, message: &Message, ram: &mut impl SharedRam) {
        let mut statuses = message.statuses();
        let first_status = statuses.next().unwrap_or(0);
        let second_status = statuses.next().unwrap_or(0);
        ram.write_block(
            self.address.wrapping_add(field::STATUSES),
            &[first_status, second_status],
        );

        // The control word is read again, as software may have changed it since the fetch.
        let mut control = self.read(field::CONTROL, ram) & !FAILED;
        if message.errors.any() {
            control |= FAILED;
        }
        ram.write(self.address.wrapping_add(field::CONTROL), control);
    }
}
