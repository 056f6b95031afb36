//! The addressing modes: operands as the fields of an instruction.

use std::ops::RangeInclusive;

use flatsat_cpu_common::assembler::{Statement, quoted};

use super::opcodes::{self, COMMANDS, CONDITIONS, FIRST_BASE, Form, Nibble};

/// The operands' bits of the first word, and the second word where the form has one.
pub fn encode(form: Form, statement: &mut Statement) -> (u16, Option<u16>) {
    let fields = match form {
        Form::Bare => {
            let [] = statement.operands();
            0
        }
        Form::Upper(kind) | Form::Lower(kind) => {
            let [only] = statement.operands();
            nibble(kind, only, statement) << if form == Form::Upper(kind) { 4 } else { 0 }
        }
        Form::Pair(upper, lower) => {
            let [first, second] = statement.operands();
            nibble(upper, first, statement) << 4 | nibble(lower, second, statement)
        }
        Form::Shift => {
            let [shifted, count] = statement.operands();
            nibble(Nibble::Register, shifted, statement)
                | nibble(Nibble::Count, count, statement) << 4
        }
        Form::Base => {
            let [from, displacement] = statement.operands();
            base(from, statement) | number(displacement, 0..=255, "a displacement", statement)
        }
        Form::BaseIndexed => {
            let [from, by] = statement.operands();
            base(from, statement) | index(Some(by), statement)
        }
        Form::Relative => {
            let [target] = statement.operands();
            displacement(target, statement).cast_unsigned().into()
        }
        Form::Extension => {
            let [extension] = statement.operands();
            number(extension, 0..=255, "an opcode extension", statement)
        }
        Form::Immediate => {
            let [destination, data] = statement.operands();
            return (
                nibble(Nibble::Register, destination, statement) << 4,
                Some(word(data, statement)),
            );
        }
        Form::Memory(None) => {
            let ([address], by) = statement.operands_and_optional();
            return (index(by, statement), Some(word(address, statement)));
        }
        Form::Memory(Some(kind)) => return indexed(kind, word, statement),
        Form::IndexedImmediate => return indexed(Nibble::Register, word, statement),
        Form::InputOutput => return indexed(Nibble::Register, command, statement),
    };
    (fields, None)
}

fn indexed(
    kind: Nibble,
    value: fn(&str, &mut Statement) -> u16,
    statement: &mut Statement,
) -> (u16, Option<u16>) {
    let ([first, second], by) = statement.operands_and_optional();
    let (upper, second_word) = (nibble(kind, first, statement), value(second, statement));
    (upper << 4 | index(by, statement), Some(second_word))
}

fn nibble(kind: Nibble, text: &str, statement: &mut Statement) -> u16 {
    match kind {
        Nibble::Register => register(text, 0, "a register", statement),
        Nibble::Number => number(text, 0..=15, "this operand", statement),
        Nibble::Count => number(text, 1..=16, "a count", statement) - 1,
        Nibble::Condition => opcodes::value_of(CONDITIONS, text)
            .unwrap_or_else(|| number(text, 0..=15, "a condition", statement)),
    }
}

/// A plain number is refused, since `ar r1,1` would otherwise add R1 to itself.
fn register(text: &str, first: u16, what: &str, statement: &mut Statement) -> u16 {
    if text.starts_with(|c: char| c.is_ascii_digit()) {
        statement.fail(format!(
            "{} is a number, but {what} is wanted here",
            quoted(text)
        ));
    }
    statement.within(text, first.into()..=15, what) as u16
}

/// R0 cannot be an index, because zero in the field means that there is none.
fn index(text: Option<&str>, statement: &mut Statement) -> u16 {
    text.map_or(0, |text| register(text, 1, "an index register", statement))
}

fn base(text: &str, statement: &mut Statement) -> u16 {
    let number = opcodes::base_register(text)
        .unwrap_or_else(|| register(text, FIRST_BASE, "a base register", statement));
    (number - FIRST_BASE) << 8
}

/// A register's name is refused, since `l r0,r1` would otherwise load from address 1.
fn number(text: &str, range: RangeInclusive<i64>, what: &str, statement: &mut Statement) -> u16 {
    if opcodes::register(text).is_some() {
        statement.fail(format!(
            "{} is a register, but a value is wanted here",
            quoted(text)
        ));
    }
    statement.within(text, range, what) as u16
}

fn word(text: &str, statement: &mut Statement) -> u16 {
    number(text, -0x8000..=0xFFFF, "a word", statement)
}

/// A command's name comes before a symbol's, so a label such as `go` does not change `xio r0,go`.
fn command(text: &str, statement: &mut Statement) -> u16 {
    let (name, offset) = text.split_once('+').unwrap_or((text, "0"));
    match opcodes::value_of(COMMANDS, name.trim_end()) {
        Some(command) => {
            command
                + number(
                    offset.trim_start(),
                    0..=0x3FF,
                    "the offset of a command",
                    statement,
                )
        }
        None => word(text, statement),
    }
}

/// As in as1750, a plain decimal number is the displacement itself.
fn displacement(text: &str, statement: &mut Statement) -> i8 {
    if text.parse::<i64>().is_ok() {
        return statement.within(text, -128..=127, "a displacement") as i8;
    }
    let distance = word(text, statement)
        .wrapping_sub(statement.address() as u16)
        .cast_signed();
    i8::try_from(distance).unwrap_or_else(|_| {
        let target = quoted(text);
        statement.fail(format!(
            "{target} is {distance} words away, but a branch reaches -128 to 127; use a jump"
        ));
        0
    })
}
