//! Load modules in every format, and assembly source as one.

mod coff;
mod format;
mod intel;
mod ldm;
mod raw;
mod records;
mod riley;
pub mod source;
mod srec;
pub mod symbols;
mod tektronix;
#[cfg(test)]
mod tests;
mod tld;
mod words;
mod xtc;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

pub use flatsat_cpu_common::Segment;
use flatsat_cpu_common::assembler::Location;
pub use format::Format;

use flatsat_base::refuse;
use flatsat_base::{Error, Result, files};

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
    /// For assembly source, the address of each statement that is code, and how many addresses it takes.
    pub instructions: BTreeMap<u32, u32>,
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

impl std::fmt::Display for Cpu {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(match self {
            Self::Cdp1802 => "cdp1802",
            Self::Mil1750a => "mil1750a",
        })
    }
}

/// The processor that a file seems to be for. It is the 1802 unless the format or the instructions say otherwise.
pub fn likely_cpu(
    path: &Path,
    format: Option<Format>,
    defines: &BTreeMap<String, i64>,
) -> Result<Cpu> {
    let format = match format.or_else(|| Format::of_name(path)) {
        Some(Format::Asm) => return source::likely_cpu(path, defines),
        Some(format) => Some(format),
        None => Format::of_contents(&files::read_bytes(path)?),
    };
    Ok(format.and_then(Format::cpu).unwrap_or_default())
}

/// Reads a load module, or assembles a source file. One with nothing to load is refused.
pub fn read(path: &Path, options: &ImageOptions) -> Result<Image> {
    let (cpu, named) = (
        options.cpu,
        options.format.or_else(|| Format::of_name(path)),
    );
    if named == Some(Format::Asm) {
        return Ok(source::assemble(path, cpu, &options.defines)?.image);
    }
    let bytes = files::read_bytes(path)?;
    let text = || files::decode(&bytes);
    let format = named
        .or_else(|| Format::of_contents(&bytes))
        .ok_or_else(|| records::unrecognised(path, &text()))?;
    check_cpu(format, cpu).map_err(|error| error.about(path.display()))?;
    let image = match format {
        Format::Tld => return tld::read(path, &text())?.unless_empty(path),
        Format::Xtc => return xtc::read(path, &text())?.unless_empty(path),
        Format::Intel => intel::read(path, &text())?,
        Format::Riley => riley::read(path, &text())?,
        Format::Srec => srec::read(path, &text())?,
        Format::Tektronix => tektronix::read(path, &text())?,
        Format::Coff => coff::read(path, &bytes)?,
        Format::Raw | Format::Asm => raw::read(path, &bytes, options)?,
    };
    match cpu {
        Cpu::Cdp1802 => image.unless_empty(path),
        Cpu::Mil1750a => words::from_bytes(image)
            .map_err(|error| error.about(path.display()))?
            .unless_empty(path),
    }
}

fn check_cpu(format: Format, cpu: Cpu) -> Result<()> {
    match format.cpu() {
        Some(own) if own != cpu => {
            Err(wrong_cpu(format!("the format {}", format.name()), own, cpu))
        }
        _ => Ok(()),
    }
}

fn wrong_cpu(subject: String, own: Cpu, chosen: Cpu) -> Error {
    let width = if own == Cpu::Cdp1802 { 8 } else { 16 };
    Error::new(format!(
        "{subject} is for a {own}, not a {chosen}; it needs --cpu {own}, or a memory of width {width}"
    ))
}

impl Image {
    fn unless_empty(self, path: &Path) -> Result<Self> {
        if self.segments.is_empty() {
            Err(nothing_to_load(path))
        } else {
            Ok(self)
        }
    }

    /// Adds a module's symbol. Of several with one name, the first stays.
    fn define(&mut self, name: &str, value: i64, is_label: bool) {
        let name = name.to_ascii_uppercase();
        if !self.symbols.contains_key(&name) {
            self.labels.extend(is_label.then(|| name.clone()));
            self.symbols.insert(name, value);
        }
    }

    /// The file that holds this image, which is for `cpu`, in `format`.
    pub fn encode(&self, cpu: Cpu, format: Format) -> Result<Vec<u8>> {
        check_cpu(format, cpu)?;
        let bytes = if cpu == Cpu::Mil1750a {
            &words::to_bytes(self)
        } else {
            self
        };
        Ok(match format {
            Format::Intel => intel::write(bytes).into_bytes(),
            Format::Riley => riley::write(bytes).into_bytes(),
            Format::Srec => srec::write(bytes).into_bytes(),
            Format::Tektronix => tektronix::write(bytes).into_bytes(),
            Format::Tld => tld::write(self).into_bytes(),
            Format::Raw => raw::write(bytes, self.raw_origin(cpu)),
            Format::Xtc | Format::Coff | Format::Asm => {
                refuse!(
                    "a load module is written as intel, riley, srec, tektronix, tld or raw, not as {}",
                    format.name()
                )
            }
        })
    }

    /// The address of the first byte of this image as a raw file. A 1750A's PROM image starts at 0.
    pub fn raw_origin(&self, cpu: Cpu) -> u32 {
        self.segments
            .first()
            .filter(|_| cpu == Cpu::Cdp1802)
            .map_or(0, |segment| segment.address)
    }

    /// The parts of the segments from `first` to `last` inclusive, once `offset` is added to every address.
    pub fn window(&self, offset: u32, first: u32, last: u32) -> Vec<Segment> {
        let part = |segment: &Segment| {
            let address = u64::from(segment.address) + u64::from(offset);
            let from = address.max(first.into());
            let to = (segment.end() + u64::from(offset)).min(u64::from(last) + 1);
            let units =
                || segment.units[(from - address) as usize..(to - address) as usize].to_vec();
            (from < to).then(|| Segment {
                address: from as u32,
                units: units(),
            })
        };
        self.segments.iter().filter_map(part).collect()
    }

    /// The address of each label.
    pub fn label_addresses(&self) -> BTreeMap<String, u32> {
        let address =
            |name: &String| Some((name.clone(), u32::try_from(*self.symbols.get(name)?).ok()?));
        self.labels.iter().filter_map(address).collect()
    }

    /// The image's bytes in rows of at most `length`, each with its address.
    fn rows(&self, length: usize) -> impl Iterator<Item = (u32, Vec<u8>)> {
        self.segments.iter().flat_map(move |segment| {
            let rows = segment
                .units
                .chunks(length)
                .map(|units| units.iter().map(|&unit| unit as u8).collect());
            (segment.address..).step_by(length).zip(rows)
        })
    }
}

fn nothing_to_load(path: &Path) -> Error {
    Error::new(format!("{} holds nothing to load", path.display()))
}
