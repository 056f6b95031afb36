//! F Prime's `.seq` files.

use std::collections::HashSet;

use super::draft::{Draft, MAX_NESTING};
use super::scanner::{Scanner, Syntax, read_lines, typography_hint, unexpected};
use super::tag::{self, Tag};
use super::{Argument, Kind, Step, number};
use crate::text::shown;
use flatsat_base::Result;
use flatsat_base::refuse;

const SYNTAX: Syntax = Syntax {
    comment: ';',
    punctuation: ",[]{}\\",
    continues_lines: true,
};

pub fn read(text: &str, draft: &mut Draft) {
    read_lines(text, &SYNTAX, draft, command);
}

fn command(scanner: &mut Scanner, draft: &mut Draft) -> Result<()> {
    let line = scanner.line;
    let tag = time_tag(scanner)?;
    let name = draft.word(scanner.name("a command's mnemonic", is_name)?);
    let mut args = Vec::new();
    while scanner.peek().is_some() {
        scanner.eat(',');
        args.push(value(scanner, draft, 0)?);
    }
    draft.push(Step {
        line,
        tag,
        kind: Kind::Command,
        name,
        args: args.into(),
    });
    Ok(())
}

fn time_tag(scanner: &mut Scanner) -> Result<Tag> {
    const WANTED: &str = "a time tag such as R00:00:10 or A2024-123T04:05:06";
    if let Some(first @ ('#' | '@')) = scanner.peek() {
        refuse!(
            "`{first}` is SeqN, but a `.seq` file is F Prime, where `;` starts a comment; name a SeqN file `.seqn`"
        );
    }
    let is_seqn = |word: &str| {
        word == "C"
            || word
                .strip_prefix('R')
                .is_some_and(|wait| wait.parse::<f64>().is_ok())
    };
    let word = scanner.name(WANTED, |word| {
        is_seqn(word) || word.contains(':') && typography_hint(word).is_empty()
    })?;
    if is_seqn(word) {
        refuse!(
            "`{}` is SeqN, but a `.seq` file is F Prime, with {WANTED}; name a SeqN file `.seqn`",
            shown(word)
        );
    }
    let tag = match word.split_at_checked(1) {
        Some(("A" | "a", date)) => Tag::Absolute(tag::date(date)?),
        Some(("R" | "r", wait)) => match tag::duration(wait)? {
            tag::DAY.. => refuse!(
                "F Prime's relative times are under 24 hours, and `{}` is not",
                shown(word)
            ),
            wait => Tag::PreviousEnd(wait),
        },
        _ => return Err(unexpected(WANTED, word)),
    };
    if word
        .split_once('.')
        .is_some_and(|(_, decimals)| decimals.trim_end_matches(['0', 'Z', 'z']).len() > 6)
    {
        refuse!(
            "F Prime keeps times to the microsecond, and `{}` has more than six decimals",
            shown(word)
        );
    }
    Ok(tag)
}

fn is_name(word: &str) -> bool {
    let word = word.strip_prefix('$').unwrap_or(word);
    let is_part =
        |part: &str| !part.is_empty() && part.chars().all(|c| c.is_alphanumeric() || c == '_');
    !word.starts_with(char::is_numeric) && word.split('.').all(is_part)
}

fn value(scanner: &mut Scanner, draft: &mut Draft, depth: usize) -> Result<Argument> {
    draft.count_value()?;
    match scanner.peek() {
        Some('[' | '{') if depth == MAX_NESTING => {
            refuse!("arrays and structs may nest at most {MAX_NESTING} deep")
        }
        Some('[') => members(scanner, ['[', ']'], |scanner| {
            value(scanner, draft, depth + 1)
        })
        .map(Argument::List),
        Some('{') => structure(scanner, draft, depth + 1),
        Some(quote @ ('"' | '\'')) => Ok(Argument::String(draft.word(scanner.quoted(quote)?))),
        _ => match scanner.name("an argument", |word| {
            is_name(word) || number::starts_number(word)
        })? {
            "true" | "True" | "TRUE" => Ok(Argument::Boolean(true)),
            "false" | "False" | "FALSE" => Ok(Argument::Boolean(false)),
            word if is_name(word) => Ok(Argument::Enum(draft.word(word))),
            word if looks_octal(word) => refuse!(
                "F Prime allows no leading zero in the integer `{}`",
                shown(word)
            ),
            word => number::parse(word),
        },
    }
}

fn looks_octal(word: &str) -> bool {
    let digits = word.trim_start_matches(['+', '-']);
    digits.starts_with('0')
        && digits
            .chars()
            .all(|digit| digit.is_ascii_digit() || digit == '_')
        && digits.contains(|digit| ('1'..='9').contains(&digit))
}

fn structure(scanner: &mut Scanner, draft: &mut Draft, depth: usize) -> Result<Argument> {
    let mut seen = HashSet::new();
    let member = |scanner: &mut Scanner| {
        let name = match scanner.word_until(|next| next == ':') {
            "" => return Err(scanner.unexpected("a member's name")),
            word if is_name(word) => draft.word(word),
            word => return Err(unexpected("a member's name", word)),
        };
        if !seen.insert(name.clone()) {
            refuse!("the member `{}` is given twice", shown(&name));
        }
        scanner.expect(':')?;
        Ok(Argument::Named(Box::new((
            name,
            value(scanner, draft, depth)?,
        ))))
    };
    members(scanner, ['{', '}'], member).map(Argument::Struct)
}

fn members(
    scanner: &mut Scanner,
    [open, close]: [char; 2],
    mut member: impl FnMut(&mut Scanner) -> Result<Argument>,
) -> Result<Box<[Argument]>> {
    scanner.expect(open)?;
    let mut members = Vec::new();
    while !scanner.eat(close) {
        members.push(member(scanner)?);
        if !scanner.eat(',') && scanner.peek() != Some(close) {
            return Err(scanner.unexpected(&format!("`,` or `{close}`")));
        }
    }
    Ok(members.into())
}
