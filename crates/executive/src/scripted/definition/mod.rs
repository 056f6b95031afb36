//! The definition of a scripted kind, as it is read from the map that `define_element` is given.
//!
//! A *kind* is a type of element, and an *element* is one part of a craft. The functions of a
//! scripted element keep its state in the map `this`. Its *variables* are the fields of `this` that
//! can be read (peeked) and set (poked) from outside.

mod compiling;
mod ports;
mod registers;
mod variables;

use flatsat_base::{Error, Result, SourceLocation, refuse};
use flatsat_elements::scripted_port::ScriptedPortType;
use flatsat_kernel::{Port, PortId, Role};
use rhai::{Dynamic, FnPtr, Map};
use serde_json::Value as Json;

pub(super) use self::ports::PortHandlers;
use self::ports::read_port;
pub(super) use self::registers::Register;
pub(super) use self::variables::VariableDefinition;
use super::Names;
use super::bus_port::BusPortDefinition;
use super::compiler::FieldId;
use super::continuous::Continuous;
use super::function::ElementFunction;
use crate::scripting::convert::{to_data, to_options};
use crate::scripting::{Callback, Fields, Origin};

/// The key of the list of registers, which is also the name of the port that serves them.
const REGISTERS: &str = "registers";

/// The field of `this` that holds the element's options.
pub(super) const OPTIONS: &str = "options";

#[derive(Default)]
pub(super) struct Definition {
    /// The line that calls `define_element`.
    location: Option<SourceLocation>,
    pub help: String,
    /// The kind's options, each with its default.
    pub defaults: serde_json::Map<String, Json>,
    /// The fields of `this` with their first values, indexed by [`FieldId`]. The first is `options`,
    /// whose value each element gets from `create`.
    pub fields: Vec<(String, Dynamic)>,
    pub names: Names,
    pub variables: Vec<VariableDefinition>,
    /// The inputs, the outputs, any `bus_port`, and any port of registers, in that order.
    pub ports: Vec<Port>,
    /// The functions of each port, indexed like `ports`. The port of the registers has no entry.
    pub handlers: Vec<PortHandlers>,
    /// The registers, in the order of their addresses.
    pub registers: Vec<Register>,
    /// The addresses that each register takes: 4 if it has 32 bits, and otherwise 1.
    pub register_stride: u32,
    /// The function that is called when each timer fires.
    pub timers: Vec<ElementFunction>,
    /// Is called when the element first runs, and whenever it is switched on again.
    pub start: Option<ElementFunction>,
    pub reset: Option<ElementFunction>,
    /// Is called when one of the element's variables has been poked.
    pub poked: Option<ElementFunction>,
    /// A port whose protocol is handled by native code of the bus.
    pub bus_port: Option<BusPortDefinition>,
    pub continuous: Option<Continuous>,
    /// Each failure mode's name and help.
    pub failures: Vec<(String, String)>,
}

impl Definition {
    /// Reads the map that a script has given to `define_element`. `origin` is the place of that
    /// call. Each of `bus_port_types` adds a key that the map may have.
    pub fn read(origin: &Origin, map: Map, bus_port_types: &[ScriptedPortType]) -> Result<Self> {
        let mut fields = Fields::new(map, &known_keys(bus_port_types))?;
        let mut definition = Self {
            location: origin.location.clone(),
            help: fields.text("help")?.unwrap_or_default(),
            defaults: to_options(fields.map("options")?)?,
            start: ElementFunction::read(&mut fields, "start", origin, Callback::NO_ARGUMENTS)?,
            reset: ElementFunction::read(&mut fields, "reset", origin, Callback::NO_ARGUMENTS)?,
            poked: ElementFunction::read(&mut fields, "poked", origin, Callback::NO_ARGUMENTS)?,
            fields: vec![(OPTIONS.into(), Map::new().into())],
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
        for (name, help) in fields.map("failures")? {
            definition.names.failures.push(name.to_string());
            definition.failures.push((name.into(), help.to_string()));
        }
        if let Some(map) = fields.get("continuous", "a map")? {
            let continuous = Continuous::read(origin, map, &definition.fields);
            definition.continuous = Some(continuous.map_err(|error| error.about("`continuous`"))?);
        }
        definition.add_ports(origin, &mut fields, bus_port_types)?;
        definition.add_registers(origin, &mut fields)?;
        definition.add_timers(origin, fields.map("timers")?)?;
        definition.declare_replies();
        definition.names.ports = definition
            .ports
            .iter()
            .map(|port| port.name.clone())
            .collect();
        Ok(definition)
    }

    /// Gives an error about one of the variables the line at which the kind is defined.
    pub fn blame(&self, error: Error) -> Error {
        match &self.location {
            Some(location) => error.or_at(location),
            None => error,
        }
    }

    fn add_field(&mut self, name: &str, value: Dynamic) -> Result<FieldId> {
        // State has to be plain data, to be saved and hashed.
        to_data(&value)?;
        if self.fields.iter().any(|(known, _)| known == name) {
            refuse!("`this.{name}` is taken");
        }
        self.fields.push((name.into(), value));
        Ok(FieldId(self.fields.len() - 1))
    }

    fn add_variable(&mut self, name: &str, source: Dynamic) -> Result<()> {
        let next_field = FieldId(self.fields.len());
        let (variable, first_value) = VariableDefinition::read(name, next_field, source)?;
        self.variables.push(variable);
        self.add_field(name, first_value)?;
        Ok(())
    }

    /// Adds the inputs, the outputs, and any bus port.
    fn add_ports(
        &mut self,
        origin: &Origin,
        fields: &mut Fields,
        bus_port_types: &[ScriptedPortType],
    ) -> Result<()> {
        let bus_port = take_bus_port(fields, bus_port_types)?;
        let inputs = fields.map("inputs")?;
        let outputs = fields.map("outputs")?;
        let declared_names = inputs.keys().chain(outputs.keys());
        let mut port_names: Vec<String> = declared_names.map(ToString::to_string).collect();
        let bus_port_id = port_names.len();
        if let Some((port_type, _)) = &bus_port {
            port_names.push((port_type.declare_port)(bus_port_id).name);
        }

        for (role, ports) in [(Role::Sink, inputs), (Role::Source, outputs)] {
            for (name, source) in ports {
                let (port, handlers) = read_port(origin, &name, role, source, &port_names)
                    .map_err(|error| error.about(format!("port `{name}`")))?;
                self.ports.push(port);
                self.handlers.push(handlers);
            }
        }
        if let Some((port_type, functions)) = bus_port {
            let bus_port = BusPortDefinition::read(origin, functions, port_type, bus_port_id)
                .map_err(|error| error.about(format!("`{}`", port_type.key)))?;
            self.bus_port = Some(bus_port);
            self.ports.push((port_type.declare_port)(bus_port_id));
            self.handlers.push(PortHandlers::default());
        }
        Ok(())
    }

    fn add_timers(&mut self, origin: &Origin, timers: Map) -> Result<()> {
        for (name, function) in timers {
            let Some(function) = function.try_cast::<FnPtr>() else {
                refuse!("timer `{name}` must be a function")
            };
            let callback = Callback::from_origin(origin.clone(), function, Callback::NO_ARGUMENTS)?;
            self.timers
                .push(ElementFunction::new(callback, Callback::NO_ARGUMENTS));
            self.names.timers.push(name.into());
        }
        Ok(())
    }

    /// Tells the kernel which ports send only in reply, so that the elements at their far ends can
    /// be run further ahead of this one.
    fn declare_replies(&mut self) {
        // Any port's function may set a timer, and the timer's function may send on any port.
        let has_timer =
            !self.timers.is_empty() || self.bus_port.is_some() || self.continuous.is_some();
        let all_ports: Vec<PortId> = (0..self.ports.len()).collect();
        for (port, handlers) in self.ports.iter_mut().zip(&self.handlers) {
            // `replies_to` is the script's list of the ports in answer to which this one sends.
            if let Some(replies_to) = &handlers.replies_to {
                let causes = if has_timer { &all_ports } else { replies_to };
                let least_delay = 0;
                *port = port.clone().sends_in_reply(causes, least_delay);
            }
        }
    }
}

/// The keys that a definition may have, in the order in which an error lists them.
fn known_keys(bus_port_types: &[ScriptedPortType]) -> Vec<&'static str> {
    let mut keys = vec![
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
    ];
    keys.extend(bus_port_types.iter().map(|port_type| port_type.key));
    keys.extend(["continuous", "failures"]);
    keys
}

/// The type of bus port that a definition asks for, if any, with the map of that port's functions.
fn take_bus_port(
    fields: &mut Fields,
    port_types: &[ScriptedPortType],
) -> Result<Option<(ScriptedPortType, Map)>> {
    let mut found: Option<(ScriptedPortType, Map)> = None;
    for &port_type in port_types {
        let Some(functions) = fields.get(port_type.key, "a map")? else {
            continue;
        };
        if let Some((earlier, _)) = &found {
            refuse!(
                "an element cannot have both `{}` and `{}`",
                earlier.key,
                port_type.key
            );
        }
        found = Some((port_type, functions));
    }
    Ok(found)
}

/// A variable, a port and a register are each a map, or as a shorthand just the value of `key`.
fn expand_shorthand(source: Dynamic, key: &str) -> Map {
    match source.try_cast_result::<Map>() {
        Ok(map) => map,
        Err(value) => Map::from([(key.into(), value)]),
    }
}
