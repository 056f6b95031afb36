//! The values of variables, and the types that they are checked against.

use std::borrow::Cow;
use std::fmt;
use std::ops::RangeInclusive;

use flatsat_base::{Error, Result, refuse};
use serde::{Deserialize, Serialize};

/// The value of a variable.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub enum Value {
    /// A whole number, or a flag.
    Integer(i64),
    /// A floating-point number.
    Real(f64),
    /// A text, or one word of a choice.
    Text(Cow<'static, str>),
    /// The items of an array.
    List(Vec<Value>),
}

impl Value {
    /// The value as an integer, or 0 if it is not one.
    #[inline]
    pub fn integer(&self) -> i64 {
        match self {
            Self::Integer(integer) => *integer,
            _ => 0,
        }
    }

    /// The value as a floating-point number, or NaN if it is not a number.
    #[inline]
    pub fn real(&self) -> f64 {
        match self {
            Self::Integer(integer) => *integer as f64,
            Self::Real(real) => *real,
            _ => f64::NAN,
        }
    }
}

macro_rules! integer_values {
    ($($integer:ty),*) => {$(
        impl From<$integer> for Value {
            #[inline]
            fn from(integer: $integer) -> Self {
                Self::Integer(integer as i64)
            }
        }
    )*};
}
integer_values!(bool, u8, u16, u32, u64, usize, i64);

impl From<f64> for Value {
    #[inline]
    fn from(real: f64) -> Self {
        Self::Real(real)
    }
}

impl From<&'static str> for Value {
    #[inline]
    fn from(text: &'static str) -> Self {
        Self::Text(text.into())
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Integer(integer) => integer.fmt(f),
            Self::Real(real) => real.fmt(f),
            Self::Text(text) => text.fmt(f),
            Self::List(items) => {
                let texts = Vec::from_iter(items.iter().map(Self::to_string));
                write!(f, "[{}]", texts.join(", "))
            }
        }
    }
}

/// What a variable, or each item of an array, can be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ValueType {
    /// A whole number that is not negative.
    Unsigned {
        /// The number of bits that it must fit.
        bits: u8,
    },
    /// Any signed 64-bit number.
    Integer,
    /// Any finite number.
    Real,
    /// Any text.
    Text,
    /// One of these words.
    Choice(&'static [&'static str]),
}

impl ValueType {
    /// 0 or 1.
    pub const FLAG: Self = Self::Unsigned { bits: 1 };

    /// Like [`ValueType::admit`], but the value must also lie within `range`, if there is one.
    pub fn admit_within(self, range: Option<&RangeInclusive<f64>>, value: Value) -> Result<Value> {
        let value = self.admit(value)?;
        let Some(range) = range else {
            return Ok(value);
        };
        if range.contains(&value.real()) {
            return Ok(value);
        }
        match (range.start(), range.end()) {
            (min, &f64::INFINITY) => refuse!("{value} is out of its range, which is {min} or more"),
            (&f64::NEG_INFINITY, max) => {
                refuse!("{value} is out of its range, which is {max} or less")
            }
            (min, max) => refuse!("{value} is out of its range, which is {min} to {max}"),
        }
    }

    /// Converts `value` to this type, or says why it does not fit.
    pub fn admit(self, value: Value) -> Result<Value> {
        match (self, value) {
            (Self::Unsigned { bits }, Value::Integer(integer))
                if integer >= 0 && integer.unbounded_shr(bits.into()) == 0 =>
            {
                Ok(integer.into())
            }
            (Self::Integer, value @ Value::Integer(_)) | (Self::Text, value @ Value::Text(_)) => {
                Ok(value)
            }
            (Self::Real, value) if value.real().is_finite() => Ok(value.real().into()),
            (Self::Choice(words), Value::Text(word)) => {
                match words.iter().find(|known| **known == word) {
                    Some(&known) => Ok(known.into()),
                    None => Err(Error::unknown("value", &word, words)),
                }
            }
            (_, Value::Text(text)) => {
                refuse!("the text `{text}` does not fit the type, which is {self}")
            }
            (Self::Unsigned { .. } | Self::Integer, Value::Real(real)) => {
                refuse!("the float `{real:?}` does not fit the type, which is {self}")
            }
            (_, value) => refuse!("`{value}` does not fit the type, which is {self}"),
        }
    }
}

impl fmt::Display for ValueType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Unsigned { bits: 1 } => f.write_str("0 or 1"),
            Self::Unsigned { bits } => write!(f, "{bits} bits"),
            Self::Integer => f.write_str("integer"),
            Self::Real => f.write_str("number"),
            Self::Text => f.write_str("text"),
            Self::Choice(words) => f.write_str(&words.join("|")),
        }
    }
}
