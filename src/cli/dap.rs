//! `flatsat dap`: a debug adapter, whose launch request carries the arguments of `flatsat shell`.

use std::process::ExitCode;

use clap::Parser;

use super::shell;
use super::terminal::heap_size;
use flatsat_base::refuse;
use flatsat_base::{Error, Result};
use flatsat_debug::dap::serve;
use flatsat_debug::shell::Session;
use flatsat_executive::Environment;
use flatsat_executive::Simulation;

#[derive(Parser)]
#[command(name = "launch", no_binary_name = true)]
struct Launch {
    #[command(flatten)]
    arguments: shell::Arguments,
}

fn open(words: &[String], environment: Environment) -> Result<(Simulation, Session)> {
    let first_line =
        |cause: clap::Error| Error::new(cause.to_string().split("\n\n").next().unwrap_or_default());
    let Launch { arguments } = Launch::try_parse_from(words).map_err(first_line)?;
    if arguments.subject.options.record.is_some() {
        refuse!("--record is not for a launch: call `record_bus`");
    }
    arguments.declare_files()?;
    arguments.open(environment)
}

pub fn run(environment: &Environment) -> Result<ExitCode> {
    let environment = environment.clone();
    serve(
        Box::new(move |words, console| open(words, environment.with_console(console))),
        heap_size,
    )
    .map(|()| ExitCode::SUCCESS)
}
