//! Converts what a checkpoint stores back to scripts' values and functions. Scripts are compiled,
//! but not run.
//!
//! Functions lie deep inside other data, and serde has no way to hand a context down to them. So an
//! [`Unpacker`] is put in a thread-local variable while such data is deserialised. It holds what
//! the stored functions refer to by position: scripts, modules, constants and captured variables.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::sync::Arc;

use flatsat_base::{Error, Result, refuse};
use flatsat_kernel::{Data, from_data};
use rhai::{Array, Dynamic, FnPtr, GlobalRuntimeState, ImmutableString, Map, Module, Shared};
use serde::de::Error as _;
use serde::{Deserialize, Deserializer};

use super::ScriptValue;
use super::packed::{self, ClosurePosition, FunctionName, Library, Tables, Value};
use crate::scripting::{Callback, Constants, Origin, Preamble, Script, Scripts};

scoped_tls_hkt::scoped_thread_local!(static UNPACKER: for<'a> &'a Unpacker<'a>);

/// The live counterparts of a checkpoint's [`Tables`], each at the same position.
pub(super) struct Unpacker<'a> {
    engine: &'a Arc<Scripts>,
    tables: &'a Tables,
    scripts: Vec<Arc<Script>>,
    /// The closures of each script, by where they are written. It is indexed like `scripts`.
    closures: Vec<BTreeMap<ClosurePosition, FnPtr>>,
    captured: &'a [Dynamic],
    constants: Vec<Constants>,
    modules: Vec<Shared<Module>>,
    /// The entries of [`Tables::globals`] that have been needed so far, by their index there.
    globals: RefCell<BTreeMap<usize, Arc<GlobalRuntimeState>>>,
}

fn entry<T>(table: &[T], position: usize) -> Result<&T> {
    match table.get(position) {
        Some(entry) => Ok(entry),
        None => refuse!("it names a part of a script that it does not hold"),
    }
}

impl<'a> Unpacker<'a> {
    /// Compiles the scripts of `tables`, and makes their modules and constants. The closures are to
    /// capture the variables `captured`, of which there is one for each of [`Tables::shared`].
    pub fn new(
        engine: &'a Arc<Scripts>,
        tables: &'a Tables,
        captured: &'a [Dynamic],
    ) -> Result<Self> {
        let empty_constants = tables.constants.iter().map(|_| Constants::default());
        let mut unpacker = Self {
            engine,
            tables,
            scripts: Vec::new(),
            closures: Vec::new(),
            captured,
            constants: empty_constants.collect(),
            modules: Vec::new(),
            globals: RefCell::default(),
        };
        for saved in &tables.scripts {
            let (_, script) = engine.compile(&saved.path, &saved.text)?;
            unpacker.scripts.push(script);
            let mut closures = BTreeMap::new();
            for (definition, position) in packed::closures_in(&saved.text) {
                closures.insert(position, FnPtr::from(definition));
            }
            unpacker.closures.push(closures);
        }
        for saved in &tables.modules {
            let module = unpacker.unpacking(|| unpacker.module(saved))?;
            unpacker.modules.push(module);
        }
        for (constants, saved) in unpacker.constants.iter().zip(&tables.constants) {
            let values = unpacker.unpacking(|| unpacker.named_values(saved))?;
            if let Ok(mut constants) = constants.write() {
                constants.extend(values.into_iter().map(|(name, value)| (name.into(), value)));
            }
        }
        Ok(unpacker)
    }
}

impl Unpacker<'_> {
    /// Runs `deserialise`, during which functions can be deserialised.
    pub fn unpacking<T>(&self, deserialise: impl FnOnce() -> Result<T>) -> Result<T> {
        UNPACKER.set(self, deserialise)
    }

    /// The saved value of each captured variable.
    pub fn captured_values(&self) -> Result<Vec<Dynamic>> {
        let unpack = |saved| self.unpacking(|| self.value(from_data(saved)?));
        self.tables.shared.iter().map(unpack).collect()
    }

    fn value(&self, value: Value) -> Result<Dynamic> {
        Ok(match value {
            Value::Nothing => Dynamic::UNIT,
            Value::Flag(flag) => flag.into(),
            Value::Integer(integer) => integer.into(),
            Value::Real(real) => real.into(),
            Value::Character(character) => character.into(),
            Value::Text(text) => text.into(),
            Value::Bytes(bytes) => Dynamic::from_blob(bytes),
            Value::List(items) => Dynamic::from_array(self.list(items)?),
            Value::Map(entries) => {
                let mut map = Map::new();
                for (key, item) in entries {
                    map.insert(key.into(), self.value(item)?);
                }
                Dynamic::from_map(map)
            }
            Value::Range(start, end) => Dynamic::from(start..end),
            Value::InclusiveRange(start, end) => Dynamic::from(start..=end),
            Value::Shared(position) => entry(self.captured, position)?.clone(),
            Value::Function { name, captured } => {
                let mut function = self.function(name)?;
                function.set_curry(self.list(captured)?);
                function.into()
            }
            Value::Condition(condition) => Dynamic::from(condition),
            Value::Variable(input) => Dynamic::from(input),
        })
    }

    fn list(&self, items: Vec<Value>) -> Result<Array> {
        items.into_iter().map(|item| self.value(item)).collect()
    }

    /// A module's exports, or a script's constants.
    fn named_values(&self, saved: &Data) -> Result<Map> {
        match self.value(from_data(saved)?)?.try_cast() {
            Some(map) => Ok(map),
            None => refuse!("a script's constants are no map"),
        }
    }

    fn function(&self, name: FunctionName) -> Result<FnPtr> {
        match name {
            FunctionName::Named(name) => {
                FnPtr::new(name).map_err(|cause| Error::new(cause.to_string()))
            }
            FunctionName::Closure { script, at } => {
                if let Some(function) = entry(&self.closures, script)?.get(&at) {
                    return Ok(function.clone());
                }
                let (line, ..) = at;
                let message = "the closure that was saved is not here";
                Err(Error::at(&self.scripts[script].path, line, message))
            }
        }
    }

    fn imports(&self, saved: &[(String, usize)]) -> Result<Vec<(ImmutableString, Shared<Module>)>> {
        let mut imports = Vec::new();
        for (name, position) in saved {
            imports.push((name.into(), entry(&self.modules, *position)?.clone()));
        }
        Ok(imports)
    }

    fn module(&self, saved: &packed::Module) -> Result<Shared<Module>> {
        let script = entry(&self.scripts, saved.script)?.clone();
        let preamble = Preamble {
            functions: Vec::new(),
            constants: entry(&self.constants, saved.constants)?.clone(),
            imports: self.imports(&saved.imports)?,
        };
        let exports = self.named_values(&saved.exports)?;
        let mut globals = self.engine.engine().new_global_runtime_state();
        let no_statements = &[];
        self.engine
            .make_module(&mut globals, script, no_statements, preamble, exports)
            .map_err(|cause| Error::new(cause.to_string()))
    }

    /// The functions, imports and constants that were in reach at one point of a script.
    fn globals(&self, position: usize) -> Result<Arc<GlobalRuntimeState>> {
        if let Some(known) = self.globals.borrow().get(&position) {
            return Ok(known.clone());
        }
        let saved = entry(&self.tables.globals, position)?;
        let mut globals = self.engine.engine().new_global_runtime_state();
        globals.source = saved.source.as_ref().map(Into::into);
        globals.extend(self.imports(&saved.imports)?);
        if let Some(constants) = saved.constants {
            globals.constants = Some(entry(&self.constants, constants)?.clone());
        }
        for library in &saved.libraries {
            globals.lib.push(match *library {
                Library::Script(script) => entry(&self.scripts, script)?.functions.clone(),
                Library::Module(module) => entry(&self.modules, module)?.clone(),
            });
        }
        let globals = Arc::new(globals);
        self.globals.borrow_mut().insert(position, globals.clone());
        Ok(globals)
    }
}

/// Deserialises a stored form, and gives it to `unpack` with the thread's unpacker.
fn deserialise_packed<'de, Packed: Deserialize<'de>, T, D: Deserializer<'de>>(
    deserializer: D,
    unpack: impl FnOnce(&Unpacker, Packed) -> Result<T>,
) -> Result<T, D::Error> {
    let packed = Packed::deserialize(deserializer)?;
    // Outside `Unpacker::unpacking` there are no tables from which to rebuild a function.
    if !UNPACKER.is_set() {
        return Err(D::Error::custom("it is a function"));
    }
    UNPACKER
        .with(|unpacker| unpack(unpacker, packed))
        .map_err(D::Error::custom)
}

/// Deserialises a script's value. It is meant for serde's attribute `deserialize_with`.
pub(super) fn unpack_value<'de, D: Deserializer<'de>>(
    deserializer: D,
) -> Result<Dynamic, D::Error> {
    deserialise_packed(deserializer, |unpacker, value| unpacker.value(value))
}

impl<'de> Deserialize<'de> for Origin {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserialise_packed(deserializer, |unpacker, saved: packed::Origin| {
            Ok(Self {
                scripts: Arc::downgrade(unpacker.engine),
                globals: unpacker.globals(saved.globals)?,
                location: saved.location,
            })
        })
    }
}

impl<'de> Deserialize<'de> for Callback {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let ScriptValue { value, origin } = ScriptValue::deserialize(deserializer)?;
        match value.try_cast() {
            Some(function) => Ok(Self { function, origin }),
            None => Err(D::Error::custom("it is no function")),
        }
    }
}
