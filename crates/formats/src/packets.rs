//! CCSDS space packets (133.0-B-2, 4.1), and finding them in a stream of bytes.

use std::collections::BTreeSet;
use std::io::Read;
use std::path::Path;

use flatsat_base::{Error, Result};

/// Bytes in the primary header.
pub const HEADER: usize = 6;

/// Bytes in the longest packet.
const LONGEST: usize = HEADER + (1 << 16);

/// The APID of packets that only fill a link (4.1.3.3.4.4).
pub const IDLE: u16 = 0x7FF;

/// Headers that are followed, by their lengths, to bear one out.
const MAX_HOPS: usize = 32;

/// Sorts of header that are remembered.
const MAX_SEEN: usize = 4_096;

/// Bytes of a file that are read at a time.
const CHUNK: usize = 1 << 19;

pub fn apid(packet: &[u8]) -> u16 {
    id(packet) & 0x7FF
}

/// The version, type, secondary header flag and APID.
fn id(packet: &[u8]) -> u16 {
    u16::from_be_bytes([packet[0], packet[1]])
}

pub fn sequence_count(packet: &[u8]) -> u16 {
    u16::from_be_bytes([packet[2], packet[3]]) & 0x3FFF
}

/// Of the whole packet, if `bytes` begin with a header.
pub fn length(bytes: &[u8]) -> Option<usize> {
    let header = bytes
        .first_chunk::<HEADER>()
        .filter(|header| header[0] >> 5 == 0)?;
    Some(HEADER + 1 + usize::from(u16::from_be_bytes([header[4], header[5]])))
}

/// Fills in a packet's length field.
pub fn set_length(packet: &mut [u8]) -> Result<()> {
    let field = packet
        .len()
        .checked_sub(HEADER + 1)
        .and_then(|field| u16::try_from(field).ok());
    let field = field.ok_or_else(|| {
        Error::new(format!(
            "a space packet has 7 to 65,542 bytes, not {}",
            packet.len()
        ))
    })?;
    packet[4..HEADER].copy_from_slice(&field.to_be_bytes());
    Ok(())
}

/// What a stream holds next.
#[derive(Debug, PartialEq, Eq)]
pub enum Piece<'a> {
    Packet(&'a [u8]),
    /// So many bytes that are no packet, or only the start of one.
    Lost(usize),
}

/// Splits a stream into packets. Where bytes have been lost, it goes on at a header like one that it has seen,
/// or at one that sequence counts bear out.
#[derive(Clone, Default, serde::Serialize, serde::Deserialize)]
pub struct Framer {
    #[serde(with = "serde_bytes")]
    bytes: Vec<u8>,
    start: usize,
    /// Bytes before each packet that belong to the file.
    prefix: usize,
    /// The ids and lengths of packets so far.
    seen: BTreeSet<(u16, usize)>,
    /// Bytes after `start` in which no known header begins.
    searched: usize,
    /// Of `start`, in the stream.
    pub offset: u64,
}

impl Framer {
    pub fn with_prefix(prefix: usize) -> Self {
        Self {
            prefix,
            ..Self::default()
        }
    }

    /// Whether one that was read from a file can be used.
    pub fn is_sound(&self) -> bool {
        self.start <= self.bytes.len() && self.prefix == 0 && self.offset < 1 << 62
    }

    pub fn push(&mut self, bytes: &[u8]) {
        self.bytes.drain(..std::mem::take(&mut self.start));
        self.bytes.extend(bytes);
    }

    fn is_known(&self, at: usize) -> bool {
        let bytes = self.bytes.get(at + self.prefix..).unwrap_or_default();
        length(bytes).is_some_and(|length| self.seen.contains(&(id(bytes), length)))
    }

    /// Whether a header there has an id that has been seen. `None` where it has not come yet.
    fn is_familiar(&self, at: usize) -> Option<bool> {
        let id = id(self
            .bytes
            .get(at + self.prefix..)
            .filter(|bytes| bytes.len() >= HEADER)?);
        Some(self.seen.range((id, 0)..=(id, usize::MAX)).next().is_some())
    }

    /// The header there, and those that its length leads to. One of nothing but zeros is taken for padding.
    fn chain(&self, at: usize) -> impl Iterator<Item = (std::ops::Range<usize>, &[u8])> {
        let packet = |at: usize| {
            let bytes = self
                .bytes
                .get(at + self.prefix..)
                .filter(|bytes| !bytes.starts_with(&[0; HEADER]))?;
            Some((at..at + self.prefix + length(bytes)?, bytes))
        };
        std::iter::successors(packet(at), move |(span, _)| packet(span.end)).take(MAX_HOPS)
    }

    /// Whether packets of new sorts lead from there to a familiar one, or to the end, and pass over no known one.
    fn leads_on(&self, at: usize) -> bool {
        let spans = self
            .chain(at)
            .map(|(span, _)| span)
            .take_while(|span| span.end <= self.bytes.len());
        let mut clean =
            spans.take_while(|span| !(span.start + 1..span.end).any(|at| self.is_known(at)));
        clean.any(|span| span.end == self.bytes.len() || self.is_familiar(span.end) == Some(true))
    }

    /// Whether the next two packets of its APID in the chain from there have the next two sequence counts.
    fn is_counted(&self, at: usize) -> bool {
        let mut chain = self.chain(at).map(|(_, header)| header);
        let Some(first) = chain.next() else {
            return false;
        };
        let counts = chain
            .filter(|later| id(later) == id(first))
            .map(sequence_count);
        counts
            .take(2)
            .eq([1, 2].map(|step| (sequence_count(first) + step) & 0x3FFF))
    }

    /// Before any packet has been seen: how many bytes lie ahead of the first header that sequence counts bear out.
    fn lead_in(&self) -> Option<usize> {
        let mut spans = self.chain(self.start).map(|(span, _)| span);
        if self.offset == 0
            && spans.any(|span| span.end == self.bytes.len() || self.is_counted(span.start))
        {
            return None;
        }
        let at = (0..LONGEST.min(self.bytes.len() - self.start))
            .find(|&at| self.is_counted(self.start + at))?;
        let (first, (found, like)) = (
            self.chain(self.start).next(),
            self.chain(self.start + at).next()?,
        );
        let is_first_whole =
            first.is_some_and(|(span, own)| id(own) == id(like) && span.end <= found.start);
        (at > 0 && !is_first_whole).then_some(at)
    }

    /// `is_over` says that no more bytes will come.
    pub fn next(&mut self, is_over: bool) -> Option<Piece<'_>> {
        let (start, left) = (self.start, self.bytes.len() - self.start);
        if left == 0 || left < self.prefix + HEADER && !is_over {
            return None;
        }
        let size = length(self.bytes.get(start + self.prefix..).unwrap_or_default())
            .map(|length| self.prefix + length);
        let whole = size.filter(|&size| size <= left);
        // A header is borne out by being known, or by the next. Otherwise a known one inside it shows it to be false.
        let next = whole.and_then(|size| self.is_familiar(start + size));
        let (is_followed, is_broken_off) = (
            next == Some(true) || is_over && whole == Some(left),
            next == Some(false),
        );
        let end = size.map_or(left, |size| size.min(left));
        let inner = if self.seen.is_empty() {
            size.filter(|_| whole.is_some() || is_over)
                .and_then(|_| self.lead_in())
        } else if is_followed
            || self.is_known(start) && !is_broken_off && (whole.is_some() || !is_over)
        {
            None
        } else {
            let known = (self.searched.max(1)..end)
                .find(|&at| self.is_known(start + at) || self.is_counted(start + at));
            known.filter(|_| !whole.is_some_and(|size| self.leads_on(start + size)))
        };
        let undecided = (self.prefix + HEADER - 1) * usize::from(!is_over);
        let taken = match (inner, size, whole) {
            (Some(at), ..) => at,
            (None, _, Some(size)) => size,
            (None, Some(_), None) if !is_over => {
                self.searched = left - undecided;
                return None;
            }
            // With nothing to go by, the next byte may be a header.
            (None, None, _) if self.seen.is_empty() && left >= self.prefix + HEADER => 1,
            _ => left - undecided,
        };
        (self.start, self.searched, self.offset) = (start + taken, 0, self.offset + taken as u64);
        if Some(taken) != whole || inner.is_some() {
            return Some(Piece::Lost(taken));
        }
        let packet = &self.bytes[start + self.prefix..start + taken];
        if self.seen.len() < MAX_SEEN {
            self.seen.insert((id(packet), packet.len()));
        }
        Some(Piece::Packet(packet))
    }
}

/// A file of packets, read in constant memory.
pub struct PacketFile<'a> {
    path: &'a Path,
    file: std::fs::File,
    framer: Framer,
    is_over: bool,
}

impl<'a> PacketFile<'a> {
    pub fn open(path: &'a Path, prefix: usize) -> Result<Self> {
        let file = std::fs::File::open(path).map_err(|cause| unreadable(path, &cause))?;
        Ok(Self {
            path,
            file,
            framer: Framer::with_prefix(prefix),
            is_over: false,
        })
    }

    /// The next piece, and its offset.
    pub fn next(&mut self) -> Result<Option<(u64, Piece<'_>)>> {
        // Several of the longest packets are always at hand.
        if !self.is_over
            && self.framer.bytes.len() - self.framer.start < CHUNK / 2 + 2 * self.framer.prefix
        {
            self.framer.push(&[]);
            let read = (&mut self.file)
                .take(CHUNK as u64)
                .read_to_end(&mut self.framer.bytes);
            self.is_over = read.map_err(|cause| unreadable(self.path, &cause))? < CHUNK;
        }
        let offset = self.framer.offset;
        Ok(self.framer.next(self.is_over).map(|piece| (offset, piece)))
    }
}

fn unreadable(path: &Path, cause: &std::io::Error) -> Error {
    Error::new(format!("cannot read {}: {cause}", path.display()))
}
