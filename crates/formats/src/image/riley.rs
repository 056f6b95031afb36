//! The hex of Mike Riley's tools for the 1802.
//!
//! Data is `:AAAA BB BB ...`, with no checksum, and `@AAAA` gives the start address.
//!
//! The 1802 is RCA's 8-bit processor. An *image of bytes* is a program's contents of memory with
//! one byte at each address.

use std::path::Path;

use flatsat_base::{Result, refuse};
use flatsat_cpu_common::SegmentBuilder;

use super::Image;
use super::records::{self, hex_field};

const BYTES_PER_RECORD: usize = 16;

/// Reads an image of bytes.
pub fn read(path: &Path, text: &str) -> Result<Image> {
    let mut segments = SegmentBuilder::default();
    let mut start = None;
    records::for_each(path, text, |record| {
        match record.split_at_checked(1) {
            Some((":", fields)) => load_data(fields, &mut segments)?,
            Some(("@", address)) => start = Some(hex_field(address, 4, "an address")?.into()),
            // The byte order matters only to the linker.
            Some((".", "big" | "little")) => {}
            Some(("{" | "}" | "+" | "^" | "v" | "?" | "/" | "\\", _)) => {
                refuse!("this is a record for the linker; link the file first")
            }
            _ => refuse!("a Riley hex record starts with `:` or `@`"),
        }
        Ok(())
    })?;
    Ok(Image {
        segments: segments.finish(),
        start,
        ..Image::default()
    })
}

fn load_data(fields: &str, segments: &mut SegmentBuilder) -> Result<()> {
    let mut fields = fields.split_whitespace();
    let address = hex_field(fields.next().unwrap_or_default(), 4, "an address")?;
    let units = fields
        .map(|field| hex_field(field, 2, "a byte"))
        .collect::<Result<Vec<_>>>()?;
    if usize::from(address) + units.len() > 0x1_0000 {
        refuse!("the record runs past address 0xFFFF");
    }
    records::add_units(segments, address.into(), &units)
}

/// Writes an image that lies below 64K.
pub fn write(image: &Image) -> String {
    let mut text = String::new();
    for row in image.rows(BYTES_PER_RECORD) {
        text += &format!(":{:04x}", row.address);
        for byte in row.bytes {
            text += &format!(" {byte:02x}");
        }
        text.push('\n');
    }
    if let Some(start) = image.start {
        text += &format!("@{start:04x}\n");
    }
    text
}
