//! Numeric arguments. An integer never passes through a float.

use serde_json::Number;

use super::Argument;
use super::scanner::unexpected;
use crate::text::shown;
use flatsat_base::{Error, Result};

/// Characters in a number.
const MAX_LENGTH: usize = 400;

pub fn starts_number(word: &str) -> bool {
    word.starts_with(|first: char| first.is_ascii_digit() || "+-.".contains(first))
}

/// Reads a signed decimal or hex integer, or a float, with `_` anywhere after the first digit.
pub fn parse(word: &str) -> Result<Argument> {
    let past = |limit: &str| Error::new(format!("the number `{}` {limit}", shown(word)));
    if word.len() > MAX_LENGTH {
        return Err(past(&format!("is longer than {MAX_LENGTH} characters")));
    }
    let unsigned = word.strip_prefix(['+', '-']).unwrap_or(word);
    if !unsigned.starts_with(|first: char| first.is_ascii_digit() || first == '.') {
        return Err(unexpected("a number", word));
    }
    let plain = unsigned.replace('_', "").to_ascii_lowercase();
    let (digits, radix) = plain
        .strip_prefix("0x")
        .map_or((&*plain, 10), |digits| (digits, 16));
    let negative = word.starts_with('-');

    if !digits.is_empty() && digits.chars().all(|digit| digit.is_digit(radix)) {
        let integer =
            u64::from_str_radix(digits, radix)
                .ok()
                .and_then(|size| match (negative, radix) {
                    (true, _) => Some(Argument::Number(0_i64.checked_sub_unsigned(size)?.into())),
                    (false, 16) => Some(Argument::Hex(size)),
                    (false, _) => Some(Argument::Number(size.into())),
                });
        return integer.ok_or_else(|| past("does not fit in 64 bits"));
    }
    let size: f64 = plain.parse().map_err(|_| unexpected("a number", word))?;
    let vanished = size == 0.0
        && plain
            .bytes()
            .take_while(|&byte| byte != b'e')
            .any(|byte| byte > b'0');
    let float = Number::from_f64(if negative { -size } else { size }).filter(|_| !vanished);
    float
        .map(Argument::Number)
        .ok_or_else(|| past("does not fit in a 64-bit float"))
}
