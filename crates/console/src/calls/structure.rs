//! The calls that say what a craft is made of, and read its variables.
//!
//! A *call* is a request from the web console's page. An *element* is one part of a craft, and a
//! *splice* connects the ports of two elements.

use flatsat_base::{Result, refuse};
use flatsat_executive::failures::{self, FailureEntry};
use flatsat_executive::listing;
use flatsat_kernel::{Declaration, End, Machine, SWITCHED_ON, Splice};
use flatsat_validate::progress;
use serde_json::{Value as Json, json};

use super::{Arguments, Context, bodies, buses, terminals};

/// The most values that one `peek` reads, counting each item of an array.
const MAX_VALUES: usize = 1 << 16;

/// The craft's elements and wiring, and the lists from which the page's views offer a choice.
pub fn craft(context: &mut Context, _: &Arguments) -> Result<Json> {
    let limits = progress::limits(context.simulation, &context.console.flight)?;
    let kinds = context.simulation.craft.machine.registry().clone();
    let machine = &context.simulation.craft.machine;
    let mut elements = Vec::new();
    for Declaration { name, kind, .. } in machine.elements() {
        let help = kinds.kind(kind).ok().map(|kind| &kind.help);
        elements.push(json!({ "name": name, "kind": kind, "help": help }));
    }
    let splices = machine.splices().iter();
    let splices: Json = splices.map(|splice| splice_json(machine, splice)).collect();
    let mut buses = Vec::new();
    for bus in buses::all(machine) {
        let terminals = terminals::of_bus(machine, &bus);
        buses.push(
            json!({ "name": bus.name, "protocol": bus.protocol.name(), "terminals": terminals }),
        );
    }
    Ok(json!({
        "name": context.console.craft_name,
        "version": env!("CARGO_PKG_VERSION"),
        "elements": elements,
        "splices": splices,
        "processors": names_where(machine, Declaration::is_processor),
        "memories": names_where(machine, |element| element.memory_size().is_some()),
        "bodies": names_where(machine, bodies::is_multibody),
        "buses": buses,
        "limits": limits,
    }))
}

fn names_where(machine: &Machine, is_wanted: fn(&Declaration) -> bool) -> Vec<&str> {
    let wanted = machine
        .elements()
        .iter()
        .filter(|element| is_wanted(element));
    wanted.map(|element| element.name.as_str()).collect()
}

fn splice_json(machine: &Machine, splice: &Splice) -> Json {
    let element = |end: End| &machine.elements()[end.element];
    let port = |end: End| &element(end).ports()[end.port];
    let end_json = |end: End| json!({ "element": element(end).name, "port": port(end).name });
    json!({
        "from": end_json(splice.source),
        "to": end_json(splice.sink),
        "carries": port(splice.source).carries.to_string(),
        "latency": splice.latency,
        "at": splice.mapping.map(|mapping| mapping.at),
        "size": splice.mapping.map(|mapping| mapping.size),
    })
}

/// The variables of all elements.
pub fn variables(context: &mut Context, _: &Arguments) -> Result<Json> {
    Ok(json!(listing::variables(&context.simulation.craft, None)?))
}

pub fn peek(context: &mut Context, arguments: &Arguments) -> Result<Json> {
    let craft = &context.simulation.craft;
    let mut handles = Vec::new();
    let mut value_count = 0;
    for path in arguments.get::<Vec<String>>("paths")? {
        let handle = craft.handle(&path)?;
        value_count += match (craft.machine.variable(handle).length, handle.index()) {
            (Some(array_length), None) => array_length as usize,
            _ => 1,
        };
        handles.push(handle);
    }
    if value_count > MAX_VALUES {
        refuse!("one call reads at most {MAX_VALUES} values");
    }
    let values = handles.into_iter().map(|handle| craft.machine.peek(handle));
    Ok(json!(values.collect::<Vec<_>>()))
}

/// The failure modes that elements declare, and the mode `off` that every processor has.
pub fn failures(context: &mut Context, _: &Arguments) -> Result<Json> {
    let craft = &context.simulation.craft;
    let mut modes = failures::failures(craft, None)?;
    for name in names_where(&craft.machine, Declaration::is_processor) {
        let power_switch = craft.machine.handle(&format!("{name}.{SWITCHED_ON}"))?;
        modes.push(FailureEntry {
            path: format!("{name}.off"),
            failed: craft.machine.peek(power_switch).integer() == 0,
            help: "It runs nothing".into(),
        });
    }
    Ok(json!(modes))
}
