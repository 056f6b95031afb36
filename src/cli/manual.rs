//! `flatsat completions` and `flatsat man`: the command line's own description, for a shell and for `man`.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::CommandFactory;
use clap_mangen::Man;

use super::{Cli, output};
use flatsat_base::{Error, Result, files};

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

fn page(command: &clap::Command) -> Result<Vec<u8>> {
    let mut page = Vec::new();
    Man::new(command.clone())
        .render(&mut page)
        .map_err(|cause| Error::new(cause.to_string()))
        .map(|()| page)
}

/// The command and all those under it.
fn with_subcommands(command: &clap::Command) -> Vec<&clap::Command> {
    std::iter::once(command)
        .chain(command.get_subcommands().flat_map(with_subcommands))
        .collect()
}

fn write_pages(program: &clap::Command, folder: &Path) -> Result<()> {
    let commands = with_subcommands(program);
    let file_of = |command: &clap::Command| folder.join(Man::new(command.clone()).get_filename());
    files::guard::claim_all(commands.iter().copied().map(file_of))?;
    for command in commands {
        files::write(&file_of(command), &page(command)?)?;
    }
    Ok(())
}

pub fn man(arguments: &ManArguments) -> Result<ExitCode> {
    let mut command = Cli::command().disable_help_subcommand(true);
    command.build();
    match &arguments.out {
        Some(folder) => {
            std::fs::create_dir_all(folder).map_err(|cause| files::cannot_write(folder, &cause))?;
            write_pages(&command, folder)?;
        }
        None => output::print(&files::decode(&page(&command)?))?,
    }
    Ok(ExitCode::SUCCESS)
}
