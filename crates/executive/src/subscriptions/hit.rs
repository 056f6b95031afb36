//! A hit: an instruction, interrupt, access or message that a lookout has seen.

use std::fmt;
use std::sync::Arc;

use rhai::{Array, Dynamic, Engine, INT, Map};

use super::SubscriptionId;
use crate::scripted::from_message;
use crate::scripting::convert::from_value;
use crate::scripting::throwing;
use crate::symbols::{Directory, Listing};
use flatsat_base::Error;
use flatsat_base::time::Nanos;
use flatsat_elements::mil1553::bus::ERROR_NAMES;
use flatsat_kernel::{Cause, ElementId, Occurrence, PortId, ProbeRecord, Record, Value};

/// The variables of a 1553 bus with which a hit on it begins.
pub const BUS_VARIABLES: [&str; 4] = ["channel", "errors", "length", "words"];

const FIELDS: [&str; 20] = [
    "kind",
    "nanoseconds",
    "element",
    "monitor",
    "address",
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
    "channel",
    "errors",
    "words",
    "terminal",
    "subaddress",
];

#[derive(Clone)]
pub struct Hit {
    /// The breakpoint or monitor that saw it.
    pub subscription: Option<SubscriptionId>,
    /// On the machine's time.
    pub time: Nanos,
    /// From time zero.
    pub nanoseconds: i64,
    /// The processor, memory or device that was watched.
    pub element: ElementId,
    pub cause: Cause,
    pub occurrence: Occurrence,
    /// Those of the variables that were asked for; `None` for one of another cell.
    pub values: Vec<Option<Value>>,
    pub directory: Arc<Directory>,
}

pub(super) fn register(engine: &mut Engine) {
    engine
        .register_type_with_name::<Hit>("Hit")
        .register_fn("to_map", |hit: &mut Hit| hit.to_map());
    engine.register_indexer_get(|hit: &mut Hit, name: &str| {
        throwing(|| {
            let absent = || {
                FIELDS
                    .contains(&name)
                    .then_some(Dynamic::UNIT)
                    .ok_or_else(|| Error::unknown("field", name, FIELDS))
            };
            hit.field(name).map_or_else(absent, Ok)
        })
    });
    for name in ["to_string", "to_debug"] {
        engine.register_fn(name, |hit: &mut Hit| hit.to_string());
    }
}

impl Hit {
    pub fn new(
        subscription: Option<SubscriptionId>,
        record: &Record,
        sight: &ProbeRecord,
        directory: &Arc<Directory>,
        zero: Nanos,
    ) -> Self {
        Self {
            subscription,
            time: record.time,
            nanoseconds: record.time as i64 - zero as i64,
            element: record.element,
            cause: record.cause,
            occurrence: sight.occurrence.clone(),
            values: sight.values.clone(),
            directory: directory.clone(),
        }
    }

    /// Where a breakpoint leaves the craft: just before an instruction, and just after anything else.
    pub fn stop_instant(&self) -> Nanos {
        self.time + u64::from(!matches!(self.occurrence, Occurrence::Instruction { .. }))
    }

    /// The processor whose work it came of.
    pub fn processor(&self) -> Option<ElementId> {
        match self.cause {
            Cause::Instruction { processor, .. } | Cause::Processor(processor) => Some(processor),
            _ => None,
        }
    }

    /// The listing and the address of the instruction that it came of.
    pub fn instruction(&self) -> Option<(&Listing, u32)> {
        let Cause::Instruction { processor, address } = self.cause else {
            return None;
        };
        Some((self.directory.listings.get(&processor)?, address))
    }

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

    /// The words of a message on a 1553 bus.
    pub fn words(&self) -> Option<Vec<u16>> {
        let (Occurrence::Announcement, [_, _, Some(length), Some(Value::List(words)), ..]) =
            (&self.occurrence, &self.values[..])
        else {
            return None;
        };
        Some(
            words
                .iter()
                .take(length.integer() as usize)
                .map(|word| word.integer() as u16)
                .collect(),
        )
    }

    /// What a message holds, as text. For a 1553 bus that is its channel, its words and any errors.
    pub fn message(&self) -> Option<String> {
        if let Occurrence::Sent { message, .. } | Occurrence::Arrived { message, .. } =
            &self.occurrence
        {
            return Some(message.to_string());
        }
        let (words, [Some(channel), Some(errors), ..]) = (self.words()?, &self.values[..]) else {
            return None;
        };
        let errors = (0..)
            .zip(ERROR_NAMES)
            .filter(|(bit, _)| errors.integer() >> bit & 1 != 0)
            .map(|(_, it)| it.into());
        let parts = words.iter().map(|word| format!("{word:04X}")).chain(errors);
        Some(format!("{channel}: {}", Vec::from_iter(parts).join(" ")))
    }

    fn name(&self, element: ElementId) -> &str {
        &self.directory.names[element]
    }

    fn port(&self, port: PortId) -> String {
        format!(
            "{}.{}",
            self.name(self.element),
            self.directory.ports[self.element][port]
        )
    }

    fn field(&self, name: &str) -> Option<Dynamic> {
        use Occurrence::{Announcement, Arrived, Instruction, Interrupt, Read, Sent, Write};
        let command = || {
            self.words()?
                .first()
                .map(|&word| flatsat_mil1553::Command(word))
        };
        let integer = |number: u32| Dynamic::from_int(number.into());
        Some(match (name, &self.occurrence) {
            ("kind", _) => self.kind().into(),
            ("nanoseconds", _) => self.nanoseconds.into(),
            ("element", _) => self.name(self.element).into(),
            ("monitor", _) => (self.subscription? as INT).into(),
            ("processor", _) => self.name(self.processor()?).into(),
            ("instruction", _) => integer(self.instruction()?.1),
            ("symbol", _) => self
                .instruction()
                .and_then(|(listing, address)| listing.name(address))?
                .into(),
            ("source", _) => self
                .instruction()
                .and_then(|(listing, address)| listing.line(address))?
                .to_string()
                .into(),
            (
                "address",
                Instruction { address, .. }
                | Interrupt { address, .. }
                | Read { address, .. }
                | Write { address, .. },
            ) => integer(*address),
            ("value", Read { value, .. } | Write { value, .. }) => from_value((*value).into()),
            ("old", Write { old, .. }) => from_value((*old)?.into()),
            ("by", Read { by, .. } | Write { by, .. }) => self.name(*by).into(),
            ("number", Interrupt { number, .. }) => integer((*number).into()),
            ("port", Sent { port, .. } | Arrived { port, .. }) => self.port(*port).into(),
            ("message", Sent { message, .. } | Arrived { message, .. }) => {
                from_message(message.clone())
            }
            ("channel", Announcement) => from_value(self.values.first()?.clone()?),
            ("errors", Announcement) => from_value(self.values.get(1)?.clone()?),
            ("words", _) => self
                .words()?
                .into_iter()
                .map(|word| integer(word.into()))
                .collect::<Array>()
                .into(),
            ("terminal", _) => integer(command()?.terminal().into()),
            ("subaddress", _) => integer(command()?.subaddress().into()),
            _ => return None,
        })
    }

    pub fn to_map(&self) -> Map {
        FIELDS
            .into_iter()
            .filter_map(|name| Some((name.into(), self.field(name)?)))
            .collect()
    }

    /// Says which instruction or other event it came of, where that is news.
    fn write_cause(&self, f: &mut fmt::Formatter<'_>, actor: ElementId) -> fmt::Result {
        match (self.processor(), self.instruction()) {
            (Some(processor), Some((listing, address))) if processor == actor => {
                write!(f, ", in the instruction at {}", listing.describe(address))
            }
            (Some(processor), Some((listing, address))) => {
                write!(
                    f,
                    ", for the instruction of `{}` at {}",
                    self.name(processor),
                    listing.describe(address)
                )
            }
            (Some(_), None) => f.write_str(", in a cycle of DMA or interrupt"),
            (None, _) => match self.cause {
                Cause::Arrival { sender, .. } => {
                    write!(f, ", on a message from `{}`", self.name(sender))
                }
                _ => Ok(()),
            },
        }
    }
}

impl fmt::Display for Hit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let own = self.name(self.element);
        let place = |address: u32| {
            self.directory
                .listings
                .get(&self.element)
                .map(|it| it.describe(address))
                .unwrap_or_default()
        };
        match &self.occurrence {
            Occurrence::Instruction { address, .. } => {
                write!(f, "`{own}` is at {}", place(*address))
            }
            Occurrence::Interrupt { number, address } => {
                write!(f, "`{own}` took interrupt {number} at {}", place(*address))
            }
            Occurrence::Read {
                by, address, value, ..
            } => {
                write!(
                    f,
                    "`{}` read 0x{value:02X} from `{own}` at 0x{address:04X}",
                    self.name(*by)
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
                let old = old
                    .map(|old| format!(" over 0x{old:02X}"))
                    .unwrap_or_default();
                write!(
                    f,
                    "`{}` wrote 0x{value:02X}{old} to `{own}` at 0x{address:04X}",
                    self.name(*by)
                )?;
                self.write_cause(f, *by)
            }
            Occurrence::Sent { port, message, .. } => {
                write!(f, "`{}` sent {message}", self.port(*port))?;
                self.write_cause(f, self.element)
            }
            Occurrence::Arrived { port, message } => {
                write!(f, "`{}` received {message}", self.port(*port))
            }
            Occurrence::Announcement => write!(
                f,
                "`{own}` carried on {}",
                self.message().unwrap_or_default()
            ),
        }
    }
}
