//! The `flatsat` command line, which another program can build with more kinds of element.
//!
//! Each command has a file, which reads its arguments and prints its results. The work itself is
//! done in the `flatsat_*` crates.

mod asm;
mod bus;
mod campaign;
mod command;
mod commands;
mod craft;
mod dap;
mod dictionary;
mod diff;
mod disasm;
// Sets aside the result files of an earlier run.
mod earlier;
mod exec;
mod flight_options;
// The server through which other programs join a run.
#[cfg(feature = "links")]
mod hub;
mod hunt;
mod init;
mod list;
mod manual;
mod output;
mod run;
mod sequence;
mod serve;
mod shell;
mod stats;
// The craft or checkpoint that a debugging command works on.
mod subject;
// Tests that generate the reference pages and the schemas.
#[cfg(all(test, feature = "console", feature = "fmi", feature = "links"))]
mod surface;
mod telemetry;
mod terminal;
mod test;
mod trace;
mod validate;
mod values;

use std::process::ExitCode;
use std::sync::Arc;

use clap::Parser;
use flatsat_base::files::guard::Guard;
use flatsat_base::{Error, Result};
use flatsat_executive::Environment;
use flatsat_kernel::Registry;

use self::commands::Command;
pub(crate) use self::terminal::Terminal;
use crate::built_in_files;
use crate::embedding::on_script_thread;

/// The exit status of a command that could not use its input.
const BAD_INPUT_STATUS: u8 = 2;

/// A bit-level, parallel emulator of spacecraft data systems.
///
/// Exit status: 0 on success, 1 where something is wrong with the spacecraft, 2 where the input cannot be used.
#[derive(Parser)]
#[command(name = "flatsat", version)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// Log what the emulator itself is doing
    #[arg(short, long, global = true)]
    verbose: bool,
    #[cfg(feature = "links")]
    #[command(flatten)]
    hub: hub::HubOptions,
}

/// Runs the command that the process's arguments name, and returns its exit status.
///
/// This is the whole of the `flatsat` program. Every command can use the given `kinds` of element.
///
/// `heap_size` returns how many bytes the process has allocated, as a counting allocator tells. A
/// script that allocates without end is stopped by that. With `|| 0` there is no such limit.
///
/// ```no_run
/// fn main() -> std::process::ExitCode {
///     let kinds = flatsat::built_in_kinds();
///     flatsat::cli::main(kinds, || 0)
/// }
/// ```
pub fn main(kinds: Registry, heap_size: fn() -> usize) -> ExitCode {
    built_in_files::install();
    terminal::set_heap_gauge(heap_size);
    let outcome = match Cli::try_parse() {
        Ok(cli) => {
            start_logging(cli.verbose);
            on_script_thread(|| guarded(|| cli.run(kinds)))
        }
        Err(misuse) if misuse.use_stderr() => refuse_command_line(&misuse),
        // Clap gives `--help` and `--version` as errors that are for standard output.
        Err(help) => output::written(help.print()).map(|()| ExitCode::SUCCESS),
    };
    outcome.unwrap_or_else(|error| {
        output::complain(&error);
        // A finding, such as a failed assertion, is an error of the run and not of its input.
        if error.is_finding() {
            ExitCode::FAILURE
        } else {
            ExitCode::from(BAD_INPUT_STATUS)
        }
    })
}

impl Cli {
    fn run(&self, kinds: Registry) -> Result<ExitCode> {
        // The guard must know the command's files before any is read or written.
        self.command.declare_files()?;
        let environment = Environment {
            kinds,
            ..Environment::new(Arc::new(Terminal::default()))
        };
        #[cfg(feature = "links")]
        return self.hub.run_command(&self.command, environment);
        #[cfg(not(feature = "links"))]
        return self.command.run(&environment);
    }
}

/// Ends the process on a command line that cannot be parsed.
fn refuse_command_line(misuse: &clap::Error) -> ! {
    // Even then, an earlier run's passing report must not be taken for this run's.
    if let Err(error) = guarded(|| earlier::supersede_results_of_words(&words())) {
        output::complain(&error);
    }
    misuse.exit()
}

/// Sends the emulator's own log to standard error.
fn start_logging(is_verbose: bool) {
    let level = if is_verbose {
        tracing::Level::DEBUG
    } else {
        tracing::Level::WARN
    };
    let logger = tracing_subscriber::fmt()
        // If standard error is closed, the logger would report that there too, and panic.
        .log_internal_errors(false)
        .with_max_level(level)
        .with_writer(std::io::stderr)
        .without_time();
    // A program that embeds the command line may have a logger already, and keeps it.
    let _ = logger.try_init();
}

/// Runs another command line in this process.
fn run_words(words: &[String], environment: &Environment) -> Result<ExitCode> {
    let cli = Cli::try_parse_from(words).map_err(|cause| Error::new(cause.to_string()))?;
    cli.command.declare_files()?;
    cli.command.run(environment)
}

/// Runs a command under the guard that keeps outputs from overwriting inputs. Afterwards it tells
/// the user of each earlier result that was set aside and has not been replaced.
fn guarded<T>(command: impl FnOnce() -> T) -> T {
    let guard = Guard::new();
    let outcome = guard.watch(command);
    for file in guard.superseded() {
        output::log(format_args!(
            "note: the earlier {} is now {}",
            file.name.display(),
            file.new_name.display()
        ));
    }
    outcome
}

/// The words of the process's command line, after the program's name.
fn words() -> Vec<String> {
    std::env::args_os()
        .skip(1)
        .map(|word| word.to_string_lossy().into_owned())
        .collect()
}
