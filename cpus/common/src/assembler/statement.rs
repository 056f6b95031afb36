//! One statement as a target sees it: operands to evaluate, and units to emit.

use std::ops::RangeInclusive;

use super::Target;
use super::expression::evaluate;
use super::limits::ADDRESSES;
use super::line::Fields;
use super::symbols::{Symbols, Value};
use super::token::{Token, quoted, tokens};

/// A statement being encoded.
///
/// A bad operand is noted and gives a stand-in value, so that the statement keeps its size and later lines keep
/// their addresses. Only a statement's first error is reported.
pub struct Statement<'a> {
    target: &'a dyn Target,
    symbols: &'a Symbols,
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

    /// The address of the statement's first unit.
    pub fn address(&self) -> u32 {
        self.address
    }

    pub fn emit(&mut self, unit: impl Into<u16>) {
        self.units.push(unit.into());
    }

    pub fn fail(&mut self, message: impl Into<String>) {
        self.error.get_or_insert_with(|| message.into());
    }

    /// Exactly `N` operands.
    pub fn operands<const N: usize>(&mut self) -> [&'a str; N] {
        self.fields
            .list()
            .try_into()
            .unwrap_or_else(|given: Vec<_>| {
                self.fail(wrong_count(&self.fields.operation, N, given.len()));
                [""; N]
            })
    }

    /// `N` operands, and the one that may follow them.
    pub fn operands_and_optional<const N: usize>(&mut self) -> ([&'a str; N], Option<&'a str>) {
        let mut given = self.fields.list();
        let optional = if given.len() == N + 1 {
            given.pop()
        } else {
            None
        };
        let required = given.try_into().unwrap_or_else(|given: Vec<_>| {
            self.fail(format!(
                "{} takes {N} or {} operands, not {}",
                self.fields.operation,
                N + 1,
                given.len()
            ));
            [""; N]
        });
        (required, optional)
    }

    /// One operand or more. As in A18, a comma with nothing before it stands for zero.
    pub fn list(&mut self) -> Vec<&'a str> {
        let operands = self.fields.list();
        if operands.last().is_none_or(|last| last.is_empty()) {
            self.fail(format!(
                "{} lacks a value at its end",
                self.fields.operation
            ));
        }
        operands
            .into_iter()
            .map(|operand| if operand.is_empty() { "0" } else { operand })
            .collect()
    }

    /// The characters of an operand that is nothing but strings.
    pub fn text(&mut self, operand: &str) -> Option<Vec<u8>> {
        let mut characters = Vec::new();
        for token in self.check(tokens(operand, self.target.dialect()))? {
            let Token::Text(bytes) = token else {
                return None;
            };
            characters.extend(bytes);
        }
        Some(characters)
    }

    /// The value of an operand that must lie in `range`, being `what`, such as "a register".
    pub fn within(&mut self, operand: &str, range: RangeInclusive<i64>, what: &str) -> i64 {
        let value = self.value(operand);
        self.confine(operand, value.map(|value| value.number), range, what)
    }

    /// An operand from -128 to 255. A18 knows the negative ones as 0FF80H and up, so those pass too.
    pub fn byte(&mut self, operand: &str) -> u8 {
        let signed = |number| {
            if (0xFF80..=0xFFFF).contains(&number) {
                number - 0x1_0000
            } else {
                number
            }
        };
        let number = self.value(operand).map(|value| signed(value.number));
        self.confine(operand, number, -0x80..=0xFF, "a byte") as u8
    }

    pub fn word(&mut self, operand: &str) -> u16 {
        self.within(operand, -0x8000..=0xFFFF, "a word") as u16
    }

    /// An operand that decides how many addresses a statement takes, and so may not refer to a later line.
    pub fn count(&mut self, operand: &str) -> u32 {
        let number = self.known(operand);
        self.confine(operand, number, 0..=ADDRESSES.into(), "a count") as u32
    }

    /// The value of an operand that may not refer to a later line.
    pub(super) fn known(&mut self, operand: &str) -> Option<i64> {
        let value = self.value(operand)?;
        if value.is_forward {
            let (operand, operation) = (quoted(operand), &self.fields.operation);
            self.fail(format!(
                "phase error: {operand} depends on a later line, which {operation} cannot wait for"
            ));
            return None;
        }
        Some(value.number)
    }

    pub(super) fn value(&mut self, operand: &str) -> Option<Value> {
        let mut is_forward = false;
        let number = evaluate(
            operand,
            self.address,
            self.target.dialect(),
            &mut |name| match self.symbols.value(name) {
                Some(value) => value
                    .inspect(|value| is_forward |= value.is_forward)
                    .map(|value| value.number),
                None => self.target.register(name).ok_or_else(|| undefined(name)),
            },
        );
        self.check(number)
            .map(|number| Value { number, is_forward })
    }

    pub(super) fn confine(
        &mut self,
        operand: &str,
        value: Option<i64>,
        range: RangeInclusive<i64>,
        what: &str,
    ) -> i64 {
        let (least, most) = (*range.start(), *range.end());
        if let Some(value) = value.filter(|value| !range.contains(value)) {
            self.fail(format!(
                "{} is {value}, but {what} is {least} to {most}",
                quoted(operand)
            ));
        }
        value.filter(|value| range.contains(value)).unwrap_or(least)
    }

    fn check<T>(&mut self, outcome: Result<T, String>) -> Option<T> {
        outcome.map_err(|message| self.fail(message)).ok()
    }
}

pub fn wrong_count(operation: &str, wanted: usize, given: usize) -> String {
    match wanted {
        0 => format!("{operation} takes no operand; a comment starts with `;`"),
        1 => format!("{operation} takes 1 operand, not {given}"),
        _ => format!("{operation} takes {wanted} operands, not {given}"),
    }
}

fn undefined(name: &str) -> String {
    match name
        .strip_suffix('H')
        .is_some_and(|digits| u16::from_str_radix(digits, 16).is_ok())
    {
        true => format!("undefined symbol `{name}`; as a number it is written 0{name}"),
        false => format!("undefined symbol {}", quoted(name)),
    }
}
