//! The script functions that look up flight code's symbols, its source lines, and the addresses
//! that it occupies.
//!
//! The craft's *directory* has the names of its elements, and a *listing* for each processor: its
//! memory map, and the symbols and source lines of its programs.

use std::collections::BTreeMap;

use flatsat_base::{Result, refuse};
use flatsat_executive::symbols::{CodeOrigin, Listing};
use flatsat_executive::{Craft, ScriptResult, with_simulation};
use flatsat_kernel::Addresses;
use rhai::{Array, Dynamic, Engine, INT, Map};

use crate::breakpoints::places;

pub(super) fn register(engine: &mut Engine) {
    engine.register_fn("processors", || {
        with_simulation(|simulation| {
            let directory = simulation.craft.directory();
            let names = directory.listings.keys().map(|&id| &directory.names[id]);
            Ok(names.map(|name| name.as_str().into()).collect::<Array>())
        })
    });
    engine.register_fn("symbols", |processor: &str| {
        with_listing(processor, |listing| Ok(all_symbols(listing)))
    });
    engine.register_fn("address", |processor: &str, text: &str| {
        with_listing(processor, |listing| {
            let addresses = listing.addresses(text)?;
            Ok(addresses
                .ranges()
                .first()
                .map_or(0, |first| INT::from(first.start)))
        })
    });
    engine.register_fn("locate", |processor: &str, address: INT| {
        with_listing(processor, |listing| match u32::try_from(address) {
            Ok(address) => Ok(listing.describe(address)),
            Err(_) => refuse!("{address} is no address"),
        })
    });
    engine.register_fn("find_code", |processor: &str, entries: Dynamic| {
        with_simulation(|simulation| find_code(&mut simulation.craft, processor, &places(entries)?))
    });
    engine.register_fn("code_ranges", |processor: &str| {
        with_listing(processor, |listing| Ok(to_ranges(&listing.code())))
    });
    engine.register_fn("physical_code_ranges", |processor: &str| {
        with_listing(processor, |listing| Ok(to_ranges(&listing.physical_code())))
    });
    engine.register_fn("other_ranges", |processor: &str| {
        with_listing(processor, |listing| {
            let end = listing.architecture.last_address().saturating_add(1);
            Ok(to_ranges(&listing.code().complement(end)))
        })
    });
}

fn with_listing<T>(processor: &str, action: impl FnOnce(&Listing) -> Result<T>) -> ScriptResult<T> {
    with_simulation(|simulation| {
        let craft = &simulation.craft;
        action(&craft.directory().listings[&craft.processor(processor)?])
    })
}

/// Follows a processor's programs from their entry points, and notes what is reached as their code.
/// It gives the addresses of the jumps that could not be followed.
fn find_code(craft: &mut Craft, name: &str, entries: &str) -> Result<Array> {
    let id = craft.processor(name)?;
    let directory = craft.directory();
    let listing = &directory.listings[&id];
    let stored_at = |address: u32| {
        let program = listing.program_at(address)?;
        Some((program.memory, program.own_address(address)))
    };
    let read = |address: u32| {
        let (memory, own) = stored_at(address)?;
        let path = format!("{}.data[{own}]", directory.names[memory]);
        let unit = craft.machine.peek(craft.machine.handle(&path).ok()?);
        Some(unit.integer() as u16)
    };
    if entries.is_empty() {
        refuse!("`find_code` needs an entry point");
    }
    let mut entry_addresses = Vec::new();
    for entry in listing
        .addresses(entries)?
        .ranges()
        .iter()
        .cloned()
        .flatten()
    {
        if read(entry).is_none() {
            refuse!("no program of `{name}` was loaded at 0x{entry:04X}");
        }
        entry_addresses.push(entry);
    }
    let architecture = listing.architecture;
    let Some(found) = architecture.find_code(&entry_addresses, &read) else {
        refuse!("the jumps of a {architecture} cannot be followed; use `declare_code`")
    };

    // A memory in which no instruction is found holds only data.
    let mut ranges_by_memory: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for program in &listing.programs {
        ranges_by_memory.entry(program.memory).or_default();
    }
    for (&start, &length) in &found.instructions {
        for address in start..start.saturating_add(length) {
            if let Some((memory, own)) = stored_at(address) {
                ranges_by_memory
                    .entry(memory)
                    .or_default()
                    .push(own..own + 1);
            }
        }
    }
    let origin = if found.unfollowed.is_empty() {
        CodeOrigin::Followed
    } else {
        CodeOrigin::PartlyFollowed
    };
    for (memory, ranges) in ranges_by_memory {
        craft.add_code(memory, &ranges.into_iter().collect(), origin);
    }
    let unfollowed = found.unfollowed.into_iter();
    Ok(unfollowed
        .map(|address| INT::from(address).into())
        .collect())
}

/// The symbols of all of a processor's programs. A later program's symbol hides an earlier one's.
fn all_symbols(listing: &Listing) -> Map {
    let mut symbols = Map::new();
    // The listing has the latest program first.
    for program in listing.programs.iter().rev() {
        for (name, &value) in &program.symbols {
            symbols.insert(name.into(), value.into());
        }
    }
    symbols
}

fn to_ranges(addresses: &Addresses) -> Array {
    let ranges = addresses.ranges().iter();
    ranges
        .map(|range| Dynamic::from(INT::from(range.start)..INT::from(range.end)))
        .collect()
}
