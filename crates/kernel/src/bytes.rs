//! The bytes of a burst. A few lie in the message itself, and more in a buffer that is used again.

use std::cell::RefCell;
use std::fmt;
use std::ops::{Deref, DerefMut};

use bytemuck::{bytes_of, bytes_of_mut};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// Words, so that a message is moved in aligned pieces.
type Inline = [u64; 3];

/// What a thread keeps for later bursts: so many buffers, of at most so many bytes.
const MAX_SPARES: usize = 256;
const MAX_SPARE_BYTES: usize = 4_096;

thread_local! {
    static SPARES: RefCell<Vec<Vec<u8>>> = const { RefCell::new(Vec::new()) };
}

/// A slice of bytes that is owned, and that steady traffic makes without allocating.
#[derive(Clone)]
pub struct Bytes(Storage);

#[derive(Clone)]
enum Storage {
    /// With how many of its bytes count.
    Inline(Inline, u32),
    Buffered(Buffer),
}

struct Buffer(Vec<u8>);

impl Buffer {
    fn spare() -> Self {
        Self(SPARES.with_borrow_mut(Vec::pop).unwrap_or_default())
    }

    fn zeroed(length: usize) -> Self {
        let mut buffer = Self::spare();
        buffer.0.resize(length, 0);
        buffer
    }
}

impl Clone for Buffer {
    fn clone(&self) -> Self {
        let mut buffer = Self::spare();
        buffer.0.extend_from_slice(&self.0);
        buffer
    }
}

impl Drop for Buffer {
    fn drop(&mut self) {
        // A thread that is ending has no spares.
        _ = SPARES.try_with(|spares| {
            let mut spares = spares.borrow_mut();
            if spares.len() < MAX_SPARES && self.0.capacity() <= MAX_SPARE_BYTES {
                self.0.clear();
                spares.push(std::mem::take(&mut self.0));
            }
        });
    }
}

impl Bytes {
    #[inline]
    pub fn zeroed(length: usize) -> Self {
        if length <= size_of::<Inline>() {
            Self(Storage::Inline(Inline::default(), length as u32))
        } else {
            Self(Storage::Buffered(Buffer::zeroed(length)))
        }
    }
}

impl Default for Bytes {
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
            Storage::Inline(bytes, length) => &bytes_of(bytes)[..*length as usize],
            Storage::Buffered(buffer) => &buffer.0,
        }
    }
}

impl DerefMut for Bytes {
    #[inline]
    fn deref_mut(&mut self) -> &mut [u8] {
        match &mut self.0 {
            Storage::Inline(bytes, length) => &mut bytes_of_mut(bytes)[..*length as usize],
            Storage::Buffered(buffer) => &mut buffer.0,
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
