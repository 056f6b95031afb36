//! Reads and writes load modules: the files that hold a program's contents of memory.
//!
//! Each format is read into an [`Image`], and assembly source counts as one more format. A file
//! seldom says which processor it is for, so the caller gives an [`Architecture`], which settles
//! what one address holds and how source is assembled. The readers of most formats first give an
//! *image of bytes*, which has one byte at each address. For a processor that addresses words, the
//! bytes are then joined in pairs.

mod coff;
mod contents;
mod dump;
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

use std::collections::BTreeMap;
use std::path::Path;

use flatsat_base::{Error, Result, files, refuse};
use flatsat_cpu_common::Architecture;
pub use flatsat_cpu_common::Segment;

pub use self::contents::{Image, RegisterSetting};
pub use self::format::Format;

/// How a file is to be read.
#[derive(Clone, Debug)]
pub struct ImageOptions {
    /// The processor that the image is for.
    pub architecture: &'static dyn Architecture,
    /// How that processor was chosen, which decides what an error advises.
    pub chosen_by: ChosenBy,
    /// The processors to suggest, if assembly source turns out to be for one of them instead.
    pub alternatives: Vec<&'static dyn Architecture>,
    /// The format, in place of what the file's name and contents say.
    pub format: Option<Format>,
    /// The symbols that are defined before assembly source is read.
    pub defines: BTreeMap<String, i64>,
}

/// What has decided which processor a file is read for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ChosenBy {
    /// The user has named the processor with `--cpu`.
    User,
    /// The user has left out `--cpu`, so the processor is a guess from the file.
    Guess,
    /// The file is being loaded into a memory, whose width and processor decide.
    Memory,
}

impl ImageOptions {
    /// The options for an image of any format, with no symbols defined.
    pub fn new(architecture: &'static dyn Architecture) -> Self {
        Self {
            architecture,
            chosen_by: ChosenBy::User,
            alternatives: Vec::new(),
            format: None,
            defines: BTreeMap::new(),
        }
    }
}

/// Chooses the processor that a file seems to be for. It is the first of `candidates`, unless the
/// file's format or its instructions belong to another of them.
pub fn likely_architecture(
    path: &Path,
    format: Option<Format>,
    candidates: &[&'static dyn Architecture],
) -> Result<&'static dyn Architecture> {
    let Some((&first, others)) = candidates.split_first() else {
        refuse!("there is no kind of processor for {}", path.display());
    };
    if others.is_empty() {
        return Ok(first);
    }
    let format = match format.or_else(|| Format::of_name(path)) {
        Some(format) => Some(format),
        None => Format::of_contents(&files::read_bytes(path)?),
    };
    if format == Some(Format::Asm) {
        let source = source::read(path)?;
        return Ok(source::better_architecture(&source, first, others).unwrap_or(first));
    }
    let Some(processor) = format.and_then(Format::processor) else {
        return Ok(first);
    };
    let named = others.iter().find(|other| other.name() == processor.name);
    Ok(named.copied().unwrap_or(first))
}

/// Reads a load module, or assembles a source file. A file with nothing to load is refused.
pub fn read(path: &Path, options: &ImageOptions) -> Result<Image> {
    let named_format = options.format.or_else(|| Format::of_name(path));
    if named_format == Some(Format::Asm) {
        return Ok(source::assemble(path, options)?.image);
    }
    let bytes = files::read_bytes(path)?;
    let text = || files::decode_text(&bytes);
    let Some(format) = named_format.or_else(|| Format::of_contents(&bytes)) else {
        return Err(records::unrecognised(path, &text()));
    };
    let about_file = |error: Error| error.about(path.display());
    check_format(format, options.architecture, options.chosen_by).map_err(about_file)?;
    let mut image = match format {
        Format::Tld => tld::read(path, &text())?,
        Format::Xtc => xtc::read(path, &text())?,
        Format::Intel => intel::read(path, &text())?,
        Format::Riley => riley::read(path, &text())?,
        Format::Srec => srec::read(path, &text())?,
        Format::Tektronix => tektronix::read(path, &text())?,
        Format::Coff => coff::read(path, &bytes)?,
        Format::Dump => dump::read(path, &text(), options.architecture.unit_bits())?,
        Format::Raw | Format::Asm => raw::read(path, &bytes, options)?,
    };
    if needs_words_converted(format, options.architecture) {
        image = words::from_bytes(image, options.architecture.byte_order()).map_err(about_file)?;
    }
    if image.segments.is_empty() {
        return Err(nothing_to_load(path));
    }
    Ok(image)
}

/// The contents of a file in `format` that holds an image.
pub fn encode(image: &Image, architecture: &dyn Architecture, format: Format) -> Result<Vec<u8>> {
    check_format(format, architecture, ChosenBy::User)?;
    let origin = raw_origin(image, architecture) * (architecture.unit_bits() / 8);
    let image = if needs_words_converted(format, architecture) {
        &words::to_bytes(image, architecture.byte_order())
    } else {
        image
    };
    Ok(match format {
        Format::Intel => intel::write(image).into_bytes(),
        Format::Riley => riley::write(image).into_bytes(),
        Format::Srec => srec::write(image).into_bytes(),
        Format::Tektronix => tektronix::write(image).into_bytes(),
        Format::Tld => tld::write(image).into_bytes(),
        Format::Raw => raw::write(image, origin),
        Format::Xtc | Format::Coff | Format::Dump | Format::Asm => refuse!(
            "a load module is written as intel, riley, srec, tektronix, tld or raw, not as {}",
            format.name()
        ),
    })
}

/// The address at which an image begins when it is written as a raw file.
pub fn raw_origin(image: &Image, architecture: &dyn Architecture) -> u32 {
    match image.segments.first() {
        Some(first) if !architecture.raw_images_start_at_zero() => first.address,
        _ => 0,
    }
}

/// Whether the format counts bytes while the processor counts words.
fn needs_words_converted(format: Format, architecture: &dyn Architecture) -> bool {
    format.counts_bytes() && architecture.unit_bits() == 16
}

/// Refuses a format that belongs to another processor.
fn check_format(
    format: Format,
    architecture: &dyn Architecture,
    chosen_by: ChosenBy,
) -> Result<()> {
    match format.processor() {
        Some(intended) if intended.name != architecture.name() => {
            let subject = format!("the format {}", format.name());
            Err(intended.mismatch(&subject, architecture, chosen_by))
        }
        _ => Ok(()),
    }
}

/// The processor that a format or a source file is meant for.
#[derive(Clone, Copy)]
struct IntendedProcessor {
    name: &'static str,
    unit_bits: u32,
}

impl IntendedProcessor {
    /// The error for reading `subject` as if it were for the `chosen` processor.
    fn mismatch(self, subject: &str, chosen: &dyn Architecture, chosen_by: ChosenBy) -> Error {
        let Self { name, unit_bits } = self;
        let remedy = match chosen_by {
            ChosenBy::User | ChosenBy::Guess => format!("give --cpu {name}"),
            ChosenBy::Memory => format!("load it into a {name}'s memory, of width {unit_bits}"),
        };
        Error::new(format!(
            "{subject} is for a {name}, not a {}; {remedy}",
            chosen.name()
        ))
    }
}

fn nothing_to_load(path: &Path) -> Error {
    Error::new(format!("{} holds nothing to load", path.display()))
}
