//! Numbers and quoted strings as source text writes them.

use std::num::IntErrorKind;

use super::Dialect;
use super::strings::is_quoted_quote;
use super::token::{is_word_byte, quoted};

/// Formats a number as source text, such as `0FFH`, with at least `min_digits` digits.
pub fn hex(value: i64, min_digits: usize) -> String {
    let digits = format!("{:0min_digits$X}", value.unsigned_abs());
    let sign = if value < 0 { "-" } else { "" };
    // A word that starts with a letter would be read as a name.
    let leading_zero = if digits.starts_with(char::is_alphabetic) {
        "0"
    } else {
        ""
    };
    format!("{sign}{leading_zero}{digits}H")
}

/// The marks that PseudoSam puts before a number's digits, with their radices.
const RADIX_MARKS: [(&str, u32); 7] = [
    ("H'", 16),
    ("X'", 16),
    ("0X'", 16),
    ("D'", 10),
    ("O'", 8),
    ("Q'", 8),
    ("B'", 2),
];

/// Returns whether the byte at `offset` is the quote in a number such as PseudoSam's `H'FF`.
pub fn is_radix_mark(text: &str, offset: usize) -> bool {
    let (before, after) = text.as_bytes().split_at(offset + 1);
    let is_mark = |(mark, _): &(&str, u32)| {
        let Some(start) = before.len().checked_sub(mark.len()) else {
            return false;
        };
        let starts_word = start == 0 || !is_word_byte(before[start - 1]);
        starts_word && before[start..].eq_ignore_ascii_case(mark.as_bytes())
    };
    after.first().is_some_and(u8::is_ascii_hexdigit) && RADIX_MARKS.iter().any(is_mark)
}

/// Reads a number in any base. `word` is in upper case.
pub fn parse_number(word: &str, dialect: Dialect) -> Result<i64, String> {
    let (digits, radix) = split_radix(word, dialect);
    i64::from_str_radix(digits, radix).map_err(|cause| match cause.kind() {
        IntErrorKind::PosOverflow => format!("the number {} is too large", quoted(word)),
        _ => format!("{} is not a number in base {radix}", quoted(word)),
    })
}

/// Returns the digits of a number, and the radix that the marks around them stand for.
fn split_radix(word: &str, dialect: Dialect) -> (&str, u32) {
    let at_sign_radix = if dialect.is_as1750() { 2 } else { 8 };
    for (mark, radix) in RADIX_MARKS {
        if let Some(digits) = word.strip_prefix(mark) {
            return (digits, radix);
        }
    }
    // Prefixes come first, because the `B` of `$1B` is a digit.
    for (prefix, radix) in [
        ("$", 16),
        ("0X", 16),
        ("#", 16),
        ("%", 2),
        ("@", at_sign_radix),
    ] {
        if let Some(digits) = word.strip_prefix(prefix) {
            return (digits, radix);
        }
    }
    for (suffix, radix) in [("H", 16), ("D", 10), ("O", 8), ("Q", 8), ("B", 2)] {
        if let Some(digits) = word.strip_suffix(suffix) {
            return (digits, radix);
        }
    }
    if dialect.is_as1750() {
        // These are written as in Ada: `16#FF#`.
        for (prefix, radix) in [("16#", 16), ("8#", 8), ("2#", 2)] {
            if let Some(after_prefix) = word.strip_prefix(prefix)
                && let Some(digits) = after_prefix.strip_suffix('#')
            {
                return (digits, radix);
            }
        }
    }
    if word.starts_with('0') && (dialect.is_as1750() || dialect == Dialect::PseudoSam) {
        return (word, 8);
    }
    (word, 10)
}

/// Reads the string whose opening quote `text` starts with. Returns its characters, and the text
/// after its closing quote.
pub fn parse_string(text: &str, dialect: Dialect) -> Result<(Vec<u8>, &str), String> {
    let (quote, mut rest) = text.split_at(1);
    let has_escapes = dialect.has_escapes(quote.as_bytes()[0]);
    let mut bytes = Vec::new();
    loop {
        if let Some(after) = rest.strip_prefix(quote)
            && !is_quoted_quote(text, text.len() - rest.len(), dialect)
        {
            return Ok((bytes, after));
        }
        let (byte, after) = match rest.chars().next() {
            None => return Err(format!("the string {} has no closing quote", quoted(text))),
            Some('\\') if has_escapes => parse_escape(&rest[1..])
                .ok_or_else(|| format!("unknown escape at {}", quoted(rest)))?,
            Some(character) if character.is_ascii() => (character as u8, &rest[1..]),
            Some(character) => {
                return Err(format!(
                    "`{character}` is not ASCII; write its bytes as \\xNN"
                ));
            }
        };
        bytes.push(byte);
        rest = after;
    }
}

/// Reads what follows a backslash, as in C. Returns the byte, and the text after the escape.
fn parse_escape(text: &str) -> Option<(u8, &str)> {
    let byte = match text.bytes().next()? {
        b'x' => return parse_character_code(&text[1..], 16, 2),
        b'0'..=b'7' => return parse_character_code(text, 8, 3),
        b'a' => 0x07,
        b'b' => 0x08,
        b't' => b'\t',
        b'n' => b'\n',
        b'v' => 0x0B,
        b'f' => 0x0C,
        b'r' => b'\r',
        literal @ (b'\\' | b'\'' | b'"') => literal,
        _ => return None,
    };
    Some((byte, &text[1..]))
}

/// Reads up to `max_digits` digits as one byte. Returns the byte, and the text after the digits.
fn parse_character_code(text: &str, radix: u32, max_digits: usize) -> Option<(u8, &str)> {
    let candidates = text.chars().take(max_digits);
    let length = candidates
        .take_while(|character| character.is_digit(radix))
        .count();
    let (digits, after) = text.split_at(length);
    Some((u8::from_str_radix(digits, radix).ok()?, after))
}
