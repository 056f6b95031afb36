//! A queue of MIL-STD-1553 words whose buffer is used again, so that steady traffic allocates
//! nothing.

use std::cell::RefCell;
use std::fmt;
use std::ops::{Deref, DerefMut};

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::transmission::TimedWord;

/// The most buffers that a thread keeps for later queues.
const MAX_SPARES: usize = 32;

/// The capacity of the largest buffer that is kept.
const MAX_SPARE_WORDS: usize = 128;

thread_local! {
    /// The empty buffers of the queues that this thread has dropped.
    static SPARES: RefCell<Vec<Vec<TimedWord>>> = const { RefCell::new(Vec::new()) };
}

/// A queue of timed words. It is read, compared and saved as a slice.
pub struct WordQueue {
    buffer: Vec<TimedWord>,
    /// How many words at the front of the buffer have been taken.
    taken: usize,
}

impl WordQueue {
    /// Adds a word at the back.
    #[inline]
    pub fn push(&mut self, word: TimedWord) {
        self.buffer.push(word);
    }

    /// Keeps the first `length` words, and drops the rest.
    #[inline]
    pub fn truncate(&mut self, length: usize) {
        if length == 0 {
            self.taken = 0;
        } else if self.taken > self.len() {
            // Most of the buffer has been taken, so moving the rest to the front is cheap.
            self.buffer.drain(..self.taken);
            self.taken = 0;
        }
        self.buffer.truncate(self.taken + length);
    }

    /// Takes `count` words from the front. The queue must hold that many.
    #[inline]
    pub(crate) fn take(&mut self, count: usize) -> &[TimedWord] {
        self.taken += count;
        &self.buffer[self.taken - count..self.taken]
    }
}

impl Default for WordQueue {
    #[inline]
    fn default() -> Self {
        Self {
            buffer: SPARES.with_borrow_mut(Vec::pop).unwrap_or_default(),
            taken: 0,
        }
    }
}

impl Drop for WordQueue {
    #[inline]
    fn drop(&mut self) {
        // This fails only in a thread that is ending, which has no more use for spares.
        _ = SPARES.try_with(|spares| {
            let mut spares = spares.borrow_mut();
            let is_worth_keeping = (1..=MAX_SPARE_WORDS).contains(&self.buffer.capacity());
            if is_worth_keeping && spares.len() < MAX_SPARES {
                self.buffer.clear();
                spares.push(std::mem::take(&mut self.buffer));
            }
        });
    }
}

impl FromIterator<TimedWord> for WordQueue {
    #[inline]
    fn from_iter<I: IntoIterator<Item = TimedWord>>(words: I) -> Self {
        let mut queue = Self::default();
        queue.buffer.extend(words);
        queue
    }
}

/// Clones are made for snapshots of the simulation, which live long. So a clone allocates a new
/// buffer, and leaves the spare ones for short-lived queues.
impl Clone for WordQueue {
    fn clone(&self) -> Self {
        Self {
            buffer: self.to_vec(),
            taken: 0,
        }
    }
}

impl Deref for WordQueue {
    type Target = [TimedWord];

    #[inline]
    fn deref(&self) -> &[TimedWord] {
        &self.buffer[self.taken..]
    }
}

impl DerefMut for WordQueue {
    #[inline]
    fn deref_mut(&mut self) -> &mut [TimedWord] {
        &mut self.buffer[self.taken..]
    }
}

impl PartialEq for WordQueue {
    fn eq(&self, other: &Self) -> bool {
        **self == **other
    }
}

impl Eq for WordQueue {}

impl fmt::Debug for WordQueue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (**self).fmt(f)
    }
}

impl Serialize for WordQueue {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        (**self).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for WordQueue {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(Self {
            buffer: Vec::deserialize(deserializer)?,
            taken: 0,
        })
    }
}
