//! Splits source files into lines, and a line into its label, operation and operands.

use std::collections::HashMap;
use std::path::Path;
use std::rc::Rc;
use std::sync::Arc;

use super::limits::MAX_LINES;
use super::{Include, Location, Source};

/// Some editors begin a file with this character.
const BYTE_ORDER_MARK: char = '\u{FEFF}';

/// CP/M and DOS editors end a file with Ctrl-Z.
const END_OF_FILE: char = '\x1A';

/// The directives that are recognised even in column one, where any other word is a label.
const BLOCK_ENDS: [&str; 4] = ["ELSE", "ENDI", "ENDIF", "ENDM"];

/// A line of source, or of a macro's expansion.
#[derive(Clone)]
pub struct Line {
    pub location: Location,
    pub text: String,
}

/// Splits a file into lines, whichever line endings it has.
pub fn split_into_lines(source: &Source) -> Rc<[Line]> {
    let file: Arc<Path> = source.file.as_path().into();
    let text = source
        .text
        .trim_start_matches(BYTE_ORDER_MARK)
        .trim_end_matches(|character: char| character == END_OF_FILE || character.is_whitespace())
        .replace("\r\n", "\n");
    let mut lines = Vec::new();
    // One line more than the limit is enough for the pass to refuse the file.
    for (number, text) in (1..=MAX_LINES + 1).zip(text.split(['\n', '\r'])) {
        let location = Location {
            file: file.clone(),
            line: number,
        };
        lines.push(Line {
            location,
            text: text.into(),
        });
    }
    lines.into()
}

/// The included files. Each is read once, so that both passes see the same text.
pub struct IncludedFiles<'a> {
    include: Box<Include<'a>>,
    /// The lines of each file, by the including file and the name that it used.
    cache: HashMap<(Arc<Path>, String), Rc<[Line]>>,
}

impl<'a> IncludedFiles<'a> {
    pub fn new(include: &'a mut Include) -> Self {
        Self {
            include: Box::new(include),
            cache: HashMap::new(),
        }
    }

    /// Returns the lines of the file that `including_file` calls `name`.
    pub fn open(&mut self, including_file: &Arc<Path>, name: &str) -> Result<Rc<[Line]>, String> {
        let key = (including_file.clone(), name.to_owned());
        if let Some(lines) = self.cache.get(&key) {
            return Ok(lines.clone());
        }
        let source = (self.include)(including_file, name)?;
        let lines = split_into_lines(&source);
        self.cache.insert(key, lines.clone());
        Ok(lines)
    }
}

/// A line read as `LABEL: OPERATION OPERANDS ; comment`, where any part may be missing.
pub struct Fields<'a> {
    pub line: &'a Line,
    pub label: Option<&'a str>,
    /// The label is followed by a colon. Without one, it must be in column one.
    pub has_colon: bool,
    /// The mnemonic, directive or macro name, in upper case.
    pub operation: String,
    /// All the operands, with their commas.
    pub operands: &'a str,
}

impl<'a> Fields<'a> {
    pub fn parse(line: &'a Line) -> Self {
        let code = without_comment(&line.text);
        let (first_word, after_first) = split_off_word(code);
        let has_colon = after_first.starts_with(':');
        let is_in_column_one = code.starts_with(|character: char| !character.is_whitespace());
        let is_block_end = after_first.trim().is_empty()
            && BLOCK_ENDS
                .iter()
                .any(|name| name.eq_ignore_ascii_case(first_word));
        let (label, after_label) = if has_colon {
            (Some(first_word), &after_first[1..])
        } else if is_in_column_one && !is_block_end {
            (Some(first_word), after_first)
        } else {
            (None, code)
        };
        let (operation, operands) = split_off_word(after_label);
        Self {
            line,
            label,
            has_colon,
            operation: operation.to_ascii_uppercase(),
            operands: operands.trim(),
        }
    }

    /// Returns the operand of `INCLUDE` as the name of a file.
    pub fn included_file(&self) -> String {
        // Sources from DOS and Windows separate their folders with backslashes.
        self.operands.trim_matches(['"', '\'']).replace('\\', "/")
    }

    /// Returns the operands, split at the commas that are outside strings.
    pub fn split_operands(&self) -> Vec<&'a str> {
        let mut operands = Vec::new();
        if self.operands.is_empty() {
            return operands;
        }
        let mut start = 0;
        for (offset, character) in outside_strings(self.operands) {
            if character == ',' {
                operands.push(self.operands[start..offset].trim());
                start = offset + 1;
            }
        }
        operands.push(self.operands[start..].trim());
        operands
    }
}

/// Returns the first label or operation in `text`, and the text after it.
fn split_off_word(text: &str) -> (&str, &str) {
    let text = text.trim_start();
    let ends_word = |character: char| character.is_whitespace() || ":(\"'".contains(character);
    text.split_at(text.find(ends_word).unwrap_or(text.len()))
}

/// Returns a line without its comment, which starts at a `;`, or at a `*` in column one.
pub fn without_comment(text: &str) -> &str {
    if text.starts_with('*') {
        return "";
    }
    match outside_strings(text).find(|&(_, character)| character == ';') {
        Some((offset, _)) => &text[..offset],
        None => text,
    }
}

/// Returns the characters that are no part of a quoted string, with their offsets.
pub fn outside_strings(text: &str) -> impl Iterator<Item = (usize, char)> {
    let mut open_quote = None;
    let mut is_escaped = false;
    text.char_indices().filter(move |&(_, character)| {
        match open_quote {
            None if character == '"' || character == '\'' => open_quote = Some(character),
            None => return true,
            Some(_) if is_escaped => is_escaped = false,
            Some(quote) if character == quote => open_quote = None,
            Some(_) => is_escaped = character == '\\',
        }
        false
    })
}
