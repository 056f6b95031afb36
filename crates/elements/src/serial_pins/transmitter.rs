//! Turns queued bytes into the levels on a line.
//!
//! *Mark* is the line's level at rest. A *run* is a series of frames, each of which was already
//! queued when the one before it ended.

use std::collections::VecDeque;

use flatsat_base::time::{NEVER, Nanos};
use serde::{Deserialize, Serialize};

use super::frame::Format;

/// The most bytes that can wait to be sent, which is as many as one burst can have.
const QUEUE_CAPACITY: usize = 1 << 20;

/// The times for which the line rests after a frame. Software that shifts bits in by itself cannot
/// listen while it acts on a character.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Gaps {
    pub after_character: Nanos,
    /// A further time, after a carriage return or a line feed.
    pub after_line: Nanos,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Transmitter {
    /// The bytes whose stop bit is yet to begin. The first may be on the line.
    queue: VecDeque<u8>,
    run: Option<Run>,
    pub sent_count: u64,
    pub lost_count: u64,
}

/// Each bit is timed from the start of its run, so that a rate whose bits are no whole number of
/// nanoseconds does not drift.
#[derive(Clone, Serialize, Deserialize)]
struct Run {
    /// The instant at which the run began, plus its gaps so far.
    start: Nanos,
    /// The half bits from then to the next bit.
    half_bits: u64,
    /// The position of the next bit in its frame.
    next_bit: u8,
}

impl Transmitter {
    pub fn unsent_count(&self) -> u64 {
        self.queue.len() as u64
    }

    /// Queues `bytes`. If the line is at rest, the first bit is due at once.
    pub fn queue(&mut self, bytes: &[u8], now: Nanos) {
        let room = QUEUE_CAPACITY.saturating_sub(self.queue.len());
        let (accepted, excess) = bytes.split_at(bytes.len().min(room));
        self.queue.extend(accepted);
        self.lost_count += excess.len() as u64;
        self.run.get_or_insert(Run {
            start: now,
            half_bits: 0,
            next_bit: 0,
        });
    }

    /// The instant at which [`Transmitter::begin_next_bit`] is next due.
    pub fn next_bit_time(&self, format: &Format) -> Nanos {
        match &self.run {
            Some(run) => run.start + format.half_bit.time_of(run.half_bits),
            None => NEVER,
        }
    }

    /// Moves on to the next bit, or to rest. Returns whether the line is then at mark.
    pub fn begin_next_bit(&mut self, format: &Format, gaps: Gaps) -> bool {
        let (Some(run), Some(&byte)) = (&mut self.run, self.queue.front()) else {
            self.run = None;
            return true;
        };
        let is_mark = format.encode(byte) >> run.next_bit & 1 != 0;
        run.next_bit += 1;
        if run.next_bit < format.bit_count() {
            run.half_bits += 2;
            return is_mark;
        }
        run.next_bit = 0;
        run.half_bits += u64::from(format.stop_half_bits);
        run.start += gaps.after_character;
        if byte == b'\r' || byte == b'\n' {
            run.start += gaps.after_line;
        }
        self.queue.pop_front();
        self.sent_count += 1;
        is_mark
    }
}
