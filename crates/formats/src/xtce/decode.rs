//! From a packet to its parameters.

use std::cmp::Reverse;

use super::Xtce;
use super::alarm::{LEVELS, Patience, Watch};
use super::bits::BitReader;
use super::fields::{FieldReader, Flaw, Outcome};
use super::model::{ContainerId, Entry, Item, MAX_DEPTH, Origin, ParameterId, Shape, Type};
use super::value::{Field, Known, Value};
use crate::text::shown;
use flatsat_base::refuse;
use flatsat_base::{Error, Result};

/// What there is to say of a packet, besides its values.
#[derive(Debug, PartialEq)]
pub enum Finding<'d> {
    /// No container that is not abstract matches it.
    Unknown,
    /// It is shorter than its container.
    Cut,
    Malformed(String),
    /// It needs what the dictionary gets wrong, or what is not supported.
    Refused(&'d Error),
}

impl<'d> From<Flaw<'d>> for Finding<'d> {
    fn from(flaw: Flaw<'d>) -> Self {
        match flaw {
            Flaw::Cut => Self::Cut,
            Flaw::Malformed(cause) => Self::Malformed(cause),
            Flaw::Refused(error) => Self::Refused(error),
        }
    }
}

#[derive(Default)]
pub struct Packet<'d> {
    pub container: &'d str,
    /// Every container that it was read by: its own, its bases and those that they hold.
    pub containers: Vec<ContainerId>,
    /// In the packet's order. A parameter that is repeated has one list.
    pub fields: Vec<(ParameterId, Field<'d>)>,
    /// Each with its level, or `invalid` outside its valid range.
    pub alarms: Vec<(ParameterId, &'static str)>,
    /// An alarm that cannot be judged.
    pub refusal: Option<&'d Error>,
    /// Whole bytes after its last field.
    pub spare: usize,
    /// Some parameter is in `fields` more than once.
    pub has_twins: bool,
}

/// It remembers what later packets may depend on.
pub struct Decoder<'d> {
    xtce: &'d Xtce,
    roots: Vec<ContainerId>,
    known: Known<'d>,
    /// For each parameter: its last place in `packet.fields`, and whether that is a list of repetitions.
    places: Vec<(usize, bool)>,
    /// One for each parameter.
    watches: Vec<Watch>,
    packet: Packet<'d>,
}

impl Xtce {
    fn descendants(&self, id: ContainerId) -> usize {
        let (mut count, mut waiting) = (0, vec![id]);
        while let Some(id) = waiting.pop() {
            count += self.containers[id].heirs.len();
            waiting.extend(&self.containers[id].heirs);
        }
        count
    }

    /// Where packets may start: the containers that others inherit from, the largest family first.
    fn roots(&self) -> Result<Vec<ContainerId>> {
        let all = || {
            self.containers
                .iter()
                .enumerate()
                .filter(|(_, it)| it.base.is_none())
        };
        let mut roots = Vec::from_iter(
            all()
                .filter(|(_, it)| !it.heirs.is_empty())
                .map(|(id, _)| id),
        );
        roots.sort_by_cached_key(|&id| {
            (
                self.containers[id].is_included,
                Reverse(self.descendants(id)),
            )
        });
        let alone = Vec::from_iter(
            all().filter(|(_, it)| it.heirs.is_empty() && !it.is_included && !it.is_abstract),
        );
        match (&*roots, &*alone) {
            ([], []) => refuse!("the dictionary has no container of telemetry"),
            ([], [(id, _)]) => Ok(vec![*id]),
            ([], [(_, first), (_, second), ..]) => {
                refuse!(
                    "nothing tells `{}` from `{}`: name the packets' container with --root",
                    first.name,
                    second.name
                )
            }
            // A family that is only a part of other packets is not tried beside those.
            ([first, ..], _) if !self.containers[*first].is_included => Ok(roots
                .into_iter()
                .filter(|&id| !self.containers[id].is_included)
                .collect()),
            (_, [(id, _)]) => Ok(vec![*id]),
            _ => Ok(roots),
        }
    }
}

impl<'d> Decoder<'d> {
    pub fn new(xtce: &'d Xtce, root: Option<&str>) -> Result<Self> {
        let names = || {
            xtce.containers
                .iter()
                .map(|container| container.name.as_str())
        };
        let named = |name| {
            names()
                .position(|own| own == name)
                .ok_or_else(|| Error::unknown("container", &shown(name), names()))
        };
        let roots = root.map_or_else(|| xtce.roots(), |name| Ok(vec![named(name)?]))?;
        let count = xtce.parameters.len();
        let (places, watches) = (vec![(0, false); count], vec![Watch::default(); count]);
        Ok(Self {
            xtce,
            roots,
            known: xtce.initial_values(),
            places,
            watches,
            packet: Packet::default(),
        })
    }

    /// Gives a parameter the value that an earlier packet brought.
    pub fn recall(&mut self, id: ParameterId, field: Field<'d>) {
        self.known.parameters[id] = Some(field);
    }

    pub fn decode(&mut self, bytes: &[u8]) -> Result<&Packet<'d>, Finding<'d>> {
        let mut finding = Finding::Unknown;
        for &root in &self.roots {
            self.packet.fields.clear();
            self.packet.containers.clear();
            self.known.locals.clear();
            (self.packet.container, self.packet.has_twins) = ("", false);
            let reader = FieldReader {
                bits: BitReader { bytes, position: 0 },
                known: &mut self.known,
                count: 0,
            };
            let (packet, places) = (&mut self.packet, &mut self.places);
            let mut walk = Walk {
                xtce: self.xtce,
                reader,
                packet,
                places,
                depth: 0,
                is_repeating: false,
                end: 0,
            };
            match walk.whole(root, true) {
                Ok(()) if walk.packet.container.is_empty() => {}
                Ok(()) => {
                    self.packet.spare = bytes.len().saturating_sub(walk.end.div_ceil(8));
                    self.judge();
                    return Ok(&self.packet);
                }
                Err(flaw) if finding == Finding::Unknown => finding = flaw.into(),
                Err(_) => {}
            }
        }
        Err(finding)
    }

    fn judge(&mut self) {
        self.packet.alarms.clear();
        self.packet.refusal = None;
        for (id, field) in &self.packet.fields {
            let Ok(value_type) = &self.xtce.parameters[*id].value_type else {
                continue;
            };
            if matches!(value_type.shape, Shape::Scalar(..))
                && value_type.valid.is_empty()
                && value_type.alarms.is_none()
            {
                continue;
            }
            match level(value_type, field, &self.known) {
                Ok(found) => self
                    .packet
                    .alarms
                    .extend(self.watches[*id].see(found).map(|level| (*id, level))),
                Err(error) => self.packet.refusal = Some(error),
            }
        }
    }
}

/// The worst of a field's parts.
fn level<'d>(
    value_type: &'d Type,
    field: &Field,
    known: &Known,
) -> Result<Option<(&'static str, Patience)>, &'d Error> {
    let worst = |mut parts: &mut dyn Iterator<Item = (&'d Type, &Field)>| {
        let severity = |found: &Option<(&str, Patience)>| {
            found.map(|(name, _)| LEVELS.iter().position(|own| *own == name))
        };
        (&mut parts).try_fold(None, |worst, (own, part)| {
            Ok(std::cmp::max_by_key(
                worst,
                level(own, part, known)?,
                severity,
            ))
        })
    };
    match (&value_type.shape, &field.value) {
        (Shape::Aggregate(members), Value::Record(fields)) => worst(
            &mut members
                .iter()
                .zip(fields)
                .map(|(member, (_, field))| (&*member.value_type, field)),
        ),
        (Shape::Array(item, _), Value::List(items)) => {
            worst(&mut items.iter().map(|field| (&**item, field)))
        }
        (_, Value::List(items)) => worst(&mut items.iter().map(|field| (value_type, field))),
        _ if !value_type.admits(if value_type.valid_is_raw {
            field.raw()
        } else {
            &field.value
        }) =>
        {
            Ok(Some((
                "invalid",
                Patience {
                    to_raise: 1,
                    to_clear: 1,
                },
            )))
        }
        _ => {
            let alarms = value_type.alarms.as_ref().map(Result::as_ref).transpose()?;
            Ok(alarms
                .and_then(|alarms| alarms.level(&field.value, known))
                .map(|(level, it)| (LEVELS[level], it)))
        }
    }
}

impl Type {
    /// Whether a value is in a valid range.
    #[inline]
    pub fn admits(&self, value: &Value) -> bool {
        self.valid.is_empty()
            || value
                .number()
                .is_none_or(|it| self.valid.iter().any(|range| range.contains(it)))
    }
}

struct Walk<'a, 'd> {
    xtce: &'d Xtce,
    reader: FieldReader<'a, 'd>,
    packet: &'a mut Packet<'d>,
    places: &'a mut [(usize, bool)],
    depth: usize,
    is_repeating: bool,
    /// The furthest bit that has been read.
    end: usize,
}

impl<'d> Walk<'_, 'd> {
    fn deeper(&mut self, action: impl FnOnce(&mut Self) -> Outcome<'d, ()>) -> Outcome<'d, ()> {
        self.depth += 1;
        if self.depth > MAX_DEPTH {
            return Err(format!("its containers nest more than {MAX_DEPTH} deep").into());
        }
        self.reader
            .spend()
            .and_then(|()| action(self))
            .map(|()| self.depth -= 1)
    }

    /// A container with its bases. It is the packet, or an entry.
    fn whole(&mut self, id: ContainerId, is_packet: bool) -> Outcome<'d, ()> {
        let (start, container) = (self.reader.bits.position, &self.xtce.containers[id]);
        self.with_bases(id, start)?;
        if is_packet || container.is_abstract {
            self.heirs(id, start, is_packet)?;
        }
        if let Some(bits) = container.bits.filter(|_| !is_packet) {
            self.reader.bits.position = self.reader.bits.position.max(start.saturating_add(bits));
        }
        Ok(())
    }

    fn with_bases(&mut self, id: ContainerId, start: usize) -> Outcome<'d, ()> {
        self.xtce.containers[id]
            .base
            .into_iter()
            .try_for_each(|base| self.deeper(|own| own.with_bases(base, start)))?;
        self.entries(id, start)
    }

    /// Each heir that matches goes on from where its base ends.
    fn heirs(&mut self, id: ContainerId, start: usize, is_packet: bool) -> Outcome<'d, ()> {
        let (container, from) = (&self.xtce.containers[id], self.reader.bits.position);
        if is_packet && !container.is_abstract {
            self.packet.container = &container.name;
        }
        for &heir in &container.heirs {
            let restriction = self.xtce.containers[heir]
                .restriction
                .as_ref()
                .map_err(Flaw::Refused)?;
            if restriction
                .as_ref()
                .is_none_or(|restriction| self.reader.known.holds(restriction))
            {
                self.reader.bits.position = from;
                self.deeper(|own| {
                    own.entries(heir, start)
                        .and_then(|()| own.heirs(heir, start, is_packet))
                })?;
            }
        }
        Ok(())
    }

    fn entries(&mut self, id: ContainerId, start: usize) -> Outcome<'d, ()> {
        let container = &self.xtce.containers[id];
        self.packet.containers.push(id);
        for entry in &container.entries {
            let Entry {
                item,
                location,
                repeat,
                condition,
            } = entry.as_ref().map_err(Flaw::Refused)?;
            if condition
                .as_ref()
                .is_some_and(|condition| !self.reader.known.holds(condition))
            {
                continue;
            }
            if let Some((origin, offset)) = location {
                let end = container
                    .bits
                    .map_or(8 * self.reader.bits.bytes.len(), |bits| {
                        start.saturating_add(bits)
                    });
                self.reader.bits.position = origin.locate(
                    self.reader.known.size(offset)?,
                    self.reader.bits.position,
                    start..end,
                )?;
            }
            let Some((count, gap)) = repeat else {
                if !self.plain_item(item) {
                    self.item(item)?;
                }
                continue;
            };
            let was_repeating = std::mem::replace(&mut self.is_repeating, true);
            for turn in 0..self.reader.known.count(count)? {
                let gap = if turn == 0 {
                    0
                } else {
                    self.reader.known.count(gap)?
                };
                self.reader.bits.position = self.reader.bits.position.saturating_add(gap);
                self.item(item)?;
            }
            self.is_repeating = was_repeating;
        }
        Ok(())
    }

    /// The short way, for a plain number that comes once and on which nothing depends. Says whether it was one.
    #[inline]
    fn plain_item(&mut self, item: &Item) -> bool {
        let &Item::Parameter(id, _) = item else {
            return false;
        };
        let (parameter, fields) = (&self.xtce.parameters[id], &mut self.packet.fields);
        if !(self.is_repeating
            || parameter.is_consulted
            || fields.get(self.places[id].0).is_some_and(|it| it.0 == id))
            && let Ok(value_type) = &parameter.value_type
            && let Some(number) = self.reader.plain_number(value_type)
        {
            (self.places[id], self.end) = (
                (fields.len(), false),
                self.end.max(self.reader.bits.position),
            );
            // Made in its place: moving a field that has just been written stalls the processor.
            fields.push_mut((id, Value::Float(0.0).into())).1.value = number;
            return true;
        }
        false
    }

    fn item(&mut self, item: &'d Item) -> Outcome<'d, ()> {
        let (id, sizes) = match item {
            Item::Parameter(id, sizes) => (*id, sizes),
            Item::Container(id) => return self.deeper(|own| own.whole(*id, false)),
            Item::Argument(..) | Item::Fixed(..) => {
                return Err("a packet has an entry of a command".to_owned().into());
            }
        };
        let parameter = &self.xtce.parameters[id];
        let field = self
            .reader
            .field(parameter.value_type.as_ref().map_err(Flaw::Refused)?, sizes)?;
        self.end = self.end.max(self.reader.bits.position);
        if parameter.is_consulted {
            self.reader.known.parameters[id] = Some(field.clone());
        }
        let ((place, is_list), fields) = (self.places[id], &mut self.packet.fields);
        match fields.get_mut(place).filter(|(own, _)| *own == id) {
            Some((
                _,
                Field {
                    value: Value::List(items),
                    ..
                },
            )) if is_list && self.is_repeating => items.push(field),
            twin => {
                self.packet.has_twins |= twin.is_some();
                self.places[id] = (fields.len(), self.is_repeating);
                fields.push((
                    id,
                    if self.is_repeating {
                        Value::List(vec![field]).into()
                    } else {
                        field
                    },
                ));
            }
        }
        Ok(())
    }
}

impl Origin {
    /// The bit at `offset` from it, in a container that has been read up to `position`.
    pub fn locate(
        self,
        offset: i64,
        position: usize,
        container: std::ops::Range<usize>,
    ) -> Result<usize, String> {
        let (from, offset) = match self {
            Self::PreviousEntry => (position, offset),
            Self::ContainerStart => (container.start, offset),
            Self::ContainerEnd => (container.end, offset.saturating_neg()),
        };
        from.checked_add_signed(offset as isize)
            .ok_or_else(|| "an entry lies before the start".into())
    }
}
