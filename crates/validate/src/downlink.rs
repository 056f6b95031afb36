//! The downlink of a flight: the space packets that the craft sends from the ports which its
//! `mission` names.
//!
//! A *flight* is one run of the emulated spacecraft, the *craft*, under its flight rules. `mission`
//! is the script function by which a craft says how it is commanded. A *framer* finds the packets
//! in a stream of bytes.

use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use flatsat_base::files::{Destination, cannot_write};
use flatsat_base::time::{MILLISECOND, Nanos};
use flatsat_base::{Result, refuse};
use flatsat_elements::telemetry::INPUTS;
use flatsat_executive::subscriptions::{Hit, Reaction, Tracepoint};
use flatsat_executive::{CommandEnd, Craft, Recordings, Simulation, with_simulation};
use flatsat_formats::packets::{Framer, Piece};
use flatsat_kernel::{Interest, Occurrence, SpliceOptions};
use parking_lot::Mutex;
use rhai::Engine;
use serde_json::{Map, json};

use crate::Validation;
use crate::setup::SharedSetup;
use crate::testbed::with_flight;

const NO_DOWNLINK: &str = "the craft's `mission` names no `downlink`";

/// The latency from a downlink port to the decoder. Elements that are joined with no latency must
/// run on one thread. So without a latency, the decoder would tie all the senders to one thread.
const DECODER_LATENCY: Nanos = MILLISECOND;

pub fn register(engine: &mut Engine, setup: &SharedSetup) {
    let setup = setup.clone();
    engine.register_fn("decode_telemetry", move |name: &str| {
        with_simulation(|simulation| add_decoder(simulation, &setup, name))
    });
}

/// Creates an element called `name`, which decodes the downlink by the craft's dictionary and has a
/// variable for each of its parameters. The element has an input for each of up to `INPUTS` ports.
fn add_decoder(simulation: &mut Simulation, setup: &SharedSetup, name: &str) -> Result<()> {
    let setup = setup.lock();
    let ports = match &setup.mission {
        Some(mission) if (1..=INPUTS).contains(&mission.downlinks.len()) => {
            mission.downlinks.clone()
        }
        _ => refuse!("{NO_DOWNLINK}, or more than {INPUTS}"),
    };
    let mut options = Map::new();
    let kind = if let Some(file) = &setup.dictionary.packet_layouts {
        options.insert("xtce".into(), json!(file));
        "telemetry"
    } else {
        options.insert("xml".into(), setup.dictionary.to_xtce("craft")?.into());
        "inline_telemetry"
    };
    drop(setup);

    let splice_options = SpliceOptions {
        latency: Some(DECODER_LATENCY),
        ..SpliceOptions::default()
    };
    simulation.change(|craft| {
        craft.machine.create(kind, name, options)?;
        for (number, port) in ports.iter().enumerate() {
            craft
                .machine
                .splice(port, &format!("{name}.input{number}"), splice_options)?;
        }
        Ok(())
    })
}

/// Puts a tracepoint on the messages that a port sends.
pub fn watch_port(craft: &mut Craft, path: &str, reaction: Reaction) -> Result<()> {
    let end = craft.machine.port(path)?;
    let target = (end.element, Interest::Messages(Some(end.port)));
    craft.subscribe(Tracepoint::new(path, vec![target], reaction))?;
    Ok(())
}

/// A file of packets, which gets its name only when it is committed.
struct TelemetryFile {
    path: PathBuf,
    /// `None` once the file has been closed.
    writer: Option<BufWriter<Destination>>,
}

impl TelemetryFile {
    fn write(&mut self, packet: &[u8]) -> Result<()> {
        let Some(writer) = &mut self.writer else {
            return Ok(());
        };
        writer
            .write_all(packet)
            .map_err(|cause| cannot_write(&self.path, &cause))
    }

    /// Commits the file, unless the program refused its input and so has flown nothing.
    fn close(&mut self, command_end: CommandEnd) -> Result<()> {
        let commit =
            |writer: BufWriter<Destination>| -> io::Result<()> { writer.into_inner()?.commit() };
        match self.writer.take() {
            Some(writer) if command_end != CommandEnd::Refused => {
                commit(writer).map_err(|cause| cannot_write(&self.path, &cause))
            }
            _ => Ok(()),
        }
    }
}

impl Validation {
    /// Whether the craft's `mission` names a port that sends packets.
    pub fn has_downlink(&self) -> Result<bool> {
        with_flight(&self.flight, |flight| !flight.mission.downlinks.is_empty())
    }

    /// Has `on_packet` called with each whole packet that the craft sends from now on, in order.
    pub fn listen(
        &mut self,
        on_packet: impl FnMut(&[u8]) -> Result<()> + Send + 'static,
    ) -> Result<()> {
        let ports = with_flight(&self.flight, |flight| flight.mission.downlinks.clone())?;
        if ports.is_empty() {
            refuse!("{NO_DOWNLINK}");
        }
        let on_packet = Arc::new(Mutex::new(on_packet));
        for port in ports {
            // A packet may come in several messages, so each port has a framer of its own.
            let mut framer = Framer::default();
            let on_packet = on_packet.clone();
            let on_hit = move |hit: &Hit| {
                if let Occurrence::Sent { message, .. } = &hit.occurrence {
                    framer.push(message.bytes());
                }
                while let Some(piece) = framer.next_piece() {
                    if let Piece::Packet(packet) = piece {
                        on_packet.lock()(packet)?;
                    }
                }
                Ok(())
            };
            watch_port(
                &mut self.simulation.craft,
                &port,
                Reaction::Native(Box::new(on_hit)),
            )?;
        }
        Ok(())
    }

    /// Has the craft's packets written to a file from now on. The file gets its name when the
    /// environment's [`Recordings`] are completed.
    pub fn save_telemetry(&mut self, path: &Path) -> Result<()> {
        let file = Arc::new(Mutex::new(TelemetryFile {
            path: path.into(),
            writer: Some(BufWriter::new(Destination::open(path)?)),
        }));
        let file_to_close = file.clone();
        Recordings::add_file(&self.simulation, path, move |command_end| {
            file_to_close.lock().close(command_end)
        })?;
        self.listen(move |packet| file.lock().write(packet))
    }
}
