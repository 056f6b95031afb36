//! What the second pass produces: code, the line behind each address, and the listing.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use super::line::Line;
use super::symbols::Symbols;
use super::token::hex;
use super::{Assembly, Location};
use crate::SegmentBuilder;

/// Hexadecimal digits of code in one row of the listing.
const ROW_DIGITS: usize = 12;

/// What a line came to, for the listing.
pub enum Effect {
    None,
    /// A new address, or the value of a symbol.
    Value(i64),
    Code(u32, Vec<u16>),
}

#[derive(Default)]
pub struct Output {
    segments: SegmentBuilder,
    lines: BTreeMap<u32, Location>,
    pub instructions: BTreeMap<u32, u32>,
    listing: String,
    listed_file: Option<Arc<Path>>,
}

impl Output {
    pub fn place(
        &mut self,
        address: u32,
        units: &[u16],
        location: &Location,
    ) -> Result<(), String> {
        if let Err(filled) = self.segments.add(address, units) {
            let by = self
                .lines
                .range(..=filled)
                .next_back()
                .map_or(location, |(_, location)| location);
            return Err(format!(
                "this overlaps the output of {by} at {}",
                hex(filled.into(), 4)
            ));
        }
        if !units.is_empty() {
            self.lines.insert(address, location.clone());
        }
        Ok(())
    }

    pub fn list(&mut self, line: &Line, is_expanded: bool, effect: &Effect, unit_bits: u32) {
        let Location { file, line: number } = &line.location;
        if !is_expanded
            && self
                .listed_file
                .replace(file.clone())
                .is_none_or(|listed| listed != *file)
        {
            self.listing += &format!("; {}\n", file.display());
        }
        let digits = unit_bits as usize / 4;
        let row = |(units, address): (&[u16], u32)| {
            let code: String = units
                .iter()
                .map(|unit| format!(" {unit:0digits$X}"))
                .collect();
            format!("{address:04X} {code}")
        };
        let rows = match effect {
            Effect::None => Vec::new(),
            Effect::Value(value @ -0x8000..0) => vec![format!("{:04X}", *value as u16)],
            Effect::Value(value) => vec![format!("{value:04X}")],
            Effect::Code(address, units) => {
                let per_row = ROW_DIGITS / digits;
                units
                    .chunks(per_row)
                    .zip((*address..).step_by(per_row))
                    .map(row)
                    .collect()
            }
        };
        let mut rows = rows.into_iter();
        let mark = if is_expanded { '+' } else { ' ' };
        // The source starts at a tab stop, which keeps its columns aligned.
        let first = format!(
            "{:<24}{number:>6}{mark} {}",
            rows.next().unwrap_or_default(),
            line.text
        );
        for row in [first].into_iter().chain(rows) {
            self.listing.extend([row.trim_end(), "\n"]);
        }
    }

    pub fn finish(mut self, symbols: &Symbols, start: Option<u32>) -> Assembly {
        let values = symbols.values();
        self.listing += "\n; Symbols\n";
        self.listing.extend(
            values
                .iter()
                .map(|(name, &value)| format!("{name:<23} {}\n", hex(value, 4))),
        );
        let Self {
            segments,
            lines,
            instructions,
            listing,
            ..
        } = self;
        Assembly {
            segments: segments.finish(),
            start,
            symbols: values,
            labels: symbols.labels(),
            lines,
            instructions,
            listing,
        }
    }
}
