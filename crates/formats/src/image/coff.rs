//! Linked COFF files of the GNU tools for the 1750A. They are big-endian, and count bytes.

use std::path::Path;

use flatsat_cpu_common::SegmentBuilder;

use super::Image;
use super::records::{self, big_endian};
use flatsat_base::refuse;
use flatsat_base::{Error, Result};

const FILE_HEADER: u64 = 20;
const SECTION_HEADER: u64 = 40;
const SYMBOL: u64 = 18;

/// The flags of dummy, unloaded, uninitialised and comment sections.
const NOT_LOADED: u32 = 0x0001 | 0x0002 | 0x0080 | 0x0200;
/// The storage classes of plain, external and static symbols and of labels. The others are for debuggers.
const NAMED_CLASSES: [u8; 4] = [0, 2, 3, 6];
/// The section number of a symbol that is a constant.
const ABSOLUTE: i16 = -1;
/// Bounds what overlapping entries of the string table can add up to.
const LONGEST_NAME: usize = 256;

pub fn has_magic(bytes: &[u8]) -> bool {
    matches!(bytes, [0x00, 0xDB | 0xDC, ..])
}

/// An image of bytes, whose labels are word addresses.
pub fn read(path: &Path, bytes: &[u8]) -> Result<Image> {
    File(bytes)
        .image()
        .map_err(|error| error.about(path.display()))
}

struct File<'a>(&'a [u8]);

impl<'a> File<'a> {
    fn part(&self, offset: u64, length: u64, what: &str) -> Result<&'a [u8]> {
        let size = self.0.len() as u64;
        if offset + length > size {
            refuse!(
                "offset {offset:#X}: {what} takes {length} bytes, but the file ends at {size:#X}"
            );
        }
        Ok(&self.0[offset as usize..(offset + length) as usize])
    }

    fn image(&self) -> Result<Image> {
        if !has_magic(self.0) {
            refuse!("offset 0x0: a COFF file for the 1750A starts with 00 DB");
        }
        let header = self.part(0, FILE_HEADER, "the file header")?;
        let field = |range: std::ops::Range<usize>| u64::from(big_endian(&header[range]));
        let (sections, symbol_table, symbols, optional_length) =
            (field(2..4), field(8..12), field(12..16), field(16..18));
        let optional_header = self.part(FILE_HEADER, optional_length, "the optional header")?;
        let mut segments = SegmentBuilder::default();
        let mut loaded = 0;
        for index in 0..sections {
            let offset = FILE_HEADER + optional_length + index * SECTION_HEADER;
            loaded += self.section(offset, &mut segments)?;
            if loaded > self.0.len() {
                refuse!("offset {offset:#X}: the sections hold more bytes than the file");
            }
        }
        let start = optional_header.get(16..20).map(big_endian);
        let mut image = Image {
            segments: segments.finish(),
            start,
            ..Image::default()
        };
        if symbols > 0 {
            self.symbols(symbol_table, symbols, &mut image)?;
        }
        Ok(image)
    }

    /// Loads the section whose header is at `offset`, and gives the number of bytes loaded.
    fn section(&self, offset: u64, segments: &mut SegmentBuilder) -> Result<usize> {
        let header = self.part(offset, SECTION_HEADER, "a section header")?;
        let [address, size, contents, flags] =
            [8, 16, 20, 36].map(|at| big_endian(&header[at..at + 4]));
        let section = format!("section `{}`", name(&header[..8]).escape_debug());
        if contents == 0 || size == 0 || flags & NOT_LOADED != 0 {
            return Ok(0);
        }
        if big_endian(&header[32..34]) > 0 {
            refuse!("offset {offset:#X}: {section} has relocations; link the file first");
        }
        let bytes = self.part(contents.into(), size.into(), &section)?;
        records::add_bytes(segments, address, bytes)
            .map_err(|error| error.about(format!("offset {offset:#X}: {section}")))?;
        Ok(bytes.len())
    }

    fn symbols(&self, offset: u64, count: u64, image: &mut Image) -> Result<()> {
        let table = self.part(offset, count * SYMBOL, "the symbol table")?;
        let strings = &self.0[offset as usize + table.len()..];
        let mut entries = table
            .chunks(SYMBOL as usize)
            .zip((offset..).step_by(SYMBOL as usize));
        while let Some((entry, offset)) = entries.next() {
            let (value, section) = (big_endian(&entry[8..12]), big_endian(&entry[12..14]) as i16);
            let (class, auxiliaries) = (entry[16], entry[17]);
            entries.by_ref().take(auxiliaries.into()).for_each(drop);
            if !NAMED_CLASSES.contains(&class) || (section <= 0 && section != ABSOLUTE) {
                continue;
            }
            let text = match entry {
                [0, 0, 0, 0, ..] => strings
                    .get(big_endian(&entry[4..8]) as usize..)
                    .filter(|text| text.contains(&0)),
                _ => Some(&entry[..8]),
            };
            let outside = || {
                Error::new(format!(
                    "offset {offset:#X}: the symbol's name is not in the string table"
                ))
            };
            match name(text.ok_or_else(outside)?) {
                name if name.is_empty() || name.starts_with('.') => {}
                name if section == ABSOLUTE => {
                    image.define(&name, value.cast_signed().into(), false)
                }
                name => image.define(&name, (value / 2).into(), true),
            }
        }
        Ok(())
    }
}

fn name(bytes: &[u8]) -> String {
    bytes
        .iter()
        .take(LONGEST_NAME)
        .take_while(|&&byte| byte != 0)
        .map(|&byte| char::from(byte))
        .collect()
}
