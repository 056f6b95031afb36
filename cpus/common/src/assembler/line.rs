//! Splits source files into lines, and a line into its label, operation and operands.

use std::collections::HashMap;
use std::ops::Range;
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

/// A line of source, or of a macro's expansion. It is split into its fields once, when it is made,
/// and is then shared by the passes, the expansions that leave it unchanged, and the listing.
#[derive(Debug, PartialEq, Eq)]
pub struct Line {
    pub location: Location,
    text: String,
    /// The offset in `text` of the comment, or of the end if there is no comment.
    comment_start: usize,
    /// Where in `text` the label is.
    label: Option<Range<usize>>,
    has_colon: bool,
    /// The mnemonic, directive or macro name, in upper case.
    operation: String,
    /// Where in `text` the operands are.
    operands: Range<usize>,
}

impl Line {
    pub fn parse(location: Location, text: String) -> Arc<Self> {
        let code = without_comment(&text);
        let offset_of = |rest_of_code: &str| code.len() - rest_of_code.len();

        let (first_word, after_first) = split_off_word(code);
        let first_word_end = offset_of(after_first);
        let first_word_range = first_word_end - first_word.len()..first_word_end;
        let has_colon = after_first.starts_with(':');
        let is_in_column_one = code.starts_with(|character: char| !character.is_whitespace());
        let (label, (operation, after_operation)) = if has_colon {
            (Some(first_word_range), split_off_word(&after_first[1..]))
        } else if is_in_column_one && !is_block_end(code) {
            (Some(first_word_range), split_off_word(after_first))
        } else {
            (None, (first_word, after_first))
        };

        let operands = after_operation.trim_start();
        let operands_start = offset_of(operands);
        Arc::new(Self {
            location,
            comment_start: code.len(),
            label,
            has_colon,
            operation: operation.to_ascii_uppercase(),
            operands: operands_start..operands_start + operands.trim_end().len(),
            text,
        })
    }

    /// Returns the whole line.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Returns the line without its comment.
    pub fn code(&self) -> &str {
        &self.text[..self.comment_start]
    }

    pub fn fields(self: &Arc<Self>) -> Fields<'_> {
        Fields {
            line: self,
            label: self.label.clone().map(|label| &self.text[label]),
            has_colon: self.has_colon,
            operation: &self.operation,
            operands: &self.text[self.operands.clone()],
        }
    }
}

/// The lines of a file.
pub type FileLines = Rc<[Arc<Line>]>;

/// Splits a file into lines, whichever line endings it has.
pub fn split_into_lines(source: &Source) -> FileLines {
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
        lines.push(Line::parse(location, text.into()));
    }
    lines.into()
}

/// The included files. Each is read once, so that both passes see the same text.
pub struct IncludedFiles<'a> {
    include: Box<Include<'a>>,
    /// The lines of each file, by the including file and the name that it used.
    cache: HashMap<(Arc<Path>, String), FileLines>,
}

impl<'a> IncludedFiles<'a> {
    pub fn new(include: &'a mut Include) -> Self {
        Self {
            include: Box::new(include),
            cache: HashMap::new(),
        }
    }

    /// Returns the lines of the file that `including_file` calls `name`.
    pub fn open(&mut self, including_file: &Arc<Path>, name: &str) -> Result<FileLines, String> {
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
    pub line: &'a Arc<Line>,
    pub label: Option<&'a str>,
    /// The label is followed by a colon. Without one, it must be in column one.
    pub has_colon: bool,
    /// The mnemonic, directive or macro name, in upper case.
    pub operation: &'a str,
    /// All the operands, with their commas.
    pub operands: &'a str,
}

impl<'a> Fields<'a> {
    /// Returns the operand of `INCLUDE` as the name of a file.
    pub fn included_file(&self) -> String {
        // Sources from DOS and Windows separate their folders with backslashes.
        self.operands.trim_matches(['"', '\'']).replace('\\', "/")
    }

    /// Returns the operands, split at the commas that are outside strings.
    pub fn split_operands(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        let text = self.operands;
        let commas = outside_strings(text).filter(|&(_, byte)| byte == b',');
        let last_end = if text.is_empty() {
            None
        } else {
            Some(text.len())
        };
        let ends = commas.map(|(offset, _)| offset).chain(last_end);
        let mut start = 0;
        ends.map(move |end| {
            let operand = text[start..end].trim();
            start = end + 1;
            operand
        })
    }
}

/// Returns whether `code`, which starts in column one, is nothing but one of [`BLOCK_ENDS`].
fn is_block_end(code: &str) -> bool {
    let code = code.trim_end();
    BLOCK_ENDS
        .iter()
        .any(|name| name.eq_ignore_ascii_case(code))
}

/// Returns the first label or operation in `text`, and the text after it.
fn split_off_word(text: &str) -> (&str, &str) {
    let text = text.trim_start();
    let ends_word =
        |character: char| character.is_whitespace() || matches!(character, ':' | '(' | '"' | '\'');
    text.split_at(text.find(ends_word).unwrap_or(text.len()))
}

/// Returns a line without its comment, which starts at a `;`, or at a `*` in column one.
fn without_comment(text: &str) -> &str {
    if text.starts_with('*') {
        return "";
    }
    match outside_strings(text).find(|&(_, byte)| byte == b';') {
        Some((offset, _)) => &text[..offset],
        None => text,
    }
}

/// Returns the bytes that are no part of a quoted string, with their offsets.
pub fn outside_strings(text: &str) -> impl Iterator<Item = (usize, u8)> {
    let mut open_quote = None;
    let mut is_escaped = false;
    text.bytes().enumerate().filter(move |&(_, byte)| {
        match open_quote {
            None if byte == b'"' || byte == b'\'' => open_quote = Some(byte),
            None => return true,
            Some(_) if is_escaped => is_escaped = false,
            Some(quote) if byte == quote => open_quote = None,
            Some(_) => is_escaped = byte == b'\\',
        }
        false
    })
}
