//! What the second pass produces: the code, the source line of each address, and the listing.
//!
//! A *unit* is what one address holds: a byte, or a 16-bit word.

use std::collections::BTreeMap;

use super::listing::Listing;
use super::literal::hex;
use super::symbols::Symbols;
use super::{Assembly, Location};
use crate::SegmentBuilder;

pub struct Output {
    segments: SegmentBuilder,
    /// The source line of each statement, by its first address.
    lines: BTreeMap<u32, Location>,
    /// The number of units in each instruction, by its first address.
    instructions: BTreeMap<u32, u32>,
    pub listing: Listing,
}

impl Output {
    pub fn new(unit_bits: u32) -> Self {
        Self {
            segments: SegmentBuilder::default(),
            lines: BTreeMap::new(),
            instructions: BTreeMap::new(),
            listing: Listing::new(unit_bits),
        }
    }

    /// Adds the units of the statement at `location`. Fails if they overlap earlier ones.
    pub fn place(
        &mut self,
        address: u32,
        units: &[u16],
        location: &Location,
    ) -> Result<(), String> {
        if let Err(overlap) = self.segments.add(address, units) {
            let earlier_location = match self.lines.range(..=overlap).next_back() {
                Some((_, earlier_location)) => earlier_location,
                None => location,
            };
            let overlap = hex(overlap.into(), 4);
            return Err(format!(
                "this overlaps the output of {earlier_location} at {overlap}"
            ));
        }
        if !units.is_empty() {
            self.lines.insert(address, location.clone());
        }
        Ok(())
    }

    /// Notes that the `length` units at `address` are code, and not data.
    pub fn mark_instruction(&mut self, address: u32, length: usize) {
        self.instructions.insert(address, length as u32);
    }

    /// Ends the listing with the symbols, and returns the whole program.
    pub fn finish(mut self, symbols: &Symbols, start: Option<u32>) -> Assembly {
        let values = symbols.values();
        self.listing.set_symbols(values.clone());
        Assembly {
            segments: self.segments.finish(),
            start,
            symbols: values,
            labels: symbols.labels(),
            lines: self.lines,
            instructions: self.instructions,
            listing: self.listing,
            registers: BTreeMap::new(),
            is_linked: false,
        }
    }
}
