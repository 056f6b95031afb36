//! `flatsat hunt`: finds the instruction that first makes an expression true.

use std::path::PathBuf;
use std::process::ExitCode;

use super::output;
use super::subject::Subject;
use super::terminal::Terminal;
use flatsat_base::Result;
use flatsat_base::files::guard::{self, Content};
use flatsat_base::time::Period;
use flatsat_debug::hunt::{Request, hunt};
use flatsat_executive::Environment;
use flatsat_executive::checkpoint::check_destination;
use flatsat_formats::text::printable_lines;

#[derive(clap::Args)]
pub struct Arguments {
    /// A built-in craft, a script, a folder with a craft.rhai, or a checkpoint
    craft: PathBuf,
    /// A Rhai expression, such as 'peek("ram.data[0x2000]") == 7'
    #[arg(long, value_name = "EXPRESSION", allow_hyphen_values = true)]
    when: String,
    /// How often to sample what cannot be watched: registers, counters, moving values and the time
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
    pub fn declare_files(&self) -> Result<()> {
        self.subject.note_inputs(Some(&self.craft))?;
        let Some(file) = &self.save else {
            return Ok(());
        };
        guard::claim(file, Content::Checkpoint)?;
        check_destination(file)
    }
}

pub fn run(
    Arguments {
        craft,
        when,
        every,
        earlier,
        save,
        json,
        subject,
    }: &Arguments,
    environment: &Environment,
) -> Result<ExitCode> {
    let mut simulation =
        subject.open(Some(craft), environment.with_console(Terminal::for_log()))?;
    subject.check_length(&simulation)?;
    let (duration, checkpoint) = (subject.flight.duration, save.as_deref());
    let report = hunt(
        &mut simulation,
        &Request {
            when,
            every: *every,
            duration,
            earlier: (*earlier).into(),
            checkpoint,
        },
    )?;
    if *json {
        output::print_json(&report)
    } else {
        output::print(&printable_lines(&report.to_string()))
    }?;
    Ok(if report.found || report.halted {
        ExitCode::FAILURE
    } else {
        ExitCode::SUCCESS
    })
}
