//! Machine code as source that assembles back to the same bytes.

use std::collections::BTreeMap;

use flatsat_cpu_common::Segment;
use flatsat_cpu_common::assembler::hex;
use flatsat_cpu_common::disassembler;
pub use flatsat_cpu_common::disassembler::Instruction;

use crate::Cdp1802;
use crate::assembler::opcodes::{self, OperandKind};

/// The instruction with which `bytes` start, at `address`; `None` where they are empty.
///
/// Opcode 68, and an opcode whose operand is cut off, are a `BYTE`. A skip is one byte long, because what it
/// skips is usually code that another path runs.
pub fn instruction(address: u16, bytes: &[u8]) -> Option<Instruction> {
    let (&opcode, rest) = bytes.split_first()?;
    let plain = |mnemonic, operand, length| Instruction {
        mnemonic,
        operand,
        length,
        target: None,
    };
    let branch = |mnemonic, target: u16, length| Instruction {
        target: Some(target.into()),
        ..plain(mnemonic, hex(target.into(), 4), length)
    };
    let data_byte = || plain("BYTE", hex(opcode.into(), 2), 1);
    let Some(definition) = opcodes::by_opcode(opcode) else {
        return Some(data_byte());
    };
    let name = definition.mnemonic;
    let number = opcode - definition.opcode;
    Some(match (definition.operand, rest) {
        (OperandKind::NoOperand, _) => plain(name, String::new(), 1),
        (OperandKind::Register | OperandKind::NonzeroRegister, _) => {
            plain(name, format!("R{number:X}"), 1)
        }
        (OperandKind::Port, _) => plain(name, number.to_string(), 1),
        (OperandKind::Byte, &[byte, ..]) => plain(name, hex(byte.into(), 2), 2),
        (OperandKind::ShortAddress, &[low, ..]) => {
            branch(name, address.wrapping_add(1) & 0xFF00 | u16::from(low), 2)
        }
        (OperandKind::LongAddress, &[high, low, ..]) => {
            branch(name, u16::from_be_bytes([high, low]), 3)
        }
        _ => data_byte(),
    })
}

/// The source of a program whose segments lie below 10000H, with each line's address and bytes as its comment.
///
/// Of `labels`, by upper-case name, those are used that fall on the start of an instruction.
pub fn disassemble(
    segments: &[Segment],
    labels: &BTreeMap<String, u32>,
    start: Option<u32>,
) -> String {
    disassembler::disassemble(&Cdp1802, segments, labels, start)
}
