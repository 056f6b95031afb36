//! Reads the commands of a dictionary of F Prime, JPL's flight software framework (the FPP JSON
//! Dictionary Specification, 1.0.0).
//!
//! The structs here mirror the parts of the file that are needed. The rest of it is ignored.

use std::collections::BTreeMap;
use std::path::Path;

use flatsat_base::{Error, Result, SourceLocation, refuse};
use serde::Deserialize;

use super::spec::{ArgumentSpec, ArgumentType, CommandSpec, EnumValue, Signedness};
use super::{Dictionary, collect_all};
use crate::text::shown;

/// The most levels of types within types.
const MAX_DEPTH: usize = 32;

/// The most types in one command's arguments. A type is expanded anew at each use, so a few nested
/// definitions could otherwise fill the memory.
const MAX_TYPES: usize = 10_000;

/// The constant that gives the size of `Fw::CmdStringArg`. That buffer holds a string argument on
/// board, whatever size the argument's type has.
const STRING_LIMIT_NAME: &str = "FW_CMD_STRING_MAX_SIZE";

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct File {
    #[serde(default)]
    type_definitions: Vec<Definition>,
    #[serde(default)]
    constants: Vec<NamedValue>,
    commands: Vec<Command>,
}

/// A constant of the flight software.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct NamedValue {
    qualified_name: String,
    #[serde(default)]
    value: serde_json::Value,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Command {
    name: String,
    formal_params: Vec<Formal>,
}

/// A formal parameter of a command, which Flatsat calls an argument.
#[derive(Deserialize)]
struct Formal {
    name: String,
    #[serde(rename = "type")]
    descriptor: Descriptor,
    annotation: Option<String>,
}

/// A primitive type, or the name of a type that has a [`Definition`].
#[derive(Deserialize)]
struct Descriptor {
    name: String,
    kind: String,
    /// The bits of a number, or the bytes of a string.
    size: Option<u32>,
    #[serde(default)]
    signed: bool,
}

/// An array, an alias, an enum or a struct. Its `kind` says which of the other fields it has.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Definition {
    kind: String,
    qualified_name: String,
    size: Option<usize>,
    element_type: Option<Descriptor>,
    underlying_type: Option<Descriptor>,
    #[serde(default)]
    enumerated_constants: Vec<Constant>,
    #[serde(default)]
    members: BTreeMap<String, Member>,
}

/// One value of an enum.
#[derive(Deserialize)]
struct Constant {
    name: String,
    value: i128,
}

/// A member of a struct.
#[derive(Deserialize)]
struct Member {
    #[serde(rename = "type")]
    descriptor: Descriptor,
    /// Its position in the struct.
    index: usize,
    /// If this is given, the member is an array of so many items of its type.
    size: Option<usize>,
}

pub fn read(path: &Path, text: &str, dictionary: &mut Dictionary) -> Result<()> {
    let file: File = serde_json::from_str(text).map_err(|cause| {
        let message = format!("this is no F Prime dictionary: {cause}");
        Error::at(path, cause.line().max(1), message)
    })?;
    let definitions = file.type_definitions.iter();
    let mut converter = Converter {
        definitions: definitions
            .map(|definition| (definition.qualified_name.as_str(), definition))
            .collect(),
        max_string_bytes: max_string_bytes(path, text, &file)?,
        type_count: 0,
    };
    let mut lines = LineFinder {
        rest: text,
        line: 1,
    };
    collect_all(file.commands.iter().map(|command| {
        let location = SourceLocation {
            file: path.into(),
            line: lines.line_of_next(&command.name),
        };
        let arguments = converter
            .convert_arguments(command)
            .map_err(|error| error.or_at(&location));
        dictionary
            .add_command(&command.name, CommandSpec::new(arguments))
            .map_err(|error| error.or_at(&location))
    }))?;
    Ok(())
}

fn max_string_bytes(path: &Path, text: &str, file: &File) -> Result<usize> {
    let mut constants = file.constants.iter();
    let Some(constant) = constants.find(|constant| constant.qualified_name == STRING_LIMIT_NAME)
    else {
        return Ok(usize::MAX);
    };
    if let Some(bytes) = constant.value.as_u64()
        && let Ok(bytes) = usize::try_from(bytes)
    {
        return Ok(bytes);
    }
    let earlier_lines = text
        .lines()
        .take_while(|line| !line.contains(STRING_LIMIT_NAME))
        .count();
    let message = format!(
        "{STRING_LIMIT_NAME} must be a count, not {}",
        shown(&constant.value.to_string())
    );
    Err(Error::at(path, earlier_lines + 1, message))
}

/// Finds the line of each command in turn by searching for its name, as serde keeps no lines.
struct LineFinder<'a> {
    /// The text after the last name that was found.
    rest: &'a str,
    line: usize,
}

impl LineFinder<'_> {
    fn line_of_next(&mut self, name: &str) -> usize {
        if let Some((before, after)) = self.rest.split_once(&format!("\"{name}\"")) {
            self.line += before.matches('\n').count();
            self.rest = after;
        }
        self.line
    }
}

/// Converts F Prime's types to those of arguments. In its methods, `depth` is the number of
/// definitions in which the present type is nested.
struct Converter<'a> {
    /// The file's definitions of types, by their qualified names.
    definitions: BTreeMap<&'a str, &'a Definition>,
    max_string_bytes: usize,
    /// The number of types in the present command so far.
    type_count: usize,
}

impl Converter<'_> {
    fn convert_arguments(&mut self, command: &Command) -> Result<Vec<ArgumentSpec>> {
        self.type_count = 0;
        collect_all(
            command
                .formal_params
                .iter()
                .map(|formal| self.convert_argument(formal)),
        )
    }

    fn convert_argument(&mut self, formal: &Formal) -> Result<ArgumentSpec> {
        let mut value_type = self
            .convert_descriptor(&formal.descriptor, 0)
            .map_err(|error| error.about(format!("argument `{}`", shown(&formal.name))))?;
        // `FW_CMD_STRING_MAX_SIZE` limits only a string that is itself an argument. A string within
        // an array or a struct has its own buffer on board.
        if let ArgumentType::String { max_bytes, .. } = &mut value_type {
            *max_bytes = self.max_string_bytes.min(*max_bytes);
        }
        Ok(ArgumentSpec {
            help: formal.annotation.clone(),
            ..ArgumentSpec::new(&formal.name, value_type)
        })
    }

    fn convert_descriptor(
        &mut self,
        descriptor: &Descriptor,
        depth: usize,
    ) -> Result<ArgumentType> {
        let name = descriptor.name.as_str();
        if depth == MAX_DEPTH || self.type_count > MAX_TYPES {
            refuse!("the type `{}` holds itself, or far too much", shown(name));
        }
        self.type_count += 1;
        let signedness = if descriptor.signed {
            Signedness::Signed
        } else {
            Signedness::Unsigned
        };
        match (descriptor.kind.as_str(), descriptor.size) {
            ("integer", Some(bits)) if let Some(range) = signedness.range_of(bits) => {
                Ok(ArgumentType::Integer(range))
            }
            ("float", Some(bits @ (32 | 64))) => Ok(ArgumentType::float(bits)),
            ("bool", _) => Ok(ArgumentType::Boolean(None)),
            ("string", Some(bytes)) => Ok(ArgumentType::string(bytes as usize)),
            ("string", None) => Ok(ArgumentType::string(usize::MAX)),
            ("qualifiedIdentifier", _) => match self.definitions.get(name) {
                Some(definition) => self.convert_definition(definition, depth + 1),
                None => refuse!("there is no type `{}`", shown(name)),
            },
            _ => Err(unsupported_type(name, &descriptor.kind)),
        }
    }

    fn convert_definition(
        &mut self,
        definition: &Definition,
        depth: usize,
    ) -> Result<ArgumentType> {
        match definition.kind.as_str() {
            "array"
                if let (Some(size), Some(element)) =
                    (definition.size, &definition.element_type) =>
            {
                let item_type = self.convert_descriptor(element, depth)?;
                Ok(ArgumentType::array(item_type, size..=size))
            }
            "alias" if let Some(underlying) = &definition.underlying_type => {
                self.convert_descriptor(underlying, depth)
            }
            "enum" => {
                let constants = definition.enumerated_constants.iter();
                let values = constants.map(|constant| EnumValue {
                    name: constant.name.clone(),
                    code: Some(constant.value),
                });
                Ok(ArgumentType::Enum(values.collect()))
            }
            "struct" => self.convert_struct(definition, depth),
            kind => Err(unsupported_type(&definition.qualified_name, kind)),
        }
    }

    fn convert_struct(&mut self, definition: &Definition, depth: usize) -> Result<ArgumentType> {
        let mut members: Vec<(&String, &Member)> = definition.members.iter().collect();
        members.sort_by_key(|(_, member)| member.index);
        let mut specs = Vec::new();
        for (name, member) in members {
            let mut value_type = self.convert_descriptor(&member.descriptor, depth)?;
            if let Some(size) = member.size {
                value_type = ArgumentType::array(value_type, size..=size);
            }
            specs.push(ArgumentSpec::new(name, value_type));
        }
        Ok(ArgumentType::Struct(specs))
    }
}

fn unsupported_type(name: &str, kind: &str) -> Error {
    Error::new(format!(
        "the type `{}`, of the kind `{}`, is not supported",
        shown(name),
        shown(kind)
    ))
}
