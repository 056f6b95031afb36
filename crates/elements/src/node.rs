//! The `node` kind, which stands in a craft for an outside program that runs in lock step with it.
//!
//! Once in each period the co-simulation hub (the server to which such programs connect) sends the
//! program a *tick*, with all that has come to the node's inputs, and the program answers with a
//! *tock*, which has its outputs. The element only collects the inputs and drives the outputs, and
//! never touches the network. A tock reaches it as a logged input like any other, so snapshots and
//! replays need no program.

use std::collections::BTreeMap;
use std::sync::Arc;

use flatsat_base::time::{Nanos, Period};
use flatsat_base::{Error, Result, refuse};
use flatsat_kernel::{
    At, Blueprint, Context, Data, Element, ElementId, Kind, Machine, Message, Options, Port,
    PortId, PortType, Role, Value, ValueType, Variable, from_data, to_data,
};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value as Json, json};

use crate::declare::counter;

const KIND: &str = "node";

/// The port that takes a tock, which is the CBOR of a list of output ports, each with its message.
pub const TOCK: PortId = 0;

/// The most inputs and outputs that a node can have together.
const MAX_SIGNALS: usize = 1_024;

/// The most messages that can come between two ticks, and the most bytes in them.
const MAX_ARRIVALS: usize = 65_536;
const MAX_ARRIVED_BYTES: usize = 4 << 20;

pub(crate) fn kind() -> Kind {
    let help = "Stands for an outside program, which advances in lock step through the hub";
    Kind::new(KIND, help, make)
        .required_option("period", "The time between ticks")
        .option(
            "inputs",
            Map::new(),
            "The signals that the program can ask for, by name. Each is the name of a type, or a \
             map of type, unit, length and width",
        )
        .option(
            "outputs",
            Map::new(),
            "The signals that the program publishes, in the same form as `inputs`",
        )
        .option(
            "timeout",
            "10 s",
            "The host time within which the program must answer a tick",
        )
        .option(
            "join_timeout",
            "60 s",
            "The host time within which the program must connect",
        )
        .option(
            "needed",
            true,
            "Whether the craft waits for a program. If not, no program joins, and the inputs go \
             only to listeners",
        )
}

/// The element that stands for an outside program.
#[derive(Clone)]
pub struct Node {
    /// What the node's options have fixed.
    pub settings: Arc<NodeSettings>,
    /// What changes as the craft runs.
    pub state: NodeState,
}

/// What a node's options have fixed.
pub struct NodeSettings {
    /// The time between ticks.
    period: Period,
    /// The port [`TOCK`], then the inputs, and then the outputs.
    pub ports: Vec<Port>,
    /// The host time within which the program must answer a tick.
    pub timeout: Nanos,
    /// The host time within which the program must connect.
    pub join_timeout: Nanos,
    /// Whether the craft waits for a program to join. If not, the node only passes its inputs to
    /// listeners, which are programs that watch without taking part.
    pub is_needed: bool,
}

/// What a node has collected for its next tick.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct NodeState {
    /// The number of ticks that have been answered.
    pub ticks: u64,
    /// The instant of the last tick.
    #[serde(rename = "last")]
    pub last_tick: Nanos,
    /// The instant at which the next tick is due.
    #[serde(rename = "next")]
    pub next_tick: Nanos,
    /// Each port's value at the last tick. A port for pulses or bytes holds no value.
    #[serde(rename = "held")]
    pub values_at_last_tick: Vec<Option<Message>>,
    /// The messages that have come to the inputs since the last tick.
    #[serde(rename = "changes")]
    pub arrivals: Vec<Arrival>,
    #[serde(rename = "bytes")]
    arrived_bytes: usize,
    /// Each port's value now.
    #[serde(rename = "latest")]
    present_values: Vec<Option<Message>>,
}

/// A message that has come to one of a node's inputs. It is stored as a list of its three fields.
#[derive(Clone, Serialize, Deserialize)]
#[serde(from = "StoredArrival", into = "StoredArrival")]
pub struct Arrival {
    /// The instant at which the message came.
    pub time: Nanos,
    /// The input to which it came.
    pub port: PortId,
    /// The message itself.
    pub message: Message,
}

type StoredArrival = (Nanos, PortId, Message);

impl From<StoredArrival> for Arrival {
    fn from((time, port, message): StoredArrival) -> Self {
        Self {
            time,
            port,
            message,
        }
    }
}

impl From<Arrival> for StoredArrival {
    fn from(arrival: Arrival) -> Self {
        (arrival.time, arrival.port, arrival.message)
    }
}

/// The nodes of a craft that are switched on.
pub fn nodes_of(machine: &Machine) -> impl Iterator<Item = (ElementId, &Node)> {
    let declarations = machine.elements().iter().enumerate();
    declarations
        .filter(|(_, declaration)| declaration.kind == KIND)
        .filter_map(|(id, _)| Some((id, machine.element_as(id)?)))
}

fn make(options: &Options) -> Result<Blueprint> {
    let ports = declare_ports(options)?;
    let is_needed: bool = options.get("needed")?;
    let signal_count = ports.len() - 1;
    if signal_count > MAX_SIGNALS {
        refuse!("a node has at most {MAX_SIGNALS} inputs and outputs");
    }
    if !is_needed && ports.iter().any(|port| port.role == Role::Source) {
        refuse!("a node that is not needed can have no outputs");
    }
    let settings = NodeSettings {
        timeout: options.duration("timeout")?,
        join_timeout: options.duration("join_timeout")?,
        period: options.period("period")?,
        ports: ports.clone(),
        is_needed,
    };
    let first_values: Vec<_> = ports
        .iter()
        .map(|port| undriven_value(&port.carries))
        .collect();
    let state = NodeState {
        values_at_last_tick: first_values.clone(),
        present_values: first_values,
        ..NodeState::default()
    };
    let mut variables = vec![counter(
        "ticks",
        "The number of ticks that the program has answered",
        |node: &Node| node.state.ticks,
    )];
    for (id, port) in ports.iter().enumerate() {
        variables.extend(port_variable(id, port));
    }
    let node = Node {
        settings: Arc::new(settings),
        state,
    };
    Ok(Blueprint::new(node).ports(ports).variables(variables))
}

fn declare_ports(options: &Options) -> Result<Vec<Port>> {
    let mut ports = vec![Port::input(
        "tock",
        PortType::Bytes,
        "The program's answer to each tick, which the hub sends",
    )];
    for (name, port_type) in signals_in_option(options, "inputs")? {
        ports.push(Port::input(
            name,
            port_type,
            "A signal that goes to the program",
        ));
    }
    for (name, port_type) in signals_in_option(options, "outputs")? {
        // An output changes only with a tock, and never at once with an input. So it may be part of
        // a feedback loop that has no delay.
        let port = Port::output(name, port_type, "A signal that comes from the program");
        let least_delay = 0;
        ports.push(port.of_state().sends_only_in_reply(&[TOCK], least_delay));
    }
    Ok(ports)
}

/// The type of each signal in the option `inputs` or `outputs`, by name.
fn signals_in_option(options: &Options, option: &str) -> Result<BTreeMap<String, PortType>> {
    let mut signals = BTreeMap::new();
    for (name, json) in options.get::<BTreeMap<String, Json>>(option)? {
        let port_type = parse_port_type(json)
            .map_err(|error| error.about(format!("`{name}` of `{option}`")))?;
        signals.insert(name, port_type);
    }
    Ok(signals)
}

/// Reads a signal's type, which is either a name such as `"line"` or a map of fields.
fn parse_port_type(mut json: Json) -> Result<PortType> {
    const FIELDS: [&str; 4] = ["type", "unit", "length", "width"];
    if json.is_string() {
        json = json!({ "type": json });
    }
    if let Some(fields) = json.as_object_mut() {
        let unknown = fields.keys().filter(|key| !FIELDS.contains(&key.as_str()));
        Error::gather(unknown.map(|key| Error::unknown("field", key, FIELDS)))?;
        fields.entry("unit").or_insert("".into());
    }
    match PortType::deserialize(json).map_err(|cause| Error::new(cause.to_string()))? {
        PortType::Word { width: 0 | 64.. } => refuse!("a word has 1 to 63 bits"),
        PortType::Vector { length: 0, .. } => refuse!("a vector has 1 to 255 numbers"),
        PortType::Address { .. } | PortType::Dma | PortType::Bus { .. } => {
            refuse!("a node takes a signal, vector, line, word, pulse or bytes")
        }
        port_type => Ok(port_type),
    }
}

/// The zero that a port holds until it is first driven, if it is of a type that holds a value.
fn undriven_value(port_type: &PortType) -> Option<Message> {
    match port_type {
        PortType::Line | PortType::Word { .. } => Some(Message::Word(0)),
        PortType::Signal { .. } => Some(Message::Real(0.0)),
        PortType::Vector { length, .. } => Some(Message::vector(&vec![0.0; usize::from(*length)])),
        _ => None,
    }
}

/// A variable that shows the value of a port, if the port holds one.
fn port_variable(id: PortId, port: &Port) -> Option<Variable> {
    let value = move |node: &Node, at: At| match &node.state.present_values[id] {
        Some(Message::Real(real)) => Value::from(*real),
        Some(Message::Vector(items)) => Value::from(items[at.index]),
        Some(message) => Value::from(message.word()),
        None => Value::Integer(0),
    };
    let of_type = |value_type| {
        Variable::new(
            &port.name,
            value_type,
            "The present value of the port of the same name",
            value,
        )
    };
    match &port.carries {
        PortType::Line => Some(of_type(ValueType::FLAG)),
        PortType::Word { width } => Some(of_type(ValueType::Unsigned { bits: *width })),
        PortType::Signal { unit } => Some(of_type(ValueType::Real).unit(unit)),
        PortType::Vector { unit, length } => {
            Some(of_type(ValueType::Real).unit(unit).array((*length).into()))
        }
        _ => None,
    }
}

/// The size of a message in bytes, as it counts towards [`MAX_ARRIVED_BYTES`].
fn payload_bytes(message: &Message) -> usize {
    match message {
        Message::Vector(items) => size_of::<f64>() * items.len(),
        _ => message.bytes().len(),
    }
}

impl NodeSettings {
    fn output_admits(&self, port: PortId, message: &Message) -> bool {
        self.ports
            .get(port)
            .is_some_and(|port| port.role == Role::Source && port.carries.admits(message))
    }

    /// Whether `values` fits the ports: it must have a value of the right type for each port that
    /// holds a value, and `None` for each that does not.
    fn ports_can_hold(&self, values: &[Option<Message>]) -> bool {
        let can_hold = |(port, value): (&Port, &Option<Message>)| match value {
            Some(message) => port.carries.admits(message),
            None => !port.carries.holds(),
        };
        values.len() == self.ports.len() && self.ports.iter().zip(values).all(can_hold)
    }
}

impl Node {
    /// Sends the program's outputs, and starts to collect for the next tick.
    fn apply_tock(&mut self, cbor: &[u8], cx: &mut Context) -> Result<()> {
        let outputs: Vec<(PortId, Message)> =
            ciborium::from_reader(cbor).map_err(|_| Error::new("it is no tock"))?;
        if !outputs
            .iter()
            .all(|(port, message)| self.settings.output_admits(*port, message))
        {
            refuse!("it does not fit the outputs");
        }
        let state = &mut self.state;
        for (port, message) in outputs {
            if let Some(value) = &mut state.present_values[port] {
                value.clone_from(&message);
                cx.drive(port, message);
            } else {
                cx.send(port, message);
            }
        }
        let period = self.settings.period;
        state.values_at_last_tick.clone_from(&state.present_values);
        state.arrivals.clear();
        state.arrived_bytes = 0;
        state.ticks += 1;
        state.last_tick = cx.now();
        // The next tick is at the first multiple of the period after this instant.
        state.next_tick = period.time_of(period.ticks_before(cx.now() + 1));
        Ok(())
    }

    fn collect_input(&mut self, port: PortId, message: Message, now: Nanos) -> Result<()> {
        let state = &mut self.state;
        state.arrived_bytes += payload_bytes(&message);
        if state.arrivals.len() == MAX_ARRIVALS || state.arrived_bytes > MAX_ARRIVED_BYTES {
            refuse!(
                "over {MAX_ARRIVALS} messages or {} MiB have come within a tick: shorten its \
                 `period`",
                MAX_ARRIVED_BYTES >> 20
            );
        }
        if let Some(value) = &mut state.present_values[port] {
            value.clone_from(&message);
        }
        state.arrivals.push(Arrival {
            time: now,
            port,
            message,
        });
        Ok(())
    }
}

impl Element for Node {
    fn start(&mut self, cx: &mut Context) {
        let state = &mut self.state;
        state.next_tick = state.next_tick.max(cx.now());
        if state.ticks == 0 {
            state.last_tick = cx.now();
        }
    }

    fn receive(&mut self, port: PortId, message: Message, cx: &mut Context) {
        let outcome = if port == TOCK {
            self.apply_tock(message.bytes(), cx)
                .map_err(|error| error.about("what came to the port `tock`"))
        } else {
            self.collect_input(port, message, cx.now())
        };
        if let Err(error) = outcome {
            cx.fail(error);
        }
    }

    fn state(&self, _: Nanos) -> Result<Data> {
        to_data(&self.state)
    }

    fn set_state(&mut self, state: &Data) -> Result<()> {
        let saved: NodeState = from_data(state)?;
        let settings = &self.settings;
        let fits_ports = settings.ports_can_hold(&saved.values_at_last_tick)
            && settings.ports_can_hold(&saved.present_values)
            && saved
                .arrivals
                .iter()
                .all(|arrival| arrival.port < settings.ports.len());
        if !fits_ports {
            refuse!("the state has other inputs or outputs");
        }
        self.state = saved;
        Ok(())
    }
}
