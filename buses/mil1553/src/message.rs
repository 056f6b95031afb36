//! The record of a whole MIL-STD-1553 message: a command, its data and the responses to it.

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use crate::Nanos;
use crate::command::Command;
use crate::transmission::Channel;

/// What was wrong with a message. Nothing is wrong by default.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct MessageErrors {
    /// A response did not begin in time.
    pub response_timeout: bool,
    /// A status word came from another terminal than the one addressed.
    pub format: bool,
    /// There were more or fewer words than the command called for.
    pub word_count: bool,
    /// A valid word had the wrong sync for its position.
    pub sync: bool,
    /// A word had a [`Defect`](crate::Defect).
    pub invalid_word: bool,
}

impl MessageErrors {
    /// Returns whether anything was wrong.
    #[inline]
    pub fn any(self) -> bool {
        self != Self::default()
    }
}

/// A message that has ended, with or without errors.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Message {
    /// The channel that carried the message.
    pub channel: Channel,
    /// The start of the first word.
    pub start: Nanos,
    /// The end of the last word.
    pub end: Nanos,
    /// All words in bus order, without sync or parity.
    pub words: SmallVec<[u16; 36]>,
    /// Whether the message is a transfer between terminals, and so begins with two commands.
    pub between_terminals: bool,
    /// For each response, the position of its status word in `words`, and its response time.
    pub responses: SmallVec<[(usize, Nanos); 2]>,
    /// What was wrong with the message.
    pub errors: MessageErrors,
}

impl Message {
    /// Returns the first command word.
    pub fn command(&self) -> Command {
        Command(self.words.first().copied().unwrap_or(0))
    }

    /// Returns the status words, in bus order.
    #[inline]
    pub fn statuses(&self) -> impl Iterator<Item = u16> {
        self.responses
            .iter()
            .map(|&(position, _)| self.words[position])
    }

    /// Returns the data words that a terminal sent after its status word.
    #[inline]
    pub fn response_data(&self) -> &[u16] {
        match self.responses[..] {
            [] => &[],
            [(status, _)] => &self.words[status + 1..],
            [(status, _), (next_status, _), ..] => &self.words[status + 1..next_status],
        }
    }
}
