//! `flatsat completions` and `flatsat man` describe the command line to a shell and to `man`.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::CommandFactory;
use clap_mangen::Man;

use super::{Cli, output};
use flatsat_base::{Error, Result, files};

#[derive(clap::Args)]
pub struct CompletionsArguments {
    /// The shell that will read the script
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
    output::print_bytes(&script)?;
    Ok(ExitCode::SUCCESS)
}

pub fn man(arguments: &ManArguments) -> Result<ExitCode> {
    let mut program = Cli::command().disable_help_subcommand(true);
    program.build();
    match &arguments.out {
        Some(folder) => write_pages(&program, folder)?,
        None => output::print_bytes(&render_page(&program)?)?,
    }
    Ok(ExitCode::SUCCESS)
}

/// Writes a page for the program, and one for each of its commands, into `folder`.
fn write_pages(program: &clap::Command, folder: &Path) -> Result<()> {
    std::fs::create_dir_all(folder).map_err(|cause| files::cannot_write(folder, &cause))?;
    let commands = with_subcommands(program);
    let file_of = |command: &clap::Command| folder.join(Man::new(command.clone()).get_filename());
    files::guard::claim_all(commands.iter().copied().map(file_of))?;
    for command in commands {
        files::write(&file_of(command), &render_page(command)?)?;
    }
    Ok(())
}

/// One command's manual page, in roff.
fn render_page(command: &clap::Command) -> Result<Vec<u8>> {
    let mut page = Vec::new();
    Man::new(command.clone())
        .render(&mut page)
        .map_err(|cause| Error::new(cause.to_string()))?;
    Ok(page)
}

/// The command itself, followed by all the commands under it.
fn with_subcommands(command: &clap::Command) -> Vec<&clap::Command> {
    let mut commands = vec![command];
    for subcommand in command.get_subcommands() {
        commands.extend(with_subcommands(subcommand));
    }
    commands
}
