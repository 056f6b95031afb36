//! The hub's port: it greets each peer on a thread of its own, so that none can delay another or the run.

use std::collections::BTreeMap;
use std::net::{SocketAddr, TcpListener, TcpStream};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use parking_lot::{Condvar, Mutex};

use super::control::Counter;
use super::listeners::Listeners;
use super::protocol::hello::Role;
use super::protocol::{Hello, Welcome, from_hub, to_hub};
use super::wire::{Break, MAX_HELLO, Wire};
use flatsat_base::refuse;
use flatsat_base::{Error, Result};
use flatsat_formats::text::printable_lines;

const VERSION: u32 = 1;

/// Of each sort: peers yet to say hello, nodes yet to be needed, listeners and controllers.
pub const MAX_PEERS: usize = 64;
const HELLO_TIME: Duration = Duration::from_secs(5);
const MAX_NAME: usize = 200;

/// A dropped ZeroMQ socket connects again by itself, without end.
const MAX_WARNINGS: usize = 20;

/// Where a hub listens, and for what.
pub struct Binding {
    pub address: SocketAddr,
    pub beyond_loopback: bool,
    pub takes_controllers: bool,
    pub warn: fn(&str),
}

/// A node that has said hello.
pub struct Arrival {
    pub hello: Hello,
    pub wire: Wire,
}

pub struct Hub {
    pub address: SocketAddr,
    pub listeners: Listeners,
    pub counter: Option<Counter>,
    /// By name. `None` is for a node that is in lock step, whose name is taken.
    nodes: Mutex<BTreeMap<String, Option<Arrival>>>,
    arrived: Condvar,
    strangers: AtomicUsize,
    warnings: AtomicUsize,
    warn: fn(&str),
}

pub fn welcome() -> from_hub::Body {
    from_hub::Body::Welcome(Welcome {
        version: env!("CARGO_PKG_VERSION").into(),
    })
}

impl Hub {
    pub fn open(
        Binding {
            address,
            beyond_loopback,
            takes_controllers,
            warn,
        }: Binding,
    ) -> Result<Arc<Self>> {
        if !address.ip().is_loopback() && !beyond_loopback {
            refuse!(
                "{address} is beyond loopback, and the hub has no authentication: add --hub-public"
            );
        }
        let failed = |cause| Error::new(format!("cannot open the hub at {address}: {cause}"));
        let port = TcpListener::bind(address).map_err(failed)?;
        let hub = Arc::new(Self {
            address: port.local_addr().map_err(failed)?,
            listeners: Listeners::default(),
            counter: takes_controllers.then(Counter::default),
            nodes: Mutex::default(),
            arrived: Condvar::new(),
            strangers: AtomicUsize::new(0),
            warnings: AtomicUsize::new(0),
            warn,
        });
        let own = hub.clone();
        std::thread::Builder::new()
            .spawn(move || own.accept(&port))
            .map_err(failed)?;
        Ok(hub)
    }

    fn accept(self: &Arc<Self>, port: &TcpListener) {
        loop {
            // While it is full, or the host is out of files, others wait in the host's queue.
            let has_room = self.strangers.load(Ordering::Relaxed) < MAX_PEERS;
            let Some(Ok((stream, peer))) = has_room.then(|| port.accept()) else {
                std::thread::sleep(Duration::from_millis(20));
                continue;
            };
            self.strangers.fetch_add(1, Ordering::Relaxed);
            let own = self.clone();
            if std::thread::Builder::new()
                .spawn(move || own.attend(stream, peer))
                .is_err()
            {
                self.strangers.fetch_sub(1, Ordering::Relaxed);
            }
        }
    }

    fn attend(&self, stream: TcpStream, peer: SocketAddr) {
        let deadline = Instant::now() + HELLO_TIME;
        let greeted =
            Wire::greet(stream, deadline).map(|mut wire| (hear_hello(&mut wire, deadline), wire));
        self.strangers.fetch_sub(1, Ordering::Relaxed);
        let (hello, mut wire) = match greeted {
            Ok((Ok(hello), wire)) => (hello, wire),
            Ok((Err(cause), wire)) => return self.drop_peer(peer, Some(wire), &cause),
            Err(cause) => return self.drop_peer(peer, None, &cause),
        };
        let served = match (hello.role(), &self.counter) {
            (Role::Node, _) => return self.admit(peer, Arrival { hello, wire }),
            (Role::Listener, _) => self.listeners.serve(&mut wire, hello.hears),
            (Role::Controller, Some(counter)) => counter.serve(&mut wire),
            (Role::Controller, None) => {
                Err(Break::by("is a controller, which only `flatsat hub` takes"))
            }
        };
        served.unwrap_or_else(|cause| self.drop_peer(peer, Some(wire), &cause));
    }

    fn drop_peer(&self, peer: SocketAddr, wire: Option<Wire>, cause: &Break) {
        if matches!(cause, Break::Closed) {
            return;
        }
        let count = self.warnings.fetch_add(1, Ordering::Relaxed) + 1;
        if count <= MAX_WARNINGS {
            let last = if count == MAX_WARNINGS {
                "; no more will be reported"
            } else {
                ""
            };
            (self.warn)(&printable_lines(&format!(
                "the hub has dropped the peer at {peer}: it {cause}{last}"
            )));
        }
        wire.into_iter()
            .for_each(|wire| wire.end(&format!("it {cause}"), true));
    }

    fn admit(&self, peer: SocketAddr, arrival: Arrival) {
        let (mut nodes, name) = (self.nodes.lock(), arrival.hello.name.clone());
        // One that has left or spoken before its welcome gives up its place.
        nodes.retain(|_, node| node.as_ref().is_none_or(|node| !node.wire.has_news()));
        let refusal = if nodes.contains_key(&name) {
            format!("is a second node called `{name}`")
        } else if nodes.values().flatten().count() == MAX_PEERS {
            format!("has come when {MAX_PEERS} nodes are waiting")
        } else {
            nodes.insert(name, Some(arrival));
            self.arrived.notify_all();
            return;
        };
        drop(nodes);
        self.drop_peer(peer, Some(arrival.wire), &Break::by(refusal));
    }

    /// Takes the node of this name into lock step, if it is there or comes within `patience`.
    pub fn take_node(&self, name: &str, patience: Duration) -> Option<Arrival> {
        let mut nodes = self.nodes.lock();
        self.arrived
            .wait_while_for(&mut nodes, |nodes| !nodes.contains_key(name), patience);
        let arrival = nodes
            .remove(name)
            .flatten()
            .filter(|node| !node.wire.has_news())?;
        nodes.insert(name.into(), None);
        Some(arrival)
    }

    /// Lets another node join by the name of one that has left lock step.
    pub fn free_name(&self, name: &str) {
        self.nodes.lock().remove(name);
    }

    pub fn waiting_names(&self) -> Vec<String> {
        self.nodes
            .lock()
            .values()
            .flatten()
            .map(|node| node.hello.name.clone())
            .collect()
    }

    pub fn close(&self, reason: &str) {
        for Arrival { hello, wire } in std::mem::take(&mut *self.nodes.lock())
            .into_values()
            .flatten()
        {
            wire.end(
                &format!(
                    "the craft never needed a node called `{}`: {reason}",
                    hello.name
                ),
                true,
            );
        }
        self.listeners.close(reason);
    }
}

fn hear_hello(wire: &mut Wire, deadline: Instant) -> Result<Hello, Break> {
    let to_hub::Body::Hello(hello) = wire.receive(MAX_HELLO, deadline)? else {
        return Err(Break::by("did not begin with a hello"));
    };
    if hello.version != VERSION {
        return Err(Break::by(format!(
            "speaks version {} of the protocol, and not {VERSION}",
            hello.version
        )));
    }
    if Role::try_from(hello.role).is_err() {
        return Err(Break::by(format!("has the unknown role {}", hello.role)));
    }
    if hello.name.len() > MAX_NAME || hello.name.contains(char::is_control) {
        return Err(Break::by(format!(
            "has a name that is not printable text of up to {MAX_NAME} bytes"
        )));
    }
    Ok(hello)
}
