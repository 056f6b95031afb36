//! The script functions that show a processor, its code and its memory as text.
//!
//! A *unit* of memory is what one address holds: a byte or a 16-bit word. A craft that has gone
//! back in time is *in the past*, and its *present* is the latest instant that it has reached.

mod code;
mod memory;
mod registers;

use flatsat_base::time::exact_seconds;
use flatsat_base::{Result, refuse};
use flatsat_executive::{ScriptResult, Simulation, with_simulation};
use flatsat_kernel::ElementId;
use rhai::{Dynamic, Engine, INT};

pub use self::registers::shown;
use crate::breakpoints::places;
use crate::listed::{ListedInstruction, recent};
use crate::processor::{Processor, inspect};

/// The instructions that `disassemble` and `recent` list, unless the script asks for another
/// number.
const DEFAULT_INSTRUCTIONS: INT = 12;

/// The units that `memory` shows, unless the script asks for another number.
const DEFAULT_UNITS: INT = 64;

/// The most instructions or units in one view.
const MAX_ITEMS: u32 = 1 << 16;

pub(super) fn register(engine: &mut Engine) {
    engine.register_fn("status", || with_simulation(status));
    engine.register_fn("registers", |processor: &str| {
        with_simulation(|simulation| {
            let craft = &simulation.craft;
            registers::view(craft, craft.processor(processor)?)
        })
    });
    engine.register_fn("memory", show_memory);
    engine.register_fn("memory", |name: &str, start: Dynamic| {
        show_memory(name, start, DEFAULT_UNITS)
    });
    engine.register_fn("disassemble", show_disassembly);
    engine.register_fn("disassemble", |processor: &str, start: Dynamic| {
        show_disassembly(processor, start, DEFAULT_INSTRUCTIONS)
    });
    engine.register_fn("disassemble", |processor: &str| {
        show_disassembly(processor, Dynamic::UNIT, DEFAULT_INSTRUCTIONS)
    });
    engine.register_fn("source", show_source);
    engine.register_fn("source", |processor: &str| {
        show_source(processor, Dynamic::UNIT)
    });
    engine.register_fn("recent", show_recent);
    engine.register_fn("recent", |processor: &str| {
        show_recent(processor, DEFAULT_INSTRUCTIONS)
    });
}

/// A processor's name, whether it is idle, and its next instruction.
pub fn position(simulation: &Simulation, id: ElementId) -> Result<String> {
    inspect(simulation, id, |processor| {
        let is_idle = processor.register("idle") == Some(1);
        let state = if is_idle { "idle" } else { "" };
        let next = ListedInstruction::at(processor, processor.pc());
        Ok(format!("{:<12} {state:<4}  {next}", processor.name))
    })
}

/// The craft's instant, and the position of each of its processors.
fn status(simulation: &mut Simulation) -> Result<String> {
    let now = simulation.since_zero(simulation.now());
    let mut text = format!("at {} s", exact_seconds(now));
    if simulation.is_in_the_past() {
        let present = simulation.past()?.present();
        let present = exact_seconds(simulation.since_zero(present));
        text += &format!(", in the past; the present is at {present} s");
    }
    // `listings` has an entry for each processor.
    for &id in simulation.craft.directory().listings.keys() {
        text.push('\n');
        text += &position(simulation, id)?;
    }
    Ok(text)
}

/// `name` is that of a processor or of a memory. [`places`] turns the script's `start`, such as a
/// number or a symbol, into text.
fn show_memory(name: &str, start: Dynamic, count: INT) -> ScriptResult<String> {
    with_simulation(|simulation| {
        let count = checked_count(count)?;
        let Ok(id) = simulation.craft.processor(name) else {
            return memory::of_element(&simulation.craft, name, &places(start)?, count);
        };
        inspect(simulation, id, |processor| {
            Ok(memory::of_processor(
                processor,
                address_or_pc(processor, start)?,
                count,
            ))
        })
    })
}

fn show_disassembly(name: &str, start: Dynamic, count: INT) -> ScriptResult<String> {
    with_processor(name, |processor| {
        code::disassembly(
            processor,
            address_or_pc(processor, start)?,
            checked_count(count)?,
        )
    })
}

fn show_source(name: &str, address: Dynamic) -> ScriptResult<String> {
    with_processor(name, |processor| {
        code::source(processor.listing, address_or_pc(processor, address)?)
    })
}

fn show_recent(name: &str, count: INT) -> ScriptResult<String> {
    with_simulation(|simulation| {
        let id = simulation.craft.processor(name)?;
        let mut rows = Vec::new();
        for executed in recent(simulation, id, checked_count(count)? as usize)? {
            rows.push(format!(
                "{} s  {}",
                exact_seconds(executed.nanoseconds),
                executed.listed
            ));
        }
        Ok(rows.join("\n"))
    })
}

fn with_processor(
    name: &str,
    view: impl FnOnce(Processor) -> Result<String>,
) -> ScriptResult<String> {
    with_simulation(|simulation| inspect(simulation, simulation.craft.processor(name)?, view))
}

/// The address that a script has given, or that of the next instruction if it gave `()`.
fn address_or_pc(processor: Processor, address: Dynamic) -> Result<u32> {
    if address.is_unit() {
        Ok(processor.pc())
    } else {
        processor.address(&places(address)?)
    }
}

fn checked_count(count: INT) -> Result<u32> {
    match u32::try_from(count) {
        Ok(count @ 1..=MAX_ITEMS) => Ok(count),
        _ => refuse!("a view shows from 1 to {MAX_ITEMS} items, not {count}"),
    }
}
