//! Elements written in Rhai. One keeps its state in `this` and its behaviour in functions, and runs on its cell's
//! thread.

mod continuous;
mod definition;
mod element;
mod messages;
mod starting;
mod terminal;

use std::sync::Arc;

use rhai::{Dynamic, Engine, INT, Map, NativeCallContext};

use self::definition::Definition;
pub use self::messages::{from_message, to_message};
use super::callback::{Origin, isolate};
use super::checkpoint::Handed;
use super::convert::duration;
use super::errors::Outcome;
use super::host::Host;
use super::scene;
use super::world::World;
use flatsat_base::time::{Nanos, Period};
use flatsat_base::{Error, Result};
use flatsat_kernel::ElementId;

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

fn with_ports<T>(action: impl FnOnce(&mut dyn Ports) -> Result<T>) -> Outcome<T> {
    let done = scene::with(|scene| scene.ports().map(action)).flatten();
    Ok(done.ok_or_else(|| Error::new("only an element's own functions can do this"))??)
}

/// Registers a kind. Its definition is a map that shares no variable with any script.
pub fn define(host: &Host, world: &mut World, kind: &str, handed: Handed) -> Result<()> {
    let definition = Definition::read(
        host,
        &handed.origin,
        handed.value.clone().try_cast().unwrap_or_default(),
    );
    let definition = definition.map_err(|error| error.about(format!("`{kind}`")))?;
    world.free_kind_name(kind)?;
    world
        .machine
        .registry()
        .register(element::kind(kind, definition))?;
    world.kinds.insert(kind.into(), handed);
    Ok(())
}

impl World {
    /// Whether an element is of a kind that a script has defined.
    pub fn is_scripted(&self, element: ElementId) -> bool {
        self.kinds
            .contains_key(&self.machine.elements()[element].kind)
    }
}

pub fn register(engine: &mut Engine, host: &Arc<Host>) {
    starting::register(engine, host);
    let own = host.clone();
    engine.register_fn(
        "define_element",
        move |context: NativeCallContext, kind: &str, definition: Map| -> Outcome {
            let mut value = definition.into();
            isolate(&mut value, 0).map_err(|error| error.about(format!("`{kind}`")))?;
            Ok(define(
                &own,
                &mut *own.world()?,
                kind,
                Handed {
                    value,
                    origin: Origin::new(&own, &context),
                },
            )?)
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
