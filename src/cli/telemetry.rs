//! `flatsat telemetry`: decodes a file of space packets, or compares two.

use std::path::PathBuf;
use std::process::ExitCode;

use super::{dictionary, output};
use flatsat_base::Result;
use flatsat_executive::Environment;
use flatsat_formats::packets::apid;
use flatsat_formats::xtce::reading::{FileLayout, Lister, PacketReader};
use flatsat_ground::comparison::{Pairing, Tolerance, compare};

/// Bytes of output that are written at a time.
const BATCH_BYTES: usize = 1 << 16;

#[derive(clap::Args)]
pub struct Arguments {
    /// CCSDS space packets, back to back
    file: PathBuf,
    /// A file of XTCE, or a craft
    #[arg(long, value_name = "FILE")]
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

impl Arguments {
    /// The tolerances that were given, and one without a bound for each parameter that is ignored.
    fn tolerances(&self) -> Vec<Tolerance> {
        let mut tolerances = self.tolerance.clone();
        for name in &self.ignore {
            tolerances.push(Tolerance::ignoring(name));
        }
        tolerances
    }
}

pub fn run(arguments: &Arguments, environment: &Environment) -> Result<ExitCode> {
    let xtce = dictionary::layouts(&arguments.dictionary, environment, |dictionary| {
        dictionary.downlink().map(Into::into)
    })?;
    let layout = FileLayout {
        xtce: &xtce,
        root: arguments.root.as_deref(),
        prefix: arguments.prefix.into(),
    };
    let mut reader = PacketReader::open(&arguments.file, layout)?;
    let Some(second_file) = &arguments.against else {
        let lister = if arguments.json {
            Lister::json(&xtce)
        } else {
            Lister::text(&xtce)
        };
        list_packets(&mut reader, &lister)?;
        reader.finish(output::warn)?;
        return Ok(ExitCode::SUCCESS);
    };

    let mut readers = [reader, PacketReader::open(second_file, layout)?];
    let tolerances = arguments.tolerances();
    let pairing = if arguments.by_count {
        Pairing::BySequenceCount
    } else {
        Pairing::InOrder
    };
    let comparison = compare(&xtce, &mut readers, &tolerances, pairing)?;
    for reader in readers {
        reader.finish(output::warn)?;
    }
    output::print_report(&comparison, arguments.json)?;
    Ok(output::exit_status(comparison.same))
}

/// Prints the packets as they are read, until the file ends or nobody reads the output.
fn list_packets(reader: &mut PacketReader, lister: &Lister) -> Result<()> {
    let mut batch = Vec::new();
    while !output::reader_has_gone() {
        let listed = reader.next(|bytes, packet| lister.write(&mut batch, apid(bytes), packet))?;
        if listed.is_none() {
            return output::print_bytes(&batch);
        }
        if batch.len() >= BATCH_BYTES {
            output::print_bytes(&batch)?;
            batch.clear();
        }
    }
    Ok(())
}
