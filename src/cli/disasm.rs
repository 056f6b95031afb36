//! `flatsat disasm`: prints a load module as assembly source.
//!
//! A *load module* is a file that holds a program, such as Intel HEX. The *image* is its contents.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::process::ExitCode;

use flatsat_base::{Result, refuse};
use flatsat_cpu_common::disassembler::disassemble;
use flatsat_executive::Environment;
use flatsat_formats::image::{self, Format, Image, Segment, symbols};

use super::output;
use super::values::{image_options, number};

#[derive(clap::Args)]
pub struct Arguments {
    /// A load module, or assembly source
    image: PathBuf,
    /// The processor, such as cdp1802 or mil1750a [default: the one that the format or the source
    /// is for, or cdp1802]
    #[arg(long)]
    cpu: Option<String>,
    /// intel, riley, srec, tektronix, tld, xtc, coff, dump, raw or asm [default: by the file's name and
    /// contents]
    #[arg(long)]
    format: Option<Format>,
    /// Where the image's address 0 lies in memory
    #[arg(long, value_name = "ADDRESS", value_parser = number, default_value = "0")]
    at: u32,
    /// The first address to show
    #[arg(long, value_name = "ADDRESS", value_parser = number, default_value = "0")]
    from: u32,
    /// The last address to show [default: the image's last]
    #[arg(long, value_name = "ADDRESS", value_parser = number)]
    to: Option<u32>,
    /// Take labels from a file of `NAME EQU VALUE` lines, such as `asm --symbols` writes
    #[arg(long, value_name = "FILE")]
    symbols: Option<PathBuf>,
}

pub fn run(arguments: &Arguments, environment: &Environment) -> Result<ExitCode> {
    let cpu = arguments.cpu.as_deref();
    let options = image_options(&environment.kinds, cpu, &arguments.image, arguments.format)?;
    let image = image::read(&arguments.image, &options)?;
    for warning in &image.warnings {
        output::warn(warning);
    }
    let architecture = options.architecture;
    let last_address = architecture.last_address();
    let segments = chosen_segments(arguments, &image, last_address)?;

    let in_memory = |image_address: u32| match image_address.checked_add(arguments.at) {
        Some(address) if address <= last_address => Some(address),
        _ => None,
    };
    let mut labels = BTreeMap::new();
    if let Some(file) = &arguments.symbols {
        labels = symbols::read(file, architecture)?.label_addresses();
    } else {
        for (name, image_address) in image.label_addresses() {
            if let Some(address) = in_memory(image_address) {
                labels.insert(name, address);
            }
        }
    }
    let start = image.start.and_then(in_memory);
    output::print(&disassemble(architecture, &segments, &labels, start))?;
    Ok(ExitCode::SUCCESS)
}

/// The part of the image that is to be shown, at its addresses in memory.
fn chosen_segments(
    arguments: &Arguments,
    image: &Image,
    last_address: u32,
) -> Result<Vec<Segment>> {
    let offset = u64::from(arguments.at);
    let first = u64::from(image.segments[0].address) + offset;
    let last = image.segments[image.segments.len() - 1].end() - 1 + offset;
    let extent = format!(
        "{} spans {first:#06X} to {last:#06X}",
        arguments.image.display()
    );
    let last_shown = match arguments.to {
        Some(to) => last.min(to.into()),
        None => last,
    };
    if last_shown > last_address.into() {
        refuse!("{extent}, past the last address; choose a part with --to {last_address:#06X}");
    }
    let segments = image.window(arguments.at, arguments.from, last_shown as u32);
    if segments.is_empty() {
        refuse!("{extent}, and has nothing between --from and --to");
    }
    Ok(segments)
}
