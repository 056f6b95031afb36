//! Encodes an instruction's operands into its fields, for each addressing mode.
//!
//! A 1750A instruction's first word is an 8-bit opcode and two 4-bit fields, the upper and the
//! lower. After an error, the [`Statement`] notes it and gives a stand-in value, so encoding goes
//! on.

use std::ops::RangeInclusive;

use flatsat_cpu_common::assembler::{Statement, quoted};

use super::opcodes::{self, COMMANDS, CONDITIONS, FIRST_BASE, Form, Nibble};

/// Where the upper of the two four-bit operand fields lies in the first word.
const UPPER_FIELD_SHIFT: u32 = 4;

/// Where the two bits that select a base register lie in the first word.
const BASE_FIELD_SHIFT: u32 = 8;

pub struct EncodedOperands {
    /// The bits that the operands add to the opcode in the first word.
    pub fields: u16,
    /// The address, datum or command that follows, if the instruction has two words.
    pub second_word: Option<u16>,
}

pub fn encode(form: Form, statement: &mut Statement) -> EncodedOperands {
    let mut second_word = None;
    let fields = match form {
        Form::Bare => {
            statement.expect_no_operands();
            0
        }
        Form::Upper(kind) => {
            let [operand] = statement.operands();
            upper_field(kind, operand, statement)
        }
        Form::Lower(kind) => {
            let [operand] = statement.operands();
            field(kind, operand, statement)
        }
        Form::Pair(upper_kind, lower_kind) => {
            let [first, second] = statement.operands();
            upper_field(upper_kind, first, statement) | field(lower_kind, second, statement)
        }
        Form::Shift => {
            let [register, count] = statement.operands();
            field(Nibble::Register, register, statement)
                | upper_field(Nibble::Count, count, statement)
        }
        Form::Base => {
            let [base, displacement] = statement.operands();
            base_field(base, statement) | number(displacement, 0..=255, "a displacement", statement)
        }
        Form::BaseIndexed => {
            let [base, index] = statement.operands();
            base_field(base, statement) | index_field(Some(index), statement)
        }
        Form::Relative => {
            let [target] = statement.operands();
            branch_displacement(target, statement)
                .cast_unsigned()
                .into()
        }
        Form::Extension => {
            let [extension] = statement.operands();
            number(extension, 0..=255, "an opcode extension", statement)
        }
        Form::Immediate => {
            let [register, datum] = statement.operands();
            let register_field = upper_field(Nibble::Register, register, statement);
            second_word = Some(word(datum, statement));
            register_field
        }
        Form::Memory(None) => {
            let ([address], index) = statement.operands_and_optional();
            let index_field = index_field(index, statement);
            second_word = Some(word(address, statement));
            index_field
        }
        Form::Memory(Some(kind)) => return encode_indexed(kind, word, statement),
        Form::IndexedImmediate => return encode_indexed(Nibble::Register, word, statement),
        Form::InputOutput => return encode_indexed(Nibble::Register, xio_command, statement),
    };
    EncodedOperands {
        fields,
        second_word,
    }
}

/// Encodes `FIRST,SECOND[,INDEX]`, where the first operand is a field of the given `kind`, and the
/// second fills the second word.
fn encode_indexed(
    kind: Nibble,
    encode_second_word: fn(&str, &mut Statement) -> u16,
    statement: &mut Statement,
) -> EncodedOperands {
    let ([first, second], index) = statement.operands_and_optional();
    let first_field = upper_field(kind, first, statement);
    let second_word = encode_second_word(second, statement);
    EncodedOperands {
        fields: first_field | index_field(index, statement),
        second_word: Some(second_word),
    }
}

/// Returns the four bits that stand for an operand.
fn field(kind: Nibble, text: &str, statement: &mut Statement) -> u16 {
    match kind {
        Nibble::Register => register(text, 0, "a register", statement),
        Nibble::Number => number(text, 0..=15, "this operand", statement),
        Nibble::Count => number(text, 1..=16, "a count", statement) - 1,
        Nibble::Condition => match opcodes::value_of(CONDITIONS, text) {
            Some(condition) => condition,
            None => number(text, 0..=15, "a condition", statement),
        },
    }
}

fn upper_field(kind: Nibble, text: &str, statement: &mut Statement) -> u16 {
    field(kind, text, statement) << UPPER_FIELD_SHIFT
}

/// Returns the field for an optional index register. R0 cannot be an index, because zero in the
/// field means that there is none.
fn index_field(text: Option<&str>, statement: &mut Statement) -> u16 {
    match text {
        Some(text) => register(text, 1, "an index register", statement),
        None => 0,
    }
}

/// Returns the field for a base register, which is written as B12 to B15 or as R12 to R15.
fn base_field(text: &str, statement: &mut Statement) -> u16 {
    let number = match opcodes::base_register(text) {
        Some(number) => number,
        None => register(text, FIRST_BASE, "a base register", statement),
    };
    (number - FIRST_BASE) << BASE_FIELD_SHIFT
}

/// Returns the number of a register from `lowest` to 15. A plain number is refused, since `ar r1,1`
/// would otherwise add R1 to itself.
fn register(text: &str, lowest: u16, description: &str, statement: &mut Statement) -> u16 {
    if text.starts_with(|character: char| character.is_ascii_digit()) {
        statement.fail(format!(
            "{} is a number, but {description} is wanted here",
            quoted(text)
        ));
    }
    statement.value_in_range(text, lowest.into()..=15, description) as u16
}

/// Returns a value in `range`. A register's name is refused, since `l r0,r1` would otherwise load
/// from address 1.
fn number(
    text: &str,
    range: RangeInclusive<i64>,
    description: &str,
    statement: &mut Statement,
) -> u16 {
    if opcodes::register(text).is_some() {
        statement.fail(format!(
            "{} is a register, but a value is wanted here",
            quoted(text)
        ));
    }
    statement.value_in_range(text, range, description) as u16
}

fn word(text: &str, statement: &mut Statement) -> u16 {
    number(text, -0x8000..=0xFFFF, "a word", statement)
}

/// Returns the command word of XIO, which is written as `NAME`, `NAME+OFFSET` or a value. A
/// command's name hides a symbol's, so a label such as `go` does not change `xio r0,go`.
fn xio_command(text: &str, statement: &mut Statement) -> u16 {
    let (name, offset) = text.split_once('+').unwrap_or((text, "0"));
    let Some(command) = opcodes::value_of(COMMANDS, name.trim_end()) else {
        return word(text, statement);
    };
    command
        + number(
            offset.trim_start(),
            0..=0x3FF,
            "the offset of a command",
            statement,
        )
}

/// Returns the displacement of a branch.
fn branch_displacement(text: &str, statement: &mut Statement) -> i8 {
    let distance = branch_distance(text, statement);
    i8::try_from(distance).unwrap_or_else(|_| {
        let target = quoted(text);
        statement.fail(format!(
            "{target} is {distance} words away, but a branch reaches -128 to 127; use a jump"
        ));
        0
    })
}

/// Returns the low byte of a jump that is encoded as a branch. If that does not reach, the program
/// is assembled again with the jump in its long form.
pub fn encode_short_jump(statement: &mut Statement) -> u16 {
    let [target] = statement.operands();
    let displacement = i8::try_from(branch_distance(target, statement)).unwrap_or_else(|_| {
        statement.lengthen_jump();
        0
    });
    displacement.cast_unsigned().into()
}

/// Returns the distance from a branch to its target. As in the assembler as1750, a plain decimal
/// number is the distance itself, and so is any constant in a linked program.
fn branch_distance(text: &str, statement: &mut Statement) -> i16 {
    let is_displacement = text.parse::<i64>().is_ok()
        || (statement.dialect().is_linked() && statement.is_constant(text));
    if is_displacement {
        return statement.value_in_range(text, -128..=127, "a displacement") as i16;
    }
    let target = word(text, statement);
    target
        .wrapping_sub(statement.address() as u16)
        .cast_signed()
}
