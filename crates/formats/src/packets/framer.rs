//! Splits a stream of bytes into space packets, and finds the next packet after a loss.
//!
//! A space packet has no sync marker, so any six bytes that begin with version 0 could be a header.
//! The framer therefore weighs three kinds of evidence that a header is real:
//!
//! - An earlier packet had the same identification word and the same length.
//! - The header's length leads to a header whose identification word has been seen.
//! - The next two packets of its APID have the next two sequence counts.
//!
//! The packets are CCSDS space packets. The *identification word* is the first 16 bits of the
//! header. It includes the APID, which says what sort of packet this is. The *sequence count*
//! numbers the packets of one APID.

use std::collections::BTreeSet;
use std::io::{self, Read};
use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::{
    HEADER, MAX_PACKET_BYTES, SEQUENCE_COUNT_MASK, identification, length, sequence_count,
};

/// How many headers are followed, each by its length, in search of evidence.
const MAX_LOOKAHEAD_PACKETS: usize = 32;

/// How many pairs of an identification word and a length are remembered.
const MAX_SEEN_HEADERS: usize = 4_096;

/// A saved offset beyond this could overflow, and no real stream reaches it.
const MAX_STREAM_OFFSET: u64 = 1 << 62;

/// What a stream holds next.
#[derive(Debug, PartialEq, Eq)]
pub enum Piece<'a> {
    /// A whole packet, with its header.
    Packet(&'a [u8]),
    /// This many bytes were skipped, because they are not a packet or are only part of one.
    Lost(usize),
}

/// Whether more bytes may follow those that the framer holds.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Stream {
    Continues,
    Ended,
}

/// Splits a stream into packets. Give it bytes with [`Framer::push`], and then call
/// [`Framer::next_piece`] until that gives `None`.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Framer {
    #[serde(rename = "bytes", with = "serde_bytes")]
    buffer: Vec<u8>,
    /// The index in `buffer` of the first byte that has not been given out.
    start: usize,
    /// The number of bytes before each packet that belong to the file's format.
    #[serde(rename = "prefix")]
    prefix_bytes: usize,
    /// The identification word and the length of each kind of packet so far.
    #[serde(rename = "seen")]
    seen_headers: BTreeSet<(u16, usize)>,
    /// How many bytes after `start` have been searched for a more believable header than the one at
    /// `start`, without finding any. The next search begins after them.
    #[serde(rename = "searched")]
    searched_bytes: usize,
    /// The offset in the stream of the byte at `start`.
    offset: u64,
}

/// Bytes that would be a packet if their header were real.
struct Candidate<'a> {
    /// Its indices in the buffer, with its prefix. The end may lie beyond the buffer's.
    span: Range<usize>,
    header: &'a [u8],
}

impl Framer {
    pub(super) fn with_prefix(prefix_bytes: usize) -> Self {
        Self {
            prefix_bytes,
            ..Self::default()
        }
    }

    /// Whether a framer that was restored from a checkpoint is consistent, and so safe to use.
    /// Only the framer of a file has a prefix, and that one is never saved.
    pub fn is_sound(&self) -> bool {
        self.start <= self.buffer.len() && self.prefix_bytes == 0 && self.offset < MAX_STREAM_OFFSET
    }

    /// Adds the stream's next bytes.
    pub fn push(&mut self, bytes: &[u8]) {
        self.drop_used_bytes();
        self.buffer.extend(bytes);
    }

    /// Gives the next packet or loss, or `None` if more bytes are needed to tell what comes next.
    pub fn next_piece(&mut self) -> Option<Piece<'_>> {
        self.split_off_piece(Stream::Continues)
    }

    /// Adds up to `limit` bytes from `source`, and gives their number.
    pub(super) fn read_from(&mut self, source: impl Read, limit: usize) -> io::Result<usize> {
        self.drop_used_bytes();
        source.take(limit as u64).read_to_end(&mut self.buffer)
    }

    /// The number of bytes in the buffer that have not been given out.
    pub(super) fn available(&self) -> usize {
        self.buffer.len() - self.start
    }

    /// The offset in the stream at which the next piece begins.
    pub(super) fn offset(&self) -> u64 {
        self.offset
    }

    /// Gives the next packet or loss. `stream` says whether to wait for more bytes when those in
    /// the buffer do not settle what comes next.
    pub(super) fn split_off_piece(&mut self, stream: Stream) -> Option<Piece<'_>> {
        let available = self.available();
        let has_ended = stream == Stream::Ended;
        let holds_a_header = available >= self.prefix_bytes + HEADER;
        if available == 0 || (!holds_a_header && !has_ended) {
            return None;
        }
        let stated_size = self.stated_size(self.start);
        if let Some(distance) = self.distance_to_better_header(stated_size, stream) {
            return Some(self.lose(distance));
        }

        // The last few bytes are kept, as they may turn out to begin a header when more bytes
        // arrive.
        let undecided_bytes = if has_ended {
            0
        } else {
            self.prefix_bytes + HEADER - 1
        };
        match stated_size {
            Some(size) if size <= available => Some(self.take_packet(size)),
            Some(_) if !has_ended => {
                self.searched_bytes = available - undecided_bytes;
                None
            }
            // With no earlier packet to go by, the very next byte may begin a header.
            None if self.seen_headers.is_empty() && holds_a_header => Some(self.lose(1)),
            _ => Some(self.lose(available - undecided_bytes)),
        }
    }

    fn drop_used_bytes(&mut self) {
        self.buffer.drain(..self.start);
        self.start = 0;
    }

    fn advance(&mut self, bytes: usize) {
        self.start += bytes;
        self.offset += bytes as u64;
        self.searched_bytes = 0;
    }

    fn lose(&mut self, bytes: usize) -> Piece<'_> {
        self.advance(bytes);
        Piece::Lost(bytes)
    }

    fn take_packet(&mut self, size_with_prefix: usize) -> Piece<'_> {
        let packet_start = self.start + self.prefix_bytes;
        self.advance(size_with_prefix);
        let packet = &self.buffer[packet_start..self.start];
        if self.seen_headers.len() < MAX_SEEN_HEADERS {
            self.seen_headers
                .insert((identification(packet), packet.len()));
        }
        Piece::Packet(packet)
    }

    /// If the header at `start` seems false, gives the distance to one that seems real.
    fn distance_to_better_header(
        &self,
        stated_size: Option<usize>,
        stream: Stream,
    ) -> Option<usize> {
        let available = self.available();
        let has_ended = stream == Stream::Ended;
        let complete_size = stated_size.filter(|&size| size <= available);
        if self.seen_headers.is_empty() {
            let can_be_judged = complete_size.is_some() || (stated_size.is_some() && has_ended);
            return if can_be_judged {
                self.distance_to_first_header()
            } else {
                None
            };
        }

        // The header is believed if its length leads to a known identification word, or exactly to
        // the end of the stream. `is_next_apid_seen` is `None` until the next header has come.
        let is_next_apid_seen =
            complete_size.and_then(|size| self.has_seen_identification(self.start + size));
        let ends_the_stream = has_ended && complete_size == Some(available);
        if is_next_apid_seen == Some(true) || ends_the_stream {
            return None;
        }
        // It is also believed if an earlier packet had the same header, and nothing speaks against
        // it.
        let is_cut_off = has_ended && complete_size.is_none();
        if self.has_seen_header(self.start) && is_next_apid_seen != Some(false) && !is_cut_off {
            return None;
        }

        // A believable header inside the supposed packet shows that bytes were lost.
        let search_end = complete_size.unwrap_or(available);
        let distance = (self.searched_bytes.max(1)..search_end).find(|distance| {
            let index = self.start + distance;
            self.has_seen_header(index) || self.has_consecutive_counts(index)
        })?;
        if let Some(size) = complete_size
            && self.leads_to_seen_packet(self.start + size)
        {
            return None;
        }
        Some(distance)
    }

    /// For a stream that may begin in mid-packet, gives the distance to the first header that
    /// sequence counts confirm. It gives `None` if the header at `start` will do.
    fn distance_to_first_header(&self) -> Option<usize> {
        let confirms_start = |candidate: Candidate| {
            candidate.span.end == self.buffer.len()
                || self.has_consecutive_counts(candidate.span.start)
        };
        if self.offset == 0 && self.candidates_from(self.start).any(confirms_start) {
            return None;
        }
        let search_end = MAX_PACKET_BYTES.min(self.available());
        let distance =
            (0..search_end).find(|distance| self.has_consecutive_counts(self.start + distance))?;
        let confirmed = self.candidate_at(self.start + distance)?;
        let begins_with_like_packet = self.candidate_at(self.start).is_some_and(|first| {
            identification(first.header) == identification(confirmed.header)
                && first.span.end <= confirmed.span.start
        });
        if distance == 0 || begins_with_like_packet {
            return None;
        }
        Some(distance)
    }

    /// The buffer from the header of a packet whose prefix begins at `index`.
    fn after_prefix(&self, index: usize) -> &[u8] {
        self.buffer
            .get(index + self.prefix_bytes..)
            .unwrap_or_default()
    }

    /// The size that the header at `index` gives its packet, with the prefix.
    fn stated_size(&self, index: usize) -> Option<usize> {
        Some(self.prefix_bytes + length(self.after_prefix(index))?)
    }

    /// Whether an earlier packet had the identification word and length of the header at `index`.
    fn has_seen_header(&self, index: usize) -> bool {
        let header = self.after_prefix(index);
        length(header).is_some_and(|length| {
            self.seen_headers
                .contains(&(identification(header), length))
        })
    }

    /// Whether an earlier packet had the identification word of the header at `index`. It gives
    /// `None` if that header has not come yet.
    fn has_seen_identification(&self, index: usize) -> Option<bool> {
        let header = self.after_prefix(index).first_chunk::<HEADER>()?;
        let word = identification(header);
        let mut of_any_length = self.seen_headers.range((word, 0)..=(word, usize::MAX));
        Some(of_any_length.next().is_some())
    }

    /// The packet that would begin at `index`, if a header could be there. A header of nothing but
    /// zeros is taken for padding, and gives `None`.
    fn candidate_at(&self, index: usize) -> Option<Candidate<'_>> {
        let header = self.after_prefix(index);
        if header.starts_with(&[0; HEADER]) {
            return None;
        }
        let span = index..index + self.stated_size(index)?;
        Some(Candidate { span, header })
    }

    /// The candidate at `index`, and then each one to which the length of the last leads.
    fn candidates_from(&self, index: usize) -> impl Iterator<Item = Candidate<'_>> {
        let first = self.candidate_at(index);
        std::iter::successors(first, |previous| self.candidate_at(previous.span.end))
            .take(MAX_LOOKAHEAD_PACKETS)
    }

    /// Whether the bytes from `index` are believable as packets of kinds that have not been seen
    /// before. They are if following their lengths leads exactly to the end of the buffer or to a
    /// known identification word, and no known header lies inside any of them.
    fn leads_to_seen_packet(&self, index: usize) -> bool {
        for Candidate { span, .. } in self.candidates_from(index) {
            if span.end > self.buffer.len() {
                return false;
            }
            if (span.start + 1..span.end).any(|inner| self.has_seen_header(inner)) {
                return false;
            }
            if span.end == self.buffer.len() || self.has_seen_identification(span.end) == Some(true)
            {
                return true;
            }
        }
        false
    }

    /// Whether the header at `index` leads to two more of its APID with the next two counts.
    fn has_consecutive_counts(&self, index: usize) -> bool {
        let mut headers = self
            .candidates_from(index)
            .map(|candidate| candidate.header);
        let Some(first) = headers.next() else {
            return false;
        };
        let expected_counts =
            [1, 2].map(|step| (sequence_count(first) + step) & SEQUENCE_COUNT_MASK);
        let later_counts = headers
            .filter(|later| identification(later) == identification(first))
            .map(sequence_count);
        later_counts.take(2).eq(expected_counts)
    }
}
