//! A queue of words whose buffer is used again, so that steady traffic allocates nothing.

use std::cell::RefCell;
use std::fmt;
use std::ops::{Deref, DerefMut};

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::wire::Sent;

/// What a thread keeps for later queues: so many buffers, of at most so many words.
const MAX_SPARES: usize = 32;
const MAX_SPARE_WORDS: usize = 128;

thread_local! {
    static SPARES: RefCell<Vec<Vec<Sent>>> = const { RefCell::new(Vec::new()) };
}

/// Words at their places in time. It is read, compared and saved as a slice.
pub struct Words {
    buffer: Vec<Sent>,
    /// How many at the front of the buffer have been taken.
    taken: usize,
}

impl Words {
    #[inline]
    pub fn push(&mut self, sent: Sent) {
        self.buffer.push(sent);
    }

    /// Keeps the first `length`.
    #[inline]
    pub fn truncate(&mut self, length: usize) {
        if length == 0 {
            self.taken = 0;
        } else if self.taken > self.len() {
            self.buffer.drain(..std::mem::take(&mut self.taken));
        }
        self.buffer.truncate(self.taken + length);
    }

    /// Takes the first `count`, which it must have.
    #[inline]
    pub(crate) fn take(&mut self, count: usize) -> &[Sent] {
        self.taken += count;
        &self.buffer[self.taken - count..self.taken]
    }
}

impl Default for Words {
    #[inline]
    fn default() -> Self {
        Self {
            buffer: SPARES.with_borrow_mut(Vec::pop).unwrap_or_default(),
            taken: 0,
        }
    }
}

impl Drop for Words {
    #[inline]
    fn drop(&mut self) {
        // A thread that is ending has no spares.
        _ = SPARES.try_with(|spares| {
            let mut spares = spares.borrow_mut();
            if spares.len() < MAX_SPARES && (1..=MAX_SPARE_WORDS).contains(&self.buffer.capacity())
            {
                self.buffer.clear();
                spares.push(std::mem::take(&mut self.buffer));
            }
        });
    }
}

impl FromIterator<Sent> for Words {
    #[inline]
    fn from_iter<I: IntoIterator<Item = Sent>>(all: I) -> Self {
        let mut words = Self::default();
        words.buffer.extend(all);
        words
    }
}

/// A copy is for keeping, so it takes no spare.
impl Clone for Words {
    fn clone(&self) -> Self {
        Self {
            buffer: self.to_vec(),
            taken: 0,
        }
    }
}

impl Deref for Words {
    type Target = [Sent];

    #[inline]
    fn deref(&self) -> &[Sent] {
        &self.buffer[self.taken..]
    }
}

impl DerefMut for Words {
    #[inline]
    fn deref_mut(&mut self) -> &mut [Sent] {
        &mut self.buffer[self.taken..]
    }
}

impl PartialEq for Words {
    fn eq(&self, other: &Self) -> bool {
        **self == **other
    }
}

impl Eq for Words {}

impl fmt::Debug for Words {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (**self).fmt(f)
    }
}

impl Serialize for Words {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        (**self).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Words {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(Self {
            buffer: Vec::deserialize(deserializer)?,
            taken: 0,
        })
    }
}
