//! Splits a line into its label, operation and operands.

use std::ops::Range;
use std::sync::Arc;

use super::spellings::{directive_name, why_unsupported};
use super::strings::{outside_strings, split_outside_strings};
use super::{Dialect, Location};

/// The directives that are recognised even in column one, where any other word is a label.
const BLOCK_ENDS: [&str; 4] = ["ELSE", "ENDI", "ENDIF", "ENDM"];

/// A line of source, or of a macro's expansion. It is split into its fields once, when it is made,
/// and is then shared by the passes, the expansions that leave it unchanged, and the listing.
#[derive(Debug, PartialEq, Eq)]
pub struct Line {
    pub location: Location,
    pub dialect: Dialect,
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
    pub fn parse(location: Location, text: String, dialect: Dialect) -> Arc<Self> {
        let code = without_comment(&text, dialect);
        let offset_of = |rest_of_code: &str| code.len() - rest_of_code.len();

        let (first_word, after_first) = split_off_word(code, dialect);
        let first_word_end = offset_of(after_first);
        let first_word_range = first_word_end - first_word.len()..first_word_end;
        let has_colon = after_first.starts_with(':');
        let is_in_column_one = code.starts_with(|character: char| !character.is_whitespace());
        let (label, (operation, after_operation)) = if let Some(origin) = code.strip_prefix("*=") {
            (None, ("ORG", origin))
        } else if has_colon {
            let after_colon = split_off_word(&after_first[1..], dialect);
            (Some(first_word_range), after_colon)
        } else if is_in_column_one && !is_block_end(code) && !is_never_label(first_word, dialect) {
            (Some(first_word_range), split_off_word(after_first, dialect))
        } else {
            (None, (first_word, after_first))
        };

        let mut operation = operation.to_ascii_uppercase();
        if let Some(name) = directive_name(&operation, dialect) {
            operation = name.into();
        }
        let operands = after_operation.trim_start();
        let operands_start = offset_of(operands);
        Arc::new(Self {
            location,
            dialect,
            comment_start: code.len(),
            label,
            has_colon,
            operation,
            operands: operands_start..operands_start + operands.trim_end().len(),
            text,
        })
    }

    /// Returns a line that has `text`, and stands in the place of this one.
    pub fn with_text(&self, text: String) -> Arc<Self> {
        Self::parse(self.location.clone(), text, self.dialect)
    }

    /// Returns the whole line.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Returns the line without its comment.
    pub fn code(&self) -> &str {
        &self.text[..self.comment_start]
    }

    /// Returns the line's comment, with the mark that starts it.
    pub fn comment(&self) -> &str {
        &self.text[self.comment_start..]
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

/// A line read as `LABEL: OPERATION OPERANDS ; comment`, where any part may be missing.
pub struct Fields<'a> {
    pub line: &'a Arc<Line>,
    pub label: Option<&'a str>,
    /// The label is followed by a colon. Without one, it must be in column one.
    pub has_colon: bool,
    /// The mnemonic, directive or macro name, in upper case. A directive that has several spellings
    /// has one name here.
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
        let has_operands = !self.operands.is_empty();
        split_outside_strings(self.operands, b',', self.line.dialect)
            .filter(move |_| has_operands)
            .map(str::trim)
    }
}

/// Returns whether `code`, which starts in column one, is nothing but one of [`BLOCK_ENDS`].
fn is_block_end(code: &str) -> bool {
    let code = code.trim_end();
    BLOCK_ENDS
        .iter()
        .any(|name| name.eq_ignore_ascii_case(code))
}

/// Returns whether `word`, with no colon after it, is an operation even in column one.
fn is_never_label(word: &str, dialect: Dialect) -> bool {
    if dialect.is_linked() {
        return word.starts_with('.');
    }
    if !dialect.has_preprocessor() {
        return false;
    }
    let word = word.to_ascii_uppercase();
    let is_directive =
        directive_name(&word, dialect).is_some() || why_unsupported(&word, dialect).is_some();
    word == "INCLUDE" || word.starts_with('#') || (word.starts_with('.') && is_directive)
}

/// Returns the first label or operation in `text`, and the text after it.
fn split_off_word(text: &str, dialect: Dialect) -> (&str, &str) {
    let text = text.trim_start();
    let splits_at_equals = dialect.has_preprocessor();
    if splits_at_equals && text.starts_with('=') {
        return text.split_at(1);
    }
    let ends_word = |character: char| {
        character.is_whitespace()
            || matches!(character, ':' | '(' | '"' | '\'')
            || (splits_at_equals && character == '=')
    };
    text.split_at(text.find(ends_word).unwrap_or(text.len()))
}

/// Returns a line without its comment. That starts at a `;`, at a `*` in column one, or for as1750
/// at a `#` in column one.
fn without_comment(text: &str, dialect: Dialect) -> &str {
    let is_comment_line = (text.starts_with('*') && !is_origin(text, dialect))
        || (text.starts_with('#') && dialect.is_linked());
    if is_comment_line {
        return "";
    }
    match outside_strings(text, dialect).find(|&(_, byte)| byte == b';') {
        Some((offset, _)) => &text[..offset],
        None => text,
    }
}

/// Returns whether the line is TASM's `*=ADDRESS`, and not a comment such as `*=====`.
fn is_origin(text: &str, dialect: Dialect) -> bool {
    let starts_value = |character: char| character.is_alphanumeric() || "$*(".contains(character);
    let origin = text.strip_prefix("*=").map(str::trim_start);
    dialect == Dialect::Tasm && origin.is_some_and(|origin| origin.starts_with(starts_value))
}
