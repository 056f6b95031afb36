//! Reading one field of any type from a packet.

use super::bits::BitReader;
use super::calibration::Calibrator;
use super::floats;
use super::model::{
    Charset, Encoding, IntegerForm, Meaning, Numeric, Shape, Size, TextEnd, TextLayout, Type,
};
use super::value::{Field, Known, Value};
use flatsat_base::Error;

/// Fields in one packet. Only fields of no bits could pass it.
pub const MAX_FIELDS: usize = 1 << 20;

/// Why a packet cannot be read.
pub enum Flaw<'d> {
    /// It ends too soon.
    Cut,
    Malformed(String),
    /// The dictionary's fault.
    Refused(&'d Error),
}

impl From<String> for Flaw<'_> {
    fn from(cause: String) -> Self {
        Self::Malformed(cause)
    }
}

pub type Outcome<'d, T> = Result<T, Flaw<'d>>;

pub struct FieldReader<'a, 'd> {
    pub bits: BitReader<'a>,
    pub known: &'a mut Known<'d>,
    /// Read so far.
    pub count: usize,
}

impl Numeric {
    pub fn calibrator(&self, known: &Known) -> Option<&Calibrator> {
        let applying = self
            .calibrators
            .iter()
            .find(|(context, _)| context.as_ref().is_none_or(|context| known.holds(context)));
        applying.map(|(_, calibrator)| calibrator)
    }

    /// The engineering value of a raw one, if a calibrator applies. It is NaN where that has no answer.
    fn engineering(&self, raw: &Value, known: &Known) -> Option<f64> {
        let (calibrator, raw) = (self.calibrator(known)?, raw.number()?);
        Some(if self.is_of_argument {
            calibrator.invert(raw).unwrap_or(f64::NAN)
        } else {
            calibrator.apply(raw, known)
        })
    }
}

#[inline]
fn integer(field: u64, bits: u32, form: IntegerForm) -> Option<i128> {
    let (field, sign) = (i128::from(field), 1 << (bits - 1));
    Some(match form {
        IntegerForm::Decimal(width) => {
            let mut digits = (0..bits.div_ceil(width))
                .rev()
                .map(|n| field >> (n * width) & ((1 << width) - 1));
            digits.try_fold(0, |sum, digit| (digit < 10).then_some(10 * sum + digit))?
        }
        _ if field & sign == 0 => field,
        IntegerForm::Unsigned => field,
        IntegerForm::TwosComplement => field - 2 * sign,
        IntegerForm::OnesComplement => field - 2 * sign + 1,
        IntegerForm::SignMagnitude => sign - field,
    })
}

impl Charset {
    fn decode(self, bytes: &[u8]) -> String {
        match self {
            Self::Utf8 | Self::Ascii => String::from_utf8_lossy(bytes).into_owned(),
            Self::Latin1 => encoding_rs::mem::decode_latin1(bytes).into_owned(),
            Self::Utf16 {
                is_little_endian: true,
            } => encoding_rs::UTF_16LE.decode(bytes).0.into_owned(),
            Self::Utf16 {
                is_little_endian: false,
            } => encoding_rs::UTF_16BE.decode(bytes).0.into_owned(),
        }
    }
}

impl<'d> FieldReader<'_, 'd> {
    pub fn spend(&mut self) -> Outcome<'d, ()> {
        self.count += 1;
        if self.count > MAX_FIELDS {
            Err(format!("it has more than {MAX_FIELDS} fields").into())
        } else {
            Ok(())
        }
    }

    /// Takes a number that has no calibrator and means only itself, as most fields are. Anything else, and anything
    /// amiss, is left for [`FieldReader::field`].
    #[inline]
    pub fn plain_number(&mut self, value_type: &Type) -> Option<Value<'d>> {
        let (Shape::Scalar(Ok(encoding @ Encoding::Integer(..)), Meaning::Integer { .. })
        | Shape::Scalar(Ok(encoding), Meaning::Float)) = &value_type.shape
        else {
            return None;
        };
        let (Encoding::Integer(numeric, _) | Encoding::Float(numeric, _)) = encoding else {
            return None;
        };
        let mut bits = self.bits;
        let field = bits
            .take_in_order(numeric.bits, numeric.is_little_endian)
            .filter(|_| numeric.calibrators.is_empty())?;
        let number = match encoding {
            Encoding::Integer(_, form) => Value::Integer(integer(field, numeric.bits, *form)?),
            Encoding::Float(_, form) => Value::Float(floats::decode(field, numeric.bits, *form)),
            _ => return None,
        };
        self.bits = bits;
        Some(number)
    }

    /// `sizes` are an array's, where its entry has them.
    pub fn field(&mut self, value_type: &'d Type, sizes: &[Size]) -> Outcome<'d, Field<'d>> {
        self.spend()?;
        match &value_type.shape {
            Shape::Scalar(encoding, meaning) => {
                self.scalar(encoding.as_ref().map_err(Flaw::Refused)?, meaning)
            }
            Shape::Array(item, own) => self.array(item, if sizes.is_empty() { own } else { sizes }),
            Shape::Aggregate(members) => {
                let first = self.known.locals.len();
                for member in members {
                    let field = self.field(&member.value_type, &[])?;
                    self.known.locals.push((&member.name, field));
                }
                Ok(Value::Record(self.known.locals.split_off(first)).into())
            }
        }
    }

    fn array(&mut self, item: &'d Type, sizes: &[Size]) -> Outcome<'d, Field<'d>> {
        let (size, inner) = sizes
            .split_first()
            .ok_or_else(|| "an array is given no size".to_owned())?;
        self.spend()?;
        let items = (0..self.known.count(size)?).map(|_| {
            if inner.is_empty() {
                self.field(item, &[])
            } else {
                self.array(item, inner)
            }
        });
        Ok(Value::List(items.collect::<Result<_, _>>()?).into())
    }

    #[inline]
    fn scalar(&mut self, encoding: &'d Encoding, meaning: &'d Meaning) -> Outcome<'d, Field<'d>> {
        let mut take = |numeric: &Numeric| {
            self.bits
                .take_in_order(numeric.bits, numeric.is_little_endian)
                .ok_or(Flaw::Cut)
        };
        let (raw, numeric) = match encoding {
            Encoding::Integer(numeric, form) => {
                let raw = integer(take(numeric)?, numeric.bits, *form);
                (
                    Value::Integer(raw.ok_or_else(|| "a decimal digit is above 9".to_owned())?),
                    Some(numeric),
                )
            }
            Encoding::Float(numeric, form) => (
                Value::Float(floats::decode(take(numeric)?, numeric.bits, *form)),
                Some(numeric),
            ),
            Encoding::Text(layout) => (Value::Text(self.text(layout)?), None),
            Encoding::Binary(size) => (
                Value::Bytes(
                    self.bits
                        .take_bytes(self.known.count(size)?)
                        .ok_or(Flaw::Cut)?,
                ),
                None,
            ),
        };
        let calibrated = numeric
            .and_then(|numeric| numeric.engineering(&raw, self.known))
            .map(Value::Float);
        if let (Meaning::Integer { .. }, Some(Value::Float(number)), Some(numeric)) =
            (meaning, &calibrated, numeric)
        {
            // A parameter is rounded as in Yamcs, a half upwards. To round an argument would change the command.
            let rounded = without_fraction(Value::Float(libm::floor(number + 0.5)));
            let value = if numeric.is_of_argument {
                Value::Float(*number)
            } else {
                rounded
            };
            return Ok(Field {
                raw: Some(raw),
                value,
            });
        }
        Ok(
            match meant(meaning, calibrated.as_ref().unwrap_or(&raw)).or(calibrated) {
                Some(value) => Field {
                    raw: Some(raw),
                    value,
                },
                None => raw.into(),
            },
        )
    }

    fn text(&mut self, layout: &TextLayout) -> Outcome<'d, String> {
        let buffer = layout
            .buffer
            .as_ref()
            .map(|size| self.known.count(size))
            .transpose()?;
        let (start, room) = (self.bits.position, buffer.unwrap_or(layout.most_bits));
        let bytes = match &layout.end {
            TextEnd::Buffer => self.bits.take_bytes(room).ok_or(Flaw::Cut)?,
            TextEnd::Counted(bits) => {
                let length = self.bits.take(*bits).ok_or(Flaw::Cut)?.saturating_mul(8);
                if length.saturating_add((*bits).into()) > room as u64 {
                    return Err(format!(
                        "a string of {} bytes is longer than its field",
                        length / 8
                    )
                    .into());
                }
                self.bits.take_bytes(length as usize).ok_or(Flaw::Cut)?
            }
            TextEnd::Terminator(terminator) => {
                let mut bytes = Vec::new();
                while self.bits.position - start + 8 * terminator.len() <= room {
                    match self
                        .bits
                        .take_bytes(8 * terminator.len())
                        .ok_or(Flaw::Cut)?
                    {
                        character if character == *terminator => break,
                        character => bytes.extend(character),
                    }
                }
                bytes
            }
        };
        if let Some(buffer) = buffer {
            self.bits.position = start
                .checked_add(buffer)
                .filter(|&end| end <= 8 * self.bits.bytes.len())
                .ok_or(Flaw::Cut)?;
        }
        let mut text = layout.charset.decode(&bytes);
        if matches!(layout.end, TextEnd::Buffer) {
            text.truncate(text.trim_end_matches('\0').len());
        }
        Ok(text)
    }
}

/// What a value means, where that is not the value itself. A number that an enumeration lacks stays a number.
#[inline]
fn meant<'d>(meaning: &'d Meaning, value: &Value) -> Option<Value<'d>> {
    let number = || match value {
        Value::Text(text) => Value::number_in(text.trim_end_matches('\0')),
        Value::Bytes(bytes) if bytes.len() <= 8 => Some(Value::Integer(
            bytes
                .iter()
                .fold(0, |all, &byte| all << 8 | i128::from(byte)),
        )),
        Value::Integer(integer) => Some(Value::Integer(*integer)),
        _ => value.number().map(Value::Float),
    };
    match (meaning, value) {
        (Meaning::Integer { .. } | Meaning::Float, Value::Integer(_))
        | (Meaning::Float, Value::Float(_)) => None,
        (Meaning::Integer { .. }, _) => number().map(without_fraction),
        (Meaning::Float, _) => number(),
        (Meaning::Enumerated(labels), _) => {
            let code = number()?.integer()?;
            labels
                .iter()
                .find(|(codes, _)| codes.contains(&code))
                .map(|(_, label)| Value::Label(label))
        }
        (Meaning::Boolean(words), _) => {
            let by_word = || {
                words
                    .iter()
                    .position(|word| word.eq_ignore_ascii_case(&value.to_string()))
                    .map(|at| at == 1)
            };
            let truth = number()
                .and_then(|it| it.number())
                .map(|number| number != 0.0)
                .or_else(by_word)?;
            Some(Value::Boolean(truth, &words[usize::from(truth)]))
        }
        (Meaning::Text { .. }, Value::Bytes(bytes)) => {
            Some(Value::Text(Charset::Utf8.decode(bytes)))
        }
        (Meaning::Time { scale, offset }, _) if (*scale, *offset) != (1.0, 0.0) => {
            Some(Value::Float(scale * number()?.number()? + offset))
        }
        _ => None,
    }
}

/// An integer type has no fraction. What no integer of 64 bits holds, such as NaN, stays a float.
fn without_fraction(number: Value) -> Value {
    match number {
        Value::Float(float) if (i64::MIN as f64..u64::MAX as f64).contains(&float) => {
            Value::Integer(float as i128)
        }
        other => other,
    }
}
