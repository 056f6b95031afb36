//! The call that lists the latest traffic of a bus or a serial line.
//!
//! The traffic is found by replaying history, so it costs nothing until it is asked for.
//!
//! A *call* is a request from the web console's page. *History* is the record from which the
//! craft's past can be run again. A *splice* is a connection between two ports, and a *tap* is an
//! element that is put into one.

use std::collections::{BTreeSet, VecDeque};

use flatsat_base::time::{Nanos, SECOND};
use flatsat_base::{Error, Result};
use flatsat_elements::bus_protocol::{
    BusProtocol, MessagePart, SharedProtocol, Summary, Traffic, hexadecimal, protocol_of,
    shared_protocol,
};
use flatsat_kernel::{
    ElementId, End, Entry, Handle, Interest, Machine, Occurrence, PortId, PortType, ProbeRecord,
};
use serde::Serialize;
use serde_json::{Value as Json, json};

use super::{Arguments, Context};

const DEFAULT_WINDOW: Nanos = SECOND;
const LONGEST_WINDOW: Nanos = 600 * SECOND;
const DEFAULT_MESSAGES: usize = 100;
const MAX_MESSAGES: usize = 10_000;

/// A bus or a serial line whose traffic can be listed.
pub struct Bus {
    /// The name of the bus's element, or the path of a port.
    pub name: String,
    pub protocol: SharedProtocol,
    element: ElementId,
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

/// A message as the page gets it.
#[derive(Serialize)]
struct Row {
    /// The instant at which it began, counted from time zero.
    nanoseconds: i64,
    channel: Option<String>,
    transfer: String,
    data: String,
    errors: Vec<&'static str>,
    #[serde(skip)]
    terminals: Vec<u8>,
    #[serde(skip)]
    awaits_reply: bool,
}

/// Which messages the page has asked for.
struct Filter {
    terminal: Option<u8>,
    /// Text that the transfer or the data must hold, in upper case.
    text: String,
    only_errors: bool,
}

impl Filter {
    fn accepts(&self, row: &Row) -> bool {
        let has_terminal = self
            .terminal
            .is_none_or(|terminal| row.terminals.contains(&terminal));
        let has_text = |text: &str| text.to_uppercase().contains(&self.text);
        has_terminal
            && (!self.only_errors || !row.errors.is_empty())
            && (has_text(&row.transfer) || has_text(&row.data))
    }
}

/// Collects the latest messages that pass a filter, as they are replayed.
struct MessageList {
    filter: Filter,
    max_rows: usize,
    /// The machine's time at time zero, from which the page counts.
    time_zero: Nanos,
    /// The latest message, which is held back because a reply may still complete it.
    latest: Option<Row>,
    rows: VecDeque<Row>,
    seen: usize,
    matched: usize,
    /// The sum of the messages' durations.
    busy_time: Nanos,
}

impl MessageList {
    fn add(&mut self, protocol: &dyn BusProtocol, time: Nanos, record: &ProbeRecord) {
        let traffic = Traffic {
            occurrence: &record.occurrence,
            values: record.values.iter().flatten().collect(),
        };
        let Some(summary) = protocol.summary(&traffic) else {
            return;
        };
        self.busy_time += summary.duration;
        if summary.part == MessagePart::Reply {
            if let Some(request) = &mut self.latest {
                request.data = summary.data;
                request.errors = summary.errors;
                request.awaits_reply = false;
            }
            return;
        }
        self.release_latest();
        self.latest = Some(Row {
            nanoseconds: summary.start.unwrap_or(time) as i64 - self.time_zero as i64,
            channel: protocol.channel(&traffic),
            transfer: summary.transfer,
            data: summary.data,
            errors: summary.errors,
            terminals: summary.terminals,
            awaits_reply: summary.part == MessagePart::Request,
        });
    }

    fn release_latest(&mut self) {
        let Some(row) = self.latest.take() else {
            return;
        };
        self.seen += 1;
        if self.filter.accepts(&row) {
            self.matched += 1;
            self.rows.push_back(row);
            if self.rows.len() > self.max_rows {
                self.rows.pop_front();
            }
        }
    }

    /// A request that has only just been sent may yet be answered, and so is left out.
    fn finish(&mut self) {
        self.latest.take_if(|row| row.awaits_reply);
        self.release_latest();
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
    let mut list = new_list(arguments, simulation.zero())?;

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
    let add_probe = |machine: &mut Machine| {
        counted_by_start = counted_busy_time(machine);
        vec![machine.probe(bus.element, protocol.interest(), captures)]
    };
    let start = simulation
        .past()?
        .recall(now.saturating_sub(window), add_probe, |_, logged| {
            if let Entry::Occurrence { record, .. } = &logged.entry {
                list.add(protocol, logged.time, record);
            }
        })?;
    list.finish();

    // A protocol gives either each message's duration or a counter, so one of these terms is zero.
    let busy_time = list.busy_time + counted_by_now.saturating_sub(counted_by_start);
    let load = (busy_time as f64 / (now - start).max(1) as f64).min(1.0);
    Ok(json!({
        "seen": list.seen,
        "matched": list.matched,
        "load": bus.is_declared.then_some(load),
        "messages": list.rows,
    }))
}

fn new_list(arguments: &Arguments, time_zero: Nanos) -> Result<MessageList> {
    let max_rows = arguments.count("count", DEFAULT_MESSAGES, MAX_MESSAGES)?;
    let filter = Filter {
        terminal: arguments.get("terminal")?,
        text: arguments
            .optional_text("text")?
            .unwrap_or_default()
            .trim()
            .to_uppercase(),
        only_errors: arguments.get::<Option<bool>>("errors")?.unwrap_or(false),
    };
    Ok(MessageList {
        filter,
        max_rows,
        time_zero,
        latest: None,
        rows: VecDeque::new(),
        seen: 0,
        matched: 0,
        busy_time: 0,
    })
}
