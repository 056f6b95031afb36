//! Hexadecimal dumps: the contents of memory as plain text.
//!
//! A row is pairs of digits, with or without blanks between them, and may start with `ADDRESS:`. A
//! row with no address follows on from the one before. An address counts the processor's *units*,
//! which are bytes or 16-bit words. A word's upper byte comes first.

use std::path::Path;

use flatsat_base::{Error, Result, refuse};
use flatsat_cpu_common::SegmentBuilder;

use super::Image;
use super::records::{self, big_endian};

/// The most digits of an address.
const MAX_ADDRESS_DIGITS: usize = 8;

/// The most characters in the column of text beside a row's numbers.
const MAX_TEXT_COLUMN: usize = 64;

/// Whether a row starts with an address, and so cannot be mistaken for anything else.
pub fn is_addressed_row(row: &str) -> bool {
    let Some((address, fields)) = row.split_once(':') else {
        return false;
    };
    let first_field = fields.split_whitespace().next().unwrap_or_default();
    read_address(address).is_ok() && read_fields(first_field).is_ok_and(|bytes| !bytes.is_empty())
}

/// Reads an image whose units have `unit_bits`.
pub fn read(path: &Path, text: &str, unit_bits: u32) -> Result<Image> {
    let unit_bytes = unit_bits as usize / 8;
    let about_file = |error: Error| error.about(path.display());
    check_for_bare_addresses(text, unit_bytes).map_err(about_file)?;

    let mut segments = SegmentBuilder::default();
    let mut next_address = 0u64;
    let mut previous_length = 0;
    let mut rows_a_byte_count_apart = 0;
    let mut row_count = 0;
    records::for_each(path, text, |row| {
        let mut fields = row;
        if let Some((address, rest)) = row.split_once(':')
            && !address.trim().contains(char::is_whitespace)
        {
            let address = u64::from(read_address(address)?);
            if row_count > 0 && address == next_address + previous_length {
                rows_a_byte_count_apart += 1;
            }
            next_address = address;
            fields = rest;
        }
        let bytes = read_row(fields)?;
        if bytes.len() % unit_bytes != 0 {
            refuse!("the row ends in half a word");
        }
        let words = bytes.chunks(unit_bytes);
        let units: Vec<u16> = words.map(|unit| big_endian(unit) as u16).collect();
        let address = next_address;
        previous_length = units.len() as u64;
        next_address += previous_length;
        row_count += 1;
        if next_address > u32::MAX.into() {
            refuse!("the row runs past the last address");
        }
        records::add_units(&mut segments, address as u32, &units)
    })?;
    if unit_bytes == 2 && row_count > 2 && rows_a_byte_count_apart == row_count - 1 {
        refuse!(
            "{}: its addresses seem to count bytes, but this processor's count words",
            path.display()
        );
    }
    Ok(Image {
        segments: segments.finish(),
        ..Image::default()
    })
}

/// Refuses rows that start with an address and no colon, as that address would be loaded as data.
fn check_for_bare_addresses(text: &str, unit_bytes: usize) -> Result<()> {
    let split = |row: &str| {
        let (first, rest) = row.split_once(char::is_whitespace)?;
        let bytes = read_row(rest).ok()?.len() as u64;
        Some((u64::from(read_address(first).ok()?), bytes))
    };
    let rows: Vec<_> = records::leading(text).map_while(split).collect();
    let follows_on = |pair: &[(u64, u64)]| {
        let [(address, bytes), (next, _)] = *pair else {
            return false;
        };
        bytes >= 4 && [bytes, bytes / unit_bytes as u64].contains(&next.wrapping_sub(address))
    };
    if rows.len() >= 2 && rows.windows(2).all(follows_on) {
        refuse!("each row seems to start with its address; put a colon after that");
    }
    Ok(())
}

fn read_address(text: &str) -> Result<u32> {
    let digits = without_prefix(text.trim());
    if digits.is_empty() || digits.len() > MAX_ADDRESS_DIGITS {
        refuse!("a row's address has 1 to {MAX_ADDRESS_DIGITS} hexadecimal digits");
    }
    records::number(digits)
}

/// Reads a row's bytes. Programs such as `xxd` repeat them as characters, after two blanks.
fn read_row(row: &str) -> Result<Vec<u8>> {
    let whole_row = read_fields(row);
    let gaps = row.rmatch_indices("  ").map(|(position, _)| position);
    for gap in gaps.take_while(|gap| row.len() - gap <= MAX_TEXT_COLUMN) {
        let (fields, column) = row.split_at(gap);
        let Ok(bytes) = read_fields(fields) else {
            continue;
        };
        let as_text: String = bytes.iter().map(|&byte| as_character(byte)).collect();
        let column = column.trim().trim_matches('|').trim();
        // A `;` among the characters has cut the column short, as it starts a comment.
        let is_cut_short = whole_row.is_err() && as_text.trim().starts_with(column);
        let before_semicolon = as_text.split(';').next().unwrap_or_default();
        if !bytes.is_empty() && (column == before_semicolon.trim() || is_cut_short) {
            return Ok(bytes);
        }
    }
    whole_row
}

fn as_character(byte: u8) -> char {
    match byte {
        b' '..=b'~' => byte.into(),
        _ => '.',
    }
}

fn read_fields(fields: &str) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    for field in fields.split(|character: char| character.is_whitespace() || character == ',') {
        bytes.extend(records::bytes_of(without_prefix(field))?);
    }
    Ok(bytes)
}

fn without_prefix(field: &str) -> &str {
    let digits = field.strip_prefix("0x").or(field.strip_prefix("0X"));
    digits.filter(|digits| !digits.is_empty()).unwrap_or(field)
}
