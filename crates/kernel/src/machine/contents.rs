//! The contents of a memory, as a saved state and a digest hold them.
//!
//! There are two forms. The **whole** form is every byte. The **sparse** form is only the runs of
//! bytes that are not zeros, so its size depends only on how much of the memory has been written.
//! The choice of form depends only on the sizes and widths of the craft's memories, and not on what
//! they hold, so that equal states have equal digests. Small crafts use the whole form, because
//! their digests and checkpoints are kept stable from release to release.
//!
//! A *digest* is the hash of a craft's whole state, by which runs are compared.

use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use crate::access::WIDE_PORT;
use crate::blueprint::Storage;
use crate::memory::{Image, MAX_MEMORY_BYTES};

/// The most addresses in a memory that is stored whole.
const MAX_WHOLE_SIZE: u32 = 1 << 24;

/// If a craft's memories have more bytes than this in all, every one of them is stored sparsely.
const MAX_WHOLE_CRAFT_BYTES: usize = 128 << 20;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(into = "StoredContents", try_from = "StoredContents")]
pub(super) struct Contents {
    /// The bytes. There are none for an element that is no memory.
    pub image: Image,
    is_sparse: bool,
}

impl Contents {
    /// The contents of an element with this `storage`, in a craft that has `craft_bytes` of memory.
    pub fn new(image: Image, storage: Option<Storage>, craft_bytes: usize) -> Self {
        let is_sparse = storage.is_some_and(|storage| {
            storage.width == WIDE_PORT
                || storage.size > MAX_WHOLE_SIZE
                || craft_bytes > MAX_WHOLE_CRAFT_BYTES
        });
        Self { image, is_sparse }
    }
}

#[derive(Serialize, Deserialize)]
#[serde(untagged, expecting = "the contents of a memory")]
enum StoredContents {
    Whole(ByteBuf),
    Sparse { length: usize, runs: Vec<Run> },
}

/// Consecutive blocks of an [`Image`], none of which is all zeros.
#[derive(Serialize, Deserialize)]
struct Run {
    /// In bytes, from the start of the memory.
    offset: usize,
    bytes: ByteBuf,
}

impl From<Contents> for StoredContents {
    fn from(Contents { image, is_sparse }: Contents) -> Self {
        if !is_sparse {
            return Self::Whole(image.to_bytes().into());
        }
        let mut runs = Vec::<Run>::new();
        image.visit_nonzero(|offset, block| match runs.last_mut() {
            Some(last) if last.offset + last.bytes.len() == offset => {
                last.bytes.extend_from_slice(block)
            }
            _ => runs.push(Run {
                offset,
                bytes: block.to_vec().into(),
            }),
        });
        Self::Sparse {
            length: image.length(),
            runs,
        }
    }
}

impl TryFrom<StoredContents> for Contents {
    type Error = &'static str;

    fn try_from(stored: StoredContents) -> Result<Self, Self::Error> {
        let (length, runs) = match stored {
            StoredContents::Whole(bytes) => {
                return Ok(Self {
                    image: Image::from_bytes(&bytes),
                    is_sparse: false,
                });
            }
            StoredContents::Sparse { length, runs } => (length, runs),
        };
        if length > MAX_MEMORY_BYTES {
            return Err("a memory is larger than a craft can have");
        }
        let mut image = Image::zeros(length);
        for Run { offset, bytes } in runs {
            let end = offset.saturating_add(bytes.len());
            let ends_with_block = end == length || end.is_multiple_of(Image::ALIGNMENT);
            if end > length || !offset.is_multiple_of(Image::ALIGNMENT) || !ends_with_block {
                return Err("a run of bytes does not fit its memory");
            }
            image.update(offset, &bytes);
        }
        Ok(Self {
            image,
            is_sparse: true,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{from_data, to_data};

    /// Reads back a memory of `length` bytes that has one run of ones. An image's blocks have 512
    /// bytes, and a run must start at the start of one.
    fn read_sparse(length: usize, offset: usize, run_length: usize) -> crate::Result<Contents> {
        let runs = vec![Run {
            offset,
            bytes: vec![1; run_length].into(),
        }];
        from_data(&to_data(&StoredContents::Sparse { length, runs })?)
    }

    #[test]
    fn a_run_may_end_in_the_short_last_block() {
        let contents = read_sparse(600, 512, 88).unwrap();
        assert_eq!(
            [511, 512, 599].map(|offset| contents.image.byte(offset)),
            [0, 1, 1]
        );
    }

    #[test]
    fn damaged_runs_are_refused() {
        assert!(read_sparse(600, 512, 512).is_err(), "past the end");
        assert!(
            read_sparse(1_024, 1, 511).is_err(),
            "in the middle of a block"
        );
        assert!(
            read_sparse(1_024, usize::MAX - 511, 512).is_err(),
            "an offset that overflows"
        );
        assert!(
            read_sparse(usize::MAX, 0, 512).is_err(),
            "too large a memory"
        );
    }
}
