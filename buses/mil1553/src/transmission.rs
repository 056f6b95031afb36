//! A transmission: words at their instants on one channel.
//!
//! Numbers such as 4.3.3 are paragraphs of MIL-STD-1553.

use serde::{Deserialize, Serialize};

use crate::queue::WordQueue;
use crate::word::Word;
use crate::{GAP_MARGIN, Nanos};

/// One of the two cables of a dual-redundant bus.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Channel {
    /// The primary cable.
    #[default]
    A,
    /// The secondary cable.
    B,
}

impl Channel {
    /// Both channels, in the order of their numbers.
    pub const BOTH: [Self; 2] = [Self::A, Self::B];

    /// Returns B for A, and A for B.
    #[must_use]
    pub fn other(self) -> Self {
        match self {
            Self::A => Self::B,
            Self::B => Self::A,
        }
    }
}

/// A word, with when and by whom it is sent.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct TimedWord {
    /// When the word's sync begins.
    pub start: Nanos,
    /// The word's waveform.
    pub word: Word,
    /// Any number that tells the senders on a bus apart, so that each can ignore its own words.
    pub sender: u16,
}

impl TimedWord {
    /// Returns when the word's last bit ends.
    #[inline]
    pub fn end(&self) -> Nanos {
        self.start + self.word.duration()
    }

    /// Returns whether this word follows one that ended at `previous_end`, with no gap that a
    /// receiver would notice (4.4.1.2).
    #[inline]
    pub fn follows(&self, previous_end: Nanos) -> bool {
        self.start < previous_end + GAP_MARGIN
    }
}

/// Who sent a transmission.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Origin {
    /// The sender's number on the bus.
    pub sender: u16,
    /// The sender's address, if it is a remote terminal.
    pub terminal: Option<u8>,
}

/// An announcement of the words that will be on a channel from the instant `since`. It replaces
/// whatever was announced earlier for that time.
///
/// A sender's transmission holds only that sender's words. If it has no words, it cuts the sender's
/// previous transmission short. A transmission that the [`Wire`](crate::Wire) returns is called an
/// *update*, and holds the words of all senders.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Transmission {
    /// The channel that carries the words.
    pub channel: Channel,
    /// Earlier words that end by this time stand as they were announced.
    pub since: Nanos,
    /// The sender's number on the bus.
    pub sender: u16,
    /// The sender's address, if it is a remote terminal.
    pub terminal: Option<u8>,
    /// The words, in order of time.
    pub words: WordQueue,
}

/// What a receiver needs of an update from the wire. That is either a [`Transmission`], or an
/// [`EncodedTransmission`](crate::EncodedTransmission), which is read where it lies.
pub trait Update {
    /// Returns the channel that carries the words.
    fn channel(&self) -> Channel;

    /// Returns the instant from which the update replaces what was announced earlier.
    fn since(&self) -> Nanos;

    /// Returns the words, in order of time.
    fn words(&self) -> impl DoubleEndedIterator<Item = TimedWord>;

    /// Returns when the last word ends, or [`Update::since`] if there is no word.
    #[inline]
    fn end(&self) -> Nanos {
        match self.words().next_back() {
            Some(last_word) => last_word.end(),
            None => self.since(),
        }
    }
}

impl Update for Transmission {
    fn channel(&self) -> Channel {
        self.channel
    }

    fn since(&self) -> Nanos {
        self.since
    }

    fn words(&self) -> impl DoubleEndedIterator<Item = TimedWord> {
        self.words.iter().copied()
    }
}

impl Transmission {
    /// Creates a transmission of `words`, back to back from `start`, by a sender that is not a
    /// remote terminal.
    pub fn new(
        channel: Channel,
        sender: u16,
        start: Nanos,
        words: impl IntoIterator<Item = Word>,
    ) -> Self {
        let mut transmission = Self {
            channel,
            since: start,
            sender,
            terminal: None,
            words: WordQueue::default(),
        };
        transmission.extend(words);
        transmission
    }

    /// Appends `words`, back to back.
    #[inline]
    pub fn extend(&mut self, words: impl IntoIterator<Item = Word>) {
        let sender = self.sender;
        let mut start = self.end();
        for word in words {
            self.words.push(TimedWord {
                start,
                word,
                sender,
            });
            start += word.duration();
        }
    }

    /// Appends `count` data words of zero.
    pub(crate) fn pad(&mut self, count: usize) {
        self.extend(std::iter::repeat_n(Word::data(0), count));
    }

    /// Returns when the last word ends, or `since` if there is no word.
    #[inline]
    pub fn end(&self) -> Nanos {
        self.words.last().map_or(self.since, TimedWord::end)
    }

    /// Returns who sends the transmission.
    #[inline]
    pub fn origin(&self) -> Origin {
        Origin {
            sender: self.sender,
            terminal: self.terminal,
        }
    }
}
