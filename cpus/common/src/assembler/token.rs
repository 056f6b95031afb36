//! Splits an expression into tokens: numbers, strings, names and operators.
//!
//! The dialect is that of an existing assembler, such as A18 for the CDP1802. The operators `.0`
//! and `.1` give the low and the high byte of the value before them.

use super::Dialect;
use super::literal::{parse_number, parse_string};

/// The spellings of each operator. The first is the one that a token holds.
const OPERATORS: &[&[&str]] = &[
    &["("],
    &[")"],
    &["+"],
    &["-"],
    &["*"],
    &["/"],
    &["MOD"],
    &["SHL", "<<"],
    &["SHR", ">>"],
    &["LT", "<"],
    &["LE", "<=", "=<"],
    &["EQ", "=", "=="],
    &["GE", ">=", "=>"],
    &["GT", ">"],
    &["NE", "<>", "><", "!="],
    &["NOT"],
    &["~"],
    &["AND", "&"],
    &["OR", "|"],
    &["XOR", "^"],
    &["HIGH"],
    &["LOW"],
    &[".0"],
    &[".1"],
];

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Token {
    Number(i64),
    /// The characters of a quoted string, with its escapes resolved.
    String(Vec<u8>),
    /// The name of a symbol or register, in upper case.
    Name(String),
    /// The first spelling of one of [`OPERATORS`].
    Operator(&'static str),
    /// `$`, which stands for the address of the statement.
    CurrentAddress,
}

/// Returns whether `text` can be the name of a symbol.
pub fn is_symbol_name(text: &str) -> bool {
    matches!(
        split_off_token(text, Dialect::A18),
        Ok((Token::Name(_), ""))
    )
}

/// Returns the length of the name or number with which `text` starts. A closing `.0` or `.1` is not
/// counted, because it is an operator.
pub fn word_length(text: &str) -> usize {
    let ends_word =
        |character: char| !character.is_ascii_alphanumeric() && !"_.?@$#".contains(character);
    let word = &text[..text.find(ends_word).unwrap_or(text.len())];
    match word.strip_suffix(".0").or_else(|| word.strip_suffix(".1")) {
        Some(stem) if !stem.is_empty() => stem.len(),
        _ => word.len(),
    }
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

pub fn tokenize(text: &str, dialect: Dialect) -> Result<Vec<Token>, String> {
    let mut tokens = Vec::new();
    let mut rest = text.trim_start();
    while !rest.is_empty() {
        let (token, after) = split_off_token(rest, dialect)?;
        tokens.push(token);
        rest = after.trim_start();
    }
    Ok(tokens)
}

/// Returns the first token, and the text after it.
fn split_off_token(text: &str, dialect: Dialect) -> Result<(Token, &str), String> {
    if text.starts_with(['"', '\'']) {
        let (bytes, after) = parse_string(text)?;
        return Ok((Token::String(bytes), after));
    }
    let length = match text.strip_prefix('%') {
        Some(binary_digits) => 1 + word_length(binary_digits),
        None => word_length(text),
    };
    if length == 0 {
        return split_off_sign(text);
    }
    let word = text[..length].to_ascii_uppercase();
    let token = match word.as_bytes() {
        b"$" => Token::CurrentAddress,
        [b'#', ..] if dialect == Dialect::A18 => {
            let word = quoted(&word);
            return Err(format!(
                "unexpected {word}; hexadecimal is written 0FFH or $FF"
            ));
        }
        [b'0'..=b'9' | b'$' | b'%' | b'#', ..] | [b'@', b'0'..=b'9', ..] => {
            Token::Number(parse_number(&word, dialect)?)
        }
        _ => find_operator(&word).unwrap_or(Token::Name(word)),
    };
    Ok((token, &text[length..]))
}

/// Returns the longest operator of one or two punctuation characters, and the text after it.
fn split_off_sign(text: &str) -> Result<(Token, &str), String> {
    for length in [2, 1] {
        if let Some((sign, after)) = text.split_at_checked(length)
            && let Some(operator) = find_operator(sign)
        {
            return Ok((operator, after));
        }
    }
    Err(format!("unexpected {}", quoted(text)))
}

fn find_operator(spelling: &str) -> Option<Token> {
    let spellings = OPERATORS
        .iter()
        .find(|spellings| spellings.contains(&spelling))?;
    Some(Token::Operator(spellings[0]))
}
