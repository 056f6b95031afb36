//! The command line: arguments and printing only.

mod asm;
mod disasm;
mod output;
mod sequence;
mod values;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

/// A bit-level, parallel emulator of spacecraft data systems.
///
/// Exit status: 0 on success, 1 where something is wrong with the spacecraft, 2 where the input cannot be used.
#[derive(Parser)]
#[command(name = "flatsat", version)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Read a sequence in any format and list its steps
    Sequence(sequence::Arguments),
    /// Assemble a source file into a load module, with a listing and symbols
    Asm(asm::Arguments),
    /// Disassemble a load module
    Disasm(disasm::Arguments),
}

/// Runs the command that the process's arguments name.
pub fn main() -> ExitCode {
    let outcome = match Cli::parse().command {
        Command::Sequence(arguments) => sequence::run(&arguments),
        Command::Asm(arguments) => asm::run(&arguments),
        Command::Disasm(arguments) => disasm::run(&arguments),
    };
    outcome.unwrap_or_else(|error| {
        output::complain(&error);
        ExitCode::from(2)
    })
}
