//! Words in formats that count bytes: the upper byte comes first, and every address is doubled.

use flatsat_cpu_common::SegmentBuilder;

use super::{Image, Segment, records};
use flatsat_base::Result;
use flatsat_base::refuse;

/// The half of a word that the image leaves out is zero.
pub fn from_bytes(image: Image) -> Result<Image> {
    let mut segments = SegmentBuilder::default();
    for Segment { address, mut units } in image.segments {
        if address % 2 == 1 {
            units.insert(0, 0);
        }
        let words: Vec<u16> = units
            .chunks(2)
            .map(|pair| pair[0] << 8 | pair.get(1).unwrap_or(&0))
            .collect();
        records::add(&mut segments, address / 2, &words)?;
    }
    if let Some(start) = image.start.filter(|start| start % 2 == 1) {
        refuse!("the start, byte {start:#X}, is in the middle of a word");
    }
    Ok(Image {
        segments: segments.finish(),
        start: image.start.map(|start| start / 2),
        ..image
    })
}

/// Symbols stay word addresses.
pub fn to_bytes(image: &Image) -> Image {
    let split = |segment: &Segment| Segment {
        address: segment.address * 2,
        units: segment
            .units
            .iter()
            .flat_map(|word| word.to_be_bytes())
            .map(u16::from)
            .collect(),
    };
    Image {
        segments: image.segments.iter().map(split).collect(),
        start: image.start.map(|start| start * 2),
        ..image.clone()
    }
}
