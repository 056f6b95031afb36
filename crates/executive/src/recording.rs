//! Recording buses to Chapter 10 files, by native monitors on the variables that show each message.

use std::io::{self, BufWriter};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use flatsat_mil1553::Channel;
use parking_lot::Mutex;
use rhai::{Dynamic, Engine, NativeCallContext};

use super::convert::paths;
use super::errors::{Outcome, file_of};
use super::host::Host;
use super::monitors::{Action, Input, Reading, Trigger};
use super::world::World;
use flatsat_base::files::guard::{self, Content};
use flatsat_base::files::{Destination, cannot_write};
use flatsat_base::refuse;
use flatsat_base::{Error, Result, files};
use flatsat_elements::mil1553::bus::ERROR_NAMES;
use flatsat_formats::ch10::{Message, SYNC, TICK, Writer};
use flatsat_kernel::{ElementId, Value};

const BUS_KIND: &str = "mil1553_bus";

/// The count comes first: it changes with every message, even one that is like the last.
pub const VARIABLES: [&str; 8] = [
    "messages",
    "channel",
    "start",
    "errors",
    "between_terminals",
    "length",
    "words",
    "response_times",
];

scoped_tls_hkt::scoped_thread_local!(static CURRENT: Arc<Recordings>);

/// The recordings of one command.
#[derive(Default)]
pub(super) struct Recordings {
    /// It takes every bus, and is also the first of `all`.
    of_every_bus: Option<Arc<Recording>>,
    all: Mutex<Vec<Arc<Recording>>>,
    /// What finishes each of the other files that are being written.
    others: Mutex<Vec<Finish>>,
}

/// It is told whether the command could use its input.
type Finish = Box<dyn FnOnce(bool) -> Result<()> + Send>;

/// Runs `command`, and then finishes the recordings of the executives that it made, however it ended.
/// `of_every_bus` is a file to which they record all buses.
pub fn with_recordings<T>(
    of_every_bus: Option<&Path>,
    command: impl FnOnce() -> Result<T>,
) -> Result<T> {
    let of_every_bus = of_every_bus.map(Recording::open).transpose()?;
    let all = Mutex::new(of_every_bus.iter().cloned().collect());
    let recordings = Arc::new(Recordings {
        all,
        of_every_bus,
        others: Mutex::default(),
    });
    let outcome = CURRENT.set(&recordings, command);
    let all = std::mem::take(&mut *recordings.all.lock());
    let mut failures: Vec<_> = all
        .iter()
        .filter_map(|recording| recording.finish(outcome.is_ok()).err())
        .collect();
    let (others, has_run) = (
        std::mem::take(&mut *recordings.others.lock()),
        outcome.as_ref().err().is_none_or(Error::is_finding),
    );
    failures.extend(
        others
            .into_iter()
            .filter_map(|finish| finish(has_run).err()),
    );
    Error::gather(outcome.as_ref().err().cloned().into_iter().chain(failures)).and(outcome)
}

impl Recordings {
    pub fn current() -> Option<Arc<Self>> {
        CURRENT.is_set().then(|| CURRENT.with(Arc::clone))
    }

    /// Refuses a craft whose elements are to read one of the command's outputs.
    pub fn spare_inputs(&self, host: &Host) -> Result<()> {
        host.files()
            .iter()
            .try_for_each(|file| guard::note_input(file))
    }

    /// Takes up the buses among the elements that have been created since the craft last ran.
    pub fn before_run(&self, world: &mut World) -> Result<()> {
        let elements = world.machine.elements();
        let new =
            std::mem::replace(&mut world.offered_for_recording, elements.len())..elements.len();
        let buses: Vec<_> = new
            .filter(|&element| elements[element].kind == BUS_KIND)
            .collect();
        match &self.of_every_bus {
            Some(recording) if !buses.is_empty() => recording.attach(world, &buses),
            _ => Ok(()),
        }
    }
}

impl Host {
    /// Claims any file for a result, and has `finish` called when the command ends, however it does. Gives a number
    /// of its own.
    pub fn finish_later(&self, path: Option<&Path>, finish: Finish) -> Result<usize> {
        let Some(recordings) = &self.recordings else {
            refuse!("this program makes no recordings")
        };
        guard::claim_all(path)?;
        let mut others = recordings.others.lock();
        others.push(finish);
        Ok(others.len())
    }
}

pub(super) fn register(engine: &mut Engine, host: &Arc<Host>) {
    let own = host.clone();
    engine.register_fn(
        "record_bus",
        move |context: NativeCallContext, buses: Dynamic, file: &str| -> Outcome {
            Ok(record_bus(
                &own,
                &paths(buses)?,
                &files::beside(&file_of(&context), file),
            )?)
        },
    );
}

fn record_bus(host: &Host, names: &[String], path: &Path) -> Result<()> {
    let Some(recordings) = &host.recordings else {
        refuse!("this program makes no recordings")
    };
    let (mut world, mut buses) = (host.world()?, Vec::new());
    for name in names {
        let bus = world.machine.element(&world.assemblies.full_name(name))?;
        let kind = &world.machine.elements()[bus].kind;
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
    let recording = Recording::open(path)?;
    recordings.all.lock().push(recording.clone());
    recording.attach(&mut world, &buses)
}

type Output = Writer<BufWriter<Destination>>;

struct Recording {
    path: PathBuf,
    /// `None` once it is finished or has failed.
    output: Mutex<Option<Output>>,
}

impl Recording {
    fn open(path: &Path) -> Result<Arc<Self>> {
        guard::claim(path, Content::Other)?;
        let opening = files::opening(path, SYNC.len() as u64);
        // A forgotten file name makes `--record` take the next argument, which is a script or a sequence.
        if !opening.is_empty() && opening != SYNC {
            refuse!(
                "{} is not a Chapter 10 recording, and will not be overwritten",
                path.display()
            );
        }
        let output = Writer::new(BufWriter::new(Destination::open(path)?));
        Ok(Arc::new(Self {
            path: path.into(),
            output: Mutex::new(Some(output)),
        }))
    }

    /// Gives the recording up if `action` fails.
    fn write<T: Default>(&self, action: impl FnOnce(&mut Output) -> io::Result<T>) -> Result<T> {
        let mut output = self.output.lock();
        output
            .as_mut()
            .map_or(Ok(T::default()), action)
            .map_err(|cause| {
                *output = None;
                cannot_write(&self.path, &cause)
            })
    }

    fn attach(self: &Arc<Self>, world: &mut World, buses: &[ElementId]) -> Result<()> {
        let names: Vec<_> = buses
            .iter()
            .map(|&bus| world.machine.elements()[bus].name.clone())
            .collect();
        let first = self.write(|output| output.add_buses(&names, world.machine.now() / TICK))?;
        for (channel, name) in (first..).zip(names) {
            let inputs = VARIABLES
                .iter()
                .map(|variable| Input::new(world, &format!("/{name}.{variable}")));
            let (inputs, recording) = (inputs.collect::<Result<_>>()?, self.clone());
            let record = move |_, readings: &[Reading]| {
                let values: Vec<_> = readings.iter().map(|reading| &reading.value).collect();
                shown_message(channel, &values)
                    .map_or(Ok(()), |message| recording.write(|out| out.write(&message)))
            };
            world.monitors.add(
                &mut world.machine,
                inputs,
                Trigger::Change,
                Action::Native(Box::new(record)),
            )?;
        }
        Ok(())
    }

    /// One that never had a bus leaves no file, which is news only if the command has succeeded.
    fn finish(&self, has_succeeded: bool) -> Result<()> {
        let Some(output) = self.output.lock().take() else {
            return Ok(());
        };
        if !output.has_buses() {
            if has_succeeded {
                refuse!(
                    "nothing to record to {}: no {BUS_KIND} has run",
                    self.path.display()
                );
            }
            return Ok(());
        }
        output
            .finish()
            .and_then(|buffered| buffered.into_inner()?.commit())
            .map_err(|cause| cannot_write(&self.path, &cause))
    }
}

/// The message that the values of [`VARIABLES`] show.
pub fn shown_message(channel: u16, values: &[&Value]) -> Option<Message> {
    let [
        _,
        side,
        start,
        errors,
        between_terminals,
        length,
        Value::List(words),
        Value::List(times),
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
        .filter(|(bit, _)| errors.integer() >> bit & 1 != 0)
        .map(|(_, name)| name);
    Some(Message {
        channel,
        rtc: start.integer() as u64 / TICK,
        block_status: Message::status_of(side, between_terminals.integer() != 0, errors),
        gaps: [0, 1]
            .map(|index| u8::try_from(times[index].integer() as u64 / TICK).unwrap_or(u8::MAX)),
        words: words
            .iter()
            .take(length.integer() as usize)
            .map(|word| word.integer() as u16)
            .collect(),
    })
}
