//! The command line: arguments and printing only.

mod asm;
mod bus;
mod campaign;
mod command;
mod craft;
mod dap;
mod dictionary;
mod diff;
mod disasm;
mod earlier;
mod exec;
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
mod subject;
#[cfg(all(test, feature = "console", feature = "fmi", feature = "links"))]
mod surface;
mod telemetry;
mod test;
mod trace;
mod validate;
mod values;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

use flatsat_base::files::guard::{self, Guard};
use flatsat_base::{Error, Result};
use flatsat_executive::{Environment, Recordings, STACK_SIZES};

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

#[derive(Subcommand)]
enum Command {
    /// Fly command sequences on a craft, and judge them by its flight rules
    Validate(validate::Arguments),
    /// Fly a sequence many ways, here or on a cluster, and find what breaks it
    Campaign(campaign::Arguments),
    /// Run a folder of sequences and scripts against their expected verdicts
    Test(test::Arguments),
    /// Run a Rhai script
    Run(run::Arguments),
    /// Find the instruction that first makes an expression true
    Hunt(hunt::Arguments),
    /// Open a prompt on a craft, a checkpoint, or any instant of a validation
    Shell(shell::Arguments),
    /// Serve the Debug Adapter Protocol on standard input and output
    Dap,
    /// Let other programs, such as the Python package, control a craft
    #[cfg(feature = "links")]
    Hub(hub::Arguments),
    /// Write traces, coverage and profiles of a run
    Trace(trace::Arguments),
    /// Run two crafts, images or sequences side by side, and say where they part
    Diff(diff::Arguments),
    /// Write an editable copy of a built-in craft
    Init(init::Arguments),
    /// List the kinds of element, or a craft's elements, ports, variables or failure modes
    List(list::Arguments),
    /// Print a craft's wiring for Graphviz
    Graph(list::GraphArguments),
    /// Read a sequence in any format and list its steps
    Sequence(sequence::Arguments),
    /// Fly a craft in step with the clock, for a ground system to watch and command
    Serve(serve::Arguments),
    /// Decode a file of space packets, or compare two
    Telemetry(telemetry::Arguments),
    /// Encode one command, and print it in hexadecimal
    #[command(name = "command")]
    Encode(command::Arguments),
    /// Print a craft's dictionary as XTCE
    Dictionary(dictionary::Arguments),
    /// Run one program in 64K of RAM until it idles
    Exec(exec::Arguments),
    /// Assemble a source file into a load module, with a listing and symbols
    Asm(asm::Arguments),
    /// Disassemble a load module
    Disasm(disasm::Arguments),
    /// Work with recordings of buses
    #[command(subcommand)]
    Bus(bus::Action),
    /// Print a script that completes commands and options in a shell
    Completions(manual::CompletionsArguments),
    /// Print the manual page, or write one for each command
    Man(manual::ManArguments),
}

impl Command {
    /// Tells the guard of the files that the command line names, before any is read or written.
    fn declare_files(&self) -> Result<()> {
        match self {
            Self::Validate(arguments) => arguments.declare_files(),
            Self::Test(arguments) => arguments.declare_files(),
            Self::Run(arguments) => guard::note_input(&arguments.script),
            Self::Exec(arguments) => guard::note_input(&arguments.image),
            Self::Hunt(arguments) => arguments.declare_files(),
            Self::Shell(arguments) => arguments.declare_files(),
            #[cfg(feature = "links")]
            Self::Hub(arguments) => arguments.shell.declare_files(),
            Self::Trace(arguments) => arguments.declare_files(),
            Self::Diff(arguments) => arguments.declare_files(),
            Self::Serve(arguments) => arguments.declare_files(),
            // The others read their inputs before they name an output.
            _ => Ok(()),
        }
    }

    fn run(&self, environment: &Environment) -> Result<ExitCode> {
        let options = match self {
            Self::Validate(arguments) => &arguments.options,
            Self::Run(arguments) => &arguments.options,
            Self::List(arguments) => &arguments.options,
            Self::Graph(arguments) => &arguments.options,
            Self::Exec(arguments) => &arguments.options,
            Self::Serve(arguments) => &arguments.options,
            Self::Hunt(arguments) => &arguments.subject.options,
            Self::Shell(arguments) => &arguments.subject.options,
            #[cfg(feature = "links")]
            Self::Hub(arguments) => &arguments.shell.subject.options,
            Self::Trace(arguments) => &arguments.subject.options,
            Self::Diff(arguments) => {
                return arguments
                    .subject
                    .options
                    .measure(environment, || self.recording(None, environment));
            }
            _ => return self.recording(None, environment),
        };
        options.measure(environment, || {
            self.recording(options.record.as_deref(), environment)
        })
    }

    /// Runs the command, and completes the files that its simulations were writing.
    fn recording(
        &self,
        of_every_bus: Option<&std::path::Path>,
        environment: &Environment,
    ) -> Result<ExitCode> {
        Recordings::during(of_every_bus, |recordings| {
            self.dispatch(&Environment {
                recordings: Some(recordings),
                ..environment.clone()
            })
        })
    }

    fn dispatch(&self, environment: &Environment) -> Result<ExitCode> {
        match self {
            Self::Validate(arguments) => validate::run(arguments, environment),
            Self::Campaign(arguments) => campaign::run(arguments, environment),
            Self::Test(arguments) => test::run(arguments, environment),
            Self::Run(arguments) => run::run(arguments, environment),
            Self::Hunt(arguments) => hunt::run(arguments, environment),
            Self::Shell(arguments) => shell::run(arguments, environment),
            Self::Dap => dap::run(environment),
            #[cfg(feature = "links")]
            Self::Hub(arguments) => hub::run(arguments, environment),
            Self::Trace(arguments) => trace::run(arguments, environment),
            Self::Diff(arguments) => diff::run(arguments, environment),
            Self::Init(arguments) => init::run(arguments, environment),
            Self::List(arguments) => list::run(arguments, environment),
            Self::Graph(arguments) => list::graph(arguments, environment),
            Self::Sequence(arguments) => sequence::run(arguments, environment),
            Self::Serve(arguments) => serve::run(arguments, environment),
            Self::Telemetry(arguments) => telemetry::run(arguments, environment),
            Self::Encode(arguments) => command::run(arguments, environment),
            Self::Dictionary(arguments) => dictionary::run(arguments, environment),
            Self::Exec(arguments) => exec::run(arguments, environment),
            Self::Asm(arguments) => asm::run(arguments),
            Self::Disasm(arguments) => disasm::run(arguments),
            Self::Bus(action) => bus::run(action),
            Self::Completions(arguments) => manual::completions(arguments),
            Self::Man(arguments) => manual::man(arguments),
        }
    }
}

/// Runs another command in this process.
fn run_words(words: &[String], environment: &Environment) -> Result<ExitCode> {
    let command = Cli::try_parse_from(words)
        .map_err(|cause| Error::new(cause.to_string()))?
        .command;
    command.declare_files()?;
    command.run(environment)
}

/// Runs a command with a guard on its files, and says which earlier results it has left renamed.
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

/// Runs the command that the process's arguments name. `heap_size` gives the bytes that it has allocated.
pub fn main(heap_size: fn() -> usize) -> ExitCode {
    crate::built_in_files::install();
    let cli = match Cli::try_parse() {
        Ok(cli) => cli,
        Err(misuse) if misuse.use_stderr() => {
            if let Err(error) = guarded(|| earlier::supersede_results_of_words(&words())) {
                output::complain(&error);
            }
            misuse.exit()
        }
        Err(help) => return status(output::written(help.print()).map(|()| ExitCode::SUCCESS)),
    };
    let run = |environment: Environment| cli.command.run(&environment);
    #[cfg(feature = "links")]
    let run = |environment| {
        cli.hub
            .around(matches!(cli.command, Command::Hub(_)), environment, run)
    };
    let run = || {
        guarded(|| {
            cli.command
                .declare_files()
                .and_then(|()| run(Environment::new(craft::Terminal::plain())))
        })
    };
    let level = if cli.verbose {
        tracing::Level::DEBUG
    } else {
        tracing::Level::WARN
    };
    // Its report of a failed write would panic.
    let logger = tracing_subscriber::fmt().log_internal_errors(false);
    logger
        .with_max_level(level)
        .with_writer(std::io::stderr)
        .without_time()
        .init();
    craft::HEAP_GAUGE.get_or_init(|| heap_size);
    let outcome = std::thread::scope(|scope| {
        let start = |size| {
            std::thread::Builder::new()
                .stack_size(size)
                .spawn_scoped(scope, run)
        };
        match start(STACK_SIZES[0]).or_else(|_| start(STACK_SIZES[1])) {
            Ok(thread) => thread
                .join()
                .unwrap_or_else(|panic| std::panic::resume_unwind(panic)),
            Err(cause) => Err(Error::new(format!("cannot start a thread: {cause}"))),
        }
    });
    status(outcome)
}

fn status(outcome: Result<ExitCode>) -> ExitCode {
    outcome.unwrap_or_else(|error| {
        output::complain(&error);
        ExitCode::from(if error.is_finding() { 1 } else { 2 })
    })
}
