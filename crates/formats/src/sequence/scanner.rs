//! Words, strings and lines of the two text formats, and what to say about a stray character.

use serde::de::IgnoredAny;

use super::draft::Draft;
use super::json::syntax_error;
use crate::text::shown;
use flatsat_base::refuse;
use flatsat_base::{Error, Result};

const BLANKS: [char; 4] = [' ', '\t', '\r', '\x0c'];

/// What tells one text format from the other.
pub struct Syntax {
    pub comment: char,
    /// Characters that end a word, besides blanks and a comment.
    pub punctuation: &'static str,
    /// Whether a last backslash joins a line to the next.
    pub continues_lines: bool,
}

#[derive(Clone)]
pub struct Scanner<'a> {
    rest: &'a str,
    pub line: usize,
    syntax: &'static Syntax,
}

/// Calls `statement` at each line that holds one, and after an error goes on with the next line.
pub fn read_lines<'a>(
    text: &'a str,
    syntax: &'static Syntax,
    draft: &mut Draft,
    mut statement: impl FnMut(&mut Scanner<'a>, &mut Draft) -> Result<()>,
) {
    // An editor shows a new line after a lone CR, while a comment would swallow the command on it.
    if let Some(index) = text.lines().position(|line| line.trim_end().contains('\r')) {
        let message =
            "a carriage return without a line feed; save the file with LF or CRLF line ends";
        return draft.complain(index + 1, Error::new(message));
    }
    let mut scanner = Scanner {
        rest: text,
        line: 1,
        syntax,
    };
    while !scanner.rest.is_empty() && !draft.is_full() {
        if scanner.peek().is_some()
            && let Err(error) = statement(&mut scanner, draft).and_then(|()| scanner.end_of_line())
        {
            draft.complain(scanner.line, error);
            while syntax.continues_lines && scanner.rest_of_line().trim_end().ends_with('\\') {
                scanner.next_line();
            }
        }
        scanner.next_line();
    }
}

impl<'a> Scanner<'a> {
    fn rest_of_line(&self) -> &'a str {
        self.rest.split('\n').next().unwrap_or_default()
    }

    fn next_line(&mut self) {
        self.rest = self.rest.split_once('\n').map_or("", |(_, rest)| rest);
        self.line += 1;
    }

    /// Skips blanks, and gives the next character unless a comment or the line's end has been reached.
    pub fn peek(&mut self) -> Option<char> {
        loop {
            self.rest = self.rest.trim_start_matches(BLANKS);
            let after_backslash = self
                .rest
                .strip_prefix('\\')
                .filter(|_| self.syntax.continues_lines);
            if !after_backslash
                .is_some_and(|rest| rest.trim_start_matches(BLANKS).starts_with('\n'))
            {
                return self
                    .rest
                    .chars()
                    .next()
                    .filter(|&next| next != '\n' && next != self.syntax.comment);
            }
            self.next_line();
        }
    }

    pub fn eat(&mut self, wanted: char) -> bool {
        let found = self.peek() == Some(wanted);
        if found {
            self.rest = &self.rest[wanted.len_utf8()..];
        }
        found
    }

    pub fn expect(&mut self, wanted: char) -> Result<()> {
        if self.eat(wanted) {
            Ok(())
        } else {
            Err(self.unexpected(&format!("`{wanted}`")))
        }
    }

    pub fn end_of_line(&mut self) -> Result<()> {
        if self.peek().is_none() {
            Ok(())
        } else {
            Err(self.unexpected("the end of the line"))
        }
    }

    fn ends_word(&self, character: char) -> bool {
        character.is_ascii_whitespace()
            || character == self.syntax.comment
            || self.syntax.punctuation.contains(character)
    }

    /// The next word, which is empty at punctuation or the line's end.
    pub fn word(&mut self) -> &'a str {
        self.word_until(|_| false)
    }

    pub fn word_until(&mut self, also_ends: impl Fn(char) -> bool) -> &'a str {
        self.peek();
        let end = self
            .rest
            .find(|next| self.ends_word(next) || also_ends(next))
            .unwrap_or(self.rest.len());
        let (word, rest) = self.rest.split_at(end);
        self.rest = rest;
        word
    }

    /// The next word, if `is_valid` holds for it.
    pub fn name(&mut self, wanted: &str, is_valid: impl Fn(&str) -> bool) -> Result<&'a str> {
        match self.word() {
            "" => Err(self.unexpected(wanted)),
            word if is_valid(word) => Ok(word),
            word => Err(unexpected(wanted, word)),
        }
    }

    /// The text between two `quote`s, with its escapes as written.
    pub fn quoted(&mut self, quote: char) -> Result<&'a str> {
        if !self.eat(quote) {
            return Err(self.unexpected("a string in double quotes"));
        }
        let mut escaped = false;
        let end = self.rest.find(|next| {
            let ends = next == '\n' || next == quote && !escaped;
            escaped = next == '\\' && !escaped;
            ends
        });
        let (text, rest) = self.rest.split_at(end.unwrap_or(self.rest.len()));
        let Some(rest) = rest.strip_prefix(quote) else {
            let text = text.trim_end();
            refuse!(
                "the string `{quote}{}` has no closing quote{}",
                shown(text),
                typography_hint(text)
            );
        };
        self.rest = rest;
        if rest.starts_with(|next| !self.ends_word(next)) {
            return Err(self.unexpected("a blank after the string"));
        }
        Ok(text)
    }

    /// The text of a JSON object or array, which may take several lines.
    pub fn json(&mut self) -> Result<&'a str> {
        let mut values = serde_json::Deserializer::from_str(self.rest).into_iter::<IgnoredAny>();
        if let Some(Err(cause)) = values.next() {
            // The value's other lines would each be taken for a faulty step.
            let continues = |line: &str| {
                line.trim_start()
                    .starts_with(|c: char| "\"{}[],-0123456789".contains(c))
            };
            let first_line = self.rest_of_line().len();
            let others = self.rest[first_line..].split_inclusive('\n').skip(1);
            let lines = others.take_while(|line| continues(line)).count();
            let line = self.line + cause.line().saturating_sub(1).min(lines);
            (0..lines).for_each(|_| self.next_line());
            let error = syntax_error(&cause);
            return Err(if line == self.line {
                error
            } else {
                error.about(format!("in line {line}"))
            });
        }
        let (value, rest) = self.rest.split_at(values.byte_offset());
        self.line += value.matches('\n').count();
        self.rest = rest;
        Ok(value)
    }

    /// Says that what comes next is not what is `wanted`.
    pub fn unexpected(&mut self, wanted: &str) -> Error {
        match self.peek() {
            None => Error::new(format!("expected {wanted}, but the line ends")),
            Some(_) => unexpected(
                wanted,
                self.rest
                    .split_ascii_whitespace()
                    .next()
                    .unwrap_or_default(),
            ),
        }
    }
}

pub fn unexpected(wanted: &str, found: &str) -> Error {
    Error::new(format!(
        "expected {wanted}, found `{}`{}",
        shown(found),
        typography_hint(found)
    ))
}

/// Names what a word processor or a web page puts in place of plain characters.
pub fn typography_hint(text: &str) -> &'static str {
    let hint = |character| match character {
        '“' | '”' | '„' | '‘' | '’' => {
            Some("; replace the curly quotes with straight ones")
        }
        '\u{a0}' | '\u{2007}' | '\u{202f}' => {
            Some("; replace the no-break space with an ordinary one")
        }
        '\u{2010}'..='\u{2015}' | '−' => Some("; replace the dash with a plain `-`"),
        '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}' => {
            Some("; delete the invisible character")
        }
        _ if character.is_whitespace() && !character.is_ascii() => Some("; use an ordinary space"),
        _ => None,
    };
    text.chars().find_map(hint).unwrap_or_default()
}
