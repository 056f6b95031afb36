//! Reads one field of any type from a packet, and gives its raw and its engineering value.
//!
//! The types are those of an XTCE dictionary. A field's bits give its *raw* value, which a formula
//! (a *calibrator*) or a list of labels turns into its *engineering* value. An *aggregate* is a
//! struct. [`KnownValues`] holds the values that have been read or written so far, on which later
//! sizes and conditions may depend. Commands are read with this too, to recognise them: a command's
//! values are *arguments*, and telemetry's are *parameters*.

use super::DecodeError;
use crate::xtce::bits::{BitReader, ByteOrder};
use crate::xtce::known::KnownValues;
use crate::xtce::meaning::{Meaning, without_fraction};
use crate::xtce::model::{
    Encoding, MAX_FIELDS, Member, NumberEncoding, NumberForm, Scalar, Shape, Size, TextEncoding,
    TextEnd, Type,
};
use crate::xtce::value::{Field, Value};

pub struct FieldReader<'a, 'dict> {
    pub bits: BitReader<'a>,
    pub known: &'a mut KnownValues<'dict>,
    field_count: usize,
}

impl<'a, 'dict> FieldReader<'a, 'dict> {
    pub fn new(packet: &'a [u8], known: &'a mut KnownValues<'dict>) -> Self {
        Self {
            bits: BitReader::new(packet),
            known,
            field_count: 0,
        }
    }

    /// Counts a field towards the limit, without which fields of no bits could go on for ever.
    pub fn count_field(&mut self) -> Result<(), DecodeError<'dict>> {
        self.field_count += 1;
        if self.field_count > MAX_FIELDS {
            return Err(format!("it has more than {MAX_FIELDS} fields").into());
        }
        Ok(())
    }

    /// Reads a number whose raw value is its engineering value. For any other field, and for any
    /// fault, it reads nothing and gives `None`, which leaves the field to [`FieldReader::read`].
    #[inline]
    pub fn try_read_plain_number(&mut self, value_type: &Type) -> Option<Value<'dict>> {
        let scalar = value_type.as_scalar()?;
        let encoding = scalar.number_encoding()?;
        let means_itself = matches!(
            (&scalar.meaning, encoding.form),
            (Meaning::Float, _) | (Meaning::Integer { .. }, NumberForm::Integer(_))
        );
        if !means_itself || !encoding.calibrators.is_empty() {
            return None;
        }
        let mut bits = self.bits;
        let number = decode_number(bits.take(encoding.bits, encoding.byte_order)?, encoding)?;
        self.bits = bits;
        Some(number)
    }

    /// Reads a field. `array_sizes` are those that the field's entry gives, if it gives any.
    pub fn read(
        &mut self,
        value_type: &'dict Type,
        array_sizes: &[Size],
    ) -> Result<Field<'dict>, DecodeError<'dict>> {
        self.count_field()?;
        match &value_type.shape {
            Shape::Scalar(scalar) => self.read_scalar(scalar),
            Shape::Array(array) => self.read_array(&array.item_type, array.sizes_for(array_sizes)),
            Shape::Aggregate(members) => self.read_aggregate(members),
        }
    }

    fn read_array(
        &mut self,
        item_type: &'dict Type,
        sizes: &[Size],
    ) -> Result<Field<'dict>, DecodeError<'dict>> {
        let Some((size, inner_sizes)) = sizes.split_first() else {
            return Err(DecodeError::Malformed("an array is given no size".into()));
        };
        self.count_field()?;
        let mut items = Vec::new();
        for _ in 0..self.known.count(size)? {
            if inner_sizes.is_empty() {
                items.push(self.read(item_type, &[])?);
            } else {
                items.push(self.read_array(item_type, inner_sizes)?);
            }
        }
        Ok(Value::List(items).into())
    }

    /// Reads an aggregate. Each member is added to the known values while the rest are read,
    /// because the size of a later member may depend on it.
    fn read_aggregate(
        &mut self,
        members: &'dict [Member],
    ) -> Result<Field<'dict>, DecodeError<'dict>> {
        let first_index = self.known.locals.len();
        for member in members {
            let field = self.read(&member.value_type, &[])?;
            self.known.locals.push((&member.name, field));
        }
        Ok(Value::Record(self.known.locals.split_off(first_index)).into())
    }

    #[inline]
    fn read_scalar(&mut self, scalar: &'dict Scalar) -> Result<Field<'dict>, DecodeError<'dict>> {
        let encoding = scalar.encoding.as_ref()?;
        let raw = self.read_raw(encoding)?;
        let engineering = if let Encoding::Number(encoding) = encoding
            && let Some(calibrated) = self.calibrate(encoding, &raw)
        {
            Some(interpret_calibrated(calibrated, &scalar.meaning, encoding))
        } else {
            scalar.meaning.interpret(&raw)
        };
        match engineering {
            Some(value) => Ok(Field {
                raw: Some(raw),
                value,
            }),
            None => Ok(raw.into()),
        }
    }

    #[inline]
    fn read_raw(&mut self, encoding: &Encoding) -> Result<Value<'dict>, DecodeError<'dict>> {
        match encoding {
            Encoding::Number(encoding) => {
                let field = self
                    .bits
                    .take(encoding.bits, encoding.byte_order)
                    .ok_or(DecodeError::Cut)?;
                decode_number(field, encoding)
                    .ok_or_else(|| DecodeError::Malformed("a decimal digit is above 9".into()))
            }
            Encoding::Text(encoding) => Ok(Value::Text(self.read_text(encoding)?)),
            Encoding::Binary(size) => {
                let bits = self.known.count(size)?;
                Ok(Value::Bytes(self.read_bytes(bits)?))
            }
        }
    }

    /// Calibrates a raw value, if a calibrator applies. The result is NaN if the calibrator has no
    /// output for that value.
    #[inline]
    fn calibrate(&self, encoding: &NumberEncoding, raw: &Value) -> Option<f64> {
        let calibrator = self.known.choose(&encoding.calibrators)?;
        let raw = raw.number()?;
        if encoding.is_of_argument {
            Some(calibrator.invert(raw).unwrap_or(f64::NAN))
        } else {
            Some(calibrator.apply(raw, self.known))
        }
    }

    fn read_bytes(&mut self, bits: usize) -> Result<Vec<u8>, DecodeError<'dict>> {
        self.bits.take_bytes(bits).ok_or(DecodeError::Cut)
    }

    fn read_text(&mut self, encoding: &TextEncoding) -> Result<String, DecodeError<'dict>> {
        let buffer_bits = match &encoding.buffer_bits {
            Some(size) => Some(self.known.count(size)?),
            None => None,
        };
        let max_bits = buffer_bits.unwrap_or(encoding.max_bits);
        let start = self.bits.position;
        let bytes = match &encoding.end {
            TextEnd::Buffer => self.read_bytes(max_bits)?,
            TextEnd::LeadingCount { count_bits } => {
                self.read_counted_text(*count_bits, max_bits)?
            }
            TextEnd::Terminator(terminator) => self.read_terminated_text(terminator, max_bits)?,
        };
        if let Some(buffer_bits) = buffer_bits {
            let end = start.saturating_add(buffer_bits);
            if end > self.bits.total_bits() {
                return Err(DecodeError::Cut);
            }
            self.bits.position = end;
        }
        let mut text = encoding.charset.decode(&bytes);
        if matches!(encoding.end, TextEnd::Buffer) {
            text.truncate(text.trim_end_matches('\0').len());
        }
        Ok(text)
    }

    /// Reads a count and then so many bytes, which together take at most `max_bits`.
    fn read_counted_text(
        &mut self,
        count_bits: u32,
        max_bits: usize,
    ) -> Result<Vec<u8>, DecodeError<'dict>> {
        let count = self
            .bits
            .take(count_bits, ByteOrder::BigEndian)
            .ok_or(DecodeError::Cut)?;
        let text_bits = count.saturating_mul(8);
        if text_bits.saturating_add(count_bits.into()) > max_bits as u64 {
            return Err(format!(
                "a string of {} bytes is longer than its field",
                text_bits / 8
            )
            .into());
        }
        self.read_bytes(text_bits as usize)
    }

    /// Reads up to and over a terminator, or until `max_bits` are used up.
    fn read_terminated_text(
        &mut self,
        terminator: &[u8],
        max_bits: usize,
    ) -> Result<Vec<u8>, DecodeError<'dict>> {
        let character_bits = 8 * terminator.len();
        let mut bytes = Vec::new();
        for _ in 0..max_bits / character_bits {
            let character = self.read_bytes(character_bits)?;
            if character == terminator {
                break;
            }
            bytes.extend(character);
        }
        Ok(bytes)
    }
}

/// The number for which the bits of a field stand. It is `None` if a decimal digit is above 9.
#[inline]
fn decode_number(field: u64, encoding: &NumberEncoding) -> Option<Value<'static>> {
    match encoding.form {
        NumberForm::Integer(form) => Some(Value::Integer(form.decode(field, encoding.bits)?)),
        NumberForm::Float(form) => Some(Value::Float(form.decode(field, encoding.bits))),
    }
}

/// The engineering value for a calibrator's result.
fn interpret_calibrated<'dict>(
    number: f64,
    meaning: &'dict Meaning,
    encoding: &NumberEncoding,
) -> Value<'dict> {
    let calibrated = Value::Float(number);
    match meaning {
        // An argument is not rounded, because the rounded value would be encoded as a different
        // command.
        Meaning::Integer { .. } if encoding.is_of_argument => calibrated,
        // A parameter is rounded as the Yamcs ground system does it, with a half going up.
        Meaning::Integer { .. } => without_fraction(Value::Float(libm::floor(number + 0.5))),
        _ => meaning.interpret(&calibrated).unwrap_or(calibrated),
    }
}
