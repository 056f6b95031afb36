//! The script functions that look up flight code's symbols, its source lines, and the addresses
//! that it occupies.
//!
//! The craft's *directory* has the names of its elements, and a *listing* for each processor: its
//! memory map, and the symbols and source lines of its programs.

use flatsat_base::{Result, refuse};
use flatsat_executive::symbols::Listing;
use flatsat_executive::{ScriptResult, with_simulation};
use flatsat_kernel::Addresses;
use rhai::{Array, Dynamic, Engine, INT, Map};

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
    engine.register_fn("code_ranges", |processor: &str| {
        with_listing(processor, |listing| Ok(to_ranges(&listing.code())))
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
