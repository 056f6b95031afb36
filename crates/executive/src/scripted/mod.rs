//! Scripted elements: kinds of element that a script defines with `define_element`.
//!
//! Such an element keeps its state in the map `this`, and its behaviour in functions. Those run on
//! whichever thread is running the element, and can reach only `this` and the element's own
//! [`Ports`].
//!
//! An *element* is one part of a craft, such as a sensor, and a *kind* is a type of element.

mod accesses;
mod bus_port;
mod compiler;
mod continuous;
mod definition;
mod element;
mod function;
mod messages;
mod services;
mod starting;

use flatsat_base::Result;
use flatsat_kernel::Registry;
use rhai::{Engine, Map, NativeCallContext};

use self::definition::Definition;
pub(crate) use self::messages::{from_message, to_message};
pub(crate) use self::services::Ports;
use self::services::{Firing, Names, random_fraction};
use crate::caller::with_simulation;
use crate::checkpoint::ScriptValue;
use crate::craft::Craft;
use crate::scripting::{Origin, isolate};

/// Registers a kind. Its `source` is a map that shares no variable with any script.
///
/// The buses among `native_kinds` offer the ports that the kind may ask for. Those are the kinds of
/// the environment and not of the craft, in which a scripted kind may have replaced a bus's.
pub(crate) fn define(
    craft: &mut Craft,
    native_kinds: &Registry,
    kind: &str,
    source: ScriptValue,
) -> Result<()> {
    let map = source.value.clone().try_cast().unwrap_or_default();
    let bus_port_types = bus_port::port_types(native_kinds);
    let mut definition = Definition::read(&source.origin, map, &bus_port_types)
        .map_err(|error| error.about(format!("`{kind}`")))?;
    // This removes any built-in kind of that name which no element uses.
    craft.free_kind_name(kind)?;
    let engine = craft.machine.settings().engine;
    let program = definition.compile(kind, &source.origin.scripts()?, engine);
    let registry = craft.machine.registry();
    registry.register(element::kind(kind, definition, program))?;
    craft.scripted_kinds.insert(kind.into(), source);
    Ok(())
}

pub(crate) fn register(engine: &mut Engine) {
    starting::register(engine);
    services::register(engine);
    engine.register_fn(
        "define_element",
        |context: NativeCallContext, kind: &str, definition: Map| {
            with_simulation(|simulation| {
                // Elements run on any thread and are replayed, so their closures get their own
                // copies of the variables that they have captured.
                let mut value = definition.into();
                isolate(&mut value).map_err(|error| error.about(format!("`{kind}`")))?;
                let origin = Origin::new(simulation, &context);
                let source = ScriptValue { value, origin };
                define(
                    &mut simulation.craft,
                    &simulation.environment.kinds,
                    kind,
                    source,
                )
            })
        },
    );
}
