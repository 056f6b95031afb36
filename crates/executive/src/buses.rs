//! The script functions that act on buses: `bus_fault`, `clear_bus_faults` and `bus_send`.
//!
//! What they mean on a particular bus is up to its kinds, which declare a [`FaultInjector`] or a
//! [`RequestEncoder`].
//!
//! A *kind* is a type of element, such as a bus or a bus controller. A *fault* here is an error
//! that a script injects on purpose, such as bad parity.

use std::any::Any;

use flatsat_base::time::Nanos;
use flatsat_base::{Result, refuse};
use flatsat_elements::bus_protocol::{FaultInjector, RequestEncoder, ScriptOptions, to_words};
use flatsat_kernel::Machine;
use rhai::{Engine, Map};

use crate::caller::changing_craft;
use crate::craft::Craft;
use crate::scripting::Fields;
use crate::scripting::convert::to_value;

pub fn register(engine: &mut Engine) {
    engine.register_fn("bus_fault", |bus: &str, fault: &str| {
        changing_craft(|craft| inject_fault(craft, bus, fault, Map::new()))
    });
    engine.register_fn("bus_fault", |bus: &str, fault: &str, options: Map| {
        changing_craft(|craft| inject_fault(craft, bus, fault, options))
    });
    engine.register_fn("clear_bus_faults", |bus: &str| {
        changing_craft(|craft| {
            let bus = craft.full_name(bus);
            let injector: FaultInjector = declared_by(&mut craft.machine, &bus)?;
            (injector.clear)(&mut craft.machine, &bus)
        })
    });
    engine.register_fn("bus_send", |controller: &str, options: Map| {
        changing_craft(|craft| send(craft, controller, options))
    });
}

fn inject_fault(craft: &mut Craft, bus: &str, fault: &str, options: Map) -> Result<()> {
    let bus = craft.full_name(bus);
    let injector: FaultInjector = declared_by(&mut craft.machine, &bus)?;
    (injector.inject)(
        &mut craft.machine,
        &bus,
        fault,
        &mut MapOptions { map: options },
    )
}

fn send(craft: &mut Craft, controller: &str, options: Map) -> Result<()> {
    let controller = craft.full_name(controller);
    let port = craft.machine.port(&format!("{controller}.request"))?;
    let encoder: RequestEncoder = declared_by(&mut craft.machine, &controller)?;
    let request = (encoder.encode)(&mut MapOptions { map: options })?;
    craft.machine.inject(port, request);
    Ok(())
}

/// The interface of type `T` that the named element declares. If the element has none, the error
/// lists the kinds of element that do.
fn declared_by<T: Any + Copy>(machine: &mut Machine, name: &str) -> Result<T> {
    let element = &machine.elements()[machine.element(name)?];
    if let Some(&interface) = element.interface() {
        return Ok(interface);
    }
    let kind = element.kind.clone();
    let suitable = machine
        .registry()
        .kinds()
        .filter(|kind| kind.interface::<T>().is_some());
    let suitable: Vec<&str> = suitable.map(|kind| kind.name.as_str()).collect();
    refuse!("`{name}` is a {kind}, not a {}", suitable.join(" or a "))
}

/// A script's map of options, in the form in which a [`FaultInjector`] or a [`RequestEncoder`]
/// reads it.
struct MapOptions {
    map: Map,
}

impl MapOptions {
    /// Takes one option out of the map, ready to be read.
    fn take(&mut self, name: &str) -> Result<Fields> {
        Fields::new(self.map.remove_entry(name).into_iter().collect(), &[name])
    }
}

impl ScriptOptions for MapOptions {
    fn allow_only(&mut self, known: &[&str]) -> Result<()> {
        Fields::new(self.map.clone(), known)?;
        Ok(())
    }

    fn text(&mut self, name: &str) -> Result<Option<String>> {
        self.take(name)?.text(name)
    }

    fn flag(&mut self, name: &str) -> Result<Option<bool>> {
        self.take(name)?.flag(name)
    }

    fn integer(&mut self, name: &str) -> Result<Option<i64>> {
        self.take(name)?.integer(name)
    }

    fn duration(&mut self, name: &str) -> Result<Option<Nanos>> {
        self.take(name)?.duration(name)
    }

    fn words(&mut self, name: &str) -> Result<Option<Vec<u16>>> {
        self.take(name)?
            .read(name, |value| to_words(to_value(&value)?))
    }
}
