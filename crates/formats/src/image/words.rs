//! Converts between an image of 16-bit words and the image of bytes that most formats hold.
//!
//! In the image of bytes every address is doubled, but symbols remain the addresses of words.
//!
//! An *image* is a program's contents of memory, with its symbols. The formats are those of program
//! files, such as Intel HEX. A segment's `units` are what its addresses hold.

use flatsat_base::{Result, refuse};
use flatsat_cpu_common::{ByteOrder, SegmentBuilder};

use super::{Image, Segment, records};

/// Joins bytes into words. Where the image has only half of a word, the other half is zero.
pub fn from_bytes(image: Image, order: ByteOrder) -> Result<Image> {
    let mut segments = SegmentBuilder::default();
    for segment in image.segments {
        let mut bytes: Vec<u8> = segment.units.iter().map(|&unit| unit as u8).collect();
        if segment.address % 2 == 1 {
            bytes.insert(0, 0);
        }
        bytes.resize(bytes.len().next_multiple_of(2), 0);
        let (pairs, _) = bytes.as_chunks();
        let join = match order {
            ByteOrder::Big => u16::from_be_bytes,
            ByteOrder::Little => u16::from_le_bytes,
        };
        let words: Vec<u16> = pairs.iter().copied().map(join).collect();
        records::add_units(&mut segments, segment.address / 2, &words)?;
    }
    if let Some(start) = image.start
        && start % 2 == 1
    {
        refuse!("the start, byte {start:#X}, is in the middle of a word");
    }
    Ok(Image {
        segments: segments.finish(),
        start: image.start.map(|start| start / 2),
        ..image
    })
}

/// Splits words into bytes.
pub fn to_bytes(image: &Image, order: ByteOrder) -> Image {
    let split = match order {
        ByteOrder::Big => u16::to_be_bytes,
        ByteOrder::Little => u16::to_le_bytes,
    };
    let mut segments = Vec::new();
    for segment in &image.segments {
        let bytes = segment.units.iter().copied().flat_map(split);
        segments.push(Segment {
            address: segment.address * 2,
            units: bytes.map(u16::from).collect(),
        });
    }
    Image {
        segments,
        start: image.start.map(|start| start * 2),
        ..image.clone()
    }
}
