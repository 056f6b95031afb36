//! What the text formats share: a record on each line.

use std::path::Path;

use flatsat_cpu_common::SegmentBuilder;

use super::nothing_to_load;
use flatsat_base::refuse;
use flatsat_base::{Error, Result, SourceLocation};

/// A file with this many bad records is not worth reading further.
const REPORTED: usize = 20;

/// The lines that are neither blank nor comments, with their numbers.
fn records(text: &str) -> impl Iterator<Item = (usize, &str)> {
    // Paper tape has a leader of zeros, and CP/M and DOS end a file with Ctrl-Z.
    let is_padding = |c: char| c.is_whitespace() || c == '\0' || c == '\x1A';
    let lines = (1..)
        .zip(text.lines())
        .flat_map(|(number, line)| line.split('\r').map(move |part| (number, part)));
    lines
        .map(move |(number, line)| {
            (
                number,
                line.split(';')
                    .next()
                    .unwrap_or(line)
                    .trim_matches(is_padding),
            )
        })
        .filter(|(_, record)| !record.is_empty() && !record.starts_with('#'))
}

/// The records by which a module's format is told.
pub fn leading(text: &str) -> impl Iterator<Item = &str> {
    records(text).take(REPORTED).map(|(_, record)| record)
}

/// Hands each record to `read`, and reports all those that it refuses.
pub fn for_each(path: &Path, text: &str, mut read: impl FnMut(&str) -> Result<()>) -> Result<()> {
    for_each_with_warnings(path, text, |record| read(record).map(|()| None)).map(drop)
}

/// As [`for_each`], where `read` may give a warning. Gives the warnings, each with its place.
pub fn for_each_with_warnings(
    path: &Path,
    text: &str,
    mut read: impl FnMut(&str) -> Result<Option<String>>,
) -> Result<Vec<String>> {
    let mut warnings = Vec::new();
    let errors = records(text).filter_map(|(line, record)| {
        let place = || SourceLocation {
            file: path.to_owned(),
            line,
        };
        let outcome = read(record)
            .map(|warning| warnings.extend(warning.map(|it| format!("{}: {it}", place()))));
        Some(outcome.err()?.or_at(&place()))
    });
    Error::gather(errors.take(REPORTED))?;
    warnings.truncate(REPORTED);
    Ok(warnings)
}

pub fn cut_off(path: &Path, text: &str) -> Error {
    let message = "no end record follows, so the module may be cut off";
    records(text).last().map_or_else(
        || nothing_to_load(path),
        |(line, _)| Error::at(path, line, message),
    )
}

pub fn unrecognised(path: &Path, text: &str) -> Error {
    let message = "this is no known kind of load module; for a dump or a source file, give the format raw or asm";
    records(text).next().map_or_else(
        || nothing_to_load(path),
        |(line, _)| Error::at(path, line, message),
    )
}

/// The value of exactly `digits` hexadecimal digits.
pub fn hex_field(text: &str, digits: usize, what: &str) -> Result<u16> {
    match u16::from_str_radix(text, 16) {
        Ok(value) if text.len() == digits && !text.starts_with('+') => Ok(value),
        _ => {
            let shown: String = text.chars().take(16).flat_map(char::escape_debug).collect();
            refuse!("`{shown}` is not {what} of {digits} hexadecimal digits")
        }
    }
}

fn check_digits(text: &str) -> Result<()> {
    match text.chars().find(|c| !c.is_ascii_hexdigit()) {
        Some(wrong) => refuse!("`{}` is not a hexadecimal digit", wrong.escape_debug()),
        None => Ok(()),
    }
}

/// The value of one hexadecimal digit or more.
pub fn number(digits: &str) -> Result<u32> {
    check_digits(digits)?;
    u32::from_str_radix(digits, 16)
        .map_err(|_| Error::new(format!("{digits} does not fit in 32 bits")))
}

pub fn bytes_of(digits: &str) -> Result<Vec<u8>> {
    check_digits(digits)?;
    if digits.len() % 2 == 1 {
        refuse!("the record ends in half a byte");
    }
    (0..digits.len())
        .step_by(2)
        .map(|at| Ok(number(&digits[at..at + 2])? as u8))
        .collect()
}

/// The bytes before the checksum of a record that starts with its length, which leaves out `uncounted` bytes.
pub fn checked_bytes(digits: &str, uncounted: usize, checksum: fn(&[u8]) -> u8) -> Result<Vec<u8>> {
    check_digits(digits)?;
    let expected = 2 * (uncounted + digits.get(..2).map_or(Ok(0), number)? as usize).max(2);
    if digits.len() != expected {
        refuse!(
            "the record has {} digits, but its length field calls for {expected}",
            digits.len()
        );
    }
    let (body, given) = digits.split_at(expected - 2);
    let bytes = bytes_of(body)?;
    let (given, computed) = (number(given)?, checksum(&bytes));
    if given != u32::from(computed) {
        refuse!("the checksum is {given:02X}, but the record's bytes give {computed:02X}");
    }
    Ok(bytes)
}

pub fn digits(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02X}")).collect()
}

pub fn big_endian(bytes: &[u8]) -> u32 {
    bytes
        .iter()
        .fold(0, |value, &byte| value << 8 | u32::from(byte))
}

pub fn add_bytes(segments: &mut SegmentBuilder, address: u32, bytes: &[u8]) -> Result<()> {
    if u64::from(address) + bytes.len() as u64 > 1 << 32 {
        refuse!("the data runs past address 0xFFFFFFFF");
    }
    add(
        segments,
        address,
        &bytes.iter().map(|&byte| byte.into()).collect::<Vec<_>>(),
    )
}

pub fn add(segments: &mut SegmentBuilder, address: u32, units: &[u16]) -> Result<()> {
    segments
        .add(address, units)
        .map_err(|filled| Error::new(format!("address {filled:#06X} is loaded a second time")))
}
