//! The calls that look at processors: their registers, code, memory and breakpoints.
//!
//! A *call* is a request from the web console's page. A *unit* is what one address holds: a byte on
//! an 1802, and a 16-bit word on a 1750A. A *listing* has the symbols and source lines of a
//! processor's code.

use std::collections::BTreeSet;
use std::path::PathBuf;

use flatsat_base::{Result, refuse};
use flatsat_cpu_common::Reference;
use flatsat_debug::listed::ListedInstruction;
use flatsat_debug::processor::{Processor, inspect};
use flatsat_executive::Craft;
use flatsat_executive::symbols::Listing;
use flatsat_kernel::{Interest, SWITCHED_ON, ValueType, Variable};
use serde_json::{Value as Json, json};

use super::{Arguments, Context};

/// How many instructions are listed before the one that was asked for.
const LEADING_INSTRUCTIONS: usize = 4;

const DEFAULT_INSTRUCTIONS: usize = 40;
const DEFAULT_UNITS: usize = 128;

/// The most instructions or units that one call gives.
const MAX_ITEMS: usize = 4_096;

/// The most addresses of one breakpoint that are listed.
const MAX_BREAKPOINT_ADDRESSES: usize = 256;

/// An address, with its source file and line if it has them.
fn location(listing: &Listing, address: u32) -> Json {
    let source = listing.line(address);
    json!({
        "address": address,
        "file": source.map(|source| source.file.display().to_string()),
        "line": source.map(|source| source.line),
    })
}

/// The width of a variable that is a register or a flag.
fn bits_of(variable: &Variable) -> Option<u8> {
    match variable.value_type {
        ValueType::Unsigned { bits } => Some(bits),
        _ => None,
    }
}

/// Lists a processor's general registers, and its other variables that are single numbers.
pub fn registers(context: &mut Context, arguments: &Arguments) -> Result<Json> {
    let craft = &context.simulation.craft;
    let id = craft.processor(&arguments.text("processor")?)?;
    let general_registers = craft.directory().listings[&id]
        .architecture
        .general_registers();
    let element = &craft.machine.elements()[id];
    let mut registers = Vec::new();
    for variable in element.variables() {
        // These are not registers: the power switch that the kernel gives every element, and the
        // variables of failure modes, whose names have a dot.
        if variable.name == SWITCHED_ON || variable.name.contains('.') {
            continue;
        }
        let names = match variable.length {
            Some(length) if variable.name == general_registers => (0..length)
                .map(|index| format!("{general_registers}[{index}]"))
                .collect(),
            None if variable.value_type != ValueType::Text => vec![variable.name.clone()],
            _ => continue,
        };
        for name in names {
            let path = format!("{}.{name}", element.name);
            registers.push(json!({
                "name": name,
                "value": craft.machine.peek(craft.machine.handle(&path)?),
                "path": path,
                "bits": bits_of(variable),
                "writable": variable.is_writable(),
                "help": variable.help,
            }));
        }
    }
    Ok(registers.into())
}

/// Disassembles the code around the address `at`, or around the next instruction.
pub fn code(context: &mut Context, arguments: &Arguments) -> Result<Json> {
    let simulation = &mut *context.simulation;
    let id = simulation.craft.processor(&arguments.text("processor")?)?;
    let count = arguments.count("count", DEFAULT_INSTRUCTIONS, MAX_ITEMS)?;
    inspect(simulation, id, |processor| {
        let sought = match arguments.optional_text("at")? {
            Some(text) => processor.address(&text)?,
            None => processor.pc(),
        };
        let mut start = sought;
        for _ in 0..LEADING_INSTRUCTIONS {
            start = processor.previous(start).unwrap_or(start);
        }
        let programs = processor.listing.programs.iter();
        let sources = programs.flat_map(|program| &program.sources);
        let files: BTreeSet<String> = sources
            .map(|source| source.path.display().to_string())
            .collect();
        Ok(json!({
            "files": files,
            "next": location(processor.listing, processor.pc()),
            "sought": location(processor.listing, sought),
            "bits": processor.architecture().unit_bits(),
            "instructions": instructions_from(processor, start, count),
        }))
    })
}

/// Up to `count` instructions, for as far as there is memory.
fn instructions_from(processor: Processor, start: u32, count: usize) -> Vec<Json> {
    let mut instructions = Vec::new();
    let mut next_address = Some(start);
    while instructions.len() < count
        && let Some(address) = next_address
        && let Some((instruction, units)) = processor.decode_row(address)
    {
        next_address = address.checked_add(units.len() as u32);
        let mut listed = json!(ListedInstruction::new(
            processor.listing,
            address,
            Some(instruction)
        ));
        listed["units"] = units.into();
        instructions.push(listed);
    }
    instructions
}

/// Gives the lines of a source file as they were assembled. No file is read.
pub fn source(context: &mut Context, arguments: &Arguments) -> Result<Json> {
    let simulation = &mut *context.simulation;
    let file: PathBuf = arguments.get("file")?;
    let latest_programs_first = simulation.craft.programs.iter().rev();
    let mut sources = latest_programs_first.flat_map(|program| &program.sources);
    match sources.find(|source| source.path == file) {
        Some(source) => Ok(json!(source.lines)),
        None => refuse!("no program was assembled from that file"),
    }
}

/// Some consecutive addresses of a processor or a memory.
struct MemoryPage {
    start: u32,
    /// The number of addresses that the processor or the memory has.
    size: u64,
    unit_bits: u32,
    /// The path of the unit at each address, or `None` where there is no memory.
    paths: Vec<Option<String>>,
}

impl MemoryPage {
    fn of_processor(processor: Processor, start: &str, count: u32) -> Result<Self> {
        let start = processor.address(start)?;
        let addresses = processor.addresses_from(start, count);
        Ok(Self {
            start,
            size: processor.architecture().address_count(),
            unit_bits: processor.architecture().unit_bits(),
            paths: addresses
                .map(|address| processor.path(address, Reference::Operand))
                .collect(),
        })
    }

    fn of_memory(craft: &Craft, name: &str, start: &str, count: u32) -> Result<Self> {
        let first_unit = craft.handle(&format!("{name}.data[{start}]"))?;
        let contents = craft.machine.variable(first_unit);
        let start = first_unit.index().unwrap_or(0);
        let size = contents.length.unwrap_or(0);
        let addresses = start..size.min(start.saturating_add(count));
        Ok(Self {
            start,
            size: size.into(),
            unit_bits: bits_of(contents).unwrap_or(16).into(),
            paths: addresses
                .map(|address| Some(format!("{name}.data[{address}]")))
                .collect(),
        })
    }
}

/// Gives the units from the address `at` on, as a processor sees them or as a memory holds them.
pub fn memory(context: &mut Context, arguments: &Arguments) -> Result<Json> {
    let simulation = &mut *context.simulation;
    let name = arguments.text("name")?;
    let start = arguments.optional_text("at")?.unwrap_or("0".into());
    let count = arguments.count("count", DEFAULT_UNITS, MAX_ITEMS)? as u32;
    let craft = &simulation.craft;
    let page = match craft.processor(&name) {
        Ok(id) => inspect(simulation, id, |processor| {
            MemoryPage::of_processor(processor, &start, count)
        })?,
        Err(_) => MemoryPage::of_memory(craft, &name, &start, count)?,
    };
    let unit_at = |path: Option<String>| {
        let path = path?;
        let value = craft.machine.peek(craft.handle(&path).ok()?);
        Some(json!({ "value": value, "path": path }))
    };
    let units: Json = page.paths.into_iter().map(unit_at).collect();
    Ok(json!({ "start": page.start, "size": page.size, "bits": page.unit_bits, "units": units }))
}

/// Lists the breakpoints. One on a processor's instructions comes with its addresses.
pub fn breakpoints(context: &mut Context, _: &Arguments) -> Result<Json> {
    let craft = &context.simulation.craft;
    let directory = craft.directory();
    let mut breakpoints = Vec::new();
    for (number, breakpoint) in craft.subscriptions.breakpoints() {
        let mut processor = None;
        let mut locations = Vec::new();
        if let [(id, Interest::Instructions(addresses))] = &breakpoint.targets[..]
            && let Some(listing) = directory.listings.get(id)
        {
            processor = Some(&directory.names[*id]);
            let addresses = addresses.ranges().iter().cloned().flatten();
            for address in addresses.take(MAX_BREAKPOINT_ADDRESSES) {
                locations.push(location(listing, address));
            }
        }
        breakpoints.push(json!({
            "number": number,
            "watches": breakpoint.label,
            "condition": breakpoint.condition(),
            "processor": processor,
            "places": locations,
        }));
    }
    Ok(breakpoints.into())
}
