//! From a command and its arguments to bytes.

use serde_json::{Map, Value as Json};

use super::Xtce;
use super::encode::{FieldWriter, MAX_BITS};
use super::model::{Command, Entry, Item, Layout, Shape};
use super::value::Known;
use crate::text::shown;
use flatsat_base::refuse;
use flatsat_base::{Error, Result};

pub type Arguments = Map<String, Json>;

/// The value at `name`, with any of its members that are given as `name.member`.
fn gathered<'a>(name: &str, values: impl Iterator<Item = (&'a str, Json)>) -> Option<Json> {
    let mut whole = None;
    for (path, value) in values {
        let Some(members) = path
            .strip_prefix(name)
            .filter(|rest| rest.is_empty() || rest.starts_with('.'))
        else {
            continue;
        };
        let part =
            members
                .split('.')
                .skip(1)
                .fold(whole.get_or_insert(Json::Null), |part, member| {
                    let written = part
                        .as_str()
                        .and_then(|text| serde_json::from_str(text).ok());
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
            let value_type = parameter
                .value_type
                .as_ref()
                .ok()
                .filter(|_| parameter.is_consulted)?;
            let Shape::Scalar(_, meaning) = &value_type.shape else {
                return None;
            };
            meaning
                .read(parameter.initial.as_ref().or(value_type.initial.as_ref())?)
                .ok()
        });
        Known {
            parameters: initial.collect(),
            locals: Vec::new(),
        }
    }

    /// A parameter that the command holds is given like an argument, unless the dictionary has its value.
    pub fn encode(&self, command: &Command, given: &Arguments) -> Result<Vec<u8>> {
        let layout = command.layout.as_ref().map_err(Error::clone)?;
        let parameters = layout.entries.iter().filter_map(|entry| match entry.item {
            Item::Parameter(id, _) => Some(&self.parameters[id].name),
            _ => None,
        });
        let names = Vec::from_iter(
            layout
                .free_arguments()
                .map(|argument| &argument.name)
                .chain(parameters),
        );
        for name in given.keys() {
            if layout.assignment(name).is_some() {
                refuse!("{}: the dictionary fixes `{name}`", command.name);
            }
            if !names.iter().any(|own| name.split('.').next() == Some(own)) {
                return Err(Error::unknown("argument", &shown(name), &names).about(&command.name));
            }
        }
        let mut bytes = self
            .write(layout, given, true)
            .map_err(|error| error.about(&command.name))?
            .bits
            .bytes;
        bytes.resize(
            bytes
                .len()
                .max(layout.bits.unwrap_or(0).min(MAX_BITS).div_ceil(8)),
            0,
        );
        Ok(bytes)
    }

    /// Judges the arguments alone, for a command whose parameters only a ground system has values for.
    pub fn check(&self, command: &Command, given: &Arguments) -> Result<()> {
        let layout = command.layout.as_ref().map_err(Error::clone)?;
        self.write(layout, given, false)
            .map(drop)
            .map_err(|error| error.about(&command.name))
    }

    pub(super) fn write<'d>(
        &'d self,
        layout: &'d Layout,
        given: &Arguments,
        with_parameters: bool,
    ) -> Result<FieldWriter<'d>> {
        let value = |name: &str, default: Option<&str>| {
            let assigned = layout
                .assigned
                .iter()
                .map(|(path, text)| (&**path, Json::from(&**text)));
            let given = given.iter().map(|(path, value)| (&**path, value.clone()));
            gathered(
                name,
                default
                    .map(|text| (name, text.into()))
                    .into_iter()
                    .chain(given)
                    .chain(assigned),
            )
        };
        let mut writer = FieldWriter::default();
        writer.known = self.initial_values();
        // A size or a condition may depend on an argument that comes later, or that is in no entry.
        let mut arguments = Vec::new();
        for argument in &layout.arguments {
            let value = value(&argument.name, argument.default());
            if let (Shape::Scalar(_, meaning), Some(value)) = (&argument.value_type.shape, &value) {
                let field = meaning.read(
                    &value
                        .as_str()
                        .map_or_else(|| value.to_string(), str::to_owned),
                );
                writer.known.locals.push((
                    &argument.name,
                    field.map_err(|error| error.about(format!("argument `{}`", argument.name)))?,
                ));
            }
            arguments.push(value.map(|value| (argument, value)).ok_or(&argument.name));
        }
        let missing = arguments.iter().filter_map(|it| it.as_ref().err());
        Error::gather(
            missing.map(|name| Error::new(format!("the argument `{name}` must be given"))),
        )?;
        let mut follows_little_endian = false;
        for Entry {
            item,
            location,
            repeat,
            condition,
        } in &layout.entries
        {
            if condition
                .as_ref()
                .is_some_and(|condition| !writer.known.holds(condition))
            {
                continue;
            }
            if let Some((origin, offset)) = location {
                let (position, container) = (writer.bits.position, 0..layout.bits.unwrap_or(0));
                let located = writer
                    .known
                    .size(offset)
                    .and_then(|offset| origin.locate(offset, position, container));
                writer.bits.position = located.map_err(Error::new)?;
            }
            for turn in 0..repeat
                .as_ref()
                .map_or(Ok(1), |(count, _)| writer.count(count))?
            {
                let gap = repeat
                    .as_ref()
                    .filter(|_| turn > 0)
                    .map_or(Ok(0), |(_, gap)| writer.count(gap))?;
                writer.skip(gap)?;
                match item {
                    Item::Fixed(bytes, bits) => {
                        writer.put_fixed(bytes, *bits, follows_little_endian)?
                    }
                    Item::Argument(name, sizes) => {
                        let Some((own, value)) = arguments
                            .iter()
                            .flatten()
                            .find(|(own, _)| own.name == *name)
                        else {
                            continue;
                        };
                        let field = writer.field(&own.value_type, sizes, value);
                        let field =
                            field.map_err(|error| error.about(format!("argument `{name}`")))?;
                        follows_little_endian = own.value_type.ends_little_endian();
                        writer.known.locals.retain(|(own, _)| own != name);
                        writer.known.locals.push((name, field));
                    }
                    Item::Parameter(id, sizes) if with_parameters => {
                        let (name, value_type) = (
                            &self.parameters[*id].name,
                            self.parameters[*id].value_type.as_ref(),
                        );
                        let value_type = value_type.map_err(Error::clone)?;
                        let Some(value) = value(
                            name,
                            self.parameters[*id]
                                .initial
                                .as_deref()
                                .or(value_type.initial.as_deref()),
                        ) else {
                            refuse!(
                                "it holds the parameter `{name}`, which has no value: give one as for an argument"
                            )
                        };
                        let field = writer.field(value_type, sizes, &value);
                        follows_little_endian = value_type.ends_little_endian();
                        writer.known.parameters[*id] = Some(
                            field.map_err(|error| error.about(format!("parameter `{name}`")))?,
                        );
                    }
                    Item::Parameter(..) | Item::Container(_) => {}
                }
            }
        }
        // Without its parameters, the fields of a command are not in their places.
        if with_parameters && let Some(byte) = writer.bits.clash {
            refuse!("a big-endian field and a little-endian one take the same bits of byte {byte}");
        }
        Ok(writer)
    }
}
