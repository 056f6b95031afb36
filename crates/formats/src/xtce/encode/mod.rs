//! Encodes a command and its arguments as the bytes of a packet, by its XTCE layout.
//!
//! A command may hold parameters as well as arguments, mostly in its header. The dictionary usually
//! fixes their values, and otherwise a user gives them like arguments.
//!
//! XTCE is the XML format that describes a mission's telemetry packets and commands. A *parameter*
//! is a named value in telemetry, and an *argument* is one in a command. A command's *layout* lists
//! its *entries*, which are its fields in order, and its *assignments*, which are the values that
//! the dictionary fixes. An *aggregate* is a struct. The writer keeps the values so far in `known`,
//! since later sizes and conditions may depend on them. Its `locals` are the arguments.

mod fields;

use flatsat_base::{Error, Result, refuse};
use serde_json::Value as Json;

pub(super) use self::fields::FieldWriter;
use self::fields::unquoted;
use super::bits::ByteOrder;
use super::known::KnownValues;
use super::model::{Command, Entry, Item, Layout, MAX_COMMAND_BITS, Member, ParameterId, Size};
use super::value::Field;
use super::{Arguments, Xtce};
use crate::text::shown;

impl Xtce {
    /// Gives the bytes of a command.
    ///
    /// A value in `arguments` may be JSON of the argument's type, or text as a user would type it.
    /// A name such as `window.start` sets one member of an aggregate.
    pub fn encode(&self, command: &Command, arguments: &Arguments) -> Result<Vec<u8>> {
        let layout = command.layout()?;
        let about_command = |error: Error| error.about(&command.name);
        self.check_names(layout, arguments).map_err(about_command)?;
        let writer = CommandWriter::new(self, layout, arguments, Parameters::Written);
        let mut bytes = writer.write().map_err(about_command)?.bits.bytes;
        if let Some(size_bits) = layout.size_bits {
            let size_bytes = size_bits.min(MAX_COMMAND_BITS).div_ceil(8);
            bytes.resize(bytes.len().max(size_bytes), 0);
        }
        Ok(bytes)
    }

    /// Checks that a command's arguments can be encoded. Its parameters are skipped, because their
    /// values may be known only to the ground system.
    pub(crate) fn check(&self, command: &Command, arguments: &Arguments) -> Result<()> {
        let fields = self.argument_fields(command.layout()?, arguments);
        fields.map_err(|error| error.about(&command.name))?;
        Ok(())
    }

    /// The raw and the engineering value of each argument, by name, as the command would send it.
    pub(super) fn argument_fields<'dict>(
        &'dict self,
        layout: &'dict Layout,
        arguments: &Arguments,
    ) -> Result<Vec<(&'dict str, Field<'dict>)>> {
        let writer = CommandWriter::new(self, layout, arguments, Parameters::LeftOut);
        Ok(writer.write()?.known.locals)
    }

    /// Refuses a value for anything that the command does not have, or that it fixes.
    fn check_names(&self, layout: &Layout, arguments: &Arguments) -> Result<()> {
        let mut names: Vec<&str> = layout
            .free_arguments()
            .map(|argument| argument.name.as_str())
            .collect();
        for entry in &layout.entries {
            if let Item::Parameter { id, .. } = entry.item {
                names.push(&self.parameters[id].name);
            }
        }
        for path in arguments.keys() {
            if layout.assigned_value(path).is_some() {
                refuse!("the dictionary fixes `{path}`");
            }
            let name = path.split('.').next().unwrap_or_default();
            if !names.contains(&name) {
                return Err(Error::unknown("argument", &shown(path), &names));
            }
        }
        Ok(())
    }
}

/// What is done with the entries of a command that are parameters.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Parameters {
    Written,
    /// Parameters are skipped, to check the arguments alone. The later fields then move up, so the
    /// bytes are not a valid command.
    LeftOut,
}

/// The state of writing one command.
struct CommandWriter<'a, 'dict> {
    xtce: &'dict Xtce,
    layout: &'dict Layout,
    user_values: &'a Arguments,
    parameters: Parameters,
    fields: FieldWriter<'dict>,
    /// The byte order of the last argument or parameter, which a fixed value takes over if it
    /// starts in the middle of a byte.
    previous_order: ByteOrder,
}

/// An argument, and the value that it is to have.
struct ArgumentValue<'dict> {
    argument: &'dict Member,
    value: Json,
}

impl<'a, 'dict> CommandWriter<'a, 'dict> {
    fn new(
        xtce: &'dict Xtce,
        layout: &'dict Layout,
        user_values: &'a Arguments,
        parameters: Parameters,
    ) -> Self {
        Self {
            xtce,
            layout,
            user_values,
            parameters,
            fields: FieldWriter::new(KnownValues::initial(xtce)),
            previous_order: ByteOrder::BigEndian,
        }
    }

    fn write(mut self) -> Result<FieldWriter<'dict>> {
        let arguments = self.resolve_arguments()?;
        for entry in &self.layout.entries {
            self.write_entry(entry, &arguments)?;
        }
        if self.parameters == Parameters::Written
            && let Some(byte) = self.fields.bits.first_clash
        {
            refuse!("a big-endian field and a little-endian one take the same bits of byte {byte}");
        }
        Ok(self.fields)
    }

    /// Finds the value of every argument. The values of scalar arguments are added to the known
    /// values before anything is written, since a size or a condition may depend on an argument
    /// that comes later, or that is in no entry.
    fn resolve_arguments(&mut self) -> Result<Vec<ArgumentValue<'dict>>> {
        let mut resolved = Vec::new();
        let mut missing = Vec::new();
        for argument in &self.layout.arguments {
            let name = &argument.name;
            let Some(value) = self.value_of(name, argument.default_value()) else {
                missing.push(Error::new(format!("the argument `{name}` must be given")));
                continue;
            };
            if let Some(scalar) = argument.value_type.as_scalar() {
                let field = scalar.meaning.parse(&unquoted(&value));
                let field = field.map_err(|error| error.about(format!("argument `{name}`")))?;
                self.fields.known.locals.push((name, field));
            }
            resolved.push(ArgumentValue { argument, value });
        }
        Error::gather(missing)?;
        Ok(resolved)
    }

    /// The value of an argument or a parameter. The user's values override the default, and the
    /// command's assignments override both. Either may set the whole value, or single members.
    fn value_of(&self, name: &str, default: Option<&str>) -> Option<Json> {
        let from_user = self
            .user_values
            .iter()
            .map(|(path, value)| (path, value.clone()));
        let assignments = self.layout.assignments.iter();
        let assigned =
            assignments.map(|assignment| (&assignment.path, Json::from(assignment.value.as_str())));
        let mut whole = default.map(Json::from);
        for (path, value) in from_user.chain(assigned) {
            if path == name {
                whole = Some(value);
            } else if let Some(after_name) = path.strip_prefix(name)
                && let Some(member_path) = after_name.strip_prefix('.')
            {
                set_member(whole.get_or_insert(Json::Null), member_path, value);
            }
        }
        whole
    }

    fn write_entry(
        &mut self,
        entry: &'dict Entry,
        arguments: &[ArgumentValue<'dict>],
    ) -> Result<()> {
        if !self.fields.known.includes(entry) {
            return Ok(());
        }
        if let Some(location) = &entry.location {
            let container = 0..self.layout.size_bits.unwrap_or(0);
            let position = self
                .fields
                .known
                .locate(location, self.fields.bits.position, container);
            self.fields.bits.position = position.map_err(Error::new)?;
        }
        let repetitions = match &entry.repeat {
            Some(repeat) => self.fields.count(&repeat.count)?,
            None => 1,
        };
        for repetition in 0..repetitions {
            let gap_bits = match &entry.repeat {
                Some(repeat) if repetition > 0 => self.fields.count(&repeat.gap_bits)?,
                _ => 0,
            };
            self.fields.skip(gap_bits)?;
            self.write_item(&entry.item, arguments)?;
        }
        Ok(())
    }

    fn write_item(&mut self, item: &'dict Item, arguments: &[ArgumentValue<'dict>]) -> Result<()> {
        match item {
            Item::Fixed { bytes, bits } => {
                self.fields.write_fixed(bytes, *bits, self.previous_order)
            }
            Item::Argument { name, array_sizes } => {
                match arguments
                    .iter()
                    .find(|resolved| resolved.argument.name == *name)
                {
                    Some(resolved) => self.write_argument(resolved, array_sizes),
                    // An entry that names an unknown argument is refused when it is read.
                    None => Ok(()),
                }
            }
            Item::Parameter { id, array_sizes } if self.parameters == Parameters::Written => {
                self.write_parameter(*id, array_sizes)
            }
            // A parameter gets here only if parameters are left out. A container never does: when
            // the dictionary was read, each container in a command was replaced by its entries.
            Item::Parameter { .. } | Item::Container(_) => Ok(()),
        }
    }

    fn write_argument(
        &mut self,
        resolved: &ArgumentValue<'dict>,
        array_sizes: &[Size],
    ) -> Result<()> {
        let Member {
            name, value_type, ..
        } = resolved.argument;
        let field = self.fields.write(value_type, array_sizes, &resolved.value);
        let field = field.map_err(|error| error.about(format!("argument `{name}`")))?;
        self.previous_order = value_type.last_byte_order();
        // This replaces what `resolve_arguments` made known, which lacked the raw value.
        let locals = &mut self.fields.known.locals;
        locals.retain(|(local_name, _)| local_name != name);
        locals.push((name, field));
        Ok(())
    }

    fn write_parameter(&mut self, id: ParameterId, array_sizes: &[Size]) -> Result<()> {
        let parameter = &self.xtce.parameters[id];
        let name = &parameter.name;
        let value_type = parameter.value_type.as_ref().map_err(Error::clone)?;
        let Some(value) = self.value_of(name, parameter.default_value()) else {
            refuse!(
                "it holds the parameter `{name}`, which has no value: give one as for an argument"
            )
        };
        let field = self.fields.write(value_type, array_sizes, &value);
        let field = field.map_err(|error| error.about(format!("parameter `{name}`")))?;
        self.previous_order = value_type.last_byte_order();
        self.fields.known.parameters[id] = Some(field);
        Ok(())
    }
}

/// Sets the member of `whole` that a path such as `window.start` names.
fn set_member(whole: &mut Json, path: &str, value: Json) {
    let mut part = whole;
    for name in path.split('.') {
        if !part.is_object() {
            // A dictionary writes the default of an aggregate as JSON within a string.
            let members = part
                .as_str()
                .and_then(|text| serde_json::from_str(text).ok());
            *part = Json::Object(members.unwrap_or_default());
        }
        part = &mut part[name];
    }
    *part = value;
}
