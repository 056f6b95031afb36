//! `flatsat shell`: the prompt.

use std::cell::RefCell;
use std::io::{BufRead, IsTerminal, Read};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use rustyline::error::ReadlineError;
use rustyline::history::FileHistory;
use rustyline::{CompletionType, Config, Editor};

use super::output;
use super::subject::Subject;
use super::terminal::{Terminal, clear_interrupt};
use flatsat_base::time::parse_time;
use flatsat_base::{Error, Result, files};
use flatsat_debug::shell::{INPUT, Session, display, time_of};
use flatsat_executive::Environment;
use flatsat_executive::Simulation;
use flatsat_formats::text::printable_lines;

/// An entry is compiled again after each of its lines, to see whether it is whole.
const MAX_ENTRY_LINES: usize = 1_000;
const MAX_LINE_BYTES: u64 = 1 << 20;

/// In the user's home folder.
const HISTORY_FILE: &str = ".flatsat_history";

#[derive(clap::Args)]
pub struct Arguments {
    /// A built-in craft, a script, a folder with a craft.rhai, or a checkpoint [default: an empty craft]
    craft: Option<PathBuf>,
    /// Run to this time from time zero first, with history
    #[arg(long, value_name = "TIME", value_parser = parse_time, allow_hyphen_values = true, requires = "craft")]
    at: Option<i64>,
    #[command(flatten)]
    pub subject: Subject,
}

impl Arguments {
    pub fn declare_files(&self) -> Result<()> {
        self.subject.note_inputs(self.craft.as_deref())
    }

    /// Builds the craft and runs it to `--at`. A run that fails on the way is left where it failed, with a warning.
    pub fn open(&self, environment: Environment) -> Result<(Simulation, Session)> {
        let mut simulation = self.subject.open(self.craft.as_deref(), environment)?;
        let session = Session::new(&mut simulation)?;
        if let Some(at) = self.at {
            simulation.past()?;
            match simulation.go_to_time(at) {
                Err(error) if error.is_finding() => simulation
                    .console
                    .warn(&format!("stopped on the way: {error}")),
                went => went?,
            }
        }
        Ok((simulation, session))
    }
}

struct Shell {
    simulation: RefCell<Simulation>,
    session: RefCell<Session>,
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
        shell
            .converse()
            .map_err(|cause| Error::new(format!("cannot use the terminal: {cause}")))??;
    } else {
        shell.read_entries(&mut read_line, &mut Err)?;
    }
    terminal.finish().map(|()| ExitCode::SUCCESS)
}

fn read_line(_: &str) -> Result<Option<String>> {
    let mut bytes = Vec::new();
    let read = std::io::stdin()
        .lock()
        .take(MAX_LINE_BYTES)
        .read_until(b'\n', &mut bytes);
    match read.map_err(|cause| Error::new(format!("cannot read the input: {cause}")))? as u64 {
        0 => Ok(None),
        MAX_LINE_BYTES => Err(Error::new(format!(
            "a line is longer than the limit of {} MiB",
            MAX_LINE_BYTES >> 20
        ))),
        _ => Ok(Some(
            files::decode(&bytes).trim_end_matches(['\r', '\n']).into(),
        )),
    }
}

impl Shell {
    /// Runs entries until the input ends. `read` gets the prompt, and `fail` each error.
    fn read_entries(
        &self,
        read: &mut dyn FnMut(&str) -> Result<Option<String>>,
        fail: &mut dyn FnMut(Error) -> Result<()>,
    ) -> Result<()> {
        let (mut lines, mut number) = (Vec::new(), 0);
        loop {
            let prompt = if lines.is_empty() {
                format!("{}> ", time_of(&self.simulation.borrow()))
            } else {
                "... ".into()
            };
            let line = match read(&prompt) {
                Ok(Some(line)) if !["quit", "exit"].contains(&line.trim()) => line,
                Ok(_) if lines.is_empty() => return Ok(()),
                Ok(_) => {
                    return self
                        .enter(&lines.join("\n"), number + 1 - lines.len())
                        .or_else(fail);
                }
                Err(error) if error.is_finding() => {
                    lines.clear();
                    continue;
                }
                Err(error) => return Err(error),
            };
            lines.push(line);
            number += 1;
            let (entry, first) = (lines.join("\n"), number + 1 - lines.len());
            if lines.len() > MAX_ENTRY_LINES {
                let cause = format!(
                    "an entry is limited to {MAX_ENTRY_LINES} lines: put it in a file, and `import` that"
                );
                fail(Error::at(Path::new(INPUT), first, cause))?;
            } else if self
                .session
                .borrow()
                .is_unfinished(&self.simulation.borrow(), &entry)
            {
                continue;
            } else {
                self.enter(&entry, first).or_else(&mut *fail)?;
            }
            lines.clear();
        }
    }

    /// Runs an entry, and shows its value, and where the craft is if it has moved.
    fn enter(&self, entry: &str, line: usize) -> Result<()> {
        let simulation = &mut *self.simulation.borrow_mut();
        let (mut session, before) = (self.session.borrow_mut(), simulation.now());
        let outcome = session.evaluate(simulation, entry, line);
        let (has_moved, is_paused) = (simulation.now() != before, clear_interrupt());
        let shown = match outcome {
            Err(_) if is_paused => Some(format!("paused at {}", time_of(simulation))),
            // Whether a run got to its end shows in the prompt and any halt.
            Ok(value) if has_moved && value.is_bool() => None,
            outcome => display(simulation, outcome?)?,
        };
        let position = if has_moved {
            session.position(simulation)?
        } else {
            None
        };
        shown
            .into_iter()
            .chain(position)
            .try_for_each(|text| output::print(&printable_lines(&format!("{text}\n"))))
    }

    fn converse(&self) -> rustyline::Result<Result<()>> {
        let config = Config::builder()
            .completion_type(CompletionType::List)
            .auto_add_history(true)
            .max_history_size(1_000)?;
        let mut editor = Editor::<_, FileHistory>::with_config(config.build())?;
        editor.set_helper(Some(self));
        let history = std::env::home_dir().map(|home| home.join(HISTORY_FILE));
        // There may be none yet.
        history
            .iter()
            .for_each(|file| drop(editor.load_history(file)));
        output::log("Type `help` for help.");
        let mut read = |prompt: &str| match editor.readline(prompt) {
            Ok(line) => Ok(Some(line)),
            Err(ReadlineError::Eof) => Ok(None),
            Err(ReadlineError::Interrupted) => Err(Error::finding("interrupted")),
            Err(cause) => Err(Error::new(format!("cannot read the terminal: {cause}"))),
        };
        let ended = self.read_entries(&mut read, &mut |error| {
            output::complain(&error);
            Ok(())
        });
        if let Some(Err(cause)) = history.map(|file| editor.append_history(&file)) {
            output::warn(format_args!("cannot write {HISTORY_FILE}: {cause}"));
        }
        Ok(ended)
    }
}

impl rustyline::completion::Completer for &Shell {
    type Candidate = String;

    fn complete(
        &self,
        line: &str,
        cursor: usize,
        _: &rustyline::Context,
    ) -> rustyline::Result<(usize, Vec<String>)> {
        Ok(self
            .session
            .borrow()
            .complete(&self.simulation.borrow().craft, &line[..cursor]))
    }
}

impl rustyline::hint::Hinter for &Shell {
    type Hint = String;
}

impl rustyline::highlight::Highlighter for &Shell {}
impl rustyline::validate::Validator for &Shell {}
impl rustyline::Helper for &Shell {}
