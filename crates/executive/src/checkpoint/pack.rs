//! Converts scripts' values and functions to the form in which a checkpoint stores them.
//!
//! Functions lie deep inside other data, such as a rule's condition, and serde has no way to hand a
//! context down to them. So a [`Packer`] is put in a thread-local variable while such data is
//! serialised. It collects whatever functions can share, such as scripts and captured variables, in
//! tables. A stored function refers to these by their positions.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::ops::{Range, RangeInclusive};
use std::sync::Arc;

use flatsat_base::{Result, refuse};
use flatsat_kernel::{Data, to_data};
use rhai::{Dynamic, FnPtr, GlobalRuntimeState, INT, Module, Shared};
use serde::ser::Error as _;
use serde::{Serialize, Serializer};

use super::ScriptValue;
use super::packed::{self, ClosurePosition, FunctionName, Library, Tables, Value};
use crate::scripting::convert::MAX_NESTING;
use crate::scripting::{
    Callback, Constants, ImportedScript, Origin, Script, Scripts, definition_in,
};
use crate::subscriptions::{Condition, Hit, MonitorInput};

scoped_tls_hkt::scoped_thread_local!(static PACKER: Packer);

/// Things that are told apart by their address in memory, in the order in which they were met.
struct IdentityTable<T> {
    /// For each address, the position among the items.
    positions: BTreeMap<usize, usize>,
    items: Vec<T>,
}

impl<T> Default for IdentityTable<T> {
    fn default() -> Self {
        Self {
            positions: BTreeMap::new(),
            items: Vec::new(),
        }
    }
}

impl<T> IdentityTable<T> {
    /// The position of the item at `address`, which is added if it is new.
    fn position(&mut self, address: usize, item: T) -> usize {
        *self.positions.entry(address).or_insert_with(|| {
            self.items.push(item);
            self.items.len() - 1
        })
    }
}

/// Gathers the scripts, modules and variables that the functions of one checkpoint refer to.
///
/// The tables are in cells, as packing one entry can lead to packing others.
#[derive(Default)]
pub(super) struct Packer {
    /// The simulation's scripts. Only those that a function needs go into `scripts`.
    known_scripts: Vec<Arc<Script>>,
    /// The simulation's imported modules. Only those that a function needs go into `modules`.
    known_modules: Vec<ImportedScript>,
    scripts: RefCell<IdentityTable<Arc<Script>>>,
    modules: RefCell<IdentityTable<packed::Module>>,
    constants: RefCell<IdentityTable<Constants>>,
    captured: RefCell<IdentityTable<Dynamic>>,
    /// The key is Rhai's name for a closure. The value is the index of the closure's script in
    /// `scripts`, and where in that script the closure is written.
    closures: RefCell<BTreeMap<String, (usize, ClosurePosition)>>,
    /// Each distinct set of globals, with its index in [`Tables::globals`].
    globals: RefCell<BTreeMap<packed::Globals, usize>>,
}

/// Where a captured variable lies in memory, which tells whether two closures have the same one.
/// It is `None` while the variable is being changed.
pub fn address_of(variable: &Dynamic) -> Option<usize> {
    let value = variable.read_lock::<Dynamic>()?;
    Some(std::ptr::from_ref::<Dynamic>(&value).addr())
}

impl Packer {
    pub fn new(scripts: &Scripts) -> Self {
        let library = scripts.library.lock();
        Self {
            known_scripts: library.scripts.clone(),
            known_modules: library.modules.clone(),
            ..Self::default()
        }
    }

    /// Runs `serialise`, during which functions can be serialised.
    pub fn packing<T>(&self, serialise: impl FnOnce() -> Result<T>) -> Result<T> {
        PACKER.set(self, serialise)
    }

    /// Gives the tables, and the variables whose values are in [`Tables::shared`].
    pub fn finish(self) -> Result<(Tables, Vec<Dynamic>)> {
        let mut tables = Tables::default();
        self.packing(|| self.pack_variables_and_constants(&mut tables))?;
        for script in self.scripts.into_inner().items {
            tables.scripts.push(packed::Script {
                path: script.path.clone(),
                text: script.text.clone(),
            });
        }
        tables.modules = self.modules.into_inner().items;
        let mut globals: Vec<_> = self.globals.into_inner().into_iter().collect();
        globals.sort_by_key(|(_, position)| *position);
        tables.globals = globals.into_iter().map(|(globals, _)| globals).collect();
        Ok((tables, self.captured.into_inner().items))
    }

    /// The value of a captured variable or a constant may be a closure, which leads to more of
    /// both, and perhaps back to itself. So this goes on until there are no new ones.
    fn pack_variables_and_constants(&self, tables: &mut Tables) -> Result<()> {
        loop {
            let next_variable = self
                .captured
                .borrow()
                .items
                .get(tables.shared.len())
                .cloned();
            if let Some(variable) = next_variable {
                let value = self.value(&variable.flatten_clone(), 0)?;
                tables.shared.push(to_data(&value)?);
                continue;
            }
            let packed_count = tables.constants.len();
            let Some(constants) = self.constants.borrow().items.get(packed_count).cloned() else {
                return Ok(());
            };
            let constants = constants.read().map(|all| all.clone()).unwrap_or_default();
            let entries = constants.iter().map(|(name, value)| (name.as_str(), value));
            tables.constants.push(self.named_values(entries)?);
        }
    }

    /// Packs a value that lies within `depth` lists, maps or closures.
    fn value(&self, value: &Dynamic, depth: usize) -> Result<Value> {
        if depth > MAX_NESTING {
            refuse!("a script's value is nested past the limit of {MAX_NESTING}");
        }
        if value.is_shared() {
            let Some(address) = address_of(value) else {
                refuse!("a captured variable is being changed")
            };
            let position = self.captured.borrow_mut().position(address, value.clone());
            return Ok(Value::Shared(position));
        }
        let pack_list = |items: &[Dynamic]| -> Result<Vec<Value>> {
            items
                .iter()
                .map(|item| self.value(item, depth + 1))
                .collect()
        };
        if let Ok(items) = value.as_array_ref() {
            return Ok(Value::List(pack_list(&items)?));
        }
        if let Ok(map) = value.as_map_ref() {
            let mut entries = BTreeMap::new();
            for (key, item) in map.iter() {
                entries.insert(key.to_string(), self.value(item, depth + 1)?);
            }
            return Ok(Value::Map(entries));
        }
        if let Some(function) = value.read_lock::<FnPtr>() {
            return Ok(Value::Function {
                name: self.function_name(&function)?,
                captured: pack_list(function.curry())?,
            });
        }
        if let Some(hit) = value.read_lock::<Hit>() {
            return self.value(&hit.to_map().into(), depth);
        }
        pack_simple_value(value)
    }

    /// A module's exports or a script's constants, as a [`Value::Map`].
    fn named_values<'a>(
        &self,
        values: impl Iterator<Item = (&'a str, &'a Dynamic)>,
    ) -> Result<Data> {
        let mut entries = BTreeMap::new();
        for (name, value) in values {
            let packed = self.value(value, 0);
            let packed = packed.map_err(|error| error.about(format!("`{name}`")))?;
            entries.insert(name.to_owned(), packed);
        }
        to_data(&Value::Map(entries))
    }

    fn function_name(&self, function: &FnPtr) -> Result<FunctionName> {
        let name = function.fn_name();
        if !function.is_anonymous() {
            return Ok(FunctionName::Named(name.into()));
        }
        let mut closures = self.closures.borrow_mut();
        let defines_it = |script: &&Arc<Script>| definition_in(&script.functions, name).is_some();
        if !closures.contains_key(name)
            && let Some(script) = self.known_scripts.iter().rfind(defines_it)
        {
            let script_position = self.script(script);
            for (definition, position) in packed::closures_in(&script.text) {
                closures.insert(definition.name.to_string(), (script_position, position));
            }
        }
        let Some((script, at)) = closures.get(name).cloned() else {
            refuse!("a closure has no script to be saved with")
        };
        Ok(FunctionName::Closure { script, at })
    }

    // Each of the next four methods adds an item to its table, unless the item is there already,
    // and returns its index.

    fn script(&self, script: &Arc<Script>) -> usize {
        let address = Arc::as_ptr(script).addr();
        self.scripts.borrow_mut().position(address, script.clone())
    }

    fn constants(&self, constants: &Constants) -> usize {
        let address = Arc::as_ptr(constants).addr();
        let mut table = self.constants.borrow_mut();
        table.position(address, constants.clone())
    }

    /// The modules that this module imports are added first, so they have lower indexes.
    fn module(&self, module: &Shared<Module>) -> Result<usize> {
        let address = Arc::as_ptr(module).addr();
        if let Some(&position) = self.modules.borrow().positions.get(&address) {
            return Ok(position);
        }
        let is_same = |known: &&ImportedScript| Arc::ptr_eq(&known.module, module);
        let Some(imported) = self.known_modules.iter().find(is_same) else {
            refuse!("a module has no script to be saved with")
        };
        let packed = packed::Module {
            script: self.script(&imported.script),
            imports: self.imports(module.iter_sub_modules())?,
            constants: self.constants(&imported.constants),
            exports: self.named_values(module.iter_var())?,
        };
        Ok(self.modules.borrow_mut().position(address, packed))
    }

    /// Adds a set of *globals*: the functions, imports and constants that were in reach at one
    /// point of a script.
    fn globals(&self, globals: &GlobalRuntimeState) -> Result<usize> {
        let mut libraries = Vec::new();
        for functions in &globals.lib {
            if functions.iter_script_fn_info().next().is_none() {
                continue;
            }
            let is_same = |script: &&Arc<Script>| Arc::ptr_eq(&script.functions, functions);
            libraries.push(match self.known_scripts.iter().find(is_same) {
                Some(script) => Library::Script(self.script(script)),
                None => Library::Module(self.module(functions)?),
            });
        }
        let imports = globals.scan_imports_raw();
        let constants = globals.constants.as_ref();
        let packed = packed::Globals {
            source: globals.source().map(String::from),
            libraries,
            imports: self.imports(imports.map(|(name, module)| (name.as_str(), module)))?,
            constants: constants.map(|constants| self.constants(constants)),
        };
        let mut table = self.globals.borrow_mut();
        let next_position = table.len();
        Ok(*table.entry(packed).or_insert(next_position))
    }

    fn imports<'a>(
        &self,
        imports: impl Iterator<Item = (&'a str, &'a Shared<Module>)>,
    ) -> Result<Vec<(String, usize)>> {
        imports
            .map(|(name, module)| Ok((name.into(), self.module(module)?)))
            .collect()
    }
}

/// Packs a value that has no other script's value inside.
fn pack_simple_value(value: &Dynamic) -> Result<Value> {
    Ok(if value.is_unit() {
        Value::Nothing
    } else if let Ok(flag) = value.as_bool() {
        Value::Flag(flag)
    } else if let Ok(integer) = value.as_int() {
        Value::Integer(integer)
    } else if let Ok(real) = value.as_float() {
        Value::Real(real)
    } else if let Ok(character) = value.as_char() {
        Value::Character(character)
    } else if let Ok(bytes) = value.as_blob_ref() {
        Value::Bytes(bytes.clone())
    } else if let Ok(text) = value.as_immutable_string_ref() {
        Value::Text(text.to_string())
    } else if let Some(range) = value.read_lock::<Range<INT>>() {
        Value::Range(range.start, range.end)
    } else if let Some(range) = value.read_lock::<RangeInclusive<INT>>() {
        Value::InclusiveRange(*range.start(), *range.end())
    } else if let Some(condition) = value.read_lock::<Condition>() {
        Value::Condition(condition.clone())
    } else if let Some(input) = value.read_lock::<MonitorInput>() {
        Value::Variable(input.clone())
    } else {
        let type_name = value.type_name().rsplit("::").next().unwrap_or_default();
        refuse!("a script's function can reach a value of type {type_name}, which cannot be saved")
    })
}

/// Serialises what `pack` makes with the packer in the thread-local `PACKER`.
fn serialise_packed<T: Serialize, S: Serializer>(
    serializer: S,
    pack: impl FnOnce(&Packer) -> Result<T>,
) -> Result<S::Ok, S::Error> {
    if !PACKER.is_set() {
        return Err(S::Error::custom("a function is not plain data"));
    }
    let packed = PACKER.with(pack).map_err(S::Error::custom)?;
    packed.serialize(serializer)
}

/// Serialises a script's value. It is meant for serde's attribute `serialize_with`.
pub(super) fn pack_value<S: Serializer>(value: &Dynamic, serializer: S) -> Result<S::Ok, S::Error> {
    serialise_packed(serializer, |packer| packer.value(value, 0))
}

impl Serialize for Origin {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serialise_packed(serializer, |packer| {
            Ok(packed::Origin {
                globals: packer.globals(&self.globals)?,
                location: self.location.clone(),
            })
        })
    }
}

impl Serialize for Callback {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let function = ScriptValue {
            value: self.function.clone().into(),
            origin: self.origin.clone(),
        };
        function.serialize(serializer)
    }
}
