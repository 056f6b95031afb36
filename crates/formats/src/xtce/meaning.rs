//! What a single value stands for, apart from its bits: an integer, a label, a time and so on.
//!
//! XTCE lets almost any meaning go with any encoding. An enumeration can be sent as digits in a
//! string, for example, and an integer as a float.
//!
//! XTCE is the XML format that describes a mission's telemetry packets and commands. It gives each
//! type a *meaning*, and an *encoding* that says how its bits are laid out. A field's bits give its
//! *raw* value, which a formula (a *calibrator*) or a list of labels turns into its *engineering*
//! value.

use std::ops::RangeInclusive;

use flatsat_base::{Error, Result};
use regex_lite::Regex;

use super::bits::from_hexadecimal;
use super::model::{Charset, Interval};
use super::value::{Field, Value};
use crate::text::shown;

pub enum Meaning {
    Integer {
        is_signed: bool,
    },
    Float,
    Enumerated(Vec<Label>),
    Boolean(BooleanWords),
    Text {
        /// How many characters a user may give.
        length: Option<Interval>,
        /// What a user's text must match.
        pattern: Option<Regex>,
    },
    Binary,
    /// A count from the dictionary's epoch.
    Time(TimeScale),
}

/// One value of an enumeration.
pub struct Label {
    /// The raw values that it stands for. A command sends the first.
    pub codes: RangeInclusive<i128>,
    pub text: String,
}

/// A dictionary's words for the two truth values, such as `OFF` and `ON`.
#[derive(Clone, Debug, Default)]
pub struct BooleanWords {
    pub for_false: String,
    pub for_true: String,
}

/// A time is `scale` times its raw count, plus `offset`.
#[derive(Clone, Copy)]
pub struct TimeScale {
    pub scale: f64,
    pub offset: f64,
}

impl TimeScale {
    pub fn is_identity(self) -> bool {
        self.scale == 1.0 && self.offset == 0.0
    }
}

impl BooleanWords {
    fn value(&self, truth: bool) -> Value<'_> {
        let word = if truth {
            &self.for_true
        } else {
            &self.for_false
        };
        Value::Boolean(truth, word)
    }

    /// The truth value whose word is `text`, in either case.
    fn truth_of(&self, text: &str) -> Option<bool> {
        if self.for_false.eq_ignore_ascii_case(text) {
            Some(false)
        } else if self.for_true.eq_ignore_ascii_case(text) {
            Some(true)
        } else {
            None
        }
    }
}

impl Meaning {
    /// Parses a value as a user or a dictionary writes it. A label or a truth value also gets its
    /// code, as the field's raw value.
    pub fn parse(&self, text: &str) -> Result<Field<'_>> {
        match self {
            Self::Integer { is_signed } => {
                let integer = Value::parse_number(text).and_then(|number| number.integer());
                match integer {
                    None => Err(expected("an integer", text)),
                    Some(..0) if !is_signed => Err(expected("an integer with no sign", text)),
                    Some(integer) => Ok(Value::Integer(integer).into()),
                }
            }
            Self::Float | Self::Time(_) => match Value::parse_number(text) {
                Some(number) => Ok(number.into()),
                None => Err(expected("a number", text)),
            },
            Self::Enumerated(labels) => parse_label(labels, text),
            Self::Boolean(words) => parse_boolean(words, text),
            Self::Text { length, pattern } => {
                if let Some(pattern) = pattern
                    && !pattern.is_match(text)
                {
                    let wanted = format!("text that fits `{}`", shown(pattern.as_str()));
                    return Err(expected(&wanted, text));
                }
                if let Some(length) = length
                    && !length.contains(text.chars().count() as f64)
                {
                    return Err(expected(&format!("{length} characters"), text));
                }
                Ok(Value::Text(text.into()).into())
            }
            Self::Binary => match from_hexadecimal(text) {
                Some(bytes) if text.trim().len().is_multiple_of(2) => {
                    Ok(Value::Bytes(bytes).into())
                }
                _ => Err(expected("bytes in hexadecimal", text)),
            },
        }
    }

    /// Gives the engineering value of a field that has been decoded and calibrated.
    ///
    /// It gives `None` if `value` is to stay as it is. Either it needs no conversion, or none is
    /// possible, as for a code that the enumeration does not list.
    #[inline]
    pub fn interpret(&self, value: &Value) -> Option<Value<'_>> {
        match (self, value) {
            (Self::Integer { .. } | Self::Float, Value::Integer(_))
            | (Self::Float, Value::Float(_)) => None,
            (Self::Integer { .. }, _) => as_number(value).map(without_fraction),
            (Self::Float, _) => as_number(value),
            (Self::Enumerated(labels), _) => {
                let code = as_number(value)?.integer()?;
                let label = labels.iter().find(|label| label.codes.contains(&code))?;
                Some(Value::Label(&label.text))
            }
            (Self::Boolean(words), _) => {
                let truth = match as_number(value) {
                    Some(number) => number.number()? != 0.0,
                    None => words.truth_of(&value.to_string())?,
                };
                Some(words.value(truth))
            }
            (Self::Text { .. }, Value::Bytes(bytes)) => {
                Some(Value::Text(Charset::Utf8.decode(bytes)))
            }
            (Self::Time(time), _) if !time.is_identity() => {
                let count = as_number(value)?.number()?;
                Some(Value::Float(time.scale * count + time.offset))
            }
            _ => None,
        }
    }
}

fn expected(wanted: &str, found: &str) -> Error {
    Error::new(format!("expected {wanted}, found `{}`", shown(found)))
}

fn parse_label<'dict>(labels: &'dict [Label], text: &str) -> Result<Field<'dict>> {
    let Some(label) = labels.iter().find(|label| label.text == text) else {
        let choices = labels.iter().map(|label| &label.text);
        return Err(Error::unknown("value", &shown(text), choices));
    };
    Ok(Field {
        raw: Some(Value::Integer(*label.codes.start())),
        value: Value::Label(&label.text),
    })
}

fn parse_boolean<'dict>(words: &'dict BooleanWords, text: &str) -> Result<Field<'dict>> {
    let truth = match words.truth_of(text) {
        Some(truth) => truth,
        None if text == "0" || text.eq_ignore_ascii_case("false") => false,
        None if text == "1" || text.eq_ignore_ascii_case("true") => true,
        None => {
            let wanted = format!("`{}` or `{}`", words.for_false, words.for_true);
            return Err(expected(&wanted, text));
        }
    };
    Ok(Field {
        raw: Some(Value::Integer(truth.into())),
        value: words.value(truth),
    })
}

/// The number that a value holds: text is parsed, and up to eight bytes are a big-endian integer.
#[inline]
fn as_number(value: &Value) -> Option<Value<'static>> {
    match value {
        Value::Text(text) => Value::parse_number(text.trim_end_matches('\0')),
        Value::Bytes(bytes) if bytes.len() <= 8 => {
            let integer = bytes
                .iter()
                .fold(0, |integer, &byte| integer << 8 | i128::from(byte));
            Some(Value::Integer(integer))
        }
        Value::Integer(integer) => Some(Value::Integer(*integer)),
        _ => value.number().map(Value::Float),
    }
}

/// Cuts a float to an integer. A float that no integer of 64 bits can hold, such as NaN, stays.
pub fn without_fraction(number: Value) -> Value {
    match number {
        Value::Float(float) if (i64::MIN as f64..u64::MAX as f64).contains(&float) => {
            Value::Integer(float as i128)
        }
        _ => number,
    }
}
