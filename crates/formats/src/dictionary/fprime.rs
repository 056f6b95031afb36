//! F Prime's JSON dictionaries (the FPP JSON Dictionary Specification, 1.0.0).

use std::cell::Cell;
use std::collections::BTreeMap;
use std::path::Path;

use serde::Deserialize;

use super::{Dictionary, Kind, Parameter, all, integers};
use crate::text::shown;
use flatsat_base::refuse;
use flatsat_base::{Error, Result, SourceLocation};

/// Levels of types within types, and the types that one command may come to.
const MAX_DEPTH: usize = 32;
const MAX_TYPES: usize = 10_000;

/// The size of `Fw::CmdStringArg`, which holds a string argument on board whatever size its type has.
const STRING_LIMIT: &str = "FW_CMD_STRING_MAX_SIZE";

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct File {
    #[serde(default)]
    type_definitions: Vec<Definition>,
    #[serde(default)]
    constants: Vec<NamedValue>,
    commands: Vec<Command>,
}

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

#[derive(Deserialize)]
struct Formal {
    name: String,
    r#type: Descriptor,
    annotation: Option<String>,
}

#[derive(Deserialize)]
struct Descriptor {
    name: String,
    kind: String,
    size: Option<u32>,
    #[serde(default)]
    signed: bool,
}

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

#[derive(Deserialize)]
struct Constant {
    name: String,
    value: i128,
}

#[derive(Deserialize)]
struct Member {
    r#type: Descriptor,
    index: usize,
    size: Option<usize>,
}

pub fn read(path: &Path, text: &str, dictionary: &mut Dictionary) -> Result<()> {
    let file: File = serde_json::from_str(text).map_err(|cause| {
        Error::at(
            path,
            cause.line().max(1),
            format!("this is no F Prime dictionary: {cause}"),
        )
    })?;
    let definitions = file
        .type_definitions
        .iter()
        .map(|it| (it.qualified_name.as_str(), it))
        .collect();
    let types = Types {
        definitions,
        count: Cell::new(0),
    };
    let string_limit = string_limit(path, text, &file)?;
    // The commands are in the file's order.
    let (mut rest, mut line) = (text, 1);
    let add = |command: &Command| {
        let (before, after) = rest
            .split_once(&format!("\"{}\"", command.name))
            .unwrap_or(("", rest));
        (rest, line) = (after, line + before.matches('\n').count());
        types.count.set(0);
        let parameter = |formal: &Formal| {
            let mut kind = types
                .kind(&formal.r#type, 0)
                .map_err(|error| error.about(format!("argument `{}`", shown(&formal.name))))?;
            // A string within an array or a struct has a buffer of its own size.
            if let Kind::String { max_length, .. } = &mut kind {
                *max_length = string_limit.min(*max_length);
            }
            Ok(Parameter {
                help: formal.annotation.clone(),
                ..Parameter::new(&formal.name, kind)
            })
        };
        let placed = |error: Error| {
            error.or_at(&SourceLocation {
                file: path.into(),
                line,
            })
        };
        dictionary
            .add(
                &command.name,
                all(command.formal_params.iter().map(parameter)).map_err(placed),
            )
            .map(drop)
            .map_err(placed)
    };
    all(file.commands.iter().map(add)).map(drop)
}

fn string_limit(path: &Path, text: &str, file: &File) -> Result<usize> {
    let Some(constant) = file
        .constants
        .iter()
        .find(|constant| constant.qualified_name == STRING_LIMIT)
    else {
        return Ok(usize::MAX);
    };
    constant
        .value
        .as_u64()
        .and_then(|size| size.try_into().ok())
        .ok_or_else(|| {
            let line = text
                .lines()
                .take_while(|line| !line.contains(STRING_LIMIT))
                .count()
                + 1;
            Error::at(
                path,
                line,
                format!(
                    "{STRING_LIMIT} must be a count, not {}",
                    shown(&constant.value.to_string())
                ),
            )
        })
}

struct Types<'a> {
    definitions: BTreeMap<&'a str, &'a Definition>,
    count: Cell<usize>,
}

fn array(item: Kind, size: usize) -> Kind {
    Kind::Array {
        item: Box::new(Parameter::new("item", item)),
        count: size..=size,
    }
}

impl Types<'_> {
    fn kind(
        &self,
        Descriptor {
            name,
            kind,
            size,
            signed,
        }: &Descriptor,
        depth: usize,
    ) -> Result<Kind> {
        if depth == MAX_DEPTH || self.count.replace(self.count.get() + 1) > MAX_TYPES {
            refuse!("the type `{}` holds itself, or far too much", shown(name));
        }
        match (kind.as_str(), *size) {
            ("integer", Some(bits)) if let Some(range) = integers(bits, *signed) => {
                Ok(Kind::Integer(range))
            }
            ("float", Some(bits @ (32 | 64))) => Ok(Kind::float(bits)),
            ("bool", _) => Ok(Kind::Boolean(None)),
            ("string", size) => Ok(Kind::String {
                max_length: size.map_or(usize::MAX, |size| size as usize),
                pattern: None,
            }),
            ("qualifiedIdentifier", _) => match self.definitions.get(name.as_str()) {
                Some(definition) => self.defined(definition, depth + 1),
                None => refuse!("there is no type `{}`", shown(name)),
            },
            _ => refuse!(
                "the type `{}`, of the kind `{}`, is not supported",
                shown(name),
                shown(kind)
            ),
        }
    }

    fn defined(&self, definition: &Definition, depth: usize) -> Result<Kind> {
        let Definition {
            kind,
            qualified_name,
            size,
            element_type,
            underlying_type,
            ..
        } = definition;
        match (
            kind.as_str(),
            size.zip(element_type.as_ref()),
            underlying_type,
        ) {
            ("array", Some((size, item)), _) => Ok(array(self.kind(item, depth)?, size)),
            ("alias", _, Some(underlying)) => self.kind(underlying, depth),
            ("enum", ..) => Ok(Kind::Enum(
                definition
                    .enumerated_constants
                    .iter()
                    .map(|it| (it.name.clone(), Some(it.value)))
                    .collect(),
            )),
            ("struct", ..) => {
                let mut members = Vec::from_iter(&definition.members);
                members.sort_by_key(|(_, member)| member.index);
                let member = |(name, member): (&String, &Member)| {
                    let kind = self.kind(&member.r#type, depth)?;
                    Ok(Parameter::new(
                        name,
                        if let Some(size) = member.size {
                            array(kind, size)
                        } else {
                            kind
                        },
                    ))
                };
                members
                    .into_iter()
                    .map(member)
                    .collect::<Result<_>>()
                    .map(Kind::Struct)
            }
            _ => refuse!(
                "the type `{}`, of the kind `{}`, is not supported",
                shown(qualified_name),
                shown(kind)
            ),
        }
    }
}
