//! The ground station of a flight: it hears the downlink, and sends commands that come while the craft flies.

use std::io::{BufWriter, Write};
use std::path::Path;
use std::sync::{Arc, OnceLock};

use parking_lot::Mutex;
use rhai::Engine;
use serde_json::{Map, json};

use super::flying::with_flight;
use super::plan::{Order, Origin, Planned, Sequencing};
use super::tracker::Tracked;
use super::{Desk, FlightHandle, Validation};
use flatsat_base::files::{self, Destination, cannot_write};
use flatsat_base::refuse;
use flatsat_base::{Error, Result};
use flatsat_elements::telemetry::INPUTS;
use flatsat_executive::subscriptions::{Reaction, Tracepoint};
use flatsat_executive::with_simulation;
use flatsat_executive::{CommandEnd, Recordings};
use flatsat_formats::dictionary::{Dictionary, Received};
use flatsat_formats::packets::{Framer, Piece};
use flatsat_formats::xtce::Xtce;
use flatsat_kernel::{Interest, Occurrence, SpliceOptions};

/// Commands from a live link that may wait for room on the craft.
const MAX_WAITING: usize = 10_000;

/// What a report has for their file. A line is a command's number.
const LIVE: &str = "live";

const NO_DOWNLINK: &str = "the craft's `mission` names no `downlink`";

pub fn register(engine: &mut Engine, desk: &Arc<Mutex<Desk>>) {
    let desk = desk.clone();
    engine.register_fn("decode_telemetry", move |name: &str| {
        with_simulation(|simulation| {
            let desk = desk.lock();
            let Some(ports) = desk
                .mission
                .as_ref()
                .map(|it| &it.downlinks)
                .filter(|ports| (1..=INPUTS).contains(&ports.len()))
            else {
                refuse!("{NO_DOWNLINK}, or more than {INPUTS}")
            };
            let (kind, option, value) = match &desk.dictionary.packet_layouts {
                Some(file) => ("telemetry", "xtce", json!(file)),
                None => (
                    "inline_telemetry",
                    "xml",
                    desk.dictionary.to_xtce("craft")?.into(),
                ),
            };
            simulation.change(|craft| {
                craft
                    .machine
                    .create(kind, name, Map::from_iter([(option.into(), value)]))?;
                // A latency keeps the senders in cells of their own.
                let options = SpliceOptions {
                    latency: Some(1_000_000),
                    ..SpliceOptions::default()
                };
                (0..).zip(ports).try_for_each(|(n, port)| {
                    craft
                        .machine
                        .splice(port, &format!("{name}.input{n}"), options)
                })
            })
        })
    });
}

impl Validation {
    pub fn has_downlink(&self) -> Result<bool> {
        with_flight(&self.flight, |flight| !flight.mission.downlinks.is_empty())
    }

    /// Gives `hear` each whole packet that the craft sends, in their order.
    pub fn listen(&mut self, hear: impl FnMut(&[u8]) -> Result<()> + Send + 'static) -> Result<()> {
        let (simulation, hear) = (&mut self.simulation, Arc::new(Mutex::new(hear)));
        let ports = with_flight(&self.flight, |flight| flight.mission.downlinks.clone())?;
        if ports.is_empty() {
            refuse!("{NO_DOWNLINK}");
        }
        let craft = &mut simulation.craft;
        for port in ports {
            let (end, mut framer, hear) =
                (craft.machine.port(&port)?, Framer::default(), hear.clone());
            let reaction = Reaction::Native(Box::new(move |hit| {
                if let Occurrence::Sent { message, .. } = &hit.occurrence {
                    framer.push(message.bytes());
                }
                while let Some(piece) = framer.next(false) {
                    if let Piece::Packet(packet) = piece {
                        hear.lock()(packet)?;
                    }
                }
                Ok(())
            }));
            let target = (end.element, Interest::Messages(Some(end.port)));
            craft.subscribe(Tracepoint::new(port, vec![target], reaction))?;
        }
        Ok(())
    }

    /// Has the packets written to a file, which gets its name when the command ends.
    pub fn save_telemetry(&mut self, path: &Path) -> Result<()> {
        let file = Arc::new(Mutex::new(Some(BufWriter::new(Destination::open(path)?))));
        let (own, name) = (file.clone(), path.to_owned());
        let finish = move |command_end| {
            let has_run = command_end != CommandEnd::Refused;
            let file = own.lock().take().filter(|_| has_run);
            file.map_or(Ok(()), |file| file.into_inner()?.commit())
                .map_err(|cause| cannot_write(&name, &cause))
        };
        Recordings::add_file(&self.simulation, path, finish)?;
        let name = path.to_owned();
        self.listen(move |packet| {
            file.lock()
                .iter_mut()
                .try_for_each(|it| it.write_all(packet))
                .map_err(|cause| cannot_write(&name, &cause))
        })
    }

    /// Writes the commands' bytes in the order of their delivery, and beside them their SHA-256.
    pub fn save_uplink(&self, path: &Path) -> Result<()> {
        let bytes = with_flight(&self.flight, |flight| {
            let is_timed_by_ground =
                |(_, command): &(_, &Tracked)| command.planned.is_held_for_date(&flight.mission);
            if let Some((_, Tracked { planned, .. })) = flight.commands().find(is_timed_by_ground) {
                let cause = "the ground kept this command until its date, as the craft's `mission` has no `dated_waits`";
                let message = format!("{} was not written: {cause}", path.display());
                return Err(Error::at(
                    &flight.files[planned.file],
                    planned.line,
                    message,
                ));
            }
            let mut delivered = Vec::new();
            for (queue, it) in flight.queues.iter().enumerate() {
                // At one instant the queues take turns.
                let together =
                    it.commands[..it.delivered].chunk_by(|a, b| a.delivered == b.delivered);
                delivered.extend(
                    together
                        .flat_map(|all| all.iter().zip(0_usize..))
                        .map(|(it, turn)| ((it.delivered, turn, queue), &it.planned.bytes)),
                );
            }
            delivered.sort_by_key(|(order, _)| *order);
            Ok(Vec::from_iter(
                delivered.into_iter().flat_map(|(_, bytes)| bytes).copied(),
            ))
        })??;
        files::write(path, &bytes)?;
        let line = format!(
            "{}  {}\n",
            files::sha256_of(&bytes),
            path.file_name().unwrap_or_default().display()
        );
        files::write(&path.with_added_extension("sha256"), line.as_bytes())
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

/// Adds commands to a flight while it is flown.
pub struct Uplink {
    flight: FlightHandle,
    dictionary: Arc<Dictionary>,
    /// How the commands come over the link, once one has.
    layouts: OnceLock<Result<Arc<Xtce>>>,
}

impl Uplink {
    /// Takes a command packet, to be executed at once. The inner result has it in words, or why it was refused: a
    /// finding where it is no command at all.
    pub fn command(&self, packet: &[u8]) -> Result<Result<String>> {
        let layouts = self
            .layouts
            .get_or_init(|| self.dictionary.uplink())
            .clone()?;
        let Received {
            stem,
            arguments,
            written: words,
        } = match self.dictionary.receive(&layouts, packet) {
            Ok(received) => received,
            Err(error) => return Ok(Err(error)),
        };
        let (mission, now, (index, delivered)) = with_flight(&self.flight, |flight| {
            (
                flight.mission.clone(),
                flight.now.max(0),
                (flight.queues[0].commands.len(), flight.queues[0].delivered),
            )
        })?;
        if index - delivered >= MAX_WAITING {
            return Ok(Err(Error::new(format!(
                "{MAX_WAITING} commands are waiting for the craft to take them"
            ))));
        }
        let (origin, own) = (
            Origin::Zero,
            self.dictionary
                .lays_out_commands()
                .then(|| Ok(packet.to_vec())),
        );
        let order = Order {
            queue: 0,
            index,
            stem,
            arguments: &arguments,
            origin,
            offset: now,
            sequencing: Sequencing::default(),
        };
        let bytes = match order.encode(&mission, own) {
            Ok(bytes) => bytes,
            Err(error) => return Ok(Err(error)),
        };
        let expected = with_flight(&self.flight, |flight| {
            match flight.effects.plan(stem, &arguments)? {
                None => Ok((
                    None,
                    flight
                        .verifiers
                        .plan(&self.dictionary, &mission, stem, &arguments)?,
                )),
                effects => Ok((effects, None)),
            }
        })?;
        let (effects, verifiers) = match expected {
            Ok(expected) => expected,
            Err(error) => return Ok(Err(error)),
        };
        with_flight(&self.flight, |flight| {
            let file = flight
                .files
                .iter()
                .position(|file| file == Path::new(LIVE))
                .unwrap_or_else(|| {
                    flight.files.push(LIVE.into());
                    flight.files.len() - 1
                });
            let (line, stem, arguments) = (index + 1, stem.into(), words.clone());
            flight.queues[0].push(Planned {
                file,
                line,
                stem,
                arguments,
                origin,
                offset: now,
                earliest: now,
                bytes,
                held: None,
                sequencing: Sequencing::default(),
                effects,
                verifiers,
            });
        })?;
        Ok(Ok(format!("{stem} {words}").trim_end().into()))
    }
}
