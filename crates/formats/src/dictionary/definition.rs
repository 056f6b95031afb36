//! Reading a command's definition from the map that a script gives.

use std::collections::HashSet;
use std::fmt::Display;
use std::ops::RangeInclusive;

use serde_json::{Map, Value};

use super::{Kind, Parameter, all};
use crate::text::shown;
use flatsat_base::refuse;
use flatsat_base::{Error, Result};

type Fields = Map<String, Value>;

const COMMON_KEYS: [&str; 3] = ["name", "type", "help"];

/// Each type, with the keys that only it takes.
const TYPES: [(&str, &[&str]); 6] = [
    ("integer", &["min", "max", "unit"]),
    ("float", &["min", "max", "unit"]),
    ("enum", &["values"]),
    ("string", &["max_length"]),
    ("boolean", &[]),
    ("repeat", &["args", "min", "max"]),
];

pub fn command(definition: &Value) -> Result<Vec<Parameter>> {
    let fields = as_map(definition)?;
    only_keys(fields, &["args", "help"])?;
    text(fields, "help")?;
    parameters(fields, false)
}

fn parameters(fields: &Fields, in_repeat: bool) -> Result<Vec<Parameter>> {
    let definitions = optional(fields, "args", "a list", Value::as_array)?
        .into_iter()
        .flatten();
    let parameters = all(definitions.zip(1..).map(|(definition, position)| {
        parameter(definition, in_repeat).map_err(|error| match definition["name"].as_str() {
            Some(name) => error.about(format!("argument `{}`", shown(name))),
            None => error.about(format!("argument {position}")),
        })
    }))?;
    distinct(
        "argument",
        parameters.iter().map(|parameter| &*parameter.name),
    )?;
    Ok(parameters)
}

fn parameter(definition: &Value, in_repeat: bool) -> Result<Parameter> {
    let fields = as_map(definition)?;
    let Some(kind) = text(fields, "type")? else {
        let any_key = TYPES
            .iter()
            .flat_map(|(_, keys)| keys.iter())
            .chain(&COMMON_KEYS);
        only_keys(fields, &any_key.copied().collect::<Vec<_>>())?;
        refuse!("needs a `type`: {}", TYPES.map(|(name, _)| name).join(", "));
    };
    let Some((_, own_keys)) = TYPES.iter().find(|(name, _)| *name == kind) else {
        return Err(Error::unknown(
            "type",
            &shown(&kind),
            TYPES.map(|(name, _)| name),
        ));
    };
    only_keys(fields, &[&COMMON_KEYS, *own_keys].concat())?;
    let Some(name) = text(fields, "name")?.filter(|name| !name.is_empty()) else {
        refuse!("needs a `name`")
    };
    let kind = match &*kind {
        // Without bounds, an integer must still fit a script's.
        "integer" => Kind::Integer(range(
            fields,
            "an integer",
            integer,
            i64::MIN.into()..=i64::MAX.into(),
        )?),
        "float" => Kind::Float(range(
            fields,
            "a number",
            Value::as_f64,
            f64::MIN..=f64::MAX,
        )?),
        "enum" => Kind::Enum(enum_values(fields)?),
        "string" => Kind::String {
            max_length: optional(fields, "max_length", "a count", count)?.unwrap_or(usize::MAX),
            pattern: None,
        },
        "boolean" => Kind::Boolean(None),
        _ if in_repeat => refuse!("a repeat may not hold another"),
        _ => {
            let members = parameters(fields, true)?;
            if members.is_empty() {
                refuse!("a repeat needs at least one argument in `args`");
            }
            Kind::Repeat {
                members,
                count: range(fields, "a count", count, 0..=usize::MAX)?,
            }
        }
    };
    Ok(Parameter {
        unit: text(fields, "unit")?,
        help: text(fields, "help")?,
        ..Parameter::new(&name, kind)
    })
}

fn enum_values(fields: &Fields) -> Result<Vec<(String, Option<i128>)>> {
    let read = |values: &Value| -> Option<Vec<_>> {
        match values {
            Value::Array(names) => names
                .iter()
                .map(|name| Some((name.as_str()?.to_owned(), None)))
                .collect(),
            Value::Object(map) => map
                .iter()
                .map(|(name, code)| Some((name.clone(), Some(integer(code)?))))
                .collect(),
            _ => None,
        }
    };
    let values = optional(
        fields,
        "values",
        "a list of names, or a map from name to integer",
        read,
    )?;
    let Some(values) = values.filter(|values| !values.is_empty()) else {
        refuse!("an enum needs `values`")
    };
    distinct("value", values.iter().map(|(name, _)| &**name))?;
    Ok(values)
}

fn range<T: PartialOrd + Display + Copy>(
    fields: &Fields,
    wanted: &str,
    read: fn(&Value) -> Option<T>,
    widest: RangeInclusive<T>,
) -> Result<RangeInclusive<T>> {
    let min = optional(fields, "min", wanted, read)?.unwrap_or(*widest.start());
    let max = optional(fields, "max", wanted, read)?.unwrap_or(*widest.end());
    if min > max {
        refuse!("`min` is {min}, which is above the `max` of {max}");
    }
    Ok(min..=max)
}

fn integer(value: &Value) -> Option<i128> {
    value.as_number()?.as_i128()
}

fn count(value: &Value) -> Option<usize> {
    value.as_u64()?.try_into().ok()
}

fn text(fields: &Fields, key: &str) -> Result<Option<String>> {
    optional(fields, key, "a string", |value| {
        value.as_str().map(str::to_owned)
    })
}

fn optional<'a, T>(
    fields: &'a Fields,
    key: &str,
    wanted: &str,
    read: impl Fn(&'a Value) -> Option<T>,
) -> Result<Option<T>> {
    let wrong = |value: &Value| {
        Error::new(format!(
            "`{key}` must be {wanted}, not {}",
            shown(&value.to_string())
        ))
    };
    fields
        .get(key)
        .map(|value| read(value).ok_or_else(|| wrong(value)))
        .transpose()
}

fn as_map(definition: &Value) -> Result<&Fields> {
    definition.as_object().ok_or_else(|| {
        Error::new(format!(
            "expected a map, not {}",
            shown(&definition.to_string())
        ))
    })
}

fn only_keys(fields: &Fields, known: &[&str]) -> Result<()> {
    let unknown = fields.keys().filter(|key| !known.contains(&key.as_str()));
    Error::gather(unknown.map(|key| Error::unknown("key", &shown(key), known)))
}

fn distinct<'a>(what: &str, names: impl Iterator<Item = &'a str>) -> Result<()> {
    let mut seen = HashSet::new();
    let repeated = names.filter(|&name| !seen.insert(name));
    Error::gather(
        repeated.map(|name| Error::new(format!("the {what} `{}` is listed twice", shown(name)))),
    )
}
