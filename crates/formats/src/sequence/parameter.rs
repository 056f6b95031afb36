//! The parameters that a sequence declares, and the check of the values that it is started with.
//!
//! A *parameter* is a variable that gets its value from the step that starts the sequence. SeqN is
//! the text format of sequences, and SeqJSON is its form in JSON.

use std::ops::RangeInclusive;

use flatsat_base::{Error, Result, refuse};
use serde_json::{Map, Value as Json};

use super::Argument;
use crate::text::shown;

/// The types that a variable can be declared to have.
pub const VARIABLE_TYPES: [&str; 5] = ["INT", "UINT", "FLOAT", "STRING", "ENUM"];

/// The keys of a variable's declaration in SeqJSON. SeqN's one-line declarations have them too.
const DECLARATION_KEYS: [&str; 6] = [
    "name",
    "type",
    "enum_name",
    "sc_name",
    "allowable_ranges",
    "allowable_values",
];

/// Where a declared variable gets its value.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Scope {
    /// From the step that starts the sequence.
    Parameter,
    /// From within the sequence, which is not simulated.
    Local,
}

/// The declaration of a variable, which may be a parameter or a local variable.
#[derive(Debug, Default)]
pub struct Parameter {
    pub name: String,
    /// One of [`VARIABLE_TYPES`]. If it is empty, a value may have any type.
    pub type_name: String,
    /// The ranges as SeqN writes them: `1...20, 40...50`.
    pub allowed_ranges: String,
    pub allowed_values: Vec<String>,
}

/// Splits the values that SeqN lists in one string, with commas between them.
pub fn split_values(text: &str) -> Vec<String> {
    text.split(',')
        .map(str::trim)
        .filter(|value| !value.is_empty())
        .map(String::from)
        .collect()
}

/// Gives a variable's type in upper case, or refuses one that is not among [`VARIABLE_TYPES`].
pub fn parse_type(written: &str) -> Result<String> {
    let type_name = written.to_ascii_uppercase();
    if !VARIABLE_TYPES.contains(&type_name.as_str()) {
        return Err(Error::unknown("variable type", written, VARIABLE_TYPES));
    }
    Ok(type_name)
}

/// A JSON string without its quotes, or any other value as JSON writes it.
fn unquoted(value: &Json) -> String {
    match value {
        Json::String(text) => text.clone(),
        _ => value.to_string(),
    }
}

impl Parameter {
    /// Reads a declaration from the text of its JSON object. Its ranges and its values may be
    /// lists, as in SeqJSON, or text, as in SeqN.
    pub fn from_json(name: String, text: &str) -> Result<Self> {
        let fields: Map<String, Json> =
            serde_json::from_str(text).map_err(|cause| Error::new(cause.to_string()))?;
        let mut parameter = Self {
            name,
            ..Self::default()
        };
        for (key, value) in &fields {
            match (key.as_str(), value) {
                ("type", _) => parameter.type_name = parse_type(&unquoted(value))?,
                ("allowable_ranges", Json::Array(ranges)) => {
                    let ranges: Vec<String> = ranges
                        .iter()
                        .map(|range| format!("{}...{}", range["min"], range["max"]))
                        .collect();
                    parameter.allowed_ranges = ranges.join(", ");
                }
                ("allowable_ranges", _) => parameter.allowed_ranges = unquoted(value),
                ("allowable_values", Json::Array(values)) => {
                    parameter.allowed_values = values.iter().map(unquoted).collect();
                }
                ("allowable_values", _) => {
                    parameter.allowed_values = split_values(&unquoted(value))
                }
                (key, _) if DECLARATION_KEYS.contains(&key) => {}
                (key, _) => return Err(Error::unknown("key", key, DECLARATION_KEYS)),
            }
        }
        Ok(parameter)
    }

    /// Refuses an argument that is named for another parameter, has the wrong type, or is not among
    /// the declared ranges and values.
    pub fn check(&self, argument: &Argument) -> Result<()> {
        if let Some(name) = argument.name()
            && name != self.name
        {
            refuse!("`{}` is given in its place", shown(name));
        }
        let value = argument.value();
        if !self.has_type_of(value) {
            refuse!("{} is no {}", shown(&value.to_string()), self.type_name);
        }
        if !self.allows(value)? {
            let mut allowed = vec![self.allowed_ranges.as_str()];
            allowed.extend(self.allowed_values.iter().map(String::as_str));
            allowed.retain(|text| !text.is_empty());
            refuse!(
                "{} is not among {}",
                shown(&value.to_string()),
                shown(&allowed.join(", "))
            );
        }
        Ok(())
    }

    fn has_type_of(&self, value: &Argument) -> bool {
        let number = as_float(value);
        match self.type_name.as_str() {
            "INT" => number.is_some_and(|number| number.fract() == 0.0),
            "UINT" => number.is_some_and(|number| number.fract() == 0.0 && number >= 0.0),
            "FLOAT" => number.is_some(),
            "STRING" | "ENUM" => value.as_text().is_some(),
            _ => true,
        }
    }

    /// Whether a value is listed or in a range. A declaration that has neither allows any value.
    fn allows(&self, value: &Argument) -> Result<bool> {
        let ranges = self.parse_ranges()?;
        if ranges.is_empty() && self.allowed_values.is_empty() {
            return Ok(true);
        }
        let mut listed_values = self.allowed_values.iter();
        let Some(number) = as_float(value) else {
            return Ok(listed_values.any(|listed| value.as_text() == Some(listed)));
        };
        let is_listed = listed_values.any(|listed| listed.parse() == Ok(number));
        Ok(is_listed || ranges.iter().any(|range| range.contains(&number)))
    }

    fn parse_ranges(&self) -> Result<Vec<RangeInclusive<f64>>> {
        let mut ranges = Vec::new();
        for text in split_values(&self.allowed_ranges) {
            let Some(range) = parse_range(&text) else {
                refuse!(
                    "its ranges, `{}`, are not written as `1...20, 40...50`",
                    shown(&self.allowed_ranges)
                )
            };
            ranges.push(range);
        }
        Ok(ranges)
    }
}

fn parse_range(text: &str) -> Option<RangeInclusive<f64>> {
    let (min, max) = text.split_once("...")?;
    Some(min.trim().parse().ok()?..=max.trim().parse().ok()?)
}

fn as_float(value: &Argument) -> Option<f64> {
    value.as_number()?.as_f64()
}
