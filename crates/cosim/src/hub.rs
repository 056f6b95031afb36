//! The hub's port. It greets each peer on a thread of its own, so that no peer can delay another
//! or the run, and then passes the peer on according to its role.
//!
//! The *hub* is the server through which other programs, its *peers*, join a simulation. A *node*
//! advances in lock step with the craft, a *listener* gets a copy of the nodes' messages, and a
//! *controller* runs the craft by requests.

use std::collections::BTreeMap;
use std::net::{SocketAddr, TcpListener, TcpStream};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;
use std::time::{Duration, Instant};

use flatsat_base::{Error, Result, refuse};
use flatsat_formats::text::printable_lines;
use parking_lot::{Condvar, Mutex};

use crate::connection::{Connection, MAX_HELLO_BYTES, PeerError};
use crate::controllers::Controllers;
use crate::listeners::Listeners;
use crate::protocol::hello::Role;
use crate::protocol::{Hello, to_hub};

const PROTOCOL_VERSION: u32 = 1;

/// The most peers of each sort: those yet to say hello, waiting nodes, listeners and controllers.
pub const MAX_PEERS: usize = 64;

/// How long a peer has from connecting until its hello.
const HELLO_TIMEOUT: Duration = Duration::from_secs(5);

const MAX_NAME_BYTES: usize = 200;

/// The most warnings about dropped peers. There is a limit because a ZeroMQ socket that is dropped
/// keeps connecting again by itself.
const MAX_WARNINGS: usize = 20;

/// How long the hub waits before it tries again to take a connection.
const ACCEPT_RETRY_INTERVAL: Duration = Duration::from_millis(20);

/// Where a hub listens, and for whom.
pub struct Binding {
    /// Port 0 takes any port that is free.
    pub address: SocketAddr,
    /// The user has allowed an address that other machines can reach.
    pub beyond_loopback: bool,
    /// Controllers may join, and not only nodes and listeners.
    pub takes_controllers: bool,
    /// Shows the user that a peer has been dropped.
    pub warn: fn(&str),
}

/// A node that has said hello, and that the craft has not yet needed.
pub struct WaitingNode {
    pub hello: Hello,
    pub connection: Connection,
}

pub struct Hub {
    pub address: SocketAddr,
    pub listeners: Listeners,
    pub controllers: Option<Controllers>,
    /// The nodes by their names. A node that has been taken into lock step has `None` here, so that
    /// no other can join under its name.
    nodes: Mutex<BTreeMap<String, Option<WaitingNode>>>,
    node_has_come: Condvar,
    /// How many peers have connected and not yet said hello.
    unknown_peers: AtomicUsize,
    warning_count: AtomicUsize,
    warn: fn(&str),
}

impl Hub {
    /// Opens the port, and starts the thread that takes its connections.
    pub fn open(binding: Binding) -> Result<Arc<Self>> {
        let address = binding.address;
        if !address.ip().is_loopback() && !binding.beyond_loopback {
            refuse!(
                "{address} is beyond loopback, and the hub has no authentication: add --hub-public"
            );
        }
        let failed = |cause| Error::new(format!("cannot open the hub at {address}: {cause}"));
        let port = TcpListener::bind(address).map_err(failed)?;
        let hub = Arc::new(Self {
            address: port.local_addr().map_err(failed)?,
            listeners: Listeners::default(),
            controllers: binding.takes_controllers.then(Controllers::default),
            nodes: Mutex::default(),
            node_has_come: Condvar::new(),
            unknown_peers: AtomicUsize::new(0),
            warning_count: AtomicUsize::new(0),
            warn: binding.warn,
        });
        let accepting_hub = hub.clone();
        thread::Builder::new()
            .spawn(move || accepting_hub.accept_peers(&port))
            .map_err(failed)?;
        Ok(hub)
    }

    fn accept_peers(self: &Arc<Self>, port: &TcpListener) {
        loop {
            // While the hub is full, or the host is out of files, peers wait in the host's queue.
            if self.unknown_peers.load(Ordering::Relaxed) < MAX_PEERS
                && let Ok((stream, peer)) = port.accept()
            {
                self.start_peer_thread(stream, peer);
            } else {
                thread::sleep(ACCEPT_RETRY_INTERVAL);
            }
        }
    }

    fn start_peer_thread(self: &Arc<Self>, stream: TcpStream, peer: SocketAddr) {
        self.unknown_peers.fetch_add(1, Ordering::Relaxed);
        let hub = self.clone();
        let started = thread::Builder::new().spawn(move || {
            let greeted = hub.greet(stream, peer);
            hub.unknown_peers.fetch_sub(1, Ordering::Relaxed);
            if let Some((hello, connection)) = greeted {
                hub.serve(peer, hello, connection);
            }
        });
        if started.is_err() {
            self.unknown_peers.fetch_sub(1, Ordering::Relaxed);
        }
    }

    /// Makes the handshake and reads the peer's hello. A peer that fails either is dropped.
    fn greet(&self, stream: TcpStream, peer: SocketAddr) -> Option<(Hello, Connection)> {
        let deadline = Instant::now() + HELLO_TIMEOUT;
        let mut connection = match Connection::accept(stream, deadline) {
            Ok(connection) => connection,
            Err(cause) => {
                self.warn_of_drop(peer, &cause);
                return None;
            }
        };
        match read_hello(&mut connection, deadline) {
            Ok(hello) => Some((hello, connection)),
            Err(cause) => {
                self.drop_peer(peer, connection, &cause);
                None
            }
        }
    }

    /// Serves a listener or a controller until it leaves. A node is left to wait for the craft.
    fn serve(&self, peer: SocketAddr, hello: Hello, mut connection: Connection) {
        let outcome = match (hello.role(), &self.controllers) {
            (Role::Node, _) => return self.add_node(peer, WaitingNode { hello, connection }),
            (Role::Listener, _) => self.listeners.serve(&mut connection, hello.hears),
            (Role::Controller, Some(controllers)) => controllers.serve(&mut connection),
            (Role::Controller, None) => Err(PeerError::violation(
                "is a controller, which only `flatsat hub` takes",
            )),
        };
        if let Err(cause) = outcome {
            self.drop_peer(peer, connection, &cause);
        }
    }

    fn drop_peer(&self, peer: SocketAddr, connection: Connection, cause: &PeerError) {
        self.warn_of_drop(peer, cause);
        if !matches!(cause, PeerError::Closed) {
            connection.drop_peer(&format!("it {cause}"));
        }
    }

    fn warn_of_drop(&self, peer: SocketAddr, cause: &PeerError) {
        // A peer that closes its own connection has done nothing wrong.
        if matches!(cause, PeerError::Closed) {
            return;
        }
        let count = self.warning_count.fetch_add(1, Ordering::Relaxed) + 1;
        if count > MAX_WARNINGS {
            return;
        }
        let mut warning = format!("the hub has dropped the peer at {peer}: it {cause}");
        if count == MAX_WARNINGS {
            warning += "; no more will be reported";
        }
        (self.warn)(&printable_lines(&warning));
    }

    fn add_node(&self, peer: SocketAddr, node: WaitingNode) {
        let name = node.hello.name.clone();
        let mut nodes = self.nodes.lock();
        // A waiting node that has left, or has spoken before its welcome, gives up its place.
        nodes.retain(|_, entry| match entry {
            Some(waiting) => !waiting.connection.is_readable(),
            None => true,
        });
        let waiting_count = nodes.values().flatten().count();
        let is_name_taken = nodes.contains_key(&name);
        let refusal = if is_name_taken {
            format!("is a second node called `{name}`")
        } else if waiting_count == MAX_PEERS {
            format!("has come when {MAX_PEERS} nodes are waiting")
        } else {
            nodes.insert(name, Some(node));
            self.node_has_come.notify_all();
            return;
        };
        drop(nodes);
        self.drop_peer(peer, node.connection, &PeerError::violation(refusal));
    }

    /// Takes the node of this name into lock step, if it is waiting or comes within `timeout`.
    pub fn take_node(&self, name: &str, timeout: Duration) -> Option<WaitingNode> {
        let mut nodes = self.nodes.lock();
        self.node_has_come
            .wait_while_for(&mut nodes, |nodes| !nodes.contains_key(name), timeout);
        let node = nodes.remove(name).flatten()?;
        // A waiting node must be silent. If there is anything to read, it has left or has broken
        // the protocol.
        if node.connection.is_readable() {
            return None;
        }
        nodes.insert(name.into(), None);
        Some(node)
    }

    /// Lets another node join by the name of one that has left lock step.
    pub fn free_name(&self, name: &str) {
        self.nodes.lock().remove(name);
    }

    pub fn waiting_names(&self) -> Vec<String> {
        let nodes = self.nodes.lock();
        let waiting = nodes.values().flatten();
        waiting.map(|node| node.hello.name.clone()).collect()
    }

    /// Tells the waiting nodes and the listeners that the run is over.
    pub fn close(&self, reason: &str) {
        let nodes = std::mem::take(&mut *self.nodes.lock());
        for node in nodes.into_values().flatten() {
            let name = &node.hello.name;
            node.connection.drop_peer(&format!(
                "the craft never needed a node called `{name}`: {reason}"
            ));
        }
        self.listeners.close(reason);
    }
}

fn read_hello(connection: &mut Connection, deadline: Instant) -> Result<Hello, PeerError> {
    let to_hub::Body::Hello(hello) = connection.receive(MAX_HELLO_BYTES, deadline)? else {
        return Err(PeerError::violation("did not begin with a hello"));
    };
    if hello.version != PROTOCOL_VERSION {
        return Err(PeerError::violation(format!(
            "speaks version {} of the protocol, and not {PROTOCOL_VERSION}",
            hello.version
        )));
    }
    if Role::try_from(hello.role).is_err() {
        return Err(PeerError::violation(format!(
            "has the unknown role {}",
            hello.role
        )));
    }
    if hello.name.len() > MAX_NAME_BYTES || hello.name.contains(char::is_control) {
        return Err(PeerError::violation(format!(
            "has a name that is not printable text of up to {MAX_NAME_BYTES} bytes"
        )));
    }
    Ok(hello)
}
