//! A scripted element's *bus port*: a port whose protocol is handled by native code of the bus.
//!
//! A *scripted element* is a part of the craft whose behaviour a Rhai script defines. Its
//! *definition* is the map that the script gives to `define_element`. Each bus that offers such a
//! port declares a [`ScriptedPortType`], which adds a key to that map. This file reads the
//! functions under that key, and calls them when the port asks.

use flatsat_base::{Error, Result};
use flatsat_elements::scripted_port::{Argument, ScriptFunctions, ScriptedPortType};
use flatsat_kernel::{Context, PortId, Registry, Value};
use rhai::{Array, Dynamic, INT, Map};

use super::compiler::SlotValue;
use super::definition::Definition;
use super::element::ElementState;
use super::function::ElementFunction;
use crate::scripting::convert::to_value;
use crate::scripting::{Fields, Origin};

/// The types of bus port that `kinds` declare. If several have the same key, the first is taken.
pub(super) fn port_types(kinds: &Registry) -> Vec<ScriptedPortType> {
    let mut port_types: Vec<ScriptedPortType> = Vec::new();
    for kind in kinds.kinds() {
        if let Some(declared) = kind.interface::<ScriptedPortType>()
            && port_types.iter().all(|known| known.key != declared.key)
        {
            port_types.push(*declared);
        }
    }
    port_types
}

/// What a definition says of its bus port.
pub(super) struct BusPortDefinition {
    pub port_type: ScriptedPortType,
    /// The port's place among the element's ports.
    pub id: PortId,
    /// The script's functions, indexed like those of `port_type`.
    pub functions: Vec<Option<ElementFunction>>,
}

impl BusPortDefinition {
    /// Reads the map of functions that a definition has under the key of `port_type`.
    pub fn read(
        origin: &Origin,
        map: Map,
        port_type: ScriptedPortType,
        id: PortId,
    ) -> Result<Self> {
        let signatures = port_type.functions;
        let names: Vec<&str> = signatures.iter().map(|signature| signature.name).collect();
        let mut fields = Fields::new(map, &names)?;
        let mut functions = Vec::new();
        for signature in signatures {
            functions.push(ElementFunction::read(
                &mut fields,
                signature.name,
                origin,
                signature.argument_count,
            )?);
        }
        Ok(Self {
            port_type,
            id,
            functions,
        })
    }

    /// Lets the element's bus port act on all that has happened, and send what it answers.
    pub fn advance(&self, definition: &Definition, element: &mut ElementState, cx: &mut Context) {
        // The port is taken out, as the functions that it calls need the rest of the element.
        let Some(mut bus_port) = element.bus_port.take() else {
            return;
        };
        let mut script = ElementFunctions {
            definition,
            element,
            functions: &self.functions,
        };
        bus_port.advance(self.id, &mut script, cx);
        element.bus_port = Some(bus_port);
    }
}

/// The functions of a bus port, with the element on which they are called.
struct ElementFunctions<'a> {
    definition: &'a Definition,
    element: &'a mut ElementState,
    functions: &'a [Option<ElementFunction>],
}

impl ElementFunctions<'_> {
    /// Calls a function. Returns false if the script has no such function, or it has failed.
    fn run(&mut self, function: usize, arguments: &[Argument], cx: &mut Context) -> bool {
        let function = self.functions[function].as_ref();
        let arguments = arguments.iter().map(to_slot_value);
        // What the function sends is checked against no port's `replies_to`.
        let answered_port = None;
        self.element
            .answer(self.definition, answered_port, function, arguments, cx)
    }
}

impl ScriptFunctions for ElementFunctions<'_> {
    fn has(&self, function: usize) -> bool {
        self.functions[function].is_some()
    }

    fn call(&mut self, function: usize, arguments: &[Argument], cx: &mut Context) {
        self.run(function, arguments, cx);
    }

    fn ask(
        &mut self,
        function: usize,
        arguments: &[Argument],
        cx: &mut Context,
    ) -> Result<Option<Value>> {
        if !self.run(function, arguments, cx) {
            return Ok(None);
        }
        self.element.this.inspect_result(|result| {
            if result.is_unit() {
                return Ok(None);
            }
            to_value(result).map(Some)
        })
    }

    fn reject_result(&self, function: usize, error: Error, cx: &mut Context) {
        match &self.functions[function] {
            Some(callback) => cx.fail(callback.blame(error)),
            None => cx.fail(error),
        }
    }
}

fn to_slot_value(argument: &Argument) -> SlotValue {
    match *argument {
        Argument::Nothing => SlotValue::Unit,
        Argument::Integer(number) => SlotValue::Integer(number),
        Argument::Words(words) => {
            let items: Array = words.iter().map(|&word| INT::from(word).into()).collect();
            SlotValue::Object(items.into())
        }
        Argument::Bytes(bytes) => SlotValue::Object(Dynamic::from_blob(bytes.to_vec())),
    }
}
