//! Elements written in Rhai. One keeps its state in `this` and its behaviour in functions, and runs on its cell's
//! thread.

mod continuous;
mod definition;
mod element;
mod messages;
mod starting;
mod terminal;

use flatsat_base::time::{Nanos, Period};
use flatsat_base::{Result, refuse};
use rhai::{Dynamic, Engine, INT, Map, NativeCallContext};

use self::definition::Definition;
pub use self::messages::{from_message, to_message};
use crate::caller::{with_context, with_simulation};
use crate::checkpoint::ScriptValue;
use crate::craft::Craft;
use crate::scripting::convert::duration;
use crate::scripting::{Origin, ScriptResult, isolate, throw};

/// When a timer fires.
pub enum Firing {
    Never,
    After(Nanos),
    Every(Period),
}

/// What an element's functions can do, besides changing `this`.
pub trait Ports {
    fn send(&mut self, port: &str, value: Dynamic, delay: Nanos) -> Result<()>;
    /// Reads through a master port, or writes if there is a value.
    fn access(&mut self, port: &str, address: INT, value: Option<INT>) -> Result<INT>;
    fn set_timer(&mut self, name: &str, firing: Firing) -> Result<()>;
    fn random(&mut self) -> u64;
    fn has_failed(&self, mode: &str) -> Result<bool>;
}

/// The body of a script function that only an element can call.
fn with_ports<T>(action: impl FnOnce(&mut dyn Ports) -> Result<T>) -> ScriptResult<T> {
    with_context(|context| match context.ports() {
        Some(ports) => action(ports),
        None => refuse!("only an element's own functions can do this"),
    })
    .map_err(throw)
}

/// Registers a kind. Its definition is a map that shares no variable with any script.
pub fn define(craft: &mut Craft, kind: &str, source: ScriptValue) -> Result<()> {
    let map = source.value.clone().try_cast().unwrap_or_default();
    let definition =
        Definition::read(&source.origin, map).map_err(|error| error.about(format!("`{kind}`")))?;
    craft.free_kind_name(kind)?;
    let registry = craft.machine.registry();
    registry.register(element::kind(kind, definition))?;
    craft.scripted_kinds.insert(kind.into(), source);
    Ok(())
}

pub fn register(engine: &mut Engine) {
    starting::register(engine);
    engine.register_fn(
        "define_element",
        |context: NativeCallContext, kind: &str, definition: Map| {
            with_simulation(|simulation| {
                let mut value = definition.into();
                isolate(&mut value).map_err(|error| error.about(format!("`{kind}`")))?;
                let origin = Origin::new(simulation, &context);
                define(&mut simulation.craft, kind, ScriptValue { value, origin })
            })
        },
    );
    engine
        .register_fn("send", |port: &str| {
            with_ports(|ports| ports.send(port, Dynamic::UNIT, 0))
        })
        .register_fn("send", |port: &str, value: Dynamic| {
            with_ports(|ports| ports.send(port, value, 0))
        })
        .register_fn("send", |port: &str, value: Dynamic, delay: Dynamic| {
            with_ports(|ports| ports.send(port, value, duration(&delay)?))
        })
        .register_fn("read", |port: &str, address: INT| {
            with_ports(|ports| ports.access(port, address, None))
        })
        .register_fn("write", |port: &str, address: INT, value: INT| {
            with_ports(|ports| ports.access(port, address, Some(value)).map(drop))
        })
        .register_fn("set_timer", |name: &str, delay: Dynamic| {
            with_ports(|ports| ports.set_timer(name, Firing::After(duration(&delay)?)))
        })
        .register_fn("repeat_timer", |name: &str, period: &str| {
            with_ports(|ports| ports.set_timer(name, Firing::Every(Period::parse(period)?)))
        })
        .register_fn("cancel_timer", |name: &str| {
            with_ports(|ports| ports.set_timer(name, Firing::Never))
        })
        .register_fn("failed", |mode: &str| {
            with_ports(|ports| ports.has_failed(mode))
        })
        // The top 53 bits, as many as a float holds.
        .register_fn("random", || {
            with_ports(|ports| Ok((ports.random() >> 11) as f64 / (1u64 << 53) as f64))
        });
}
