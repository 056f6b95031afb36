//! Raw images: dumps of memory, with no addresses.
//!
//! An *image of bytes* is a program's contents of memory with one byte at each address. A *load
//! module* is any other file of a program, such as Intel HEX.

use std::path::Path;

use flatsat_base::{Error, Result, files, refuse};

use super::{Format, Image, ImageOptions, Segment, records};

const MAX_BYTES: usize = 16 << 20;

/// The gaps between segments are filled with what an erased EPROM holds.
const ERASED: u8 = 0xFF;

/// The number of bytes that is enough to recognise a module in a text format.
const SAMPLE_BYTES: usize = 1024;

/// Reads an image of bytes that starts at address 0.
pub fn read(path: &Path, bytes: &[u8], options: &ImageOptions) -> Result<Image> {
    if bytes.len() > MAX_BYTES {
        refuse!(
            "{} is larger than the limit of {} MiB for a raw image",
            path.display(),
            MAX_BYTES >> 20
        );
    }
    // A file that is taken for raw only because of its extension may really be hex. Loading that
    // would make the processor run its text as code.
    if options.format.is_none()
        && let Some(format) = text_format(bytes)
    {
        let message = format!(
            "this is named as a raw image but holds hex; give the format {} or raw",
            format.name()
        );
        return Err(Error::at(path, 1, message));
    }
    if options.architecture.unit_bits() == 16 && bytes.len() % 2 == 1 {
        refuse!(
            "{} ends in half a word, at offset {:#X}",
            path.display(),
            bytes.len() - 1
        );
    }
    let mut image = Image::default();
    if !bytes.is_empty() {
        let units = bytes.iter().map(|&byte| byte.into()).collect();
        image.segments.push(Segment { address: 0, units });
    }
    Ok(image)
}

/// The format that a file has, if it is a module in a text format.
fn text_format(bytes: &[u8]) -> Option<Format> {
    let sample = files::decode_text(&bytes[..bytes.len().min(SAMPLE_BYTES)]);
    let is_text = |character: char| {
        character.is_ascii_graphic() || character.is_whitespace() || character == records::CONTROL_Z
    };
    if !sample.chars().all(is_text) {
        return None;
    }
    Format::of_contents(sample.as_bytes())
}

/// Writes an image of bytes, from the address `origin` to its highest.
pub fn write(image: &Image, origin: u32) -> Vec<u8> {
    let mut bytes = Vec::new();
    for segment in &image.segments {
        bytes.resize((segment.address - origin) as usize, ERASED);
        bytes.extend(segment.units.iter().map(|&unit| unit as u8));
    }
    bytes
}
