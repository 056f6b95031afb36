//! The calls that say what a craft is made of, and read its variables.

use serde_json::{Value as Json, json};

use super::calls::Arguments;
use super::{Desk, buses};
use flatsat_base::Result;
use flatsat_base::refuse;
use flatsat_executive::Simulation;
use flatsat_executive::failures::{self, FailureEntry};
use flatsat_executive::listing;
use flatsat_ground::pace::Pace;
use flatsat_kernel::{Declaration, End, SWITCHED_ON, Splice};
use flatsat_validate::progress;

/// Values in one answer.
const MAX_ITEMS: usize = 1 << 16;

pub fn craft(
    desk: &mut Desk,
    simulation: &mut Simulation,
    _: &mut Pace,
    _: &Arguments,
) -> Result<Json> {
    let (limits, craft) = (
        progress::limits(simulation, &desk.flight)?,
        &mut simulation.craft,
    );
    let kinds = Vec::from_iter(
        craft
            .machine
            .registry()
            .kinds()
            .map(|kind| (kind.name.clone(), kind.help.clone())),
    );
    let elements = craft.machine.elements();
    let element = |Declaration { name, kind, .. }: &Declaration| json!({ "name": name, "kind": kind, "help": kinds.iter().find(|(own, _)| own == kind).map(|(_, help)| help) });
    let port = |end: End| &elements[end.element].ports()[end.port];
    let end = |end: End| json!({ "element": elements[end.element].name, "port": port(end).name });
    let splice = |it: &Splice| {
        json!({
            "from": end(it.source), "to": end(it.sink), "carries": port(it.source).carries.to_string(),
            "latency": it.latency, "at": it.mapping.map(|it| it.at), "size": it.mapping.map(|it| it.size),
        })
    };
    let names = |is_wanted: fn(&&Declaration) -> bool| {
        Vec::from_iter(elements.iter().filter(is_wanted).map(|it| &it.name))
    };
    let buses = buses::all(&craft.machine)
        .into_iter()
        .map(|it| json!({ "name": it.name, "protocol": it.protocol.name() }));
    let limits = limits.iter().map(
        |it| json!({ "rule": it.rule, "variable": it.variable, "min": it.min, "max": it.max }),
    );
    Ok(json!({
        "name": desk.name,
        "version": env!("CARGO_PKG_VERSION"),
        "elements": Json::from_iter(elements.iter().map(element)),
        "splices": Json::from_iter(craft.machine.splices().iter().map(splice)),
        "processors": names(|it| it.is_processor()),
        "memories": names(|it| it.memory_size().is_some()),
        "bodies": names(|it| it.kind == "multibody"),
        "buses": Json::from_iter(buses),
        "limits": Json::from_iter(limits),
    }))
}

pub fn variables(
    _: &mut Desk,
    simulation: &mut Simulation,
    _: &mut Pace,
    _: &Arguments,
) -> Result<Json> {
    Ok(json!(listing::variables(&simulation.craft, None)?))
}

pub fn peek(
    _: &mut Desk,
    simulation: &mut Simulation,
    _: &mut Pace,
    given: &Arguments,
) -> Result<Json> {
    let (paths, craft) = (given.get::<Vec<String>>("paths")?, &simulation.craft);
    let handles = paths
        .iter()
        .map(|path| craft.handle(path))
        .collect::<Result<Vec<_>>>()?;
    let lengths = handles.iter().map(|&it| {
        craft
            .machine
            .variable(it)
            .length
            .filter(|_| it.index().is_none())
    });
    if lengths
        .map(|length| length.unwrap_or(1) as usize)
        .sum::<usize>()
        > MAX_ITEMS
    {
        refuse!("one call reads at most {MAX_ITEMS} values");
    }
    Ok(handles
        .into_iter()
        .map(|handle| json!(craft.machine.peek(handle)))
        .collect())
}

/// The declared modes, and the one that every processor has.
pub fn failures(
    _: &mut Desk,
    simulation: &mut Simulation,
    _: &mut Pace,
    _: &Arguments,
) -> Result<Json> {
    let craft = &simulation.craft;
    let mut all = failures::failures(craft, None)?;
    for Declaration { name, .. } in craft
        .machine
        .elements()
        .iter()
        .filter(|it| it.is_processor())
    {
        let failed = craft
            .machine
            .peek(craft.machine.handle(&format!("{name}.{SWITCHED_ON}"))?)
            .integer()
            == 0;
        all.push(FailureEntry {
            path: format!("{name}.off"),
            failed,
            help: "It runs nothing".into(),
        });
    }
    Ok(json!(all))
}
