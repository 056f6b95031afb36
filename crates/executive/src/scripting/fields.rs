//! Reading the map of options that a Rhai script passes to one of Flatsat's functions, as in
//! `splice(a, b, #{ at: 16 })`.

use flatsat_base::time::Nanos;
use flatsat_base::{Error, Result, refuse};
use rhai::{Dynamic, FnPtr, INT, Map};

use super::convert::duration;
use super::{Callback, Origin};

/// A script's map whose keys have been checked.
///
/// Each method takes one field out. It gives `None` if the field is missing or `()`, and an error
/// that names the field if its value does not fit.
pub struct Fields {
    remaining: Map,
}

impl Fields {
    /// Refuses a map with any key that is not `known`.
    pub fn new(map: Map, known: &[&str]) -> Result<Self> {
        let unknown = map.keys().filter(|key| !known.contains(&key.as_str()));
        Error::gather(unknown.map(|key| Error::unknown("option", key, known)))?;
        Ok(Self { remaining: map })
    }

    /// A field as `convert` reads it.
    pub fn read<T>(
        &mut self,
        key: &str,
        convert: impl FnOnce(Dynamic) -> Result<T>,
    ) -> Result<Option<T>> {
        let value = self.remaining.remove(key).unwrap_or_default().flatten();
        if value.is_unit() {
            return Ok(None);
        }
        match convert(value) {
            Ok(converted) => Ok(Some(converted)),
            Err(error) => Err(error.about(format!("option `{key}`"))),
        }
    }

    /// A field of the type `T`, which an error describes as `expected`.
    pub fn get<T: 'static>(&mut self, key: &str, expected: &str) -> Result<Option<T>> {
        self.read(key, |value| cast(value, expected))
    }

    /// A field of text.
    pub fn text(&mut self, key: &str) -> Result<Option<String>> {
        self.get(key, "text")
    }

    /// A field that is true or false.
    pub fn flag(&mut self, key: &str) -> Result<Option<bool>> {
        self.get(key, "true or false")
    }

    /// A field that is a map. A missing one is empty.
    pub fn map(&mut self, key: &str) -> Result<Map> {
        Ok(self.get(key, "a map")?.unwrap_or_default())
    }

    /// A field that is a whole number in the range of `T`.
    pub fn integer<T: TryFrom<INT>>(&mut self, key: &str) -> Result<Option<T>> {
        self.read(key, |value| {
            let number: INT = cast(value, "a whole number")?;
            T::try_from(number).map_err(|_| Error::new(format!("{number} is out of range")))
        })
    }

    /// A field that is a duration.
    pub fn duration(&mut self, key: &str) -> Result<Option<Nanos>> {
        self.read(key, |value| duration(&value))
    }

    /// A field that is a function of `argument_count` arguments.
    pub fn callback(
        &mut self,
        key: &str,
        origin: &Origin,
        argument_count: usize,
    ) -> Result<Option<Callback>> {
        self.read(key, |value| {
            let function: FnPtr = cast(value, "a function")?;
            Callback::from_origin(origin.clone(), function, argument_count)
        })
    }

    /// Makes a field required: `value` is what another method has read for `key`, and `None` is an
    /// error.
    pub fn needed<T>(key: &str, value: Option<T>) -> Result<T> {
        match value {
            Some(value) => Ok(value),
            None => refuse!("the option `{key}` must be given"),
        }
    }
}

fn cast<T: 'static>(value: Dynamic, expected: &str) -> Result<T> {
    value
        .try_cast_result()
        .map_err(|found| Error::new(format!("`{found}` is not {expected}")))
}
