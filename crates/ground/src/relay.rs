//! Between a flight and its links: telemetry goes out, and commands come in.

use std::sync::mpsc::{self, Receiver};

use super::links::{LinkEvent, Links};
use flatsat_base::Result;
use flatsat_formats::text::printable;
use flatsat_validate::Validation;

pub struct Relay<'a> {
    validation: &'a Validation,
    links: Links,
    packets: Receiver<Vec<u8>>,
}

impl<'a> Relay<'a> {
    pub fn new(validation: &'a Validation, links: Links) -> Result<Self> {
        let (sender, packets) = mpsc::channel();
        if validation.has_downlink()? {
            validation.listen(move |packet| {
                sender.send(packet.to_vec()).ok();
                Ok(())
            })?;
        }
        Ok(Self {
            validation,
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
        let say = |line: &str| {
            self.validation
                .executive
                .host()
                .console
                .print(&printable(line))
        };
        self.packets
            .try_iter()
            .for_each(|packet| self.links.send(&packet));
        for event in self.links.poll() {
            match event {
                LinkEvent::Notice(line) => say(&line),
                LinkEvent::Command { packet, sender } => match self.validation.command(&packet)? {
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
