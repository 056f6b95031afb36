//! Evaluates expressions, with the operators and precedence of a [`Dialect`].
//!
//! A18 computes in 16 unsigned bits. Here sums and products are exact, so that one that overflows
//! is refused instead of wrapped. Every other operator sees a negative operand as A18 does, as its
//! 16-bit two's complement. In the dialect of as1750, an assembler for MIL-STD-1750A that has
//! 32-bit data, every operator is signed and exact.

use std::iter::Peekable;

use super::Dialect;
use super::limits::MAX_EXPRESSION_DEPTH;
use super::precedence::{self, COMPARISONS};
use super::token::{Token, quoted, tokenize};

const OVERFLOW: &str = "the result is too large";

/// The name by which an expression looks up the address of its statement.
pub const CURRENT_ADDRESS: &str = "$";

/// A function that returns the value of a name, or says why it has none.
type LookUp<'a> = dyn FnMut(&str) -> Result<i64, String> + 'a;

/// Returns the value of `text`.
pub fn evaluate(text: &str, dialect: Dialect, look_up: &mut LookUp) -> Result<i64, String> {
    if text.is_empty() {
        return Err("a value is missing".into());
    }
    let mut parser = Parser {
        text,
        tokens: tokenize(text, dialect)?.into_iter().peekable(),
        dialect,
        look_up,
        depth: 0,
    };
    let value = parser.expression(precedence::LOWEST)?;
    match parser.tokens.next() {
        None => Ok(value),
        Some(Token::Operator(")")) => Err(parser.missing("a `(`")),
        Some(_) => Err(parser.missing("an operator, a comma or the `;` of a comment")),
    }
}

/// Parses by precedence climbing, and computes the value as it goes.
struct Parser<'a, 'b> {
    /// The whole expression, for messages.
    text: &'a str,
    tokens: Peekable<std::vec::IntoIter<Token<'a>>>,
    dialect: Dialect,
    look_up: &'a mut LookUp<'b>,
    /// How many parentheses and prefix operators the parser is inside.
    depth: usize,
}

impl Parser<'_, '_> {
    fn missing(&self, expected: &str) -> String {
        format!("{expected} is missing in {}", quoted(self.text))
    }

    /// Reads a value, and the operators after it that have at least `min_precedence`.
    fn expression(&mut self, min_precedence: u8) -> Result<i64, String> {
        let mut value = self.operand()?;
        while let Some(&Token::Operator(operator)) = self.tokens.peek()
            && let Some(precedence) = precedence::after_value(operator, self.dialect)
            && precedence >= min_precedence
        {
            self.tokens.next();
            value = match operator {
                ".0" => low_byte(value),
                ".1" => high_byte(value),
                _ => {
                    let right = self.expression(precedence + 1)?;
                    apply_binary(operator, value, right, self.dialect)?
                }
            };
        }
        Ok(value)
    }

    /// Reads the expression after a `(` or a prefix operator, within the limit on depth.
    fn nested(&mut self, min_precedence: u8) -> Result<i64, String> {
        if self.depth == MAX_EXPRESSION_DEPTH {
            return Err(format!(
                "the expression nests deeper than the limit of {MAX_EXPRESSION_DEPTH}"
            ));
        }
        self.depth += 1;
        let value = self.expression(min_precedence);
        self.depth -= 1;
        value
    }

    /// Reads a single value, an expression in parentheses, or a prefix operator with its operand.
    fn operand(&mut self) -> Result<i64, String> {
        let Some(token) = self.tokens.next() else {
            return Err(self.missing("a value"));
        };
        match token {
            Token::Number(value) => Ok(value),
            Token::CurrentAddress => (self.look_up)(CURRENT_ADDRESS),
            Token::Name(name) => (self.look_up)(&name),
            Token::String(characters) => number_of_string(&characters, self.text),
            Token::Operator("(") => {
                let value = self.nested(precedence::LOWEST)?;
                if self.tokens.next() != Some(Token::Operator(")")) {
                    return Err(self.missing("a `)`"));
                }
                Ok(value)
            }
            Token::Operator("+") => self.nested(precedence::SIGN),
            Token::Operator("-") => Ok(self
                .nested(precedence::SIGN)?
                .checked_neg()
                .ok_or(OVERFLOW)?),
            Token::Operator("~") => Ok(complement(self.nested(precedence::SIGN)?, self.dialect)),
            Token::Operator("!") => Ok((self.nested(precedence::SIGN)? == 0).into()),
            Token::Operator(prefix @ ("NOT" | "HIGH" | "LOW")) => {
                let value = self.nested(precedence::of_prefix(prefix, self.dialect))?;
                Ok(match prefix {
                    "HIGH" => high_byte(value),
                    "LOW" => low_byte(value),
                    _ => complement(value, self.dialect),
                })
            }
            Token::Operator(_) => Err(self.missing("a value")),
        }
    }
}

/// Returns the value of a string of up to two characters, which is part of `expression`.
pub fn number_of_string(characters: &[u8], expression: &str) -> Result<i64, String> {
    match *characters {
        [] => Ok(0),
        [only] => Ok(only.into()),
        [high, low] => Ok(u16::from_be_bytes([high, low]).into()),
        _ => Err(format!(
            "a string in {} has more than two characters",
            quoted(expression)
        )),
    }
}

fn low_byte(value: i64) -> i64 {
    value & 0xFF
}

fn high_byte(value: i64) -> i64 {
    low_byte(value >> 8)
}

/// Inverts every bit. If the value fits 16 bits, the result is a signed 16-bit number, so `NOT
/// 0FF00H` is 00FFH. The exact complement, -0FF01H, would not fit a word.
fn complement(value: i64, dialect: Dialect) -> i64 {
    if dialect.has_unsigned_words() || (0..=0xFFFF).contains(&value) {
        (!value as i16).into()
    } else {
        !value
    }
}

pub fn apply_binary(
    operator: &str,
    left: i64,
    right: i64,
    dialect: Dialect,
) -> Result<i64, String> {
    let exact_result = match operator {
        "+" => left.checked_add(right),
        "-" => left.checked_sub(right),
        "*" => left.checked_mul(right),
        "SHL" | "SHR" => return shift(operator, left, right, dialect),
        "&&" => Some((left != 0 && right != 0).into()),
        "||" => Some((left != 0 || right != 0).into()),
        "~" => Some((left | !right) & 0xFFFF),
        // PseudoSam divides signed words.
        "/" if dialect == Dialect::PseudoSam => {
            return apply_to_words(operator, (left as i16).into(), (right as i16).into());
        }
        _ => {
            let left = as_seen_by(dialect, left);
            let right = as_seen_by(dialect, right);
            let result = apply_to_words(operator, left, right)?;
            // As in C, a true comparison gives 1 in these dialects.
            if dialect.has_preprocessor() && COMPARISONS.contains(&operator) {
                Some(result.abs())
            } else {
                Some(result)
            }
        }
    };
    Ok(exact_result.ok_or(OVERFLOW)?)
}

/// Returns an operand as the dialect sees it. To A18, a negative value is an unsigned word.
fn as_seen_by(dialect: Dialect, value: i64) -> i64 {
    if dialect.has_unsigned_words() && value < 0 {
        value & 0xFFFF
    } else {
        value
    }
}

/// Applies a division, a comparison or a bitwise operator. A true comparison gives all ones.
fn apply_to_words(operator: &str, left: i64, right: i64) -> Result<i64, String> {
    let all_ones_if = |holds: bool| -i64::from(holds);
    Ok(match operator {
        "/" | "MOD" if right == 0 => return Err("division by zero".into()),
        "/" => left.checked_div(right).ok_or(OVERFLOW)?,
        "MOD" => left.checked_rem(right).ok_or(OVERFLOW)?,
        "LT" => all_ones_if(left < right),
        "LE" => all_ones_if(left <= right),
        "EQ" => all_ones_if(left == right),
        "GE" => all_ones_if(left >= right),
        "GT" => all_ones_if(left > right),
        "NE" => all_ones_if(left != right),
        "AND" => left & right,
        "OR" => left | right,
        // Only XOR is left.
        _ => left ^ right,
    })
}

fn shift(operator: &str, value: i64, count: i64, dialect: Dialect) -> Result<i64, String> {
    let max_count = if dialect.has_unsigned_words() { 15 } else { 31 };
    let value = as_seen_by(dialect, value);
    let bits = as_seen_by(dialect, count);
    if !(0..=max_count).contains(&bits) {
        return Err(format!("a shift is by 0 to {max_count} bits, not {count}"));
    }
    if operator == "SHR" {
        Ok(value >> bits)
    } else if dialect.has_unsigned_words() {
        Ok((value << bits) & 0xFFFF)
    } else {
        Ok(value.checked_mul(1 << bits).ok_or(OVERFLOW)?)
    }
}
