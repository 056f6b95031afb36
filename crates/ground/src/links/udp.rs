//! The UDP links, on which each datagram is one packet.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, UdpSocket};

use flatsat_base::Result;

use super::{LinkEvent, MAX_COMMAND_BYTES, MAX_COMMANDS_PER_SECOND, cannot_use};
use crate::RateMeter;

/// Sends telemetry to one address.
pub(super) struct TelemetrySocket {
    pub destination: SocketAddr,
    socket: UdpSocket,
}

impl TelemetrySocket {
    pub fn open(destination: SocketAddr) -> Result<Self> {
        // A socket that sends only to this machine is not opened to any other.
        let source: IpAddr = match destination.ip() {
            loopback if loopback.is_loopback() => loopback,
            IpAddr::V4(_) => Ipv4Addr::UNSPECIFIED.into(),
            IpAddr::V6(_) => Ipv6Addr::UNSPECIFIED.into(),
        };
        let socket = bind(SocketAddr::new(source, 0))?;
        Ok(Self {
            destination,
            socket,
        })
    }

    pub fn send(&self, packet: &[u8]) {
        // As on a radio link, what nobody hears is lost.
        let _ = self.socket.send_to(packet, self.destination);
    }
}

/// Takes commands from any sender.
pub(super) struct CommandSocket {
    pub address: SocketAddr,
    socket: UdpSocket,
    command_rate: RateMeter,
}

impl CommandSocket {
    pub fn open(address: SocketAddr) -> Result<Self> {
        let socket = bind(address)?;
        Ok(Self {
            address: socket
                .local_addr()
                .map_err(|cause| cannot_use(address, &cause))?,
            socket,
            command_rate: RateMeter::default(),
        })
    }

    pub fn poll(&mut self, events: &mut Vec<LinkEvent>) {
        // The spare byte shows a datagram that is too long, which the host would silently cut.
        let mut buffer = [0; MAX_COMMAND_BYTES + 1];
        // The loop is bounded, so that a flood of datagrams cannot hold up the craft.
        for _ in 0..MAX_COMMANDS_PER_SECOND {
            let Ok((length, sender)) = self.socket.recv_from(&mut buffer) else {
                return;
            };
            let count = self.command_rate.count_message();
            if count == MAX_COMMANDS_PER_SECOND + 1 {
                events.push(LinkEvent::Notice(format!(
                    "datagrams past {MAX_COMMANDS_PER_SECOND} a second are dropped"
                )));
            }
            if count > MAX_COMMANDS_PER_SECOND {
                continue;
            }
            if length > MAX_COMMAND_BYTES {
                events.push(LinkEvent::Notice(format!(
                    "{sender} sent more than {MAX_COMMAND_BYTES} bytes"
                )));
            } else {
                let packet = buffer[..length].to_vec();
                events.push(LinkEvent::Command { packet, sender });
            }
        }
    }
}

fn bind(address: SocketAddr) -> Result<UdpSocket> {
    let refused = |cause| cannot_use(address, &cause);
    let socket = UdpSocket::bind(address).map_err(refused)?;
    socket.set_nonblocking(true).map_err(refused)?;
    Ok(socket)
}
