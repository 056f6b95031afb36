//! Dumps of memory, with no addresses.

use std::path::Path;

use super::{Image, Segment, records};
use crate::error::refuse;
use crate::{Error, Result, files};

const MAX_SIZE: usize = 16 << 20;

/// What an erased EPROM holds.
const GAP: u8 = 0xFF;

/// Bytes that are enough to recognise a text module by.
const SAMPLE: usize = 1024;

/// Unless the user has `declared` the file raw, one that is really hex is refused: its text would run as code.
pub fn read(path: &Path, bytes: &[u8], declared: bool) -> Result<Image> {
    if bytes.len() > MAX_SIZE {
        refuse!("{} is larger than the limit of {} MiB for a raw image", path.display(), MAX_SIZE >> 20);
    }
    let sample = files::decode(&bytes[..bytes.len().min(SAMPLE)]);
    let is_text = sample.chars().all(|c| c.is_ascii_graphic() || c.is_whitespace() || c == '\x1A');
    if !declared && is_text && records::format_of(&sample).is_some() {
        return Err(Error::at(
            path,
            1,
            "this is named as a raw image but holds hex; give the format intel, riley or raw",
        ));
    }
    let units: Vec<u16> = bytes.iter().map(|&byte| byte.into()).collect();
    let segments = if units.is_empty() { Vec::new() } else { vec![Segment { address: 0, units }] };
    Ok(Image { segments, ..Image::default() })
}

/// Everything from the image's lowest address to its highest.
pub fn write(image: &Image) -> Vec<u8> {
    let mut bytes = Vec::new();
    for segment in &image.segments {
        bytes.resize((segment.address - image.segments[0].address) as usize, GAP);
        bytes.extend(segment.units.iter().map(|&unit| unit as u8));
    }
    bytes
}
