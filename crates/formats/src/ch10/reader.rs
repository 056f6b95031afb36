//! Reads the 1553 messages of a recording in file order, and goes on past damage.

use std::fmt;
use std::io::{self, ErrorKind, Read};

use super::message::Message;
use super::packet::{HEADER_BYTES, Header, MAX_PACKET_BYTES, MIL1553, SYNC, TIME};
use super::scanner::Scanner;
use super::{CLOCK_MASK, TICK};

/// A stream with no packet header in so many bytes is no recording, and may have no end.
const MAX_LEADING_BYTES: u64 = 16 << 20;

const CUT_OFF: &str = "it runs past the end of the file";

#[derive(Debug, PartialEq, Eq)]
pub enum Item {
    /// With its nanoseconds from the first time packet or, if none came before, the first message.
    Message(Message, i64),
    Loss(Loss),
}

/// A stretch that holds no good packet.
#[derive(Debug, PartialEq, Eq)]
pub struct Loss {
    pub offset: u64,
    pub bytes: u64,
    /// What was wrong at its start; `None` where the recording ends in mid-packet.
    pub damage: Option<&'static str>,
}

impl fmt::Display for Loss {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self {
            offset,
            bytes,
            damage,
        } = self;
        match damage {
            Some(cause) => write!(
                f,
                "damaged packet at byte {offset} ({cause}): {bytes} bytes lost"
            ),
            None => write!(
                f,
                "cut off in the packet at byte {offset}: {bytes} bytes lost"
            ),
        }
    }
}

pub struct Reader<R> {
    scanner: Scanner<R>,
    pending: std::vec::IntoIter<Message>,
    has_seen_header: bool,
    /// The last reading of the recorder's clock, and its time. Adding up the steps carries time across a wrap.
    clock: Option<(u64, i64)>,
}

impl<R: Read> Reader<R> {
    pub fn new(source: R) -> Self {
        Self {
            scanner: Scanner::new(source),
            pending: Vec::new().into_iter(),
            has_seen_header: false,
            clock: None,
        }
    }

    /// The next message or loss; `None` at the end. It fails for a stream that is no recording.
    pub fn read(&mut self) -> io::Result<Option<Item>> {
        let mut lost: Option<(u64, &str)> = None;
        loop {
            if let Some(message) = self.pending.next() {
                let time = self.time_of(message.rtc);
                return Ok(Some(Item::Message(message, time)));
            }
            let here = self.scanner.offset;
            let loss = |offset, damage| {
                Item::Loss(Loss {
                    offset,
                    bytes: here - offset,
                    damage,
                })
            };
            let is_at_end = self.scanner.look(1)?.is_empty();
            if !self.has_seen_header && (is_at_end || here > MAX_LEADING_BYTES) {
                return Err(io::Error::new(
                    ErrorKind::InvalidData,
                    "it is not a Chapter 10 recording",
                ));
            }
            if is_at_end {
                return Ok(lost.map(|(offset, cause)| {
                    loss(offset, Some(cause).filter(|&cause| cause != CUT_OFF))
                }));
            }
            match (self.take_packet()?, lost) {
                (Ok(()), None) => {}
                (Ok(()), Some((offset, cause))) => return Ok(Some(loss(offset, Some(cause)))),
                // Its stated length is not trusted: bytes may be missing, and the next packet begin within it.
                (Err(cause), _) => {
                    lost.get_or_insert((here, cause));
                    let rest = self.scanner.look(1)?;
                    let next = rest
                        .iter()
                        .skip(1)
                        .position(|&byte| byte == SYNC[0])
                        .map_or(rest.len(), |at| at + 1);
                    self.scanner.pass(next)?;
                }
            }
        }
    }

    /// Takes in the packet that starts here, or says what is wrong with it.
    fn take_packet(&mut self) -> io::Result<Result<(), &'static str>> {
        let header = match self
            .scanner
            .look(HEADER_BYTES)?
            .first_chunk()
            .map_or(Err(CUT_OFF), Header::parse)
        {
            Ok(header) => header,
            Err(cause) => return Ok(Err(cause)),
        };
        self.has_seen_header = true;
        // Only a setup record can be so long, and nothing in it is needed.
        if header.length > MAX_PACKET_BYTES {
            return Ok(if self.scanner.pass(header.length)? {
                Ok(())
            } else {
                Err(CUT_OFF)
            });
        }
        let Some(packet) = self.scanner.look(header.length)?.get(..header.length) else {
            return Ok(Err(CUT_OFF));
        };
        if let Err(cause) = header.check(packet) {
            return Ok(Err(cause));
        }
        if header.data_type == MIL1553 {
            let Some(messages) = Message::decode_all(header.channel, &packet[header.data()]) else {
                return Ok(Err("its messages do not fit it"));
            };
            self.pending = messages.into_iter();
        } else if header.data_type == TIME {
            self.time_of(header.rtc);
        }
        self.scanner.pass(header.length).map(|_| Ok(()))
    }

    fn time_of(&mut self, rtc: u64) -> i64 {
        let (last, time) = self.clock.unwrap_or((rtc, 0));
        let unused_bits = CLOCK_MASK.leading_zeros();
        let step = (rtc.wrapping_sub(last) << unused_bits) as i64 >> unused_bits;
        self.clock
            .insert((rtc, time.saturating_add(step * TICK as i64)))
            .1
    }
}
