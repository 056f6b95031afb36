//! Views of a processor and its memory, as text.

use rhai::{Dynamic, Engine, INT};

use super::breakpoints::places;
use super::listed::{Listed, recent};
use super::processor::{ADDRESSES, Processor, inspect};
use flatsat_base::refuse;
use flatsat_base::time::exact_seconds;
use flatsat_base::{Error, Result};
use flatsat_executive::with_simulation;
use flatsat_executive::{Craft, Simulation};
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

fn registers(craft: &Craft, id: ElementId) -> Result<String> {
    let (element, mut rows, mut others) = (&craft.machine.elements()[id], Vec::new(), Vec::new());
    for variable in element.variables().iter().filter(|it| {
        it.length.is_none() && it.name != flatsat_kernel::SWITCHED_ON || it.name == "r"
    }) {
        match craft.machine.peek(
            craft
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

fn memory(simulation: &Simulation, name: &str, place: Dynamic, count: INT) -> Result<String> {
    let (count, processor) = (count_of(count)?, simulation.craft.processor(name));
    if let Ok(id) = processor {
        return inspect(simulation, id, |processor| {
            let start = address(processor, place)?;
            let units: Vec<_> = (start..(start + count).min(ADDRESSES))
                .map(|at| processor.read(at, false))
                .collect();
            Ok(dump(start, &units, processor.listing.cpu == Cpu::Mil1750a))
        });
    }
    let (craft, contents) = (
        &simulation.craft,
        format!("{}.data", name.trim_end_matches(".data")),
    );
    let first = craft.handle(&format!("{contents}[{}]", places(place)?))?;
    let (variable, start) = (craft.machine.variable(first), first.index().unwrap_or(0));
    let read = |at| {
        Some(
            craft
                .machine
                .peek(craft.handle(&format!("{contents}[{at}]")).ok()?)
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
pub fn position(simulation: &Simulation, id: ElementId) -> Result<String> {
    inspect(simulation, id, |processor| {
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

fn status(simulation: &mut Simulation) -> Result<String> {
    let (now, directory) = (simulation.now(), simulation.craft.directory());
    let mut text = format!("at {} s", exact_seconds(simulation.since_zero(now)));
    if simulation.is_in_the_past() {
        let present = simulation.past()?.present();
        text += &format!(
            ", in the past; the present is at {} s",
            exact_seconds(simulation.since_zero(present))
        );
    }
    directory.listings.keys().try_fold(text, |text, &id| {
        Ok(format!("{text}\n{}", position(simulation, id)?))
    })
}

pub(super) fn register(engine: &mut Engine) {
    fn id(simulation: &Simulation, name: &str) -> Result<ElementId> {
        simulation.craft.processor(name)
    }
    engine.register_fn("status", move || {
        with_simulation(|simulation| status(simulation))
    });
    engine.register_fn("registers", move |name: &str| {
        with_simulation(|simulation| {
            let processor = id(simulation, name)?;
            registers(&simulation.craft, processor)
        })
    });
    let view = move |name: &str, at: Dynamic, count: INT| {
        with_simulation(|simulation| memory(simulation, name, at, count))
    };
    engine.register_fn("memory", view);
    engine.register_fn("memory", move |name: &str, at: Dynamic| {
        view(name, at, SHOWN_UNITS)
    });
    let view = move |name: &str, at: Dynamic, count: INT| {
        with_simulation(|simulation| {
            inspect(simulation, id(simulation, name)?, |it| {
                disassemble(it, address(it, at)?, count_of(count)?)
            })
        })
    };
    let (from, here) = (view, view);
    engine.register_fn("disassemble", view);
    engine.register_fn("disassemble", move |name: &str, at: Dynamic| {
        from(name, at, LISTED_INSTRUCTIONS)
    });
    engine.register_fn("disassemble", move |name: &str| {
        here(name, Dynamic::UNIT, LISTED_INSTRUCTIONS)
    });
    let view = move |name: &str, at: Dynamic| {
        with_simulation(|simulation| {
            inspect(simulation, id(simulation, name)?, |it| {
                source(it, address(it, at)?)
            })
        })
    };
    engine
        .register_fn("source", view)
        .register_fn("source", move |name: &str| view(name, Dynamic::UNIT));
    let view = move |name: &str, count: INT| {
        with_simulation(|simulation| {
            let processor = id(simulation, name)?;
            let executed = recent(simulation, processor, count_of(count)? as usize)?;
            Ok(Vec::from_iter(
                executed
                    .iter()
                    .map(|it| format!("{} s  {}", exact_seconds(it.nanoseconds), it.listed)),
            )
            .join("\n"))
        })
    };
    engine
        .register_fn("recent", view)
        .register_fn("recent", move |name: &str| view(name, LISTED_INSTRUCTIONS));
}
