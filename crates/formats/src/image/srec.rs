//! Motorola S-records.
//!
//! A record is `S`, a type, a length, an address of 2 to 4 bytes, the data, and a checksum. Type 0
//! is a header, 1 to 3 hold data, 5 and 6 count the data records, and 7 to 9 end the module with
//! its start address.
//!
//! An *image of bytes* is a program's contents of memory with one byte at each address. The caller
//! joins the bytes into words if its processor addresses words.

use std::path::Path;

use flatsat_base::{Result, refuse};
use flatsat_cpu_common::SegmentBuilder;

use super::Image;
use super::records::{self, big_endian};

const BYTES_PER_RECORD: usize = 32;

#[derive(Default)]
struct Reader {
    segments: SegmentBuilder,
    data_records: u32,
    /// Whether a correct count record has followed the last data record. That shows the module to
    /// be complete, so it may omit the end record.
    is_counted: bool,
    start: Option<u32>,
}

/// Reads an image of bytes.
pub fn read(path: &Path, text: &str) -> Result<Image> {
    let mut reader = Reader::default();
    records::for_each(path, text, |record| reader.record(record))?;
    if reader.start.is_none() && !reader.is_counted {
        return Err(records::cut_off(path, text));
    }
    Ok(Image {
        segments: reader.segments.finish(),
        start: reader.start,
        ..Image::default()
    })
}

impl Reader {
    fn record(&mut self, record: &str) -> Result<()> {
        let [b'S' | b's', kind @ b'0'..=b'9', ..] = *record.as_bytes() else {
            refuse!("an S-record starts with `S` and a digit");
        };
        let kind = kind - b'0';
        if (1..=3).contains(&kind) {
            self.data_records += 1;
            self.is_counted = false;
        }
        // The length counts every byte of the record but itself.
        let uncounted_bytes = 1;
        let bytes = records::checked_bytes(&record[2..], uncounted_bytes, checksum)?;
        let Some((address, data)) = bytes[1..].split_at_checked(address_length(kind)) else {
            refuse!("the record is too short for its address");
        };
        let address = big_endian(address);
        match kind {
            _ if self.start.is_some() => refuse!("this record comes after the end record"),
            0 => {}
            1..=3 => records::add_bytes(&mut self.segments, address, data)?,
            5 | 6 if address == self.data_records => self.is_counted = true,
            5 | 6 => refuse!(
                "the count is {address} data records, but there are {}",
                self.data_records
            ),
            7..=9 => self.start = Some(address),
            _ => refuse!("unknown record type S{kind}"),
        }
        Ok(())
    }
}

fn address_length(kind: u8) -> usize {
    match kind {
        2 | 6 | 8 => 3,
        3 | 7 => 4,
        _ => 2,
    }
}

fn checksum(bytes: &[u8]) -> u8 {
    bytes.iter().fold(0xFF, |sum, &byte| sum.wrapping_sub(byte))
}

/// Writes an image of bytes, with the shortest addresses that suffice. The end record has no way to
/// say that there is no start, and then gives 0.
pub fn write(image: &Image) -> String {
    let start = image.start.unwrap_or(0);
    let image_end = image.segments.last().map_or(0, |segment| segment.end());
    let highest_address = image_end.saturating_sub(1).max(start.into());
    let (data_kind, end_kind) = match highest_address {
        0..=0xFFFF => (1, 9),
        0x1_0000..=0xFF_FFFF => (2, 8),
        _ => (3, 7),
    };
    let header_kind = 0;
    let mut text = format_record(header_kind, 0, &[]);
    for row in image.rows(BYTES_PER_RECORD) {
        text += &format_record(data_kind, row.address, &row.bytes);
    }
    text + &format_record(end_kind, start, &[])
}

fn format_record(kind: u8, address: u32, data: &[u8]) -> String {
    let address = &address.to_be_bytes()[4 - address_length(kind)..];
    let length = (address.len() + data.len() + 1) as u8;
    let bytes = [&[length], address, data].concat();
    format!(
        "S{kind}{}{:02X}\n",
        records::digits(&bytes),
        checksum(&bytes)
    )
}
