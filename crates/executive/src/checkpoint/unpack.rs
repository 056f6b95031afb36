//! From the stored form back to scripts' values and functions. Scripts are compiled, and not run.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::sync::Arc;

use rhai::{Array, Dynamic, FnPtr, GlobalRuntimeState, ImmutableString, Map, Module, Shared};
use serde::de::Error as _;
use serde::{Deserialize, Deserializer};

use super::packed::{self, FunctionName, Library, Tables, Value};
use crate::callback::{Callback, Origin};
use crate::host::Host;
use crate::scripts::{Constants, Opening, Script};
use flatsat_base::refuse;
use flatsat_base::{Error, Result};
use flatsat_kernel::{Data, from_data};

scoped_tls_hkt::scoped_thread_local!(static UNPACKER: for<'a> &'a Unpacker<'a>);

struct Unpacker<'a> {
    host: &'a Host,
    tables: &'a Tables,
    scripts: Vec<Arc<Script>>,
    closures: Vec<BTreeMap<packed::Position, FnPtr>>,
    shared: &'a [Dynamic],
    constants: Vec<Constants>,
    /// In the order of the table, in which each comes after those that it needs.
    modules: RefCell<Vec<Shared<Module>>>,
    surroundings: RefCell<BTreeMap<usize, Arc<GlobalRuntimeState>>>,
}

fn entry<T>(table: &[T], position: usize) -> Result<&T> {
    table
        .get(position)
        .ok_or_else(|| Error::new("it names a part of a script that it does not hold"))
}

/// Runs `load`, in which functions can be deserialised. They capture the variables of `shared`, one for each in the
/// table, for which it also gives the saved values.
pub fn unpacking<T>(
    host: &Host,
    tables: &Tables,
    shared: &[Dynamic],
    load: impl FnOnce() -> Result<T>,
) -> Result<(T, Vec<Dynamic>)> {
    let compile = |script: &packed::Script| Ok(host.compile(&script.path, &script.text)?.1);
    let closures = |script: &packed::Script| {
        packed::closures_in(&script.text)
            .into_iter()
            .map(|(definition, at)| (at, definition.into()))
            .collect()
    };
    let unpacker = Unpacker {
        host,
        tables,
        scripts: tables.scripts.iter().map(compile).collect::<Result<_>>()?,
        closures: tables.scripts.iter().map(closures).collect(),
        shared,
        constants: tables
            .constants
            .iter()
            .map(|_| Constants::default())
            .collect(),
        modules: RefCell::default(),
        surroundings: RefCell::default(),
    };
    UNPACKER.set(&unpacker, || {
        for module in &tables.modules {
            let module = unpacker.module(module)?;
            unpacker.modules.borrow_mut().push(module);
        }
        for (constants, saved) in unpacker.constants.iter().zip(&tables.constants) {
            let values = unpacker
                .map(saved)?
                .into_iter()
                .map(|(name, value)| (name.into(), value));
            if let Ok(mut constants) = constants.write() {
                constants.extend(values);
            }
        }
        let values = tables
            .shared
            .iter()
            .map(|saved| unpacker.value(from_data(saved)?))
            .collect::<Result<_>>()?;
        Ok((load()?, values))
    })
}

impl Unpacker<'_> {
    fn value(&self, value: Value) -> Result<Dynamic> {
        let list = |items: Vec<Value>| {
            items
                .into_iter()
                .map(|item| self.value(item))
                .collect::<Result<Array>>()
        };
        Ok(match value {
            Value::Nothing => Dynamic::UNIT,
            Value::Flag(flag) => flag.into(),
            Value::Integer(integer) => integer.into(),
            Value::Real(real) => real.into(),
            Value::Character(character) => character.into(),
            Value::Text(text) => text.into(),
            Value::Bytes(bytes) => Dynamic::from_blob(bytes),
            Value::List(items) => Dynamic::from_array(list(items)?),
            Value::Map(entries) => {
                let entries = entries
                    .into_iter()
                    .map(|(key, item)| Ok((key.into(), self.value(item)?)));
                Dynamic::from_map(entries.collect::<Result<_>>()?)
            }
            Value::Range(start, end) => Dynamic::from(start..end),
            Value::InclusiveRange(start, end) => Dynamic::from(start..=end),
            Value::Shared(position) => entry(self.shared, position)?.clone(),
            Value::Function { name, captured } => {
                let mut function = self.function(name)?;
                function.set_curry(list(captured)?);
                function.into()
            }
            Value::Condition(condition) => Dynamic::from(condition),
            Value::Variable(input) => Dynamic::from(input),
        })
    }

    fn map(&self, saved: &Data) -> Result<Map> {
        self.value(from_data(saved)?)?
            .try_cast()
            .ok_or_else(|| Error::new("a script's constants are no map"))
    }

    fn function(&self, name: FunctionName) -> Result<FnPtr> {
        match name {
            FunctionName::Named(name) => {
                FnPtr::new(name).map_err(|cause| Error::new(cause.to_string()))
            }
            FunctionName::Closure { script, at } => match entry(&self.closures, script)?.get(&at) {
                Some(function) => Ok(function.clone()),
                None => Err(Error::at(
                    &self.scripts[script].path,
                    at.0,
                    "the closure that was saved is not here",
                )),
            },
        }
    }

    fn imports(
        &self,
        imports: &[(String, usize)],
    ) -> Result<Vec<(ImmutableString, Shared<Module>)>> {
        let modules = self.modules.borrow();
        imports
            .iter()
            .map(|(name, module)| Ok((name.into(), entry(&modules, *module)?.clone())))
            .collect()
    }

    fn module(&self, saved: &packed::Module) -> Result<Shared<Module>> {
        let (script, constants) = (
            entry(&self.scripts, saved.script)?,
            entry(&self.constants, saved.constants)?,
        );
        let opening = Opening {
            functions: Vec::new(),
            imports: self.imports(&saved.imports)?,
            constants: constants.clone(),
        };
        let global = &mut self.host.engine()?.new_global_runtime_state();
        let module = self.host.make_module(
            global,
            (script.clone(), &[]),
            opening,
            self.map(&saved.exports)?,
        );
        module.map_err(|cause| Error::new(cause.to_string()))
    }

    fn surroundings(&self, position: usize) -> Result<Arc<GlobalRuntimeState>> {
        if let Some(known) = self.surroundings.borrow().get(&position) {
            return Ok(known.clone());
        }
        let saved = entry(&self.tables.surroundings, position)?;
        let mut global = self.host.engine()?.new_global_runtime_state();
        global.source = saved.source.as_ref().map(Into::into);
        global.extend(self.imports(&saved.imports)?);
        global.constants = saved
            .constants
            .map(|constants| entry(&self.constants, constants).cloned())
            .transpose()?;
        for library in &saved.libraries {
            global.lib.push(match *library {
                Library::Script(script) => entry(&self.scripts, script)?.functions.clone(),
                Library::Module(module) => entry(&self.modules.borrow(), module)?.clone(),
            });
        }
        Ok(self
            .surroundings
            .borrow_mut()
            .entry(position)
            .or_insert(global.into())
            .clone())
    }
}

fn load<'de, S: Deserialize<'de>, T, D: Deserializer<'de>>(
    deserializer: D,
    unpack: impl FnOnce(&Unpacker, S) -> Result<T>,
) -> Result<T, D::Error> {
    let stored = S::deserialize(deserializer)?;
    let unpacked = || {
        if UNPACKER.is_set() {
            UNPACKER.with(|it| unpack(it, stored))
        } else {
            refuse!("it is a function")
        }
    };
    unpacked().map_err(D::Error::custom)
}

/// For serde's `deserialize_with`.
pub fn unpack_value<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Dynamic, D::Error> {
    load(deserializer, |unpacker, value| unpacker.value(value))
}

impl<'de> Deserialize<'de> for Origin {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        load(
            deserializer,
            |unpacker,
             packed::Origin {
                 surroundings,
                 place,
             }| {
                Ok(Self {
                    engine: unpacker.host.engine.clone(),
                    surroundings: unpacker.surroundings(surroundings)?,
                    place,
                })
            },
        )
    }
}

impl<'de> Deserialize<'de> for Callback {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let super::Handed { value, origin } = Deserialize::deserialize(deserializer)?;
        Ok(Self {
            function: value
                .try_cast()
                .ok_or_else(|| D::Error::custom("it is no function"))?,
            origin,
        })
    }
}
