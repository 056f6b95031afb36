//! Reading the `variables` in the map that a script gives to `define_element`. The element's
//! functions keep their state in the map `this`. Its variables are the fields of `this` that can be
//! read (peeked), set (poked) and watched from outside.

use std::ops::RangeInclusive;

use flatsat_base::{Result, refuse};
use flatsat_kernel::{Value, ValueType};
use rhai::{Array, Dynamic};

use super::expand_shorthand;
use crate::scripted::compiler::{FieldId, SlotValue};
use crate::scripting::Fields;
use crate::scripting::convert::to_value;

/// A field of `this` that is also a variable.
pub struct VariableDefinition {
    pub name: String,
    pub field: FieldId,
    pub help: String,
    pub unit: String,
    /// The type of its first value, which it has to keep.
    pub value_type: ValueType,
    /// For an array, its number of items.
    pub length: Option<u32>,
    pub range: Option<RangeInclusive<f64>>,
    /// Only the element's own functions can set it.
    pub is_read_only: bool,
}

impl VariableDefinition {
    /// A single value that can be poked, with no unit or range.
    pub(super) fn plain(name: &str, field: FieldId, value_type: ValueType, help: String) -> Self {
        Self {
            name: name.into(),
            field,
            help,
            unit: String::new(),
            value_type,
            length: None,
            range: None,
            is_read_only: false,
        }
    }

    /// Reads one entry of `variables`, which is a map or just a first value. Returns the definition
    /// and the variable's first value.
    pub(super) fn read(name: &str, field: FieldId, source: Dynamic) -> Result<(Self, Dynamic)> {
        let known = ["value", "unit", "help", "min", "max", "read_only"];
        let mut fields = Fields::new(expand_shorthand(source, "value"), &known)?;
        let first_value = Fields::needed("value", fields.read("value", Ok)?)?;
        let (length, value_type) = match first_value.as_array_ref() {
            Ok(items) => {
                let first_item = items.first().unwrap_or(&Dynamic::UNIT);
                (Some(items.len() as u32), type_of(first_item)?)
            }
            Err(_) => (None, type_of(&first_value)?),
        };
        let variable = Self {
            name: name.into(),
            field,
            help: fields.text("help")?.unwrap_or_default(),
            unit: fields.text("unit")?.unwrap_or_default(),
            value_type,
            length,
            range: read_range(&mut fields, value_type)?,
            is_read_only: fields.flag("read_only")?.unwrap_or(false),
        };
        if variable.range.is_some() {
            let items = match to_value(&first_value)? {
                Value::List(items) => items,
                single => vec![single],
            };
            for item in items {
                variable.check(item)?;
            }
        }
        Ok((variable, first_value))
    }

    /// A quick test that the usual values pass. A value that fails it must go through
    /// [`VariableDefinition::check`], which may still admit it. `constants` are those of the
    /// compiled code, to which `value` may refer.
    #[inline(always)]
    pub fn surely_admits(&self, value: &SlotValue, constants: &[Dynamic]) -> bool {
        match value.object(constants) {
            Some(object) => self.surely_admits_object(object),
            None => self.surely_admits_scalar(value),
        }
    }

    #[inline(always)]
    fn surely_admits_scalar(&self, value: &SlotValue) -> bool {
        let number = match (self.value_type, value) {
            (ValueType::Unsigned { .. }, SlotValue::Flag(_)) => return true,
            (ValueType::Unsigned { bits }, &SlotValue::Integer(integer)) => {
                return integer >= 0 && integer.unbounded_shr(bits.into()) == 0;
            }
            (ValueType::Integer, &SlotValue::Integer(integer)) => integer as f64,
            (ValueType::Real, &SlotValue::Real(real)) if real.is_finite() => real,
            _ => return false,
        };
        self.range
            .as_ref()
            .is_none_or(|range| range.contains(&number))
    }

    fn surely_admits_object(&self, object: &Dynamic) -> bool {
        let Some(items) = object.read_lock::<Array>() else {
            return self.value_type == ValueType::Text && object.is_string();
        };
        let admits = |item| match SlotValue::scalar_of(item) {
            Some(scalar) => self.surely_admits_scalar(&scalar),
            None => false,
        };
        self.length == Some(items.len() as u32) && items.iter().all(admits)
    }

    /// Refuses a value, or an item of an array, that has another type or is out of range.
    pub fn check(&self, item: Value) -> Result<()> {
        self.value_type.admit_within(self.range.as_ref(), item)?;
        Ok(())
    }
}

fn type_of(item: &Dynamic) -> Result<ValueType> {
    if item.is_bool() {
        return Ok(ValueType::FLAG);
    }
    match to_value(item)? {
        Value::Integer(_) => Ok(ValueType::Integer),
        Value::Real(_) => Ok(ValueType::Real),
        Value::Text(_) => Ok(ValueType::Text),
        Value::List(_) => {
            refuse!("a variable is a number, a flag, text, or an array of one of those")
        }
    }
}

/// The `min` and `max` of a variable, of which either may be left out.
fn read_range(fields: &mut Fields, value_type: ValueType) -> Result<Option<RangeInclusive<f64>>> {
    let to_number = |bound: Dynamic| Ok(ValueType::Real.admit(to_value(&bound)?)?.real());
    let min = fields.read("min", to_number)?;
    let max = fields.read("max", to_number)?;
    if min.is_none() && max.is_none() {
        return Ok(None);
    }
    if !matches!(value_type, ValueType::Integer | ValueType::Real) {
        refuse!("only a number can have `min` and `max`");
    }
    let range = min.unwrap_or(f64::NEG_INFINITY)..=max.unwrap_or(f64::INFINITY);
    if range.is_empty() {
        refuse!("`min` is above `max`");
    }
    Ok(Some(range))
}
