//! Reads the words of a SeqN line: time tags, names, strings and arguments.
//!
//! SeqN is the text format of command sequences. In the line `R00:00:10 HEATER "ON" [1 2]`, the
//! first word is the *time tag*, which says when the command is due. `HEATER` is the command's
//! name, or *stem*, and the brackets hold a *repeat group* of arguments.

use std::borrow::Cow;

use flatsat_base::{Error, Result, refuse};

use crate::sequence::builder::SequenceBuilder;
use crate::sequence::scanner::{Scanner, typography_hint, unexpected_word};
use crate::sequence::time_tag::{self, GroundTime, TimeTag};
use crate::sequence::{Argument, number};
use crate::text::shown;

/// Whether a word is a letter followed by letters, digits, `_`, `-` or `::`.
fn is_name(word: &str) -> bool {
    let is_name_byte = |byte: u8| byte.is_ascii_alphanumeric() || byte == b'_' || byte == b'-';
    word.starts_with(|first: char| first.is_ascii_alphabetic())
        && word.split("::").all(|part| part.bytes().all(is_name_byte))
}

/// Whether a line's first word is meant for a time tag. `R10` is, but a stem such as `B1_ON` or
/// `A1` is not.
fn is_time_tag(word: &str) -> bool {
    let Some((letter, time)) = word.split_at_checked(1) else {
        return false;
    };
    let has_only_digits_and_dashes = time
        .bytes()
        .all(|byte| byte.is_ascii_digit() || byte == b'-');
    let is_time = number::starts_number(time) && (has_only_digits_and_dashes || !is_name(word));
    match letter {
        "C" | "c" => time.is_empty(),
        "A" | "a" => is_time && time.contains(['-', ':']),
        "R" | "r" | "E" | "e" | "B" | "b" | "G" | "g" => is_time,
        _ => false,
    }
}

/// Reads the line's time tag, if the line begins with one.
pub fn read_time_tag(
    scanner: &mut Scanner,
    builder: &mut SequenceBuilder,
) -> Result<Option<TimeTag>> {
    let mut lookahead = scanner.clone();
    let word = lookahead.word();
    if !is_time_tag(word) {
        let is_clock_time = |word: &str| number::starts_number(word) && word.contains(':');
        let is_letter_apart_from_time = word.len() == 1 && is_clock_time(lookahead.word());
        if is_clock_time(word) || is_letter_apart_from_time {
            refuse!(
                "a time tag is a letter joined to its time, as in R00:00:10 or A2024-123T04:05:06"
            );
        }
        return Ok(None);
    }
    *scanner = lookahead;
    if word.contains(',') || !typography_hint(word).is_empty() {
        return Err(unexpected_with_advice("a time tag", word));
    }
    let (letter, time) = word.split_at(1);
    let tag = match letter {
        "A" | "a" => TimeTag::Absolute(time_tag::parse_date(time)?),
        "R" | "r" => TimeTag::PreviousStart(time_tag::parse_wait(time)?),
        "E" | "e" => TimeTag::Epoch(time_tag::parse_offset(time)?),
        "B" | "b" => TimeTag::Block(time_tag::parse_offset(time)?),
        "G" | "g" => {
            let epoch_name = read_string(scanner)
                .map_err(|error| error.about("a G tag names its ground epoch"))?;
            TimeTag::Ground(Box::new(GroundTime {
                epoch_name: builder.intern(&epoch_name),
                offset: time_tag::parse_offset(time)?,
            }))
        }
        // Only `C` is left.
        _ => TimeTag::PreviousEnd(0),
    };
    Ok(Some(tag))
}

/// The error for a word that is not what is `wanted`, with advice if it shows a known mistake.
fn unexpected_with_advice(wanted: &str, word: &str) -> Error {
    let error = unexpected_word(wanted, word);
    let has_advice_already = !typography_hint(word).is_empty();
    match advice_for(word) {
        Some(advice) if !has_advice_already => Error::new(format!("{error}; {advice}")),
        _ => error,
    }
}

/// Recognises the habits of other formats in a word.
fn advice_for(word: &str) -> Option<&'static str> {
    if word.contains(',') {
        Some("SeqN separates with blanks, not commas, and writes decimals with a point")
    } else if word.contains(';') || word.starts_with("//") {
        Some("a SeqN comment starts with `#`")
    } else if word.starts_with('\'') {
        Some("SeqN strings take double quotes")
    } else if word.starts_with('{') {
        Some("if this is SeqJSON, name the file `.json`")
    } else if word.contains('.') && word.split('.').all(is_name) {
        Some("SeqN names have no dots; if this is F Prime, name the file `.seq`")
    } else if word.starts_with(|first: char| first.is_ascii_digit()) {
        Some("a name begins with a letter")
    } else {
        None
    }
}

/// Reads a name. `wanted` describes it for the error.
pub fn read_name<'a>(scanner: &mut Scanner<'a>, wanted: &str) -> Result<&'a str> {
    match scanner.word() {
        "" => Err(scanner.unexpected(wanted)),
        word if is_name(word) => Ok(word),
        word => Err(unexpected_with_advice(wanted, word)),
    }
}

/// Reads a string in double quotes, and replaces its escapes.
pub fn read_string<'a>(scanner: &mut Scanner<'a>) -> Result<Cow<'a, str>> {
    let text = match scanner.quoted_text('"') {
        Ok(text) => text,
        Err(_) if scanner.peek_word().starts_with([',', ';']) => {
            return Err(unexpected_with_advice("a blank", scanner.peek_word()));
        }
        Err(error) => return Err(error),
    };
    if text.contains('\\') {
        unescape(text).map(Cow::Owned)
    } else {
        Ok(Cow::Borrowed(text))
    }
}

/// SeqN's escapes are JSON's and `\xHH`, so the text is rewritten as a JSON string and parsed.
fn unescape(text: &str) -> Result<String> {
    // Splitting at each escaped backslash keeps `\\x` from being taken for `\x`.
    let pieces: Vec<String> = text
        .split(r"\\")
        .map(|piece| piece.replace(r"\x", r"\u00").replace('\t', r"\t"))
        .collect();
    let json = format!("\"{}\"", pieces.join(r"\\"));
    match serde_json::from_str(&json) {
        Ok(unescaped) => Ok(unescaped),
        Err(_) => refuse!(
            "the string \"{}\" has an unknown escape; write a backslash as `\\\\`",
            shown(text)
        ),
    }
}

/// Reads arguments up to the line's end.
pub fn read_arguments(
    scanner: &mut Scanner,
    builder: &mut SequenceBuilder,
) -> Result<Box<[Argument]>> {
    let mut args = Vec::new();
    while !scanner.is_at_end_of_line() {
        if scanner.accept('[') {
            args.push(read_repeat_group(scanner, builder)?);
        } else {
            args.push(read_scalar(scanner, builder)?);
        }
    }
    Ok(args.into())
}

/// Reads a repeat group from after its `[`.
fn read_repeat_group(scanner: &mut Scanner, builder: &mut SequenceBuilder) -> Result<Argument> {
    // The group itself counts towards the limit on a sequence's values.
    builder.count_value()?;
    let mut members = Vec::new();
    while !scanner.accept(']') {
        match scanner.peek() {
            None => refuse!("the repeat group has no closing `]`"),
            Some('[') => refuse!("repeat groups do not nest; write the values in one flat group"),
            Some(_) => members.push(read_scalar(scanner, builder)?),
        }
    }
    Ok(Argument::List(members.into()))
}

/// Reads a string, a boolean, a variable's name or a number.
pub fn read_scalar(scanner: &mut Scanner, builder: &mut SequenceBuilder) -> Result<Argument> {
    builder.count_value()?;
    if scanner.peek() == Some('"') {
        return Ok(Argument::String(builder.intern(&read_string(scanner)?)));
    }
    match scanner.word() {
        "" => Err(scanner.unexpected("a value")),
        "true" => Ok(Argument::Boolean(true)),
        "false" => Ok(Argument::Boolean(false)),
        word if is_name(word) => Ok(Argument::Variable(builder.intern(word))),
        word if number::starts_number(word) && !word.contains([',', ';']) => {
            number::parse(without_big_integer_mark(word))
        }
        word => Err(unexpected_with_advice("a value", word)),
    }
}

/// SeqN's grammar lets an integer end with `n`, which is JavaScript's mark for a big integer.
fn without_big_integer_mark(word: &str) -> &str {
    match word.strip_suffix('n') {
        Some(digits) if !digits.contains('.') => digits,
        _ => word,
    }
}
