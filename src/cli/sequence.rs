//! `flatsat sequence`: lists the steps of a sequence.

use std::path::PathBuf;
use std::process::ExitCode;

use super::output;
use flatsat_base::Result;
use flatsat_executive::Environment;
use flatsat_formats::sequence;

#[derive(clap::Args)]
pub struct Arguments {
    /// The sequence: `.json` is SeqJSON, `.seq` is F Prime, and any other is SeqN
    file: PathBuf,
    /// Also check every command against this: XTCE, AMPCS XML, F Prime JSON, or a craft
    #[arg(long, value_name = "FILE")]
    dictionary: Option<PathBuf>,
    /// Print the steps as one JSON object
    #[arg(long)]
    json: bool,
}

pub fn run(arguments: &Arguments, environment: &Environment) -> Result<ExitCode> {
    let sequence = sequence::read(&arguments.file)?;
    if let Some(source) = &arguments.dictionary {
        let parameters = Default::default();
        sequence.check(&super::dictionary::open(source, environment, &parameters)?)?;
    }
    if arguments.json {
        output::print_json(&sequence)?;
    } else {
        output::print(&sequence.to_string())?;
    }
    Ok(ExitCode::SUCCESS)
}
