//! The TCP link: each peer gets all the telemetry, and may send commands, as packets back to back.

use std::io::{self, ErrorKind, Read, Write};
use std::net::{SocketAddr, TcpListener, TcpStream};

use flatsat_base::Result;
use flatsat_formats::packets;

use super::{LinkEvent, MAX_COMMAND_BYTES, MAX_COMMANDS_PER_SECOND, cannot_use};
use crate::RateMeter;

const MAX_PEERS: usize = 32;

/// A peer is dropped once this many bytes of telemetry are waiting for it.
const MAX_BACKLOG_BYTES: usize = 4 << 20;

/// The bit of a space packet's first byte that is set for a command and clear for telemetry.
const PACKET_TYPE_BIT: u8 = 0x10;

pub(super) struct TcpLink {
    pub address: SocketAddr,
    listener: TcpListener,
    peers: Vec<Peer>,
}

impl TcpLink {
    pub fn open(address: SocketAddr) -> Result<Self> {
        let refused = |cause| cannot_use(address, &cause);
        let listener = TcpListener::bind(address).map_err(refused)?;
        listener.set_nonblocking(true).map_err(refused)?;
        Ok(Self {
            address: listener.local_addr().map_err(refused)?,
            listener,
            peers: Vec::new(),
        })
    }

    pub fn queue(&mut self, packet: &[u8]) {
        for peer in &mut self.peers {
            peer.outgoing.extend(packet);
        }
    }

    pub fn drop_peer(&mut self, address: SocketAddr) -> bool {
        let count_before = self.peers.len();
        self.peers.retain(|peer| peer.address != address);
        self.peers.len() < count_before
    }

    pub fn poll(&mut self, events: &mut Vec<LinkEvent>) {
        self.accept_peers(events);
        self.peers.retain_mut(|peer| match peer.poll(events) {
            Ok(()) => true,
            Err(Departure(reason)) => {
                events.push(LinkEvent::Notice(format!("{} {reason}", peer.address)));
                false
            }
        });
    }

    fn accept_peers(&mut self, events: &mut Vec<LinkEvent>) {
        // The loop is bounded, so that a flood of connections cannot hold up the craft.
        for _ in 0..MAX_PEERS {
            let Ok((stream, address)) = self.listener.accept() else {
                return;
            };
            if self.peers.len() < MAX_PEERS
                && let Ok(peer) = Peer::new(stream, address)
            {
                self.peers.push(peer);
                events.push(LinkEvent::Notice(format!("{address} has joined")));
            }
        }
    }
}

/// Why a peer's connection has ended, in words that follow its address.
struct Departure(String);

struct Peer {
    stream: TcpStream,
    address: SocketAddr,
    /// Bytes that have come, and do not yet make a whole packet.
    incoming: Vec<u8>,
    /// Telemetry that the peer has not yet taken.
    outgoing: Vec<u8>,
    command_rate: RateMeter,
}

impl Peer {
    fn new(stream: TcpStream, address: SocketAddr) -> io::Result<Self> {
        stream.set_nonblocking(true)?;
        stream.set_nodelay(true)?;
        Ok(Self {
            stream,
            address,
            incoming: Vec::new(),
            outgoing: Vec::new(),
            command_rate: RateMeter::default(),
        })
    }

    fn poll(&mut self, events: &mut Vec<LinkEvent>) -> Result<(), Departure> {
        let mut buffer = [0; 4 * MAX_COMMAND_BYTES];
        let count = bytes_moved(self.stream.read(&mut buffer))?;
        self.incoming.extend(&buffer[..count]);
        while let Some(packet) = self.take_command()? {
            let sender = self.address;
            events.push(LinkEvent::Command { packet, sender });
        }
        self.send_telemetry()
    }

    /// Takes the first packet from the bytes that have come, if it is whole.
    fn take_command(&mut self) -> Result<Option<Vec<u8>>, Departure> {
        if self.incoming.len() < packets::HEADER {
            return Ok(None);
        }
        let Some(length) = packets::length(&self.incoming) else {
            return Err(not_a_command());
        };
        if length > MAX_COMMAND_BYTES || self.incoming[0] & PACKET_TYPE_BIT == 0 {
            return Err(not_a_command());
        }
        if self.incoming.len() < length {
            return Ok(None);
        }
        if self.command_rate.count_message() > MAX_COMMANDS_PER_SECOND {
            return Err(Departure(format!(
                "is dropped: it sent more than {MAX_COMMANDS_PER_SECOND} commands in a second"
            )));
        }
        Ok(Some(self.incoming.drain(..length).collect()))
    }

    fn send_telemetry(&mut self) -> Result<(), Departure> {
        if !self.outgoing.is_empty() {
            let count = bytes_moved(self.stream.write(&self.outgoing))?;
            self.outgoing.drain(..count);
        }
        if self.outgoing.len() > MAX_BACKLOG_BYTES {
            return Err(Departure(
                "is dropped: it is too slow for the telemetry".into(),
            ));
        }
        Ok(())
    }
}

fn not_a_command() -> Departure {
    Departure(format!(
        "is dropped: it sent what is no command packet of up to {MAX_COMMAND_BYTES} bytes"
    ))
}

/// The bytes that a read or a write moved on a non-blocking socket, or 0 if it would have waited.
fn bytes_moved(outcome: io::Result<usize>) -> Result<usize, Departure> {
    match outcome {
        Err(cause) if matches!(cause.kind(), ErrorKind::WouldBlock | ErrorKind::Interrupted) => {
            Ok(0)
        }
        Ok(0) | Err(_) => Err(Departure("has left".into())),
        Ok(count) => Ok(count),
    }
}
