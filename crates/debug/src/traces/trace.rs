//! A trace: what is chosen for it, and the monitors that feed it.

use std::io::{self, ErrorKind};
use std::path::Path;
use std::str::FromStr;
use std::sync::Arc;

use parking_lot::Mutex;

use super::rows::Rows;
use super::waves::Waves;
use super::{READER_GONE, Window, open, schedule};
use crate::breakpoints::Watched;
use crate::selection::{Pattern, chosen, processors};
use flatsat_base::files::cannot_write;
use flatsat_base::refuse;
use flatsat_base::time::Period;
use flatsat_base::{Error, Result};
use flatsat_executive::monitors::{
    Action, Hit, Input, Lookout, MonitorId, Reaction, Reading, Trigger,
};
use flatsat_executive::{Host, World};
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
    /// 1553 buses, ports and elements.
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
                    Error::new(READER_GONE)
                } else {
                    cannot_write(&self.1, &cause)
                }
            })
    }
}

/// The variables and items that `choice` names.
fn variables(world: &World, choice: &Choice) -> Result<Vec<Channel>> {
    let patterns = choice
        .variables
        .iter()
        .map(|text| Pattern::new(world, text))
        .collect::<Result<Vec<_>>>()?;
    let mut channels = Vec::new();
    for (element, variable) in world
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
        world
            .machine
            .element(text)
            .is_ok_and(|id| world.machine.elements()[id].memory_size().is_some())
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

fn lookouts(world: &World, choice: &Choice, sink: &Shared) -> Result<(Vec<Channel>, Vec<Lookout>)> {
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
    for id in processors(world, &choice.instructions)? {
        let targets = vec![
            (id, Interest::Instructions(Addresses::all())),
            (id, Interest::Interrupts),
        ];
        lookouts.push(Lookout::new(
            "a trace",
            targets,
            add(&world.machine.elements()[id].name, Carries::Instructions),
        ));
    }
    for name in &choice.buses {
        lookouts.push(Watched::Messages.lookout(world, name, add(name, Carries::Messages))?);
    }
    for name in &choice.accesses {
        lookouts.push(Watched::Accesses.lookout(world, name, add(name, Carries::Accesses))?);
    }
    Ok((channels, lookouts))
}

/// Writes a variable's value now, and has each new one written.
fn follow(
    world: &mut World,
    input: Input,
    every: Option<Period>,
    (sink, channel): (Shared, usize),
    zero: u64,
) -> Result<MonitorId> {
    let last = Mutex::new(world.machine.peek(world.machine.handle(&input.variable)?));
    sink.write(|sink| {
        sink.value(
            channel,
            world.machine.now() as i64 - zero as i64,
            &last.lock(),
        )
    })?;
    let write = move |time: u64, readings: &[Reading]| match &readings[0].value {
        value if std::mem::replace(&mut *last.lock(), value.clone()) == *value => Ok(()),
        value => sink.write(|sink| sink.value(channel, time as i64 - zero as i64, value)),
    };
    let trigger = every.map_or(Trigger::Change, Trigger::Period);
    world.monitors.add(
        &mut world.machine,
        vec![input],
        trigger,
        Action::Native(Box::new(write)),
    )
}

/// Starts a trace, and gives its number.
pub fn trace(host: &Arc<Host>, path: &Path, choice: &Choice, window: Window) -> Result<usize> {
    let (world, sink) = (host.world()?, Shared(Arc::default(), path.into()));
    let ((mut channels, lookouts), variables) =
        (lookouts(&world, choice, &sink)?, variables(&world, choice)?);
    let input = |variable: &Channel| Input::new(&world, &format!("/{}", variable.name));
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
        format => Rows::new(open(path)?, format, channels, &world).map(|it| Box::new(it) as _),
    };
    *sink.0.lock() = Some(writer.map_err(|cause| cannot_write(path, &cause))?);
    drop(world);

    let (own, finisher, finished, every) = (
        Arc::downgrade(host),
        host.clone(),
        sink.clone(),
        choice.every,
    );
    let begin = move |world: &mut World| {
        let zero = own.upgrade().map_or(0, |host| host.zero());
        let mut ids = Vec::new();
        for lookout in lookouts {
            ids.push(world.monitors.add_lookout(&mut world.machine, lookout)?);
        }
        for (channel, input) in (first_variable..).zip(inputs) {
            ids.push(follow(world, input, every, (sink.clone(), channel), zero)?);
        }
        Ok(ids)
    };
    let finish = move |world: &mut World| {
        finished.0.lock().take().map_or(Ok(()), |sink| {
            sink.finish(finisher.since_zero(world.machine.now()))
        })
    };
    schedule(
        host,
        path,
        Window {
            begin: Some(from),
            ..window
        },
        Box::new(begin),
        Box::new(finish),
    )
}
