//! Intel HEX: `:LLAAAATT`, the data, and a checksum.

use std::path::Path;

use flatsat_cpu_common::SegmentBuilder;

use super::{Image, records};
use crate::Result;
use crate::error::refuse;

const DATA: u8 = 0;
const END: u8 = 1;
const SEGMENT_BASE: u8 = 2;
const SEGMENT_START: u8 = 3;
const LINEAR_BASE: u8 = 4;
const LINEAR_START: u8 = 5;

/// Length, address, type and checksum.
const FRAME_BYTES: usize = 5;
const BYTES_PER_RECORD: usize = 32;

#[derive(Default)]
struct Reader {
    segments: SegmentBuilder,
    base: u32,
    /// Under a segment base, addresses wrap within 64K.
    is_segmented: bool,
    start: Option<u32>,
    after_last_data: u64,
    /// The address field of the end record, once that has come.
    end: Option<u32>,
}

pub fn read(path: &Path, text: &str) -> Result<Image> {
    let mut reader = Reader::default();
    records::for_each(path, text, |record| reader.record(record))?;
    let segments = reader.segments.finish();
    // A18 puts the start in the end record, but where the source names none it puts the location counter there.
    let is_start = |&address: &u32| {
        let is_loaded = segments.iter().any(|segment| segment.address <= address && u64::from(address) < segment.end());
        address != 0 && is_loaded && u64::from(address) != reader.after_last_data
    };
    let start = reader.start.or(reader.end.filter(is_start));
    Ok(Image { segments, start, ..Image::default() })
}

impl Reader {
    fn record(&mut self, record: &str) -> Result<()> {
        let bytes = checked_bytes(record)?;
        let (offset, kind, data) = (big_endian(&bytes[1..3]), bytes[3], &bytes[4..bytes.len() - 1]);
        match (kind, data.len()) {
            (END, 0) => self.end = self.end.or(Some(offset)),
            _ if self.end.is_some() => refuse!("this record comes after the end record"),
            (DATA, _) => self.data(offset, data)?,
            (SEGMENT_BASE, 2) => (self.base, self.is_segmented) = (big_endian(data) << 4, true),
            (LINEAR_BASE, 2) => (self.base, self.is_segmented) = (big_endian(data) << 16, false),
            (SEGMENT_START, 4) => self.start = Some((big_endian(&data[..2]) << 4) + big_endian(&data[2..])),
            (LINEAR_START, 4) => self.start = Some(big_endian(data)),
            (..=LINEAR_START, length) => refuse!("a record of type {kind:02X} cannot hold {length} bytes"),
            _ => refuse!("unknown record type {kind:02X}"),
        }
        Ok(())
    }

    fn data(&mut self, offset: u32, data: &[u8]) -> Result<()> {
        let units: Vec<u16> = data.iter().map(|&byte| byte.into()).collect();
        let room = if self.is_segmented { 0x1_0000 - offset as usize } else { units.len() };
        let (straight, wrapped) = units.split_at(room.min(units.len()));
        let address = self.base + offset;
        self.after_last_data = u64::from(address) + straight.len() as u64;
        if self.after_last_data > 1 << 32 {
            refuse!("the record runs past address 0xFFFFFFFF");
        }
        records::add(&mut self.segments, address, straight)?;
        records::add(&mut self.segments, self.base, wrapped)
    }
}

/// The bytes of a record whose length and checksum are right.
fn checked_bytes(record: &str) -> Result<Vec<u8>> {
    let Some(digits) = record.strip_prefix(':') else { refuse!("an Intel HEX record starts with `:`") };
    if let Some(wrong) = digits.chars().find(|c| !c.is_ascii_hexdigit()) {
        refuse!("`{}` is not a hexadecimal digit", wrong.escape_debug());
    }
    let byte = |at: usize| u8::from_str_radix(digits.get(at..at + 2)?, 16).ok();
    let expected = 2 * (FRAME_BYTES + usize::from(byte(0).unwrap_or(0)));
    if digits.len() != expected {
        refuse!("the record has {} digits, but its length field calls for {expected}", digits.len());
    }
    let bytes: Vec<u8> = (0..expected).step_by(2).filter_map(byte).collect();
    let (given, computed) = (bytes[bytes.len() - 1], checksum(&bytes[..bytes.len() - 1]));
    if given != computed {
        refuse!("the checksum is {given:02X}, but the record's bytes give {computed:02X}");
    }
    Ok(bytes)
}

fn big_endian(bytes: &[u8]) -> u32 {
    bytes.iter().fold(0, |value, &byte| value << 8 | u32::from(byte))
}

fn checksum(bytes: &[u8]) -> u8 {
    bytes.iter().fold(0, |sum, &byte| sum.wrapping_sub(byte))
}

/// Writes an image that lies below 64K.
pub fn write(image: &Image) -> String {
    let record = |kind: u8, address: u32, data: &[u8]| {
        let bytes = [&[data.len() as u8, (address >> 8) as u8, address as u8, kind], data].concat();
        let digits: String = bytes.iter().map(|byte| format!("{byte:02X}")).collect();
        format!(":{digits}{:02X}\n", checksum(&bytes))
    };
    let data = image.rows(BYTES_PER_RECORD).map(|(address, bytes)| record(DATA, address, &bytes));
    let start = image.start.map(|start| record(LINEAR_START, 0, &start.to_be_bytes()));
    data.chain(start).chain([record(END, 0, &[])]).collect()
}
