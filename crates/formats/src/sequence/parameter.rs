//! The parameters of a sequence, and the values that another gives them.

use serde_json::Value as Json;

use super::{Argument, VARIABLE_TYPES};
use crate::text::shown;
use flatsat_base::refuse;
use flatsat_base::{Error, Result};

#[derive(Debug, Default)]
pub struct Parameter {
    pub name: String,
    /// One of [`super::VARIABLE_TYPES`], or empty for any.
    pub kind: String,
    /// As in `1...20, 40...50`.
    pub ranges: String,
    pub values: Vec<String>,
}

/// The keys of a variable in SeqJSON, which SeqN's one-line declarations have too.
const KEYS: [&str; 6] = [
    "name",
    "type",
    "enum_name",
    "sc_name",
    "allowable_ranges",
    "allowable_values",
];

/// Values as SeqN lists them in one string.
pub fn listed_values(text: &str) -> Vec<String> {
    text.split(',')
        .map(str::trim)
        .filter(|value| !value.is_empty())
        .map(Into::into)
        .collect()
}

impl Parameter {
    /// Reads a declaration's JSON object. Its ranges and values are lists, as in SeqJSON, or text, as in SeqN.
    pub fn from_json(name: String, text: &str) -> Result<Self> {
        let fields: serde_json::Map<String, Json> =
            serde_json::from_str(text).map_err(|cause| Error::new(cause.to_string()))?;
        let mut parameter = Self {
            name,
            ..Self::default()
        };
        let plain = |value: &Json| value.as_str().map_or_else(|| value.to_string(), Into::into);
        for (key, value) in &fields {
            match (key.as_str(), value) {
                ("type", Json::String(kind))
                    if VARIABLE_TYPES.contains(&&*kind.to_ascii_uppercase()) =>
                {
                    parameter.kind = kind.to_ascii_uppercase();
                }
                ("type", other) => {
                    return Err(Error::unknown(
                        "variable type",
                        &plain(other),
                        VARIABLE_TYPES,
                    ));
                }
                ("allowable_ranges", Json::Array(ranges)) => {
                    let ranges = ranges
                        .iter()
                        .map(|range| format!("{}...{}", range["min"], range["max"]));
                    parameter.ranges = Vec::from_iter(ranges).join(", ");
                }
                ("allowable_ranges", ranges) => parameter.ranges = plain(ranges),
                ("allowable_values", Json::Array(values)) => {
                    parameter.values = values.iter().map(plain).collect()
                }
                ("allowable_values", values) => parameter.values = listed_values(&plain(values)),
                (known, _) if KEYS.contains(&known) => {}
                (unknown, _) => return Err(Error::unknown("key", unknown, KEYS)),
            }
        }
        Ok(parameter)
    }

    fn ranges(&self) -> Result<Vec<[f64; 2]>> {
        let range = |text: &str| {
            let (min, max) = text.split_once("...")?;
            Some([min.trim().parse().ok()?, max.trim().parse().ok()?])
        };
        let Some(ranges) = self
            .ranges
            .split(',')
            .filter(|it| !it.trim().is_empty())
            .map(range)
            .collect()
        else {
            refuse!(
                "its ranges, `{}`, are not written as `1...20, 40...50`",
                shown(&self.ranges)
            )
        };
        Ok(ranges)
    }

    pub fn check(&self, argument: &Argument) -> Result<()> {
        let (name, value) = argument.name_and_value();
        if let Some(name) = name.filter(|&name| name != self.name) {
            refuse!("`{}` is given in its place", shown(name));
        }
        let (number, text) = match value {
            Argument::Number(number) => (number.as_f64(), None),
            Argument::Hex(number) => (Some(*number as f64), None),
            Argument::String(text) | Argument::Enum(text) => (None, Some(&**text)),
            _ => (None, None),
        };
        let is_of_its_type = match self.kind.as_str() {
            "INT" => number.is_some_and(|number| number.fract() == 0.0),
            "UINT" => number.is_some_and(|number| number.fract() == 0.0 && number >= 0.0),
            "FLOAT" => number.is_some(),
            "STRING" | "ENUM" => text.is_some(),
            _ => true,
        };
        if !is_of_its_type {
            refuse!("{} is no {}", shown(&value.to_string()), self.kind);
        }
        let ranges = self.ranges()?;
        let is_listed = self.values.iter().any(|own| {
            Some(own.as_str()) == text || number.is_some() && own.parse().ok() == number
        });
        let is_in_range = ranges
            .iter()
            .any(|&[min, max]| number.is_some_and(|number| (min..=max).contains(&number)));
        if !(is_listed || is_in_range || ranges.is_empty() && self.values.is_empty()) {
            let allowed = Vec::from_iter(
                [&self.ranges]
                    .into_iter()
                    .chain(&self.values)
                    .filter(|it| !it.is_empty())
                    .cloned(),
            );
            refuse!(
                "{} is not among {}",
                shown(&value.to_string()),
                shown(&allowed.join(", "))
            );
        }
        Ok(())
    }
}
