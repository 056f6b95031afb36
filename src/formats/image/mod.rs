//! Load modules: Intel HEX, Riley hex, raw dumps, and assembly source.

mod intel;
mod raw;
mod records;
mod riley;
pub mod source;
pub mod symbols;
#[cfg(test)]
mod tests;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::str::FromStr;

pub use flatsat_cpu_common::Segment;
use flatsat_cpu_common::assembler::Location;

use crate::error::refuse;
use crate::{Error, Result, files};

/// The contents of a load module.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Image {
    /// By ascending address; none touches another.
    pub segments: Vec<Segment>,
    pub start: Option<u32>,
    /// Names are in upper case.
    pub symbols: BTreeMap<String, i64>,
    /// Those of the symbols that mark a place in the program.
    pub labels: BTreeSet<String>,
    /// For assembly source, the line behind the first address of each statement.
    pub lines: BTreeMap<u32, Location>,
    /// For assembly source, the file and every one that it includes.
    pub sources: Vec<PathBuf>,
    pub page_registers: Vec<PageRegister>,
    /// The address state in which a 1750A starts.
    pub address_state: Option<u8>,
    /// Faults that did not stop the reading, each with its place. Whoever loads the image shows them.
    pub warnings: Vec<String>,
}

/// The processor that a module is for, which settles the dialect of source and what one address holds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Cpu {
    /// RCA CDP1802
    #[default]
    Cdp1802,
    /// MIL-STD-1750A
    Mil1750a,
}

/// A 1750A page register that a module sets.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PageRegister {
    /// It maps operands, not instructions.
    pub operand: bool,
    /// The address state times 16, plus the logical page.
    pub index: u8,
    pub value: u16,
}

#[derive(Clone, Debug, Default)]
pub struct ImageOptions {
    pub cpu: Cpu,
    /// Overrides what the file's name and contents say.
    pub format: Option<Format>,
    /// Symbols that assembly source finds already defined.
    pub defines: BTreeMap<String, i64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Intel,
    Riley,
    Raw,
    Asm,
}

impl Format {
    const NAMES: [(&str, Self); 4] =
        [("intel", Self::Intel), ("riley", Self::Riley), ("raw", Self::Raw), ("asm", Self::Asm)];

    /// The format that a file's name settles. The two kinds of hex share theirs.
    pub fn of_name(path: &Path) -> Option<Self> {
        match path.extension()?.to_str()?.to_ascii_lowercase().as_str() {
            "asm" | "a18" => Some(Self::Asm),
            "bin" | "rom" => Some(Self::Raw),
            _ => None,
        }
    }
}

impl FromStr for Format {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let found = Self::NAMES.into_iter().find(|(known, _)| known.eq_ignore_ascii_case(name));
        found.map(|(_, format)| format).ok_or_else(|| Error::unknown("format", name, Self::NAMES.map(|(name, _)| name)))
    }
}

/// Reads a load module, or assembles a source file. One with nothing to load is refused.
pub fn read(path: &Path, options: &ImageOptions) -> Result<Image> {
    let format = options.format.or_else(|| Format::of_name(path));
    if format == Some(Format::Asm) {
        return Ok(source::assemble(path, options.cpu, &options.defines)?.image);
    }
    let bytes = files::read_bytes(path)?;
    let image = if format == Some(Format::Raw) {
        raw::read(path, &bytes, options.format.is_some())?
    } else {
        let text = files::decode(&bytes);
        match format.or_else(|| records::format_of(&text)) {
            Some(Format::Riley) => riley::read(path, &text)?,
            Some(_) => intel::read(path, &text)?,
            None => return Err(records::unrecognised(path, &text)),
        }
    };
    image.unless_empty(path)
}

impl Image {
    fn unless_empty(self, path: &Path) -> Result<Self> {
        if self.segments.is_empty() { Err(nothing_to_load(path)) } else { Ok(self) }
    }

    /// The file that holds this image of bytes in `format`.
    pub fn encode(&self, format: Format) -> Result<Vec<u8>> {
        Ok(match format {
            Format::Intel => intel::write(self).into_bytes(),
            Format::Riley => riley::write(self).into_bytes(),
            Format::Raw => raw::write(self),
            Format::Asm => refuse!("a load module is written as intel, riley or raw, not as asm"),
        })
    }

    /// The parts of the segments from `first` to `last` inclusive, once `offset` is added to every address.
    pub fn window(&self, offset: u32, first: u32, last: u32) -> Vec<Segment> {
        let part = |segment: &Segment| {
            let address = u64::from(segment.address) + u64::from(offset);
            let from = address.max(first.into());
            let to = (segment.end() + u64::from(offset)).min(u64::from(last) + 1);
            let units = || segment.units[(from - address) as usize..(to - address) as usize].to_vec();
            (from < to).then(|| Segment { address: from as u32, units: units() })
        };
        self.segments.iter().filter_map(part).collect()
    }

    /// The address of each label.
    pub fn label_addresses(&self) -> BTreeMap<String, u32> {
        let address = |name: &String| Some((name.clone(), u32::try_from(*self.symbols.get(name)?).ok()?));
        self.labels.iter().filter_map(address).collect()
    }

    /// The image's bytes in rows of at most `length`, each with its address.
    fn rows(&self, length: usize) -> impl Iterator<Item = (u32, Vec<u8>)> {
        self.segments.iter().flat_map(move |segment| {
            let rows = segment.units.chunks(length).map(|units| units.iter().map(|&unit| unit as u8).collect());
            (segment.address..).step_by(length).zip(rows)
        })
    }
}

fn nothing_to_load(path: &Path) -> Error {
    Error::new(format!("{} holds nothing to load", path.display()))
}
