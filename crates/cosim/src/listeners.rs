//! Listeners: peers that get a copy of the nodes' exchanges.
//!
//! Each listener has a queue and a thread of its own. One that is too slow misses what does not fit
//! its queue, and is told how much, so the craft never waits for it.
//!
//! The *hub* is the server through which other programs, its *peers*, join a simulation. A *node*
//! is a peer that advances in lock step with the craft. An *exchange* is one step of a node: the
//! inputs that it was sent, and the outputs with which it answered.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;
use std::time::{Duration, Instant};

use parking_lot::{Condvar, Mutex};
use prost::Message as _;

use crate::connection::{Connection, MAX_HELLO_BYTES, PeerError, SEND_TIMEOUT};
use crate::hub::MAX_PEERS;
use crate::protocol::{Bye, Exchange, from_hub, to_hub};

// A queue is full once it has reached either limit.
const MAX_QUEUED_EXCHANGES: usize = 4_096;
const MAX_QUEUED_BYTES: usize = 4 << 20;

/// How often a listener with nothing to hear is checked for having left.
const POLL_INTERVAL: Duration = Duration::from_millis(200);

/// How long the process waits at its end for the queues to empty.
const DRAIN_TIMEOUT: Duration = Duration::from_millis(500);

struct QueuedExchange {
    exchange: Arc<Exchange>,
    /// How many exchanges the listener has missed just before this one.
    missed_before: u64,
}

/// What is waiting to be sent to one listener.
#[derive(Default)]
struct Queue {
    /// The names of the nodes that the listener wants to hear. If there are none, it hears all.
    nodes: Vec<String>,
    exchanges: VecDeque<QueuedExchange>,
    bytes: usize,
    /// How many exchanges have not fitted since the last one that did.
    missed: u64,
}

impl Queue {
    fn offer(&mut self, exchange: &Arc<Exchange>) {
        if !self.nodes.is_empty() && !self.nodes.contains(&exchange.node) {
            return;
        }
        if self.exchanges.len() >= MAX_QUEUED_EXCHANGES || self.bytes >= MAX_QUEUED_BYTES {
            self.missed += 1;
            return;
        }
        self.bytes += exchange.encoded_len();
        self.exchanges.push_back(QueuedExchange {
            exchange: exchange.clone(),
            missed_before: std::mem::take(&mut self.missed),
        });
    }
}

#[derive(Default)]
struct Queues {
    /// Each listener is numbered as it joins.
    by_number: BTreeMap<u64, Queue>,
    last_number: u64,
    /// Why the run is over, once it is.
    end_reason: Option<String>,
}

/// All the listeners of a hub.
#[derive(Default)]
pub struct Listeners {
    queues: Mutex<Queues>,
    queues_changed: Condvar,
}

impl Listeners {
    pub fn is_empty(&self) -> bool {
        self.queues.lock().by_number.is_empty()
    }

    /// Queues an exchange for each listener that wants it. It never waits for one.
    pub fn publish(&self, exchange: Exchange) {
        let exchange = Arc::new(exchange);
        for queue in self.queues.lock().by_number.values_mut() {
            queue.offer(&exchange);
        }
        self.queues_changed.notify_all();
    }

    /// Sends a listener the exchanges of these `nodes`, until it leaves or the run is over.
    pub fn serve(&self, connection: &mut Connection, nodes: Vec<String>) -> Result<(), PeerError> {
        let number = self.add_queue(nodes)?;
        let outcome = self.send_exchanges(connection, number);
        self.queues.lock().by_number.remove(&number);
        self.queues_changed.notify_all();
        outcome
    }

    fn add_queue(&self, nodes: Vec<String>) -> Result<u64, PeerError> {
        let mut queues = self.queues.lock();
        if queues.by_number.len() == MAX_PEERS {
            return Err(PeerError::violation(format!(
                "has come when there are {MAX_PEERS} listeners"
            )));
        }
        queues.last_number += 1;
        let number = queues.last_number;
        let queue = Queue {
            nodes,
            ..Queue::default()
        };
        queues.by_number.insert(number, queue);
        Ok(number)
    }

    fn send_exchanges(&self, connection: &mut Connection, number: u64) -> Result<(), PeerError> {
        connection.send_welcome(SEND_TIMEOUT)?;
        while !connection.is_readable() {
            let Some(message) = self.next_message(number) else {
                continue;
            };
            let is_last = matches!(message, from_hub::Body::Bye(_));
            connection.send(message, SEND_TIMEOUT)?;
            if is_last {
                return Ok(());
            }
        }
        // All that a listener may say after its hello is goodbye.
        match connection.receive(MAX_HELLO_BYTES, Instant::now() + POLL_INTERVAL)? {
            to_hub::Body::Bye(_) => Ok(()),
            _ => Err(PeerError::violation("has spoken, which a listener may not")),
        }
    }

    /// Waits a short while for a listener's next exchange. After the last one comes a goodbye.
    fn next_message(&self, number: u64) -> Option<from_hub::Body> {
        let mut queues = self.queues.lock();
        let has_nothing = |queues: &mut Queues| {
            queues.end_reason.is_none() && queues.by_number[&number].exchanges.is_empty()
        };
        self.queues_changed
            .wait_while_for(&mut queues, has_nothing, POLL_INTERVAL);

        let queue = queues.by_number.get_mut(&number)?;
        let Some(queued) = queue.exchanges.pop_front() else {
            return Some(from_hub::Body::Bye(Bye {
                reason: queues.end_reason.clone()?,
                // The run is over, and the listener is not being turned away.
                dropped: false,
            }));
        };
        queue.bytes -= queued.exchange.encoded_len();
        // The craft must not wait for the lock while the exchange is copied.
        drop(queues);
        Some(from_hub::Body::Exchange(Exchange {
            missed: queued.missed_before,
            ..Arc::unwrap_or_clone(queued.exchange)
        }))
    }

    /// Tells the listeners that the run is over, and gives them a moment to take what is queued.
    pub fn close(&self, reason: &str) {
        let mut queues = self.queues.lock();
        queues.end_reason = Some(reason.into());
        self.queues_changed.notify_all();
        let has_listeners = |queues: &mut Queues| !queues.by_number.is_empty();
        self.queues_changed
            .wait_while_for(&mut queues, has_listeners, DRAIN_TIMEOUT);
    }
}
