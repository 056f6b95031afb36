//! `flatsat completions` and `flatsat man`: the command line's own description, for a shell and for `man`.

use std::path::PathBuf;
use std::process::ExitCode;

use clap::CommandFactory;

use super::{Cli, output};
use crate::{Error, Result, files};

#[derive(clap::Args)]
pub struct CompletionsArguments {
    /// The shell that is to read it
    shell: clap_complete::Shell,
}

#[derive(clap::Args)]
pub struct ManArguments {
    /// Write a page for the program and one for each command to this folder
    #[arg(short, long, value_name = "DIR")]
    out: Option<PathBuf>,
}

pub fn completions(arguments: &CompletionsArguments) -> Result<ExitCode> {
    let mut script = Vec::new();
    clap_complete::generate(arguments.shell, &mut Cli::command(), "flatsat", &mut script);
    output::print(&files::decode(&script)).map(|()| ExitCode::SUCCESS)
}

pub fn man(arguments: &ManArguments) -> Result<ExitCode> {
    match &arguments.out {
        Some(folder) => std::fs::create_dir_all(folder)
            .and_then(|()| clap_mangen::generate_to(Cli::command(), folder))
            .map_err(|cause| files::cannot_write(folder, &cause))?,
        None => {
            let mut page = Vec::new();
            clap_mangen::Man::new(Cli::command()).render(&mut page).map_err(|cause| Error::new(cause.to_string()))?;
            output::print(&files::decode(&page))?;
        }
    }
    Ok(ExitCode::SUCCESS)
}
