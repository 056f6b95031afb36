//! Intel HEX. A record is `:LLAAAATT` (its length, address and type), the data, and a checksum.
//!
//! An *image of bytes* is a program's contents of memory with one byte at each address. The caller
//! joins the bytes into words if its processor addresses words.

use std::path::Path;

use flatsat_base::{Result, refuse};
use flatsat_cpu_common::SegmentBuilder;

use super::Image;
use super::records::{self, big_endian};

// The types of record.
const DATA: u8 = 0;
const END: u8 = 1;
const SEGMENT_BASE: u8 = 2;
const SEGMENT_START: u8 = 3;
const LINEAR_BASE: u8 = 4;
const LINEAR_START: u8 = 5;

/// The bytes of a record's length, address, type and checksum.
const OVERHEAD_BYTES: usize = 5;
const BYTES_PER_RECORD: usize = 32;

#[derive(Default)]
struct Reader {
    segments: SegmentBuilder,
    /// What is added to the address of each data record.
    base: u32,
    /// Whether `base` came from a segment base record. Addresses then wrap within 64K.
    is_segmented: bool,
    start: Option<u32>,
    /// The address that follows the last data record.
    after_last_data: u64,
    /// The address field of the end record, once that has come.
    end: Option<u32>,
}

/// Reads an image of bytes.
pub fn read(path: &Path, text: &str) -> Result<Image> {
    let mut reader = Reader::default();
    records::for_each(path, text, |record| reader.record(record))?;
    let segments = reader.segments.finish();
    // The A18 assembler puts the start address in the end record. But if the source names no start,
    // it puts there the address after the last data. So the end record's address is believed only
    // if it points into the program.
    let is_start = |&address: &u32| {
        let is_loaded = segments
            .iter()
            .any(|segment| segment.address <= address && u64::from(address) < segment.end());
        address != 0 && is_loaded && u64::from(address) != reader.after_last_data
    };
    let start = reader.start.or(reader.end.filter(is_start));
    Ok(Image {
        segments,
        start,
        ..Image::default()
    })
}

impl Reader {
    fn record(&mut self, record: &str) -> Result<()> {
        let Some(digits) = record.strip_prefix(':') else {
            refuse!("an Intel HEX record starts with `:`")
        };
        let bytes = records::checked_bytes(digits, OVERHEAD_BYTES, checksum)?;
        let offset = big_endian(&bytes[1..3]);
        let kind = bytes[3];
        let data = &bytes[4..];
        match (kind, data.len()) {
            (END, 0) => self.end = self.end.or(Some(offset)),
            _ if self.end.is_some() => refuse!("this record comes after the end record"),
            (DATA, _) => self.data(offset, data)?,
            (SEGMENT_BASE, 2) => {
                self.base = big_endian(data) << 4;
                self.is_segmented = true;
            }
            (LINEAR_BASE, 2) => {
                self.base = big_endian(data) << 16;
                self.is_segmented = false;
            }
            (SEGMENT_START, 4) => {
                self.start = Some((big_endian(&data[..2]) << 4) + big_endian(&data[2..]))
            }
            (LINEAR_START, 4) => self.start = Some(big_endian(data)),
            (..=LINEAR_START, length) => {
                refuse!("a record of type {kind:02X} cannot hold {length} bytes")
            }
            _ => refuse!("unknown record type {kind:02X}"),
        }
        Ok(())
    }

    fn data(&mut self, offset: u32, data: &[u8]) -> Result<()> {
        let room = if self.is_segmented {
            0x1_0000 - offset as usize
        } else {
            data.len()
        };
        let (straight, wrapped) = data.split_at(room.min(data.len()));
        let address = self.base + offset;
        self.after_last_data = u64::from(address) + straight.len() as u64;
        records::add_bytes(&mut self.segments, address, straight)?;
        records::add_bytes(&mut self.segments, self.base, wrapped)
    }
}

fn checksum(bytes: &[u8]) -> u8 {
    bytes.iter().fold(0, |sum, &byte| sum.wrapping_sub(byte))
}

/// Writes an image of bytes.
pub fn write(image: &Image) -> String {
    let mut text = String::new();
    let mut base = 0;
    for row in image.rows(BYTES_PER_RECORD) {
        let upper_half = (row.address >> 16) as u16;
        if upper_half != base {
            base = upper_half;
            text += &format_record(LINEAR_BASE, 0, &base.to_be_bytes());
        }
        text += &format_record(DATA, row.address as u16, &row.bytes);
    }
    if let Some(start) = image.start {
        text += &format_record(LINEAR_START, 0, &start.to_be_bytes());
    }
    text + &format_record(END, 0, &[])
}

fn format_record(kind: u8, offset: u16, data: &[u8]) -> String {
    let [high, low] = offset.to_be_bytes();
    let bytes = [&[data.len() as u8, high, low, kind], data].concat();
    format!(":{}{:02X}\n", records::digits(&bytes), checksum(&bytes))
}
