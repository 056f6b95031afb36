//! Between a flight and its links: telemetry goes out, and commands come in.

use std::sync::mpsc::{self, Receiver};

use super::links::{Arrival, Links};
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
        self.links.serve();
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
        for arrival in self.links.serve() {
            match arrival {
                Arrival::News(news) => say(&news),
                Arrival::Command(packet, from) => match self.validation.command(&packet)? {
                    Ok(command) => say(&format!("{from} sent {command}")),
                    Err(error) if error.is_finding() && self.links.drop_peer(from) => {
                        say(&format!("{from} is dropped: {error}"))
                    }
                    Err(error) => say(&format!("a command from {from} is refused: {error}")),
                },
            }
        }
        Ok(())
    }
}
