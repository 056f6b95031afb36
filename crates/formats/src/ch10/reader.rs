//! Reads the MIL-STD-1553 messages of a Chapter 10 recording, in the order of the file.
//!
//! A damaged packet does not end the reading. It is reported as a [`Loss`], and the reader goes on
//! at the next good packet.
//!
//! IRIG 106 Chapter 10 is the file format of flight-test recorders. Its packets and messages are
//! stamped with the recorder's *relative time counter* (RTC), which has 48 bits and counts ticks of
//! 100 ns.

use std::fmt;
use std::io::{self, ErrorKind, Read};

use super::lookahead::Lookahead;
use super::message::Message;
use super::packet::{
    Damage, HEADER_BYTES, Header, MAX_PACKET_BYTES, MIL1553_DATA, SYNC, TIME_DATA,
};
use super::{RTC_MASK, TICK};

/// A stream with no packet header in so many bytes is no recording, and may have no end.
const MAX_BYTES_BEFORE_FIRST_HEADER: u64 = 16 << 20;

const CUT_OFF: Damage = "it runs past the end of the file";

/// What a recording holds next.
#[derive(Debug, PartialEq, Eq)]
pub enum Item {
    /// A message, and its time in nanoseconds. Time counts from the first time packet, or from the
    /// first message if that comes earlier in the file.
    Message(Message, i64),
    /// Bytes that could not be read.
    Loss(Loss),
}

/// A stretch of a recording that holds no good packet.
#[derive(Debug, PartialEq, Eq)]
pub struct Loss {
    /// Where the stretch begins in the file.
    pub offset: u64,
    /// The length of the stretch.
    pub bytes: u64,
    /// What was wrong with its first packet. It is `None` where the recording ends in mid-packet.
    pub damage: Option<&'static str>,
}

impl fmt::Display for Loss {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.damage {
            Some(damage) => write!(f, "damaged packet at byte {} ({damage})", self.offset)?,
            None => write!(f, "cut off in the packet at byte {}", self.offset)?,
        }
        write!(f, ": {} bytes lost", self.bytes)
    }
}

/// Reads a recording from any source of bytes, in constant memory.
pub struct Reader<R> {
    stream: Lookahead<R>,
    /// The messages of the last packet that have not been given out yet.
    pending_messages: std::vec::IntoIter<Message>,
    has_seen_header: bool,
    /// The last relative time counter that was read.
    last_rtc: Option<u64>,
    /// The time of `last_rtc`, in nanoseconds. It is the sum of the differences between successive
    /// counters, so it keeps rising when the counter wraps round.
    last_time: i64,
}

impl<R: Read> Reader<R> {
    /// A reader at the start of `source`.
    pub fn new(source: R) -> Self {
        Self {
            stream: Lookahead::new(source),
            pending_messages: Vec::new().into_iter(),
            has_seen_header: false,
            last_rtc: None,
            last_time: 0,
        }
    }

    /// Gives the next message or loss, or `None` at the end. It fails if the source is no
    /// recording.
    pub fn read(&mut self) -> io::Result<Option<Item>> {
        loop {
            if let Some(message) = self.pending_messages.next() {
                self.advance_clock(message.rtc);
                return Ok(Some(Item::Message(message, self.last_time)));
            }
            if self.is_at_end()? {
                return Ok(None);
            }
            let offset = self.stream.offset();
            if let Err(damage) = self.take_packet()? {
                return Ok(Some(Item::Loss(self.recover(offset, damage)?)));
            }
        }
    }

    /// Whether no bytes are left. It fails once it is clear that the source is no recording.
    fn is_at_end(&mut self) -> io::Result<bool> {
        let is_at_end = self.stream.peek(1)?.is_empty();
        let has_searched_enough = self.stream.offset() > MAX_BYTES_BEFORE_FIRST_HEADER;
        if !self.has_seen_header && (is_at_end || has_searched_enough) {
            return Err(io::Error::new(
                ErrorKind::InvalidData,
                "it is not a Chapter 10 recording",
            ));
        }
        Ok(is_at_end)
    }

    /// Searches on from a damaged packet at `offset`, takes the next good one, and gives the loss.
    ///
    /// The damaged packet's length is not trusted: bytes may be missing from it, so that the next
    /// packet begins within that length.
    fn recover(&mut self, offset: u64, damage: Damage) -> io::Result<Loss> {
        loop {
            self.skip_to_next_sync_byte()?;
            let bytes = self.stream.offset() - offset;
            if self.is_at_end()? {
                let damage = if damage == CUT_OFF {
                    None
                } else {
                    Some(damage)
                };
                return Ok(Loss {
                    offset,
                    bytes,
                    damage,
                });
            }
            if self.take_packet()?.is_ok() {
                return Ok(Loss {
                    offset,
                    bytes,
                    damage: Some(damage),
                });
            }
        }
    }

    fn skip_to_next_sync_byte(&mut self) -> io::Result<()> {
        let buffered = self.stream.peek(1)?;
        let next_sync = (1..buffered.len()).find(|&index| buffered[index] == SYNC[0]);
        let distance = next_sync.unwrap_or(buffered.len());
        self.stream.skip(distance)?;
        Ok(())
    }

    /// Takes in the packet that starts here. The inner result says what is wrong with it.
    fn take_packet(&mut self) -> io::Result<Result<(), Damage>> {
        let Some(header_bytes) = self.stream.peek(HEADER_BYTES)?.first_chunk() else {
            return Ok(Err(CUT_OFF));
        };
        let header = match Header::parse(header_bytes) {
            Ok(header) => header,
            Err(damage) => return Ok(Err(damage)),
        };
        self.has_seen_header = true;
        // Only a setup record, which describes the recorder's channels, can be so long. Nothing in
        // it is needed, so it is skipped unread.
        if header.packet_bytes > MAX_PACKET_BYTES {
            let is_whole = self.stream.skip(header.packet_bytes)?;
            return Ok(if is_whole { Ok(()) } else { Err(CUT_OFF) });
        }

        let Some(packet) = self
            .stream
            .peek(header.packet_bytes)?
            .get(..header.packet_bytes)
        else {
            return Ok(Err(CUT_OFF));
        };
        if let Err(damage) = header.verify_checksums(packet) {
            return Ok(Err(damage));
        }
        if header.data_type == MIL1553_DATA {
            let Some(messages) = Message::decode_all(header.channel, &packet[header.data_range()])
            else {
                return Ok(Err("its messages do not fit it"));
            };
            self.pending_messages = messages.into_iter();
        } else if header.data_type == TIME_DATA {
            self.advance_clock(header.rtc);
        }
        self.stream.skip(header.packet_bytes)?;
        Ok(Ok(()))
    }

    /// Moves `last_time` to the time of `rtc`, which may be earlier, as channels are interleaved.
    fn advance_clock(&mut self, rtc: u64) {
        let difference = rtc.wrapping_sub(self.last_rtc.unwrap_or(rtc));
        // The shifts extend the sign of a 48-bit difference.
        let unused_bits = RTC_MASK.leading_zeros();
        let ticks = (difference << unused_bits) as i64 >> unused_bits;
        self.last_rtc = Some(rtc);
        self.last_time = self.last_time.saturating_add(ticks * TICK as i64);
    }
}
