//! The bytes of a burst, stored so that steady traffic allocates nothing.
//!
//! A burst is a message that carries bytes. Up to 24 of them lie in the message itself. A longer
//! burst has a buffer, which returns to its thread's pool when the message is dropped.
//!
//! A burst can also hold a [`Packed`] value that stands for its bytes. A receiver that knows the
//! type takes the value as it is. The bytes are worked out only if something else looks at them.

use std::cell::RefCell;
use std::fmt;
use std::ops::{Deref, DerefMut};

use bytemuck::{bytes_of, bytes_of_mut};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::packed::{Packed, PackedBox};

/// Room for 24 bytes. It is made of words so that a message is moved in aligned pieces.
type InlineWords = [u64; 3];

/// The most buffers that a thread keeps for later bursts.
const MAX_POOLED_BUFFERS: usize = 256;

/// The capacity of the largest buffer that is kept.
const MAX_POOLED_BYTES: usize = 4_096;

thread_local! {
    static POOL: RefCell<Vec<Vec<u8>>> = const { RefCell::new(Vec::new()) };
}

/// An owned slice of bytes, which steady traffic can make without allocating.
#[derive(Clone)]
pub struct Bytes(Storage);

#[derive(Clone)]
enum Storage {
    Inline { words: InlineWords, length: u32 },
    Pooled(PooledBuffer),
    Packed(PackedBox),
}

struct PooledBuffer(Vec<u8>);

impl PooledBuffer {
    #[inline]
    fn empty() -> Self {
        Self(POOL.with_borrow_mut(Vec::pop).unwrap_or_default())
    }

    #[inline]
    fn zeroed(length: usize) -> Self {
        let mut buffer = Self::empty();
        buffer.0.resize(length, 0);
        buffer
    }
}

impl Clone for PooledBuffer {
    fn clone(&self) -> Self {
        let mut buffer = Self::empty();
        buffer.0.extend_from_slice(&self.0);
        buffer
    }
}

impl Drop for PooledBuffer {
    fn drop(&mut self) {
        // A thread that is ending has no pool any more, and then the buffer is simply freed.
        _ = POOL.try_with(|pool| {
            let mut pool = pool.borrow_mut();
            if pool.len() < MAX_POOLED_BUFFERS && self.0.capacity() <= MAX_POOLED_BYTES {
                self.0.clear();
                pool.push(std::mem::take(&mut self.0));
            }
        });
    }
}

impl Bytes {
    /// Makes `length` bytes of zeros.
    #[inline]
    pub fn zeroed(length: usize) -> Self {
        if length <= size_of::<InlineWords>() {
            Self(Storage::Inline {
                words: InlineWords::default(),
                length: length as u32,
            })
        } else {
            Self(Storage::Pooled(PooledBuffer::zeroed(length)))
        }
    }

    /// Makes the bytes that a value of type `T` stands for. `fill_in` is given a default value, or
    /// one that an earlier burst has left, and must set all of it that matters.
    #[inline]
    pub fn packed<T: Packed>(fill_in: impl FnOnce(&mut T)) -> Self {
        Self(Storage::Packed(PackedBox::new(fill_in)))
    }

    /// The value that stands for the bytes, if they still have one, and it is of type `T`.
    #[inline]
    pub fn as_packed<T: Packed>(&self) -> Option<&T> {
        match &self.0 {
            Storage::Packed(packed) => packed.get(),
            _ => None,
        }
    }

    /// Like [`Bytes::as_packed`]. A change to the value changes the bytes.
    #[inline]
    pub fn as_packed_mut<T: Packed>(&mut self) -> Option<&mut T> {
        match &mut self.0 {
            Storage::Packed(packed) => packed.get_mut(),
            _ => None,
        }
    }

    /// Replaces any packed value by the bytes that it stands for, so that those can be changed.
    #[cold]
    fn unpack(&mut self) {
        *self = Self::from(&**self);
    }
}

impl Default for Bytes {
    #[inline]
    fn default() -> Self {
        Self::zeroed(0)
    }
}

impl From<&[u8]> for Bytes {
    #[inline]
    fn from(slice: &[u8]) -> Self {
        let mut bytes = Self::zeroed(slice.len());
        bytes.copy_from_slice(slice);
        bytes
    }
}

impl Deref for Bytes {
    type Target = [u8];

    #[inline]
    fn deref(&self) -> &[u8] {
        match &self.0 {
            Storage::Inline { words, length } => &bytes_of(words)[..*length as usize],
            Storage::Pooled(buffer) => &buffer.0,
            Storage::Packed(packed) => packed.bytes(),
        }
    }
}

impl DerefMut for Bytes {
    #[inline]
    fn deref_mut(&mut self) -> &mut [u8] {
        if let Storage::Packed(_) = self.0 {
            self.unpack();
        }
        match &mut self.0 {
            Storage::Inline { words, length } => &mut bytes_of_mut(words)[..*length as usize],
            Storage::Pooled(buffer) => &mut buffer.0,
            Storage::Packed(_) => unreachable!("the bytes have just been unpacked"),
        }
    }
}

impl PartialEq for Bytes {
    fn eq(&self, other: &Self) -> bool {
        **self == **other
    }
}

impl fmt::Debug for Bytes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (**self).fmt(f)
    }
}

impl Serialize for Bytes {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        (**self).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Bytes {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Vec::<u8>::deserialize(deserializer).map(|bytes| bytes[..].into())
    }
}
