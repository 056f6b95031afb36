//! XTC load modules for the 1750A, which address 64K words.
//!
//! Records `I` and `O` hold instructions and operands, `T` the start address, `C` a comment, and
//! `Z` ends the module. The others set memory protection.
//!
//! A load module is a text file of a program, with one record on each line, and the MIL-STD-1750A
//! is a processor that addresses 16-bit words. `ldm` parses the records, whose layout XTC shares
//! with the format TLD.

use std::path::Path;

use flatsat_base::{Result, refuse};
use flatsat_cpu_common::SegmentBuilder;

use super::ldm::{self, Record};
use super::{Image, records};

/// A letter's code in the checksum is its position here.
const LETTERS: &str = "IOEWDPTCZ";

const COMMENT_LETTER: &str = "C";

#[derive(Default)]
struct Reader {
    segments: SegmentBuilder,
    start: Option<u32>,
    asks_for_protection: bool,
    has_ended: bool,
}

/// Reads an image of words.
pub fn read(path: &Path, text: &str) -> Result<Image> {
    let mut reader = Reader::default();
    records::for_each(path, text, |line| match ldm::parse(line, COMMENT_LETTER)? {
        Some(record) => reader.record(&record),
        None => Ok(()),
    })?;
    if !reader.has_ended {
        return Err(records::cut_off(path, text));
    }
    let mut warnings = Vec::new();
    if reader.asks_for_protection {
        let file = path.display();
        warnings.push(format!(
            "{file}: the module's memory protection is not applied"
        ));
    }
    Ok(Image {
        segments: reader.segments.finish(),
        start: reader.start,
        warnings,
        ..Image::default()
    })
}

impl Reader {
    fn record(&mut self, record: &Record) -> Result<()> {
        let Record {
            letter,
            address,
            ref words,
            ..
        } = *record;
        let Some(code) = LETTERS.find(letter) else {
            refuse!("unknown record type `{}`", letter.escape_debug())
        };
        // The checksum starts from the letter's code. Only `I`, `O` and `T` mix in their address.
        let seed = if "IOT".contains(letter) {
            (2 * code as u16) ^ address as u16
        } else {
            code as u16
        };
        record.verify(ldm::fold(seed, words))?;
        match letter {
            _ if self.has_ended => refuse!("this record comes after the end record"),
            _ if address as usize + words.len().max(1) > 0x1_0000 => {
                refuse!("the record runs past address 0xFFFF")
            }
            'I' | 'O' => records::add_units(&mut self.segments, address, words)?,
            'T' => self.start = Some(address),
            'Z' => self.has_ended = true,
            _ => self.asks_for_protection |= words.iter().any(|&word| word != 0),
        }
        Ok(())
    }
}
