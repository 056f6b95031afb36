//! The records of TLD and XTC load modules, which are two text formats for programs of the
//! MIL-STD-1750A processor. Both have one record on each line, in the same layout.
//!
//! A record is `/`, a letter for its type, five columns of address, one of word count, four of
//! checksum, and then the words.

use flatsat_base::{Result, refuse};

use super::records;

/// The number of columns before the words.
const HEADER_COLUMNS: usize = 12;

pub struct Record {
    /// The type of the record, in upper case.
    pub letter: char,
    /// The address of a word. Blank columns count as zeros, here and in the checksum.
    pub address: u32,
    pub checksum: u16,
    pub words: Vec<u16>,
}

/// Reads a record. It gives `None` for a comment, which has one of `comment_letters` and any text.
pub fn parse(text: &str, comment_letters: &str) -> Result<Option<Record>> {
    let Some(rest) = text.strip_prefix('/') else {
        refuse!("a TLD or XTC record starts with `/`")
    };
    // The caller strips comments from the `;` on, so the comment record `/; text` arrives as a lone
    // slash.
    let Some(letter) = rest.chars().next() else {
        return Ok(None);
    };
    let letter = letter.to_ascii_uppercase();
    if comment_letters.contains(letter) {
        return Ok(None);
    }
    let (Some(address), Some(word_count), Some(checksum)) =
        (text.get(2..7), text.get(7..8), text.get(8..HEADER_COLUMNS))
    else {
        refuse!("the record ends before its checksum");
    };
    let expected_length = HEADER_COLUMNS + 4 * records::number(word_count)? as usize;
    if text.len() != expected_length {
        refuse!(
            "the record has {} characters, but its word count calls for {expected_length}",
            text.len()
        );
    }
    let bytes = records::bytes_of(&text[HEADER_COLUMNS..])?;
    let (pairs, _) = bytes.as_chunks();
    let blank_padded_number = |field: &str| records::number(&format!("0{}", field.trim_start()));
    Ok(Some(Record {
        letter,
        address: blank_padded_number(address)?,
        checksum: blank_padded_number(checksum)? as u16,
        words: pairs.iter().copied().map(u16::from_be_bytes).collect(),
    }))
}

/// Folds words into a checksum.
pub fn fold(seed: u16, words: &[u16]) -> u16 {
    words
        .iter()
        .fold(seed, |sum, word| sum.rotate_left(1) ^ word)
}

impl Record {
    /// Refuses the record unless its checksum is `computed`.
    pub fn verify(&self, computed: u16) -> Result<()> {
        if self.checksum != computed {
            refuse!(
                "the checksum is {:04X}, but the record's words give {computed:04X}",
                self.checksum
            );
        }
        Ok(())
    }
}
