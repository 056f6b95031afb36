//! Linked COFF files of the GNU tools for the 1750A. Their fields are big-endian, and their
//! addresses count bytes and not words.
//!
//! The MIL-STD-1750A is a processor that addresses 16-bit words. This module reads a file into an
//! [`Image`], which is a program's contents of memory with its symbols. The caller then joins the
//! bytes into words.

use std::path::Path;

use flatsat_base::{Error, Result, refuse};
use flatsat_cpu_common::SegmentBuilder;

use super::Image;
use super::contents::SymbolKind;
use super::records::{self, big_endian};

const FILE_HEADER_BYTES: u64 = 20;
const SECTION_HEADER_BYTES: u64 = 40;
const SYMBOL_BYTES: u64 = 18;

/// The flags of dummy, unloaded, uninitialised and comment sections.
const NOT_LOADED: u32 = 0x0001 | 0x0002 | 0x0080 | 0x0200;

/// The storage classes of plain, external and static symbols, and of labels. The other classes are
/// for debuggers.
const NAMED_CLASSES: [u8; 4] = [0, 2, 3, 6];

/// The section number of a symbol that is a constant.
const ABSOLUTE_SECTION: i16 = -1;

/// Names are cut to this length, as overlapping entries of the string table could otherwise add up
/// to any size.
const LONGEST_NAME: usize = 256;

/// Whether a file starts as a COFF file for the 1750A does.
pub fn has_magic(bytes: &[u8]) -> bool {
    matches!(bytes, [0x00, 0xDB | 0xDC, ..])
}

/// Reads a file into an image that has one byte at each address. Only its labels are already
/// converted to word addresses.
pub fn read(path: &Path, bytes: &[u8]) -> Result<Image> {
    let file = File { bytes };
    file.image().map_err(|error| error.about(path.display()))
}

struct File<'a> {
    bytes: &'a [u8],
}

impl<'a> File<'a> {
    /// Some bytes of the file. `meaning` names them in an error.
    fn part(&self, offset: u64, length: u64, meaning: &str) -> Result<&'a [u8]> {
        let size = self.bytes.len() as u64;
        if offset + length > size {
            refuse!(
                "offset {offset:#X}: {meaning} takes {length} bytes, but the file ends at {size:#X}"
            );
        }
        Ok(&self.bytes[offset as usize..(offset + length) as usize])
    }

    fn image(&self) -> Result<Image> {
        if !has_magic(self.bytes) {
            refuse!("offset 0x0: a COFF file for the 1750A starts with 00 DB");
        }
        let header = self.part(0, FILE_HEADER_BYTES, "the file header")?;
        let section_count = u64::from(big_endian(&header[2..4]));
        let symbol_table_offset = u64::from(big_endian(&header[8..12]));
        let symbol_count = u64::from(big_endian(&header[12..16]));
        let optional_length = u64::from(big_endian(&header[16..18]));
        let optional_header =
            self.part(FILE_HEADER_BYTES, optional_length, "the optional header")?;

        let mut segments = SegmentBuilder::default();
        let mut loaded_bytes = 0;
        for index in 0..section_count {
            let offset = FILE_HEADER_BYTES + optional_length + index * SECTION_HEADER_BYTES;
            loaded_bytes += self.load_section(offset, &mut segments)?;
            if loaded_bytes > self.bytes.len() {
                refuse!("offset {offset:#X}: the sections hold more bytes than the file");
            }
        }
        let mut image = Image {
            segments: segments.finish(),
            // These bytes of the optional header are the program's entry point.
            start: optional_header.get(16..20).map(big_endian),
            ..Image::default()
        };
        if symbol_count > 0 {
            self.define_symbols(symbol_table_offset, symbol_count, &mut image)?;
        }
        Ok(image)
    }

    /// Loads the section whose header is at `offset`, and gives the number of bytes loaded.
    fn load_section(&self, offset: u64, segments: &mut SegmentBuilder) -> Result<usize> {
        let header = self.part(offset, SECTION_HEADER_BYTES, "a section header")?;
        let section = format!("section `{}`", name(&header[..8]).escape_debug());
        let address = big_endian(&header[8..12]);
        let size = big_endian(&header[16..20]);
        let contents_offset = big_endian(&header[20..24]);
        let relocation_count = big_endian(&header[32..34]);
        let flags = big_endian(&header[36..40]);
        if contents_offset == 0 || size == 0 || flags & NOT_LOADED != 0 {
            return Ok(0);
        }
        if relocation_count > 0 {
            refuse!("offset {offset:#X}: {section} has relocations; link the file first");
        }
        let bytes = self.part(contents_offset.into(), size.into(), &section)?;
        records::add_bytes(segments, address, bytes)
            .map_err(|error| error.about(format!("offset {offset:#X}: {section}")))?;
        Ok(bytes.len())
    }

    fn define_symbols(&self, table_offset: u64, count: u64, image: &mut Image) -> Result<()> {
        let table = self.part(table_offset, count * SYMBOL_BYTES, "the symbol table")?;
        let string_table = &self.bytes[table_offset as usize + table.len()..];
        let mut index = 0;
        while index < count {
            let offset = table_offset + index * SYMBOL_BYTES;
            let entry = self.part(offset, SYMBOL_BYTES, "a symbol")?;
            let value = big_endian(&entry[8..12]);
            let section = big_endian(&entry[12..14]) as i16;
            let class = entry[16];
            let auxiliary_entries = entry[17];
            index += 1 + u64::from(auxiliary_entries);

            let is_defined = section > 0 || section == ABSOLUTE_SECTION;
            if !is_defined || !NAMED_CLASSES.contains(&class) {
                continue;
            }
            let Some(name) = symbol_name(entry, string_table) else {
                return Err(Error::new(format!(
                    "offset {offset:#X}: the symbol's name is not in the string table"
                )));
            };
            // A name that starts with a dot is that of a section.
            if name.is_empty() || name.starts_with('.') {
                continue;
            }
            if section == ABSOLUTE_SECTION {
                image.define(&name, value.cast_signed().into(), SymbolKind::Constant);
            } else {
                image.define(&name, (value / 2).into(), SymbolKind::Label);
            }
        }
        Ok(())
    }
}

/// A short name lies in the symbol's entry. For a long one, the entry has four zeros and then an
/// offset into the string table.
fn symbol_name(entry: &[u8], string_table: &[u8]) -> Option<String> {
    if entry[..4] != [0; 4] {
        return Some(name(&entry[..8]));
    }
    let text = string_table.get(big_endian(&entry[4..8]) as usize..)?;
    if !text.contains(&0) {
        return None;
    }
    Some(name(text))
}

/// The text up to the first zero.
fn name(bytes: &[u8]) -> String {
    bytes
        .iter()
        .take(LONGEST_NAME)
        .take_while(|&&byte| byte != 0)
        .map(|&byte| char::from(byte))
        .collect()
}
