//! Parses the numeric arguments of a sequence. An integer never passes through a float, so it keeps
//! all its 64 bits.

use flatsat_base::{Result, refuse};
use serde_json::Number;

use super::Argument;
use super::scanner::unexpected_word;
use crate::text::shown;

const MAX_CHARACTERS: usize = 400;

/// Whether a word begins as a number does.
pub fn starts_number(word: &str) -> bool {
    word.starts_with(|first: char| first.is_ascii_digit() || "+-.".contains(first))
}

/// Parses a decimal or hexadecimal integer, or a float. It may have a sign, and `_` anywhere after
/// its first digit.
pub fn parse(word: &str) -> Result<Argument> {
    if word.len() > MAX_CHARACTERS {
        refuse!(
            "the number `{}` is longer than {MAX_CHARACTERS} characters",
            shown(word)
        );
    }
    let unsigned = word.strip_prefix(['+', '-']).unwrap_or(word);
    if !unsigned.starts_with(|first: char| first.is_ascii_digit() || first == '.') {
        return Err(unexpected_word("a number", word));
    }
    let unsigned = unsigned.replace('_', "").to_ascii_lowercase();
    let (digits, radix) = match unsigned.strip_prefix("0x") {
        Some(digits) => (digits, 16),
        None => (unsigned.as_str(), 10),
    };
    let is_integer = !digits.is_empty() && digits.chars().all(|digit| digit.is_digit(radix));
    if is_integer {
        parse_integer(word, digits, radix)
    } else {
        parse_float(word, &unsigned)
    }
}

/// `digits` are those of `word`, without its sign, prefix and underscores.
fn parse_integer(word: &str, digits: &str, radix: u32) -> Result<Argument> {
    if let Ok(magnitude) = u64::from_str_radix(digits, radix) {
        if !word.starts_with('-') {
            return Ok(if radix == 16 {
                Argument::Hex(magnitude)
            } else {
                Argument::Number(magnitude.into())
            });
        }
        if let Some(negative) = 0_i64.checked_sub_unsigned(magnitude) {
            return Ok(Argument::Number(negative.into()));
        }
    }
    refuse!("the number `{}` does not fit in 64 bits", shown(word))
}

/// `unsigned` is `word` in lower case, without its sign and underscores.
fn parse_float(word: &str, unsigned: &str) -> Result<Argument> {
    let Ok(magnitude) = unsigned.parse::<f64>() else {
        return Err(unexpected_word("a number", word));
    };
    let (mantissa, _exponent) = unsigned.split_once('e').unwrap_or((unsigned, ""));
    let has_underflowed = magnitude == 0.0 && mantissa.contains(|digit| matches!(digit, '1'..='9'));
    let float = if word.starts_with('-') {
        -magnitude
    } else {
        magnitude
    };
    match Number::from_f64(float) {
        Some(number) if !has_underflowed => Ok(Argument::Number(number)),
        _ => refuse!(
            "the number `{}` does not fit in a 64-bit float",
            shown(word)
        ),
    }
}
