//! Rhai's values to and from the kernel's, and the checked reading of a map's fields.

use rhai::{Array, Dynamic, FnPtr, INT, Map};
use serde_json::Value as Json;

use super::callback::{Callback, Origin};
use super::host::Host;
use super::limits::fits;
use flatsat_base::refuse;
use flatsat_base::time::{DAY, MAX_TIME, Nanos, parse_duration};
use flatsat_base::{Error, Result};
use flatsat_kernel::{Data, Value};

/// Arrays and maps within one another, in options, state and captured variables.
pub const MAX_NESTING: usize = 64;

pub fn from_value(value: Value) -> Dynamic {
    match value {
        Value::Integer(integer) => integer.into(),
        Value::Real(real) => real.into(),
        Value::Text(text) => text.into_owned().into(),
        Value::List(items) => items.into_iter().map(from_value).collect::<Array>().into(),
    }
}

/// A number, a flag, text, or a flat list of those.
pub fn to_value(value: &Dynamic) -> Result<Value> {
    let scalar = |value: &Dynamic| {
        let number = value
            .as_int()
            .map(Value::from)
            .or(value.as_float().map(Value::from))
            .or(value.as_bool().map(Value::from));
        let text = || {
            value
                .as_immutable_string_ref()
                .map(|text| Value::Text(text.to_string().into()))
        };
        number
            .or_else(|_| text())
            .map_err(|found| Error::new(format!("a variable cannot hold a value of type {found}")))
    };
    if let Ok(bytes) = value.as_blob_ref() {
        return Ok(Value::List(bytes.iter().map(|&byte| byte.into()).collect()));
    }
    value.as_array_ref().map_or_else(
        |_| scalar(value),
        |items| {
            items
                .iter()
                .map(scalar)
                .collect::<Result<_>>()
                .map(Value::List)
        },
    )
}

/// Plain data, as opposed to functions and the like.
pub fn to_data(value: &Dynamic) -> Result<Data> {
    /// `size` counts the text, which an array's items may share and the result's do not.
    fn nested(value: &Dynamic, depth: usize, size: &mut usize) -> Result<Data> {
        if depth > MAX_NESTING {
            refuse!("a value is nested past the limit of {MAX_NESTING}");
        }
        if let Ok(items) = value.as_array_ref() {
            return items
                .iter()
                .map(|item| nested(item, depth + 1, size))
                .collect::<Result<_>>()
                .map(Data::Array);
        }
        if let Ok(map) = value.as_map_ref() {
            let entries = map
                .iter()
                .map(|(key, item)| Ok((key.as_str().into(), nested(item, depth + 1, size)?)));
            return entries.collect::<Result<_>>().map(Data::Map);
        }
        *size += value.as_immutable_string_ref().map_or(0, |text| text.len());
        fits(*size)?;
        let plain = (value.as_unit().map(|()| Data::Null))
            .or_else(|_| value.as_bool().map(Data::Bool))
            .or_else(|_| value.as_int().map(Data::from))
            .or_else(|_| value.as_float().map(Data::Float))
            .or_else(|_| value.as_blob_ref().map(|bytes| Data::Bytes(bytes.clone())))
            .or_else(|_| {
                value
                    .as_immutable_string_ref()
                    .map(|text| text.as_str().into())
            });
        plain.map_err(|found| Error::new(format!("a value of type {found} is not plain data")))
    }
    nested(value, 0, &mut 0)
}

pub fn to_json(value: &Dynamic) -> Result<Json> {
    serde_json::to_value(to_data(value)?).map_err(|cause| Error::new(cause.to_string()))
}

pub fn to_options(map: Map) -> Result<serde_json::Map<String, Json>> {
    map.iter()
        .map(|(key, item)| {
            Ok((
                key.to_string(),
                to_json(item).map_err(|error| error.about(format!("`{key}`")))?,
            ))
        })
        .collect()
}

pub fn from_json(value: &impl serde::Serialize) -> Result<Dynamic> {
    rhai::serde::to_dynamic(value).map_err(|cause| Error::new(cause.to_string()))
}

/// A duration: text with a unit, or a whole number of nanoseconds such as `now()` gives.
pub fn duration(value: &Dynamic) -> Result<Nanos> {
    if let Ok(text) = value.as_immutable_string_ref() {
        return parse_duration(&text);
    }
    match value.as_int().map(Nanos::try_from) {
        Ok(Ok(nanoseconds @ 0..=MAX_TIME)) => Ok(nanoseconds),
        _ => refuse!(
            "`{value}` is not a duration from 0 to {} d: give text such as \"2 s\", or nanoseconds",
            MAX_TIME / DAY
        ),
    }
}

/// A duration in a rule or a condition. A bare number would be nanoseconds, where seconds are more likely meant.
pub fn duration_with_unit(value: &Dynamic) -> Result<Nanos> {
    if value.is_int() || value.is_float() {
        refuse!("the duration {value} has no unit: write text such as \"{value} s\"");
    }
    duration(value)
}

/// One piece of text, or a list of them.
pub fn paths(value: Dynamic) -> Result<Vec<String>> {
    let items = value
        .flatten()
        .try_cast_result::<Array>()
        .unwrap_or_else(|single| vec![single]);
    let text = |item: Dynamic| {
        item.into_string()
            .map_err(|found| Error::new(format!("expected text, not {found}")))
    };
    items.into_iter().map(text).collect()
}

/// A map from a script, whose keys have been checked.
pub struct Fields(Map);

impl Fields {
    pub fn new(map: Map, known: &[&str]) -> Result<Self> {
        let unknown = map.keys().filter(|key| !known.contains(&key.as_str()));
        Error::gather(unknown.map(|key| Error::unknown("option", key, known)))?;
        Ok(Self(map))
    }

    /// The field, read by `read`, if it is there.
    pub fn read<T>(
        &mut self,
        key: &str,
        read: impl FnOnce(Dynamic) -> Result<T>,
    ) -> Result<Option<T>> {
        let value = self
            .0
            .remove(key)
            .map(Dynamic::flatten)
            .filter(|value| !value.is_unit());
        value
            .map(read)
            .transpose()
            .map_err(|error| error.about(format!("option `{key}`")))
    }

    pub fn get<T: 'static>(&mut self, key: &str, expected: &str) -> Result<Option<T>> {
        self.read(key, |value| {
            value
                .try_cast_result()
                .map_err(|other| Error::new(format!("`{other}` is not {expected}")))
        })
    }

    pub fn text(&mut self, key: &str) -> Result<Option<String>> {
        self.get(key, "text")
    }

    pub fn flag(&mut self, key: &str) -> Result<Option<bool>> {
        self.get(key, "true or false")
    }

    pub fn map(&mut self, key: &str) -> Result<Map> {
        Ok(self.get(key, "a map")?.unwrap_or_default())
    }

    pub fn integer<T: TryFrom<INT>>(&mut self, key: &str) -> Result<Option<T>> {
        let number = self.get::<INT>(key, "a whole number")?;
        let fitted = number.map(|n| {
            T::try_from(n).map_err(|_| Error::new(format!("option `{key}`: {n} is out of range")))
        });
        fitted.transpose()
    }

    pub fn duration(&mut self, key: &str) -> Result<Option<Nanos>> {
        self.read(key, |value| duration(&value))
    }

    pub fn callback(
        &mut self,
        key: &str,
        host: &Host,
        origin: &Origin,
        arguments: usize,
    ) -> Result<Option<Callback>> {
        let function = self.get::<FnPtr>(key, "a function")?;
        let callback = function
            .map(|function| Callback::from_origin(host, origin.clone(), function, arguments));
        callback
            .transpose()
            .map_err(|error| error.about(format!("option `{key}`")))
    }

    /// Insists on a field that one of the other methods has read.
    pub fn needed<T>(key: &str, value: Option<T>) -> Result<T> {
        value.ok_or_else(|| Error::new(format!("the option `{key}` must be given")))
    }
}
