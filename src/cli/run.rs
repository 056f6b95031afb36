//! `flatsat run`: runs a script.

use std::path::PathBuf;
use std::process::ExitCode;

use super::craft::{RunOptions, Terminal};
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
    let terminal = Terminal::new(true);
    let outcome = arguments.options.build(
        &arguments.script,
        environment.with_console(terminal.clone()),
    );
    terminal.finish().and(outcome).map(|_| ExitCode::SUCCESS)
}
