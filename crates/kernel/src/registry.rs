//! Kinds of element, and the options with which they are made.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::sync::Arc;

use serde::de::DeserializeOwned;
use serde_json::{Map, Value as Json};

use super::element::Blueprint;
use flatsat_base::refuse;
use flatsat_base::time::{Nanos, Period, parse_duration};
use flatsat_base::{Error, Result};

type Maker = Arc<dyn Fn(&Options) -> Result<Blueprint> + Send + Sync>;

/// An option that a kind takes.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct KindOption {
    pub name: String,
    pub default: Option<Json>,
    pub help: String,
}

/// A kind of element.
#[derive(Clone)]
#[non_exhaustive]
pub struct Kind {
    pub name: String,
    pub help: String,
    /// Each option's name, default (`None` where it must be given) and help.
    pub options: Vec<KindOption>,
    /// The options that name a file to read.
    pub file_options: Vec<String>,
    interfaces: Vec<Arc<dyn std::any::Any + Send + Sync>>,
    make: Maker,
}

impl Kind {
    pub fn new(
        name: impl Into<String>,
        help: impl Into<String>,
        make: impl Fn(&Options) -> Result<Blueprint> + Send + Sync + 'static,
    ) -> Self {
        Self {
            name: name.into(),
            help: help.into(),
            options: Vec::new(),
            file_options: Vec::new(),
            interfaces: Vec::new(),
            make: Arc::new(make),
        }
    }

    #[must_use]
    pub fn option(mut self, name: &str, default: impl Into<Json>, help: &str) -> Self {
        self.options.push(KindOption {
            name: name.into(),
            default: Some(default.into()),
            help: help.into(),
        });
        self
    }

    #[must_use]
    pub fn required_option(mut self, name: &str, help: &str) -> Self {
        self.options.push(KindOption {
            name: name.into(),
            default: None,
            help: help.into(),
        });
        self
    }

    /// A required option that names a file to read. A script gives it relative to itself.
    #[must_use]
    pub fn file_option(mut self, name: &str, help: &str) -> Self {
        self.file_options.push(name.into());
        self.required_option(name, help)
    }

    pub(super) fn make(&self, given: Map<String, Json>) -> Result<(Blueprint, Options)> {
        let options = Options::complete(
            given,
            self.options
                .iter()
                .map(|option| (&*option.name, option.default.clone())),
        )?;
        let mut blueprint = (self.make)(&options)?;
        blueprint
            .spec
            .interfaces
            .extend_from_slice(&self.interfaces);
        Ok((blueprint, options))
    }

    /// Attaches a value that tools find by its type, on the kind and on each of its elements.
    #[must_use]
    pub fn with_interface(mut self, interface: impl std::any::Any + Send + Sync) -> Self {
        self.interfaces.push(Arc::new(interface));
        self
    }

    /// The value of type `T` that [`Kind::with_interface`] attached, if any.
    pub fn interface<T: std::any::Any>(&self) -> Option<&T> {
        self.interfaces
            .iter()
            .find_map(|interface| interface.downcast_ref())
    }
}

/// The kinds that a machine can make.
#[derive(Clone, Default)]
pub struct Registry {
    kinds: BTreeMap<String, Kind>,
}

impl Registry {
    pub fn register(&mut self, kind: Kind) -> Result<()> {
        if self.kinds.contains_key(&kind.name) {
            refuse!("there is already a kind called `{}`", kind.name);
        }
        self.kinds.insert(kind.name.clone(), kind);
        Ok(())
    }

    /// Takes a kind away, to make room for another of its name.
    pub fn remove(&mut self, name: &str) {
        self.kinds.remove(name);
    }

    pub fn kinds(&self) -> impl Iterator<Item = &Kind> {
        self.kinds.values()
    }

    pub fn kind(&self, name: &str) -> Result<&Kind> {
        self.kinds
            .get(name)
            .ok_or_else(|| Error::unknown("kind", name, self.kinds.keys()))
    }
}

/// Options, with their defaults filled in.
#[derive(Clone, Debug, Default)]
pub struct Options(Map<String, Json>);

impl Options {
    /// Checks `given` against the names `known`, each with its default if it has one.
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

    pub fn all(&self) -> &Map<String, Json> {
        &self.0
    }

    /// Whether the option has a value other than null.
    pub fn has(&self, name: &str) -> bool {
        self.0.get(name).is_some_and(|value| !value.is_null())
    }

    pub fn get<T: DeserializeOwned>(&self, name: &str) -> Result<T> {
        T::deserialize(self.0.get(name).unwrap_or(&Json::Null))
            .map_err(|cause| Error::new(format!("option `{name}`: {cause}")))
    }

    /// A whole number within `range`.
    pub fn integer<T>(&self, name: &str, range: RangeInclusive<T>) -> Result<T>
    where
        T: TryFrom<i64> + PartialOrd + std::fmt::Display,
    {
        let value = self.0.get(name).unwrap_or(&Json::Null);
        match value.as_i64().and_then(|number| T::try_from(number).ok()) {
            Some(number) if range.contains(&number) => Ok(number),
            _ => {
                refuse!(
                    "option `{name}` must be a whole number from {} to {}, not {value}",
                    range.start(),
                    range.end()
                )
            }
        }
    }

    /// A number within `range`.
    pub fn real(&self, name: &str, range: RangeInclusive<f64>) -> Result<f64> {
        let number = self.get(name)?;
        if !range.contains(&number) {
            refuse!(
                "option `{name}` must be from {} to {}, not {number}",
                range.start(),
                range.end()
            );
        }
        Ok(number)
    }

    /// The width of an address port: 8 or 16 bits.
    pub fn width(&self, name: &str) -> Result<u8> {
        match self.0.get(name).and_then(Json::as_u64) {
            Some(width @ (8 | 16)) => Ok(width as u8),
            _ => refuse!("option `{name}` must be 8 or 16"),
        }
    }

    pub fn duration(&self, name: &str) -> Result<Nanos> {
        self.with_unit(name, parse_duration)
    }

    pub fn period(&self, name: &str) -> Result<Period> {
        self.with_unit(name, Period::parse)
    }

    fn with_unit<T>(&self, name: &str, parse: fn(&str) -> Result<T>) -> Result<T> {
        match self.0.get(name) {
            Some(Json::String(text)) => {
                parse(text).map_err(|error| error.about(format!("option `{name}`")))
            }
            _ => {
                refuse!("option `{name}` must be text with a unit, such as \"20 ms\" or \"15 Hz\"")
            }
        }
    }
}
