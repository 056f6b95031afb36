//! `flatsat asm`: assembles a source file into a load module, a listing and symbols.
//!
//! A *load module* is the assembled program in a format that a loader takes, such as Intel HEX.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use flatsat_base::{Result, files, refuse};
use flatsat_cpu_common::assembler::is_symbol_name;
use flatsat_executive::Environment;
use flatsat_formats::image::{self, Format, source, symbols};

use super::output;
use super::values::{number, source_options};

#[derive(clap::Args)]
pub struct Arguments {
    /// Assembly source in the dialect of A18 for an 1802, or of as1750 for a 1750A
    source: PathBuf,
    /// The processor, such as cdp1802 or mil1750a [default: the one whose instructions the source
    /// has]
    #[arg(long)]
    cpu: Option<String>,
    /// Write the load module here instead of to standard output
    #[arg(short, long = "out", value_name = "FILE")]
    output: Option<PathBuf>,
    /// intel, riley, srec, tektronix, tld or raw [default: by the output's name, or intel for an
    /// 1802 and tektronix for a 1750A]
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

impl Arguments {
    /// The format of the load module, if `--format` or the output's name gives one.
    fn requested_format(&self) -> Option<Format> {
        let suggested = self.output.as_deref().and_then(Format::suggested_by);
        self.format
            .or(suggested.filter(|&format| format != Format::Asm))
    }
}

pub fn run(arguments: &Arguments, environment: &Environment) -> Result<ExitCode> {
    let path = &arguments.source;
    let cpu = arguments.cpu.as_deref();
    let requested_format = arguments.requested_format();
    let mut options = source_options(&environment.kinds, cpu, path, requested_format)?;
    options.defines.extend(arguments.defines.iter().cloned());
    let program = source::assemble(path, &options)?;

    let format = match requested_format {
        Some(format) => format,
        None => options.architecture.default_module_format().parse()?,
    };
    if format == Format::Raw && arguments.output.is_none() {
        refuse!("a raw image is not text; name a file for it with --out");
    }
    let mut origin = image::raw_origin(&program.image, options.architecture);
    let mut contents = program.image.clone();
    // The addresses below a linked program are the linker's choice, and no part of its image.
    if format == Format::Raw && program.is_linked {
        origin = contents.segments.first().map_or(0, |first| first.address);
        for segment in &mut contents.segments {
            segment.address -= origin;
        }
    }
    let module = image::encode(&contents, options.architecture, format)?;
    write_files(&[
        (arguments.output.as_deref(), &module),
        (
            arguments.listing.as_deref(),
            program.listing.to_string().as_bytes(),
        ),
        (
            arguments.symbols.as_deref(),
            symbols::write(&program.image).as_bytes(),
        ),
    ])?;
    if arguments.output.is_none() {
        output::print(&files::decode_text(&module))?;
    }

    if format != Format::Tld && !contents.registers.is_empty() {
        output::log("note: only a tld module keeps the page registers that ASSIGN sets");
    }
    if format == Format::Raw && origin != 0 {
        output::log(format!(
            "note: the raw image does not say that it belongs at {origin:#06X}"
        ));
    }
    Ok(ExitCode::SUCCESS)
}

/// Writes each of the contents that has a path. None is written unless all the paths may be.
fn write_files(outputs: &[(Option<&Path>, &[u8])]) -> Result<()> {
    files::guard::claim_all(outputs.iter().filter_map(|&(path, _)| path))?;
    for &(path, contents) in outputs {
        if let Some(path) = path {
            files::write(path, contents)?;
        }
    }
    Ok(())
}

/// Reads `NAME=VALUE`.
fn definition(text: &str) -> Result<(String, i64), String> {
    let (name, value) = match text.split_once('=') {
        Some((name, value)) if is_symbol_name(name) => (name, value),
        _ => return Err("expected the name of a symbol and its value, such as DEBUG=1".into()),
    };
    let value = match value.strip_prefix('-') {
        Some(digits) => -i64::from(number(digits)?),
        None => i64::from(number(value)?),
    };
    Ok((name.to_ascii_uppercase(), value))
}
