//! From a packet back to the command that it is, and to the arguments that a user gave.

use std::cmp::Ordering;
use std::ops::{Bound, Range};

use serde_json::Value as Json;

use super::Xtce;
use super::bits::{BitReader, BitWriter};
use super::commands::Arguments;
use super::encode::FieldWriter;
use super::fields::FieldReader;
use super::model::{
    Command, Condition, Encoding, Entry, Item, Layout, Meaning, Numeric, Shape, Size, Type,
};
use super::value::{Field, Known, Value};
use flatsat_base::{Error, Result};

/// The bits of a space packet's sequence count and length, which a ground system fills in last.
const FILLED_IN_LATER: Range<usize> = 18..48;

/// Decimal digits that tell any two floats of 64 bits apart.
const MAX_DIGITS: usize = 17;

/// Decimal digits that are left of a float of 64 bits after a few steps of arithmetic.
const SURE_DIGITS: usize = 13;

impl Xtce {
    /// The command that a space packet is. Where several fit, it is the one that fixes most.
    ///
    /// Its arguments are engineering values. They are an error if a calibrator hides what they were.
    pub fn identify(&self, packet: &[u8]) -> Option<(&Command, Result<Arguments>)> {
        let fitting = self.commands.iter().filter_map(|command| {
            let layout = command.layout.as_ref().ok()?;
            Some((command, layout, self.fields_in(layout, packet)?))
        });
        let (command, layout, known) =
            fitting.min_by_key(|(_, layout, _)| layout.free_arguments().count())?;
        Some((
            command,
            arguments(layout, known).map_err(|error| error.about(&command.name)),
        ))
    }

    /// The fields of a packet, if it is the command that has this layout.
    fn fields_in<'d>(&'d self, layout: &'d Layout, bytes: &[u8]) -> Option<Known<'d>> {
        let mut known = self.initial_values();
        // A size or a condition may depend on an argument that is in no entry.
        for argument in &layout.arguments {
            if let Shape::Scalar(_, meaning) = &argument.value_type.shape
                && let Some(text) = layout.assignment(&argument.name).or(argument.default())
                && let Ok(field) = meaning.read(text)
            {
                known.locals.push((&argument.name, field));
            }
        }
        let mut reader = FieldReader {
            bits: BitReader { bytes, position: 0 },
            known: &mut known,
            count: 0,
        };
        let (mut end, mut follows_little_endian) = (0, false);
        for Entry {
            item,
            location,
            repeat,
            condition,
        } in &layout.entries
        {
            if condition
                .as_ref()
                .is_some_and(|condition| !reader.known.holds(condition))
            {
                continue;
            }
            if let Some((origin, offset)) = location {
                let container = 0..layout.bits.unwrap_or(0);
                reader.bits.position = origin
                    .locate(
                        reader.known.size(offset).ok()?,
                        reader.bits.position,
                        container,
                    )
                    .ok()?;
            }
            let (name, value_type, sizes) = match item {
                _ if repeat.is_some() => return None,
                Item::Fixed(fixed, bits) => {
                    take_fixed(&mut reader.bits, fixed, *bits, follows_little_endian)?;
                    end = end.max(reader.bits.position);
                    continue;
                }
                Item::Argument(name, sizes) => (
                    name,
                    &layout
                        .arguments
                        .iter()
                        .find(|argument| argument.name == *name)?
                        .value_type,
                    sizes,
                ),
                Item::Parameter(id, sizes) => (
                    &self.parameters[*id].name,
                    self.parameters[*id].value_type.as_ref().ok()?,
                    sizes,
                ),
                Item::Container(_) => return None,
            };
            let start = reader.bits.position;
            let field = reader.field(value_type, sizes).ok()?;
            let is_filled_in_later =
                FILLED_IN_LATER.contains(&start) && reader.bits.position <= FILLED_IN_LATER.end;
            if !is_filled_in_later
                && !is_as_assigned(layout, name, value_type, sizes, &field, reader.known)
            {
                return None;
            }
            if let Item::Parameter(id, _) = item {
                reader.known.parameters[*id] = Some(field);
            } else if layout.assignment(name).is_none()
                || !field.value.number().is_some_and(f64::is_nan)
            {
                reader.known.locals.push((name, field));
            }
            follows_little_endian = value_type.ends_little_endian();
            end = end.max(reader.bits.position);
        }
        let is_whole = end.max(layout.bits.unwrap_or(0)).div_ceil(8) == bytes.len();
        is_whole.then_some(known)
    }
}

/// Passes over a fixed value, or gives `None` if the packet has another there.
fn take_fixed(
    reader: &mut BitReader,
    fixed: &[u8],
    bits: usize,
    follows_little_endian: bool,
) -> Option<()> {
    if bits > reader.left() {
        return None;
    }
    let mut wanted = BitWriter::default();
    wanted.skip(reader.position % 8);
    wanted.put_fixed(fixed, bits, follows_little_endian);
    for (offset, byte) in wanted.bytes.iter().enumerate() {
        let index = reader.position / 8 + offset;
        let ignored = (0..8).filter(|bit| FILLED_IN_LATER.contains(&(8 * index + bit)));
        let ignored: u8 = ignored.map(|bit| 0x80 >> bit).sum();
        if (reader.bytes[index] ^ byte) & wanted.written(offset) & !ignored != 0 {
            return None;
        }
    }
    reader.position += bits;
    Some(())
}

/// Whether a field, and each of its members, has any value that the command fixes for it.
fn is_as_assigned<'d>(
    layout: &Layout,
    name: &str,
    value_type: &'d Type,
    sizes: &[Size],
    field: &Field,
    known: &mut Known<'d>,
) -> bool {
    layout.assigned.iter().all(|(path, text)| {
        let mut members = path.split('.');
        if members.next() != Some(name) {
            return true;
        }
        let sizes = if path == name { sizes } else { &[] };
        let found = members
            .clone()
            .try_fold(field, Field::member)
            .zip(value_type.member(members));
        found.is_some_and(|(part, part_type)| {
            let order = part
                .value
                .compare_with(text, Value::number_in(text).as_ref());
            order.is_some_and(Ordering::is_eq)
                || is_sent_as(part_type, sizes, &text.as_str().into(), part, known)
        })
    })
}

/// Whether a user may give this value, and the packet then has the bits that `field` was read from.
fn is_sent_as<'d>(
    value_type: &'d Type,
    sizes: &[Size],
    given: &Json,
    field: &Field,
    known: &mut Known<'d>,
) -> bool {
    let locals = known.locals.len();
    let mut writer = FieldWriter::default();
    std::mem::swap(&mut writer.known, known);
    let is_written = writer.field(value_type, sizes, given).is_ok();
    std::mem::swap(&mut writer.known, known);
    let mut reader = FieldReader {
        bits: BitReader {
            bytes: &writer.bits.bytes,
            position: 0,
        },
        known,
        count: 0,
    };
    let is_same = is_written
        && reader
            .field(value_type, sizes)
            .is_ok_and(|again| again.raw() == field.raw());
    // An aggregate that could not be written has left its first members behind.
    known.locals.truncate(locals);
    is_same
}

fn arguments<'d>(layout: &'d Layout, mut known: Known<'d>) -> Result<Arguments> {
    let mut arguments = Arguments::new();
    for argument in layout.free_arguments() {
        let Some((_, field)) = known
            .locals
            .iter()
            .rfind(|(name, _)| *name == argument.name)
            .cloned()
        else {
            continue;
        };
        let value = as_given(&argument.value_type, &field, &mut known);
        let value = value.map_err(|error| error.about(format!("argument `{}`", argument.name)))?;
        arguments.insert(argument.name.clone(), value);
    }
    Ok(arguments)
}

/// The value that a user gives for a packet to have this field.
fn as_given<'d>(value_type: &'d Type, field: &Field, known: &mut Known<'d>) -> Result<Json> {
    match (&value_type.shape, &field.value) {
        (Shape::Aggregate(members), Value::Record(fields)) => {
            let mut given = Arguments::new();
            for (member, (_, field)) in members.iter().zip(fields) {
                given.insert(
                    member.name.clone(),
                    as_given(&member.value_type, field, known)?,
                );
            }
            Ok(given.into())
        }
        (Shape::Array(item, _), Value::List(items)) => {
            // An array of several dimensions is one type.
            let type_of = |part: &Field| match (&item.shape, &part.value) {
                (Shape::Scalar(..) | Shape::Aggregate(_), Value::List(_)) => value_type,
                _ => item,
            };
            items
                .iter()
                .map(|part| as_given(type_of(part), part, known))
                .collect()
        }
        (Shape::Scalar(Ok(Encoding::Integer(numeric, _) | Encoding::Float(numeric, _)), _), _) => {
            number_as_given(value_type, numeric, field, known)
        }
        _ => Ok(json(&field.value)),
    }
}

/// Encoding rounds, so many values give the same field. Of those, this finds one that is plain and in range.
fn number_as_given<'d>(
    value_type: &'d Type,
    numeric: &Numeric,
    field: &Field,
    known: &mut Known<'d>,
) -> Result<Json> {
    let refusal = |cause: &str| {
        let message = format!(
            "the raw value {} cannot be turned back into the value given, as {cause}",
            field.raw()
        );
        Err(Error::new(message).or_at(&numeric.place))
    };
    let mut consulted = numeric
        .calibrators
        .iter()
        .flat_map(|(context, _)| context)
        .flat_map(Condition::references);
    if consulted.any(|reference| reference.parameter.is_some()) {
        return refusal("its calibrator depends on the ground system's parameters");
    }
    let Value::Float(number) = field.value else {
        return Ok(json(&field.value));
    };
    if !number.is_finite() && !numeric.calibrators.is_empty() {
        return refusal("its calibrator has no inverse there");
    }
    let to_digits = |digits: usize| {
        format!("{number:.*e}", digits - 1)
            .parse()
            .unwrap_or(number)
    };
    let is_integer = matches!(value_type.shape, Shape::Scalar(_, Meaning::Integer { .. }));
    let mut candidates = match &value_type.shape {
        _ if is_integer => vec![libm::round(number)],
        Shape::Scalar(Ok(Encoding::Float(..)), _) => {
            Vec::from_iter((1..=MAX_DIGITS).map(to_digits))
        }
        _ => vec![to_digits(SURE_DIGITS), number],
    };
    // A value at the end of its range may have been rounded past that end.
    for bound in value_type.valid.iter().flat_map(|range| [range.0, range.1]) {
        if let Bound::Included(end) = bound {
            candidates.push(end);
        }
    }
    for candidate in candidates {
        let value = Value::Float(candidate);
        let given = json(
            &value
                .integer()
                .filter(|_| is_integer)
                .map_or(value, Value::Integer),
        );
        if is_sent_as(value_type, &[], &given, field, known) {
            return Ok(given);
        }
    }
    let is_in_range = value_type.admits(if value_type.valid_is_raw {
        field.raw()
    } else {
        &field.value
    });
    if is_in_range && !numeric.calibrators.is_empty() {
        return refusal("no value of its type is sent as that");
    }
    // The check of the command says what is wrong with it.
    Ok(json(&field.value))
}

fn json(value: &Value) -> Json {
    serde_json::to_value(value).unwrap_or_default()
}
