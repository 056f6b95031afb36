//! Listeners: each has a queue of its own, and misses what does not fit it.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;
use std::time::{Duration, Instant};

use parking_lot::{Condvar, Mutex};
use prost::Message as _;

use super::hub::{MAX_PEERS, welcome};
use super::protocol::{Bye, Exchange, from_hub, to_hub};
use super::wire::{Break, MAX_HELLO, Wire};

/// A queue takes no more once it has so many exchanges, or so many bytes of them.
const MAX_QUEUED: usize = 4_096;
const MAX_QUEUED_BYTES: usize = 4 << 20;

/// How long a listener may leave a message unread.
const PATIENCE: Duration = Duration::from_secs(30);
/// How often a listener with nothing to hear is looked at.
const GLANCE: Duration = Duration::from_millis(200);
/// How long the process waits at its end for the queues to empty.
const LAST_CALL: Duration = Duration::from_millis(500);

#[derive(Default)]
struct Queue {
    hears: Vec<String>,
    /// Each with how many were missed before it.
    exchanges: VecDeque<(u64, Arc<Exchange>)>,
    bytes: usize,
    missed: u64,
}

#[derive(Default)]
struct Queues {
    by_number: BTreeMap<u64, Queue>,
    last_number: u64,
    /// Why the run is over.
    ending: Option<String>,
}

#[derive(Default)]
pub struct Listeners {
    queues: Mutex<Queues>,
    changed: Condvar,
}

impl Listeners {
    pub fn is_empty(&self) -> bool {
        self.queues.lock().by_number.is_empty()
    }

    pub fn publish(&self, exchange: Exchange) {
        let (bytes, exchange) = (exchange.encoded_len(), Arc::new(exchange));
        let mut queues = self.queues.lock();
        for queue in queues
            .by_number
            .values_mut()
            .filter(|it| it.hears.is_empty() || it.hears.contains(&exchange.node))
        {
            if queue.exchanges.len() < MAX_QUEUED && queue.bytes < MAX_QUEUED_BYTES {
                queue
                    .exchanges
                    .push_back((std::mem::take(&mut queue.missed), exchange.clone()));
                queue.bytes += bytes;
            } else {
                queue.missed += 1;
            }
        }
        self.changed.notify_all();
    }

    /// Sends a listener its exchanges, until it leaves or the run is over.
    pub fn serve(&self, wire: &mut Wire, hears: Vec<String>) -> Result<(), Break> {
        let mut queues = self.queues.lock();
        if queues.by_number.len() == MAX_PEERS {
            return Err(Break::by(format!(
                "has come when there are {MAX_PEERS} listeners"
            )));
        }
        queues.last_number += 1;
        let number = queues.last_number;
        queues.by_number.insert(
            number,
            Queue {
                hears,
                ..Queue::default()
            },
        );
        drop(queues);
        let served = self.send_all(wire, number);
        self.queues.lock().by_number.remove(&number);
        self.changed.notify_all();
        served
    }

    fn send_all(&self, wire: &mut Wire, number: u64) -> Result<(), Break> {
        wire.send(welcome(), Instant::now() + PATIENCE)?;
        while !wire.has_news() {
            let Some(body) = self.next_for(number) else {
                continue;
            };
            let is_last = matches!(body, from_hub::Body::Bye(_));
            wire.send(body, Instant::now() + PATIENCE)?;
            if is_last {
                return Ok(());
            }
        }
        match wire.receive(MAX_HELLO, Instant::now() + GLANCE)? {
            to_hub::Body::Bye(_) => Ok(()),
            _ => Err(Break::by("has spoken, which a listener may not")),
        }
    }

    fn next_for(&self, number: u64) -> Option<from_hub::Body> {
        let mut queues = self.queues.lock();
        let is_idle =
            |it: &mut Queues| it.ending.is_none() && it.by_number[&number].exchanges.is_empty();
        self.changed.wait_while_for(&mut queues, is_idle, GLANCE);
        let queue = queues.by_number.get_mut(&number)?;
        let Some((missed, exchange)) = queue.exchanges.pop_front() else {
            return queues.ending.clone().map(|reason| {
                from_hub::Body::Bye(Bye {
                    reason,
                    dropped: false,
                })
            });
        };
        queue.bytes -= exchange.encoded_len();
        drop(queues);
        Some(from_hub::Body::Exchange(Exchange {
            missed,
            ..Arc::unwrap_or_clone(exchange)
        }))
    }

    pub fn close(&self, reason: &str) {
        let mut queues = self.queues.lock();
        queues.ending = Some(reason.into());
        self.changed.notify_all();
        self.changed.wait_while_for(
            &mut queues,
            |queues| !queues.by_number.is_empty(),
            LAST_CALL,
        );
    }
}
