//! Reads a call's arguments, which come as JSON, or as the text of a URL's query.
//!
//! A *call* is a request from the web console's page. The craft's *instant* is the simulated time
//! at which it stands, which may be in its past if the user has gone back.

use flatsat_base::time::{Nanos, parse_time, seconds};
use flatsat_base::{Result, refuse};
use serde::de::DeserializeOwned;
use serde_json::{Map, Value as Json};

pub(crate) struct Arguments {
    pub(super) by_name: Map<String, Json>,
}

impl Arguments {
    /// An argument of any type. One that may be left out is read as an `Option`.
    pub fn get<T: DeserializeOwned>(&self, name: &str) -> Result<T> {
        let value = self.by_name.get(name).unwrap_or(&Json::Null);
        let cause = match T::deserialize(value) {
            Ok(argument) => return Ok(argument),
            Err(cause) => cause,
        };
        match value {
            Json::Null => refuse!("the argument `{name}` is missing"),
            // A query has only text, so text is also tried as JSON.
            Json::String(text) if let Ok(argument) = serde_json::from_str(text) => Ok(argument),
            _ => refuse!("the argument `{name}`: {cause}"),
        }
    }

    /// A text argument. A JSON number is taken as its digits, so that an address can be either a
    /// number or a symbol.
    pub fn optional_text(&self, name: &str) -> Result<Option<String>> {
        match self.by_name.get(name) {
            Some(Json::Number(number)) => Ok(Some(number.to_string())),
            _ => self.get(name),
        }
    }

    pub fn text(&self, name: &str) -> Result<String> {
        match self.optional_text(name)? {
            Some(text) => Ok(text),
            None => refuse!("the argument `{name}` is missing"),
        }
    }

    /// An argument that is true or false, and false if it is left out.
    pub fn flag(&self, name: &str) -> Result<bool> {
        Ok(self.get::<Option<bool>>(name)?.unwrap_or(false))
    }

    pub fn count(&self, name: &str, default: usize, max: usize) -> Result<usize> {
        let count = self.get::<Option<usize>>(name)?.unwrap_or(default);
        if count > max {
            refuse!("the argument `{name}` is limited to {max}");
        }
        Ok(count)
    }

    /// A time that may be negative: a number of nanoseconds, or text with a unit.
    pub fn time(&self, name: &str) -> Result<i64> {
        self.get(name).or_else(|_| parse_time(&self.text(name)?))
    }

    /// The argument `window`: how far back from the craft's instant the call is to look.
    pub fn window(&self, default: Nanos, max: Nanos) -> Result<Nanos> {
        if !self.by_name.contains_key("window") {
            return Ok(default);
        }
        match Nanos::try_from(self.time("window")?) {
            Ok(length) if (1..=max).contains(&length) => Ok(length),
            _ => refuse!(
                "the `window` must be above zero, and at most {} s",
                seconds(max)
            ),
        }
    }
}
