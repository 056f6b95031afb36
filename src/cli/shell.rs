//! `flatsat shell`: the prompt.
//!
//! An *entry* is one or more lines that make up a whole piece of script. Entries are read from the
//! terminal, or from standard input if that is no terminal.
//!
//! The entries are Rhai, and act on a *craft*: the model of a spacecraft.

use std::cell::RefCell;
use std::io::{BufRead, IsTerminal, Read};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use flatsat_base::time::parse_time;
use flatsat_base::{Error, Result, files, refuse};
use flatsat_debug::shell::{INPUT, Session, display, time_of};
use flatsat_executive::{Environment, Simulation};
use flatsat_formats::text::printable_lines;
use flatsat_validate::FlightSpec;
use rustyline::error::ReadlineError;
use rustyline::history::FileHistory;
use rustyline::{CompletionType, Config, Editor};

use super::flight_options::declare_inputs;
use super::output;
use super::subject::Subject;
use super::terminal::{Terminal, clear_interrupt};

/// The most lines in one entry. There is a limit because the entry is compiled again after each
/// line, to see whether it is whole.
const MAX_ENTRY_LINES: usize = 1_000;
const MAX_LINE_BYTES: u64 = 1 << 20;

/// The file of earlier entries, which is in the user's home folder.
const HISTORY_FILE: &str = ".flatsat_history";
const HISTORY_LENGTH: usize = 1_000;

#[derive(clap::Args)]
pub struct Arguments {
    /// A built-in craft, a script, a folder with a craft.rhai, or a checkpoint [default: an empty
    /// craft]
    craft: Option<PathBuf>,
    /// First run to this time from time zero, keeping snapshots so that the craft can go back in
    /// time
    #[arg(long, value_name = "TIME", value_parser = parse_time, allow_hyphen_values = true)]
    #[arg(requires = "craft")]
    at: Option<i64>,
    #[command(flatten)]
    pub subject: Subject,
}

impl Arguments {
    fn spec(&self) -> FlightSpec {
        self.subject
            .spec(self.craft.as_deref().unwrap_or(Path::new("")))
    }

    /// Declares the command's inputs to the guard that keeps outputs from overwriting them.
    pub fn declare_files(&self) -> Result<()> {
        declare_inputs(&self.spec())
    }

    /// Builds the craft and runs it to `--at`. A run that fails on the way is left where it has
    /// failed, with a warning.
    pub fn open(&self, environment: Environment) -> Result<(Simulation, Session)> {
        let mut simulation = self.subject.open(&self.spec(), environment)?;
        let session = Session::new(&mut simulation)?;
        if let Some(at) = self.at {
            // This starts keeping the snapshots with which the craft can go back in time.
            simulation.past()?;
            match simulation.go_to_time(at) {
                Ok(()) => {}
                // A finding is something wrong with the spacecraft, and not with the input.
                Err(error) if error.is_finding() => {
                    simulation
                        .console
                        .warn(&format!("stopped on the way: {error}"));
                }
                Err(error) => return Err(error),
            }
        }
        Ok((simulation, session))
    }
}

pub fn run(arguments: &Arguments, environment: &Environment) -> Result<ExitCode> {
    let terminal = Terminal::for_script_output();
    let (simulation, session) = arguments.open(environment.with_console(terminal.clone()))?;
    let shell = Shell {
        simulation: simulation.into(),
        session: session.into(),
    };
    clear_interrupt();
    if std::io::stdin().is_terminal() {
        shell.run_on_terminal()?;
    } else {
        shell.run_entries(&mut PipedInput)?;
    }
    terminal.finish()?;
    Ok(ExitCode::SUCCESS)
}

/// What reading a line has given.
enum Input {
    Line(String),
    /// The user has pressed Ctrl-C, which drops the entry so far.
    Cancelled,
    End,
}

/// Where the shell's lines come from.
trait LineSource {
    fn read_line(&mut self, prompt: &str) -> Result<Input>;

    /// Deals with the error of an entry. If this fails, the shell ends.
    fn handle_error(&mut self, error: Error) -> Result<()>;
}

/// Standard input that is no terminal. There is no prompt, and the first error ends the shell.
struct PipedInput;

impl LineSource for PipedInput {
    fn read_line(&mut self, _prompt: &str) -> Result<Input> {
        let mut bytes = Vec::new();
        let mut input = std::io::stdin().lock().take(MAX_LINE_BYTES);
        if let Err(cause) = input.read_until(b'\n', &mut bytes) {
            refuse!("cannot read the input: {cause}");
        }
        if bytes.is_empty() {
            return Ok(Input::End);
        }
        if bytes.len() as u64 == MAX_LINE_BYTES {
            refuse!(
                "a line is longer than the limit of {} MiB",
                MAX_LINE_BYTES >> 20
            );
        }
        Ok(Input::Line(
            files::decode_text(&bytes)
                .trim_end_matches(['\r', '\n'])
                .into(),
        ))
    }

    fn handle_error(&mut self, error: Error) -> Result<()> {
        Err(error)
    }
}

type LineEditor<'a> = Editor<&'a Shell, FileHistory>;

impl LineSource for LineEditor<'_> {
    fn read_line(&mut self, prompt: &str) -> Result<Input> {
        match self.readline(prompt) {
            Ok(line) => Ok(Input::Line(line)),
            Err(ReadlineError::Eof) => Ok(Input::End),
            Err(ReadlineError::Interrupted) => Ok(Input::Cancelled),
            Err(cause) => refuse!("cannot read the terminal: {cause}"),
        }
    }

    fn handle_error(&mut self, error: Error) -> Result<()> {
        output::complain(&error);
        Ok(())
    }
}

/// The fields are in cells because the line editor also holds the shell, to complete names.
struct Shell {
    simulation: RefCell<Simulation>,
    session: RefCell<Session>,
}

impl Shell {
    fn run_on_terminal(&self) -> Result<()> {
        let mut editor = self
            .line_editor()
            .map_err(|cause| Error::new(format!("cannot use the terminal: {cause}")))?;
        let history_file = std::env::home_dir().map(|home| home.join(HISTORY_FILE));
        if let Some(file) = &history_file {
            // There may be no such file yet.
            let _ = editor.load_history(file);
        }
        output::log("Type `help` for help.");
        let outcome = self.run_entries(&mut editor);
        if let Some(file) = &history_file
            && let Err(cause) = editor.append_history(file)
        {
            output::warn(format_args!("cannot write {HISTORY_FILE}: {cause}"));
        }
        outcome
    }

    fn line_editor(&self) -> rustyline::Result<LineEditor<'_>> {
        let config = Config::builder()
            .completion_type(CompletionType::List)
            .auto_add_history(true)
            .max_history_size(HISTORY_LENGTH)?;
        let mut editor = Editor::with_config(config.build())?;
        editor.set_helper(Some(self));
        Ok(editor)
    }

    /// Runs entries until the input ends.
    fn run_entries(&self, source: &mut dyn LineSource) -> Result<()> {
        let mut entry_lines = Vec::new();
        let mut first_line_number = 1;
        loop {
            let prompt = if entry_lines.is_empty() {
                format!("{}> ", time_of(&self.simulation.borrow()))
            } else {
                "... ".into()
            };
            match source.read_line(&prompt)? {
                Input::Line(line) if matches!(line.trim(), "quit" | "exit") => break,
                Input::End => break,
                Input::Cancelled => {}
                Input::Line(line) => {
                    entry_lines.push(line);
                    let entry = entry_lines.join("\n");
                    if entry_lines.len() > MAX_ENTRY_LINES {
                        source.handle_error(entry_too_long(first_line_number))?;
                    } else if self.is_unfinished(&entry) {
                        continue;
                    } else if let Err(error) = self.run_entry(&entry, first_line_number) {
                        source.handle_error(error)?;
                    }
                }
            }
            first_line_number += entry_lines.len();
            entry_lines.clear();
        }
        // An unfinished entry is run all the same, so that its error is shown.
        if !entry_lines.is_empty()
            && let Err(error) = self.run_entry(&entry_lines.join("\n"), first_line_number)
        {
            source.handle_error(error)?;
        }
        Ok(())
    }

    fn is_unfinished(&self, entry: &str) -> bool {
        let session = self.session.borrow();
        session.is_unfinished(&self.simulation.borrow(), entry)
    }

    /// Runs an entry, and shows its value, and where the craft is if it has moved.
    fn run_entry(&self, entry: &str, first_line_number: usize) -> Result<()> {
        let simulation = &mut *self.simulation.borrow_mut();
        let mut session = self.session.borrow_mut();
        let instant_before = simulation.now();
        let outcome = session.evaluate(simulation, entry, first_line_number);
        let has_moved = simulation.now() != instant_before;
        let was_interrupted = clear_interrupt();

        let mut texts = Vec::new();
        match outcome {
            Err(_) if was_interrupted => texts.push(format!("paused at {}", time_of(simulation))),
            Err(error) => return Err(error),
            // Functions such as `run_for` return whether they got to their end. That `true` or
            // `false` is not printed, since the prompt shows the time and a halt prints its reason.
            Ok(value) if has_moved && value.is_bool() => {}
            Ok(value) => texts.extend(display(simulation, value)?),
        }
        if has_moved {
            texts.extend(session.position(simulation)?);
        }
        for text in texts {
            output::print(&printable_lines(&format!("{text}\n")))?;
        }
        Ok(())
    }
}

fn entry_too_long(first_line_number: usize) -> Error {
    let message = format!(
        "an entry is limited to {MAX_ENTRY_LINES} lines: put it in a file, and `import` that"
    );
    Error::at(Path::new(INPUT), first_line_number, message)
}

impl rustyline::completion::Completer for &Shell {
    type Candidate = String;

    fn complete(
        &self,
        line: &str,
        cursor: usize,
        _: &rustyline::Context,
    ) -> rustyline::Result<(usize, Vec<String>)> {
        let session = self.session.borrow();
        Ok(session.complete(&self.simulation.borrow().craft, &line[..cursor]))
    }
}

impl rustyline::hint::Hinter for &Shell {
    type Hint = String;
}

impl rustyline::highlight::Highlighter for &Shell {}
impl rustyline::validate::Validator for &Shell {}
impl rustyline::Helper for &Shell {}
