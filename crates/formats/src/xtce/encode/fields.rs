//! Writes one field of any type into a command, and checks that its value is valid and fits.
//!
//! The value comes as JSON. A string may stand for any type, as a user or a dictionary writes it.
//!
//! The types are those of an XTCE dictionary. A user gives an *engineering* value, which a formula
//! (a *calibrator*) or a list of labels turns into the *raw* value that is sent. An *aggregate* is
//! a struct. [`KnownValues`] holds the values that have been read or written so far, on which later
//! sizes and conditions may depend.

use flatsat_base::{Error, Result, refuse};
use serde_json::Value as Json;

use crate::text::shown;
use crate::xtce::bits::{BitWriter, ByteOrder};
use crate::xtce::known::KnownValues;
use crate::xtce::meaning::Meaning;
use crate::xtce::model::{
    Encoding, MAX_COMMAND_BITS, MAX_FIELDS, Member, NumberEncoding, NumberForm, Scalar, Shape,
    Size, TextEncoding, TextEnd, Type,
};
use crate::xtce::numbers::IntegerForm;
use crate::xtce::value::{Field, Value};

pub struct FieldWriter<'dict> {
    pub bits: BitWriter,
    pub known: KnownValues<'dict>,
    field_count: usize,
}

/// A JSON string without its quotes, or any other value as JSON writes it.
pub fn unquoted(value: &Json) -> String {
    match value {
        Json::String(text) => text.clone(),
        _ => value.to_string(),
    }
}

impl<'dict> FieldWriter<'dict> {
    pub fn new(known: KnownValues<'dict>) -> Self {
        Self {
            bits: BitWriter::default(),
            known,
            field_count: 0,
        }
    }

    /// Evaluates a size from the values that are known so far.
    pub fn count(&self, size: &Size) -> Result<usize> {
        self.known.count(size).map_err(Error::new)
    }

    pub fn skip(&mut self, bits: usize) -> Result<()> {
        self.count_field(bits)?;
        self.bits.skip(bits);
        Ok(())
    }

    /// Writes a `<FixedValueEntry>` that follows a field whose byte order is `previous_order`.
    pub fn write_fixed(
        &mut self,
        bytes: &[u8],
        bits: usize,
        previous_order: ByteOrder,
    ) -> Result<()> {
        self.count_field(bits)?;
        self.bits.put_fixed(bytes, bits, previous_order);
        Ok(())
    }

    /// Writes a value, and gives the field with the raw value that was sent. `array_sizes` are
    /// those that the field's entry gives, if it gives any.
    pub fn write(
        &mut self,
        value_type: &'dict Type,
        array_sizes: &[Size],
        value: &Json,
    ) -> Result<Field<'dict>> {
        // The 0 is the number of bits to check for: they are checked later, as each part is
        // written.
        self.count_field(0)?;
        match (&value_type.shape, value) {
            (Shape::Scalar(scalar), _) => self.write_scalar(value_type, scalar, &unquoted(value)),
            (_, Json::String(text)) => match serde_json::from_str(text) {
                Ok(parsed @ (Json::Array(_) | Json::Object(_))) => {
                    self.write(value_type, array_sizes, &parsed)
                }
                _ => refuse!(
                    "expected an array or an aggregate in JSON, found `{}`",
                    shown(text)
                ),
            },
            (Shape::Array(array), _) => {
                self.write_array(&array.item_type, array.sizes_for(array_sizes), value)
            }
            (Shape::Aggregate(members), _) => self.write_aggregate(members, value),
        }
    }

    /// Counts a field, and refuses it if the command would be too long with so many more bits.
    fn count_field(&mut self, bits: usize) -> Result<()> {
        self.field_count += 1;
        let end = self.bits.position.saturating_add(bits);
        if end > MAX_COMMAND_BITS || self.field_count > MAX_FIELDS {
            refuse!("a command has at most {} bytes", MAX_COMMAND_BITS / 8);
        }
        Ok(())
    }

    fn write_big_endian(&mut self, bytes: &[u8], bits: usize) -> Result<()> {
        self.count_field(bits)?;
        self.bits.put_big_endian(bytes, bits);
        Ok(())
    }

    fn write_array(
        &mut self,
        item_type: &'dict Type,
        sizes: &[Size],
        value: &Json,
    ) -> Result<Field<'dict>> {
        let Some((size, inner_sizes)) = sizes.split_first() else {
            refuse!("the array is given no size")
        };
        let count = self.count(size)?;
        let Some(items) = value.as_array().filter(|items| items.len() == count) else {
            refuse!(
                "expected an array of {count}, found {}",
                shown(&value.to_string())
            )
        };
        let mut fields = Vec::new();
        for item in items {
            if inner_sizes.is_empty() {
                fields.push(self.write(item_type, &[], item)?);
            } else {
                fields.push(self.write_array(item_type, inner_sizes, item)?);
            }
        }
        Ok(Value::List(fields).into())
    }

    /// Writes an aggregate. Each member is added to the known values while the rest are written,
    /// because the size of a later member may depend on it.
    fn write_aggregate(&mut self, members: &'dict [Member], value: &Json) -> Result<Field<'dict>> {
        let Some(member_values) = value.as_object() else {
            refuse!("expected an aggregate, found {}", shown(&value.to_string()))
        };
        let names: Vec<&String> = members.iter().map(|member| &member.name).collect();
        if let Some(unknown) = member_values.keys().find(|name| !names.contains(name)) {
            return Err(Error::unknown("member", &shown(unknown), names));
        }
        let first_index = self.known.locals.len();
        for member in members {
            let default = member.default_value().map(Json::from);
            let Some(member_value) = member_values.get(&member.name).or(default.as_ref()) else {
                refuse!("the member `{}` has no value", member.name)
            };
            let field = self.write(&member.value_type, &[], member_value);
            let field = field.map_err(|error| error.about(format!("`{}`", member.name)))?;
            self.known.locals.push((&member.name, field));
        }
        Ok(Value::Record(self.known.locals.split_off(first_index)).into())
    }

    /// Writes a single value of `value_type`, whose shape is `scalar`.
    fn write_scalar(
        &mut self,
        value_type: &Type,
        scalar: &'dict Scalar,
        text: &str,
    ) -> Result<Field<'dict>> {
        let encoding = scalar.encoding()?;
        let field = scalar.meaning.parse(text)?;
        let mut raw = self.raw_value(&field, &scalar.meaning, encoding)?;
        if value_type.valid_ranges_are_raw {
            check_valid_ranges(value_type, &raw)?;
        } else {
            check_valid_ranges(value_type, &field.value)?;
        }
        match encoding {
            Encoding::Number(encoding) => raw = self.write_number(encoding, raw, &field)?,
            Encoding::Text(encoding) => match &field.value {
                Value::Boolean(_, word) => self.write_text(encoding, word)?,
                _ => self.write_text(encoding, &raw.to_string())?,
            },
            Encoding::Binary(size) => self.write_binary(size, &raw, &field)?,
        }
        Ok(Field {
            raw: Some(raw),
            value: field.value,
        })
    }

    /// Applies any time scale and calibrator to a value that has been parsed.
    fn raw_value(
        &self,
        field: &Field<'dict>,
        meaning: &Meaning,
        encoding: &Encoding,
    ) -> Result<Value<'dict>> {
        let mut raw = field.raw().clone();
        if let Meaning::Time(time) = meaning
            && !time.is_identity()
            && let Some(number) = raw.number()
        {
            raw = Value::Float((number - time.offset) / time.scale);
        }
        let Encoding::Number(encoding) = encoding else {
            return Ok(raw);
        };
        if !encoding.is_of_argument && !encoding.calibrators.is_empty() {
            let message = "a parameter's calibrator is not supported in a command, \
                           as it does not give raw values";
            return Err(Error::new(message).or_at(&encoding.location));
        }
        if let Some(calibrator) = self.known.choose(&encoding.calibrators)
            && let Some(number) = raw.number()
        {
            raw = Value::Float(calibrator.apply(number, &self.known));
        }
        Ok(raw)
    }

    /// Writes the `raw` value of a field, and gives it back after any rounding to an integer.
    fn write_number(
        &mut self,
        encoding: &NumberEncoding,
        raw: Value<'dict>,
        field: &Field,
    ) -> Result<Value<'dict>> {
        let (pattern, sent) = match encoding.form {
            NumberForm::Integer(form) => {
                let integer = integer_to_send(&raw, field).ok_or_else(|| does_not_fit(field))?;
                (
                    form.encode(integer, encoding.bits)?,
                    Value::Integer(integer),
                )
            }
            NumberForm::Float(form) => {
                let pattern = raw
                    .number()
                    .and_then(|number| form.encode(number, encoding.bits));
                (pattern.ok_or_else(|| does_not_fit(field))?, raw)
            }
        };
        let bits = encoding.bits as usize;
        self.count_field(bits)?;
        match encoding.byte_order {
            ByteOrder::BigEndian => self.bits.put_big_endian(&pattern.to_be_bytes(), bits),
            ByteOrder::LittleEndian => self.bits.put_little_endian(pattern, encoding.bits),
        }
        Ok(sent)
    }

    /// Writes bytes, which must fill the field, or text, which is padded with zeros.
    fn write_binary(&mut self, size: &Size, raw: &Value, field: &Field) -> Result<()> {
        let bits = self.count(size)?;
        let bytes = match raw {
            Value::Bytes(bytes) => bytes.clone(),
            Value::Text(text) => {
                let mut bytes = text.as_bytes().to_vec();
                bytes.resize(bytes.len().max(bits.min(MAX_COMMAND_BITS) / 8), 0);
                bytes
            }
            _ => return Err(does_not_fit(field)),
        };
        let odd_bits = bits % 8;
        let fits = bytes.len() == bits.div_ceil(8) && (odd_bits == 0 || bytes[0] >> odd_bits == 0);
        if !fits {
            refuse!(
                "its field has {bits} bits, which {} bytes do not fit",
                bytes.len()
            );
        }
        self.write_big_endian(&bytes, bits)
    }

    fn write_text(&mut self, encoding: &TextEncoding, text: &str) -> Result<()> {
        let Some(mut bytes) = encoding.charset.encode(text) else {
            refuse!("its character set lacks some of `{}`", shown(text))
        };
        let length = bytes.len();
        let buffer_bits = match &encoding.buffer_bits {
            Some(size) => Some(self.count(size)?),
            None => None,
        };
        let start = self.bits.position;
        match &encoding.end {
            TextEnd::Buffer => {}
            TextEnd::LeadingCount { count_bits } => {
                let count = IntegerForm::Unsigned.encode(length as i128, *count_bits)?;
                self.write_big_endian(&count.to_be_bytes(), *count_bits as usize)?;
            }
            TextEnd::Terminator(terminator) => {
                if bytes
                    .chunks(terminator.len())
                    .any(|character| character == terminator)
                {
                    refuse!("`{}` has the character that ends it", shown(text));
                }
                let fills_buffer = buffer_bits == Some(8 * length);
                if !fills_buffer {
                    bytes.extend(terminator);
                }
            }
        }
        self.write_big_endian(&bytes, 8 * bytes.len())?;

        let used_bits = self.bits.position - start;
        let max_bits = buffer_bits.unwrap_or(encoding.max_bits);
        if used_bits > max_bits {
            refuse!("a string of {length} bytes does not fit its field of {max_bits} bits");
        }
        let padding_bits = buffer_bits.unwrap_or(used_bits) - used_bits;
        // With no bytes given, the bits are all zeros.
        self.write_big_endian(&[], padding_bits)
    }
}

fn check_valid_ranges(value_type: &Type, value: &Value) -> Result<()> {
    if value_type.is_in_valid_range(value) {
        return Ok(());
    }
    let ranges: Vec<String> = value_type
        .valid_ranges
        .iter()
        .map(ToString::to_string)
        .collect();
    let allowed = format!("{} {}", ranges.join(", or "), value_type.unit);
    refuse!("{value} is out of range; it must be {}", allowed.trim_end())
}

/// The integer for the `raw` value of a field. The result of a calibrator or a time scale is
/// rounded, but a fraction that the user wrote would be lost, and so gives `None`.
fn integer_to_send(raw: &Value, field: &Field) -> Option<i128> {
    if let Some(integer) = raw.integer() {
        return Some(integer);
    }
    let number = raw.number()?;
    let is_calibrated = raw != field.raw();
    if is_calibrated && number.is_finite() {
        Some(libm::round(number) as i128)
    } else {
        None
    }
}

fn does_not_fit(field: &Field) -> Error {
    Error::new(format!(
        "{} does not fit its field",
        shown(&field.value.to_string())
    ))
}
