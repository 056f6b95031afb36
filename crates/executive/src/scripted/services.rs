//! The *services* of a scripted element: the script functions that only its own functions can call,
//! such as `send` and `set_timer`.
//!
//! A *scripted element* is a part of the craft whose behaviour a Rhai script defines, and a *kind*
//! is a type of element. Both Rhai and compiled code reach the element through the trait [`Ports`].

use flatsat_base::time::{Nanos, Period};
use flatsat_base::{Error, Result, refuse};
use flatsat_kernel::PortId;
use rhai::{Dynamic, Engine, INT};

use crate::caller::with_context;
use crate::scripting::convert::duration;
use crate::scripting::{ScriptResult, throw};

/// When a timer fires.
pub(crate) enum Firing {
    Never,
    After(Nanos),
    Every(Period),
}

/// The names by which a kind's functions refer to its ports, timers and failure modes.
#[derive(Default)]
pub(crate) struct Names {
    pub(super) ports: Vec<String>,
    pub(super) timers: Vec<String>,
    pub(super) failures: Vec<String>,
}

impl Names {
    pub(super) fn port(&self, name: &str) -> Result<PortId> {
        position_of("port", name, &self.ports)
    }

    pub(super) fn timer(&self, name: &str) -> Result<usize> {
        position_of("timer", name, &self.timers)
    }

    pub(super) fn failure(&self, name: &str) -> Result<usize> {
        position_of("failure", name, &self.failures)
    }
}

/// The position of `name` among `names`. An error calls it a `what`.
fn position_of(what: &str, name: &str, names: &[String]) -> Result<usize> {
    let position = names.iter().position(|known| known == name);
    position.ok_or_else(|| Error::unknown(what, name, names))
}

/// What an element's functions can do, besides changing `this`. Ports, timers and failure modes are
/// given by their positions in [`Ports::names`].
pub(crate) trait Ports {
    fn names(&self) -> &Names;
    /// Sends `value` on a port. Only a bus can have a `delay`.
    fn send(&mut self, port: PortId, value: &Dynamic, delay: Nanos) -> Result<()>;
    /// Reads through a port that is an address master. Only a 32-bit port takes a `size`, in bytes.
    fn read(&mut self, port: PortId, address: INT, size: Option<INT>) -> Result<INT>;
    /// Writes through a port that is an address master. Only a 32-bit port takes a `size`.
    fn write(&mut self, port: PortId, address: INT, value: INT, size: Option<INT>) -> Result<()>;
    fn set_timer(&mut self, timer: usize, firing: Firing);
    /// The next bits of the element's own random stream.
    fn random(&mut self) -> u64;
    fn has_failed(&self, mode: usize) -> bool;
}

/// A number from 0 up to 1, made of as many of some random bits as a float holds.
pub(super) fn random_fraction(bits: u64) -> f64 {
    (bits >> 11) as f64 / (1u64 << 53) as f64
}

pub(super) fn register(engine: &mut Engine) {
    engine.register_fn("send", |port: &str| {
        with_ports(|ports| ports.send(ports.names().port(port)?, &Dynamic::UNIT, 0))
    });
    engine.register_fn("send", |port: &str, value: Dynamic| {
        with_ports(|ports| ports.send(ports.names().port(port)?, &value, 0))
    });
    engine.register_fn("send", |port: &str, value: Dynamic, delay: Dynamic| {
        with_ports(|ports| {
            let delay = duration(&delay)?;
            ports.send(ports.names().port(port)?, &value, delay)
        })
    });
    engine.register_fn("read", |port: &str, address: INT| {
        with_ports(|ports| ports.read(ports.names().port(port)?, address, None))
    });
    engine.register_fn("read", |port: &str, address: INT, size: INT| {
        with_ports(|ports| ports.read(ports.names().port(port)?, address, Some(size)))
    });
    engine.register_fn("write", |port: &str, address: INT, value: INT| {
        with_ports(|ports| ports.write(ports.names().port(port)?, address, value, None))
    });
    engine.register_fn(
        "write",
        |port: &str, address: INT, value: INT, size: INT| {
            with_ports(|ports| ports.write(ports.names().port(port)?, address, value, Some(size)))
        },
    );
    engine.register_fn("set_timer", |name: &str, delay: Dynamic| {
        with_ports(|ports| set_timer(ports, name, Firing::After(duration(&delay)?)))
    });
    engine.register_fn("repeat_timer", |name: &str, period: &str| {
        with_ports(|ports| set_timer(ports, name, Firing::Every(Period::parse(period)?)))
    });
    engine.register_fn("cancel_timer", |name: &str| {
        with_ports(|ports| set_timer(ports, name, Firing::Never))
    });
    engine.register_fn("failed", |mode: &str| {
        with_ports(|ports| Ok(ports.has_failed(ports.names().failure(mode)?)))
    });
    engine.register_fn("random", || {
        with_ports(|ports| Ok(random_fraction(ports.random())))
    });
}

fn set_timer(ports: &mut dyn Ports, name: &str, firing: Firing) -> Result<()> {
    ports.set_timer(ports.names().timer(name)?, firing);
    Ok(())
}

fn with_ports<T>(action: impl FnOnce(&mut dyn Ports) -> Result<T>) -> ScriptResult<T> {
    with_context(|context| match context.ports() {
        Some(ports) => action(ports),
        None => refuse!("only an element's own functions can do this"),
    })
    .map_err(throw)
}
