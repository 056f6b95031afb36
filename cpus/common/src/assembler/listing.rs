//! The listing: each line of the source with its address and code, followed by the symbols.
//!
//! A *unit* is what one address holds: a byte, or a 16-bit word. An *expansion* is the lines that a
//! macro or a `REPT` block stands for.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use super::line::Line;
use super::literal::hex;

/// The hexadecimal digits of code in one row of the listing.
const DIGITS_PER_ROW: usize = 12;

/// What the listing shows to the left of a source line.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ListingEntry {
    Blank,
    /// An address, or the value of a symbol.
    Value(i64),
    Code {
        address: u32,
        units: Vec<u16>,
    },
}

#[derive(Clone, Debug, PartialEq, Eq)]
struct ListedLine {
    line: Arc<Line>,
    entry: ListingEntry,
    /// The line comes from an expansion, and is marked with `+`.
    is_expanded: bool,
}

/// The source with its addresses and code, followed by the symbols. Its text is made only when it
/// is displayed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Listing {
    /// The hexadecimal digits of one unit.
    unit_digits: usize,
    lines: Vec<ListedLine>,
    symbols: BTreeMap<String, i64>,
}

impl Listing {
    pub(super) fn new(unit_bits: u32) -> Self {
        Self {
            unit_digits: unit_bits as usize / 4,
            lines: Vec::new(),
            symbols: BTreeMap::new(),
        }
    }

    pub(super) fn add_line(&mut self, line: Arc<Line>, entry: ListingEntry, is_expanded: bool) {
        self.lines.push(ListedLine {
            line,
            entry,
            is_expanded,
        });
    }

    pub(super) fn set_symbols(&mut self, symbols: BTreeMap<String, i64>) {
        self.symbols = symbols;
    }

    fn write_line(&self, f: &mut fmt::Formatter<'_>, listed: &ListedLine) -> fmt::Result {
        let mut rows = self.format_entry(&listed.entry).into_iter();
        let first_row = rows.next().unwrap_or_default();
        let line_number = listed.line.location.line;
        let mark = if listed.is_expanded { '+' } else { ' ' };
        let text = listed.line.text();
        // The columns before the source add up to 32, which is a tab stop. So tabs in the source
        // line up as they do in its file.
        let with_source = format!("{first_row:<24}{line_number:>6}{mark} {text}");
        writeln!(f, "{}", with_source.trim_end())?;
        for row in rows {
            writeln!(f, "{row}")?;
        }
        Ok(())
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
}

impl fmt::Display for Listing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut file_in_heading = None;
        for listed in &self.lines {
            let file = &listed.line.location.file;
            if !listed.is_expanded && file_in_heading != Some(file) {
                writeln!(f, "; {}", file.display())?;
                file_in_heading = Some(file);
            }
            self.write_line(f, listed)?;
        }
        writeln!(f, "\n; Symbols")?;
        for (name, &value) in &self.symbols {
            writeln!(f, "{name:<23} {}", hex(value, 4))?;
        }
        Ok(())
    }
}
