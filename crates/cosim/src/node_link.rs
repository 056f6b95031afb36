//! The conversation with one node that is in lock step: a tick is sent, and a tock comes back.
//!
//! A *node* is another program that advances in lock step with the craft. It is sent its inputs in
//! a *tick*, and answers with its outputs in a *tock*. An element of kind `node` stands for the
//! program within the craft. The program's first message is its *hello*, which the server answers
//! with a *welcome*.

use std::sync::Arc;
use std::time::{Duration, Instant};

use flatsat_base::time::Nanos;
use flatsat_elements::node::{Node, NodeSettings};
use flatsat_kernel::Message;

use crate::connection::{Connection, MAX_MESSAGE_BYTES, PeerError};
use crate::hub::WaitingNode;
use crate::protocol::{Hello, Tock, from_hub, to_hub};
use crate::signals;

/// The most values in a tock.
const MAX_VALUES: usize = 65_536;

/// Only this many characters of a node's reason for leaving are shown.
const MAX_REASON_CHARACTERS: usize = 500;

/// Tocks are read one node after another, so a slow node can use up the next one's deadline
/// although that one has answered in time. Each node therefore gets at least this long from when
/// the server turns to it.
const LEAST_WAIT: Duration = Duration::from_millis(100);

/// A node's answer to a tick.
pub struct Answer {
    pub tock: Tock,
    /// The same values, as the node's element takes them.
    pub input: Message,
}

/// The program behind one element of kind `node`.
pub struct NodeLink {
    pub connection: Connection,
    hello: Hello,
    /// The element's settings that the hello was checked against. `None` until the welcome.
    agreed_settings: Option<Arc<NodeSettings>>,
    /// For each of the element's ports, whether the program has asked for its values.
    wanted_ports: Vec<bool>,
    /// The number of the only tick that the program may be sent next.
    next_number: u64,
    /// The instant at which that tick must start.
    next_start: Nanos,
}

impl NodeLink {
    /// Joins a waiting program to its element, `node`.
    pub fn new(program: WaitingNode, node: &Node) -> Self {
        // A program that cannot resume starts from the beginning, wherever the craft is.
        let next_number = if program.hello.resumes {
            node.state.ticks
        } else {
            0
        };
        Self {
            connection: program.connection,
            hello: program.hello,
            agreed_settings: None,
            wanted_ports: Vec::new(),
            next_number,
            next_start: node.state.last_tick,
        }
    }

    /// Checks that the program fits its element and is at the same tick. A new one is welcomed.
    pub fn prepare(&mut self, node: &Node) -> Result<(), PeerError> {
        let is_new = self.agreed_settings.is_none();
        // A restored craft may have other ports.
        let is_agreed = self
            .agreed_settings
            .as_ref()
            .is_some_and(|agreed| Arc::ptr_eq(agreed, &node.settings));
        if !is_agreed {
            self.wanted_ports =
                signals::wanted_ports(&node.settings.ports, &self.hello).map_err(|error| {
                    PeerError::violation(format!("does not fit the craft: {error}"))
                })?;
            self.agreed_settings = Some(node.settings.clone());
        }
        if self.next_number != node.state.ticks || self.next_start != node.state.last_tick {
            return Err(PeerError::violation(format!(
                "expects tick {}, but the craft has been taken to its tick {}, where only a new \
                 node that `resumes` can join",
                self.next_number, node.state.ticks
            )));
        }
        if is_new {
            self.connection.send_welcome(timeout(node))?;
        }
        Ok(())
    }

    /// Sends the tick that ends at `now`, and returns the deadline for its tock.
    pub fn send_tick(&mut self, node: &Node, now: Nanos) -> Result<Instant, PeerError> {
        let tick = signals::tick(node, now, |port| self.wanted_ports[port]);
        let deadline = Instant::now() + timeout(node);
        self.connection
            .send(from_hub::Body::Tick(tick), timeout(node))?;
        Ok(deadline)
    }

    /// Waits for the answer to the tick that ends at `now`.
    pub fn receive_tock(
        &mut self,
        node: &Node,
        now: Nanos,
        deadline: Instant,
    ) -> Result<Answer, PeerError> {
        let deadline = deadline.max(Instant::now() + LEAST_WAIT);
        let tock = match self.connection.receive(MAX_MESSAGE_BYTES, deadline)? {
            to_hub::Body::Tock(tock) => tock,
            to_hub::Body::Bye(bye) => return Err(departure(&bye.reason)),
            _ => return Err(PeerError::violation("sent what is not a tock")),
        };
        if tock.number != node.state.ticks {
            return Err(PeerError::violation(format!(
                "sent tock {} out of turn",
                tock.number
            )));
        }
        if tock.values.len() > MAX_VALUES {
            return Err(PeerError::violation(format!(
                "sent over {MAX_VALUES} values"
            )));
        }
        let input = signals::element_input(&node.settings.ports, &tock)
            .map_err(|error| PeerError::violation(format!("sent a bad tock: {error}")))?;
        self.next_number = tock.number + 1;
        self.next_start = now;
        Ok(Answer { tock, input })
    }
}

/// The host time that the program has to answer a tick.
fn timeout(node: &Node) -> Duration {
    Duration::from_nanos(node.settings.timeout)
}

fn departure(reason: &str) -> PeerError {
    if reason.is_empty() {
        return PeerError::violation("has left");
    }
    let reason: String = reason.chars().take(MAX_REASON_CHARACTERS).collect();
    PeerError::violation(format!("has left ({reason})"))
}
