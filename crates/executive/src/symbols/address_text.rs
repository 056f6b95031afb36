//! Reads addresses and ranges as users write them, such as `COUNT+1` and `0x20..0x30`.

use std::ops::Range;

use flatsat_base::{Result, refuse};
use flatsat_kernel::whole_number;

/// Reads numbers and symbols with `+` and `-` between them. `symbol` gives a symbol's value.
pub(super) fn parse_address(text: &str, symbol: &dyn Fn(&str) -> Result<i64>) -> Result<u32> {
    let signs = std::iter::once("+").chain(text.matches(['+', '-']));
    let terms = text.split(['+', '-']).map(str::trim);
    let mut total = 0i128;
    for (sign, term) in signs.zip(terms) {
        let value = match whole_number(term) {
            Some(number) => number,
            None if term.starts_with(|first: char| !first.is_ascii_digit()) => symbol(term)?,
            None => refuse!(
                "`{}` is not an address: give a number such as 0x1A, or a symbol",
                text.trim()
            ),
        };
        if sign == "+" {
            total += i128::from(value);
        } else {
            total -= i128::from(value);
        }
    }
    // A range is stored with the address after its last one, and that must fit 32 bits too. So
    // 0xFFFFFFFF cannot be named.
    match u32::try_from(total) {
        Ok(address) if address < u32::MAX => Ok(address),
        _ => refuse!("`{}` is {total}, which is no address", text.trim()),
    }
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
