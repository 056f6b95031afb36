//! Joins a flight to its links: telemetry goes out, and commands come in.
//!
//! A *flight* is one run of the emulated spacecraft, the *craft*, under its flight rules. The
//! *links* are the TCP and UDP sockets through which a ground system talks to it.

use std::net::SocketAddr;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver};

use super::links::{LinkEvent, Links};
use flatsat_base::Result;
use flatsat_executive::{Console, Simulation};
use flatsat_formats::text::printable;
use flatsat_validate::{Uplink, UplinkReply, Validation};

/// Carries packets between one flight and its links.
pub struct Relay {
    uplink: Uplink,
    console: Arc<dyn Console>,
    links: Links,
    /// The telemetry that the craft has sent, and that has not yet been passed to the links.
    packets: Receiver<Vec<u8>>,
}

impl Relay {
    /// Starts listening to the flight's downlink, if it has one.
    pub fn new(validation: &mut Validation, links: Links) -> Result<Self> {
        let (sender, packets) = mpsc::channel();
        if validation.has_downlink()? {
            validation.listen(move |packet| {
                sender.send(packet.to_vec()).ok();
                Ok(())
            })?;
        }
        Ok(Self {
            uplink: validation.uplink(),
            console: validation.simulation.console.clone(),
            links,
            packets,
        })
    }

    /// Sends the last of the telemetry. Commands that come now are too late, and are dropped.
    pub(crate) fn flush(&mut self) {
        self.queue_telemetry();
        self.links.poll();
    }

    /// Sends the telemetry so far, and uplinks the commands that have come.
    pub(crate) fn exchange(&mut self, simulation: &mut Simulation) -> Result<()> {
        self.queue_telemetry();
        for event in self.links.poll() {
            let line = match event {
                LinkEvent::Notice(line) => line,
                LinkEvent::Command { packet, sender } => {
                    self.uplink_command(simulation, &packet, sender)?
                }
            };
            self.console.print(&printable(&line));
        }
        Ok(())
    }

    fn queue_telemetry(&mut self) {
        for packet in self.packets.try_iter() {
            self.links.send(&packet);
        }
    }

    /// Returns a line for the operator on what became of the command.
    fn uplink_command(
        &mut self,
        simulation: &mut Simulation,
        packet: &[u8],
        sender: SocketAddr,
    ) -> Result<String> {
        let refusal = match self.uplink.command(simulation, packet)? {
            UplinkReply::Accepted(command) => return Ok(format!("{sender} sent {command}")),
            UplinkReply::Refused(refusal) => refusal,
        };
        // `is_finding` marks a packet that is not a command of this craft at all, as opposed to a
        // command that cannot be taken now. A TCP peer that sends such a packet is dropped.
        if refusal.is_finding() && self.links.drop_peer(sender) {
            Ok(format!("{sender} is dropped: {refusal}"))
        } else {
            Ok(format!("a command from {sender} is refused: {refusal}"))
        }
    }
}
