//! Finds why something happened, and has the script functions `last_write` and `last_change`.
//!
//! The kernel gives everything that it records a [`Cause`]: an instruction, a timer, the arrival of
//! a message, or an input from outside. A message has a cause in its turn. So following the messages
//! back through history leads from a change in a device to the instruction that commanded it.
//!
//! *History* is the record of snapshots and inputs from which the craft's past can be run again. A
//! *hit* is the record of one watched event, such as an instruction, a write or a message. *Time
//! zero* is the instant at which the sequence starts, after the craft's boot.

use std::fmt;

use flatsat_base::time::{Nanos, exact_seconds};
use flatsat_base::{Result, refuse};
use flatsat_executive::subscriptions::Hit;
use flatsat_executive::{GivenInput, InputSource, Simulation, Writer, from_json, with_simulation};
use flatsat_kernel::{Cause, ElementId, Handle, Input, Interest, Machine, Occurrence, Value};
use rhai::{Dynamic, Engine, Map};
use serde::Serialize;

/// The most messages that are followed back. Without a limit, two elements that keep answering each
/// other would be followed to the start of history.
const MAX_MESSAGES: usize = 16;

/// The first cause of something, and the messages by which that cause reached it.
pub struct Origin {
    /// When the first cause happened, in the machine's time. That counts from the start of the
    /// boot, and not from time zero.
    pub time: Nanos,
    pub cause: Cause,
    /// The sending of each message in between, the latest first.
    messages: Vec<Hit>,
    /// Which input it was, if the first cause came from outside the craft.
    input: Option<GivenInput>,
}

impl Origin {
    /// An origin that is one input from outside the craft. `None` is for one that is not known.
    pub fn of_input(time: Nanos, input: Option<GivenInput>) -> Self {
        Self {
            time,
            cause: Cause::Outside,
            messages: Vec::new(),
            input,
        }
    }

    /// The origin of a variable's present value, which an input gave it at `time`.
    pub fn of_value(simulation: &mut Simulation, time: Nanos, variable: Handle) -> Result<Self> {
        let value = simulation.craft.machine.peek(variable);
        let has_value = |machine: &Machine| machine.peek(variable) == value;
        match simulation.past()?.input_behind(time, has_value)? {
            Some(input) => Ok(Self::of_input(time, Some(input))),
            None => Self::of_only_input(simulation, time),
        }
    }

    /// The origin of something that came from outside at `time`. It names the input if that instant
    /// had only one.
    pub fn of_only_input(simulation: &mut Simulation, time: Nanos) -> Result<Self> {
        let input = simulation.past()?.only_input_at(time);
        Ok(Self::of_input(time, input))
    }

    /// Follows a cause at `time` back through history, for as long as the cause is a message.
    pub fn find(simulation: &mut Simulation, time: Nanos, cause: Cause) -> Result<Self> {
        let mut origin = Self {
            time,
            cause,
            messages: Vec::new(),
            input: None,
        };
        while let Cause::Arrival { sender, count } = origin.cause
            && origin.messages.len() < MAX_MESSAGES
            && let Some(sending) = find_sending(simulation, origin.time, sender, count)?
        {
            origin.time = sending.time;
            origin.cause = sending.cause;
            origin.messages.push(sending);
            if origin.cause == Cause::Outside {
                let has_sent = |machine: &Machine| machine.messages_sent(sender) > count;
                origin.input = simulation.past()?.input_behind(origin.time, has_sent)?;
            }
        }
        Ok(origin)
    }

    /// Describes the origin with the names of elements and symbols, and with source lines.
    /// `effect_time` is when the thing to be explained happened, in the machine's time.
    pub fn explain(&self, simulation: &Simulation, effect_time: Nanos) -> Explanation {
        let (kind, element) = match self.cause {
            Cause::Instruction { processor, .. } => (CauseKind::Instruction, Some(processor)),
            Cause::Processor(processor) => (CauseKind::Processor, Some(processor)),
            Cause::Timer(element) => (CauseKind::Timer, Some(element)),
            Cause::Arrival { sender, .. } => (CauseKind::Message, Some(sender)),
            Cause::Outside => (CauseKind::Input, None),
        };
        let directory = simulation.craft.directory();
        let mut explanation = Explanation::new(kind, simulation.since_zero(effect_time));
        explanation.cause_nanoseconds = simulation.since_zero(self.time);
        explanation.element = element.map(|element| directory.names[element].clone());

        if let Cause::Instruction { processor, address } = self.cause {
            explanation.address = Some(address);
            let listing = directory.listings.get(&processor);
            explanation.symbol = listing.and_then(|listing| listing.name(address));
            if let Some(source) = listing.and_then(|listing| listing.line(address)) {
                explanation.file = Some(source.file.display().to_string());
                explanation.line = Some(source.line);
                explanation.source = Some(source.text.trim().into());
            }
        }
        if let Some(given) = &self.input {
            explanation.input = Some(describe_input(&simulation.craft.machine, given));
        }
        for sending in self.messages.iter().rev() {
            let seconds = exact_seconds(sending.nanoseconds);
            let words = format!("at {seconds} s, {sending}");
            explanation.messages.push(words);
        }
        explanation
    }
}

/// Says who gave an input and what it did, as in "the fault `gyro.off`, which set ... to false".
fn describe_input(machine: &Machine, given: &GivenInput) -> String {
    let giver = match &given.source {
        InputSource::Script => "a script".into(),
        InputSource::Event(None) => "a script's event".into(),
        InputSource::Event(Some(location)) => {
            format!("the event of {}:{}", location.file.display(), location.line)
        }
        InputSource::Fault(fault) => format!("the fault `{fault}`"),
        InputSource::Peer => "another program".into(),
        InputSource::Sequence => "the delivery of the sequence's commands".into(),
    };
    let action = match &given.input {
        Input::Poke(handle, Value::List(items)) => {
            format!(
                "set {} items of `{}`",
                items.len(),
                machine.path_of(*handle)
            )
        }
        Input::Poke(handle, value) => format!("set `{}` to {value}", machine.path_of(*handle)),
        Input::Inject(port, _) => format!("injected a message into `{}`", machine.path(*port)),
        Input::Reset(element) => format!("reset `{}`", machine.elements()[*element].name),
        Input::StickBit(memory, stuck) => {
            let name = &machine.elements()[*memory].name;
            format!("stuck bit {} in `{name}`", stuck.bit)
        }
        Input::ReleaseBit(memory, bit, _) => {
            format!("freed bit {bit} in `{}`", machine.elements()[*memory].name)
        }
    };
    format!("{giver}, which {action}")
}

/// Searches history, backwards from `before`, for the sending of one message. `number` is the
/// serial number of that message among those of `sender`.
fn find_sending(
    simulation: &mut Simulation,
    before: Nanos,
    sender: ElementId,
    number: u64,
) -> Result<Option<Hit>> {
    let mut is_that_message = |hit: &Hit| match &hit.occurrence {
        Occurrence::Sent { counts, .. } => counts.contains(&number),
        _ => false,
    };
    let any_port = None;
    let targets = [(sender, Interest::Messages(any_port))];
    let mut past = simulation.past()?;
    // One hit is wanted, with the values of no variables.
    let sendings = past.look_back(0..before, &targets, &[], 1, &mut is_that_message)?;
    Ok(sendings.into_iter().next())
}

/// What sort of thing a cause is.
#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum CauseKind {
    Instruction,
    /// A processor's cycle of DMA, or its taking of an interrupt.
    Processor,
    Timer,
    /// A message whose sending could not be found, or was too many messages back.
    Message,
    /// Something from outside the craft, such as a poke or an uplink.
    Input,
    /// Nothing happened, but time passed.
    Time,
    /// The expression that `flatsat hunt` searches for was true from the start.
    Start,
}

/// Why something happened.
#[derive(Clone, Serialize)]
#[cfg_attr(
    feature = "schema",
    derive(schemars::JsonSchema),
    schemars(rename = "Account")
)]
pub struct Explanation {
    /// When the thing happened that is explained, counted from time zero.
    pub nanoseconds: i64,
    /// `instruction`, `processor` (DMA or an interrupt), `timer`, `message`, `input`, `time`, or
    /// `start` if a hunt's expression was true already.
    #[cfg_attr(feature = "schema", schemars(with = "String"))]
    pub cause: CauseKind,
    /// When the cause happened, counted from time zero.
    pub cause_nanoseconds: i64,
    /// The element in which the cause happened.
    pub element: Option<String>,
    /// The instruction's address, if the cause is an instruction.
    pub address: Option<u32>,
    /// That address as `LABEL` or `LABEL+3`.
    pub symbol: Option<String>,
    /// The instruction's source file.
    pub file: Option<String>,
    /// The instruction's line in that file.
    pub line: Option<usize>,
    /// The text of that line.
    pub source: Option<String>,
    /// If the cause is an input: the fault, event or sequence that gave it and what it did, in words.
    pub input: Option<String>,
    /// The messages that led from the cause to its effect, in words.
    pub messages: Vec<String>,
}

impl Explanation {
    /// An explanation that names no element, and whose cause comes at the instant of its effect.
    pub fn new(cause: CauseKind, nanoseconds: i64) -> Self {
        Self {
            nanoseconds,
            cause,
            cause_nanoseconds: nanoseconds,
            element: None,
            address: None,
            symbol: None,
            file: None,
            line: None,
            source: None,
            input: None,
            messages: Vec::new(),
        }
    }
}

/// Writes the cause as a phrase, such as "the timer of `clock`, at 2 s". Reports put it after the
/// words "It came of".
impl fmt::Display for Explanation {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let element = self.element.as_deref().unwrap_or_default();
        match self.cause {
            CauseKind::Instruction => write!(out, "the instruction of `{element}`")?,
            CauseKind::Processor => write!(out, "a cycle of DMA or interrupt of `{element}`")?,
            CauseKind::Timer => write!(out, "the timer of `{element}`")?,
            CauseKind::Message => write!(out, "a message from `{element}`")?,
            CauseKind::Input => {
                let unknown = "an input from outside the craft, such as a poke or an uplink";
                out.write_str(self.input.as_deref().unwrap_or(unknown))?;
            }
            CauseKind::Time | CauseKind::Start => out.write_str("the passing of time")?,
        }
        if let Some(address) = self.address {
            write!(out, " at 0x{address:04X}")?;
        }
        if let Some(symbol) = &self.symbol {
            write!(out, " ({symbol})")?;
        }
        write!(out, ", at {} s", exact_seconds(self.cause_nanoseconds))?;
        if let (Some(file), Some(line), Some(source)) = (&self.file, self.line, &self.source) {
            write!(out, "\n  {file}:{line}: {source}")?;
        }
        for message in &self.messages {
            write!(out, "\n  {message}")?;
        }
        Ok(())
    }
}

pub(super) fn register(engine: &mut Engine) {
    engine.register_fn("last_write", |addresses: &str| {
        with_simulation(|simulation| last_write(simulation, addresses))
    });
    engine.register_fn("last_change", |path: &str| {
        with_simulation(|simulation| last_change(simulation, path))
    });
}

fn last_write(simulation: &mut Simulation, addresses: &str) -> Result<Dynamic> {
    match simulation.past()?.last_write(addresses)? {
        None => Ok(Dynamic::UNIT),
        Some(Writer::Poke(time)) => {
            let effect = format!("`{addresses}` was poked or loaded");
            // A single address also serves as a variable's path.
            let origin = match simulation.craft.handle(addresses) {
                Ok(variable) => Origin::of_value(simulation, time, variable)?,
                Err(_) => Origin::of_input(time, None),
            };
            Ok(explain_to_script(simulation, time, &origin, &effect)?.into())
        }
        Some(Writer::Element(write)) => {
            let effect = write.to_string();
            let origin = Origin::find(simulation, write.time, write.cause)?;
            let mut fields = explain_to_script(simulation, write.time, &origin, &effect)?;
            let mut fields_of_write = write.to_map();
            fields_of_write.retain(|name, _| WRITE_FIELDS.contains(&name.as_str()));
            fields.extend(fields_of_write);
            Ok(fields.into())
        }
    }
}

fn last_change(simulation: &mut Simulation, path: &str) -> Result<Dynamic> {
    let handle = simulation.craft.handle(path)?;
    if simulation.craft.machine.variable(handle).drifts {
        refuse!("`{path}` changes with time itself");
    }
    let Some(change) = simulation.past()?.last_change(handle)? else {
        return Ok(Dynamic::UNIT);
    };
    let effect = format!("`{path}` became {}", change.value);
    let origin = match change.cause {
        Cause::Outside => Origin::of_value(simulation, change.time, handle)?,
        cause => Origin::find(simulation, change.time, cause)?,
    };
    Ok(explain_to_script(simulation, change.time, &origin, &effect)?.into())
}

/// The fields of a hit that `last_write` passes on. In any other explanation they are `()`.
const WRITE_FIELDS: [&str; 3] = ["by", "value", "old"];

/// Explains something that happened at `time`, as a map for a script. The map has the fields of an
/// [`Explanation`], and a `text` that begins with the words of `effect`.
fn explain_to_script(
    simulation: &Simulation,
    time: Nanos,
    origin: &Origin,
    effect: &str,
) -> Result<Map> {
    let explanation = origin.explain(simulation, time);
    let mut fields: Map = from_json(&explanation)?.try_cast().unwrap_or_default();
    for name in WRITE_FIELDS {
        fields.insert(name.into(), Dynamic::UNIT);
    }
    let seconds = exact_seconds(explanation.nanoseconds);
    let text = format!("at {seconds} s, {effect}\nIt came of {explanation}");
    fields.insert("text".into(), text.into());
    Ok(fields)
}
