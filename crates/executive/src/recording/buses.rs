//! Recording buses to IRIG 106 Chapter 10 files.
//!
//! A bus shows its last message in variables. A *monitor*, a function that is called whenever they
//! change, writes each message to the file. A *command* here is one invocation of the program, and
//! the file is completed when that ends.

use std::io::{self, BufWriter};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use flatsat_base::files::guard::{self, Content};
use flatsat_base::files::{self, Destination, cannot_write};
use flatsat_base::{Result, refuse};
use flatsat_elements::bus_protocol::{SharedProtocol, Traffic, protocol_of};
use flatsat_formats::ch10::{SYNC, TICK, Writer};
use flatsat_kernel::{Declaration, ElementId, Occurrence, Registry};
use parking_lot::Mutex;
use rhai::{Dynamic, Engine, NativeCallContext};

use super::{CommandEnd, Recordings};
use crate::caller::with_simulation;
use crate::craft::Craft;
use crate::scripting::beside_script;
use crate::scripting::convert::paths;
use crate::simulation::Simulation;
use crate::subscriptions::{Action, Monitor, MonitorInput, Reading, Trigger};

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
    let kinds = &simulation.environment.kinds;
    let craft = &mut simulation.craft;
    let mut buses = Vec::new();
    for name in names {
        let bus = craft.machine.element(&craft.full_name(name))?;
        let element = &craft.machine.elements()[bus];
        if !can_be_recorded(element) {
            refuse!(
                "`{name}` is a {}, not a {}",
                element.kind,
                recordable_kinds(kinds)
            );
        }
        if buses.contains(&bus) {
            refuse!("`{name}` is named twice");
        }
        buses.push(bus);
    }
    if buses.is_empty() {
        refuse!("a recording needs at least one bus");
    }
    BusRecording::open(path, kinds, recordings)?.attach(craft, &buses)
}

/// Adds the buses that have been created since the craft last ran to any recording of every bus.
pub(crate) fn record_new_buses(recordings: &Recordings, craft: &mut Craft) -> Result<()> {
    let Some(recording) = &recordings.of_every_bus else {
        return Ok(());
    };
    let elements = craft.machine.elements();
    // `offered_for_recording` counts the elements that earlier calls have looked at.
    let new_elements = craft.offered_for_recording..elements.len();
    craft.offered_for_recording = elements.len();
    let buses: Vec<_> = new_elements
        .filter(|&element| can_be_recorded(&elements[element]))
        .collect();
    if buses.is_empty() {
        return Ok(());
    }
    recording.attach(craft, &buses)
}

fn can_be_recorded(element: &Declaration) -> bool {
    protocol_of(element).is_some_and(|protocol| protocol.recorder().is_some())
}

/// Names the kinds of bus that can be recorded, for the text of an error.
fn recordable_kinds(kinds: &Registry) -> String {
    let mut names = Vec::new();
    for kind in kinds.kinds() {
        if let Some(protocol) = kind.interface::<SharedProtocol>()
            && protocol.recorder().is_some()
        {
            names.push(kind.name.as_str());
        }
    }
    if names.is_empty() {
        return "bus that can be recorded".into();
    }
    names.join(" or ")
}

type Output = Writer<BufWriter<Destination>>;

/// One Chapter 10 file, to which the monitors of its buses write.
pub(super) struct BusRecording {
    path: PathBuf,
    /// The kinds of bus that the file could hold, as an error names them.
    recordable_kinds: String,
    /// `None` once the file is finished, or a write has failed.
    output: Mutex<Option<Output>>,
}

impl BusRecording {
    /// Starts a file, which `recordings` is to complete.
    pub fn open(path: &Path, kinds: &Registry, recordings: &Recordings) -> Result<Arc<Self>> {
        // The guard refuses a path that is one of the command's inputs or other outputs.
        guard::claim(path, Content::Other)?;
        // A user who forgets the file name after `--record` makes it take the next argument, such
        // as a script. That file must not be overwritten.
        let first_bytes = files::first_bytes(path, SYNC.len() as u64);
        if !first_bytes.is_empty() && first_bytes != SYNC {
            refuse!(
                "{} is not a Chapter 10 recording, and will not be overwritten",
                path.display()
            );
        }
        let output = Writer::new(BufWriter::new(Destination::open(path)?));
        let recording = Arc::new(Self {
            path: path.into(),
            recordable_kinds: recordable_kinds(kinds),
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
        for (channel, &bus) in (first_channel..).zip(buses) {
            if let Some(monitor) = self.monitor(craft, bus, channel)? {
                craft.subscribe(monitor)?;
            }
        }
        Ok(())
    }

    /// The monitor that writes the messages of a bus to a channel, if the bus can be recorded.
    fn monitor(
        self: &Arc<Self>,
        craft: &Craft,
        bus: ElementId,
        channel: u16,
    ) -> Result<Option<Monitor>> {
        let element = &craft.machine.elements()[bus];
        let Some(protocol) = protocol_of(element) else {
            return Ok(None);
        };
        let Some(to_record) = protocol.recorder() else {
            return Ok(None);
        };
        let mut inputs = Vec::new();
        for variable in protocol
            .variables()
            .iter()
            .chain(protocol.detail_variables())
        {
            inputs.push(MonitorInput::new(
                craft,
                &format!("/{}.{variable}", element.name),
            )?);
        }
        let recording = self.clone();
        let write_message = move |_instant, readings: &[Reading]| {
            // An announcement is how a bus says that its variables show a new message.
            let traffic = Traffic {
                occurrence: &Occurrence::Announcement,
                values: readings.iter().map(|reading| &reading.value).collect(),
            };
            match to_record(&traffic, channel) {
                Some(message) => recording.write(|output| output.write(&message)),
                None => Ok(()),
            }
        };
        let action = Action::Native(Box::new(write_message));
        Ok(Some(Monitor::new(inputs, Trigger::Change, action)))
    }

    /// Lets `action` write to the file. If that fails, the recording is given up, and later calls
    /// of this do nothing.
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
        // A recording that never had a bus leaves no file. That is reported as an error, unless the
        // command has failed for another reason already.
        if !output.has_buses() {
            if command_end == CommandEnd::Succeeded {
                let path = self.path.display();
                let bus = &self.recordable_kinds;
                refuse!("nothing to record to {path}: no {bus} has run");
            }
            return Ok(());
        }
        output
            .finish()
            .and_then(|buffered| buffered.into_inner()?.commit())
            .map_err(|cause| cannot_write(&self.path, &cause))
    }
}
