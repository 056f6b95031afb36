//! Reads the map that `define_element` is given.

use std::ops::RangeInclusive;

use rhai::{Array, Dynamic, FnPtr, Map};
use serde_json::Value as Json;

use super::continuous::Continuous;
use super::terminal::TerminalHandlers;
use crate::scripting::Fields;
use crate::scripting::convert::{paths, to_data, to_options, to_value};
use crate::scripting::{Callback, Origin};
use flatsat_base::refuse;
use flatsat_base::{Error, Result};
use flatsat_elements::mil1553;
use flatsat_kernel::{Port, PortId, PortType, Role, Value, ValueType};

const PORT_TYPES: [&str; 9] = [
    "pulse", "line", "word", "signal", "vector", "bytes", "dma", "bus", "address",
];

/// The name of the target port that serves the registers.
const REGISTERS: &str = "registers";

/// How a port answers.
#[derive(Default)]
pub struct Handlers {
    pub receive: Option<Callback>,
    pub read: Option<Callback>,
    pub write: Option<Callback>,
    /// The only ports whose functions send on this one, where it has promised that.
    pub replies_to: Option<Vec<PortId>>,
}

/// A field of `this` that is also a variable.
pub struct Shown {
    pub name: String,
    pub help: String,
    pub unit: String,
    pub value_type: ValueType,
    pub length: Option<u32>,
    pub range: Option<RangeInclusive<f64>>,
    /// Only the element's own functions set it.
    pub is_read_only: bool,
}

impl Shown {
    /// Refuses a value, or an item of one, that has another type or is out of range.
    pub fn check(&self, item: Value) -> Result<()> {
        self.value_type
            .admit_within(self.range.as_ref(), item)
            .map(drop)
    }
}

#[derive(Default)]
pub struct Definition {
    pub help: String,
    pub defaults: serde_json::Map<String, Json>,
    /// `this` at first, without its options.
    pub initial: Map,
    pub variables: Vec<Shown>,
    pub ports: Vec<Port>,
    /// For each port.
    pub handlers: Vec<Handlers>,
    /// Each register's name and handlers, by address. They are served by the last port.
    pub registers: Vec<(String, Handlers)>,
    pub timers: Vec<(String, Callback)>,
    pub start: Option<Callback>,
    pub reset: Option<Callback>,
    pub poked: Option<Callback>,
    pub terminal: Option<TerminalHandlers>,
    pub continuous: Option<Continuous>,
    /// Each mode's name and help.
    pub failures: Vec<(String, String)>,
}

/// Where the definition's functions were handed over.
struct Reader<'a>(&'a Origin);

impl Definition {
    pub fn read(origin: &Origin, map: Map) -> Result<Self> {
        let known = [
            "help",
            "options",
            "state",
            "variables",
            "inputs",
            "outputs",
            REGISTERS,
            "width",
            "timers",
            "start",
            "reset",
            "poked",
            "terminal",
            "continuous",
            "failures",
        ];
        let (reader, mut fields) = (Reader(origin), Fields::new(map, &known)?);
        let mut definition = Self {
            help: fields.text("help")?.unwrap_or_default(),
            defaults: to_options(fields.map("options")?)?,
            start: reader.function(&mut fields, "start", 0)?,
            reset: reader.function(&mut fields, "reset", 0)?,
            poked: reader.function(&mut fields, "poked", 0)?,
            ..Self::default()
        };
        for (name, value) in fields.map("state")? {
            definition.add_field(&name, value)?;
        }
        for (name, variable) in fields.map("variables")? {
            definition
                .add_variable(&name, variable)
                .map_err(|error| error.about(format!("variable `{name}`")))?;
        }
        definition.failures = fields
            .map("failures")?
            .into_iter()
            .map(|(name, help)| (name.into(), help.to_string()))
            .collect();
        if let Some(map) = fields.get("continuous", "a map")? {
            let continuous = Continuous::read(origin, map, &definition.initial);
            definition.continuous = Some(continuous.map_err(|error| error.about("`continuous`"))?);
        }
        let terminal = fields.get("terminal", "a map")?;
        definition.add_ports(
            &reader,
            fields.map("inputs")?,
            fields.map("outputs")?,
            terminal.is_some(),
        )?;
        if let Some(terminal) = terminal {
            definition
                .add_terminal(&reader, terminal)
                .map_err(|error| error.about("`terminal`"))?;
        }
        let width = address_width(&mut fields)?;
        definition.add_registers(
            &reader,
            fields.get(REGISTERS, "a list")?.unwrap_or_default(),
            width,
        )?;
        for (name, function) in fields.map("timers")? {
            let Some(function) = function.try_cast::<FnPtr>() else {
                refuse!("timer `{name}` must be a function")
            };
            definition.timers.push((
                name.into(),
                Callback::from_origin(origin.clone(), function, 0)?,
            ));
        }
        definition.make_promises();
        Ok(definition)
    }

    fn make_promises(&mut self) {
        let all: Vec<_> = (0..self.ports.len()).collect();
        for (port, handlers) in self.ports.iter_mut().zip(&self.handlers) {
            if let Some(causes) = &handlers.replies_to {
                // Any port's function may set a timer, whose own may send.
                *port = port.clone().sends_in_reply(
                    if self.timers.is_empty()
                        && self.terminal.is_none()
                        && self.continuous.is_none()
                    {
                        causes
                    } else {
                        &all
                    },
                    0,
                );
            }
        }
    }

    fn add_field(&mut self, name: &str, value: Dynamic) -> Result<()> {
        to_data(&value)?;
        if name == "options" || self.initial.insert(name.into(), value).is_some() {
            refuse!("`this.{name}` is taken");
        }
        Ok(())
    }

    /// A variable is its first value, or a map that holds that as `value`.
    fn add_variable(&mut self, name: &str, variable: Dynamic) -> Result<()> {
        let map = variable
            .try_cast_result()
            .unwrap_or_else(|value| Map::from([("value".into(), value)]));
        let mut fields = Fields::new(map, &["value", "unit", "help", "min", "max", "read_only"])?;
        let first = Fields::needed("value", fields.read("value", Ok)?)?;
        let length = first.as_array_ref().ok().map(|items| items.len() as u32);
        let item = first.as_array_ref().map_or(first.clone(), |items| {
            items.first().cloned().unwrap_or_default()
        });
        let value_type = match to_value(&item)? {
            _ if item.is_bool() => ValueType::FLAG,
            Value::Integer(_) => ValueType::Integer,
            Value::Real(_) => ValueType::Real,
            Value::Text(_) => ValueType::Text,
            Value::List(_) => {
                refuse!("a variable is a number, a flag, text, or an array of one of those")
            }
        };
        let (help, unit) = (
            fields.text("help")?.unwrap_or_default(),
            fields.text("unit")?.unwrap_or_default(),
        );
        let range = read_range(&mut fields, value_type)?;
        let is_read_only = fields.flag("read_only")?.unwrap_or(false);
        let shown = Shown {
            name: name.into(),
            help,
            unit,
            value_type,
            length,
            range,
            is_read_only,
        };
        if shown.range.is_some() {
            match to_value(&first)? {
                Value::List(items) => items.into_iter().try_for_each(|item| shown.check(item))?,
                value => shown.check(value)?,
            }
        }
        self.variables.push(shown);
        self.add_field(name, first)
    }

    fn add_ports(
        &mut self,
        reader: &Reader,
        inputs: Map,
        outputs: Map,
        is_terminal: bool,
    ) -> Result<()> {
        let mut names: Vec<String> = inputs
            .keys()
            .chain(outputs.keys())
            .map(|name| name.to_string())
            .collect();
        names.extend(is_terminal.then(|| mil1553::stub_port().name));
        let sinks = inputs.into_iter().map(|port| (Role::Sink, port));
        for (role, (name, port)) in
            sinks.chain(outputs.into_iter().map(|port| (Role::Source, port)))
        {
            let (port, handlers) = reader
                .port(&name, role, port, &names)
                .map_err(|error| error.about(format!("port `{name}`")))?;
            self.ports.push(port);
            self.handlers.push(handlers);
        }
        Ok(())
    }

    fn add_terminal(&mut self, reader: &Reader, terminal: Map) -> Result<()> {
        let mut fields = Fields::new(terminal, &["receive", "transmit", "mode", "conditions"])?;
        let port = self.ports.len();
        self.terminal = Some(TerminalHandlers {
            port,
            receive: reader.function(&mut fields, "receive", 2)?,
            transmit: reader.function(&mut fields, "transmit", 2)?,
            mode: reader.function(&mut fields, "mode", 2)?,
            conditions: reader.function(&mut fields, "conditions", 0)?,
        });
        self.ports
            .push(mil1553::stub_port().sends_in_reply(&[port], 0));
        self.handlers.push(Handlers::default());
        Ok(())
    }

    /// A register is its name, or a map that holds that as `name`.
    fn add_registers(&mut self, reader: &Reader, registers: Array, width: u8) -> Result<()> {
        for register in registers {
            let map = register
                .try_cast_result()
                .unwrap_or_else(|name| Map::from([("name".into(), name)]));
            let mut fields = Fields::new(map, &["name", "value", "help", "read", "write"])?;
            let name = Fields::needed("name", fields.text("name")?)?;
            let (value_type, first) = (
                ValueType::Unsigned { bits: width },
                fields.integer::<i64>("value")?.unwrap_or(0),
            );
            value_type
                .admit(first.into())
                .map_err(|error| error.about(format!("register `{name}`")))?;
            self.add_field(&name, first.into())?;
            let help = fields
                .text("help")?
                .unwrap_or_else(|| format!("Register {}", self.registers.len()));
            self.variables.push(Shown {
                name: name.clone(),
                help,
                unit: String::new(),
                value_type,
                length: None,
                range: None,
                is_read_only: false,
            });
            let (read, write) = (
                reader.function(&mut fields, "read", 0)?,
                reader.function(&mut fields, "write", 1)?,
            );
            self.registers.push((
                name,
                Handlers {
                    read,
                    write,
                    ..Handlers::default()
                },
            ));
        }
        if !self.registers.is_empty() {
            let names: Vec<_> = self
                .registers
                .iter()
                .enumerate()
                .map(|(address, (name, _))| format!("{address}: {name}"))
                .collect();
            self.ports.push(Port::target(
                REGISTERS,
                width,
                names.len() as u64,
                names.join(". "),
            ));
        }
        Ok(())
    }
}

/// The `min` and `max` of a variable, of which either may be left out.
fn read_range(fields: &mut Fields, value_type: ValueType) -> Result<Option<RangeInclusive<f64>>> {
    let number = |bound: Dynamic| Ok(ValueType::Real.admit(to_value(&bound)?)?.real());
    let min = fields.read("min", number)?;
    let max = fields.read("max", number)?;
    if min.is_none() && max.is_none() {
        return Ok(None);
    }
    if !matches!(value_type, ValueType::Integer | ValueType::Real) {
        refuse!("only a number can have `min` and `max`");
    }
    let range = min.unwrap_or(f64::NEG_INFINITY)..=max.unwrap_or(f64::INFINITY);
    if range.is_empty() {
        refuse!("`min` is above `max`");
    }
    Ok(Some(range))
}

fn address_width(fields: &mut Fields) -> Result<u8> {
    match fields.integer("width")?.unwrap_or(8) {
        width @ (8 | 16) => Ok(width),
        _ => refuse!("option `width` must be 8 or 16"),
    }
}

impl Reader<'_> {
    fn function(
        &self,
        fields: &mut Fields,
        key: &str,
        arguments: usize,
    ) -> Result<Option<Callback>> {
        fields.callback(key, self.0, arguments)
    }

    /// A port is the name of its type, or a map that holds that as `type`.
    fn port(
        &self,
        name: &str,
        role: Role,
        port: Dynamic,
        names: &[String],
    ) -> Result<(Port, Handlers)> {
        let map = port
            .try_cast_result()
            .unwrap_or_else(|name| Map::from([("type".into(), name)]));
        let type_name = Fields::needed("type", map.get("type"))?.to_string();
        let mut known = vec!["type", "help", "required"];
        known.extend_from_slice(match (type_name.as_str(), role) {
            ("word", _) | ("address", Role::Source) => {
                &["width", "size"][..1 + usize::from(type_name == "address")]
            }
            ("address", Role::Sink) => &["width", "size", "read", "write"],
            ("signal", role) => &["unit", "state"][..1 + usize::from(role == Role::Source)],
            ("vector", role) => {
                &["unit", "length", "state"][..2 + usize::from(role == Role::Source)]
            }
            ("bus", _) => &["protocol"],
            _ => &[],
        });
        let is_duplex = ["bus", "dma"].contains(&type_name.as_str());
        if type_name != "address" {
            known.extend((role == Role::Sink || is_duplex).then_some("receive"));
            known.extend((role == Role::Source || is_duplex).then_some("replies_to"));
        }
        let mut fields = Fields::new(map, &known)?;
        let carries = match type_name.as_str() {
            "pulse" => PortType::Pulse,
            "line" => PortType::Line,
            "word" => match fields.integer("width")?.unwrap_or(8) {
                width @ 1..=63 => PortType::Word { width },
                _ => refuse!("option `width` must be from 1 to 63"),
            },
            "signal" => PortType::Signal {
                unit: Fields::needed("unit", fields.text("unit")?)?,
            },
            "vector" => PortType::Vector {
                unit: Fields::needed("unit", fields.text("unit")?)?,
                length: Fields::needed(
                    "length",
                    fields.integer("length")?.filter(|&length| length > 0),
                )?,
            },
            "bytes" => PortType::Bytes,
            "dma" => PortType::Dma,
            "bus" => PortType::Bus {
                protocol: Fields::needed("protocol", fields.text("protocol")?)?,
            },
            "address" => PortType::Address {
                width: address_width(&mut fields)?,
            },
            other => return Err(Error::unknown("type", other, PORT_TYPES)),
        };
        let mut handlers = Handlers {
            receive: self.function(
                &mut fields,
                "receive",
                usize::from(carries != PortType::Pulse),
            )?,
            read: self.function(&mut fields, "read", 1)?,
            write: self.function(&mut fields, "write", 2)?,
            replies_to: None,
        };
        let mut port = Port::new(
            name,
            role,
            carries,
            fields.text("help")?.unwrap_or_default(),
        );
        port.required = fields.flag("required")?.unwrap_or(false);
        if fields.flag("state")? == Some(true) {
            port = port.of_state();
        }
        if type_name == "address" {
            port.span = Fields::needed(
                "size",
                fields.integer::<u64>("size")?.filter(|&size| size > 0),
            )?;
        }
        if let Some(causes) = fields.read("replies_to", paths)? {
            let position = |cause: &String| match names.iter().position(|name| name == cause) {
                None if cause == REGISTERS => Ok(names.len()),
                found => found.ok_or_else(|| Error::unknown("port", cause, names)),
            };
            handlers.replies_to = Some(causes.iter().map(position).collect::<Result<_>>()?);
        }
        Ok((port, handlers))
    }
}
