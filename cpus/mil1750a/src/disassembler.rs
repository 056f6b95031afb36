//! Turns machine code into source that assembles back to the same words.
//!
//! A 1750A instruction's first word is an 8-bit opcode and two 4-bit fields, the upper and the
//! lower. Its [`Form`] says how its operands are written.

use std::collections::BTreeMap;

use flatsat_cpu_common::Segment;
use flatsat_cpu_common::disassembler;
pub use flatsat_cpu_common::disassembler::Instruction;

use crate::Mil1750a;
use crate::assembler::opcodes::{self, COMMANDS, CONDITIONS, Form, Nibble};
use crate::execute::InstructionWord;

/// Decodes the instruction at the start of `words`, which lie at `address`. Returns `None` only if
/// `words` is empty.
///
/// A word that starts no instruction, or one whose second word is cut off, is given as `DATA`.
pub fn instruction(address: u16, words: &[u16]) -> Option<Instruction> {
    let &first_word = words.first()?;
    let second_word = words.get(1).copied();
    let as_data = || Instruction {
        mnemonic: "DATA",
        operand: hex(first_word),
        length: 1,
        target: None,
    };
    Some(decode(address, InstructionWord(first_word), second_word).unwrap_or_else(as_data))
}

/// Returns the source of a program whose segments lie below 0x10000, with each line's address and
/// words as its comment.
///
/// `labels` maps names in upper case to addresses. Decoding starts afresh at each.
/// `start` becomes the operand of `END`.
pub fn disassemble(
    segments: &[Segment],
    labels: &BTreeMap<String, u32>,
    start: Option<u32>,
) -> String {
    disassembler::disassemble(&Mil1750a, segments, labels, start)
}

/// Returns `None` if `word` starts no instruction, or needs a second word and has none.
fn decode(address: u16, word: InstructionWord, second_word: Option<u16>) -> Option<Instruction> {
    let (mnemonic, form) = opcodes::by_word(word.0)?;
    let upper = word.ra();
    let lower = word.rb();
    let low_byte = word.0 as u8;
    let base = format!("B{}", word.base_register());
    let index = if lower == 0 {
        String::new()
    } else {
        format!(",R{lower}")
    };

    let mut target = None;
    let operand = match form {
        Form::Bare => String::new(),
        Form::Upper(kind) => format_field(kind, upper),
        Form::Lower(kind) => format_field(kind, lower),
        Form::Pair(upper_kind, lower_kind) => {
            format!(
                "{},{}",
                format_field(upper_kind, upper),
                format_field(lower_kind, lower)
            )
        }
        Form::Shift => format!("R{lower},{}", format_field(Nibble::Count, upper)),
        Form::Base => format!("{base},{low_byte}"),
        // The assembler refuses R0 as an index.
        Form::BaseIndexed if lower == 0 => return None,
        Form::BaseIndexed => format!("{base}{index}"),
        Form::Extension => low_byte.to_string(),
        Form::Relative => {
            let destination = address.wrapping_add_signed(low_byte.cast_signed().into());
            target = Some(destination);
            hex(destination)
        }
        Form::Memory(first_operand) => {
            target = second_word;
            let indexed_address = hex(second_word?) + &index;
            match first_operand {
                Some(kind) => format!("{},{indexed_address}", format_field(kind, upper)),
                None => indexed_address,
            }
        }
        Form::IndexedImmediate => format!("R{upper},{}{index}", hex(second_word?)),
        Form::Immediate => format!("R{upper},{}", hex(second_word?)),
        Form::InputOutput => format!("R{upper},{}{index}", format_command(second_word?)),
    };
    let has_second_word = matches!(
        form,
        Form::Memory(_) | Form::IndexedImmediate | Form::Immediate | Form::InputOutput
    );
    Some(Instruction {
        mnemonic,
        operand,
        length: if has_second_word { 2 } else { 1 },
        target: target.map(u32::from),
    })
}

fn format_field(kind: Nibble, value: u16) -> String {
    match kind {
        Nibble::Register => format!("R{value}"),
        Nibble::Number => value.to_string(),
        Nibble::Count => (value + 1).to_string(),
        Nibble::Condition => match opcodes::name_of(CONDITIONS, value) {
            Some(name) => name.to_owned(),
            None => value.to_string(),
        },
    }
}

fn format_command(command: u16) -> String {
    match opcodes::name_of(COMMANDS, command) {
        Some(name) => name.to_owned(),
        None => hex(command),
    }
}

fn hex(word: u16) -> String {
    format!("{word:#06X}")
}
