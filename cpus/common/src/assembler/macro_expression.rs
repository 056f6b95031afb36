//! Evaluates the expressions of as1750's `SET`, `IF` and `WHILE`.
//!
//! They have C's operators, and a truth is 1 or 0. A name that stands for no number is text, which
//! can be joined and compared. So a macro can test an argument such as `R0`.

use std::fmt;
use std::iter::Peekable;

use super::Dialect;
use super::expression::{apply_binary, number_of_string};
use super::limits::MAX_EXPRESSION_DEPTH;
use super::precedence::{self, COMPARISONS, Levels, level_of};
use super::symbols::Symbols;
use super::token::{Token, quoted, tokenize};

const DIALECT: Dialect = Dialect::As1750Linked;

/// Unlike in C, the bitwise operators bind more tightly than comparisons.
const LEVELS: Levels = &[
    &["||"],
    &["&&"],
    COMPARISONS,
    &["OR", "XOR"],
    &["AND"],
    &["SHL", "SHR"],
    &["+", "-"],
    &["*", "/", "MOD"],
];

pub enum MacroValue {
    Number(i64),
    /// A name in upper case.
    Text(String),
}

impl fmt::Display for MacroValue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(number) => number.fmt(f),
            Self::Text(text) => text.fmt(f),
        }
    }
}

impl MacroValue {
    /// Returns the number that the value stands for, if it stands for one.
    fn as_number(&self, symbols: &Symbols) -> Result<Option<i64>, String> {
        match self {
            Self::Number(number) => Ok(Some(*number)),
            Self::Text(name) => symbols.number_so_far(name),
        }
    }

    /// Returns the number that the value must stand for.
    pub fn number(&self, symbols: &Symbols) -> Result<i64, String> {
        self.as_number(symbols)?.ok_or_else(|| {
            let name = quoted(&self.to_string());
            format!("{name} is not a number, nor a symbol that an earlier line defines")
        })
    }
}

/// Returns the value of `text`, in a statement at `current_address`.
pub fn evaluate(text: &str, current_address: u32, symbols: &Symbols) -> Result<MacroValue, String> {
    let mut parser = Parser {
        text,
        tokens: tokenize(text, DIALECT)?.into_iter().peekable(),
        current_address,
        symbols,
        depth: 0,
    };
    let value = parser.expression(precedence::LOWEST)?;
    match parser.tokens.next() {
        None => Ok(value),
        Some(_) => Err(parser.missing("an operator")),
    }
}

struct Parser<'a> {
    /// The whole expression, for messages.
    text: &'a str,
    tokens: Peekable<std::vec::IntoIter<Token<'a>>>,
    current_address: u32,
    symbols: &'a Symbols,
    /// How many parentheses and prefix operators the parser is inside.
    depth: usize,
}

impl Parser<'_> {
    fn missing(&self, expected: &str) -> String {
        format!("{expected} is missing in {}", quoted(self.text))
    }

    /// Reads a value, and the operators after it that have at least `min_precedence`.
    fn expression(&mut self, min_precedence: u8) -> Result<MacroValue, String> {
        let mut value = self.operand()?;
        while let Some(&Token::Operator(operator)) = self.tokens.peek()
            && let Some(precedence) = level_of(operator, LEVELS)
            && precedence >= min_precedence
        {
            self.tokens.next();
            let right = self.expression(precedence + 1)?;
            value = MacroValue::Number(self.apply(operator, &value, &right)?);
        }
        Ok(value)
    }

    fn apply(&self, operator: &str, left: &MacroValue, right: &MacroValue) -> Result<i64, String> {
        let symbols = self.symbols;
        if !COMPARISONS.contains(&operator) {
            return apply_binary(
                operator,
                left.number(symbols)?,
                right.number(symbols)?,
                DIALECT,
            );
        }
        let order = match (left.as_number(symbols)?, right.as_number(symbols)?) {
            (Some(left), Some(right)) => left.cmp(&right),
            _ => {
                let lower_case = |value: &MacroValue| value.to_string().to_ascii_lowercase();
                lower_case(left).cmp(&lower_case(right))
            }
        };
        Ok(apply_binary(operator, order as i64, 0, DIALECT)?.abs())
    }

    /// Reads the expression after a `(` or a prefix operator, within the limit on depth.
    fn nested(&mut self, min_precedence: u8) -> Result<MacroValue, String> {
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

    /// Reads what follows a `(`, with the `)`.
    fn parenthesised(&mut self) -> Result<MacroValue, String> {
        let value = self.nested(precedence::LOWEST)?;
        if self.tokens.next() != Some(Token::Operator(")")) {
            return Err(self.missing("a `)`"));
        }
        Ok(value)
    }

    fn operand(&mut self) -> Result<MacroValue, String> {
        let number = match self.tokens.next() {
            Some(Token::Number(number)) => number,
            Some(Token::CurrentAddress) => self.current_address.into(),
            Some(Token::String(characters)) => number_of_string(&characters, self.text)?,
            Some(Token::Name(name)) => return self.after_name(name.into_owned()),
            Some(Token::Operator("(")) => return self.parenthesised(),
            Some(Token::Operator(sign @ ("+" | "-" | "~" | "!"))) => {
                let number = self.nested(precedence::SIGN)?.number(self.symbols)?;
                match sign {
                    "~" => !number,
                    "!" => (number == 0).into(),
                    _ => apply_binary(sign, 0, number, DIALECT)?,
                }
            }
            _ => return Err(self.missing("a value")),
        };
        Ok(MacroValue::Number(number))
    }

    /// Reads the rest of `DEF(NAME)` or `ORD("AB")`, or any names that are joined to `name`.
    fn after_name(&mut self, mut name: String) -> Result<MacroValue, String> {
        let is_function = matches!(name.as_str(), "DEF" | "ORD");
        if is_function && self.tokens.next_if_eq(&Token::Operator("(")).is_some() {
            let argument = self.parenthesised()?;
            return Ok(MacroValue::Number(if name == "DEF" {
                let value = self.symbols.macro_symbol(&argument.to_string());
                value.is_some().into()
            } else {
                argument.number(self.symbols)?
            }));
        }
        while let Some(Token::Name(next)) = self.tokens.peek() {
            name += next;
            self.tokens.next();
        }
        Ok(MacroValue::Text(name))
    }
}
