//! `flatsat telemetry`: decodes a file of space packets, or compares two.

use std::io::{ErrorKind, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use super::{dictionary, output};
use flatsat_base::Result;
use flatsat_base::refuse;
use flatsat_formats::packets::apid;
use flatsat_formats::xtce::reading::{Format, Lister, Reading};
use flatsat_ground::comparison::{Tolerance, compare};

/// Bytes of output that are written at a time.
const BATCH: usize = 1 << 16;

#[derive(clap::Args)]
pub struct Arguments {
    /// CCSDS space packets, back to back
    file: PathBuf,
    /// A file of XTCE, or a craft
    #[arg(long, visible_alias = "xtce", alias = "craft", value_name = "FILE")]
    dictionary: PathBuf,
    /// The container that packets start with [default: it is found]
    #[arg(long, value_name = "NAME")]
    root: Option<String>,
    /// Bytes before each packet that belong to the file
    #[arg(long, value_name = "N", default_value_t = 0)]
    prefix: u16,
    /// Print one JSON object for each packet, or one for the comparison
    #[arg(long)]
    json: bool,
    /// Compare the packets with those of another file, and exit with 1 if they differ
    #[arg(long, value_name = "FILE")]
    against: Option<PathBuf>,
    /// How far a parameter may differ, as a number or a percentage; `*` in a name stands for any characters
    #[arg(long, value_name = "NAME=SIZE", requires = "against")]
    tolerance: Vec<Tolerance>,
    /// A parameter that is not compared
    #[arg(long, value_name = "NAME", requires = "against")]
    ignore: Vec<String>,
    /// Pair the packets of an APID by their sequence counts, and not in their order
    #[arg(long, requires = "against")]
    by_count: bool,
}

pub fn run(arguments: &Arguments) -> Result<ExitCode> {
    let xtce = dictionary::layouts(&arguments.dictionary, |craft| {
        craft.downlink().map(Into::into)
    })?;
    let format = Format {
        xtce: &xtce,
        root: arguments.root.as_deref(),
        prefix: arguments.prefix.into(),
    };
    let mut reading = Reading::open(&arguments.file, format)?;
    let Some(other) = &arguments.against else {
        list(&mut reading, &Lister::new(&xtce, arguments.json))?;
        return reading.finish(output::warn).map(|()| ExitCode::SUCCESS);
    };
    let ignored = arguments.ignore.iter().map(|name| Tolerance {
        pattern: name.clone(),
        size: f64::INFINITY,
        is_relative: false,
    });
    let (tolerances, mut files) = (
        Vec::from_iter(arguments.tolerance.iter().cloned().chain(ignored)),
        [reading, Reading::open(other, format)?],
    );
    let comparison = compare(&xtce, &mut files, &tolerances, arguments.by_count)?;
    files
        .into_iter()
        .try_for_each(|reading| reading.finish(output::warn))?;
    if arguments.json {
        output::print_json(&comparison)
    } else {
        output::print(&comparison.to_string())
    }?;
    Ok(if comparison.same {
        ExitCode::SUCCESS
    } else {
        ExitCode::FAILURE
    })
}

fn list(reading: &mut Reading, lister: &Lister) -> Result<()> {
    let (mut lines, mut stdout) = (Vec::new(), std::io::stdout().lock());
    loop {
        let is_over = reading
            .next(|bytes, packet| lister.write(&mut lines, apid(bytes), packet))?
            .is_none();
        if is_over || lines.len() >= BATCH {
            match stdout.write_all(&lines).and_then(|()| stdout.flush()) {
                Err(cause) if cause.kind() != ErrorKind::BrokenPipe => {
                    refuse!("cannot write the output: {cause}")
                }
                written if is_over || written.is_err() => return Ok(()),
                _ => lines.clear(),
            }
        }
    }
}
