//! Views of a processor and its memory, as text.

use std::sync::Arc;

use rhai::{Dynamic, Engine, INT};

use super::breakpoints::places;
use super::listed::{Listed, recent};
use super::processor::{ADDRESSES, Processor, inspect};
use flatsat_base::refuse;
use flatsat_base::time::exact_seconds;
use flatsat_base::{Error, Result};
use flatsat_executive::{Host, Outcome, World};
use flatsat_formats::image::Cpu;
use flatsat_kernel::{ElementId, Value, ValueType, Variable};

const LISTED_INSTRUCTIONS: INT = 12;
const SHOWN_UNITS: INT = 64;
/// Lines on each side of the one asked for.
const SOURCE_CONTEXT: usize = 5;
const REGISTERS_IN_A_ROW: usize = 8;

/// A value as a debugger shows it: a register in hexadecimal, and anything else as it is.
pub fn shown(variable: &Variable, value: &Value) -> String {
    match (variable.value_type, value) {
        (_, Value::List(items)) => {
            format!(
                "[{}]",
                Vec::from_iter(items.iter().map(|it| shown(variable, it))).join(", ")
            )
        }
        (ValueType::Unsigned { bits: bits @ 2.. }, Value::Integer(n)) => {
            format!("0x{n:00$X}", usize::from(bits.div_ceil(4)))
        }
        _ => format!("{value} {}", variable.unit).trim_end().into(),
    }
}

fn registers(world: &World, id: ElementId) -> Result<String> {
    let (element, mut rows, mut others) = (&world.machine.elements()[id], Vec::new(), Vec::new());
    for variable in element.variables().iter().filter(|it| {
        it.length.is_none() && it.name != flatsat_kernel::SWITCHED_ON || it.name == "r"
    }) {
        match world.machine.peek(
            world
                .machine
                .handle(&format!("{}.{}", element.name, variable.name))?,
        ) {
            Value::List(items) => {
                let cells: Vec<_> = (0..)
                    .zip(items)
                    .map(|(n, it)| format!("{:>5} {:04X}", format!("r[{n}]"), it.integer()))
                    .collect();
                rows.extend(cells.chunks(REGISTERS_IN_A_ROW).map(|row| row.join("  ")));
            }
            Value::Text(_) => {}
            value => others.push(format!("{}={}", variable.name, shown(variable, &value))),
        }
    }
    rows.extend(others.chunks(REGISTERS_IN_A_ROW).map(|row| row.join("  ")));
    Ok(rows.join("\n"))
}

/// The address that a script gave, or the next instruction's.
fn address(processor: Processor, place: Dynamic) -> Result<u32> {
    if place.is_unit() {
        Ok(processor.pc())
    } else {
        processor.address(&places(place)?)
    }
}

fn count_of(count: INT) -> Result<u32> {
    let fitted = u32::try_from(count)
        .ok()
        .filter(|count| (1..=ADDRESSES).contains(count));
    fitted.ok_or_else(|| {
        Error::new(format!(
            "a view shows from 1 to {ADDRESSES} items, not {count}"
        ))
    })
}

/// Rows of units from `start` on, with their characters. `None` is what cannot be read.
fn dump(start: u32, units: &[Option<u16>], is_wide: bool) -> String {
    let (digits, in_a_row) = if is_wide { (4, 8) } else { (2, 16) };
    let row = |(address, row): (u32, &[Option<u16>])| {
        let cells = row
            .iter()
            .map(|unit| unit.map_or("-".repeat(digits), |unit| format!("{unit:0digits$X}")));
        let bytes = row.iter().flat_map(|unit| {
            unit.unwrap_or(0)
                .to_be_bytes()
                .into_iter()
                .skip(usize::from(!is_wide))
        });
        let text: String = bytes
            .map(|byte| {
                if byte.is_ascii_graphic() {
                    byte.into()
                } else {
                    '.'
                }
            })
            .collect();
        format!(
            "{address:04X}  {:1$}  {text}",
            Vec::from_iter(cells).join(" "),
            in_a_row * (digits + 1) - 1
        )
    };
    Vec::from_iter(
        (start..)
            .step_by(in_a_row)
            .zip(units.chunks(in_a_row))
            .map(row),
    )
    .join("\n")
}

fn memory(host: &Host, name: &str, place: Dynamic, count: INT) -> Result<String> {
    let (count, processor) = (count_of(count)?, host.world()?.processor(name));
    if let Ok(id) = processor {
        return inspect(host, id, |processor| {
            let start = address(processor, place)?;
            let units: Vec<_> = (start..(start + count).min(ADDRESSES))
                .map(|at| processor.read(at, false))
                .collect();
            Ok(dump(start, &units, processor.listing.cpu == Cpu::Mil1750a))
        });
    }
    let (world, contents) = (
        host.world()?,
        format!("{}.data", name.trim_end_matches(".data")),
    );
    let first = world.handle(&format!("{contents}[{}]", places(place)?))?;
    let (variable, start) = (world.machine.variable(first), first.index().unwrap_or(0));
    let read = |at| {
        Some(
            world
                .machine
                .peek(world.handle(&format!("{contents}[{at}]")).ok()?)
                .integer() as u16,
        )
    };
    let units: Vec<_> = (start..(start + count).min(variable.length.unwrap_or(0)))
        .map(read)
        .collect();
    Ok(dump(
        start,
        &units,
        matches!(variable.value_type, ValueType::Unsigned { bits: 9.. }),
    ))
}

fn disassemble(processor: Processor, mut address: u32, count: u32) -> Result<String> {
    let (mut rows, mut last_line) = (Vec::new(), None);
    while let Some((instruction, units)) = processor
        .decode(address)
        .filter(|_| rows.len() < count as usize)
    {
        let (line, digits) = (
            processor.listing.line(address),
            if processor.listing.cpu == Cpu::Cdp1802 {
                2
            } else {
                4
            },
        );
        let mut listed = Listed::new(processor.listing, address, Some(instruction));
        if std::mem::replace(&mut last_line, line) == line {
            (listed.line, listed.source) = (None, None);
        }
        let code = Vec::from_iter(units.iter().map(|unit| format!("{unit:0digits$X}"))).join(" ");
        listed.instruction = format!("{code:<10} {:<24}", listed.instruction);
        rows.push(format!(
            "{} {listed}",
            if address == processor.pc() { '>' } else { ' ' }
        ));
        address += units.len() as u32;
    }
    if rows.is_empty() {
        refuse!("`{}` has no memory at 0x{address:04X}", processor.name);
    }
    Ok(rows.join("\n"))
}

fn source(processor: Processor, address: u32) -> Result<String> {
    let Some(own) = processor.listing.line(address) else {
        refuse!(
            "no source is known for {}",
            processor.listing.describe(address)
        )
    };
    let mut files = processor
        .listing
        .programs
        .iter()
        .flat_map(|program| &program.sources);
    let lines = (1..).zip(
        files
            .find(|file| file.path == own.file)
            .into_iter()
            .flat_map(|file| &file.lines),
    );
    let row = |(number, text): (usize, &String)| {
        format!(
            "\n{} {number:>4}  {}",
            if number == own.line { '>' } else { ' ' },
            text.replace('\t', "    ")
        )
    };
    let rows: String = lines
        .filter(|(number, _)| own.line.abs_diff(*number) <= SOURCE_CONTEXT)
        .map(row)
        .collect();
    Ok(format!("{}{rows}", own.file.display()))
}

/// A processor's name, and its next instruction.
pub fn position(host: &Host, id: ElementId) -> Result<String> {
    inspect(host, id, |processor| {
        let state = if processor.register("idle") == Some(1) {
            "idle"
        } else {
            ""
        };
        Ok(format!(
            "{:<12} {state:<4}  {}",
            processor.name,
            Listed::at(processor, processor.pc())
        ))
    })
}

fn status(host: &Host) -> Result<String> {
    let (now, directory) = (host.now()?, host.world()?.directory());
    let mut text = format!("at {} s", exact_seconds(host.since_zero(now)));
    if host.world()?.is_in_the_past() {
        text += &format!(
            ", in the past; the present is at {} s",
            exact_seconds(host.since_zero(host.history_span()?.1))
        );
    }
    directory.listings.keys().try_fold(text, |text, &id| {
        Ok(format!("{text}\n{}", position(host, id)?))
    })
}

pub(super) fn register(engine: &mut Engine, host: &Arc<Host>) {
    fn id(host: &Host, name: &str) -> Result<ElementId> {
        host.world()?.processor(name)
    }
    let own = host.clone();
    engine.register_fn("status", move || -> Outcome<String> { Ok(status(&own)?) });
    let own = host.clone();
    engine.register_fn("registers", move |name: &str| -> Outcome<String> {
        let processor = id(&own, name)?;
        Ok(registers(&*own.world()?, processor)?)
    });
    let own = host.clone();
    let view = move |name: &str, at: Dynamic, count: INT| -> Outcome<String> {
        Ok(memory(&own, name, at, count)?)
    };
    engine.register_fn("memory", view.clone());
    engine.register_fn("memory", move |name: &str, at: Dynamic| {
        view(name, at, SHOWN_UNITS)
    });
    let own = host.clone();
    let view = move |name: &str, at: Dynamic, count: INT| -> Outcome<String> {
        Ok(inspect(&own, id(&own, name)?, |it| {
            disassemble(it, address(it, at)?, count_of(count)?)
        })?)
    };
    let (from, here) = (view.clone(), view.clone());
    engine.register_fn("disassemble", view);
    engine.register_fn("disassemble", move |name: &str, at: Dynamic| {
        from(name, at, LISTED_INSTRUCTIONS)
    });
    engine.register_fn("disassemble", move |name: &str| {
        here(name, Dynamic::UNIT, LISTED_INSTRUCTIONS)
    });
    let own = host.clone();
    let view = move |name: &str, at: Dynamic| -> Outcome<String> {
        Ok(inspect(&own, id(&own, name)?, |it| {
            source(it, address(it, at)?)
        })?)
    };
    engine
        .register_fn("source", view.clone())
        .register_fn("source", move |name: &str| view(name, Dynamic::UNIT));
    let own = host.clone();
    let view = move |name: &str, count: INT| -> Outcome<String> {
        let executed = recent(&own, id(&own, name)?, count_of(count)? as usize)?;
        Ok(Vec::from_iter(
            executed
                .iter()
                .map(|it| format!("{} s  {}", exact_seconds(it.nanoseconds), it.listed)),
        )
        .join("\n"))
    };
    engine
        .register_fn("recent", view.clone())
        .register_fn("recent", move |name: &str| view(name, LISTED_INSTRUCTIONS));
}
