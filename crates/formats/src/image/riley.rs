//! The hex of Mike Riley's 1802 tools: `:AAAA BB BB ...` with no checksum, and `@AAAA` for the start.

use std::path::Path;

use flatsat_cpu_common::SegmentBuilder;

use super::Image;
use super::records::{self, hex_field};
use flatsat_base::Result;
use flatsat_base::refuse;

const BYTES_PER_RECORD: usize = 16;

pub fn read(path: &Path, text: &str) -> Result<Image> {
    let mut segments = SegmentBuilder::default();
    let mut start = None;
    records::for_each(path, text, |record| {
        match record.split_at_checked(1) {
            Some((":", fields)) => data(fields, &mut segments)?,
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

fn data(fields: &str, segments: &mut SegmentBuilder) -> Result<()> {
    let mut fields = fields.split_whitespace();
    let address = hex_field(fields.next().unwrap_or_default(), 4, "an address")?;
    let units = fields
        .map(|field| hex_field(field, 2, "a byte"))
        .collect::<Result<Vec<_>>>()?;
    if usize::from(address) + units.len() > 0x1_0000 {
        refuse!("the record runs past address 0xFFFF");
    }
    records::add(segments, address.into(), &units)
}

/// Writes an image that lies below 64K.
pub fn write(image: &Image) -> String {
    let data = image.rows(BYTES_PER_RECORD).map(|(address, bytes)| {
        format!(
            ":{address:04x}{}\n",
            bytes
                .iter()
                .map(|byte| format!(" {byte:02x}"))
                .collect::<String>()
        )
    });
    data.chain(image.start.map(|start| format!("@{start:04x}\n")))
        .collect()
}
