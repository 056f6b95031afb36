//! Dumps of memory, with no addresses.

use std::path::Path;

use super::{Cpu, Format, Image, ImageOptions, Segment};
use flatsat_base::refuse;
use flatsat_base::{Error, Result, files};

const MAX_SIZE: usize = 16 << 20;

/// What an erased EPROM holds.
const GAP: u8 = 0xFF;

/// Bytes that are enough to recognise a text module by.
const SAMPLE: usize = 1024;

/// Unless the user has declared the file raw, one that is really hex is refused: its text would run as code.
pub fn read(path: &Path, bytes: &[u8], options: &ImageOptions) -> Result<Image> {
    if bytes.len() > MAX_SIZE {
        refuse!(
            "{} is larger than the limit of {} MiB for a raw image",
            path.display(),
            MAX_SIZE >> 20
        );
    }
    let sample = files::decode(&bytes[..bytes.len().min(SAMPLE)]);
    let is_text = sample
        .chars()
        .all(|c| c.is_ascii_graphic() || c.is_whitespace() || c == '\x1A');
    if options.format.is_none()
        && is_text
        && let Some(format) = Format::of_contents(sample.as_bytes())
    {
        return Err(Error::at(
            path,
            1,
            format!(
                "this is named as a raw image but holds hex; give the format {} or raw",
                format.name()
            ),
        ));
    }
    if options.cpu == Cpu::Mil1750a && bytes.len() % 2 == 1 {
        refuse!(
            "{} ends in half a word, at offset {:#X}",
            path.display(),
            bytes.len() - 1
        );
    }
    let units: Vec<u16> = bytes.iter().map(|&byte| byte.into()).collect();
    let segments = if units.is_empty() {
        Vec::new()
    } else {
        vec![Segment { address: 0, units }]
    };
    Ok(Image {
        segments,
        ..Image::default()
    })
}

/// Everything from `origin` to the image's highest address.
pub fn write(image: &Image, origin: u32) -> Vec<u8> {
    let mut bytes = Vec::new();
    for segment in &image.segments {
        bytes.resize((segment.address - origin) as usize, GAP);
        bytes.extend(segment.units.iter().map(|&unit| unit as u8));
    }
    bytes
}
