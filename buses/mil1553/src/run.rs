//! What a controller or a terminal sends: a *run* of valid words with no gap between them.
//!
//! A [`Run`] holds only the 16 bits of each word. Their waveforms and instants are worked out if
//! the run is made into a [`Transmission`], which can also hold faulty words.

use crate::Nanos;
use crate::transmission::{Channel, Origin, Transmission};
use crate::word::{WORD_TIME, Word};

/// Valid words that one sender puts on a channel, back to back. A run with no words cuts the
/// sender's previous one short.
#[derive(Clone, Copy, Debug)]
pub struct Run<'a> {
    /// The channel that carries the words.
    pub channel: Channel,
    /// When the first word begins.
    pub start: Nanos,
    /// Who sends the words.
    pub origin: Origin,
    /// The command words, or the status word.
    pub header: &'a [u16],
    /// The data words, which follow the header.
    pub data: &'a [u16],
}

impl Run<'_> {
    #[inline]
    pub(crate) fn word_count(&self) -> usize {
        self.header.len() + self.data.len()
    }

    /// Returns when the last word ends.
    #[inline]
    pub(crate) fn end(&self) -> Nanos {
        self.start + self.word_count() as Nanos * WORD_TIME
    }
}

impl From<Run<'_>> for Transmission {
    fn from(run: Run) -> Self {
        let header = run.header.iter().copied().map(Word::command);
        let data = run.data.iter().copied().map(Word::data);
        let words = header.chain(data);
        Self {
            terminal: run.origin.terminal,
            ..Self::new(run.channel, run.origin.sender, run.start, words)
        }
    }
}

/// Takes what a controller or a terminal sends, on its way to the wire.
pub trait Transmitter {
    /// Takes a run, at or before the instant at which it starts.
    fn transmit(&mut self, run: Run);
}

/// A list of transmissions collects each run as one more.
impl<List: Extend<Transmission>> Transmitter for List {
    fn transmit(&mut self, run: Run) {
        self.extend([run.into()]);
    }
}
