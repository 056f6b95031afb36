//! What the text formats share: a record on each line, made of hexadecimal fields.
//!
//! The formats are those of *load modules*, such as Intel HEX, which hold a program's contents of
//! memory. Reading one gives an *image*. A *unit* is what one address of the image holds, and in an
//! *image of bytes* that is a byte.

use std::path::Path;

use flatsat_base::{Error, Result, SourceLocation, refuse};
use flatsat_cpu_common::SegmentBuilder;

use super::nothing_to_load;

/// The character with which CP/M and DOS end a file.
pub const CONTROL_Z: char = '\x1A';

/// A file with this many bad records is not worth reading further.
const MAX_BAD_RECORDS: usize = 20;

/// The most characters of a bad field that an error quotes.
const MAX_QUOTED: usize = 16;

/// The text of a record, and the number of its line.
struct Record<'a> {
    line: usize,
    text: &'a str,
}

/// The lines that are neither blank nor comments.
fn records(text: &str) -> impl Iterator<Item = Record<'_>> {
    let all = (1..).zip(text.lines()).flat_map(|(line, line_text)| {
        // Some files end their records with a carriage return alone.
        line_text.split('\r').map(move |part| Record {
            line,
            text: without_comment(part),
        })
    });
    all.filter(|record| !record.text.is_empty() && !record.text.starts_with('#'))
}

fn without_comment(text: &str) -> &str {
    // Paper tape has a leader of zeros.
    let is_padding =
        |character: char| character.is_whitespace() || ['\0', CONTROL_Z].contains(&character);
    let before_comment = text.split(';').next().unwrap_or(text);
    before_comment.trim_matches(is_padding)
}

/// The first few records, by which a module's format is recognised.
pub fn leading(text: &str) -> impl Iterator<Item = &str> {
    records(text)
        .take(MAX_BAD_RECORDS)
        .map(|record| record.text)
}

/// Hands each record to `read`, and reports all the records that it refuses.
pub fn for_each(path: &Path, text: &str, mut read: impl FnMut(&str) -> Result<()>) -> Result<()> {
    for_each_with_warnings(path, text, |record| {
        read(record)?;
        Ok(None)
    })?;
    Ok(())
}

/// Does what [`for_each`] does, where `read` may give a warning. It gives the warnings, each with
/// its file and line.
pub fn for_each_with_warnings(
    path: &Path,
    text: &str,
    mut read: impl FnMut(&str) -> Result<Option<String>>,
) -> Result<Vec<String>> {
    let mut warnings = Vec::new();
    let mut errors = Vec::new();
    for record in records(text) {
        let location = || SourceLocation {
            file: path.to_owned(),
            line: record.line,
        };
        match read(record.text) {
            Ok(None) => {}
            Ok(Some(warning)) => warnings.push(format!("{}: {warning}", location())),
            Err(error) => errors.push(error.or_at(&location())),
        }
        if errors.len() == MAX_BAD_RECORDS {
            break;
        }
    }
    Error::gather(errors)?;
    warnings.truncate(MAX_BAD_RECORDS);
    Ok(warnings)
}

/// The error for a module that has no end record.
pub fn cut_off(path: &Path, text: &str) -> Error {
    let message = "no end record follows, so the module may be cut off";
    match records(text).last() {
        Some(last) => Error::at(path, last.line, message),
        None => nothing_to_load(path),
    }
}

/// The error for a file that has none of the formats.
pub fn unrecognised(path: &Path, text: &str) -> Error {
    let message = "this is no known kind of load module; for plain hexadecimal, binary or source, \
                   give the format dump, raw or asm";
    match records(text).next() {
        Some(first) => Error::at(path, first.line, message),
        None => nothing_to_load(path),
    }
}

/// Reads a field of exactly `digits` hexadecimal digits. `meaning` names the field in an error.
pub fn hex_field(text: &str, digits: usize, meaning: &str) -> Result<u16> {
    if text.len() == digits
        && !text.starts_with('+')
        && let Ok(value) = u16::from_str_radix(text, 16)
    {
        return Ok(value);
    }
    let quoted: String = text
        .chars()
        .take(MAX_QUOTED)
        .flat_map(char::escape_debug)
        .collect();
    refuse!("`{quoted}` is not {meaning} of {digits} hexadecimal digits")
}

fn check_digits(text: &str) -> Result<()> {
    match text
        .chars()
        .find(|character| !character.is_ascii_hexdigit())
    {
        Some(wrong) => refuse!("`{}` is not a hexadecimal digit", wrong.escape_debug()),
        None => Ok(()),
    }
}

/// Reads a number of one or more hexadecimal digits.
pub fn number(digits: &str) -> Result<u32> {
    check_digits(digits)?;
    u32::from_str_radix(digits, 16)
        .map_err(|_| Error::new(format!("{digits} does not fit in 32 bits")))
}

/// Reads pairs of hexadecimal digits.
pub fn bytes_of(digits: &str) -> Result<Vec<u8>> {
    check_digits(digits)?;
    if digits.len() % 2 == 1 {
        refuse!("the record ends in half a byte");
    }
    let mut bytes = Vec::new();
    for start in (0..digits.len()).step_by(2) {
        bytes.push(number(&digits[start..start + 2])? as u8);
    }
    Ok(bytes)
}

/// Reads a record whose first byte is its length and whose last is its checksum, and gives all but
/// the checksum. `uncounted_bytes` is how many bytes the record has beyond those that its length
/// field counts.
pub fn checked_bytes(
    digits: &str,
    uncounted_bytes: usize,
    checksum: fn(&[u8]) -> u8,
) -> Result<Vec<u8>> {
    check_digits(digits)?;
    let counted_bytes = match digits.get(..2) {
        Some(length) => number(length)? as usize,
        None => 0,
    };
    // Any record has at least its length and its checksum.
    let expected_digits = 2 * (uncounted_bytes + counted_bytes).max(2);
    if digits.len() != expected_digits {
        refuse!(
            "the record has {} digits, but its length field calls for {expected_digits}",
            digits.len()
        );
    }
    let (body, checksum_digits) = digits.split_at(expected_digits - 2);
    let bytes = bytes_of(body)?;
    let stated = number(checksum_digits)?;
    let computed = checksum(&bytes);
    if stated != u32::from(computed) {
        refuse!("the checksum is {stated:02X}, but the record's bytes give {computed:02X}");
    }
    Ok(bytes)
}

/// Writes bytes as pairs of hexadecimal digits.
pub fn digits(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02X}")).collect()
}

/// The number that up to four bytes make, the most significant first.
pub fn big_endian(bytes: &[u8]) -> u32 {
    bytes
        .iter()
        .fold(0, |value, &byte| value << 8 | u32::from(byte))
}

/// Adds a record's bytes to an image of bytes.
pub fn add_bytes(segments: &mut SegmentBuilder, address: u32, bytes: &[u8]) -> Result<()> {
    if u64::from(address) + bytes.len() as u64 > 1 << 32 {
        refuse!("the data runs past address 0xFFFFFFFF");
    }
    let units: Vec<u16> = bytes.iter().map(|&byte| byte.into()).collect();
    add_units(segments, address, &units)
}

/// Adds a record's units to an image, unless any of their addresses is already loaded.
pub fn add_units(segments: &mut SegmentBuilder, address: u32, units: &[u16]) -> Result<()> {
    segments
        .add(address, units)
        .map_err(|filled| Error::new(format!("address {filled:#06X} is loaded a second time")))
}
