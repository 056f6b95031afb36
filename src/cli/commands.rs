//! The list of the program's commands, and the way from each to the file that carries it out.

use std::process::ExitCode;

use clap::Subcommand;
use flatsat_base::Result;
use flatsat_base::files::guard;
use flatsat_executive::{Environment, Recordings};

use super::craft::RunOptions;
#[cfg(feature = "links")]
use super::hub;
use super::{
    asm, bus, campaign, command, dap, dictionary, diff, disasm, exec, hunt, init, list, manual,
    run, sequence, serve, shell, telemetry, test, trace, validate,
};

#[derive(Subcommand)]
pub enum Command {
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
    /// Run two crafts, images or sequences side by side, and say where they first differ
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
    /// Declares the files that the command line names to the file guard, which keeps an output from
    /// overwriting an input. It is called before any file is read or written.
    pub fn declare_files(&self) -> Result<()> {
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
            // The other commands read their inputs before they name an output.
            _ => Ok(()),
        }
    }

    /// The options on running a craft, if the command takes them.
    fn run_options(&self) -> Option<&RunOptions> {
        match self {
            Self::Validate(arguments) => Some(&arguments.options),
            Self::Run(arguments) => Some(&arguments.options),
            Self::List(arguments) => Some(&arguments.options),
            Self::Graph(arguments) => Some(&arguments.options),
            Self::Exec(arguments) => Some(&arguments.options),
            Self::Serve(arguments) => Some(&arguments.options),
            Self::Hunt(arguments) => Some(&arguments.subject.options),
            Self::Shell(arguments) => Some(&arguments.subject.options),
            #[cfg(feature = "links")]
            Self::Hub(arguments) => Some(&arguments.shell.subject.options),
            Self::Trace(arguments) => Some(&arguments.subject.options),
            Self::Diff(arguments) => Some(&arguments.subject.options),
            _ => None,
        }
    }

    /// Carries out the command.
    pub fn run(&self, environment: &Environment) -> Result<ExitCode> {
        self.run_as(environment, |environment| self.dispatch(environment))
    }

    /// Runs `action` with this command's `--stats` and `--record` applied to it. Afterwards the
    /// files that the simulations were writing are completed.
    pub fn run_as(
        &self,
        environment: &Environment,
        action: impl FnOnce(&Environment) -> Result<ExitCode>,
    ) -> Result<ExitCode> {
        let options = self.run_options();
        let bus_recording = match self {
            // `diff` refuses --record, as it runs two crafts.
            Self::Diff(_) => None,
            _ => options.and_then(|options| options.record.as_deref()),
        };
        let run_with_recordings = || {
            Recordings::during(&environment.kinds, bus_recording, |recordings| {
                action(&Environment {
                    recordings: Some(recordings),
                    ..environment.clone()
                })
            })
        };
        match options {
            Some(options) => options.measure(environment, run_with_recordings),
            None => run_with_recordings(),
        }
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
            // `HubOptions::run_command` runs `hub` itself, and so never sends it here.
            #[cfg(feature = "links")]
            Self::Hub(_) => Err(flatsat_base::Error::new("the hub is not open")),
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
            Self::Asm(arguments) => asm::run(arguments, environment),
            Self::Disasm(arguments) => disasm::run(arguments, environment),
            Self::Bus(action) => bus::run(action),
            Self::Completions(arguments) => manual::completions(arguments),
            Self::Man(arguments) => manual::man(arguments),
        }
    }
}
