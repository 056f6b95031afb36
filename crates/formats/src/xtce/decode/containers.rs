//! Reads one packet by walking through its containers and their entries.
//!
//! In an XTCE dictionary, a *container* lists the *entries* of a packet: named values, called
//! *parameters*, and other containers. A *derived* container adds entries to those of its *base*,
//! and applies if its *restriction*, a condition on the values so far, holds. An *abstract*
//! container is never a whole packet by itself.

use super::{DecodeError, FieldReader, Packet};
use crate::xtce::Xtce;
use crate::xtce::model::{ContainerId, Item, MAX_DEPTH, ParameterId, Repeat, Size};
use crate::xtce::value::{Field, Value};

/// Where a parameter was last put among a packet's fields.
///
/// Slots are not cleared between packets. So a slot is valid only if the present packet's field at
/// `index` belongs to the same parameter.
#[derive(Clone, Copy, Default)]
pub struct FieldSlot {
    index: usize,
    /// Whether the field is a list of the repetitions of an entry.
    holds_repetitions: bool,
}

/// Whether a container is being read as the packet itself, or as an entry of another container.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Usage {
    Packet,
    Entry,
}

/// The state of reading one packet. In its methods, `start` is the position of the first bit of the
/// container that is being read, with its bases.
pub struct ContainerReader<'a, 'dict> {
    xtce: &'dict Xtce,
    /// Reads the packet's `bits`. Its `known` has the values so far that sizes and conditions use.
    fields: FieldReader<'a, 'dict>,
    packet: &'a mut Packet<'dict>,
    /// There is one for each parameter.
    slots: &'a mut [FieldSlot],
    /// How deeply the container that is being read is nested.
    depth: usize,
    /// Whether the present entry, or a container that holds it, is repeated.
    is_repeating: bool,
    /// The position after the furthest field so far.
    furthest_bit: usize,
}

impl<'a, 'dict> ContainerReader<'a, 'dict> {
    /// Empties `packet`, and prepares to read into it.
    pub fn new(
        xtce: &'dict Xtce,
        fields: FieldReader<'a, 'dict>,
        packet: &'a mut Packet<'dict>,
        slots: &'a mut [FieldSlot],
    ) -> Self {
        packet.container = "";
        packet.fields.clear();
        packet.containers.clear();
        packet.has_duplicates = false;
        Self {
            xtce,
            fields,
            packet,
            slots,
            depth: 0,
            is_repeating: false,
            furthest_bit: 0,
        }
    }

    /// Reads the packet as `root`, and then as whichever containers derived from that it matches.
    pub fn read_packet(mut self, root: ContainerId) -> Result<(), DecodeError<'dict>> {
        self.read_with_bases(root, 0)?;
        self.read_derived(root, 0, Usage::Packet)?;
        if self.packet.container.is_empty() {
            return Err(DecodeError::Unknown);
        }
        let used_bytes = self.furthest_bit.div_ceil(8);
        self.packet.spare_bytes = self.fields.bits.bytes.len().saturating_sub(used_bytes);
        Ok(())
    }

    /// Reads a container that is an entry of another.
    fn read_included(&mut self, id: ContainerId) -> Result<(), DecodeError<'dict>> {
        self.enter_container()?;
        let start = self.fields.bits.position;
        let container = &self.xtce.containers[id];
        self.read_with_bases(id, start)?;
        if container.is_abstract {
            self.read_derived(id, start, Usage::Entry)?;
        }
        if let Some(size_bits) = container.size_bits {
            let end = start.saturating_add(size_bits);
            self.fields.bits.position = self.fields.bits.position.max(end);
        }
        self.leave_container();
        Ok(())
    }

    fn read_with_bases(&mut self, id: ContainerId, start: usize) -> Result<(), DecodeError<'dict>> {
        if let Some(base) = self.xtce.containers[id].base {
            self.enter_container()?;
            self.read_with_bases(base, start)?;
            self.leave_container();
        }
        self.read_entries(id, start)
    }

    /// Reads each container derived from `base_id` whose restriction holds. Each starts where the
    /// base ended.
    fn read_derived(
        &mut self,
        base_id: ContainerId,
        start: usize,
        usage: Usage,
    ) -> Result<(), DecodeError<'dict>> {
        let base = &self.xtce.containers[base_id];
        let base_end = self.fields.bits.position;
        if usage == Usage::Packet && !base.is_abstract {
            self.packet.container = &base.name;
        }
        for &id in &base.derived {
            if let Some(restriction) = self.xtce.containers[id].restriction.as_ref()?
                && !self.fields.known.holds(restriction)
            {
                continue;
            }
            self.fields.bits.position = base_end;
            self.enter_container()?;
            self.read_entries(id, start)?;
            self.read_derived(id, start, usage)?;
            self.leave_container();
        }
        Ok(())
    }

    /// Counts one more level of nesting, and one more field. The limits on both stop a container
    /// that holds itself from being read for ever.
    fn enter_container(&mut self) -> Result<(), DecodeError<'dict>> {
        self.depth += 1;
        if self.depth > MAX_DEPTH {
            return Err(format!("its containers nest more than {MAX_DEPTH} deep").into());
        }
        self.fields.count_field()
    }

    fn leave_container(&mut self) {
        self.depth -= 1;
    }

    /// Reads a container's own entries, without those of its bases.
    fn read_entries(&mut self, id: ContainerId, start: usize) -> Result<(), DecodeError<'dict>> {
        let container = &self.xtce.containers[id];
        self.packet.containers.push(id);
        for entry in &container.entries {
            let entry = entry.as_ref()?;
            if !self.fields.known.includes(entry) {
                continue;
            }
            if let Some(location) = &entry.location {
                let bits = &mut self.fields.bits;
                let end = match container.size_bits {
                    Some(size_bits) => start.saturating_add(size_bits),
                    None => bits.total_bits(),
                };
                bits.position = self
                    .fields
                    .known
                    .locate(location, bits.position, start..end)?;
            }
            if let Some(repeat) = &entry.repeat {
                self.read_repeated(&entry.item, repeat)?;
            } else if !self.try_read_plain_number(&entry.item) {
                self.read_item(&entry.item)?;
            }
        }
        Ok(())
    }

    fn read_repeated(
        &mut self,
        item: &'dict Item,
        repeat: &Repeat,
    ) -> Result<(), DecodeError<'dict>> {
        let was_repeating = std::mem::replace(&mut self.is_repeating, true);
        for repetition in 0..self.fields.known.count(&repeat.count)? {
            if repetition > 0 {
                let gap_bits = self.fields.known.count(&repeat.gap_bits)?;
                self.fields.bits.position = self.fields.bits.position.saturating_add(gap_bits);
            }
            self.read_item(item)?;
        }
        self.is_repeating = was_repeating;
        Ok(())
    }

    /// The fast path, for the commonest item: a number that has no calibrator, is not repeated, and
    /// is used by no size or condition. It gives `false`, and reads nothing, for any other item.
    #[inline]
    fn try_read_plain_number(&mut self, item: &Item) -> bool {
        let &Item::Parameter { id, .. } = item else {
            return false;
        };
        let parameter = &self.xtce.parameters[id];
        if self.is_repeating || parameter.is_referenced || self.packet_has(id) {
            return false;
        }
        let Ok(value_type) = &parameter.value_type else {
            return false;
        };
        let Some(number) = self.fields.try_read_plain_number(value_type) else {
            return false;
        };
        self.furthest_bit = self.furthest_bit.max(self.fields.bits.position);
        self.slots[id] = FieldSlot {
            index: self.packet.fields.len(),
            holds_repetitions: false,
        };
        // Push a placeholder and then set its value. Building the field first and moving it into
        // the list is slower, as the host's processor stalls on reading what it has just written.
        let (_, field) = self.packet.fields.push_mut((id, Value::Float(0.0).into()));
        field.value = number;
        true
    }

    fn read_item(&mut self, item: &'dict Item) -> Result<(), DecodeError<'dict>> {
        match item {
            Item::Parameter { id, array_sizes } => self.read_parameter(*id, array_sizes),
            Item::Container(id) => self.read_included(*id),
            Item::Argument { .. } | Item::Fixed { .. } => Err(DecodeError::Malformed(
                "a packet has an entry of a command".into(),
            )),
        }
    }

    fn read_parameter(
        &mut self,
        id: ParameterId,
        array_sizes: &[Size],
    ) -> Result<(), DecodeError<'dict>> {
        let parameter = &self.xtce.parameters[id];
        let field = self
            .fields
            .read(parameter.value_type.as_ref()?, array_sizes)?;
        self.furthest_bit = self.furthest_bit.max(self.fields.bits.position);
        if parameter.is_referenced {
            self.fields.known.parameters[id] = Some(field.clone());
        }
        self.add_field(id, field);
        Ok(())
    }

    /// Adds a field to the packet, or a repetition to the list that its parameter has already.
    fn add_field(&mut self, id: ParameterId, mut field: Field<'dict>) {
        if self.packet_has(id) {
            let slot = self.slots[id];
            let (_, earlier) = &mut self.packet.fields[slot.index];
            if self.is_repeating
                && slot.holds_repetitions
                && let Value::List(repetitions) = &mut earlier.value
            {
                repetitions.push(field);
                return;
            }
            self.packet.has_duplicates = true;
        }
        self.slots[id] = FieldSlot {
            index: self.packet.fields.len(),
            holds_repetitions: self.is_repeating,
        };
        if self.is_repeating {
            field = Value::List(vec![field]).into();
        }
        self.packet.fields.push((id, field));
    }

    /// Whether the packet has a field of this parameter already.
    #[inline]
    fn packet_has(&self, id: ParameterId) -> bool {
        let field = self.packet.fields.get(self.slots[id].index);
        field.is_some_and(|(field_id, _)| *field_id == id)
    }
}
