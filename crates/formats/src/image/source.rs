//! Assembles a source file into an image, and tells which processor a source is for.
//!
//! An *image* is a program's contents of memory, with its symbols. An [`Architecture`] describes
//! one sort of processor, and its assembler's *target* knows that processor's mnemonics.

use std::path::Path;

use flatsat_base::{Error, Result, files, refuse};
use flatsat_cpu_common::Architecture;
use flatsat_cpu_common::assembler::{self, Diagnostic, Listing, Source};

use super::{ChosenBy, Image, ImageOptions, IntendedProcessor, RegisterSetting, nothing_to_load};

/// An assembled source file.
pub struct Program {
    /// The code, data and symbols.
    pub image: Image,
    /// Each line of the source with its address and code.
    pub listing: Listing,
    /// The linker has chosen where the program lies.
    pub is_linked: bool,
}

/// Assembles a source file. A source with nothing to load is refused.
pub fn assemble(path: &Path, options: &ImageOptions) -> Result<Program> {
    let program = assemble_source(&read(path)?, options)?;
    if program.image.segments.is_empty() {
        return Err(nothing_to_load(path));
    }
    Ok(program)
}

pub(super) fn read(path: &Path) -> Result<Source> {
    Ok(Source {
        file: path.to_owned(),
        text: files::read_text(path)?,
    })
}

/// Reads the file that `includer` includes as `name`.
fn read_included(includer: &Path, name: &str) -> Result<Source, String> {
    read(&files::beside(includer, name)).map_err(|error| error.to_string())
}

pub(super) fn assemble_source(source: &Source, options: &ImageOptions) -> Result<Program> {
    let Some(target) = options.architecture.assembler() else {
        refuse!(
            "{} is source, and there is no assembler for a {}",
            source.file.display(),
            options.architecture
        );
    };
    let mut sources = vec![source.file.clone()];
    let mut include = |includer: &Path, name: &str| {
        let included = read_included(includer, name)?;
        sources.push(included.file.clone());
        Ok(included)
    };
    let assembly = assembler::assemble(target, source, &options.defines, &mut include)
        .map_err(|diagnostics| explain_failure(source, diagnostics, options))?;
    let registers = assembly.registers.into_iter();
    Ok(Program {
        image: Image {
            segments: assembly.segments,
            start: assembly.start,
            symbols: assembly.symbols,
            labels: assembly.labels,
            lines: assembly.lines,
            instructions: assembly.instructions,
            sources,
            registers: registers
                .map(|(register, value)| RegisterSetting { register, value })
                .collect(),
            ..Image::default()
        },
        listing: assembly.listing,
        is_linked: assembly.is_linked,
    })
}

/// A source for another processor gets one error that says so, rather than one for each line.
fn explain_failure(source: &Source, diagnostics: Vec<Diagnostic>, options: &ImageOptions) -> Error {
    if let Some(better) = better_architecture(source, options.architecture, &options.alternatives) {
        let intended = IntendedProcessor {
            name: better.name(),
            unit_bits: better.unit_bits(),
        };
        let subject = source.file.display().to_string();
        return intended.mismatch(&subject, options.architecture, options.chosen_by);
    }
    let mut errors = Vec::new();
    for Diagnostic { location, message } in diagnostics {
        errors.push(Error::at(&location.file, location.line, message));
    }
    if options.chosen_by == ChosenBy::Guess {
        errors.push(Error::new(format!(
            "{} was assembled for a {}; if it is for another processor, name that with --cpu",
            source.file.display(),
            options.architecture
        )));
    }
    Error::gather(errors).expect_err("a failed assembly has an error")
}

/// Finds the alternative whose mnemonics fit a source best, if it fits plainly better than
/// `chosen`.
///
/// A mnemonic that no processor knows is a misspelling, and is not counted. A misspelling may also
/// happen to be another processor's mnemonic, so an alternative must leave fewer than half as many
/// lines unknown.
pub(super) fn better_architecture(
    source: &Source,
    chosen: &dyn Architecture,
    alternatives: &[&'static dyn Architecture],
) -> Option<&'static dyn Architecture> {
    let mut operations = assembler::operations(source, &mut read_included);
    operations
        .retain(|name| knows(chosen, name) || alternatives.iter().any(|&other| knows(other, name)));
    let unknown_lines = |architecture: &dyn Architecture| {
        let is_unknown = |name: &&String| !knows(architecture, name);
        operations.iter().filter(is_unknown).count()
    };
    let candidates = alternatives.iter().copied();
    let best = candidates.min_by_key(|&alternative| unknown_lines(alternative))?;
    if 2 * unknown_lines(best) < unknown_lines(chosen) {
        Some(best)
    } else {
        None
    }
}

/// Whether a processor's assembler has an instruction or a directive of this name.
fn knows(architecture: &dyn Architecture, name: &str) -> bool {
    architecture
        .assembler()
        .is_some_and(|target| assembler::is_operation_of(target, name))
}
