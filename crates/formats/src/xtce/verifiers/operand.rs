//! One side of a verifier's comparison: a parameter of telemetry, or an argument of the command.
//!
//! No float in a packet is exactly 0.1, so two floats count as equal if they are as near as the
//! precision of their encodings allows.
//!
//! In an XTCE dictionary, a *verifier* says what telemetry must show after a command. A field's
//! bits give its *raw* value, which a formula (a *calibrator*) or a list of labels turns into its
//! *engineering* value. A [`Sample`] holds both values of one field.

use std::cmp::Ordering;
use std::collections::BTreeMap;
use std::fmt;

use flatsat_base::{Result, refuse};
use serde::{Deserialize, Serialize};

use super::latest::{Sample, Samples};
use crate::text::shown;
use crate::xtce::{Field, Value};

/// A parameter or an argument, or a member of one.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Operand {
    pub name: String,
    /// The names that lead from the whole value to the member that is meant.
    pub members: Vec<String>,
    /// Whether the engineering value is meant, and not the raw one.
    pub is_calibrated: bool,
    pub is_argument: bool,
    /// An argument's value, once the command's arguments are known.
    #[serde(rename = "given")]
    pub argument_value: Option<Sample>,
    /// The number of significant bits that its values have.
    #[serde(rename = "precision")]
    pub precision_bits: u8,
}

impl Operand {
    /// If the operand is an argument, takes its value from those of the command.
    pub fn bind_argument(&mut self, arguments: &BTreeMap<&str, Sample>) -> Result<()> {
        if !self.is_argument {
            return Ok(());
        }
        let Some(sample) = arguments.get(self.name.as_str()) else {
            refuse!(
                "a verifier needs the argument `{}`, which is not in the command's packet",
                self.name
            )
        };
        self.argument_value = Some(sample.clone());
        Ok(())
    }

    /// The part of a sample that the operand means. If the operand means the raw value, the field
    /// that is returned has that as its `value`.
    pub fn field_in<'a>(&self, sample: &'a Sample) -> Option<Field<'a>> {
        let whole = sample.to_field();
        let field = whole.nested_member(&self.members)?;
        if self.is_calibrated {
            Some(field.clone())
        } else {
            Some(field.raw().clone().into())
        }
    }

    /// The operand's present value, or `None` for a parameter that is not among those `received`.
    pub fn value<'a>(&'a self, received: &'a Samples) -> Option<Value<'a>> {
        Some(self.field(received)?.value)
    }

    pub fn compare(&self, other: &Self, received: &Samples) -> Option<Ordering> {
        let left = self.field(received)?;
        let right = other.field(received)?;
        let left_value = value_to_compare(&left, &right);
        let right_value = value_to_compare(&right, &left);
        let precision_bits = self.precision_bits.min(other.precision_bits);
        if are_nearly_equal(left_value, right_value, precision_bits) {
            return Some(Ordering::Equal);
        }
        left_value.compare(right_value)
    }

    /// Orders the operand against a value as the dictionary writes it.
    pub fn compare_with_literal(&self, literal: &str, received: &Samples) -> Option<Ordering> {
        let value = self.value(received)?;
        let number = Value::parse_number(literal);
        if let Some(number) = &number
            && are_nearly_equal(&value, number, self.precision_bits)
        {
            return Some(Ordering::Equal);
        }
        value.compare_with_literal(literal, number.as_ref())
    }

    fn field<'a>(&'a self, received: &'a Samples) -> Option<Field<'a>> {
        let sample = if self.is_argument {
            self.argument_value.as_ref()
        } else {
            received.get(&self.name)
        };
        self.field_in(sample?)
    }
}

/// The value by which `field` is compared. For a label that is compared with a number, it is the
/// code of the label.
fn value_to_compare<'a, 'dict>(field: &'a Field<'dict>, other_side: &Field) -> &'a Value<'dict> {
    if matches!(field.value, Value::Label(_)) && other_side.value.number().is_some() {
        field.raw()
    } else {
        &field.value
    }
}

/// Whether two numbers, of which at least one is a float, differ only by rounding.
fn are_nearly_equal(left: &Value, right: &Value, precision_bits: u8) -> bool {
    if !matches!(left, Value::Float(_)) && !matches!(right, Value::Float(_)) {
        return false;
    }
    let (Some(left), Some(right)) = (left.number(), right.number()) else {
        return false;
    };
    let difference = (left - right).abs();
    difference.is_finite() && difference <= rounding_error(left, right, precision_bits)
}

/// By how much two numbers of this size and precision may differ through rounding alone.
pub fn rounding_error(left: f64, right: f64, precision_bits: u8) -> f64 {
    libm::ldexp(left.abs().max(right.abs()), -i32::from(precision_bits))
}

/// Names the operand for a message. An argument has its value after it, once that is known.
impl fmt::Display for Operand {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !self.is_calibrated {
            f.write_str("raw ")?;
        }
        let mut path = self.name.clone();
        for member in &self.members {
            path += &format!(".{member}");
        }
        write!(f, "`{}`", shown(&path))?;
        if let Some(sample) = &self.argument_value
            && let Some(field) = self.field_in(sample)
        {
            write!(f, " ({})", shown(&field.value.to_string()))?;
        }
        Ok(())
    }
}
