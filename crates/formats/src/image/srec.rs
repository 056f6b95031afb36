//! Motorola S-records: `S`, a type, a length, an address of 2 to 4 bytes, the data, and a checksum.

use std::path::Path;

use flatsat_cpu_common::SegmentBuilder;

use super::Image;
use super::records::{self, big_endian};
use flatsat_base::Result;
use flatsat_base::refuse;

const BYTES_PER_RECORD: usize = 32;

#[derive(Default)]
struct Reader {
    segments: SegmentBuilder,
    data_records: u32,
    /// A count record vouches for the data before it, so a module that has one may omit the end record.
    is_counted: bool,
    start: Option<u32>,
}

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
            (self.data_records, self.is_counted) = (self.data_records + 1, false);
        }
        let bytes = records::checked_bytes(&record[2..], 1, checksum)?;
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

/// Writes an image that lies below 16M. The end record has no way to say that there is no start, and gives 0.
pub fn write(image: &Image) -> String {
    let record = |kind: u8, address: u32, data: &[u8]| {
        let address = &address.to_be_bytes()[4 - address_length(kind)..];
        let bytes = [&[(address.len() + data.len() + 1) as u8], address, data].concat();
        format!(
            "S{kind}{}{:02X}\n",
            records::digits(&bytes),
            checksum(&bytes)
        )
    };
    let start = image.start.unwrap_or(0);
    let is_short = start <= 0xFFFF
        && image
            .segments
            .iter()
            .all(|segment| segment.end() <= 0x1_0000);
    let (data_kind, end_kind) = if is_short { (1, 9) } else { (2, 8) };
    let data = image
        .rows(BYTES_PER_RECORD)
        .map(|(address, bytes)| record(data_kind, address, &bytes));
    [record(0, 0, &[])]
        .into_iter()
        .chain(data)
        .chain([record(end_kind, start, &[])])
        .collect()
}
