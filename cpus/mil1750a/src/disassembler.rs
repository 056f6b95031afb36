//! Machine code as source that assembles back to the same words.

use std::collections::BTreeMap;

use flatsat_cpu_common::Segment;
use flatsat_cpu_common::disassembler;
pub use flatsat_cpu_common::disassembler::Instruction;

use crate::Mil1750a;
use crate::assembler::opcodes::{self, COMMANDS, CONDITIONS, FIRST_BASE, Form, Nibble};

/// The instruction with which `words` start, at `address`; `None` where they are empty.
///
/// A word that starts no instruction, or one whose second word is cut off, is `DATA`.
pub fn instruction(address: u16, words: &[u16]) -> Option<Instruction> {
    let &first = words.first()?;
    let data = || Instruction {
        mnemonic: "DATA",
        operand: hex(first),
        length: 1,
        target: None,
    };
    Some(decode(address, first, words.get(1).copied()).unwrap_or_else(data))
}

/// The source of a program whose segments lie below 0x10000, with each line's address and words as its comment.
///
/// Of `labels`, by upper-case name, those are used that fall on the start of an instruction.
pub fn disassemble(
    segments: &[Segment],
    labels: &BTreeMap<String, u32>,
    start: Option<u32>,
) -> String {
    disassembler::disassemble(&Mil1750a, segments, labels, start)
}

fn decode(address: u16, first: u16, second: Option<u16>) -> Option<Instruction> {
    let (mnemonic, form) = opcodes::by_word(first)?;
    let (upper, lower, byte) = (first >> 4 & 0xF, first & 0xF, first as u8);
    let base = format!("B{}", FIRST_BASE + (first >> 8 & 3));
    let index = if lower == 0 {
        String::new()
    } else {
        format!(",R{lower}")
    };
    let (operand, length, target) = match form {
        Form::Bare => (String::new(), 1, None),
        Form::Upper(kind) => (nibble(kind, upper), 1, None),
        Form::Lower(kind) => (nibble(kind, lower), 1, None),
        Form::Pair(left, right) => (
            format!("{},{}", nibble(left, upper), nibble(right, lower)),
            1,
            None,
        ),
        Form::Shift => (
            format!("R{lower},{}", nibble(Nibble::Count, upper)),
            1,
            None,
        ),
        Form::Base => (format!("{base},{byte}"), 1, None),
        // The assembler refuses R0 as an index.
        Form::BaseIndexed if lower == 0 => return None,
        Form::BaseIndexed => (base + &index, 1, None),
        Form::Extension => (byte.to_string(), 1, None),
        Form::Relative => {
            let target = address.wrapping_add_signed(byte.cast_signed().into());
            (hex(target), 1, Some(target))
        }
        Form::Memory(None) => (hex(second?) + &index, 2, second),
        Form::Memory(Some(kind)) => (
            format!("{},{}{index}", nibble(kind, upper), hex(second?)),
            2,
            second,
        ),
        Form::IndexedImmediate => (format!("R{upper},{}{index}", hex(second?)), 2, None),
        Form::Immediate => (format!("R{upper},{}", hex(second?)), 2, None),
        Form::InputOutput => {
            let command = second?;
            let name =
                opcodes::name_of(COMMANDS, command).map_or_else(|| hex(command), str::to_owned);
            (format!("R{upper},{name}{index}"), 2, None)
        }
    };
    Some(Instruction {
        mnemonic,
        operand,
        length,
        target: target.map(u32::from),
    })
}

fn nibble(kind: Nibble, value: u16) -> String {
    match kind {
        Nibble::Register => format!("R{value}"),
        Nibble::Number => value.to_string(),
        Nibble::Count => (value + 1).to_string(),
        Nibble::Condition => {
            opcodes::name_of(CONDITIONS, value).map_or_else(|| value.to_string(), str::to_owned)
        }
    }
}

fn hex(value: impl Into<u32>) -> String {
    format!("{:#06X}", value.into())
}
