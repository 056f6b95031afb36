//! Tells the quoted strings in a line from the text around them.

use super::Dialect;
use super::literal::is_radix_mark;

/// Returns the bytes that are no part of a quoted string, with their offsets.
pub fn outside_strings(text: &str, dialect: Dialect) -> impl Iterator<Item = (usize, u8)> {
    let mut open_quote = None;
    let mut is_escaped = false;
    text.bytes().enumerate().filter(move |&(offset, byte)| {
        match open_quote {
            None if byte != b'"' && byte != b'\'' => return true,
            None if dialect == Dialect::PseudoSam && is_radix_mark(text, offset) => return true,
            None => open_quote = Some(byte),
            Some(_) if is_escaped => is_escaped = false,
            Some(quote) if byte == quote && !is_quoted_quote(text, offset, dialect) => {
                open_quote = None;
            }
            Some(quote) => is_escaped = byte == b'\\' && dialect.has_escapes(quote),
        }
        false
    })
}

/// Returns whether the byte at `offset` is the middle of `'''`. That is how a dialect with no
/// escapes writes a quote.
pub fn is_quoted_quote(text: &str, offset: usize, dialect: Dialect) -> bool {
    let around = text.as_bytes().get(offset.saturating_sub(1)..offset + 2);
    dialect == Dialect::Riley && around == Some(b"'''")
}

/// Splits `text` at each `separator` that is outside strings.
pub fn split_outside_strings(
    text: &str,
    separator: u8,
    dialect: Dialect,
) -> impl Iterator<Item = &str> {
    let separators = outside_strings(text, dialect).filter(move |&(_, byte)| byte == separator);
    let ends = separators.map(|(offset, _)| offset).chain([text.len()]);
    let mut start = 0;
    ends.map(move |end| {
        let part = &text[start..end];
        start = end + 1;
        part
    })
}
