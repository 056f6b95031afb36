//! The two wires of a dual-redundant bus, and what is on them.

use serde::{Deserialize, Serialize};

use crate::queue::Words;
use crate::word::{Defect, Word};
use crate::{BIT_TIME, GAP_MARGIN, Nanos};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Channel {
    #[default]
    A,
    B,
}

impl Channel {
    pub const BOTH: [Self; 2] = [Self::A, Self::B];

    #[must_use]
    pub fn other(self) -> Self {
        Self::BOTH[1 - self as usize]
    }
}

/// A word at its place in time.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Sent {
    pub start: Nanos,
    pub word: Word,
    /// Any number that tells the senders on a bus apart, so that none takes its own words for another's.
    pub sender: u16,
}

impl Sent {
    #[inline]
    pub fn end(&self) -> Nanos {
        self.start + self.word.duration()
    }

    /// Whether it follows a word that ended at `end` with no gap that a receiver would notice (4.4.1.2).
    pub fn follows(&self, end: Nanos) -> bool {
        self.start < end + GAP_MARGIN
    }
}

/// What one sender puts on a channel from an instant on, in place of what it had announced; or, from the [`Wire`],
/// all that is on the channel.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Transmission {
    pub channel: Channel,
    /// Words that end by this time stand as they were.
    pub since: Nanos,
    pub sender: u16,
    /// The sender's address, if it is a remote terminal.
    pub terminal: Option<u8>,
    pub words: Words,
}

const HEADER_BYTES: usize = 12;
const WORD_BYTES: usize = 16;

/// Later than any run, and early enough that sums of times cannot overflow.
const LAST_INSTANT: Nanos = 1 << 62;

impl Transmission {
    /// `words` back to back from `start`.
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
            words: Words::default(),
        };
        transmission.extend(words);
        transmission
    }

    #[inline]
    pub fn extend(&mut self, words: impl IntoIterator<Item = Word>) {
        let (mut next, sender) = (self.end(), self.sender);
        for word in words {
            self.words.push(Sent {
                start: next,
                word,
                sender,
            });
            next += word.duration();
        }
    }

    #[inline]
    pub fn end(&self) -> Nanos {
        self.words.last().map_or(self.since, Sent::end)
    }

    /// How many bytes [`Transmission::encode`] fills.
    pub fn encoded_size(&self) -> usize {
        HEADER_BYTES + WORD_BYTES * self.words.len()
    }

    /// Fills in the bytes from which [`Transmission::decode`] makes it again.
    ///
    /// # Panics
    /// Unless there are [`Transmission::encoded_size`] of them.
    pub fn encode(&self, bytes: &mut [u8]) {
        assert_eq!(bytes.len(), self.encoded_size());
        let (header, words) = bytes.split_at_mut(HEADER_BYTES);
        header[..2].copy_from_slice(&[self.channel as u8, self.terminal.unwrap_or(u8::MAX)]);
        header[2..4].copy_from_slice(&self.sender.to_be_bytes());
        header[4..].copy_from_slice(&self.since.to_be_bytes());
        for (
            place,
            Sent {
                start,
                word,
                sender,
            },
        ) in words
            .as_chunks_mut::<WORD_BYTES>()
            .0
            .iter_mut()
            .zip(&*self.words)
        {
            let packed =
                u64::from(*sender) << 48 | u64::from(word.bit_times) << 40 | word.half_bits;
            *place = (u128::from(*start) << 64 | u128::from(packed)).to_be_bytes();
        }
    }

    /// `None` for bytes that are no transmission.
    #[inline]
    pub fn decode(bytes: &[u8]) -> Option<Self> {
        let ([channel, terminal, high, low, since @ ..], rest) =
            bytes.split_first_chunk::<HEADER_BYTES>()?;
        let (words, []) = rest.as_chunks::<WORD_BYTES>() else {
            return None;
        };
        let sent = |bytes: &[u8; WORD_BYTES]| {
            let (start, packed) = (
                (u128::from_be_bytes(*bytes) >> 64) as Nanos,
                u128::from_be_bytes(*bytes) as u64,
            );
            let word = Word {
                half_bits: packed & 0xFF_FFFF_FFFF,
                bit_times: ((packed >> 40) as u8).max(1),
            };
            Sent {
                start: start.min(LAST_INSTANT),
                word,
                sender: (packed >> 48) as u16,
            }
        };
        Some(Self {
            channel: *Channel::BOTH.get(usize::from(*channel))?,
            since: Nanos::from_be_bytes(*since).min(LAST_INSTANT),
            sender: u16::from_be_bytes([*high, *low]),
            terminal: (*terminal != u8::MAX).then_some(*terminal),
            words: words.iter().map(sent).collect(),
        })
    }
}

/// Words that can be waiting on a channel: over three times the longest babble.
const MAX_WORDS: usize = 1 << 14;

/// `words` are in the order of their starts.
fn garble_overlaps(words: &mut [Sent]) {
    let mut last_to_end = 0;
    for later in 1..words.len() {
        if words[later].start < words[last_to_end].end() {
            for position in [last_to_end, later] {
                words[position].word = words[position].word.with(Defect::Manchester);
            }
        }
        if words[later].end() > words[last_to_end].end() {
            last_to_end = later;
        }
    }
}

/// The cables: they put together what all senders announce. Words that overlap garble each other.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Wire {
    /// For each channel, the words that have not ended, in the order of their starts.
    words: [Vec<Sent>; 2],
    /// A dead channel carries nothing.
    pub dead: [bool; 2],
}

impl Wire {
    /// Takes in a sender's transmission, and gives what is on its channel from `now`.
    pub fn carry(&mut self, transmission: Transmission, now: Nanos) -> Transmission {
        let Transmission {
            channel,
            since,
            sender,
            words: added,
            ..
        } = transmission;
        let words = &mut self.words[channel as usize];
        words.retain(|sent| sent.end() > now && (sent.sender != sender || sent.start < since));
        for cut in words
            .iter_mut()
            .filter(|sent| sent.sender == sender && sent.end() > since)
        {
            cut.word.bit_times = (since - cut.start).div_ceil(BIT_TIME).min(19) as u8;
        }
        let may_overlap = !words.is_empty();
        words.extend_from_slice(&added);
        if may_overlap {
            words.sort_by_key(|sent| sent.start);
            garble_overlaps(words);
        }
        words.truncate(MAX_WORDS);
        self.view(channel, now)
    }

    /// What a receiver would find on a channel from `now`.
    pub fn view(&self, channel: Channel, now: Nanos) -> Transmission {
        let mut free = 0;
        let heard = |sent: &&Sent| {
            let is_heard = !self.dead[channel as usize] && sent.end() > now && sent.start >= free;
            free = if is_heard { sent.end() } else { free };
            is_heard
        };
        Transmission {
            channel,
            since: now,
            sender: 0,
            terminal: None,
            words: self.words[channel as usize]
                .iter()
                .filter(heard)
                .copied()
                .collect(),
        }
    }
}
