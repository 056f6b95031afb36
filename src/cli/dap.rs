//! `flatsat dap`: a debug adapter, whose launch request carries the arguments of `flatsat shell`.

use std::process::ExitCode;
use std::sync::Arc;

use clap::Parser;

use super::craft::heap_size;
use super::shell;
use flatsat_base::refuse;
use flatsat_base::{Error, Result};
use flatsat_debug::dap::serve;
use flatsat_debug::shell::Session;
use flatsat_executive::{Console, Executive};

#[derive(Parser)]
#[command(name = "launch", no_binary_name = true)]
struct Launch {
    #[command(flatten)]
    arguments: shell::Arguments,
}

fn open(words: &[String], console: Arc<dyn Console>) -> Result<(Executive, Session)> {
    let first_line =
        |cause: clap::Error| Error::new(cause.to_string().split("\n\n").next().unwrap_or_default());
    let Launch { arguments } = Launch::try_parse_from(words).map_err(first_line)?;
    if arguments.subject.options.record.is_some() {
        refuse!("--record is not for a launch: call `record_bus`");
    }
    arguments.declare_files()?;
    arguments.open(console)
}

pub fn run() -> Result<ExitCode> {
    serve(open, heap_size).map(|()| ExitCode::SUCCESS)
}
