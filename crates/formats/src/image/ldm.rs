//! What TLD and XTC modules share: `/`, a letter, 5 columns of address, a word count, a checksum, and the words.

use super::records;
use flatsat_base::Result;
use flatsat_base::refuse;

/// The columns before the words.
const HEADER: usize = 12;

pub struct Record {
    /// In upper case.
    pub letter: char,
    /// In words. Blank columns count as zeros, here and in the checksum.
    pub address: u32,
    pub checksum: u16,
    pub words: Vec<u16>,
}

/// `None` for a record with one of the letters of `comments`, whose text is free.
pub fn parse(text: &str, comments: &str) -> Result<Option<Record>> {
    let Some(rest) = text.strip_prefix('/') else {
        refuse!("a TLD or XTC record starts with `/`")
    };
    // Of the comment `/; text`, only the slash gets here.
    let letter = rest
        .chars()
        .next()
        .map(|letter| letter.to_ascii_uppercase());
    let Some(letter) = letter.filter(|&letter| !comments.contains(letter)) else {
        return Ok(None);
    };
    let (Some(address), Some(count), Some(checksum)) =
        (text.get(2..7), text.get(7..8), text.get(8..HEADER))
    else {
        refuse!("the record ends before its checksum");
    };
    let expected = HEADER + 4 * records::number(count)? as usize;
    if text.len() != expected {
        refuse!(
            "the record has {} characters, but its word count calls for {expected}",
            text.len()
        );
    }
    let padded = |field: &str| records::number(&format!("0{}", field.trim_start()));
    let words = records::bytes_of(&text[HEADER..])?
        .chunks(2)
        .map(|pair| records::big_endian(pair) as u16)
        .collect();
    Ok(Some(Record {
        letter,
        address: padded(address)?,
        checksum: padded(checksum)? as u16,
        words,
    }))
}

/// Folds words into a checksum.
pub fn fold(seed: u16, words: &[u16]) -> u16 {
    words
        .iter()
        .fold(seed, |sum, word| sum.rotate_left(1) ^ word)
}

impl Record {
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
