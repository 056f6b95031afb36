//! `flatsat run`: runs a script.

use std::path::PathBuf;
use std::process::ExitCode;

use super::craft::RunOptions;
use super::terminal::Terminal;
use flatsat_base::Result;
use flatsat_executive::Environment;

#[derive(clap::Args)]
pub struct Arguments {
    /// A Rhai script
    pub script: PathBuf,
    #[command(flatten)]
    pub options: RunOptions,
}

pub fn run(arguments: &Arguments, environment: &Environment) -> Result<ExitCode> {
    let terminal = Terminal::for_script_output();
    let environment = environment.with_console(terminal.clone());
    let outcome = arguments.options.build(&arguments.script, environment);
    // If standard output cannot be written, the script is interrupted. The write error is the real
    // cause, so it is reported in preference to the script's.
    terminal.finish()?;
    outcome?;
    Ok(ExitCode::SUCCESS)
}
