//! Tektronix extended hex.
//!
//! A record is `%`, a length, a type, a checksum, and then fields that each start with their own
//! length. The addresses of data and of the program's start count bytes. Those of symbols count
//! words, except in what GNU objcopy writes.
//!
//! Flatsat uses the format for the MIL-STD-1750A, a processor that addresses 16-bit words, and for
//! which as1750 is an assembler. An *image of bytes* is a program's contents of memory with one
//! byte at each address. The caller converts between that and words.

use std::path::Path;

use flatsat_base::{Result, refuse};
use flatsat_cpu_common::SegmentBuilder;

use super::contents::SymbolKind;
use super::{Image, records};

// The types of record.
const SYMBOLS: u32 = 3;
const DATA: u32 = 6;
const END: u32 = 8;

// The entries of a symbol record. Types 5 to 8 are the local forms of 1 to 4.
const SECTION: u32 = 0;
const ADDRESS: u32 = 1;
const SCALAR: u32 = 2;
const CODE_ADDRESS: u32 = 3;
const LOCAL_SCALAR: u32 = 6;
const LAST_TYPE: u32 = 8;

/// The characters of a record's length, type and checksum.
const HEADER_LENGTH: usize = 5;
const LONGEST_FIELD: usize = 16;
const BYTES_PER_RECORD: usize = 32;

/// Each character counts in the checksum as its position here.
const ALPHABET: &str = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ$%._abcdefghijklmnopqrstuvwxyz";

#[derive(Default)]
struct Reader {
    segments: SegmentBuilder,
    image: Image,
    is_from_objcopy: bool,
    has_begun: bool,
}

/// Reads an image of bytes.
pub fn read(path: &Path, text: &str) -> Result<Image> {
    let mut reader = Reader::default();
    let warnings = records::for_each_with_warnings(path, text, |record| reader.record(record))?;
    let mut image = reader.image;
    image.segments = reader.segments.finish();
    image.warnings = warnings;
    if reader.is_from_objcopy {
        for (name, value) in &mut image.symbols {
            if image.labels.contains(name) {
                *value /= 2;
            }
        }
    }
    // Some tools write no end record, so its absence cannot be refused.
    if image.start.is_none() {
        image
            .warnings
            .push(records::cut_off(path, text).to_string());
    }
    Ok(image)
}

impl Reader {
    /// Reads one record, and gives a warning if the record deserves one.
    fn record(&mut self, record: &str) -> Result<Option<String>> {
        let is_first = !self.has_begun;
        self.has_begun = true;
        let Some(body) = record.strip_prefix('%') else {
            refuse!("a Tektronix record starts with `%`")
        };
        let mut fields = Fields {
            rest: body,
            names: String::new(),
        };
        let length = fields.digits(2)?;
        let kind = fields.digits(1)?;
        let stated_checksum = fields.digits(2)? as u8;
        if body.len() != length as usize {
            refuse!(
                "the record has {} characters, but its length field calls for {length}",
                body.len()
            );
        }
        // The checksum covers all but its own two digits.
        let summed = [&body[..HEADER_LENGTH - 2], &body[HEADER_LENGTH..]].concat();
        match kind {
            SYMBOLS => self.symbols(&mut fields)?,
            _ if self.image.start.is_some() => refuse!("this record comes after the end record"),
            DATA => {
                let address = fields.number()?;
                let bytes = records::bytes_of(fields.rest)?;
                let no_names = "";
                verify(stated_checksum, &summed, no_names)?;
                records::add_bytes(&mut self.segments, address, &bytes)?;
                return Ok(None);
            }
            END => self.image.start = Some(fields.number()?),
            _ => refuse!("unknown record type {kind:X}"),
        }
        let Err(fault) = verify(stated_checksum, &summed, &fields.names) else {
            return Ok(None);
        };
        if is_first && kind == SYMBOLS && stated_checksum == checksum(&format!("{length:02X}")) {
            return Ok(Some(format!(
                "{fault}; as1750 sums only the length of its first symbol record"
            )));
        }
        Err(fault)
    }

    fn symbols(&mut self, fields: &mut Fields) -> Result<()> {
        let section = fields.name()?;
        while !fields.rest.is_empty() {
            match fields.digits(1)? {
                SECTION => fields.skip_bounds()?,
                // objcopy, whose sections' names begin with a dot, uses this type for a section's
                // bounds and never for a symbol.
                ADDRESS if section.starts_with('.') => {
                    self.is_from_objcopy = true;
                    fields.skip_bounds()?;
                }
                entry_type @ ..=LAST_TYPE => {
                    let name = fields.name()?;
                    let value = fields.number()?;
                    let kind = match entry_type {
                        SCALAR | LOCAL_SCALAR => SymbolKind::Constant,
                        _ => SymbolKind::Label,
                    };
                    self.image.define(name, value.into(), kind);
                }
                entry_type => refuse!("unknown symbol type {entry_type:X}"),
            }
        }
        Ok(())
    }
}

/// The part of a record that has yet to be read.
struct Fields<'a> {
    rest: &'a str,
    /// All the names read so far, joined.
    names: String,
}

impl<'a> Fields<'a> {
    fn take(&mut self, length: usize) -> Result<&'a str> {
        let Some((field, rest)) = self.rest.split_at_checked(length) else {
            refuse!("the record ends inside a field")
        };
        self.rest = rest;
        Ok(field)
    }

    fn digits(&mut self, count: usize) -> Result<u32> {
        records::number(self.take(count)?)
    }

    /// Takes a field that starts with its length, in which 0 stands for 16.
    fn counted(&mut self) -> Result<&'a str> {
        let length = self.digits(1)? as usize;
        self.take(if length == 0 { LONGEST_FIELD } else { length })
    }

    fn number(&mut self) -> Result<u32> {
        records::number(self.counted()?)
    }

    fn skip_bounds(&mut self) -> Result<()> {
        self.number()?;
        self.number()?;
        Ok(())
    }

    fn name(&mut self) -> Result<&'a str> {
        let name = self.counted()?;
        self.names += name;
        Ok(name)
    }
}

fn checksum(text: &str) -> u8 {
    let values = text
        .chars()
        .map(|character| ALPHABET.find(character).unwrap_or(0) as u8);
    values.fold(0, u8::wrapping_add)
}

/// Refuses a wrong checksum. Letter case counts in the sum, and a file may have been put in lower
/// case since it was written. So two more sums are accepted: with the whole record in upper case,
/// and with all of it but the symbols' `names` in upper case.
fn verify(stated: u8, summed: &str, names: &str) -> Result<()> {
    let in_upper_case = |text: &str| checksum(&text.to_ascii_uppercase());
    let as_written = checksum(summed);
    let all_upper = in_upper_case(summed);
    let upper_but_for_names = all_upper
        .wrapping_sub(in_upper_case(names))
        .wrapping_add(checksum(names));
    if ![as_written, all_upper, upper_but_for_names].contains(&stated) {
        refuse!("the checksum is {stated:02X}, but the record's characters give {as_written:02X}");
    }
    Ok(())
}

/// Writes an image of bytes, with those symbols whose names and values the format can hold.
pub fn write(image: &Image) -> String {
    // Each symbol record names a section. The whole image is written as one, called `normal`.
    let section = text_field("normal");
    let first_word = image.segments.first().map_or(0, |first| first.address / 2);
    let end_word = image
        .segments
        .last()
        .map_or(0, |last| (last.end() / 2) as u32);
    let bounds = number_field(first_word) + &number_field(end_word - first_word);
    let mut text = format_record(SYMBOLS, &format!("{section}{SECTION}{bounds}"));

    for (name, &value) in &image.symbols {
        let name_fits = name.len() <= LONGEST_FIELD
            && name.chars().all(|character| ALPHABET.contains(character));
        if name_fits && let Ok(value) = u32::try_from(value) {
            let entry_type = if image.labels.contains(name) {
                CODE_ADDRESS
            } else {
                SCALAR
            };
            let symbol = text_field(name) + &number_field(value);
            text += &format_record(SYMBOLS, &format!("{section}{entry_type}{symbol}"));
        }
    }
    for row in image.rows(BYTES_PER_RECORD) {
        let fields = number_field(row.address) + &records::digits(&row.bytes);
        text += &format_record(DATA, &fields);
    }
    text + &format_record(END, &number_field(image.start.unwrap_or(0)))
}

fn format_record(kind: u32, fields: &str) -> String {
    let length_and_type = format!("{:02X}{kind}", HEADER_LENGTH + fields.len());
    let sum = checksum(&format!("{length_and_type}{fields}"));
    format!("%{length_and_type}{sum:02X}{fields}\n")
}

fn text_field(text: &str) -> String {
    format!("{:X}{text}", text.len() % LONGEST_FIELD)
}

fn number_field(value: u32) -> String {
    text_field(&format!("{value:05X}"))
}
