//! `flatsat disasm`: a load module as source.

use std::path::PathBuf;
use std::process::ExitCode;

use super::output;
use super::values::{Cpu, number};
use flatsat_base::Result;
use flatsat_base::refuse;
use flatsat_formats::image::{self, Format, ImageOptions, symbols};

const LAST_ADDRESS: u32 = 0xFFFF;

#[derive(clap::Args)]
pub struct Arguments {
    /// A load module, or assembly source
    image: PathBuf,
    /// The processor [default: the one that the format or the source is for, or cdp1802]
    #[arg(long, value_enum)]
    cpu: Option<Cpu>,
    /// intel, riley, srec, tektronix, tld, xtc, coff, raw or asm [default: by the file's name and contents]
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
    /// Take labels from a file that `asm --symbols` wrote
    #[arg(long, value_name = "FILE")]
    symbols: Option<PathBuf>,
}

pub fn run(arguments: &Arguments) -> Result<ExitCode> {
    let Arguments {
        image: path,
        format,
        at,
        from,
        to,
        ..
    } = arguments;
    let cpu = arguments
        .cpu
        .map_or_else(|| image::likely_cpu(path, *format, &Default::default()), Ok)?;
    let image = image::read(
        path,
        &ImageOptions {
            cpu,
            format: *format,
            ..ImageOptions::default()
        },
    )?;
    image.warnings.iter().for_each(output::warn);
    let first = u64::from(image.segments[0].address) + u64::from(*at);
    let last = image.segments[image.segments.len() - 1].end() - 1 + u64::from(*at);
    let extent = format!("{} spans {first:#06X} to {last:#06X}", path.display());
    if last.min(to.map_or(u64::MAX, u64::from)) > LAST_ADDRESS.into() {
        refuse!("{extent}, past the last address; choose a part with --to {LAST_ADDRESS:#06X}");
    }
    let segments = image.window(*at, *from, to.unwrap_or(LAST_ADDRESS));
    if segments.is_empty() {
        refuse!("{extent}, and has nothing between --from and --to");
    }
    let moved = |address: u32| {
        address
            .checked_add(*at)
            .filter(|&address| address <= LAST_ADDRESS)
    };
    let own_labels = image.label_addresses().into_iter();
    let mut labels = own_labels
        .filter_map(|(name, address)| Some((name, moved(address)?)))
        .collect();
    if let Some(file) = &arguments.symbols {
        labels = symbols::read(file, cpu)?.label_addresses();
    }
    let disassemble = match cpu {
        Cpu::Cdp1802 => flatsat_cdp1802::disassembler::disassemble,
        Cpu::Mil1750a => flatsat_mil1750a::disassembler::disassemble,
    };
    output::print(&disassemble(
        &segments,
        &labels,
        image.start.and_then(moved),
    ))?;
    Ok(ExitCode::SUCCESS)
}
