//! Turns 1802 machine code into source that assembles back to the same bytes.

use std::collections::BTreeMap;

use flatsat_cpu_common::Segment;
use flatsat_cpu_common::assembler::hex;
use flatsat_cpu_common::disassembler;
pub use flatsat_cpu_common::disassembler::Instruction;

use crate::Cdp1802;
use crate::assembler::opcodes::{self, OperandKind};

/// Decodes the instruction at the start of `bytes`, which lie at `address`. Returns `None` only if
/// `bytes` is empty.
///
/// Opcode `68`, and an opcode whose operand is cut off, are given as a `BYTE` of data. A skip is
/// one byte long, because what it skips is usually code that another path runs.
pub fn instruction(address: u16, bytes: &[u8]) -> Option<Instruction> {
    let (&opcode, following) = bytes.split_first()?;
    let as_data = || Instruction {
        mnemonic: "BYTE",
        operand: hex(opcode.into(), 2),
        length: 1,
        target: None,
    };
    Some(decode(address, opcode, following).unwrap_or_else(as_data))
}

/// Returns `None` if `opcode` is no instruction, or its operand is not in `following`.
fn decode(address: u16, opcode: u8, following: &[u8]) -> Option<Instruction> {
    let definition = opcodes::by_opcode(opcode)?;
    // An instruction's opcodes count up with the number of its register or port.
    let number = opcode - definition.opcode;
    let plain = |operand, length| Instruction {
        mnemonic: definition.mnemonic,
        operand,
        length,
        target: None,
    };
    let branch = |target: u16, length| Instruction {
        target: Some(target.into()),
        ..plain(hex(target.into(), 4), length)
    };
    Some(match definition.operand {
        OperandKind::NoOperand => plain(String::new(), 1),
        OperandKind::Register | OperandKind::NonzeroRegister => plain(format!("R{number:X}"), 1),
        OperandKind::Port => plain(number.to_string(), 1),
        OperandKind::Byte => {
            let &byte = following.first()?;
            plain(hex(byte.into(), 2), 2)
        }
        OperandKind::ShortAddress => {
            let &low_byte = following.first()?;
            let operand_page = address.wrapping_add(1) & 0xFF00;
            branch(operand_page | u16::from(low_byte), 2)
        }
        OperandKind::LongAddress => branch(u16::from_be_bytes(*following.first_chunk()?), 3),
    })
}

/// Returns the source of a program whose segments lie below 10000H, with each line's address and
/// bytes as its comment.
///
/// `labels` maps names in upper case to addresses. Decoding starts afresh at each.
/// `start` becomes the operand of `END`.
pub fn disassemble(
    segments: &[Segment],
    labels: &BTreeMap<String, u32>,
    start: Option<u32>,
) -> String {
    disassembler::disassemble(&Cdp1802, segments, labels, start)
}
