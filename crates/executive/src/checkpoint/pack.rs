//! From scripts' values and functions to their stored form.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::ops::{Range, RangeInclusive};
use std::sync::Arc;

use rhai::{Dynamic, FnPtr, GlobalRuntimeState, INT, Module, Shared};
use serde::ser::Error as _;
use serde::{Serialize, Serializer};

use super::packed::{self, FunctionName, Library, Tables, Value};
use crate::callback::{Callback, Origin};
use crate::convert::MAX_NESTING;
use crate::host::Host;
use crate::monitors::{Condition, Hit, Input};
use crate::scripts::{Constants, Imported, Script, definition_in};
use flatsat_base::refuse;
use flatsat_base::{Error, Result};
use flatsat_kernel::{Data, to_data};

scoped_tls_hkt::scoped_thread_local!(static PACKER: Packer);

/// Things that are told apart by their address, in the order in which they were met.
struct Met<T> {
    positions: BTreeMap<usize, usize>,
    items: Vec<T>,
}

impl<T> Default for Met<T> {
    fn default() -> Self {
        Self {
            positions: BTreeMap::new(),
            items: Vec::new(),
        }
    }
}

impl<T: Clone> Met<T> {
    fn position(&mut self, address: usize, item: &T) -> usize {
        *self.positions.entry(address).or_insert_with(|| {
            self.items.push(item.clone());
            self.items.len() - 1
        })
    }
}

#[derive(Default)]
struct Packer {
    known_scripts: Vec<Arc<Script>>,
    known_modules: Vec<Imported>,
    scripts: RefCell<Met<Arc<Script>>>,
    constants: RefCell<Met<Constants>>,
    shared: RefCell<Met<Dynamic>>,
    closures: RefCell<BTreeMap<String, (usize, packed::Position)>>,
    modules: RefCell<Vec<(usize, packed::Module)>>,
    surroundings: RefCell<BTreeMap<packed::Surroundings, usize>>,
}

/// Runs `store`, in which functions can be serialised. Also gives their tables, and the variables in [`Tables::shared`].
pub fn packing<T>(
    host: &Host,
    store: impl FnOnce() -> Result<T>,
) -> Result<(T, Tables, Vec<Dynamic>)> {
    let scripts = host.scripts.lock();
    let packer = Packer {
        known_scripts: scripts.all.clone(),
        known_modules: scripts.imported.clone(),
        ..Packer::default()
    };
    drop(scripts);
    let mut tables = Tables::default();
    let stored = PACKER.set(&packer, || -> Result<T> {
        let stored = store()?;
        // Each may lead to more of both, and back to itself.
        loop {
            let shared = packer
                .shared
                .borrow()
                .items
                .get(tables.shared.len())
                .cloned();
            let constants = packer
                .constants
                .borrow()
                .items
                .get(tables.constants.len())
                .cloned();
            if let Some(shared) = shared {
                tables
                    .shared
                    .push(to_data(&packer.value(&shared.flatten_clone(), 0)?)?);
            } else if let Some(constants) = constants {
                let constants = constants.read().map(|all| all.clone()).unwrap_or_default();
                tables.constants.push(
                    packer.map(constants.iter().map(|(name, value)| (name.as_str(), value)))?,
                );
            } else {
                return Ok(stored);
            }
        }
    })?;
    let script = |script: Arc<Script>| packed::Script {
        path: script.path.clone(),
        text: script.text.clone(),
    };
    tables.scripts = packer
        .scripts
        .take()
        .items
        .into_iter()
        .map(script)
        .collect();
    tables.modules = packer
        .modules
        .take()
        .into_iter()
        .map(|(_, module)| module)
        .collect();
    let by_position: BTreeMap<_, _> = packer
        .surroundings
        .take()
        .into_iter()
        .map(|(it, position)| (position, it))
        .collect();
    tables.surroundings = by_position.into_values().collect();
    Ok((stored, tables, packer.shared.take().items))
}

/// Where a captured variable lies, which tells whether two closures have the same one.
pub fn address_of(shared: &Dynamic) -> Option<usize> {
    shared
        .read_lock::<Dynamic>()
        .map(|inner| std::ptr::from_ref::<Dynamic>(&inner).addr())
}

impl Packer {
    fn value(&self, value: &Dynamic, depth: usize) -> Result<Value> {
        if depth > MAX_NESTING {
            refuse!("a script's value is nested past the limit of {MAX_NESTING}");
        }
        if value.is_shared() {
            let Some(address) = address_of(value) else {
                refuse!("a captured variable is being changed")
            };
            return Ok(Value::Shared(
                self.shared.borrow_mut().position(address, value),
            ));
        }
        let list = |items: &[Dynamic]| {
            items
                .iter()
                .map(|item| self.value(item, depth + 1))
                .collect::<Result<_>>()
        };
        if let Ok(items) = value.as_array_ref() {
            return list(&items).map(Value::List);
        }
        if let Ok(map) = value.as_map_ref() {
            let entries = map
                .iter()
                .map(|(key, item)| Ok((key.to_string(), self.value(item, depth + 1)?)));
            return entries.collect::<Result<_>>().map(Value::Map);
        }
        if let Some(function) = value.read_lock::<FnPtr>() {
            return Ok(Value::Function {
                name: self.function_name(&function)?,
                captured: list(function.curry())?,
            });
        }
        if let Some(hit) = value.read_lock::<Hit>() {
            return self.value(&hit.to_map().into(), depth);
        }
        let plain = (value.as_unit().map(|()| Value::Nothing))
            .or_else(|_| value.as_bool().map(Value::Flag))
            .or_else(|_| value.as_int().map(Value::Integer))
            .or_else(|_| value.as_float().map(Value::Real))
            .or_else(|_| value.as_char().map(Value::Character))
            .or_else(|_| value.as_blob_ref().map(|bytes| Value::Bytes(bytes.clone())))
            .or_else(|_| {
                value
                    .as_immutable_string_ref()
                    .map(|text| Value::Text(text.to_string()))
            });
        plain
            .ok()
            .or_else(|| {
                value
                    .read_lock::<Range<INT>>()
                    .map(|range| Value::Range(range.start, range.end))
            })
            .or_else(|| {
                value
                    .read_lock::<RangeInclusive<INT>>()
                    .map(|it| Value::InclusiveRange(*it.start(), *it.end()))
            })
            .or_else(|| {
                value
                    .read_lock::<Condition>()
                    .map(|condition| Value::Condition(condition.clone()))
            })
            .or_else(|| {
                value
                    .read_lock::<Input>()
                    .map(|input| Value::Variable(input.clone()))
            })
            .ok_or_else(|| {
                let kind = value.type_name().rsplit("::").next().unwrap_or_default();
                Error::new(format!(
                    "a script's function can reach a value of type {kind}, which cannot be saved"
                ))
            })
    }

    fn map<'a>(&self, entries: impl Iterator<Item = (&'a str, &'a Dynamic)>) -> Result<Data> {
        let entry = |(name, value): (&str, _)| {
            Ok((
                name.to_owned(),
                self.value(value, 0)
                    .map_err(|error| error.about(format!("`{name}`")))?,
            ))
        };
        to_data(&Value::Map(entries.map(entry).collect::<Result<_>>()?))
    }

    fn function_name(&self, function: &FnPtr) -> Result<FunctionName> {
        let name = function.fn_name();
        if !function.is_anonymous() {
            return Ok(FunctionName::Named(name.into()));
        }
        let mut closures = self.closures.borrow_mut();
        if !closures.contains_key(name)
            && let Some(script) = self
                .known_scripts
                .iter()
                .rfind(|it| definition_in(&it.functions, name).is_some())
        {
            let (position, found) = (self.script(script), packed::closures_in(&script.text));
            closures.extend(
                found
                    .into_iter()
                    .map(|(definition, at)| (definition.name.to_string(), (position, at))),
            );
        }
        let Some((script, at)) = closures.get(name).cloned() else {
            refuse!("a closure has no script to be saved with")
        };
        Ok(FunctionName::Closure { script, at })
    }

    fn script(&self, script: &Arc<Script>) -> usize {
        self.scripts
            .borrow_mut()
            .position(Arc::as_ptr(script).addr(), script)
    }

    fn constants(&self, constants: &Constants) -> usize {
        self.constants
            .borrow_mut()
            .position(Arc::as_ptr(constants).addr(), constants)
    }

    fn module(&self, module: &Shared<Module>) -> Result<usize> {
        let address = Arc::as_ptr(module).addr();
        if let Some(position) = self
            .modules
            .borrow()
            .iter()
            .position(|(other, _)| *other == address)
        {
            return Ok(position);
        }
        let Some(imported) = self
            .known_modules
            .iter()
            .find(|known| Arc::ptr_eq(&known.module, module))
        else {
            refuse!("a module has no script to be saved with")
        };
        let packed = packed::Module {
            script: self.script(&imported.script),
            imports: self.imports(module.iter_sub_modules())?,
            constants: self.constants(&imported.constants),
            exports: self.map(module.iter_var())?,
        };
        let mut modules = self.modules.borrow_mut();
        modules.push((address, packed));
        Ok(modules.len() - 1)
    }

    fn imports<'a>(
        &self,
        imports: impl Iterator<Item = (&'a str, &'a Shared<Module>)>,
    ) -> Result<Vec<(String, usize)>> {
        imports
            .map(|(name, module)| Ok((name.into(), self.module(module)?)))
            .collect()
    }

    fn surroundings(&self, global: &GlobalRuntimeState) -> Result<usize> {
        let library = |functions: &Shared<Module>| match self
            .known_scripts
            .iter()
            .find(|script| Arc::ptr_eq(&script.functions, functions))
        {
            Some(script) => Ok(Library::Script(self.script(script))),
            None => self.module(functions).map(Library::Module),
        };
        let libraries = global
            .lib
            .iter()
            .filter(|functions| functions.iter_script_fn_info().next().is_some());
        let packed = packed::Surroundings {
            source: global.source().map(String::from),
            libraries: libraries.map(library).collect::<Result<_>>()?,
            imports: self.imports(
                global
                    .scan_imports_raw()
                    .map(|(name, module)| (name.as_str(), module)),
            )?,
            constants: global
                .constants
                .as_ref()
                .map(|constants| self.constants(constants)),
        };
        let mut all = self.surroundings.borrow_mut();
        let next = all.len();
        Ok(*all.entry(packed).or_insert(next))
    }
}

fn store<T: Serialize, S: Serializer>(
    serializer: S,
    pack: impl FnOnce(&Packer) -> Result<T>,
) -> Result<S::Ok, S::Error> {
    if !PACKER.is_set() {
        return Err(S::Error::custom("a function is not plain data"));
    }
    PACKER
        .with(pack)
        .map_err(S::Error::custom)?
        .serialize(serializer)
}

/// For serde's `serialize_with`.
pub fn pack_value<S: Serializer>(value: &Dynamic, serializer: S) -> Result<S::Ok, S::Error> {
    store(serializer, |packer| packer.value(value, 0))
}

impl Serialize for Origin {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        store(serializer, |packer| {
            Ok(packed::Origin {
                surroundings: packer.surroundings(&self.surroundings)?,
                place: self.place.clone(),
            })
        })
    }
}

impl Serialize for Callback {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        super::Handed {
            value: self.function.clone().into(),
            origin: self.origin.clone(),
        }
        .serialize(serializer)
    }
}
