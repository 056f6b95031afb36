//! A message that a terminal is part-way through receiving, and the check of each further word.
//!
//! In a *transfer between terminals*, the controller sends a receive command and a transmit
//! command. The sending terminal then sends its status word and the data. A word that starts within
//! `GAP_MARGIN` of the last one's end follows it without a gap. Numbers such as 4.3.3 are
//! paragraphs of MIL-STD-1553.

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use crate::command::{Command, MAX_DATA_WORDS};
use crate::listener::HeardWord;
use crate::stored::stored_as_tuple;
use crate::transmission::Channel;
use crate::word::{Sync, WORD_TIME};
use crate::{GAP_MARGIN, Nanos};

/// In a transfer between terminals, the longest time from the parity bit of the receive command to
/// the sync of the first data word (A.2.9).
const TRANSFER_TIMEOUT: Nanos = 57_000;

/// The terminal that sends the data in a transfer between terminals.
#[derive(Clone, Copy, Debug)]
struct SendingTerminal {
    address: u8,
    has_sent_status: bool,
}

stored_as_tuple!(SendingTerminal {
    address,
    has_sent_status
});

/// What the next word on its channel does to a [`Reception`].
pub(super) enum WordOutcome {
    /// The word is data, and has been stored.
    Data,
    /// The word is the transmit command or the sender's status word of a transfer between
    /// terminals.
    TransferHeader,
    /// The word is the transmit command of a transfer in which this terminal is the sender. The
    /// receive command was then a broadcast, and is for the other terminals.
    OwnTransmitCommand,
    /// The word came after a gap or in place of the sender's status word. The message is invalid,
    /// and the word may begin a new one.
    Interrupted,
    /// The word is invalid or has the wrong sync. The message is invalid, and the word is discarded
    /// too: it cannot begin a new message.
    BadWord,
}

/// A message whose command has arrived, and of which more words may be due.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Reception {
    pub channel: Channel,
    pub command: Command,
    /// The data words so far.
    pub data: SmallVec<[u16; MAX_DATA_WORDS]>,
    /// The next word must start before this.
    pub deadline: Nanos,
    /// The sending terminal, once the message has turned out to be a transfer between terminals.
    sender: Option<SendingTerminal>,
}

impl Reception {
    /// Begins with a command word that ended at `command_end`.
    #[inline]
    pub fn new(channel: Channel, command: Command, command_end: Nanos) -> Self {
        Self {
            channel,
            command,
            data: SmallVec::new(),
            deadline: command_end + GAP_MARGIN,
            sender: None,
        }
    }

    /// Returns whether all the data that the command calls for has arrived.
    #[inline]
    pub fn is_complete(&self) -> bool {
        self.data.len() == self.command.words_to_terminal()
    }

    /// Takes the next word on the message's channel. `is_own_command` says that the word is a valid
    /// command for this terminal.
    #[inline]
    pub fn take_word(&mut self, word: HeardWord, is_own_command: bool) -> WordOutcome {
        if word.start >= self.deadline {
            return WordOutcome::Interrupted;
        }
        if let Some(sender) = &mut self.sender
            && !sender.has_sent_status
        {
            let status_address = word.as_command().map(Command::terminal);
            if status_address != Some(sender.address) {
                return WordOutcome::Interrupted;
            }
            sender.has_sent_status = true;
            self.deadline = word.end + GAP_MARGIN;
            return WordOutcome::TransferHeader;
        }
        match word.content {
            Some((Sync::Data, bits)) => {
                self.data.push(bits);
                self.deadline = word.end + GAP_MARGIN;
                WordOutcome::Data
            }
            Some((Sync::Command, bits)) if self.becomes_transfer_with(Command(bits)) => {
                if is_own_command {
                    return WordOutcome::OwnTransmitCommand;
                }
                self.await_sender(Command(bits).terminal(), word.start);
                WordOutcome::TransferHeader
            }
            _ => WordOutcome::BadWord,
        }
    }

    /// Returns whether `second`, as the next word, makes the message a transfer between terminals.
    fn becomes_transfer_with(&self, second: Command) -> bool {
        self.sender.is_none() && self.data.is_empty() && self.command.pairs_with(second)
    }

    /// Waits for the status word of the terminal at `address`, whose transmit command started at
    /// `command_start`.
    fn await_sender(&mut self, address: u8, command_start: Nanos) {
        self.sender = Some(SendingTerminal {
            address,
            has_sent_status: false,
        });
        // The transmit command starts where the receive command ends, and the status word comes
        // one word before the data. The timeout runs from the middle of a parity bit to the middle
        // of a sync, which is `GAP_MARGIN` longer than the time between the two words.
        let latest_data_start = command_start + TRANSFER_TIMEOUT - GAP_MARGIN;
        let latest_status_start = latest_data_start - WORD_TIME;
        self.deadline = latest_status_start + 1;
    }
}
