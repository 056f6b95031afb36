//! Recovers the arguments that a user gave from the fields of a command's packet.
//!
//! Encoding rounds, so many values give the same bits. Of those, this finds one that is short and
//! in range: 0.1, for example, and not the 0.10000000149 that a 32-bit float holds.
//!
//! The command is described by an XTCE dictionary. There a *calibrator* is the formula that turns
//! the user's value into the *raw* value that is sent, and an *aggregate* is a struct.
//! [`KnownValues`] holds the values that have been read or written so far, on which later sizes and
//! conditions may depend.

use std::ops::Bound;

use flatsat_base::{Error, Result};
use serde_json::Value as Json;

use super::encodes_as;
use crate::xtce::Arguments;
use crate::xtce::known::KnownValues;
use crate::xtce::meaning::Meaning;
use crate::xtce::model::{Condition, Layout, NumberEncoding, NumberForm, Shape, Type};
use crate::xtce::value::{Field, Value};

/// So many decimal digits tell any two floats of 64 bits apart.
const MAX_DIGITS: usize = 17;

/// So many decimal digits of a float of 64 bits survive a few steps of arithmetic.
const RELIABLE_DIGITS: usize = 13;

/// Gives the arguments that a user chooses, which are those that the command does not fix. The
/// fields of the packet must have been read into `known`.
pub fn recover<'dict>(layout: &'dict Layout, mut known: KnownValues<'dict>) -> Result<Arguments> {
    let mut arguments = Arguments::new();
    for argument in layout.free_arguments() {
        let Some(field) = known.local(&argument.name).cloned() else {
            continue;
        };
        let value = recover_value(&argument.value_type, &field, &mut known);
        let value = value.map_err(|error| error.about(format!("argument `{}`", argument.name)))?;
        arguments.insert(argument.name.clone(), value);
    }
    Ok(arguments)
}

/// The value that a user must have given, for encoding to produce `field`.
fn recover_value<'dict>(
    value_type: &'dict Type,
    field: &Field,
    known: &mut KnownValues<'dict>,
) -> Result<Json> {
    match (&value_type.shape, &field.value) {
        (Shape::Aggregate(members), Value::Record(member_fields)) => {
            let mut values = Arguments::new();
            for (member, (_, member_field)) in members.iter().zip(member_fields) {
                let value = recover_value(&member.value_type, member_field, known)?;
                values.insert(member.name.clone(), value);
            }
            Ok(values.into())
        }
        (Shape::Array(array), Value::List(items)) => {
            let mut values = Vec::new();
            for item in items {
                // An array of several dimensions is one type, so its rows have no type of their
                // own.
                let is_row = matches!(item.value, Value::List(_))
                    && !matches!(array.item_type.shape, Shape::Array(_));
                let item_type = if is_row { value_type } else { &array.item_type };
                values.push(recover_value(item_type, item, known)?);
            }
            Ok(values.into())
        }
        (Shape::Scalar(scalar), _) if let Some(encoding) = scalar.number_encoding() => {
            recover_number(value_type, encoding, field, known)
        }
        _ => Ok(to_json(&field.value)),
    }
}

fn recover_number<'dict>(
    value_type: &'dict Type,
    encoding: &NumberEncoding,
    field: &Field,
    known: &mut KnownValues<'dict>,
) -> Result<Json> {
    let cannot_recover = |cause: &str| {
        let message = format!(
            "the raw value {} cannot be turned back into the value given, as {cause}",
            field.raw()
        );
        Err(Error::new(message).or_at(&encoding.location))
    };
    if calibration_depends_on_parameters(encoding) {
        return cannot_recover("its calibrator depends on the ground system's parameters");
    }
    let Value::Float(number) = field.value else {
        return Ok(to_json(&field.value));
    };
    let is_calibrated = !encoding.calibrators.is_empty();
    if is_calibrated && !number.is_finite() {
        return cannot_recover("its calibrator has no inverse there");
    }
    let no_array_sizes = &[];
    for candidate in candidates(number, value_type, encoding) {
        if encodes_as(&candidate, field, value_type, no_array_sizes, known) {
            return Ok(candidate);
        }
    }
    if is_calibrated && value_type.is_valid(field) {
        return cannot_recover("no value of its type is sent as that");
    }
    // The value is out of range, which the check of the command will report.
    Ok(to_json(&field.value))
}

fn calibration_depends_on_parameters(encoding: &NumberEncoding) -> bool {
    let contexts = encoding
        .calibrators
        .iter()
        .filter_map(|calibrator| calibrator.context.as_ref());
    contexts
        .flat_map(Condition::references)
        .any(|reference| reference.parameter.is_some())
}

/// The values that a user may have given for a field that decodes as `number`, the shortest first.
fn candidates(number: f64, value_type: &Type, encoding: &NumberEncoding) -> Vec<Json> {
    let is_integer_type = value_type
        .as_scalar()
        .is_some_and(|scalar| matches!(scalar.meaning, Meaning::Integer { .. }));
    let mut numbers = if is_integer_type {
        vec![libm::round(number)]
    } else if matches!(encoding.form, NumberForm::Float(_)) {
        (1..=MAX_DIGITS)
            .map(|digits| round_to_digits(number, digits))
            .collect()
    } else {
        vec![round_to_digits(number, RELIABLE_DIGITS), number]
    };
    // A value at the end of its range may have been rounded past that end.
    for range in &value_type.valid_ranges {
        for bound in [range.min, range.max] {
            if let Bound::Included(end) = bound {
                numbers.push(end);
            }
        }
    }
    let as_json = |number: f64| match Value::Float(number).integer() {
        Some(integer) if is_integer_type => to_json(&Value::Integer(integer)),
        _ => to_json(&Value::Float(number)),
    };
    numbers.into_iter().map(as_json).collect()
}

/// Rounds to so many significant decimal digits.
fn round_to_digits(number: f64, digits: usize) -> f64 {
    let decimals = digits - 1;
    format!("{number:.decimals$e}").parse().unwrap_or(number)
}

fn to_json(value: &Value) -> Json {
    serde_json::to_value(value).unwrap_or_default()
}
