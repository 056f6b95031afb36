//! Expressions, with the operators and precedence of A18.
//!
//! A18 computes in 16 unsigned bits. Here sums and products are exact, so that one that overflows is refused
//! instead of wrapped. Every other operator sees a negative operand as A18 does, as its 16-bit two's complement.

use std::iter::Peekable;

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
pub fn evaluate(text: &str, here: u32, lookup: &mut Lookup) -> Result<i64, String> {
    if text.is_empty() {
        return Err("a value is missing".into());
    }
    let mut parser = Parser { text, tokens: tokens(text)?.into_iter().peekable(), here, lookup, depth: 0 };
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
            let Some(strength) = strength(operator).filter(|&strength| strength >= weakest) else { break };
            self.tokens.next();
            value = match operator {
                ".0" => low(value),
                ".1" => high(value),
                _ => binary(operator, value, self.expression(strength + 1)?)?,
            };
        }
        Ok(value)
    }

    fn nested(&mut self, weakest: u8) -> Result<i64, String> {
        if self.depth == EXPRESSION_DEPTH {
            return Err(format!("the expression nests deeper than the limit of {EXPRESSION_DEPTH}"));
        }
        self.depth += 1;
        let value = self.expression(weakest);
        self.depth -= 1;
        value
    }

    fn operand(&mut self) -> Result<i64, String> {
        match self.tokens.next() {
            Some(Token::Number(value)) => Ok(value),
            Some(Token::Here) => Ok(self.here.into()),
            Some(Token::Name(name)) => (self.lookup)(&name),
            Some(Token::Text(bytes)) if bytes.len() <= 2 => {
                Ok(bytes.iter().fold(0, |value, &byte| value << 8 | i64::from(byte)))
            }
            Some(Token::Text(_)) => Err(format!("a string in {} has more than two characters", quoted(self.text))),
            Some(Token::Operator("(")) => {
                let value = self.nested(BYTE_OF)?;
                self.tokens.next_if_eq(&Token::Operator(")")).map(|_| value).ok_or_else(|| self.missing("a `)`"))
            }
            Some(Token::Operator("+")) => self.nested(SIGN),
            Some(Token::Operator("-")) => self.nested(SIGN)?.checked_neg().ok_or_else(|| OVERFLOW.into()),
            Some(Token::Operator("NOT")) => Ok((!self.nested(NOT)? as i16).into()),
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

fn binary(operator: &str, left: i64, right: i64) -> Result<i64, String> {
    let unsigned = |value: i64| if value < 0 { value & 0xFFFF } else { value };
    let (a, b) = (unsigned(left), unsigned(right));
    let truth = |holds: bool| -i64::from(holds);
    Ok(match operator {
        "+" => left.checked_add(right).ok_or(OVERFLOW)?,
        "-" => left.checked_sub(right).ok_or(OVERFLOW)?,
        "*" => left.checked_mul(right).ok_or(OVERFLOW)?,
        "/" | "MOD" if b == 0 => return Err("division by zero".into()),
        "/" => a / b,
        "MOD" => a % b,
        "SHL" | "SHR" if b > 15 => return Err(format!("a shift is by 0 to 15 bits, not {right}")),
        "SHL" => (a << b) & 0xFFFF,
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
