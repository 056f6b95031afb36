//! A hit: an instruction, interrupt, access or message that a tracepoint has seen.
//!
//! A script reads a hit's fields as `hit.address` and the like, and prints it as a sentence.
//!
//! A *tracepoint* watches for such things as the craft runs, and a breakpoint is one that stops the
//! craft. A processor's *listing* maps its addresses to symbols and source lines. An *announcement*
//! is a bus's notice that it has carried a whole message.

use std::fmt;
use std::sync::Arc;

use flatsat_base::time::Nanos;
use flatsat_base::{Error, Result};
use flatsat_elements::bus_protocol::{BusProtocol, Traffic};
use flatsat_kernel::{Cause, ElementId, Occurrence, PortId, ProbeRecord, Record, Value};
use rhai::{Dynamic, Engine, INT, Map};

use super::SubscriptionId;
use crate::scripted::from_message;
use crate::scripting::convert::from_value;
use crate::scripting::throwing;
use crate::symbols::{Directory, Listing};

/// The fields that a script may ask any hit for. One that does not apply to the hit is `()`. The
/// last five are those that buses commonly have, and a bus's protocol may add more.
const FIELDS: [&str; 22] = [
    "kind",
    "nanoseconds",
    "element",
    "monitor",
    "address",
    "processor_address",
    "value",
    "old",
    "by",
    "processor",
    "instruction",
    "symbol",
    "source",
    "number",
    "port",
    "message",
    "interrupts",
    "channel",
    "errors",
    "words",
    "terminal",
    "subaddress",
];

/// Something that a tracepoint has seen happen.
#[derive(Clone)]
pub struct Hit {
    /// The breakpoint or monitor that saw it.
    pub subscription: Option<SubscriptionId>,
    /// The instant, counted from the craft's creation.
    pub time: Nanos,
    /// The instant, counted from time zero, which is the start of the sequence if one is flown.
    pub nanoseconds: i64,
    /// The processor, memory, device or bus that was watched.
    pub element: ElementId,
    /// The instruction, timer or arrival that led to it.
    pub cause: Cause,
    /// What happened.
    pub occurrence: Occurrence,
    /// The values of the variables that the tracepoint shows. A value is `None` if its variable is
    /// in another cell, a group of elements that runs apart from the watched one. On a bus, the
    /// variables of its protocol come first.
    pub values: Vec<Option<Value>>,
    /// For a tracepoint that counts interrupts: how many were taken since its last occurrence.
    pub interrupts: Option<u32>,
    /// The names with which the hit is described.
    pub directory: Arc<Directory>,
}

pub(super) fn register(engine: &mut Engine) {
    engine
        .register_type_with_name::<Hit>("Hit")
        .register_fn("to_map", |hit: &mut Hit| hit.to_map())
        .register_fn("to_string", |hit: &mut Hit| hit.to_string())
        .register_fn("to_debug", |hit: &mut Hit| hit.to_string())
        .register_indexer_get(|hit: &mut Hit, name: &str| throwing(|| hit.field_or_unit(name)));
}

impl Hit {
    /// Makes a hit from an entry of the kernel's log. `zero` is the machine's time at time zero.
    pub fn new(
        subscription: Option<SubscriptionId>,
        record: &Record,
        probe_record: &ProbeRecord,
        directory: &Arc<Directory>,
        zero: Nanos,
    ) -> Self {
        Self {
            subscription,
            time: record.time,
            nanoseconds: record.time as i64 - zero as i64,
            element: record.element,
            cause: record.cause,
            occurrence: probe_record.occurrence.clone(),
            values: probe_record.values.clone(),
            interrupts: None,
            directory: directory.clone(),
        }
    }

    /// Where a breakpoint leaves the craft: just before an instruction, and just after anything
    /// else.
    pub fn stop_instant(&self) -> Nanos {
        match self.occurrence {
            Occurrence::Instruction { .. } => self.time,
            _ => self.time + 1,
        }
    }

    /// The processor whose work led to the hit.
    pub fn processor(&self) -> Option<ElementId> {
        match self.cause {
            Cause::Instruction { processor, .. } | Cause::Processor(processor) => Some(processor),
            _ => None,
        }
    }

    /// The instruction that led to the hit, as its processor's listing and its address.
    pub fn instruction(&self) -> Option<(&Listing, u32)> {
        let Cause::Instruction { processor, address } = self.cause else {
            return None;
        };
        Some((self.directory.listings.get(&processor)?, address))
    }

    /// The word for what happened, as scripts and traces have it.
    pub fn kind(&self) -> &'static str {
        match self.occurrence {
            Occurrence::Instruction { .. } => "instruction",
            Occurrence::Interrupt { .. } => "interrupt",
            Occurrence::Read { .. } => "read",
            Occurrence::Write { .. } => "write",
            Occurrence::Sent { .. } => "sent",
            Occurrence::Arrived { .. } => "arrived",
            Occurrence::Announcement => "bus",
        }
    }

    /// What a message holds, as text. On a bus with several channels, its channel comes first.
    pub fn message(&self) -> Option<String> {
        if let Occurrence::Sent { message, .. } | Occurrence::Arrived { message, .. } =
            &self.occurrence
        {
            return Some(message.to_string());
        }
        let (protocol, traffic) = self.bus_traffic()?;
        let contents = protocol.contents(&traffic)?;
        match protocol.channel(&traffic) {
            Some(channel) => Some(format!("{channel}: {contents}")),
            None => Some(contents),
        }
    }

    /// All the fields that apply to the hit.
    pub fn to_map(&self) -> Map {
        let mut map = Map::new();
        for name in Self::field_names(&self.directory) {
            if let Some(value) = self.field(name) {
                map.insert(name.into(), value);
            }
        }
        map
    }

    /// The message that a bus has announced, and the protocol that reads it.
    fn bus_traffic(&self) -> Option<(&dyn BusProtocol, Traffic<'_>)> {
        if self.occurrence != Occurrence::Announcement {
            return None;
        }
        let protocol = self.directory.protocols.get(&self.element)?;
        let values = self.values.iter().take(protocol.variables().len());
        let traffic = Traffic {
            occurrence: &self.occurrence,
            values: values.flatten().collect(),
        };
        Some((protocol.as_ref(), traffic))
    }

    /// The common fields, and those of the protocol of any bus in the craft.
    pub fn field_names(directory: &Directory) -> Vec<&'static str> {
        let mut names = FIELDS.to_vec();
        for protocol in directory.protocols.values() {
            for name in protocol.field_names() {
                if !names.contains(name) {
                    names.push(name);
                }
            }
        }
        names
    }

    fn field_or_unit(&self, name: &str) -> Result<Dynamic> {
        if let Some(value) = self.field(name) {
            return Ok(value);
        }
        let field_names = || Self::field_names(&self.directory);
        if FIELDS.contains(&name) || field_names().contains(&name) {
            return Ok(Dynamic::UNIT);
        }
        Err(Error::unknown("field", name, field_names()))
    }

    fn field(&self, name: &str) -> Option<Dynamic> {
        match name {
            "kind" => Some(self.kind().into()),
            "nanoseconds" => Some(self.nanoseconds.into()),
            "element" => Some(self.name_of(self.element).into()),
            "monitor" => Some((self.subscription? as INT).into()),
            "interrupts" => Some(INT::from(self.interrupts?).into()),
            "processor" => Some(self.name_of(self.processor()?).into()),
            "instruction" => {
                let (_, address) = self.instruction()?;
                Some(INT::from(address).into())
            }
            "symbol" => {
                let (listing, address) = self.instruction()?;
                Some(listing.name(address)?.into())
            }
            "source" => {
                let (listing, address) = self.instruction()?;
                Some(listing.line(address)?.to_string().into())
            }
            _ => self.occurrence_field(name),
        }
    }

    /// A field that only some kinds of hit have.
    fn occurrence_field(&self, name: &str) -> Option<Dynamic> {
        use Occurrence::{Announcement, Arrived, Instruction, Interrupt, Read, Sent, Write};
        Some(match (name, &self.occurrence) {
            (
                "address",
                Instruction { address, .. }
                | Interrupt { address, .. }
                | Read { address, .. }
                | Write { address, .. },
            ) => INT::from(*address).into(),
            ("processor_address", Read { address, .. } | Write { address, .. }) => {
                let directory = &self.directory;
                let (_, seen) =
                    directory.seen_by_processor(self.element, *address, self.processor())?;
                INT::from(seen).into()
            }
            ("value", Read { value, .. } | Write { value, .. }) => from_value((*value).into()),
            ("old", Write { old, .. }) => from_value((*old)?.into()),
            ("by", Read { by, .. } | Write { by, .. }) => self.name_of(*by).into(),
            ("number", Interrupt { number, .. }) => INT::from(*number).into(),
            ("port", Sent { port, .. } | Arrived { port, .. }) => self.port_path(*port).into(),
            ("message", Sent { message, .. } | Arrived { message, .. }) => {
                from_message(message.clone())
            }
            (_, Announcement) => {
                let (protocol, traffic) = self.bus_traffic()?;
                from_value(protocol.field(&traffic, name)?)
            }
            _ => return None,
        })
    }

    fn name_of(&self, element: ElementId) -> &str {
        &self.directory.names[element]
    }

    fn port_path(&self, port: PortId) -> String {
        let port = &self.directory.ports[self.element][port];
        format!("{}.{port}", self.name_of(self.element))
    }

    /// An address of the watched processor, with its symbol and source line.
    fn describe_address(&self, address: u32) -> String {
        match self.directory.listings.get(&self.element) {
            Some(listing) => listing.describe(address),
            None => format!("0x{address:04X}"),
        }
    }

    /// One of the watched element's own addresses, as the processor sees it.
    fn describe_accessed(&self, own_address: u32) -> String {
        self.directory
            .describe_own_address(self.element, own_address, self.processor())
    }

    /// Says which instruction or other event made `actor` do what it did.
    fn write_cause(&self, f: &mut fmt::Formatter<'_>, actor: ElementId) -> fmt::Result {
        let Some(processor) = self.processor() else {
            if let Cause::Arrival { sender, .. } = self.cause {
                write!(f, ", on a message from `{}`", self.name_of(sender))?;
            }
            return Ok(());
        };
        let Some((listing, address)) = self.instruction() else {
            return f.write_str(", in a cycle of DMA or interrupt");
        };
        let location = listing.describe(address);
        if processor == actor {
            write!(f, ", in the instruction at {location}")
        } else {
            let processor = self.name_of(processor);
            write!(f, ", for the instruction of `{processor}` at {location}")
        }
    }
}

impl fmt::Display for Hit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let element = self.name_of(self.element);
        match &self.occurrence {
            Occurrence::Instruction { address, .. } => {
                write!(f, "`{element}` is at {}", self.describe_address(*address))
            }
            Occurrence::Interrupt { number, address } => {
                let location = self.describe_address(*address);
                write!(f, "`{element}` took interrupt {number} at {location}")
            }
            Occurrence::Read {
                by, address, value, ..
            } => {
                let reader = self.name_of(*by);
                let address = self.describe_accessed(*address);
                write!(
                    f,
                    "`{reader}` read 0x{value:02X} from `{element}` at {address}"
                )?;
                self.write_cause(f, *by)
            }
            Occurrence::Write {
                by,
                address,
                value,
                old,
                ..
            } => {
                write!(f, "`{}` wrote 0x{value:02X}", self.name_of(*by))?;
                if let Some(old) = old {
                    write!(f, " over 0x{old:02X}")?;
                }
                write!(f, " to `{element}` at {}", self.describe_accessed(*address))?;
                self.write_cause(f, *by)
            }
            Occurrence::Sent { port, message, .. } => {
                write!(f, "`{}` sent {message}", self.port_path(*port))?;
                self.write_cause(f, self.element)
            }
            Occurrence::Arrived { port, message } => {
                write!(f, "`{}` received {message}", self.port_path(*port))
            }
            Occurrence::Announcement => {
                write!(f, "`{element}` carried")?;
                let Some((protocol, traffic)) = self.bus_traffic() else {
                    return Ok(());
                };
                if let Some(channel) = protocol.channel(&traffic) {
                    write!(f, " on {channel}:")?;
                }
                write!(f, " {}", protocol.contents(&traffic).unwrap_or_default())
            }
        }
    }
}
