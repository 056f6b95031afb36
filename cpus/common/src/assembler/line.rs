//! Source files as lines, and a line as its fields.

use std::collections::HashMap;
use std::path::Path;
use std::rc::Rc;
use std::sync::Arc;

use super::{Include, Location, Source};

/// CP/M and DOS editors end a file with Ctrl-Z.
const END_OF_FILE: char = '\x1A';

#[derive(Clone)]
pub struct Line {
    pub location: Location,
    pub text: String,
}

pub fn split(source: &Source) -> Rc<[Line]> {
    let file: Arc<Path> = source.file.as_path().into();
    let text = source.text.trim_start_matches('\u{FEFF}');
    let text = text
        .trim_end_matches(|c: char| c == END_OF_FILE || c.is_whitespace())
        .replace("\r\n", "\n");
    let line = |(text, line): (&str, usize)| Line {
        location: Location {
            file: file.clone(),
            line,
        },
        text: text.into(),
    };
    // One line more than the limit is enough to be refused.
    text.split(['\n', '\r'])
        .zip(1..=super::limits::LINES + 1)
        .map(line)
        .collect()
}

/// Included files, each read once so that both passes see the same text.
pub struct Files<'a> {
    include: Box<Include<'a>>,
    read: HashMap<(Arc<Path>, String), Rc<[Line]>>,
}

impl<'a> Files<'a> {
    pub fn new(include: &'a mut Include) -> Self {
        Self {
            include: Box::new(include),
            read: HashMap::new(),
        }
    }

    pub fn open(&mut self, from: &Arc<Path>, name: &str) -> Result<Rc<[Line]>, String> {
        let key = (from.clone(), name.to_owned());
        if let Some(lines) = self.read.get(&key) {
            return Ok(lines.clone());
        }
        let lines = split(&(self.include)(from, name)?);
        self.read.insert(key, lines.clone());
        Ok(lines)
    }
}

/// `LABEL: OPERATION OPERANDS ; comment`, where any part may be missing.
pub struct Fields<'a> {
    pub label: Option<&'a str>,
    pub has_colon: bool,
    /// In upper case.
    pub operation: String,
    pub operands: &'a str,
}

impl<'a> Fields<'a> {
    pub fn of(line: &'a Line) -> Self {
        let code = without_comment(&line.text);
        let (first, after_first) = word(code);
        let has_colon = after_first.starts_with(':');
        let ends_block = || {
            after_first.trim().is_empty()
                && ["ELSE", "ENDI", "ENDIF", "ENDM"]
                    .iter()
                    .any(|name| name.eq_ignore_ascii_case(first))
        };
        let in_column_one = code.starts_with(|c: char| !c.is_whitespace());
        let (label, rest) = if has_colon {
            (Some(first), &after_first[1..])
        } else if in_column_one && !ends_block() {
            (Some(first), after_first)
        } else {
            (None, code)
        };
        let (operation, operands) = word(rest);
        Self {
            label,
            has_colon,
            operation: operation.to_ascii_uppercase(),
            operands: operands.trim(),
        }
    }

    /// The operand of `INCLUDE` as the name of a file.
    pub fn included_file(&self) -> String {
        // Sources from DOS and Windows part their folders with backslashes.
        self.operands.trim_matches(['"', '\'']).replace('\\', "/")
    }

    /// The operands, parted at commas.
    pub fn list(&self) -> Vec<&'a str> {
        if self.operands.is_empty() {
            return Vec::new();
        }
        let commas = unquoted(self.operands)
            .filter(|&(_, c)| c == ',')
            .map(|(at, _)| at);
        let mut start = 0;
        let take = |end| self.operands[std::mem::replace(&mut start, end + 1)..end].trim();
        commas.chain([self.operands.len()]).map(take).collect()
    }
}

fn word(text: &str) -> (&str, &str) {
    let text = text.trim_start();
    text.split_at(
        text.find(|c: char| c.is_whitespace() || ":(\"'".contains(c))
            .unwrap_or(text.len()),
    )
}

pub fn without_comment(text: &str) -> &str {
    if text.starts_with('*') {
        return "";
    }
    unquoted(text)
        .find(|&(_, c)| c == ';')
        .map_or(text, |(at, _)| &text[..at])
}

/// The characters that are no part of a string, with their offsets.
pub fn unquoted(text: &str) -> impl Iterator<Item = (usize, char)> {
    let mut quote = None;
    let mut escaped = false;
    text.char_indices().filter(move |&(_, c)| {
        match quote {
            None if c == '"' || c == '\'' => quote = Some(c),
            None => return true,
            Some(_) if escaped => escaped = false,
            Some(open) if c == open => quote = None,
            Some(_) => escaped = c == '\\',
        }
        false
    })
}
