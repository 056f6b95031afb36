//! Links that carry space packets between the craft and a ground system, over TCP and UDP.
//!
//! No socket ever blocks, so no peer can hold up the craft. A peer that misbehaves is dropped.

mod tcp;
mod udp;

use std::io;
use std::net::SocketAddr;

use flatsat_base::{Error, Result};

use self::tcp::TcpLink;
use self::udp::{CommandSocket, TelemetrySocket};

/// The most commands that a TCP peer, or all UDP peers together, may send in a second.
const MAX_COMMANDS_PER_SECOND: u32 = 200;

/// The length of the longest command packet that is taken.
const MAX_COMMAND_BYTES: usize = 4_096;

/// The links that are to be opened.
#[derive(Default)]
pub struct Addresses {
    /// Where to listen for peers that both take telemetry and send commands.
    pub tcp: Option<SocketAddr>,
    /// Where to send a datagram for each packet of telemetry.
    pub udp_telemetry: Vec<SocketAddr>,
    /// Where to listen for datagrams of commands.
    pub udp_commands: Option<SocketAddr>,
}

/// Something that has happened on a link.
pub(crate) enum LinkEvent {
    Command {
        packet: Vec<u8>,
        sender: SocketAddr,
    },
    /// A line for the operator, such as that a peer has joined.
    Notice(String),
}

/// All the open links of one craft.
pub struct Links {
    tcp: Option<TcpLink>,
    udp_telemetry: Vec<TelemetrySocket>,
    udp_commands: Option<CommandSocket>,
}

impl Links {
    /// Opens a socket for each of the addresses.
    pub fn open(addresses: &Addresses) -> Result<Self> {
        let destinations = addresses.udp_telemetry.iter().copied();
        Ok(Self {
            tcp: addresses.tcp.map(TcpLink::open).transpose()?,
            udp_telemetry: destinations
                .map(TelemetrySocket::open)
                .collect::<Result<_>>()?,
            udp_commands: addresses
                .udp_commands
                .map(CommandSocket::open)
                .transpose()?,
        })
    }

    /// A line for each link. It has the port that the host has chosen, where port 0 was asked for.
    pub fn describe(&self) -> Vec<String> {
        let mut lines = Vec::new();
        if let Some(link) = &self.tcp {
            lines.push(format!("telemetry and commands: tcp://{}", link.address));
        }
        if let Some(socket) = &self.udp_commands {
            lines.push(format!("commands: udp://{}", socket.address));
        }
        for socket in &self.udp_telemetry {
            lines.push(format!("telemetry: to udp://{}", socket.destination));
        }
        lines
    }

    /// Sends a packet of telemetry to every peer. Over TCP it goes out at the next [`Links::poll`].
    pub(crate) fn send(&mut self, packet: &[u8]) {
        if let Some(link) = &mut self.tcp {
            link.queue(packet);
        }
        for socket in &self.udp_telemetry {
            socket.send(packet);
        }
    }

    /// Closes the connection of the TCP peer at `address`. Returns whether there was one.
    pub(crate) fn drop_peer(&mut self, address: SocketAddr) -> bool {
        self.tcp
            .as_mut()
            .is_some_and(|link| link.drop_peer(address))
    }

    /// Sends and receives all that it can without waiting.
    pub(crate) fn poll(&mut self) -> Vec<LinkEvent> {
        let mut events = Vec::new();
        if let Some(link) = &mut self.tcp {
            link.poll(&mut events);
        }
        if let Some(socket) = &mut self.udp_commands {
            socket.poll(&mut events);
        }
        events
    }
}

fn cannot_use(address: SocketAddr, cause: &io::Error) -> Error {
    Error::new(format!("cannot use {address}: {cause}"))
}
