//! The script functions that tell of flight code's symbols and lines.

use rhai::{Array, Dynamic, Engine, INT, Map};

use super::processor::ADDRESSES;
use flatsat_base::{Error, Result};
use flatsat_executive::ScriptResult;
use flatsat_executive::symbols::Listing;
use flatsat_executive::with_simulation;
use flatsat_kernel::Addresses;

fn with_listing<T>(name: &str, action: impl FnOnce(&Listing) -> Result<T>) -> ScriptResult<T> {
    with_simulation(|simulation| {
        let craft = &simulation.craft;
        action(&craft.directory().listings[&craft.processor(name)?])
    })
}

fn ranges(addresses: &Addresses) -> Array {
    addresses
        .ranges()
        .iter()
        .map(|range| Dynamic::from(INT::from(range.start)..INT::from(range.end)))
        .collect()
}

pub(super) fn register(engine: &mut Engine) {
    engine.register_fn("processors", move || {
        with_simulation(|simulation| {
            let directory = simulation.craft.directory();
            Ok(directory
                .listings
                .keys()
                .map(|&processor| directory.names[processor].as_str().into())
                .collect::<Array>())
        })
    });
    engine.register_fn("symbols", move |name: &str| {
        with_listing(name, |listing| {
            let symbols = listing
                .programs
                .iter()
                .rev()
                .flat_map(|program| &program.symbols);
            Ok(symbols
                .map(|(name, value)| (name.into(), Dynamic::from_int(*value)))
                .collect::<Map>())
        })
    });
    engine.register_fn("address", move |name: &str, place: &str| {
        with_listing(name, |listing| {
            Ok(listing
                .addresses(place)?
                .ranges()
                .first()
                .map_or(0, |it| INT::from(it.start)))
        })
    });
    engine.register_fn("locate", move |name: &str, address: INT| {
        let address =
            u32::try_from(address).map_err(|_| Error::new(format!("{address} is no address")));
        with_listing(name, |listing| Ok(listing.describe(address?)))
    });
    engine.register_fn("code_ranges", move |name: &str| {
        with_listing(name, |listing| Ok(ranges(&listing.code())))
    });
    engine.register_fn("other_ranges", move |name: &str| {
        with_listing(name, |listing| {
            Ok(ranges(&listing.code().others(ADDRESSES)))
        })
    });
}
