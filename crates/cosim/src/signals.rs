//! Converts between the kernel's ports and messages and the protocol's signals and values.
//!
//! Directions are the node element's own: its source ports carry what the program *publishes*, and
//! its sink ports carry what the program may *want*.
//!
//! A *node* is another program that advances in lock step with the craft. It is sent its inputs in
//! a *tick*, and answers with its outputs in a *tock*. Its first message, the *hello*, names its
//! signals. An element of kind `node` stands for the program within the craft, and takes each tock
//! on its own port `TOCK`.

use flatsat_base::time::Nanos;
use flatsat_base::{Error, Result, refuse};
use flatsat_elements::node::{Node, TOCK};
use flatsat_kernel::{Message, Port, PortId, PortType, Role};

use crate::protocol::signal::Type;
use crate::protocol::value::Content;
use crate::protocol::{Hello, Reals, Signal, Tick, Tock, Value};

/// The longest burst of bytes, which is the same as for a script.
const MAX_BURST_BYTES: usize = 1 << 20;

/// The ports of one direction that the user has declared.
fn signal_ports(ports: &[Port], role: Role) -> impl Iterator<Item = (PortId, &Port)> {
    ports
        .iter()
        .enumerate()
        .filter(move |(id, port)| *id != TOCK && port.role == role)
}

fn find_port<'a>(ports: &'a [Port], role: Role, name: &str) -> Result<(PortId, &'a Port)> {
    if let Some(found) = signal_ports(ports, role).find(|(_, port)| port.name == name) {
        return Ok(found);
    }
    let direction = if role == Role::Source {
        "output"
    } else {
        "input"
    };
    let known = signal_ports(ports, role).map(|(_, port)| &port.name);
    Err(Error::unknown(direction, name, known))
}

/// The type of port that fits a signal, if there is one.
fn port_type(signal: &Signal) -> Option<PortType> {
    let unit = signal.unit.clone();
    let size = u8::try_from(signal.size).ok();
    Some(match Type::try_from(signal.r#type).ok()? {
        Type::Real => PortType::Signal { unit },
        Type::Vector => PortType::Vector {
            unit,
            length: size?,
        },
        Type::Line => PortType::Line,
        Type::Word => PortType::Word { width: size? },
        Type::Pulse => PortType::Pulse,
        Type::Bytes => PortType::Bytes,
    })
}

/// The port that has a signal's name and type.
fn matching_port(ports: &[Port], role: Role, signal: &Signal) -> Result<PortId> {
    let (id, Port { name, carries, .. }) = find_port(ports, role, &signal.name)?;
    let Some(declared) = port_type(signal) else {
        refuse!("`{name}` has an unknown type, or a size over 255");
    };
    if declared != *carries {
        refuse!("`{name}` has the type {carries} in the craft, and {declared} in the node");
    }
    Ok(id)
}

/// Checks a program's hello against its element's ports, and says which of them the hello names.
/// The program must publish every output, but need not want every input.
pub fn wanted_ports(ports: &[Port], hello: &Hello) -> Result<Vec<bool>> {
    let mut is_named = vec![false; ports.len()];
    for signal in &hello.publishes {
        is_named[matching_port(ports, Role::Source, signal)?] = true;
    }
    for signal in &hello.wants {
        is_named[matching_port(ports, Role::Sink, signal)?] = true;
    }
    for (id, port) in signal_ports(ports, Role::Source) {
        if !is_named[id] {
            refuse!("it does not publish `{}`", port.name);
        }
    }
    Ok(is_named)
}

fn value_of_message(port: &Port, time: Nanos, message: &Message) -> Value {
    let content = match message {
        Message::Pulse => None,
        Message::Word(word) => Some(Content::Word(*word)),
        Message::Real(real) => Some(Content::Real(*real)),
        Message::Vector(items) => Some(Content::Vector(Reals {
            items: items.to_vec(),
        })),
        Message::Burst(_) => Some(Content::Data(message.bytes().to_vec())),
    };
    Value {
        name: port.name.clone(),
        time,
        content,
    }
}

/// The tick that brings a node up to `now`: what its inputs held at the last tick, and what has
/// come to them since.
pub fn tick(node: &Node, now: Nanos, is_wanted: impl Fn(PortId) -> bool) -> Tick {
    let ports = &node.settings.ports;
    let mut held = Vec::new();
    for (id, port) in signal_ports(ports, Role::Sink) {
        if is_wanted(id)
            && let Some(message) = &node.state.values_at_last_tick[id]
        {
            // The protocol gives times only to changes, and leaves those of held values at 0.
            held.push(value_of_message(port, 0, message));
        }
    }
    let arrivals = node.state.arrivals.iter();
    let changes = arrivals
        .filter(|arrival| is_wanted(arrival.port))
        .map(|arrival| value_of_message(&ports[arrival.port], arrival.time, &arrival.message))
        .collect();
    Tick {
        number: node.state.ticks,
        start: node.state.last_tick,
        end: now,
        held,
        changes,
    }
}

/// The port that a published value is for, and the message that it is to send.
fn message_of_value(ports: &[Port], value: &Value) -> Result<(PortId, Message)> {
    let (id, Port { name, carries, .. }) = find_port(ports, Role::Source, &value.name)?;
    let message = match &value.content {
        None => Message::Pulse,
        Some(Content::Word(word)) => Message::Word(*word),
        Some(Content::Real(real)) if real.is_finite() => Message::Real(*real),
        Some(Content::Vector(Reals { items })) if items.iter().all(|item| item.is_finite()) => {
            Message::vector(items)
        }
        Some(Content::Real(_) | Content::Vector(_)) => refuse!("`{name}` is not finite"),
        Some(Content::Data(bytes)) if bytes.len() <= MAX_BURST_BYTES => Message::burst(bytes),
        Some(Content::Data(_)) => refuse!("`{name}` has over {MAX_BURST_BYTES} bytes"),
    };
    if !carries.admits(&message) {
        refuse!("the value of `{name}` does not fit its type, {carries}");
    }
    Ok((id, message))
}

/// A tock as the node's element takes it: one burst, with all its ports' messages as CBOR.
pub fn element_input(ports: &[Port], tock: &Tock) -> Result<Message> {
    let messages = tock
        .values
        .iter()
        .map(|value| message_of_value(ports, value))
        .collect::<Result<Vec<_>>>()?;
    let mut bytes = Vec::new();
    ciborium::into_writer(&messages, &mut bytes).map_err(|cause| Error::new(cause.to_string()))?;
    Ok(Message::burst(&bytes))
}
