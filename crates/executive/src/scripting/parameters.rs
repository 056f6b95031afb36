//! Parameters: named values that a script reads, and that the command-line option `--set` gives or
//! overrides.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use flatsat_base::{Error, Result, refuse};
use flatsat_kernel::whole_number;
use parking_lot::Mutex;
use rhai::{Dynamic, Engine, FLOAT, INT};

use super::{Library, throwing};

#[derive(Default)]
pub(crate) struct Parameters {
    /// The values of `--set`, and those with which any restored craft was built.
    values: BTreeMap<String, String>,
    /// The names that scripts have asked for.
    read: BTreeSet<String>,
    /// The defaults that scripts have stated, as text.
    defaults: BTreeMap<String, String>,
}

impl Parameters {
    pub fn new(values: BTreeMap<String, String>) -> Self {
        Self {
            values,
            ..Self::default()
        }
    }

    pub fn values(&self) -> &BTreeMap<String, String> {
        &self.values
    }

    /// Takes on the values with which a restored craft was built. A `--set` that differs from them
    /// keeps its value, and still has to be read by some script.
    pub fn add_saved(&mut self, saved: BTreeMap<String, String>) {
        for (name, saved_value) in saved {
            let value = self.values.entry(name.clone());
            if *value.or_insert_with(|| saved_value.clone()) == saved_value {
                self.read.insert(name);
            }
        }
    }

    /// The first parameter that has been read, and that a craft built with `other_values` would
    /// have read differently.
    pub fn first_differing(&self, other_values: &BTreeMap<String, String>) -> Option<&String> {
        let effective = |values: &BTreeMap<String, String>, name: &String| {
            let text = values.get(name).or(self.defaults.get(name))?;
            Some(text.trim().to_ascii_lowercase())
        };
        self.read
            .iter()
            .find(|name| effective(&self.values, name) != effective(other_values, name))
    }

    pub fn check_all_read(&self) -> Result<()> {
        let unread = self.values.keys().filter(|name| !self.read.contains(*name));
        Error::gather(
            unread.map(|name| Error::unknown("parameter", name, &self.read).about("--set")),
        )
    }

    fn required(&mut self, name: &str) -> Result<String> {
        self.read.insert(name.into());
        match self.values.get(name) {
            Some(text) => Ok(text.clone()),
            None => refuse!("the parameter `{name}` must be given: add `--set {name}=VALUE`"),
        }
    }

    fn with_default(&mut self, name: &str, default: Dynamic) -> Result<Dynamic> {
        self.read.insert(name.into());
        self.defaults.insert(name.into(), default.to_string());
        match self.values.get(name) {
            Some(text) => {
                parse_like(&default, text).map_err(|error| error.about(format!("--set {name}")))
            }
            None => Ok(default),
        }
    }

    /// A path typed on the command line starts from the working folder, not from the script's.
    fn required_path(&mut self, name: &str) -> Result<String> {
        match std::path::absolute(self.required(name)?) {
            Ok(path) => Ok(path.to_string_lossy().into()),
            Err(cause) => refuse!("--set {name}: {cause}"),
        }
    }
}

pub(super) fn register(engine: &mut Engine, shared_library: &Arc<Mutex<Library>>) {
    let library = shared_library.clone();
    engine.register_fn("parameter", move |name: &str, default: Dynamic| {
        throwing(|| library.lock().parameters.with_default(name, default))
    });
    let library = shared_library.clone();
    engine.register_fn("parameter", move |name: &str| {
        throwing(|| library.lock().parameters.required(name))
    });
    let library = shared_library.clone();
    engine.register_fn("path_parameter", move |name: &str| {
        throwing(|| library.lock().parameters.required_path(name))
    });
}

/// Reads `text` as a value of the default's type.
fn parse_like(default: &Dynamic, text: &str) -> Result<Dynamic> {
    let lower_case = text.trim().to_ascii_lowercase();
    if default.is_bool() {
        match lower_case.parse::<bool>() {
            Ok(flag) => Ok(flag.into()),
            Err(_) => refuse!("`{text}` is not true or false"),
        }
    } else if default.is_int() {
        match whole_number::<INT>(&lower_case) {
            Some(number) => Ok(number.into()),
            None => refuse!("`{text}` is not a whole number"),
        }
    } else if default.is_float() {
        match lower_case.parse::<FLOAT>() {
            Ok(number) if number.is_finite() => Ok(number.into()),
            _ => refuse!("`{text}` is not a number"),
        }
    } else {
        Ok(text.into())
    }
}
