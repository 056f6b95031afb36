//! Recording MIL-STD-1553 buses to IRIG 106 Chapter 10 files.
//!
//! A bus shows its last message in variables. A monitor on those writes each message to the file.

use std::io::{self, BufWriter};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use flatsat_base::files::guard::{self, Content};
use flatsat_base::files::{self, Destination, cannot_write};
use flatsat_base::{Result, refuse};
use flatsat_elements::mil1553::bus::ERROR_NAMES;
use flatsat_formats::ch10::{Message, SYNC, TICK, Writer};
use flatsat_kernel::{ElementId, Value};
use flatsat_mil1553::Channel;
use parking_lot::Mutex;
use rhai::{Dynamic, Engine, NativeCallContext};

use super::{CommandEnd, Recordings};
use crate::caller::with_simulation;
use crate::craft::Craft;
use crate::scripting::beside_script;
use crate::scripting::convert::paths;
use crate::simulation::Simulation;
use crate::subscriptions::{Action, Monitor, MonitorInput, Reading, Trigger};

const BUS_KIND: &str = "mil1553_bus";

/// The variables of a bus that show its last message. The count of messages is among them, as it
/// changes with every message, even one that is just like the last.
pub const RECORDED_VARIABLES: [&str; 8] = [
    "messages",
    "channel",
    "start",
    "errors",
    "between_terminals",
    "length",
    "words",
    "response_times",
];

pub(crate) fn register(engine: &mut Engine) {
    engine.register_fn(
        "record_bus",
        |context: NativeCallContext, buses: Dynamic, file: &str| {
            with_simulation(|simulation| {
                record_buses(simulation, &paths(buses)?, &beside_script(&context, file))
            })
        },
    );
}

fn record_buses(simulation: &mut Simulation, names: &[String], path: &Path) -> Result<()> {
    let recordings = Recordings::needed(&simulation.environment.recordings)?;
    let craft = &mut simulation.craft;
    let mut buses = Vec::new();
    for name in names {
        let bus = craft.machine.element(&craft.full_name(name))?;
        let kind = &craft.machine.elements()[bus].kind;
        if kind != BUS_KIND {
            refuse!("`{name}` is a {kind}, not a {BUS_KIND}");
        }
        if buses.contains(&bus) {
            refuse!("`{name}` is named twice");
        }
        buses.push(bus);
    }
    if buses.is_empty() {
        refuse!("a recording needs at least one bus");
    }
    BusRecording::open(path, recordings)?.attach(craft, &buses)
}

/// Adds the buses that have been created since the craft last ran to any recording of every bus.
pub(crate) fn record_new_buses(recordings: &Recordings, craft: &mut Craft) -> Result<()> {
    let Some(recording) = &recordings.of_every_bus else {
        return Ok(());
    };
    let elements = craft.machine.elements();
    let new_elements = craft.offered_for_recording..elements.len();
    craft.offered_for_recording = elements.len();
    let buses: Vec<_> = new_elements
        .filter(|&element| elements[element].kind == BUS_KIND)
        .collect();
    if buses.is_empty() {
        return Ok(());
    }
    recording.attach(craft, &buses)
}

type Output = Writer<BufWriter<Destination>>;

/// One Chapter 10 file, to which the monitors of its buses write.
pub(super) struct BusRecording {
    path: PathBuf,
    /// `None` once the file is finished, or a write has failed.
    output: Mutex<Option<Output>>,
}

impl BusRecording {
    /// Starts a file, which `recordings` is to complete.
    pub fn open(path: &Path, recordings: &Recordings) -> Result<Arc<Self>> {
        guard::claim(path, Content::Other)?;
        // If its file name is forgotten, `--record` takes the next argument, such as a script.
        let first_bytes = files::opening(path, SYNC.len() as u64);
        if !first_bytes.is_empty() && first_bytes != SYNC {
            refuse!(
                "{} is not a Chapter 10 recording, and will not be overwritten",
                path.display()
            );
        }
        let output = Writer::new(BufWriter::new(Destination::open(path)?));
        let recording = Arc::new(Self {
            path: path.into(),
            output: Mutex::new(Some(output)),
        });
        let unfinished = recording.clone();
        recordings.finish_later(move |command_end| unfinished.finish(command_end));
        Ok(recording)
    }

    /// Gives each bus a channel of the recording, and a monitor that writes its messages.
    fn attach(self: &Arc<Self>, craft: &mut Craft, buses: &[ElementId]) -> Result<()> {
        let elements = craft.machine.elements();
        let names: Vec<_> = buses.iter().map(|&id| elements[id].name.clone()).collect();
        let ticks = craft.machine.now() / TICK;
        let first_channel = self.write(|output| output.add_buses(&names, ticks))?;
        for (channel, name) in (first_channel..).zip(names) {
            let mut inputs = Vec::new();
            for variable in RECORDED_VARIABLES {
                inputs.push(MonitorInput::new(craft, &format!("/{name}.{variable}"))?);
            }
            let recording = self.clone();
            let record = move |_, readings: &[Reading]| {
                let values: Vec<_> = readings.iter().map(|reading| &reading.value).collect();
                match shown_message(channel, &values) {
                    Some(message) => recording.write(|output| output.write(&message)),
                    None => Ok(()),
                }
            };
            let action = Action::Native(Box::new(record));
            craft.subscribe(Monitor::new(inputs, Trigger::Change, action))?;
        }
        Ok(())
    }

    /// Gives the recording up if `action` fails. From then on, it does nothing.
    fn write<T: Default>(&self, action: impl FnOnce(&mut Output) -> io::Result<T>) -> Result<T> {
        let mut output = self.output.lock();
        let Some(writer) = &mut *output else {
            return Ok(T::default());
        };
        action(writer).map_err(|cause| {
            *output = None;
            cannot_write(&self.path, &cause)
        })
    }

    fn finish(&self, command_end: CommandEnd) -> Result<()> {
        let Some(output) = self.output.lock().take() else {
            return Ok(());
        };
        // A recording that never had a bus leaves no file. After another error that is no news.
        if !output.has_buses() {
            if command_end == CommandEnd::Succeeded {
                let path = self.path.display();
                refuse!("nothing to record to {path}: no {BUS_KIND} has run");
            }
            return Ok(());
        }
        output
            .finish()
            .and_then(|buffered| buffered.into_inner()?.commit())
            .map_err(|cause| cannot_write(&self.path, &cause))
    }
}

/// The message that the values of [`RECORDED_VARIABLES`] show, on a recording's `channel`.
pub fn shown_message(channel: u16, values: &[&Value]) -> Option<Message> {
    let [
        _message_count,
        side,
        start,
        error_bits,
        between_terminals,
        length,
        Value::List(words),
        Value::List(response_times),
    ] = values
    else {
        return None;
    };
    let side = if **side == "B".into() {
        Channel::B
    } else {
        Channel::A
    };
    let errors = (0..)
        .zip(ERROR_NAMES)
        .filter(|(bit, _)| error_bits.integer() >> bit & 1 != 0)
        .map(|(_, name)| name);
    let gap = |time: &Value| u8::try_from(time.integer() as u64 / TICK).unwrap_or(u8::MAX);
    let words = words.iter().take(length.integer() as usize);
    Some(Message {
        channel,
        rtc: start.integer() as u64 / TICK,
        block_status: Message::status_of(side, between_terminals.integer() != 0, errors),
        gaps: [gap(&response_times[0]), gap(&response_times[1])],
        words: words.map(|word| word.integer() as u16).collect(),
    })
}
