//! TLD load modules for the 1750A: physical (`.ldm`) and logical (`.llm`).

use std::collections::BTreeMap;
use std::path::Path;

use flatsat_cpu_common::SegmentBuilder;

use super::ldm::{self, Record};
use super::{Image, PageRegister, records};
use flatsat_base::Result;
use flatsat_base::refuse;

const PAGE_BITS: u32 = 12;
const WORDS_PER_RECORD: usize = 15;
/// The top digit of a word of an `L` record that names a physical page.
const PHYSICAL_ALLOCATION: u16 = 2;

#[derive(Default)]
struct Reader {
    segments: SegmentBuilder,
    image: Image,
    /// By whether they map operands, and by index.
    page_registers: BTreeMap<(bool, u8), u16>,
    /// Of every record so far, for the end record.
    checksums: Vec<u16>,
    /// How many of those came before the first data.
    preamble: Option<usize>,
    has_refused: bool,
    has_ended: bool,
}

pub fn read(path: &Path, text: &str) -> Result<Image> {
    let mut reader = Reader::default();
    let warnings = records::for_each_with_warnings(path, text, |text| {
        let outcome = ldm::parse(text, "EH")
            .and_then(|record| record.map_or(Ok(None), |it| reader.record(&it)));
        reader.has_refused |= outcome.is_err();
        outcome
    })?;
    if !reader.has_ended {
        return Err(records::cut_off(path, text));
    }
    let registers = reader.page_registers.into_iter();
    let page_registers = registers
        .map(|((operand, index), value)| PageRegister {
            operand,
            index,
            value,
        })
        .collect();
    Ok(Image {
        segments: reader.segments.finish(),
        page_registers,
        warnings,
        ..reader.image
    })
}

impl Reader {
    /// Gives a warning where the record deserves one.
    fn record(&mut self, record: &Record) -> Result<Option<String>> {
        let Record {
            letter,
            address,
            ref words,
            ..
        } = *record;
        if self.has_ended {
            refuse!("this record comes after the end record");
        }
        if letter == 'Z' {
            return self.end(words).map(|()| None);
        }
        let mut warning = self.verify(record)?;
        match (letter, words.as_slice()) {
            ('M', _) => records::add(&mut self.segments, address, words)?,
            ('I' | 'O', _) => self.logical_data(letter == 'O', address, words)?,
            ('N' | 'Q', _) => self.set_page_registers(letter == 'Q', address, words)?,
            ('L', _) => self.assign_pages(address, words)?,
            ('A', &[state]) => self.image.address_state = Some(state as u8 & 0xF),
            ('A', _) => refuse!("an address state is one word, not {}", words.len()),
            ('T', _) if address > 0xFFFF => {
                refuse!("the start, {address:#X}, is past address 0xFFFF")
            }
            ('T', _) => self.image.start = Some(address),
            _ => warning = Some(format!("a record of type {letter} has no effect here")),
        }
        Ok(warning)
    }

    fn verify(&mut self, record: &Record) -> Result<Option<String>> {
        let sum_as = |letter| checksum(letter, record.address, &record.words);
        let Some(computed) = sum_as(record.letter) else {
            refuse!("unknown record type `{}`", record.letter.escape_debug());
        };
        let is_first_data = self.preamble.is_none() && "MIO".contains(record.letter);
        if is_first_data {
            self.preamble = Some(self.checksums.len());
        }
        self.checksums.push(record.checksum);
        match record.verify(computed) {
            Err(fault) if is_first_data && sum_as('M') == Some(record.checksum) => {
                Ok(Some(format!(
                    "{fault}; as1750 sums the first record of a logical module as a physical one"
                )))
            }
            outcome => outcome.map(|()| None),
        }
    }

    /// The end record's word shows whether a whole record is missing. as1750 leaves the preamble out of it.
    fn end(&mut self, words: &[u16]) -> Result<()> {
        self.has_ended = true;
        let sums = [0, self.preamble.unwrap_or(0)]
            .map(|skipped| module_checksum(&self.checksums[skipped..]));
        match words {
            [given] if !sums.contains(given) && !self.has_refused => refuse!(
                "the module's checksum is {given:04X}, but its records give {:04X}: one is missing, added or moved",
                sums[0]
            ),
            _ => Ok(()),
        }
    }

    /// The top digit of `address` is the address state.
    fn logical_data(&mut self, operand: bool, address: u32, words: &[u16]) -> Result<()> {
        if (address & 0xFFFF) as usize + words.len() > 0x1_0000 {
            refuse!("the record runs past address 0xFFFF");
        }
        for (logical, &word) in (address..).zip(words) {
            let index = (logical >> PAGE_BITS) as u8;
            // Reset maps only address state 0. An unassigned page of another gets the physical page of its index.
            if index >= 16 {
                self.page_registers
                    .entry((operand, index))
                    .or_insert(index.into());
            }
            let page = self
                .page_registers
                .get(&(operand, index))
                .map_or(index, |&value| value as u8);
            records::add(
                &mut self.segments,
                u32::from(page) << PAGE_BITS | (logical % (1 << PAGE_BITS)),
                &[word],
            )?;
        }
        Ok(())
    }

    fn set_page_registers(&mut self, operand: bool, first: u32, values: &[u16]) -> Result<()> {
        for (index, &value) in (first..).zip(values) {
            let Ok(index) = u8::try_from(index) else {
                refuse!("there is no page register {index:#X}")
            };
            self.page_registers.insert((operand, index), value);
        }
        Ok(())
    }

    /// The digits of `address` are the address state, two zeros, 1 for operands, and the first logical page.
    fn assign_pages(&mut self, address: u32, words: &[u16]) -> Result<()> {
        let (state, bank, first) = (address >> 16, address >> 4 & 0xFFF, address & 0xF);
        if bank > 1 || first as usize + words.len() > 16 {
            refuse!(
                "{address:05X} does not name {} pages of instructions or operands",
                words.len()
            );
        }
        if let Some(word) = words
            .iter()
            .find(|&word| word >> 8 != PHYSICAL_ALLOCATION << 4)
        {
            refuse!("{word:04X} does not assign a physical page; only 2000 to 20FF do");
        }
        let pages: Vec<u16> = words.iter().map(|word| word & 0xFF).collect();
        self.set_page_registers(bank == 1, state << 4 | first, &pages)
    }
}

/// `None` for an unknown letter.
fn checksum(letter: char, address: u32, words: &[u16]) -> Option<u16> {
    let code: u16 = match letter {
        'A' | 'T' => 6,
        'G' => 8,
        'M' | 'I' | 'O' => 9,
        'N' => 10,
        'L' => 10 + (address >> 4 & 1) as u16,
        'Q' => 11,
        'B' | 'C' | 'P' => 14,
        _ => return None,
    };
    let seed = match letter {
        'A' => 2 * code,
        'M' | 'C' | 'T' => ldm::fold((2 * code) ^ address as u16, &[(address >> 16) as u16]),
        _ => (2 * code) ^ address as u16,
    };
    Some(ldm::fold(seed, words))
}

fn module_checksum(checksums: &[u16]) -> u16 {
    checksums
        .split_first()
        .map_or(0, |(first, rest)| ldm::fold(first.rotate_left(1), rest))
}

/// Writes an image of words as a physical module.
pub fn write(image: &Image) -> String {
    let data = image.segments.iter().flat_map(|segment| {
        let addresses = (segment.address..).step_by(WORDS_PER_RECORD);
        addresses
            .zip(segment.units.chunks(WORDS_PER_RECORD))
            .map(|(address, words)| ('M', address, words))
    });
    let (mut text, mut checksums) = (String::new(), Vec::new());
    for (letter, address, words) in data.chain(image.start.map(|start| ('T', start, &[][..]))) {
        let sum = checksum(letter, address, words).expect("M and T have codes");
        let digits: String = words.iter().map(|word| format!("{word:04X}")).collect();
        text += &format!("/{letter}{address:05X}{:X}{sum:04X}{digits}\n", words.len());
        checksums.push(sum);
    }
    format!("{text}/Z     1    {:04X}\n", module_checksum(&checksums))
}
