//! Results to standard output, and errors with a source excerpt to standard error.

use std::io::{ErrorKind, IsTerminal, Write};
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};

use miette::{
    GraphicalReportHandler, GraphicalTheme, LabeledSpan, MietteDiagnostic, NamedSource, Report,
};

use flatsat_base::refuse;
use flatsat_base::{Error, Result, SourceLocation, files};

/// Problems after these get one line each.
const EXCERPTS: usize = 10;

/// Characters in the longest line that is worth showing.
const EXCERPT_WIDTH: usize = 400;

static READER_HAS_GONE: AtomicBool = AtomicBool::new(false);

/// Writes a result.
pub fn print(text: &str) -> Result<()> {
    let mut stdout = std::io::stdout().lock();
    written(
        stdout
            .write_all(text.as_bytes())
            .and_then(|()| stdout.flush()),
    )
}

/// Judges a write to standard output. A reader that has closed the pipe has all that it wants, which is no error.
pub fn written(outcome: std::io::Result<()>) -> Result<()> {
    match outcome {
        Err(cause) if cause.kind() != ErrorKind::BrokenPipe => {
            refuse!("cannot write the output: {cause}")
        }
        Err(_) => READER_HAS_GONE.store(true, Ordering::Relaxed),
        Ok(()) => {}
    }
    Ok(())
}

pub fn reader_has_gone() -> bool {
    READER_HAS_GONE.load(Ordering::Relaxed)
}

pub fn print_json(value: &impl serde::Serialize) -> Result<()> {
    let text = serde_json::to_string(value).map_err(|cause| Error::new(cause.to_string()))?;
    print(&(text + "\n"))
}

/// Writes a file of results, if one was asked for.
pub fn save(
    path: Option<&Path>,
    write: impl FnOnce(&mut Vec<u8>) -> std::io::Result<()>,
) -> Result<()> {
    let Some(path) = path else { return Ok(()) };
    let mut bytes = Vec::new();
    write(&mut bytes)
        .map_err(|cause| Error::new(format!("cannot write {}: {cause}", path.display())))?;
    files::write(path, &bytes)
}

/// Writes a line to standard error, where a failure cannot be reported.
pub fn log(line: impl std::fmt::Display) {
    let _ = writeln!(std::io::stderr().lock(), "{line}");
}

pub fn warn(warning: impl std::fmt::Display) {
    log(format_args!("warning: {warning}"));
}

pub fn complain(error: &Error) {
    for (index, problem) in error.problems().iter().enumerate() {
        log(format!("error: {problem}"));
        if let Some(text) = problem
            .place
            .as_ref()
            .filter(|_| index < EXCERPTS)
            .and_then(excerpt)
        {
            log(text);
        }
    }
}

fn excerpt(place: &SourceLocation) -> Option<String> {
    if !files::is_kept(&place.file) {
        return None;
    }
    let source = files::read_text(&place.file).ok()?;
    let mut lines = source.split_inclusive('\n');
    let start: usize = lines
        .by_ref()
        .take(place.line.checked_sub(1)?)
        .map(str::len)
        .sum();
    let line = lines.next()?.trim_end();
    let indent = line.len() - line.trim_start().len();
    if line.is_empty()
        || line.len() > EXCERPT_WIDTH
        || line.contains(|c: char| c.is_control() && c != '\t')
    {
        return None;
    }
    let diagnostic = MietteDiagnostic::new("")
        .with_label(LabeledSpan::underline(start + indent..start + line.len()));
    let report = Report::new(diagnostic)
        .with_source_code(NamedSource::new(place.file.to_string_lossy(), source));
    let theme = if std::io::stderr().is_terminal() {
        GraphicalTheme::unicode()
    } else {
        GraphicalTheme::none()
    };
    let mut text = String::new();
    GraphicalReportHandler::new_themed(theme)
        .with_context_lines(0)
        .render_report(&mut text, report.as_ref())
        .ok()?;
    // The handler's heading would repeat the message and the place.
    Some(
        text.lines()
            .skip_while(|line| !line.trim_start().starts_with(char::is_numeric))
            .collect::<Vec<_>>()
            .join("\n"),
    )
}
