//! The bytes in which a transmission travels between the parts of a simulation.
//!
//! A *transmission* announces the words that a sender will put on one channel, each with its
//! instant. An *update* is a transmission from the wire, which holds the words of all senders. A
//! [`Run`] is a transmission whose words are all valid, and have no gap between them.
//!
//! The bytes are a header, and then each word. All numbers are big-endian.

use crate::Nanos;
use crate::run::Run;
use crate::transmission::{Channel, Origin, TimedWord, Transmission, Update};
use crate::word::{WORD_TIME, Word};

/// The header: the channel (1 byte), the terminal (1), the sender (2) and `since` (8).
const HEADER_BYTES: usize = 12;

/// A word: its start (8 bytes), its sender (2), its bit times (1) and its half-bits (5).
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

/// What an update gives as its origin. It has no single sender, and each word names its own.
pub(crate) const WIRE_ORIGIN: Origin = Origin {
    sender: 0,
    terminal: None,
};

/// A transmission that is read from its bytes where they lie, with no copy.
#[derive(Clone, Copy, Debug)]
pub struct EncodedTransmission<'a> {
    channel: Channel,
    since: Nanos,
    origin: Origin,
    words: &'a [[u8; WORD_BYTES]],
}

impl<'a> EncodedTransmission<'a> {
    /// Reads what [`Transmission::encode`] or [`Run::encode`] wrote. Returns `None` if `bytes` has
    /// an impossible length or channel.
    #[inline]
    pub fn new(bytes: &'a [u8]) -> Option<Self> {
        let (header, body) = bytes.split_first_chunk::<HEADER_BYTES>()?;
        let [channel, terminal, sender_high, sender_low, since @ ..] = *header;
        let (words, leftover) = body.as_chunks::<WORD_BYTES>();
        if !leftover.is_empty() {
            return None;
        }
        let origin = Origin {
            sender: u16::from_be_bytes([sender_high, sender_low]),
            terminal: (terminal != NO_TERMINAL).then_some(terminal),
        };
        Some(Self {
            channel: *Channel::BOTH.get(usize::from(channel))?,
            since: Nanos::from_be_bytes(since).min(LAST_INSTANT),
            origin,
            words,
        })
    }

    /// Returns who sends the transmission.
    #[inline]
    pub fn origin(&self) -> Origin {
        self.origin
    }

    #[inline]
    pub(crate) fn word_count(&self) -> usize {
        self.words.len()
    }

    /// Returns the update that announces the same words from `now`.
    #[inline]
    pub(crate) fn to_update(self, now: Nanos) -> Self {
        Self {
            since: now,
            origin: WIRE_ORIGIN,
            ..self
        }
    }

    /// Makes the bytes of a transmission on `channel` into those of the update that
    /// [`Wire::carry_unchanged`](crate::Wire::carry_unchanged) has returned for it at `now`.
    ///
    /// # Panics
    /// Panics if `bytes` is too short for a header.
    #[inline]
    pub fn rewrite_as_update(bytes: &mut [u8], channel: Channel, now: Nanos) {
        encode_header(bytes, channel, WIRE_ORIGIN, now);
    }
}

impl Update for EncodedTransmission<'_> {
    #[inline]
    fn channel(&self) -> Channel {
        self.channel
    }

    #[inline]
    fn since(&self) -> Nanos {
        self.since
    }

    #[inline]
    fn words(&self) -> impl DoubleEndedIterator<Item = TimedWord> {
        self.words.iter().map(decode_word)
    }
}

impl From<EncodedTransmission<'_>> for Transmission {
    fn from(encoded: EncodedTransmission) -> Self {
        Self {
            channel: encoded.channel,
            since: encoded.since,
            sender: encoded.origin.sender,
            terminal: encoded.origin.terminal,
            words: encoded.words().collect(),
        }
    }
}

impl Transmission {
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
        let chunks = encode_header(bytes, self.channel, self.origin(), self.since);
        for (chunk, &timed) in chunks.iter_mut().zip(self.words.iter()) {
            *chunk = encode_word(timed);
        }
    }

    /// Reads what [`Transmission::encode`] wrote. Returns `None` if `bytes` has an impossible
    /// length or channel.
    pub fn decode(bytes: &[u8]) -> Option<Self> {
        EncodedTransmission::new(bytes).map(Self::from)
    }
}

impl Run<'_> {
    /// Returns how many bytes [`Run::encode`] fills.
    #[inline]
    pub fn encoded_size(&self) -> usize {
        HEADER_BYTES + WORD_BYTES * self.word_count()
    }

    /// Fills in the same bytes as the [`Transmission`] that is made from the run would.
    ///
    /// # Panics
    /// Panics unless `bytes` has the length [`Run::encoded_size`].
    #[inline]
    pub fn encode(&self, bytes: &mut [u8]) {
        assert!(bytes.len() == self.encoded_size());
        let chunks = encode_header(bytes, self.channel, self.origin, self.start);
        let (header_chunks, data_chunks) = chunks.split_at_mut(self.header.len());
        let mut start = self.start;
        let mut encode_next = |word| {
            let timed = TimedWord {
                start,
                word,
                sender: self.origin.sender,
            };
            start += WORD_TIME;
            encode_word(timed)
        };
        for (chunk, &bits) in header_chunks.iter_mut().zip(self.header) {
            *chunk = encode_next(Word::command(bits));
        }
        for (chunk, &bits) in data_chunks.iter_mut().zip(self.data) {
            *chunk = encode_next(Word::data(bits));
        }
    }
}

/// Writes the header at the start of `bytes`. Returns the room for the words that follows it.
#[inline]
fn encode_header(
    bytes: &mut [u8],
    channel: Channel,
    origin: Origin,
    since: Nanos,
) -> &mut [[u8; WORD_BYTES]] {
    let (header, body) = bytes.split_at_mut(HEADER_BYTES);
    header[0] = channel as u8;
    header[1] = origin.terminal.unwrap_or(NO_TERMINAL);
    header[2..4].copy_from_slice(&origin.sender.to_be_bytes());
    header[4..].copy_from_slice(&since.to_be_bytes());
    let (chunks, _) = body.as_chunks_mut();
    chunks
}

#[inline]
fn encode_word(timed: TimedWord) -> [u8; WORD_BYTES] {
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
