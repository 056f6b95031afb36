//! A node's ports and messages, to and from the protocol's signals and values.

use super::protocol::signal::Type;
use super::protocol::value::Content;
use super::protocol::{Hello, Reals, Signal, Tick, Tock, Value};
use flatsat_base::refuse;
use flatsat_base::time::Nanos;
use flatsat_base::{Error, Result};
use flatsat_elements::node::{Node, TOCK};
use flatsat_kernel::{Message, Port, PortId, PortType, Role};

/// As for a script's burst.
const MAX_BURST: usize = 1 << 20;

fn signals(ports: &[Port], role: Role) -> impl Iterator<Item = (PortId, &Port)> {
    ports
        .iter()
        .enumerate()
        .filter(move |(id, port)| *id != TOCK && port.role == role)
}

fn find<'a>(ports: &'a [Port], role: Role, name: &str) -> Result<(PortId, &'a Port)> {
    let what = if role == Role::Source {
        "output"
    } else {
        "input"
    };
    let unknown = || Error::unknown(what, name, signals(ports, role).map(|(_, port)| &port.name));
    signals(ports, role)
        .find(|(_, port)| port.name == name)
        .ok_or_else(unknown)
}

fn carried_by(signal: &Signal) -> Option<PortType> {
    let (unit, size) = (signal.unit.clone(), u8::try_from(signal.size).ok());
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

fn matching(ports: &[Port], role: Role, signal: &Signal) -> Result<PortId> {
    let (id, Port { name, carries, .. }) = find(ports, role, &signal.name)?;
    match carried_by(signal) {
        Some(given) if given == *carries => Ok(id),
        Some(given) => {
            refuse!("`{name}` has the type {carries} in the craft, and {given} in the node")
        }
        None => refuse!("`{name}` has an unknown type, or a size over 255"),
    }
}

/// Checks what a node publishes and wants, and says for each port whether it is wanted.
pub fn agree(ports: &[Port], hello: &Hello) -> Result<Vec<bool>> {
    let mut is_named = vec![false; ports.len()];
    for (role, named) in [(Role::Source, &hello.publishes), (Role::Sink, &hello.wants)] {
        for signal in named {
            is_named[matching(ports, role, signal)?] = true;
        }
    }
    match signals(ports, Role::Source).find(|(id, _)| !is_named[*id]) {
        Some((_, port)) => refuse!("it does not publish `{}`", port.name),
        None => Ok(is_named),
    }
}

fn value(port: &Port, time: Nanos, message: &Message) -> Value {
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

/// The tick that brings a node up to `now`.
pub fn tick(node: &Node, now: Nanos, is_wanted: impl Fn(PortId) -> bool) -> Tick {
    let ports = &node.settings.ports;
    let state = &node.state;
    let inputs = signals(ports, Role::Sink).filter(|(id, _)| is_wanted(*id));
    let arrivals = state
        .arrivals
        .iter()
        .filter(|arrival| is_wanted(arrival.port));
    Tick {
        number: state.ticks,
        start: state.last_tick,
        end: now,
        held: inputs
            .filter_map(|(id, port)| Some(value(port, 0, state.values_at_last_tick[id].as_ref()?)))
            .collect(),
        changes: arrivals
            .map(|arrival| value(&ports[arrival.port], arrival.time, &arrival.message))
            .collect(),
    }
}

fn message(ports: &[Port], value: &Value) -> Result<(PortId, Message)> {
    let (id, Port { name, carries, .. }) = find(ports, Role::Source, &value.name)?;
    let message = match &value.content {
        None => Message::Pulse,
        Some(Content::Word(word)) => Message::Word(*word),
        Some(Content::Real(real)) if real.is_finite() => Message::Real(*real),
        Some(Content::Vector(Reals { items })) if items.iter().all(|it| it.is_finite()) => {
            Message::vector(items)
        }
        Some(Content::Real(_) | Content::Vector(_)) => refuse!("`{name}` is not finite"),
        Some(Content::Data(bytes)) if bytes.len() <= MAX_BURST => Message::burst(bytes),
        Some(Content::Data(_)) => refuse!("`{name}` has over {MAX_BURST} bytes"),
    };
    if !carries.admits(&message) {
        refuse!("the value of `{name}` does not fit its type, {carries}");
    }
    Ok((id, message))
}

/// A tock as the element takes it.
pub fn input(ports: &[Port], tock: &Tock) -> Result<Message> {
    let messages = tock
        .values
        .iter()
        .map(|value| message(ports, value))
        .collect::<Result<Vec<_>>>()?;
    let mut bytes = Vec::new();
    ciborium::into_writer(&messages, &mut bytes).map_err(|cause| Error::new(cause.to_string()))?;
    Ok(Message::burst(&bytes))
}
