//! `flatsat dap`: a debug adapter, whose launch request carries the arguments of `flatsat shell`.

use std::process::ExitCode;

use clap::Parser;
use flatsat_base::{Error, Result, refuse};
use flatsat_debug::dap::serve;
use flatsat_debug::shell::Session;
use flatsat_executive::{Environment, Simulation};

use super::shell;
use super::terminal::heap_size;

#[derive(Parser)]
#[command(name = "launch", no_binary_name = true)]
struct Launch {
    #[command(flatten)]
    arguments: shell::Arguments,
}

/// Clap's message without the usage that follows it. That describes a command line, and would
/// confuse someone who has written a launch request in an editor.
fn without_usage(error: &clap::Error) -> Error {
    let text = error.to_string();
    Error::new(text.split("\n\n").next().unwrap_or_default())
}

fn launch(words: &[String], environment: Environment) -> Result<(Simulation, Session)> {
    let Launch { arguments } =
        Launch::try_parse_from(words).map_err(|error| without_usage(&error))?;
    if arguments.subject.options.record.is_some() {
        refuse!("--record is not for a launch: call `record_bus`");
    }
    arguments.declare_files()?;
    arguments.open(environment)
}

pub fn run(environment: &Environment) -> Result<ExitCode> {
    let environment = environment.clone();
    serve(
        Box::new(move |words, console| launch(words, environment.with_console(console))),
        heap_size,
    )?;
    Ok(ExitCode::SUCCESS)
}
