//! Values that several commands take: numbers, and the processor that `--cpu` names.

use std::path::Path;

use flatsat_base::{Error, Result};
use flatsat_cpu_common::Architecture;
use flatsat_elements::processor::architectures;
use flatsat_formats::image::{self, ChosenBy, Format, ImageOptions};
use flatsat_kernel::Registry;

/// The processor that is assumed if neither `--cpu` nor the file says otherwise.
const DEFAULT_CPU: &str = "cdp1802";

/// Reads a number in decimal, or in hexadecimal after `0x`.
pub fn number(text: &str) -> Result<u32, String> {
    flatsat_kernel::whole_number(text)
        .ok_or_else(|| "expected a number from 0 to 0xFFFFFFFF, such as 256 or 0x100".into())
}

/// The options with which to read the image at `path`. Its processor is the one among `kinds` that
/// `cpu` names, or else the one that the file seems to be for.
pub fn image_options(
    kinds: &Registry,
    cpu: Option<&str>,
    path: &Path,
    format: Option<Format>,
) -> Result<ImageOptions> {
    options_preferring(DEFAULT_CPU, kinds, cpu, path, format)
}

/// Like [`image_options`], for source that is to be assembled into a module of `output_format`. If
/// that format belongs to one processor, a source that suits several is taken to be for that one.
pub fn source_options(
    kinds: &Registry,
    cpu: Option<&str>,
    path: &Path,
    output_format: Option<Format>,
) -> Result<ImageOptions> {
    let preferred = output_format.and_then(Format::processor_name);
    let preferred = preferred.unwrap_or(DEFAULT_CPU);
    options_preferring(preferred, kinds, cpu, path, Some(Format::Asm))
}

/// `preferred` names the processor to choose if neither `cpu` nor the file decides.
fn options_preferring(
    preferred: &str,
    kinds: &Registry,
    cpu: Option<&str>,
    path: &Path,
    format: Option<Format>,
) -> Result<ImageOptions> {
    let mut all = architectures(kinds);
    all.sort_by_key(|architecture| architecture.name() != preferred);
    let (architecture, chosen_by) = match cpu {
        Some(name) => (architecture_named(name, &all)?, ChosenBy::User),
        None => (
            image::likely_architecture(path, format, &all)?,
            ChosenBy::Guess,
        ),
    };
    Ok(ImageOptions {
        chosen_by,
        alternatives: all,
        format,
        ..ImageOptions::new(architecture)
    })
}

fn architecture_named(
    name: &str,
    all: &[&'static dyn Architecture],
) -> Result<&'static dyn Architecture> {
    match all.iter().find(|architecture| architecture.name() == name) {
        Some(&architecture) => Ok(architecture),
        None => Err(Error::unknown(
            "processor",
            name,
            all.iter().map(|known| known.name()),
        )),
    }
}
