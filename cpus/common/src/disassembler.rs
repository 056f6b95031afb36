//! Machine code laid out as source, for any processor. A [`Decoder`] supplies the instructions.

use std::collections::BTreeMap;

use crate::Segment;
use crate::assembler::{Target, is_symbol_name};

/// One instruction, or one unit of data that is none.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Instruction {
    pub mnemonic: &'static str,
    /// Empty where there is none.
    pub operand: String,
    /// In addresses.
    pub length: usize,
    /// The address that the instruction names, which `operand` holds as [`Decoder::address`] writes it.
    pub target: Option<u16>,
}

impl std::fmt::Display for Instruction {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.pad(format!("{} {}", self.mnemonic, self.operand).trim_end())
    }
}

/// The inverse of a [`Target`].
pub trait Decoder: Target {
    /// The instruction with which `units` start, at `address`; `None` where they are empty.
    fn decode(&self, address: u16, units: &[u16]) -> Option<Instruction>;

    /// An address as source text.
    fn address(&self, address: u32) -> String;
}

/// The source of a program whose segments lie below 64K, with each line's address and code as its comment.
///
/// Of `labels`, by upper-case name, those are used that fall on the start of an instruction.
pub fn disassemble(
    decoder: &dyn Decoder,
    segments: &[Segment],
    labels: &BTreeMap<String, u32>,
    start: Option<u32>,
) -> String {
    let rows: Vec<_> = segments
        .iter()
        .flat_map(|segment| rows(decoder, segment))
        .collect();
    let mut names: BTreeMap<u32, Vec<&str>> =
        rows.iter().map(|row| (row.address, Vec::new())).collect();
    // A label such as R2 would hide the register.
    for (name, address) in labels
        .iter()
        .filter(|(name, _)| is_symbol_name(name) && decoder.register(name).is_none())
    {
        names.entry(*address).and_modify(|names| names.push(name));
    }
    let name_of = |address: u32| match names.get(&address).and_then(|names| names.first()) {
        Some(&name) => name.to_owned(),
        None => decoder.address(address),
    };

    let digits = decoder.unit_bits() as usize / 4;
    let mut source = String::new();
    let mut next = None;
    for Row {
        address,
        units,
        instruction,
    } in rows
    {
        if next.replace(address + units.len() as u32) != Some(address) {
            source += &format!("        ORG     {}\n", decoder.address(address));
        }
        source.extend(names[&address].iter().map(|name| format!("{name}:\n")));
        let operand = match instruction.target.map(u32::from) {
            Some(target) => instruction
                .operand
                .replace(&decoder.address(target), &name_of(target)),
            None => instruction.operand,
        };
        let code: String = units
            .iter()
            .map(|unit| format!(" {unit:0digits$X}"))
            .collect();
        source += &format!(
            "        {:<8}{operand:<15} ; {address:04X} {code}\n",
            instruction.mnemonic
        );
    }
    source + format!("        END     {}", start.map(name_of).unwrap_or_default()).trim_end() + "\n"
}

struct Row<'a> {
    address: u32,
    units: &'a [u16],
    instruction: Instruction,
}

fn rows<'a>(decoder: &dyn Decoder, segment: &'a Segment) -> impl Iterator<Item = Row<'a>> {
    let mut offset = 0;
    std::iter::from_fn(move || {
        let (address, rest) = (segment.address + offset as u32, &segment.units[offset..]);
        let instruction = decoder.decode(address as u16, rest)?;
        offset += instruction.length;
        Some(Row {
            address,
            units: &rest[..instruction.length],
            instruction,
        })
    })
}
