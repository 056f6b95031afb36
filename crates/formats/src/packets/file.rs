//! Reads a file of space packets piece by piece, so that its size does not matter.
//!
//! The packets are CCSDS space packets, back to back. The [`Framer`] finds their boundaries, and
//! each [`Piece`] that it gives is either a packet or a stretch of bytes that are none.

use std::fs::File;
use std::path::Path;

use flatsat_base::Result;
use flatsat_base::files::cannot_read;

use super::framer::{Framer, Piece, Stream};

/// The number of bytes that are read from the file at a time.
const CHUNK_BYTES: usize = 1 << 19;

/// An open file of packets.
pub struct PacketFile<'a> {
    path: &'a Path,
    file: File,
    framer: Framer,
    /// The framer is refilled when it holds fewer bytes than this. It then always has several of
    /// the longest packets to look ahead into.
    refill_threshold: usize,
    stream: Stream,
}

impl<'a> PacketFile<'a> {
    /// Opens a file in which each packet has a prefix of `prefix_bytes` bytes, such as a recorder's
    /// time stamp, which is skipped.
    pub fn open(path: &'a Path, prefix_bytes: usize) -> Result<Self> {
        let file = File::open(path).map_err(|cause| cannot_read(path, &cause))?;
        Ok(Self {
            path,
            file,
            framer: Framer::with_prefix(prefix_bytes),
            refill_threshold: CHUNK_BYTES / 2 + 2 * prefix_bytes,
            stream: Stream::Continues,
        })
    }

    /// Gives the offset of the next piece in the file, and the piece. It gives `None` at the end.
    pub fn next_piece(&mut self) -> Result<Option<(u64, Piece<'_>)>> {
        if self.stream == Stream::Continues && self.framer.available() < self.refill_threshold {
            let bytes_read = self
                .framer
                .read_from(&mut self.file, CHUNK_BYTES)
                .map_err(|cause| cannot_read(self.path, &cause))?;
            if bytes_read < CHUNK_BYTES {
                self.stream = Stream::Ended;
            }
        }
        let offset = self.framer.offset();
        let piece = self.framer.split_off_piece(self.stream);
        Ok(piece.map(|piece| (offset, piece)))
    }
}
