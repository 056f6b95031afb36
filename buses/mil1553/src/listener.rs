//! A receiver's view of one channel: the words that the wire has announced, and that the receiver
//! has not yet acted on.
//!
//! A *run* is a series of words with no gap between them.
//!
//! An *update* from the wire announces, ahead of time, all the words that will be on one channel
//! from a given instant. A later update revises an earlier one.

use serde::{Deserialize, Serialize};

use crate::queue::WordQueue;
use crate::transmission::{TimedWord, Update};
use crate::{NEVER, Nanos};

/// The most words that are taken as one run. No legal run is this long, and the limit keeps a
/// babbling sender from holding a receiver for ever.
const LONGEST_RUN: usize = 36;

/// The size of the first run in a listener's queue.
#[derive(Clone, Copy, Debug)]
struct RunExtent {
    words: usize,
    end: Nanos,
}

/// The extent of the first run in an empty queue.
const NO_RUN: RunExtent = RunExtent {
    words: 0,
    end: NEVER,
};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Listener {
    /// The words not yet taken, in order of time and with no overlaps.
    words: WordQueue,
    /// The end of the last word taken.
    #[serde(rename = "taken")]
    taken_until: Nanos,
    /// The extent of the next run, if it has been measured since the queue last changed. A receiver
    /// asks for it several times before the run ends.
    #[serde(skip)]
    measured_run: Option<RunExtent>,
}

impl Listener {
    /// Takes in an update from the wire, leaving out the words of `ignored_sender`.
    #[inline]
    pub fn hear(&mut self, update: &impl Update, ignored_sender: Option<u16>) {
        let mut known_until = self.taken_until;
        if self.words.is_empty() {
            self.words.truncate(0);
        } else {
            known_until = self.drop_revised_words(update.since());
        }

        // A word that starts before the previous one has ended is dropped. The receiver's next
        // event is computed from the first word in the queue, so the queue must stay in order even
        // if an update is malformed.
        for timed in update.words() {
            if Some(timed.sender) != ignored_sender && timed.start >= known_until {
                known_until = timed.end();
                self.words.push(timed);
            }
        }
        self.measured_run = Some(self.measure_run());
    }

    /// Drops the words that end after `since`. Returns the end of the last word that stands.
    #[inline(never)]
    fn drop_revised_words(&mut self, since: Nanos) -> Nanos {
        let unrevised = self.words.partition_point(|timed| timed.end() <= since);
        self.words.truncate(unrevised);
        self.words.last().map_or(self.taken_until, TimedWord::end)
    }

    /// Forgets all that has been heard.
    #[inline]
    pub fn clear(&mut self) {
        self.words.truncate(0);
        self.taken_until = 0;
        self.measured_run = None;
    }

    /// Returns the words not yet taken.
    #[inline]
    pub fn words(&self) -> &[TimedWord] {
        &self.words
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
        self.skip();
        self.taken_until = timed.end();
        Some(timed)
    }

    /// Drops the next word, which need not have begun, as if it had never been announced. There
    /// must be one.
    #[inline]
    pub fn skip(&mut self) {
        self.words.take(1);
        self.measured_run = None;
    }

    #[inline]
    fn measure_run(&self) -> RunExtent {
        let Some((first, rest)) = self.words.split_first() else {
            return NO_RUN;
        };
        let mut run = RunExtent {
            words: 1,
            end: first.end(),
        };
        for timed in rest.iter().take(LONGEST_RUN - 1) {
            if !timed.follows(run.end) {
                break;
            }
            run.words += 1;
            run.end = timed.end();
        }
        run
    }

    #[inline]
    fn next_run(&self) -> RunExtent {
        match self.measured_run {
            Some(run) => run,
            None => self.measure_run_again(),
        }
    }

    #[inline(never)]
    fn measure_run_again(&self) -> RunExtent {
        self.measure_run()
    }

    /// Returns when the next run ends, or [`NEVER`] if there is no word.
    #[inline]
    pub fn run_end(&self) -> Nanos {
        if self.words.is_empty() {
            NEVER
        } else {
            self.next_run().end
        }
    }

    /// Takes the next run. There must be at least one word.
    #[inline]
    pub fn take_run(&mut self) -> &[TimedWord] {
        let run = self.next_run();
        self.taken_until = run.end;
        self.measured_run = None;
        self.words.take(run.words)
    }
}
