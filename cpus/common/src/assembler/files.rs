//! Reads a source's files, and splits them into lines.

use std::collections::{BTreeSet, HashMap};
use std::path::Path;
use std::rc::Rc;
use std::sync::Arc;

use super::limits::MAX_LINES;
use super::line::Line;
use super::{Dialect, Include, Location, Source};

/// Some editors begin a file with this character.
const BYTE_ORDER_MARK: char = '\u{FEFF}';

/// CP/M and DOS editors end a file with Ctrl-Z.
const END_OF_FILE: char = '\x1A';

/// The lines of a file.
pub type FileLines = Rc<[Arc<Line>]>;

/// Splits a file into lines, whichever line endings it has.
pub fn split_into_lines(source: &Source, dialect: Dialect) -> FileLines {
    let file: Arc<Path> = source.file.as_path().into();
    let is_padding = |character: char| character == END_OF_FILE || character.is_whitespace();
    let text = source
        .text
        .trim_start_matches(BYTE_ORDER_MARK)
        .trim_end_matches(is_padding)
        .replace("\r\n", "\n");
    let mut lines = Vec::new();
    // One line more than the limit is enough for the pass to refuse the file.
    for (number, text) in (1..=MAX_LINES + 1).zip(text.split(['\n', '\r'])) {
        let location = Location {
            file: file.clone(),
            line: number,
        };
        lines.push(Line::parse(location, text.into(), dialect));
    }
    lines.into()
}

/// The included files. Each is read once, so that every pass sees the same text.
pub struct IncludedFiles<'a> {
    include: Box<Include<'a>>,
    dialect: Dialect,
    /// Each file and its lines, by the including file and the name that it used.
    cache: HashMap<(Arc<Path>, String), (Source, FileLines)>,
}

impl<'a> IncludedFiles<'a> {
    pub fn new(include: &'a mut Include, dialect: Dialect) -> Self {
        Self {
            include: Box::new(include),
            dialect,
            cache: HashMap::new(),
        }
    }

    /// Splits the files that have been read again, as `dialect` does.
    pub fn set_dialect(&mut self, dialect: Dialect) {
        self.dialect = dialect;
        for (source, lines) in self.cache.values_mut() {
            *lines = split_into_lines(source, dialect);
        }
    }

    /// Returns the lines of the file that `including_file` calls `name`. There is at least one.
    pub fn open(&mut self, including_file: &Arc<Path>, name: &str) -> Result<FileLines, String> {
        let key = (including_file.clone(), name.to_owned());
        if let Some((_, lines)) = self.cache.get(&key) {
            return Ok(lines.clone());
        }
        let source = (self.include)(including_file, name)?;
        let lines = split_into_lines(&source, self.dialect);
        self.cache.insert(key, (source, lines.clone()));
        Ok(lines)
    }

    /// Returns the lines of a file and of all that it includes in any dialect, whatever conditions
    /// they are under. A file that cannot be included is passed over, as assembling will report it.
    pub fn all_lines(&mut self, main_file: FileLines) -> Vec<Arc<Line>> {
        let mut unread = vec![main_file];
        let mut included = BTreeSet::new();
        let mut all_lines = Vec::new();
        while all_lines.len() < MAX_LINES
            && let Some(lines) = unread.pop()
        {
            for line in lines.iter() {
                if let Some(name) = included_in_any_dialect(line)
                    && included.insert(name.clone())
                {
                    unread.extend(self.open(&line.location.file, &name));
                }
            }
            all_lines.extend_from_slice(&lines);
        }
        all_lines
    }
}

/// Returns the name of the file that a line includes, if it includes one.
fn included_in_any_dialect(line: &Line) -> Option<String> {
    // Riley's dialect knows every spelling of the directive.
    let line = Line::parse(line.location.clone(), line.code().into(), Dialect::Riley);
    let fields = line.fields();
    matches!(fields.operation, "INCL" | "INCLUDE").then(|| fields.included_file())
}
