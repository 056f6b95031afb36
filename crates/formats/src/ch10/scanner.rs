//! A window that slides over a stream, so that a reader can look a packet ahead and still go on from the next byte.

use std::io::{self, ErrorKind, Read};

const READ_BYTES: usize = 64 << 10;

pub struct Scanner<R> {
    source: R,
    buffer: Vec<u8>,
    /// The bytes of `buffer` that have been passed.
    passed: usize,
    ended: bool,
    /// The place in the stream.
    pub offset: u64,
}

impl<R: Read> Scanner<R> {
    pub fn new(source: R) -> Self {
        Self {
            source,
            buffer: Vec::new(),
            passed: 0,
            ended: false,
            offset: 0,
        }
    }

    /// At least the next `count` bytes, or all that are left.
    pub fn look(&mut self, count: usize) -> io::Result<&[u8]> {
        while self.buffer.len() - self.passed < count && !self.ended {
            self.buffer.drain(..std::mem::take(&mut self.passed));
            let held = self.buffer.len();
            self.buffer.resize(held + READ_BYTES, 0);
            let read = self.source.read(&mut self.buffer[held..]);
            self.buffer
                .truncate(held + read.as_ref().map_or(0, |&count| count));
            match read {
                Ok(count) => self.ended = count == 0,
                Err(cause) if cause.kind() == ErrorKind::Interrupted => {}
                Err(cause) => return Err(cause),
            }
        }
        Ok(&self.buffer[self.passed..])
    }

    /// Passes `count` bytes, and says whether there were so many.
    pub fn pass(&mut self, mut count: usize) -> io::Result<bool> {
        while count > 0 {
            let step = self.look(1)?.len().min(count);
            if step == 0 {
                return Ok(false);
            }
            (self.passed, self.offset, count) =
                (self.passed + step, self.offset + step as u64, count - step);
        }
        Ok(true)
    }
}
