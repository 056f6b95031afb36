//! Reads addresses and ranges as users write them, such as `COUNT+1` and `0x20..0x30`.

use std::ops::Range;

use flatsat_base::{Result, refuse};
use flatsat_formats::image::symbols::LONGEST_NAME;
use flatsat_kernel::whole_number;

/// The marks around a symbol whose name would otherwise be read as a number.
const QUOTE: char = '\'';

/// A symbol's name as [`parse_address`] reads it back. Forth has words with names such as `2`.
pub(super) fn quoted_if_needed(name: &str) -> String {
    match whole_number::<i64>(name) {
        Some(_) => format!("{QUOTE}{name}{QUOTE}"),
        None => name.into(),
    }
}

/// Reads numbers and symbols with `+` and `-` between them. `symbol` gives a symbol's value.
pub(super) fn parse_address(text: &str, symbol: &dyn Fn(&str) -> Result<i64>) -> Result<u32> {
    let mut total = 0i128;
    let mut sign = 1;
    let mut rest = text.trim();
    loop {
        let (value, after_term) = leading_term(rest, text, symbol)?;
        total += sign * i128::from(value);
        let Some((operator, next)) = after_term.split_at_checked(1) else {
            break;
        };
        sign = if operator == "+" { 1 } else { -1 };
        rest = next;
    }
    // A range is stored with the address after its last one, and that must fit 32 bits too. So
    // 0xFFFFFFFF cannot be named.
    match u32::try_from(total) {
        Ok(address) if address < u32::MAX => Ok(address),
        _ => refuse!("`{}` is {total}, which is no address", text.trim()),
    }
}

/// Reads the term at the start of `rest`, and gives what follows it. A name may itself hold a sign,
/// as Forth's `1+` and `MAT-LOAD` do, so the longest name that is known is taken. `whole_text` is
/// for the error.
fn leading_term<'a>(
    rest: &'a str,
    whole_text: &str,
    symbol: &dyn Fn(&str) -> Result<i64>,
) -> Result<(i64, &'a str)> {
    let signs = rest.match_indices(['+', '-']).map(|(position, _)| position);
    let mut ends = signs.chain([rest.len()]);
    let shortest = ends.next().unwrap_or_default();
    let longer: Vec<usize> = ends.take_while(|&end| end <= LONGEST_NAME).collect();
    for &end in longer.iter().rev() {
        if let Ok(value) = symbol(unquoted(rest[..end].trim())) {
            return Ok((value, &rest[end..]));
        }
    }
    let (term, after_term) = rest.split_at(shortest);
    let term = term.trim();
    if let Some(number) = whole_number(term) {
        return Ok((number, after_term));
    }
    match symbol(unquoted(term)) {
        Ok(value) => Ok((value, after_term)),
        Err(unknown) if term.starts_with(|first: char| !first.is_ascii_digit()) => Err(unknown),
        Err(_) => refuse!(
            "`{}` is not an address: give a number such as 0x1A, or a symbol",
            whole_text.trim()
        ),
    }
}

fn unquoted(term: &str) -> &str {
    let inner = term
        .strip_prefix(QUOTE)
        .and_then(|rest| rest.strip_suffix(QUOTE));
    inner.filter(|inner| !inner.is_empty()).unwrap_or(term)
}

/// Reads one address, `FROM..END` or `FROM..=LAST`. `address` reads each address.
pub fn parse_range(text: &str, address: &dyn Fn(&str) -> Result<u32>) -> Result<Range<u32>> {
    let Some((start_text, end_text)) = text.split_once("..") else {
        let single = address(text)?;
        return Ok(single..single + 1);
    };
    let start = address(start_text)?;
    let end = match end_text.strip_prefix('=') {
        Some(last_text) => address(last_text)? + 1,
        None => address(end_text)?,
    };
    if start >= end {
        refuse!("the range `{}` is empty", text.trim());
    }
    Ok(start..end)
}
