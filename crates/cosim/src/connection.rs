//! One peer's connection, which carries the hub's protocol buffers in ZeroMQ messages.
//!
//! The *hub* is the server through which other programs, its *peers*, join a simulation. A
//! *listener* is a peer that only watches, and a *controller* is one that sends requests.

use std::fmt;
use std::io::{self, ErrorKind};
use std::net::TcpStream;
use std::time::{Duration, Instant};

use prost::Message as _;

use crate::protocol::{Bye, FromHub, ToHub, Welcome, from_hub, to_hub};
use crate::zmtp::Socket;

/// The longest message that a peer may send.
pub const MAX_MESSAGE_BYTES: usize = 4 << 20;

/// The longest message that a peer may send before it has said who it is.
pub const MAX_HELLO_BYTES: usize = 256 << 10;

/// How long a listener or a controller may leave a message unread.
pub const SEND_TIMEOUT: Duration = Duration::from_secs(30);

/// How long the hub tries to send a goodbye. It is short, so that a peer that has stopped reading
/// is still dropped promptly.
const BYE_TIMEOUT: Duration = Duration::from_millis(50);

/// Why a connection can no longer be used. It is shown as words that follow the peer's name.
pub enum PeerError {
    Closed,
    TimedOut,
    /// The peer has broken the protocol or a limit, as in "sent a second hello".
    Violation(String),
}

impl PeerError {
    pub fn violation(what_it_did: impl Into<String>) -> Self {
        Self::Violation(what_it_did.into())
    }
}

impl From<io::Error> for PeerError {
    fn from(cause: io::Error) -> Self {
        match cause.kind() {
            ErrorKind::WouldBlock | ErrorKind::TimedOut => Self::TimedOut,
            _ => Self::Closed,
        }
    }
}

impl fmt::Display for PeerError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Closed => "closed its connection",
            Self::TimedOut => "took too long",
            Self::Violation(what_it_did) => what_it_did,
        })
    }
}

pub struct Connection {
    socket: Socket,
}

impl Connection {
    /// Makes ZeroMQ's handshake with a peer that has just connected.
    pub fn accept(stream: TcpStream, deadline: Instant) -> Result<Self, PeerError> {
        let socket = Socket::accept(stream, deadline)?;
        Ok(Self { socket })
    }

    pub fn receive(
        &mut self,
        max_bytes: usize,
        deadline: Instant,
    ) -> Result<to_hub::Body, PeerError> {
        let bytes = self.socket.receive(max_bytes, deadline)?;
        match ToHub::decode(&*bytes) {
            Ok(ToHub { body: Some(body) }) => Ok(body),
            Ok(_) => Err(PeerError::violation("sent an empty or unknown message")),
            Err(cause) => Err(PeerError::violation(format!(
                "sent a malformed message ({cause})"
            ))),
        }
    }

    pub fn send(&mut self, body: from_hub::Body, timeout: Duration) -> Result<(), PeerError> {
        let bytes = FromHub { body: Some(body) }.encode_to_vec();
        self.socket.send(&bytes, Instant::now() + timeout)
    }

    /// Tells the peer that the hub has taken it in.
    pub fn send_welcome(&mut self, timeout: Duration) -> Result<(), PeerError> {
        let version = env!("CARGO_PKG_VERSION").into();
        self.send(from_hub::Body::Welcome(Welcome { version }), timeout)
    }

    /// Whether the peer has sent something or has left. It does not wait.
    pub fn is_readable(&self) -> bool {
        self.socket.is_readable()
    }

    /// Ends the connection because the run is over.
    pub fn close(self, reason: &str) {
        self.say_goodbye(Bye {
            reason: reason.into(),
            dropped: false,
        });
    }

    /// Ends the connection in a way that the peer is to treat as an error.
    pub fn drop_peer(self, reason: &str) {
        self.say_goodbye(Bye {
            reason: reason.into(),
            dropped: true,
        });
    }

    fn say_goodbye(mut self, bye: Bye) {
        // The peer may have gone already.
        let _ = self.send(from_hub::Body::Bye(bye), BYE_TIMEOUT);
    }
}
