//! Machine code as source that assembles back to the same bytes.

use std::collections::BTreeMap;

use flatsat_cpu_common::Segment;
use flatsat_cpu_common::assembler::{hex, is_symbol_name};

use crate::assembler::opcodes::{self, Operand};

/// One instruction, or one byte that is none.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Instruction {
    pub mnemonic: &'static str,
    /// Empty where there is none.
    pub operand: String,
    /// In bytes.
    pub length: usize,
    /// Where a branch leads.
    pub target: Option<u16>,
}

impl std::fmt::Display for Instruction {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.pad(format!("{} {}", self.mnemonic, self.operand).trim_end())
    }
}

/// The instruction with which `bytes` start, at `address`; `None` where they are empty.
///
/// Opcode 68, and an opcode whose operand is cut off, are a `BYTE`. A skip is one byte long, because what it
/// skips is usually code that another path runs.
pub fn instruction(address: u16, bytes: &[u8]) -> Option<Instruction> {
    let (&opcode, rest) = bytes.split_first()?;
    let plain = |mnemonic, operand, length| Instruction { mnemonic, operand, length, target: None };
    let branch = |mnemonic, target: u16, length| Instruction {
        target: Some(target),
        ..plain(mnemonic, hex(target.into(), 4), length)
    };
    Some(match (opcodes::by_opcode(opcode), rest) {
        (Some((name, Operand::None, _)), _) => plain(name, String::new(), 1),
        (Some((name, Operand::Register { .. }, number)), _) => plain(name, format!("R{number:X}"), 1),
        (Some((name, Operand::Port, number)), _) => plain(name, number.to_string(), 1),
        (Some((name, Operand::Byte, _)), &[byte, ..]) => plain(name, hex(byte.into(), 2), 2),
        (Some((name, Operand::Short, _)), &[low, ..]) => {
            branch(name, address.wrapping_add(1) & 0xFF00 | u16::from(low), 2)
        }
        (Some((name, Operand::Long, _)), &[high, low, ..]) => branch(name, u16::from_be_bytes([high, low]), 3),
        _ => plain("BYTE", hex(opcode.into(), 2), 1),
    })
}

/// The source of a program whose segments lie below 10000H, with each line's address and bytes as its comment.
///
/// Of `labels`, by upper-case name, those are used that fall on the start of an instruction.
pub fn disassemble(segments: &[Segment], labels: &BTreeMap<String, u32>, start: Option<u32>) -> String {
    let rows: Vec<_> = segments.iter().flat_map(rows).collect();
    let mut names: BTreeMap<u32, Vec<&str>> = rows.iter().map(|row| (row.address, Vec::new())).collect();
    // A label such as RD would hide the register.
    for (name, address) in labels.iter().filter(|(name, _)| is_symbol_name(name) && opcodes::register(name).is_none()) {
        names.entry(*address).and_modify(|names| names.push(name));
    }
    let name_of = |address: u32| match names.get(&address).and_then(|names| names.first()) {
        Some(&name) => name.to_owned(),
        None => hex(address.into(), 4),
    };

    let mut source = String::new();
    let mut next = None;
    for Row { address, bytes, instruction } in rows {
        if next.replace(address + bytes.len() as u32) != Some(address) {
            source += &format!("        ORG     {}\n", hex(address.into(), 4));
        }
        source.extend(names[&address].iter().map(|name| format!("{name}:\n")));
        let operand = instruction.target.map_or(instruction.operand, |target| name_of(target.into()));
        let bytes: String = bytes.iter().map(|byte| format!(" {byte:02X}")).collect();
        source += &format!("        {:<8}{operand:<15} ; {address:04X} {bytes}\n", instruction.mnemonic);
    }
    source + format!("        END     {}", start.map(name_of).unwrap_or_default()).trim_end() + "\n"
}

struct Row {
    address: u32,
    bytes: Vec<u8>,
    instruction: Instruction,
}

fn rows(segment: &Segment) -> impl Iterator<Item = Row> {
    let bytes: Vec<u8> = segment.units.iter().map(|&unit| unit as u8).collect();
    let mut offset = 0;
    std::iter::from_fn(move || {
        let (address, rest) = (segment.address + offset as u32, &bytes[offset..]);
        let instruction = instruction(address as u16, rest)?;
        offset += instruction.length;
        Some(Row { address, bytes: rest[..instruction.length].to_vec(), instruction })
    })
}
