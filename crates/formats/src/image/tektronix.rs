//! Tektronix extended hex: `%`, a length, a type, a checksum, and fields that each start with their own length.
//!
//! Data and the start are at byte addresses. Symbols are word addresses, except in what GNU objcopy writes.

use std::path::Path;

use flatsat_cpu_common::SegmentBuilder;

use super::{Image, records};
use flatsat_base::Result;
use flatsat_base::refuse;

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

/// Length, type and checksum.
const HEADER: usize = 5;
const LONGEST_FIELD: usize = 16;
const BYTES_PER_RECORD: usize = 32;

/// Each character counts in the checksum as its place here.
const ALPHABET: &str = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ$%._abcdefghijklmnopqrstuvwxyz";

#[derive(Default)]
struct Reader {
    segments: SegmentBuilder,
    image: Image,
    is_from_objcopy: bool,
    has_begun: bool,
}

pub fn read(path: &Path, text: &str) -> Result<Image> {
    let mut reader = Reader::default();
    let warnings = records::for_each_with_warnings(path, text, |record| reader.record(record))?;
    let Reader {
        segments,
        mut image,
        is_from_objcopy,
        ..
    } = reader;
    image.warnings = warnings;
    if is_from_objcopy {
        image
            .symbols
            .iter_mut()
            .filter(|(name, _)| image.labels.contains(*name))
            .for_each(|(_, value)| *value /= 2);
    }
    // Some tools write no end record, so its absence cannot be refused.
    if image.start.is_none() {
        image
            .warnings
            .push(records::cut_off(path, text).to_string());
    }
    Ok(Image {
        segments: segments.finish(),
        ..image
    })
}

impl Reader {
    /// Gives a warning where the record deserves one.
    fn record(&mut self, record: &str) -> Result<Option<String>> {
        let is_first = !std::mem::replace(&mut self.has_begun, true);
        let Some(body) = record.strip_prefix('%') else {
            refuse!("a Tektronix record starts with `%`")
        };
        let mut fields = Fields {
            rest: body,
            names: String::new(),
        };
        let (length, kind, given) = (fields.digits(2)?, fields.digits(1)?, fields.digits(2)?);
        if body.len() != length as usize {
            refuse!(
                "the record has {} characters, but its length field calls for {length}",
                body.len()
            );
        }
        let summed = [&body[..3], &body[HEADER..]].concat();
        match kind {
            SYMBOLS => self.symbols(&mut fields)?,
            _ if self.image.start.is_some() => refuse!("this record comes after the end record"),
            DATA => {
                let address = fields.number()?;
                let bytes = records::bytes_of(fields.rest)?;
                verify(given as u8, &summed, "")?;
                return records::add_bytes(&mut self.segments, address, &bytes).map(|()| None);
            }
            END => self.image.start = Some(fields.number()?),
            _ => refuse!("unknown record type {kind:X}"),
        }
        match verify(given as u8, &summed, &fields.names) {
            Err(fault)
                if is_first
                    && kind == SYMBOLS
                    && given as u8 == checksum(&format!("{length:02X}")) =>
            {
                Ok(Some(format!(
                    "{fault}; as1750 sums only the length of its first symbol record"
                )))
            }
            outcome => outcome.map(|()| None),
        }
    }

    fn symbols(&mut self, fields: &mut Fields) -> Result<()> {
        let section = fields.name()?;
        while !fields.rest.is_empty() {
            match fields.digits(1)? {
                SECTION => fields.skip_bounds()?,
                // objcopy gives a section's bounds under this type, and never a symbol.
                ADDRESS if section.starts_with('.') => {
                    self.is_from_objcopy = true;
                    fields.skip_bounds()?;
                }
                kind @ ..=LAST_TYPE => {
                    let (name, value) = (fields.name()?, fields.number()?);
                    self.image
                        .define(name, value.into(), kind != SCALAR && kind != LOCAL_SCALAR);
                }
                kind => refuse!("unknown symbol type {kind:X}"),
            }
        }
        Ok(())
    }
}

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

    fn counted(&mut self) -> Result<&'a str> {
        let length = self.digits(1)? as usize;
        self.take(if length == 0 { LONGEST_FIELD } else { length })
    }

    fn number(&mut self) -> Result<u32> {
        records::number(self.counted()?)
    }

    fn skip_bounds(&mut self) -> Result<()> {
        self.number()?;
        self.number().map(drop)
    }

    fn name(&mut self) -> Result<&'a str> {
        self.counted().inspect(|name| self.names += name)
    }
}

fn checksum(text: &str) -> u8 {
    text.chars().fold(0, |sum, c| {
        sum.wrapping_add(ALPHABET.find(c).unwrap_or(0) as u8)
    })
}

/// Letter case counts in the sum, so a record that has since been put in lower case is also summed as it was.
fn verify(given: u8, summed: &str, names: &str) -> Result<()> {
    let upper = |text: &str| checksum(&text.to_ascii_uppercase());
    let upper_but_names = upper(summed)
        .wrapping_sub(upper(names))
        .wrapping_add(checksum(names));
    if ![checksum(summed), upper(summed), upper_but_names].contains(&given) {
        refuse!(
            "the checksum is {given:02X}, but the record's characters give {:02X}",
            checksum(summed)
        );
    }
    Ok(())
}

/// Writes an image of bytes, with those symbols whose names and values the format can hold.
pub fn write(image: &Image) -> String {
    let record = |kind: u32, fields: String| {
        let head = format!("{:02X}{kind}", HEADER + fields.len());
        format!(
            "%{head}{:02X}{fields}\n",
            checksum(&format!("{head}{fields}"))
        )
    };
    let counted = |field: &str| format!("{:X}{field}", field.len() % LONGEST_FIELD);
    let number = |value: u32| counted(&format!("{value:05X}"));
    let section = counted("normal");
    let symbols = image.symbols.iter().filter_map(|(name, &value)| {
        let value = u32::try_from(value).ok()?;
        let kind = if image.labels.contains(name) {
            CODE_ADDRESS
        } else {
            SCALAR
        };
        let fits = name.len() <= LONGEST_FIELD && name.chars().all(|c| ALPHABET.contains(c));
        fits.then(|| {
            record(
                SYMBOLS,
                format!("{section}{kind}{}{}", counted(name), number(value)),
            )
        })
    });
    let first = image
        .segments
        .first()
        .map_or(0, |segment| segment.address / 2);
    let end = image
        .segments
        .last()
        .map_or(0, |segment| (segment.end() / 2) as u32);
    let bounds = record(
        SYMBOLS,
        format!("{section}{SECTION}{}{}", number(first), number(end - first)),
    );
    let data = image
        .rows(BYTES_PER_RECORD)
        .map(|(address, bytes)| record(DATA, [number(address), records::digits(&bytes)].concat()));
    [bounds]
        .into_iter()
        .chain(symbols)
        .chain(data)
        .chain([record(END, number(image.start.unwrap_or(0)))])
        .collect()
}
