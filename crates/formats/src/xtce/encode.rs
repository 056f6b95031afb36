//! Writing one field of any type, from JSON or from text as a user or a dictionary writes it.

use serde_json::Value as Json;

use super::bits::{BitWriter, from_hexadecimal};
use super::fields::MAX_FIELDS;
use super::floats;
use super::model::{
    Charset, Encoding, IntegerForm, Meaning, Member, Numeric, Shape, Size, TextEnd, TextLayout,
    Type,
};
use super::value::{Field, Known, Value};
use crate::text::shown;
use flatsat_base::refuse;
use flatsat_base::{Error, Result};

/// Bits in a command: a whole space packet.
pub const MAX_BITS: usize = 8 * 65_542;

#[derive(Default)]
pub struct FieldWriter<'d> {
    pub bits: BitWriter,
    pub known: Known<'d>,
    count: usize,
}

impl IntegerForm {
    pub fn range(self, bits: u32) -> std::ops::RangeInclusive<i128> {
        let half = 1_i128 << (bits - 1);
        match self {
            Self::Unsigned => 0..=2 * half - 1,
            Self::TwosComplement => -half..=half - 1,
            Self::OnesComplement | Self::SignMagnitude => 1 - half..=half - 1,
            Self::Decimal(width) => 0..=10_i128.pow(bits / width) - 1,
        }
    }

    fn field(self, number: i128, bits: u32) -> Result<u64> {
        let range = self.range(bits);
        if !range.contains(&number) {
            refuse!(
                "{number} does not fit its {bits} bits, which hold {} to {}",
                range.start(),
                range.end()
            );
        }
        let field = match self {
            Self::Decimal(width) => (0..bits / width)
                .map(|n| (number / 10_i128.pow(n) % 10) << (n * width))
                .sum(),
            Self::OnesComplement if number < 0 => number - 1,
            Self::SignMagnitude if number < 0 => (1 << (bits - 1)) - number,
            _ => number,
        };
        Ok(field as u64 & u64::MAX >> (64 - bits))
    }
}

impl Charset {
    fn encode(self, text: &str) -> Option<Vec<u8>> {
        match self {
            Self::Utf8 => Some(text.into()),
            Self::Ascii => text.is_ascii().then(|| text.into()),
            Self::Latin1 => text
                .chars()
                .map(|character| character.try_into().ok())
                .collect(),
            Self::Utf16 {
                is_little_endian: true,
            } => Some(text.encode_utf16().flat_map(u16::to_le_bytes).collect()),
            Self::Utf16 {
                is_little_endian: false,
            } => Some(text.encode_utf16().flat_map(u16::to_be_bytes).collect()),
        }
    }
}

impl Meaning {
    /// What a user's words stand for, and the number behind a label.
    pub fn read<'d>(&'d self, text: &str) -> Result<Field<'d>> {
        let expected = |what: &str| Error::new(format!("expected {what}, found `{}`", shown(text)));
        let coded = |code, value| Field {
            raw: Some(Value::Integer(code)),
            value,
        };
        Ok(match self {
            Self::Integer { is_signed } => {
                let integer = Value::number_in(text)
                    .and_then(|it| it.integer())
                    .ok_or_else(|| expected("an integer"))?;
                if integer < 0 && !is_signed {
                    return Err(expected("an integer with no sign"));
                }
                Value::Integer(integer).into()
            }
            Self::Float | Self::Time { .. } => Value::number_in(text)
                .ok_or_else(|| expected("a number"))?
                .into(),
            Self::Enumerated(labels) => {
                let unknown =
                    || Error::unknown("value", &shown(text), labels.iter().map(|(_, label)| label));
                let (codes, label) = labels
                    .iter()
                    .find(|(_, label)| label == text)
                    .ok_or_else(unknown)?;
                coded(*codes.start(), Value::Label(label))
            }
            Self::Boolean(words) => {
                let spellings = [[&*words[0], &*words[1]], ["false", "true"], ["0", "1"]];
                let code = spellings
                    .iter()
                    .find_map(|pair| pair.iter().position(|word| word.eq_ignore_ascii_case(text)));
                let code =
                    code.ok_or_else(|| expected(&format!("`{}` or `{}`", words[0], words[1])))?;
                coded(code as i128, Value::Boolean(code == 1, &words[code]))
            }
            Self::Text {
                pattern: Some(pattern),
                ..
            } if !pattern.is_match(text) => {
                return Err(expected(&format!(
                    "text that fits `{}`",
                    shown(pattern.as_str())
                )));
            }
            Self::Text {
                characters: Some(range),
                ..
            } if !range.contains(text.chars().count() as f64) => {
                return Err(expected(&format!("{range} characters")));
            }
            Self::Text { .. } => Value::Text(text.into()).into(),
            Self::Binary => {
                let is_whole = text.trim().len().is_multiple_of(2);
                Value::Bytes(
                    from_hexadecimal(text)
                        .filter(|_| is_whole)
                        .ok_or_else(|| expected("bytes in hexadecimal"))?,
                )
                .into()
            }
        })
    }
}

impl Member {
    pub fn default(&self) -> Option<&str> {
        self.initial
            .as_deref()
            .or(self.value_type.initial.as_deref())
    }
}

impl<'d> FieldWriter<'d> {
    /// Refuses a field of so many bits if the command would be too long with it.
    fn reserve(&mut self, bits: usize) -> Result<()> {
        self.count += 1;
        if self.bits.position.saturating_add(bits) > MAX_BITS || self.count > MAX_FIELDS {
            refuse!("a command has at most {} bytes", MAX_BITS / 8);
        }
        Ok(())
    }

    fn put(&mut self, bytes: &[u8], bits: usize) -> Result<()> {
        self.reserve(bits).map(|()| self.bits.put(bytes, bits))
    }

    pub fn put_fixed(
        &mut self,
        bytes: &[u8],
        bits: usize,
        follows_little_endian: bool,
    ) -> Result<()> {
        self.reserve(bits)
            .map(|()| self.bits.put_fixed(bytes, bits, follows_little_endian))
    }

    pub fn skip(&mut self, bits: usize) -> Result<()> {
        self.reserve(bits).map(|()| self.bits.skip(bits))
    }

    pub fn count(&self, size: &Size) -> Result<usize> {
        self.known.count(size).map_err(Error::new)
    }

    /// `sizes` are an array's, where its entry has them.
    pub fn field(
        &mut self,
        value_type: &'d Type,
        sizes: &[Size],
        given: &Json,
    ) -> Result<Field<'d>> {
        self.reserve(0)?;
        match (&value_type.shape, given) {
            (Shape::Scalar(encoding, meaning), _) => {
                let text = given
                    .as_str()
                    .map_or_else(|| given.to_string(), str::to_owned);
                self.scalar(
                    value_type,
                    encoding.as_ref().map_err(Error::clone)?,
                    meaning,
                    meaning.read(&text)?,
                )
            }
            (_, Json::String(text)) => match serde_json::from_str(text) {
                Ok(parts @ (Json::Array(_) | Json::Object(_))) => {
                    self.field(value_type, sizes, &parts)
                }
                _ => refuse!(
                    "expected an array or an aggregate in JSON, found `{}`",
                    shown(text)
                ),
            },
            (Shape::Array(item, own), _) => {
                self.array(item, if sizes.is_empty() { own } else { sizes }, given)
            }
            (Shape::Aggregate(members), _) => self.aggregate(members, given),
        }
    }

    fn array(&mut self, item: &'d Type, sizes: &[Size], given: &Json) -> Result<Field<'d>> {
        let Some((size, inner)) = sizes.split_first() else {
            refuse!("the array is given no size")
        };
        let count = self.count(size)?;
        let Some(items) = given.as_array().filter(|items| items.len() == count) else {
            refuse!(
                "expected an array of {count}, found {}",
                shown(&given.to_string())
            )
        };
        let fields = items.iter().map(|it| {
            if inner.is_empty() {
                self.field(item, &[], it)
            } else {
                self.array(item, inner, it)
            }
        });
        Ok(Value::List(fields.collect::<Result<_>>()?).into())
    }

    fn aggregate(&mut self, members: &'d [Member], given: &Json) -> Result<Field<'d>> {
        let Some(given) = given.as_object() else {
            refuse!("expected an aggregate, found {}", shown(&given.to_string()))
        };
        let names = || members.iter().map(|member| &member.name);
        if let Some(stranger) = given.keys().find(|name| !names().any(|own| own == *name)) {
            return Err(Error::unknown("member", &shown(stranger), names()));
        }
        let first = self.known.locals.len();
        for member in members {
            let Some(value) = given
                .get(&member.name)
                .cloned()
                .or(member.default().map(Json::from))
            else {
                refuse!("the member `{}` has no value", member.name)
            };
            let field = self
                .field(&member.value_type, &[], &value)
                .map_err(|error| error.about(format!("`{}`", member.name)))?;
            self.known.locals.push((&member.name, field));
        }
        Ok(Value::Record(self.known.locals.split_off(first)).into())
    }

    fn scalar(
        &mut self,
        own: &Type,
        encoding: &Encoding,
        meaning: &Meaning,
        field: Field<'d>,
    ) -> Result<Field<'d>> {
        let raw = match (meaning, field.raw().number()) {
            (Meaning::Time { scale, offset }, Some(time)) if (*scale, *offset) != (1.0, 0.0) => {
                Value::Float((time - offset) / scale)
            }
            _ => field.raw().clone(),
        };
        let raw = match encoding {
            Encoding::Integer(numeric, _) | Encoding::Float(numeric, _) => {
                self.calibrated(numeric, raw)?
            }
            _ => raw,
        };
        let judged = if own.valid_is_raw { &raw } else { &field.value };
        if !own.admits(judged) {
            let ranges = Vec::from_iter(own.valid.iter().map(ToString::to_string)).join(", or ");
            refuse!(
                "{judged} is out of range; it must be {}",
                format!("{ranges} {}", own.unit).trim_end()
            );
        }
        let no_fit = || {
            Error::new(format!(
                "{} does not fit its field",
                shown(&field.value.to_string())
            ))
        };
        let mut sent = raw.clone();
        match encoding {
            Encoding::Integer(numeric, form) => {
                // A calibrator's result is rounded; a user's fraction would be lost.
                let is_scaled = raw != *field.raw();
                let rounded = raw
                    .number()
                    .filter(|it| is_scaled && it.is_finite())
                    .map(|it| libm::round(it) as i128);
                let integer = raw.integer().or(rounded).ok_or_else(no_fit)?;
                sent = Value::Integer(integer);
                self.number(numeric, form.field(integer, numeric.bits)?)
            }
            Encoding::Float(numeric, form) => self.number(
                numeric,
                raw.number()
                    .and_then(|it| floats::encode(it, numeric.bits, *form))
                    .ok_or_else(no_fit)?,
            ),
            Encoding::Text(layout) => match &field.value {
                Value::Boolean(_, word) => self.text(layout, word),
                _ => self.text(layout, &raw.to_string()),
            },
            Encoding::Binary(size) => {
                let (bits, mut bytes) = (self.count(size)?, raw.to_string().into_bytes());
                match &raw {
                    Value::Bytes(own) => bytes.clone_from(own),
                    Value::Text(_) => bytes.resize(bytes.len().max(bits.min(MAX_BITS) / 8), 0),
                    _ => return Err(no_fit()),
                }
                if bytes.len() != bits.div_ceil(8) || bits % 8 != 0 && bytes[0] >> (bits % 8) != 0 {
                    refuse!(
                        "its field has {bits} bits, which {} bytes do not fit",
                        bytes.len()
                    );
                }
                self.put(&bytes, bits)
            }
        }?;
        Ok(Field {
            raw: Some(sent),
            value: field.value,
        })
    }

    fn calibrated(&self, numeric: &Numeric, value: Value<'d>) -> Result<Value<'d>> {
        if !numeric.is_of_argument && !numeric.calibrators.is_empty() {
            let cause = "a parameter's calibrator is not supported in a command, as it does not give raw values";
            return Err(Error::new(cause).or_at(&numeric.place));
        }
        Ok(match (numeric.calibrator(&self.known), value.number()) {
            (Some(calibrator), Some(number)) => Value::Float(calibrator.apply(number, &self.known)),
            _ => value,
        })
    }

    fn number(&mut self, numeric: &Numeric, field: u64) -> Result<()> {
        if !numeric.is_little_endian {
            return self.put(&field.to_be_bytes(), numeric.bits as usize);
        }
        self.reserve(numeric.bits as usize)
            .map(|()| self.bits.put_little_endian(field, numeric.bits))
    }

    fn text(&mut self, layout: &TextLayout, text: &str) -> Result<()> {
        let Some(mut bytes) = layout.charset.encode(text) else {
            refuse!("its character set lacks some of `{}`", shown(text))
        };
        let buffer = layout
            .buffer
            .as_ref()
            .map(|size| self.count(size))
            .transpose()?;
        let (start, room, length) = (
            self.bits.position,
            buffer.unwrap_or(layout.most_bits),
            bytes.len(),
        );
        match &layout.end {
            TextEnd::Buffer => {}
            TextEnd::Counted(bits) => self.put(
                &IntegerForm::Unsigned
                    .field(length as i128, *bits)?
                    .to_be_bytes(),
                *bits as usize,
            )?,
            TextEnd::Terminator(terminator)
                if bytes.chunks(terminator.len()).any(|it| it == terminator) =>
            {
                refuse!("`{}` has the character that ends it", shown(text))
            }
            TextEnd::Terminator(terminator) => {
                bytes.extend(terminator.iter().filter(|_| buffer != Some(8 * length)))
            }
        }
        self.put(&bytes, 8 * bytes.len())?;
        let Some(spare) = room.checked_sub(self.bits.position - start) else {
            refuse!("a string of {length} bytes does not fit its field of {room} bits")
        };
        self.put(&[], if buffer.is_some() { spare } else { 0 })
    }
}
