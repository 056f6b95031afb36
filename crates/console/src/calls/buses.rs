//! The call that lists the latest traffic of a bus or a serial line.
//!
//! The traffic is found by replaying history, so it costs nothing until it is asked for.
//!
//! A *call* is a request from the web console's page. *History* is the record from which the
//! craft's past can be run again. A *splice* is a connection between two ports, and a *tap* is an
//! element that is put into one.

use std::collections::BTreeSet;

use flatsat_base::time::{Nanos, SECOND};
use flatsat_base::{Error, Result};
use flatsat_elements::bus_protocol::{
    BusProtocol, SharedProtocol, Summary, Traffic, hexadecimal, protocol_of, shared_protocol,
};
use flatsat_kernel::{
    ElementId, End, Entry, Handle, Interest, Machine, Occurrence, PortId, PortType,
};
use serde_json::{Value as Json, json};

use super::messages::MessageList;
use super::{Arguments, Context, terminals};

const DEFAULT_WINDOW: Nanos = SECOND;
const LONGEST_WINDOW: Nanos = 600 * SECOND;

/// A bus or a serial line whose traffic can be listed.
pub struct Bus {
    /// The name of the bus's element, or the path of a port.
    pub name: String,
    pub protocol: SharedProtocol,
    pub element: ElementId,
    /// Whether the element declares the protocol. If not, only the bytes on its port are known.
    is_declared: bool,
}

/// The buses that have a protocol, and then the other ports that send bytes.
pub fn all(machine: &Machine) -> Vec<Bus> {
    let sources: BTreeSet<End> = machine
        .splices()
        .iter()
        .map(|splice| splice.source)
        .collect();
    let mut buses: Vec<Bus> = sources
        .into_iter()
        .filter_map(|end| bus_at(machine, end))
        .collect();
    // An element with a protocol is one bus, however many of its ports are spliced.
    buses.sort_by_key(|bus| !bus.is_declared);
    buses.dedup_by(|later, earlier| later.name == earlier.name);
    buses
}

/// The bus that a spliced source port belongs to.
fn bus_at(machine: &Machine, end: End) -> Option<Bus> {
    let element = &machine.elements()[end.element];
    // A tap passes on the traffic of the port before it, which is listed already.
    if element.kind == flatsat_elements::tap::KIND {
        return None;
    }
    let protocol_name = match &element.ports()[end.port].carries {
        PortType::Bus { protocol } => protocol,
        PortType::Bytes => "bytes",
        _ => return None,
    };
    Some(match protocol_of(element) {
        Some(protocol) => Bus {
            name: element.name.clone(),
            protocol: protocol.clone(),
            element: end.element,
            is_declared: true,
        },
        None => Bus {
            name: machine.path(end),
            protocol: shared_protocol(RawBytes {
                name: protocol_name.into(),
                port: end.port,
            }),
            element: end.element,
            is_declared: false,
        },
    })
}

/// The protocol of a port of which nothing is known but the bytes that pass.
struct RawBytes {
    name: String,
    port: PortId,
}

impl BusProtocol for RawBytes {
    fn name(&self) -> &str {
        &self.name
    }

    fn interest(&self) -> Interest {
        Interest::Messages(Some(self.port))
    }

    fn contents(&self, traffic: &Traffic) -> Option<String> {
        Some(self.summary(traffic)?.data)
    }

    fn summary(&self, traffic: &Traffic) -> Option<Summary> {
        let (direction, bytes) = match traffic.occurrence {
            Occurrence::Sent { message, .. } => ("sent", message.bytes()),
            Occurrence::Arrived { message, .. } => ("received", message.bytes()),
            _ => return None,
        };
        Some(Summary {
            transfer: format!("{direction} x{}", bytes.len()),
            data: hexadecimal(bytes),
            ..Summary::default()
        })
    }
}

/// Lists a bus's messages over the last `window` of simulated time, and gives its load: the
/// fraction of that time for which it was busy.
pub fn bus(context: &mut Context, arguments: &Arguments) -> Result<Json> {
    let simulation = &mut *context.simulation;
    let name = arguments.text("name")?;
    let window = arguments.window(DEFAULT_WINDOW, LONGEST_WINDOW)?;
    let machine = &simulation.craft.machine;
    let buses = all(machine);
    let Some(bus) = buses.iter().find(|bus| bus.name == name) else {
        return Err(Error::unknown(
            "bus",
            &name,
            buses.iter().map(|bus| &bus.name),
        ));
    };
    let protocol = bus.protocol.as_ref();
    let terminals = terminals::of_bus(machine, bus);
    let flight = &context.console.flight;
    let mut list = MessageList::new(arguments, &terminals, flight, simulation.zero())?;
    // A protocol may have no field for a ground command's tag. The devices then tell which message
    // has brought them a command.
    let mut tag_variables = Vec::new();
    for terminal in &terminals {
        for variable in terminal.tag_variables(machine) {
            tag_variables.push((terminal.address, variable));
        }
    }

    let handle = |variable: &str| machine.handle(&format!("{name}.{variable}"));
    let variables = protocol
        .variables()
        .iter()
        .chain(protocol.detail_variables());
    let captures: Vec<Handle> = variables
        .map(|variable| handle(variable))
        .collect::<Result<_>>()?;
    let busy_counter = protocol.busy_time_variable().map(handle).transpose()?;
    let counted_busy_time = |machine: &Machine| match busy_counter {
        Some(counter) => machine.peek(counter).integer() as Nanos,
        None => 0,
    };

    let now = machine.now();
    let counted_by_now = counted_busy_time(machine);
    let mut counted_by_start = 0;
    let add_probes = |machine: &mut Machine| {
        counted_by_start = counted_busy_time(machine);
        let mut probes = Vec::new();
        for &(_, variable) in &tag_variables {
            probes.push(machine.watch(variable));
        }
        probes.push(machine.probe(bus.element, protocol.interest(), captures));
        probes
    };
    let earliest = now.saturating_sub(window);
    let mut past = simulation.past()?;
    let start = past.recall(earliest, add_probes, |position, logged| {
        match &logged.entry {
            Entry::Occurrence { record, .. } => list.add(protocol, logged.time, record),
            Entry::Change { value, .. } => {
                let (terminal, _) = tag_variables[position];
                list.add_taken_command(logged.time, terminal, value.integer() as u32);
            }
            _ => {}
        }
    })?;
    let (messages, executed) = list.finish(start..now)?;

    // A protocol gives either each message's duration or a counter, so one of these terms is zero.
    let busy_time = list.busy_time + counted_by_now.saturating_sub(counted_by_start);
    let load = (busy_time as f64 / (now - start).max(1) as f64).min(1.0);
    Ok(json!({
        "seen": list.seen,
        "matched": list.matched,
        "load": bus.is_declared.then_some(load),
        "messages": messages,
        "executed": executed,
    }))
}
