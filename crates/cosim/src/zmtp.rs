//! ZeroMQ's wire protocol, ZMTP 3.0 (ZeroMQ RFC 23), as a ROUTER socket speaks it to one DEALER.
//!
//! Only the NULL mechanism, which has no authentication, and messages of one frame are taken. The
//! `zeromq` crate is not used, because it allocates whatever length a frame's header claims, and
//! cannot drop one peer.

use std::io::{BufReader, ErrorKind, Read, Write};
use std::net::TcpStream;
use std::ops::Range;
use std::time::{Duration, Instant};

use crate::connection::{MAX_HELLO_BYTES, PeerError};

// The flags in a frame's first byte. A short message has no flag set.
const MESSAGE_FLAGS: u8 = 0;
/// The frame's length takes eight bytes, and not one.
const LONG_FLAG: u8 = 2;
/// The frame is a command of the protocol itself.
const COMMAND_FLAG: u8 = 4;

const GREETING_LENGTH: usize = 64;

/// The start of our greeting: the signature, version 3.0, and the mechanism. The rest is zeros.
const GREETING: &[u8] = b"\xFF\0\0\0\0\0\0\0\x01\x7F\x03\0NULL";

// Where the fields of a greeting lie.
const SIGNATURE_END: usize = 9;
const MAJOR_VERSION: usize = 10;
const MECHANISM: Range<usize> = 12..17;

/// The command that follows the greeting, and says what type of socket we are.
const READY: &[u8] = b"\x05READY\x0BSocket-Type\0\0\0\x06ROUTER";

/// A TCP stream on which the handshake is over. Each read and write has a deadline.
pub struct Socket {
    stream: BufReader<TcpStream>,
}

impl Socket {
    /// Exchanges greetings and READY commands with a peer that has just connected.
    pub fn accept(stream: TcpStream, deadline: Instant) -> Result<Self, PeerError> {
        stream.set_nodelay(true)?;
        let mut socket = Self {
            stream: BufReader::new(stream),
        };
        let mut greeting = GREETING.to_vec();
        greeting.resize(GREETING_LENGTH, 0);
        socket.write_all(&greeting, deadline)?;
        if !socket.read_greeting(deadline)? {
            return Err(PeerError::violation(
                "does not speak ZMTP 3 with the NULL mechanism",
            ));
        }
        socket.write_all(&frame(COMMAND_FLAG, READY), deadline)?;
        let ready = socket.read_frame(COMMAND_FLAG, MAX_HELLO_BYTES, deadline)?;
        if socket_type(&ready) != Some(b"DEALER") {
            return Err(PeerError::violation("is not a DEALER socket"));
        }
        Ok(socket)
    }

    /// Returns whether the peer's greeting is one that we can answer.
    fn read_greeting(&mut self, deadline: Instant) -> Result<bool, PeerError> {
        let mut greeting = [0; GREETING_LENGTH];
        // A peer of another protocol may never send 64 bytes, so its first byte is checked before
        // the rest is waited for.
        self.read_exact(&mut greeting[..1], deadline)?;
        if greeting[0] != GREETING[0] {
            return Ok(false);
        }
        self.read_exact(&mut greeting[1..], deadline)?;
        Ok(greeting[SIGNATURE_END] & 1 == 1
            && greeting[MAJOR_VERSION] >= 3
            && &greeting[MECHANISM] == b"NULL\0")
    }

    pub fn send(&mut self, message: &[u8], deadline: Instant) -> Result<(), PeerError> {
        self.write_all(&frame(MESSAGE_FLAGS, message), deadline)
    }

    /// Reads one message of at most `max_bytes`.
    pub fn receive(&mut self, max_bytes: usize, deadline: Instant) -> Result<Vec<u8>, PeerError> {
        self.read_frame(MESSAGE_FLAGS, max_bytes, deadline)
    }

    /// Whether the peer has sent something or has left, so that a read would not wait.
    pub fn is_readable(&self) -> bool {
        if !self.stream.buffer().is_empty() {
            return true;
        }
        let stream = self.stream.get_ref();
        let peeked = stream
            .set_nonblocking(true)
            .and_then(|()| stream.peek(&mut [0]));
        let would_wait = peeked.is_err_and(|cause| cause.kind() == ErrorKind::WouldBlock);
        let is_broken = stream.set_nonblocking(false).is_err();
        is_broken || !would_wait
    }

    fn read_frame(
        &mut self,
        expected_flags: u8,
        max_bytes: usize,
        deadline: Instant,
    ) -> Result<Vec<u8>, PeerError> {
        let [flags] = self.read_array(deadline)?;
        if flags & !LONG_FLAG != expected_flags {
            return Err(PeerError::violation(
                "sent what is not a message of one frame",
            ));
        }
        let length = if flags & LONG_FLAG == 0 {
            u8::from_be_bytes(self.read_array(deadline)?).into()
        } else {
            u64::from_be_bytes(self.read_array(deadline)?)
        };
        if length > max_bytes as u64 {
            return Err(PeerError::violation(format!(
                "sent a message of {length} bytes, where the limit is {max_bytes}"
            )));
        }
        let mut body = vec![0; length as usize];
        self.read_exact(&mut body, deadline)?;
        Ok(body)
    }

    fn read_array<const N: usize>(&mut self, deadline: Instant) -> Result<[u8; N], PeerError> {
        let mut bytes = [0; N];
        self.read_exact(&mut bytes, deadline)?;
        Ok(bytes)
    }

    /// Fills `buffer` by the deadline. The standard library's `read_exact` will not do, as its
    /// time-out starts again with each byte, and a slow peer could go on for ever.
    fn read_exact(&mut self, mut buffer: &mut [u8], deadline: Instant) -> Result<(), PeerError> {
        while !buffer.is_empty() {
            if self.stream.buffer().is_empty() {
                let timeout = time_left(deadline)?;
                self.stream.get_ref().set_read_timeout(Some(timeout))?;
            }
            match self.stream.read(buffer) {
                Ok(0) => return Err(PeerError::Closed),
                Ok(count) => buffer = &mut buffer[count..],
                Err(cause) if cause.kind() == ErrorKind::Interrupted => {}
                Err(cause) => return Err(cause.into()),
            }
        }
        Ok(())
    }

    fn write_all(&mut self, mut bytes: &[u8], deadline: Instant) -> Result<(), PeerError> {
        let stream = self.stream.get_mut();
        while !bytes.is_empty() {
            stream.set_write_timeout(Some(time_left(deadline)?))?;
            match stream.write(bytes) {
                Ok(0) => return Err(PeerError::Closed),
                Ok(count) => bytes = &bytes[count..],
                Err(cause) if cause.kind() == ErrorKind::Interrupted => {}
                Err(cause) => return Err(cause.into()),
            }
        }
        Ok(())
    }
}

fn time_left(deadline: Instant) -> Result<Duration, PeerError> {
    let left = deadline.saturating_duration_since(Instant::now());
    if left.is_zero() {
        return Err(PeerError::TimedOut);
    }
    Ok(left)
}

/// A frame is its flags, the length of its body, and the body.
fn frame(flags: u8, body: &[u8]) -> Vec<u8> {
    if let Ok(short_length) = u8::try_from(body.len()) {
        return [&[flags, short_length], body].concat();
    }
    let long_length = (body.len() as u64).to_be_bytes();
    [&[flags | LONG_FLAG][..], &long_length, body].concat()
}

/// The value of the property `Socket-Type` in a READY command.
///
/// Each property is a name after a length of one byte, and a value after a length of four.
fn socket_type(command: &[u8]) -> Option<&[u8]> {
    let mut properties = command.strip_prefix(b"\x05READY")?;
    loop {
        let (&name_length, rest) = properties.split_first()?;
        let (name, rest) = rest.split_at_checked(name_length.into())?;
        let (value_length, rest) = rest.split_first_chunk()?;
        let (value, rest) = rest.split_at_checked(u32::from_be_bytes(*value_length) as usize)?;
        if name.eq_ignore_ascii_case(b"Socket-Type") {
            return Some(value);
        }
        properties = rest;
    }
}
