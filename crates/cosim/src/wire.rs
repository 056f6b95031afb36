//! One peer's connection: ZMTP 3.0 (ZeroMQ RFC 23) with the NULL mechanism, as a ROUTER socket speaks it.
//!
//! The `zeromq` crate allocates whatever length a frame's header claims, and cannot drop one peer.

use std::fmt;
use std::io::{self, BufReader, ErrorKind, Read, Write};
use std::net::TcpStream;
use std::time::{Duration, Instant};

use prost::Message as _;

use super::protocol::{Bye, FromHub, ToHub, from_hub, to_hub};

/// Bytes in a message from a peer.
pub const MAX_MESSAGE: usize = 4 << 20;
/// Bytes in what a peer sends before it is known.
pub const MAX_HELLO: usize = 256 << 10;

const LONG: u8 = 2;
const COMMAND: u8 = 4;

const GREETING_LENGTH: usize = 64;
const GREETING: &[u8] = b"\xFF\0\0\0\0\0\0\0\x01\x7F\x03\0NULL";
const READY: &[u8] = b"\x05READY\x0BSocket-Type\0\0\0\x06ROUTER";

/// A peer that does not read must not delay its own dropping.
const FAREWELL_TIME: Duration = Duration::from_millis(50);

/// Why a connection can be used no more.
pub enum Break {
    Closed,
    Late,
    /// What the peer did, such as "sent a second hello".
    Misconduct(String),
}

impl Break {
    pub fn by(misconduct: impl Into<String>) -> Self {
        Self::Misconduct(misconduct.into())
    }
}

impl From<io::Error> for Break {
    fn from(cause: io::Error) -> Self {
        if matches!(cause.kind(), ErrorKind::WouldBlock | ErrorKind::TimedOut) {
            Self::Late
        } else {
            Self::Closed
        }
    }
}

impl fmt::Display for Break {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Closed => "closed its connection",
            Self::Late => "took too long",
            Self::Misconduct(misconduct) => misconduct,
        })
    }
}

pub struct Wire(BufReader<TcpStream>);

fn time_left(deadline: Instant) -> Result<Duration, Break> {
    Some(deadline.saturating_duration_since(Instant::now()))
        .filter(|left| !left.is_zero())
        .ok_or(Break::Late)
}

fn framed(flags: u8, body: &[u8]) -> Vec<u8> {
    match u8::try_from(body.len()) {
        Ok(length) => [&[flags, length], body].concat(),
        Err(_) => [
            &[flags | LONG][..],
            &(body.len() as u64).to_be_bytes(),
            body,
        ]
        .concat(),
    }
}

/// The value of `Socket-Type` in a READY command.
fn socket_type(command: &[u8]) -> Option<&[u8]> {
    let mut rest = command.strip_prefix(b"\x05READY")?;
    loop {
        let (&length, tail) = rest.split_first()?;
        let (name, tail) = tail.split_at_checked(length.into())?;
        let (length, tail) = tail.split_first_chunk()?;
        let (value, tail) = tail.split_at_checked(u32::from_be_bytes(*length) as usize)?;
        if name.eq_ignore_ascii_case(b"Socket-Type") {
            return Some(value);
        }
        rest = tail;
    }
}

impl Wire {
    pub fn greet(stream: TcpStream, deadline: Instant) -> Result<Self, Break> {
        stream.set_nodelay(true)?;
        let (mut wire, mut greeting) = (Self(BufReader::new(stream)), [0; GREETING_LENGTH]);
        greeting[..GREETING.len()].copy_from_slice(GREETING);
        wire.write(&greeting, deadline)?;
        wire.read(&mut greeting[..1], deadline)?;
        if greeting[0] == GREETING[0] {
            wire.read(&mut greeting[1..], deadline)?;
        }
        if greeting[0] != GREETING[0]
            || greeting[9] & 1 == 0
            || greeting[10] < 3
            || &greeting[12..17] != b"NULL\0"
        {
            return Err(Break::by("does not speak ZMTP 3 with the NULL mechanism"));
        }
        wire.write(&framed(COMMAND, READY), deadline)?;
        match socket_type(&wire.frame(COMMAND, MAX_HELLO, deadline)?) {
            Some(b"DEALER") => Ok(wire),
            _ => Err(Break::by("is not a DEALER socket")),
        }
    }

    fn read(&mut self, mut buffer: &mut [u8], deadline: Instant) -> Result<(), Break> {
        while !buffer.is_empty() {
            if self.0.buffer().is_empty() {
                self.0
                    .get_ref()
                    .set_read_timeout(Some(time_left(deadline)?))?;
            }
            match self.0.read(buffer) {
                Ok(0) => return Err(Break::Closed),
                Ok(count) => buffer = &mut buffer[count..],
                Err(cause) if cause.kind() == ErrorKind::Interrupted => {}
                Err(cause) => return Err(cause.into()),
            }
        }
        Ok(())
    }

    fn write(&mut self, mut bytes: &[u8], deadline: Instant) -> Result<(), Break> {
        while !bytes.is_empty() {
            self.0
                .get_ref()
                .set_write_timeout(Some(time_left(deadline)?))?;
            match self.0.get_mut().write(bytes) {
                Ok(0) => return Err(Break::Closed),
                Ok(count) => bytes = &bytes[count..],
                Err(cause) if cause.kind() == ErrorKind::Interrupted => {}
                Err(cause) => return Err(cause.into()),
            }
        }
        Ok(())
    }

    fn frame(&mut self, flags: u8, limit: usize, deadline: Instant) -> Result<Vec<u8>, Break> {
        let (mut first, mut length) = ([0], [0; 8]);
        self.read(&mut first, deadline)?;
        if first[0] & !LONG != flags {
            return Err(Break::by("sent what is not a message of one frame"));
        }
        self.read(
            &mut length[if first[0] & LONG == 0 { 7 } else { 0 }..],
            deadline,
        )?;
        let length = u64::from_be_bytes(length);
        if length > limit as u64 {
            return Err(Break::by(format!(
                "sent a message of {length} bytes, where the limit is {limit}"
            )));
        }
        let mut body = vec![0; length as usize];
        self.read(&mut body, deadline).map(|()| body)
    }

    pub fn receive(&mut self, limit: usize, deadline: Instant) -> Result<to_hub::Body, Break> {
        match ToHub::decode(&*self.frame(0, limit, deadline)?) {
            Ok(ToHub { body: Some(body) }) => Ok(body),
            Ok(_) => Err(Break::by("sent an empty or unknown message")),
            Err(cause) => Err(Break::by(format!("sent a malformed message ({cause})"))),
        }
    }

    pub fn send(&mut self, body: from_hub::Body, deadline: Instant) -> Result<(), Break> {
        self.write(
            &framed(0, &FromHub { body: Some(body) }.encode_to_vec()),
            deadline,
        )
    }

    /// Whether the peer has sent something or has left, without waiting.
    pub fn has_news(&self) -> bool {
        let stream = self.0.get_ref();
        let peeked = stream
            .set_nonblocking(true)
            .and_then(|()| stream.peek(&mut [0]));
        let is_quiet = stream.set_nonblocking(false).is_ok()
            && peeked.is_err_and(|it| it.kind() == ErrorKind::WouldBlock);
        !is_quiet || !self.0.buffer().is_empty()
    }

    /// Says goodbye, if the peer can still hear.
    pub fn end(mut self, reason: &str, dropped: bool) {
        let bye = from_hub::Body::Bye(Bye {
            reason: reason.into(),
            dropped,
        });
        self.send(bye, Instant::now() + FAREWELL_TIME).ok();
    }
}
