//! `flatsat asm`: source to a load module, a listing and symbols.

use std::path::PathBuf;
use std::process::ExitCode;

use flatsat_cpu_common::assembler::is_symbol_name;

use super::output;
use super::values::{Cpu, number};
use flatsat_base::refuse;
use flatsat_base::{Result, files};
use flatsat_formats::image::{self, Format, source, symbols};

#[derive(clap::Args)]
pub struct Arguments {
    /// Assembly source in the dialect of A18 for an 1802, or of as1750 for a 1750A
    source: PathBuf,
    /// The processor [default: the one whose instructions the source has]
    #[arg(long, value_enum)]
    cpu: Option<Cpu>,
    /// Write the load module here instead of to standard output
    #[arg(short, long = "out", value_name = "FILE")]
    output: Option<PathBuf>,
    /// intel, riley, srec, tektronix, tld or raw [default: by the output's name, or intel for an 1802 and tektronix
    /// for a 1750A]
    #[arg(long)]
    format: Option<Format>,
    /// Write each line with its address and code
    #[arg(long, value_name = "FILE")]
    listing: Option<PathBuf>,
    /// Write the symbols as EQU lines
    #[arg(long, value_name = "FILE")]
    symbols: Option<PathBuf>,
    /// Define a symbol; may be repeated
    #[arg(short = 'D', long = "define", value_name = "NAME=VALUE", value_parser = definition)]
    defines: Vec<(String, i64)>,
}

pub fn run(arguments: &Arguments) -> Result<ExitCode> {
    let (path, defines) = (
        &arguments.source,
        arguments.defines.iter().cloned().collect(),
    );
    let cpu = arguments
        .cpu
        .map_or_else(|| image::likely_cpu(path, Some(Format::Asm), &defines), Ok)?;
    let program = source::assemble(path, cpu, &defines)?;
    let named = arguments
        .output
        .as_deref()
        .and_then(Format::suggested_by)
        .filter(|&format| format != Format::Asm);
    let format = arguments.format.or(named).unwrap_or(match cpu {
        Cpu::Cdp1802 => Format::Intel,
        Cpu::Mil1750a => Format::Tektronix,
    });
    if format == Format::Raw && arguments.output.is_none() {
        refuse!("a raw image is not text; name a file for it with --out");
    }
    let module = program.image.encode(cpu, format)?;
    let symbols = symbols::write(&program.image);
    let results = [
        (&arguments.output, module.as_slice()),
        (&arguments.listing, program.listing.as_bytes()),
        (&arguments.symbols, symbols.as_bytes()),
    ];
    let results: Vec<_> = results
        .into_iter()
        .filter_map(|(path, bytes)| Some((path.as_deref()?, bytes)))
        .collect();
    files::guard::claim_all(results.iter().map(|&(path, _)| path))?;
    results
        .into_iter()
        .try_for_each(|(path, bytes)| files::write(path, bytes))?;
    if arguments.output.is_none() {
        output::print(&files::decode(&module))?;
    }
    if let (Format::Raw, origin @ 1..) = (format, program.image.raw_origin(cpu)) {
        output::log(format!(
            "note: the raw image does not say that it belongs at {origin:#06X}"
        ));
    }
    Ok(ExitCode::SUCCESS)
}

fn definition(text: &str) -> Result<(String, i64), String> {
    let Some((name, value)) = text
        .split_once('=')
        .filter(|(name, _)| is_symbol_name(name))
    else {
        return Err("expected the name of a symbol and its value, such as DEBUG=1".into());
    };
    let (sign, digits) = value
        .strip_prefix('-')
        .map_or((1, value), |digits| (-1, digits));
    Ok((name.to_ascii_uppercase(), sign * i64::from(number(digits)?)))
}
