//! A receiver's view of one channel: the words that it has been told of and has not yet taken.

use serde::{Deserialize, Serialize};

use crate::queue::Words;
use crate::wire::{Sent, Transmission};
use crate::{NEVER, Nanos};

/// More words than any message sends together, so that a babbling sender does not hold a receiver for ever.
const LONGEST_RUN: usize = 36;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Listener {
    pub words: Words,
    /// The end of the last word taken.
    taken: Nanos,
}

impl Listener {
    /// Takes in news from the wire, leaving out the words of the sender `own`.
    pub fn hear(&mut self, news: &Transmission, own: Option<u16>) {
        self.words
            .truncate(self.words.partition_point(|sent| sent.end() <= news.since));
        // Only words in order are kept, whatever the news holds: the times of all events rest on that.
        let mut known = self.words.last().map_or(self.taken, Sent::end);
        for sent in news.words.iter().filter(|sent| Some(sent.sender) != own) {
            if sent.start >= known {
                known = sent.end();
                self.words.push(*sent);
            }
        }
    }

    /// Forgets all that it has heard.
    pub fn clear(&mut self) {
        self.words.truncate(0);
        self.taken = 0;
    }

    #[inline]
    pub fn take(&mut self) -> Option<Sent> {
        let sent = *self.words.first()?;
        self.words.take(1);
        self.taken = sent.end();
        Some(sent)
    }

    /// How many of the first words follow one another with no gap, and when they end.
    #[inline]
    fn run(&self) -> (usize, Nanos) {
        let Some((first, rest)) = self.words.split_first() else {
            return (0, NEVER);
        };
        let (mut length, mut end) = (1, first.end());
        for sent in rest {
            if length == LONGEST_RUN || !sent.follows(end) {
                break;
            }
            (length, end) = (length + 1, sent.end());
        }
        (length, end)
    }

    /// When the first run of words ends.
    #[inline]
    pub fn run_end(&self) -> Nanos {
        self.run().1
    }

    /// There must be a word.
    pub fn take_run(&mut self) -> &[Sent] {
        let (length, end) = self.run();
        self.taken = end;
        self.words.take(length)
    }
}
