//! The calls that look at processors, their code and memory.

use std::cell::RefCell;
use std::path::PathBuf;

use serde_json::{Value as Json, json};

use super::calls::Arguments;
use super::{Desk, reach};
use flatsat_base::time::SECOND;
use flatsat_base::{Error, Result};
use flatsat_debug::listed::Listed;
use flatsat_debug::processor::{ADDRESSES, Processor, inspect};
use flatsat_executive::Simulation;
use flatsat_executive::symbols::Listing;
use flatsat_formats::image::Cpu;
use flatsat_ground::pace::Pace;
use flatsat_kernel::{Entry, Interest, Machine, SWITCHED_ON, Value, ValueType};

/// Instructions that are listed before the one that is sought.
const LEAD: usize = 4;

/// Addresses of one breakpoint that are told.
const MAX_PLACES: usize = 256;

fn bits(listing: &Listing) -> u8 {
    if listing.cpu == Cpu::Cdp1802 { 8 } else { 16 }
}

fn place(listing: &Listing, address: u32) -> Json {
    let line = listing.line(address);
    json!({ "address": address, "file": line.map(|it| it.file.display().to_string()), "line": line.map(|it| it.line) })
}

pub fn registers(
    _: &mut Desk,
    simulation: &mut Simulation,
    _: &mut Pace,
    given: &Arguments,
) -> Result<Json> {
    let craft = &simulation.craft;
    let (element, mut all) = (
        &craft.machine.elements()[craft.processor(&given.text("processor")?)?],
        Vec::new(),
    );
    for variable in element
        .variables()
        .iter()
        .filter(|it| it.name != SWITCHED_ON && !it.name.contains('.'))
    {
        let names = match variable.length {
            Some(length) if variable.name == "r" => {
                Vec::from_iter((0..length).map(|index| format!("r[{index}]")))
            }
            None if variable.value_type != ValueType::Text => vec![variable.name.clone()],
            _ => continue,
        };
        let bits = if let ValueType::Unsigned { bits } = variable.value_type {
            Some(bits)
        } else {
            None
        };
        for name in names {
            let path = format!("{}.{name}", element.name);
            all.push(json!({
                "name": name, "value": craft.machine.peek(craft.machine.handle(&path)?), "path": path, "bits": bits,
                "writable": variable.is_writable(), "help": variable.help,
            }));
        }
    }
    Ok(all.into())
}

pub fn code(
    _: &mut Desk,
    simulation: &mut Simulation,
    _: &mut Pace,
    given: &Arguments,
) -> Result<Json> {
    let (id, count) = (
        simulation.craft.processor(&given.text("processor")?)?,
        given.count("count", 40, 4_096)?,
    );
    inspect(simulation, id, |processor: Processor| {
        let (listing, at) = (processor.listing, given.any_text("at")?);
        let sought = at.map_or(Ok(processor.pc()), |at| processor.address(&at))?;
        let before = std::iter::successors(Some(sought), |&address| processor.previous(address))
            .take(LEAD + 1);
        let decoded = |address: u32| Some((address, processor.decode(address)?));
        let all = std::iter::successors(before.last().and_then(decoded), |(at, (it, _))| {
            decoded(at + it.length as u32)
        });
        let instructions = all.take(count).map(|(address, (instruction, units))| {
            let mut listed = json!(Listed::new(listing, address, Some(instruction)));
            listed["units"] = units.into();
            listed
        });
        let (next, sought) = (place(listing, processor.pc()), place(listing, sought));
        Ok(
            json!({ "next": next, "sought": sought, "bits": bits(listing), "instructions": Json::from_iter(instructions) }),
        )
    })
}

/// It gives what was assembled, and reads no file.
pub fn source(
    _: &mut Desk,
    simulation: &mut Simulation,
    _: &mut Pace,
    given: &Arguments,
) -> Result<Json> {
    let (file, craft) = (given.get::<PathBuf>("file")?, &simulation.craft);
    let source = craft
        .programs
        .iter()
        .rev()
        .flat_map(|it| &it.sources)
        .find(|it| it.path == file);
    source
        .map(|it| json!(it.lines))
        .ok_or_else(|| Error::new("no program was assembled from that file"))
}

pub fn memory(
    _: &mut Desk,
    simulation: &mut Simulation,
    _: &mut Pace,
    given: &Arguments,
) -> Result<Json> {
    let (name, at) = (
        given.text("name")?,
        given.any_text("at")?.unwrap_or("0".into()),
    );
    let (count, processor) = (
        given.count("count", 128, 4_096)? as u32,
        simulation.craft.processor(&name),
    );
    let (start, size, bits, paths) = match processor {
        Ok(id) => inspect(simulation, id, |it| {
            let start = it.address(&at)?;
            let paths =
                (start..ADDRESSES.min(start + count)).map(|address| it.path(address, false));
            Ok((start, ADDRESSES, bits(it.listing), Vec::from_iter(paths)))
        })?,
        Err(_) => {
            let craft = &simulation.craft;
            let first = craft.handle(&format!("{name}.data[{at}]"))?;
            let (variable, start) = (craft.machine.variable(first), first.index().unwrap_or(0));
            let (size, bits) = (
                variable.length.unwrap_or(0),
                if let ValueType::Unsigned { bits } = variable.value_type {
                    bits
                } else {
                    16
                },
            );
            (
                start,
                size,
                bits,
                Vec::from_iter(
                    (start..size.min(start + count)).map(|at| Some(format!("{name}.data[{at}]"))),
                ),
            )
        }
    };
    let craft = &simulation.craft;
    let unit = |path: String| {
        Some(json!({ "value": craft.machine.peek(craft.handle(&path).ok()?), "path": path }))
    };
    let units = Json::from_iter(paths.into_iter().map(|path| path.and_then(unit)));
    Ok(json!({ "start": start, "size": size, "bits": bits, "units": units }))
}

pub fn breakpoints(
    _: &mut Desk,
    simulation: &mut Simulation,
    _: &mut Pace,
    _: &Arguments,
) -> Result<Json> {
    let craft = &simulation.craft;
    let directory = craft.directory();
    let all = craft.subscriptions.breakpoints().map(|(number, lookout)| {
        let (processor, places) = match &lookout.targets[..] {
            [(id, Interest::Instructions(addresses))] if let Some(listing) = directory.listings.get(id) => {
                let addresses = addresses.ranges().iter().cloned().flatten().take(MAX_PLACES);
                (Some(&directory.names[*id]), Vec::from_iter(addresses.map(|address| place(listing, address))))
            }
            _ => (None, Vec::new()),
        };
        json!({ "number": number, "watches": lookout.label, "processor": processor, "places": places })
    });
    Ok(all.collect())
}

/// The share of the last second for which each processor's variable `idle` was set.
pub fn idle(
    _: &mut Desk,
    simulation: &mut Simulation,
    pace: &mut Pace,
    _: &Arguments,
) -> Result<Json> {
    let craft = &simulation.craft;
    let processors = craft
        .machine
        .elements()
        .iter()
        .filter(|it| it.is_processor());
    let flags = processors.filter_map(|it| {
        Some((
            it.name.clone(),
            craft.machine.handle(&format!("{}.idle", it.name)).ok()?,
        ))
    });
    let (flags, now) = (Vec::from_iter(flags), craft.machine.now());
    // For each: since when it has been idle, and for how long it was before that.
    let tallies = RefCell::new(vec![(None, 0); flags.len()]);
    let note = |position: usize, time, value: &Value| {
        let (since, total) = &mut tallies.borrow_mut()[position];
        *total += since.map_or(0, |since| time - since);
        *since = (value.integer() != 0).then_some(time);
    };
    let post = |machine: &mut Machine| {
        flags
            .iter()
            .enumerate()
            .for_each(|(position, (_, flag))| note(position, machine.now(), &machine.peek(*flag)));
        flags.iter().map(|(_, flag)| machine.watch(*flag)).collect()
    };
    let from = simulation.past()?.recall(
        now.saturating_sub(reach(pace, SECOND)),
        post,
        |position, record| {
            if let Entry::Change { value, .. } = &record.entry {
                note(position, record.time, value);
            }
        },
    )?;
    (0..flags.len()).for_each(|position| note(position, now, &false.into()));
    let share = |total: u64| (now > from).then(|| total as f64 / (now - from) as f64);
    Ok(flags
        .iter()
        .zip(tallies.take())
        .map(|((name, _), (_, total))| json!({ "name": name, "idle": share(total) }))
        .collect())
}
