//! `flatsat sequence`: lists the steps of a sequence.

use std::path::PathBuf;
use std::process::ExitCode;

use super::output;
use crate::Result;
use crate::formats::sequence;

#[derive(clap::Args)]
pub struct Arguments {
    /// The sequence: `.json` is SeqJSON, `.seq` is F Prime, and any other is SeqN
    file: PathBuf,
    /// Print the steps as one JSON object
    #[arg(long)]
    json: bool,
}

pub fn run(arguments: &Arguments) -> Result<ExitCode> {
    let sequence = sequence::read(&arguments.file)?;
    if arguments.json {
        output::print_json(&sequence)?;
    } else {
        output::print(&sequence.to_string())?;
    }
    Ok(ExitCode::SUCCESS)
}
