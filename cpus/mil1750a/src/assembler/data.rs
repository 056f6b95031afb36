//! The assembler's directives that emit data. Paragraph numbers are those of MIL-STD-1750A.

use flatsat_cpu_common::assembler::{Statement, quoted};

const FLOAT_WORDS: usize = 2;
const EXTENDED_FLOAT_WORDS: usize = 3;

/// Returns the function that encodes the directive called `name`.
pub fn find_directive(name: &str) -> Option<fn(&mut Statement)> {
    match name {
        "DATA" => Some(encode_words),
        "DATAL" => Some(encode_double_words),
        "DATAF" => Some(|statement| encode_floats(FLOAT_WORDS, statement)),
        "DATAEF" => Some(|statement| encode_floats(EXTENDED_FLOAT_WORDS, statement)),
        "DATAC" => Some(encode_characters),
        "BLOCK" => Some(encode_zeros),
        _ => None,
    }
}

/// `DATA VALUE, ...` emits words.
fn encode_words(statement: &mut Statement) {
    for operand in statement.operand_list() {
        let word = statement.word(operand);
        statement.emit(word);
    }
}

/// `DATAL VALUE, ...` emits 32-bit values, high word first.
fn encode_double_words(statement: &mut Statement) {
    for operand in statement.operand_list() {
        let range = i32::MIN.into()..=u32::MAX.into();
        let value = statement.value_in_range(operand, range, "a double word");
        statement.emit_all([(value >> 16) as u16, value as u16]);
    }
}

/// `DATAC STRING, ...` emits two characters to a word, the first in the upper byte.
fn encode_characters(statement: &mut Statement) {
    let mut bytes = Vec::new();
    for operand in statement.operand_list() {
        bytes.extend(statement.string_or_byte(operand));
    }
    for pair in bytes.chunks(2) {
        let lower_byte = pair.get(1).copied().unwrap_or(0);
        statement.emit(u16::from_be_bytes([pair[0], lower_byte]));
    }
}

/// `BLOCK COUNT` emits words of zero.
fn encode_zeros(statement: &mut Statement) {
    let [count] = statement.operands();
    for _ in 0..statement.count(count) {
        statement.emit(0_u16);
    }
}

/// `DATAF` and `DATAEF` emit floats of `word_count` words. A 32-bit float is the first two words of
/// the 48-bit one.
fn encode_floats(word_count: usize, statement: &mut Statement) {
    for operand in statement.operand_list() {
        // The GNU compiler writes `0f1.5` or `0d1.5`.
        let number = match operand.as_bytes() {
            [b'0', b'f' | b'F' | b'd' | b'D' | b'r' | b'R', ..] => &operand[2..],
            _ => operand,
        };
        let words = match number.parse() {
            Ok(value) if statement.dialect().is_linked() => round_as_as1750(value, word_count),
            Ok(value) => to_extended_float(value),
            Err(_) => Err("is not a decimal number, such as -1.5e3"),
        };
        let words = words.unwrap_or_else(|problem| {
            statement.fail(format!("{} {problem}", quoted(operand)));
            [0; EXTENDED_FLOAT_WORDS]
        });
        statement.emit_all(words.into_iter().take(word_count));
    }
}

/// The words of a 48-bit float, or why a number has none.
type Conversion = Result<[u16; EXTENDED_FLOAT_WORDS], &'static str>;

/// Converts a number to the words that as1750 gives it, so that a program has the words that it was
/// built with. The last bits of a negative number can differ from those of [`to_extended_float`].
fn round_as_as1750(value: f64, word_count: usize) -> Conversion {
    const EXPONENT_MASK: u16 = 0x00FF;
    let [high, middle, low] = to_extended_float(value)?;
    if value >= 0.0 {
        return Ok([high, middle, low]);
    }
    if word_count == FLOAT_WORDS {
        // as1750 first truncates the mantissa to 32 bits, toward zero.
        let last_bit = power_of_two(middle as i8) * power_of_two(-31);
        return to_extended_float((value / last_bit).trunc() * last_bit);
    }
    // as1750 takes 2^-44 from the magnitude, and inverts the mantissa of the result. Below 2^-20,
    // that would spoil even the first 24 bits, so such a number keeps its true value.
    if -value < power_of_two(-20) {
        return Ok([high, middle, low]);
    }
    match to_extended_float(-value - power_of_two(-44)) {
        Ok([high, middle, low]) => Ok([!high, middle ^ !EXPONENT_MASK, !low]),
        // The most negative float has no positive counterpart.
        Err(_) => Ok([high, middle, low]),
    }
}

/// Converts a number to the normalised form of 4.1.6, truncated toward minus infinity as the
/// processor does (4.1.8).
fn to_extended_float(value: f64) -> Conversion {
    const FRACTION_BITS: u32 = 39;
    if value == 0.0 {
        return Ok([0; EXTENDED_FLOAT_WORDS]);
    }
    for exponent in i8::MIN..=i8::MAX {
        let fraction = value / power_of_two(exponent);
        let is_normalised = (0.5..1.0).contains(&fraction) || (-1.0..-0.5).contains(&fraction);
        if is_normalised {
            // The exponent lies between the mantissa's upper 24 bits and its lower 16.
            let mantissa = (fraction * (1_u64 << FRACTION_BITS) as f64).floor() as i64;
            let middle_word = u16::from_be_bytes([(mantissa >> 16) as u8, exponent as u8]);
            return Ok([(mantissa >> 24) as u16, middle_word, mantissa as u16]);
        }
    }
    Err("is outside the range of a float, about 1.5e-39 to 1.7e38")
}

/// Builds the power from its bits, so that it is exact on every host.
fn power_of_two(exponent: i8) -> f64 {
    const EXPONENT_BIAS: i64 = 1023;
    const EXPONENT_SHIFT: u32 = 52;
    f64::from_bits(((EXPONENT_BIAS + i64::from(exponent)) as u64) << EXPONENT_SHIFT)
}
