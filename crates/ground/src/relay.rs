//! Between a flight and its links: telemetry goes out, and commands come in.

use std::sync::Arc;
use std::sync::mpsc::{self, Receiver};

use super::links::{LinkEvent, Links};
use flatsat_base::Result;
use flatsat_executive::Console;
use flatsat_formats::text::printable;
use flatsat_validate::{Uplink, Validation};

pub struct Relay {
    uplink: Uplink,
    console: Arc<dyn Console>,
    links: Links,
    packets: Receiver<Vec<u8>>,
}

impl Relay {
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

    /// Sends the last of the telemetry.
    pub fn flush(&mut self) {
        self.packets
            .try_iter()
            .for_each(|packet| self.links.send(&packet));
        self.links.poll();
    }

    /// Sends the telemetry so far, and takes commands.
    pub fn exchange(&mut self) -> Result<()> {
        let say = |line: &str| self.console.print(&printable(line));
        self.packets
            .try_iter()
            .for_each(|packet| self.links.send(&packet));
        for event in self.links.poll() {
            match event {
                LinkEvent::Notice(line) => say(&line),
                LinkEvent::Command { packet, sender } => match self.uplink.command(&packet)? {
                    Ok(command) => say(&format!("{sender} sent {command}")),
                    Err(error) if error.is_finding() && self.links.drop_peer(sender) => {
                        say(&format!("{sender} is dropped: {error}"))
                    }
                    Err(error) => say(&format!("a command from {sender} is refused: {error}")),
                },
            }
        }
        Ok(())
    }
}
