//! An outside program's place in a craft. It gathers what arrives between ticks, and sends what a tock holds.
//!
//! It never touches the network: a tock is an input like any other, so snapshots and replays need no program.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value as Json, json};

use flatsat_base::refuse;
use flatsat_base::time::{Nanos, Period};
use flatsat_base::{Error, Result};
use flatsat_kernel::{
    Blueprint, Context, Data, Element, ElementId, Kind, Machine, Message, Options, Port, PortId,
    PortType, Role, Value, ValueType, Variable, from_data, to_data,
};

const KIND: &str = "node";

/// The port that takes a tock: the CBOR of a list of ports, each with its message.
pub const TOCK: PortId = 0;

const MAX_SIGNALS: usize = 1_024;

/// Between two ticks.
const MAX_CHANGES: usize = 65_536;
const MAX_BYTES: usize = 4 << 20;

pub fn kind() -> Kind {
    Kind::new(
        KIND,
        "Stands for an outside program, which advances in lock step through the hub",
        make,
    )
    .required_option("period", "The time between ticks")
    .option(
        "inputs",
        Map::new(),
        "What the program may want, by name: a type, or type, unit, length, width",
    )
    .option("outputs", Map::new(), "What it publishes, likewise")
    .option("timeout", "10 s", "The host time that it has for a tick")
    .option("join_timeout", "60 s", "The host time that it has to join")
    .option(
        "needed",
        true,
        "If false no program joins, and only listeners hear the inputs",
    )
}

/// What its options fix.
pub struct Terms {
    period: Period,
    pub ports: Vec<Port>,
    pub timeout: Nanos,
    pub join_timeout: Nanos,
    pub is_needed: bool,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct State {
    pub ticks: u64,
    /// The instant of the last tick.
    pub last: Nanos,
    pub next: Nanos,
    /// For each port that holds a value: what it held at the last tick.
    pub held: Vec<Option<Message>>,
    pub changes: Vec<(Nanos, PortId, Message)>,
    bytes: usize,
    /// Like `held`, but as of now.
    latest: Vec<Option<Message>>,
}

#[derive(Clone)]
pub struct Node {
    pub terms: Arc<Terms>,
    pub state: State,
}

/// A craft's nodes that are switched on.
pub fn nodes_of(machine: &Machine) -> impl Iterator<Item = (ElementId, &Node)> {
    let named = machine
        .elements()
        .iter()
        .enumerate()
        .filter(|(_, element)| element.kind == KIND);
    named.filter_map(|(id, _)| Some((id, machine.running(id)?)))
}

fn port_type(mut given: Json) -> Result<PortType> {
    if given.is_string() {
        given = json!({ "type": given });
    }
    if let Some(fields) = given.as_object_mut() {
        let known = ["type", "unit", "length", "width"];
        let unknown = fields.keys().filter(|key| !known.contains(&key.as_str()));
        Error::gather(unknown.map(|key| Error::unknown("field", key, known)))?;
        fields.entry("unit").or_insert("".into());
    }
    match PortType::deserialize(given).map_err(|cause| Error::new(cause.to_string()))? {
        PortType::Word { width: 0 | 64.. } => refuse!("a word has 1 to 63 bits"),
        PortType::Vector { length: 0, .. } => refuse!("a vector has 1 to 255 numbers"),
        PortType::Address { .. } | PortType::Dma | PortType::Bus { .. } => {
            refuse!("a node takes a signal, vector, line, word, pulse or bytes")
        }
        carries => Ok(carries),
    }
}

fn at_rest(carries: &PortType) -> Option<Message> {
    match carries {
        PortType::Line | PortType::Word { .. } => Some(Message::Word(0)),
        PortType::Signal { .. } => Some(Message::Real(0.0)),
        PortType::Vector { length, .. } => Some(Message::vector(&vec![0.0; usize::from(*length)])),
        _ => None,
    }
}

fn variable(id: PortId, port: &Port) -> Option<Variable> {
    let of_type = |value_type| {
        Variable::new(
            &port.name,
            value_type,
            "What the port holds",
            move |node: &Node, at| match &node.state.latest[id] {
                Some(Message::Real(real)) => Value::from(*real),
                Some(Message::Vector(items)) => items[at.index].into(),
                other => other.as_ref().map_or(0, Message::word).into(),
            },
        )
    };
    Some(match &port.carries {
        PortType::Line => of_type(ValueType::FLAG),
        PortType::Word { width } => of_type(ValueType::Unsigned { bits: *width }),
        PortType::Signal { unit } => of_type(ValueType::Real).unit(unit),
        PortType::Vector { unit, length } => {
            of_type(ValueType::Real).unit(unit).array((*length).into())
        }
        _ => return None,
    })
}

fn make(options: &Options) -> Result<Blueprint> {
    let mut ports = vec![Port::input(
        "tock",
        PortType::Bytes,
        "The hub gives the program's answers here",
    )];
    for side in ["inputs", "outputs"] {
        for (name, given) in options.get::<BTreeMap<String, Json>>(side)? {
            let carries =
                port_type(given).map_err(|error| error.about(format!("`{name}` of `{side}`")))?;
            ports.push(match side {
                "inputs" => Port::input(name, carries, "To the program"),
                _ => Port::output(name, carries, "From the program")
                    .of_state()
                    .sends_only_in_reply(&[TOCK], 0),
            });
        }
    }
    let is_needed: bool = options.get("needed")?;
    if ports.len() > 1 + MAX_SIGNALS {
        refuse!("a node has at most {MAX_SIGNALS} inputs and outputs");
    }
    if !is_needed && ports.iter().any(|port| port.role == Role::Source) {
        refuse!("a node that is not needed can have no outputs");
    }
    let (timeout, join_timeout) = (
        options.duration("timeout")?,
        options.duration("join_timeout")?,
    );
    let terms = Terms {
        period: options.period("period")?,
        ports: ports.clone(),
        timeout,
        join_timeout,
        is_needed,
    };
    let held = Vec::from_iter(ports.iter().map(|port| at_rest(&port.carries)));
    let node = Node {
        terms: Arc::new(terms),
        state: State {
            latest: held.clone(),
            held,
            ..State::default()
        },
    };
    let ticks = Variable::new(
        "ticks",
        ValueType::Integer,
        "Ticks so far",
        |node: &Node, _| node.state.ticks,
    );
    let variables = Vec::from_iter(
        ports
            .iter()
            .enumerate()
            .filter_map(|(id, port)| variable(id, port)),
    );
    Ok(Blueprint::new(node)
        .ports(ports)
        .variables([ticks])
        .variables(variables))
}

impl Node {
    fn take_tock(&mut self, bytes: &[u8], cx: &mut Context) -> Result<()> {
        let values: Vec<(PortId, Message)> =
            ciborium::from_reader(bytes).map_err(|_| Error::new("it is no tock"))?;
        let (Terms { ports, period, .. }, state) = (&*self.terms, &mut self.state);
        let fits = |(id, message): &(PortId, Message)| {
            ports
                .get(*id)
                .is_some_and(|port| port.role == Role::Source && port.carries.admits(message))
        };
        if !values.iter().all(fits) {
            refuse!("it does not fit the outputs");
        }
        for (id, message) in values {
            match &mut state.latest[id] {
                Some(latest) => {
                    latest.clone_from(&message);
                    cx.drive(id, message);
                }
                None => cx.send(id, message),
            }
        }
        state.held.clone_from(&state.latest);
        state.changes.clear();
        (state.ticks, state.last, state.bytes) = (state.ticks + 1, cx.now(), 0);
        state.next = period.time_of(period.ticks_before(cx.now() + 1));
        Ok(())
    }
}

impl Element for Node {
    fn start(&mut self, cx: &mut Context) {
        let state = &mut self.state;
        state.next = state.next.max(cx.now());
        if state.ticks == 0 {
            state.last = cx.now();
        }
    }

    fn receive(&mut self, port: PortId, message: Message, cx: &mut Context) {
        if port == TOCK {
            let taken = self.take_tock(message.bytes(), cx);
            return taken
                .unwrap_or_else(|error| cx.fail(error.about("what came to the port `tock`")));
        }
        let state = &mut self.state;
        state.bytes += message.bytes().len()
            + if let Message::Vector(items) = &message {
                8 * items.len()
            } else {
                0
            };
        if state.changes.len() == MAX_CHANGES || state.bytes > MAX_BYTES {
            let limit = format!("{MAX_CHANGES} messages or {} MiB", MAX_BYTES >> 20);
            return cx.fail(Error::new(format!(
                "over {limit} have come within a tick: shorten its `period`"
            )));
        }
        state.latest[port]
            .iter_mut()
            .for_each(|latest| latest.clone_from(&message));
        state.changes.push((cx.now(), port, message));
    }

    fn state(&self, _: Nanos) -> Result<Data> {
        to_data(&self.state)
    }

    fn set_state(&mut self, state: &Data) -> Result<()> {
        let (state, ports): (State, _) = (from_data(state)?, &self.terms.ports);
        let fits = |values: &[Option<Message>]| {
            let holds = |(port, value): (&Port, &Option<Message>)| {
                value
                    .as_ref()
                    .map_or(!port.carries.holds(), |value| port.carries.admits(value))
            };
            values.len() == ports.len() && ports.iter().zip(values).all(holds)
        };
        if !fits(&state.held)
            || !fits(&state.latest)
            || state.changes.iter().any(|(_, id, _)| *id >= ports.len())
        {
            refuse!("the state has other inputs or outputs");
        }
        self.state = state;
        Ok(())
    }
}
