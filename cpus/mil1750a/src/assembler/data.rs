//! The directives that emit data.

use flatsat_cpu_common::assembler::{Statement, quoted};

pub fn directive(name: &str) -> Option<fn(&mut Statement)> {
    Some(match name {
        "DATA" => words,
        "DATAL" => double_words,
        "DATAF" => |statement| floats(2, statement),
        "DATAEF" => |statement| floats(3, statement),
        "DATAC" => characters,
        "BLOCK" => zeros,
        "INIT" | "NORMAL" | "KONST" | "STATIC" | "UNORG" | "RESUME" | "GLOBAL" | "COMMON" => {
            |statement| {
                statement.fail(
                    "there is no linker: place code and data with ORG, and join files with INCLUDE",
                );
            }
        }
        _ => return None,
    })
}

fn words(statement: &mut Statement) {
    for operand in statement.list() {
        let word = statement.word(operand);
        statement.emit(word);
    }
}

fn double_words(statement: &mut Statement) {
    for operand in statement.list() {
        let value = statement.within(operand, i32::MIN.into()..=u32::MAX.into(), "a double word");
        statement.emit((value >> 16) as u16);
        statement.emit(value as u16);
    }
}

/// Two to a word, the first in the upper byte.
fn characters(statement: &mut Statement) {
    let mut bytes = Vec::new();
    for operand in statement.list() {
        bytes.extend(
            statement
                .text(operand)
                .unwrap_or_else(|| vec![statement.byte(operand)]),
        );
    }
    for pair in bytes.chunks(2) {
        statement.emit(u16::from_be_bytes([
            pair[0],
            pair.get(1).copied().unwrap_or(0),
        ]));
    }
}

fn zeros(statement: &mut Statement) {
    let [count] = statement.operands();
    (0..statement.count(count)).for_each(|_| statement.emit(0_u16));
}

/// A 32-bit float is the first two words of the 48-bit one.
fn floats(length: usize, statement: &mut Statement) {
    for operand in statement.list() {
        let words = match operand.parse::<f64>() {
            Ok(value) => extended_float(value)
                .ok_or("is outside the range of a float, about 1.5e-39 to 1.7e38"),
            Err(_) => Err("is not a decimal number, such as -1.5e3"),
        };
        let words = words
            .map_err(|cause| statement.fail(format!("{} {cause}", quoted(operand))))
            .unwrap_or_default();
        words[..length]
            .iter()
            .for_each(|&word| statement.emit(word));
    }
}

/// The normalised form of 4.1.6, truncated toward minus infinity as the processor does (4.1.8).
fn extended_float(value: f64) -> Option<[u16; 3]> {
    const FRACTION_BITS: u32 = 39;
    if value == 0.0 {
        return Some([0; 3]);
    }
    let is_normal =
        |fraction: f64| (0.5..1.0).contains(&fraction) || (-1.0..-0.5).contains(&fraction);
    let power_of_two = |exponent: i8| f64::from_bits(((1023 + i64::from(exponent)) as u64) << 52);
    let exponent =
        (i8::MIN..=i8::MAX).find(|&exponent| is_normal(value / power_of_two(exponent)))?;
    let mantissa =
        (value / power_of_two(exponent) * (1_u64 << FRACTION_BITS) as f64).floor() as i64;
    Some([
        (mantissa >> 24) as u16,
        u16::from_be_bytes([(mantissa >> 16) as u8, exponent as u8]),
        mantissa as u16,
    ])
}
