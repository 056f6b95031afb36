//! Parameters: values that a script reads and `--set` overrides.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use rhai::{Dynamic, Engine, FLOAT, INT};

use super::errors::Outcome;
use super::host::Host;
use flatsat_base::refuse;
use flatsat_base::{Error, Result};

pub struct Parameters {
    given: BTreeMap<String, String>,
    read: BTreeSet<String>,
    /// The defaults that scripts have stated, as text.
    defaults: BTreeMap<String, String>,
}

impl Parameters {
    pub fn new(given: BTreeMap<String, String>) -> Self {
        Self {
            given,
            read: BTreeSet::new(),
            defaults: BTreeMap::new(),
        }
    }

    pub fn given(&self) -> &BTreeMap<String, String> {
        &self.given
    }

    /// Takes on those with which a restored craft was built.
    pub fn add(&mut self, saved: BTreeMap<String, String>) {
        self.read.extend(
            saved
                .iter()
                .filter(|(name, value)| self.given.get(*name).is_none_or(|own| own == *value))
                .map(|(name, _)| name.clone()),
        );
        self.given = saved
            .into_iter()
            .chain(std::mem::take(&mut self.given))
            .collect();
    }

    /// The first that has been read, and that has another value in a craft which was given `others`.
    pub fn differing(&self, others: &BTreeMap<String, String>) -> Option<&String> {
        let value = |given: &BTreeMap<String, String>, name: &String| {
            given
                .get(name)
                .or(self.defaults.get(name))
                .map(|text| text.trim().to_ascii_lowercase())
        };
        self.read
            .iter()
            .find(|name| value(&self.given, name) != value(others, name))
    }

    fn take(&mut self, name: &str) -> Option<String> {
        self.read.insert(name.into());
        self.given.get(name).cloned()
    }

    fn required(&mut self, name: &str) -> Result<String> {
        self.take(name).ok_or_else(|| {
            Error::new(format!(
                "the parameter `{name}` must be given: add `--set {name}=VALUE`"
            ))
        })
    }

    pub fn check_all_read(&self) -> Result<()> {
        let unread = self.given.keys().filter(|name| !self.read.contains(*name));
        Error::gather(
            unread.map(|name| Error::unknown("parameter", name, &self.read).about("--set")),
        )
    }
}

pub fn register(engine: &mut Engine, host: &Arc<Host>) {
    let own = host.clone();
    engine.register_fn(
        "parameter",
        move |name: &str, default: Dynamic| -> Outcome<Dynamic> {
            own.parameters
                .lock()
                .defaults
                .insert(name.into(), default.to_string());
            let Some(text) = own.parameters.lock().take(name) else {
                return Ok(default);
            };
            Ok(
                parse_like(&default, &text)
                    .map_err(|error| error.about(format!("--set {name}")))?,
            )
        },
    );
    let own = host.clone();
    engine.register_fn("parameter", move |name: &str| -> Outcome<String> {
        Ok(own.parameters.lock().required(name)?)
    });
    // A path typed on the command line starts from the working folder, not from the script's.
    let own = host.clone();
    engine.register_fn("path_parameter", move |name: &str| -> Outcome<String> {
        let path = std::path::absolute(own.parameters.lock().required(name)?);
        Ok(path
            .map_err(|cause| Error::new(format!("--set {name}: {cause}")))?
            .to_string_lossy()
            .into())
    });
}

/// Reads `text` as a value of the default's type.
fn parse_like(default: &Dynamic, text: &str) -> Result<Dynamic> {
    let lower = text.trim().to_ascii_lowercase();
    let (parsed, expected) = if default.is_bool() {
        (
            lower.parse::<bool>().ok().map(Dynamic::from),
            "true or false",
        )
    } else if default.is_int() {
        (
            flatsat_kernel::whole_number::<INT>(&lower).map(Dynamic::from),
            "a whole number",
        )
    } else if default.is_float() {
        (
            lower
                .parse::<FLOAT>()
                .ok()
                .filter(|number| number.is_finite())
                .map(Dynamic::from),
            "a number",
        )
    } else {
        return Ok(text.into());
    };
    let Some(value) = parsed else {
        refuse!("`{text}` is not {expected}")
    };
    Ok(value)
}
