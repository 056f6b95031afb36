//! The words of a SeqN line: time tags, names, strings and arguments.

use std::borrow::Cow;

use crate::sequence::draft::Draft;
use crate::sequence::scanner::{Scanner, typography_hint, unexpected};
use crate::sequence::tag::{self, Tag};
use crate::sequence::{Argument, number};
use crate::text::shown;
use flatsat_base::refuse;
use flatsat_base::{Error, Result};

pub fn is_name(word: &str) -> bool {
    let is_part = |part: &str| {
        part.bytes()
            .all(|byte| byte.is_ascii_alphanumeric() || b"_-".contains(&byte))
    };
    word.starts_with(|first: char| first.is_ascii_alphabetic()) && word.split("::").all(is_part)
}

/// Whether a line's first word is meant for a tag. `R10` is, and a stem such as `B1_ON` or `A1` is not.
fn is_tag(word: &str) -> bool {
    let Some((letter, time)) = word.split_at_checked(1) else {
        return false;
    };
    let is_time = time
        .bytes()
        .all(|byte| byte.is_ascii_digit() || byte == b'-')
        || !is_name(word);
    match letter {
        "C" | "c" => time.is_empty(),
        "A" | "a" => number::starts_number(time) && is_time && time.contains(['-', ':']),
        _ => "RrEeBbGg".contains(letter) && number::starts_number(time) && is_time,
    }
}

/// Reads the line's time tag, if it begins with one.
pub fn time_tag(scanner: &mut Scanner, draft: &mut Draft) -> Result<Option<Tag>> {
    let mut ahead = scanner.clone();
    let word = ahead.word();
    if !is_tag(word) {
        let is_clock = |word: &str| number::starts_number(word) && word.contains(':');
        if is_clock(word) || word.len() == 1 && is_clock(ahead.word()) {
            refuse!(
                "a time tag is a letter joined to its time, as in R00:00:10 or A2024-123T04:05:06"
            );
        }
        return Ok(None);
    }
    *scanner = ahead;
    if word.contains(',') || !typography_hint(word).is_empty() {
        return Err(misfit("a time tag", word));
    }
    let time = &word[1..];
    Ok(Some(match word.as_bytes()[0].to_ascii_uppercase() {
        b'A' => Tag::Absolute(tag::date(time)?),
        b'R' => Tag::PreviousStart(tag::duration(time)?),
        b'E' => Tag::Epoch(tag::offset(time)?),
        b'B' => Tag::Block(tag::offset(time)?),
        b'G' => {
            let epoch =
                string(scanner).map_err(|error| error.about("a G tag names its ground epoch"))?;
            Tag::Ground(Box::new((draft.word(&epoch), tag::offset(time)?)))
        }
        _ => Tag::PreviousEnd(0),
    }))
}

/// Says that a word is not what is `wanted`, and names any habit of another format in it.
fn misfit(wanted: &str, word: &str) -> Error {
    let hint = match word {
        _ if !typography_hint(word).is_empty() => return unexpected(wanted, word),
        _ if word.contains(',') => {
            "SeqN separates with blanks, not commas, and writes decimals with a point"
        }
        _ if word.contains(';') || word.starts_with("//") => "a SeqN comment starts with `#`",
        _ if word.starts_with('\'') => "SeqN strings take double quotes",
        _ if word.starts_with('{') => "if this is SeqJSON, name the file `.json`",
        _ if word.contains('.') && word.split('.').all(is_name) => {
            "SeqN names have no dots; if this is F Prime, name the file `.seq`"
        }
        _ if word.starts_with(|first: char| first.is_ascii_digit()) => {
            "a name begins with a letter"
        }
        _ => return unexpected(wanted, word),
    };
    Error::new(format!("{}; {hint}", unexpected(wanted, word)))
}

pub fn name<'a>(scanner: &mut Scanner<'a>, wanted: &str) -> Result<&'a str> {
    match scanner.word() {
        "" => Err(scanner.unexpected(wanted)),
        word if is_name(word) => Ok(word),
        word => Err(misfit(wanted, word)),
    }
}

/// A string in double quotes, whose escapes are JSON's and `\xHH`.
pub fn string<'a>(scanner: &mut Scanner<'a>) -> Result<Cow<'a, str>> {
    let text = scanner
        .quoted('"')
        .map_err(|error| match scanner.clone().word() {
            word if word.starts_with([',', ';']) => misfit("a blank", word),
            _ => error,
        })?;
    if !text.contains('\\') {
        return Ok(text.into());
    }
    let pieces: Vec<_> = text
        .split(r"\\")
        .map(|piece| piece.replace(r"\x", r"\u00").replace('\t', r"\t"))
        .collect();
    match serde_json::from_str::<String>(&format!("\"{}\"", pieces.join(r"\\"))) {
        Ok(text) => Ok(text.into()),
        Err(_) => refuse!(
            "the string \"{}\" has an unknown escape; write a backslash as `\\\\`",
            shown(text)
        ),
    }
}

/// Reads arguments up to the line's end.
pub fn arguments(scanner: &mut Scanner, draft: &mut Draft) -> Result<Box<[Argument]>> {
    let mut args = Vec::new();
    while scanner.peek().is_some() {
        args.push(if scanner.eat('[') {
            repeat_group(scanner, draft)?
        } else {
            scalar(scanner, draft)?
        });
    }
    Ok(args.into())
}

fn repeat_group(scanner: &mut Scanner, draft: &mut Draft) -> Result<Argument> {
    draft.count_value()?;
    let mut members = Vec::new();
    while !scanner.eat(']') {
        match scanner.peek() {
            None => refuse!("the repeat group has no closing `]`"),
            Some('[') => refuse!("repeat groups do not nest; write the values in one flat group"),
            Some(_) => members.push(scalar(scanner, draft)?),
        }
    }
    Ok(Argument::List(members.into()))
}

pub fn scalar(scanner: &mut Scanner, draft: &mut Draft) -> Result<Argument> {
    draft.count_value()?;
    if scanner.peek() == Some('"') {
        return Ok(Argument::String(draft.word(&string(scanner)?)));
    }
    match scanner.word() {
        "" => Err(scanner.unexpected("a value")),
        "true" => Ok(Argument::Boolean(true)),
        "false" => Ok(Argument::Boolean(false)),
        word if is_name(word) => Ok(Argument::Variable(draft.word(word))),
        word if number::starts_number(word) && !word.contains([',', ';']) => {
            // The grammar takes JavaScript's mark for a long integer.
            number::parse(
                word.strip_suffix('n')
                    .filter(|digits| !digits.contains('.'))
                    .unwrap_or(word),
            )
        }
        word => Err(misfit("a value", word)),
    }
}
