//! Writes results to standard output, and warnings and errors to standard error.

use std::fmt::Display;
use std::io::{self, ErrorKind, Write};
use std::path::Path;
use std::process::ExitCode;
use std::sync::atomic::{AtomicBool, Ordering};

use flatsat_base::{Error, Result, SourceLocation, files, refuse};
use flatsat_formats::text::printable_lines;
use serde::Serialize;

/// Only this many problems of one error are shown with their source line.
const MAX_EXCERPTS: usize = 10;

/// A source line of more bytes than this is not worth showing.
const MAX_EXCERPT_BYTES: usize = 400;

/// Whether the program that reads standard output, such as `head`, has closed the pipe.
static READER_HAS_GONE: AtomicBool = AtomicBool::new(false);

/// Writes a result to standard output.
pub fn print(text: &str) -> Result<()> {
    print_bytes(text.as_bytes())
}

/// Writes a result that is already encoded to standard output.
pub fn print_bytes(bytes: &[u8]) -> Result<()> {
    let mut stdout = io::stdout().lock();
    written(stdout.write_all(bytes).and_then(|()| stdout.flush()))
}

/// Writes a value to standard output as one line of JSON.
pub fn print_json(value: &impl Serialize) -> Result<()> {
    let text = serde_json::to_string(value).map_err(|cause| Error::new(cause.to_string()))?;
    print(&(text + "\n"))
}

/// Writes a report to standard output: as JSON if `--json` was given, and otherwise as text.
pub fn print_report(report: &(impl Serialize + Display), as_json: bool) -> Result<()> {
    if as_json {
        print_json(report)
    } else {
        print(&printable_lines(&report.to_string()))
    }
}

/// Turns a failed write to standard output into an error of the command.
///
/// A reader that has closed the pipe has all that it wants, so that is no error.
pub fn written(outcome: io::Result<()>) -> Result<()> {
    match outcome {
        Ok(()) => {}
        Err(cause) if cause.kind() == ErrorKind::BrokenPipe => {
            READER_HAS_GONE.store(true, Ordering::Relaxed);
        }
        Err(cause) => refuse!("cannot write the output: {cause}"),
    }
    Ok(())
}

/// Whether a write to standard output has found the pipe closed.
pub fn reader_has_gone() -> bool {
    READER_HAS_GONE.load(Ordering::Relaxed)
}

/// Writes a file of results, if the command line named one.
pub fn save(path: Option<&Path>, write: impl FnOnce(&mut Vec<u8>) -> io::Result<()>) -> Result<()> {
    let Some(path) = path else { return Ok(()) };
    let mut bytes = Vec::new();
    write(&mut bytes).map_err(|cause| files::cannot_write(path, &cause))?;
    files::write(path, &bytes)
}

/// The exit status of a command that ran to its end: 0 if the spacecraft passed, and 1 if not.
pub fn exit_status(has_passed: bool) -> ExitCode {
    if has_passed {
        ExitCode::SUCCESS
    } else {
        ExitCode::FAILURE
    }
}

/// Writes a line to standard error. A failure is ignored, as there is nowhere left to report it.
pub fn log(line: impl Display) {
    let _ = writeln!(io::stderr().lock(), "{line}");
}

/// Writes a warning to standard error.
pub fn warn(warning: impl Display) {
    log(format_args!("warning: {warning}"));
}

/// Writes each problem of an error to standard error, the first few with their source line.
pub fn complain(error: &Error) {
    for (index, problem) in error.problems().iter().enumerate() {
        log(format_args!("error: {problem}"));
        if index < MAX_EXCERPTS
            && let Some(location) = &problem.location
            && let Some(excerpt) = source_excerpt(location)
        {
            log(excerpt);
        }
    }
}

/// The source line at `location`, numbered and underlined, if it is text that is fit to show.
fn source_excerpt(location: &SourceLocation) -> Option<String> {
    // A pipe cannot be read a second time.
    if !files::can_be_read_twice(&location.file) {
        return None;
    }
    let source = files::read_text(&location.file).ok()?;
    let line = source.lines().nth(location.line.checked_sub(1)?)?;
    let line = line.trim().replace('\t', " ");
    if line.is_empty() || line.len() > MAX_EXCERPT_BYTES || line.contains(char::is_control) {
        return None;
    }
    let number = location.line.to_string();
    let margin = " ".repeat(number.len());
    let underline = "^".repeat(line.chars().count());
    Some(format!(
        " {number} | {line}\n {margin} : {underline}\n {margin} `----"
    ))
}
