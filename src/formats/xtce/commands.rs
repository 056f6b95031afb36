//! From a command and its arguments to bytes, and back.

use serde_json::{Map, Value as Json};

use super::Xtce;
use super::bits::BitReader;
use super::encode::{FieldWriter, MAX_BITS};
use super::fields::FieldReader;
use super::model::{Command, Entry, Item, Layout, Shape};
use super::value::{Field, Known};
use crate::error::refuse;
use crate::formats::text::shown;
use crate::{Error, Result};

pub type Arguments = Map<String, Json>;

/// The bits of a space packet's sequence count and length, which a ground system fills in last.
const FILLED_IN_LATER: std::ops::Range<usize> = 18..48;

/// The value at `name`, with any of its members that are given as `name.member`.
fn gathered<'a>(name: &str, values: impl Iterator<Item = (&'a str, Json)>) -> Option<Json> {
    let mut whole = None;
    for (path, value) in values {
        let Some(members) = path.strip_prefix(name).filter(|rest| rest.is_empty() || rest.starts_with('.')) else {
            continue;
        };
        let part = members.split('.').skip(1).fold(whole.get_or_insert(Json::Null), |part, member| {
            let written = part.as_str().and_then(|text| serde_json::from_str(text).ok());
            *part = Json::Object(part.as_object().cloned().or(written).unwrap_or_default());
            &mut part[member]
        });
        *part = value;
    }
    whole
}

impl Xtce {
    /// The parameters that have values before any packet has come.
    pub(super) fn initial_values(&self) -> Known<'_> {
        let initial = self.parameters.iter().map(|parameter| {
            let value_type = parameter.value_type.as_ref().ok().filter(|_| parameter.is_consulted)?;
            let Shape::Scalar(_, meaning) = &value_type.shape else { return None };
            meaning.read(parameter.initial.as_ref().or(value_type.initial.as_ref())?).ok()
        });
        Known { parameters: initial.collect(), locals: Vec::new() }
    }

    /// A parameter that the command holds is given like an argument, unless the dictionary has its value.
    pub fn encode(&self, command: &Command, given: &Arguments) -> Result<Vec<u8>> {
        let layout = command.layout.as_ref().map_err(Error::clone)?;
        let parameters = layout.entries.iter().filter_map(|entry| match entry.item {
            Item::Parameter(id, _) => Some(&self.parameters[id].name),
            _ => None,
        });
        let names = Vec::from_iter(layout.free_arguments().map(|argument| &argument.name).chain(parameters));
        for name in given.keys() {
            if layout.assignment(name).is_some() {
                refuse!("{}: the dictionary fixes `{name}`", command.name);
            }
            if !names.iter().any(|own| name.split('.').next() == Some(own)) {
                return Err(Error::unknown("argument", &shown(name), &names).about(&command.name));
            }
        }
        self.write(layout, given, true).map_err(|error| error.about(&command.name))
    }

    /// Judges the arguments alone, for a command whose parameters only a ground system has values for.
    pub fn check(&self, command: &Command, given: &Arguments) -> Result<()> {
        let layout = command.layout.as_ref().map_err(Error::clone)?;
        self.write(layout, given, false).map(drop).map_err(|error| error.about(&command.name))
    }

    fn write<'d>(&'d self, layout: &'d Layout, given: &Arguments, with_parameters: bool) -> Result<Vec<u8>> {
        let value = |name: &str, default: Option<&str>| {
            let assigned = layout.assigned.iter().map(|(path, text)| (&**path, Json::from(&**text)));
            let given = given.iter().map(|(path, value)| (&**path, value.clone()));
            gathered(name, default.map(|text| (name, text.into())).into_iter().chain(given).chain(assigned))
        };
        let mut writer = FieldWriter::default();
        writer.known = self.initial_values();
        // A size or a condition may depend on an argument that comes later, or that is in no entry.
        let mut arguments = Vec::new();
        for argument in &layout.arguments {
            let value = value(&argument.name, argument.default());
            if let (Shape::Scalar(_, meaning), Some(value)) = (&argument.value_type.shape, &value) {
                let field = meaning.read(&value.as_str().map_or_else(|| value.to_string(), str::to_owned));
                writer.known.locals.push((
                    &argument.name,
                    field.map_err(|error| error.about(format!("argument `{}`", argument.name)))?,
                ));
            }
            arguments.push(value.map(|value| (argument, value)).ok_or(&argument.name));
        }
        let missing = arguments.iter().filter_map(|it| it.as_ref().err());
        Error::gather(missing.map(|name| Error::new(format!("the argument `{name}` must be given"))))?;
        for Entry { item, location, repeat, condition } in &layout.entries {
            if condition.as_ref().is_some_and(|condition| !writer.known.holds(condition)) {
                continue;
            }
            if let Some((origin, offset)) = location {
                let (position, container) = (writer.bits.position, 0..layout.bits.unwrap_or(0));
                let located = writer.known.size(offset).and_then(|offset| origin.locate(offset, position, container));
                writer.bits.position = located.map_err(Error::new)?;
            }
            for turn in 0..repeat.as_ref().map_or(Ok(1), |(count, _)| writer.count(count))? {
                let gap = repeat.as_ref().filter(|_| turn > 0).map_or(Ok(0), |(_, gap)| writer.count(gap))?;
                writer.put(&[], gap)?;
                match item {
                    Item::Fixed(bytes, bits) => writer.put(bytes, *bits)?,
                    Item::Argument(name, sizes) => {
                        let Some((own, value)) = arguments.iter().flatten().find(|(own, _)| own.name == *name) else {
                            continue;
                        };
                        let field = writer.field(&own.value_type, sizes, value);
                        let field = field.map_err(|error| error.about(format!("argument `{name}`")))?;
                        writer.known.locals.retain(|(own, _)| own != name);
                        writer.known.locals.push((name, field));
                    }
                    Item::Parameter(id, sizes) if with_parameters => {
                        let (name, value_type) = (&self.parameters[*id].name, self.parameters[*id].value_type.as_ref());
                        let value_type = value_type.map_err(Error::clone)?;
                        let Some(value) =
                            value(name, self.parameters[*id].initial.as_deref().or(value_type.initial.as_deref()))
                        else {
                            refuse!("it holds the parameter `{name}`, which has no value: give one as for an argument")
                        };
                        let field = writer.field(value_type, sizes, &value);
                        writer.known.parameters[*id] =
                            Some(field.map_err(|error| error.about(format!("parameter `{name}`")))?);
                    }
                    Item::Parameter(..) | Item::Container(_) => {}
                }
            }
        }
        let mut bytes = writer.bits.bytes;
        bytes.resize(bytes.len().max(layout.bits.unwrap_or(0).min(MAX_BITS).div_ceil(8)), 0);
        Ok(bytes)
    }

    /// The command that a space packet is, and its arguments. Where several fit, it is the one that fixes most.
    pub fn identify(&self, packet: &[u8]) -> Option<(&Command, Arguments)> {
        let fitting =
            self.commands.iter().filter_map(|it| Some((it, self.arguments_in(it.layout.as_ref().ok()?, packet)?)));
        fitting.min_by_key(|(_, arguments)| arguments.len())
    }

    fn arguments_in<'d>(&'d self, layout: &'d Layout, bytes: &[u8]) -> Option<Arguments> {
        let (mut known, mut end) = (self.initial_values(), 0);
        let mut reader = FieldReader { bits: BitReader { bytes, position: 0 }, known: &mut known, count: 0 };
        for Entry { item, location, repeat, condition } in &layout.entries {
            if condition.as_ref().is_some_and(|condition| !reader.known.holds(condition)) {
                continue;
            }
            if let Some((origin, offset)) = location {
                let container = 0..layout.bits.unwrap_or(0);
                reader.bits.position =
                    origin.locate(reader.known.size(offset).ok()?, reader.bits.position, container).ok()?;
            }
            let (name, value_type, sizes) = match item {
                _ if repeat.is_some() => return None,
                Item::Fixed(fixed, bits) => {
                    let (start, found) = (reader.bits.position, reader.bits.take_bytes(*bits)?);
                    let mut wanted = super::bits::BitWriter::default();
                    wanted.put(&[], bits.next_multiple_of(8) - bits);
                    wanted.put(fixed, *bits);
                    end = end.max(reader.bits.position);
                    (found == wanted.bytes || start < FILLED_IN_LATER.end && start + bits > FILLED_IN_LATER.start)
                        .then_some(())?;
                    continue;
                }
                Item::Argument(name, sizes) => {
                    (name, &layout.arguments.iter().find(|it| it.name == *name)?.value_type, sizes)
                }
                Item::Parameter(id, sizes) => {
                    (&self.parameters[*id].name, self.parameters[*id].value_type.as_ref().ok()?, sizes)
                }
                Item::Container(_) => return None,
            };
            let (start, field) = (reader.bits.position, reader.field(value_type, sizes).ok()?);
            let is_as_assigned = layout.assigned.iter().all(|(path, text)| {
                let mut members = path.split('.');
                members.next() != Some(name)
                    || members.try_fold(&field, Field::member).is_some_and(|it| is_written_as(it, text))
            });
            (is_as_assigned || FILLED_IN_LATER.contains(&start)).then_some(())?;
            reader.known.locals.push((name, field));
            end = end.max(reader.bits.position);
        }
        let value = |name: &String| {
            let (_, field) = known.locals.iter().find(|(own, _)| own == name)?;
            Some((name.clone(), serde_json::to_value(&field.value).ok()?))
        };
        let is_whole = end.max(layout.bits.unwrap_or(0)).div_ceil(8) == bytes.len();
        is_whole.then(|| layout.free_arguments().filter_map(|argument| value(&argument.name)).collect())
    }
}

fn is_written_as(field: &Field, text: &str) -> bool {
    field.value.compare_with(text, super::Value::number_in(text).as_ref()).is_some_and(std::cmp::Ordering::is_eq)
}
