//! Splits an expression into tokens: numbers, strings, names and operators.
//!
//! The dialect is that of an existing assembler, such as A18 for the CDP1802. The operators `.0`
//! and `.1` give the low and the high byte of the value before them.

use std::borrow::Cow;
use std::ops::Range;

use super::Dialect;
use super::literal::{is_radix_mark, parse_number, parse_string};
use super::strings::outside_strings;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Token<'a> {
    Number(i64),
    /// The characters of a quoted string, with its escapes resolved.
    String(Vec<u8>),
    /// The name of a symbol or register, in upper case.
    Name(Cow<'a, str>),
    /// An operator, in the spelling that [`find_operator`] gives it.
    Operator(&'static str),
    /// `$`, or in some dialects `*`, which stands for the address of the statement.
    CurrentAddress,
}

/// Returns whether `text` can be the name of a symbol.
pub fn is_symbol_name(text: &str) -> bool {
    is_name_in(text, Dialect::A18)
}

/// Returns whether `text` can be the name of a symbol in `dialect`.
pub fn is_name_in(text: &str, dialect: Dialect) -> bool {
    matches!(
        split_off_token(text, false, dialect),
        Ok((Token::Name(_), ""))
    )
}

/// Returns `text` in upper case, without a copy if it is so already.
pub fn upper_case(text: &str) -> Cow<'_, str> {
    if text.bytes().any(|byte| byte.is_ascii_lowercase()) {
        Cow::Owned(text.to_ascii_uppercase())
    } else {
        Cow::Borrowed(text)
    }
}

/// Returns whether `byte` can be part of a name or a number.
pub fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'.' | b'?' | b'@' | b'$' | b'#')
}

/// Returns the length of the name or number with which `text` starts. A closing `.0` or `.1` is not
/// counted, because it is an operator.
pub fn word_length(text: &str) -> usize {
    let length = text.bytes().take_while(|&byte| is_word_byte(byte)).count();
    let word = &text[..length];
    match word.strip_suffix(".0").or_else(|| word.strip_suffix(".1")) {
        Some(stem) if !stem.is_empty() => stem.len(),
        _ => word.len(),
    }
}

/// Returns where each name and number of `text` is, outside its strings.
pub fn words(text: &str, dialect: Dialect) -> impl Iterator<Item = Range<usize>> {
    let mut word_end = 0;
    outside_strings(text, dialect).filter_map(move |(offset, byte)| {
        if offset < word_end || !is_word_byte(byte) {
            return None;
        }
        word_end = offset + token_length(&text[offset..], dialect);
        Some(offset..word_end)
    })
}

/// Returns the length of the name or number with which `text` starts, in `dialect`.
fn token_length(text: &str, dialect: Dialect) -> usize {
    if dialect.is_linked() {
        // Compilers make names such as `count.0`.
        return text.bytes().take_while(|&byte| is_word_byte(byte)).count();
    }
    let length = word_length(text);
    if dialect == Dialect::PseudoSam && length < text.len() && is_radix_mark(text, length) {
        return length + 1 + word_length(&text[length + 1..]);
    }
    length
}

/// Formats source text for a message: in backquotes, cut short, and without control characters.
pub fn quoted(text: &str) -> String {
    const MAX_CHARACTERS: usize = 40;
    let mut characters = text.chars();
    let mut shown = String::new();
    for character in characters.by_ref().take(MAX_CHARACTERS) {
        shown.push(if character.is_control() {
            ' '
        } else {
            character
        });
    }
    if characters.next().is_some() {
        shown += "...";
    }
    format!("`{shown}`")
}

pub fn tokenize(text: &str, dialect: Dialect) -> Result<Vec<Token<'_>>, String> {
    let mut tokens = Vec::new();
    let mut rest = text.trim_start();
    while !rest.is_empty() {
        let follows_value = match tokens.last() {
            Some(Token::Operator(operator)) => matches!(*operator, ")" | ".0" | ".1"),
            previous => previous.is_some(),
        };
        let (token, after) = split_off_token(rest, follows_value, dialect)?;
        tokens.push(token);
        rest = after.trim_start();
    }
    Ok(tokens)
}

/// Returns the first token, and the text after it. Some spellings are an operator only if the token
/// `follows_value`.
fn split_off_token(
    text: &str,
    follows_value: bool,
    dialect: Dialect,
) -> Result<(Token<'_>, &str), String> {
    if text.starts_with(['"', '\'']) {
        let (bytes, after) = parse_string(text, dialect)?;
        return Ok((Token::String(bytes), after));
    }
    if (dialect.has_preprocessor() || dialect.is_linked())
        && let Some(found) = split_off_added_sign(text, follows_value)
    {
        return Ok(found);
    }
    let length = match text.strip_prefix('%') {
        Some(binary_digits) => 1 + word_length(binary_digits),
        None => token_length(text, dialect),
    };
    if length == 0 {
        return split_off_sign(text);
    }
    let word = upper_case(&text[..length]);
    let token = match word.as_bytes() {
        b"$" => Token::CurrentAddress,
        [b'$', ..] if dialect.is_linked() => Token::Name(word),
        [b'#', ..] if !dialect.is_as1750() => {
            let word = quoted(&word);
            return Err(format!(
                "unexpected {word}; hexadecimal is written 0FFH or $FF"
            ));
        }
        [b'0'..=b'9' | b'$' | b'%' | b'#', ..] | [b'@', b'0'..=b'9', ..] => {
            Token::Number(parse_number(&word, dialect)?)
        }
        [_, b'\'', ..] => Token::Number(parse_number(&word, dialect)?),
        // In as1750, a symbol can be called `low` or `mod`.
        _ if dialect.is_linked() && !follows_value => Token::Name(word),
        _ => find_operator(&word).unwrap_or(Token::Name(word)),
    };
    Ok((token, &text[length..]))
}

/// Returns the sign with which `text` starts, if it is one that A18 lacks or reads otherwise, and the
/// text after it.
fn split_off_added_sign(text: &str, follows_value: bool) -> Option<(Token<'static>, &str)> {
    let (token, length) = match text.as_bytes() {
        [b'&', b'&', ..] => (Token::Operator("&&"), 2),
        [b'|', b'|', ..] => (Token::Operator("||"), 2),
        [b'%', ..] if follows_value => (Token::Operator("MOD"), 1),
        [b'!', ..] if !follows_value => (Token::Operator("!"), 1),
        [b'*', ..] if !follows_value => (Token::CurrentAddress, 1),
        _ => return None,
    };
    Some((token, &text[length..]))
}

/// Returns the longest operator of one or two punctuation characters, and the text after it.
fn split_off_sign(text: &str) -> Result<(Token<'_>, &str), String> {
    for length in [2, 1] {
        if let Some((sign, after)) = text.split_at_checked(length)
            && let Some(operator) = find_operator(sign)
        {
            return Ok((operator, after));
        }
    }
    Err(format!("unexpected {}", quoted(text)))
}

/// Returns the operator that is written `spelling`. All spellings of an operator give one token.
fn find_operator(spelling: &str) -> Option<Token<'static>> {
    let operator = match spelling {
        "(" => "(",
        ")" => ")",
        "+" => "+",
        "-" => "-",
        "*" => "*",
        "/" => "/",
        "MOD" => "MOD",
        "SHL" | "<<" => "SHL",
        "SHR" | ">>" => "SHR",
        "LT" | "<" => "LT",
        "LE" | "<=" | "=<" => "LE",
        "EQ" | "=" | "==" => "EQ",
        "GE" | ">=" | "=>" => "GE",
        "GT" | ">" => "GT",
        "NE" | "<>" | "><" | "!=" => "NE",
        "NOT" => "NOT",
        "~" => "~",
        "AND" | "&" => "AND",
        "OR" | "|" => "OR",
        "XOR" | "^" => "XOR",
        "HIGH" => "HIGH",
        "LOW" => "LOW",
        ".0" => ".0",
        ".1" => ".1",
        _ => return None,
    };
    Some(Token::Operator(operator))
}
