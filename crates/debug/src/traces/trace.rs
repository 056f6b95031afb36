//! Starting a trace: it finds the channels that the user chose, opens a file in the right format,
//! and subscribes to each channel so that its events go to that file.
//!
//! A *channel* is one thing that is traced, such as a processor's instructions or one variable. A
//! *hit* is the record of one watched event, such as an instruction, a write or a message. A
//! *tracepoint* is a subscription to such events. A *window* is the span of simulated time that the
//! trace covers. *Time zero* is the instant at which the sequence starts, after the craft's boot.

use std::io::{self, ErrorKind};
use std::path::Path;
use std::str::FromStr;
use std::sync::Arc;

use flatsat_base::files::cannot_write;
use flatsat_base::time::{Nanos, Period};
use flatsat_base::{Error, ErrorCause, Result, refuse};
use flatsat_executive::subscriptions::{
    Action, Hit, Monitor, MonitorInput, Reaction, Reading, SubscriptionId, Tracepoint, Trigger,
};
use flatsat_executive::{Craft, Simulation};
use flatsat_kernel::{Addresses, ElementId, Interest, PortType, Value};
use parking_lot::Mutex;

use super::channels::{Carries, Channel, variable_channels};
use super::rows::Rows;
use super::waves::Waves;
use super::{Window, open, schedule};
use crate::breakpoints::Watched;
use crate::selection::processors;

/// The file format of a trace.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Format {
    /// A line of text for each event.
    Text,
    /// A row of comma-separated values for each event.
    Csv,
    /// A value change dump, for waveform viewers.
    Vcd,
}

impl FromStr for Format {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        match &*name.to_ascii_lowercase() {
            "text" => Ok(Self::Text),
            "csv" => Ok(Self::Csv),
            "vcd" => Ok(Self::Vcd),
            _ => Err(Error::unknown("format", name, ["text", "csv", "vcd"])),
        }
    }
}

/// What a user has chosen to trace, by the names that they wrote.
#[derive(Default)]
pub struct Choice {
    /// The processors whose instructions and interrupts are traced.
    pub instructions: Vec<String>,
    /// The buses, ports and elements whose messages are traced.
    pub buses: Vec<String>,
    /// The addresses whose reads and writes are traced.
    pub accesses: Vec<String>,
    /// The variables, elements and ranges of memory whose values are traced.
    pub variables: Vec<String>,
    /// The period at which to sample the variables. With none, each change is traced.
    pub every: Option<Period>,
    /// The file's format. With none, the file's extension decides.
    pub format: Option<Format>,
}

/// A writer of one format of trace.
///
/// Times are nanoseconds from time zero. A `channel` is a position in the list of channels with
/// which the writer was made.
pub trait Sink: Send {
    /// Writes an instruction, an interrupt, an access or a message.
    fn hit(&mut self, channel: usize, hit: &Hit) -> io::Result<()>;
    /// Writes a variable's new value.
    fn value(&mut self, channel: usize, time: i64, value: &Value) -> io::Result<()>;
    /// Completes the file.
    fn finish(self: Box<Self>, end: i64) -> io::Result<()>;
}

/// The file of a trace, which all of its subscriptions share.
struct TraceFile {
    path: Box<Path>,
    /// It is `None` until the file is opened, and again once it is finished or has failed.
    sink: Mutex<Option<Box<dyn Sink>>>,
}

impl TraceFile {
    /// Only the first error is reported. Nothing is written after it.
    fn write(&self, action: impl FnOnce(&mut dyn Sink) -> io::Result<()>) -> Result<()> {
        let mut slot = self.sink.lock();
        let Some(sink) = slot.as_deref_mut() else {
            return Ok(());
        };
        let Err(cause) = action(sink) else {
            return Ok(());
        };
        *slot = None;
        if cause.kind() == ErrorKind::BrokenPipe {
            let error = Error::new("the reader of the trace has closed its pipe");
            return Err(error.with_cause(ErrorCause::ReaderGone));
        }
        Err(cannot_write(&self.path, &cause))
    }

    fn finish(&self, end: i64) -> io::Result<()> {
        match self.sink.lock().take() {
            Some(sink) => sink.finish(end),
            None => Ok(()),
        }
    }

    /// The reaction of a tracepoint that feeds one channel.
    fn write_hits(self: &Arc<Self>, channel: usize) -> Reaction {
        let file = self.clone();
        Reaction::Native(Box::new(move |hit| {
            file.write(|sink| sink.hit(channel, hit))
        }))
    }
}

/// Starts a trace to the file at `path`, and gives the number by which a script can end it.
pub fn trace(
    simulation: &mut Simulation,
    path: &Path,
    choice: &Choice,
    window: Window,
) -> Result<usize> {
    let craft = &simulation.craft;
    let file = Arc::new(TraceFile {
        path: path.into(),
        sink: Mutex::new(None),
    });
    let (mut channels, mut tracepoints) = event_channels(craft, choice, &file)?;
    // A variable's channel bears the name of one memory, so it cannot move to another.
    for text in &choice.variables {
        let user = "a trace of variables";
        tracepoints.extend(Tracepoint::against_remapping(craft, text, user));
    }
    let mut variables = Vec::new();
    for channel in variable_channels(craft, choice)? {
        variables.push(TracedVariable {
            // The `/` makes the path absolute, and not relative to an assembly of elements.
            input: MonitorInput::new(craft, &format!("/{}", channel.name))?,
            channel: channels.len(),
            every: choice.every,
            file: file.clone(),
        });
        channels.push(channel);
    }
    if channels.is_empty() {
        refuse!("a trace needs instructions, buses, accesses or variables to show");
    }

    // By default a trace begins at time zero, and so leaves the boot out.
    let begin_time = window.begin.unwrap_or(0);
    let window = Window {
        begin: Some(begin_time),
        ..window
    };
    *file.sink.lock() = Some(open_sink(craft, path, choice, channels, begin_time)?);

    let time_zero = simulation.time_zero().clone();
    let begin = move |craft: &mut Craft| {
        let mut subscriptions = Vec::new();
        for tracepoint in tracepoints {
            subscriptions.push(craft.subscribe(tracepoint)?);
        }
        for variable in variables {
            subscriptions.push(variable.subscribe(craft, time_zero.get())?);
        }
        Ok(subscriptions)
    };
    let time_zero = simulation.time_zero().clone();
    let finish = move |craft: &mut Craft| file.finish(time_zero.since(craft.machine.now()));
    schedule(simulation, path, window, Box::new(begin), Box::new(finish))
}

fn open_sink(
    craft: &Craft,
    path: &Path,
    choice: &Choice,
    channels: Vec<Channel>,
    begin_time: i64,
) -> Result<Box<dyn Sink>> {
    let extension = path.extension().unwrap_or_default().to_string_lossy();
    let format_by_name = extension.parse().unwrap_or(Format::Text);
    let output = open(path)?;
    let unwritable = |cause| cannot_write(path, &cause);
    Ok(match choice.format.unwrap_or(format_by_name) {
        Format::Vcd => {
            // A VCD has no negative times, so a trace that begins in the boot counts from there.
            let origin = begin_time.min(0);
            Box::new(Waves::new(output, &channels, origin).map_err(unwritable)?)
        }
        format => Box::new(Rows::new(output, format, channels, craft).map_err(unwritable)?),
    })
}

/// The channels of instructions, messages and accesses, and the tracepoint that feeds each.
fn event_channels(
    craft: &Craft,
    choice: &Choice,
    file: &Arc<TraceFile>,
) -> Result<(Vec<Channel>, Vec<Tracepoint>)> {
    let directory = craft.directory();
    let mut channels = Vec::new();
    let mut tracepoints = Vec::new();
    for id in processors(craft, &choice.instructions)? {
        let targets = vec![
            (id, Interest::Instructions(Addresses::all())),
            (id, Interest::Interrupts),
        ];
        let reaction = file.write_hits(channels.len());
        tracepoints.push(Tracepoint::new("a trace", targets, reaction));
        let address_bits = directory.listings[&id].architecture.address_bits();
        channels.push(Channel {
            name: directory.names[id].clone(),
            carries: Carries::Instructions { address_bits },
        });
    }
    for name in &choice.buses {
        let reaction = file.write_hits(channels.len());
        tracepoints.push(Watched::Messages.tracepoint(craft, name, reaction)?);
        channels.push(Channel {
            name: name.clone(),
            carries: Carries::Messages,
        });
    }
    for name in &choice.accesses {
        let reaction = file.write_hits(channels.len());
        let tracepoint = Watched::Accesses.tracepoint(craft, name, reaction)?;
        channels.push(Channel {
            name: name.clone(),
            carries: accesses_of(craft, &tracepoint),
        });
        tracepoints.push(tracepoint);
    }
    Ok((channels, tracepoints))
}

/// Describes the channel of a tracepoint on accesses: how many bits its addresses and values can
/// have.
fn accesses_of(craft: &Craft, tracepoint: &Tracepoint) -> Carries {
    let has_32_bit_port = |element: ElementId| {
        let mut ports = craft.machine.elements()[element].ports().iter();
        ports.any(|port| matches!(port.carries, PortType::Address { width: 32, .. }))
    };
    let mut targets = tracepoint.targets.iter();
    if targets.any(|(element, _)| has_32_bit_port(*element)) {
        // One access on such a port moves up to eight bytes.
        Carries::Accesses {
            address_bits: 32,
            value_bits: 64,
        }
    } else {
        // A 16-bit processor with expanded memory has 2^20 addresses.
        Carries::Accesses {
            address_bits: 20,
            value_bits: 16,
        }
    }
}

/// A variable that is to feed one channel.
struct TracedVariable {
    input: MonitorInput,
    channel: usize,
    every: Option<Period>,
    file: Arc<TraceFile>,
}

impl TracedVariable {
    /// Writes the variable's present value, and has each new value written.
    fn subscribe(self, craft: &mut Craft, time_zero: Nanos) -> Result<SubscriptionId> {
        let Self {
            input,
            channel,
            every,
            file,
        } = self;
        let write = move |time: Nanos, value: &Value| {
            file.write(|sink| sink.value(channel, time as i64 - time_zero as i64, value))
        };
        let first_value = craft.machine.peek(craft.machine.handle(&input.variable)?);
        write(craft.machine.now(), &first_value)?;

        let last_value = Mutex::new(first_value);
        let write_if_changed = move |time: Nanos, readings: &[Reading]| {
            let value = &readings[0].value;
            let previous = std::mem::replace(&mut *last_value.lock(), value.clone());
            if previous == *value {
                return Ok(());
            }
            write(time, value)
        };
        let trigger = match every {
            Some(period) => Trigger::Period(period),
            None => Trigger::Change,
        };
        let action = Action::Native(Box::new(write_if_changed));
        craft.subscribe(Monitor::new(vec![input], trigger, action))
    }
}
