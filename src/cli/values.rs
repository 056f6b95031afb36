//! Values that several commands take: numbers, and the processor that `--cpu` names.

use std::path::Path;

use flatsat_base::{Error, Result};
use flatsat_cpu_common::Architecture;
use flatsat_elements::processor::architectures;
use flatsat_formats::image::{self, Format, ImageOptions};
use flatsat_kernel::Registry;

/// The processor that is assumed if neither `--cpu` nor the file says otherwise.
pub const DEFAULT_CPU: &str = "cdp1802";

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
    let mut all = architectures(kinds);
    all.sort_by_key(|architecture| architecture.name() != DEFAULT_CPU);
    let architecture = match cpu {
        Some(name) => architecture_named(name, &all)?,
        None => image::likely_architecture(path, format, &all)?,
    };
    Ok(ImageOptions {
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
