//! Splits the two text formats of command sequences, SeqN and F Prime, into lines, words and
//! strings.
//!
//! It also builds the error messages about a stray character, which is often one that a word
//! processor or a web page has put in place of a plain one.

use flatsat_base::{Error, Result, refuse};
use serde::de::IgnoredAny;

use super::builder::SequenceBuilder;
use crate::text::shown;

const BLANKS: [char; 4] = [' ', '\t', '\r', '\x0c'];

/// The points in which the two text formats differ.
pub struct Syntax {
    /// The character that starts a comment, which runs to the end of the line.
    pub comment: char,
    /// The characters that end a word, besides blanks and a comment.
    pub punctuation: &'static str,
    /// Whether a backslash at the end of a line joins that line to the next.
    pub continues_lines: bool,
}

/// A position in a file's text. Clone it to look ahead.
#[derive(Clone)]
pub struct Scanner<'a> {
    /// The text that has not been read yet.
    rest: &'a str,
    /// The present line, counted from 1.
    pub line: usize,
    syntax: &'static Syntax,
}

/// Calls `read_statement` at each line that is not blank. After an error, which it reports to the
/// builder, it goes on with the next line.
pub fn read_lines<'a>(
    text: &'a str,
    syntax: &'static Syntax,
    builder: &mut SequenceBuilder,
    mut read_statement: impl FnMut(&mut Scanner<'a>, &mut SequenceBuilder) -> Result<()>,
) {
    // A lone carriage return is refused. An editor shows a new line after it, but a comment runs on
    // to the next line feed, and would silently hide the command on that new line.
    if let Some(index) = text.lines().position(|line| line.trim_end().contains('\r')) {
        let message =
            "a carriage return without a line feed; save the file with LF or CRLF line ends";
        builder.report(index + 1, Error::new(message));
        return;
    }
    let mut scanner = Scanner {
        rest: text,
        line: 1,
        syntax,
    };
    while !scanner.rest.is_empty() && !builder.is_full() {
        if !scanner.is_at_end_of_line() {
            let result =
                read_statement(&mut scanner, builder).and_then(|()| scanner.expect_end_of_line());
            if let Err(error) = result {
                builder.report(scanner.line, error);
                scanner.skip_continued_lines();
            }
        }
        scanner.next_line();
    }
}

impl<'a> Scanner<'a> {
    /// Skips blanks, and gives the next character. It gives `None` at a comment or the line's end.
    pub fn peek(&mut self) -> Option<char> {
        self.rest = self.rest.trim_start_matches(BLANKS);
        while self.is_at_continuation() {
            self.next_line();
            self.rest = self.rest.trim_start_matches(BLANKS);
        }
        let next = self.rest.chars().next()?;
        if next == '\n' || next == self.syntax.comment {
            None
        } else {
            Some(next)
        }
    }

    /// Skips blanks, and says whether the line has nothing more but a comment.
    pub fn is_at_end_of_line(&mut self) -> bool {
        self.peek().is_none()
    }

    /// Takes the next character if it is the `wanted` one, and says whether it was.
    pub fn accept(&mut self, wanted: char) -> bool {
        let is_next = self.peek() == Some(wanted);
        if is_next {
            self.rest = &self.rest[wanted.len_utf8()..];
        }
        is_next
    }

    /// Takes the next character, which must be the `wanted` one.
    pub fn expect(&mut self, wanted: char) -> Result<()> {
        if !self.accept(wanted) {
            return Err(self.unexpected(&format!("`{wanted}`")));
        }
        Ok(())
    }

    /// Takes the next word, which is empty at punctuation or the line's end.
    pub fn word(&mut self) -> &'a str {
        self.word_until(|_| false)
    }

    /// Gives the next word without taking it.
    pub fn peek_word(&self) -> &'a str {
        self.clone().word()
    }

    /// Takes the next word, which also ends at any character that `also_ends_word` chooses.
    pub fn word_until(&mut self, also_ends_word: impl Fn(char) -> bool) -> &'a str {
        self.peek();
        let end = self
            .rest
            .find(|next| self.ends_word(next) || also_ends_word(next));
        self.take_bytes(end.unwrap_or(self.rest.len()))
    }

    /// Takes the next word, for which `is_valid` must hold. `wanted` describes it for the error.
    pub fn expect_word(
        &mut self,
        wanted: &str,
        is_valid: impl Fn(&str) -> bool,
    ) -> Result<&'a str> {
        match self.word() {
            "" => Err(self.unexpected(wanted)),
            word if is_valid(word) => Ok(word),
            word => Err(unexpected_word(wanted, word)),
        }
    }

    /// Takes a string, and gives the text between its two `quote`s with any escapes as written.
    pub fn quoted_text(&mut self, quote: char) -> Result<&'a str> {
        if !self.accept(quote) {
            return Err(self.unexpected("a string in double quotes"));
        }
        let (text, rest) = self.rest.split_at(string_length(self.rest, quote));
        let Some(after_quote) = rest.strip_prefix(quote) else {
            let text = text.trim_end();
            refuse!(
                "the string `{quote}{}` has no closing quote{}",
                shown(text),
                typography_hint(text)
            );
        };
        self.rest = after_quote;
        if after_quote.starts_with(|next| !self.ends_word(next)) {
            return Err(self.unexpected("a blank after the string"));
        }
        Ok(text)
    }

    /// Takes a JSON object or array, which may run over several lines, and gives its text.
    pub fn json_text(&mut self) -> Result<&'a str> {
        let mut values = serde_json::Deserializer::from_str(self.rest).into_iter::<IgnoredAny>();
        if let Some(Err(cause)) = values.next() {
            return Err(self.skip_faulty_json(&cause));
        }
        let text = self.take_bytes(values.byte_offset());
        self.line += text.matches('\n').count();
        Ok(text)
    }

    /// The error for finding something other than what is `wanted` at this position.
    pub fn unexpected(&mut self, wanted: &str) -> Error {
        if self.is_at_end_of_line() {
            return Error::new(format!("expected {wanted}, but the line ends"));
        }
        let found = self
            .rest
            .split_ascii_whitespace()
            .next()
            .unwrap_or_default();
        unexpected_word(wanted, found)
    }

    fn take_bytes(&mut self, length: usize) -> &'a str {
        let (taken, rest) = self.rest.split_at(length);
        self.rest = rest;
        taken
    }

    fn expect_end_of_line(&mut self) -> Result<()> {
        if !self.is_at_end_of_line() {
            return Err(self.unexpected("the end of the line"));
        }
        Ok(())
    }

    fn ends_word(&self, character: char) -> bool {
        character.is_ascii_whitespace()
            || character == self.syntax.comment
            || self.syntax.punctuation.contains(character)
    }

    /// Whether the next character is a backslash that joins this line to the next.
    fn is_at_continuation(&self) -> bool {
        self.syntax.continues_lines
            && self
                .rest
                .strip_prefix('\\')
                .is_some_and(|rest| rest.trim_start_matches(BLANKS).starts_with('\n'))
    }

    fn rest_of_line(&self) -> &'a str {
        self.rest.split('\n').next().unwrap_or_default()
    }

    fn next_line(&mut self) {
        let (_, later_lines) = self.rest.split_once('\n').unwrap_or_default();
        self.rest = later_lines;
        self.line += 1;
    }

    /// Moves to the last line of a statement that backslashes continue.
    fn skip_continued_lines(&mut self) {
        while self.syntax.continues_lines && self.rest_of_line().trim_end().ends_with('\\') {
            self.next_line();
        }
    }

    /// Moves to the last line that looks like part of a faulty JSON value, so that each of its
    /// lines is not reported as a faulty step. Gives the error for the value.
    fn skip_faulty_json(&mut self, cause: &serde_json::Error) -> Error {
        let looks_like_json = |line: &&str| {
            line.trim_start()
                .starts_with(|first| "\"{}[],-0123456789".contains(first))
        };
        let later_lines = self
            .rest
            .split('\n')
            .skip(1)
            .take_while(looks_like_json)
            .count();
        let faulty_line = self.line + cause.line().saturating_sub(1).min(later_lines);
        for _ in 0..later_lines {
            self.next_line();
        }
        let error = json_syntax_error(cause);
        if faulty_line == self.line {
            error
        } else {
            error.about(format!("in line {faulty_line}"))
        }
    }
}

/// The number of bytes of `text` before the first `quote` that is not escaped, or the line's end.
fn string_length(text: &str, quote: char) -> usize {
    let mut is_escaped = false;
    for (offset, character) in text.char_indices() {
        if character == '\n' || (character == quote && !is_escaped) {
            return offset;
        }
        is_escaped = character == '\\' && !is_escaped;
    }
    text.len()
}

/// The error for a word that is not what is `wanted`.
pub fn unexpected_word(wanted: &str, found: &str) -> Error {
    Error::new(format!(
        "expected {wanted}, found `{}`{}",
        shown(found),
        typography_hint(found)
    ))
}

/// serde_json's message without its position, which counts from the start of a slice of the file.
pub fn json_syntax_error(cause: &serde_json::Error) -> Error {
    let message = cause.to_string();
    let without_position = message.split(" at line ").next().unwrap_or_default();
    Error::new(format!("bad JSON: {without_position}"))
}

/// Advice to append to an error, if `text` has a typographic character in place of a plain one.
/// Otherwise it is empty.
pub fn typography_hint(text: &str) -> &'static str {
    for character in text.chars() {
        return match character {
            '“' | '”' | '„' | '‘' | '’' => {
                "; replace the curly quotes with straight ones"
            }
            '\u{a0}' | '\u{2007}' | '\u{202f}' => {
                "; replace the no-break space with an ordinary one"
            }
            '\u{2010}'..='\u{2015}' | '−' => "; replace the dash with a plain `-`",
            '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}' => "; delete the invisible character",
            _ if character.is_whitespace() && !character.is_ascii() => "; use an ordinary space",
            _ => continue,
        };
    }
    ""
}
