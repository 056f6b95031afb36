//! Causes: from something that happened, back over the messages that brought it about, to an instruction.

use std::fmt;

use rhai::{Dynamic, Engine};
use serde::Serialize;

use flatsat_base::Result;
use flatsat_base::refuse;
use flatsat_base::time::{Nanos, exact_seconds};
use flatsat_executive::subscriptions::Hit;
use flatsat_executive::with_simulation;
use flatsat_executive::{Simulation, Writer, from_json};
use flatsat_kernel::{Cause, Interest, Occurrence};

/// Messages that are followed back, of which a loop would have any number.
const MAX_HOPS: usize = 16;

/// Where something came from.
pub struct Source {
    /// The instant and the event with which it began.
    pub time: Nanos,
    pub cause: Cause,
    /// The sendings of the messages in between, the last first.
    pub hops: Vec<Hit>,
}

/// Follows a cause at `time` back through history for as long as it is a message.
pub fn follow(simulation: &mut Simulation, time: Nanos, cause: Cause) -> Result<Source> {
    let mut source = Source {
        time,
        cause,
        hops: Vec::new(),
    };
    while let Cause::Arrival { sender, count } = source.cause
        && source.hops.len() < MAX_HOPS
    {
        let mut is_it = |hit: &Hit| matches!(&hit.occurrence, Occurrence::Sent { counts, .. } if counts.contains(&count));
        let sent = simulation.past()?.look_back(
            0..source.time,
            &[(sender, Interest::Messages(None))],
            &[],
            1,
            &mut is_it,
        )?;
        let Some(hit) = sent.into_iter().next() else {
            break;
        };
        (source.time, source.cause) = (hit.time, hit.cause);
        source.hops.push(hit);
    }
    Ok(source)
}

/// A source as scripts and JSON have it.
#[derive(Clone, Default, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Account {
    /// From time zero, of what was to be explained.
    pub nanoseconds: i64,
    /// `instruction`, `processor` (DMA or an interrupt), `timer`, `message`, `input` or `time`.
    pub cause: &'static str,
    /// From time zero, of the cause.
    pub cause_nanoseconds: i64,
    pub element: Option<String>,
    pub address: Option<u32>,
    pub symbol: Option<String>,
    pub file: Option<String>,
    pub line: Option<usize>,
    /// The text of that line.
    pub source: Option<String>,
    /// The messages from the cause on, in words.
    pub messages: Vec<String>,
}

impl Source {
    /// `time` is that of what was to be explained.
    pub fn account(&self, simulation: &Simulation, time: Nanos) -> Result<Account> {
        let directory = simulation.craft.directory();
        let (cause, element, address) = match self.cause {
            Cause::Instruction { processor, address } => {
                ("instruction", Some(processor), Some(address))
            }
            Cause::Processor(processor) => ("processor", Some(processor), None),
            Cause::Timer(element) => ("timer", Some(element), None),
            Cause::Arrival { sender, .. } => ("message", Some(sender), None),
            Cause::Outside => ("input", None, None),
        };
        let place = element
            .and_then(|element| directory.listings.get(&element))
            .zip(address);
        let line = place.and_then(|(listing, address)| listing.line(address));
        Ok(Account {
            nanoseconds: simulation.since_zero(time),
            cause,
            cause_nanoseconds: simulation.since_zero(self.time),
            element: element.map(|element| directory.names[element].clone()),
            address,
            symbol: place.and_then(|(listing, address)| listing.name(address)),
            file: line.map(|line| line.file.display().to_string()),
            line: line.map(|line| line.line),
            source: line.map(|line| line.text.trim().into()),
            messages: self
                .hops
                .iter()
                .rev()
                .map(|hit| format!("at {} s, {hit}", exact_seconds(hit.nanoseconds)))
                .collect(),
        })
    }
}

impl fmt::Display for Account {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let element = self.element.as_deref().unwrap_or_default();
        match (self.cause, self.address) {
            (_, Some(address)) => write!(f, "the instruction of `{element}` at 0x{address:04X}")?,
            ("processor", _) => write!(f, "a cycle of DMA or interrupt of `{element}`")?,
            ("timer", _) => write!(f, "the timer of `{element}`")?,
            ("message", _) => write!(f, "a message from `{element}`")?,
            ("input", _) => {
                f.write_str("an input from outside the craft, such as a poke or an uplink")?
            }
            _ => f.write_str("the passing of time")?,
        }
        self.symbol
            .iter()
            .try_for_each(|symbol| write!(f, " ({symbol})"))?;
        write!(f, ", at {} s", exact_seconds(self.cause_nanoseconds))?;
        if let (Some(file), Some(line), Some(source)) = (&self.file, self.line, &self.source) {
            write!(f, "\n  {file}:{line}: {source}")?;
        }
        self.messages
            .iter()
            .try_for_each(|message| write!(f, "\n  {message}"))
    }
}

/// An account with `text`, and the fields of any hit that it began with.
fn to_script(account: &Account, what: &str, hit: Option<&Hit>) -> Result<Dynamic> {
    let mut map: rhai::Map = from_json(account)?.try_cast().unwrap_or_default();
    let own = hit.map(Hit::to_map).unwrap_or_default();
    map.extend(
        ["by", "value", "old"]
            .map(|name| (name.into(), own.get(name).cloned().unwrap_or_default())),
    );
    map.insert(
        "text".into(),
        format!(
            "at {} s, {what}\nIt came of {account}",
            exact_seconds(account.nanoseconds)
        )
        .into(),
    );
    Ok(map.into())
}

pub(super) fn register(engine: &mut Engine) {
    engine.register_fn("last_write", move |addresses: &str| {
        with_simulation(|simulation| {
            let (time, cause, what, hit) = match simulation.past()?.last_write(addresses)? {
                None => return Ok(Dynamic::UNIT),
                Some(Writer::Poke(time)) => (
                    time,
                    Cause::Outside,
                    format!("`{addresses}` was poked or loaded"),
                    None,
                ),
                Some(Writer::Element(hit)) => (hit.time, hit.cause, hit.to_string(), Some(hit)),
            };
            to_script(
                &follow(simulation, time, cause)?.account(simulation, time)?,
                &what,
                hit.as_ref(),
            )
        })
    });
    engine.register_fn("last_change", move |path: &str| {
        with_simulation(|simulation| {
            let handle = simulation.craft.handle(path)?;
            if simulation.craft.machine.variable(handle).drifts {
                refuse!("`{path}` changes with time itself");
            }
            let Some(flatsat_executive::LastChange { time, cause, value }) =
                simulation.past()?.last_change(handle)?
            else {
                return Ok(Dynamic::UNIT);
            };
            let account = follow(simulation, time, cause)?.account(simulation, time)?;
            to_script(&account, &format!("`{path}` became {value}"), None)
        })
    });
}
