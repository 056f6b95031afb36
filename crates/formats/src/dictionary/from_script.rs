//! Reads a command's definition from the map that a craft's script gives, after that map has been
//! converted to JSON:
//!
//! ```text
//! #{ help: "Opens the shutter", args: [#{ name: "ms", type: "integer", min: 1, max: 60000 }] }
//! ```
//!
//! A *repeat group* is a set of arguments that a command takes any number of times. Its type is
//! `repeat`.

use std::collections::HashSet;
use std::fmt::Display;
use std::ops::RangeInclusive;

use flatsat_base::{Error, Result, refuse};
use serde_json::{Map, Value as Json};

use super::collect_all;
use super::spec::{ArgumentSpec, ArgumentType, CommandSpec, EnumValue};
use crate::text::shown;

/// The keys that the definition of any argument may have.
const COMMON_KEYS: [&str; 3] = ["name", "type", "help"];

/// Each type of argument, with the further keys that it takes.
const TYPES: [(&str, &[&str]); 6] = [
    ("integer", &["min", "max", "unit"]),
    ("float", &["min", "max", "unit"]),
    ("enum", &["values"]),
    ("string", &["max_length"]),
    ("boolean", &[]),
    ("repeat", &["args", "min", "max"]),
];

/// What a list of arguments belongs to. A repeat group may not stand within another.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Owner {
    Command,
    RepeatGroup,
}

pub fn read_command(json: &Json) -> Result<CommandSpec> {
    let definition = Definition::new(json)?;
    definition.allow_only(&["args", "help"])?;
    let help = definition.text("help")?.unwrap_or_default();
    let arguments = read_arguments(definition, Owner::Command)?;
    Ok(CommandSpec {
        help,
        ..CommandSpec::new(Ok(arguments))
    })
}

/// Reads the `args` of a command or of a repeat group.
fn read_arguments(definition: Definition, owner: Owner) -> Result<Vec<ArgumentSpec>> {
    let Some(list) = definition.get("args", "a list", Json::as_array)? else {
        return Ok(Vec::new());
    };
    let specs = collect_all(list.iter().zip(1..).map(|(json, position)| {
        read_argument(json, owner).map_err(|error| match json["name"].as_str() {
            Some(name) => error.about(format!("argument `{}`", shown(name))),
            None => error.about(format!("argument {position}")),
        })
    }))?;
    check_distinct("argument", specs.iter().map(|spec| spec.name.as_str()))?;
    Ok(specs)
}

fn read_argument(json: &Json, owner: Owner) -> Result<ArgumentSpec> {
    let definition = Definition::new(json)?;
    let type_name = read_type_name(definition)?;
    let name = definition.text("name")?.unwrap_or_default();
    if name.is_empty() {
        refuse!("needs a `name`");
    }
    let spec = ArgumentSpec::new(&name, read_type(definition, &type_name, owner)?);
    Ok(ArgumentSpec {
        unit: definition.text("unit")?,
        help: definition.text("help")?,
        ..spec
    })
}

/// Reads an argument's `type`, and refuses any key that an argument of that type does not take.
fn read_type_name(definition: Definition) -> Result<String> {
    let type_names = TYPES.map(|(name, _)| name);
    let Some(type_name) = definition.text("type")? else {
        // Perhaps the key `type` is only misspelt. Check the keys first, as "did you mean `type`"
        // is the more helpful error.
        let mut any_keys = TYPES.map(|(_, keys)| keys).concat();
        any_keys.extend(COMMON_KEYS);
        definition.allow_only(&any_keys)?;
        refuse!("needs a `type`: {}", type_names.join(", "));
    };
    let Some((_, further_keys)) = TYPES.into_iter().find(|(name, _)| *name == type_name) else {
        return Err(Error::unknown("type", &shown(&type_name), type_names));
    };
    definition.allow_only(&[&COMMON_KEYS, further_keys].concat())?;
    Ok(type_name)
}

/// Reads the keys that are particular to a type. `type_name` is one of [`TYPES`].
fn read_type(definition: Definition, type_name: &str, owner: Owner) -> Result<ArgumentType> {
    match type_name {
        "integer" => {
            // Without bounds, an integer must still fit the 64 bits of a script's integers.
            let widest = i64::MIN.into()..=i64::MAX.into();
            definition
                .range("an integer", as_integer, widest)
                .map(ArgumentType::Integer)
        }
        "float" => definition
            .range("a number", Json::as_f64, f64::MIN..=f64::MAX)
            .map(ArgumentType::Float),
        "enum" => read_enum(definition),
        "string" => {
            let max_bytes = definition.get("max_length", "a count", as_count)?;
            Ok(ArgumentType::string(max_bytes.unwrap_or(usize::MAX)))
        }
        "boolean" => Ok(ArgumentType::Boolean(None)),
        _ => read_repeat(definition, owner),
    }
}

fn read_enum(definition: Definition) -> Result<ArgumentType> {
    let wanted = "a list of names, or a map from name to integer";
    let values = definition
        .get("values", wanted, as_enum_values)?
        .unwrap_or_default();
    if values.is_empty() {
        refuse!("an enum needs `values`");
    }
    check_distinct("value", values.iter().map(|value| value.name.as_str()))?;
    Ok(ArgumentType::Enum(values))
}

fn read_repeat(definition: Definition, owner: Owner) -> Result<ArgumentType> {
    if owner == Owner::RepeatGroup {
        refuse!("a repeat may not hold another");
    }
    let members = read_arguments(definition, Owner::RepeatGroup)?;
    if members.is_empty() {
        refuse!("a repeat needs at least one argument in `args`");
    }
    let count = definition.range("a count", as_count, 0..=usize::MAX)?;
    Ok(ArgumentType::Repeat { members, count })
}

fn check_distinct<'a>(noun: &str, names: impl Iterator<Item = &'a str>) -> Result<()> {
    let mut names_so_far = HashSet::new();
    let mut errors = Vec::new();
    for name in names {
        if !names_so_far.insert(name) {
            errors.push(Error::new(format!(
                "the {noun} `{}` is listed twice",
                shown(name)
            )));
        }
    }
    Error::gather(errors)
}

fn as_integer(json: &Json) -> Option<i128> {
    json.as_number()?.as_i128()
}

fn as_count(json: &Json) -> Option<usize> {
    json.as_u64()?.try_into().ok()
}

fn as_enum_values(json: &Json) -> Option<Vec<EnumValue>> {
    let mut values = Vec::new();
    if let Json::Object(codes) = json {
        for (name, code) in codes {
            values.push(EnumValue {
                name: name.clone(),
                code: Some(as_integer(code)?),
            });
        }
    } else {
        for name in json.as_array()? {
            values.push(EnumValue {
                name: name.as_str()?.into(),
                code: None,
            });
        }
    }
    Some(values)
}

/// The map that defines a command or an argument.
#[derive(Clone, Copy)]
struct Definition<'a> {
    entries: &'a Map<String, Json>,
}

impl<'a> Definition<'a> {
    fn new(json: &'a Json) -> Result<Self> {
        match json {
            Json::Object(entries) => Ok(Self { entries }),
            _ => refuse!("expected a map, not {}", shown(&json.to_string())),
        }
    }

    fn allow_only(self, known_keys: &[&str]) -> Result<()> {
        let unknown_keys = self
            .entries
            .keys()
            .filter(|key| !known_keys.contains(&key.as_str()));
        Error::gather(unknown_keys.map(|key| Error::unknown("key", &shown(key), known_keys)))
    }

    /// The value of a key, if the map has that key. `wanted` says in words what `convert` accepts.
    fn get<T>(
        self,
        key: &str,
        wanted: &str,
        convert: fn(&'a Json) -> Option<T>,
    ) -> Result<Option<T>> {
        let Some(json) = self.entries.get(key) else {
            return Ok(None);
        };
        match convert(json) {
            Some(value) => Ok(Some(value)),
            None => refuse!("`{key}` must be {wanted}, not {}", shown(&json.to_string())),
        }
    }

    fn text(self, key: &str) -> Result<Option<String>> {
        Ok(self.get(key, "a string", Json::as_str)?.map(String::from))
    }

    /// Reads `min` and `max`. A missing end is taken from `widest`.
    fn range<T: PartialOrd + Display + Copy>(
        self,
        wanted: &str,
        convert: fn(&Json) -> Option<T>,
        widest: RangeInclusive<T>,
    ) -> Result<RangeInclusive<T>> {
        let min = self.get("min", wanted, convert)?.unwrap_or(*widest.start());
        let max = self.get("max", wanted, convert)?.unwrap_or(*widest.end());
        if min > max {
            refuse!("`min` is {min}, which is above the `max` of {max}");
        }
        Ok(min..=max)
    }
}
