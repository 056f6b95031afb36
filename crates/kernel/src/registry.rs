//! Kinds of element, and the registry in which a machine finds them by name.

use std::any::Any;
use std::collections::BTreeMap;
use std::sync::Arc;

use flatsat_base::{Error, Result, refuse};
use serde_json::{Map, Value as Json};

use crate::blueprint::{Blueprint, Interfaces};
use crate::options::Options;

type Constructor = Arc<dyn Fn(&Options) -> Result<Blueprint> + Send + Sync>;

/// An option that a kind of element takes.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct KindOption {
    /// The option's name.
    pub name: String,
    /// The value that it has unless one is given. `None` says that one must be given.
    pub default: Option<Json>,
    /// A line that tells users what the option does.
    pub help: String,
}

/// A kind of element, such as `ram`: its name, its options, and the function that makes one.
#[derive(Clone)]
#[non_exhaustive]
pub struct Kind {
    /// The name by which scripts create an element of this kind.
    pub name: String,
    /// A line that tells users what such an element is.
    pub help: String,
    /// The options, in the order of their declaration.
    pub options: Vec<KindOption>,
    /// The names of the options that name a file to read.
    pub file_options: Vec<String>,
    interfaces: Interfaces,
    make: Constructor,
}

impl Kind {
    /// A kind whose elements `make` builds. It is given the options, with their defaults filled in.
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
            interfaces: Interfaces::default(),
            make: Arc::new(make),
        }
    }

    /// Declares an option with a default. The default `()` makes it optional, with no value.
    #[must_use]
    pub fn option(self, name: &str, default: impl Into<Json>, help: &str) -> Self {
        self.with_option(name, Some(default.into()), help)
    }

    /// Declares an option that must be given.
    #[must_use]
    pub fn required_option(self, name: &str, help: &str) -> Self {
        self.with_option(name, None, help)
    }

    /// Declares a required option that names a file to read. A script gives the file's path
    /// relative to itself.
    #[must_use]
    pub fn file_option(mut self, name: &str, help: &str) -> Self {
        self.file_options.push(name.into());
        self.required_option(name, help)
    }

    fn with_option(mut self, name: &str, default: Option<Json>, help: &str) -> Self {
        self.options.push(KindOption {
            name: name.into(),
            default,
            help: help.into(),
        });
        self
    }

    /// Attaches a value that tools find by its type, on the kind and on each of its elements. That
    /// is how a processor describes its architecture, and a bus its protocol, although the kernel
    /// knows neither.
    #[must_use]
    pub fn with_interface(mut self, interface: impl Any + Send + Sync) -> Self {
        self.interfaces.add(interface);
        self
    }

    /// The value of type `T` that [`Kind::with_interface`] attached, if any.
    pub fn interface<T: Any>(&self) -> Option<&T> {
        self.interfaces.get()
    }

    /// Makes an element. Gives it with the complete options from which it was made.
    pub(crate) fn make(&self, given: Map<String, Json>) -> Result<(Blueprint, Options)> {
        let known = self
            .options
            .iter()
            .map(|option| (&*option.name, option.default.clone()));
        let options = Options::complete(given, known)?;
        let mut blueprint = (self.make)(&options)?;
        blueprint.spec.interfaces.add_defaults(&self.interfaces);
        // These variables switch the element off, and set its failure modes.
        blueprint.spec.add_health_variables();
        blueprint.spec.check()?;
        Ok((blueprint, options))
    }
}

/// The kinds of element that a machine can make.
#[derive(Clone, Default)]
pub struct Registry {
    kinds: BTreeMap<String, Kind>,
}

impl Registry {
    /// Adds a kind. Fails if its name is taken.
    pub fn register(&mut self, kind: Kind) -> Result<()> {
        if self.kinds.contains_key(&kind.name) {
            refuse!("there is already a kind called `{}`", kind.name);
        }
        self.kinds.insert(kind.name.clone(), kind);
        Ok(())
    }

    /// Takes a kind away, to make room for another of the same name.
    pub fn remove(&mut self, name: &str) {
        self.kinds.remove(name);
    }

    /// All the kinds, in the order of their names.
    pub fn kinds(&self) -> impl Iterator<Item = &Kind> {
        self.kinds.values()
    }

    /// The kind called `name`. The error suggests the nearest name.
    pub fn kind(&self, name: &str) -> Result<&Kind> {
        self.kinds
            .get(name)
            .ok_or_else(|| Error::unknown("kind", name, self.kinds.keys()))
    }
}
