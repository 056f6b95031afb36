//! Shows the contents of memory as a hexadecimal dump.
//!
//! A *unit* of memory is what one address holds: a byte or a 16-bit word.

use flatsat_base::Result;
use flatsat_cpu_common::{ByteOrder, Reference};
use flatsat_executive::Craft;
use flatsat_kernel::ValueType;

use crate::processor::Processor;

const BYTES_PER_ROW: usize = 16;

/// Consecutive units of memory.
struct Dump {
    start: u32,
    /// A unit that cannot be read is `None`.
    units: Vec<Option<u16>>,
    bytes_per_unit: usize,
    /// The order in which the characters of a word are shown.
    byte_order: ByteOrder,
}

/// Dumps memory from `start` on, as a processor sees it when it reads data. With page registers,
/// that can differ from what it sees when it fetches instructions.
pub(super) fn of_processor(processor: Processor, start: u32, count: u32) -> String {
    let architecture = processor.architecture();
    let addresses = processor.addresses_from(start, count);
    let dump = Dump {
        start,
        units: addresses
            .map(|address| processor.read(address, Reference::Operand))
            .collect(),
        bytes_per_unit: architecture.unit_bits() as usize / 8,
        byte_order: architecture.byte_order(),
    };
    dump.text()
}

/// Dumps a memory from one of its own addresses on. `start` is a number or a symbol.
pub(super) fn of_element(craft: &Craft, name: &str, start: &str, count: u32) -> Result<String> {
    let contents = format!("{}.data", name.trim_end_matches(".data"));
    let first_unit = craft.handle(&format!("{contents}[{start}]"))?;
    let variable = craft.machine.variable(first_unit);
    let start = first_unit.index().unwrap_or(0);
    let end = start
        .saturating_add(count)
        .min(variable.length.unwrap_or(0));
    let read = |address: u32| {
        let unit = craft.handle(&format!("{contents}[{address}]")).ok()?;
        Some(craft.machine.peek(unit).integer() as u16)
    };
    let holds_words = matches!(variable.value_type, ValueType::Unsigned { bits: 9.. });
    let dump = Dump {
        start,
        units: (start..end).map(read).collect(),
        bytes_per_unit: if holds_words { 2 } else { 1 },
        byte_order: ByteOrder::Big,
    };
    Ok(dump.text())
}

impl Dump {
    /// Each row has its address, its units, and their characters.
    fn text(&self) -> String {
        let units_per_row = BYTES_PER_ROW / self.bytes_per_unit;
        let digits = 2 * self.bytes_per_unit;
        let row_width = units_per_row * (digits + 1);
        let mut rows = Vec::new();
        for (index, units) in self.units.chunks(units_per_row).enumerate() {
            let address = self.start as usize + index * units_per_row;
            let mut numbers = String::new();
            let mut characters = String::new();
            for unit in units {
                match unit {
                    Some(unit) => numbers += &format!("{unit:0digits$X} "),
                    None => numbers += &format!("{} ", "-".repeat(digits)),
                }
                characters.extend(self.bytes_of(unit.unwrap_or(0)).into_iter().map(character));
            }
            rows.push(format!("{address:04X}  {numbers:row_width$} {characters}"));
        }
        rows.join("\n")
    }

    fn bytes_of(&self, unit: u16) -> Vec<u8> {
        match (self.bytes_per_unit, self.byte_order) {
            (1, _) => vec![unit as u8],
            (_, ByteOrder::Big) => unit.to_be_bytes().into(),
            (_, ByteOrder::Little) => unit.to_le_bytes().into(),
        }
    }
}

fn character(byte: u8) -> char {
    if byte.is_ascii_graphic() {
        byte.into()
    } else {
        '.'
    }
}
