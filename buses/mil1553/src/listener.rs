//! A receiver's view of one channel: the words that it has been told of and has not yet taken.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};

use crate::wire::{Sent, Transmission};
use crate::{NEVER, Nanos};

/// More words than any message sends together, so that a babbling sender does not hold a receiver for ever.
const LONGEST_RUN: usize = 36;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Listener {
    pub words: VecDeque<Sent>,
    /// The end of the last word taken.
    taken: Nanos,
}

impl Listener {
    /// Takes in news from the wire, leaving out the words of the sender `own`.
    pub fn hear(&mut self, news: &Transmission, own: Option<u16>) {
        self.words.truncate(self.words.partition_point(|sent| sent.end() <= news.since));
        // Only words in order are kept, whatever the news holds: the times of all events rest on that.
        let mut known = self.words.back().map_or(self.taken, Sent::end);
        for sent in news.words.iter().filter(|sent| Some(sent.sender) != own) {
            if sent.start >= known {
                known = sent.end();
                self.words.push_back(*sent);
            }
        }
    }

    pub fn take(&mut self) -> Option<Sent> {
        self.words.pop_front().inspect(|sent| self.taken = sent.end())
    }

    /// How many of the first words follow one another with no gap.
    fn run_length(&self) -> usize {
        let gap =
            self.words.iter().zip(self.words.iter().skip(1)).take(LONGEST_RUN).position(|(a, b)| !b.follows(a.end()));
        gap.map_or(self.words.len(), |position| position + 1).min(LONGEST_RUN)
    }

    /// When the first run of words ends.
    pub fn run_end(&self) -> Nanos {
        self.run_length().checked_sub(1).map_or(NEVER, |last| self.words[last].end())
    }

    pub fn take_run(&mut self) -> Vec<Sent> {
        (0..self.run_length()).filter_map(|_| self.take()).collect()
    }
}
