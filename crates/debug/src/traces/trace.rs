//! A trace: what is chosen for it, and the monitors that feed it.

use std::io::{self, ErrorKind};
use std::path::Path;
use std::str::FromStr;
use std::sync::Arc;

use parking_lot::Mutex;

use super::rows::Rows;
use super::waves::Waves;
use super::{Window, open, schedule};
use crate::breakpoints::Watched;
use crate::selection::{Pattern, chosen, processors};
use flatsat_base::files::cannot_write;
use flatsat_base::refuse;
use flatsat_base::time::Period;
use flatsat_base::{Error, Result};
use flatsat_executive::subscriptions::Monitor;
use flatsat_executive::subscriptions::{
    Action, Hit, MonitorInput, Reaction, Reading, SubscriptionId, Tracepoint, Trigger,
};
use flatsat_executive::{Craft, Simulation};
use flatsat_kernel::{Addresses, Interest, Value, Variable};

/// Each is looked at whenever its element changes.
const MAX_VARIABLES: usize = 4_096;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Format {
    Text,
    Csv,
    Vcd,
}

impl FromStr for Format {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let all = [("text", Self::Text), ("csv", Self::Csv), ("vcd", Self::Vcd)];
        let found = all
            .into_iter()
            .find(|(own, _)| own.eq_ignore_ascii_case(name));
        found
            .map(|(_, format)| format)
            .ok_or_else(|| Error::unknown("format", name, all.map(|(own, _)| own)))
    }
}

#[derive(Default)]
pub struct Choice {
    /// Processors.
    pub instructions: Vec<String>,
    /// Buses, ports and elements.
    pub buses: Vec<String>,
    /// Addresses.
    pub accesses: Vec<String>,
    pub variables: Vec<String>,
    /// The period at which to sample the variables, in place of watching them.
    pub every: Option<Period>,
    /// `None` goes by the file's name.
    pub format: Option<Format>,
}

/// One thing that is traced.
pub struct Channel {
    pub name: String,
    pub carries: Carries,
}

pub enum Carries {
    Instructions,
    Messages,
    Accesses,
    Variable(Variable),
}

/// A file that is being written. Times count from time zero, and a channel is a position among those it was given.
pub trait Sink: Send {
    fn hit(&mut self, channel: usize, hit: &Hit) -> io::Result<()>;
    fn value(&mut self, channel: usize, time: i64, value: &Value) -> io::Result<()>;
    fn finish(self: Box<Self>, end: i64) -> io::Result<()>;
}

/// `None` once it is finished or has failed.
#[derive(Clone)]
struct Shared(Arc<Mutex<Option<Box<dyn Sink>>>>, Arc<Path>);

impl Shared {
    fn write(&self, action: impl FnOnce(&mut dyn Sink) -> io::Result<()>) -> Result<()> {
        let mut sink = self.0.lock();
        sink.as_mut()
            .map_or(Ok(()), |sink| action(&mut **sink))
            .map_err(|cause| {
                *sink = None;
                if cause.kind() == ErrorKind::BrokenPipe {
                    Error::new("the reader of the trace has closed its pipe")
                        .with_cause(flatsat_base::ErrorCause::ReaderGone)
                } else {
                    cannot_write(&self.1, &cause)
                }
            })
    }
}

/// The variables and items that `choice` names.
fn variables(craft: &Craft, choice: &Choice) -> Result<Vec<Channel>> {
    let patterns = choice
        .variables
        .iter()
        .map(|text| Pattern::new(craft, text))
        .collect::<Result<Vec<_>>>()?;
    let mut channels = Vec::new();
    for (element, variable) in craft
        .machine
        .elements()
        .iter()
        .flat_map(|it| it.variables().iter().map(move |own| (it, own)))
    {
        let path = format!("{}.{}", element.name, variable.name);
        let is_named = patterns
            .iter()
            .any(|pattern| pattern.is_single() && pattern.choose(&path).is_some());
        let needs_sampling = variable.drifts && choice.every.is_none();
        if is_named && needs_sampling {
            refuse!(
                "`{path}` changes with time itself, so it needs a period at which to sample it: give `every`"
            );
        }
        if needs_sampling || variable.is_contents() && !is_named {
            continue;
        }
        let wanted = patterns
            .iter()
            .filter(|pattern| pattern.is_single() || !variable.is_contents());
        let items = chosen(wanted, &path);
        let items = items
            .ranges()
            .iter()
            .cloned()
            .flatten()
            .take_while(|&item| item < variable.length.unwrap_or(1));
        let name = |item| {
            if variable.length.is_some() {
                format!("{path}[{item}]")
            } else {
                path.clone()
            }
        };
        let channel = |item| Channel {
            name: name(item),
            carries: Carries::Variable(variable.clone()),
        };
        channels.extend(items.take(MAX_VARIABLES + 1).map(channel));
        if channels.len() > MAX_VARIABLES {
            refuse!(
                "a trace is limited to {MAX_VARIABLES} variables: of a memory, choose a range or trace its accesses"
            );
        }
    }
    let is_used = |pattern: &Pattern| {
        channels.iter().any(|it| {
            pattern
                .choose(it.name.split('[').next().unwrap_or_default())
                .is_some()
        })
    };
    let is_memory = |text: &str| {
        craft
            .machine
            .element(text)
            .is_ok_and(|id| craft.machine.elements()[id].memory_size().is_some())
    };
    match patterns
        .iter()
        .zip(&choice.variables)
        .find(|(pattern, text)| !is_used(pattern) || is_memory(text))
    {
        Some((_, text)) => {
            refuse!(
                "`{text}` has nothing that can be traced whole; of a memory, name a range such as `ram.data[0..16]`"
            )
        }
        None => Ok(channels),
    }
}

fn lookouts(
    craft: &Craft,
    choice: &Choice,
    sink: &Shared,
) -> Result<(Vec<Channel>, Vec<Tracepoint>)> {
    let (mut channels, mut lookouts) = (Vec::new(), Vec::new());
    let mut add = |name: &str, carries| {
        let (sink, channel) = (sink.clone(), channels.len());
        channels.push(Channel {
            name: name.into(),
            carries,
        });
        Reaction::Native(Box::new(move |hit| {
            sink.write(|sink| sink.hit(channel, hit))
        }))
    };
    for id in processors(craft, &choice.instructions)? {
        let targets = vec![
            (id, Interest::Instructions(Addresses::all())),
            (id, Interest::Interrupts),
        ];
        lookouts.push(Tracepoint::new(
            "a trace",
            targets,
            add(&craft.machine.elements()[id].name, Carries::Instructions),
        ));
    }
    for name in &choice.buses {
        lookouts.push(Watched::Messages.lookout(craft, name, add(name, Carries::Messages))?);
    }
    for name in &choice.accesses {
        lookouts.push(Watched::Accesses.lookout(craft, name, add(name, Carries::Accesses))?);
    }
    Ok((channels, lookouts))
}

/// Writes a variable's value now, and has each new one written.
fn follow(
    craft: &mut Craft,
    input: MonitorInput,
    every: Option<Period>,
    (sink, channel): (Shared, usize),
    zero: u64,
) -> Result<SubscriptionId> {
    let last = Mutex::new(craft.machine.peek(craft.machine.handle(&input.variable)?));
    sink.write(|sink| {
        sink.value(
            channel,
            craft.machine.now() as i64 - zero as i64,
            &last.lock(),
        )
    })?;
    let write = move |time: u64, readings: &[Reading]| match &readings[0].value {
        value if std::mem::replace(&mut *last.lock(), value.clone()) == *value => Ok(()),
        value => sink.write(|sink| sink.value(channel, time as i64 - zero as i64, value)),
    };
    let trigger = every.map_or(Trigger::Change, Trigger::Period);
    craft.subscribe(Monitor::new(
        vec![input],
        trigger,
        Action::Native(Box::new(write)),
    ))
}

/// Starts a trace, and gives its number.
pub fn trace(
    simulation: &mut Simulation,
    path: &Path,
    choice: &Choice,
    window: Window,
) -> Result<usize> {
    let (craft, sink) = (&simulation.craft, Shared(Arc::default(), path.into()));
    let ((mut channels, lookouts), variables) =
        (lookouts(craft, choice, &sink)?, variables(craft, choice)?);
    let input = |variable: &Channel| MonitorInput::new(craft, &format!("/{}", variable.name));
    let (first_variable, inputs) = (
        channels.len(),
        variables.iter().map(input).collect::<Result<Vec<_>>>()?,
    );
    channels.extend(variables);
    if channels.is_empty() {
        refuse!("a trace needs instructions, buses, accesses or variables to show");
    }
    let (by_name, from) = (
        path.extension().and_then(|it| it.to_str()?.parse().ok()),
        window.begin.unwrap_or(0),
    );
    let writer: io::Result<Box<dyn Sink>> = match choice.format.or(by_name).unwrap_or(Format::Text)
    {
        Format::Vcd => Waves::new(open(path)?, &channels, from.min(0)).map(|it| Box::new(it) as _),
        format => Rows::new(open(path)?, format, channels, craft).map(|it| Box::new(it) as _),
    };
    *sink.0.lock() = Some(writer.map_err(|cause| cannot_write(path, &cause))?);

    let (own, finisher, finished, every) = (
        simulation.time_zero().clone(),
        simulation.time_zero().clone(),
        sink.clone(),
        choice.every,
    );
    let begin = move |craft: &mut Craft| {
        let zero = own.get();
        let mut ids = Vec::new();
        for lookout in lookouts {
            ids.push(craft.subscribe(lookout)?);
        }
        for (channel, input) in (first_variable..).zip(inputs) {
            ids.push(follow(craft, input, every, (sink.clone(), channel), zero)?);
        }
        Ok(ids)
    };
    let finish = move |craft: &mut Craft| {
        finished.0.lock().take().map_or(Ok(()), |sink| {
            sink.finish(finisher.since(craft.machine.now()))
        })
    };
    schedule(
        simulation,
        path,
        Window {
            begin: Some(from),
            ..window
        },
        Box::new(begin),
        Box::new(finish),
    )
}
