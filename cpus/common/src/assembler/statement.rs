//! One statement as a target sees it: operands to evaluate, and units to emit.
//!
//! A *target* is the part of the assembler that knows one processor's instructions. A *unit* is
//! what one address holds: a byte, or a 16-bit word. A18 is the CDP1802 assembler whose syntax this
//! one follows.

use std::ops::RangeInclusive;

use super::expression::{self, CURRENT_ADDRESS};
use super::limits::ADDRESSES;
use super::line::Fields;
use super::symbols::{Symbols, Value};
use super::token::{Token, quoted, tokenize};
use super::{Dialect, Syntax, Target};

/// A statement that is being encoded.
///
/// A method that finds a bad operand notes the error and returns a stand-in value, so that the
/// statement keeps its size and later lines keep their addresses. Only a statement's first error is
/// reported.
pub struct Statement<'a> {
    target: &'a dyn Target,
    syntax: Syntax,
    symbols: &'a Symbols,
    fields: &'a Fields<'a>,
    address: u32,
    pub(super) units: Vec<u16>,
    pub(super) error: Option<String>,
    /// The operands that have been evaluated, if the program is linked.
    pub(super) evaluated: Vec<String>,
    /// If the statement is a jump, it may not become a short branch.
    pub(super) needs_long_jump: bool,
    /// The statement is a jump that was made a short branch, and does not reach.
    pub(super) is_out_of_reach: bool,
}

impl<'a> Statement<'a> {
    pub(super) fn new(
        target: &'a dyn Target,
        syntax: Syntax,
        symbols: &'a Symbols,
        fields: &'a Fields<'a>,
        address: u32,
    ) -> Self {
        Self {
            target,
            syntax,
            symbols,
            fields,
            address,
            units: Vec::new(),
            error: None,
            evaluated: Vec::new(),
            needs_long_jump: !syntax.dialect.is_linked(),
            is_out_of_reach: false,
        }
    }

    /// Returns the dialect in which the source is read.
    pub fn dialect(&self) -> Dialect {
        self.syntax.dialect
    }

    /// Returns how many operands there are.
    pub fn operand_count(&self) -> usize {
        self.fields.split_operands().count()
    }

    /// Returns whether the statement, which is a jump, is to be encoded as a short branch. If that
    /// does not reach, call [`Statement::lengthen_jump`].
    pub fn prefers_short_jump(&self) -> bool {
        !self.needs_long_jump
    }

    /// Has the program assembled again, with this jump in its long form.
    pub fn lengthen_jump(&mut self) {
        self.is_out_of_reach = true;
    }

    /// Returns whether an operand is a constant, which depends on no label.
    pub fn is_constant(&mut self, operand: &str) -> bool {
        self.evaluate(operand)
            .is_some_and(|value| !value.is_address)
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
        // Riley's assemblers pass over a comma at the end.
        if self.dialect() == Dialect::Riley && operands.last() == Some(&"") {
            operands.pop();
        }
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
        let characters = self.note_error(string_in(operand, self.dialect()))??;
        for &alternative in self.syntax.alternatives {
            if let Ok(Some(other_characters)) = string_in(operand, alternative)
                && other_characters != characters
            {
                self.fail(format!(
                    "{} has other characters in {} than in {alternative}; write them as numbers",
                    quoted(operand),
                    self.dialect()
                ));
            }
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
        let takes_low_byte = self.syntax == Syntax::only(Dialect::Riley);
        let number = self.evaluate(operand).map(|value| match value.number {
            negative_byte @ 0xFF80..=0xFFFF => negative_byte - 0x1_0000,
            // Sources for Riley's assemblers rely on getting the low byte of a word.
            word @ 0x100..=0xFFFF if takes_low_byte => word & 0xFF,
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
        self.refuse_forward(operand, value)
    }

    /// Returns whether the condition of an `IF` holds, or `None` after an error.
    pub(super) fn condition(&mut self, operand: &str) -> Option<bool> {
        let value = self.evaluate_unambiguously(operand, |number| (number != 0).into())?;
        Some(self.refuse_forward(operand, value)? != 0)
    }

    fn refuse_forward(&mut self, operand: &str, value: Value) -> Option<i64> {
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
        self.evaluate_unambiguously(operand, |number| number & 0xFFFF)
    }

    /// Returns the value of an operand, or `None` after an error. It is an error if the
    /// `significant` part of the value depends on which dialect the source is really in.
    fn evaluate_unambiguously(
        &mut self,
        operand: &str,
        significant: fn(i64) -> i64,
    ) -> Option<Value> {
        let dialect = self.dialect();
        if dialect.is_linked() {
            self.evaluated.push(operand.into());
        }
        let value = self.note_error(self.value_in(dialect, operand))?;
        for &alternative in self.syntax.alternatives {
            if let Ok(other) = self.value_in(alternative, operand)
                && significant(other.number) != significant(value.number)
            {
                let advice = if operand.bytes().all(|byte| byte.is_ascii_digit()) {
                    "drop the leading zero"
                } else {
                    "add parentheses, or write the number another way"
                };
                self.fail(format!(
                    "{} is {} in {dialect} but {} in {alternative}, and the source could be for \
                     either; {advice}",
                    quoted(operand),
                    value.number,
                    other.number
                ));
            }
        }
        Some(value)
    }

    fn value_in(&self, dialect: Dialect, operand: &str) -> Result<Value, String> {
        let mut is_forward = false;
        let mut is_address = false;
        let mut look_up = |name: &str| {
            let value = self.value_of(name)?;
            is_forward |= value.is_forward;
            is_address |= value.is_address;
            Ok(value.number)
        };
        let number = expression::evaluate(operand, dialect, &mut look_up)?;
        Ok(Value {
            number,
            is_forward,
            is_address,
        })
    }

    /// Returns the value of a symbol, a register or the current address.
    fn value_of(&self, name: &str) -> Result<Value, String> {
        if name == CURRENT_ADDRESS {
            return Ok(self
                .symbols
                .as_seen_by_program(Value::address(self.address)));
        }
        if let Some(value) = self.symbols.value(name)? {
            return Ok(value);
        }
        let register = self.target.register(name).map(Value::known);
        register.ok_or_else(|| undefined_symbol(name))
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

/// Returns the characters of an operand that `dialect` reads as nothing but quoted strings.
fn string_in(operand: &str, dialect: Dialect) -> Result<Option<Vec<u8>>, String> {
    let mut characters = Vec::new();
    for token in tokenize(operand, dialect)? {
        let Token::String(bytes) = token else {
            return Ok(None);
        };
        characters.extend(bytes);
    }
    Ok(Some(characters))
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
