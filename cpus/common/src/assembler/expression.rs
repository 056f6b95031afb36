//! Expressions, with the operators and precedence of A18.
//!
//! A18 computes in 16 unsigned bits. Here sums and products are exact, so that one that overflows is refused
//! instead of wrapped. Every other operator sees a negative operand as A18 does, as its 16-bit two's complement.
//! In the dialect of as1750, which has 32-bit data, every operator is signed and exact.

use std::iter::Peekable;

use super::Dialect;
use super::limits::EXPRESSION_DEPTH;
use super::token::{Token, quoted, tokens};

// How tightly each group of operators binds.
const BYTE_OF: u8 = 0;
const OR: u8 = 1;
const AND: u8 = 2;
const NOT: u8 = 3;
const COMPARISON: u8 = 4;
const SUM: u8 = 5;
const PRODUCT: u8 = 6;
const SIGN: u8 = 7;

const OVERFLOW: &str = "the result is too large";

type Lookup<'a> = dyn FnMut(&str) -> Result<i64, String> + 'a;

/// The value of `text` in a statement at the address `here`.
pub fn evaluate(
    text: &str,
    here: u32,
    dialect: Dialect,
    lookup: &mut Lookup,
) -> Result<i64, String> {
    if text.is_empty() {
        return Err("a value is missing".into());
    }
    let mut parser = Parser {
        text,
        tokens: tokens(text, dialect)?.into_iter().peekable(),
        here,
        dialect,
        lookup,
        depth: 0,
    };
    let value = parser.expression(BYTE_OF)?;
    match parser.tokens.next() {
        None => Ok(value),
        Some(Token::Operator(")")) => Err(parser.missing("a `(`")),
        Some(_) => Err(parser.missing("an operator, a comma or the `;` of a comment")),
    }
}

struct Parser<'a, 'b> {
    text: &'a str,
    tokens: Peekable<std::vec::IntoIter<Token>>,
    here: u32,
    dialect: Dialect,
    lookup: &'a mut Lookup<'b>,
    depth: usize,
}

impl Parser<'_, '_> {
    fn missing(&self, what: &str) -> String {
        format!("{what} is missing in {}", quoted(self.text))
    }

    /// Reads for as long as the operators bind at least as tightly as `weakest`.
    fn expression(&mut self, weakest: u8) -> Result<i64, String> {
        let mut value = self.operand()?;
        while let Some(&Token::Operator(operator)) = self.tokens.peek() {
            let Some(strength) = strength(operator).filter(|&strength| strength >= weakest) else {
                break;
            };
            self.tokens.next();
            value = match operator {
                ".0" => low(value),
                ".1" => high(value),
                _ => binary(
                    operator,
                    value,
                    self.expression(strength + 1)?,
                    self.dialect,
                )?,
            };
        }
        Ok(value)
    }

    fn nested(&mut self, weakest: u8) -> Result<i64, String> {
        if self.depth == EXPRESSION_DEPTH {
            return Err(format!(
                "the expression nests deeper than the limit of {EXPRESSION_DEPTH}"
            ));
        }
        self.depth += 1;
        let value = self.expression(weakest);
        self.depth -= 1;
        value
    }

    /// A value that fits a word gives a word, so that the complement of 8000H does too.
    fn complement(&self, value: i64) -> i64 {
        if self.dialect == Dialect::A18 || (0..=0xFFFF).contains(&value) {
            (!value as i16).into()
        } else {
            !value
        }
    }

    fn operand(&mut self) -> Result<i64, String> {
        match self.tokens.next() {
            Some(Token::Number(value)) => Ok(value),
            Some(Token::Here) => Ok(self.here.into()),
            Some(Token::Name(name)) => (self.lookup)(&name),
            Some(Token::Text(bytes)) if bytes.len() <= 2 => Ok(bytes
                .iter()
                .fold(0, |value, &byte| value << 8 | i64::from(byte))),
            Some(Token::Text(_)) => Err(format!(
                "a string in {} has more than two characters",
                quoted(self.text)
            )),
            Some(Token::Operator("(")) => {
                let value = self.nested(BYTE_OF)?;
                self.tokens
                    .next_if_eq(&Token::Operator(")"))
                    .map(|_| value)
                    .ok_or_else(|| self.missing("a `)`"))
            }
            Some(Token::Operator("+")) => self.nested(SIGN),
            Some(Token::Operator("-")) => self
                .nested(SIGN)?
                .checked_neg()
                .ok_or_else(|| OVERFLOW.into()),
            Some(Token::Operator("NOT")) => self.nested(NOT).map(|value| self.complement(value)),
            Some(Token::Operator("~")) => self.nested(SIGN).map(|value| self.complement(value)),
            Some(Token::Operator("HIGH")) => self.nested(BYTE_OF).map(high),
            Some(Token::Operator("LOW")) => self.nested(BYTE_OF).map(low),
            Some(Token::Operator(_)) | None => Err(self.missing("a value")),
        }
    }
}

fn strength(operator: &str) -> Option<u8> {
    Some(match operator {
        "*" | "/" | "MOD" | "SHL" | "SHR" => PRODUCT,
        "+" | "-" => SUM,
        "LT" | "LE" | "EQ" | "GE" | "GT" | "NE" => COMPARISON,
        "AND" => AND,
        "OR" | "XOR" => OR,
        ".0" | ".1" => BYTE_OF,
        _ => return None,
    })
}

fn low(value: i64) -> i64 {
    value & 0xFF
}

fn high(value: i64) -> i64 {
    low(value >> 8)
}

fn binary(operator: &str, left: i64, right: i64, dialect: Dialect) -> Result<i64, String> {
    let is_narrow = dialect == Dialect::A18;
    let widest_shift = if is_narrow { 15 } else { 31 };
    let unsigned = |value: i64| {
        if is_narrow && value < 0 {
            value & 0xFFFF
        } else {
            value
        }
    };
    let (a, b) = (unsigned(left), unsigned(right));
    let truth = |holds: bool| -i64::from(holds);
    Ok(match operator {
        "+" => left.checked_add(right).ok_or(OVERFLOW)?,
        "-" => left.checked_sub(right).ok_or(OVERFLOW)?,
        "*" => left.checked_mul(right).ok_or(OVERFLOW)?,
        "/" | "MOD" if b == 0 => return Err("division by zero".into()),
        "/" => a.checked_div(b).ok_or(OVERFLOW)?,
        "MOD" => a.checked_rem(b).ok_or(OVERFLOW)?,
        "SHL" | "SHR" if !(0..=widest_shift).contains(&b) => {
            return Err(format!(
                "a shift is by 0 to {widest_shift} bits, not {right}"
            ));
        }
        "SHL" if is_narrow => (a << b) & 0xFFFF,
        "SHL" => a.checked_mul(1 << b).ok_or(OVERFLOW)?,
        "SHR" => a >> b,
        "LT" => truth(a < b),
        "LE" => truth(a <= b),
        "EQ" => truth(a == b),
        "GE" => truth(a >= b),
        "GT" => truth(a > b),
        "NE" => truth(a != b),
        "AND" => a & b,
        "OR" => a | b,
        _ => a ^ b,
    })
}
