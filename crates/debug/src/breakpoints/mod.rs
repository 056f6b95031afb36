//! Breakpoints and watchpoints, and the monitors that watch the same things without stopping.
//!
//! Each is a [`Tracepoint`]: a subscription to instructions, interrupts, accesses or messages,
//! whose [`Reaction`] either stops the craft or calls a function. A *hit* is one event that a
//! tracepoint sees. This file makes tracepoints from the names that users write, and `functions`
//! has the script functions that set them.

mod condition;
mod functions;
mod unwritten;

use std::ops::{Range, RangeInclusive};

use flatsat_base::{Result, refuse};
use flatsat_executive::Craft;
use flatsat_executive::subscriptions::{Reaction, Tracepoint};
use flatsat_kernel::{ElementId, Interest, PortType};
use rhai::{Array, Dynamic, INT};

pub use self::condition::compile_condition;
pub(crate) use self::functions::register;

/// What a tracepoint can watch, apart from instructions.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Watched {
    Reads,
    Writes,
    Accesses,
    Interrupts,
    Messages,
}

impl Watched {
    /// The word for it in the names of script functions, such as `break_on_read`.
    fn name(self) -> &'static str {
        match self {
            Self::Reads => "read",
            Self::Writes => "write",
            Self::Accesses => "access",
            Self::Interrupts => "interrupt",
            Self::Messages => "message",
        }
    }

    /// Makes a tracepoint on `subject`. For reads and writes, `subject` names addresses. For
    /// interrupts it names a processor, and for messages a bus, an element or a port.
    pub fn tracepoint(
        self,
        craft: &Craft,
        subject: &str,
        reaction: Reaction,
    ) -> Result<Tracepoint> {
        let label = format!("{} {subject}", self.name());
        match self {
            Self::Reads | Self::Writes | Self::Accesses => {
                let reads = self != Self::Writes;
                let writes = self != Self::Reads;
                let mut targets = Vec::new();
                for (element, addresses) in craft.addressed(subject)? {
                    let interest = Interest::Accesses {
                        addresses,
                        reads,
                        writes,
                    };
                    targets.push((element, interest));
                }
                let tracepoint = Tracepoint::new(label, targets, reaction);
                Ok(tracepoint.following(craft, subject, reads, writes))
            }
            Self::Interrupts => {
                let target = (craft.processor(subject)?, Interest::Interrupts);
                Ok(Tracepoint::new(label, vec![target], reaction))
            }
            Self::Messages => message_tracepoint(craft, label, subject, reaction),
        }
    }
}

fn message_tracepoint(
    craft: &Craft,
    label: String,
    subject: &str,
    reaction: Reaction,
) -> Result<Tracepoint> {
    let full_name = craft.full_name(subject);
    // A name that is no element's must be that of a port.
    let Ok(element) = craft.machine.element(&full_name) else {
        let end = craft.machine.port(&full_name)?;
        let port = &craft.machine.elements()[end.element].ports()[end.port];
        if matches!(port.carries, PortType::Address { .. }) {
            refuse!("`{subject}` carries reads and writes, not messages");
        }
        let target = (end.element, Interest::Messages(Some(end.port)));
        return Ok(Tracepoint::new(label, vec![target], reaction));
    };
    let directory = craft.directory();
    let Some(protocol) = directory.protocols.get(&element) else {
        // With no port given, this watches all of the element's ports.
        let target = (element, Interest::Messages(None));
        return Ok(Tracepoint::new(label, vec![target], reaction));
    };
    // An element that has a protocol is a bus. It reports each whole message as an *announcement*,
    // and puts the message into its variables. So each hit must bring the values of those
    // variables.
    let variables = protocol.variables().iter();
    let paths: Vec<String> = variables.map(|name| format!("{subject}.{name}")).collect();
    let target = (element, Interest::Announcements);
    Tracepoint::new(label, vec![target], reaction).showing(craft, &paths)
}

/// A tracepoint on a processor's instructions at the addresses, symbols and source lines that
/// `places` names.
pub fn instruction_tracepoint(
    craft: &Craft,
    processor: ElementId,
    places: &str,
    reaction: Reaction,
) -> Result<Tracepoint> {
    let directory = craft.directory();
    let listing = &directory.listings[&processor];
    let addresses = listing.addresses(places)?;
    let last_address = listing.architecture.last_address();
    if let Some(last_range) = addresses.ranges().last()
        && last_range.end - 1 > last_address
    {
        refuse!("`{places}` is past a program's last address, {last_address:#X}");
    }
    let label = format!("{} at {places}", directory.names[processor]);
    let target = (processor, Interest::Instructions(addresses));
    Ok(Tracepoint::new(label, vec![target], reaction))
}

/// Turns what a script gave for places in a program into text, such as `LOOP,0x20..0x30`. The
/// script can give a number, a range, text, or a list of those.
pub fn places(value: Dynamic) -> Result<String> {
    let items = match value.flatten().try_cast_result::<Array>() {
        Ok(list) => list,
        Err(single_item) => vec![single_item],
    };
    let mut texts = Vec::new();
    for item in items {
        let item = item.flatten();
        let is_range = item.is::<Range<INT>>() || item.is::<RangeInclusive<INT>>();
        if !(is_range || item.is_int() || item.is_string()) {
            let type_name = item.type_name();
            refuse!("a place is an address, a range, a symbol or FILE:LINE, not {type_name}");
        }
        texts.push(item.to_string());
    }
    Ok(texts.join(","))
}
