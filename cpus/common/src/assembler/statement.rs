//! One statement as a target sees it: operands to evaluate, and units to emit.
//!
//! A *target* is the part of the assembler that knows one processor's instructions. A *unit* is
//! what one address holds: a byte, or a 16-bit word. A18 is the CDP1802 assembler whose syntax this
//! one follows.

use std::ops::RangeInclusive;

use super::Target;
use super::expression;
use super::limits::ADDRESSES;
use super::line::Fields;
use super::symbols::{Symbols, Value};
use super::token::{Token, quoted, tokenize};

/// A statement that is being encoded.
///
/// A method that finds a bad operand notes the error and returns a stand-in value, so that the
/// statement keeps its size and later lines keep their addresses. Only a statement's first error is
/// reported.
pub struct Statement<'a> {
    target: &'a dyn Target,
    pub(super) symbols: &'a Symbols,
    fields: &'a Fields<'a>,
    address: u32,
    pub(super) units: Vec<u16>,
    pub(super) error: Option<String>,
}

impl<'a> Statement<'a> {
    pub(super) fn new(
        target: &'a dyn Target,
        symbols: &'a Symbols,
        fields: &'a Fields<'a>,
        address: u32,
    ) -> Self {
        Self {
            target,
            symbols,
            fields,
            address,
            units: Vec::new(),
            error: None,
        }
    }

    /// Returns the address of the statement's first unit.
    pub fn address(&self) -> u32 {
        self.address
    }

    /// Appends one unit to the statement's output.
    pub fn emit(&mut self, unit: impl Into<u16>) {
        self.units.push(unit.into());
    }

    /// Appends several units to the statement's output.
    pub fn emit_all(&mut self, units: impl IntoIterator<Item = impl Into<u16>>) {
        self.units.extend(units.into_iter().map(Into::into));
    }

    /// Notes an error, unless the statement already has one.
    pub fn fail(&mut self, message: impl Into<String>) {
        if self.error.is_none() {
            self.error = Some(message.into());
        }
    }

    /// Notes an error if the statement has any operand.
    pub fn expect_no_operands(&mut self) {
        self.operands::<0>();
    }

    /// Returns the text of the operands, of which there must be exactly `N`.
    pub fn operands<const N: usize>(&mut self) -> [&'a str; N] {
        let mut found = self.fields.split_operands();
        let operands = std::array::from_fn(|_| found.next());
        if operands.contains(&None) || found.next().is_some() {
            let count = self.fields.split_operands().count();
            self.fail(wrong_operand_count(self.fields.operation, N, count));
            return [""; N];
        }
        operands.map(Option::unwrap_or_default)
    }

    /// Returns the text of `N` required operands, and of the optional one that may follow them.
    pub fn operands_and_optional<const N: usize>(&mut self) -> ([&'a str; N], Option<&'a str>) {
        let mut operands: Vec<_> = self.fields.split_operands().collect();
        let count = operands.len();
        let optional = if count == N + 1 { operands.pop() } else { None };
        let required = operands.try_into().unwrap_or_else(|_| {
            let operation = self.fields.operation;
            self.fail(format!(
                "{operation} takes {N} or {} operands, not {count}",
                N + 1
            ));
            [""; N]
        });
        (required, optional)
    }

    /// Returns the text of one or more operands. As in A18, a comma with nothing before it stands
    /// for zero.
    pub fn operand_list(&mut self) -> Vec<&'a str> {
        let mut operands: Vec<_> = self.fields.split_operands().collect();
        if operands.last().is_none_or(|last| last.is_empty()) {
            self.fail(format!(
                "{} lacks a value at its end",
                self.fields.operation
            ));
        }
        for operand in &mut operands {
            if operand.is_empty() {
                *operand = "0";
            }
        }
        operands
    }

    /// Returns the characters of an operand that is nothing but quoted strings, and `None` for any
    /// other operand.
    pub fn string_bytes(&mut self, operand: &str) -> Option<Vec<u8>> {
        let tokens = self.note_error(tokenize(operand, self.target.dialect()))?;
        let mut characters = Vec::new();
        for token in tokens {
            let Token::String(bytes) = token else {
                return None;
            };
            characters.extend(bytes);
        }
        Some(characters)
    }

    /// Returns the bytes of an operand that is either quoted strings or the value of one byte.
    pub fn string_or_byte(&mut self, operand: &str) -> Vec<u8> {
        match self.string_bytes(operand) {
            Some(characters) => characters,
            None => vec![self.byte(operand)],
        }
    }

    /// Returns the value of an operand that must lie in `range`. The error message calls the
    /// operand by its `description`, such as "a register".
    pub fn value_in_range(
        &mut self,
        operand: &str,
        range: RangeInclusive<i64>,
        description: &str,
    ) -> i64 {
        let number = self.evaluate(operand).map(|value| value.number);
        self.check_range(operand, number, range, description)
    }

    /// Returns the value of an operand from -128 to 255. A18 computes in 16 unsigned bits, where
    /// the negative bytes are 0FF80H and up, so those values pass too.
    pub fn byte(&mut self, operand: &str) -> u8 {
        let number = self.evaluate(operand).map(|value| match value.number {
            negative_byte @ 0xFF80..=0xFFFF => negative_byte - 0x1_0000,
            number => number,
        });
        self.check_range(operand, number, -0x80..=0xFF, "a byte") as u8
    }

    /// Returns the value of an operand from -32768 to 65535.
    pub fn word(&mut self, operand: &str) -> u16 {
        self.value_in_range(operand, -0x8000..=0xFFFF, "a word") as u16
    }

    /// Returns the value of an operand that decides how many addresses a statement takes. Such an
    /// operand may not refer to a later line.
    pub fn count(&mut self, operand: &str) -> u32 {
        let number = self.known_value(operand);
        self.check_range(operand, number, 0..=ADDRESSES.into(), "a count") as u32
    }

    /// Returns the value of an operand that may not refer to a later line, or `None` after an
    /// error.
    pub(super) fn known_value(&mut self, operand: &str) -> Option<i64> {
        let value = self.evaluate(operand)?;
        if value.is_forward {
            let operand = quoted(operand);
            let operation = self.fields.operation;
            self.fail(format!(
                "phase error: {operand} depends on a later line, which {operation} cannot wait for"
            ));
            return None;
        }
        Some(value.number)
    }

    /// Returns the value of an operand, or `None` after an error.
    pub(super) fn evaluate(&mut self, operand: &str) -> Option<Value> {
        let mut is_forward = false;
        let mut look_up = |name: &str| match self.symbols.value(name)? {
            Some(value) => {
                is_forward |= value.is_forward;
                Ok(value.number)
            }
            None => self
                .target
                .register(name)
                .ok_or_else(|| undefined_symbol(name)),
        };
        let outcome =
            expression::evaluate(operand, self.address, self.target.dialect(), &mut look_up);
        let number = self.note_error(outcome)?;
        Some(Value { number, is_forward })
    }

    /// Returns `number`, the value of `operand`, if it lies in `range`. If it does not, or there is
    /// none, the start of the range stands in for it.
    pub(super) fn check_range(
        &mut self,
        operand: &str,
        number: Option<i64>,
        range: RangeInclusive<i64>,
        description: &str,
    ) -> i64 {
        let least = *range.start();
        let most = *range.end();
        match number {
            Some(number) if range.contains(&number) => number,
            Some(number) => {
                let operand = quoted(operand);
                self.fail(format!(
                    "{operand} is {number}, but {description} is {least} to {most}"
                ));
                least
            }
            None => least,
        }
    }

    fn note_error<T>(&mut self, outcome: Result<T, String>) -> Option<T> {
        match outcome {
            Ok(value) => Some(value),
            Err(message) => {
                self.fail(message);
                None
            }
        }
    }
}

pub fn wrong_operand_count(operation: &str, expected: usize, found: usize) -> String {
    match expected {
        0 => format!("{operation} takes no operand; a comment starts with `;`"),
        1 => format!("{operation} takes 1 operand, not {found}"),
        _ => format!("{operation} takes {expected} operands, not {found}"),
    }
}

fn undefined_symbol(name: &str) -> String {
    let digits = name.strip_suffix('H');
    let looks_hexadecimal = digits.is_some_and(|digits| u16::from_str_radix(digits, 16).is_ok());
    if looks_hexadecimal {
        format!("undefined symbol `{name}`; as a number it is written 0{name}")
    } else {
        format!("undefined symbol {}", quoted(name))
    }
}
