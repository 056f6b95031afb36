//! Links that carry space packets over TCP and UDP. No peer can hold up the craft: one that misbehaves is dropped.

use std::io::{ErrorKind, Read, Write};
use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr, TcpListener, TcpStream, UdpSocket};
use std::time::{Duration, Instant};

use flatsat_base::{Error, Result};
use flatsat_formats::packets::{self, HEADER};

const MAX_PEERS: usize = 32;

/// Bytes that may wait for a listener.
const MAX_BACKLOG: usize = 4 << 20;

/// Commands that a peer may send in a second, and bytes in one.
const MAX_RATE: u32 = 200;
const MAX_COMMAND: usize = 4_096;

#[derive(Default)]
pub struct Addresses {
    /// To listen on, for both directions.
    pub tcp: Option<SocketAddr>,
    /// To send a datagram for each packet to.
    pub udp_telemetry: Vec<SocketAddr>,
    /// To listen on.
    pub udp_commands: Option<SocketAddr>,
}

/// Counts what comes in each second.
pub struct Meter(Instant, u32);

impl Meter {
    pub fn new() -> Self {
        Self(Instant::now(), 0)
    }

    /// Gives the count so far.
    pub fn tick(&mut self) -> u32 {
        if self.0.elapsed() >= Duration::from_secs(1) {
            *self = Self::new();
        }
        self.1 += 1;
        self.1
    }
}

struct Peer {
    stream: TcpStream,
    address: SocketAddr,
    incoming: Vec<u8>,
    outgoing: Vec<u8>,
    meter: Meter,
}

pub struct Links {
    listener: Option<TcpListener>,
    peers: Vec<Peer>,
    senders: Vec<(UdpSocket, SocketAddr)>,
    receiver: Option<(UdpSocket, Meter)>,
}

/// What the links have brought.
pub enum Arrival {
    Command(Vec<u8>, SocketAddr),
    News(String),
}

fn is_command(bytes: &[u8]) -> bool {
    packets::length(bytes).is_some_and(|length| length <= MAX_COMMAND) && bytes[0] & 0x10 != 0
}

impl Links {
    pub fn open(
        Addresses {
            tcp,
            udp_telemetry,
            udp_commands,
        }: &Addresses,
    ) -> Result<Self> {
        let refused =
            |address: SocketAddr| move |cause| Error::new(format!("cannot use {address}: {cause}"));
        let udp = |address| {
            UdpSocket::bind(address)
                .and_then(|it| it.set_nonblocking(true).map(|()| it))
                .map_err(refused(address))
        };
        let listen = |address| {
            TcpListener::bind(address)
                .and_then(|it| it.set_nonblocking(true).map(|()| it))
                .map_err(refused(address))
        };
        let sender = |&to: &SocketAddr| {
            let any = if to.is_ipv4() {
                Ipv4Addr::UNSPECIFIED.into()
            } else {
                Ipv6Addr::UNSPECIFIED.into()
            };
            Ok((
                udp(SocketAddr::new(
                    if to.ip().is_loopback() { to.ip() } else { any },
                    0,
                ))?,
                to,
            ))
        };
        Ok(Self {
            listener: tcp.map(listen).transpose()?,
            peers: Vec::new(),
            senders: udp_telemetry.iter().map(sender).collect::<Result<_>>()?,
            receiver: udp_commands
                .map(udp)
                .transpose()?
                .map(|socket| (socket, Meter::new())),
        })
    }

    /// A line for each, with the port that it was given.
    pub fn describe(&self) -> Vec<String> {
        let tcp = self
            .listener
            .iter()
            .filter_map(|it| it.local_addr().ok())
            .map(|at| format!("telemetry and commands: tcp://{at}"));
        let udp = self
            .receiver
            .iter()
            .filter_map(|(it, _)| it.local_addr().ok())
            .map(|at| format!("commands: udp://{at}"));
        tcp.chain(udp)
            .chain(
                self.senders
                    .iter()
                    .map(|(_, to)| format!("telemetry: to udp://{to}")),
            )
            .collect()
    }

    pub fn send(&mut self, packet: &[u8]) {
        self.peers
            .iter_mut()
            .for_each(|peer| peer.outgoing.extend(packet));
        // As on a radio, what nobody hears is lost.
        self.senders
            .iter()
            .for_each(|(socket, to)| drop(socket.send_to(packet, to)));
    }

    pub fn drop_peer(&mut self, address: SocketAddr) -> bool {
        self.peers
            .extract_if(.., |peer| peer.address == address)
            .count()
            > 0
    }

    /// Sends and takes what it can without waiting.
    pub fn serve(&mut self) -> Vec<Arrival> {
        let mut arrivals = Vec::new();
        for (stream, address) in self
            .listener
            .iter()
            .flat_map(|it| std::iter::from_fn(|| it.accept().ok()))
            .take(MAX_PEERS)
        {
            if self.peers.len() < MAX_PEERS
                && stream
                    .set_nonblocking(true)
                    .and(stream.set_nodelay(true))
                    .is_ok()
            {
                self.peers.push(Peer {
                    stream,
                    address,
                    incoming: Vec::new(),
                    outgoing: Vec::new(),
                    meter: Meter::new(),
                });
                arrivals.push(Arrival::News(format!("{address} has joined")));
            }
        }
        self.peers.retain_mut(|peer| {
            let outcome = peer
                .serve(&mut arrivals)
                .map_err(|cause| Arrival::News(format!("{} {cause}", peer.address)));
            outcome.map_err(|news| arrivals.push(news)).is_ok()
        });
        let Some((socket, meter)) = &mut self.receiver else {
            return arrivals;
        };
        let mut bytes = [0; MAX_COMMAND + 1];
        for _ in 0..MAX_RATE {
            let Ok((length, from)) = socket.recv_from(&mut bytes) else {
                break;
            };
            arrivals.push(match meter.tick() {
                count if count == MAX_RATE + 1 => {
                    Arrival::News(format!("datagrams past {MAX_RATE} a second are dropped"))
                }
                count if count > MAX_RATE => continue,
                _ if length > MAX_COMMAND => {
                    Arrival::News(format!("{from} sent more than {MAX_COMMAND} bytes"))
                }
                _ => Arrival::Command(bytes[..length].to_vec(), from),
            });
        }
        arrivals
    }
}

impl Peer {
    /// Fails with why it is gone.
    fn serve(&mut self, arrivals: &mut Vec<Arrival>) -> Result<(), String> {
        let unless_blocked = |done: std::io::Result<usize>| match done {
            Err(cause)
                if matches!(cause.kind(), ErrorKind::WouldBlock | ErrorKind::Interrupted) =>
            {
                Ok(None)
            }
            Ok(0) | Err(_) => Err("has left".to_owned()),
            Ok(count) => Ok(Some(count)),
        };
        let mut bytes = [0; 4 * MAX_COMMAND];
        let count = unless_blocked(self.stream.read(&mut bytes))?.unwrap_or(0);
        self.incoming.extend(&bytes[..count]);
        while self.incoming.len() >= HEADER {
            if !is_command(&self.incoming) {
                return Err(format!(
                    "is dropped: it sent what is no command packet of up to {MAX_COMMAND} bytes"
                ));
            }
            let Some(length) =
                packets::length(&self.incoming).filter(|&length| length <= self.incoming.len())
            else {
                break;
            };
            if self.meter.tick() > MAX_RATE {
                return Err(format!(
                    "is dropped: it sent more than {MAX_RATE} commands in a second"
                ));
            }
            arrivals.push(Arrival::Command(
                self.incoming.drain(..length).collect(),
                self.address,
            ));
        }
        if !self.outgoing.is_empty() {
            let count = unless_blocked(self.stream.write(&self.outgoing))?.unwrap_or(0);
            self.outgoing.drain(..count);
        }
        if self.outgoing.len() > MAX_BACKLOG {
            Err("is dropped: it is too slow for the telemetry".into())
        } else {
            Ok(())
        }
    }
}
