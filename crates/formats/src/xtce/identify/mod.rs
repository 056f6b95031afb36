//! Tells which command of an XTCE dictionary a packet is, by trying the layout of each.
//!
//! A packet is a command if it has that command's length, its fixed values, and the values that the
//! command assigns to the arguments and parameters that it inherits.
//!
//! XTCE is the XML format that describes a mission's telemetry packets and commands. A command's
//! *layout* lists its *entries*, which are its fields in order. Those are constants, *arguments*,
//! and *parameters*, which are values that the dictionary defines outside any command. An argument
//! is *free* if the dictionary assigns it no value. A *calibrator* is the formula that turns the
//! user's *engineering* value into the *raw* value that is sent. [`KnownValues`] holds the values
//! that have been read or written so far, on which later sizes and conditions may depend.

mod arguments;

use std::cmp::Ordering;
use std::ops::Range;

use flatsat_base::Result;
use serde_json::Value as Json;

use super::bits::{BitReader, BitWriter, ByteOrder};
use super::decode::FieldReader;
use super::encode::FieldWriter;
use super::known::KnownValues;
use super::model::{Assignment, Command, Entry, Item, Layout, Size, Type};
use super::value::{Field, Value};
use super::{Arguments, Xtce};

/// The bits of a space packet's sequence count and length. A ground system fills them in after it
/// has encoded a command, so they say nothing about which command it is.
const COUNT_AND_LENGTH_BITS: Range<usize> = 18..48;

impl Xtce {
    /// The command that a space packet is, and the engineering values of its arguments. Of several
    /// commands that fit, it is the one with the fewest free arguments.
    ///
    /// The arguments are an error if one of them has a calibrator that cannot be inverted.
    pub(crate) fn identify(&self, packet: &[u8]) -> Option<(&Command, Result<Arguments>)> {
        let matches = self
            .commands
            .iter()
            .filter_map(|command| self.match_command(command, packet));
        let best = matches.min_by_key(|found| found.layout.free_arguments().count())?;
        let arguments = arguments::recover(best.layout, best.fields);
        Some((
            best.command,
            arguments.map_err(|error| error.about(&best.command.name)),
        ))
    }

    fn match_command<'dict>(
        &'dict self,
        command: &'dict Command,
        packet: &[u8],
    ) -> Option<Match<'dict>> {
        let layout = command.layout.as_ref().ok()?;
        let mut fields = self.values_before_reading(layout);
        let mut matcher = Matcher {
            xtce: self,
            layout,
            reader: FieldReader::new(packet, &mut fields),
            previous_order: ByteOrder::BigEndian,
        };
        if !matcher.matches_packet() {
            return None;
        }
        Some(Match {
            command,
            layout,
            fields,
        })
    }

    /// The values that are known before a packet is read as this command. They include the assigned
    /// or default value of each argument, because a size or a condition may depend on an argument
    /// that is not in the packet.
    fn values_before_reading<'dict>(&'dict self, layout: &'dict Layout) -> KnownValues<'dict> {
        let mut known = KnownValues::initial(self);
        for argument in &layout.arguments {
            if let Some(scalar) = argument.value_type.as_scalar()
                && let Some(text) = layout
                    .assigned_value(&argument.name)
                    .or(argument.default_value())
                && let Ok(field) = scalar.meaning.parse(text)
            {
                known.locals.push((&argument.name, field));
            }
        }
        known
    }
}

/// A command that fits a packet.
struct Match<'dict> {
    command: &'dict Command,
    layout: &'dict Layout,
    /// The fields that the packet has, when it is read as this command.
    fields: KnownValues<'dict>,
}

/// Reads a packet as one command. A method gives `None` as soon as the packet does not fit.
struct Matcher<'a, 'dict> {
    xtce: &'dict Xtce,
    layout: &'dict Layout,
    reader: FieldReader<'a, 'dict>,
    /// The byte order of the last argument or parameter, which a fixed value takes over if it
    /// starts in the middle of a byte.
    previous_order: ByteOrder,
}

impl<'dict> Matcher<'_, 'dict> {
    fn matches_packet(&mut self) -> bool {
        let mut end = self.layout.size_bits.unwrap_or(0);
        for entry in &self.layout.entries {
            if !self.reader.known.includes(entry) {
                continue;
            }
            if self.match_entry(entry).is_none() {
                return false;
            }
            end = end.max(self.reader.bits.position);
        }
        end.div_ceil(8) == self.reader.bits.bytes.len()
    }

    fn match_entry(&mut self, entry: &'dict Entry) -> Option<()> {
        // A command that has a repeated entry is never recognised.
        if entry.repeat.is_some() {
            return None;
        }
        if let Some(location) = &entry.location {
            let container = 0..self.layout.size_bits.unwrap_or(0);
            let position = self
                .reader
                .known
                .locate(location, self.reader.bits.position, container);
            self.reader.bits.position = position.ok()?;
        }
        match &entry.item {
            Item::Fixed { bytes, bits } => {
                match_fixed(&mut self.reader.bits, bytes, *bits, self.previous_order)?
            }
            Item::Argument { name, array_sizes } => {
                let value_type = &self.layout.argument(name)?.value_type;
                let field = self.match_field(name, value_type, array_sizes)?;
                // A field decodes as NaN if its calibrator cannot be inverted. If the command fixes
                // that argument, its true value is already among the known values, and must not be
                // replaced by the NaN.
                let is_nan = field.value.number().is_some_and(f64::is_nan);
                if !is_nan || self.layout.assigned_value(name).is_none() {
                    self.reader.known.locals.push((name, field));
                }
            }
            Item::Parameter { id, array_sizes } => {
                let parameter = &self.xtce.parameters[*id];
                let value_type = parameter.value_type.as_ref().ok()?;
                let field = self.match_field(&parameter.name, value_type, array_sizes)?;
                self.reader.known.parameters[*id] = Some(field);
            }
            // Reading the dictionary has replaced each container in a command by its entries.
            Item::Container(_) => return None,
        }
        Some(())
    }

    /// Reads an argument or a parameter, which must have any values that the command assigns to it.
    fn match_field(
        &mut self,
        name: &str,
        value_type: &'dict Type,
        array_sizes: &[Size],
    ) -> Option<Field<'dict>> {
        let start = self.reader.bits.position;
        let field = self.reader.read(value_type, array_sizes).ok()?;
        self.previous_order = value_type.last_byte_order();
        if COUNT_AND_LENGTH_BITS.contains(&start)
            && self.reader.bits.position <= COUNT_AND_LENGTH_BITS.end
        {
            return Some(field);
        }
        for Assignment { path, value } in &self.layout.assignments {
            let mut member_path = path.split('.');
            if member_path.next() != Some(name) {
                continue;
            }
            let part = field.nested_member(member_path.clone())?;
            let part_type = value_type.member_type(member_path)?;
            let part_sizes = if path == name { array_sizes } else { &[] };
            let ordering = part
                .value
                .compare_with_literal(value, Value::parse_number(value).as_ref());
            // Encoding may round the assigned value, so it is enough that it gives the same bits.
            let has_assigned_value = ordering.is_some_and(Ordering::is_eq)
                || encodes_as(
                    &value.as_str().into(),
                    part,
                    part_type,
                    part_sizes,
                    self.reader.known,
                );
            if !has_assigned_value {
                return None;
            }
        }
        Some(field)
    }
}

/// Moves over a fixed value, or gives `None` if the packet has other bits there.
fn match_fixed(
    reader: &mut BitReader,
    fixed: &[u8],
    bits: usize,
    previous_order: ByteOrder,
) -> Option<()> {
    if bits > reader.remaining_bits() {
        return None;
    }
    let mut expected = BitWriter::default();
    expected.skip(reader.position % 8);
    expected.put_fixed(fixed, bits, previous_order);
    for (offset, expected_byte) in expected.bytes.iter().enumerate() {
        let index = reader.position / 8 + offset;
        let compared_mask = expected.written_mask(offset) & !count_and_length_mask(index);
        if (reader.bytes[index] ^ expected_byte) & compared_mask != 0 {
            return None;
        }
    }
    reader.position += bits;
    Some(())
}

/// A mask of the bits of one byte of a packet that are among [`COUNT_AND_LENGTH_BITS`].
fn count_and_length_mask(byte_index: usize) -> u8 {
    let mut mask = 0;
    for bit in 0..8 {
        if COUNT_AND_LENGTH_BITS.contains(&(8 * byte_index + bit)) {
            mask |= 0x80 >> bit;
        }
    }
    mask
}

/// A round trip: encodes `value`, decodes the result, and says whether that gives the raw value of
/// `field`. It is `false` if `value` cannot be encoded.
///
/// It leaves `known` as it was.
fn encodes_as<'dict>(
    value: &Json,
    field: &Field,
    value_type: &'dict Type,
    array_sizes: &[Size],
    known: &mut KnownValues<'dict>,
) -> bool {
    let local_count = known.locals.len();
    let mut writer = FieldWriter::new(std::mem::take(known));
    let is_written = writer.write(value_type, array_sizes, value).is_ok();
    *known = writer.known;
    let mut reader = FieldReader::new(&writer.bits.bytes, known);
    let is_same = is_written
        && reader
            .read(value_type, array_sizes)
            .is_ok_and(|read_back| read_back.raw() == field.raw());
    // If writing an aggregate failed part way, its earlier members are still among the known
    // values. Remove them.
    known.locals.truncate(local_count);
    is_same
}
