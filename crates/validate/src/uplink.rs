//! The uplink of a flight: the bytes that have been sent to the craft, and the commands that a
//! ground system sends over a live link while the craft flies.
//!
//! A *flight* is one run of the emulated spacecraft, the *craft*, under its flight rules. Its
//! commands wait in *queues*: one for each sequence that runs at once, and one for immediate
//! commands. A *stem* is a command's name without its arguments. An *effect* is a state that the
//! craft's script says a command must bring about, such as an open shutter. *Verifiers* are an XTCE
//! dictionary's statements of what telemetry must show after a command.

use std::path::Path;
use std::sync::{Arc, OnceLock};

use flatsat_base::{Error, Result, files, refuse};
use flatsat_executive::Simulation;
use flatsat_formats::dictionary::{Dictionary, Received};
use flatsat_formats::xtce::Xtce;

use crate::flight::Flight;
use crate::plan::{
    CommandToEncode, IMMEDIATE_QUEUE, PlannedCommand, Sequencing, TimeOrigin, index_of_file,
};
use crate::testbed::with_flight;
use crate::{FlightHandle, Time, Validation};

/// The most live commands that may be waiting for the craft to take them.
const MAX_WAITING: usize = 10_000;

/// What a report has for the file of a live command. The line is the command's number.
const LIVE_FILE: &str = "live";

impl Validation {
    /// Writes the bytes of the commands in the order of their delivery, and their SHA-256 into a
    /// second file, whose name has `.sha256` added.
    pub fn save_uplink(&self, path: &Path) -> Result<()> {
        with_flight(&self.flight, |flight| flight.check_uplink_is_complete(path))??;
        let bytes = with_flight(&self.flight, |flight| flight.delivered_bytes())?;
        files::write(path, &bytes)?;
        let name = path.file_name().unwrap_or_default().display();
        let checksum_line = format!("{}  {name}\n", files::sha256_of(&bytes));
        files::write(
            &path.with_added_extension("sha256"),
            checksum_line.as_bytes(),
        )
    }

    /// The way in for the commands of a live link.
    pub fn uplink(&self) -> Uplink {
        Uplink {
            flight: self.flight.clone(),
            dictionary: self.dictionary.clone(),
            layouts: OnceLock::new(),
        }
    }
}

/// The place of a delivered command in the uplink. The fields are compared in their order.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct DeliveryOrder {
    time: Option<Time>,
    /// At one instant the queues take turns, with one command each.
    turn: usize,
    queue: usize,
}

impl Flight {
    /// Refuses to write the uplink to `path` if its bytes lack the date of some command.
    fn check_uplink_is_complete(&self, path: &Path) -> Result<()> {
        for (_, command) in self.commands() {
            let planned = &command.planned;
            if planned.is_held_for_date(&self.mission) {
                let message = format!(
                    "{} was not written: the ground kept this command until its date, as the \
                     craft's `mission` has no `dated_waits`",
                    path.display()
                );
                return Err(Error::at(&self.files[planned.file], planned.line, message));
            }
        }
        Ok(())
    }

    fn delivered_bytes(&self) -> Vec<u8> {
        let mut deliveries = Vec::new();
        for (number, queue) in self.queues.iter().enumerate() {
            let delivered = &queue.commands[..queue.delivered];
            for same_instant in
                delivered.chunk_by(|command, next| command.delivered == next.delivered)
            {
                for (turn, command) in same_instant.iter().enumerate() {
                    let order = DeliveryOrder {
                        time: command.delivered,
                        turn,
                        queue: number,
                    };
                    deliveries.push((order, &command.planned.bytes));
                }
            }
        }
        deliveries.sort_by(|(left, _), (right, _)| left.cmp(right));
        deliveries
            .into_iter()
            .flat_map(|(_, bytes)| bytes)
            .copied()
            .collect()
    }
}

/// Adds commands to a flight while it is being flown.
pub struct Uplink {
    flight: FlightHandle,
    dictionary: Arc<Dictionary>,
    /// The layouts of the commands' packets. They are worked out when the first packet comes.
    layouts: OnceLock<Result<Arc<Xtce>>>,
}

/// What has become of a packet that came over a live link.
pub enum UplinkReply {
    /// The command is to be executed at once. This is its stem and its arguments.
    Accepted(String),
    /// The flight goes on without the command. The error is a [finding](Error::is_finding) if the
    /// packet is no command at all.
    Refused(Error),
}

impl Uplink {
    /// Decodes a command's packet, and adds the command to the flight's immediate commands. An
    /// error means that the link cannot work at all.
    pub fn command(&self, simulation: &mut Simulation, packet: &[u8]) -> Result<UplinkReply> {
        let layouts = self
            .layouts
            .get_or_init(|| self.dictionary.uplink())
            .clone()?;
        let received = match self.dictionary.receive(&layouts, packet) {
            Ok(received) => received,
            Err(error) => return Ok(UplinkReply::Refused(error)),
        };
        let description = format!("{} {}", received.stem, received.written);
        // The craft's scripts encode the command and declare its effects, and may look at the craft.
        let added = with_flight(&self.flight, |flight| {
            simulation.lend(|| self.add_command(flight, received, packet))
        })?;
        Ok(match added {
            Ok(()) => UplinkReply::Accepted(description.trim_end().into()),
            Err(error) => UplinkReply::Refused(error),
        })
    }

    fn add_command(&self, flight: &mut Flight, received: Received, packet: &[u8]) -> Result<()> {
        let queue = &flight.queues[IMMEDIATE_QUEUE];
        let index = queue.commands.len();
        if index - queue.delivered >= MAX_WAITING {
            refuse!("{MAX_WAITING} commands are waiting for the craft to take them");
        }
        // The flight's time is negative while the craft boots, and no command is due before 0.
        let now = flight.now.max(0);
        let to_encode = CommandToEncode {
            queue: IMMEDIATE_QUEUE,
            index,
            stem: received.stem,
            arguments: &received.arguments,
            origin: TimeOrigin::Zero,
            offset: now,
            sequencing: Sequencing::default(),
        };
        // The packet is the craft's own form of the command only if its dictionary lays it out.
        let native_packet = self
            .dictionary
            .lays_out_commands()
            .then(|| Ok(packet.to_vec()));
        let bytes = to_encode.encode(&flight.mission, native_packet)?;

        let effects = flight.effects.plan(received.stem, &received.arguments)?;
        // Verifiers judge only a command that has no declared effect.
        let verifiers = match effects {
            Some(_) => None,
            None => flight.verifiers.plan(
                &self.dictionary,
                &flight.mission,
                received.stem,
                &received.arguments,
            )?,
        };
        let file = index_of_file(&mut flight.files, Path::new(LIVE_FILE));
        flight.queues[IMMEDIATE_QUEUE].push(PlannedCommand {
            file,
            line: index + 1,
            stem: received.stem.into(),
            arguments: received.written,
            origin: TimeOrigin::Zero,
            offset: now,
            earliest: now,
            bytes,
            gated: None,
            sequencing: Sequencing::default(),
            effects,
            verifiers,
        });
        Ok(())
    }
}
