//! Controllers: peers that run, read and change the craft.
//!
//! Each controller's thread hands its requests to the craft's thread, which answers one at a time.
//!
//! The *hub* is the server through which other programs, its *peers*, join a simulation.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use crossbeam::channel::{Receiver, Sender, bounded};
use flatsat_base::time::MAX_TIME;

use crate::connection::{Connection, MAX_MESSAGE_BYTES, PeerError, SEND_TIMEOUT};
use crate::hub::MAX_PEERS;
use crate::protocol::{Reply, Request, from_hub, to_hub};

/// A controller may be silent for as long as it likes.
const SILENCE_TIMEOUT: Duration = Duration::from_nanos(MAX_TIME);

/// A request whose controller is waiting for the reply.
pub struct PendingRequest {
    pub request: Request,
    pub reply_to: Sender<Reply>,
    /// This channel carries nothing. It closes once the reply has been written to the socket.
    pub reply_was_sent: Receiver<()>,
}

/// All the controllers of a hub.
pub struct Controllers {
    request_sender: Sender<PendingRequest>,
    request_receiver: Receiver<PendingRequest>,
    count: AtomicUsize,
}

impl Default for Controllers {
    fn default() -> Self {
        let (request_sender, request_receiver) = bounded(0);
        Self {
            request_sender,
            request_receiver,
            count: AtomicUsize::new(0),
        }
    }
}

impl Controllers {
    /// For the craft's thread: the next request of any controller, if one comes within `timeout`.
    pub fn next_request(&self, timeout: Duration) -> Option<PendingRequest> {
        self.request_receiver.recv_timeout(timeout).ok()
    }

    /// For a controller's thread: passes on its requests, until it leaves.
    pub fn serve(&self, connection: &mut Connection) -> Result<(), PeerError> {
        let others = self.count.fetch_add(1, Ordering::Relaxed);
        let outcome = if others < MAX_PEERS {
            self.relay_requests(connection)
        } else {
            Err(PeerError::violation(format!(
                "has come when there are {MAX_PEERS} controllers"
            )))
        };
        self.count.fetch_sub(1, Ordering::Relaxed);
        outcome
    }

    fn relay_requests(&self, connection: &mut Connection) -> Result<(), PeerError> {
        connection.send_welcome(SEND_TIMEOUT)?;
        loop {
            match connection.receive(MAX_MESSAGE_BYTES, Instant::now() + SILENCE_TIMEOUT)? {
                to_hub::Body::Request(request) => self.relay(request, connection)?,
                to_hub::Body::Bye(_) => return Ok(()),
                _ => return Err(PeerError::violation("sent what is not a request")),
            }
        }
    }

    fn relay(&self, request: Request, connection: &mut Connection) -> Result<(), PeerError> {
        let (reply_to, replies) = bounded(1);
        let (_open_until_return, reply_was_sent) = bounded(0);
        let pending = PendingRequest {
            request,
            reply_to,
            reply_was_sent,
        };
        self.request_sender
            .send(pending)
            .map_err(|_| PeerError::Closed)?;
        let reply = replies.recv().map_err(|_| PeerError::Closed)?;
        connection.send(from_hub::Body::Reply(reply), SEND_TIMEOUT)
    }
}
