//! Lays machine code out as assembly source. An [`Architecture`] decodes the instructions.
//!
//! A *unit* is what one address holds: a byte, or a 16-bit word.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use crate::assembler::is_symbol_name;
use crate::{Architecture, Segment};

/// One instruction, or one unit of data that starts no instruction.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Instruction {
    /// The name of the operation, in upper case.
    pub mnemonic: &'static str,
    /// The operands as source text, which is empty if there are none.
    pub operand: String,
    /// The number of addresses that the instruction takes, at least 1.
    pub length: usize,
    /// The address that the instruction names. `operand` holds it as
    /// [`Architecture::format_address`] spells it.
    pub target: Option<u32>,
}

impl fmt::Display for Instruction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(format!("{} {}", self.mnemonic, self.operand).trim_end())
    }
}

/// An instruction with the address and the units that it was decoded from.
struct Row<'a> {
    address: u32,
    units: &'a [u16],
    instruction: Instruction,
}

/// Writes the source of a program, with each line's address and code as its comment.
///
/// The segments must lie within the processor's logical addresses. `labels` gives addresses by
/// upper-case name. Decoding starts afresh at each of them, so that data before a label cannot hide
/// its instruction. `start` is the program's entry point.
pub fn disassemble(
    architecture: &dyn Architecture,
    segments: &[Segment],
    labels: &BTreeMap<String, u32>,
    start: Option<u32>,
) -> String {
    let restarts = labels.values().copied().chain(start).collect();
    let rows = decode_segments(architecture, segments, &restarts);
    let labels_by_address = labels_of_rows(&rows, labels);
    let name_of = |address: u32| {
        let label = labels_by_address
            .get(&address)
            .and_then(|names| names.iter().find(|name| can_be_label(architecture, name)));
        match label {
            Some(&label) => label.to_owned(),
            None => architecture.format_address(address),
        }
    };

    let digits = architecture.unit_bits() as usize / 4;
    let mut source = String::new();
    let mut next_address = None;
    for row in &rows {
        let address = row.address;
        if next_address != Some(address) {
            source += &format!("        ORG     {}\n", architecture.format_address(address));
        }
        next_address = address.checked_add(row.units.len() as u32);
        for label in &labels_by_address[&address] {
            let comment_mark = if can_be_label(architecture, label) {
                ""
            } else {
                "; "
            };
            source += &format!("{comment_mark}{label}:\n");
        }
        let mut operand = row.instruction.operand.clone();
        if let Some(target) = row.instruction.target {
            operand = operand.replace(&architecture.format_address(target), &name_of(target));
        }
        let mnemonic = row.instruction.mnemonic;
        source += &format!("        {mnemonic:<8}{operand:<15} ; {address:04X} ");
        for unit in row.units {
            source += &format!(" {unit:0digits$X}");
        }
        source.push('\n');
    }
    match start {
        Some(start) => source += &format!("        END     {}\n", name_of(start)),
        None => source += "        END\n",
    }
    source
}

fn decode_segments<'a>(
    architecture: &dyn Architecture,
    segments: &'a [Segment],
    restarts: &BTreeSet<u32>,
) -> Vec<Row<'a>> {
    let mut rows = Vec::new();
    for segment in segments {
        let mut address = segment.address;
        let mut remaining = segment.units.as_slice();
        while let Some(instruction) =
            architecture.decode(address, before_restart(address, remaining, restarts))
        {
            let (units, rest) = remaining.split_at(instruction.length);
            rows.push(Row {
                address,
                units,
                instruction,
            });
            address = address.wrapping_add(units.len() as u32);
            remaining = rest;
        }
    }
    rows
}

/// Cuts off the `units` at `address` before the next address at which decoding starts afresh.
fn before_restart<'a>(address: u32, units: &'a [u16], restarts: &BTreeSet<u32>) -> &'a [u16] {
    match restarts.range(address.saturating_add(1)..).next() {
        Some(restart) => &units[..units.len().min((restart - address).max(1) as usize)],
        None => units,
    }
}

/// The labels at the address of each row.
fn labels_of_rows<'a>(
    rows: &[Row],
    labels: &'a BTreeMap<String, u32>,
) -> BTreeMap<u32, Vec<&'a str>> {
    let mut by_address: BTreeMap<u32, Vec<&str>> =
        rows.iter().map(|row| (row.address, Vec::new())).collect();
    for (name, address) in labels {
        if let Some(names) = by_address.get_mut(address) {
            names.push(name);
        }
    }
    by_address
}

/// Whether source can have a label of this name. One such as R2 would hide the register.
fn can_be_label(architecture: &dyn Architecture, name: &str) -> bool {
    let assembler = architecture.assembler();
    is_symbol_name(name) && assembler.is_none_or(|assembler| assembler.register(name).is_none())
}
