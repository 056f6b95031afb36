//! A receiver's view of one channel: the words that the wire has announced, and that the receiver
//! has not yet acted on.
//!
//! A *run* is a series of words with no gap between them.
//!
//! An *update* from the wire announces, ahead of time, all the words that will be on one channel
//! from a given instant. A later update revises an earlier one.

use serde::{Deserialize, Serialize};

use crate::queue::WordQueue;
use crate::transmission::{TimedWord, Transmission};
use crate::{NEVER, Nanos};

/// The most words that are taken as one run. No legal run is this long, and the limit keeps a
/// babbling sender from holding a receiver for ever.
const LONGEST_RUN: usize = 36;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Listener {
    /// The words not yet taken, in order of time and with no overlaps.
    pub words: WordQueue,
    /// The end of the last word taken.
    #[serde(rename = "taken")]
    taken_until: Nanos,
}

impl Listener {
    /// Takes in an update from the wire, leaving out the words of `ignored_sender`.
    pub fn hear(&mut self, update: &Transmission, ignored_sender: Option<u16>) {
        let unrevised = self
            .words
            .partition_point(|timed| timed.end() <= update.since);
        self.words.truncate(unrevised);
        // A word that starts before the previous one has ended is dropped. The receiver's next
        // event is computed from the first word in the queue, so the queue must stay in order even
        // if an update is malformed.
        let mut known_until = self.words.last().map_or(self.taken_until, TimedWord::end);
        for timed in update.words.iter() {
            if Some(timed.sender) != ignored_sender && timed.start >= known_until {
                known_until = timed.end();
                self.words.push(*timed);
            }
        }
    }

    /// Forgets all that has been heard.
    pub fn clear(&mut self) {
        self.words.truncate(0);
        self.taken_until = 0;
    }

    /// Returns whether there is a next word, and it starts before `time`.
    #[inline]
    pub fn next_starts_before(&self, time: Nanos) -> bool {
        self.words.first().is_some_and(|timed| timed.start < time)
    }

    /// Returns when the next word ends, or [`NEVER`] if there is none.
    #[inline]
    pub fn next_word_end(&self) -> Nanos {
        self.words.first().map_or(NEVER, TimedWord::end)
    }

    /// Takes the next word.
    #[inline]
    pub fn take(&mut self) -> Option<TimedWord> {
        let timed = *self.words.first()?;
        self.words.take(1);
        self.taken_until = timed.end();
        Some(timed)
    }

    /// Returns how many words the next run has, and when it ends.
    #[inline]
    fn measure_run(&self) -> (usize, Nanos) {
        let Some((first, rest)) = self.words.split_first() else {
            return (0, NEVER);
        };
        let mut length = 1;
        let mut end = first.end();
        for timed in rest {
            if length == LONGEST_RUN || !timed.follows(end) {
                break;
            }
            length += 1;
            end = timed.end();
        }
        (length, end)
    }

    /// Returns when the next run ends, or [`NEVER`] if there is no word.
    #[inline]
    pub fn run_end(&self) -> Nanos {
        let (_, end) = self.measure_run();
        end
    }

    /// Takes the next run. There must be at least one word.
    pub fn take_run(&mut self) -> &[TimedWord] {
        let (length, end) = self.measure_run();
        self.taken_until = end;
        self.words.take(length)
    }
}
