//! `flatsat hunt`: finds the instruction that first makes an expression true.

use std::path::PathBuf;
use std::process::ExitCode;

use flatsat_base::Result;
use flatsat_base::time::Period;
use flatsat_debug::hunt::{Request, hunt};
use flatsat_executive::Environment;

use super::flight_options::declare_inputs;
use super::output;
use super::subject::{Subject, check_run_has_end};
use super::terminal::Terminal;
use super::validate::claim_checkpoint;

#[derive(clap::Args)]
pub struct Arguments {
    /// A built-in craft, a script, a folder with a craft.rhai, or a checkpoint
    craft: PathBuf,
    /// A Rhai expression, such as 'peek("ram.data[0x2000]") == 7'
    #[arg(long, value_name = "EXPRESSION", allow_hyphen_values = true)]
    when: String,
    /// How often to sample what cannot be watched: registers, counters, the time, and values that
    /// change continuously, such as the angle of a turning platform
    #[arg(long, value_name = "DURATION", value_parser = Period::parse, default_value = "1 s")]
    every: Period,
    /// How many earlier instructions to list
    #[arg(long, value_name = "N", default_value_t = 8)]
    earlier: u16,
    /// Leave a checkpoint just before the instruction
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// Print the result as one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    pub subject: Subject,
}

impl Arguments {
    /// Declares the command's files to the guard that keeps outputs from overwriting inputs.
    pub fn declare_files(&self) -> Result<()> {
        declare_inputs(&self.subject.spec(&self.craft))?;
        match &self.save {
            Some(file) => claim_checkpoint(file),
            None => Ok(()),
        }
    }
}

pub fn run(arguments: &Arguments, environment: &Environment) -> Result<ExitCode> {
    let spec = arguments.subject.spec(&arguments.craft);
    let environment = environment.with_console(Terminal::for_log());
    let mut simulation = arguments.subject.open(&spec, environment)?;
    check_run_has_end(&spec, &simulation)?;
    let request = Request {
        when: &arguments.when,
        every: arguments.every,
        duration: spec.duration,
        earlier: arguments.earlier.into(),
        checkpoint: arguments.save.as_deref(),
    };
    let report = hunt(&mut simulation, &request)?;
    output::print_report(&report, arguments.json)?;
    // The expression describes something that should not happen, so finding it exits with 1.
    Ok(output::exit_status(!report.found && !report.halted))
}
