//! Reads the `.seq` files of F Prime, JPL's flight software framework.
//!
//! Each line is a time tag, a command's mnemonic and its arguments:
//!
//! ```text
//! R00:00:10 camera.SET_MODE FAST, [1, 2], {gain: 0.5}  ; a comment
//! ```
//!
//! The *time tag* says when the command is due. SeqN is another text format of sequences. Its
//! habits are recognised here only to advise a user who has given a file the wrong extension.

use std::collections::HashSet;

use flatsat_base::time::DAY;
use flatsat_base::{Result, refuse};

use super::builder::{MAX_NESTING, SequenceBuilder};
use super::scanner::{Scanner, Syntax, read_lines, typography_hint, unexpected_word};
use super::time_tag::{self, TimeTag};
use super::{Argument, Step, StepKind, number};
use crate::text::shown;

const SYNTAX: Syntax = Syntax {
    comment: ';',
    punctuation: ",[]{}\\",
    continues_lines: true,
};

/// F Prime keeps times to the microsecond.
const MAX_DECIMALS: usize = 6;

pub fn read(text: &str, builder: &mut SequenceBuilder) {
    read_lines(text, &SYNTAX, builder, read_command);
}

fn read_command(scanner: &mut Scanner, builder: &mut SequenceBuilder) -> Result<()> {
    let line = scanner.line;
    let tag = read_time_tag(scanner)?;
    let name = builder.intern(scanner.expect_word("a command's mnemonic", is_name)?);
    let mut args = Vec::new();
    while !scanner.is_at_end_of_line() {
        // The comma before an argument is optional.
        scanner.accept(',');
        let depth = 0;
        args.push(read_value(scanner, builder, depth)?);
    }
    builder.push_step(Step {
        line,
        tag,
        kind: StepKind::Command,
        name,
        args: args.into(),
    });
    Ok(())
}

fn read_time_tag(scanner: &mut Scanner) -> Result<TimeTag> {
    const WANTED: &str = "a time tag such as R00:00:10 or A2024-123T04:05:06";
    if let Some(first @ ('#' | '@')) = scanner.peek() {
        refuse!(
            "`{first}` is SeqN, but a `.seq` file is F Prime, where `;` starts a comment; \
             name a SeqN file `.seqn`"
        );
    }
    let looks_like_tag = |word: &str| word.contains(':') && typography_hint(word).is_empty();
    let word = scanner.expect_word(WANTED, |word| is_seqn_tag(word) || looks_like_tag(word))?;
    if is_seqn_tag(word) {
        refuse!(
            "`{}` is SeqN, but a `.seq` file is F Prime, with {WANTED}; name a SeqN file `.seqn`",
            shown(word)
        );
    }

    let tag = match word.split_at_checked(1) {
        Some(("A" | "a", date)) => TimeTag::Absolute(time_tag::parse_date(date)?),
        Some(("R" | "r", wait)) => {
            let wait = time_tag::parse_wait(wait)?;
            if wait >= DAY {
                refuse!(
                    "F Prime's relative times are under 24 hours, and `{}` is not",
                    shown(word)
                );
            }
            // F Prime counts the wait from the completion of the previous command.
            TimeTag::PreviousEnd(wait)
        }
        _ => return Err(unexpected_word(WANTED, word)),
    };
    if let Some((_, decimals)) = word.split_once('.')
        && decimals.trim_end_matches(['0', 'Z', 'z']).len() > MAX_DECIMALS
    {
        refuse!(
            "F Prime keeps times to the microsecond, and `{}` has more than six decimals",
            shown(word)
        );
    }
    Ok(tag)
}

/// Whether a word is a time tag that only SeqN has: `C`, or `R` with plain seconds.
fn is_seqn_tag(word: &str) -> bool {
    word == "C"
        || word
            .strip_prefix('R')
            .is_some_and(|wait| wait.parse::<f64>().is_ok())
}

/// Whether a word is an identifier, or several with dots between them. It may begin with `$`.
fn is_name(word: &str) -> bool {
    let word = word.strip_prefix('$').unwrap_or(word);
    let is_identifier = |part: &str| {
        !part.is_empty()
            && part
                .chars()
                .all(|character| character.is_alphanumeric() || character == '_')
    };
    !word.starts_with(char::is_numeric) && word.split('.').all(is_identifier)
}

/// Reads an argument that lies within `depth` arrays and structs.
fn read_value(
    scanner: &mut Scanner,
    builder: &mut SequenceBuilder,
    depth: usize,
) -> Result<Argument> {
    builder.count_value()?;
    match scanner.peek() {
        Some('[' | '{') if depth == MAX_NESTING => {
            refuse!("arrays and structs may nest at most {MAX_NESTING} deep")
        }
        Some('[') => {
            let items = read_list(scanner, '[', ']', |scanner| {
                read_value(scanner, builder, depth + 1)
            })?;
            Ok(Argument::List(items))
        }
        Some('{') => read_struct(scanner, builder, depth + 1),
        Some(quote @ ('"' | '\'')) => Ok(Argument::String(
            builder.intern(scanner.quoted_text(quote)?),
        )),
        _ => read_bare_value(scanner, builder),
    }
}

/// Reads a boolean, an enum value or a number.
fn read_bare_value(scanner: &mut Scanner, builder: &mut SequenceBuilder) -> Result<Argument> {
    let word = scanner.expect_word("an argument", |word| {
        is_name(word) || number::starts_number(word)
    })?;
    match word {
        "true" | "True" | "TRUE" => Ok(Argument::Boolean(true)),
        "false" | "False" | "FALSE" => Ok(Argument::Boolean(false)),
        _ if is_name(word) => Ok(Argument::Enum(builder.intern(word))),
        _ if looks_octal(word) => refuse!(
            "F Prime allows no leading zero in the integer `{}`",
            shown(word)
        ),
        _ => number::parse(word),
    }
}

/// Whether a word is an integer other than zero that begins with a zero.
fn looks_octal(word: &str) -> bool {
    let digits = word.trim_start_matches(['+', '-']);
    digits.starts_with('0')
        && digits
            .chars()
            .all(|digit| digit.is_ascii_digit() || digit == '_')
        && digits.contains(|digit| ('1'..='9').contains(&digit))
}

fn read_struct(
    scanner: &mut Scanner,
    builder: &mut SequenceBuilder,
    depth: usize,
) -> Result<Argument> {
    let mut names_so_far = HashSet::new();
    let read_member = |scanner: &mut Scanner| {
        let name = match scanner.word_until(|next| next == ':') {
            "" => return Err(scanner.unexpected("a member's name")),
            word if is_name(word) => builder.intern(word),
            word => return Err(unexpected_word("a member's name", word)),
        };
        if !names_so_far.insert(name.clone()) {
            refuse!("the member `{}` is given twice", shown(&name));
        }
        scanner.expect(':')?;
        Ok(Argument::named(name, read_value(scanner, builder, depth)?))
    };
    read_list(scanner, '{', '}', read_member).map(Argument::Struct)
}

/// Reads items with commas between them, from the bracket `open` to the bracket `close`.
fn read_list(
    scanner: &mut Scanner,
    open: char,
    close: char,
    mut read_item: impl FnMut(&mut Scanner) -> Result<Argument>,
) -> Result<Box<[Argument]>> {
    scanner.expect(open)?;
    let mut items = Vec::new();
    while !scanner.accept(close) {
        items.push(read_item(scanner)?);
        if !scanner.accept(',') && scanner.peek() != Some(close) {
            return Err(scanner.unexpected(&format!("`,` or `{close}`")));
        }
    }
    Ok(items.into())
}
