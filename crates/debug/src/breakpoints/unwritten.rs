//! The option `unwritten` of `on_read`, which finds reads of memory that was never set.
//!
//! An address counts as unwritten if, when the monitor is set, no program has been loaded into it
//! and it still holds zero. The monitor's tracepoint watches writes as well as reads, and keeps a
//! bitmap of the addresses that have been written since.
//!
//! A *monitor* calls a script's function at each read. Its *tracepoint* is its subscription to the
//! memory's accesses. A *unit* of memory is what one address holds: a byte or a 16-bit word.

use std::collections::BTreeMap;

use flatsat_base::{Result, refuse};
use flatsat_executive::Craft;
use flatsat_executive::subscriptions::Tracepoint;
use flatsat_kernel::{Addresses, ElementId, Interest, Value};

/// Narrows a tracepoint on reads to the memory that has not been written. Devices are left out.
pub fn keep_to_unwritten_memory(craft: &Craft, tracepoint: &mut Tracepoint) -> Result<()> {
    let elements = craft.machine.elements();
    let is_memory = |element: ElementId| elements[element].memory_size().is_some();
    tracepoint
        .targets
        .retain(|(element, _)| is_memory(*element));

    let mut bitmaps = BTreeMap::new();
    for (memory, interest) in &mut tracepoint.targets {
        if let Interest::Accesses {
            addresses, writes, ..
        } = interest
        {
            *addresses = unwritten_addresses(craft, *memory, addresses)?;
            *writes = true;
            let bit_count = addresses.ranges().last().map_or(0, |range| range.end);
            bitmaps.insert(*memory, vec![0; bit_count.div_ceil(8) as usize].into());
        }
    }
    // With these bitmaps, the tracepoint passes over a read of an address that has been written.
    tracepoint.written = Some(bitmaps);
    Ok(())
}

/// The addresses among `watched` that nothing has been loaded into, and that still hold zero.
fn unwritten_addresses(craft: &Craft, memory: ElementId, watched: &Addresses) -> Result<Addresses> {
    let machine = &craft.machine;
    let name = &machine.elements()[memory].name;
    let contents = machine.handle(&format!("{name}.data"))?;
    if machine.check_readable(contents).is_err() {
        refuse!("`{name}` is too large for the option `unwritten`");
    }
    let Value::List(units) = machine.peek(contents) else {
        return Ok(Addresses::default());
    };
    let programs = craft.programs.iter();
    let loaded: Addresses = programs
        .filter(|program| program.memory == memory)
        .flat_map(|program| program.loaded.ranges())
        .cloned()
        .collect();
    let mut unwritten = Vec::new();
    for (address, unit) in (0..).zip(units) {
        if unit.integer() == 0 && watched.contains(address) && !loaded.contains(address) {
            unwritten.push(address..address + 1);
        }
    }
    Ok(unwritten.into_iter().collect())
}
