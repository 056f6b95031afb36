//! A receiver's view of one channel: the words that the wire has announced, and that the receiver
//! has not yet acted on.
//!
//! A *run* is a series of words with no gap between them.
//!
//! An *update* from the wire announces, ahead of time, all the words that will be on one channel
//! from a given instant. A later update revises an earlier one.
//!
//! A listener that has nothing else to hold keeps a packed update as it is. Any other words are
//! listed one by one, with their waveforms. Its saved state is always that list.

use serde::{Deserialize, Serialize};

use crate::command::Command;
use crate::packed::{PackedWords, ValidRun};
use crate::queue::WordQueue;
use crate::transmission::TimedWord;
use crate::update::{Update, UpdateWords};
use crate::word::{Sync, WORD_TIME};
use crate::{NEVER, Nanos};

/// The most words that are taken as one run. No legal run is this long, and the limit keeps a
/// babbling sender from holding a receiver for ever.
const LONGEST_RUN: usize = 36;

/// A word as a receiver makes it out.
#[derive(Clone, Copy)]
pub(crate) struct HeardWord {
    pub start: Nanos,
    pub end: Nanos,
    /// The word's sync and its 16 bits, unless it is invalid.
    pub content: Option<(Sync, u16)>,
}

impl HeardWord {
    /// Returns the word's fields, if it is a valid command word or status word.
    #[inline]
    pub fn as_command(&self) -> Option<Command> {
        match self.content {
            Some((Sync::Command, bits)) => Some(Command(bits)),
            _ => None,
        }
    }
}

/// A run of at least one word that a receiver has taken.
#[derive(Clone, Copy)]
pub(crate) enum HeardRun<'a> {
    Valid(ValidRun<'a>),
    /// The words may have any defect.
    Listed(&'a [TimedWord]),
}

impl HeardRun<'_> {
    #[inline]
    pub fn start(self) -> Nanos {
        match self {
            Self::Valid(run) => run.start,
            Self::Listed(words) => words[0].start,
        }
    }

    #[inline]
    pub fn word_count(self) -> usize {
        match self {
            Self::Valid(run) => run.contents.len(),
            Self::Listed(words) => words.len(),
        }
    }

    /// Returns the 16 bits of the first word, whether it is valid or not.
    #[inline]
    pub fn first_bits(self) -> u16 {
        match self {
            Self::Valid(run) => run.contents[0],
            Self::Listed(words) => words[0].word.bits(),
        }
    }

    /// Returns the word at `position`, if there is one and it is a valid command or status word.
    #[inline]
    pub fn command_at(self, position: usize) -> Option<Command> {
        match self {
            Self::Valid(run) if position < run.header_words => {
                Some(Command(run.contents[position]))
            }
            Self::Valid(_) => None,
            Self::Listed(words) => words.get(position)?.word.as_command(),
        }
    }
}

/// The instants of the words that come next, which a receiver asks for far more often than they
/// change.
#[derive(Clone, Copy, Debug)]
struct Upcoming {
    word_start: Nanos,
    word_end: Nanos,
    run_end: Nanos,
}

impl Upcoming {
    const NOTHING: Self = Self {
        word_start: NEVER,
        word_end: NEVER,
        run_end: NEVER,
    };

    /// Returns the instants of `words`, which are all one run.
    #[inline]
    fn of_packed(words: &PackedWords) -> Self {
        if words.is_empty() {
            return Self::NOTHING;
        }
        Self {
            word_start: words.start,
            word_end: words.start + WORD_TIME,
            run_end: words.end_time(),
        }
    }

    fn of_list(words: &[TimedWord]) -> Self {
        let Some(first) = words.first() else {
            return Self::NOTHING;
        };
        Self {
            word_start: first.start,
            word_end: first.end(),
            run_end: words[first_run_length(words) - 1].end(),
        }
    }
}

/// Returns how many of `words` make their first run.
fn first_run_length(words: &[TimedWord]) -> usize {
    let longest = words.len().min(LONGEST_RUN);
    let first_after_gap = (1..longest).find(|&next| !words[next].follows(words[next - 1].end()));
    first_after_gap.unwrap_or(longest)
}

/// The words not yet taken are in order of time, with no overlaps. At most one of `packed` and
/// `listed` has any.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(from = "SavedListener", into = "SavedListener")]
pub(crate) struct Listener {
    packed: PackedWords,
    listed: WordQueue,
    upcoming: Upcoming,
    /// The end of the last word taken.
    taken_until: Nanos,
}

#[derive(Default, Serialize, Deserialize)]
struct SavedListener {
    words: WordQueue,
    #[serde(rename = "taken")]
    taken_until: Nanos,
}

impl From<SavedListener> for Listener {
    #[inline]
    fn from(saved: SavedListener) -> Self {
        Self {
            packed: PackedWords::default(),
            upcoming: Upcoming::of_list(&saved.words),
            listed: saved.words,
            taken_until: saved.taken_until,
        }
    }
}

impl From<Listener> for SavedListener {
    fn from(mut listener: Listener) -> Self {
        listener.unpack();
        Self {
            words: listener.listed,
            taken_until: listener.taken_until,
        }
    }
}

impl Default for Listener {
    #[inline]
    fn default() -> Self {
        SavedListener::default().into()
    }
}

impl Listener {
    /// Takes in an update from the wire, leaving out the words of `ignored_sender`.
    #[inline(always)]
    pub fn hear(&mut self, update: Update, ignored_sender: Option<u16>) {
        if let UpdateWords::Packed(words) = update.words
            && self.upcoming.word_start == NEVER
            && words.start >= self.taken_until
        {
            if Some(words.sender) != ignored_sender {
                self.packed = *words;
                self.upcoming = Upcoming::of_packed(words);
            }
        } else {
            self.revise(update.since, update.words, ignored_sender);
        }
    }

    /// Replaces the words that end after `since` by `words`, leaving out those of `ignored_sender`.
    #[inline(never)]
    fn revise(&mut self, since: Nanos, words: UpdateWords, ignored_sender: Option<u16>) {
        self.unpack();
        let unrevised = self.listed.partition_point(|timed| timed.end() <= since);
        self.listed.truncate(unrevised);

        // A word that starts before the previous one has ended is dropped. The receiver's next
        // event is computed from the first word in the queue, so the queue must stay in order even
        // if an update is malformed.
        let mut known_until = self.listed.last().map_or(self.taken_until, TimedWord::end);
        let add = |timed: TimedWord| {
            if Some(timed.sender) != ignored_sender && timed.start >= known_until {
                known_until = timed.end();
                self.listed.push(timed);
            }
        };
        match words {
            UpdateWords::Packed(words) => words.unpack().for_each(add),
            UpdateWords::Listed(words) => words.iter().copied().for_each(add),
        }
        self.upcoming = Upcoming::of_list(&self.listed);
    }

    /// Moves any packed words to the list.
    fn unpack(&mut self) {
        for timed in self.packed.unpack() {
            self.listed.push(timed);
        }
        self.packed.clear();
    }

    /// Forgets all that has been heard.
    #[inline]
    pub fn clear(&mut self) {
        self.packed.clear();
        self.listed.truncate(0);
        self.upcoming = Upcoming::NOTHING;
        self.taken_until = 0;
    }

    /// Returns when the next word starts, or [`NEVER`] if there is none.
    #[inline]
    pub fn next_word_start(&self) -> Nanos {
        self.upcoming.word_start
    }

    /// Returns when the next word ends, or [`NEVER`] if there is none.
    #[inline]
    pub fn next_word_end(&self) -> Nanos {
        self.upcoming.word_end
    }

    /// Returns when the next run ends, or [`NEVER`] if there is no word.
    #[inline]
    pub fn run_end(&self) -> Nanos {
        self.upcoming.run_end
    }

    /// Returns the end of the first valid command word that `is_wanted`, or [`NEVER`].
    #[inline]
    pub fn end_of_command(&self, is_wanted: impl Fn(Command) -> bool) -> Nanos {
        if self.upcoming.word_start == NEVER {
            return NEVER;
        }
        let mut end = self.upcoming.word_end;
        for &bits in self.packed.header() {
            if is_wanted(Command(bits)) {
                return end;
            }
            end += WORD_TIME;
        }
        let mut words = self.listed.iter();
        let found = words.find(|timed| timed.word.as_command().is_some_and(&is_wanted));
        found.map_or(NEVER, TimedWord::end)
    }

    /// Returns the next word, without taking it.
    #[inline]
    pub fn peek(&self) -> Option<HeardWord> {
        let content = if self.packed.is_empty() {
            self.listed.first()?.word.decode().ok()
        } else {
            Some(self.packed.first())
        };
        Some(HeardWord {
            start: self.upcoming.word_start,
            end: self.upcoming.word_end,
            content,
        })
    }

    /// Takes the next word.
    #[inline]
    pub fn take(&mut self) -> Option<HeardWord> {
        let word = self.peek()?;
        self.skip();
        self.taken_until = word.end;
        Some(word)
    }

    /// Drops the next word, which need not have begun, as if it had never been announced. There
    /// must be one.
    #[inline]
    pub fn skip(&mut self) {
        if self.packed.is_empty() {
            self.skip_listed();
        } else {
            self.packed.drop_first();
            self.upcoming = Upcoming::of_packed(&self.packed);
        }
    }

    #[inline(never)]
    fn skip_listed(&mut self) {
        // Measuring a run again for each of its words would be slow, and its end seldom moves.
        let may_be_cut_off = self.listed.len() > LONGEST_RUN;
        self.listed.take(1);
        match self.listed.first() {
            Some(next) if next.start < self.upcoming.run_end && !may_be_cut_off => {
                self.upcoming.word_start = next.start;
                self.upcoming.word_end = next.end();
            }
            _ => self.upcoming = Upcoming::of_list(&self.listed),
        }
    }

    /// Takes the next run. There must be at least one word.
    #[inline(always)]
    pub fn take_run(&mut self) -> HeardRun<'_> {
        self.taken_until = self.upcoming.run_end;
        if self.packed.is_empty() {
            return HeardRun::Listed(self.take_listed_run());
        }
        self.upcoming = Upcoming::NOTHING;
        HeardRun::Valid(self.packed.take_all())
    }

    #[inline(never)]
    fn take_listed_run(&mut self) -> &[TimedWord] {
        let length = first_run_length(&self.listed);
        self.upcoming = Upcoming::of_list(&self.listed[length..]);
        self.listed.take(length)
    }
}
