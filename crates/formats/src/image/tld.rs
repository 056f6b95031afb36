//! TLD load modules for the 1750A: physical (`.ldm`) and logical (`.llm`).
//!
//! | Record | Holds |
//! |---|---|
//! | `M` | words at a physical address |
//! | `I`, `O` | instructions or operands at a logical address |
//! | `N`, `Q` | the values of instruction or operand page registers |
//! | `L` | the physical pages for some logical pages |
//! | `A` | the address state in which the program starts |
//! | `T` | the start address |
//! | `Z` | the end, with a checksum of the whole module |
//! | `E`, `H` | comments |
//!
//! A load module is a text file of a program. A *physical* address is one of the memory, and a
//! *logical* one is what the program sees. The MIL-STD-1750A processor maps each logical page of
//! 4,096 words to a physical page by a *page register*. It has 16 such maps, of which the *address
//! state* chooses one, and each has separate registers for instructions and for operands. as1750 is
//! an assembler that writes these modules.

use std::collections::BTreeMap;
use std::path::Path;

use flatsat_base::{Result, refuse};
use flatsat_cpu_common::SegmentBuilder;

use super::ldm::{self, Record};
use super::{Image, RegisterSetting, records};

const PAGE_BITS: u32 = 12;
const PAGES_PER_ADDRESS_STATE: u8 = 16;
const WORDS_PER_RECORD: usize = 15;

/// The top byte of each word of an `L` record that names a physical page.
const PHYSICAL_ALLOCATION: u16 = 0x20;

/// One of the 1750A's two sets of page registers.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum PageSet {
    Instructions,
    Operands,
}

#[derive(Default)]
struct Reader {
    segments: SegmentBuilder,
    start: Option<u32>,
    address_state: Option<u16>,
    /// The page registers, by set and index. The index is 16 times the address state, plus the
    /// page.
    page_registers: BTreeMap<(PageSet, u8), u16>,
    /// The checksum of each record so far, for that of the end record.
    checksums: Vec<u16>,
    /// The number of records before the first data, once that has come.
    preamble_length: Option<usize>,
    /// Whether a record has been refused. The module's checksum is then not checked, as it would
    /// only report the same damage again.
    has_bad_record: bool,
    has_ended: bool,
}

/// Reads an image of words, at physical addresses.
pub fn read(path: &Path, text: &str) -> Result<Image> {
    let mut reader = Reader::default();
    let warnings = records::for_each_with_warnings(path, text, |line| {
        let result = reader.line(line);
        reader.has_bad_record |= result.is_err();
        result
    })?;
    if !reader.has_ended {
        return Err(records::cut_off(path, text));
    }
    Ok(Image {
        registers: reader.register_settings(),
        segments: reader.segments.finish(),
        start: reader.start,
        warnings,
        ..Image::default()
    })
}

impl Reader {
    /// Reads one record, and gives a warning if the record deserves one.
    fn line(&mut self, text: &str) -> Result<Option<String>> {
        let comment_letters = "EH";
        let Some(record) = ldm::parse(text, comment_letters)? else {
            return Ok(None);
        };
        if self.has_ended {
            refuse!("this record comes after the end record");
        }
        let address = record.address;
        let words = record.words.as_slice();
        if record.letter == 'Z' {
            self.end(words)?;
            return Ok(None);
        }
        let mut warning = self.verify(&record)?;
        match record.letter {
            'M' => records::add_units(&mut self.segments, address, words)?,
            'I' => self.logical_data(PageSet::Instructions, address, words)?,
            'O' => self.logical_data(PageSet::Operands, address, words)?,
            'N' => self.set_page_registers(PageSet::Instructions, address, words)?,
            'Q' => self.set_page_registers(PageSet::Operands, address, words)?,
            'L' => self.assign_pages(address, words)?,
            'A' => match words {
                [state] => self.address_state = Some(state & 0xF),
                _ => refuse!("an address state is one word, not {}", words.len()),
            },
            'T' if address > 0xFFFF => refuse!("the start, {address:#X}, is past address 0xFFFF"),
            'T' => self.start = Some(address),
            letter => warning = Some(format!("a record of type {letter} has no effect here")),
        }
        Ok(warning)
    }

    fn register_settings(&self) -> Vec<RegisterSetting> {
        let mut settings = Vec::new();
        for (&(set, index), &value) in &self.page_registers {
            let table = match set {
                PageSet::Instructions => "instruction_pages",
                PageSet::Operands => "operand_pages",
            };
            settings.push(RegisterSetting {
                register: format!("{table}[{index}]"),
                value: value.into(),
            });
        }
        // The address state is the low four bits of the status word.
        if let Some(state) = self.address_state {
            settings.push(RegisterSetting {
                register: "sw".into(),
                value: state.into(),
            });
        }
        settings
    }

    /// Refuses a wrong checksum, unless it is a known slip of as1750, for which it gives a warning.
    fn verify(&mut self, record: &Record) -> Result<Option<String>> {
        let checksum_as = |letter| checksum(letter, record.address, &record.words);
        let Some(computed) = checksum_as(record.letter) else {
            refuse!("unknown record type `{}`", record.letter.escape_debug());
        };
        let is_first_data = self.preamble_length.is_none() && "MIO".contains(record.letter);
        if is_first_data {
            self.preamble_length = Some(self.checksums.len());
        }
        self.checksums.push(record.checksum);
        let Err(fault) = record.verify(computed) else {
            return Ok(None);
        };
        if is_first_data && checksum_as('M') == Some(record.checksum) {
            return Ok(Some(format!(
                "{fault}; as1750 sums the first record of a logical module as a physical one"
            )));
        }
        Err(fault)
    }

    /// The end record's word shows whether a whole record is missing.
    fn end(&mut self, words: &[u16]) -> Result<()> {
        self.has_ended = true;
        let of_all = module_checksum(&self.checksums);
        // as1750 leaves the records before the first data out of its sum.
        let without_preamble =
            module_checksum(&self.checksums[self.preamble_length.unwrap_or(0)..]);
        if let &[stated] = words
            && ![of_all, without_preamble].contains(&stated)
            && !self.has_bad_record
        {
            refuse!(
                "the module's checksum is {stated:04X}, but its records give {of_all:04X}: one is \
                 missing, added or moved"
            );
        }
        Ok(())
    }

    /// Loads words through the page registers. The top digit of `address` is the address state.
    fn logical_data(&mut self, set: PageSet, address: u32, words: &[u16]) -> Result<()> {
        if (address & 0xFFFF) as usize + words.len() > 0x1_0000 {
            refuse!("the record runs past address 0xFFFF");
        }
        for (logical, &word) in (address..).zip(words) {
            let index = (logical >> PAGE_BITS) as u8;
            // A reset maps only address state 0. In any other state, a page that has not been
            // assigned is given the physical page that has its index.
            if index >= PAGES_PER_ADDRESS_STATE {
                self.page_registers
                    .entry((set, index))
                    .or_insert(index.into());
            }
            // The low byte of a page register is the physical page.
            let physical_page = match self.page_registers.get(&(set, index)) {
                Some(&register) => register as u8,
                None => index,
            };
            let offset = logical % (1 << PAGE_BITS);
            let physical = u32::from(physical_page) << PAGE_BITS | offset;
            records::add_units(&mut self.segments, physical, &[word])?;
        }
        Ok(())
    }

    fn set_page_registers(&mut self, set: PageSet, first: u32, values: &[u16]) -> Result<()> {
        for (index, &value) in (first..).zip(values) {
            let Ok(index) = u8::try_from(index) else {
                refuse!("there is no page register {index:#X}")
            };
            self.page_registers.insert((set, index), value);
        }
        Ok(())
    }

    /// The five hexadecimal digits of `address` are the address state, two zeros, the bank (0 for
    /// instructions or 1 for operands), and the first logical page.
    fn assign_pages(&mut self, address: u32, words: &[u16]) -> Result<()> {
        let state = address >> 16;
        let bank = address >> 4 & 0xFFF;
        let first = address & 0xF;
        if bank > 1 || first as usize + words.len() > PAGES_PER_ADDRESS_STATE.into() {
            refuse!(
                "{address:05X} does not name {} pages of instructions or operands",
                words.len()
            );
        }
        if let Some(word) = words.iter().find(|&word| word >> 8 != PHYSICAL_ALLOCATION) {
            refuse!("{word:04X} does not assign a physical page; only 2000 to 20FF do");
        }
        let pages: Vec<u16> = words.iter().map(|word| word & 0xFF).collect();
        let set = if bank == 1 {
            PageSet::Operands
        } else {
            PageSet::Instructions
        };
        self.set_page_registers(set, state << 4 | first, &pages)
    }
}

/// The checksum of a record, or `None` for an unknown letter. Each letter has a code that seeds it.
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

/// The letter and the address of the record that sets a register such as `operand_pages[3]`.
fn page_register_record(register: &str) -> Option<(char, u32)> {
    let (table, index) = register.strip_suffix(']')?.split_once('[')?;
    let letter = match table {
        "instruction_pages" => 'N',
        "operand_pages" => 'Q',
        _ => return None,
    };
    Some((letter, index.parse().ok()?))
}

fn module_checksum(checksums: &[u16]) -> u16 {
    match checksums.split_first() {
        Some((first, rest)) => ldm::fold(first.rotate_left(1), rest),
        None => 0,
    }
}

/// Writes an image of words as a physical module.
pub fn write(image: &Image) -> String {
    let mut text = String::new();
    let mut checksums = Vec::new();
    let mut add_record = |letter: char, address: u32, words: &[u16]| {
        let sum = checksum(letter, address, words).expect("these records have codes");
        let digits: String = words.iter().map(|word| format!("{word:04X}")).collect();
        text += &format!("/{letter}{address:05X}{:X}{sum:04X}{digits}\n", words.len());
        checksums.push(sum);
    };
    for segment in &image.segments {
        let addresses = (segment.address..).step_by(WORDS_PER_RECORD);
        for (address, words) in addresses.zip(segment.units.chunks(WORDS_PER_RECORD)) {
            add_record('M', address, words);
        }
    }
    for setting in &image.registers {
        if let Some((letter, index)) = page_register_record(&setting.register) {
            add_record(letter, index, &[setting.value as u16]);
        }
    }
    if let Some(start) = image.start {
        add_record('T', start, &[]);
    }
    format!("{text}/Z     1    {:04X}\n", module_checksum(&checksums))
}
