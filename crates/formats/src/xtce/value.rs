//! The values that the fields of packets and commands have, and how they compare and print.
//!
//! A value borrows its labels and its members' names from the dictionary, for the lifetime `'dict`.
//!
//! The dictionary is in XTCE, the XML format that describes packets and commands. A field's bits
//! give its *raw* value, which a formula (a *calibrator*) or a list of labels turns into its
//! *engineering* value. An *aggregate* is a struct.

use std::cmp::Ordering;
use std::fmt;

use flatsat_base::files::hexadecimal;
use serde::{Serialize, Serializer};

/// 2^53. From this magnitude on, neighbouring integers round to the same `f64`.
const EXACT_INTEGER_LIMIT: f64 = (1_u64 << f64::MANTISSA_DIGITS) as f64;

/// A raw or an engineering value.
#[derive(Clone, Debug, PartialEq)]
pub enum Value<'dict> {
    /// Any integer of 64 bits, signed or not.
    Integer(i128),
    /// A float, which need not be finite.
    Float(f64),
    /// A truth value, and the dictionary's word for it.
    Boolean(bool, &'dict str),
    /// The label of an enumeration's value.
    Label(&'dict str),
    /// A string.
    Text(String),
    /// Binary data.
    Bytes(Vec<u8>),
    /// The items of an array, or the repetitions of an entry.
    List(Vec<Field<'dict>>),
    /// The members of an aggregate, each with its name.
    Record(Vec<(&'dict str, Field<'dict>)>),
}

/// One field of a packet or a command, with both its values.
#[derive(Clone, Debug, PartialEq)]
pub struct Field<'dict> {
    /// The value as it is in the packet. It is `None` if that is the engineering value too.
    pub raw: Option<Value<'dict>>,
    /// The engineering value.
    pub value: Value<'dict>,
}

impl<'dict> From<Value<'dict>> for Field<'dict> {
    #[inline]
    fn from(value: Value<'dict>) -> Self {
        Self { raw: None, value }
    }
}

impl<'dict> Field<'dict> {
    /// The member of an aggregate that has this name.
    #[inline]
    pub fn member(&self, name: &str) -> Option<&Self> {
        let Value::Record(members) = &self.value else {
            return None;
        };
        let (_, field) = members
            .iter()
            .find(|(member_name, _)| *member_name == name)?;
        Some(field)
    }

    /// The member, or the member's member, that `path` names. An empty path names the field itself.
    pub(crate) fn nested_member(
        &self,
        path: impl IntoIterator<Item = impl AsRef<str>>,
    ) -> Option<&Self> {
        let mut field = self;
        for name in path {
            field = field.member(name.as_ref())?;
        }
        Some(field)
    }

    #[inline]
    pub(crate) fn raw(&self) -> &Value<'dict> {
        self.raw.as_ref().unwrap_or(&self.value)
    }
}

impl Value<'_> {
    /// The value as a float, if it is a number or a truth value.
    #[inline]
    pub fn number(&self) -> Option<f64> {
        match *self {
            // Converting from 64 bits is one instruction, and from 128 a call.
            Self::Integer(integer) => match i64::try_from(integer) {
                Ok(narrow) => Some(narrow as f64),
                Err(_) => Some(integer as f64),
            },
            Self::Float(float) => Some(float),
            Self::Boolean(truth, _) => Some(u8::from(truth).into()),
            _ => None,
        }
    }

    /// The value as an integer, if it is exactly one.
    #[inline]
    pub fn integer(&self) -> Option<i128> {
        if let Self::Integer(integer) = *self {
            return Some(integer);
        }
        let number = self.number()?;
        let is_exact = number.fract() == 0.0 && number.abs() < EXACT_INTEGER_LIMIT;
        if is_exact { Some(number as i128) } else { None }
    }

    /// Parses a finite number in decimal, or an integer after `0x`, `0o` or `0b`.
    pub(crate) fn parse_number(text: &str) -> Option<Value<'static>> {
        let text = text.trim().to_ascii_lowercase();
        let (sign, magnitude) = match text.strip_prefix('-') {
            Some(magnitude) => (-1, magnitude),
            None => (1, text.as_str()),
        };
        for (prefix, radix) in [("0x", 16), ("0o", 8), ("0b", 2)] {
            if let Some(digits) = magnitude.strip_prefix(prefix) {
                let magnitude = u64::from_str_radix(digits, radix).ok()?;
                return Some(Value::Integer(sign * i128::from(magnitude)));
            }
        }
        if let Ok(integer) = text.parse() {
            return Some(Value::Integer(integer));
        }
        let float: f64 = text.parse().ok()?;
        if float.is_finite() {
            Some(Value::Float(float))
        } else {
            None
        }
    }

    /// Orders numbers by size, and other values by their text.
    pub(crate) fn compare(&self, other: &Value) -> Option<Ordering> {
        if let (Self::Integer(left), Value::Integer(right)) = (self, other) {
            return Some(left.cmp(right));
        }
        match self.number() {
            Some(number) => number.partial_cmp(&other.number()?),
            None => Some(self.to_string().cmp(&other.to_string())),
        }
    }

    /// Orders the value against a literal of the dictionary. `number` is what
    /// [`Value::parse_number`] makes of the literal's `text`.
    pub(crate) fn compare_with_literal(
        &self,
        text: &str,
        number: Option<&Value>,
    ) -> Option<Ordering> {
        match (self, number) {
            (Self::Label(label), _) => Some((*label).cmp(text)),
            (Self::Text(string), _) => Some(string.as_str().cmp(text)),
            (Self::Bytes(bytes), _) => {
                let digits = text.trim_start_matches("0x").to_lowercase();
                Some(hexadecimal(bytes).cmp(&digits))
            }
            (Self::Boolean(truth, word), None) => {
                let is_same = text.eq_ignore_ascii_case(word)
                    || text.eq_ignore_ascii_case(&truth.to_string());
                let literal_truth = if is_same { *truth } else { !*truth };
                Some(truth.cmp(&literal_truth))
            }
            (_, Some(number)) => self.compare(number),
            // A number against a word, such as a code that has no label against a label. They are
            // compared as text, and so are unequal.
            (_, None) => Some(self.to_string().as_str().cmp(text)),
        }
    }
}

/// Writes the value as JSON does, but without quotes around text. Bytes are in hexadecimal, and a
/// number that is not finite is `NaN`, `inf` or `-inf`.
impl fmt::Display for Value<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Float(float) if !float.is_finite() => float.fmt(f),
            Self::Label(label) => label.fmt(f),
            Self::Text(text) => text.fmt(f),
            Self::Bytes(bytes) => hexadecimal(bytes).fmt(f),
            _ => serde_json::to_string(self).map_err(|_| fmt::Error)?.fmt(f),
        }
    }
}

/// The items of a list and the members of a record are serialized by their engineering values.
impl Serialize for Value<'_> {
    #[inline]
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Integer(integer) if *integer < 0 => serializer.serialize_i64(*integer as i64),
            Self::Integer(integer) => serializer.serialize_u64(*integer as u64),
            Self::Float(float) if float.is_finite() => serializer.serialize_f64(*float),
            Self::Boolean(truth, _) => serializer.serialize_bool(*truth),
            Self::Label(label) => serializer.serialize_str(label),
            Self::Text(text) => serializer.serialize_str(text),
            Self::Float(_) | Self::Bytes(_) => serializer.collect_str(self),
            Self::List(items) => serializer.collect_seq(items.iter().map(|item| &item.value)),
            Self::Record(members) => {
                serializer.collect_map(members.iter().map(|(name, member)| (name, &member.value)))
            }
        }
    }
}
