//! Converts Rhai's values to and from JSON, durations and two types of the kernel. A [`Value`] is
//! what a variable of the craft holds. [`Data`] is *plain data*: any tree of values without
//! functions, in which form state is saved.

use flatsat_base::time::{DAY, ExactTime, MAX_TIME, Nanos};
use flatsat_base::{Error, Result, refuse};
use flatsat_kernel::{Data, Value};
use rhai::{Array, Dynamic, Map};
use serde_json::Value as Json;

use super::limits::check_size;

/// How deep arrays and maps may lie within one another, in options, state and captured variables.
pub const MAX_NESTING: usize = 64;

/// A variable's value as a script sees it.
pub fn from_value(value: Value) -> Dynamic {
    match value {
        Value::Integer(integer) => integer.into(),
        Value::Real(real) => real.into(),
        Value::Text(text) => text.into_owned().into(),
        Value::List(items) => items.into_iter().map(from_value).collect::<Array>().into(),
    }
}

/// A script's value as a variable holds it: a number, a flag, text, or a flat list of those.
pub fn to_value(value: &Dynamic) -> Result<Value> {
    if let Ok(bytes) = value.as_blob_ref() {
        return Ok(Value::List(bytes.iter().map(|&byte| byte.into()).collect()));
    }
    if let Ok(items) = value.as_array_ref() {
        let items = items.iter().map(to_scalar).collect::<Result<_>>()?;
        return Ok(Value::List(items));
    }
    to_scalar(value)
}

fn to_scalar(value: &Dynamic) -> Result<Value> {
    if let Ok(integer) = value.as_int() {
        return Ok(integer.into());
    }
    if let Ok(real) = value.as_float() {
        return Ok(real.into());
    }
    if let Ok(flag) = value.as_bool() {
        return Ok(flag.into());
    }
    match value.as_immutable_string_ref() {
        Ok(text) => Ok(Value::Text(text.to_string().into())),
        Err(found) => refuse!("a variable cannot hold a value of type {found}"),
    }
}

/// A script's value as plain data. Functions and the like are refused.
pub fn to_data(value: &Dynamic) -> Result<Data> {
    to_data_at_depth(value, 0, &mut 0)
}

/// `text_bytes` adds up the text so far. In a script the items of an array can share one text,
/// whereas here each gets a copy.
fn to_data_at_depth(value: &Dynamic, depth: usize, text_bytes: &mut usize) -> Result<Data> {
    if depth > MAX_NESTING {
        refuse!("a value is nested past the limit of {MAX_NESTING}");
    }
    if let Ok(array) = value.as_array_ref() {
        let mut items = Vec::with_capacity(array.len());
        for item in array.iter() {
            items.push(to_data_at_depth(item, depth + 1, text_bytes)?);
        }
        return Ok(Data::Array(items));
    }
    if let Ok(map) = value.as_map_ref() {
        let mut entries = Vec::with_capacity(map.len());
        for (key, item) in map.iter() {
            let item = to_data_at_depth(item, depth + 1, text_bytes)?;
            entries.push((key.as_str().into(), item));
        }
        return Ok(Data::Map(entries));
    }
    if let Ok(text) = value.as_immutable_string_ref() {
        *text_bytes += text.len();
        check_size(*text_bytes)?;
        return Ok(text.as_str().into());
    }
    if value.as_unit().is_ok() {
        return Ok(Data::Null);
    }
    if let Ok(flag) = value.as_bool() {
        return Ok(Data::Bool(flag));
    }
    if let Ok(integer) = value.as_int() {
        return Ok(integer.into());
    }
    if let Ok(real) = value.as_float() {
        return Ok(Data::Float(real));
    }
    match value.as_blob_ref() {
        Ok(bytes) => Ok(Data::Bytes(bytes.clone())),
        Err(found) => refuse!("a value of type {found} is not plain data"),
    }
}

/// A script's value as JSON. Functions and the like are refused.
pub fn to_json(value: &Dynamic) -> Result<Json> {
    serde_json::to_value(to_data(value)?).map_err(|cause| Error::new(cause.to_string()))
}

/// A script's map as the options of an element.
pub fn to_options(map: Map) -> Result<serde_json::Map<String, Json>> {
    let mut options = serde_json::Map::new();
    for (key, value) in map {
        let json = to_json(&value).map_err(|error| error.about(format!("`{key}`")))?;
        options.insert(key.into(), json);
    }
    Ok(options)
}

/// Anything that can be serialised, as a script's value.
pub fn from_json(value: &impl serde::Serialize) -> Result<Dynamic> {
    rhai::serde::to_dynamic(value).map_err(|cause| Error::new(cause.to_string()))
}

/// A duration: text with a unit, or a whole number of nanoseconds such as `now()` gives.
pub fn duration(value: &Dynamic) -> Result<Nanos> {
    Ok(exact_duration(value)?.nanoseconds)
}

/// Like [`duration`], without rounding it down to a nanosecond.
pub fn exact_duration(value: &Dynamic) -> Result<ExactTime> {
    if let Ok(text) = value.as_immutable_string_ref() {
        return ExactTime::parse(&text);
    }
    if let Ok(number) = value.as_int()
        && let Ok(nanoseconds @ 0..=MAX_TIME) = Nanos::try_from(number)
    {
        return Ok(nanoseconds.into());
    }
    refuse!(
        "`{value}` is not a duration from 0 to {} d: give text such as \"2 s\", or nanoseconds",
        MAX_TIME / DAY
    )
}

/// A duration in a rule or a condition. A bare number is refused, as it would count nanoseconds
/// where seconds are more likely meant.
pub fn duration_with_unit(value: &Dynamic) -> Result<Nanos> {
    if value.is_int() || value.is_float() {
        refuse!("the duration {value} has no unit: write text such as \"{value} s\"");
    }
    duration(value)
}

/// One piece of text, or a list of them, such as the paths of variables.
pub fn paths(value: Dynamic) -> Result<Vec<String>> {
    let items = match value.flatten().try_cast_result::<Array>() {
        Ok(items) => items,
        Err(single) => vec![single],
    };
    let to_text = |item: Dynamic| {
        item.into_string()
            .map_err(|found| Error::new(format!("expected text, not {found}")))
    };
    items.into_iter().map(to_text).collect()
}
