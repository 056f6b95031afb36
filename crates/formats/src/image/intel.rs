//! Intel HEX: `:LLAAAATT`, the data, and a checksum.

use std::path::Path;

use flatsat_cpu_common::SegmentBuilder;

use super::Image;
use super::records::{self, big_endian};
use flatsat_base::Result;
use flatsat_base::refuse;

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
        let bytes = records::checked_bytes(digits, FRAME_BYTES, checksum)?;
        let (offset, kind, data) = (big_endian(&bytes[1..3]), bytes[3], &bytes[4..]);
        match (kind, data.len()) {
            (END, 0) => self.end = self.end.or(Some(offset)),
            _ if self.end.is_some() => refuse!("this record comes after the end record"),
            (DATA, _) => self.data(offset, data)?,
            (SEGMENT_BASE, 2) => (self.base, self.is_segmented) = (big_endian(data) << 4, true),
            (LINEAR_BASE, 2) => (self.base, self.is_segmented) = (big_endian(data) << 16, false),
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

pub fn write(image: &Image) -> String {
    let record = |kind: u8, address: u32, data: &[u8]| {
        let bytes = [
            &[data.len() as u8, (address >> 8) as u8, address as u8, kind],
            data,
        ]
        .concat();
        format!(":{}{:02X}\n", records::digits(&bytes), checksum(&bytes))
    };
    let mut base = 0;
    let data = image.rows(BYTES_PER_RECORD).flat_map(|(address, bytes)| {
        let upper = (address >> 16) as u16;
        let moved = (std::mem::replace(&mut base, upper) != upper)
            .then(|| record(LINEAR_BASE, 0, &upper.to_be_bytes()));
        moved.into_iter().chain([record(DATA, address, &bytes)])
    });
    let start = image
        .start
        .map(|start| record(LINEAR_START, 0, &start.to_be_bytes()));
    data.chain(start).chain([record(END, 0, &[])]).collect()
}
