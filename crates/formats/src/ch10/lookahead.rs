//! A buffer over a stream, which lets the `Reader` of Chapter 10 bus recordings examine a whole
//! packet before it moves on.
//!
//! If the packet turns out to be damaged, the reader can then search again from its second byte.

use std::io::{self, ErrorKind, Read};

/// The number of bytes that are asked of the source at a time.
const READ_BYTES: usize = 64 << 10;

pub struct Lookahead<R> {
    source: R,
    buffer: Vec<u8>,
    /// The number of bytes at the start of `buffer` that have been skipped.
    skipped: usize,
    source_has_ended: bool,
    /// The position in the stream of the first byte that has not been skipped.
    offset: u64,
}

impl<R: Read> Lookahead<R> {
    pub fn new(source: R) -> Self {
        Self {
            source,
            buffer: Vec::new(),
            skipped: 0,
            source_has_ended: false,
            offset: 0,
        }
    }

    /// The present position in the stream.
    pub fn offset(&self) -> u64 {
        self.offset
    }

    /// Gives at least the next `count` bytes, or all that are left, without moving on.
    pub fn peek(&mut self, count: usize) -> io::Result<&[u8]> {
        while self.buffer.len() - self.skipped < count && !self.source_has_ended {
            self.read_more()?;
        }
        Ok(&self.buffer[self.skipped..])
    }

    /// Moves on by `count` bytes, and says whether the stream had so many.
    pub fn skip(&mut self, count: usize) -> io::Result<bool> {
        let mut remaining = count;
        while remaining > 0 {
            let step = self.peek(1)?.len().min(remaining);
            if step == 0 {
                return Ok(false);
            }
            self.skipped += step;
            self.offset += step as u64;
            remaining -= step;
        }
        Ok(true)
    }

    fn read_more(&mut self) -> io::Result<()> {
        self.buffer.drain(..self.skipped);
        self.skipped = 0;
        let held = self.buffer.len();
        self.buffer.resize(held + READ_BYTES, 0);
        match self.source.read(&mut self.buffer[held..]) {
            Ok(count) => {
                self.buffer.truncate(held + count);
                self.source_has_ended = count == 0;
                Ok(())
            }
            Err(cause) => {
                self.buffer.truncate(held);
                if cause.kind() == ErrorKind::Interrupted {
                    Ok(())
                } else {
                    Err(cause)
                }
            }
        }
    }
}
