//! A transmission: words at their instants on one channel, and the bytes in which a transmission
//! travels between the parts of a simulation.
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
        self.start.saturating_add(self.word.duration())
    }

    /// Returns whether this word follows one that ended at `previous_end`, with no gap that a
    /// receiver would notice (4.4.1.2).
    pub fn follows(&self, previous_end: Nanos) -> bool {
        self.start < previous_end.saturating_add(GAP_MARGIN)
    }
}

/// Who sent a transmission.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Origin {
    /// The sender's number on the bus.
    pub sender: u16,
    /// The sender's address, if it is a remote terminal.
    pub terminal: Option<u8>,
}

impl Origin {
    /// What an update from the wire gives as its origin. It has no single sender, and each of its
    /// words names its own.
    pub(crate) const WIRE: Self = Self {
        sender: 0,
        terminal: None,
    };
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

/// The encoded header: the channel (1 byte), the terminal (1), the sender (2) and `since` (8). All
/// numbers are big-endian.
const HEADER_BYTES: usize = 12;

/// An encoded word: its start (8 bytes), its sender (2), its bit times (1) and its half-bits (5).
const WORD_BYTES: usize = 16;
const START_SHIFT: u32 = 64;
const SENDER_SHIFT: u32 = 48;
const BIT_TIMES_SHIFT: u32 = 40;
const HALF_BITS_MASK: u64 = (1 << BIT_TIMES_SHIFT) - 1;

/// The header's terminal byte when the sender is not a remote terminal.
const NO_TERMINAL: u8 = u8::MAX;

/// Decoded times are limited to this, which is later than any simulation runs, and early enough
/// that sums of times cannot overflow.
pub(crate) const LAST_INSTANT: Nanos = 1 << 62;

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

    /// Returns how many bytes [`Transmission::encode`] fills.
    pub fn encoded_size(&self) -> usize {
        HEADER_BYTES + WORD_BYTES * self.words.len()
    }

    /// Fills in the bytes from which [`Transmission::decode`] makes the transmission again.
    ///
    /// # Panics
    /// Panics unless `bytes` has the length [`Transmission::encoded_size`].
    pub fn encode(&self, bytes: &mut [u8]) {
        assert_eq!(bytes.len(), self.encoded_size());
        let (header, body) = bytes.split_at_mut(HEADER_BYTES);
        header[0] = self.channel as u8;
        header[1] = self.terminal.unwrap_or(NO_TERMINAL);
        header[2..4].copy_from_slice(&self.sender.to_be_bytes());
        header[4..].copy_from_slice(&self.since.to_be_bytes());
        let (chunks, _) = body.as_chunks_mut::<WORD_BYTES>();
        for (chunk, timed) in chunks.iter_mut().zip(self.words.iter()) {
            *chunk = encode_word(timed);
        }
    }

    /// Reads what [`Transmission::encode`] wrote. Returns `None` if `bytes` has an impossible
    /// length or channel.
    #[inline]
    pub fn decode(bytes: &[u8]) -> Option<Self> {
        let (header, body) = bytes.split_first_chunk::<HEADER_BYTES>()?;
        let [channel, terminal, sender_high, sender_low, since @ ..] = *header;
        let (chunks, leftover) = body.as_chunks::<WORD_BYTES>();
        if !leftover.is_empty() {
            return None;
        }
        Some(Self {
            channel: *Channel::BOTH.get(usize::from(channel))?,
            since: Nanos::from_be_bytes(since).min(LAST_INSTANT),
            sender: u16::from_be_bytes([sender_high, sender_low]),
            terminal: if terminal == NO_TERMINAL {
                None
            } else {
                Some(terminal)
            },
            words: chunks.iter().map(decode_word).collect(),
        })
    }
}

#[inline]
fn encode_word(timed: &TimedWord) -> [u8; WORD_BYTES] {
    let low_half = u64::from(timed.sender) << SENDER_SHIFT
        | u64::from(timed.word.bit_times) << BIT_TIMES_SHIFT
        | timed.word.half_bits;
    (u128::from(timed.start) << START_SHIFT | u128::from(low_half)).to_be_bytes()
}

#[inline]
fn decode_word(bytes: &[u8; WORD_BYTES]) -> TimedWord {
    let encoded = u128::from_be_bytes(*bytes);
    let start = (encoded >> START_SHIFT) as Nanos;
    let low_half = encoded as u64;
    let bit_times = (low_half >> BIT_TIMES_SHIFT) as u8;
    TimedWord {
        start: start.min(LAST_INSTANT),
        word: Word {
            half_bits: low_half & HALF_BITS_MASK,
            // Every word takes time, so that a receiver's events move forward.
            bit_times: bit_times.max(1),
        },
        sender: (low_half >> SENDER_SHIFT) as u16,
    }
}
