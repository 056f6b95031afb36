//! The short form of a transmission that has no fault, which is nearly all traffic.
//!
//! A [`Transmission`] holds the waveform, the instant and the sender of each word. If the words are
//! valid, come from one sender and have no gap between them, they are a *run*. A run's waveforms
//! and instants follow from the 16 bits of each word and the instant of the first, so a packed
//! transmission holds only those. A run's *header* is its command words, or its status word.

use crate::Nanos;
use crate::command::MAX_DATA_WORDS;
use crate::queue::WordQueue;
use crate::run::Run;
use crate::transmission::{Channel, LAST_INSTANT, Origin, TimedWord, Transmission};
use crate::word::{Sync, WORD_TIME, Word};

/// Two command words, and the data of one message.
const MAX_PACKED_WORDS: usize = 2 + MAX_DATA_WORDS;

/// The words of a run, from which a receiver can take the first ones.
#[derive(Clone, Copy, Debug)]
pub(crate) struct PackedWords {
    /// When the first word that has not been taken begins.
    pub start: Nanos,
    pub sender: u16,
    /// The position in `contents` of the first word that has not been taken.
    first: u16,
    /// The position of the first data word that has not been taken.
    first_data: u16,
    /// The position after the last word.
    end: u16,
    contents: [u16; MAX_PACKED_WORDS],
}

impl Default for PackedWords {
    #[inline]
    fn default() -> Self {
        Self {
            start: 0,
            sender: 0,
            first: 0,
            first_data: 0,
            end: 0,
            contents: [0; MAX_PACKED_WORDS],
        }
    }
}

impl PackedWords {
    #[inline]
    pub fn len(&self) -> usize {
        usize::from(self.end - self.first)
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.first == self.end
    }

    /// Returns when the last word ends.
    #[inline]
    pub fn end_time(&self) -> Nanos {
        self.start + self.len() as Nanos * WORD_TIME
    }

    /// Returns the contents of the command words or the status word.
    #[inline]
    pub fn header(&self) -> &[u16] {
        &self.contents[self.first.into()..self.first_data.into()]
    }

    /// Returns the sync and the content of the first word. There must be one.
    #[inline]
    pub fn first(&self) -> (Sync, u16) {
        let sync = if self.first < self.first_data {
            Sync::Command
        } else {
            Sync::Data
        };
        (sync, self.contents[usize::from(self.first)])
    }

    /// Drops the first word. There must be one.
    #[inline]
    pub fn drop_first(&mut self) {
        self.start += WORD_TIME;
        self.first += 1;
        self.first_data = self.first_data.max(self.first);
    }

    /// Takes all the words that are left.
    #[inline]
    pub fn take_all(&mut self) -> ValidRun<'_> {
        let words = usize::from(self.first)..usize::from(self.end);
        let header_words = usize::from(self.first_data - self.first);
        self.clear();
        ValidRun {
            start: self.start,
            header_words,
            contents: &self.contents[words],
        }
    }

    #[inline]
    pub fn clear(&mut self) {
        self.first = 0;
        self.first_data = 0;
        self.end = 0;
    }

    /// Returns the words with their waveforms and instants.
    pub fn unpack(&self) -> impl Iterator<Item = TimedWord> + use<> {
        let mut rest = *self;
        std::iter::from_fn(move || {
            if rest.is_empty() {
                return None;
            }
            let (sync, bits) = rest.first();
            let timed = TimedWord {
                start: rest.start,
                word: Word::new(sync, bits),
                sender: rest.sender,
            };
            rest.drop_first();
            Some(timed)
        })
    }
}

/// A run that a receiver has taken whole from its packed words.
#[derive(Clone, Copy)]
pub(crate) struct ValidRun<'a> {
    pub start: Nanos,
    /// How many of the words are command or status words. They come first.
    pub header_words: usize,
    pub contents: &'a [u16],
}

/// A [`Transmission`] of one [`Run`], either as its sender makes it or as a quiet wire passes it on
/// to the receivers.
#[derive(Clone, Debug, Default)]
pub struct PackedTransmission {
    pub(crate) channel: Channel,
    pub(crate) since: Nanos,
    pub(crate) origin: Origin,
    pub(crate) words: PackedWords,
}

impl PackedTransmission {
    /// Returns whether `run` can be packed: it has words, and no more than a message allows.
    #[inline]
    pub fn can_hold(run: &Run) -> bool {
        // Decoding a transmission limits its times, so the two forms agree only within that limit.
        (1..=MAX_PACKED_WORDS).contains(&run.word_count()) && run.start < LAST_INSTANT / 2
    }

    /// Makes this the transmission of `run`.
    ///
    /// # Panics
    /// Panics unless [`PackedTransmission::can_hold`] is true of `run`.
    #[inline]
    pub fn pack(&mut self, run: Run) {
        self.channel = run.channel;
        self.since = run.start;
        self.origin = run.origin;
        let words = &mut self.words;
        words.start = run.start;
        words.sender = run.origin.sender;
        words.first = 0;
        words.first_data = run.header.len() as u16;
        words.end = run.word_count() as u16;
        for (position, &bits) in run.header.iter().enumerate() {
            words.contents[position] = bits;
        }
        if !run.data.is_empty() {
            words.contents[run.header.len()..run.word_count()].copy_from_slice(run.data);
        }
    }

    /// Returns who sends the transmission.
    #[inline]
    pub fn origin(&self) -> Origin {
        self.origin
    }

    /// Returns the transmission that this stands for.
    pub fn unpack(&self) -> Transmission {
        Transmission {
            channel: self.channel,
            since: self.since,
            sender: self.origin.sender,
            terminal: self.origin.terminal,
            words: WordQueue::from_iter(self.words.unpack()),
        }
    }
}
