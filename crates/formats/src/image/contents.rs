//! What a load module holds, whatever its format. A load module is a file with a program's contents
//! of memory, such as Intel HEX. A *segment* is a run of consecutive addresses, and a *unit* is
//! what one address holds: a byte or a 16-bit word.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use flatsat_cpu_common::Segment;
use flatsat_cpu_common::assembler::Location;

/// The contents of a load module.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Image {
    /// The contents of memory, by ascending address. No segment touches another.
    pub segments: Vec<Segment>,
    /// The address of the first instruction, if the module gives one.
    pub start: Option<u32>,
    /// The value of each symbol, by its name in upper case.
    pub symbols: BTreeMap<String, i64>,
    /// The names of the symbols that are addresses in the program, rather than constants.
    pub labels: BTreeSet<String>,
    /// For assembly source, the line of each statement, by the statement's first address.
    pub lines: BTreeMap<u32, Location>,
    /// For assembly source, the length of each statement that is code, by its first address.
    pub instructions: BTreeMap<u32, u32>,
    /// For assembly source, the file and all the files that it includes.
    pub sources: Vec<PathBuf>,
    /// The registers that the module asks to have set before the program starts.
    pub registers: Vec<RegisterSetting>,
    /// The flaws of the file that did not stop the reading. The caller should show them to the
    /// user.
    pub warnings: Vec<String>,
}

/// A value that a load module gives to one of its processor's registers.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RegisterSetting {
    /// The register, as the processor's element names its variable: for example `operand_pages[3]`.
    pub register: String,
    /// The value to set.
    pub value: u32,
}

/// Whether a symbol is an address in the program.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum SymbolKind {
    Label,
    Constant,
}

/// The bytes for one record of a load module.
pub(super) struct Row {
    pub address: u32,
    pub bytes: Vec<u8>,
}

impl Image {
    /// The parts of the segments that lie from `first` to `last` inclusive, once `offset` has been
    /// added to every address.
    pub fn window(&self, offset: u32, first: u32, last: u32) -> Vec<Segment> {
        let mut parts = Vec::new();
        for segment in &self.segments {
            let segment_start = u64::from(segment.address) + u64::from(offset);
            let segment_end = segment.end() + u64::from(offset);
            let start = segment_start.max(first.into());
            let end = segment_end.min(u64::from(last) + 1);
            if start < end {
                let within = (start - segment_start) as usize..(end - segment_start) as usize;
                parts.push(Segment {
                    address: start as u32,
                    units: segment.units[within].to_vec(),
                });
            }
        }
        parts
    }

    /// The address of each label, by its name.
    pub fn label_addresses(&self) -> BTreeMap<String, u32> {
        let mut addresses = BTreeMap::new();
        for name in &self.labels {
            if let Some(&value) = self.symbols.get(name)
                && let Ok(address) = u32::try_from(value)
            {
                addresses.insert(name.clone(), address);
            }
        }
        addresses
    }

    /// Adds a symbol. Of several with one name, the first stays.
    pub(super) fn define(&mut self, name: &str, value: i64, kind: SymbolKind) {
        let name = name.to_ascii_uppercase();
        if self.symbols.contains_key(&name) {
            return;
        }
        if kind == SymbolKind::Label {
            self.labels.insert(name.clone());
        }
        self.symbols.insert(name, value);
    }

    /// Cuts an image that has one byte at each address into rows of at most `row_length` bytes.
    pub(super) fn rows(&self, row_length: usize) -> Vec<Row> {
        let mut rows = Vec::new();
        for segment in &self.segments {
            for (index, units) in segment.units.chunks(row_length).enumerate() {
                rows.push(Row {
                    address: segment.address + (index * row_length) as u32,
                    bytes: units.iter().map(|&unit| unit as u8).collect(),
                });
            }
        }
        rows
    }
}
