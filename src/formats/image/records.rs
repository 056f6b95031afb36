//! What the text formats share: a record on each line.

use std::path::Path;

use flatsat_cpu_common::SegmentBuilder;

use super::{Format, nothing_to_load};
use crate::error::refuse;
use crate::{Error, Place, Result};

/// A file with this many bad records is not worth reading further.
const REPORTED: usize = 20;

/// The lines that are neither blank nor comments, with their numbers.
fn records(text: &str) -> impl Iterator<Item = (usize, &str)> {
    // Paper tape has a leader of zeros, and CP/M and DOS end a file with Ctrl-Z.
    let is_padding = |c: char| c.is_whitespace() || c == '\0' || c == '\x1A';
    let lines = (1..).zip(text.lines()).flat_map(|(number, line)| line.split('\r').map(move |part| (number, part)));
    lines
        .map(move |(number, line)| (number, line.split(';').next().unwrap_or(line).trim_matches(is_padding)))
        .filter(|(_, record)| !record.is_empty() && !record.starts_with('#'))
}

/// Hands each record to `read`, and reports all those that it refuses.
pub fn for_each(path: &Path, text: &str, mut read: impl FnMut(&str) -> Result<()>) -> Result<()> {
    let errors = records(text)
        .filter_map(|(line, record)| Some(read(record).err()?.or_at(&Place { file: path.to_owned(), line })));
    Error::gather(errors.take(REPORTED))
}

/// Tells the two kinds of hex apart by the first record that is clearly of one, since others may be damaged.
pub fn format_of(text: &str) -> Option<Format> {
    records(text).take(REPORTED).find_map(|(_, record)| {
        let digits = record.strip_prefix(':')?.bytes().take_while(u8::is_ascii_hexdigit).count();
        match digits {
            4 if record[5..].starts_with([' ', '\t']) => Some(Format::Riley),
            8.. => Some(Format::Intel),
            _ => None,
        }
    })
}

pub fn unrecognised(path: &Path, text: &str) -> Error {
    let message = "this is neither Intel HEX nor Riley hex; for a dump or a source file, give the format raw or asm";
    records(text).next().map_or_else(|| nothing_to_load(path), |(line, _)| Error::at(path, line, message))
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

pub fn add(segments: &mut SegmentBuilder, address: u32, units: &[u16]) -> Result<()> {
    segments.add(address, units).map_err(|filled| Error::new(format!("address {filled:#06X} is loaded a second time")))
}
