//! The values of fields, and the sizes and conditions that depend on them.

use std::cmp::Ordering;
use std::fmt;

use serde::{Serialize, Serializer};

use super::model::{Comparand, Condition, Reference, Size};
use flatsat_base::files::hexadecimal;

#[derive(Clone, Debug, PartialEq)]
pub enum Value<'d> {
    Integer(i128),
    Float(f64),
    /// With the dictionary's word for it.
    Boolean(bool, &'d str),
    Label(&'d str),
    Text(String),
    Bytes(Vec<u8>),
    List(Vec<Field<'d>>),
    Record(Vec<(&'d str, Field<'d>)>),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Field<'d> {
    /// As it was in the packet, if that is other than `value`.
    pub raw: Option<Value<'d>>,
    pub value: Value<'d>,
}

impl<'d> From<Value<'d>> for Field<'d> {
    fn from(value: Value<'d>) -> Self {
        Self { raw: None, value }
    }
}

impl<'d> Field<'d> {
    pub fn raw(&self) -> &Value<'d> {
        self.raw.as_ref().unwrap_or(&self.value)
    }

    pub fn member(&self, name: &str) -> Option<&Self> {
        let Value::Record(members) = &self.value else {
            return None;
        };
        members
            .iter()
            .find(|(own, _)| *own == name)
            .map(|(_, field)| field)
    }

    /// The part and the form of it that `reference` names.
    pub fn select(&self, reference: &Reference) -> Option<&Value<'d>> {
        let field = reference
            .members
            .iter()
            .try_fold(self, |field, name| field.member(name))?;
        Some(if reference.is_calibrated {
            &field.value
        } else {
            field.raw()
        })
    }
}

impl Value<'_> {
    /// In decimal, or in hexadecimal, octal or binary after `0x`, `0o` or `0b`.
    pub fn number_in(text: &str) -> Option<Value<'static>> {
        let text = text.trim().to_ascii_lowercase();
        let (sign, size) = text
            .strip_prefix('-')
            .map_or((1, &*text), |size| (-1, size));
        let prefixed =
            [("0x", 16), ("0o", 8), ("0b", 2)]
                .into_iter()
                .find_map(|(prefix, radix)| {
                    u64::from_str_radix(size.strip_prefix(prefix)?, radix).ok()
                });
        let integer = prefixed
            .map(|size| sign * i128::from(size))
            .or_else(|| text.parse().ok());
        integer.map(Value::Integer).or_else(|| {
            text.parse()
                .ok()
                .filter(|it: &f64| it.is_finite())
                .map(Value::Float)
        })
    }

    pub fn number(&self) -> Option<f64> {
        match *self {
            // The narrower conversion is one instruction.
            Self::Integer(integer) => {
                Some(i64::try_from(integer).map_or_else(|_| integer as f64, |short| short as f64))
            }
            Self::Float(float) => Some(float),
            Self::Boolean(truth, _) => Some(u8::from(truth).into()),
            _ => None,
        }
    }

    pub fn integer(&self) -> Option<i128> {
        match *self {
            Self::Integer(integer) => Some(integer),
            // Past 2^53 a float is not the integer that was written.
            _ => self
                .number()
                .filter(|it| it.fract() == 0.0 && it.abs() < (1_u64 << 53) as f64)
                .map(|it| it as i128),
        }
    }

    pub fn compare(&self, other: &Value) -> Option<Ordering> {
        match (self, other) {
            (Self::Integer(a), Value::Integer(b)) => Some(a.cmp(b)),
            _ if self.number().is_some() => self.number()?.partial_cmp(&other.number()?),
            _ => Some(self.to_string().cmp(&other.to_string())),
        }
    }

    /// Against a value as a dictionary writes it.
    pub fn compare_with(&self, text: &str, number: Option<&Value>) -> Option<Ordering> {
        match (self, number) {
            (Self::Label(label), _) => Some((*label).cmp(text)),
            (Self::Text(own), _) => Some(own.as_str().cmp(text)),
            (Self::Bytes(bytes), _) => {
                Some(hexadecimal(bytes).cmp(&text.trim_start_matches("0x").to_lowercase()))
            }
            (Self::Boolean(truth, word), None) => {
                let is_same = [word, &*truth.to_string()]
                    .iter()
                    .any(|own| own.eq_ignore_ascii_case(text));
                Some(truth.cmp(&(*truth == is_same)))
            }
            (_, Some(number)) => self.compare(number),
            // A code that has no label is unlike any label.
            (_, None) => Some(self.to_string().as_str().cmp(text)),
        }
    }
}

/// Bytes are hexadecimal, and a number that is not finite is `NaN`, `inf` or `-inf`.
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
                serializer.collect_map(members.iter().map(|(name, it)| (name, &it.value)))
            }
        }
    }
}

/// The values that sizes and conditions may depend on.
#[derive(Default)]
pub struct Known<'d> {
    /// For each parameter that is consulted, its latest value.
    pub parameters: Vec<Option<Field<'d>>>,
    /// The arguments so far, and the members so far of the aggregates in hand.
    pub locals: Vec<(&'d str, Field<'d>)>,
}

impl<'d> Known<'d> {
    pub fn get(&self, reference: &Reference) -> Option<&Value<'d>> {
        let local = || {
            self.locals
                .iter()
                .rev()
                .find(|(name, _)| *name == reference.name)
                .map(|(_, field)| field)
        };
        reference
            .parameter
            .and_then(|id| self.parameters.get(id)?.as_ref())
            .or_else(local)?
            .select(reference)
    }

    /// A comparison with what has no value does not hold.
    pub fn holds(&self, condition: &Condition) -> bool {
        match condition {
            Condition::All(parts) => parts.iter().all(|part| self.holds(part)),
            Condition::Any(parts) => parts.iter().any(|part| self.holds(part)),
            Condition::Compare(reference, orderings, comparand) => {
                let ordering = self.get(reference).and_then(|value| match comparand {
                    Comparand::Literal(text, number) => value.compare_with(text, number.as_ref()),
                    Comparand::Other(other) => value.compare(self.get(other)?),
                });
                ordering.is_some_and(|ordering| orderings[(ordering as isize + 1) as usize])
            }
        }
    }

    /// Fails with what is wrong with the packet or the command.
    pub fn size(&self, size: &Size) -> Result<i64, String> {
        match size {
            Size::Fixed(size) => Ok(*size),
            Size::Dynamic {
                of,
                slope,
                intercept,
            } => match self.get(of).and_then(Value::number) {
                Some(number) => Ok((slope * number + intercept) as i64),
                None => Err(format!(
                    "a size depends on `{}`, which has no number yet",
                    of.name
                )),
            },
            Size::Chosen(sizes) => {
                let chosen = sizes.iter().find(|(condition, _)| self.holds(condition));
                chosen
                    .map(|(_, size)| *size)
                    .ok_or_else(|| "none of a field's listed sizes applies".into())
            }
        }
    }

    pub fn count(&self, size: &Size) -> Result<usize, String> {
        self.size(size).and_then(|size| {
            size.try_into()
                .map_err(|_| format!("a size comes out as {size}"))
        })
    }
}
