//! The options with which an element is made, and readers that check each one's type and range.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::ops::RangeInclusive;

use flatsat_base::time::{Nanos, Period, parse_duration};
use flatsat_base::{Error, Result, refuse};
use serde::de::DeserializeOwned;
use serde_json::{Map, Value as Json};

/// Options by name, with their defaults filled in. Every error names the option.
#[derive(Clone, Debug, Default)]
pub struct Options(Map<String, Json>);

impl Options {
    /// Checks the `given` options against the `known` names, and fills in the defaults. A known
    /// option that has no default must be given.
    pub fn complete<'a>(
        mut given: Map<String, Json>,
        known: impl IntoIterator<Item = (&'a str, Option<Json>)>,
    ) -> Result<Self> {
        let known: BTreeMap<_, _> = known.into_iter().collect();
        let unknown = given
            .keys()
            .filter(|name| !known.contains_key(name.as_str()));
        Error::gather(unknown.map(|name| Error::unknown("option", name, known.keys())))?;
        for (name, default) in known {
            if !given.contains_key(name) {
                let Some(default) = default else {
                    refuse!("the option `{name}` must be given")
                };
                given.insert(name.into(), default);
            }
        }
        Ok(Self(given))
    }

    /// All the options, as JSON.
    pub fn all(&self) -> &Map<String, Json> {
        &self.0
    }

    fn json(&self, name: &str) -> &Json {
        self.0.get(name).unwrap_or(&Json::Null)
    }

    /// Whether the option has a value other than null.
    pub fn has(&self, name: &str) -> bool {
        !self.json(name).is_null()
    }

    /// Reads an option as any type that serde can deserialize.
    pub fn get<T: DeserializeOwned>(&self, name: &str) -> Result<T> {
        T::deserialize(self.json(name))
            .map_err(|cause| Error::new(format!("option `{name}`: {cause}")))
    }

    /// Reads a whole number within `range`.
    pub fn integer<T>(&self, name: &str, range: RangeInclusive<T>) -> Result<T>
    where
        T: TryFrom<i64> + PartialOrd + Display,
    {
        let value = self.json(name);
        match value.as_i64().and_then(|number| T::try_from(number).ok()) {
            Some(number) if range.contains(&number) => Ok(number),
            _ => {
                let (min, max) = range.into_inner();
                refuse!("option `{name}` must be a whole number from {min} to {max}, not {value}")
            }
        }
    }

    /// Reads a number within `range`.
    pub fn real(&self, name: &str, range: RangeInclusive<f64>) -> Result<f64> {
        let number = self.get(name)?;
        if !range.contains(&number) {
            let (min, max) = range.into_inner();
            refuse!("option `{name}` must be from {min} to {max}, not {number}");
        }
        Ok(number)
    }

    /// Reads the width of an address port that moves one byte or one word at a time: 8 or 16 bits.
    pub fn width(&self, name: &str) -> Result<u8> {
        match self.json(name).as_u64() {
            Some(width @ (8 | 16)) => Ok(width as u8),
            _ => refuse!("option `{name}` must be 8 or 16"),
        }
    }

    /// Reads the width of any address port: 8, 16 or 32 bits.
    pub fn any_width(&self, name: &str) -> Result<u8> {
        match self.json(name).as_u64() {
            Some(width @ (8 | 16 | 32)) => Ok(width as u8),
            _ => refuse!("option `{name}` must be 8, 16 or 32"),
        }
    }

    /// Reads a duration such as `"20 ms"`.
    pub fn duration(&self, name: &str) -> Result<Nanos> {
        self.text_with_unit(name, parse_duration)
    }

    /// Reads a frequency such as `"15 Hz"`, or a period such as `"1/15 s"`.
    pub fn period(&self, name: &str) -> Result<Period> {
        self.text_with_unit(name, Period::parse)
    }

    fn text_with_unit<T>(&self, name: &str, parse: fn(&str) -> Result<T>) -> Result<T> {
        let Json::String(text) = self.json(name) else {
            refuse!("option `{name}` must be text with a unit, such as \"20 ms\" or \"15 Hz\"")
        };
        parse(text).map_err(|error| error.about(format!("option `{name}`")))
    }
}
