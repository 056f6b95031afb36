//! What the second pass produces: the code, the source line of each address, and the listing.
//!
//! A *unit* is what one address holds: a byte, or a 16-bit word. An *expansion* is the lines that a
//! macro or a `REPT` block stands for.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use super::line::Line;
use super::literal::hex;
use super::symbols::Symbols;
use super::{Assembly, Location};
use crate::SegmentBuilder;

/// The hexadecimal digits of code in one row of the listing.
const DIGITS_PER_ROW: usize = 12;

/// What the listing shows to the left of a source line.
pub enum ListingEntry {
    Blank,
    /// An address, or the value of a symbol.
    Value(i64),
    Code {
        address: u32,
        units: Vec<u16>,
    },
}

pub struct Output {
    /// The hexadecimal digits of one unit.
    unit_digits: usize,
    segments: SegmentBuilder,
    /// The source line of each statement, by its first address.
    lines: BTreeMap<u32, Location>,
    /// The number of units in each instruction, by its first address.
    instructions: BTreeMap<u32, u32>,
    listing: String,
    /// The file that the listing's last heading named.
    listed_file: Option<Arc<Path>>,
}

impl Output {
    pub fn new(unit_bits: u32) -> Self {
        Self {
            unit_digits: unit_bits as usize / 4,
            segments: SegmentBuilder::default(),
            lines: BTreeMap::new(),
            instructions: BTreeMap::new(),
            listing: String::new(),
            listed_file: None,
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

    /// Adds a line to the listing. A line that comes from an expansion is marked with `+`.
    pub fn list(&mut self, line: &Line, entry: &ListingEntry, is_expanded: bool) {
        let Location {
            file,
            line: line_number,
        } = &line.location;
        if !is_expanded && self.listed_file.as_ref() != Some(file) {
            self.add_row(&format!("; {}", file.display()));
            self.listed_file = Some(file.clone());
        }
        let mut rows = self.format_entry(entry).into_iter();
        let first_row = rows.next().unwrap_or_default();
        let mark = if is_expanded { '+' } else { ' ' };
        // The columns before the source add up to 32, which is a tab stop. So tabs in the source
        // line up as they do in its file.
        let with_source = format!("{first_row:<24}{line_number:>6}{mark} {}", line.text);
        self.add_row(with_source.trim_end());
        for row in rows {
            self.add_row(&row);
        }
    }

    /// Returns the left column for an entry. Long code takes several rows.
    fn format_entry(&self, entry: &ListingEntry) -> Vec<String> {
        match entry {
            ListingEntry::Blank => Vec::new(),
            // A negative value that fits a word is shown as that word.
            ListingEntry::Value(value @ -0x8000..0) => vec![format!("{:04X}", *value as u16)],
            ListingEntry::Value(value) => vec![format!("{value:04X}")],
            ListingEntry::Code { address, units } => {
                let digits = self.unit_digits;
                let mut rows = Vec::new();
                let mut row_address = *address;
                for row_units in units.chunks(DIGITS_PER_ROW / digits) {
                    let mut row = format!("{row_address:04X} ");
                    for unit in row_units {
                        row += &format!(" {unit:0digits$X}");
                    }
                    rows.push(row);
                    row_address += row_units.len() as u32;
                }
                rows
            }
        }
    }

    fn add_row(&mut self, row: &str) {
        self.listing += row;
        self.listing.push('\n');
    }

    /// Ends the listing with the symbols, and returns the whole program.
    pub fn finish(mut self, symbols: &Symbols, start: Option<u32>) -> Assembly {
        let values = symbols.values();
        self.add_row("");
        self.add_row("; Symbols");
        for (name, &value) in &values {
            self.add_row(&format!("{name:<23} {}", hex(value, 4)));
        }
        Assembly {
            segments: self.segments.finish(),
            start,
            symbols: values,
            labels: symbols.labels(),
            lines: self.lines,
            instructions: self.instructions,
            listing: self.listing,
        }
    }
}
